//! The loaded tiles and the links between them: the counterpart of `dtNavMesh`.
//!
//! This folder holds data and keeps it consistent. It answers no geometric question.

mod area_counts;
mod carved;
mod changes;
mod containment;
mod corner_table;
mod corners;
mod doors;
mod extent;
mod filtered;
mod handle;
mod handle_map;
pub mod islands;
mod landmarks;
mod loaded_tile;
mod off_mesh;
mod polygon;
mod recarve;
mod seam;
mod stored_survey;
pub mod tile_map;

use std::hint::black_box;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::{DVec3, Vec3Swizzles};
use navtile_core::{Fine, RangeError, Settings, Side, Tile, TileCoord};

use crate::error::MeshError;
use area_counts::AreaCounts;
pub use area_counts::Costs;
pub use carved::{Carved, Door, Placed};
use changes::ChangeLog;
pub use changes::{Change, ChangeKind};
pub use containment::{Containment, gap};
pub use corner_table::{CornerTable, Sight};
pub use corners::{
    CornerGraph, LEFT, Lists, Offset, PackedLists, RIGHT, TileGrid, WallCorner, Wedge, is_taut,
};
use doors::SwitchTable;
pub use doors::{Switch, Switched};
pub use extent::Extent;
pub use filtered::{FilteredGraph, Hand};
pub use handle::{DoorId, ObstacleId, OffMeshId};
use handle_map::HandleMap;
pub use landmarks::{DistanceRange, Distances, LANDMARKS, Landmarks, Measured};
use loaded_tile::Links;
pub use loaded_tile::LoadedTile;
pub use navtile_core::OffMeshLink;
use off_mesh::OffMeshLinks;
pub use off_mesh::{LinkAttachment, OffMeshState, RegisteredLink, SnapFailure, check_link};
pub use polygon::{Opening, PolygonId, PolygonIndex, PolygonView};
use seam::Seam;
use stored_survey::StoredSurveys;
use tile_map::TileMap;

/// How many unloaded tiles' lists of links are kept, so that the next tiles load without allocating.
const SPARE_LINKS: usize = 256;

/// One counter serves the whole process, so that no handle fits a different tile in a copy of its
/// mesh.
static GENERATION: AtomicU64 = AtomicU64::new(0);

pub fn next_generation() -> u64 {
    GENERATION.fetch_add(1, Ordering::Relaxed) + 1
}

/// The loaded tiles, linked to each other. A clone shares their memory.
pub struct TileGraph {
    pub settings: Settings,
    pub tiles: TileMap<LoadedTile>,
    pub off_mesh: OffMeshLinks,
    /// The obstacles and painted volumes, whether or not their tiles are loaded.
    pub obstacles: HandleMap<ObstacleId, Arc<Placed>>,
    /// The doors, whether or not their tiles are loaded.
    pub doors: SwitchTable<DoorId, Arc<Placed>>,
    pub areas: AreaCounts,
    /// This number differs between any two states whose tiles, doors or off-mesh links differ.
    pub revision: u64,
    pub changes: ChangeLog,
    /// The corner graph of the tiles that were loaded at the last survey.
    pub corners: Option<Arc<CornerGraph>>,
    /// The sum of [`LoadedTile::carved_bytes`].
    pub carved_bytes: usize,
    pub extent: Extent,
    landmarks: Option<Landmarks>,
    pub stored: StoredSurveys,
    /// The loaded tiles that have floor which the landmarks do not know, if there are landmarks.
    pub unmeasured: TileMap<()>,
    spare_links: Vec<[Links; 4]>,
    /// Scratch memory for hashing a tile.
    bytes: Vec<u8>,
}

impl Clone for TileGraph {
    fn clone(&self) -> Self {
        let (tiles, landmarks) = (self.tiles.clone(), self.landmarks.clone());
        let empty = Self::new(&self.settings, self.extent.clone());
        Self {
            tiles,
            off_mesh: self.off_mesh.clone(),
            obstacles: self.obstacles.clone(),
            doors: self.doors.clone(),
            areas: self.areas.clone(),
            landmarks,
            stored: self.stored,
            revision: self.revision,
            changes: self.changes.clone(),
            corners: self.corners.clone(),
            unmeasured: self.unmeasured.clone(),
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
            changes: ChangeLog::default(),
            corners: None,
            tiles,
            off_mesh,
            obstacles: HandleMap::default(),
            doors: SwitchTable::default(),
            areas: AreaCounts::default(),
            carved_bytes: 0,
            extent,
            landmarks,
            stored: StoredSurveys::default(),
            unmeasured,
            spare_links,
            bytes,
        }
    }

    #[inline]
    pub fn landmarks(&self) -> Option<&Landmarks> {
        self.landmarks.as_ref()
    }

