//! The height of a layer.
