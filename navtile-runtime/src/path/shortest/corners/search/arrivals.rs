//! Queues the ways to each corner, settles them, and follows their edges and links.

use std::cmp::Reverse;

use super::{BACKWARD, CornerSearch, FORWARD, SPARE_RIVALS, TIE};
use crate::graph::{CornerGraph, FilteredGraph, LEFT, Offset, WallCorner, is_taut};
use crate::path::NONE;
use crate::path::shortest::corners::overlay::LinkEdge;
use crate::path::shortest::hops::Place;
use crate::path::shortest::tree::ROUNDING;

/// A way to a corner from one of the ends.
#[derive(Clone, Copy)]
pub struct Arrival {
    pub cost: f64,
    /// The offset from the point before it to its corner.
    pub leg: Offset,
    pub corner: u32,
    /// The arrival before it, unless it comes straight from the end.
    pub parent: u32,
    /// The position of the link that it comes by, if any.
    pub link: u32,
    /// The arrival that was settled at its corner before it.
    pub next: u32,
    /// Its number among the legs of the guide, if it is listed there.
    pub listed: u32,
    pub direction: u8,
}

impl Arrival {
    /// The arrival straight from an end.
    #[inline(always)]
    pub fn first(direction: usize, corner: u32, leg: Offset) -> Self {
        let direction = direction as u8;
        Self {
            cost: leg.length(),
            leg,
            corner,
            parent: NONE,
            link: NONE,
            next: NONE,
            listed: NONE,
            direction,
        }
    }

    /// Whether a taut path may go on from it, at the corner `at`, on foot in the direction `leaving`
    /// or else by a link.
    #[inline(always)]
    pub fn leads_on(&self, at: &WallCorner, leaving: Offset, is_by_link: bool) -> bool {
        if at.is_link_end() {
            return is_by_link || self.link != NONE;
        }
        let hands = at.hands(leaving);
        at.listed_hands(self.leg).any(|hand| hands[hand] && is_taut(hand, self.leg, leaving))
    }
}

/// What the search from one end knows of a corner. Unlike in plain A*, a corner may have several
/// settled arrivals, because each direction of arrival makes other edges taut.
#[derive(Clone, Copy, Default)]
pub struct Label {
    /// The search that wrote it. The label of any other search counts as blank.
    pub run: u16,
    /// Whether the arrival straight from the end has been offered.
    pub has_first: bool,
    /// The latest arrival that has left the queue. [`Arrival::next`] leads to the earlier ones.
    pub settled: u32,
    /// The least cost of an arrival that is known to be clear.
    pub cost: f64,
    /// The estimate of the cost from here to the other end, or NaN until it is needed.
    rest: f64,
}

impl CornerSearch {
    /// Whether another way to the same corner, at the cost `least`, rules out an arrival. On a pinch,
    /// one by a link may reach a side that the other cannot.
    #[inline(always)]
    fn is_dominated(&self, arrival: &Arrival, least: f64) -> bool {
        arrival.cost > least * (1.0 + 4.0 * TIE) + self.slack
            && !(self.overlay.has_pinches && arrival.link != NONE)
    }

    /// The arrivals that have been settled at a corner.
    #[inline(always)]
    pub fn settled(&self, corner: u32, direction: usize) -> impl Iterator<Item = &Arrival> {
        let label = &self.labels[corner as usize][direction];
        let first = self.arrivals.get(label.settled as usize).filter(|_| label.run == self.run);
        std::iter::successors(first, |it| self.arrivals.get(it.next as usize))
    }

