//! Runs a program on a set of tests.
