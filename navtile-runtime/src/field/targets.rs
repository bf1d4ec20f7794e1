//! The goals of a field: where the search starts, and what the islands say of a point that asks.

use glam::DVec2;
use navtile_core::Fine;
use rustc_hash::FxHashSet;

use super::search::Search;
use super::tree::{Kind, Node};
use super::windows::NONE;
use crate::error::MeshError;
use crate::filter::Filter;
use crate::graph::islands::IslandId;
use crate::graph::{Containment, FilteredGraph, PolygonIndex, PolygonView, SnapFailure};
use crate::path::{Bend, Goals, Margins, Outcome, failure, is_open};
use crate::snapshot::Snapshot;
use crate::spatial::{Goal, Location, Range, RangeFloor};

/// Four directions, whose quarter turns make sixteen that are about evenly spread.
const BEARINGS: [[f64; 2]; 4] = [[1.0, 0.0], [12.0, 5.0], [1.0, 1.0], [5.0, 12.0]];

#[derive(Clone, Default)]
pub struct Targets {
    /// The ranges and their floors. Goals that are points live in the search alone.
    ranges: Goals,
    /// The islands that have a goal.
    islands: FxHashSet<IslandId>,
    snap_failure: Option<SnapFailure>,
    /// Whether loading a tile could add to what reaches a goal.
    is_open: bool,
    asked: Vec<Goal>,
    floor: RangeFloor,
    containing: Vec<PolygonIndex>,
}

impl Targets {
    /// Checks the goals for the next [`Self::begin`], and leaves the present ones as they are.
    pub fn ask(
        &mut self,
        mesh: &Snapshot,
        filter: &Filter,
        goals: impl Iterator<Item = Goal>,
    ) -> Result<(), MeshError> {
        self.asked.clear();
        self.asked.extend(goals);
        self.asked.iter().try_for_each(|&goal| match goal {
            Goal::At(end) => end.find(mesh.graph.filtered(filter), &mut self.containing).map(drop),
            _ => Range::of(mesh, goal).map(drop),
        })
    }

    pub fn clear(&mut self) {
        self.ranges.clear();
        self.ranges.ranges.clear();
        self.islands.clear();
        self.snap_failure = None;
        self.is_open = false;
    }

    /// Starts a search from the goals that were asked for. Both must have been cleared.
    pub fn begin(
        &mut self,
        mesh: &Snapshot,
        filter: &Filter,
        search: &mut Search,
    ) -> Result<(), MeshError> {
        let (graph, islands) = (mesh.graph.filtered(filter), mesh.islands());
        let island = |&index: &PolygonIndex| islands.of(&graph.polygon(index));
        for (number, &goal) in self.asked.iter().enumerate() {
            let mut seed = |polygon, point| {
                let (goal, kind) = (number as u32, Kind::Goal);
                let node = Node { point, cost: 0.0, polygon, parent: NONE, goal, kind };
                search.offer_point(graph, node, NONE);
            };
            if let Some(range) = Range::of(mesh, goal)? {
                self.floor.find(graph, &range);
                let floor = &self.floor.polygons;
                self.snap_failure = self.snap_failure.max(self.floor.failure(&graph, &range));
                self.is_open |= floor.iter().any(|index| islands.is_open(island(index)));
                self.islands.extend(floor.iter().map(island));
                for &index in floor {
                    rim(&range, &graph.polygon(index)).for_each(|point| seed(index, point));
                }
                self.ranges.ranges.resize(number, None);
                self.ranges.ranges.push(Some(range));
                self.ranges.add_range(number, floor.iter().copied());
            }
            let Goal::At(end) = goal else { continue };
            match end.find(graph, &mut self.containing)? {
                Ok(at) => {
                    self.is_open |= is_open(&graph, &islands, &at, &self.containing);
                    self.islands.extend(self.containing.iter().map(island));
                    self.containing.iter().for_each(|&index| seed(index, at.point));
                }
                Err(failure) => self.snap_failure = self.snap_failure.max(Some(failure)),
            }
        }
        self.ranges.prepare();
        Ok(())
    }

