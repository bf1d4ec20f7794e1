//! Either side's floor as plain polygons, to measure and to draw random places from.

use std::collections::HashMap;

use anyhow::{Context, Result};
use navtile::{DVec3, Mesh};

/// Convex polygons, split into triangles.
pub struct Surface {
    /// Each triangle, with the plan-view area of all up to and including it.
    triangles: Vec<(f64, [DVec3; 3])>,
}

impl Surface {
    /// The island with the greatest area. Each island is a list of polygons.
    pub fn largest(islands: impl IntoIterator<Item = Vec<Vec<DVec3>>>) -> Result<Self> {
        let islands = islands.into_iter().map(Self::new);
        islands.max_by(|a, b| a.area().total_cmp(&b.area())).context("there is no floor")
    }

    /// navtile's largest island.
    pub fn of_mesh(mesh: &Mesh) -> Result<Self> {
        let mut islands: HashMap<_, Vec<_>> = HashMap::new();
        for id in mesh.tiles().flat_map(|tile| mesh.polygon_ids(tile.coord())) {
            islands.entry(mesh.island(id)?).or_default().push(mesh.corners(id)?.collect());
        }
        Self::largest(islands.into_values())
    }

    fn new(polygons: Vec<Vec<DVec3>>) -> Self {
        let fans =
            polygons.iter().flat_map(|p| p[1..].windows(2).map(|two| [p[0], two[0], two[1]]));
        let summed = fans.scan(0.0, |area, [a, b, c]| {
            *area += (b - a).cross(c - a).y.abs() / 2.0;
            Some((*area, [a, b, c]))
        });
        Self { triangles: summed.collect() }
    }

    /// The area in plan, in square metres.
    pub fn area(&self) -> f64 {
        self.triangles.last().map_or(0.0, |&(area, _)| area)
    }

    /// A place, uniform in plan. Its height is between its polygon's corners.
    pub fn place(&self, random: &mut fastrand::Rng) -> DVec3 {
        let pick = random.f64() * self.area();
        let [a, b, c] = self.triangles[self.triangles.partition_point(|(sum, _)| *sum < pick)].1;
        a.lerp(b.lerp(c, random.f64()), random.f64().sqrt())
    }
}
