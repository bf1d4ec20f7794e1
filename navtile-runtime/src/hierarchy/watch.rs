//! Tells whether edits may have blocked a route, or opened a better one, without a search.
//!
//! A route watches its own tiles and the edited ones that its search met. An obstacle that moves in
//! one of them matters only if that changes which sides of the tile are joined: any other detour is
//! within the tile, and is left to the local path. Links, paints and re-baked tiles may open a way
//! anywhere, so they are watched as a whole.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use navtile_core::{Exit, TileCoord};
use rustc_hash::{FxHashMap, FxHasher};

use super::RouteError;
use super::cache::WorldCache;
use super::graph::RouteGraph;
use super::waypoints::RouteStep;
use crate::filter::Filter;
use crate::graph::{FilteredGraph, PolygonIndex};
use crate::mesh::{Mesh, TileEdits};
use crate::snapshot::Snapshot;

#[derive(Clone, Debug)]
struct WatchedTile {
    edits: TileEdits,
    /// See [`passages`].
    passages: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Watch {
    pub filter: Filter,
    /// The edits that were last found not to matter.
    revision: u64,
    /// The state of the avoided tiles when the route was planned.
    avoided: u64,
    /// See [`WorldCache::openings`].
    openings: u64,
    tiles: FxHashMap<TileCoord, WatchedTile>,
    /// Whether every change to a watched tile or to a paint matters, as it does where there is no way.
    is_strict: bool,
}

impl Watch {
    pub fn new(cache: &mut WorldCache, mesh: &Mesh, filter: &Filter) -> Self {
        Self {
            filter: filter.clone(),
            revision: mesh.edits_revision(),
            avoided: cache.avoided_revision,
            openings: cache.openings(mesh).for_route(filter, false),
            ..Self::default()
        }
    }

    /// Watches the edited tiles that a search has met.
    pub fn add_tiles(&mut self, graph: &RouteGraph) {
        graph.edited.iter().chain(&graph.end_tiles).for_each(|&coord| self.add(graph, coord));
    }

    /// Watches the edited tiles of a route. The others need no entry until they are edited.
    pub fn add_route(&mut self, graph: &RouteGraph, steps: &[RouteStep]) {
        let edited = steps.iter().filter(|it| graph.patch.footprints(it.coord).next().is_some());
        edited.for_each(|step| self.add(graph, step.coord));
    }

    fn add(&mut self, graph: &RouteGraph, coord: TileCoord) {
        self.tiles.entry(coord).or_insert_with(|| WatchedTile {
            edits: graph.patch.edits_at(coord),
            passages: passages(graph.patch.graph.filtered(&graph.filter), coord),
        });
    }

    pub fn make_strict(&mut self, cache: &mut WorldCache, mesh: &Mesh) {
        self.is_strict = true;
        self.openings = cache.openings(mesh).for_route(&self.filter, true);
    }

    /// Whether the mesh has exactly the edits that were last found not to matter.
    pub fn is_current(&self, mesh: &Mesh) -> bool {
        self.revision == mesh.edits_revision()
    }

    /// Whether a route with these tiles `ahead` should be planned again.
    pub fn is_outdated(
        &mut self,
        cache: &mut WorldCache,
        mesh: &Mesh,
        ahead: &[RouteStep],
    ) -> Result<bool, RouteError> {
        if self.avoided != cache.avoided_revision {
            return Ok(true);
        }
        if self.is_current(mesh) {
            return Ok(false);
        }
        if self.openings != cache.openings(mesh).for_route(&self.filter, self.is_strict) {
            return Ok(true);
        }
        let changed =
            self.tiles.iter().filter(|(coord, it)| !mesh.has_edits_at(**coord, &it.edits));
        let new = ahead.iter().map(|step| step.coord).filter(|coord| {
            mesh.footprints(*coord).next().is_some() && !self.tiles.contains_key(coord)
        });
        let changed = Vec::from_iter(changed.map(|(&coord, _)| coord).chain(new));
        if self.is_strict && !changed.is_empty() {
            return Ok(true);
        }
        let mut patch = None;
        for coord in changed {
            let source = match mesh.tile(coord) {
                Some(_) => mesh,
                None => {
                    let patch = patch.get_or_insert_with(|| mesh.without_tiles());
                    cache.load(patch, coord)?;
                    patch
                }
            };
            let Some(loaded) = source.graph.tiles.get(coord) else { continue };
            let before = self.tiles.get(&coord).map(|it| it.passages).unwrap_or_else(|| {
                let baked = Snapshot::of_tile(Arc::clone(loaded.base()));
                passages(baked.graph.filtered(&self.filter), coord)
            });
            if before != passages(source.graph.filtered(&self.filter), coord) {
                return Ok(true);
            }
            self.tiles.insert(coord, WatchedTile { edits: mesh.edits_at(coord), passages: before });
        }
        self.revision = mesh.edits_revision();
        Ok(false)
    }
}

/// A hash of the connected parts of a tile's allowed floor: the sides that each reaches, and the
/// dearest ground in it.
fn passages(graph: FilteredGraph, coord: TileCoord) -> u64 {
    let Some(loaded) = graph.tiles.get(coord) else { return 0 };
    let mut is_seen = vec![false; loaded.tile.polygons().len()];
    let (mut parts, mut stack) = (Vec::new(), Vec::<PolygonIndex>::new());
    for first in graph.polygons(loaded) {
        let (mut sides, mut dearest) = (0_u8, None);
        stack.push(first.index);
        while let Some(index) = stack.pop() {
            let polygon = first.sibling(index.number);
            if std::mem::replace(&mut is_seen[index.number as usize], true)
                || !graph.allows(&polygon)
            {
                continue;
            }
            dearest = dearest.max(Some(graph.filter.cost(polygon.area()).to_bits()));
            for edge in polygon.edges {
                if let Exit::Portal(side) = edge.exit() {
                    sides |= 1 << side as u8;
                }
            }
            stack.extend(polygon.neighbours().map(|it| it.beyond).filter(|it| it.coord == coord));
        }
        parts.extend(dearest.map(|dearest| (sides, dearest)));
    }
    parts.sort_unstable();
    let mut hasher = FxHasher::default();
    parts.hash(&mut hasher);
    hasher.finish()
}

/// Hashes of the edits that may open a way in a tile that a search has found as it was baked.
#[derive(Clone, Copy, Default)]
pub struct Openings {
    pub revision: u64,
    links_and_rebakes: u64,
    /// Of which paints there are, and of where they are too.
    paints: [u64; 2],
}

impl Openings {
    pub fn of(mesh: &Mesh) -> Self {
        let mut hashers: [FxHasher; 3] = Default::default();
        let [joins, paints, places] = &mut hashers;
        mesh.hash_joins(joins);
        for (id, obstacle) in mesh.obstacles().filter(|(_, it)| it.painted_area().is_some()) {
            id.hash(paints);
            crate::format::edits::obstacle_record(obstacle).hash(places);
        }
        let [links_and_rebakes, paints @ ..] = hashers.map(|hasher| hasher.finish());
        Self { revision: mesh.edits_revision(), links_and_rebakes, paints }
    }

    fn for_route(self, filter: &Filter, is_strict: bool) -> u64 {
        let paints = filter.tells_areas_apart().then_some(self.paints[usize::from(is_strict)]);
        self.links_and_rebakes ^ paints.unwrap_or(0)
    }
}
