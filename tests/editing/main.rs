//! Changes to a live mesh: obstacles, and tiles that come and go.

mod carving;
mod hills;
mod history;
mod obstacles;
mod seams;
mod triangles;
