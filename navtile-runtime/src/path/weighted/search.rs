//! A* over the openings between polygons. It chooses the corridor of a path over unequal costs.
//!
//! A node stands for entering a polygon by one edge, or a small polygon by any. It sits at the point
//! of the opening that is best for a way from its parent to the goal, so a better parent brings a
//! new point. Nodes are never reopened.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hint::select_unpredictable;
use std::ops::Range;

use glam::DVec2;
use navtile_core::{Area, Fine, Vertex};

use super::corridor::{Corridor, Gate};
use super::estimate::Estimate;
use super::refraction::rough_share;
use super::table::OpeningTable;
use crate::graph::{Costs, FilteredGraph, LinkAttachment, PolygonIndex};
use crate::path::goals::Problem;
use crate::path::{NONE, SearchEnd};

/// The open list is ordered by the cost plus this many times the estimate. A way from node to node
/// zigzags, so with no weight the estimate would be too low even on the cheapest ground.
const MIN_WEIGHT: f64 = 1.15;

/// Where most ground is dear, the weight rises to this share of the mean cost, up to a bound.
const MEAN_COST_SHARE: f64 = 0.6;
const MAX_WEIGHT: f64 = 1.3;

/// Two nodes for one slot lie at different points. When they are compared, the ground that they
/// enter counts for this share of the way between them.
const LOCAL_SHARE: f64 = 0.4;

/// A polygon is small up to this share of a tile across. A long path can bear a coarser choice, so
/// the share grows with each tile of the estimate, up to a bound.
const MIN_SMALL: f64 = 0.15;
const SMALL_PER_TILE: f64 = 0.04;
const MAX_SMALL: f64 = 0.5;

/// A way from node to node is taken to cost at most this many times what it does once refined.
const MAX_ZIGZAG: f64 = 2.0;

/// A node keeps a share of its opening away from either end. That would be a large part of a short
/// path, so the share also grows with each tile of the estimate, up to a bound.
const END_MARGIN_PER_TILE: f64 = 0.1;
const MAX_END_MARGIN: f64 = 0.2;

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
    parent: u32,
    /// The row of the polygon that the way goes on across, and its area.
    polygon: u32,
    area: Area,
    /// The row of the polygon that the way has walked in from.
    behind: u32,
    slot: u32,
    via: Via,
}

/// The best node so far for one way into a polygon.
#[derive(Clone, Copy)]
struct Slot {
    /// What the nodes that compete for it are compared by. It is negative once it is closed.
    rank: f32,
    node: u32,
}

impl Slot {
    const EMPTY: Self = Self { rank: f32::INFINITY, node: NONE };
    const CLOSED: Self = Self { rank: -1.0, node: NONE };
}

/// What one search needs to know of a tile.
#[derive(Clone, Default)]
struct TileVisit {
    /// The number of the search that it is for.
    search: u64,
    /// In sub-steps from the start.
    origin: DVec2,
    /// Its list in the [`Estimate`].
    targets: Range<usize>,
    has_goals: bool,
    /// Whether a path may begin or end in it, so that its dead ends matter.
    has_ends: bool,
}

#[derive(Default)]
pub struct OpeningSearch {
    table: OpeningTable,
    estimate: Estimate,
    /// These two are indexed as the table says.
    tiles: Vec<TileVisit>,
    slots: Vec<Slot>,
    nodes: Vec<Node>,
    /// Each entry has the bits of an `f32` above the number of a node, which makes it one word.
    open: BinaryHeap<Reverse<u64>>,
    /// How many searches have begun.
    searches: u64,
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
    /// Polygons that are fewer steps across than this are small.
    small: u8,
    end_margin: f64,
    is_cut_by_limit: bool,
    pub expansions: usize,
}

impl OpeningSearch {
    pub fn goal_number(&self) -> usize {
        self.goal.1
    }

