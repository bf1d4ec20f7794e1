//! A* over the openings between polygons. It chooses the corridor of a path over unequal costs.
//!
//! A node stands for entering a polygon by one edge. It sits at the point of the opening that is
//! best for a way from its parent to the goal, so it moves when it gets a better parent. Nodes are
//! never reopened.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec2;
use navtile_core::{Exit, Fine, Vertex};

use super::corridor::{Corridor, Gate};
use super::refraction::{best_share, shortest_share};
use super::visits::{PolygonVisit, TileVisit, Visits};
use crate::graph::{FilteredGraph, LinkAttachment, PolygonIndex, PolygonView};
use crate::path::goals::Problem;
use crate::path::{NONE, SearchEnd};

/// The open list is ordered by the cost plus this many times the estimate. A way from node to node
/// zigzags, so with no weight the estimate would be too low even on the cheapest ground.
const ESTIMATE_WEIGHT: f64 = 1.15;

/// A way from node to node is taken to cost at most this many times what it does once refined.
const MAX_ZIGZAG: f64 = 2.0;

/// A node keeps this share of its opening away from either end.
const END_MARGIN: f64 = 0.1;

/// The node at which the best way so far reaches a goal.
pub const ARRIVAL: u32 = 0;

/// How a way comes to a node.
#[derive(Clone, Copy)]
enum Via {
    Start,
    /// Through the opening with these ends in the parent's tile.
    Opening([Vertex; 2]),
    /// By this one of the attachments in the parent's tile.
    Link(u32),
    Goal,
}

#[derive(Clone, Copy)]
struct Node {
    /// In sub-steps from the start.
    point: DVec2,
    cost: f64,
    /// What the ways that compete for the node are compared by. It is negative once it is closed.
    rank: f64,
    parent: u32,
    /// The polygon that the way goes on across: its tile's visit, and its number in the tile.
    tile: u32,
    polygon: u32,
    via: Via,
}

impl Node {
    const CLOSED: f64 = -1.0;

    fn is_closed(&self) -> bool {
        self.rank < 0.0
    }
}

/// What the ways out of one node have in common.
struct Expansion {
    number: u32,
    node: Node,
    tile: TileVisit,
    /// What a sub-step of its polygon costs.
    rate: f64,
    /// The point that it heads for.
    aim: DVec2,
    /// The tile and the polygon that it has walked in from.
    behind: [u32; 2],
    /// Whether no dead end of the tile can hold cheaper ground than its polygon's.
    skips_dead_ends: bool,
}

#[derive(Default)]
pub struct OpeningSearch {
    visits: Visits,
    nodes: Vec<Node>,
    /// Each entry has the bits of an `f32` above the number of a node, which makes it one word.
    open: BinaryHeap<Reverse<u64>>,
    start: Fine,
    /// The point and the number of the goal at [`ARRIVAL`].
    goal: (Fine, usize),
    /// The cost of the cheapest ground.
    least: f64,
    /// What a sub-step of the estimate counts for in the open list.
    weight: f64,
    limit: f64,
    /// The limit cuts no node within this distance of the start, since a short way may zigzag by
    /// many times its length.
    tile_size: f64,
    is_cut_by_limit: bool,
    pub expansions: usize,
}

impl OpeningSearch {
    pub fn goal_number(&self) -> usize {
        self.goal.1
    }

    pub fn begin(&mut self, graph: FilteredGraph, problem: &Problem, least: f64, limit: f64) {
        self.visits.begin(graph, problem, least);
        self.open.clear();
        self.start = problem.start;
        self.least = least;
        self.weight = least * ESTIMATE_WEIGHT * (1.0 + problem.slack);
        self.limit = limit * MAX_ZIGZAG * (1.0 + problem.slack);
        self.tile_size = graph.settings.fine_span() as f64;
        self.is_cut_by_limit = false;
        let (point, via) = (DVec2::ZERO, Via::Start);
        let first = Node { point, cost: 0.0, rank: 0.0, parent: NONE, tile: 0, polygon: 0, via };
        self.nodes.clear();
        self.nodes.push(Node { rank: f64::INFINITY, via: Via::Goal, ..first });
        for start in &problem.starts {
            let tile = self.visits.tile(graph, problem, start.coord);
            self.push(0.0, self.nodes.len() as u32);
            self.nodes.push(Node { tile, polygon: start.number, ..first });
        }
    }

