//! The loaded tiles and the links between them.

mod cast;
mod closest;
mod extent;
pub mod islands;
mod landmarks;
mod off_mesh;
mod polygon;
mod probe;
mod recarve;
mod seam;
mod sight;
pub mod tile_map;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use navtile_core::{HalfLink, Settings, Side, Tile, TileCoord};
use smallvec::SmallVec;

pub use cast::Impact;
pub use closest::{Holds, gap};
pub use extent::Extent;
pub use landmarks::{Distances, LANDMARKS, Landmarks, Measured};
use off_mesh::OffMesh;
pub use off_mesh::{OffMeshId, OffMeshLink, OffMeshState, RegisteredLink};
pub use polygon::{Hand, Opening, PolygonId, PolygonIndex, PolygonView};
pub use probe::{Absence, Location};
use seam::{Seam, fork};
use tile_map::TileMap;

/// The links across one side of a tile, sorted.
type Links = SmallVec<[HalfLink; 2]>;

/// How many unloaded tiles' lists of links are kept for the next tiles to load.
const SPARE_LINKS: usize = 256;

/// A link and an island bond for each portal, in lists that may be half empty.
const PORTAL_BYTES: usize = 2 * (size_of::<HalfLink>() + 16);
/// A label and a row of the census for each connected part.
const COMPONENT_BYTES: usize = 48;

/// Counts for the whole process, so that no handle fits a different tile in a copy of its mesh.
static GENERATION: AtomicU64 = AtomicU64::new(0);

/// A loaded tile.
#[derive(Clone)]
pub struct LoadedTile {
    /// What queries see: the base, less the obstacles.
    pub tile: Arc<Tile>,
    /// The tile as baked, if that differs.
    base: Option<Arc<Tile>>,
    pub generation: u64,
    pub links: [Links; 4],
    seams: [Seam; 4],
    has_forked_cut: bool,
    /// Where the base's fans start in the landmarks' distances, if it was measured.
    measured: Option<u32>,
}

impl LoadedTile {
    pub fn base(&self) -> &Arc<Tile> {
        self.base.as_ref().unwrap_or(&self.tile)
    }

    /// The place of one of the tile's fans in the landmarks' distances. Carving renumbers fans.
    #[inline]
    pub fn mark(&self, fan: u16) -> Option<u32> {
        self.measured.filter(|_| self.base.is_none()).map(|first| first + u32::from(fan))
    }

    /// The memory of a tile with its links and its part of the islands.
    pub fn bytes_for(tile: &Tile) -> usize {
        let portals: usize = Side::ALL.into_iter().map(|side| tile.portals(side).len()).sum();
        size_of::<(usize, usize, Tile)>()
            + tile.heap_bytes()
            + portals * PORTAL_BYTES
            + tile.components() as usize * COMPONENT_BYTES
    }

    /// The same for the carved copy, if there is one.
    #[inline]
    pub fn carved_bytes(&self) -> usize {
        self.base.as_ref().map_or(0, |_| Self::bytes_for(&self.tile))
    }

    fn is_unmeasured(&self) -> bool {
        self.measured.is_none() && !self.base().is_empty()
    }

    /// The one link that takes up all of a portal and all of the portal beyond, if that is known.
    #[inline]
    pub fn whole_link(&self, side: Side, portal: u32) -> Option<&HalfLink> {
        self.links[side as usize]
            .get(portal as usize)
            .filter(|_| self.seams[side as usize].is_matched())
    }

    /// Links it afresh to `tile`, whose `side` it lies beyond. Fills that side's empty list of
    /// `links`.
    #[inline]
    fn link(&mut self, tile: &Tile, side: Side, links: &mut Links) -> Seam {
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

    /// Whether a stretch of a cut or a border leads to several polygons.
    #[inline]
    pub fn has_a_fork(&self) -> bool {
        self.has_forked_cut | Seam::any_forks(self.seams)
    }

    /// Whether both sides are sealed at the corner that is high or low in `x` and in `z`.
    #[inline]
    fn is_sealed_at(&self, x: bool, z: bool) -> bool {
        self.seams[usize::from(x)].is_sealed(z) & self.seams[2 + usize::from(z)].is_sealed(x)
    }
}

pub struct TileGraph {
    pub settings: Settings,
    pub tiles: TileMap<LoadedTile>,
    pub off_mesh: OffMesh,
    /// Differs between any two states whose tiles or off-mesh links differ.
    pub revision: u64,
    /// The sum of [`LoadedTile::carved_bytes`].
    pub carved_bytes: usize,
    extent: Extent,
    landmarks: Option<Arc<Landmarks>>,
    /// How many loaded tiles have floor that the landmarks do not know.
    unmeasured: usize,
    spare_links: Vec<[Links; 4]>,
    bytes: Vec<u8>,
}

impl Clone for TileGraph {
    fn clone(&self) -> Self {
        let (tiles, landmarks) = (self.tiles.clone(), self.landmarks.clone());
        let empty = Self::new(&self.settings, self.extent.clone());
        Self {
            tiles,
            off_mesh: self.off_mesh.clone(),
            landmarks,
            revision: self.revision,
            unmeasured: self.unmeasured,
            carved_bytes: self.carved_bytes,
            ..empty
        }
    }
}

impl TileGraph {
    pub fn new(settings: &Settings, extent: Extent) -> Self {
        let (tiles, off_mesh, landmarks, unmeasured, spare_links, bytes) = Default::default();
        Self {
            settings: *settings,
            revision: 0,
            tiles,
            off_mesh,
            carved_bytes: 0,
            extent,
            landmarks,
            unmeasured,
            spare_links,
            bytes,
        }
    }

