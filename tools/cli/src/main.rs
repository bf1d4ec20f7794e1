//! The `navtile` program.

fn main() {}
