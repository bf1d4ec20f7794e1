//! Builds the corner graph of a baked world: finds its corners, scans from each, and marks the
//! dead ends.

use std::cmp::Ordering;

use navtile_core::{Exit, Fine, TileCoord};

use super::find::baked_corners;
use super::link_ends::{FloorPoint, is_pinch};
use super::scan::{FromCorner, is_between};
use crate::format::StoredEdges;
use crate::graph::{
    Containment, CornerGraph, DistanceRange, LEFT, Lists, Offset, PackedLists, PolygonIndex, RIGHT,
    TileGraph, TileGrid, WallCorner, Wedge, is_taut,
};
use crate::path::shortest::engine::ConeSearch;
use crate::path::shortest::hops::for_each_link;
use crate::path::shortest::table::build_table;

/// A larger world is searched with cones and landmarks alone.
const MAX_POLYGONS: usize = 300_000;

/// The most tiles along a side of the world, which keeps offsets within 31 bits.
const MAX_TILES_ACROSS: i32 = 1 << 14;

/// Among scattered trees the edges grow with the square of the corners, and the graph is no quicker
/// than the cones. It is given up when its scans have entered this many polygons for each one.
const MAX_STEPS_PER_POLYGON: usize = 150;

/// A mesh with up to this many polygons gets lists of wedges, if they take at most so many entries.
const MAX_WEDGE_POLYGONS: usize = 3_000;
const MAX_WEDGES: usize = 40_000;

/// Builds the graph of the tiles as they were baked, if it is worth having.
pub fn build_corner_graph(mesh: &TileGraph) -> Option<CornerGraph> {
    let (mut graph, fans) = list_corners(mesh, |baked, _| Some(link_ends(mesh, baked)))?;
    let pairs = scan_corners(&mut graph, &fans)?;
    let (edges, sides) = (sorted_edges(&graph.corners, &pairs), 2 * graph.corners.len());
    mark_dead_ends(&mut graph, &edges);
    graph.table = build_table(&graph, &edges);
    graph.edges = PackedLists::with_capacity(sides, edges.items().len());
    (0..sides).for_each(|side| graph.edges.push(edges.get(side)));
    Some(with_link_ranges(graph))
}

/// Makes the graph from edges that a file has stored, unless they are for other corners.
pub fn restore_corner_graph(mesh: &TileGraph, stored: StoredEdges) -> Option<CornerGraph> {
    let StoredEdges { link_ends, edges, live_edges, dead_inward } = stored;
    let (graph, _) = list_corners(mesh, |baked, grid| {
        let ends = link_ends.iter().map(|end| {
            let polygon = baked.polygon(grid.polygon_index(end.polygon)?);
            let point = polygon.origin + Fine::new(end.point[0].into(), end.point[1].into());
            (polygon.containment(point) != Containment::Outside).then_some((polygon.index, point))
        });
        ends.collect()
    })?;
    (dead_inward.len() == 2 * graph.corners.len()).then_some(())?;
    Some(with_link_ranges(CornerGraph { edges, live_edges, dead_inward, ..graph }))
}

/// The ends of the mesh's links, each once and with a baked polygon that it lies on.
fn link_ends(mesh: &TileGraph, baked: &TileGraph) -> Vec<(PolygonIndex, Fine)> {
    let (mut ends, mut found) = (Vec::new(), Vec::new());
    for_each_link(mesh, |_, polygons, hop| {
        for (index, end) in polygons.into_iter().zip([hop.from, hop.to]) {
            FloorPoint::new(mesh, index, end.centre).list_polygons(baked, &mut found);
            ends.extend(found.iter().min().map(|&least| (least, end.centre)));
        }
    });
    ends.sort_unstable();
    ends.dedup();
    ends
}

fn with_link_ranges(mut graph: CornerGraph) -> CornerGraph {
    let Some(landmarks) = graph.baked.landmarks() else { return graph };
    let mut containing = Vec::new();
    let ranges = (graph.wall_corners..graph.corners.len()).map(|end| {
        let (point, polygon) = (graph.corners[end].point, graph.baked.polygon(graph.polygons[end]));
        let at = graph.origin + point.fine();
        graph.baked.unfiltered().containing_polygons(&polygon, at, &mut containing);
        if is_pinch(&graph.baked, &containing, at) {
            return DistanceRange::UNKNOWN;
        }
        let fans = polygon.loaded.fan_ranges(landmarks);
        let seen = graph.edges.get(2 * end + LEFT).map(|(_, corner)| corner);
        let by_vertices = fans.at(landmarks, &polygon, at);
        graph.range_between(point, seen).intersection(&by_vertices)
    });
    graph.link_ranges = ranges.collect();
    graph
}

