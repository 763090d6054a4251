//! The words for the unsupported features that several formats have.

pub const INTERACTIVE: &str = "it is interactive";
pub const MULTI_PASS: &str = "it is multi-pass";
pub const OUTPUT_ONLY: &str = "it is output-only";
pub const INCLUDED_CODE: &str = "it adds its own files to every submission";
