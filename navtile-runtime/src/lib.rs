//! The linked mesh and its queries.

mod world;

pub use world::{World, WorldError, WorldWriter};
