//! Meshes shared between threads, instances and runs: snapshots, rebuilds, saves and world files.

mod files;
mod rebuilds;
mod saves;
mod sizes;
mod threads;
mod yard;
