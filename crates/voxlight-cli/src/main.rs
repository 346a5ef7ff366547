//! The `voxlight` command.

fn main() {}
