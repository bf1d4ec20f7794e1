//! Lists the polygons of a range's own storey.
//!
//! The floor at about the range's height comes first. Hills and ramps then add what that floor leads
//! to within the range, unless it lies above or below floor that is already listed.

use navtile_core::Fine;
use navtile_core::geometry::cross;

use super::Range;
use crate::graph::{FilteredGraph, PolygonIndex, PolygonView, SnapFailure, TileGraph};
use crate::open_list::OpenList;
use crate::spatial::SnapRange;

/// Storeys are at least the agent's height apart. This share of it allows for the error of heights.
const STOREY_SHARE: f64 = 0.75;

/// A polygon that the range meets in plan.
#[derive(Clone, Copy)]
struct Candidate {
    index: PolygonIndex,
    /// How far from the range's middle its nearest point in the range is, in sub-steps.
    distance: f64,
    /// The height of that point, in world units.
    y: f64,
    is_on_storey: bool,
}

/// The floor of a range, and the memory for finding it.
#[derive(Clone, Default)]
pub struct RangeFloor {
    /// The allowed polygons of its storey that the range meets, sorted.
    pub polygons: Vec<PolygonIndex>,
    candidates: Vec<Candidate>,
    open: OpenList<usize>,
}

impl RangeFloor {
    pub fn find(&mut self, graph: FilteredGraph, range: &Range) {
        self.list_candidates(&graph, range);
        let [low, high] = self.heights(&graph, range);
        self.candidates.iter_mut().for_each(|it| it.is_on_storey = low < it.y && it.y < high);
        if !self.candidates.iter().all(|it| it.is_on_storey) {
            self.follow_slopes(&graph, range, [low, high]);
        }
        let on_storey = self.candidates.iter().filter(|it| it.is_on_storey).map(|it| it.index);
        self.polygons.clear();
        self.polygons.extend(on_storey.filter(|&index| graph.allows_index(index)));
    }

    /// What is wanting of the floor that has been found for a range.
    pub fn failure(&self, graph: &TileGraph, range: &Range) -> Option<SnapFailure> {
        match range.needs_tiles(graph) {
            true => Some(SnapFailure::Unloaded),
            false => self.polygons.is_empty().then_some(SnapFailure::NoFloor),
        }
    }

    pub fn includes(&self, index: PolygonIndex) -> bool {
        self.polygons.binary_search(&index).is_ok()
    }

    fn list_candidates(&mut self, graph: &TileGraph, range: &Range) {
        let (centre, candidates) = (range.bounds.centre, &mut self.candidates);
        candidates.clear();
        graph.tiles.for_each_in(range.tiles(graph), |_, loaded| {
            for polygon in graph.polygons(loaded) {
                let [low, high] = polygon.stored.bounds.map(|corner| polygon.point(corner));
                if centre.upper(low).lower(high).distance(centre) <= range.bounds.radius
                    && let Some(exact) = range.exact_nearest_on(&polygon, centre)
                {
                    let point = polygon.origin + Fine::round(exact.x, exact.y);
                    candidates.push(Candidate {
                        index: polygon.index,
                        distance: point.distance(centre),
                        y: graph.position(&polygon, polygon.closest(point)).y,
                        is_on_storey: false,
                    });
                }
            }
        });
        candidates.sort_unstable_by_key(|it| it.index);
    }

    /// The heights between which floor is on the range's storey for certain, in world units.
    fn heights(&self, graph: &TileGraph, range: &Range) -> [f64; 2] {
        let settings = &graph.settings;
        if let Some(placed) = &range.obstacle {
            return placed.blocked_heights().map(|it| settings.height_to_world(it));
        }
        let (snap, y) = (SnapRange::new(settings), range.position.y);
        let storey = (STOREY_SHARE * settings.agent().height).max(snap.up);
        let nearest_between = |low: f64, high: f64| {
            let between = self.candidates.iter().filter(|it| (low..=high).contains(&it.y));
            between.min_by(|a, b| a.distance.total_cmp(&b.distance).then(b.y.total_cmp(&a.y)))
        };
        // Snapping would not do, since it takes a centre inside an obstacle to the storey below.
        let floor = nearest_between(y - storey, y + snap.up)
            .or_else(|| nearest_between(y - snap.down, y))
            .or_else(|| nearest_between(y, y + settings.agent().height));
        let floor = floor.map_or(y, |it| it.y);
        [floor - storey, floor + storey]
    }

    /// Adds the floor that the storey leads to within the range, the nearest to its heights first.
    fn follow_slopes(&mut self, graph: &TileGraph, range: &Range, [low, high]: [f64; 2]) {
        let Self { candidates, open, .. } = self;
        let offer_neighbours = |open: &mut OpenList<usize>, all: &[Candidate], position: usize| {
            let polygon = graph.polygon(all[position].index);
            for opening in polygon.neighbours() {
                if let Ok(next) = all.binary_search_by_key(&opening.beyond, |it| it.index)
                    && !all[next].is_on_storey
                    && range.meets(&graph.settings, opening.ends.map(|end| polygon.point(end)))
                {
                    open.push((low - all[next].y).max(all[next].y - high).abs(), next);
                }
            }
        };
        open.clear();
        for position in (0..candidates.len()).filter(|&it| candidates[it].is_on_storey) {
            offer_neighbours(open, candidates, position);
        }
        while let Some((_, position)) = open.pop() {
            let Candidate { index, is_on_storey, .. } = candidates[position];
            if !is_on_storey && !is_stacked_on_storey(&graph.polygon(index), candidates) {
                candidates[position].is_on_storey = true;
                offer_neighbours(open, candidates, position);
            }
        }
    }
}

/// Whether a polygon lies above or below any that is on the storey.
fn is_stacked_on_storey(polygon: &PolygonView, candidates: &[Candidate]) -> bool {
    let coord = polygon.index.coord;
    let rest = &candidates[candidates.partition_point(|it| it.index.coord < coord)..];
    let mut in_tile = rest.iter().take_while(|it| it.index.coord == coord);
    polygon.tile().layers().len() > 1
        && in_tile.any(|it| {
            let other = polygon.sibling(it.index.number);
            it.is_on_storey
                && !is_beyond_an_edge(polygon, &other)
                && !is_beyond_an_edge(&other, polygon)
        })
}

/// Whether an edge of `polygon` has all of `other`, which is in the same tile, on its outer side.
fn is_beyond_an_edge(polygon: &PolygonView, other: &PolygonView) -> bool {
    (0..polygon.edges.len()).any(|k| {
        let (start, run) = (Fine::from(polygon.edges[k].from), polygon.edge_vector(k));
        other.edges.iter().all(|edge| cross(run, Fine::from(edge.from) - start) <= 0)
    })
}
