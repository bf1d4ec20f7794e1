//! Keeps the generated links in step with the tiles that they start in.
//!
//! A tile from the baker brings its own. A place has those of its re-baked tile, or else those of
//! the tile that was inserted there, or else those of the mesh's world.

use std::sync::Arc;

use navtile_core::{OffMeshLink, Settings, Tile, TileCoord};

use super::Mesh;
use super::differences::differences;
use crate::format::link_record;

/// Sorts a world's links so that the generated ones of any place are found by bisection.
pub(super) fn sort_by_place(links: &[OffMeshLink], settings: &Settings) -> Arc<[OffMeshLink]> {
    let mut links = links.to_vec();
    links.sort_by_cached_key(|link| link.generating_tile(settings));
    links.into()
}

impl Mesh {
    /// Gives a place the links of the tile that has been `inserted` there, or takes them away with it.
    #[inline]
    pub(super) fn follow_generated_links(
        &mut self,
        coord: TileCoord,
        inserted: Option<&Arc<Tile>>,
    ) {
        let linked = inserted.filter(|tile| tile.generated_links().is_some());
        if linked.is_some() || self.relinked.get(coord).is_some() {
            self.change_generated_links(coord, |mesh| match linked {
                Some(tile) => _ = mesh.relinked.insert(coord, Arc::clone(tile)),
                None => _ = mesh.relinked.remove(coord),
            });
        }
    }

    /// Makes a `change` to the tiles of a place, and exchanges the generated links that differ for
    /// it. The others keep their handles, and any edits that were made to them.
    pub(super) fn change_generated_links(
        &mut self,
        coord: TileCoord,
        change: impl FnOnce(&mut Self),
    ) {
        let before = self.generated_links_at(coord);
        change(self);
        let before = before.iter().map(|link| (*link, link));
        let (gone, new) = differences(before, &self.generated_links_at(coord), link_record);
        let near = self.graph.off_mesh.near(coord).iter();
        let mut candidates = Vec::from_iter(near);
        let old = Vec::from_iter(gone.iter().filter_map(|link| {
            let position = candidates.iter().position(|it| it.link == *link)?;
            Some(candidates.remove(position).id)
        }));
        self.exchange_off_mesh_links(&old, &new);
    }

    /// The links that the mesh would have if none had been added or removed.
    pub(super) fn unedited_links(&self) -> Vec<OffMeshLink> {
        let mut places = Vec::from_iter(self.rebaked_tiles().map(|tile| tile.coord()));
        self.relinked.for_each(|coord, _| places.push(coord));
        places.sort_unstable();
        places.dedup();
        let is_elsewhere = |link: &&OffMeshLink| {
            link.generating_tile(self.settings())
                .is_none_or(|it| places.binary_search(&it).is_err())
        };
        let elsewhere = self.baked_off_mesh.iter().filter(is_elsewhere).copied();
        elsewhere.chain(places.iter().flat_map(|&coord| self.generated_links_at(coord))).collect()
    }

    /// The generated links that start in a place, before any edits to links.
    fn generated_links_at(&self, coord: TileCoord) -> Vec<OffMeshLink> {
        let place = |link: &OffMeshLink| link.generating_tile(self.settings());
        let tiles = self.rebaked(coord).into_iter().chain(self.relinked.get(coord));
        if let Some(links) = tiles.filter_map(|tile| tile.generated_links()).next() {
            return links.iter().copied().filter(|link| place(link) == Some(coord)).collect();
        }
        let first = self.baked_off_mesh.partition_point(|link| place(link) < Some(coord));
        let from_first = self.baked_off_mesh[first..].iter().copied();
        from_first.take_while(|link| place(link) == Some(coord)).collect()
    }
}
