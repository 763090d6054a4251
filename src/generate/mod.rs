//! Writes tests that catch bugs.
