//! Drives the real `navtile` binary.

mod agents;
mod bake;
mod import;
mod inspect;
#[cfg(unix)]
mod interrupt;
mod levels_3d;
mod links;
mod path;
mod pictures;
mod run;
mod sandbox;
mod shards;
mod sizes;
mod terrain;
