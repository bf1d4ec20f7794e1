//! Keeps the generated links in step with the tiles that they start in.
//!
//! A tile from the baker brings its own. Any other place has those of the mesh's world.

use std::sync::Arc;

use navtile_core::{OffMeshLink, TileCoord};

use super::Mesh;

impl Mesh {
    /// Gives a place the links that its new tile has `brought`, if any. Links that stay as they were
    /// keep their handles.
    #[inline]
    pub(super) fn follow_generated_links(
        &mut self,
        coord: TileCoord,
        brought: Option<&[OffMeshLink]>,
    ) {
        if brought.is_some() || (!self.relinked.is_empty() && self.relinked.contains(&coord)) {
            self.replace_generated_links(coord, brought);
        }
    }

    fn replace_generated_links(&mut self, coord: TileCoord, brought: Option<&[OffMeshLink]>) {
        let is_own = |link: &OffMeshLink| link.generating_tile(self.settings()) == Some(coord);
        let mut new =
            Vec::from_iter(brought.unwrap_or(&self.baked_off_mesh).iter().copied().filter(is_own));
        let mut old = Vec::new();
        for present in self.graph.off_mesh.near(coord).iter().filter(|it| is_own(&it.link)) {
            match new.iter().position(|link| *link == present.link) {
                Some(position) => _ = new.remove(position),
                None => old.push(present.id),
            }
        }
        self.exchange_off_mesh_links(&old, &new);
        let relinked = Arc::make_mut(&mut self.relinked);
        _ = if brought.is_some() { relinked.insert(coord) } else { relinked.remove(&coord) };
    }
}
