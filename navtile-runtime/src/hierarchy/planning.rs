//! Takes one route from its ends to its waypoints, in stages that can be run in slices.

use std::collections::BTreeSet;

use glam::DVec3;
use navtile_core::TileCoord;

use super::RouteError;
use super::cache::WorldCache;
use super::graph::{Direction, RouteGraph};
use super::islands::may_be_joined;
use super::route::{Plan, Planned};
use super::search::{Endpoint, RouteSearch, SearchEnd};
use super::watch::Watch;
use super::waypoints::Waypoints;
use crate::error::MeshError;
use crate::filter::Filter;
use crate::graph::PolygonView;
use crate::mesh::Mesh;
use crate::path::PathOptions;
use crate::query::Query;
use crate::spatial::{End, Goal, Location, Range, RangeFloor};

/// At uniform cost, the coarse route costs at most about this many times the cheapest.
const WEIGHT: f64 = 1.06;

/// The search from the goal gives no route. It only finds out early that the goal is walled in, so
/// it is greedy, and takes one step for this many of the other's.
const BACKWARD_WEIGHT: f64 = 4.0;
const STEPS_PER_BACKWARD_STEP: usize = 8;

/// The path of a route of up to this many tiles may also use the tiles round them. On a short route
/// one wrong tile is a large share of the cost.
const MAX_WIDENED_TILES: usize = 96;

/// All tiles of a range are read in one step, so its radius is limited.
const MAX_RANGE_TILES: f64 = 64.0;

enum Stage {
    Searching {
        forward: Box<RouteSearch>,
        backward: Option<Box<RouteSearch>>,
    },
    /// These tiles of the route have yet to be loaded.
    Loading(Vec<TileCoord>),
    /// A path is sought through them.
    Refining(Box<Query>),
    Failed(Planned),
}

/// The planning of one route, on the mesh's edits as they were when it began.
pub struct Planning {
    from: DVec3,
    goal: Goal,
    /// The goal's position, or the middle of its range.
    aim: DVec3,
    graph: RouteGraph,
    watch: Watch,
    stage: Stage,
}

impl Planning {
    pub fn begin(
        cache: &mut WorldCache,
        mesh: &Mesh,
        filter: &Filter,
        from: DVec3,
        goal: Goal,
    ) -> Result<Self, RouteError> {
        let origin = mesh.graph.plan(from)?;
        let range = Range::of(mesh, goal)?;
        let aim = match goal {
            Goal::At(end) => end.position(),
            _ => range.as_ref().map_or(from, |it| it.position),
        };
        mesh.graph.plan(aim)?;
        let graph = RouteGraph::new(cache, mesh, filter, origin)?;
        let watch = Watch::new(cache, mesh, filter);
        let mut planning =
            Self { from, goal, aim, graph, watch, stage: Stage::Loading(Vec::new()) };
        planning.stage = planning.begin_search(cache, range)?;
        Ok(planning)
    }

    fn begin_search(
        &mut self,
        cache: &mut WorldCache,
        range: Option<Range>,
    ) -> Result<Stage, RouteError> {
        let starts = self.snap(cache, self.from)?;
        let goals = match range {
            Some(range) => self.floor_in(cache, &range)?,
            None => self.snap(cache, self.aim)?,
        };
        if starts.is_empty() || goals.is_empty() {
            return Ok(Stage::Failed(Planned::OffMesh));
        }
        if !self.graph.ignores_summaries
            && !may_be_joined(cache, &self.graph.patch, [&starts, &goals])?
        {
            return Ok(Stage::Failed(Planned::Unreachable));
        }
        let mut endpoints = |ends: Vec<Location>| {
            let endpoint = |end: Location| {
                let place = self.graph.place_of(cache, end.polygon().index)?;
                Ok(Endpoint { place, point: self.graph.relative(end.point) })
            };
            ends.into_iter().map(endpoint).collect::<Result<Vec<_>, RouteError>>()
        };
        let (starts, goals) = (endpoints(starts)?, endpoints(goals)?);
        let search = |ends, direction, weight| {
            Box::new(RouteSearch::new(&self.graph, ends, direction, weight))
        };
        Ok(Stage::Searching {
            forward: search([&starts, &goals], Direction::Forward, WEIGHT),
            backward: Some(search([&goals, &starts], Direction::Backward, BACKWARD_WEIGHT)),
        })
    }

    /// Where an end would snap to if its tiles were loaded, on each polygon that contains it there.
    fn snap(&mut self, cache: &mut WorldCache, end: DVec3) -> Result<Vec<Location>, RouteError> {
        let graph = &self.graph.patch.graph;
        let range = graph.tiles_within(graph.plan(end)?, graph.snap_margin());
        self.load_end(cache, range)?;
        let (graph, mut containing) = (self.graph.patch.graph.filtered(&self.graph.filter), vec![]);
        let Ok(found) = End::from(end).find(graph, &mut containing)? else { return Ok(Vec::new()) };
        Ok(containing.iter().map(|&it| graph.location(&graph.polygon(it), found.point)).collect())
    }

