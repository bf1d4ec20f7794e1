//! Drives the real `navtile` binary.

mod bake;
mod inspect;
mod path;
mod pictures;
mod run;
mod sandbox;
