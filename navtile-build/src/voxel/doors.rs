//! Reopens the doors and corridors that the agent fits, but that erosion has closed.
//!
//! A wall fills every voxel that it touches, and floor needs two rows of corners, so erosion alone
//! wastes three to five voxels of a door. In each of the `necks`, this stage measures the distance
//! from the eroded corners to the true `walls`, and restores those that have room. Ledges keep
//! their erosion, since the triangles say nothing exact about where a floor ends.

use navtile_core::{DVec2, Point};

use super::compact::{CompactHeightfield, ERODED};
use super::config::VoxelAgent;
use super::heightfield::Heightfield;
use super::necks::{Corner, Necks};
use super::walls::{Band, Walls};
use super::window::Window;

/// A true wall is at most this much farther than its voxels, in voxels: their diagonal.
const MAX_WALL_DEPTH: f64 = 1.42;

/// The distances from true walls that decide a corner, in voxels. The comments give them for the
/// default agent, whose radius is 0.4.
struct Clearances {
    /// No nearer corner is restored: 0.316. A door of 0.9 then holds two rows at any angle.
    least: f64,
    /// A nearer corner is nudged away from its wall: 0.353.
    ample: f64,
    /// A corner with this much room shows by itself that the agent fits: 0.42.
    fitting: f64,
    /// For any other corner, the point this far out from its wall is probed: 0.45.
    probe: f64,
    /// The room that the probed point must have: 0.39. A way of under 0.84 thus stays closed.
    probe_room: f64,
}

impl Clearances {
    fn new(agent: &VoxelAgent) -> Self {
        let radius = agent.radius;
        // The diagonal of a voxel passes nearer to a wall's corner than its ends do. However coarse
        // the voxels are, it must keep this share of the radius.
        let for_share = |share: f64| (share * share * radius * radius + 0.5).sqrt();
        let from_radius = |voxels: f64| radius + voxels * (radius / 3.0).min(1.0);
        Self {
            least: for_share(0.75).max(radius - 0.63),
            ample: for_share(0.85).max(radius - 0.35),
            fitting: from_radius(0.15),
            probe: from_radius(0.375),
            probe_room: from_radius(-0.075),
        }
    }
}

/// A restored corner so near to a wall that the outline should keep off it.
#[derive(Clone, Copy, Debug)]
struct TightCorner {
    corner: Corner,
    from_wall: DVec2,
}

/// Asks for a corner of the outline to be moved towards a neighbour that stays where it is.
#[derive(Clone, Copy, Debug)]
pub(super) struct Nudge {
    pub span: u32,
    /// In voxels from the tile's origin.
    pub at: Point,
    /// One voxel along an axis.
    pub away: Point,
}

#[derive(Debug, Default)]
pub(super) struct Doors {
    /// In the order of their spans, as are the tight corners.
    pub nudges: Vec<Nudge>,
    tight: Vec<TightCorner>,
    necks: Necks,
    walls: Walls,
}

impl Doors {
    pub fn open(&mut self, compact: &mut CompactHeightfield, solid: &Heightfield, window: &Window) {
        let (agent, clearances) = (window.agent, Clearances::new(window.agent));
        self.tight.clear();
        self.nudges.clear();
        self.necks.find(compact, window);
        let mut corners = std::mem::take(&mut self.necks.corners);
        corners.retain(|corner| {
            self.most_room(compact, corner.span) >= clearances.least
                && !is_near_drop(compact, solid, *corner, agent)
        });
        if !corners.is_empty() {
            self.walls.begin(window);
            for &corner in &corners {
                self.walls.expect(position(compact, corner), band(compact, corner, agent));
            }
            self.walls.gather(window, clearances.probe - clearances.least + clearances.probe_room);
            corners.retain(|&corner| self.has_room(compact, corner, &clearances, window));
            corners.iter().for_each(|corner| compact.eroded[corner.span as usize] = 0);
        }
        self.necks.corners = corners;
        self.ease_tight_corners(compact, window);
    }

