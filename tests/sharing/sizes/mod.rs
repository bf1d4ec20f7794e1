//! Several sizes of agent as one. Each size is judged against a bake or a mesh of that size alone.

mod baking;
mod editing;
mod files;
mod streaming;

use navtile::{Agent, Grid, OffMeshLink, SizesBaker, WorldSet, WorldSetWriter};
use navtile_testing::bake::tiles_of;

fn agents(radii: &[f64]) -> Vec<Agent> {
    radii.iter().map(|&radius| Agent { radius, ..Agent::PERSON }).collect()
}

const RADII: [f64; 3] = [0.3, 0.8, 1.7];

/// A yard of 48 by 48 with pillars. It has no floor from x = 32 and z = 32 on, but for an alley
/// that only the smallest size fits.
fn yard(radii: &[f64]) -> SizesBaker {
    let is_floor = |x, z| if x >= 32 && z >= 32 { z == 36 } else { x % 11 != 5 || z % 9 != 4 };
    SizesBaker::new(Grid::new(48, 48, is_floor).unwrap(), &agents(radii), &tiles_of(8.0)).unwrap()
}

fn ferry() -> OffMeshLink {
    OffMeshLink::new([2.5, 0.0, 8.0], [20.0, 0.0, 44.0])
}

/// A file of all the baker's sizes, with [`ferry`] for a link.
fn file_of(baker: &SizesBaker) -> Vec<u8> {
    let mut writer = WorldSetWriter::new(Vec::new(), baker.settings()).unwrap();
    for coord in baker.coords() {
        writer.add(&baker.bake_tile(coord).unwrap()).unwrap();
    }
    writer.add_off_mesh_link(&ferry()).unwrap();
    writer.finish().unwrap()
}

fn worlds_of(baker: &SizesBaker) -> WorldSet {
    WorldSet::from_bytes(file_of(baker)).unwrap()
}
