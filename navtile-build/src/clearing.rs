//! Finds the tiles that a wide agent fits nowhere in, without eroding them.
//!
//! Erosion crosses the outline round each wall with those of all others within the agent's width,
//! so it is slowest just where it leaves nothing.

use navtile_core::{DVec2, Fine, Settings};

/// Squares along each side of a tile.
const SQUARES: u32 = 8;

/// The squares of a tile that are not yet known to be wholly too near a wall.
pub(crate) struct Clearing {
    /// Their centres, in sub-steps from the tile's origin.
    open: Vec<DVec2>,
    /// A wall this near to a centre covers its square, however the two are rounded.
    reach: f64,
}

impl Clearing {
    /// None unless the agent is much wider than a square.
    pub fn new(settings: &Settings) -> Option<Self> {
        let side = settings.fine_span() as f64 / f64::from(SQUARES);
        let slack = side * std::f64::consts::FRAC_1_SQRT_2 + 3.0 * Fine::PER_STEP as f64;
        let reach = settings.length_to_fine(settings.agent().radius) - slack;
        let centre =
            |at: u32| (DVec2::new((at % SQUARES).into(), (at / SQUARES).into()) + 0.5) * side;
        (reach > side / 4.0)
            .then(|| Self { open: (0..SQUARES.pow(2)).map(centre).collect(), reach })
    }

    /// Takes a wall of some length, in sub-steps from the tile's origin.
    pub fn add_wall(&mut self, wall: [Fine; 2]) {
        let [from, to] = wall.map(Fine::as_dvec2);
        let run = to - from;
        self.open.retain(|&centre| {
            let along = (run.dot(centre - from) / run.length_squared()).clamp(0.0, 1.0);
            centre.distance_squared(from + run * along) > self.reach * self.reach
        });
    }

    /// Whether the walls so far leave no room in the tile.
    pub fn is_gone(&self) -> bool {
        self.open.is_empty()
    }
}
