//! Tests of what gameplay code asks of a mesh: moves, surroundings, filters, links and requests.

mod costs;
mod links;
mod moves;
#[allow(dead_code, unused_imports, reason = "shared with another binary")]
#[path = "../navtile/oracle/mod.rs"]
mod oracle;
mod real;
mod requests;
#[allow(dead_code, unused_imports, reason = "shared with another binary")]
#[path = "../navtile/scene/mod.rs"]
mod scene;
mod stage;
mod surroundings;
