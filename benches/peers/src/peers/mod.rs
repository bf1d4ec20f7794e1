//! The other libraries, each behind a small safe interface. All calls to C++ are in here.

mod areas;
mod connections;
pub mod detour;
mod ffi;
pub mod landmass;
pub mod polyanya;
pub mod recast;
pub mod spade;
pub mod tile_cache;
mod tile_data;
