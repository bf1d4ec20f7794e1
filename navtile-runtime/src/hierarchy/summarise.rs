//! Computes tile summaries and islands from tiles, for writing a world and for checking one.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use glam::DVec3;
use navtile_core::{DecodeError, Side, Tile, TileCoord};

use super::indexer::Indexer;
use crate::format::{DETOUR_UNITS, Entrance, Summary, SummaryEncoder, Tag, read_block};
use crate::format::{TileAreas, World, WorldError};
use crate::query::Query;
use crate::snapshot::Snapshot;

/// The entrances from `tile` into `other`, which lies beyond `side`. Each is paired with its twin,
/// the same stretch of border as `other` lists it.
fn find_entrances(tile: &Tile, side: Side, other: &Tile) -> Vec<[Entrance; 2]> {
    // Both tiles must list a border in one order, so it is always worked out from the lower one.
    if matches!(side, Side::NegX | Side::NegZ) {
        let twins = find_entrances(other, side.opposite(), tile);
        return twins.into_iter().map(|[a, b]| [b, a]).collect();
    }
    let mut pairs = Vec::new();
    tile.link(side, other, |near, far| {
        let end = |tile: &Tile, side, polygon: u32| {
            let polygon = &tile.polygons()[polygon as usize];
            let (layer, component) = (polygon.layer, polygon.component);
            Entrance { side, layer, component, low: near.low, high: near.high }
        };
        pairs.push([end(tile, side, far.polygon), end(other, side.opposite(), near.polygon)]);
    });
    // Links that touch, and that join the same layers and components, merge into one entrance.
    let ends = |pair: &[Entrance; 2]| pair.map(|it| (it.layer, it.component));
    pairs.sort_unstable_by_key(|pair| (ends(pair), pair[0].low));
    pairs.dedup_by(|next, last| {
        let continues = ends(next) == ends(last) && next[0].low == last[0].high;
        if continues {
            last.iter_mut().for_each(|entrance| entrance.high = next[0].high);
        }
        continues
    });
    pairs
}

/// How much longer than a straight line the path from `from` to the midpoint of an entrance of
/// `tile` is, in sub-steps. It is zero if there is no path.
fn detour(query: &mut Query, mesh: &Snapshot, tile: &Tile, from: DVec3, to: &Entrance) -> f64 {
    let mut measure = || {
        let to = to.position(tile, to.middle())?;
        let length = query.path(mesh, from, to).ok()?.path()?.length();
        Some(length - (to - from).with_y(0.0).length())
    };
    mesh.settings().length_to_fine(measure().unwrap_or(0.0).max(0.0))
}

/// Summarises a tile with a path search for each pair of its `entrances`, which are sorted by side.
fn summarise(query: &mut Query, tile: &Arc<Tile>, entrances: Vec<Entrance>) -> Summary {
    let mut summary = Summary::unmeasured(entrances);
    // No path bends in a single convex polygon.
    if tile.polygons().len() > 1 && !summary.detours.is_empty() {
        let mesh = Snapshot::of_tile(Arc::clone(tile));
        let unit = tile.settings().fine_span() as f64 / DETOUR_UNITS;
        for it in &mut summary.detours {
            let [from, to] = it.pair.map(|index| summary.entrances[index as usize]);
            let from = from.position(tile, from.middle());
            let measured = from.map_or(0.0, |from| detour(query, &mesh, tile, from, &to));
            it.units = (measured / unit).round() as u32;
        }
    }
    summary
}

/// Summarises the tiles of a whole world in one pass, and finds its islands by union-find.
///
/// A tile is summarised once its four neighbours are known, so two rows of tiles are held.
#[derive(Default)]
pub struct Summariser {
    /// The tiles held. Each that is summarised has the index in `parents` of its first component.
    window: BTreeMap<TileCoord, (Arc<Tile>, usize)>,
    waiting: VecDeque<TileCoord>,
    encoder: SummaryEncoder,
    /// The union-find forest over components, of each tile up to its last with an entrance. A
    /// parent always precedes its children.
    parents: Vec<usize>,
    /// Measures the detours. Without it they are left at zero.
    query: Option<Box<Query>>,
}

impl Summariser {
    /// A summariser that measures detours, which the default one does not.
    pub fn measuring() -> Self {
        Self { query: Some(Box::default()), ..Self::default() }
    }