fn grid_of(mesh: &TileGraph) -> Option<TileGrid> {
    let tiles = (mesh.tiles.len() <= MAX_POLYGONS).then(|| mesh.tiles.sorted())?;
    let low =
        TileCoord::new(tiles.iter().map(|it| it.0.x).min()?, tiles.iter().map(|it| it.0.z).min()?);
    let across = |axis: fn(TileCoord) -> i32| {
        tiles.iter().map(|it| axis(it.0).saturating_sub(axis(low))).max()
    };
    let size = [across(|it| it.x)?, across(|it| it.z)?].map(|last| last.min(MAX_TILES_ACROSS) + 1);
    let cells = size[0] as usize * size[1] as usize;
    if size[0].max(size[1]) > MAX_TILES_ACROSS || cells > 16 * tiles.len() + 4096 {
        return None;
    }
    let mut grid = TileGrid { low, size, first_polygons: vec![0; cells + 1] };
    for (coord, loaded) in tiles {
        let cell = grid.cell(coord)?;
        grid.first_polygons[cell + 1] = loaded.base().polygons().len() as u32;
    }
    (0..cells).for_each(|cell| grid.first_polygons[cell + 1] += grid.first_polygons[cell]);
    (grid.polygons() <= MAX_POLYGONS).then_some(grid)
}

/// A graph with corners and no edges yet, and the polygons round each corner.
fn list_corners(
    mesh: &TileGraph,
    link_ends: impl FnOnce(&TileGraph, &TileGrid) -> Option<Vec<(PolygonIndex, Fine)>>,
) -> Option<(CornerGraph, Lists<PolygonIndex>)> {
    let (grid, mut baked) = (grid_of(mesh)?, mesh.without_edits());
    let (origin, id) = (baked.settings.origin(grid.low), baked.revise());
    let (mut corners, mut polygons, mut rows, mut fans) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let (mut fan, mut cones) = (Vec::new(), ConeSearch::<FromCorner>::default());
    for polygon in baked.tiles.sorted().into_iter().flat_map(|(_, loaded)| baked.polygons(loaded)) {
        // Where the floor winds round a point more than once, a direction does not name an edge.
        let outer = (0..polygon.edges.len()).filter(|&k| polygon.edges[k].exit() != Exit::Polygon);
        let mut points = outer
            .flat_map(|k| polygon.openings(k))
            .flat_map(|it| it.ends)
            .map(|end| polygon.point(end));
        if polygon.tile().layers().len() > 1
            && points.any(|point| cones.is_spiral(baked.unfiltered(), &polygon, point))
        {
            return None;
        }
        baked_corners(&baked, &polygon, &mut fan, |found, fan| {
            fans.extend(fan.iter().map(|&index| (corners.len(), index)));
            corners
                .push(WallCorner { point: Offset::of(found.point - origin), walls: found.walls });
            polygons.push(polygon.index);
            rows.push(exact_row(&baked, fan, found.point));
        });
    }
    let wall_corners = corners.len();
    for (index, point) in link_ends(&baked, &grid)? {
        baked.unfiltered().containing_polygons(&baked.polygon(index), point, &mut fan);
        fans.extend(fan.iter().map(|&index| (corners.len(), index)));
        corners.push(WallCorner::link_end(Offset::of(point - origin)));
        polygons.push(index);
    }
    (corners.len() <= PackedLists::MAX_CORNERS).then_some(())?;
    // A corner that is no vertex has no distances of its own, and then none has.
    let rows = rows.into_iter().collect::<Option<_>>().unwrap_or_default();
    let on_polygon = Lists::gather(
        grid.polygons(),
        fans.iter().map(|&(corner, index)| (grid.polygon(index), corner as u32)),
    );
    let fans = Lists::gather(corners.len(), fans.iter().copied());
    let (link_ranges, edges, live_edges, dead_inward, wedges) = Default::default();
    Some((
        CornerGraph {
            id,
            baked,
            grid,
            origin,
            corners,
            wall_corners,
            polygons,
            rows,
            link_ranges,
            on_polygon,
            edges,
            live_edges,
            dead_inward,
            wedges,
            table: None,
        },
        fans,
    ))
}

fn exact_row(
    baked: &TileGraph,
    fan: &[PolygonIndex],
    point: Fine,
) -> Option<crate::graph::Distances> {
    let landmarks = baked.landmarks()?;
    fan.iter().map(|&index| baked.polygon(index)).find_map(|polygon| {
        let edge = polygon.edges.iter().find(|edge| polygon.point(edge.from) == point)?;
        Some(polygon.loaded.fan_ranges(landmarks).get(edge.corner().fan())?.least)
    })
}

