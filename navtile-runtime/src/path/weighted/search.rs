//! A* over the openings between polygons. It chooses the corridor of a path over unequal costs.
//!
//! A node sits at the point of its opening that is best for a way from its parent to the goal. The
//! way may well go on in another direction, so for each child the node slides along its opening to
//! the point that is best for that child.

use std::ops::Range;

use glam::{UVec4, Vec2, Vec4};
use navtile_core::{Area, Fine};

use super::corridor::{Corridor, Gate};
use super::estimate::Estimate;
use super::lanes::{LANES, Points, Segments, pick};
use super::nodes::{Approach, Node, Nodes, Offers, Standing, Via};
use super::refraction::rough_crossings;
use super::table::OpeningTable;
use crate::graph::{Costs, FilteredGraph, LinkAttachment, PolygonIndex};
use crate::path::goals::{Problem, SearchGoal};
use crate::path::{NONE, SearchEnd, Spares};

/// The open list is ordered by the cost plus this many times the estimate. A straight line on the
/// cheapest ground is seldom possible, so with no weight the search would spread too far.
const MIN_WEIGHT: f64 = 1.15;

/// Where most ground is dear, the weight rises to this share of the mean cost, up to a bound.
const MEAN_COST_SHARE: f64 = 0.6;
const MAX_WEIGHT: f64 = 1.3;

/// A way from node to node is taken to cost at most this many times what it does once refined.
const MAX_ZIGZAG: f64 = 2.0;

/// A node keeps a share of its opening away from either end. That would be a large part of a short
/// path, so the share also grows with each tile of the estimate, up to a bound.
const END_MARGIN_PER_TILE: f64 = 0.1;
const MAX_END_MARGIN: f64 = 0.2;

/// The search counts in `f32`, so no cost is taken to be more than this many times the least.
const MAX_COST: f64 = 1e22;

/// An opening is this many of its runs long.
const RUNS: f32 = Fine::PER_STEP as f32;

/// What one search needs to know of a tile.
#[derive(Clone, Default)]
struct TileVisit {
    /// The number of the search that it is for.
    search: u64,
    /// In sub-steps from the start.
    origin: Vec2,
    /// Its list in the [`Estimate`].
    targets: Range<usize>,
    has_goals: bool,
    /// Whether a path may begin or end in it, so that its dead ends matter.
    has_ends: bool,
    has_many_areas: bool,
}

#[derive(Clone, Default)]
pub struct OpeningSearch {
    table: OpeningTable,
    spare_tables: Spares<OpeningTable>,
    estimate: Estimate,
    /// By the tiles' rows in the table.
    tiles: Vec<TileVisit>,
    nodes: Nodes,
    /// How many searches have begun.
    searches: u64,
    start: Fine,
    /// The goal that is the cheapest so far, with the point where the path ends in place of a
    /// range's middle.
    pub goal: SearchGoal,
    goal_cost: f32,
    /// The node at that goal, once the search has arrived.
    pub arrival: u32,
    /// The search multiplies all costs by this, so that only their ratios matter.
    scale: f64,
    /// The rate of the cheapest ground.
    least: f32,
    /// What a sub-step of the estimate counts for in the open list.
    weight: f32,
    limit: f32,
    /// The limit cuts no node within this distance of the start, since a short way may zigzag by
    /// many times its length.
    tile_size: f32,
    /// In runs.
    end_margin: f32,
    is_cut_by_limit: bool,
    pub expansions: usize,
}

impl OpeningSearch {
    /// The polygon on which it has arrived.
    pub fn goal_polygon(&self) -> PolygonIndex {
        self.index(&self.nodes[self.nodes[self.arrival].parent])
    }

    pub fn begin(&mut self, graph: FilteredGraph, problem: &Problem, costs: &Costs, limit: f64) {
        let least = costs.least_ground;
        self.spare_tables.bring(&mut self.table, |it| it.is_for(graph.filter));
        self.table.refresh(graph);
        self.estimate.begin(graph, problem, least);
        self.searches += 1;
        self.start = problem.start;
        self.goal_cost = f32::INFINITY;
        let unit = [least, costs.mean_ground].into_iter().find(|cost| cost.is_normal());
        self.scale = unit.map_or(1.0, f64::recip);
        self.least = self.scaled(least);
        let weight =
            (MEAN_COST_SHARE * costs.mean_ground).max(MIN_WEIGHT * least).min(MAX_WEIGHT * least);
        self.weight = self.scaled(weight * (1.0 + problem.slack));
        self.limit = (self.scale * limit * MAX_ZIGZAG * (1.0 + problem.slack)) as f32;
        let (distance, tile_size) = (self.estimate.at_start(), graph.settings.fine_span() as f64);
        self.tile_size = tile_size as f32;
        let end_margin = (END_MARGIN_PER_TILE * distance / tile_size).min(MAX_END_MARGIN);
        self.end_margin = RUNS * end_margin as f32;
        self.is_cut_by_limit = false;
        self.nodes.begin(self.least * distance as f32);
        for &start in &problem.starts {
            let node = self.node_at(graph, start, Standing::default());
            self.nodes.offer(node);
        }
    }

