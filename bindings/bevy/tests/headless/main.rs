//! The plugin in a real `App` with no window. `bindings/bevy/test` runs these from a crate outside
//! the checkout.

mod agents;
mod bad_input;
mod edits;
mod flat;
mod game;
mod level;
mod queries;
mod worlds;
