//! Names the likely reason why a 3D level has no floor.

use navtile_core::geometry::normal;
use navtile_core::{Agent, DVec3};

use super::config::VoxelConfig;
use super::triangle::is_walkable;
use crate::{BakeError, Triangles};

pub(super) fn why_empty<'a>(
    pieces: impl Iterator<Item = &'a Triangles>,
    config: &VoxelConfig,
    agent: &Agent,
) -> BakeError {
    let (mut low, mut high) = (DVec3::INFINITY, DVec3::NEG_INFINITY);
    // These sum the area that would be walkable as the level is, with its winding reversed, and
    // with Z up.
    let mut areas = [0.0; 3];
    let mut has_heightmap = false;
    let pieces = pieces.inspect(|piece| has_heightmap |= !piece.heightmaps().is_empty());
    for corners in pieces.flat_map(Triangles::all_corners) {
        let front = normal(corners);
        for corner in corners.into_iter().filter(|_| front != DVec3::ZERO) {
            (low, high) = (low.min(corner), high.max(corner));
        }
        for (area, front) in
            areas.iter_mut().zip([front, -front, front.with_y(front.z).with_z(front.y)])
        {
            *area += if is_walkable(config, front) { front.length() / 2.0 } else { 0.0 };
        }
    }
    let ([up, down, z_up], size) = (areas, high - low);
    let room = 2.0 * agent.radius + 4.0 * config.voxel;
    let cause = if low.x > high.x {
        return BakeError::NoFloor("it has no triangle with any area");
    } else if has_heightmap {
        "its heightmap is too steep or too small for the agent: check the spacing and the heights"
    } else if z_up > 2.0 * up.max(down) {
        "most of it faces along Z, so its up axis may be Z and not Y"
    } else if size.max_element() < 3.0 * room {
        "it is tiny beside the agent, so its units may need a scale"
    } else if down > 2.0 * up {
        "its level faces point down, so their winding may be reversed: floor is counter-clockwise \
         seen from above"
    } else if up == 0.0 {
        "all of it is steeper than the agent's slope: check that and the up axis"
    } else {
        "all that is level enough is too narrow or too low for the agent: check the units, the up \
         axis and the agent's size"
    };
    BakeError::NoGround { cause, size: size.to_array(), radius: agent.radius, height: agent.height }
}
