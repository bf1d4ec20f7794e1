//! Plain A* over the coarse graph of a long route.
//!
//! The nodes are a few points on each entrance, the start, the goal and the ends of off-mesh links.
//! An edge crosses one tile, and costs its straight line plus the detour that the tile's summary
//! gives. Nodes are made as the search reaches their tiles.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use navtile_core::{Fine, TileCoord};
use rustc_hash::FxHashMap;

use super::cache::{Endpoint, ObstacleSet, SummaryCache};
use super::{Attempt, RouteError, RouteStep, StepExit};
use crate::format::{Entrance, Summary};
use crate::mesh::Mesh;
use crate::open_list::OpenList;

/// An entrance as wide as its tile has this many gaps between its points.
const GAPS_PER_SIDE: i64 = 4;
/// A shortcut is an off-mesh link that costs less than its length. With more than this many, the
/// heuristic stops measuring the distance to each and assumes that one starts everywhere.
const MAX_SHORTCUTS: usize = 64;
/// The first node stands for every endpoint of the goal.
const GOAL: usize = 0;

pub enum SearchResult {
    /// The route, with its cost in sub-steps.
    Found { steps: Vec<RouteStep>, cost: f64 },
    /// The open list ran out, so there is no route.
    Exhausted,
    /// The attempt has expanded its most nodes.
    OverBudget,
}

/// What a node lies on, or what an edge leaves its tile by.
#[derive(Clone, Copy)]
enum Site {
    /// An index into the entrances of the tile's summary.
    Entrance(u32),
    /// An index into the search's endpoints.
    Endpoint(u32),
}

/// A point at which a route enters a tile.
#[derive(Clone, Copy)]
struct RouteNode {
    point: Fine,
    coord: TileCoord,
    site: Site,
    cost: f64,
    is_closed: bool,
    /// The previous node, and where the route left that node's tile.
    parent: Option<(u32, Site)>,
}

/// The entrances of one tile, with the nodes of each.
struct TileNodes {
    summary: Arc<Summary>,
    nodes: Vec<Range<usize>>,
    /// For each entrance, the nodes of its twin in the next tile, once an edge has led there.
    beyond: Vec<OnceCell<Range<usize>>>,
}

/// An edge that leaves a tile at an endpoint: to the goal, or along an off-mesh link.
struct ExitEdge {
    endpoint: u32,
    cost: f64,
    /// The nodes that it leads to.
    to: Range<usize>,
}

/// The state of one [`Attempt`].
pub struct RouteSearch<'a> {
    cache: &'a mut SummaryCache,
    mesh: &'a Mesh,
    goals: &'a [Endpoint],
    attempt: &'a Attempt,
    nodes: Vec<RouteNode>,
    endpoints: Vec<Endpoint>,
    tiles: FxHashMap<TileCoord, Rc<TileNodes>>,
    exits: FxHashMap<TileCoord, Rc<[ExitEdge]>>,
    open: OpenList<usize>,
    /// A lower bound on the cost from the start of any shortcut to the goal, through that shortcut.
    link_bound: f64,
}

impl<'a> RouteSearch<'a> {
    /// There is at least one goal, and all are at one point.
    pub fn new(
        cache: &'a mut SummaryCache,
        mesh: &'a Mesh,
        goals: &'a [Endpoint],
        attempt: &'a Attempt,
    ) -> Self {
        let bounds = mesh.graph.off_mesh.shortcuts().iter().flat_map(|link| {
            link.points.map(|end| link.cost.unwrap_or(0.0) + end.distance(goals[0].point))
        });
        let link_bound = bounds.fold(f64::INFINITY, f64::min);
        let (nodes, endpoints, tiles, exits, open) = Default::default();
        Self { cache, mesh, goals, attempt, nodes, endpoints, tiles, exits, open, link_bound }
    }

    /// Searches from all of `starts` at once.
    pub fn run(mut self, starts: &[Endpoint]) -> Result<SearchResult, RouteError> {
        let mut budget = self.attempt.max_nodes;
        self.add_endpoints(&self.goals[..1]);
        self.add_endpoints(starts).for_each(|node| self.relax(node, 0.0, None));
        while let Some((_, node)) = self.open.pop() {
            if node == GOAL {
                let cost = self.nodes[GOAL].cost;
                return Ok(SearchResult::Found { steps: self.steps(), cost });
            }
            if !std::mem::replace(&mut self.nodes[node].is_closed, true) {
                let Some(left) = budget.checked_sub(1) else { return Ok(SearchResult::OverBudget) };
                budget = left;
                self.expand(node)?;
            }
        }
        Ok(SearchResult::Exhausted)
    }

