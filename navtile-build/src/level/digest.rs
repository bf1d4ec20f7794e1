//! A hash of a level's geometry, the same on every platform.

use navtile_core::DVec2;
use xxhash_rust::xxh3::Xxh3;

use super::{Grid, Level, Outlines, Triangles};

#[derive(Default)]
struct Digest(Xxh3);

impl Level {
    /// A hash of its kind and its geometry, in their order. Warnings play no part.
    pub fn digest(&self) -> u64 {
        let mut digest = Digest::default();
        let kind = match self {
            Self::Grid(_) => 0,
            Self::Outlines(_) => 1,
            Self::Triangles(_) => 2,
            Self::Walkable(_) => 3,
        };
        digest.count(kind);
        match self {
            Self::Grid(grid) => digest.grid(grid),
            Self::Outlines(outlines) => digest.outlines(outlines),
            Self::Triangles(triangles) | Self::Walkable(triangles) => digest.triangles(triangles),
        }
        digest.0.digest()
    }
}

impl Digest {
    fn count(&mut self, count: usize) {
        self.0.update(&(count as u64).to_le_bytes());
    }

    fn rings(&mut self, rings: &[Vec<DVec2>]) {
        self.count(rings.len());
        for ring in rings {
            self.count(ring.len());
            self.floats(ring.iter().flat_map(DVec2::to_array));
        }
    }

    fn floats(&mut self, floats: impl IntoIterator<Item = f64>) {
        floats.into_iter().for_each(|float| self.0.update(&float.to_le_bytes()));
    }

    fn grid(&mut self, grid: &Grid) {
        self.count(grid.width());
        self.floats([grid.cell_size(), grid.origin().x, grid.origin().y]);
        for z in 0..grid.depth() {
            let row =
                (0..grid.width()).flat_map(|x| [grid.is_floor(x, z).into(), grid.area(x, z).0]);
            self.0.update(&Vec::from_iter(row));
        }
    }

    fn outlines(&mut self, outlines: &Outlines) {
        let Outlines {
            floors,
            obstacles,
            terrain,
            fences,
            pixels,
            warnings: _,
            seems_in_degrees: _,
        } = outlines;
        for polygons in [floors, obstacles, terrain] {
            self.count(polygons.len());
            for polygon in polygons {
                self.rings(&polygon.rings);
                self.0.update(&[polygon.area.0]);
            }
        }
        self.rings(fences);
        self.floats(pixels.iter().flat_map(|pixels| [pixels.size, pixels.cell_size]));
    }

    fn triangles(&mut self, triangles: &Triangles) {
        self.count(triangles.len());
        for index in 0..triangles.len() {
            self.floats(triangles.corners(index).into_iter().flat_map(|at| at.to_array()));
            self.0.update(&[triangles.area(index).0]);
        }
        for volume in triangles.volumes() {
            self.rings(std::slice::from_ref(&volume.ring));
            self.floats(volume.heights);
            self.0.update(&[volume.area.0]);
        }
        for heightmap in triangles.heightmaps() {
            self.count(heightmap.columns());
            self.count(heightmap.rows());
            self.floats(heightmap.origin().extend(heightmap.spacing()).to_array());
            for row in heightmap.samples.chunks(heightmap.columns()) {
                self.0.update(Vec::from_iter(row.iter().map(|y| y.to_le_bytes())).as_flattened());
            }
        }
    }
}
