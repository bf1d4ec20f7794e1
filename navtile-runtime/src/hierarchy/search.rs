//! A* over the coarse graph of a long route, one step at a time. A node is a gate with the place
//! that it leads into.

use glam::DVec2;
use navtile_core::TileCoord;
use rustc_hash::{FxHashMap, FxHashSet};

use super::RouteError;
use super::cache::WorldCache;
use super::funnel::Funnel;
use super::graph::{Direction, NodeKey, Place, RouteEdge, RouteGraph};
use crate::open_list::OpenList;

/// A shortcut is an off-mesh link that costs less than its length. With more than this many, the
/// heuristic stops measuring the distance to each and assumes that one starts everywhere.
const MAX_SHORTCUTS: usize = 64;

/// Where the cheapest ground is rare, an estimate at its cost makes the search very wide. So after
/// this many nodes, and again at each doubling, the estimate takes the cost at which the search has
/// really been gaining ground, with a margin. Its weight stays under the limit.
const NODES_BEFORE_LEARNING: usize = 16_384;
const LEARNING_MARGIN: f64 = 1.15;
const MAX_WEIGHT: f64 = 1.6;

const NO_NODE: u32 = u32::MAX;

/// A point of a route's start or goal, on one of the places that contain it.
#[derive(Clone, Copy)]
pub struct Endpoint {
    pub place: Place,
    pub point: DVec2,
}

pub enum SearchEnd {
    /// The tiles of the route, from its goal back to its start.
    Found(Vec<TileCoord>),
    Exhausted,
}

struct RouteNode {
    place: Place,
    funnel: Funnel,
    /// The cost to the middle of its gate, and the estimate from there.
    total: f64,
    parent: u32,
    state: NodeState,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum NodeState {
    Open,
    Closed,
    /// It is a point of the goal, and ends the search when it is the cheapest.
    Goal,
}

/// A lower bound on the cost from any point to the goal.
struct Heuristic {
    centre: DVec2,
    /// All points of the goal lie within this distance of the centre.
    radius: f64,
    /// The least cost of a unit of length, times the search's weight.
    rate: f64,
    shortcut_ends: Vec<DVec2>,
    /// No way to the goal through a shortcut is shorter than this, from the shortcut's start.
    shortcut_bound: f64,
}

impl Heuristic {
    fn new(graph: &RouteGraph, goals: &[Endpoint], weight: f64) -> Self {
        let centre = goals.iter().map(|it| it.point).sum::<DVec2>() / goals.len() as f64;
        let radius = goals.iter().map(|it| it.point.distance(centre)).fold(0.0, f64::max);
        let shortcuts = graph.patch.graph.off_mesh.shortcuts().iter();
        let ends =
            shortcuts.flat_map(|link| link.points.map(|end| (graph.relative(end), link.cost)));
        let bounds = ends.clone().map(|(end, cost)| cost.unwrap_or(0.0) + end.distance(centre));
        Self {
            centre,
            radius,
            rate: weight * graph.least_cost,
            shortcut_bound: bounds.fold(f64::INFINITY, f64::min),
            shortcut_ends: ends.map(|(end, _)| end).take(2 * MAX_SHORTCUTS + 1).collect(),
        }
    }

    #[inline]
    fn from(&self, point: DVec2) -> f64 {
        let mut length = point.distance(self.centre);
        if length > self.shortcut_bound {
            let to_shortcut = match self.shortcut_ends.len() > 2 * MAX_SHORTCUTS {
                true => 0.0,
                false => {
                    self.shortcut_ends.iter().map(|it| it.distance(point)).fold(length, f64::min)
                }
            };
            length = length.min(to_shortcut + self.shortcut_bound);
        }
        self.rate * (length - self.radius).max(0.0)
    }
}

pub struct RouteSearch {
    direction: Direction,
    goals: FxHashMap<Place, DVec2>,
    heuristic: Heuristic,
    nodes: Vec<RouteNode>,
    entrance_nodes: Vec<u32>,
    polygon_nodes: FxHashMap<NodeKey, u32>,
    open: OpenList<u32>,
    edges: Vec<RouteEdge>,
    pub expansions: usize,
}

impl RouteSearch {
    /// There is at least one goal. The estimate is multiplied by `weight`.
    pub fn new(
        graph: &RouteGraph,
        [starts, goals]: [&[Endpoint]; 2],
        direction: Direction,
        weight: f64,
    ) -> Self {
        let mut search = Self {
            direction,
            goals: goals.iter().map(|goal| (goal.place, goal.point)).collect(),
            heuristic: Heuristic::new(graph, goals, weight),
            nodes: Vec::new(),
            entrance_nodes: Vec::new(),
            polygon_nodes: FxHashMap::default(),
            open: OpenList::default(),
            edges: Vec::new(),
            expansions: 0,
        };
        for start in starts {
            search.add(start.place, Funnel::at(start.point, 0.0), NO_NODE, NodeState::Open);
        }
        search
    }

