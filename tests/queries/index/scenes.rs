//! The levels that the index is tested on, and the random ends and links in them.

use fastrand::Rng;
use navtile::{Area, DVec3, Grid, OffMeshLink, Tile};
use navtile_testing::bake::{bake_tiles, tiles_of};
use navtile_testing::scene::Soup;

use crate::stage::DOOR;

pub const SIZE: usize = 120;
pub const STOREY_HEIGHT: f64 = 4.0;

/// Posts between long walls, which end in a gap unless `breached` opens more.
pub fn yard(tile_size: f64, breached: bool, is_post: impl Fn(usize, usize) -> bool) -> Vec<Tile> {
    let is_floor = |x: usize, z: usize| {
        let gap = if z % 40 == 10 { x < 5 } else { x > SIZE - 5 };
        let wall = z % 20 == 10 && !gap && !(breached && x.abs_diff(63) < 2);
        !wall && !is_post(x, z)
    };
    bake_tiles(Grid::new(SIZE, SIZE, is_floor).unwrap(), &tiles_of(tile_size)).1
}

/// A yard whose posts are scattered for an even seed, and regular for an odd one.
pub fn tiles(seed: u64, breached: bool) -> Vec<Tile> {
    let mut rng = Rng::with_seed(seed);
    let posts: Vec<bool> = (0..SIZE * SIZE).map(|_| rng.u8(..10) == 0).collect();
    let is_scattered = seed.is_multiple_of(2);
    yard(10.0, breached, |x, z| if is_scattered { posts[z * SIZE + x] } else { x % 3 + z % 3 == 0 })
}

/// Three storeys of pillars, each with a long wall, and ramps between them on opposite sides.
pub fn car_park(breached: bool) -> Vec<Tile> {
    let (mut soup, mut rng) = (Soup::default(), Rng::with_seed(1));
    for storey in 0..3 {
        let y = STOREY_HEIGHT * f64::from(storey);
        let heights = [y, y + 2.5];
        soup = soup
            .floor([0.0, 48.0], [0.0, 48.0], y)
            .block([0.0, if breached { 8.0 } else { 12.0 }], [20.0, 20.5], heights)
            .block([12.0, 43.0], [20.0, 20.5], heights);
        for _ in 0..110 {
            let [x, z] = [(); 2].map(|()| 2.0 + 43.0 * rng.f64());
            soup = soup.block([x, x + 0.5], [z, z + 0.5], heights);
        }
    }
    for (z, low) in [([-3.0, 0.0], 0.0), ([48.0, 51.0], STOREY_HEIGHT)] {
        let high = low + STOREY_HEIGHT;
        soup = soup.floor([4.0, 8.0], z, low).ramp([8.0, 20.0], z, [low, high]);
        soup = soup.floor([20.0, 24.0], z, high);
    }
    bake_tiles(soup.level(), &tiles_of(5.0)).1
}

/// The box in which ends, links and obstacles are placed.
#[derive(Clone, Copy)]
pub struct Space {
    size: usize,
    pub storeys: u8,
}

pub const YARD: Space = Space { size: SIZE, storeys: 1 };
pub const CAR_PARK: Space = Space { size: 48, storeys: 3 };

impl Space {
    /// Whole and half cells put points on walls, pinches and seams.
    pub fn point(self, rng: &mut Rng) -> DVec3 {
        let [x, z] = [(); 2].map(|()| rng.usize(..=2 * self.size) as f64 / 2.0);
        let storey = if self.storeys > 1 { rng.u8(..self.storeys) } else { 0 };
        DVec3::new(x, STOREY_HEIGHT * f64::from(storey), z)
    }

    /// A jump, a lift or a teleport, which may be dear, cheap or free.
    pub fn link(self, rng: &mut Rng) -> OffMeshLink {
        let [from, far] = [(); 2].map(|()| self.point(rng));
        let to = match rng.u8(..3) {
            0 => far,
            1 if far.y != from.y => from.with_y(far.y),
            _ => from + DVec3::new(rng.i8(-4..=4).into(), 0.0, 4.0),
        };
        let span = from.distance(to);
        let cost = [None, None, Some(0.0), Some(0.3 * span), Some(3.0 * span)][rng.usize(..5)];
        let area = if rng.u8(..5) == 0 { DOOR } else { Area::GROUND };
        OffMeshLink { from, to, two_way: rng.bool(), cost, area, user: rng.u64(..) }
    }
}

pub const COURT: Space = Space { size: 24, storeys: 1 };
pub const TERRACES: Space = Space { size: 24, storeys: 2 };

/// A small grid. Scattered posts make pinches, and regular ones make paths of equal length.
pub fn court(seed: u64, breached: bool) -> Vec<Tile> {
    let (size, mut rng) = (COURT.size, Rng::with_seed(seed));
    let posts = Vec::from_iter((0..size * size).map(|_| rng.u8(..9) == 0));
    let is_floor = |x: usize, z: usize| {
        let is_post = if seed % 3 == 1 { x % 4 + z % 4 == 0 } else { posts[z * size + x] };
        !is_post && (z != 12 || x < 2 || x > size - 3 || (breached && x == 11))
    };
    let tile_size = [6.0, 8.0, 30.0][seed as usize / 3 % 3];
    bake_tiles(Grid::new(size, size, is_floor).unwrap(), &tiles_of(tile_size)).1
}

/// Strips of floor that are a step apart in height, with pillars at the steps, under a gallery.
pub fn terraces(seed: u64, breached: bool) -> Vec<Tile> {
    let (mut soup, mut rng) = (Soup::default(), Rng::with_seed(seed));
    for strip in 0..4 {
        let x = 6.0 * f64::from(strip);
        soup = soup.floor([x, x + 6.0], [0.0, 24.0], 0.25 * f64::from(strip % 2));
        for _ in 0..4 {
            let [x, z] = [x + 0.25 * f64::from(rng.i8(-6..4)), 2.0 + 19.0 * rng.f64()];
            soup = soup.block([x, x + 0.8], [z, z + 0.8], [0.0, 2.5]);
        }
    }
    soup = soup.block([if breached { 8.0 } else { 4.0 }, 20.0], [12.0, 12.5], [0.0, 2.5]);
    soup = soup.floor([0.0, 4.0], [-3.0, 0.0], 0.0);
    soup = soup.ramp([4.0, 16.0], [-3.0, 0.0], [0.0, STOREY_HEIGHT]);
    bake_tiles(soup.floor([16.0, 22.0], [-3.0, 18.0], STOREY_HEIGHT).level(), &tiles_of(6.0)).1
}