    /// Takes the next tile. Tiles come in ascending order, and none is empty.
    pub fn add(&mut self, tile: Tile) {
        let coord = tile.coord();
        self.window.insert(coord, (Arc::new(tile), 0));
        self.waiting.push_back(coord);
        while self.waiting.front().is_some_and(|it| it.neighbour(Side::PosZ) <= coord) {
            self.summarise_next();
        }
    }

    /// Summarises the oldest waiting tile. It gives `None` if there is none.
    fn summarise_next(&mut self) -> Option<()> {
        let coord = self.waiting.pop_front()?;
        let (held, first) = (self.window.get_mut(&coord)?, self.parents.len());
        held.1 = first;
        let (tile, mut entrances) = (Arc::clone(&held.0), Vec::new());
        for side in Side::ALL {
            let Some((other, theirs)) = self.window.get(&coord.neighbour(side)) else { continue };
            for [entrance, twin] in find_entrances(&tile, side, other) {
                let node = first + entrance.component as usize;
                self.parents.extend(self.parents.len()..=node);
                // A later neighbour has no nodes yet, and makes this join in its own turn.
                if other.coord() < coord {
                    let ends = [node, theirs + twin.component as usize];
                    let [a, b] = ends.map(|node| root(&mut self.parents, node));
                    self.parents[a.max(b)] = a.min(b);
                }
                entrances.push(entrance);
            }
        }
        let summary = match &mut self.query {
            Some(query) => summarise(query, &tile, entrances),
            None => Summary::unmeasured(entrances),
        };
        self.encoder.push(&summary, tile.settings().span(), self.parents.len() - first);
        while *self.window.first_key_value()?.0 <= coord.neighbour(Side::NegZ) {
            self.window.pop_first();
        }
        Some(())
    }

    /// Summarises the remaining tiles, numbers the islands and gives the bytes of each block.
    pub fn finish(mut self) -> impl Iterator<Item = Vec<u8>> {
        while self.summarise_next().is_some() {}
        // Parents come first, so one pass replaces each parent's index with its island's number.
        let (mut islands, mut count) = (self.parents, 0..);
        for node in 0..islands.len() {
            let parent = islands[node];
            islands[node] =
                if parent == node { count.next().unwrap_or(0) } else { islands[parent] };
        }
        self.encoder.into_blocks(islands)
    }
}

/// Finds the root of a node's tree, and halves the path to it.
pub(super) fn root(parents: &mut [usize], mut node: usize) -> usize {
    while parents[node] != node {
        parents[node] = parents[parents[node]];
        node = parents[node];
    }
    node
}

impl World {
    /// Verifies every byte that opening did not, and that the summaries and the index are those of
    /// the tiles. It takes about as long as writing the world did.
    ///
    /// The summaries of a version 1 file need only be well formed, since they may describe forks
    /// that reading the tiles removes.
    pub fn check(&self) -> Result<(), WorldError> {
        // Tiles go first, because their own checksums name the damaged place more closely.
        let (mut summariser, mut areas) = (Summariser::default(), TileAreas::default());
        let mut indexer = self.stored_survey()?.map(|_| Indexer::default());
        for entry in self.directory.entries() {
            let tile = self.read_entry(entry)?;
            indexer.iter_mut().for_each(|indexer| indexer.add(&tile));
            areas.push(tile.areas(), 1);
            summariser.add(tile);
        }
        self.sections.check()?;
        if let Some(indexer) = indexer {
            self.expect_index(indexer.finish(self.settings(), self.off_mesh_links()))?;
        }
        if self.sections.find(Tag::SUMMARIES).is_none() {
            return Ok(());
        }
        if self.read_tile_areas()?.is_some_and(|stored| stored.to_bytes() != areas.to_bytes()) {
            return Err(WorldError::damaged(Tag::AREAS, DecodeError::Invalid("set of areas")));
        }
        let mut coords = self.coords();
        for (number, bytes) in summariser.finish().enumerate() {
            let stored = self.read_summaries(number)?;
            if !self.has_exact_summaries() {
                continue;
            }
            let derived = read_block(&bytes, stored.len(), self.settings().span())
                .map_err(|cause| WorldError::damaged(Tag::SUMMARIES, cause))?;
            // Detours are only estimates, so they are not compared.
            for ((a, b), coord) in stored.iter().zip(derived).zip(&mut coords) {
                if a.summary.entrances != b.summary.entrances || a.islands != b.islands {
                    let place = format!("{}, at tile {coord},", Tag::SUMMARIES);
                    return Err(WorldError::damaged(place, DecodeError::Invalid("summary")));
                }
            }
        }
        Ok(())
    }
}
