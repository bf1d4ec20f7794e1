//! What a planner needs of a mesh to see its edits on tiles that are not loaded.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use navtile_core::{Tile, TileCoord};

use super::Mesh;
use super::carve::meets;
use crate::door_state::DoorState;
use crate::graph::{Carved, Placed};

/// The obstacles, paints and doors that lay on a tile at one time, kept to notice a change. They are
/// compared by address, which is safe because holding them keeps their addresses from being reused.
#[derive(Clone, Debug)]
pub(crate) struct TileEdits(Vec<(Arc<Placed>, Option<DoorState>)>);

impl Mesh {
    pub(crate) fn edits_at(&self, coord: TileCoord) -> TileEdits {
        TileEdits(self.footprints(coord).map(|it| (Arc::clone(it), self.state_of(it))).collect())
    }

    fn state_of(&self, placed: &Placed) -> Option<DoorState> {
        self.door_state(placed.door?).ok()
    }

    /// Whether exactly these edits still lie on a tile.
    pub(crate) fn has_edits_at(&self, coord: TileCoord, edits: &TileEdits) -> bool {
        let now = self.footprints(coord).map(|it| (Arc::as_ptr(it), self.state_of(it)));
        now.eq(edits.0.iter().map(|(placed, state)| (Arc::as_ptr(placed), *state)))
    }

    /// Hashes the off-mesh links and the re-baked tiles, which are the edits that join floor.
    pub(crate) fn hash_joins(&self, hasher: &mut impl Hasher) {
        for (_, link) in self.graph.off_mesh.links.iter() {
            (link.item.stamp, link.state).hash(hasher);
        }
        self.rebaked.revision.hash(hasher);
    }

    /// Loads a tile that has been checked, without its generated links, and gives its carving. It
    /// takes the `known` carving of that tile if the same obstacles still lie on it.
    pub(crate) fn install_reusing(
        &mut self,
        base: Arc<Tile>,
        known: Option<Carved>,
    ) -> Option<Carved> {
        let is_current = |known: &Carved| {
            let meeting = self.footprints(base.coord()).filter(|it| meets(it, &base));
            meeting.map(Arc::as_ptr).eq(known.obstacles.iter().map(Arc::as_ptr))
        };
        let carved = known.filter(is_current).or_else(|| self.carve(&base));
        self.install_carved(base, carved.clone());
        carved
    }
}
