//! A polygon's edge, in eight bytes. Edges are most of a mesh's memory, and of what a search reads.

use std::hint::select_unpredictable;

use crate::{Side, Vertex};

/// The most polygons that fit in one layer without overlapping: two to each square of the lattice.
pub(crate) const MAX_LAYER_POLYGONS: usize = 2 * 255 * 255;

const EXIT_BITS: u32 = 3;
/// A convex polygon has at most 4 × 255 lattice points on its border.
const TWIN_BITS: u32 = 10;

// The codes of the exits. Each side of a tile has its own, from `PORTAL` on.
const WALL: u32 = 0;
const POLYGON: u32 = 1;
const CUT: u32 = 2;
const PORTAL: u32 = 4;

const NEVER: u16 = u16::MAX;
const UNSURE: u16 = u16::MAX - 1;
/// How many fans a tile can number.
pub(super) const MAX_FANS: u16 = UNSURE >> 1;

/// What lies beyond an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// Nothing.
    Wall,
    /// Another polygon of the layer.
    Polygon,
    /// Another layer of the tile, along at least a part of the edge.
    Cut,
    /// The tile beyond this side, if that is loaded and has floor there.
    Portal(Side),
}

/// Whether a path may need to turn at a vertex, as far as one tile can tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Corner {
    /// No: floor surrounds the vertex, or spans at most a half turn between two walls.
    Never,
    /// Yes: a wall ends here. The number names the fan of polygons round it within the tile.
    Wall(u16),
    /// It depends on what the portals or cuts here are linked to. The number names the fan.
    Open(u16),
    /// The tile has too many fans to number this one.
    Unsure,
}

impl Corner {
    /// The number of the fan, if it has one.
    #[inline]
    pub fn fan(self) -> Option<u16> {
        match self {
            Self::Wall(fan) | Self::Open(fan) => Some(fan),
            Self::Never | Self::Unsure => None,
        }
    }
}

/// One edge of a polygon, from its vertex to the next edge's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    /// Where it starts.
    pub from: Vertex,
    corner: u16,
    /// The low bits hold the exit. The rest hold the portal's number, or the twin edge and the
    /// offset to its polygon.
    way: u32,
}

/// The methods with which a tile's assembly fills an edge in.
impl Edge {
    /// A wall, at whose start no path turns.
    #[inline]
    pub(super) fn wall(from: Vertex) -> Self {
        Self { from, corner: NEVER, way: WALL }
    }

    /// Makes this edge of the polygon `own` lead to the edge `twin` of the polygon `beyond`, if it
    /// `is_shared`, and else a wall.
    #[inline]
    pub(super) fn pair_if(&mut self, is_shared: bool, own: u32, (beyond, twin): (u32, u16)) {
        let rest = beyond.wrapping_sub(own) << TWIN_BITS | u32::from(twin);
        self.way = select_unpredictable(is_shared, rest << EXIT_BITS | POLYGON, WALL);
    }

    #[inline]
    pub(super) fn make_cut(&mut self, portal: u32) {
        self.way = portal << EXIT_BITS | CUT;
    }

    #[inline]
    pub(super) fn make_portal(&mut self, side: Side, portal: u32) {
        self.way = portal << EXIT_BITS | (PORTAL + side as u32);
    }

    /// Makes its start the corner of the fan with this number, unless no path `may_turn` there.
    #[inline]
    pub(super) fn set_corner(&mut self, may_turn: bool, fan: u16, is_open: bool) {
        let numbered = if fan == MAX_FANS { UNSURE } else { fan << 1 | u16::from(is_open) };
        self.corner = select_unpredictable(may_turn, numbered, NEVER);
    }

    /// Gives it the corner of an edge that starts at the same vertex of the same fan.
    #[inline]
    pub(super) fn share_corner(&mut self, other: Self) {
        self.corner = other.corner;
    }
}

impl Edge {
    /// What lies beyond it.
    #[inline]
    pub fn exit(&self) -> Exit {
        match self.way % (1 << EXIT_BITS) {
            WALL => Exit::Wall,
            POLYGON => Exit::Polygon,
            CUT..PORTAL => Exit::Cut,
            side => Exit::Portal(Side::ALL[side as usize % 4]),
        }
    }

    /// Whether its exit is [`Exit::Wall`]. Unlike a `match`, this never compiles to a branch.
    #[inline]
    #[doc(hidden)]
    pub fn is_wall(&self) -> bool {
        self.way % (1 << EXIT_BITS) == WALL
    }

    /// The same for [`Exit::Polygon`].
    #[inline]
    #[doc(hidden)]
    pub fn is_inner(&self) -> bool {
        self.way % (1 << EXIT_BITS) == POLYGON
    }

    /// Whether it is neither a wall nor leads to one of `siblings`, whose bit `n` stands for each
    /// polygon that is `n` after its own, modulo 64.
    #[inline]
    #[doc(hidden)]
    pub fn leads_past(&self, siblings: u64) -> bool {
        let is_sibling = siblings.wrapping_shr(self.across(0).0) as u32 & POLYGON;
        self.way % (1 << EXIT_BITS) > is_sibling
    }

    /// Whether a path may need to turn at the vertex where this edge starts.
    #[inline]
    #[doc(hidden)]
    pub fn corner(&self) -> Corner {
        match self.corner {
            NEVER => Corner::Never,
            UNSURE => Corner::Unsure,
            bits if bits & 1 == 0 => Corner::Wall(bits >> 1),
            bits => Corner::Open(bits >> 1),
        }
    }

    /// At an [`Exit::Polygon`] of the polygon `own`: the polygon beyond, and its edge that is this
    /// one reversed.
    #[inline]
    #[doc(hidden)]
    pub fn across(&self, own: u32) -> (u32, u16) {
        let offset = self.way.cast_signed() >> (EXIT_BITS + TWIN_BITS);
        (own.wrapping_add_signed(offset), (self.way >> EXIT_BITS) as u16 % (1 << TWIN_BITS))
    }

    /// At an [`Exit::Cut`] or [`Exit::Portal`], the number of the portal.
    #[inline]
    #[doc(hidden)]
    pub fn portal(&self) -> u32 {
        self.way >> EXIT_BITS
    }
}
