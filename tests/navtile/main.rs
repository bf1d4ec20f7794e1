//! Tests of the whole library through its public API, one module to a topic.

mod bad_input;
mod carving;
mod crowded;
mod debug;
mod far_worlds;
mod forks;
mod golden;
mod hills;
mod history;
mod landmarks;
mod layers;
mod nearest;
mod obstacles;
mod oracle;
mod paths;
mod published;
mod rebake;
mod scene;
mod seams;
mod soak;
mod triangles;
mod voxels;
mod walkable;
