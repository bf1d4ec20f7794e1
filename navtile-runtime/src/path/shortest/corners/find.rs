//! Finds the corners that a path can turn round: in the baked floor, and in a tile that differs
//! from it.

use navtile_core::geometry::{cross, dot};
use navtile_core::{Corner, Exit, Fine, TileCoord, Vertex};

use crate::graph::{Containment, FilteredGraph, PolygonIndex, PolygonView, TileGraph};

/// A corner of the floor, on a polygon.
#[derive(Clone, Copy)]
pub struct Found {
    pub point: Fine,
    pub walls: [[i16; 2]; 2],
    pub layer: u16,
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
    is_corner.then_some(Found { point, walls, layer: polygon.stored.layer })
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
    graph.filter.allows_all().then_some(())?;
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

/// Lists every point where a path might turn if this one tile lost what obstacles, the filter or
/// unloading have taken from it. Some of them may be corners of the baked floor too.
///
/// The neighbours count as baked, whatever they have lost. So where a new wall meets the tile's
/// border, its end is a corner.
pub fn changed_corners(
    real: FilteredGraph,
    baked: &TileGraph,
    coord: TileCoord,
    fan: &mut Vec<PolygonIndex>,
    found: &mut Vec<Found>,
) {
    let Some(base) = baked.tiles.get(coord) else { return };
    let span = baked.settings.span();
    let is_on_border = |at: Vertex| [at.x, at.z].iter().any(|&it| it == 0 || it == span);
    let floor = || {
        real.graph
            .tiles
            .get(coord)
            .into_iter()
            .flat_map(|it| real.polygons(it))
            .filter(|it| real.allows(it))
    };
    for polygon in floor() {
        let layer = polygon.stored.layer;
        real.walls_of(&polygon, |wall @ [from, to]| {
            let runs_along = |a: u8, b: u8| a == b && (a == 0 || a == span);
            if runs_along(from.x, to.x) || runs_along(from.z, to.z) {
                return;
            }
            if !is_on_border(from) {
                found.extend(corner_at(real, &polygon, wall, fan));
            }
            for ends in [[from, to], [to, from]].into_iter().filter(|ends| is_on_border(ends[0])) {
                let is_same_wall = |old: PolygonView| {
                    let mut walls =
                        (0..old.edges.len()).filter(|&k| old.edges[k].exit() == Exit::Wall);
                    old.stored.layer == layer
                        && walls.any(|k| {
                            let is_here = old.edge_ends(k)[usize::from(ends[0] == to)] == ends[0];
                            is_here && cross(old.edge_vector(k), Fine::from(to) - from.into()) == 0
                        })
                };
                if !baked.polygons(base).any(is_same_wall) {
                    found.push(Found {
                        point: polygon.point(ends[0]),
                        walls: [direction(ends); 2],
                        layer,
                    });
                }
            }
        });
    }
    // A corner of the tile that has lost all its floor is a corner of what is missing.
    for old in baked.polygons(base) {
        for at in old
            .edges
            .iter()
            .map(|edge| edge.from)
            .filter(|at| [at.x, at.z].iter().all(|&it| it == 0 || it == span))
        {
            let (point, layer) = (old.point(at), old.stored.layer);
            if !floor()
                .any(|it| it.stored.layer == layer && it.containment(point) != Containment::Outside)
            {
                found.push(Found {
                    point,
                    walls: [direction([at, Vertex::new(span - at.x, span - at.z)]); 2],
                    layer,
                });
            }
        }
    }
}