    /// Queues an arrival, unless a cheaper one rules it out.
    #[inline(always)]
    pub(super) fn offer(&mut self, graph: &CornerGraph, arrival: Arrival) {
        let (Arrival { cost, corner, .. }, direction) = (arrival, usize::from(arrival.direction));
        let mut label = self.labels[corner as usize][direction];
        if label.run != self.run {
            label = Label {
                run: self.run,
                has_first: false,
                settled: NONE,
                cost: f64::INFINITY,
                rest: f64::NAN,
            };
        } else if self.is_dominated(&arrival, label.cost) {
            return;
        }
        let mut rest = label.rest;
        if rest.is_nan() {
            let targets = &self.scans[direction].objective.targets;
            rest = targets.of_place(&self.place(graph, corner), cost) - cost;
        }
        // With no scan, a first edge is not known to be clear until it leaves the queue.
        if !self.is_unscanned || arrival.parent != NONE {
            label = Label { cost: label.cost.min(cost), rest, ..label };
        }
        label.has_first |= arrival.parent == NONE;
        self.labels[corner as usize][direction] = label;
        let estimate = cost + rest;
        if estimate <= self.bound() {
            // The bits of a positive `f32` order as its value does. One less undoes any rounding up.
            let rank = (estimate as f32).to_bits().saturating_sub(1);
            self.open
                .push(Reverse(u64::from(rank) << 32 | u64::from(!(self.arrivals.len() as u32))));
            self.arrivals.push(arrival);
        }
    }

    #[inline(always)]
    fn place(&self, graph: &CornerGraph, corner: u32) -> Place {
        let (point, range) = match graph.corners.get(corner as usize) {
            Some(baked) => (baked.point, graph.range(corner)),
            None => {
                let added = corner as usize - graph.corners.len();
                (self.overlay.points[added], self.overlay.ranges[added])
            }
        };
        Place { centre: graph.origin + point.fine(), radius: 0.0, range }
    }

    /// Records an arrival that has left the queue, joins it to the other search, and offers the
    /// edges and links that no cheaper arrival at its corner has offered.
    #[inline]
    pub(super) fn settle(&mut self, graph: &CornerGraph, real: FilteredGraph, index: u32) {
        let arrival @ Arrival { cost, corner, leg, .. } = self.arrivals[index as usize];
        let direction = usize::from(arrival.direction);
        let label = self.labels[corner as usize][direction];
        if self.is_dominated(&arrival, label.cost) {
            return;
        }
        let at = self.overlay.corner(graph, corner);
        // For each hand, `earlier` gets the leg of the settled arrival that is no dearer and has
        // taken the most of its edges. The end of a link has no hands, so there the two entries
        // tell whether such an arrival has come on foot, and whether one has come by a link.
        let (mut earlier, mut is_reopened): ([Option<Offset>; 2], _) = ([None; 2], false);
        let from = |it: &Arrival| self.arrivals.get(it.parent as usize).map(|it| it.corner);
        for rival in self.settled(corner, direction) {
            if rival.cost > cost * (1.0 + ROUNDING) {
                is_reopened = true;
            } else if (rival.leg, rival.link) == (leg, arrival.link)
                && from(rival) == from(&arrival)
            {
                return;
            } else if at.is_link_end() {
                earlier[usize::from(rival.link != NONE)] = Some(leg);
            } else {
                for hand in at.listed_hands(rival.leg) {
                    let best = earlier[hand].filter(|&it| is_taut(hand, it, rival.leg));
                    earlier[hand] = best.or(Some(rival.leg));
                }
            }
        }
        if self.is_unscanned
            && arrival.parent == NONE
            && !self.is_in_sight(graph, direction, corner)
        {
            return;
        }
        self.spare_rivals += if label.settled == NONE { 1 } else { -2 };
        if self.spare_rivals < 0 {
            self.spare_rivals = SPARE_RIVALS;
            self.slack /= 2.0;
        }
        self.reopened += usize::from(is_reopened);
        self.arrivals[index as usize].next = label.settled;
        self.labels[corner as usize][direction] =
            Label { settled: index, cost: cost.min(label.cost), ..label };
        self.meet_at(&at, index);

        if !at.is_link_end() {
            for hand in at.listed_hands(leg) {
                self.expand(graph, index, at.point, hand, leg, earlier[hand]);
            }
        } else if direction == FORWARD {
            let [on_foot, by_link] = earlier.map(|it| it.is_some());
            if !on_foot && !by_link {
                self.take_links(graph, real, index, at.point);
            }
            // A taut path does not bend on foot at the end of a link, so only a landing walks on.
            if arrival.link != NONE && !by_link {
                self.expand(graph, index, at.point, LEFT, Offset(0, 0), None);
            }
        }
    }

