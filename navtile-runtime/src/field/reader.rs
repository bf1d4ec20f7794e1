//! Reads one path out of a field.
//!
//! On ground of one cost its corners are a chain of the tree. Where the cost changes, the tree has
//! only rough crossings, so the path's corridor is read back and finished as the weighted search's is.

use navtile_core::{Corner, Fine};

use super::search::Search;
use super::targets::Targets;
use super::tree::{Kind, Node};
use super::windows::Way;
use crate::graph::{FilteredGraph, LinkAttachment, PolygonIndex};
use crate::path::{Bend, Corridor, Finish, Gate, Margins, Path, Tracer, Waypoint, is_straight};

/// A ray crosses about this many polygons in the time of one step.
const POLYGONS_PER_STEP: usize = 4;

/// Aiming at a range from one corner takes about this many steps.
const STEPS_PER_AIM: usize = 3;

/// A point that has a path, and how that begins.
#[derive(Clone, Copy)]
pub struct Start {
    pub point: Fine,
    pub polygon: PolygonIndex,
    pub way: Way,
}

/// What a path is read from.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub graph: FilteredGraph<'a>,
    pub search: &'a Search,
    pub targets: &'a Targets,
}

impl Source<'_> {
    pub fn rate(self, index: PolygonIndex) -> f64 {
        self.graph.filter.cost(self.graph.polygon(index).area())
    }

    /// A point of a path that was not read from gates.
    pub fn bend(self, point: Fine, index: PolygonIndex) -> Bend {
        Bend { point, index, rate: self.rate(index), gate: 0 }
    }
}

#[derive(Clone, Default)]
pub struct Reader {
    pub path: Path,
    pub steps: usize,
    /// Its best path is the walk that is being read: the part of the path up to a link or the goal.
    walk: Corridor,
    margins: Margins,
    waypoints: Vec<Waypoint>,
    /// The cost of the waypoints, in sub-steps.
    cost: f64,
    tracer: Tracer,
}

impl Reader {
    /// Makes the path of one point, for a start that lies within the range of this number.
    pub fn stay(&mut self, source: Source, point: Fine, index: PolygonIndex, goal: usize) -> bool {
        self.waypoints.push(Waypoint { point, index, link: None });
        self.path.goal = goal;
        self.trace(source)
    }

    /// Makes the path from a start, and tells whether it could.
    pub fn read(&mut self, source: Source, start: Start) -> bool {
        let mut chain = source.search.tree.chain(start.way.leg.to);
        if chain.all(|node| node.kind != Kind::Border) {
            self.read_chain(source, start);
            if self.trace(source) {
                return true;
            }
        }
        // A corridor that winds round a point on several storeys can mislead a funnel.
        [Finish::Refined, Finish::Rough].into_iter().any(|finish| {
            self.read_gates(source, start, finish);
            self.trace(source)
        })
    }

    /// Makes the path out of the waypoints, which it uses up, unless a leg is blocked.
    fn trace(&mut self, Source { graph, targets, .. }: Source) -> bool {
        self.waypoints.reverse();
        let is_clear = self.tracer.trace(graph, &self.waypoints, &mut self.path).is_some();
        self.steps += self.waypoints.len() + self.path.corridor().len() / POLYGONS_PER_STEP;
        self.waypoints.clear();
        self.path.cost = graph.settings.length_to_world(std::mem::take(&mut self.cost));
        self.path.range = targets.range(self.path.goal);
        is_clear
    }

    fn read_chain(&mut self, source: Source, start: Start) {
        let are_costs_uniform = source.graph.costs().are_uniform();
        self.walk.best.clear();
        self.walk.best.push(source.bend(start.point, start.polygon));
        for node in source.search.tree.chain(start.way.leg.to) {
            let Some(&first) = self.walk.best.first() else {
                self.walk.best.push(source.bend(node.point, node.polygon));
                continue;
            };
            self.go_on_to(source.graph, Bend { point: node.point, index: node.polygon, ..first });
            if node.kind != Kind::Turn {
                self.cost += self.walk.cost();
                if !are_costs_uniform {
                    self.cost += self.margins.keep_off_borders(source.graph, &mut self.walk.best);
                }
                self.end_walk(source, node);
            }
        }
    }

