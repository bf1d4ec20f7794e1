//! The corner graph never shows in an answer, even where links, ends and walls all coincide.
//!
//! Everything here lies on whole coordinates, so that ties, legs of no length and ends on corners,
//! pinches and tile borders are the usual case.

use fastrand::Rng;
use navtile::{Area, DVec3, Filter, Grid, Mesh, Obstacle, OffMeshLink, PathOptions, Query, Tile};
use navtile_testing::bake::{bake_tiles, tiles_of};

use crate::index::harness::{answer, twins_of_any_size};
use crate::index::scenes::{STOREY_HEIGHT, car_park, court, tiles};
use crate::stage::{DOOR, soak};

/// Picks points and links, and often comes back to a point that it has used.
struct Picker {
    rng: Rng,
    size: i32,
    storeys: u8,
    used: Vec<DVec3>,
}

impl Picker {
    fn anywhere(&mut self) -> DVec3 {
        let [x, z] = [(); 2].map(|()| self.rng.i32(0..=self.size).into());
        DVec3::new(x, STOREY_HEIGHT * f64::from(self.rng.u8(..self.storeys)), z)
    }

    /// A point on a line along an axis from `point`, or at a whole distance from it.
    fn in_line_with(&mut self, point: DVec3, most_steps: i32) -> DVec3 {
        let [x, z] = [[1.0, 0.0], [0.0, 1.0], [3.0, 4.0]][self.rng.usize(..5) / 2];
        point + DVec3::new(x, 0.0, z) * f64::from(self.rng.i32(-most_steps..=most_steps))
    }

    fn point(&mut self) -> DVec3 {
        match (self.rng.choice(&self.used).copied(), self.rng.u8(..4)) {
            (Some(used), 0 | 1) => used,
            (Some(used), 2) => self.in_line_with(used, 3),
            _ => self.anywhere(),
        }
    }

    fn link(&mut self) -> OffMeshLink {
        let from = if self.rng.bool() { self.point() } else { self.anywhere() };
        let to = match self.rng.u8(..8) {
            0 => self.point(),
            1 => from.with_y(self.anywhere().y),
            _ => self.in_line_with(from, 6),
        };
        self.used.extend([from, to]);
        let whole = f64::from(self.rng.u8(1..6));
        let cost = [None, None, Some(0.0), Some(whole)][self.rng.usize(..4)];
        let area = if self.rng.u8(..8) == 0 { DOOR } else { Area::GROUND };
        OffMeshLink { from, to, two_way: self.rng.bool(), cost, area, user: self.rng.u64(..) }
    }

    /// Makes one random edit to both meshes.
    fn edit(&mut self, meshes: &mut [Mesh; 2], tiles: &[Tile]) {
        let (kind, at, link) = (self.rng.u8(..10), self.point(), self.link());
        let (tile, nth) = (&tiles[self.rng.usize(..tiles.len())], self.rng.usize(..));
        let block = Obstacle::rotated_box([at.x + 1.0, at.z], [1.0, 2.0], 0.0);
        for mesh in meshes {
            let links = Vec::from_iter(mesh.off_mesh_links().map(|it| it.0));
            match kind {
                0 | 1 => _ = mesh.add_obstacle(&block).unwrap(),
                2 => _ = mesh.add_obstacle(&block.clone().painting(DOOR)).unwrap(),
                3 => _ = mesh.remove_tile(tile.coord()),
                4 => mesh.insert_tile(Tile::empty(tile.settings(), tile.coord())).unwrap(),
                5 => {
                    mesh.remove_off_mesh_link(links[nth % links.len()]).unwrap();
                    mesh.add_off_mesh_link(&link).unwrap();
                }
                6 => mesh.remove_off_mesh_link(links[nth % links.len()]).unwrap(),
                _ => _ = mesh.add_off_mesh_link(&link).unwrap(),
            }
        }
    }

    /// Asks both meshes for one random path, and describes it if their answers differ.
    fn ask(&mut self, meshes: &[Mesh; 2], [indexed, plain]: &mut [Query; 2]) -> Option<String> {
        let (from, to, mut options) = (self.point(), self.point(), PathOptions::default());
        let filter =
            if self.rng.u8(..4) == 0 { Filter::new().excluding(DOOR) } else { Filter::new() };
        indexed.set_filter(&filter);
        plain.set_filter(&filter);
        if self.rng.u8(..8) == 0 {
            options.limit = plain.path(&meshes[1], from, to).unwrap().path().map(|it| it.cost());
        }
        let expected =
            answer(&meshes[1], &plain.path_with(&meshes[1], from, [to], &options).unwrap());
        let slice = [7, usize::MAX][self.rng.usize(..2)];
        indexed.begin(&meshes[0], from, [to], &options).unwrap();
        let found = loop {
            if let Some(outcome) = indexed.resume(&meshes[0], slice).unwrap() {
                break answer(&meshes[0], &outcome);
            }
        };
        (found != expected).then(|| {
            let [found, expected] = [found, expected].map(|it| it.without_corridor());
            format!("{from} to {to} within {:?}:\n  {found}\n  {expected}", options.limit)
        })
    }
}

/// Scattered posts, of which many touch at a corner and so make a pinch.
fn posts() -> Vec<Tile> {
    let mut rng = Rng::with_seed(0);
    let is_post = Vec::from_iter((0..120 * 120).map(|_| rng.u8(..6) == 0));
    bake_tiles(Grid::new(120, 120, |x, z| !is_post[z * 120 + x]).unwrap(), &tiles_of(6.0)).1
}

/// Long walls on ground so open that a search tries every corner with a ray.
fn field() -> Vec<Tile> {
    let is_floor = |x: usize, z: usize| z % 40 != 21 || x % 60 < 9;
    bake_tiles(Grid::new(120, 120, is_floor).unwrap(), &tiles_of(2.0)).1
}

#[test]
fn links_on_whole_coordinates_give_the_same_paths_with_the_index_and_without() {
    let levels = [
        (posts(), 120, 1),
        (tiles(1, true), 120, 1),
        (field(), 120, 1),
        (car_park(true), 48, 3),
        (court(0, true), 24, 1),
    ];
    // On a mesh of over 3,000 polygons, the ends of a path find their first corners with cones or rays.
    for (tiles, ..) in [&levels[0], &levels[2]] {
        assert!(tiles.iter().map(|tile| tile.polygons().len()).sum::<usize>() > 3_000);
    }
    let mut differences = Vec::new();
    // Seed 38 has a lift at the edge of the world, and seed 109 a free link from a point to itself.
    for seed in (0..5 * soak()).chain([38, 109]) {
        let (ref tiles, size, storeys) = levels[seed as usize % levels.len()];
        let mut picker = Picker { rng: Rng::with_seed(seed), size, storeys, used: Vec::new() };
        let links = Vec::from_iter((0..picker.rng.usize(16..40)).map(|_| picker.link()));
        let loaded = twins_of_any_size(tiles, &links);
        for round in 0..3 {
            let mut meshes = loaded.clone();
            for step in 0..4 {
                // A query that the graph has often failed stops trying it, so each step has new ones.
                let mut queries = [Query::new(), Query::new()];
                let found = (0..40).filter_map(|_| picker.ask(&meshes, &mut queries));
                differences.extend(found.map(|it| format!("seed {seed}, {round}.{step}: {it}")));
                // Each step makes more edits, so that later paths are often blocked.
                (0..=2 * step).for_each(|_| picker.edit(&mut meshes, tiles));
            }
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}
