//! Finds the tiles where a wide agent fits nowhere, so that they need not be eroded.
//!
//! Erosion intersects the inflated outline of each wall with those of all walls within the agent's
//! width. It is therefore slowest in just the tiles where it leaves nothing.

use navtile_core::geometry::closest_on_segment;
use navtile_core::{DVec2, Fine, Settings};

/// Squares along each side of a tile.
const SQUARES: u32 = 8;

/// The squares of a tile that are not yet known to be wholly too near a wall.
pub(crate) struct RoomCheck {
    /// Their centres, in sub-steps from the tile's origin.
    open: Vec<DVec2>,
    /// A wall this near to a centre covers its square, however the two are rounded.
    reach: f64,
}

impl RoomCheck {
    /// Gives `None` unless the agent is much wider than a square, since the check could not
    /// succeed.
    pub fn new(settings: &Settings) -> Option<Self> {
        let side = settings.fine_span() as f64 / f64::from(SQUARES);
        let slack = side * std::f64::consts::FRAC_1_SQRT_2 + 3.0 * Fine::PER_STEP as f64;
        let reach = settings.length_to_fine(settings.agent().radius) - slack;
        let centre =
            |at: u32| (DVec2::new((at % SQUARES).into(), (at / SQUARES).into()) + 0.5) * side;
        (reach > side / 4.0)
            .then(|| Self { open: (0..SQUARES.pow(2)).map(centre).collect(), reach })
    }

    /// Rules out the squares that a wall covers. The wall must have a length, and is in sub-steps
    /// from the tile's origin.
    pub fn add_wall(&mut self, wall: [Fine; 2]) {
        let (wall, limit) = (wall.map(Fine::as_dvec2), self.reach * self.reach);
        self.open.retain(|&centre| closest_on_segment(wall, centre).1.length_squared() > limit);
    }

    /// Whether the walls so far leave no room in the tile.
    pub fn is_gone(&self) -> bool {
        self.open.is_empty()
    }
}
