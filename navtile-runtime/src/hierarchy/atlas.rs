//! The world as a route sees it: the stored summaries, and fresh ones wherever obstacles lie.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use glam::DVec3;
use navtile_core::{Carver, Fine, LiveTile, Side, Tile, TileCoord};
use rustc_hash::{FxHashMap, FxHashSet};

use super::RouteError;
use crate::filter::Filter;
use crate::format::{Stored, World};
use crate::hierarchy::summary::{Summary, doors};
use crate::mesh::Mesh;
use crate::mesh::obstacles::Placed;
use crate::query::{End, Query};

/// Each cache is emptied when it reaches its size.
const MAX_BLOCKS: usize = 512;
const MAX_TILES: usize = 256;
const MAX_FRESH: usize = 4096;

/// The obstacles over some ground. Holding them keeps their addresses from being used again.
#[derive(Clone, Debug, Default)]
pub struct Cover(Vec<Arc<Placed>>);

impl Cover {
    pub fn of(mesh: &Mesh, tiles: impl IntoIterator<Item = TileCoord>) -> Self {
        Self(tiles.into_iter().flat_map(|coord| mesh.footprints(coord)).cloned().collect())
    }

    pub fn is_still(&self, mesh: &Mesh, tiles: impl IntoIterator<Item = TileCoord>) -> bool {
        let now = tiles.into_iter().flat_map(|coord| mesh.footprints(coord));
        now.map(Arc::as_ptr).eq(self.0.iter().map(Arc::as_ptr))
    }
}

/// A position's place in one component of one tile.
#[derive(Clone)]
pub struct Anchor {
    pub coord: TileCoord,
    pub component: u32,
    pub point: Fine,
    pub position: DVec3,
    /// To each of the tile's doors, in sub-steps.
    pub detours: Vec<f64>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Island {
    Numbered(u64),
    /// A component with no door.
    Lone(TileCoord, u32),
    /// The world has no summaries.
    Unknown,
}

pub struct Atlas {
    pub world: Arc<World>,
    pub avoided: FxHashSet<TileCoord>,
    blocks: FxHashMap<usize, Vec<Stored>>,
    tiles: FxHashMap<TileCoord, (Cover, Arc<Tile>)>,
    fresh: FxHashMap<TileCoord, (Cover, Arc<Summary>)>,
    carver: Carver,
    query: Query,
    pub tiles_read: usize,
}

impl Atlas {
    pub fn new(world: Arc<World>) -> Self {
        let (avoided, blocks, tiles, fresh, carver, query, tiles_read) = Default::default();
        Self { world, avoided, blocks, tiles, fresh, carver, query, tiles_read }
    }

    pub fn set_avoided(&mut self, coord: TileCoord, is_avoided: bool) {
        _ = if is_avoided { self.avoided.insert(coord) } else { self.avoided.remove(&coord) };
        cross(coord).iter().for_each(|coord| _ = self.fresh.remove(coord));
    }

    /// A tile's doors depend on its neighbours, so a change to any of the five outdates the file's.
    pub fn summary(&mut self, mesh: &Mesh, coord: TileCoord) -> Result<Arc<Summary>, RouteError> {
        let five = cross(coord);
        let is_bare = |it| !self.avoided.contains(it) && mesh.footprints(*it).next().is_none();
        if five.iter().all(is_bare)
            && let Some(stored) = self.stored(coord)?
        {
            return Ok(Arc::clone(&stored.summary));
        }
        if let Some((_, summary)) = self.fresh.get(&coord).filter(|it| it.0.is_still(mesh, five)) {
            return Ok(Arc::clone(summary));
        }
        let (tile, mut all) = (self.carved(mesh, coord)?, Vec::new());
        for side in Side::ALL.into_iter().filter(|&side| !tile.portals(side).is_empty()) {
            let other = self.carved(mesh, coord.neighbour(side))?;
            all.extend(doors(&tile, side, &other).into_iter().map(|[door, _]| door));
        }
        let summary = Arc::new(Summary::new(&tile, all, &mut self.query));
        trim(&mut self.fresh, MAX_FRESH);
        self.fresh.insert(coord, (Cover::of(mesh, five), Arc::clone(&summary)));
        Ok(summary)
    }

    /// Where a position snaps to, as it would if its tiles were loaded.
    pub fn anchors(&mut self, mesh: &Mesh, position: DVec3) -> Result<Vec<Anchor>, RouteError> {
        let (patch, mut anchors) = self.snap(mesh, position, Self::carved)?;
        for anchor in &mut anchors {
            let summary = self.summary(mesh, anchor.coord)?;
            let tile = &patch.graph.slot(anchor.coord).tile;
            let detours = summary.doors.iter().map(|it| match it.component == anchor.component {
                true => it.detour(&patch, &mut self.query, tile, anchor.position),
                false => 0.0,
            });
            anchor.detours = detours.collect();
        }
        Ok(anchors)
    }

