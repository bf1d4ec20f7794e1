//! Drives the real `navtile` binary.

mod bake;
mod inspect;
mod levels_3d;
mod path;
mod pictures;
mod run;
mod sandbox;
mod shards;
