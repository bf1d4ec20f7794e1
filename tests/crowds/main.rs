//! Crowds: how well they walk, what they do for a game, and that they do the same everywhere.

mod avoidance;
mod changes;
mod control;
mod links;
mod repeats;
mod scenes;
mod yard;
