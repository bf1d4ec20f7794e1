//! The built-in level, in metres: an island town that a river cuts in two, with three arched
//! bridges and a hall of three storeys.

mod masonry;

use std::f64::consts::{PI, TAU};

use navtile::{BakeError, BakeOptions, DVec2, DVec3, Triangles};

use masonry::Masonry;

/// A place on the west bank.
pub const START: DVec3 = DVec3::new(-49.0, 0.0, 6.0);
/// The top floor of the hall.
pub const GOAL: DVec3 = DVec3::new(44.0, 6.0, -6.0);
/// Open ground at either end of the southern bridge, where a crowd can gather.
pub const CAMPS: [DVec3; 2] = [DVec3::new(-20.0, 0.0, 25.0), DVec3::new(24.0, 0.0, 26.0)];

const SQUARE: DVec2 = DVec2::new(-27.0, 0.0);
const ORCHARD: DVec2 = DVec2::new(26.0, 19.0);

/// The z of each bridge, and its turn in radians. The wagon blocks the second.
const BRIDGES: [(f64, f64); 3] = [(-21.0, 0.15), (3.0, -0.2), (23.0, 0.15)];

/// Houses on the east bank: x, z, length, width, and turn in radians.
const HOUSES: [[f64; 5]; 7] = [
    [15.0, -11.0, 8.0, 5.0, 1.2],
    [24.0, -13.0, 6.0, 4.5, -0.35],
    [13.0, -27.0, 7.0, 4.0, 0.15],
    [24.0, -24.0, 8.0, 4.5, 0.3],
    [21.0, -1.0, 7.0, 5.0, -0.25],
    [14.0, 9.0, 5.0, 4.0, -0.2],
    [44.0, 11.5, 7.0, 4.0, -0.6],
];

/// The options that suit the town.
pub fn options() -> BakeOptions {
    BakeOptions { radius: Some(0.4), tile_size: Some(12.0), ..BakeOptions::default() }
}

/// The town as triangles.
pub fn level() -> Result<Triangles, BakeError> {
    let mut town = Masonry::default();
    for side in [-1.0, 1.0] {
        town.ground(DVec2::new(30.0 * side, 0.0), &bank(side));
    }
    for (centre, radius) in [(DVec2::new(-52.0, -30.0), 5.5), (DVec2::new(53.0, 30.0), 4.5)] {
        town.ground(centre, &islet(centre, radius));
    }
    for (z, turn) in BRIDGES {
        let arch = [(-8.0, 0.0), (-2.0, 1.5), (2.0, 1.5), (8.0, 0.0)].map(|(along, y)| {
            let at = DVec2::new(river(z), z) + heading(turn) * along;
            [at.x, y, at.y]
        });
        town.way(&arch, 4.0);
    }
    let houses =
        HOUSES.map(|[x, z, length, width, turn]| rectangle(DVec2::new(x, z), length, width, turn));
    for outline in houses.into_iter().chain(market()).chain(orchard()) {
        town.block(&outline);
    }
    hall(&mut town);
    town.finish()
}

/// Two floors on columns, with stairs outside, and a footbridge over the road to the first.
fn hall(town: &mut Masonry) {
    for [x, z] in [[35.0, -11.0], [45.0, -11.0], [35.0, -1.0], [45.0, -1.0]] {
        town.block(&rectangle(DVec2::new(x, z), 0.8, 0.8, 0.0));
    }
    town.way(&[[34.0, 3.0, -6.0], [46.0, 3.0, -6.0]], 12.0);
    town.way(&[[36.0, 6.0, -8.0], [46.0, 6.0, -8.0]], 8.0);
    town.way(&[[20.0, 0.0, -7.0], [26.0, 3.0, -7.0], [34.0, 3.0, -7.0]], 2.4);

    town.stairs([35.0, 0.0, 1.2], [41.0, 3.0, 1.2], 2.4);
    town.way(&[[41.0, 3.0, 1.2], [44.0, 3.0, 1.2]], 2.4);
    town.way(&[[34.0, 3.0, -13.2], [37.0, 3.0, -13.2]], 2.4);
    town.stairs([37.0, 3.0, -13.2], [43.0, 6.0, -13.2], 2.4);
    town.way(&[[43.0, 6.0, -13.2], [46.0, 6.0, -13.2]], 2.4);
}

/// The outline of a wagon that lies across the middle bridge.
pub fn wagon() -> Vec<DVec2> {
    let (z, turn) = BRIDGES[1];
    rectangle(DVec2::new(river(z), z), 2.0, 4.2, turn + 0.3)
}

/// The x of the river's middle.
fn river(z: f64) -> f64 {
    4.0 * libm::sin(z / 9.0) + 1.0
}

/// The land on one side of the river: -1 for west, 1 for east.
fn bank(side: f64) -> Vec<DVec2> {
    let coast = (1..28).map(|i| {
        let angle = PI * f64::from(i) / 28.0;
        let reach = 1.0 + 0.035 * libm::sin(7.0 * angle + side) + 0.02 * libm::sin(13.0 * angle);
        let (sin, cos) = libm::sincos(angle);
        DVec2::new(side * (8.0 + 49.0 * sin * reach), -34.0 * cos * reach)
    });
    let waterside = (0..=16).map(|i| {
        let z = 33.0 - 66.0 * f64::from(i) / 16.0;
        DVec2::new(river(z) + side * 3.5, z)
    });
    coast.chain(waterside).collect()
}

fn islet(centre: DVec2, radius: f64) -> Vec<DVec2> {
    turns(11).map(|a| centre + heading(a) * radius * (1.0 + 0.15 * libm::sin(3.0 * a))).collect()
}

/// A fountain inside a ring of columns inside a ring of houses.
fn market() -> impl Iterator<Item = Vec<DVec2>> {
    let columns = turns(8).map(|a| rectangle(SQUARE + heading(a + 0.3) * 8.0, 1.0, 1.0, a + 0.3));
    let houses = turns(9).map(|a| rectangle(SQUARE + heading(a) * 16.5, 5.0, 6.5, a));
    columns.chain(houses).chain([disc(SQUARE, 3.0, 8)])
}

fn orchard() -> impl Iterator<Item = Vec<DVec2>> {
    let along = heading(-0.35) * 5.5;
    (-1..=2).flat_map(move |column| {
        [-0.5, 0.5].map(|row| {
            disc(ORCHARD + along * (f64::from(column) - 0.5) + along.perp() * row, 0.8, 5)
        })
    })
}

fn rectangle(centre: DVec2, length: f64, width: f64, turn: f64) -> Vec<DVec2> {
    let along = heading(turn) * length / 2.0;
    let across = heading(turn).perp() * width / 2.0;
    [along + across, across - along, -along - across, along - across].map(|p| centre + p).into()
}

fn disc(centre: DVec2, radius: f64, sides: u32) -> Vec<DVec2> {
    turns(sides).map(|angle| centre + heading(angle) * radius).collect()
}

/// `count` evenly spaced angles.
fn turns(count: u32) -> impl Iterator<Item = f64> {
    (0..count).map(move |i| TAU * f64::from(i) / f64::from(count))
}

fn heading(angle: f64) -> DVec2 {
    DVec2::new(libm::cos(angle), libm::sin(angle))
}
