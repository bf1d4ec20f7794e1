//! Gives each span the area of the volumes that hold the middle of its voxel.

use navtile_core::DVec2;
use navtile_core::geometry::ring_edges;

use super::compact::CompactHeightfield;
use super::config::VoxelConfig;
use crate::Volume;

/// Marks the spans of the window that starts at the voxel `origin`. `volumes` must be sorted by
/// area, so that the highest wins.
pub(super) fn mark_areas(
    compact: &mut CompactHeightfield,
    volumes: &[&Volume],
    config: &VoxelConfig,
    origin: [i64; 2],
) {
    let middle = |axis: usize, at: usize| ((origin[axis] + at as i64) as f64 + 0.5) * config.voxel;
    let mut crossings = Vec::new();
    for volume in volumes {
        let [low, high] = volume.heights.map(|y| (y / config.height_step).round());
        for (row, range) in compact.rows.windows(2).enumerate() {
            find_crossings(&volume.ring, middle(1, row), &mut crossings);
            if crossings.is_empty() {
                continue;
            }
            for floor in &mut compact.spans[range[0] as usize..range[1] as usize] {
                let x = middle(0, floor.x.into());
                let is_inside = crossings.partition_point(|&crossing| crossing <= x) % 2 == 1;
                if is_inside && (low..=high).contains(&f64::from(floor.y)) {
                    floor.area = volume.area;
                }
            }
        }
    }
}

/// The x of each place where `ring` crosses the line at `z`, ascending.
fn find_crossings(ring: &[DVec2], z: f64, crossings: &mut Vec<f64>) {
    crossings.clear();
    for (a, b) in ring_edges(ring) {
        if (a.y <= z) != (b.y <= z) {
            crossings.push(a.x + (b.x - a.x) * ((z - a.y) / (b.y - a.y)));
        }
    }
    crossings.sort_unstable_by(f64::total_cmp);
}
