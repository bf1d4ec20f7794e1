//! What holds for the whole library: refusals, limits, determinism, old files and flat memory.

mod allocations;
mod bad_input;
mod crowded;
mod far_worlds;
mod golden;
mod soak;
mod version_1;
mod version_2;
