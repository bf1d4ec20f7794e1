//! The drops and jumps that start in a tile, which travel with it from the baker to a mesh or a world.

use std::sync::Arc;

use crate::OffMeshLink;

/// Links are not floor, so they play no part in whether two tiles are equal. The list is behind a thin
/// pointer, since most tiles have none.
#[derive(Clone, Debug, Default)]
pub(super) struct GeneratedLinks(Option<Arc<Vec<OffMeshLink>>>);

impl PartialEq for GeneratedLinks {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl super::Tile {
    /// The drops and jumps that start in the tile, if it comes from a bake that generates links.
    ///
    /// A mesh or a world writer that is given the tile takes them too, in place of the generated links
    /// that it had there. A tile that is read from a world has none, since the world holds them.
    #[inline]
    pub fn generated_links(&self) -> Option<&[OffMeshLink]> {
        self.generated.0.as_deref().map(Vec::as_slice)
    }

    /// Gives the tile its generated links.
    #[doc(hidden)]
    #[must_use]
    pub fn with_generated_links(self, links: Vec<OffMeshLink>) -> Self {
        Self { generated: GeneratedLinks(Some(Arc::new(links))), ..self }
    }
}