    pub fn begin(&mut self, graph: FilteredGraph, problem: &Problem, costs: &Costs, limit: f64) {
        let least = costs.least_ground;
        for node in self.nodes.drain(..).filter(|node| node.slot != NONE) {
            self.slots[node.slot as usize] = Slot::EMPTY;
        }
        self.table.refresh(graph);
        self.estimate.begin(graph, problem, least);
        self.open.clear();
        self.searches += 1;
        self.start = problem.start;
        self.least = least;
        let weight =
            (MEAN_COST_SHARE * costs.mean_ground).clamp(MIN_WEIGHT * least, MAX_WEIGHT * least);
        self.weight = weight * (1.0 + problem.slack);
        self.limit = limit * MAX_ZIGZAG * (1.0 + problem.slack);
        self.tile_size = graph.settings.fine_span() as f64;
        let tiles = self.estimate.at_start() / self.tile_size;
        self.end_margin = (END_MARGIN_PER_TILE * tiles).min(MAX_END_MARGIN);
        let small = MIN_SMALL + SMALL_PER_TILE * tiles;
        self.small = (small.min(MAX_SMALL) * f64::from(graph.settings.span())) as u8;
        self.is_cut_by_limit = false;
        let first = Node {
            point: DVec2::ZERO,
            cost: 0.0,
            parent: NONE,
            polygon: NONE,
            area: Area::GROUND,
            behind: NONE,
            slot: NONE,
            via: Via::Start,
        };
        self.nodes.push(Node { cost: f64::INFINITY, via: Via::Goal, ..first });
        for &start in &problem.starts {
            let (polygon, area) = (self.table.row(graph, start), graph.polygon(start).area());
            self.push(0.0, self.nodes.len() as u32);
            self.nodes.push(Node { polygon, area, ..first });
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
            // A start has no slot. Any other node may have lost its own to a better one.
            match self.slots.get_mut(self.nodes[number as usize].slot as usize) {
                Some(slot) if slot.node != number => continue,
                Some(slot) => *slot = Slot::CLOSED,
                None => {}
            }
            self.expansions += 1;
            self.expand(graph, problem, number);
        }
        None
    }

    #[inline]
    fn push(&mut self, priority: f64, number: u32) {
        self.open.push(Reverse(u64::from((priority as f32).to_bits()) << 32 | u64::from(number)));
    }

    /// The visit of the tile that holds a polygon.
    #[inline]
    fn visit(&mut self, graph: FilteredGraph, problem: &Problem, polygon: u32) -> TileVisit {
        let tile = self.table.polygons[polygon as usize].tile as usize;
        if self.tiles.get(tile).is_none_or(|visit| visit.search != self.searches) {
            self.begin_visit(graph, problem, tile);
        }
        self.tiles[tile].clone()
    }

    #[inline(never)]
    fn begin_visit(&mut self, graph: FilteredGraph, problem: &Problem, tile: usize) {
        let row = &self.table.tiles[tile];
        let origin = (row.origin - self.start).as_dvec2();
        let has_goals = problem.goals.are_in(row.coord);
        let has_start = problem.starts.iter().any(|start| start.coord == row.coord);
        self.tiles.resize_with(self.tiles.len().max(tile + 1), TileVisit::default);
        self.tiles[tile] = TileVisit {
            search: self.searches,
            origin,
            targets: self.estimate.list_for(origin, graph.settings.fine_span() as f64),
            has_goals,
            has_ends: has_goals || has_start || !row.link_slots.is_empty(),
        };
    }

    #[inline]
    fn expand(&mut self, graph: FilteredGraph, problem: &Problem, parent: u32) {
        let from = self.nodes[parent as usize];
        let openings = self.table.openings_of(graph, from.polygon);
        if self.slots.len() < self.table.slots as usize {
            self.slots.resize(self.table.slots as usize, Slot::EMPTY);
        }
        let tile = self.visit(graph, problem, from.polygon);
        let rate = graph.filter.cost(from.area);
        let way = [from.point, self.estimate.aim(tile.targets.clone(), from.point)];
        // A dead end is worth entering only if it may hold cheaper ground.
        let row = &self.table.tiles[self.table.polygons[from.polygon as usize].tile as usize];
        let skips_dead_ends = !tile.has_ends & ((rate == self.least) | !row.has_many_areas);
        for position in openings {
            let opening = self.table.openings[position];
            let beyond = graph.filter.cost(opening.area);
            let is_small = opening.size < self.small;
            let slot = select_unpredictable(is_small, opening.polygon_slot, opening.edge_slot);
            // Going back pays only after running along the cheaper side of a border.
            let is_futile = (opening.beyond == from.behind) & (beyond <= rate);
            let is_closed = self.slots[slot as usize].rank < 0.0;
            if is_futile | is_closed | (opening.is_dead_end & skips_dead_ends) {
                continue;
            }
            let line = opening.ends.map(|end| tile.origin + Fine::from(end).as_dvec2());
            let share = rough_share(line, way, [rate, beyond]);
            let share = share.max(self.end_margin).min(1.0 - self.end_margin);
            let point = line[0] + (line[1] - line[0]) * share;
            let cost = from.cost + rate * point.distance(from.point);
            let (polygon, area, via) = (opening.beyond, opening.area, Via::Opening(opening.ends));
            let node = Node { point, cost, parent, polygon, area, behind: from.polygon, slot, via };
            self.offer(node, self.estimate.at(tile.targets.clone(), point), beyond);
        }
        if tile.has_goals {
            self.reach_goals(problem, parent, rate);
        }
        if tile.has_ends {
            self.take_links(graph, problem, parent, rate);
        }
    }

