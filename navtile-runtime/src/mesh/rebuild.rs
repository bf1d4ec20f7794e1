//! Changes to obstacles whose tiles are rebuilt on another thread.

use std::fmt;
use std::sync::Arc;

use navtile_core::{Carver, LiveTile};

use super::Mesh;
use super::carve::{Carving, meets};
use crate::error::MeshError;
use crate::mesh::obstacles::{Batch, Changes, Obstacles};

/// A batch of changes to obstacles that has yet to take effect, from [`Mesh::prepare`].
///
/// It borrows nothing, so it can [run](Self::run) on any thread while the mesh is queried and
/// edited. Dropping it abandons the changes.
#[must_use = "it does nothing until it is committed"]
pub struct Rebuild {
    changes: Changes,
    carvings: Vec<Carving>,
    /// The mesh holds a weak reference to this, by which it knows when to free the handles of a
    /// batch that was dropped.
    token: Arc<()>,
}

impl Rebuild {
    /// Carves the tiles, which is nearly all the work.
    pub fn run(&mut self) {
        let (mut carver, mut live) = (Carver::default(), LiveTile::default());
        for Carving { base, footprints, result } in &mut self.carvings {
            if result.is_none() && !footprints.is_empty() {
                live.forget();
                *result =
                    Some(carver.carve(base, footprints.iter().map(|it| &it.footprint), &mut live));
            }
        }
    }
}

impl Mesh {
    /// As [`Self::batch`], but nothing changes until [`Self::commit`]. The handles of new obstacles
    /// are stale until then.
    pub fn prepare<T>(
        &mut self,
        edit: impl FnOnce(&mut Batch) -> Result<T, MeshError>,
    ) -> Result<(T, Rebuild), MeshError> {
        let (value, changes) = self.collect_changes(edit)?;
        Ok((value, self.prepare_changes(changes)))
    }

    pub(crate) fn prepare_changes(&mut self, changes: Changes) -> Rebuild {
        let token = Arc::new(());
        Arc::make_mut(&mut self.obstacles).set_aside(&self.now.graph, &changes, &token);

        let mut touched = Vec::new();
        self.find_touched(&changes, &mut touched);
        let [leaving, coming] = Obstacles::split(&self.now.graph, &changes);
        let carvings = touched.into_iter().map(|coord| {
            let base = Arc::clone(self.now.graph.loaded(coord).base());
            let is_staying = |it: &&Arc<_>| !leaving.near(coord).any(|old| Arc::ptr_eq(old, it));
            let near = self.obstacles.near(coord).filter(is_staying).chain(coming.near(coord));
            let mut footprints = Vec::from_iter(near.filter(|it| meets(it, &base)).cloned());
            footprints.sort_unstable_by_key(Arc::as_ptr);
            Carving { base, footprints, result: None }
        });
        Rebuild { carvings: carvings.collect(), changes, token }
    }

    /// Makes all the changes of a prepared batch at once. Any tile that has been loaded or edited
    /// since it was prepared, or that it has not run for, is carved here.
    ///
    /// Fails if it was prepared on another mesh, or one of its obstacles has since been removed.
    pub fn commit(&mut self, rebuild: Rebuild) -> Result<(), MeshError> {
        Arc::make_mut(&mut self.obstacles).take_up(&self.now.graph, &rebuild.token)?;
        self.apply(rebuild.changes, rebuild.carvings);
        Ok(())
    }
}

impl fmt::Debug for Rebuild {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rebuild").field("changes", &self.changes.len()).finish_non_exhaustive()
    }
}
