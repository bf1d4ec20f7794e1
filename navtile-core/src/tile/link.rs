//! Links portals that face each other, across a tile's border or across a cut between two layers of
//! one tile.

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
        let level = self.level.is_some() && self.level == other.level;
        sweep(
            near,
            far,
            |&portal| portal,
            |[i, j], a, b| {
                let mut emit = |low, high| {
                    each(
                        HalfLink { portal: i as u32, low, high, edge: b.edge, polygon: b.polygon },
                        HalfLink { portal: j as u32, low, high, edge: a.edge, polygon: a.polygon },
                    );
                };
                if level {
                    emit(a.low.max(b.low), a.high.min(b.high));
                } else {
                    let profiles = [self.profile(side, a), other.profile(side.opposite(), b)];
                    find_climbable(self.settings(), profiles, emit);
                }
            },
        );
    }

    /// For the low and the high end of a side, whether that corner of the tile is plain open floor.
    /// That is so if floor reaches it, no wall ends at it, and the side's sorted `links` join every
    /// storey there to the next tile.
    #[inline]
    #[doc(hidden)]
    pub fn sealed_ends(&self, side: Side, links: &[HalfLink]) -> [bool; 2] {
        let (across, span) = (side as usize % 2, self.settings().span());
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
        PortalProfile { line: AxisLine::border(side, self.settings().span()), heights, portal }
    }
}

/// Gives each pair of portals that overlap by a positive length, from two lists sorted by `low`.
#[inline]
pub(super) fn sweep<T>(
    near: &[T],
    far: &[T],
    portal: impl Fn(&T) -> Portal,
    mut each: impl FnMut([usize; 2], Portal, Portal),
) {
    let mut passed = 0;
    for (i, a) in near.iter().map(&portal).enumerate() {
        while far.get(passed).is_some_and(|b| portal(b).high <= a.low) {
            passed += 1;
        }
        for (j, b) in far.iter().map(&portal).enumerate().skip(passed) {
            if b.low >= a.high {
                break;
            }
            if b.high > a.low {
                each([i, j], a, b);
            }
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

/// Gives the stretches of two portals' overlap where the floors are within the agent's climb.
pub(super) fn find_climbable(
    settings: &Settings,
    profiles: [PortalProfile; 2],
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
        let [near, far] = profiles.map(|it| it.heights.at(it.line.point(along)));
        far - near
    };
    // The difference in height is linear between bends, so its extremes are at the lattice points
    // next to them.
    let (mut least, mut most) = (rise(low).min(rise(high)), rise(low).max(rise(high)));
    for PortalProfile { line, heights, .. } in profiles {
        heights.bends(line.point(low), line.point(high), |t| {
            let before = (low + floor(t * f64::from(high - low)) as u8).min(high - 1);
            for rise in [rise(before), rise(before + 1)] {
                (least, most) = (least.min(rise), most.max(rise));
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
