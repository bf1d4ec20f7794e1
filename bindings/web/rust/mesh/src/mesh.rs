//! The meshes of all sizes: their tiles and their saves.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use navtile::{Agent, MeshError, MeshSet, Tile, WorldSet};
use wasm_bindgen::prelude::*;

use crate::Result;
use crate::numbers::whole;
use crate::reply::{Address, reply};

/// Queries, crowds and streams share the meshes, so they may be freed in any order.
pub type Shared = Rc<RefCell<MeshSet>>;

#[wasm_bindgen]
pub struct Mesh(pub(crate) Shared);

impl From<MeshSet> for Mesh {
    fn from(meshes: MeshSet) -> Self {
        Self(Rc::new(meshes.into()))
    }
}

impl Mesh {
    /// Checks the number of a size.
    pub(crate) fn size(&self, size: f64) -> Result<usize> {
        let size = whole("size", size)?;
        Ok(self.0.borrow().size(size).map(|_| size)?)
    }
}

#[wasm_bindgen]
impl Mesh {
    pub fn load(bytes: &[u8]) -> Result<Mesh> {
        Ok(MeshSet::load(&WorldSet::from_bytes(bytes)?)?.into())
    }

    /// The tile size, and a list of each size's radius, height, climb and slope.
    pub fn settings(&self) -> Address {
        let meshes = self.0.borrow();
        reply(|out| {
            out.numbers([meshes[0].settings().tile_size()]);
            out.list(|out| {
                for mesh in meshes.sizes() {
                    let Agent { radius, height, climb, slope } = *mesh.settings().agent();
                    out.numbers([radius, height, climb, slope]);
                }
            });
        })
    }

    pub fn stats(&self, size: f64) -> Result<Address> {
        let stats = self.0.borrow()[self.size(size)?].stats();
        Ok(reply(|out| out.numbers([stats.tiles as f64, stats.polygons as f64, stats.area])))
    }

    pub fn digest(&self, size: f64) -> Result<u64> {
        Ok(self.0.borrow()[self.size(size)?].digest())
    }

    /// A tile tells its size by its settings.
    pub fn rebake_tiles(&self, tiles: &Tiles) -> Result<()> {
        let mut meshes = self.0.borrow_mut();
        let mut sizes = vec![Vec::new(); meshes.sizes().len()];
        for tile in &tiles.0 {
            let is_its = |size: &usize| meshes[*size].settings() == tile.settings();
            // A tile that fits no size goes to the first, whose error tells how it differs.
            let own = Vec::from_iter((0..sizes.len()).filter(is_its));
            for &size in if own.is_empty() { &[0][..] } else { &own } {
                sizes[size].push(Arc::clone(tile));
            }
        }
        meshes.rebake_tiles(sizes).map_err(MeshError::into)
    }

    pub fn survey(&self) {
        self.0.borrow_mut().survey();
    }

    pub fn save_edits(&self) -> Vec<u8> {
        self.0.borrow().edits_to_bytes()
    }

    pub fn restore_edits(&self, bytes: &[u8]) -> Result<()> {
        Ok(self.0.borrow_mut().restore_edits(bytes)?)
    }
}

/// Tiles that have been decoded, on their way into a mesh.
#[wasm_bindgen]
#[derive(Default)]
pub struct Tiles(Vec<Arc<Tile>>);

#[wasm_bindgen]
impl Tiles {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, bytes: &[u8]) -> Result<()> {
        self.0.push(Tile::from_bytes(bytes)?.into());
        Ok(())
    }
}