    /// The landmarks, if they hold for the loaded tiles. Any off-mesh link may shorten a way.
    #[inline]
    pub fn landmarks(&self) -> Option<&Landmarks> {
        self.landmarks.as_deref().filter(|_| self.unmeasured == 0 && self.off_mesh.is_empty())
    }

    /// Takes landmarks that were measured on the bases of exactly the loaded tiles.
    pub fn set_landmarks(&mut self, landmarks: Landmarks) {
        for (&coord, measured) in &landmarks.tiles {
            if let Some(slot) = self.tiles.get_mut(coord) {
                slot.measured = Some(measured.first);
            }
        }
        (self.landmarks, self.unmeasured) = (Some(Arc::new(landmarks)), 0);
    }

    /// Whether the world has a tile here that is not loaded.
    #[inline]
    pub fn lacks(&self, coord: TileCoord) -> bool {
        self.tiles.get(coord).is_none() && self.extent.contains(coord)
    }

    /// Puts a tile in place of any other, and links it. `carved` is `base` less its obstacles.
    pub fn insert(&mut self, base: Arc<Tile>, carved: Option<Arc<Tile>>) {
        let coord = base.coord();
        let measured = self.landmarks.as_ref().and_then(|landmarks| {
            let measured = landmarks.tiles.get(&coord);
            measured.filter(|it| it.is(&base, &mut self.bytes)).map(|it| it.first)
        });
        let (tile, base) = match carved {
            Some(carved) => (carved, Some(base)),
            None => (base, None),
        };
        let old = self.tiles.get_mut(coord).map(|old| std::mem::take(&mut old.links));
        let mut links = old.or_else(|| self.spare_links.pop()).unwrap_or_default();
        let (mut seams, has_forked_cut) = ([Seam::default(); 4], fork(tile.cuts()));
        for (side, mine) in Side::ALL.into_iter().zip(&mut links) {
            if tile.portals(side).is_empty() && mine.is_empty() {
                continue;
            }
            mine.clear();
            let Some(neighbour) = self.tiles.get_mut(coord.neighbour(side)) else { continue };
            seams[side as usize] = neighbour.link(&tile, side, mine);
        }
        let generation = self.revise();
        let slot = LoadedTile { tile, base, generation, links, seams, has_forked_cut, measured };
        self.unmeasured += usize::from(slot.is_unmeasured());
        self.carved_bytes += slot.carved_bytes();
        let old = self.tiles.insert(coord, slot);
        self.carved_bytes -= old.as_ref().map_or(0, LoadedTile::carved_bytes);
        self.unmeasured -= usize::from(old.is_some_and(|old| old.is_unmeasured()));
        self.extent.add(coord);
    }

    fn revise(&mut self) -> u64 {
        self.revision = GENERATION.fetch_add(1, Ordering::Relaxed) + 1;
        self.revision
    }

    /// Unlinks a tile, and gives its base.
    pub fn remove(&mut self, coord: TileCoord) -> Option<Arc<Tile>> {
        let slot = self.tiles.remove(coord)?;
        self.revise();
        self.unmeasured -= usize::from(slot.is_unmeasured());
        self.carved_bytes -= slot.carved_bytes();
        let LoadedTile { tile, base, mut links, .. } = slot;
        for (side, mine) in Side::ALL.into_iter().zip(&mut links) {
            if !mine.is_empty()
                && let Some(neighbour) = self.tiles.get_mut(coord.neighbour(side))
            {
                neighbour.links[side.opposite() as usize].clear();
                neighbour.seams[side.opposite() as usize] = Seam::default();
            }
            mine.clear();
        }
        if self.spare_links.len() < SPARE_LINKS {
            self.spare_links.push(links);
        }
        Some(base.unwrap_or(tile))
    }

    /// Holds one tile's links against a fresh sweep.
    pub fn links_are_right(&self, slot: &LoadedTile) -> bool {
        Side::ALL.into_iter().all(|side| {
            let mut links = Links::new();
            if let Some(neighbour) = self.tiles.get(slot.tile.coord().neighbour(side)) {
                slot.tile.link(side, &neighbour.tile, |near, _| links.push(near));
            }
            links.sort_unstable();
            links == slot.links[side as usize]
        })
    }
}
