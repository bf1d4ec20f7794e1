//! Leads a corridor the other way round the vertices that its path touches.
//!
//! The path lies in both corridors, so a flip never makes it dearer. If the vertex is no corner of
//! a wall or of dearer ground, the path can then straighten.

use navtile_core::{Corner, Exit, Fine};

use super::corridor::{Bend, Gate};
use crate::graph::{FilteredGraph, Opening, PolygonIndex, PolygonView};

/// What came of one pass over a corridor.
#[derive(Default)]
pub struct Flips {
    pub has_flipped: bool,
    /// Whether ground of another cost than the path's lies at one of its vertices.
    pub met_other_costs: bool,
}

#[derive(Clone, Default)]
pub struct Flipper {
    /// The new corridor.
    gates: Vec<Gate>,
    /// The other way round one vertex.
    detour: Vec<Gate>,
}

impl Flipper {
    /// `bends` is a path through `gates`, and no longer indexes them afterwards.
    pub fn flip_all(
        &mut self,
        graph: FilteredGraph,
        gates: &mut Vec<Gate>,
        bends: &[Bend],
    ) -> Flips {
        let mut flips = Flips::default();
        self.gates.clear();
        // The gates before this one are in the new corridor.
        let mut done = 0;
        for bend in &bends[1..bends.len() - 1] {
            let (pivot, gate) = (bend.point, &gates[bend.gate]);
            let side = usize::from(gate.ends[1] == pivot);
            if gate.ends[side] != pivot || gate.is_settled[side] {
                continue;
            }
            let is_passed_at_pivot = |&position: &usize| {
                let gate = &gates[position];
                gate.ends[side] == pivot
                    && (gate.rate == gates[position - 1].rate || gate.crossing == pivot)
            };
            let first = (1..bend.gate).rev().take_while(is_passed_at_pivot).last();
            let last = (bend.gate + 1..gates.len() - 1).take_while(is_passed_at_pivot).last();
            let (first, last) = (first.unwrap_or(bend.gate), last.unwrap_or(bend.gate));
            if first < done {
                continue;
            }
            let ends = [&gates[first - 1], &gates[last]];
            if self.go_round(graph, ends, pivot, 1 - side, &mut flips) {
                gates[done..first].iter().for_each(|&gate| append(&mut self.gates, gate));
                self.detour.iter().for_each(|&gate| append(&mut self.gates, gate));
                done = last + 1;
                flips.has_flipped = true;
            } else {
                gates[first..=last].iter_mut().for_each(|gate| gate.is_settled[side] = true);
            }
        }
        if flips.has_flipped {
            gates[done..].iter().for_each(|&gate| append(&mut self.gates, gate));
            gates.clone_from(&self.gates);
        }
        flips
    }

    /// Lists the gates from the polygon beyond `from` to that beyond `to`, with `pivot` as their end
    /// on `side`. Tells whether there are such, with no wall and no dearer ground between them.
    fn go_round(
        &mut self,
        graph: FilteredGraph,
        [from, to]: [&Gate; 2],
        pivot: Fine,
        side: usize,
        flips: &mut Flips,
    ) -> bool {
        self.detour.clear();
        let mut polygon = graph.polygon(from.beyond);
        while polygon.index != to.beyond {
            let Some(opening) = opening_at(&polygon, pivot, side) else { return false };
            let beyond = graph.graph.polygon_near(&polygon, opening.beyond);
            let ends = opening.ends.map(|end| polygon.point(end));
            let mut gate = Gate::new(ends, beyond.index, graph.filter.cost(beyond.area()));
            if !graph.allows(&beyond) || self.has_entered(beyond.index) {
                return false;
            }
            flips.met_other_costs |= gate.rate != from.rate;
            if gate.rate > from.rate.max(to.rate) {
                return false;
            }
            gate.crossing = pivot;
            gate.is_settled[side] = true;
            self.detour.push(gate);
            polygon = beyond;
        }
        true
    }

    fn has_entered(&self, index: PolygonIndex) -> bool {
        self.detour.iter().any(|gate| gate.beyond == index)
    }
}

/// The opening of a polygon whose end on `side` is at `pivot`, unless a wall is known to end there.
#[inline]
fn opening_at(polygon: &PolygonView, pivot: Fine, side: usize) -> Option<Opening> {
    let is_at_pivot = |opening: &Opening| polygon.point(opening.ends[side]) == pivot;
    let Some(vertex) = polygon.edges.iter().position(|it| polygon.point(it.from) == pivot) else {
        // The vertex is a neighbour's, and lies within one of this polygon's portals.
        let portals =
            (0..polygon.edges.len()).filter(|&k| polygon.edges[k].exit() != Exit::Polygon);
        return portals.flat_map(|k| polygon.openings(k)).find(is_at_pivot);
    };
    if let Corner::Wall(_) = polygon.edges[vertex].corner() {
        return None;
    }
    polygon
        .openings(if side == 0 { vertex } else { polygon.previous_edge(vertex) })
        .find(is_at_pivot)
}

/// Adds a gate to a corridor. One that leads straight back cancels the last, unless the ground
/// between the two is cheaper.
#[inline]
fn append(gates: &mut Vec<Gate>, gate: Gate) {
    if let [.., before, last] = &gates[..]
        && before.beyond == gate.beyond
        && last.ends == [gate.ends[1], gate.ends[0]]
        && last.rate >= gate.rate
    {
        gates.pop();
    } else {
        gates.push(gate);
    }
}
