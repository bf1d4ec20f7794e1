//! Saves the edits of a mesh, and restores them.

use std::collections::BTreeMap;
use std::sync::Arc;

use navtile_core::{OffMeshLink, Tile};

use super::obstacles::{Batch, Changes};
use super::{LinkHandles, Mesh};
use crate::error::MeshError;
use crate::format::edits::{Edits, EditsError, LinkEdits, SizeEdits, obstacle_record};
use crate::format::link_record;
use crate::graph::check_link;

/// Saved edits that one mesh has accepted, so that restoring them to it cannot fail.
pub(crate) struct CheckedEdits<'a> {
    obstacles: Changes,
    /// The edits to the links of all sizes, and to those of its own.
    links: [&'a LinkEdits; 2],
    rebaked: &'a [Arc<Tile>],
}

impl Mesh {
    /// The obstacles, the painted volumes, the re-baked tiles and the changes to the world's
    /// off-mesh links, as bytes for [`Self::restore_edits`]. Neither their history nor which tiles
    /// are loaded shows in them.
    pub fn edits_to_bytes(&self) -> Vec<u8> {
        self.edits().to_bytes()
    }

    /// Puts saved edits in place of the present ones. An error changes nothing.
    ///
    /// An edit that is among both keeps its handle, and causes no rebuild.
    /// [`Self::obstacles`] and [`Self::off_mesh_links`] give all the handles, each with the `user`
    /// number that was saved.
    pub fn restore_edits(&mut self, bytes: &[u8]) -> Result<(), EditsError> {
        let saved = Edits::from_bytes(bytes, &[*self.settings()])?;
        let checked =
            self.check_edits(&saved, &saved.sizes[0], None).map_err(EditsError::Refused)?;
        self.apply_edits(checked, &mut LinkHandles::Unique);
        Ok(())
    }

    /// The edits of this mesh, as those of one size.
    pub(crate) fn edits(&self) -> Edits {
        let unedited = self.unedited_links();
        let link_edits = |of_generated: bool| {
            let is_chosen = |link: &OffMeshLink| {
                link.generating_tile(self.settings()).is_some() == of_generated
            };
            let present = self.off_mesh_links().map(|(_, link)| (*link, link));
            let unedited = Vec::from_iter(unedited.iter().copied().filter(is_chosen));
            let (added, removed) =
                differences(present.filter(|it| is_chosen(it.1)), &unedited, link_record);
            LinkEdits { added, removed }
        };
        let own = SizeEdits {
            settings: *self.settings(),
            links: link_edits(true),
            rebaked: self.rebaked_tiles().cloned().collect(),
        };
        let obstacles = self.obstacles().map(|(_, obstacle)| obstacle.clone()).collect();
        Edits { obstacles, links: link_edits(false), sizes: vec![own] }
    }

    /// Checks the shared edits of a save and those of this mesh's `own` size, and changes nothing.
    /// In a set, the other sizes take their handles from what the `first` has checked.
    pub(crate) fn check_edits<'a>(
        &self,
        saved: &'a Edits,
        own: &'a SizeEdits,
        first: Option<&CheckedEdits>,
    ) -> Result<CheckedEdits<'a>, MeshError> {
        let links = [&saved.links, &own.links];
        let mut all_links = links.iter().flat_map(|it| it.added.iter().chain(&it.removed));
        all_links.try_for_each(|link| check_link(link, self.settings()))?;
        own.rebaked.iter().try_for_each(|tile| self.check_tile(tile))?;
        let obstacles = match first {
            Some(first) => self.changes_like(&first.obstacles)?,
            None => self.changes_to(saved)?,
        };
        Ok(CheckedEdits { obstacles, links, rebaked: &own.rebaked })
    }

    /// The changes that leave the mesh with the saved obstacles.
    fn changes_to(&self, saved: &Edits) -> Result<Changes, MeshError> {
        let (old, new) = differences(self.obstacles(), &saved.obstacles, obstacle_record);
        let mut batch = Batch::new(&self.now.graph);
        old.iter().try_for_each(|&id| batch.remove_obstacle(id))?;
        new.iter().try_for_each(|obstacle| batch.add_obstacle(obstacle).map(drop))?;
        Ok(batch.finish())
    }

    /// Puts edits in place of the present ones. The mesh must not have changed since it checked them.
    pub(crate) fn apply_edits(&mut self, edits: CheckedEdits, handles: &mut LinkHandles) {
        self.restore_rebaked(edits.rebaked);
        self.apply(edits.obstacles, Vec::new());
        // Which links the mesh has before any edits depends on its re-baked tiles, so these are last.
        self.restore_links(edits.links, handles);
        self.note_edit();
    }

    /// `saved` is in ascending order of coordinates.
    fn restore_rebaked(&mut self, saved: &[Arc<Tile>]) {
        for coord in Vec::from_iter(self.rebaked_tiles().map(|tile| tile.coord())) {
            if saved.binary_search_by_key(&coord, |tile| tile.coord()).is_err() {
                self.set_rebaked(coord, None);
            }
        }
        saved.iter().for_each(|tile| self.set_rebaked(tile.coord(), Some(Arc::clone(tile))));
    }

    fn restore_links(&mut self, edits: [&LinkEdits; 2], handles: &mut LinkHandles) {
        let unedited = self.unedited_links();
        let removed = Vec::from_iter(edits.iter().flat_map(|it| &it.removed).copied());
        let (mut links, _) =
            differences(unedited.iter().map(|it| (*it, it)), &removed, link_record);
        links.extend(edits.iter().flat_map(|it| &it.added));
        let (old, new) = differences(self.off_mesh_links(), &links, link_record);
        self.exchange_links_with(&old, &new, handles);
    }
}

#[cfg(not(target_arch = "wasm32"))]
impl Mesh {
    /// Writes [`Self::edits_to_bytes`] to a file, which replaces any old one in one atomic step.
    pub fn save_edits(&self, path: impl AsRef<std::path::Path>) -> Result<(), EditsError> {
        let bytes = self.edits_to_bytes();
        crate::format::atomic::replace_file(path.as_ref(), &bytes, EditsError::NotAFile)
    }

    /// As [`Self::restore_edits`], from a file.
    pub fn load_edits(&mut self, path: impl AsRef<std::path::Path>) -> Result<(), EditsError> {
        self.restore_edits(&Edits::read_file(path.as_ref(), self.settings())?)
    }
}

/// The difference of two multisets, both ways: the keys of the items that only `these` has, and the
/// items that only `those` has. Two items are the same if their records, as saved, are equal.
pub(super) fn differences<'a, K, T: Clone + 'a>(
    these: impl Iterator<Item = (K, &'a T)>,
    those: &[T],
    record: fn(&T) -> Vec<u8>,
) -> (Vec<K>, Vec<T>) {
    let mut unpaired = BTreeMap::<_, Vec<K>>::new();
    these.for_each(|(key, item)| unpaired.entry(record(item)).or_default().push(key));
    let is_left = |item: &&T| unpaired.get_mut(&record(item)).and_then(Vec::pop).is_none();
    let those = those.iter().filter(is_left).cloned().collect();
    (unpaired.into_values().flatten().collect(), those)
}
