//! Gives floors the area of the volumes that hold the middle of their voxel.

use navtile_core::DVec2;
use navtile_core::geometry::ring_edges;

use super::floors::Floors;
use super::lattice::Lattice;
use crate::Volume;

/// Paints `volumes`, which ascend by area, on the window that starts at the voxel `origin`.
pub(super) fn paint(floors: &mut Floors, volumes: &[&Volume], lattice: &Lattice, origin: [i64; 2]) {
    let middle = |axis: usize, at: usize| ((origin[axis] + at as i64) as f64 + 0.5) * lattice.voxel;
    let mut crossings = Vec::new();
    for volume in volumes {
        let [low, high] = volume.heights.map(|y| (y / lattice.height_step).round());
        for (row, range) in floors.rows.windows(2).enumerate() {
            find_crossings(&volume.ring, middle(1, row), &mut crossings);
            if crossings.is_empty() {
                continue;
            }
            for floor in &mut floors.floors[range[0] as usize..range[1] as usize] {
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