    /// The point of each polygon of a range that is nearest to the start.
    fn floor_in(
        &mut self,
        cache: &mut WorldCache,
        range: &Range,
    ) -> Result<Vec<Location>, RouteError> {
        let settings = self.graph.patch.settings();
        let value = range.bounds.radius / settings.fine_span() as f64;
        if value > MAX_RANGE_TILES {
            let name = "radius of a route's goal, in tiles,";
            return Err(MeshError::Measure { name, value, rule: "at most 64" }.into());
        }
        self.load_end(cache, range.tiles(&self.graph.patch.graph))?;
        let graph = self.graph.patch.graph.filtered(&self.graph.filter);
        let (from, mut floor) = (graph.plan(self.from)?, RangeFloor::default());
        floor.find(graph, range);
        let nearest = |polygon: PolygonView| {
            Some(graph.location(&polygon, range.nearest_on(&polygon, from, |_| true)?))
        };
        Ok(floor.polygons.iter().filter_map(|&index| nearest(graph.polygon(index))).collect())
    }

    /// Reads the tiles that an end may lie in.
    fn load_end(
        &mut self,
        cache: &mut WorldCache,
        range: [TileCoord; 2],
    ) -> Result<(), RouteError> {
        for coord in TileCoord::between(range).filter(|coord| coord.in_range()) {
            self.graph.end_tiles.insert(coord);
            self.graph.load(cache, coord)?;
        }
        Ok(())
    }

    /// Does about `budget` more steps of work, and gives the plan once there is one.
    pub fn resume(
        &mut self,
        cache: &mut WorldCache,
        budget: usize,
    ) -> Result<Option<Plan>, RouteError> {
        let end = self.graph.work.saturating_add(budget.max(1));
        while self.graph.work < end {
            let graph = &mut self.graph;
            match &mut self.stage {
                Stage::Searching { forward, backward } => {
                    let mut result = forward.step(graph, cache)?;
                    if let Some(search) = backward
                        && result.is_none()
                        && forward.expansions.is_multiple_of(STEPS_PER_BACKWARD_STEP)
                    {
                        match search.step(graph, cache)? {
                            Some(SearchEnd::Found(_)) => *backward = None,
                            other => result = other,
                        }
                    }
                    if let Some(result) = result {
                        self.end_search(result);
                    }
                }
                Stage::Loading(tiles) => match tiles.pop() {
                    Some(coord) => graph.load(cache, coord)?,
                    None => {
                        let mut query = Box::new(Query::new());
                        query.set_filter(&graph.filter);
                        query.begin(
                            &graph.patch,
                            self.from,
                            [self.goal],
                            &PathOptions::default(),
                        )?;
                        self.stage = Stage::Refining(query);
                    }
                },
                Stage::Refining(query) => {
                    let Some(outcome) = query.resume(&graph.patch, end - graph.work)? else {
                        break;
                    };
                    if let Some(path) = outcome.path() {
                        let waypoints = Waypoints::of(&graph.patch.graph, path);
                        return Ok(Some(self.finish(cache, Planned::Found, waypoints)));
                    }
                    self.stage = self.search_without_summaries(cache)?;
                }
                Stage::Failed(Planned::Unreachable)
                    if !graph.ignores_summaries && !cache.world.has_exact_summaries() =>
                {
                    self.stage = self.search_without_summaries(cache)?;
                }
                &mut Stage::Failed(failure) => {
                    self.watch.add_tiles(graph);
                    return Ok(Some(self.finish(cache, failure, Waypoints::default())));
                }
            }
        }
        Ok(None)
    }

    /// Begins again after the summaries have promised a way that the tiles do not have, or may have
    /// missed one. Those of format version 1 can do both, where floors overlap within the climb.
    fn search_without_summaries(&mut self, cache: &mut WorldCache) -> Result<Stage, RouteError> {
        let RouteGraph { patch, filter, work, ignores_summaries, .. } = &self.graph;
        debug_assert!(!ignores_summaries, "the coarse search has found a way that no path takes");
        if *ignores_summaries {
            return Ok(Stage::Failed(Planned::Unreachable));
        }
        let range = Range::of(patch, self.goal)?;
        let mut graph = RouteGraph::new(cache, patch, filter, patch.graph.plan(self.from)?)?;
        graph.work = *work;
        graph.ignores_summaries = true;
        self.graph = graph;
        self.begin_search(cache, range)
    }

    fn end_search(&mut self, result: SearchEnd) {
        let SearchEnd::Found(tiles) = result else {
            self.stage = Stage::Failed(Planned::Unreachable);
            return;
        };
        let graph = &mut self.graph;
        self.watch.add_tiles(graph);
        let margin = i32::from(tiles.len() <= MAX_WIDENED_TILES);
        let mut corridor = BTreeSet::from_iter(graph.end_tiles.iter().copied());
        for TileCoord { x, z } in tiles {
            let range = [-margin, margin].map(|by| TileCoord::new(x + by, z + by));
            corridor.extend(TileCoord::between(range).filter(|coord| coord.in_range()));
        }
        let links = corridor.iter().flat_map(|&coord| graph.patch.graph.off_mesh.near(coord));
        let link_ends = graph.patch.graph.tiles_near(&Vec::from_iter(links.cloned()));
        corridor.extend(link_ends);
        // The path search would spread over every tile that the coarse search has read.
        graph.patch = graph.patch.without_tiles();
        self.stage = Stage::Loading(corridor.into_iter().collect());
    }

    fn finish(&mut self, cache: &mut WorldCache, result: Planned, waypoints: Waypoints) -> Plan {
        let mut watch = std::mem::take(&mut self.watch);
        if result == Planned::Found {
            watch.add_route(&self.graph, &waypoints.steps);
        } else {
            watch.make_strict(cache, &self.graph.patch);
        }
        Plan { result, from: self.from, waypoints, watch, work: self.graph.work }
    }
}
