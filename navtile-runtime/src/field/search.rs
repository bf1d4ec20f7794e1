//! Spreads windows from the goals, backwards along every way that an agent could come.
//!
//! A window's costs are exact for the paths that pass each obstacle on the side that it did. An
//! opening keeps every window that is the cheapest at one of its ends or at its middle, so a way is
//! lost only where it wins between those points alone, and then it wins by little.

use navtile_core::{Exit, Fine};

use super::focus::Focus;
use super::tree::{Funnel, Kind, Leg, Node, Tree};
use super::windows::{NONE, Window, Windows};
use crate::graph::{FilteredGraph, PolygonView};
use crate::open_list::OpenList;

/// A way must save this share of the cost to count as cheaper, since sums of legs are rounded.
const ROUNDING: f64 = 1e-10;

/// An opening to ground of another cost is crossed at its ends and at points between them, which
/// divide one that is a tile long into this many parts.
const BORDER_PARTS: f64 = 8.0;

#[inline]
fn is_cheaper(cost: f64, than: f64) -> bool {
    cost * (1.0 + ROUNDING) < than
}

#[derive(Clone, Default)]
pub struct Search {
    pub tree: Tree,
    pub windows: Windows,
    pub focus: Focus,
    open: OpenList<u32>,
    pub steps: usize,
}

/// A window that is being expanded.
struct Expansion<'a> {
    window: Window,
    polygon: PolygonView<'a>,
    rate: f64,
}

impl Search {
    pub fn clear(&mut self) {
        self.tree.clear();
        self.windows.clear();
        self.focus = Focus::default();
        self.open.clear();
        self.steps = 0;
    }

    /// The priority of the next window, if any is left.
    pub fn front(&self) -> Option<f64> {
        self.open.least()
    }

    /// Turns the search towards a point, as well as those that it has been turned to before.
    pub fn head_for(&mut self, graph: FilteredGraph, point: Fine) {
        if self.focus.include(graph, point) {
            let mut open = std::mem::take(&mut self.open);
            open.reorder(|&number| self.priority(&self.windows.all[number as usize]));
            self.steps += open.len() / 2;
            self.open = open;
        }
    }

    /// Expands windows until none is left or [`Self::steps`] has come to `until`.
    pub fn run(&mut self, graph: FilteredGraph, until: usize) {
        while self.steps < until
            && let Some((_, number)) = self.open.pop()
        {
            self.steps += 1;
            let window = &mut self.windows.all[number as usize];
            if std::mem::take(&mut window.is_open) {
                let (window, polygon) = (*window, graph.polygon(window.polygon));
                let rate = graph.filter.cost(polygon.area());
                self.expand(graph, &Expansion { window, polygon, rate });
            }
        }
    }

    #[inline]
    fn priority(&self, window: &Window) -> f64 {
        let [right, left] = window.funnel.map(|end| self.tree[end].point);
        let at = |sample: usize, point| window.costs[sample] + self.focus.estimate(point);
        at(0, right).min(at(1, middle(right, left))).min(at(2, left))
    }

    fn expand(&mut self, graph: FilteredGraph, from: &Expansion) {
        let Expansion { window, polygon, rate } = from;
        if window.is_point() && self.is_beaten(&self.tree[window.funnel[0]], window.row, *rate) {
            return;
        }
        // Neighbouring openings share the node between them, which is how halves know each other.
        let (mut first, mut latest) = (None, None);
        for opening in polygon.neighbours() {
            let beyond = graph.graph.polygon_near(polygon, opening.beyond);
            let row = match opening.beyond.coord == polygon.index.coord {
                true => window.row - polygon.index.number + opening.beyond.number,
                false => self.windows.row(&beyond),
            };
            if (row == window.behind && !window.is_point()) || !graph.allows(&beyond) {
                continue;
            }
            self.steps += 1;
            let ends = opening.ends.map(|end| polygon.point(end));
            let beyond_rate = graph.filter.cost(beyond.area());
            if beyond_rate != *rate {
                if self.may_win(from, ends, row, beyond_rate) {
                    self.cross_border(graph, from, ends, &beyond);
                }
                continue;
            }
            let right = self.turn(from, ends[0], latest);
            let mut funnel = [right, self.turn(from, ends[1], first)];
            first = first.or(Some(right));
            latest = Some(funnel[1]);
            self.tree.hinge_if_edge_on(&mut funnel);
            let new = Window {
                funnel,
                costs: self.costs(funnel, *rate),
                polygon: beyond.index,
                row,
                behind: window.row,
                older: NONE,
                is_open: leads_on(graph, &beyond),
            };
            self.offer(new);
        }
        if !graph.off_mesh.is_empty() {
            self.follow_links(graph, from);
        }
    }

