//! Finds the corners of the baked floor that a path can turn round.

use navtile_core::geometry::{cross, dot};
use navtile_core::{Corner, Exit, Fine, Vertex};

use crate::graph::{FilteredGraph, PolygonIndex, PolygonView, TileGraph};

/// A corner of the floor, on a polygon.
#[derive(Clone, Copy)]
pub struct Found {
    pub point: Fine,
    pub walls: [[i16; 2]; 2],
}

fn direction([from, to]: [Vertex; 2]) -> [i16; 2] {
    [i16::from(to.x) - i16::from(from.x), i16::from(to.z) - i16::from(from.z)]
}

/// The corner where a `wall` of `polygon` starts, if the floor spans more than a half turn there.
/// The polygons round it are left in `fan`.
fn corner_at(
    graph: FilteredGraph,
    polygon: &PolygonView,
    wall: [Vertex; 2],
    fan: &mut Vec<PolygonIndex>,
) -> Option<Found> {
    let point = polygon.point(wall[0]);
    let arriving = arriving_in_layer(graph, polygon, wall, fan)
        .or_else(|| arriving_anywhere(graph, polygon, point, fan))?;
    let walls = [direction(wall), arriving];
    let [leaving, back] = walls.map(|[x, z]| Fine::new(x.into(), z.into()));
    let is_corner =
        cross(back, leaving) > 0 || (cross(back, leaving) == 0 && dot(back, leaving) > 0);
    is_corner.then_some(Found { point, walls })
}

/// The direction back along the wall that arrives where `wall` starts, if the fan between the two
/// lies within one layer of a tile. Most do, and loading a world walks round every one.
#[inline]
fn arriving_in_layer(
    graph: FilteredGraph,
    polygon: &PolygonView,
    wall: [Vertex; 2],
    fan: &mut Vec<PolygonIndex>,
) -> Option<[i16; 2]> {
    graph.allows_all().then_some(())?;
    let (tile, mut index, mut edges) = (polygon.tile(), polygon.index, polygon.edges);
    let mut k = edges.iter().position(|it| it.from == wall[0] && it.exit() == Exit::Wall)?;
    fan.clear();
    loop {
        fan.push(index);
        let arriving = &edges[k.checked_sub(1).unwrap_or(edges.len() - 1)];
        match arriving.exit() {
            Exit::Wall => return Some(direction([wall[0], arriving.from])),
            Exit::Polygon => {
                let (beyond, twin) = arriving.across(index.number);
                index.number = beyond;
                edges = tile.edges(&tile.polygons()[beyond as usize]);
                k = twin.into();
            }
            Exit::Cut | Exit::Portal(_) => return None,
        }
    }
}

/// The same for any fan, and any filter.
fn arriving_anywhere(
    graph: FilteredGraph,
    polygon: &PolygonView,
    point: Fine,
    fan: &mut Vec<PolygonIndex>,
) -> Option<[i16; 2]> {
    let mut arriving = None;
    graph.fan(polygon, point, fan);
    for other in fan.iter().map(|&index| graph.polygon_near(polygon, index)) {
        graph.walls_of(&other, |[from, to]| {
            if other.point(to) == point {
                arriving = Some(direction([to, from]));
            }
        });
    }
    arriving
}

/// Visits the corners whose leaving wall is on a baked polygon, each with the polygons round it.
pub fn baked_corners(
    graph: &TileGraph,
    polygon: &PolygonView,
    fan: &mut Vec<PolygonIndex>,
    mut each: impl FnMut(Found, &[PolygonIndex]),
) {
    graph.unfiltered().walls_of(polygon, |wall| {
        let is_concave =
            polygon.edges.iter().any(|it| it.from == wall[0] && it.corner() == Corner::Never);
        if !is_concave && let Some(found) = corner_at(graph.unfiltered(), polygon, wall, fan) {
            each(found, fan);
        }
    });
}
