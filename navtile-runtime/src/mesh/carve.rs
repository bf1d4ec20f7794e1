//! Keeps the loaded tiles carved as obstacles come, move and go.

use std::sync::Arc;

use navtile_core::{Footprint, Obstacle, Tile, TileCoord};

use super::Mesh;
use crate::error::MeshError;
use crate::graph::{Carved, ChangeKind, ObstacleId, Placed, TileGraph};
use crate::mesh::obstacles::{Batch, Changes};

/// A tile carved ahead of time, with what it was made from.
pub(super) struct Carving {
    pub base: Arc<Tile>,
    /// These are sorted by address.
    pub footprints: Vec<Arc<Placed>>,
    pub result: Option<Tile>,
}

impl Mesh {
    /// Carves an obstacle out of the tiles that it touches, now or whenever they load.
    pub fn add_obstacle(&mut self, obstacle: &Obstacle) -> Result<ObstacleId, MeshError> {
        self.batch(|batch| batch.add_obstacle(obstacle))
    }

    /// Gives an obstacle another place or shape.
    pub fn move_obstacle(&mut self, id: ObstacleId, to: &Obstacle) -> Result<(), MeshError> {
        self.batch(|batch| batch.move_obstacle(id, to))
    }

    /// Removes an obstacle, and restores the floor that only it covered.
    pub fn remove_obstacle(&mut self, id: ObstacleId) -> Result<(), MeshError> {
        self.batch(|batch| batch.remove_obstacle(id))
    }

    /// Makes many changes to obstacles, and rebuilds each tile once. If `edit` returns an error,
    /// none of them is made.
    pub fn batch<T>(
        &mut self,
        edit: impl FnOnce(&mut Batch) -> Result<T, MeshError>,
    ) -> Result<T, MeshError> {
        let (value, changes) = self.collect_changes(edit)?;
        self.apply_changes(changes);
        Ok(value)
    }

    /// Runs `edit` on a batch, and gives the changes that it asks for without making them.
    pub(crate) fn collect_changes<T>(
        &self,
        edit: impl FnOnce(&mut Batch) -> Result<T, MeshError>,
    ) -> Result<(T, Changes), MeshError> {
        let mut batch = Batch::new(&self.now.graph);
        let value = edit(&mut batch)?;
        Ok((value, batch.finish()))
    }

    /// The changes that a mesh of another size has collected, with this mesh's own footprints.
    pub(crate) fn changes_like(&self, other: &Changes) -> Result<Changes, MeshError> {
        let place =
            |placed: &Arc<Placed>| Placed::new(self.settings(), &placed.given).map(Arc::new);
        other.iter().map(|(&id, new)| Ok((id, new.as_ref().map(place).transpose()?))).collect()
    }

    pub(crate) fn apply_changes(&mut self, changes: Changes) {
        self.apply(changes, Vec::new());
    }

    /// The loaded tiles that the latest change to obstacles or to doors' shapes rebuilt, in ascending order.
    pub fn rebuilt(&self) -> &[TileCoord] {
        &self.rebuilt
    }

    /// Makes the changes. `ready` holds tiles that were carved ahead of time, sorted by coordinate.
    /// Each is used if its base and its obstacles are still the same.
    pub(super) fn apply(&mut self, changes: Changes, ready: Vec<Carving>) {
        let mut touched = std::mem::take(&mut self.rebuilt);
        self.find_touched(&changes, &mut touched);
        let obstacles = Arc::make_mut(&mut self.obstacles);
        let set = |(id, new): (ObstacleId, Option<_>)| {
            let old = self.now.graph.obstacles.set(id, new.clone());
            obstacles.exchange(self.now.settings(), old.as_ref(), new.as_ref());
            (old, new)
        };
        let changes = Vec::from_iter(changes.into_iter().map(set));
        let revision = self.now.graph.revision;
        let mut ready = ready.into_iter().peekable();
        for &coord in &touched {
            while ready.next_if(|it| it.base.coord() < coord).is_some() {}
            self.rebuild(coord, ready.next_if(|it| it.base.coord() == coord));
        }
        if self.now.graph.revision != revision {
            self.now.graph.size_change_log(changes.len());
            for (old, new) in &changes {
                record(&mut self.now.graph, old.as_deref(), new.as_deref());
            }
        }
        self.rebuilt = touched;
        if !changes.is_empty() {
            self.note_edit();
        }
    }

    /// Lists the loaded tiles that the changes affect, in ascending order.
    pub(super) fn find_touched(&self, changes: &Changes, touched: &mut Vec<TileCoord>) {
        let old = changes.keys().filter_map(|&id| self.now.graph.obstacles.get(id));
        self.find_tiles_under(old.chain(changes.values().flatten()), touched);
    }

