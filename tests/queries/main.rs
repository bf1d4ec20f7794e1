//! What a game asks of a mesh: paths, nearest points, moves, surroundings, filters and links.

mod costs;
mod debug;
mod fields;
mod forks;
mod index;
mod index_links;
mod layers;
mod lifts;
mod links;
mod moves;
mod nearest;
mod paths;
mod published;
mod ranges;
mod real;
mod requests;
mod slices;
mod snapping;
mod stage;
mod stored_index;
mod surroundings;