    /// Expands one node, and gives the result once there is one.
    pub fn step(
        &mut self,
        graph: &mut RouteGraph,
        cache: &mut WorldCache,
    ) -> Result<Option<SearchEnd>, RouteError> {
        let number = loop {
            let Some((_, number)) = self.open.pop() else { return Ok(Some(SearchEnd::Exhausted)) };
            match std::mem::replace(&mut self.nodes[number as usize].state, NodeState::Closed) {
                NodeState::Open => break number,
                NodeState::Closed => {}
                NodeState::Goal => return Ok(Some(SearchEnd::Found(self.tiles(graph, number)))),
            }
        };
        self.expansions += 1;
        if self.expansions >= NODES_BEFORE_LEARNING && self.expansions.is_power_of_two() {
            self.learn_rate(graph);
        }
        let RouteNode { place, funnel, .. } = self.nodes[number as usize];
        let mut edges = std::mem::take(&mut self.edges);
        let rate = graph.edges(cache, place, self.direction, &mut edges)?;
        self.entrance_nodes.resize(graph.entrance_count as usize, NO_NODE);
        for edge in &edges {
            // Once the way back is closed, all that lies beyond the gate has been reached.
            if !self.is_closed(edge.key) && !self.is_closed(edge.reverse_key) {
                let mut next = funnel.through(edge.gate, rate, edge.detour);
                if let Some((landing, cost)) = edge.link {
                    next = Funnel::at(landing, next.cost() + cost);
                }
                self.relax(edge, next, number);
            }
        }
        self.edges = edges;
        if let Some(&goal) = self.goals.get(&place) {
            self.add(place, funnel.through([goal; 2], rate, 0.0), number, NodeState::Goal);
        }
        Ok(None)
    }

    /// Raises the estimate to what the way has cost so far, as far as dear ground can explain that.
    #[cold]
    fn learn_rate(&mut self, graph: &RouteGraph) {
        let left = |node: &RouteNode| node.funnel.middle().distance(self.heuristic.centre);
        let closed = self.nodes.iter().filter(|node| node.state == NodeState::Closed);
        let Some(nearest) = closed.min_by(|a, b| left(a).total_cmp(&left(b))) else { return };
        let gained = (left(&self.nodes[0]) - left(nearest)).max(1.0);
        let rate = LEARNING_MARGIN * nearest.funnel.cost() / gained;
        let rate = rate.min(MAX_WEIGHT * graph.least_cost).min(graph.greatest_cost);
        if rate <= self.heuristic.rate {
            return;
        }
        self.heuristic.rate = rate;
        self.open.clear();
        for (number, node) in
            (0..).zip(&mut self.nodes).filter(|it| it.1.state != NodeState::Closed)
        {
            node.total = node.funnel.cost() + self.heuristic.from(node.funnel.middle());
            self.open.push(node.total, number);
        }
    }

    #[inline]
    fn find(&self, key: NodeKey) -> u32 {
        match key {
            NodeKey::Entrance(number) => self.entrance_nodes[number as usize],
            _ => self.polygon_nodes.get(&key).copied().unwrap_or(NO_NODE),
        }
    }

    #[inline]
    fn is_closed(&self, key: NodeKey) -> bool {
        self.nodes.get(self.find(key) as usize).is_some_and(|it| it.state == NodeState::Closed)
    }

    #[inline]
    fn total(&self, funnel: &Funnel) -> f64 {
        funnel.cost() + self.heuristic.from(funnel.middle())
    }

    #[inline]
    fn relax(&mut self, edge: &RouteEdge, funnel: Funnel, parent: u32) {
        let number = self.find(edge.key);
        if number == NO_NODE {
            let number = self.add(edge.to, funnel, parent, NodeState::Open);
            match edge.key {
                NodeKey::Entrance(entrance) => self.entrance_nodes[entrance as usize] = number,
                key => _ = self.polygon_nodes.insert(key, number),
            }
            return;
        }
        let total = self.total(&funnel);
        let node = &mut self.nodes[number as usize];
        if total < node.total {
            *node = RouteNode { funnel, total, parent, ..*node };
            self.open.push(total, number);
        }
    }

    #[inline]
    fn add(&mut self, place: Place, funnel: Funnel, parent: u32, state: NodeState) -> u32 {
        let (number, total) = (self.nodes.len() as u32, self.total(&funnel));
        self.nodes.push(RouteNode { place, funnel, total, parent, state });
        self.open.push(total, number);
        number
    }

    /// The different tiles on the way back from a node.
    fn tiles(&self, graph: &RouteGraph, last: u32) -> Vec<TileCoord> {
        let node = |number: u32| self.nodes.get(number as usize);
        let chain = std::iter::successors(node(last), |it| node(it.parent));
        let mut seen = FxHashSet::default();
        chain.map(|it| graph.coord(it.place)).filter(|&coord| seen.insert(coord)).collect()
    }
}
