//! Chooses between the shortest-path search and the weighted one, and takes the path of whichever
//! has the answer.

use super::{Request, Stage};
use crate::graph::FilteredGraph;
use crate::path::SearchEnd;
use crate::path::goals::{Problem, SearchGoal};
use crate::path::result::Outcome;
use crate::path::trace::Waypoint;
use crate::path::weighted::Finish;

/// While less than this share of the polygons is dear, the shortest path is tried first.
const RARELY_DEAR: f64 = 0.05;

/// Which search is running.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Method {
    /// The shortest path is the answer if it keeps to the cheapest ground.
    #[default]
    Shortest,
    /// As [`Self::Shortest`], but the corner table has given the shortest path of the baked floor.
    /// An edit or the filter may block it.
    Table,
    /// None is needed: the straight line to the goal keeps to the cheapest ground.
    Straight,
    Weighted {
        has_tried_shortest: bool,
    },
    /// The weighted search has found a path that dear ground did not shape. The shortest path
    /// replaces it if that keeps to the cheapest ground.
    Confirming,
}

impl Request {
    pub(super) fn begin_search(&mut self, graph: FilteredGraph) {
        if self.costs.dear_share < RARELY_DEAR {
            if self.table.find(graph, self.shortest.reset()).is_some() {
                self.method = Method::Table;
            } else {
                self.method = Method::Shortest;
                self.begin_shortest(graph, self.limit(&graph));
            }
            return;
        }
        self.shortest.reset().goals.prepare();
        match self.straight_line(graph) {
            Some(ends) => {
                self.method = Method::Straight;
                self.shortest.waypoints.extend(ends);
            }
            None => self.begin_weighted(graph, false),
        }
    }

    /// Makes the path of one point, for a start that lies within the range of this number.
    pub(super) fn stay(&mut self, number: usize) {
        let Problem { start, starts, goals, .. } = self.shortest.reset();
        goals.clear();
        goals.add(SearchGoal::point(*start, number), starts);
        let only = Waypoint { point: *start, index: starts[0], link: None };
        self.shortest.waypoints.push(only);
        self.method = Method::Straight;
    }

    /// The points of the shortest path that has been found, goal first.
    pub(super) fn found_waypoints(&mut self) -> &mut Vec<Waypoint> {
        match self.method {
            Method::Table => &mut self.table.waypoints,
            _ => &mut self.shortest.waypoints,
        }
    }

    /// The shortest-path search counts length, so it gets the longest that `limit` could pay for.
    fn begin_shortest(&mut self, graph: FilteredGraph, limit: f64) {
        let least = self.costs.least;
        let longest = if least == 0.0 { f64::INFINITY } else { limit / least };
        self.shortest.begin(graph, longest + self.shortfall);
    }

    fn begin_weighted(&mut self, graph: FilteredGraph, has_tried_shortest: bool) {
        self.method = Method::Weighted { has_tried_shortest };
        self.weighted.begin(graph, self.shortest.problem(), &self.costs, self.limit(&graph));
    }

    /// The ends of the straight line to the only goal, goal first, if no path can be cheaper.
    fn straight_line(&self, graph: FilteredGraph) -> Option<[Waypoint; 2]> {
        let Problem { start, starts, goals, .. } = self.shortest.problem();
        let (Some(goal), []) = (goals.only_point(), graph.off_mesh.shortcuts()) else {
            return None;
        };
        let (line, cheapest) = ([*start, goal.point], graph.filter.without(self.costs.dear));
        let graph = graph.graph.filtered(&cheapest);
        let first = Some(graph.ray_start(starts, line)).filter(|it| graph.allows(it))?;
        let (last, None) = graph.cast(first, line, &mut ()) else { return None };
        goals.on(last.index).next()?;
        let ends = [(goal.point, last.index), (*start, first.index)];
        Some(ends.map(|(point, index)| Waypoint { point, index, link: None }))
    }

    pub(super) fn search(&mut self, graph: FilteredGraph, budget: usize) -> Option<SearchEnd> {
        match self.method {
            Method::Shortest | Method::Confirming => self.shortest.resume(graph, budget),
            Method::Table | Method::Straight => Some(SearchEnd::Arrived),
            Method::Weighted { .. } => self.weighted.resume(graph, self.shortest.problem(), budget),
        }
    }