    /// The goal of this number, if it is a range.
    pub fn range(&self, number: usize) -> Option<Goal> {
        self.ranges.range(number).map(|range| range.goal)
    }

    /// Whether any of these polygons shares its island with a goal.
    pub fn share_island(&self, mesh: &Snapshot, polygons: &[PolygonIndex]) -> bool {
        let islands = mesh.islands();
        let mut own = polygons.iter().map(|&index| islands.of(&mesh.graph.polygon(index)));
        own.any(|island| self.islands.contains(&island))
    }

    /// The number of the first range that holds a point of these polygons.
    pub fn holding(&self, mesh: &Snapshot, point: Fine, on: &[PolygonIndex]) -> Option<usize> {
        let numbers = on.iter().flat_map(|&index| self.ranges.on(index)).map(|goal| goal.number);
        let holds = |range: &Range| range.contains(mesh.settings(), point);
        numbers.filter(|&number| self.ranges.range(number).is_some_and(holds)).min()
    }

    /// Why there is no path from a start, which lies in `containing` if it has snapped.
    pub fn failure(
        &self,
        mesh: &Snapshot,
        start: Result<Location, SnapFailure>,
        containing: &[PolygonIndex],
    ) -> Outcome<'static> {
        let has_floor = start.is_ok() && !self.islands.is_empty();
        let is_start_open = |at| is_open(&mesh.graph, &mesh.islands(), &at, containing);
        let are_open = self.is_open && start.is_ok_and(is_start_open);
        failure(self.snap_failure.max(start.err()), has_floor, are_open)
    }

    /// The point of a range that is nearest to `from` and in its sight, with the cost of the leg to
    /// there. The search knows only some points of a range, so this goes on from one of them, `end`,
    /// for as long as the next polygon has a nearer one.
    pub fn aim(
        &self,
        graph: FilteredGraph,
        margins: &mut Margins,
        goal: usize,
        [from, end]: [&Bend; 2],
    ) -> Option<(Bend, f64)> {
        let range = self.ranges.range(goal)?;
        let (mut around, mut best) = (end.index, None::<(Bend, f64)>);
        loop {
            let beside = graph.polygon(around).neighbours().map(|opening| opening.beyond);
            let floor = beside.filter(|&index| self.ranges.on(index).any(|it| it.number == goal));
            for index in [around].into_iter().chain(floor) {
                if let Some(point) = range.nearest_on(&graph.polygon(index), from.point, |_| true)
                    && best.is_none_or(|(it, _)| {
                        from.point.distance(point) < from.point.distance(it.point)
                    })
                    && let end = (Bend { point, index, ..*end })
                    && let Some(cost) = margins.cost_of_leg(graph, from, &end)
                {
                    best = Some((end, cost));
                }
            }
            if std::mem::replace(&mut around, best?.0.index) == around {
                return best;
            }
        }
    }
}

/// The points that stand for a range on one polygon: those nearest to its vertices, to the middles
/// of its edges, and to points all round the range.
fn rim(range: &Range, polygon: &PolygonView) -> impl Iterator<Item = Fine> {
    let outline = (0..polygon.edges.len()).flat_map(|k| {
        let (vertex, run) = (polygon.point(polygon.edges[k].from), polygon.edge_vector(k));
        [vertex, vertex + Fine::new(run.x / 2, run.z / 2)]
    });
    let bearings = BEARINGS.into_iter().map(|it| DVec2::from(it).normalize() * range.bounds.radius);
    let around = (bearings.flat_map(|it| [it, it.perp(), -it, -it.perp()]))
        .map(|offset| range.bounds.centre + Fine::round(offset.x, offset.y))
        .filter(|&point| polygon.containment(point) != Containment::Outside);
    outline.chain(around).filter_map(|point| range.nearest_on(polygon, point, |_| true))
}