    /// Offers the edges on one hand of an arrival's corner that are taut after `leg`, apart from
    /// those that are so after an `earlier` leg.
    #[inline(always)]
    fn expand(
        &mut self,
        graph: &CornerGraph,
        parent: u32,
        point: Offset,
        hand: usize,
        leg: Offset,
        earlier: Option<Offset>,
    ) {
        let arrival @ Arrival { cost, corner, .. } = self.arrivals[parent as usize];
        let (side, is_baked) =
            (2 * corner as usize + hand, (corner as usize) < graph.corners.len());
        let is_new = |way| earlier.is_none_or(|it| !is_taut(hand, it, way));
        let step = |corner, leg: Offset| Arrival {
            cost: cost + leg.length(),
            leg,
            corner,
            parent,
            link: NONE,
            ..arrival
        };
        if usize::from(arrival.direction) == BACKWARD {
            for (_, to) in graph.outward_edges(corner, hand, leg) {
                let way = point.to(graph.corners[to as usize].point);
                if is_new(way) {
                    self.offer(graph, step(to, way));
                }
            }
            return;
        }
        for &to in if is_baked { graph.live_edges.get(side) } else { &[] }.iter().rev() {
            let way = point.to(graph.corners[to as usize].point);
            if !is_taut(hand, leg, way) {
                break;
            }
            if is_new(way) {
                self.offer(graph, step(to, way));
            }
        }
        for position in 0..self.overlay.edges(side).len() {
            let to = self.overlay.edges(side)[position];
            let way = point.to(self.overlay.corner(graph, to).point);
            if is_taut(hand, leg, way) && is_new(way) {
                self.offer(graph, step(to, way));
            }
        }
    }

    /// Offers the far ends of the links that start at an arrival's corner.
    fn take_links(&mut self, graph: &CornerGraph, real: FilteredGraph, parent: u32, point: Offset) {
        let arrival = self.arrivals[parent as usize];
        for position in self.overlay.links_from(arrival.corner) {
            let LinkEdge { id, corners: [_, corner], cost, area, .. } =
                self.overlay.links[position];
            if real.allows_link(id, area) {
                let (leg, link) =
                    (point.to(self.overlay.corner(graph, corner).point), position as u32);
                self.offer(
                    graph,
                    Arrival { cost: arrival.cost + cost, leg, corner, parent, link, ..arrival },
                );
            }
        }
    }

    /// Joins an arrival that has just been settled to those from the other end.
    #[inline(always)]
    fn meet_at(&mut self, at: &WallCorner, index: u32) {
        let Arrival { corner, direction, .. } = self.arrivals[index as usize];
        let other = self.labels[corner as usize][1 - usize::from(direction)];
        let mut next = if other.run == self.run { other.settled } else { NONE };
        while let Some(&Arrival { next: earlier, .. }) = self.arrivals.get(next as usize) {
            let pair =
                if usize::from(direction) == FORWARD { [index, next] } else { [next, index] };
            let [forward, backward] = pair.map(|it| &self.arrivals[it as usize]);
            if forward.leads_on(at, backward.leg.reversed(), false) {
                self.meet(pair, forward.cost + backward.cost);
            }
            next = earlier;
        }
    }

    /// Records a whole path, as its last arrivals from the start and from the goal.
    pub(super) fn meet(&mut self, pair: [u32; 2], cost: f64) {
        self.best = self.best.min(cost);
        self.meetings.extend((cost <= self.bound()).then_some((pair, cost)));
    }
}
