//! The C API of navtile. `include/navtile.h` is generated from this crate, and `docs/c.md` is its
//! manual. The crate only converts arguments and results: all logic is in `navtile`.
//!
//! # Safety
//!
//! Every `unsafe` function here has one contract, which heads the header as its rules for pointers.
//! A pointer is null, or it is aligned and valid for its type and count throughout the call, and so
//! are the pointers in what it points to. Nothing else uses what a call may write to. A handle came
//! from this library and has not been destroyed, and a borrowed result has not expired.

#![allow(unsafe_code, reason = "C passes raw pointers")]
#![allow(clippy::missing_safety_doc, reason = "the crate's page gives the one contract")]
#![warn(clippy::undocumented_unsafe_blocks)]

pub mod baker;
pub mod crowd;
pub mod debug;
pub mod doors;
pub mod field;
pub mod filter;
pub mod follower;
pub mod goal;
pub mod import;
pub mod inspect;
pub mod level;
pub mod links;
pub mod mesh;
pub mod nearby;
pub mod obstacles;
pub mod path;
mod pointers;
pub mod query;
pub mod ray;
pub mod route;
pub mod status;
pub mod stream;
pub mod values;
pub mod world;
