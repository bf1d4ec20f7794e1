//! Builds the search's index for a live mesh, on its own thread or on another.

use std::sync::Arc;

use super::Mesh;
use crate::graph::{Extent, Landmarks, OffMeshId, OffMeshLink};
use crate::path::{build_corner_graph, survey};

impl Mesh {
    /// Builds the search's index: the distances to a few landmarks, and the graph of the corners that
    /// see each other. It makes long searches several times faster and changes no answer.
    ///
    /// [`Self::from_tiles`] does it, and a world file stores the result. The index outlasts obstacles
    /// and unloading, but helps less once tiles are loaded that it was not built on, so call this
    /// again after baking new floor.
    pub fn survey(&mut self) {
        // In a world of unknown bounds, a link at its edge would wait for a tile and go unmeasured.
        let mut bare = Self::within(self.settings(), Extent::of([]));
        bare.now.graph.stored.are_used = false;
        for (_, loaded) in self.now.graph.tiles.sorted() {
            bare.install(Arc::clone(loaded.base()));
        }
        // A distance must be the same both ways to bound paths in both directions.
        let links = self.off_mesh_links().map(|(_, link)| OffMeshLink { two_way: true, ..*link });
        bare.exchange_off_mesh_links(&[], &Vec::from_iter(links));
        let islands = bare.islands();
        let landmarks = survey(&bare.graph, OffMeshId::unique(), |polygon| islands.of(polygon));
        landmarks.into_iter().for_each(|landmarks| self.now.graph.set_landmarks(landmarks));
        self.now.graph.corners = build_corner_graph(&self.now.graph).map(Arc::new);
    }

    /// Takes the index of `surveyed`, which is a clone that another thread has [surveyed](Self::survey).
    ///
    /// Obstacles, doors and links may have changed in either since the clone. If tiles have been
    /// loaded, unloaded or re-baked, the index does not fit: it gives false and changes nothing.
    pub fn adopt_index(&mut self, surveyed: &Self) -> bool {
        let fits = self.has_floor_of(surveyed);
        if fits {
            if let Some(landmarks) = surveyed.graph.landmarks() {
                let last_link = self.last_link_in(surveyed).min(landmarks.last_link);
                self.now.graph.set_landmarks(Landmarks { last_link, ..landmarks.clone() });
            }
            self.now.graph.corners.clone_from(&surveyed.graph.corners);
        }
        fits
    }

    /// Whether the two meshes share all their baked tiles.
    pub(crate) fn has_floor_of(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.graph.tiles, &other.graph.tiles);
        let mut is_same = self.settings() == other.settings() && ours.len() == theirs.len();
        ours.for_each(|coord, loaded| {
            is_same &= theirs.get(coord).is_some_and(|it| Arc::ptr_eq(it.base(), loaded.base()));
        });
        is_same
    }

    /// The latest stamp up to which `other` has all the links of this mesh. A link that came while
    /// the survey ran may be older than the survey, and yet was not measured.
    fn last_link_in(&self, other: &Self) -> OffMeshId {
        let links = self.graph.off_mesh.links.iter();
        let mut stamps = Vec::from_iter(links.map(|(id, entry)| {
            let theirs = other.graph.off_mesh.links.get(id);
            (entry.item.stamp, theirs.is_some_and(|it| it.item.stamp == entry.item.stamp))
        }));
        stamps.sort_unstable();
        let shared = stamps.into_iter().take_while(|&(_, is_shared)| is_shared);
        shared.last().map_or(OffMeshId::default(), |(stamp, _)| stamp)
    }
}
