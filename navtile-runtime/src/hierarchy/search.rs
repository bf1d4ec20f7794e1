//! A* over a few points of each door. A leg costs its straight line and its doors' detour.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use navtile_core::{Fine, TileCoord};
use rustc_hash::FxHashMap;

use super::atlas::{Anchor, Atlas, Cover};
use super::{Exit, RouteError, Step};
use crate::graph::OffMeshId;
use crate::hierarchy::summary::Summary;
use crate::mesh::Mesh;

/// A door as wide as its tile has this many gaps between its points.
const GAPS_PER_SIDE: i64 = 4;
/// With more shortcuts than this, the estimate takes one to be at hand everywhere.
const MAX_SHORTCUTS: usize = 64;
/// The first node stands for every anchor of the goal.
const GOAL: usize = 0;

pub enum Ending {
    /// With the cost in sub-steps.
    Found(Vec<Step>, f64),
    Exhausted,
    OverBudget,
}

/// What a node lies on, or what the way to it leaves a tile by.
#[derive(Clone, Copy)]
enum Spot {
    Door(u32),
    /// An index into the search's anchors.
    Anchor(u32),
}

/// A point at which a way enters a tile.
#[derive(Clone, Copy)]
struct Node {
    point: Fine,
    coord: TileCoord,
    spot: Spot,
    cost: f64,
    is_closed: bool,
    parent: Option<(u32, Spot)>,
}

/// The doors of one tile, with the nodes of each.
struct Page {
    summary: Arc<Summary>,
    nodes: Vec<Range<usize>>,
}

/// A way out of a tile other than a door: the goal or an off-mesh link.
struct Jump {
    anchor: u32,
    cost: f64,
    to: Range<usize>,
}

pub struct Search<'a> {
    atlas: &'a mut Atlas,
    mesh: &'a Mesh,
    goals: &'a [Anchor],
    /// Whether links are taken against their direction.
    is_reversed: bool,
    weight: f64,
    nodes: Vec<Node>,
    anchors: Vec<(Anchor, Option<OffMeshId>)>,
    pages: FxHashMap<TileCoord, Rc<Page>>,
    jumps: FxHashMap<TileCoord, Rc<[Jump]>>,
    /// The bits of an estimate, which order as it does.
    open: BinaryHeap<Reverse<(u64, usize)>>,
    /// The least that a way costs from entering its last shortcut on.
    tail: f64,
}

impl<'a> Search<'a> {
    /// There is at least one goal, and all are at one point. `weight` scales the estimate.
    pub fn new(
        atlas: &'a mut Atlas,
        mesh: &'a Mesh,
        goals: &'a [Anchor],
        is_reversed: bool,
        weight: f64,
    ) -> Self {
        let tails = mesh.graph.off_mesh.shortcuts().iter().flat_map(|link| {
            link.points.map(|end| link.cost.unwrap_or(0.0) + end.distance(goals[0].point))
        });
        let tail = tails.fold(f64::INFINITY, f64::min);
        let (nodes, anchors, pages, jumps, open) = Default::default();
        Self { atlas, mesh, goals, is_reversed, weight, nodes, anchors, pages, jumps, open, tail }
    }

    /// Expands at most `budget` nodes.
    pub fn run(mut self, starts: &[Anchor], mut budget: usize) -> Result<Ending, RouteError> {
        self.add_anchors(&self.goals[..1]);
        self.add_anchors(starts).for_each(|node| self.relax(node, 0.0, None));
        while let Some(Reverse((_, node))) = self.open.pop() {
            if node == GOAL {
                return Ok(Ending::Found(self.steps(), self.nodes[GOAL].cost));
            }
            if !std::mem::replace(&mut self.nodes[node].is_closed, true) {
                let Some(left) = budget.checked_sub(1) else { return Ok(Ending::OverBudget) };
                budget = left;
                self.expand(node)?;
            }
        }
        Ok(Ending::Exhausted)
    }

    fn expand(&mut self, index: usize) -> Result<(), RouteError> {
        let Node { point, coord, spot, cost, .. } = self.nodes[index];
        let (page, width) = (self.page(coord)?, self.mesh.settings().fine_span() as f64);
        let (summary, from) = (&page.summary, |by| Some((index as u32, by)));
        let component = match spot {
            Spot::Door(door) => summary.doors[door as usize].component,
            Spot::Anchor(anchor) => self.anchor(anchor).component,
        };
        for (j, door) in summary.doors.iter().enumerate().filter(|it| it.1.component == component) {
            let detour = match spot {
                Spot::Door(i) if i as usize == j => continue,
                Spot::Door(i) => summary.detour(i as usize, j) * width,
                Spot::Anchor(anchor) => self.anchor(anchor).detours[j],
            };
            let beyond = self.page(coord.neighbour(door.side))?;
            let twin = beyond.summary.first(door.side.opposite()) + j - summary.first(door.side);
            for node in beyond.nodes.get(twin).cloned().unwrap_or_default() {
                let cost = cost + detour + point.distance(self.nodes[node].point);
                self.relax(node, cost, from(Spot::Door(j as u32)));
            }
        }
        for jump in self.jumps(coord)?.iter() {
            let anchor = self.anchor(jump.anchor);
            if anchor.component == component {
                let detour =
                    if let Spot::Door(i) = spot { anchor.detours[i as usize] } else { 0.0 };
                let cost = cost + detour + point.distance(anchor.point) + jump.cost;
                jump.to
                    .clone()
                    .for_each(|to| self.relax(to, cost, from(Spot::Anchor(jump.anchor))));
            }
        }
        Ok(())
    }