    /// Relaxes the edges across a node's tile: to each entrance and endpoint of the same component.
    fn expand(&mut self, index: usize) -> Result<(), RouteError> {
        let RouteNode { point, coord, site, cost, .. } = self.nodes[index];
        let tile = self.tile_nodes(coord)?;
        let width = self.mesh.settings().fine_span() as f64;
        let (summary, from) = (&tile.summary, |by| Some((index as u32, by)));
        let component = match site {
            Site::Entrance(entrance) => summary.entrances[entrance as usize].component,
            Site::Endpoint(endpoint) => self.endpoint(endpoint).component,
        };
        let entrances = summary.entrances.iter().enumerate();
        for (j, _) in entrances.filter(|it| it.1.component == component) {
            if matches!(site, Site::Entrance(i) if i as usize == j) {
                continue;
            }
            let beyond = self.nodes_beyond(&tile, coord, j)?;
            // Most are reached as cheaply already, and then the edge need not be measured.
            let may_improve = |node: &RouteNode| !node.is_closed & (cost < node.cost);
            if !self.nodes[beyond.clone()].iter().any(may_improve) {
                continue;
            }
            let detour = match site {
                Site::Entrance(i) => summary.detour(i as usize, j) * width,
                Site::Endpoint(endpoint) => self.endpoint(endpoint).detours[j],
            };
            for node in beyond {
                let cost = cost + detour + point.distance(self.nodes[node].point);
                self.relax(node, cost, from(Site::Entrance(j as u32)));
            }
        }
        for edge in self.exit_edges(coord)?.iter() {
            let endpoint = self.endpoint(edge.endpoint);
            if endpoint.component == component {
                let detour =
                    if let Site::Entrance(i) = site { endpoint.detours[i as usize] } else { 0.0 };
                let cost = cost + detour + point.distance(endpoint.point) + edge.cost;
                let parent = from(Site::Endpoint(edge.endpoint));
                edge.to.clone().for_each(|to| self.relax(to, cost, parent));
            }
        }
        Ok(())
    }

    /// The nodes that one of the entrances of the `tile` at `coord` leads to.
    #[inline]
    fn nodes_beyond(
        &mut self,
        tile: &TileNodes,
        coord: TileCoord,
        entrance: usize,
    ) -> Result<Range<usize>, RouteError> {
        if let Some(nodes) = tile.beyond[entrance].get() {
            return Ok(nodes.clone());
        }
        let Entrance { side, .. } = tile.summary.entrances[entrance];
        let next = self.tile_nodes(coord.neighbour(side))?;
        // Both tiles list their border in the same order, which gives the entrance beyond.
        let twin = next.summary.first_on(side.opposite()) + entrance - tile.summary.first_on(side);
        Ok(tile.beyond[entrance]
            .get_or_init(|| next.nodes.get(twin).cloned().unwrap_or_default())
            .clone())
    }

    #[inline]
    fn relax(&mut self, index: usize, cost: f64, parent: Option<(u32, Site)>) {
        let node = &mut self.nodes[index];
        if (cost < node.cost) & !node.is_closed {
            node.cost = cost;
            node.parent = parent;
            let point = node.point;
            let total = cost + self.attempt.heuristic_weight * self.heuristic(point);
            self.open.push(total, index);
        }
    }

    /// The straight line to the goal, or less where a shortcut could beat it.
    fn heuristic(&self, point: Fine) -> f64 {
        let straight = point.distance(self.goals[0].point);
        let shortcuts = self.mesh.graph.off_mesh.shortcuts();
        if straight <= self.link_bound || shortcuts.len() > MAX_SHORTCUTS {
            return straight.min(self.link_bound);
        }
        let ends = shortcuts.iter().flat_map(|link| link.points);
        ends.map(|end| point.distance(end) + self.link_bound).fold(straight, f64::min)
    }

    fn endpoint(&self, index: u32) -> &Endpoint {
        &self.endpoints[index as usize]
    }

    fn add_node(&mut self, point: Fine, coord: TileCoord, site: Site) {
        let cost = f64::INFINITY;
        self.nodes.push(RouteNode { point, coord, site, cost, is_closed: false, parent: None });
    }

