//! Links portals that face each other, across a tile's border or across a cut between two layers of
//! one tile.
//!
//! A stretch of a portal is linked to at most one other, so the floor never forks.

use std::cell::Cell;
use std::cmp::Reverse;

use super::work::Work;
use super::{Portal, Tile};
use crate::space::floor;
use crate::{Fine, Heights, Settings, Side, Vertex};

/// A link as one of its two portals sees it. Sorts by portal, then along it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct HalfLink {
    /// The portal that it is part of.
    pub portal: u32,
    /// Where it starts along the portal's line, in steps.
    pub low: u8,
    /// Where it ends: above `low`.
    pub high: u8,
    /// Which edge of `polygon` it enters by.
    pub edge: u16,
    /// The polygon that it leads to.
    pub polygon: u32,
}

impl HalfLink {
    /// Those of the sorted `links` that are part of one portal.
    #[inline]
    pub fn of_portal(links: &[Self], portal: u32) -> &[Self] {
        let rest = &links[links.partition_point(|link| link.portal < portal)..];
        &rest[..rest.iter().take_while(|link| link.portal == portal).count()]
    }
}

/// An axis-aligned line through a tile, as seen from one side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct AxisLine {
    pub side: Side,
    pub at: u8,
}

impl AxisLine {
    fn border(side: Side, span: u8) -> Self {
        Self { side, at: if matches!(side, Side::NegX | Side::NegZ) { 0 } else { span } }
    }

    fn point(self, along: u8) -> Fine {
        let (x, z) = if self.side.runs_along_z() { (self.at, along) } else { (along, self.at) };
        Vertex::new(x, z).into()
    }
}

impl Tile {
    /// Finds the links with `other`, which lies beyond `side`, and gives each as seen from this
    /// tile and from the other.
    #[inline]
    #[doc(hidden)]
    pub fn link(&self, side: Side, other: &Self, mut each: impl FnMut(HalfLink, HalfLink)) {
        let (near, far) = (self.portals(side), other.portals(side.opposite()));
        if self.level.is_some() && self.level == other.level {
            return sweep(
                near,
                far,
                |&portal| portal,
                |indices, a, b| {
                    let link = Link { indices, low: a.low.max(b.low), high: a.high.min(b.high) };
                    let [near, far] = link.halves([a, b]);
                    each(near, far);
                },
            );
        }
        let profile = |row: usize, &portal: &Portal| {
            [self, other][row].profile([side, side.opposite()][row], portal)
        };
        let work = &Work::unlimited();
        link_rows(self.settings(), [near, far], |&portal| portal, profile, |_| true, work, each);
    }

    /// For the low and the high end of a side, whether that corner of the tile is plain open floor.
    /// That is so if floor reaches it, no wall ends at it, and the side's sorted `links` join every
    /// storey there to the next tile.
    #[inline]
    #[doc(hidden)]
    pub fn sealed_ends(&self, side: Side, links: &[HalfLink]) -> [bool; 2] {
        let (across, span) = (side as usize % 2, self.span);
        [0, 1].map(|end| {
            let (x, z) = if side.runs_along_z() { (across, end) } else { (end, across) };
            let (mut count, mut last) = (0, u32::MAX);
            for link in links {
                if [link.low == 0, link.high == span][end] && link.portal != last {
                    (count, last) = (count + 1, link.portal);
                }
            }
            count > 0 && count == self.whole_corners[2 * z + x]
        })
    }

    fn profile(&self, side: Side, portal: Portal) -> PortalProfile<'_> {
        let heights = self.heights(&self.polygons[portal.polygon as usize]);
        PortalProfile { line: AxisLine::border(side, self.span), heights, portal }
    }
}

/// A stretch that two facing portals share.
#[derive(Clone, Copy)]
struct Link {
    /// The portals' places in the near row and in the far one.
    indices: [usize; 2],
    low: u8,
    high: u8,
}

