//! Hunts for an input that breaks a program, and shrinks it.
