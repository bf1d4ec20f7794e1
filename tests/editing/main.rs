//! Changes to a live mesh: obstacles, and tiles that come and go.

mod carving;
mod handles;
mod hills;
mod history;
mod laws;
mod obstacles;
mod paints;
mod seams;
mod triangles;