    /// Takes other landmarks, and gives each loaded tile the distances that they have for it.
    ///
    /// The corner graph goes with the old ones, since only their rows tell which floor it fits.
    pub fn set_landmarks(&mut self, landmarks: Landmarks) {
        self.corners = None;
        self.landmarks = Some(landmarks);
        self.unmeasured = TileMap::default();
        let mut bases = Vec::new();
        self.tiles.for_each(|_, loaded| bases.push(Arc::clone(loaded.base())));
        for base in bases {
            let (coord, rows) = (base.coord(), self.rows_for(&base));
            let Some(loaded) = self.tiles.get_mut(coord) else { continue };
            // A carved tile must forget the ranges that it derived from the old rows.
            let carved = loaded.carved_from.as_ref().map(|it| Carved {
                tile: Arc::clone(&loaded.tile),
                obstacles: it.obstacles.clone(),
            });
            loaded.carved_from = carved::split(base, carved).1;
            loaded.rows = rows;
            if loaded.is_unmeasured() {
                self.unmeasured.insert(coord, ());
            }
        }
    }

    /// Checks a position, and gives its point in plan.
    #[inline]
    pub fn plan(&self, position: DVec3) -> Result<Fine, MeshError> {
        plan_of(&self.settings, position)
    }

    /// The lowest and the highest tile that a box lies in or touches.
    #[inline]
    pub fn tiles_meeting(&self, low: Fine, high: Fine) -> [TileCoord; 2] {
        [low - Fine::new(1, 1), high].map(|corner| self.settings.tile_of(corner))
    }

    /// The lowest and the highest tile within `reach` sub-steps of a point, along both axes.
    pub fn tiles_within(&self, point: Fine, reach: f64) -> [TileCoord; 2] {
        let reach = Fine::new(reach as i64, reach as i64);
        self.tiles_meeting(point - reach, point + reach)
    }

    /// Whether any loaded tile in a range has been carved or painted.
    pub fn has_obstacles_in(&self, range: [TileCoord; 2]) -> bool {
        let mut has_obstacles = false;
        self.tiles.for_each_in(range, |_, loaded| has_obstacles |= loaded.carved_from.is_some());
        has_obstacles
    }

    /// A graph of the loaded tiles in a range, as they were baked.
    pub fn baked(&self, range: [TileCoord; 2]) -> Self {
        let mut baked = Self::new(&self.settings, self.extent.clone());
        self.tiles.for_each_in(range, |_, loaded| baked.insert(Arc::clone(loaded.base()), None));
        baked
    }

    /// A copy with the loaded tiles as they were baked, and no obstacles, doors or links.
    pub fn without_edits(&self) -> Self {
        let mut bare = Self {
            off_mesh: OffMeshLinks::default(),
            obstacles: HandleMap::default(),
            doors: SwitchTable::default(),
            corners: None,
            ..self.clone()
        };
        self.tiles.for_each(|coord, loaded| {
            _ = loaded.carved_from.is_some() && bare.recarve(coord, None)
        });
        bare.forget_changes();
        bare
    }

    /// A copy with the same edits, no tiles and no index, whose extent lists nothing.
    pub fn without_tiles(&self) -> Self {
        let off_mesh = OffMeshLinks { attachments: TileMap::default(), ..self.off_mesh.clone() };
        let mut bare = Self {
            tiles: TileMap::default(),
            off_mesh,
            areas: self.areas.of_links(),
            corners: None,
            carved_bytes: 0,
            extent: Extent::of([]),
            landmarks: None,
            stored: StoredSurveys::default(),
            unmeasured: TileMap::default(),
            ..self.clone()
        };
        bare.off_mesh.revision = bare.revise();
        bare.forget_changes();
        bare
    }

    /// Says that the world has no tile at a place that is not loaded.
    pub fn remove_from_extent(&mut self, coord: TileCoord) {
        self.extent.remove(coord);
        self.revise();
    }

    /// Logs a part of the edit that led to the present revision.
    #[inline]
    pub fn record(&mut self, kind: ChangeKind, points: [Fine; 2]) {
        self.changes.push(self.revision, Change { kind, points });
    }

    /// Empties the log. A follower that has not caught up with it will search again.
    pub fn forget_changes(&mut self) {
        self.changes = ChangeLog::starting_at(self.revision);
    }

    /// Whether a point lies in a tile that is not loaded. One on a border lies in all that share it.
    pub fn is_unloaded_at(&self, point: Fine) -> bool {
        TileCoord::between(self.tiles_meeting(point, point)).any(|coord| self.is_unloaded(coord))
    }

    /// Whether the world has a tile here that is not loaded.
    #[inline]
    pub fn is_unloaded(&self, coord: TileCoord) -> bool {
        self.tiles.get(coord).is_none() && self.extent.contains(coord)
    }

