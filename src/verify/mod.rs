//! Checks a set of tests: its inputs, its answers and its strength.