    /// Lists the loaded tiles that some footprints reach, in ascending order.
    pub(super) fn find_tiles_under<'a>(
        &self,
        footprints: impl Iterator<Item = &'a Arc<Placed>>,
        touched: &mut Vec<TileCoord>,
    ) {
        touched.clear();
        for footprint in footprints {
            self.now.graph.tiles.for_each_in(
                footprint.tile_range(self.settings()),
                |coord, loaded| {
                    touched.extend(meets(footprint, loaded.base()).then_some(coord));
                },
            );
        }
        touched.sort_unstable();
        touched.dedup();
    }

    /// Carves one tile again, or takes `ready` if that was made from the same inputs. A tile that
    /// comes out as it was keeps its handles.
    pub(super) fn rebuild(&mut self, coord: TileCoord, ready: Option<Carving>) {
        let Some(loaded) = self.now.graph.tiles.get(coord) else { return };
        let base = Arc::clone(loaded.base());
        let ready = ready.filter(|ready| {
            let is_known =
                |it| ready.footprints.binary_search_by_key(&Arc::as_ptr(it), Arc::as_ptr).is_ok();
            Arc::ptr_eq(&ready.base, &base)
                && self
                    .obstacles
                    .near(coord)
                    .filter(|it| meets(it, &base))
                    .try_fold(0, |count, it| is_known(it).then_some(count + 1))
                    == Some(ready.footprints.len())
        });
        let carved = ready.and_then(|ready| {
            Some(Carved { tile: Arc::new(ready.result?), obstacles: ready.footprints })
        });
        let carved = carved.or_else(|| self.carve(&base));
        if self.now.graph.recarve(coord, carved) {
            self.now.note(coord);
        }
    }

    /// The footprints of the obstacles, volumes and doors that reach into a tile in plan, loaded or not.
    pub(crate) fn footprints(&self, coord: TileCoord) -> impl Iterator<Item = &Arc<Placed>> {
        self.obstacles.near(coord).filter(move |it| it.touches(self.settings(), coord))
    }

    /// What edits add to the loaded tiles' memory: re-baked tiles, carved copies and live
    /// triangulations.
    pub(crate) fn carved_bytes(&self) -> usize {
        self.rebaked.loaded_bytes
            + self.now.graph.carved_bytes
            + self.carve_cache.as_ref().map_or(0, |it| it.bytes())
    }

    /// One tile's share of [`Self::carved_bytes`].
    pub(crate) fn carved_bytes_at(&self, coord: TileCoord) -> usize {
        let copy = self.now.graph.tiles.get(coord).map_or(0, |loaded| loaded.carved_bytes());
        self.rebaked_bytes_at(coord)
            + copy
            + self.carve_cache.as_ref().map_or(0, |it| it.bytes_at(coord))
    }

    /// `base` less the obstacles, if any touch it.
    #[inline]
    pub(super) fn carve(&mut self, base: &Tile) -> Option<Carved> {
        let obstacles =
            Vec::from_iter(self.obstacles.near(base.coord()).filter(|it| meets(it, base)).cloned());
        if obstacles.is_empty() {
            self.carve_cache.iter_mut().for_each(|cache| cache.release(base.coord()));
            return None;
        }
        let tile = self.carve_cache.get_or_insert_default().carve(base, &obstacles);
        Some(Carved { tile: Arc::new(tile), obstacles })
    }
}

/// Logs the change of one obstacle from `old` to `new`.
fn record(graph: &mut TileGraph, old: Option<&Placed>, new: Option<&Placed>) {
    for (placed, is_added) in [(old, false), (new, true)] {
        let Some(placed) = placed else { continue };
        let mut bounds = placed.bounds();
        let kind = match placed.paint() {
            Some(area) => ChangeKind::Painted { area, is_added },
            None if is_added => ChangeKind::Removed,
            None => {
                let size = bounds[0].distance(bounds[1]);
                let shifted = new.map(|new| (new.bounds(), displacement(placed, new)));
                let (now, moved) =
                    shifted.filter(|it| it.1 < size).unwrap_or((bounds, f64::INFINITY));
                bounds = [bounds[0].lower(now[0]), bounds[1].upper(now[1])];
                ChangeKind::Uncovered { moved: moved as f32 }
            }
        };
        graph.record(kind, bounds);
    }
}

/// How far any point of an obstacle has moved, or infinity if it has become another shape.
fn displacement(old: &Footprint, new: &Footprint) -> f64 {
    if new.paint().is_some() || !old.rings().map(<[_]>::len).eq(new.rings().map(<[_]>::len)) {
        return f64::INFINITY;
    }
    let pairs = old.rings().flatten().zip(new.rings().flatten());
    pairs.map(|(from, to)| from.distance(*to)).fold(0.0, f64::max)
}

/// Whether a footprint reaches a tile, in plan and in height.
#[inline]
pub(super) fn meets(footprint: &Footprint, base: &Tile) -> bool {
    footprint.touches(base.settings(), base.coord()) && footprint.meets_in_height(base)
}
