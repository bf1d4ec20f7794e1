//! The streamer, and routes over ground that is not loaded.

mod failures;
mod loading;
mod routes;
mod worlds;
