//! Saves the edits of a mesh, and restores them.

use std::sync::Arc;

use navtile_core::{Obstacle, OffMeshLink, Tile};

use super::differences::{differences, switches};
use super::obstacles::{Batch, Changes};
use super::{LinkHandles, Mesh};
use crate::door_state::DoorState;
use crate::error::MeshError;
use crate::format::edits::{Edits, EditsError, LinkEdits, SizeEdits, obstacle_record};
use crate::format::link_record;
use crate::graph::{Door, DoorId, OffMeshId, Switched, check_link};

/// The door that each handle is to have. `None` removes it.
type DoorChanges = Vec<(DoorId, Option<Door>)>;

/// Saved edits that one mesh has accepted, so that restoring them to it cannot fail.
pub(crate) struct CheckedEdits<'a> {
    obstacles: Changes,
    doors: DoorChanges,
    door_states: &'a [Switched<Obstacle>],
    /// The edits to the links of all sizes, and to those of its own.
    links: [&'a LinkEdits; 2],
    rebaked: &'a [Arc<Tile>],
}

impl Mesh {
    /// The obstacles, painted volumes, doors and re-baked tiles, and the changes to the world's
    /// off-mesh links, as bytes for [`Self::restore_edits`]. Neither their history nor which tiles
    /// are loaded shows in them.
    pub fn edits_to_bytes(&self) -> Vec<u8> {
        self.edits().to_bytes()
    }

    /// Puts saved edits in place of the present ones. An error changes nothing.
    ///
    /// An edit that is among both keeps its handle and causes no rebuild, even if its state differs.
    /// The lists of [obstacles](crate::Snapshot::obstacles), [doors](crate::Snapshot::doors) and
    /// [links](crate::Snapshot::off_mesh_links) give all the handles, each with the `user` number
    /// that was saved.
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
            let barred = self
                .links_with_states()
                .filter(|(_, link, state)| state.bars_anyone() && is_chosen(link));
            let barred = barred.map(|(_, &item, state)| Switched { item, state }).collect();
            LinkEdits { added, removed, barred }
        };
        let own = SizeEdits {
            settings: *self.settings(),
            links: link_edits(true),
            rebaked: self.rebaked_tiles().cloned().collect(),
        };
        let obstacles = self.obstacles().map(|(_, obstacle)| obstacle.clone()).collect();
        let doors = self.doors().map(|(_, shape, state)| Switched { item: shape.clone(), state });
        Edits { obstacles, doors: doors.collect(), links: link_edits(false), sizes: vec![own] }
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
        let link_states = links.iter().flat_map(|it| &it.barred).map(|link| link.state);
        let mut states = link_states.chain(saved.doors.iter().map(|door| door.state));
        states.try_for_each(|state| state.checked().map(drop))?;
        own.rebaked.iter().try_for_each(|tile| self.check_tile(tile))?;
        let (obstacles, doors) = match first {
            Some(first) => {
                (self.changes_like(&first.obstacles)?, self.door_changes_like(&first.doors)?)
            }
            None => (self.changes_to(saved)?, self.door_changes_to(saved)?),
        };
        Ok(CheckedEdits {
            obstacles,
            doors,
            door_states: &saved.doors,
            links,
            rebaked: &own.rebaked,
        })
    }

    /// The changes that leave the mesh with the saved doors, whatever their states.
    fn door_changes_to(&self, saved: &Edits) -> Result<DoorChanges, MeshError> {
        let shapes = Vec::from_iter(saved.doors.iter().map(|door| door.item.clone()));
        let present = self.doors().map(|(id, shape, _)| (id, shape));
        let (old, new) = differences(present, &shapes, obstacle_record);
        let new = new.iter().map(|shape| (DoorId::unique(), Some(shape)));
        self.door_changes(old.into_iter().map(|id| (id, None)).chain(new))
    }

    /// The changes that a mesh of another size has checked, with this mesh's own footprints.
    fn door_changes_like(&self, other: &DoorChanges) -> Result<DoorChanges, MeshError> {
        self.door_changes(
            other.iter().map(|(id, new)| (*id, new.as_ref().map(|it| &it.item.given))),
        )
    }

    /// Checks the shape that each handle is to have. New doors are open.
    fn door_changes<'a>(
        &self,
        shapes: impl Iterator<Item = (DoorId, Option<&'a Obstacle>)>,
    ) -> Result<DoorChanges, MeshError> {
        let door = |id, shape| Door::new(self.settings(), id, shape, DoorState::Open);
        shapes
            .map(|(id, shape)| Ok((id, shape.map(|shape| door(id, shape)).transpose()?)))
            .collect()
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
        self.apply_doors(edits.doors);
        for (id, state) in switches(self.doors(), edits.door_states, obstacle_record) {
            self.set_door(id, state).expect("it has been checked");
        }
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

        let barred = Vec::from_iter(edits.iter().flat_map(|it| &it.barred).cloned());
        for (id, state) in switches(self.links_with_states(), &barred, link_record) {
            self.set_off_mesh_link(id, state).expect("it has been checked");
        }
    }

    fn links_with_states(&self) -> impl Iterator<Item = (OffMeshId, &OffMeshLink, DoorState)> {
        self.graph.off_mesh.links.iter().map(|(id, link)| (id, &link.item.link, link.state))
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