    /// Adds a point to a walk on ground of one cost, and drops the corners before it that nothing
    /// calls for. A funnel turns at such a vertex if the search has lost the way round its other side.
    fn go_on_to(&mut self, graph: FilteredGraph, next: Bend) {
        while let [.., before, last] = &self.walk.best[..]
            && (is_straight([before.point, last.point, next.point])
                || !is_at_wall(graph, last)
                    && self.margins.cost_of_leg(graph, before, &next)
                        == Some(before.cost_to(next.point)))
        {
            self.walk.best.pop();
        }
        self.walk.best.push(next);
    }

    /// Goes from window to window, always by the cheapest of those that are older.
    fn read_gates(&mut self, source: Source, start: Start, finish: Finish) {
        let Source { graph, search: Search { tree, windows, .. }, .. } = source;
        let least = graph.costs().least;
        let gate = |ends, index| Gate::new(ends, index, source.rate(index));
        let Start { mut point, polygon, mut way } = start;
        self.walk.gates.clear();
        self.walk.gates.push(gate([point; 2], polygon));
        loop {
            self.steps += 1;
            let (window, next) = (&windows.all[way.window as usize], &tree[way.leg.to]);
            let passed = if !window.is_point() {
                let [left, right] = window.funnel.map(|end| tree[end].point);
                let mut passed = gate([right, left], windows.polygon(window.behind));
                passed.cross_on_line([point, next.point]);
                passed
            } else if next.kind == Kind::Border {
                let (own, beyond) = (graph.polygon(window.polygon), windows.polygon(window.behind));
                let opening = (own.neighbours())
                    .find(|it| it.beyond == beyond && it.touches(&own, next.point))
                    .expect("an opening leads both ways");
                let ends = opening.ends.map(|end| own.point(end));
                Gate { crossing: next.point, ..gate(ends, beyond) }
            } else {
                self.walk.gates.push(gate([next.point; 2], window.polygon));
                self.cost += self.walk.finish(graph, &mut self.margins, least, finish).cost;
                self.end_walk(source, next);
                if next.kind == Kind::Goal {
                    return;
                }
                self.walk.gates.clear();
                gate([tree[next.parent].point; 2], tree[next.parent].polygon)
            };
            self.walk.gates.push(passed);
            point = passed.crossing;
            way = (windows.best(tree, window.behind, point, passed.rate, way.window))
                .expect("a window is made from an older one");
        }
    }

    /// Moves the walk that ends at `last` to the waypoints.
    fn end_walk(&mut self, source: Source, last: &Node) {
        let link = source.search.tree.link_from(source.graph, last);
        match link {
            Some(LinkAttachment { cost, link, .. }) => {
                self.cost += cost * source.graph.filter.cost(link.link.area);
            }
            None => {
                self.path.goal = last.goal as usize;
                self.aim_end(source);
            }
        }
        let end = self.walk.best.pop().expect("a walk has two ends");
        let turns = self.walk.best.drain(..);
        let waypoint = |it: Bend| Waypoint { point: it.point, index: it.index, link: None };
        self.waypoints.extend(turns.map(waypoint));
        // Only the takeoff's own polygon is sure to have the link.
        let index = if link.is_some() { last.polygon } else { end.index };
        self.waypoints.push(Waypoint { index, link: link.map(|it| it.link.id), ..waypoint(end) });
    }

    /// Moves the end of a walk to the point of its range that is nearest to the last corner, or to an
    /// earlier one, for as long as that is cheaper.
    fn aim_end(&mut self, Source { graph, targets, .. }: Source) {
        let bends = &mut self.walk.best;
        for from in (0..bends.len() - 1).rev() {
            let ends = [&bends[from], &bends[bends.len() - 1]];
            let Some((end, cost)) = targets.aim(graph, &mut self.margins, self.path.goal, ends)
            else {
                return;
            };
            self.steps += STEPS_PER_AIM;
            let legs = bends[from..].windows(2).map(|leg| {
                let traced = self.margins.cost_of_leg(graph, &leg[0], &leg[1]);
                traced.unwrap_or_else(|| leg[0].cost_to(leg[1].point))
            });
            let saving = legs.sum::<f64>() - cost;
            if saving < 0.0 {
                return;
            }
            self.cost = (self.cost - saving).max(0.0);
            bends.truncate(from + 1);
            bends.push(end);
        }
    }
}

/// Whether a bend is known to be at the corner of a wall.
fn is_at_wall(graph: FilteredGraph, bend: &Bend) -> bool {
    let polygon = graph.polygon(bend.index);
    (polygon.edges.iter())
        .any(|it| polygon.point(it.from) == bend.point && matches!(it.corner(), Corner::Wall(_)))
}
