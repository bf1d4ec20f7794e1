//! A finished bake, and plain float geometry to question it with.

use std::collections::HashMap;
use std::f64::consts::TAU;

use navtile_build::{BakeOptions, Baker, Level, Outlines};
use navtile_core::{Area, DVec2, Fine, Settings, Tile};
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

    /// The size of the floor of one area.
    pub fn size_of(&self, area: Area) -> f64 {
        let rings = self.tiles.iter().flat_map(polygons).filter(|(own, _)| *own == area);
        rings.map(|(_, ring)| sides(&ring).map(|(a, b)| a.perp_dot(b) / 2.0).sum::<f64>()).sum()
    }

    pub fn contains(&self, point: DVec2) -> bool {
        self.area_at(point).is_some()
    }

    pub fn area_at(&self, point: DVec2) -> Option<Area> {
        let coord = self.settings.tile_of(self.settings.to_fine(point).unwrap());
        let index = self.tiles.binary_search_by_key(&coord, Tile::coord).ok()?;
        polygons(&self.tiles[index]).find(|(_, ring)| encloses(ring, point)).map(|(area, _)| area)
    }

    /// Whether there is a way between two points of the floor.
    pub fn joins(&self, from: DVec2, to: DVec2) -> bool {
        self.joins_over(from, to, |_| true)
    }

    /// The same over the allowed areas. Polygons are neighbours where they share a stretch of edge.
    pub fn joins_over(&self, from: DVec2, to: DVec2, is_allowed: impl Fn(Area) -> bool) -> bool {
        let all = self.tiles.iter().flat_map(polygons);
        let rings = Vec::from_iter(all.filter(|(area, _)| is_allowed(*area)).map(|(_, ring)| ring));
        let mut owners = HashMap::new();
        for (index, ring) in rings.iter().enumerate() {
            owners.extend(self.unit_edges(ring).into_iter().map(|edge| (edge, index)));
        }
        let [start, goal] =
            [from, to].map(|at| rings.iter().position(|ring| encloses(ring, at)).unwrap());
        let (mut is_reached, mut open) = (vec![false; rings.len()], vec![start]);
        while let Some(index) = open.pop() {
            if !std::mem::replace(&mut is_reached[index], true) {
                let edges = self.unit_edges(&rings[index]);
                open.extend(edges.into_iter().filter_map(|[a, b]| owners.get(&[b, a])));
            }
        }
        is_reached[goal]
    }

    /// A ring's edges in steps. Those along an axis are cut into single steps, to match at seams.
    fn unit_edges(&self, ring: &[DVec2]) -> Vec<[[i64; 2]; 2]> {
        let edges = sides(ring).flat_map(|(from, to)| {
            let [from, to] = [from, to].map(|at| (at / self.settings.step()).round());
            let count = if from.cmpeq(to).any() { from.distance(to) } else { 1.0 };
            let at = move |k: usize| {
                (from + (to - from) / count * k as f64).to_array().map(|it| it as i64)
            };
            (0..count as usize).map(move |k| [at(k), at(k + 1)])
        });
        edges.collect()
    }

    pub fn corners(&self) -> impl Iterator<Item = DVec2> {
        self.tiles.iter().flat_map(polygons).flat_map(|(_, ring)| ring)
    }
}

fn polygons(tile: &Tile) -> impl Iterator<Item = (Area, Vec<DVec2>)> {
    let origin = tile.settings().origin(tile.coord());
    let world = move |vertex| tile.settings().to_world(origin + Fine::from(vertex));
    tile.polygons()
        .iter()
        .map(move |polygon| (polygon.area, tile.vertices(polygon).map(world).collect()))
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

pub fn heading(radians: f64) -> DVec2 {
    DVec2::new(libm::cos(radians), libm::sin(radians))
}

pub fn star(rng: &mut fastrand::Rng, centre: DVec2, size: f64) -> Vec<DVec2> {
    let count = rng.usize(5..12);
    let corner = |i: usize| {
        let angle = (i as f64 + 0.5 * rng.f64()) / count as f64 * TAU;
        centre + heading(angle) * size * (0.6 + 0.4 * rng.f64())
    };
    (0..count).map(corner).collect()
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
