//! Labels both sides of every fragment by winding numbers, in one sweep towards higher x.
//!
//! The sweep visits points in their order, so it leans a little: an upright fragment counts as the
//! steepest, with its left side "above".

use super::snap::{Fragment, Snapped};
use super::{Boundary, Outline, Role};
use crate::predicates::orient;
use crate::{Area, Point};

/// A fragment that the sweep line crosses.
#[derive(Clone, Copy, Debug)]
struct Active {
    from: Point,
    to: Point,
    end: u32,
    /// Where the winding numbers above it start in `windings`.
    row: usize,
    above: Option<Area>,
}

/// The boundaries that end at one hot pixel.
#[derive(Clone, Copy, Debug, Default)]
struct Arrivals {
    count: u32,
    latest: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Sweep {
    /// From bottom to top.
    active: Vec<Active>,
    /// Rows of one winding number per role. The first is for the inside of the bottom border.
    windings: Vec<i32>,
    free_rows: Vec<usize>,
    arrivals: Vec<Arrivals>,
    /// The boundaries that start at the present pixel, each with its far end.
    departures: Vec<(Boundary, u32)>,
}

impl Sweep {
    pub fn label(&mut self, snapped: &mut Snapped, roles: &[Role], outline: &mut Outline) {
        let mut fragments = std::mem::take(&mut snapped.fragments);
        fragments.sort_unstable_by_key(|fragment| fragment.from);
        snapped.rises.sort_unstable_by_key(|rise| rise.x);
        self.active.clear();
        self.free_rows.clear();
        self.windings.clear();
        self.windings.resize(roles.len(), 0);
        self.arrivals.clear();
        self.arrivals.resize(snapped.hot_count(), Arrivals::default());
        outline.boundaries.clear();

        let mut rises = snapped.rises.iter().peekable();
        let mut advance = |windings: &mut [i32], x: i32| {
            while let Some(rise) = rises.next_if(|rise| rise.x <= x) {
                windings[rise.channel as usize] += rise.delta;
            }
        };
        advance(&mut self.windings, 0);
        let corner = label(roles, &self.windings);
        for fan in fragments.chunk_by_mut(|a, b| a.from == b.from) {
            let from = snapped.point(fan[0].from);
            advance(&mut self.windings, from.x);
            fan.sort_unstable_by(|a, b| {
                0.cmp(&orient(from, snapped.point(a.to), snapped.point(b.to)))
            });
            self.open(fan, snapped, roles);
            self.keep(fan[0].from, &mut outline.boundaries);
        }
        for fan in outline.boundaries.chunk_by_mut(|a, b| a.from == b.from) {
            fan.sort_unstable_by_key(|boundary| boundary.to);
        }
        outline.fill = corner.filter(|_| outline.boundaries.is_empty());
        snapped.fragments = fragments;
    }

    /// Activates the fragments that leave one pixel, lowest first.
    fn open(&mut self, fan: &[Fragment], snapped: &Snapped, roles: &[Role]) {
        let (start, from) = (fan[0].from, snapped.point(fan[0].from));
        self.active.retain(|active| {
            if active.end <= start {
                self.free_rows.push(active.row);
            }
            active.end > start
        });
        let mut place = self.active.partition_point(|a| orient(a.from, a.to, from) > 0);
        let (mut row_below, mut below) = match place.checked_sub(1) {
            Some(index) => (self.active[index].row, self.active[index].above),
            None => (0, label(roles, &self.windings)),
        };
        self.departures.clear();
        for copies in fan.chunk_by(|a, b| a.to == b.to) {
            let row = self.free_rows.pop().unwrap_or_else(|| {
                self.windings.resize(self.windings.len() + roles.len(), 0);
                self.windings.len() - roles.len()
            });
            for channel in 0..roles.len() {
                self.windings[row + channel] = self.windings[row_below + channel];
            }
            for fragment in copies {
                self.windings[row + fragment.channel as usize] += fragment.delta;
            }
            let above = label(roles, &self.windings[row..]);
            let (end, to) = (copies[0].to, snapped.point(copies[0].to));
            if above != below {
                self.departures.push((Boundary { from, to, left: above, right: below }, end));
            }
            self.active.insert(place, Active { from, to, end, row, above });
            (place, row_below, below) = (place + 1, row, above);
        }
    }

    /// Records the departures. One that only carries a boundary straight on lengthens it.
    fn keep(&mut self, start: u32, boundaries: &mut Vec<Boundary>) {
        let arrivals = self.arrivals[start as usize];
        let passes = arrivals.count == 1 && self.departures.len() == 1;
        for &(boundary, end) in &self.departures {
            let mut index = arrivals.latest as usize;
            if passes && orient(boundaries[index].from, boundary.from, boundary.to) == 0 {
                boundaries[index].to = boundary.to;
            } else {
                index = boundaries.len();
                boundaries.push(boundary);
            }
            let far = &mut self.arrivals[end as usize];
            *far = Arrivals { count: far.count + 1, latest: index as u32 };
        }
    }
}

#[inline]
fn label(roles: &[Role], windings: &[i32]) -> Option<Area> {
    let (mut floor, mut paint) = (None, None);
    for (&role, _) in roles.iter().zip(windings).filter(|&(_, &winding)| winding > 0) {
        match role {
            Role::Floor(area) => floor = floor.max(Some(area)),
            Role::Paint(area) => paint = paint.max(Some(area)),
            Role::Block => return None,
        }
    }
    floor.map(|area| paint.unwrap_or(area))
}
