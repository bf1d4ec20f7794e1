//! Chooses a lattice that Recast's vertices lie on.
//!
//! Those are whole cells from a corner of the navmesh, and the lattice starts at the world's origin.
//! A step is therefore a whole fraction of a cell, and the navmesh moves by less than half a step.

use navtile_core::{Agent, DVec3, Fine, Settings};

use super::tile::DetourTile;
use crate::BakeError;
use crate::walkable::surface::Position;
use crate::walkable::{choose_height_step, require_few_tiles};

/// A way one cell wide must stay open when both of its walls give up a step or two.
const STEPS_PER_CELL: std::ops::RangeInclusive<u8> = 6..=10;
/// The least climb, in steps and height steps. With less, rounding would part slopes at the seams.
const MIN_CLIMB: f64 = 4.0;

/// Converts Detour's positions to *lattice space*, where x and z are in steps and y is in world
/// units.
pub(super) struct Lattice {
    pub settings: Settings,
    /// A corner of one of Recast's cells.
    anchor: DVec3,
    /// How many steps make a world unit along each axis.
    scale: DVec3,
}

impl Lattice {
    /// There is at least one tile, and it has a polygon.
    pub fn choose(tiles: &[DetourTile], warnings: &mut Vec<String>) -> Result<Self, BakeError> {
        let first = &tiles[0];
        let anchor = first.bounds[0].with_y(0.0);
        // The shift is in thousandths of a cell, so that the noise of floats does not decide.
        let shift = |&steps: &u8| {
            let at = anchor / first.cell * f64::from(steps);
            ((at - at.round()).length() / f64::from(steps) * 1000.0) as u32
        };
        let steps = STEPS_PER_CELL.min_by_key(shift).expect("the range is not empty");
        let step = first.cell / f64::from(steps);

        let mut agent = first.agent;
        if tiles.iter().any(|tile| tile.agent != agent) {
            let name = first.name;
            warnings
                .push(format!("the tiles are for different agents; that of tile {name} is kept"));
        }
        let polygons = || tiles.iter().flat_map(|tile| &tile.polygons);
        let points = polygons().flat_map(|polygon| {
            let vertices = polygon.corners.iter().map(|corner| corner.at);
            vertices.chain(polygon.detail.iter().flatten().copied())
        });
        let height_step = choose_height_step(points.clone().map(|at| at.y), &agent)?;
        agent.climb = usable_climb(&agent, MIN_CLIMB * (step + height_step));
        if agent.climb != first.agent.climb {
            warnings.push(format!(
                "the world's climb is {:.3}, not {}; the same polygons are joined",
                agent.climb, first.agent.climb
            ));
        }
        let span = Settings::DEFAULT_SPAN;
        let settings = Settings::new(step * f64::from(span), span, height_step, agent)?;
        for at in points.chain([anchor]) {
            settings.to_fine([at.x, at.z])?;
        }
        let fans = polygons().flat_map(|polygon| {
            let corners = &polygon.corners;
            corners[1..].windows(2).map(|pair| [corners[0].at, pair[0].at, pair[1].at])
        });
        require_few_tiles(fans, &settings)?;
        Ok(Self { settings, anchor, scale: DVec3::splat(step.recip()).with_y(1.0) })
    }

    pub fn place(&self, world: DVec3) -> DVec3 {
        (world - self.anchor) * self.scale + (self.anchor * self.scale).round()
    }

    /// The nearest lattice point, at the same height.
    pub fn snap(&self, world: DVec3) -> DVec3 {
        self.place(world).round().with_y(world.y)
    }

    /// The position in the imported world of a point in lattice space.
    pub fn to_world(&self, at: DVec3) -> DVec3 {
        at / self.scale
    }

    pub fn to_fine(&self, at: DVec3) -> Position {
        (sub_steps(at), self.settings.height_to_fine(at.y))
    }
}

pub(super) fn sub_steps(at: DVec3) -> Fine {
    let scaled = at * Fine::PER_STEP as f64;
    Fine::round(scaled.x, scaled.z)
}

/// Detour allows any climb, and TrinityCore's equals the height. A world's must be below that.
fn usable_climb(agent: &Agent, least: f64) -> f64 {
    let half = agent.height / 2.0;
    if agent.climb >= agent.height { half } else { agent.climb.max(least.min(half)) }
}