    fn relax(&mut self, index: usize, cost: f64, parent: Option<(u32, Spot)>) {
        let node = &mut self.nodes[index];
        if cost < node.cost && !node.is_closed {
            (node.cost, node.parent) = (cost, parent);
            let point = node.point;
            let total = cost + self.weight * self.estimate(point);
            self.open.push(Reverse((total.to_bits(), index)));
        }
    }

    fn estimate(&self, point: Fine) -> f64 {
        let straight = point.distance(self.goals[0].point);
        let shortcuts = self.mesh.graph.off_mesh.shortcuts();
        if straight <= self.tail || shortcuts.len() > MAX_SHORTCUTS {
            return straight.min(self.tail);
        }
        let ends = shortcuts.iter().flat_map(|link| link.points);
        ends.map(|end| point.distance(end) + self.tail).fold(straight, f64::min)
    }

    fn anchor(&self, index: u32) -> &Anchor {
        &self.anchors[index as usize].0
    }

    fn add_node(&mut self, point: Fine, coord: TileCoord, spot: Spot) {
        let (cost, is_closed, parent) = (f64::INFINITY, false, None);
        self.nodes.push(Node { point, coord, spot, cost, is_closed, parent });
    }

    fn add_anchors(&mut self, anchors: &[Anchor]) -> Range<usize> {
        for anchor in anchors {
            self.add_node(anchor.point, anchor.coord, Spot::Anchor(self.anchors.len() as u32));
            self.anchors.push((anchor.clone(), None));
        }
        self.nodes.len() - anchors.len()..self.nodes.len()
    }

    fn page(&mut self, coord: TileCoord) -> Result<Rc<Page>, RouteError> {
        if let Some(page) = self.pages.get(&coord) {
            return Ok(Rc::clone(page));
        }
        let (summary, settings) = (self.atlas.summary(self.mesh, coord)?, self.mesh.settings());
        let (mut nodes, span) = (Vec::new(), i64::from(settings.span()));
        for (door, number) in summary.doors.iter().zip(0..) {
            let (steps, first) = (i64::from(door.high - door.low), self.nodes.len());
            let gaps = (steps * GAPS_PER_SIDE + span / 2) / span;
            for k in 0..=gaps {
                // The outer points keep half a step from the ends, where other floor may touch.
                let offset = (steps - 1) * Fine::PER_STEP * (2 * k - gaps) / (2 * gaps).max(1);
                let point = door.point(settings, coord, door.middle() + offset);
                self.add_node(point, coord, Spot::Door(number));
            }
            nodes.push(first..self.nodes.len());
        }
        Ok(Rc::clone(self.pages.entry(coord).or_insert(Rc::new(Page { summary, nodes }))))
    }

    fn jumps(&mut self, coord: TileCoord) -> Result<Rc<[Jump]>, RouteError> {
        if let Some(jumps) = self.jumps.get(&coord) {
            return Ok(Rc::clone(jumps));
        }
        let mut jumps = Vec::new();
        let mut add = |search: &mut Self, from: &[Anchor], link, cost, to: Range<usize>| {
            for anchor in from.iter().filter(|anchor| anchor.coord == coord) {
                jumps.push(Jump { anchor: search.anchors.len() as u32, cost, to: to.clone() });
                search.anchors.push((anchor.clone(), link));
            }
        };
        add(self, self.goals, None, 0.0, GOAL..GOAL + 1);
        for it in self.mesh.graph.off_mesh.near(coord) {
            let ends = [it.link.from, it.link.to].map(|end| self.atlas.anchors(self.mesh, end));
            let [a, b] = ends;
            let (a, b) = if self.is_reversed { (b?, a?) } else { (a?, b?) };
            let cost = it.cost.unwrap_or_else(|| it.points[0].distance(it.points[1]));
            for (from, to) in [(&a, &b), (&b, &a)].into_iter().take(1 + it.link.two_way as usize) {
                let to = self.add_anchors(to);
                add(self, from, Some(it.id), cost, to);
            }
        }
        Ok(Rc::clone(self.jumps.entry(coord).or_insert(jumps.into())))
    }

    fn steps(&self) -> Vec<Step> {
        let (mut steps, mut node) = (Vec::new(), &self.nodes[GOAL]);
        while let Some((parent, by)) = node.parent {
            let parent = &self.nodes[parent as usize];
            let coord = parent.coord;
            let exit = match by {
                Spot::Door(door) => {
                    let door = self.pages[&coord].summary.doors[door as usize];
                    let local = node.point - self.mesh.settings().origin(coord);
                    Exit::Door(door, if door.side.runs_along_z() { local.z } else { local.x })
                }
                Spot::Anchor(anchor) => {
                    Exit::Point(self.anchor(anchor).position, self.anchors[anchor as usize].1)
                }
            };
            steps.push(Step { coord, exit, cover: Cover::of(self.mesh, [coord]) });
            node = parent;
        }
        steps.reverse();
        steps
    }
}
