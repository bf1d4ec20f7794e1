//! What a game asks of a mesh: paths, nearest points, moves, surroundings, filters and links.

mod costs;
mod debug;
mod forks;
mod landmarks;
mod layers;
mod links;
mod moves;
mod nearest;
mod paths;
mod published;
mod real;
mod requests;
mod stage;
mod surroundings;