    /// Erodes again the tight corners that have enough floor in front, and nudges the others.
    fn ease_tight_corners(&mut self, compact: &mut CompactHeightfield, window: &Window) {
        let is_tight = |span| self.tight.binary_search_by_key(&span, |it| it.corner.span).is_ok();
        for &TightCorner { corner, from_wall } in &self.tight {
            let next = |span: u32, direction| compact.spans[span as usize].neighbour(direction);
            let along_x = Point::new(from_wall.x.signum() as i32, 0);
            let along_z = Point::new(0, from_wall.y.signum() as i32);
            let front = if from_wall.x.abs() > from_wall.y.abs() { along_x } else { along_z };
            let in_front = [next(corner.span, front), next(next(corner.span, front), front)];
            if in_front.iter().all(|&span| compact.eroded[span as usize] == 0 && !is_tight(span))
                && is_spare(compact, corner.span)
            {
                compact.eroded[corner.span as usize] = ERODED;
                continue;
            }
            let [x, z] = position(compact, corner).map(|at| (at - window.config.apron) as i32);
            // A corner on a seam can only move along it.
            let away = match [x, z].map(|at| at == 0 || at == window.config.voxels as i32) {
                [true, _] => along_z,
                [_, true] => along_x,
                _ => front,
            };
            if !is_tight(next(corner.span, away)) {
                self.nudges.push(Nudge { span: corner.span, at: Point::new(x, z), away });
            }
        }
    }

    /// The farthest that the wall which made the nearest border can be from a corner.
    fn most_room(&mut self, compact: &CompactHeightfield, span: u32) -> f64 {
        f64::from(self.necks.distance(compact, span)) + MAX_WALL_DEPTH
    }

    /// Whether a corner has room. If it is tight, it is added to `tight`.
    fn has_room(
        &mut self,
        compact: &CompactHeightfield,
        corner: Corner,
        clearances: &Clearances,
        window: &Window,
    ) -> bool {
        let (at, band) = (position(compact, corner), band(compact, corner, window.agent));
        let point = DVec2::new(at[0] as f64, at[1] as f64);
        let to_wall = self.walls.nearest(at, point, band, clearances.fitting);
        let room = to_wall.map_or(clearances.fitting, DVec2::length);
        // With more room than the voxels allow for, the border is something other than a wall.
        if room < clearances.least || room > self.most_room(compact, corner.span) {
            return false;
        }
        let Some(to_wall) = to_wall else { return true };
        let probe = point - to_wall * (clearances.probe / room - 1.0);
        let has_room = self.walls.nearest(at, probe, band, clearances.probe_room).is_none();
        if has_room && room < clearances.ample {
            self.tight.push(TightCorner { corner, from_wall: -to_wall });
        }
        has_room
    }
}

fn position(compact: &CompactHeightfield, corner: Corner) -> [usize; 2] {
    [compact.spans[corner.span as usize].x.into(), corner.z]
}

/// The heights between the agent's climb and its head. Heights of spans are rounded, so half a step
/// at each end is left out.
fn band(compact: &CompactHeightfield, corner: Corner, agent: &VoxelAgent) -> Band {
    let y = compact.corner_heights[corner.span as usize];
    [f64::from(y + agent.climb) + 0.5, f64::from(y + agent.height) - 0.5]
}

/// Whether the floor round a corner stays joined by edges without it. It does if the neighbours
/// that are floor form one arc, with more floor behind each side that the arc passes through.
fn is_spare(compact: &CompactHeightfield, corner: u32) -> bool {
    const RING: [[isize; 2]; 8] =
        [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];
    let mut square = [[false; 5]; 5];
    compact.visit_square(corner, 2, |span, [dx, dz]| {
        square[(2 + dz) as usize][(2 + dx) as usize] = compact.eroded[span as usize] == 0;
    });
    let is_floor = |k: usize, out: isize| {
        let [dx, dz] = RING[k % 8];
        square[(2 + out * dz) as usize][(2 + out * dx) as usize]
    };
    let is_passed = |side: usize| (side + 7..=side + 9).all(|k| is_floor(k, 1));
    (0..8).filter(|&k| is_floor(k, 1) && !is_floor(k + 1, 1)).count() == 1
        && (0..8).step_by(2).all(|side| !is_passed(side) || is_floor(side, 2))
}

/// Whether the floor ends within the radius of a corner at a place where nothing rises beside it.
fn is_near_drop(
    compact: &CompactHeightfield,
    solid: &Heightfield,
    corner: Corner,
    agent: &VoxelAgent,
) -> bool {
    let mut is_near = false;
    compact.visit_square(corner.span, agent.disc[0].into(), |index, offset| {
        let span = &compact.spans[index as usize];
        if span.is_at_border() && !is_near {
            // A voxel's nearest corner is its own, or the next one for a voxel that lies behind.
            let [dx, dz] = offset.map(|by| by.max(-by - 1) as usize);
            let z = corner.z.wrapping_add_signed(offset[1]);
            is_near = dz < agent.disc[dx].into()
                && span.borders_on_air(solid, z, [agent.climb / 2 + 1, agent.height]);
        }
    });
    is_near
}
