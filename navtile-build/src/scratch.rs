//! The buffers that one thread reuses from tile to tile.

use navtile_core::{
    Area, Fine, Heights, Inflater, Outline, Overlay, Role, Settings, Tile, TileBuilder, TileCoord,
};

use crate::BakeError;

/// The role of floor that has no area of its own.
pub(crate) const GROUND: Role = Role::Floor(Area::GROUND);

#[derive(Default)]
pub(crate) struct Scratch {
    pub builder: TileBuilder,
    /// The overlay of the tile that is being baked.
    pub overlay: Overlay,
    /// For questions about a single polygon, while `overlay` is in use.
    pub side_overlay: Overlay,
    ring: Vec<Fine>,
}

impl Scratch {
    /// Makes a tile of the layers that `add_layers` gives to the builder.
    pub fn build(
        &mut self,
        settings: &Settings,
        coord: TileCoord,
        add_layers: impl FnOnce(&mut Self) -> Result<(), BakeError>,
    ) -> Result<Tile, BakeError> {
        self.builder.begin(settings, coord);
        add_layers(self)?;
        self.builder.finish().map_err(|cause| BakeError::Tile { coord, cause })
    }

    /// Blocks the floor within the inflater's radius of `wall`. `along` is as for
    /// [`Inflater::sweep`].
    pub fn erode(&mut self, inflater: &Inflater, wall: [Fine; 2], along: &[Fine]) {
        inflater.sweep(&wall, along, &mut self.ring);
        self.overlay.add_ring(Role::Block, &self.ring);
    }

    /// Makes the overlay's floor a layer at height 0.
    pub fn add_flat_layer(&mut self) {
        self.builder.add_outline(Heights::level(0), self.overlay.resolve());
    }

    /// The same, with the areas that `add_terrain` adds to the first overlay that it is given. The
    /// second is the side overlay.
    pub fn add_flat_layer_with(&mut self, add_terrain: impl FnOnce(&mut Overlay, &mut Overlay)) {
        self.builder.add_with_terrain(Heights::level(0), &mut self.overlay, |overlay| {
            add_terrain(overlay, &mut self.side_overlay);
        });
    }

    /// Adds a layer at height 0 that covers the whole tile.
    pub fn add_open_layer(&mut self, area: Area) {
        let open = Outline { boundaries: Vec::new(), fill: Some(area) };
        self.builder.add_outline(Heights::level(0), &open);
    }
}