impl Link {
    /// The link as each of its two `portals` sees it.
    #[inline]
    fn halves(self, portals: [Portal; 2]) -> [HalfLink; 2] {
        let Self { indices, low, high } = self;
        [0, 1].map(|row| {
            let Portal { edge, polygon, .. } = portals[1 - row];
            HalfLink { portal: indices[row] as u32, low, high, edge, polygon }
        })
    }
}

thread_local! {
    /// Kept from call to call, so that linking does not allocate.
    static LINKS: Cell<Vec<Link>> = const { Cell::new(Vec::new()) };
}

/// Links two rows of portals that face each other, each sorted by `low`, and gives each link as
/// seen from the first row and from the second. `profile` is told which row a portal is in.
/// `may_link` rules out pairs, given as places in the rows, before their heights are looked at.
pub(super) fn link_rows<'a, T>(
    settings: &Settings,
    rows: [&[T]; 2],
    portal: impl Fn(&T) -> Portal,
    profile: impl Fn(usize, &T) -> PortalProfile<'a>,
    may_link: impl Fn([usize; 2]) -> bool,
    work: &Work,
    mut each: impl FnMut(HalfLink, HalfLink),
) {
    let profiles = |indices: [usize; 2]| [0, 1].map(|row| profile(row, &rows[row][indices[row]]));
    let mut links = LINKS.take();
    sweep(rows[0], rows[1], &portal, |indices, _, _| {
        if may_link(indices) && work.spend(Work::HEIGHT) {
            let add = |low, high| links.push(Link { indices, low, high });
            find_climbable(settings, profiles(indices), work, add);
        }
    });
    if share_a_stretch(&mut links, 1) || share_a_stretch(&mut links, 0) {
        // Each link is looked for at every step, and its heights found and sorted along its own.
        let cost = |it: &Link| 255 + 6 * Work::HEIGHT * usize::from(it.high - it.low);
        if work.spend(links.iter().map(cost).sum()) {
            links = keep_uppermost(&links, rows.map(<[T]>::len), profiles);
        }
    }
    for link in links.drain(..) {
        let [near, far] = link.halves([0, 1].map(|row| portal(&rows[row][link.indices[row]])));
        each(near, far);
    }
    LINKS.set(links);
}

/// Sorts the links along the portals of one row, and tells whether any two overlap on one.
fn share_a_stretch(links: &mut [Link], row: usize) -> bool {
    links.sort_unstable_by_key(|link| (link.indices[row], link.low));
    links
        .iter()
        .zip(links.iter().skip(1))
        .any(|(a, b)| a.indices[row] == b.indices[row] && a.high > b.low)
}

/// Pairs the portals off at each step of their line, from the top down. A floor can be within the
/// climb of two others that are not within the climb of each other. A body then steps onto the
/// upper one, since it does not fit beneath.
#[cold]
fn keep_uppermost<'a>(
    links: &[Link],
    row_lengths: [usize; 2],
    profiles: impl Fn([usize; 2]) -> [PortalProfile<'a>; 2],
) -> Vec<Link> {
    let mut kept = Vec::new();
    // For each portal of each row, the latest step at which it was paired.
    let mut paired_at = row_lengths.map(|length| vec![None; length]);
    for low in 0..u8::MAX {
        let mut rivals = Vec::from_iter(links.iter().filter(|it| (it.low..it.high).contains(&low)));
        rivals.sort_by_cached_key(|link| {
            let pair @ [near, far] = profiles(link.indices);
            let heights = pair.map(|it| it.height(low) + it.height(low + 1));
            // Ties must fall the same way whichever row comes first.
            let [i, j] = link.indices;
            (Reverse(heights[0] + heights[1]), if near.line < far.line { [i, j] } else { [j, i] })
        });
        for &Link { indices, .. } in rivals {
            if (0..2).all(|row| paired_at[row][indices[row]] != Some(low)) {
                (0..2).for_each(|row| paired_at[row][indices[row]] = Some(low));
                kept.push(Link { indices, low, high: low + 1 });
            }
        }
    }
    kept.sort_unstable_by_key(|link| (link.indices, link.low));
    let runs = kept.chunk_by(|a, b| a.indices == b.indices && a.high == b.low);
    runs.map(|run| Link { high: run[run.len() - 1].high, ..run[0] }).collect()
}