    #[inline(always)]
    fn scaled(&self, cost: f64) -> f32 {
        (self.scale * cost).min(MAX_COST) as f32
    }

    #[inline(always)]
    fn rate(&self, graph: FilteredGraph, area: Area) -> f32 {
        self.scaled(graph.filter.cost(area))
    }

    #[inline]
    fn offset(&self, point: Fine) -> Vec2 {
        (point - self.start).as_dvec2().as_vec2()
    }

    /// A node within a polygon, with no parent.
    fn node_at(&mut self, graph: FilteredGraph, index: PolygonIndex, standing: Standing) -> Node {
        let polygon = self.table.row(graph, index);
        self.nodes.make_room(self.table.polygons.len());
        Node {
            standing,
            approach: Approach::fixed(standing.point, standing.cost),
            polygon,
            rate: self.rate(graph, graph.polygon(index).area()),
            behind: NONE,
            ..Node::default()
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
            let number = match self.nodes.pop() {
                Some(number) => number,
                None if self.is_cut_by_limit => return Some(SearchEnd::OverLimit),
                None => return Some(SearchEnd::Exhausted),
            };
            let node = &self.nodes[number];
            if !matches!(node.via, Via::Goal) {
                self.expansions += 1;
                self.expand(graph, problem, number);
            } else if node.standing.cost == self.goal_cost {
                self.arrival = number;
                return Some(SearchEnd::Arrived);
            }
        }
        None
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
            origin: origin.as_vec2(),
            targets: self.estimate.list_for(origin, graph.settings.fine_span() as f64),
            has_goals,
            has_ends: has_goals || has_start || row.has_links,
            has_many_areas: row.has_many_areas,
        };
    }

    #[inline]
    fn expand(&mut self, graph: FilteredGraph, problem: &Problem, parent: u32) {
        let from = self.nodes[parent];
        let groups = self.table.groups_of(graph, from.polygon);
        self.nodes.make_room(self.table.polygons.len());
        let tile = self.visit(graph, problem, from.polygon);
        let aim = self.estimate.aim(tile.targets.clone(), from.standing.point.as_dvec2());
        let way = [Points::splat(from.standing.point), Points::splat(aim.as_vec2())];
        let (rate, margins) = (Vec4::splat(from.rate), [self.end_margin, RUNS - self.end_margin]);
        // A way across dear ground is likely to leave it soon, so it is drawn to a nearer crossing.
        let onward_rate = (rate + self.least) * 0.5;
        // A dead end is worth entering only if it may hold cheaper ground.
        let skips_dead_ends = !tile.has_ends & ((from.rate == self.least) | !tile.has_many_areas);
        for position in groups {
            let group = &self.table.groups[position];
            let openings = group.segments(tile.origin);
            let area_rate = |lane: usize| self.rate(graph, group.areas[lane]);
            let rates = Vec4::new(area_rate(0), area_rate(1), area_rate(2), area_rate(3));
            let onward_rates = Vec4::select(rates.cmpeq(rate), onward_rate, rates);
            let points = rough_crossings(openings, way, [rate, onward_rates], margins);
            let slid = Slid::towards(&from, points);
            let estimates = self.estimate.at(tile.targets.clone(), points);
            let priorities = slid.totals + self.weight * estimates;
            let offers = Offers { points, costs: slid.totals, priorities, rates };

            // Going back pays only after running along the cheaper side of a border.
            let is_back = UVec4::from(group.beyond).cmpeq(UVec4::splat(from.behind));
            let futile = is_back.bitmask() & rates.cmple(rate).bitmask();
            let dead_ends = u32::from(group.dead_ends) * u32::from(skips_dead_ends);
            let losers = self.nodes.lose_to_newest(group.beyond, &offers).bitmask();
            let mut lanes = u32::from(group.used) & !(futile | dead_ends | losers);
            while lanes != 0 {
                let (lane, group) =
                    (lanes.trailing_zeros() as usize % LANES, &self.table.groups[position]);
                lanes &= lanes - 1;
                let node = Node {
                    standing: Standing {
                        point: points.lane(lane),
                        cost: pick(slid.totals, lane),
                        priority: pick(priorities, lane),
                    },
                    approach: Approach {
                        from: slid.points.lane(lane),
                        cost: pick(slid.costs, lane),
                        rate: from.rate,
                        start: openings.start.lane(lane),
                        run: openings.run.lane(lane),
                    },
                    parent,
                    polygon: group.beyond[lane],
                    rate: pick(rates, lane),
                    behind: from.polygon,
                    via: Via::Opening(group.ends(lane)),
                    ..Node::default()
                };
                self.offer(node, pick(estimates, lane));
            }
        }
        if tile.has_goals {
            self.reach_goals(graph, problem, parent);
        }
        if tile.has_ends {
            self.take_links(graph, problem, parent);
        }
    }

    #[inline(always)]
    fn offer(&mut self, node: Node, estimate: f32) {
        let Standing { point, cost, .. } = node.standing;
        if cost + self.least * estimate > self.limit && point.length() > self.tile_size {
            self.is_cut_by_limit = true;
        } else {
            self.nodes.offer(node);
        }
    }

    fn reach_goals(&mut self, graph: FilteredGraph, problem: &Problem, parent: u32) {
        let index = self.index(&self.nodes[parent]);
        for mut goal in problem.goals.on(index) {
            if goal.is_range() {
                // The node will slide to suit the end, so the end is aimed from the point before.
                let from = self.nodes[parent].approach.from.as_dvec2();
                let from = self.start + Fine::round(from.x, from.y);
                match problem.goals.end_on(goal, &graph.polygon(index), from, |_| true) {
                    Some(end) => goal.point = end,
                    None => continue,
                }
            }
            let point = self.offset(goal.point);
            let (from, cost) = Slid::to_one(&self.nodes[parent], point);
            if cost < self.goal_cost {
                self.goal = goal;
                self.goal_cost = cost;
                self.nodes.push(Node {
                    standing: Standing { point, cost, priority: cost },
                    approach: Approach { from, ..Approach::default() },
                    parent,
                    polygon: NONE,
                    via: Via::Goal,
                    ..Node::default()
                });
            }
        }
    }

    fn take_links(&mut self, graph: FilteredGraph, problem: &Problem, parent: u32) {
        let tile = self.table.polygons[self.nodes[parent].polygon as usize].tile;
        if !self.table.tiles[tile as usize].has_links {
            return;
        }
        for (position, attachment) in graph.off_mesh.attachments_on(self.index(&self.nodes[parent]))
        {
            let Some((beyond, landing, link_cost)) = attachment.exit(graph) else { continue };
            let (_, walk) = Slid::to_one(&self.nodes[parent], self.offset(attachment.point));
            let cost = walk + self.scaled(link_cost * graph.filter.cost(attachment.link.link.area));
            let point = self.offset(landing);
            let mut node = self.node_at(graph, beyond, Standing { point, cost, priority: cost });
            let targets = self.visit(graph, problem, node.polygon).targets;
            let estimate = self.estimate.at(targets, Points::splat(point)).x;
            node.standing.priority += self.weight * estimate;
            self.offer(Node { parent, via: Via::Link(position as u32), ..node }, estimate);
        }
    }

    fn index(&self, node: &Node) -> PolygonIndex {
        self.table.index(node.polygon)
    }

    /// The attachment by which a node was reached, if it is the landing of a link.
    fn link_to<'a>(&self, graph: FilteredGraph<'a>, node: &Node) -> Option<&'a LinkAttachment> {
        let Via::Link(position) = node.via else { return None };
        let coord = self.index(&self.nodes[node.parent]).coord;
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
        let gate = |ends, node: &Node| {
            let area = self.table.polygons[node.polygon as usize].area;
            Gate::new(ends, self.index(node), graph.filter.cost(area))
        };
        let link = self.link_to(graph, &self.nodes[last]);
        let mut number = self.nodes[last].parent;
        let gates = &mut corridor.gates;
        gates.clear();
        gates.push(gate([link.map_or(self.goal.point, |it| it.point); 2], &self.nodes[number]));
        // Each node is crossed at the point that it slid to for its child.
        let mut crossing = match link {
            Some(link) => Slid::to_one(&self.nodes[number], self.offset(link.point)).0,
            None => self.nodes[last].approach.from,
        };
        while let node @ &Node { via: Via::Opening(ends), .. } = &self.nodes[number] {
            let tile = self.table.polygons[node.behind as usize].tile;
            let origin = self.table.tiles[tile as usize].origin;
            let mut gate = gate(ends.map(|end| origin + end.into()), node);
            gate.cross_near((crossing - node.approach.start).as_dvec2());
            gates.push(gate);
            crossing = node.approach.from;
            number = node.parent;
        }
        let first = &self.nodes[number];
        let landing = self.link_to(graph, first).and_then(|it| it.other.ok());
        gates.push(gate([landing.map_or(self.start, |(_, point)| point); 2], first));
        gates.reverse();
        (link, landing.map(|_| number))
    }
}

/// A node that has slid along its opening, to suit each of four points of its polygon.
struct Slid {
    points: Points,
    /// The costs of the ways to where it has slid, and of those on to the four points.
    costs: Vec4,
    totals: Vec4,
}

impl Slid {
    #[inline(always)]
    fn towards(node: &Node, onward: Points) -> Self {
        let Approach { from, cost, rate, start, run } = node.approach;
        let opening = Segments { start: Points::splat(start), run: Points::splat(run) };
        let (from, rates) = (Points::splat(from), [Vec4::splat(rate), Vec4::splat(node.rate)]);
        let points = rough_crossings(opening, [from, onward], rates, [0.0, RUNS]);
        let costs = cost + rate * from.distance(points);
        Self { points, costs, totals: costs + node.rate * points.distance(onward) }
    }

    /// Where a node slides to for one point, and the cost of the way to that point.
    fn to_one(node: &Node, onward: Vec2) -> (Vec2, f32) {
        let slid = Self::towards(node, Points::splat(onward));
        (slid.points.lane(0), slid.totals.x)
    }
}
