//! Finds paths: from a request, through a search, to the points and the corridor of the result.

mod connectivity;
mod corridor;
mod drape;
mod goals;
mod offset;
mod reach;
mod request;
mod result;
mod savings;
mod shortest;
mod spares;
mod trace;
mod uncovered;
mod weighted;

pub use connectivity::Connectivity;
pub use goals::Goals;
pub use request::{Request, failure, is_open};
pub use result::{Crossing, Outcome, Path, PathOptions};
pub use savings::{MAX_LOSS, Trip};
pub use shortest::{build_corner_graph, restore_corner_graph, survey};
pub use spares::Spares;
pub use trace::{Tracer, Waypoint, is_straight};
pub use uncovered::{Patch, Uncovered};
pub use weighted::{Bend, Corridor, Finish, Gate, Margins};

/// Marks a missing parent in a search's lists.
const NONE: u32 = u32::MAX;

/// How a search ended.
#[derive(Clone, Copy, PartialEq, Eq)]
enum SearchEnd {
    Arrived,
    /// Every path that is left costs more than the limit.
    OverLimit,
    /// There is no path.
    Exhausted,
}
