//! Benchmarks of each stage and of each way in.

fn main() {}
