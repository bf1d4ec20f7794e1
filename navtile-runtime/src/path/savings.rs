//! Judges whether a change to the mesh or to the filter could have made a path cheaper. It runs no
//! search: it compares the path's cost with the straight line by way of the change.

use navtile_core::{Area, Fine, TileCoord};

use super::uncovered::{Bounds, Passage, Uncovered, distance, grown};
use crate::filter::Filter;
use crate::graph::{Change, ChangeKind, FilteredGraph, LoadedTile, PolygonView};

/// A path is kept until it may be this share dearer than the best, rather than sought afresh.
pub const MAX_LOSS: f64 = 0.25;

/// A path as far as this judgement needs it. Lengths and costs are in sub-steps.
pub struct Trip<C> {
    pub start: Fine,
    /// The goal as it was given, before snapping.
    pub goal: Fine,
    /// How far from the goal the path ends.
    pub shortfall: f64,
    /// The cost to beat. It is infinite if there is no path to the goal.
    pub cost: f64,
    pub corners: C,
}

impl<C: Iterator<Item = Fine> + Clone> Trip<C> {
    /// About how much the changes since `revision` could save. It is zero if they cannot save
    /// anything, and infinite if they may have opened a new way.
    pub fn saving_since(
        &self,
        graph: FilteredGraph,
        revision: u64,
        uncovered: &mut Uncovered,
    ) -> f64 {
        let Some(changes) = graph.changes.since(revision) else { return f64::INFINITY };
        if changes.clone().any(|change| self.may_gain_from(graph, change)) {
            return f64::INFINITY;
        }
        uncovered.collect(graph, revision, changes);
        (0..uncovered.patches().len()).map(|index| self.saving_in(graph, uncovered, index)).sum()
    }

    /// Whether a change may have made a cheaper way, other than by uncovering floor.
    fn may_gain_from(&self, graph: FilteredGraph, Change { kind, points }: Change) -> bool {
        let filter = graph.filter;
        match kind {
            ChangeKind::Uncovered { .. } | ChangeKind::Relinked(_) => false,
            ChangeKind::Door(switch) if !switch.shuts_for(filter) => false,
            ChangeKind::Linked { area, cost, switch } => {
                let cost = f64::from(cost) * filter.cost(area);
                filter.allows(area)
                    && switch.opens_for(filter)
                    && self.is_beaten_through(graph, points.map(|end| [end; 2]), cost)
            }
            ChangeKind::Painted { .. } => {
                filter.has_costs() && self.is_beaten_through(graph, [points; 2], 0.0)
            }
            ChangeKind::Loaded if self.is_beaten_through(graph, [points; 2], 0.0) => true,
            // A goal that could not be reached may now snap to other floor.
            ChangeKind::Loaded | ChangeKind::Removed | ChangeKind::Door(_) => {
                self.cost.is_infinite() && distance(self.goal, points) <= graph.snap_margin()
            }
        }
    }

    /// What the floor of one patch could save.
    fn saving_in(&self, graph: FilteredGraph, uncovered: &mut Uncovered, index: usize) -> f64 {
        let patch = uncovered.patches()[index];
        if distance(self.goal, patch.bounds) < self.shortfall {
            return f64::INFINITY;
        }
        let most = self.cost - self.least_cost_through(graph, [patch.bounds; 2]);
        if most <= 0.0 {
            return 0.0;
        }
        let has_gone = patch.moved.is_infinite();
        if patch.contains(self.goal)
            || (self.cost.is_infinite() && patch.contains(self.start))
            || (has_gone && self.corners.clone().any(|corner| patch.contains(corner)))
        {
            return f64::INFINITY;
        }
        // Any path through the box could have gone round it.
        let size = patch.bounds[1] - patch.bounds[0];
        let (way_round, tolerance) = (most.min((size.x + size.z) as f64), MAX_LOSS * self.cost);
        match uncovered.passage(graph, index) {
            Passage::Through => f64::INFINITY,
            Passage::Local if way_round > self.cost / 2.0 => f64::INFINITY,
            _ if has_gone => most.min(2.0 * (size.x + size.z) as f64),
            // A path round an obstacle shortens by at most twice the move. However far the obstacle
            // goes, it saves no more than its width, so the moves of a small one count for less.
            _ => {
                let width = most.min(size.x.max(size.z) as f64);
                width.min(2.0 * patch.moved) * (width / tolerance).min(1.0)
            }
        }
    }

    /// Whether the graph's filter opens or cheapens anything that could beat the path, which was
    /// found with the filter `old`.
    pub fn gains_from_filter(&self, graph: FilteredGraph, old: &Filter) -> bool {
        let (new, before) = (graph.filter, graph.filtered(old));
        let is_better =
            |area| new.allows(area) && (!old.allows(area) || new.cost(area) < old.cost(area));
        if !new.keys().exceeds(old.keys()) && !(0..=u8::MAX).map(Area).any(is_better) {
            return false;
        }
        let has_gained = |polygon: &PolygonView| {
            graph.allows(polygon) && (is_better(polygon.area()) || !before.allows(polygon))
        };
        let gains_in = |coord: TileCoord, loaded: &LoadedTile| {
            let is_plain = !loaded.tile.has_many_areas();
            let mut gained = graph
                .polygons(loaded)
                .take_while(|it| !is_plain || has_gained(it))
                .filter(has_gained);
            let mut links = graph.off_mesh.attachments(coord).iter().filter_map(|it| {
                let (_, landing, _) = it.exit(graph)?;
                let has_gained = is_better(it.link.link.area) || it.exit(before).is_none();
                has_gained.then_some([it.point, landing])
            });
            gained.any(|it| {
                self.is_beaten_through(graph, [it.stored.bounds.map(|at| it.point(at)); 2], 0.0)
            }) || links.any(|ends| self.is_beaten_through(graph, ends.map(|end| [end; 2]), 0.0))
        };
        let reach = match graph.off_mesh.shortcuts() {
            [] => (self.cost / graph.costs().least).min(1e15) as i64,
            _ => 1 << 50,
        };
        let ([low, high], mut gains) = (grown([self.start; 2], reach), false);
        graph.tiles.for_each_in(graph.tiles_meeting(low, high), |coord, loaded| {
            gains = gains || gains_in(coord, loaded);
        });
        gains
    }

    /// Whether a path could be cheaper that goes to the first box, pays `between`, and goes on from
    /// the second.
    fn is_beaten_through(&self, graph: FilteredGraph, boxes: [Bounds; 2], between: f64) -> bool {
        self.least_cost_through(graph, boxes) + between < self.cost
    }

    /// No path to the first box and on from the second costs less than this.
    fn least_cost_through(&self, graph: FilteredGraph, [first, second]: [Bounds; 2]) -> f64 {
        let shortcuts = graph.off_mesh.shortcuts();
        let to_shortcut = |bounds| {
            let ends = shortcuts.iter().flat_map(|link| link.points);
            ends.map(|end| distance(end, bounds) - graph.snap_margin())
                .fold(f64::INFINITY, f64::min)
        };
        let least = |point, bounds| {
            distance(point, bounds).min(to_shortcut([point; 2]) + to_shortcut(bounds)).max(0.0)
        };
        let mut length = least(self.start, first) + least(self.goal, second);
        if first == second {
            length = length.max(least(self.start, [self.goal; 2]));
        }
        // A sub-step's allowance keeps a straight path from looking as if it could be beaten.
        (length - self.shortfall + 1.0) * graph.costs().least
    }
}
