//! A tiled, streaming navigation mesh.
