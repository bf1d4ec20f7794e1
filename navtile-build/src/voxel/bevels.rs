//! Finds the steep faces that are low enough to be steps: bevelled kerbs, leaning risers, and the
//! sides of grooves and ridges. The agent walks over them as it would if they were upright.

use super::config::VoxelAgent;
use super::heightfield::{Heightfield, Walkable};

/// The directions of the lines that are tried. Where two grooves cross, both axes may run along
/// one, so the diagonals are needed too.
const DIRECTIONS: [[isize; 2]; 4] = [[1, 0], [0, 1], [1, 1], [1, -1]];

/// A line may have this many voxels that do not rise, as at the bottom of a groove.
const LEVEL_VOXELS: f64 = 3.0;

/// Gives footing to the steep voxel whose top is at `y`, if a line of voxels leads from it across
/// the face to floor at both ends, and all of that stays within the climb.
pub(super) fn footing(
    solid: &Heightfield,
    voxel: [usize; 2],
    y: i32,
    agent: &VoxelAgent,
) -> Option<Walkable> {
    let floor = DIRECTIONS.into_iter().find_map(|[dx, dz]| {
        let spare_rise = LEVEL_VOXELS * agent.bevel_rise;
        let mut line = Line { solid, agent, heights: [y; 2], length: 0, spare_rise };
        let before = line.follow(voxel, y, [-dx, -dz])?;
        let after = line.follow(voxel, y, [dx, dz])?;
        Some(before.max(after)).filter(|&floor| floor != Walkable::NONE)
    })?;
    Some(Walkable::new(y, floor.area(), 0))
}

/// The part of a line across a steep face that has been followed so far.
struct Line<'a> {
    solid: &'a Heightfield,
    agent: &'a VoxelAgent,
    /// Its lowest and highest top.
    heights: [i32; 2],
    /// Its steep voxels, other than the first.
    length: usize,
    /// How much more it has risen and fallen than it must. A line that runs along the foot of a
    /// tall bank, and not across it, soon uses this up.
    spare_rise: f64,
}

impl Line<'_> {
    /// Follows the face to the floor at its end, or gives `None` if it is too high or too wide.
    ///
    /// A face that leaves the window gives [`Walkable::NONE`], and counts as a step. The apron is
    /// a climb wide, so all that the agent can touch from the tile is then within its climb.
    #[inline]
    fn follow(
        &mut self,
        [mut x, mut z]: [usize; 2],
        mut y: i32,
        by: [isize; 2],
    ) -> Option<Walkable> {
        let Self { solid, agent, .. } = *self;
        loop {
            x = x.wrapping_add_signed(by[0]);
            z = z.wrapping_add_signed(by[1]);
            if x >= solid.width || z >= solid.width {
                return Some(Walkable::NONE);
            }
            let column = z * solid.width + x;
            let [low, high] = [self.heights[1] - agent.climb, self.heights[0] + agent.climb];
            let (next, floor) = solid.surface(column, low, high)?;
            self.heights = [self.heights[0].min(next), self.heights[1].max(next)];
            if floor.is_some() {
                return floor;
            }
            self.length += 1;
            self.spare_rise += f64::from((next - y).abs()) - agent.bevel_rise;
            if self.length > agent.bevel_width || self.spare_rise < 0.0 {
                return None;
            }
            y = next;
        }
    }
}
