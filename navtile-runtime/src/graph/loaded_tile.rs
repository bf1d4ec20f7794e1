//! One loaded tile with its links to its neighbours: the counterpart of `dtMeshTile`.

use std::sync::Arc;

use navtile_core::{HalfLink, Side, Tile};
use smallvec::SmallVec;

use super::Distances;
use super::carved::{CarvedFrom, Placed};
use super::seam::Seam;

/// The links across one side of a tile, sorted.
pub type Links = SmallVec<[HalfLink; 2]>;

/// Each portal needs a link and an island connection, in lists that may be half empty.
const PORTAL_BYTES: usize = 2 * (size_of::<HalfLink>() + 16);
/// Each connected component needs an island label and a row of the island table.
const COMPONENT_BYTES: usize = 48;

#[derive(Clone)]
pub struct LoadedTile {
    /// What queries see: the baked tile, with the obstacles carved out.
    pub tile: Arc<Tile>,
    pub(super) carved_from: Option<Arc<CarvedFrom>>,
    /// Changes whenever the polygons do, which makes old handles stale. Detour calls it the salt.
    pub generation: u64,
    pub links: [Links; 4],
    pub(super) seams: [Seam; 4],
    /// The distances to the landmarks from each fan of the baked tile, if it was measured.
    pub(super) rows: Option<Arc<[Distances]>>,
}

impl LoadedTile {
    /// The tile as it was baked.
    pub fn base(&self) -> &Arc<Tile> {
        self.carved_from.as_ref().map_or(&self.tile, |from| &from.base)
    }

    /// The obstacles, volumes and doors that have been carved into it.
    pub fn obstacles(&self) -> &[Arc<Placed>] {
        self.carved_from.as_ref().map_or(&[], |from| &from.obstacles)
    }

    /// The memory of a tile with its links and its part of the islands.
    pub fn bytes_for(tile: &Tile) -> usize {
        let portals: usize = Side::ALL.into_iter().map(|side| tile.portals(side).len()).sum();
        size_of::<(usize, usize, Tile)>()
            + tile.heap_bytes()
            + portals * PORTAL_BYTES
            + tile.components() as usize * COMPONENT_BYTES
    }

    /// The memory of the carved copy, if there is one.
    #[inline]
    pub fn carved_bytes(&self) -> usize {
        self.carved_from.as_ref().map_or(0, |_| Self::bytes_for(&self.tile))
    }

    /// Whether it has floor that the landmarks do not know.
    pub fn is_unmeasured(&self) -> bool {
        self.rows.is_none() && !self.base().is_empty()
    }

    /// The only link of a portal, if the side is [matched](Seam::is_matched). Most sides are, and
    /// then crossing a border needs no search through the links.
    #[inline]
    pub fn whole_link(&self, side: Side, portal: u32) -> Option<&HalfLink> {
        self.links[side as usize]
            .get(portal as usize)
            .filter(|_| self.seams[side as usize].is_matched())
    }

    /// Links this tile afresh to `tile`, whose `side` it lies beyond. The other tile's halves of
    /// the links go into `links`, which must be empty.
    #[inline]
    pub(super) fn link(&mut self, tile: &Tile, side: Side, links: &mut Links) -> Seam {
        let back = side.opposite();
        let own = &mut self.links[back as usize];
        own.clear();
        tile.link(side, &self.tile, |near, far| {
            links.push(near);
            own.push(far);
        });
        // Only stacked floors come out of order.
        if !own.is_sorted() || !links.is_sorted() {
            links.sort_unstable();
            own.sort_unstable();
        }
        self.seams[back as usize] = Seam::new(side, (tile, links), (&self.tile, own));
        self.seams[back as usize]
    }

    /// Whether no wall comes to one corner of the tile along either of the sides that meet there.
    #[inline]
    pub(super) fn is_sealed_at(&self, high_x: bool, high_z: bool) -> bool {
        self.seams[usize::from(high_x)].is_sealed(high_z)
            & self.seams[2 + usize::from(high_z)].is_sealed(high_x)
    }
}
