//! A finished bake, and plain float geometry to question it with.

use navtile_build::{BakeOptions, Baker, Level, Outlines};
use navtile_core::{DVec2, Fine, Settings, Tile};
use navtile_testing::bake::bake_tiles;
use navtile_testing::oracle::sides;

pub struct Baked {
    pub settings: Settings,
    pub tiles: Vec<Tile>,
}

impl Baked {
    pub fn new(level: impl Into<Level>, options: &BakeOptions) -> Self {
        let (settings, tiles) = bake_tiles(level, options);
        tiles.iter().for_each(|tile| tile.verify().unwrap());
        Self { settings, tiles }
    }

    pub fn area(&self) -> f64 {
        self.tiles.iter().map(Tile::area).sum()
    }

    pub fn contains(&self, point: DVec2) -> bool {
        let coord = self.settings.tile_of(self.settings.to_fine(point).unwrap());
        let found = self.tiles.binary_search_by_key(&coord, Tile::coord);
        found.is_ok_and(|index| rings(&self.tiles[index]).any(|ring| encloses(&ring, point)))
    }

    pub fn corners(&self) -> impl Iterator<Item = DVec2> {
        self.tiles.iter().flat_map(rings).flatten()
    }
}

fn rings(tile: &Tile) -> impl Iterator<Item = Vec<DVec2>> {
    let origin = tile.settings().origin(tile.coord());
    let world = move |vertex| tile.settings().to_world(origin + Fine::from(vertex));
    tile.polygons().iter().map(move |polygon| tile.vertices(polygon).map(world).collect())
}

pub fn options(tile_size: f64, radius: f64) -> BakeOptions {
    BakeOptions { tile_size: Some(tile_size), radius: Some(radius), ..BakeOptions::default() }
}

pub fn refusal(level: impl Into<Level>, options: &BakeOptions) -> String {
    Baker::new(level, options).unwrap_err().to_string()
}

pub fn floors(rings: &[Vec<DVec2>]) -> Outlines {
    let mut outlines = Outlines::default();
    rings.iter().for_each(|ring| outlines.add_floor(ring, &[]).unwrap());
    outlines
}

pub fn ring<const N: usize>(points: [[f64; 2]; N]) -> Vec<DVec2> {
    points.map(DVec2::from).to_vec()
}

pub fn rectangle(x0: f64, z0: f64, x1: f64, z1: f64) -> Vec<DVec2> {
    ring([[x0, z0], [x1, z0], [x1, z1], [x0, z1]])
}

pub fn encloses(ring: &[DVec2], point: DVec2) -> bool {
    let crosses = |&(a, b): &(DVec2, DVec2)| {
        (a.y > point.y) != (b.y > point.y)
            && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
    };
    sides(ring).filter(crosses).count() % 2 == 1
}

pub fn random_point(rng: &mut fastrand::Rng, low: f64, high: f64) -> DVec2 {
    DVec2::new(rng.f64(), rng.f64()) * (high - low) + low
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected} ± {tolerance}");
}
