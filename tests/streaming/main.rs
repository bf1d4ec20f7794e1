//! The streamer, and routes over ground that is not loaded.

mod borders;
mod failures;
mod living;
mod loading;
mod rebaking;
mod reloading;
mod routes;
mod traveller;
mod worlds;