    /// Puts a node in its slot, unless the one there is better. `rate` is what its polygon costs.
    #[inline(always)]
    fn offer(&mut self, node: Node, estimate: f64, rate: f64) {
        let priority = node.cost + self.weight * estimate;
        let rank = (priority + LOCAL_SHARE * (rate - self.least) * estimate) as f32;
        let slot = &mut self.slots[node.slot as usize];
        if rank >= slot.rank {
            return;
        }
        if node.cost + self.least * estimate > self.limit && node.point.length() > self.tile_size {
            self.is_cut_by_limit = true;
            return;
        }
        let number = self.nodes.len() as u32;
        *slot = Slot { rank, node: number };
        self.nodes.push(node);
        self.push(priority, number);
    }

    fn reach_goals(&mut self, problem: &Problem, parent: u32, rate: f64) {
        let from = self.nodes[parent as usize];
        for goal in problem.goals.on(self.index(&from)) {
            let point = (goal.point - self.start).as_dvec2();
            let cost = from.cost + rate * point.distance(from.point);
            let arrival = &mut self.nodes[ARRIVAL as usize];
            if cost < arrival.cost {
                *arrival = Node { point, cost, parent, ..*arrival };
                self.goal = (goal.point, goal.number);
                self.push(cost, ARRIVAL);
            }
        }
    }

    fn take_links(&mut self, graph: FilteredGraph, problem: &Problem, parent: u32, rate: f64) {
        let from = self.nodes[parent as usize];
        let tile = self.table.polygons[from.polygon as usize].tile;
        let slots = self.table.tiles[tile as usize].link_slots.clone();
        if slots.is_empty() {
            return;
        }
        for (position, attachment) in graph.off_mesh.attachments_on(self.index(&from)) {
            let Some((beyond, landing, link_cost)) = attachment.exit(graph) else { continue };
            let [takeoff, point] =
                [attachment.point, landing].map(|at| (at - self.start).as_dvec2());
            let cost = from.cost
                + rate * takeoff.distance(from.point)
                + link_cost * graph.filter.cost(attachment.link.link.area);
            let (polygon, area) = (self.table.row(graph, beyond), graph.polygon(beyond).area());
            let targets = self.visit(graph, problem, polygon).targets;
            let (slot, via) = (slots.start + position as u32, Via::Link(position as u32));
            let node = Node { point, cost, parent, polygon, area, behind: NONE, slot, via };
            self.offer(node, self.estimate.at(targets, point), self.least);
        }
    }

    fn index(&self, node: &Node) -> PolygonIndex {
        self.table.index(node.polygon)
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
        let gate =
            |ends, node: &Node| Gate::new(ends, self.index(node), graph.filter.cost(node.area));
        let link = self.link_to(graph, &self.nodes[last as usize]);
        let mut number = self.nodes[last as usize].parent;
        let gates = &mut corridor.gates;
        gates.clear();
        gates
            .push(gate([link.map_or(self.goal.0, |it| it.point); 2], &self.nodes[number as usize]));
        while let node @ &Node { via: Via::Opening(ends), .. } = &self.nodes[number as usize] {
            let tile = self.table.polygons[node.behind as usize].tile;
            let origin = self.table.tiles[tile as usize].origin;
            let mut gate = gate(ends.map(|end| origin + end.into()), node);
            gate.cross_near(node.point + (self.start - gate.ends[0]).as_dvec2());
            gates.push(gate);
            number = node.parent;
        }
        let first = &self.nodes[number as usize];
        let landing = self.link_to(graph, first).and_then(|it| it.other.ok());
        gates.push(gate([landing.map_or(self.start, |(_, point)| point); 2], first));
        gates.reverse();
        (link, landing.map(|_| number))
    }
}
