//! Where bytes come from: mapped files, small files and streams.

mod bytes;
mod file;
mod name;
mod source;

pub use bytes::Bytes;
pub use name::Name;
pub use source::{Source, Stream};
