//! The WebAssembly half of the npm package. It only converts arguments and results, and the classes
//! of `src/` give it its public face.
//!
//! Every number comes in as an `f64`, so that one which is no whole number or is out of range is
//! refused and does not wrap round. Lists go out through [`reply`].

#[cfg(feature = "bake")]
mod baker;
mod crowd;
mod drawing;
mod edits;
#[cfg(feature = "bake")]
mod level;
mod mesh;
mod numbers;
mod query;
mod remote;
mod reply;
mod stream;
mod triangulation;

/// An error becomes an exception after the call has returned, so no borrow or lock outlives it.
type Result<T> = std::result::Result<T, wasm_bindgen::JsError>;