    /// The islands, as baked, of the floor that a position snaps to.
    pub fn islands(&mut self, mesh: &Mesh, position: DVec3) -> Result<Vec<Island>, RouteError> {
        let Some(landed) = self.snap(mesh, position, Self::carved)?.1.pop() else {
            return Ok(Vec::new());
        };
        let baked =
            self.snap(mesh, landed.position, |atlas, _, at| atlas.read(at).map(Arc::new))?;
        let island = |Anchor { coord, component, .. }| {
            Ok(self.stored(coord)?.map_or(Island::Unknown, |stored| {
                let number = stored.islands.get(component as usize);
                number.map_or(Island::Lone(coord, component), |&number| Island::Numbered(number))
            }))
        };
        baked.1.into_iter().map(island).collect()
    }

    /// Snaps a position in a mesh of the few tiles round it.
    fn snap(
        &mut self,
        mesh: &Mesh,
        position: DVec3,
        get: impl Fn(&mut Self, &Mesh, TileCoord) -> Result<Arc<Tile>, RouteError>,
    ) -> Result<(Mesh, Vec<Anchor>), RouteError> {
        let (point, margin) = (mesh.graph.plan(position)?, mesh.graph.snap_margin() as i64);
        let margin = Fine::new(margin, margin);
        let corners = mesh.graph.tiles_meeting(point - margin, point + margin);
        let (mut patch, mut homes) = (Mesh::new(mesh.settings()), Vec::new());
        for coord in TileCoord::between(corners).filter(|coord| coord.in_range()) {
            patch.insert_tile(get(self, mesh, coord)?)?;
        }
        let found = End::from(position).find(&patch.graph, &Filter::new(), &mut homes)?;
        let Ok(found) = found else { return Ok((patch, Vec::new())) };
        let part = |&home| patch.graph.face(home).polygon.component;
        let mut parts = Vec::from_iter(homes.iter().map(|home| (home.coord, part(home))));
        parts.sort_unstable();
        parts.dedup();
        let (point, position) = (found.point, found.position());
        let anchor =
            |(coord, component)| Anchor { coord, component, point, position, detours: vec![] };
        Ok((patch, parts.into_iter().map(anchor).collect()))
    }

    fn stored(&mut self, coord: TileCoord) -> Result<Option<&Stored>, RouteError> {
        let Some((block, place)) = self.world.summary_place(coord) else { return Ok(None) };
        trim(&mut self.blocks, MAX_BLOCKS);
        let block = match self.blocks.entry(block) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(self.world.read_summaries(block)?),
        };
        Ok(block.get(place))
    }

    fn carved(&mut self, mesh: &Mesh, coord: TileCoord) -> Result<Arc<Tile>, RouteError> {
        if self.avoided.contains(&coord) {
            return self.read(coord).map(Arc::new);
        }
        if let Some((_, tile)) = self.tiles.get(&coord).filter(|it| it.0.is_still(mesh, [coord])) {
            return Ok(Arc::clone(tile));
        }
        let (base, cover) = (self.read(coord)?, Cover::of(mesh, [coord]));
        let meeting = cover.0.iter().map(|it| &it.footprint).filter(|it| it.meets_in_height(&base));
        let tile = Arc::new(match meeting.clone().next() {
            Some(_) => self.carver.carve(&base, meeting, &mut LiveTile::default()),
            None => base,
        });
        trim(&mut self.tiles, MAX_TILES);
        self.tiles.insert(coord, (cover, Arc::clone(&tile)));
        Ok(tile)
    }

    fn read(&mut self, coord: TileCoord) -> Result<Tile, RouteError> {
        let tile =
            if self.avoided.contains(&coord) { None } else { self.world.read_tile(coord)? };
        self.tiles_read += usize::from(tile.is_some());
        Ok(tile.unwrap_or_else(|| Tile::empty(self.world.settings(), coord)))
    }
}

fn cross(coord: TileCoord) -> [TileCoord; 5] {
    let [a, b, c, d] = Side::ALL.map(|side| coord.neighbour(side));
    [coord, a, b, c, d]
}

fn trim<K, V>(cache: &mut FxHashMap<K, V>, most: usize) {
    if cache.len() >= most {
        cache.clear();
    }
}