    pub(in crate::path) fn resume(
        &mut self,
        graph: FilteredGraph,
        problem: &Problem,
        budget: usize,
    ) -> Option<SearchEnd> {
        let until = self.expansions.saturating_add(budget.max(1));
        while self.expansions < until {
            let number = match self.open.pop() {
                Some(Reverse(entry)) => entry as u32,
                None if self.is_cut_by_limit => return Some(SearchEnd::OverLimit),
                None => return Some(SearchEnd::Exhausted),
            };
            if number == ARRIVAL {
                return Some(SearchEnd::Arrived);
            }
            let node = &mut self.nodes[number as usize];
            if !node.is_closed() {
                node.rank = Node::CLOSED;
                self.expansions += 1;
                self.expand(graph, problem, number);
            }
        }
        None
    }

    #[inline]
    fn push(&mut self, priority: f64, number: u32) {
        self.open.push(Reverse(u64::from((priority as f32).to_bits()) << 32 | u64::from(number)));
    }

    #[inline]
    fn expand(&mut self, graph: FilteredGraph, problem: &Problem, number: u32) {
        let node = self.nodes[number as usize];
        let tile = self.visits.tiles[node.tile as usize].clone();
        let polygon = graph.polygon(PolygonIndex { coord: tile.coord, number: node.polygon });
        let rate = graph.filter.cost(polygon.area());
        let behind = match node.via {
            Via::Opening(_) => {
                let parent = &self.nodes[node.parent as usize];
                [parent.tile, parent.polygon]
            }
            _ => [NONE; 2],
        };
        let aim = self.visits.estimate.best(tile.targets.clone(), node.point).0.point;
        let skips_dead_ends = rate == self.least || !polygon.tile().has_many_areas();
        let from = Expansion { number, node, tile, rate, aim, behind, skips_dead_ends };
        for (k, edge) in polygon.edges.iter().enumerate() {
            let tile = match edge.exit() {
                Exit::Wall => continue,
                Exit::Polygon => {
                    let (beyond, entry) = edge.across(node.polygon);
                    let visit = self.visits.polygon(graph, node.tile, beyond, Some(polygon.loaded));
                    let ends = polygon.edge_ends(k);
                    self.cross(graph, &from, [node.tile, beyond], visit, entry.into(), ends);
                    continue;
                }
                Exit::Cut => node.tile,
                Exit::Portal(side) if polygon.loaded.links[side as usize].is_empty() => continue,
                Exit::Portal(side) => self.visits.beyond(graph, problem, node.tile, side),
            };
            for opening in polygon.openings(k) {
                let beyond = opening.beyond.number;
                let visit = self.visits.polygon(graph, tile, beyond, None);
                self.cross(graph, &from, [tile, beyond], visit, opening.entry, opening.ends);
            }
        }
        if from.tile.has_goals {
            self.reach_goals(problem, &from, &polygon);
        }
        if from.tile.has_links {
            self.take_links(graph, problem, &from, &polygon);
        }
    }

    /// Offers the way through one opening, into the polygon `beyond` by its edge `entry`.
    #[inline(always)]
    fn cross(
        &mut self,
        graph: FilteredGraph,
        from: &Expansion,
        beyond @ [tile, polygon]: [u32; 2],
        visit: PolygonVisit,
        entry: usize,
        ends: [Vertex; 2],
    ) {
        let rate = graph.filter.cost(visit.area);
        // Going back pays only after running along the cheaper side of a border.
        let is_futile = (beyond == from.behind) & (rate <= from.rate);
        if is_futile | !visit.is_allowed | (visit.is_dead_end & from.skips_dead_ends) {
            return;
        }
        let slot = visit.slot(entry);
        if self.nodes.get(self.visits.slots[slot] as usize).is_some_and(Node::is_closed) {
            return;
        }
        let [right, left] = ends.map(|end| from.tile.origin + Fine::from(end).as_dvec2());
        let (line, way) = ([right, left], [from.node.point, from.aim]);
        let share = match rate < from.rate {
            true => best_share(line, way, [from.rate, rate]),
            false => shortest_share(line, way),
        };
        let point = right + (left - right) * share.clamp(END_MARGIN, 1.0 - END_MARGIN);
        let cost = from.node.cost + from.rate * point.distance(from.node.point);
        let (_, estimate) = self.visits.estimate.best(from.tile.targets.clone(), point);
        let (rank, via) = (cost + self.weight * estimate, Via::Opening(ends));
        self.offer(
            slot,
            Node { point, cost, rank, parent: from.number, tile, polygon, via },
            estimate,
        );
    }

