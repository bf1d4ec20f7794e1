//! Imports Detour's navmeshes.
//!
//! The files (`files`, `tile`) give polygons, which are put on a lattice (`lattice`, `floor`) and
//! joined as Detour joins them (`portals`, `surface`). From there they are baked as any ready
//! navmesh is, but with the heights of their detail meshes (`detail`).

mod areas;
mod bytes;
mod connections;
mod detail;
mod error;
mod files;
mod floor;
mod lattice;
mod limits;
mod portals;
mod surface;
mod tile;

use std::fmt;
use std::path::{Path, PathBuf};

use navtile_core::{OffMeshLink, Settings, Tile, TileCoord};

use crate::BakeError;
use crate::scratch::Scratch;
use crate::walkable::layers::CLIFF;
use crate::walkable::{Layout, bin_facets};
use crate::workers::Workers;
use areas::Areas;
pub use areas::DetourArea;
use detail::DetailMeshes;
pub use error::ImportError;
use files::Files;
use floor::Floor;
use lattice::Lattice;
use limits::{Budget, MAX_BYTES, at_most};
use portals::Portals;

/// A Detour navmesh that has been read and checked, and gives the tiles and the off-mesh links of
/// a world.
///
/// It reads a RecastDemo or recast4j set, or a TrinityCore `.mmap` with its `.mmtile` files. The
/// polygons that Detour links are joined, and no others.
pub struct DetourImport {
    layout: Layout,
    detail: DetailMeshes,
    areas: Areas,
    links: Vec<OffMeshLink>,
    warnings: Vec<String>,
    paths: Vec<PathBuf>,
}

impl DetourImport {
    /// Reads one set, or a `.mmap` and `.mmtile` files in any order. A `.mmap` that is given alone
    /// brings in all of its tiles from its folder.
    pub fn read(paths: &[impl AsRef<Path>]) -> Result<Self, ImportError> {
        let (paths, mut files) = (files::find_paths(paths)?, Files::default());
        for path in &paths {
            let bytes = std::fs::read(path).map_err(ImportError::Io);
            bytes.and_then(|it| files.add(&it)).map_err(|cause| cause.in_file(path.display()))?;
        }
        Self::new(files, paths)
    }

    /// The same from the contents of the files. Errors call them "file 1", "file 2" and so on.
    pub fn from_bytes(contents: &[impl AsRef<[u8]>]) -> Result<Self, ImportError> {
        let total = contents.iter().map(|bytes| bytes.as_ref().len() as u64).sum();
        at_most(MAX_BYTES, total, "bytes in the files")?;
        let mut files = Files::default();
        for (bytes, number) in contents.iter().zip(1_usize..) {
            files.add(bytes.as_ref()).map_err(|cause| cause.in_file(format!("file {number}")))?;
        }
        Self::new(files, Vec::new())
    }

    fn new(mut files: Files, paths: Vec<PathBuf>) -> Result<Self, ImportError> {
        let tiles = files.take_tiles()?;
        let mut warnings = files.warnings;
        let polygons = || {
            let numbered = tiles.iter().enumerate();
            numbered.flat_map(|(index, tile)| tile.polygons.iter().map(move |it| (index, it)))
        };
        if polygons().next().is_none() {
            return Err(BakeError::NoFloor("it has no polygons").into());
        }
        let areas = Areas::new(&tiles)?;
        let lattice = Lattice::choose(&tiles, &mut warnings)?;

        let portals = Portals::new(&tiles);
        let mut rings = Vec::from_iter(polygons().map(|(_, polygon)| {
            Vec::from_iter(polygon.corners.iter().map(|corner| lattice.snap(corner.at)))
        }));
        portals.align(&mut rings, &lattice);
        let floors =
            polygons().zip(rings).map(|((tile, it), ring)| Floor::new(tile, it, ring, &lattice));
        let mut floors = Vec::from_iter(floors);
        let links = connections::attach(&tiles, &floors, &areas, &lattice, &mut warnings)?;

        let portal_links = portals.link(&tiles, &floors, &mut warnings)?;
        let mut budget = Budget::new(floors.iter().map(|floor| floor.faces.len()).sum());
        for link in &portal_links {
            let name = tiles[floors[link.edges[0].floor].tile].name;
            link.level(&mut floors, lattice.settings.height_to_world(CLIFF), &mut budget)
                .map_err(|cause| cause.in_tile(name))?;
        }
        let ids = Vec::from_iter(polygons().map(|(_, polygon)| areas.id(polygon.kind)));
        let (surface, owners) = surface::join(&tiles, &floors, &ids, &portal_links, &lattice);
        let bins = bin_facets(&surface, &lattice.settings);
        let mut detail = DetailMeshes::new(lattice, floors, owners);
        detail.find_overlaps(&tiles, &bins, &mut warnings)?;
        Ok(Self { layout: Layout::new(surface, bins), detail, areas, links, warnings, paths })
    }

    /// The settings of the world, which follow from Detour's agent and cell size.
    pub fn settings(&self) -> &Settings {
        &self.detail.lattice.settings
    }

    /// The area of each combination of Detour's area and flags, by rising id. A world file does not
    /// hold this list.
    pub fn areas(&self) -> &[DetourArea] {
        &self.areas.0
    }

    /// The off-mesh connections, each with Detour's `userId` as its user number. Add them to the
    /// mesh or the world that gets the tiles.
    pub fn off_mesh_links(&self) -> &[OffMeshLink] {
        &self.links
    }

    /// What was changed or left out, as sentences to show the user.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The files that [`Self::read`] has read.
    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    /// The tiles that may hold floor, sorted. They are not Detour's tiles.
    pub fn coords(&self) -> Vec<TileCoord> {
        self.layout.coords().collect()
    }

    /// Makes all tiles on rayon's current pool, and gives those that hold floor, sorted.
    pub fn bake(&self) -> Result<Vec<Tile>, BakeError> {
        let mut tiles = Vec::new();
        self.bake_each(&self.coords(), |tile| {
            tiles.extend((!tile.is_empty()).then_some(tile));
            Ok::<(), BakeError>(())
        })?;
        if tiles.is_empty() {
            return Err(BakeError::NoFloor("its polygons have no area, or face downward"));
        }
        Ok(tiles)
    }

    /// As [`Baker::bake_each`](crate::Baker::bake_each).
    pub fn bake_each<E: From<BakeError>>(
        &self,
        coords: &[TileCoord],
        each: impl FnMut(Tile) -> Result<(), E>,
    ) -> Result<(), E> {
        let bake = |scratch: &mut Scratch, coord| {
            scratch.build(self.settings(), coord, |scratch| {
                self.layout.add_layers(self.settings(), coord, Some(&self.detail), scratch);
                Ok(())
            })
        };
        Workers::default().for_each(coords, bake, each)
    }
}

impl fmt::Debug for DetourImport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DetourImport").field("settings", self.settings()).finish_non_exhaustive()
    }
}
