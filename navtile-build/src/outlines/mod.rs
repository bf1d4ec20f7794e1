//! Bakes outlines.
//!
//! The polygons are put on the lattice once (`shapes`) and their edges sorted into tiles (`bins`).
//! Each tile gathers what it sees of every piece (`pieces`, `window`), then unites its floors,
//! erodes them from the walls of the union, and takes out its obstacles (`source`). Walls and
//! strips that rounding could collapse are found (`narrows`) and widened (`thin`).

mod bins;
mod narrows;
mod pieces;
mod segment;
mod shapes;
mod source;
mod thin;
mod tile_size;
mod union;
mod walls;
mod weld;
mod window;

pub(crate) use segment::Segment;
pub(crate) use source::OutlineSource;
pub(crate) use tile_size::round_sizes;
pub(crate) use weld::Corners;