/// Gives each pair of portals that overlap by a positive length, from two lists sorted by `low`.
#[inline]
fn sweep<T>(
    near: &[T],
    far: &[T],
    portal: impl Fn(&T) -> Portal,
    mut each: impl FnMut([usize; 2], Portal, Portal),
) {
    // The portal that starts first meets those of the other row that start before it ends.
    let (mut i, mut j) = (0, 0);
    while let (Some(a), Some(b)) = (near.get(i).map(&portal), far.get(j).map(&portal)) {
        if a.low <= b.low {
            let met = (j..).zip(far[j..].iter().map(&portal)).take_while(|(_, b)| b.low < a.high);
            met.for_each(|(j, b)| each([i, j], a, b));
            i += 1;
        } else {
            let met = (i..).zip(near[i..].iter().map(&portal)).take_while(|(_, a)| a.low < b.high);
            met.for_each(|(i, a)| each([i, j], a, b));
            j += 1;
        }
    }
}

/// A portal with its line and the height of the floor behind it.
#[derive(Clone, Copy)]
pub(super) struct PortalProfile<'a> {
    pub line: AxisLine,
    pub heights: &'a Heights,
    pub portal: Portal,
}

impl PortalProfile<'_> {
    /// The fine height of the floor at a place along the line.
    fn height(&self, along: u8) -> i64 {
        self.heights.at(self.line.point(along))
    }
}

/// Gives the stretches of two portals' overlap where the floors are within the agent's climb.
fn find_climbable(
    settings: &Settings,
    profiles: [PortalProfile; 2],
    work: &Work,
    mut each: impl FnMut(u8, u8),
) {
    let [a, b] = profiles.map(|it| it.portal);
    let (low, high) = (a.low.max(b.low), a.high.min(b.high));
    let climb = settings.height_to_fine(settings.agent().climb);
    let [[near_low, near_high], [far_low, far_high]] =
        profiles.map(|it| it.heights.range().map(|y| i64::from(y) * Fine::PER_STEP));
    if (near_high - far_low).max(far_high - near_low) <= climb {
        return each(low, high);
    }
    if (near_low - far_high).max(far_low - near_high) > climb {
        return;
    }

    let rise = |along: u8| {
        work.spend(2 * Work::HEIGHT);
        profiles[1].height(along) - profiles[0].height(along)
    };
    // The difference in height is linear between bends, so its extremes are at the lattice points
    // next to them.
    let (mut least, mut most) = (rise(low).min(rise(high)), rise(low).max(rise(high)));
    // A bend is reported by each triangle beside it, so each point is marked when it is first seen.
    let mut is_seen = [false; 256];
    for PortalProfile { line, heights, .. } in profiles {
        heights.bends(line.point(low), line.point(high), |t| {
            work.spend(Work::HEIGHT);
            let before = (low + floor(t * f64::from(high - low)) as u8).min(high - 1);
            for along in [before, before + 1] {
                if !std::mem::replace(&mut is_seen[usize::from(along)], true) {
                    let rise = rise(along);
                    least = least.min(rise);
                    most = most.max(rise);
                }
            }
        });
    }
    if -climb <= least && most <= climb {
        each(low, high);
    } else if least <= climb && -climb <= most {
        let mut start = low;
        for along in low..=high {
            if rise(along).abs() > climb {
                if along > start.saturating_add(1) {
                    each(start, along - 1);
                }
                start = along.saturating_add(1);
            }
        }
        if start < high {
            each(start, high);
        }
    }
}
