//! Bakes levels into tiles.
