//! The bytes of a tile.
