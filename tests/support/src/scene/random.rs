//! Seeded worlds, obstacles and path ends, rich in ties and exact touches.

use std::f64::consts::TAU;

use fastrand::Rng;
use navtile::{
    BakeOptions, DVec2, Fine, Grid, Level, Mesh, Outlines, Settings, Tile, TileCoord, World,
};

use super::{lattice, open_floor, rectangle};
use crate::bake::{bake_tiles, write_world};
use crate::oracle::{Floor, Shape};

/// Rows of cells, true for floor. Scattered blocked cells often touch at a corner.
pub fn random_grid(rng: &mut Rng) -> Vec<Vec<bool>> {
    let (width, depth, blocked) = (rng.usize(5..16), rng.usize(5..16), 0.05 + 0.4 * rng.f64());
    (0..depth).map(|_| (0..width).map(|_| rng.f64() > blocked).collect()).collect()
}

/// A point on the floor: a vertex, on an edge, on a tile's corner or border, or anywhere.
pub fn point_on(floor: &Floor, settings: &Settings, rng: &mut Rng) -> Fine {
    loop {
        let corners = &rng.choice(&floor.polygons).expect("there is floor").0;
        let at = rng.usize(..corners.len());
        let [a, b, c] =
            [at, at + 1, rng.usize(..corners.len())].map(|i| corners[i % corners.len()]);
        let mix = |a: Fine, b: Fine, share: i64| {
            a + Fine::new((b.x - a.x) * share / 256, (b.z - a.z) * share / 256)
        };
        let anywhere = mix(mix(a, b, rng.i64(0..256)), c, rng.i64(0..256));
        let tile_corner = settings.origin(settings.tile_of(anywhere));
        let point = match rng.u8(..8) {
            0 | 1 => a,
            2 => mix(a, b, 128),
            3 => mix(a, b, rng.i64(0..256)),
            4 => tile_corner,
            5 => Fine::new(tile_corner.x, anywhere.z),
            _ => anywhere,
        };
        if floor.contains(point) {
            return point;
        }
    }
}

/// A baked world, and the box in world units that its tiles fill.
pub struct Scene {
    pub world: World,
    bounds: [DVec2; 2],
}

impl Scene {
    /// One of the kinds below, with or without a radius.
    pub fn any(rng: &mut Rng) -> Self {
        match rng.u8(..4) {
            0 => Self::grid(&random_grid(rng), rng.u8(3..8), [0.0, 0.25][rng.usize(..2)]),
            1 => Self::outlines(&mut rng.fork(), DVec2::ZERO),
            _ => Self::open(rng),
        }
    }

    pub fn grid(cells: &[Vec<bool>], tile_size: u8, radius: f64) -> Self {
        let (width, depth) = (cells[0].len(), cells.len());
        Self::of_level(
            Grid::new(width, depth, |x, z| cells[z][x]).unwrap(),
            tile_size.into(),
            radius,
        )
    }

    /// Bare tiles round the origin. On the coarser lattices rounding decides nearly everything.
    pub fn open(rng: &mut Rng) -> Self {
        let span = [6, 12, 30, 255][rng.usize(..4)];
        let settings = lattice(span, f64::from(span) * [0.0, 0.0, 0.03, 0.08][rng.usize(..4)]);
        Self::of_tiles(&settings, open_floor(&settings, -2..2).tiles())
    }

    /// A slanted floor with slanted holes, round `centre`, in tiles of 7.5.
    pub fn outlines(rng: &mut Rng, centre: DVec2) -> Self {
        let place = |ring: Vec<DVec2>| ring.into_iter().map(|p| p + centre).collect::<Vec<_>>();
        let mut outlines = Outlines::default();
        let room = rectangle([-9.0, -7.5, 7.5, 6.0]).map(DVec2::from);
        outlines.add_floor(&place(room.to_vec()), &[]).unwrap();
        outlines.add_floor(&place(star(rng, DVec2::ZERO, 14.0)), &[]).unwrap();
        for _ in 0..rng.usize(..5) {
            let at = dyadic(DVec2::new(rng.f64(), rng.f64()) * 20.0 - 10.0);
            outlines.add_obstacle(&place(star(rng, at, 3.0)), &[]).unwrap();
        }
        Self::of_level(outlines, 7.5, [0.0, 0.3][rng.usize(..2)])
    }

