//! What any Rust program costs: the yardstick for start-up.

fn main() {}