    /// The node at a point of the polygon that is being expanded. It may be the `known` one.
    #[inline]
    fn turn(&mut self, from: &Expansion, point: Fine, known: Option<u32>) -> u32 {
        known
            .filter(|&it| self.tree[it].point == point)
            .unwrap_or_else(|| self.tree.turn(point, from.polygon.index, self.leg(from, point)))
    }

    #[inline]
    fn leg(&self, from: &Expansion, point: Fine) -> Leg {
        self.tree.leg(from.window.funnel, point, from.rate)
    }

    #[inline]
    fn costs(&self, funnel: Funnel, rate: f64) -> [f64; 3] {
        let [right, left] = funnel.map(|end| &self.tree[end]);
        [right.cost, self.tree.leg(funnel, middle(right.point, left.point), rate).cost, left.cost]
    }

    /// Adds a window through an opening, if it is the cheapest somewhere or completes another.
    #[inline]
    fn offer(&mut self, mut new: Window) {
        let ends = new.funnel.map(|end| self.tree[end].point);
        let mut least = [f64::INFINITY; 3];
        let (mut next, mut replaces) = (self.windows.newest(new.row), false);
        while let Some(old) = self.windows.all.get_mut(next as usize) {
            next = old.older;
            if old.behind != new.behind || old.funnel.map(|end| self.tree[end].point) != ends {
                continue;
            }
            let (funnel, costs) = (old.funnel, old.costs);
            let wins = |a: &[f64; 3], b: &[f64; 3], sample: usize| is_cheaper(a[sample], b[sample]);
            let halves = match [0, 2].map(|end| wins(&new.costs, &costs, end)) {
                [true, false] if wins(&costs, &new.costs, 2) => Some([new.funnel, funnel]),
                [false, true] if wins(&costs, &new.costs, 0) => Some([funnel, new.funnel]),
                _ => None,
            };
            let whole = halves.filter(|&[right, left]| self.tree.are_halves(right, left));
            if let Some([[right, _], [_, left]]) = whole {
                new.funnel = [right, left];
                new.costs = [0, 1, 2].map(|sample| costs[sample].min(new.costs[sample]));
            }
            let is_outdone = (0..3).all(|sample| !wins(&costs, &new.costs, sample))
                && (0..3).any(|sample| wins(&new.costs, &costs, sample));
            replaces |= is_outdone && std::mem::take(&mut old.is_open);
            least = [0, 1, 2].map(|sample| least[sample].min(costs[sample]));
        }
        // A way that comes through the same opening from the other side competes as well.
        for (_, old) in self.windows.of(new.behind).filter(|it| it.1.behind == new.row) {
            if old.funnel.map(|end| self.tree[end].point) == [ends[1], ends[0]] {
                least = [0, 1, 2].map(|sample| least[sample].min(old.costs[2 - sample]));
            }
        }
        if replaces || (0..3).any(|sample| is_cheaper(new.costs[sample], least[sample])) {
            self.push(new);
        }
    }

    #[inline]
    fn push(&mut self, window: Window) {
        let number = self.windows.push(window);
        if window.is_open {
            self.open.push(self.priority(&window), number);
        }
    }

