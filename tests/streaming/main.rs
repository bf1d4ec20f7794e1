//! The streamer, and routes over ground that is not loaded.

mod failures;
mod loading;
mod rebaking;
mod reloading;
mod routes;
mod worlds;