/// Finds each edge once, as its two corners. On a small mesh it also lists the wedges.
fn scan_corners(graph: &mut CornerGraph, fans: &Lists<PolygonIndex>) -> Option<Vec<[u32; 2]>> {
    let (count, polygons) = (graph.corners.len(), graph.grid.polygons());
    let (mut pairs, mut wedges, mut last_seen_by) =
        (Vec::new(), Vec::new(), vec![usize::MAX; count]);
    let (mut cones, mut steps) = (ConeSearch::<FromCorner>::default(), 0);
    let (has_wedges, budget) = (polygons <= MAX_WEDGE_POLYGONS, MAX_STEPS_PER_POLYGON * polygons);
    cones.objective.is_half = !has_wedges;
    // Every 16th corner goes first, which soon shows whether the whole would be over the budget.
    for (done, from) in (0..16).flat_map(|first| (first..count).step_by(16)).enumerate() {
        let corner = graph.corners[from];
        cones.scan(graph, corner, fans.get(from), budget);
        steps += cones.steps;
        if steps as f64 > budget as f64 * (done.max(count / 16) + 1) as f64 / count as f64 + 65536.0
        {
            return None;
        }
        for &(index, rays) in &cones.objective.seen {
            let polygon = graph.grid.polygon(index);
            wedges.extend(
                (has_wedges && wedges.len() <= MAX_WEDGES)
                    .then_some((polygon, Wedge { corner: from as u32, rays })),
            );
            for &to in graph.on_polygon.get(polygon) {
                let other = &graph.corners[to as usize];
                let way = corner.point.to(other.point);
                if (way, to as usize) > (Offset(0, 0), from)
                    && is_between(rays, way)
                    && corner.can_arrive(way)
                    && other.can_arrive(way)
                    && std::mem::replace(&mut last_seen_by[to as usize], from) != from
                {
                    pairs.push([from as u32, to]);
                }
            }
        }
    }
    graph.wedges = (has_wedges && wedges.len() <= MAX_WEDGES)
        .then(|| Lists::gather(polygons, wedges.iter().copied()));
    Some(pairs)
}

/// Lists each edge on its side at both ends.
fn sorted_edges(corners: &[WallCorner], pairs: &[[u32; 2]]) -> Lists<u32> {
    let on_sides = pairs.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).flat_map(|[from, to]| {
        let corner = &corners[from as usize];
        let hands = corner.listed_hands(corner.point.to(corners[to as usize].point));
        hands.map(move |hand| (2 * from as usize + hand, to))
    });
    let mut edges = Lists::gather(2 * corners.len(), on_sides);
    for side in 0..2 * corners.len() {
        let (corner, hand) = (&corners[side / 2], side % 2);
        let [x, z] = corner.walls[0];
        if corner.is_link_end() {
            edges.get_mut(side).sort_unstable();
            continue;
        }
        edges.get_mut(side).sort_unstable_by(|&a, &b| {
            let [u, v] = [a, b].map(|to| corner.point.to(corners[to as usize].point));
            let turn = if hand == LEFT { 0.cmp(&u.cross(v)) } else { u.cross(v).cmp(&0) };
            // Round a wall of no thickness the directions span a half turn, which ends along it.
            let along_wall = |way: Offset| way.dot(Offset(x.into(), z.into()));
            turn.then_with(|| {
                if u.dot(v) < 0 { along_wall(u).cmp(&along_wall(v)) } else { Ordering::Equal }
            })
            .then(a.cmp(&b))
        });
    }
    edges
}

/// Finds which edges are live. An edge is dead if all the edges that are taut after it are, so each
/// side need only know the last of its edges that may be live. All that lead to a link are live.
fn mark_dead_ends(graph: &mut CornerGraph, edges: &Lists<u32>) {
    let corners = &graph.corners;
    let sides = 2 * corners.len();
    let way = |from: usize, to: u32| corners[from].point.to(corners[to as usize].point);
    let mut kept = Vec::from_iter((0..sides).map(|side| edges.get(side).len()));
    let mut last_ways =
        Vec::from_iter((0..sides).map(|side| edges.get(side).last().map(|&to| way(side / 2, to))));
    let is_live = |last_ways: &[Option<Offset>], to: usize, arriving: Offset| {
        let hands = corners[to].hands(arriving);
        corners[to].is_link_end()
            || [LEFT, RIGHT].into_iter().any(|hand| {
                hands[hand]
                    && last_ways[2 * to + hand].is_some_and(|last| is_taut(hand, arriving, last))
            })
    };
    let (mut waiting, mut is_waiting) =
        (std::collections::VecDeque::from_iter(0..corners.len()), vec![true; corners.len()]);
    while let Some(corner) = waiting.pop_front() {
        is_waiting[corner] = false;
        for side in [2 * corner, 2 * corner + 1] {
            let own = &edges.get(side)[..kept[side]];
            let last_live =
                own.iter().rposition(|&to| is_live(&last_ways, to as usize, way(corner, to)));
            if last_live.map_or(0, |it| it + 1) == own.len() {
                continue;
            }
            kept[side] = last_live.map_or(0, |it| it + 1);
            last_ways[side] = last_live.map(|it| way(corner, own[it]));
            for &from in edges.get(side ^ 1) {
                if !std::mem::replace(&mut is_waiting[from as usize], true) {
                    waiting.push_back(from as usize);
                }
            }
        }
    }
    let live =
        (0..sides).flat_map(|side| edges.get(side)[..kept[side]].iter().map(move |&to| (side, to)));
    let live = Vec::from_iter(
        live.filter(|&(side, to)| is_live(&last_ways, to as usize, way(side / 2, to))),
    );
    let dead_inward = (0..sides).map(|side| {
        let is_dead = |&from: &u32| !is_live(&last_ways, side / 2, way(side / 2, from).reversed());
        edges.get(side).iter().rposition(is_dead).map_or(0, |last| last as u32 + 1)
    });
    graph.dead_inward = dead_inward.collect();
    graph.live_edges = Lists::gather(sides, live.iter().copied());
}
