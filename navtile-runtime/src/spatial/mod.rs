//! Geometric questions that need no path search: locating points, straight moves and surroundings.

mod attach;
mod cast;
mod circle;
mod closest;
mod end;
mod flood;
mod goal;
mod locate;
mod overlap;
mod range;
mod sampler;
mod sight;
mod slide;
mod snap;
mod visited;

pub use crate::graph::Containment;
pub use cast::WallHit;
pub use circle::Circle;
pub use end::End;
pub use flood::{Flood, Order};
pub use goal::Goal;
pub use locate::Location;
pub use overlap::{convex_hull, polygon_meets_box, segment_meets_hull};
pub use range::{Range, RangeFloor};
pub use sampler::AreaSampler;
pub use snap::SnapRange;
