//! Judges whether a change to the mesh or to the filter could have made a path cheaper. It runs no
//! search: it compares the path's cost with the straight line by way of the change.

use navtile_core::geometry::cross;
use navtile_core::{Area, Exit, Fine, TileCoord};
use smallvec::SmallVec;

use crate::filter::Filter;
use crate::graph::{Change, ChangeKind, FilteredGraph, LoadedTile, PolygonView};

/// A path is kept until it may be this share dearer than the best, rather than sought afresh.
pub const MAX_LOSS: f64 = 0.25;

/// The lowest and the highest corner of a box, in sub-steps.
type Bounds = [Fine; 2];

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

fn distance(point: Fine, [low, high]: Bounds) -> f64 {
    point.distance(point.upper(low).lower(high))
}

fn grown([low, high]: Bounds, by: i64) -> Bounds {
    [low - Fine::new(by, by), high + Fine::new(by, by)]
}

fn overlap(a: Bounds, b: Bounds) -> bool {
    let (low, high) = (a[0].upper(b[0]), a[1].lower(b[1]));
    low.x <= high.x && low.z <= high.z
}

impl<C: Iterator<Item = Fine> + Clone> Trip<C> {
    /// About how much the changes since `revision` could save at most. It is zero if they cannot
    /// save anything, and infinite if they may have opened a new way.
    pub fn saving_since(&self, graph: FilteredGraph, revision: u64) -> f64 {
        let Some(changes) = graph.changes.since(revision) else { return f64::INFINITY };
        let filter = graph.filter;
        // Boxes that touch are judged as one, because each of them alone might leave a door shut.
        let mut uncovered = SmallVec::<[(Bounds, f64); 32]>::new();
        for Change { kind, points } in changes {
            let moved = match kind {
                ChangeKind::Uncovered { moved } => f64::from(moved),
                ChangeKind::Linked { area, cost } => {
                    let cost = f64::from(cost) * filter.cost(area);
                    if filter.allows(area)
                        && self.is_beaten_through(graph, points.map(|end| [end; 2]), cost)
                    {
                        return f64::INFINITY;
                    }
                    continue;
                }
                ChangeKind::Painted { area, is_added } => {
                    if filter.has_costs() && self.is_beaten_through(graph, [points; 2], 0.0) {
                        return f64::INFINITY;
                    }
                    let opens = match is_added {
                        true => filter.allows(area) && has_excluded_base(graph, points),
                        false => !filter.allows(area),
                    };
                    if !opens {
                        continue;
                    }
                    f64::INFINITY
                }
                ChangeKind::Loaded if self.is_beaten_through(graph, [points; 2], 0.0) => {
                    return f64::INFINITY;
                }
                // A goal that could not be reached may now snap to other floor.
                _ if self.cost.is_infinite()
                    && distance(self.goal, points) <= graph.snap_margin() =>
                {
                    return f64::INFINITY;
                }
                _ => continue,
            };
            let (mut bounds, mut moved) = (grown(points, 2 * Fine::PER_STEP), moved);
            while let Some(position) = uncovered.iter().position(|other| overlap(other.0, bounds)) {
                let ([low, high], other_moved) = uncovered.swap_remove(position);
                bounds = [bounds[0].lower(low), bounds[1].upper(high)];
                moved += other_moved;
            }
            uncovered.push((bounds, moved));
        }
        uncovered.into_iter().map(|(bounds, moved)| self.saving_in(graph, bounds, moved)).sum()
    }

    /// The same for floor that has been uncovered within one box.
    fn saving_in(&self, graph: FilteredGraph, bounds: Bounds, moved: f64) -> f64 {
        if distance(self.goal, bounds) < self.shortfall {
            return f64::INFINITY;
        }
        if !self.is_beaten_through(graph, [bounds; 2], 0.0) {
            return 0.0;
        }
        let mut points = self
            .corners
            .clone()
            .chain([self.goal])
            .chain(self.cost.is_infinite().then_some(self.start));
        if points.any(|point| distance(point, bounds) == 0.0) || !can_be_walked_round(graph, bounds)
        {
            return f64::INFINITY;
        }
        // Any path through the box could have gone round it, or round the obstacle as it was.
        let size = bounds[1] - bounds[0];
        (2.0 * (size.x + size.z) as f64).min(4.0 * moved)
    }

    /// Whether the graph's filter opens or cheapens anything that could beat the path, which was
    /// found with the filter `old`.
    pub fn gains_from_filter(&self, graph: FilteredGraph, old: &Filter) -> bool {
        let (new, before) = (graph.filter, graph.filtered(old));
        let is_better =
            |area| new.allows(area) && (!old.allows(area) || new.cost(area) < old.cost(area));
        if !(0..=u8::MAX).map(Area).any(is_better) {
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
            let mut links =
                graph.off_mesh.attachments(coord).iter().filter(|it| is_better(it.link.link.area));
            gained.any(|it| {
                self.is_beaten_through(graph, [it.stored.bounds.map(|at| it.point(at)); 2], 0.0)
            }) || links
                .any(|it| self.is_beaten_through(graph, it.link.points.map(|end| [end; 2]), 0.0))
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
    fn is_beaten_through(
        &self,
        graph: FilteredGraph,
        [first, second]: [Bounds; 2],
        between: f64,
    ) -> bool {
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
        let rate = graph.costs().least;
        (length - self.shortfall + 1.0) * rate + between < self.cost
    }
}

/// Whether the floor along the outline of a box is in one piece, with no other way in or out. What
/// happens inside such a box cannot join or part anything outside it.
fn can_be_walked_round(graph: FilteredGraph, bounds @ [low, high]: Bounds) -> bool {
    let corners = [low, Fine::new(high.x, low.z), high, Fine::new(low.x, high.z)];
    let (mut crossings, mut has_other_way) = (0, false);
    graph.tiles.for_each_in(graph.tiles_meeting(low, high), |coord, loaded| {
        let mut link_ends = graph.off_mesh.near(coord).iter().flat_map(|link| link.points);
        has_other_way |= link_ends.any(|end| distance(end, bounds) <= graph.snap_margin());
        let polygons = graph
            .polygons(loaded)
            .filter(|it| overlap(it.stored.bounds.map(|at| it.point(at)), bounds));
        for polygon in polygons.filter(|it| graph.allows(it)) {
            let meets = |[from, to]: [Fine; 2]| {
                let sides = corners.map(|corner| cross(to - from, corner - from) > 0);
                overlap([from.lower(to), from.upper(to)], bounds) && sides != [sides[0]; 4]
            };
            let mut cuts =
                (0..polygon.edges.len()).filter(|&k| polygon.edges[k].exit() == Exit::Cut);
            has_other_way |=
                cuts.any(|k| meets(polygon.edge_ends(k).map(|end| polygon.point(end))));
            graph.walls_of(&polygon, |ends| {
                let ends = ends.map(|end| polygon.point(end));
                if meets(ends) {
                    crossings +=
                        ends.into_iter().filter(|&end| distance(end, bounds) > 0.0).count();
                }
            });
        }
    });
    crossings <= 2 && !has_other_way
}

/// Whether the tiles under a box were baked with an excluded area, which paint would replace.
fn has_excluded_base(graph: FilteredGraph, [low, high]: Bounds) -> bool {
    let mut is_excluded = false;
    graph.tiles.for_each_in(graph.tiles_meeting(low, high), |_, loaded| {
        is_excluded |= loaded.base().areas().iter().any(|area| !graph.filter.allows(area));
    });
    is_excluded
}
