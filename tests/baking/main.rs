//! Bakes of triangles and of ready navmeshes, imports and re-bakes. `navtile-build` tests the 2D levels.

mod import;
mod links;
mod overlaps;
mod pruning;
mod rebake;
mod voxels;
mod walkable;
