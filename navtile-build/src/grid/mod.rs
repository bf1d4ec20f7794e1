//! Bakes a grid, tile by tile, from the walls between its cells.

mod block;
mod lattice;
mod source;

pub(crate) use source::GridSource;
