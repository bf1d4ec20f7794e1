//! Makes a tile of some of another's components, for pruning.

use super::work::Work;
use super::{Tile, TileError};
use crate::TileBuilder;

impl Tile {
    /// The tile with only the components that `is_kept` picks, and the layers that those lie in.
    #[doc(hidden)]
    pub fn with_components(&self, is_kept: impl Fn(u32) -> bool) -> Result<Self, TileError> {
        let (mut builder, mut layer) = (TileBuilder::default(), None);
        builder.begin(self.settings(), self.coord);
        for (number, polygon) in self.polygons.iter().filter(|it| is_kept(it.component)).enumerate()
        {
            if layer.replace(polygon.layer) != Some(polygon.layer) {
                builder.add_layer(self.heights(polygon).clone());
            }
            builder.add_polygon(polygon.area, &Vec::from_iter(self.vertices(polygon)));
            if polygon.hides_areas {
                builder.hide_areas(number, self.hidden_areas(polygon));
            }
        }
        builder.finish_as_given(&Work::limited())
    }
}