    /// Puts a tile in place of any other, and links it. `carved` is `base` less its obstacles.
    pub fn insert(&mut self, base: Arc<Tile>, carved: Option<Carved>) {
        let coord = base.coord();
        let rows = self.rows_for(&base);
        let is_stranger = rows.is_none() && self.stored.are_used;
        let other_survey = base.stored_rows().filter(|_| is_stranger).map(|it| it.survey);
        // New floor can only be allowed for if the landmarks tell it from the rest.
        // An empty tile only takes floor away, as unloading does.
        let is_allowed_for = base.is_empty() || (self.landmarks.is_some() && rows.is_none());
        self.corners.take_if(|corners| {
            !is_allowed_for && corners.baked.tiles.get(coord).is_none_or(|it| it.tile != base)
        });
        let (tile, carved_from) = carved::split(base, carved);
        let old = self.tiles.get_mut(coord).map(|old| std::mem::take(&mut old.links));
        let mut links = old.or_else(|| self.spare_links.pop()).unwrap_or_default();
        let mut seams = [Seam::default(); 4];
        for (side, mine) in Side::ALL.into_iter().zip(&mut links) {
            if tile.portals(side).is_empty() && mine.is_empty() {
                continue;
            }
            mine.clear();
            let Some(neighbour) = self.tiles.get_mut(coord.neighbour(side)) else { continue };
            seams[side as usize] = neighbour.link(&tile, side, mine);
        }
        let generation = self.revise();
        let loaded = LoadedTile { tile, carved_from, generation, links, seams, rows };
        if self.landmarks.is_some() && loaded.is_unmeasured() {
            self.unmeasured.insert(coord, ());
        } else if self.unmeasured.len() > 0 {
            self.unmeasured.remove(coord);
        }
        self.carved_bytes += loaded.carved_bytes();
        self.areas.count_tile(&loaded.tile, 1);
        let old = self.tiles.insert(coord, loaded);
        old.iter().for_each(|old| self.areas.count_tile(&old.tile, -1));
        self.carved_bytes -= old.as_ref().map_or(0, LoadedTile::carved_bytes);
        self.extent.add(coord);
        other_survey.into_iter().for_each(|survey| self.consider_survey(survey));
        debug_assert!(self.link_counts_agree(coord), "tile {coord} is linked one way only");
    }

    /// Reads a little of all that unlinking a tile will touch. In a large world none of it is in the
    /// processor's cache. These reads wait for memory together, but those of the edit would wait in
    /// turn, since it checks with an atomic operation that each page is its own.
    #[inline]
    fn prefetch_round(&self, coord: TileCoord) {
        let Some(own) = self.tiles.get(coord) else { return };
        for side in Side::ALL {
            if let Some(other) = self.tiles.get(coord.neighbour(side)) {
                let (tile, back) = (&other.tile, side.opposite());
                black_box((other.links[back as usize].len(), tile.portals(back).first().copied()));
            }
        }
        black_box((own.tile.settings().span(), own.tile.polygons().first().map(|it| it.area)));
    }

    /// Marks the graph as changed, and gives the new revision.
    pub fn revise(&mut self) -> u64 {
        self.revision = next_generation();
        self.revision
    }

    /// Unlinks a tile, and gives it back as it was baked.
    pub fn remove(&mut self, coord: TileCoord) -> Option<Arc<Tile>> {
        self.prefetch_round(coord);
        let loaded = self.tiles.remove(coord)?;
        // The corner graph keeps all its tiles in memory, which would defeat unloading them.
        self.corners.take_if(|corners| 4 * self.tiles.len() + 16 < 3 * corners.baked.tiles.len());
        self.revise();
        if loaded.rows.is_none() {
            self.unmeasured.remove(coord);
        }
        self.carved_bytes -= loaded.carved_bytes();
        self.areas.count_tile(&loaded.tile, -1);
        let (base, mut links) = (Arc::clone(loaded.base()), loaded.links);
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
        Some(base)
    }

    /// Whether one tile's links are those that linking it afresh would give.
    pub fn links_are_right(&self, loaded: &LoadedTile) -> bool {
        Side::ALL.into_iter().all(|side| {
            let mut links = Links::new();
            if let Some(neighbour) = self.tiles.get(loaded.tile.coord().neighbour(side)) {
                loaded.tile.link(side, &neighbour.tile, |near, _| links.push(near));
            }
            links.sort_unstable();
            links == loaded.links[side as usize]
        })
    }

    /// Whether a tile and its neighbours hold equally many halves of the links between them. This
    /// is cheap enough to assert after every edit.
    fn link_counts_agree(&self, coord: TileCoord) -> bool {
        let count =
            |coord, side: Side| self.tiles.get(coord).map_or(0, |it| it.links[side as usize].len());
        Side::ALL
            .into_iter()
            .all(|side| count(coord, side) == count(coord.neighbour(side), side.opposite()))
    }
}

#[inline]
fn plan_of(settings: &Settings, position: DVec3) -> Result<Fine, MeshError> {
    if !position.y.is_finite() {
        return Err(RangeError::NotFinite(position.y).into());
    }
    Ok(settings.to_fine(position.xz())?)
}
