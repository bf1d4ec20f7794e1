//! A polygon's edge, in eight bytes. Edges are most of a mesh's memory, and of what a search reads.

use crate::{Side, Vertex};

/// The most polygons that fit in one layer without overlapping: two to each square of the lattice.
pub(crate) const MAX_LAYER_POLYGONS: usize = 2 * 255 * 255;

const EXIT_BITS: u32 = 3;
/// A convex polygon has at most 4 × 255 lattice points on its border.
const TWIN_BITS: u32 = 10;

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

/// An edge while its tile is assembled.
#[derive(Clone, Copy, Debug)]
pub(super) struct DraftEdge {
    pub from: Vertex,
    pub exit: Exit,
    pub corner: Corner,
    /// The polygon beyond, or the portal.
    pub across: u32,
    pub twin: u16,
}

impl DraftEdge {
    /// Packs the edge for storage. `own` is the index of its polygon.
    #[inline]
    pub fn pack(&self, own: u32) -> Edge {
        let (exit, rest) = match self.exit {
            Exit::Wall => (0, 0),
            Exit::Polygon => (1, self.across.wrapping_sub(own) << TWIN_BITS | u32::from(self.twin)),
            Exit::Cut => (2, self.across),
            Exit::Portal(side) => (4 + side as u32, self.across),
        };
        let corner = match self.corner {
            Corner::Never => NEVER,
            Corner::Unsure => UNSURE,
            Corner::Wall(fan) => fan << 1,
            Corner::Open(fan) => fan << 1 | 1,
        };
        Edge { from: self.from, corner, way: rest << EXIT_BITS | exit }
    }
}

impl Edge {
    /// What lies beyond it.
    #[inline]
    pub fn exit(&self) -> Exit {
        match self.way % (1 << EXIT_BITS) {
            0 => Exit::Wall,
            1 => Exit::Polygon,
            2 | 3 => Exit::Cut,
            side => Exit::Portal(Side::ALL[side as usize % 4]),
        }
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