    fn of_level(level: impl Into<Level>, tile_size: f64, radius: f64) -> Self {
        let options =
            BakeOptions { tile_size: Some(tile_size), radius: Some(radius), ..Default::default() };
        let (settings, tiles) = bake_tiles(level, &options);
        Self::of_tiles(&settings, tiles.iter())
    }

    fn of_tiles<'a>(settings: &Settings, tiles: impl Iterator<Item = &'a Tile>) -> Self {
        let mut tiles: Vec<&Tile> = tiles.collect();
        tiles.sort_by_key(|tile| tile.coord());
        let mut bounds = [DVec2::INFINITY, DVec2::NEG_INFINITY];
        for tile in &tiles {
            let origin = settings.to_world(settings.origin(tile.coord()));
            bounds = [bounds[0].min(origin), bounds[1].max(origin + settings.tile_size())];
        }
        Self { world: World::from_bytes(write_world(settings, tiles, &[])).unwrap(), bounds }
    }

    pub fn mesh(&self) -> Mesh {
        Mesh::load(&self.world).unwrap()
    }

    pub fn load(&self, mesh: &mut Mesh, coord: TileCoord) {
        mesh.insert_tile(self.world.read_tile(coord).unwrap().unwrap()).unwrap();
    }

    /// Unloads about a fifth of the tiles, and names them.
    pub fn unload_some(&self, mesh: &mut Mesh, rng: &mut Rng) -> Vec<TileCoord> {
        let unloaded: Vec<TileCoord> = self.world.coords().filter(|_| rng.u8(..5) == 0).collect();
        for &coord in &unloaded {
            mesh.remove_tile(coord).unwrap();
        }
        unloaded
    }

    /// A plan position among the tiles or a little outside them.
    pub fn spot(&self, rng: &mut Rng) -> DVec2 {
        let share = DVec2::new(rng.f64(), rng.f64()) * 1.1 - 0.05;
        dyadic(self.bounds[0] + (self.bounds[1] - self.bounds[0]) * share)
    }

    /// An obstacle of any kind. Some keep to sixths of a tile, so as to meet each other and the
    /// tile borders exactly.
    pub fn shape(&self, rng: &mut Rng) -> Shape {
        let (centre, sixth) = (self.spot(rng), self.world.settings().tile_size() / 6.0);
        let size = (self.bounds[1] - self.bounds[0]).min_element() * (0.03 + 0.15 * rng.f64());
        let aligned = (centre / sixth).round() * sixth;
        let reach = DVec2::new(rng.u8(1..5).into(), rng.u8(1..5).into()) * sixth;
        match rng.u8(..6) {
            0 => Shape::Polygon(star(rng, centre, size)),
            1 => Shape::Box {
                centre,
                half: DVec2::new(1.0, 0.1 + rng.f64()) * size * 0.7,
                radians: rng.f64() * TAU,
            },
            2 => Shape::Circle { centre, radius: size * 0.7 },
            3 => Shape::Wall { from: centre, to: self.spot(rng), thickness: size * 0.2 },
            4 => Shape::Polygon(vec![aligned, aligned + reach, aligned + reach.perp()]),
            _ => {
                let far = aligned + reach;
                Shape::Polygon(
                    rectangle([aligned.x, aligned.y, far.x, far.y]).map(DVec2::from).to_vec(),
                )
            }
        }
    }

    /// Adds up to `most` obstacles, and gives their shapes.
    pub fn scatter(&self, mesh: &mut Mesh, most: usize, rng: &mut Rng) -> Vec<Shape> {
        let shapes: Vec<Shape> = (0..rng.usize(1..=most)).map(|_| self.shape(rng)).collect();
        for shape in &shapes {
            mesh.add_obstacle(&shape.obstacle()).unwrap();
        }
        shapes
    }
}

/// Few enough bits that adding a million tiles loses none.
fn dyadic(point: DVec2) -> DVec2 {
    (point * 65536.0).round() / 65536.0
}

/// A simple polygon of either winding, often concave.
fn star(rng: &mut Rng, centre: DVec2, size: f64) -> Vec<DVec2> {
    let (count, phase, winding) =
        (rng.u8(3..9), rng.f64() * TAU, if rng.bool() { 1.0 } else { -1.0 });
    let corner = |i: u8| {
        let angle = phase + winding * TAU * (f64::from(i) + 0.4 * rng.f64()) / f64::from(count);
        centre
            + dyadic(
                DVec2::new(libm::cos(angle), libm::sin(angle)) * size * (0.3 + 0.7 * rng.f64()),
            )
    };
    (0..count).map(corner).collect()
}
