//! Saves the edits of a mesh, and restores them.

use std::collections::BTreeMap;

use super::Mesh;
use crate::format::edits::{Edits, EditsError, obstacle_record};
use crate::format::link_record;

impl Mesh {
    /// The obstacles, the painted volumes and the changes to the world's off-mesh links, as bytes
    /// for [`Self::restore_edits`]. Neither their history nor which tiles are loaded shows in them.
    pub fn edits_to_bytes(&self) -> Vec<u8> {
        let present = self.off_mesh_links().map(|(_, link)| (*link, link));
        let (added_links, removed_links) =
            differences(present, &self.unedited_links(), link_record);
        let obstacles = self.obstacles().map(|(_, obstacle)| obstacle.clone()).collect();
        Edits { obstacles, added_links, removed_links }.to_bytes(self.settings())
    }

    /// Puts saved edits in place of the present ones. An error changes nothing.
    ///
    /// An obstacle or link that is among both keeps its handle, and causes no rebuild.
    /// [`Self::obstacles`] and [`Self::off_mesh_links`] give all the handles, each with the `user`
    /// number that was saved.
    pub fn restore_edits(&mut self, bytes: &[u8]) -> Result<(), EditsError> {
        let saved = Edits::from_bytes(bytes, self.settings())?;
        let mut all_links = saved.added_links.iter().chain(&saved.removed_links);
        all_links
            .try_for_each(|link| crate::graph::check_link(link, self.settings()))
            .map_err(EditsError::Refused)?;

        let (old, new) = differences(self.obstacles(), &saved.obstacles, obstacle_record);
        self.batch(|batch| {
            old.iter().try_for_each(|&id| batch.remove_obstacle(id))?;
            new.iter().try_for_each(|obstacle| batch.add_obstacle(obstacle).map(drop))
        })
        .map_err(EditsError::Refused)?;

        let unedited = self.unedited_links();
        let baked = unedited.iter().map(|link| (*link, link));
        let (mut links, _) = differences(baked, &saved.removed_links, link_record);
        links.extend(saved.added_links);
        let (old, new) = differences(self.off_mesh_links(), &links, link_record);
        self.exchange_off_mesh_links(&old, &new);
        self.note_edit();
        Ok(())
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
        use std::io::Read;
        let mut file = crate::format::source::open_file(path.as_ref(), EditsError::NotAFile)?;
        let mut bytes = Vec::new();
        // The header is checked first, so that a large file of another kind is refused unread.
        file.by_ref().take(navtile_core::codec::HEADER_LEN as u64).read_to_end(&mut bytes)?;
        Edits::check_header(&bytes, self.settings())?;
        file.read_to_end(&mut bytes)?;
        self.restore_edits(&bytes)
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
