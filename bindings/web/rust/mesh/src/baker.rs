//! Bakes a level to a mesh or a world file, and re-bakes its tiles.

use navtile::{Agent, BakeOptions, MeshSet, PieceId, SizesBaker, SlopeAreas, Tile, WorldSetWriter};
use wasm_bindgen::prelude::*;

use crate::Result;
use crate::edits::Link;
use crate::level::Level;
use crate::mesh::Mesh;
use crate::numbers::{area, groups, whole};

#[wasm_bindgen]
pub struct BakeSettings {
    options: BakeOptions,
    /// The agents of several sizes, each as the options that it would have alone.
    sizes: Vec<BakeOptions>,
}

#[wasm_bindgen]
impl BakeSettings {
    /// `slope_areas` has each slope, followed by its area.
    #[wasm_bindgen(constructor)]
    pub fn new(
        tile_size: Option<f64>,
        voxel: Option<f64>,
        drop: Option<f64>,
        jump: Option<f64>,
        slope_areas: &[f64],
    ) -> Result<BakeSettings> {
        let slopes =
            groups("slopes", slope_areas)?.iter().map(|&[slope, id]| Ok((slope, area(id)?)));
        let slope_areas = SlopeAreas::new(slopes.collect::<Result<Vec<_>>>()?)?;
        let options =
            BakeOptions { tile_size, voxel, drop, jump, slope_areas, ..Default::default() };
        Ok(Self { options, sizes: Vec::new() })
    }

    pub fn add_size(
        &mut self,
        radius: Option<f64>,
        height: Option<f64>,
        climb: Option<f64>,
        slope: Option<f64>,
    ) {
        self.sizes.push(BakeOptions { radius, height, climb, slope, ..self.options });
    }
}

#[wasm_bindgen]
pub struct Baker {
    baker: SizesBaker,
    /// The tiles of the latest re-bake that JavaScript has not taken yet.
    rebaked: Vec<Tile>,
}

#[wasm_bindgen]
impl Baker {
    #[wasm_bindgen(constructor)]
    pub fn new(level: Level, settings: BakeSettings) -> Result<Baker> {
        let agents = settings.sizes.iter().map(|size| size.agent_for(&level.0));
        let agents = agents.collect::<std::result::Result<Vec<Agent>, _>>()?;
        Ok(Self {
            baker: SizesBaker::new(level.0, &agents, &settings.options)?,
            rebaked: Vec::new(),
        })
    }

    pub fn bake(&self) -> Result<Mesh> {
        Ok(MeshSet::from_tiles(self.baker.settings(), self.baker.bake()?)?.into())
    }

    pub fn bake_world(&self, links: Vec<Link>, has_index: bool) -> Result<Vec<u8>> {
        let mut writer = WorldSetWriter::new(Vec::new(), self.baker.settings())?;
        if !has_index {
            writer = writer.without_index();
        }
        links.iter().try_for_each(|link| writer.add_off_mesh_link(&link.0))?;
        self.baker.bake_each::<JsError>(&self.baker.coords(), |tiles| Ok(writer.add(&tiles)?))?;
        Ok(writer.finish()?)
    }

    pub fn warnings(&self) -> Vec<String> {
        self.baker.warnings().flatten().collect()
    }

    pub fn add_piece(&mut self, piece: Level) -> Result<f64> {
        Ok(self.baker.add_piece(piece.0)?.to_bits() as f64)
    }

    pub fn move_piece(&mut self, id: f64, to: Level) -> Result<()> {
        Ok(self.baker.move_piece(piece_id(id)?, to.0)?)
    }

    pub fn remove_piece(&mut self, id: f64) -> Result<()> {
        Ok(self.baker.remove_piece(piece_id(id)?)?)
    }

    pub fn set_cell(&mut self, x: f64, z: f64, is_floor: bool) -> Result<()> {
        Ok(self.baker.set_cell(whole("cell's x", x)?, whole("cell's z", z)?, is_floor)?)
    }

    pub fn set_cell_area(&mut self, x: f64, z: f64, id: f64) -> Result<()> {
        Ok(self.baker.set_cell_area(whole("cell's x", x)?, whole("cell's z", z)?, area(id)?)?)
    }

    pub fn rebake(&mut self) -> Result<()> {
        self.rebaked = self.baker.rebake()?.into_iter().flatten().rev().collect();
        Ok(())
    }

    pub fn next_rebaked(&mut self) -> Option<Vec<u8>> {
        self.rebaked.pop().map(|tile| tile.to_bytes())
    }
}

fn piece_id(id: f64) -> Result<PieceId> {
    whole("piece's id", id).map(PieceId::from_bits)
}
