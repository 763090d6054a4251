//! Folders and archives of tests.
