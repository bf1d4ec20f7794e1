//! A dynamic constrained Delaunay triangulation.