    fn add_endpoints(&mut self, endpoints: &[Endpoint]) -> Range<usize> {
        for endpoint in endpoints {
            let site = Site::Endpoint(self.endpoints.len() as u32);
            self.add_node(endpoint.point, endpoint.coord, site);
            self.endpoints.push(endpoint.clone());
        }
        self.nodes.len() - endpoints.len()..self.nodes.len()
    }

    /// The nodes on a tile's entrances, made on first use.
    fn tile_nodes(&mut self, coord: TileCoord) -> Result<Rc<TileNodes>, RouteError> {
        if let Some(tile_nodes) = self.tiles.get(&coord) {
            return Ok(Rc::clone(tile_nodes));
        }
        let (summary, settings) = (self.cache.summary(self.mesh, coord)?, self.mesh.settings());
        let mut nodes = Vec::with_capacity(summary.entrances.len());
        let span = i64::from(settings.span());
        for (entrance, number) in summary.entrances.iter().zip(0..) {
            let (steps, first) = (i64::from(entrance.high - entrance.low), self.nodes.len());
            let gaps = (steps * GAPS_PER_SIDE + span / 2) / span;
            for k in 0..=gaps {
                // The outer points keep half a step from the ends, where other floor may touch.
                let offset = (steps - 1) * Fine::PER_STEP * (2 * k - gaps) / (2 * gaps).max(1);
                let point = entrance.point(settings, coord, entrance.middle() + offset);
                self.add_node(point, coord, Site::Entrance(number));
            }
            nodes.push(first..self.nodes.len());
        }
        let beyond = vec![OnceCell::new(); nodes.len()];
        let tile_nodes = Rc::new(TileNodes { summary, nodes, beyond });
        Ok(Rc::clone(self.tiles.entry(coord).or_insert(tile_nodes)))
    }

    /// The edges that start at the endpoints in a tile, made on first use.
    fn exit_edges(&mut self, coord: TileCoord) -> Result<Rc<[ExitEdge]>, RouteError> {
        if let Some(exit_edges) = self.exits.get(&coord) {
            return Ok(Rc::clone(exit_edges));
        }
        let mut exit_edges = Vec::new();
        let mut add = |search: &mut Self, from: &[Endpoint], cost, to: Range<usize>| {
            for endpoint in from.iter().filter(|endpoint| endpoint.coord == coord) {
                let index = search.endpoints.len() as u32;
                exit_edges.push(ExitEdge { endpoint: index, cost, to: to.clone() });
                search.endpoints.push(endpoint.clone());
            }
        };
        add(self, self.goals, 0.0, GOAL..GOAL + 1);
        for it in self.mesh.graph.off_mesh.near(coord) {
            let [a, b] = [it.link.from, it.link.to].map(|end| self.cache.endpoints(self.mesh, end));
            let (a, b) = if self.attempt.from_goal { (b?, a?) } else { (a?, b?) };
            let length = self.mesh.settings().length_to_fine(it.link.from.distance(it.link.to));
            let cost = it.cost.unwrap_or(length);
            for (from, to) in [(&a, &b), (&b, &a)].into_iter().take(1 + it.link.two_way as usize) {
                let to = self.add_endpoints(to);
                add(self, from, cost, to);
            }
        }
        Ok(Rc::clone(self.exits.entry(coord).or_insert(exit_edges.into())))
    }

    /// Follows the parents back from the goal.
    fn steps(&self) -> Vec<RouteStep> {
        let (mut steps, mut node) = (Vec::new(), &self.nodes[GOAL]);
        while let Some((parent, by)) = node.parent {
            let parent = &self.nodes[parent as usize];
            let coord = parent.coord;
            let exit = match by {
                Site::Entrance(entrance) => {
                    let entrance = self.tiles[&coord].summary.entrances[entrance as usize];
                    let local = node.point - self.mesh.settings().origin(coord);
                    let along = if entrance.side.runs_along_z() { local.z } else { local.x };
                    StepExit::Entrance(entrance, along)
                }
                Site::Endpoint(i) => StepExit::Point(self.endpoint(i).position),
            };
            steps.push(RouteStep { coord, exit, obstacles: ObstacleSet::of(self.mesh, [coord]) });
            node = parent;
        }
        steps.reverse();
        steps
    }
}