    /// Adds a window that spreads from one point, unless the polygon has as cheap a way to there.
    pub fn offer_point(&mut self, graph: FilteredGraph, node: Node, behind: u32) {
        self.steps += 1;
        let polygon = graph.polygon(node.polygon);
        let (row, rate) = (self.windows.row(&polygon), graph.filter.cost(polygon.area()));
        let best = self.windows.best(&self.tree, row, node.point, rate, NONE);
        if best.is_none_or(|best| is_cheaper(node.cost, best.leg.cost)) {
            let (funnel, costs) = ([self.tree.push(node); 2], [node.cost; 3]);
            let polygon = node.polygon;
            self.push(Window { funnel, costs, polygon, row, behind, older: NONE, is_open: true });
        }
    }

    /// Whether a cheaper way to a node has come to its polygon since the node did.
    fn is_beaten(&self, node: &Node, row: u32, rate: f64) -> bool {
        let best = self.windows.best(&self.tree, row, node.point, rate, NONE);
        best.is_some_and(|best| is_cheaper(best.leg.cost, node.cost))
    }

    /// Whether a window can be the cheapest anywhere on an opening to the polygon of `row`, where a
    /// sub-step costs `rate`. No cost changes along the opening by more than its ground's rate.
    #[inline]
    fn may_win(&self, from: &Expansion, [right, left]: [Fine; 2], row: u32, rate: f64) -> bool {
        let point = middle(right, left);
        let least = self.leg(from, point).cost - (from.rate + rate) * point.distance(right);
        self.windows.of(row).all(|(_, it)| least < self.tree.leg(it.funnel, point, rate).cost)
    }

    /// Goes on into ground of another cost. Paths bend there, so no funnel can reach across.
    fn cross_border(
        &mut self,
        graph: FilteredGraph,
        from: &Expansion,
        [right, left]: [Fine; 2],
        beyond: &PolygonView,
    ) {
        let share_of_tile = right.distance(left) / graph.settings.fine_span() as f64;
        let parts = (BORDER_PARTS * share_of_tile) as i64 + 2;
        // The ends are whole steps apart, so each of these notches lies exactly on the opening.
        let notch = Fine::new((left - right).x / Fine::PER_STEP, (left - right).z / Fine::PER_STEP);
        for notches in (0..=parts).map(|part| part * Fine::PER_STEP / parts) {
            let point = right + Fine::new(notch.x * notches, notch.z * notches);
            let node = self.tree.node(point, beyond.index, self.leg(from, point), Kind::Border);
            self.offer_point(graph, node, from.window.row);
        }
    }

    /// Goes back along each link that lands on the polygon.
    fn follow_links(&mut self, graph: FilteredGraph, from: &Expansion) {
        for (position, attachment) in graph.off_mesh.attachments_on(from.polygon.index) {
            let Some((polygon, point)) = attachment.entrance(graph) else { continue };
            let walk = self.leg(from, attachment.point);
            let landing = self.tree.node(attachment.point, from.polygon.index, walk, Kind::Turn);
            let cost = walk.cost + attachment.cost * graph.filter.cost(attachment.link.link.area);
            let leg = Leg { to: self.tree.push(landing), cost };
            let takeoff = self.tree.node(point, polygon, leg, Kind::Takeoff(position as u32));
            self.offer_point(graph, takeoff, from.window.row);
        }
    }
}

#[inline]
fn middle(a: Fine, b: Fine) -> Fine {
    a + Fine::new((b.x - a.x) / 2, (b.z - a.z) / 2)
}

/// Whether a polygon may have another way out than the opening that it was entered by.
#[inline]
fn leads_on(graph: FilteredGraph, polygon: &PolygonView) -> bool {
    let ways = polygon.edges.iter().map(|edge| match edge.exit() {
        Exit::Wall => 0,
        Exit::Polygon => 1,
        Exit::Cut | Exit::Portal(_) => 2,
    });
    ways.sum::<u32>() > 1 || graph.off_mesh.attachments_on(polygon.index).next().is_some()
}
