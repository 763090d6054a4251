//! A problem's parts as programs of the user's, or of a package's.

mod checker;
mod generator;
mod helper;
mod message;
mod reference;
mod validator;

pub use generator::ProgramGenerators;
pub use reference::ProgramReference;
