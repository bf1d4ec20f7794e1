//! A seam is the border between two tiles. Its flags sum up the links there, so that a search need
//! not read them.

use navtile_core::{HalfLink, Portal, Side, Tile};

/// Both tiles store the same flags, so a search need not read its neighbour. The default describes
/// a side with no links.
#[derive(Clone, Copy, Default)]
pub struct Seam(u8);

impl Seam {
    // The two lowest bits tell which ends are sealed.
    const MATCHED: u8 = 1 << 2;

    /// Describes one `side` of the `near` tile. Each tile comes with its sorted links to the other.
    #[inline]
    pub fn new(side: Side, near: (&Tile, &[HalfLink]), far: (&Tile, &[HalfLink])) -> Self {
        let flags = |(tile, links): (&Tile, &[HalfLink]), side| {
            let [low, high] = tile.sealed_ends(side, links).map(u8::from);
            low | high << 1 | (u8::from(are_whole(links, tile.portals(side))) * Self::MATCHED)
        };
        Self(flags(near, side) & flags(far, side.opposite()))
    }

    /// Whether one end of the seam is sealed, which means that no wall of either tile comes to it.
    #[inline]
    pub fn is_sealed(self, is_high: bool) -> bool {
        self.0 >> u8::from(is_high) & 1 != 0
    }

    /// Whether every portal faces one just like it, as is usual.
    #[inline]
    pub fn is_matched(self) -> bool {
        self.0 & Self::MATCHED != 0
    }
}

/// Whether each portal has one link, along all of it.
#[inline]
fn are_whole(links: &[HalfLink], portals: &[Portal]) -> bool {
    let wanted = portals.iter().zip(0..).map(|(portal, index)| (index, portal.low, portal.high));
    links.iter().map(|link| (link.portal, link.low, link.high)).eq(wanted)
}
