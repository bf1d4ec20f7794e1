//! Picks the points at the border of a tile's floor from which a link might start.

use std::collections::BTreeMap;

use navtile_core::geometry::ring_edges;
use navtile_core::{DVec2, DVec3, Edge, Exit, Polygon, Side, Tile, TileCoord};

use super::floors::{Floor, corners, position_on};
use super::reach::Reach;

/// The cosines and sines of 22.5° and 45°, by which rays fan out round the corner of a platform.
const FAN: [[f64; 2]; 2] = [[0.9239, 0.3827], [std::f64::consts::FRAC_1_SQRT_2; 2]];

/// A level line from a point of the floor.
#[derive(Clone, Copy)]
pub struct Ray {
    pub origin: DVec3,
    /// A unit vector in plan.
    pub direction: DVec2,
}

impl Ray {
    pub fn start(&self) -> DVec2 {
        DVec2::new(self.origin.x, self.origin.z)
    }

    /// A position as its distance along the ray, its height, and its distance to the ray's side.
    pub fn local(&self, position: DVec3) -> DVec3 {
        let offset = DVec2::new(position.x, position.z) - self.start();
        DVec3::new(self.direction.dot(offset), position.y, self.direction.perp_dot(offset))
    }
}

pub struct Takeoff {
    pub ray: Ray,
    pub floor: Floor,
}

/// A wall or a portal, in plan.
struct OuterEdge<'a> {
    polygon: &'a Polygon,
    /// A point inside the polygon.
    centre: DVec2,
    from: DVec2,
    /// The way from the edge's start to its end.
    run: DVec2,
    is_wall: bool,
}

/// For each side of a tile, how many steps of each portal lead nowhere.
fn unlinked_lengths(tile: &Tile, baked: &BTreeMap<TileCoord, Tile>) -> [Vec<u8>; 4] {
    Side::ALL.map(|side| {
        let mut lengths = Vec::from_iter(tile.portals(side).iter().map(|it| it.high - it.low));
        if let Some(other) = baked.get(&tile.coord().neighbour(side)) {
            tile.link(side, other, |link, _| lengths[link.portal as usize] -= link.high - link.low);
        }
        lengths
    })
}

/// The takeoffs of a tile, best first: the long edges from their middles outwards, and then the fans
/// at the edges' ends. Portals are among the edges, since a ledge may lie along a tile's border.
pub fn takeoffs(tile: &Tile, baked: &BTreeMap<TileCoord, Tile>, reach: &Reach) -> Vec<Takeoff> {
    let unlinked = unlinked_lengths(tile, baked);
    let may_end_floor = |edge: &Edge| match edge.exit() {
        Exit::Portal(side) => unlinked[side as usize][edge.portal() as usize] > 0,
        exit => exit != Exit::Polygon,
    };
    let mut edges = Vec::new();
    for polygon in tile.polygons() {
        let ring = Vec::from_iter(corners(tile, polygon));
        let centre = ring.iter().sum::<DVec2>() / ring.len() as f64;
        let outer = ring_edges(&ring).zip(tile.edges(polygon)).filter(|it| may_end_floor(it.1));
        edges.extend(outer.map(|((from, to), edge)| OuterEdge {
            polygon,
            centre,
            from,
            run: to - from,
            is_wall: edge.exit() == Exit::Wall,
        }));
    }
    edges.sort_by(|a, b| b.run.length_squared().total_cmp(&a.run.length_squared()));

    let (mut straight, mut fanned) = (Vec::new(), Vec::new());
    for OuterEdge { polygon, centre, from, run, is_wall } in edges {
        // A takeoff lies a little inside its polygon, so that its tile and its floor are certain.
        let takeoff = |share: f64, direction: DVec2| {
            let on_edge = from + run * share;
            let point = on_edge + (centre - on_edge).clamp_length_max(reach.step) / 2.0;
            Takeoff {
                ray: Ray { origin: position_on(tile, polygon, point), direction },
                floor: Floor::of(tile, polygon),
            }
        };
        let (along, length) = run.normalize_and_length();
        let (outward, interval) = (-along.perp(), (reach.radius / 2.0).max(reach.step) / length);
        let offsets = (1..=(0.5 / interval) as i32).flat_map(|count| [count, -count]);
        straight.extend(
            [0].into_iter()
                .chain(offsets)
                .map(|count| takeoff(0.5 + f64::from(count) * interval, outward)),
        );
        for [cos, sin] in FAN.into_iter().filter(|_| is_wall) {
            let ends = [(0.0, -along), (1.0, along)];
            fanned.extend(
                ends.map(|(share, aside)| {
                    takeoff(share, (outward * cos + aside * sin).normalize())
                }),
            );
        }
    }
    straight.extend(fanned);
    straight
}
