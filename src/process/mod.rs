//! Runs one program under limits.