    /// Takes the shortest path if it keeps to the cheapest ground, since it is then the cheapest.
    pub(super) fn take_shortest(&mut self, graph: FilteredGraph) -> Stage {
        if self.shortfall > 0.0
            && let Some(stage) = self.cut_short(graph)
        {
            return stage;
        }
        let Self { shortest, table, tracer, path, costs, snapped, .. } = self;
        let is_from_table = self.method == Method::Table;
        let waypoints = if is_from_table { &table.waypoints } else { &shortest.waypoints };
        let Problem { starts, goals, .. } = shortest.problem();
        let has_plain_end =
            matches!(goals.polygons[..], [(_, goal)] if !goal.is_range()) && !self.is_end_on_border;
        let surcharge = (starts.len() == 1 && has_plain_end)
            .then(|| tracer.trace_lazily(graph, waypoints, *snapped, path))
            .flatten()
            .or_else(|| tracer.trace(graph, waypoints, path));
        if is_from_table && surcharge.is_none() {
            self.method = Method::Shortest;
            self.begin_shortest(graph, self.limit(&graph));
            return self.stage;
        }
        debug_assert!(
            surcharge.is_some() || graph.landmarks().is_some_and(|it| it.is_stored()),
            "the search found a leg that is blocked"
        );
        let Some(surcharge) = surcharge else { return Stage::Failed(Outcome::Unreachable) };
        path.cost =
            costs.least * (path.length + graph.settings.length_to_world(surcharge)).max(0.0);
        path.goal = if let [only] = goals.all[..] { only.number } else { shortest.goal };
        path.is_cheapest = true;
        match self.method {
            Method::Straight => self.found_within_limit(),
            _ if costs.are_uniform() || self.keeps_to_cheapest(graph) => self.found_within_limit(),
            Method::Confirming => self.take_weighted(graph),
            _ => {
                self.begin_weighted(graph, true);
                self.stage
            }
        }
    }

    /// Whether the shortest path, which has been traced, meets no dear ground or link.
    fn keeps_to_cheapest(&self, graph: FilteredGraph) -> bool {
        let ground = self.path.corridor().iter().map(|id| graph.polygon(id.index).area());
        let taken = self.shortest.waypoints.iter().filter(|at| at.link.is_some()).flat_map(|at| {
            graph.off_mesh.attachments_on(at.index).filter(|it| Some(it.1.link.id) == at.link)
        });
        !ground.chain(taken.map(|it| it.1.link.link.area)).any(|it| self.costs.dear.contains(it))
    }

    pub(super) fn finish_weighted(
        &mut self,
        graph: FilteredGraph,
        has_tried_shortest: bool,
    ) -> Stage {
        self.weighted.finish(graph, &self.costs, Finish::Refined);
        self.weighted.aim_end(graph, self.shortest.problem(), &self.costs);
        if has_tried_shortest || !self.weighted.is_plain {
            return self.take_weighted(graph);
        }
        self.method = Method::Confirming;
        // The extra sub-step allows for rounding.
        let to_beat = self.weighted.cost + self.costs.least;
        self.begin_shortest(graph, to_beat.min(self.limit(&graph)));
        self.stage
    }

    pub(super) fn take_weighted(&mut self, graph: FilteredGraph) -> Stage {
        let Self { weighted, tracer, path, costs, .. } = self;
        if tracer.trace(graph, &weighted.waypoints, path).is_none() {
            // A corridor that winds round a point on several storeys can mislead the funnel.
            weighted.finish(graph, costs, Finish::Rough);
            let surcharge = tracer.trace(graph, &weighted.waypoints, path);
            debug_assert!(surcharge.is_some(), "a leg within one polygon is blocked");
            if surcharge.is_none() {
                return Stage::Failed(Outcome::Unreachable);
            }
        }
        path.cost = graph.settings.length_to_world(weighted.cost);
        path.goal = weighted.goal();
        path.is_cheapest = false;
        self.found_within_limit()
    }

    fn found_within_limit(&self) -> Stage {
        match self.options.limit {
            Some(limit) if self.path.cost > limit => Stage::Failed(Outcome::OverLimit),
            _ => Stage::Found,
        }
    }
}