    /// Puts a node in a slot, unless the one there is better.
    #[inline(always)]
    fn offer(&mut self, slot: usize, node: Node, estimate: f64) {
        if node.cost + self.least * estimate > self.limit && node.point.length() > self.tile_size {
            self.is_cut_by_limit = true;
            return;
        }
        let slot = &mut self.visits.slots[slot];
        match self.nodes.get_mut(*slot as usize) {
            Some(old) if old.rank <= node.rank => return,
            Some(old) => *old = node,
            None => {
                *slot = self.nodes.len() as u32;
                self.nodes.push(node);
            }
        }
        let number = *slot;
        self.push(node.cost + self.weight * estimate, number);
    }

    fn reach_goals(&mut self, problem: &Problem, from: &Expansion, polygon: &PolygonView) {
        for goal in problem.goals.on(polygon.index) {
            let point = (goal.point - self.start).as_dvec2();
            let cost = from.node.cost + from.rate * point.distance(from.node.point);
            let arrival = &mut self.nodes[ARRIVAL as usize];
            if cost < arrival.rank {
                *arrival = Node { point, cost, rank: cost, parent: from.number, ..*arrival };
                self.goal = (goal.point, goal.number);
                self.push(cost, ARRIVAL);
            }
        }
    }

    fn take_links(
        &mut self,
        graph: FilteredGraph,
        problem: &Problem,
        from: &Expansion,
        polygon: &PolygonView,
    ) {
        for (position, attachment) in graph.off_mesh.attachments_on(polygon.index) {
            let Some((beyond, landing, link_cost)) = attachment.exit(graph) else { continue };
            let [takeoff, point] =
                [attachment.point, landing].map(|at| (at - self.start).as_dvec2());
            let cost = from.node.cost
                + from.rate * takeoff.distance(from.node.point)
                + link_cost * graph.filter.cost(attachment.link.link.area);
            let tile = self.visits.tile(graph, problem, beyond.coord);
            let targets = self.visits.tiles[tile as usize].targets.clone();
            let (_, estimate) = self.visits.estimate.best(targets, point);
            let (parent, via) = (from.number, Via::Link(position as u32));
            let node = Node { point, cost, rank: cost, parent, tile, polygon: beyond.number, via };
            self.offer(from.tile.first_link as usize + position, node, estimate);
        }
    }

    fn index(&self, node: &Node) -> PolygonIndex {
        PolygonIndex { coord: self.visits.tiles[node.tile as usize].coord, number: node.polygon }
    }

    /// The attachment by which a node was reached, if it is the landing of a link.
    fn link_to<'a>(&self, graph: FilteredGraph<'a>, node: &Node) -> Option<&'a LinkAttachment> {
        let Via::Link(position) = node.via else { return None };
        let coord = self.index(&self.nodes[node.parent as usize]).coord;
        Some(&graph.graph.off_mesh.attachments(coord)[position as usize])
    }

    /// Fills `corridor` with the walk that leads up to `last`, which is the arrival or the landing
    /// of a link. Gives that link, and the landing that the walk begins at, if there are such.
    pub fn read_walk<'a>(
        &self,
        graph: FilteredGraph<'a>,
        last: u32,
        corridor: &mut Corridor,
    ) -> (Option<&'a LinkAttachment>, Option<u32>) {
        let link = self.link_to(graph, &self.nodes[last as usize]);
        let mut number = self.nodes[last as usize].parent;
        let mut polygon = graph.polygon(self.index(&self.nodes[number as usize]));
        let gates = &mut corridor.gates;
        gates.clear();
        gates.push(Gate::end(graph, link.map_or(self.goal.0, |it| it.point), &polygon));
        while let Node { via: Via::Opening(ends), point, parent, .. } = self.nodes[number as usize]
        {
            let before =
                graph.graph.polygon_near(&polygon, self.index(&self.nodes[parent as usize]));
            let mut gate = Gate::new(graph, ends.map(|end| before.point(end)), &polygon);
            gate.cross_near(point + (self.start - gate.ends[0]).as_dvec2());
            gates.push(gate);
            polygon = before;
            number = parent;
        }
        let landing =
            self.link_to(graph, &self.nodes[number as usize]).and_then(|it| it.other.ok());
        gates.push(Gate::end(graph, landing.map_or(self.start, |(_, point)| point), &polygon));
        gates.reverse();
        (link, landing.map(|_| number))
    }
}
