//! The work of a bake, which runs on another thread.

use bevy_ecs::entity::{Entity, EntityHashMap};
use bevy_platform::collections::HashSet;
use navtile::{BakeError, MeshSet, PieceId, SizesBaker, Tile, TileCoord};

use super::piece::{Piece, PieceError};
use crate::settings::{NavPlane, NavSettings};

/// A baker, and the piece that it has for each entity.
pub struct LevelBaker {
    baker: SizesBaker,
    plane: NavPlane,
    pieces: EntityHashMap<PieceId>,
    has_found_floor: bool,
    /// The baker's doubts that have been logged, without their figures.
    logged: HashSet<String>,
    /// What the latest bake left out. The caller takes these.
    pub problems: Vec<(Option<Entity>, String)>,
}

pub enum Product {
    /// No bake has found floor yet.
    Nothing,
    /// The first bake that found floor, linked and indexed.
    Whole(MeshSet),
    /// A later bake, with the tiles of each size.
    Tiles(Vec<TileCoord>, Vec<Vec<Tile>>),
}

impl LevelBaker {
    pub fn new(settings: &NavSettings) -> Result<Self, BakeError> {
        let (pieces, logged, problems) = Default::default();
        let (baker, plane) = (settings.baker()?, settings.plane);
        Ok(Self { baker, plane, pieces, has_found_floor: false, logged, problems })
    }

    /// Sets or removes the piece of each entity, and bakes the tiles that they touch.
    pub fn bake(&mut self, changes: Vec<(Entity, Option<Piece>)>) -> Product {
        for (entity, piece) in changes {
            if let Err(error) = self.set_piece(entity, piece) {
                self.problems.push((Some(entity), error.to_string()));
            }
        }
        let coords = Vec::from_iter(self.baker.stale());
        let mut tiles = self.baker.rebake().unwrap_or_else(|_| self.bake_singly(&coords));
        self.log_doubts();
        if self.has_found_floor {
            return Product::Tiles(coords, tiles);
        }

        tiles.iter_mut().for_each(|size| size.retain(|tile| !tile.is_empty()));
        if !self.pieces.is_empty() && tiles.iter().any(Vec::is_empty) {
            let why = self.baker.require_floor().err();
            self.problems.extend(why.map(|error| (None, error.to_string())));
        }
        self.has_found_floor = tiles.iter().any(|size| !size.is_empty());
        if !self.has_found_floor {
            return Product::Nothing;
        }
        let meshes = MeshSet::from_tiles(self.baker.settings(), tiles);
        Product::Whole(meshes.expect("a baker's tiles have its settings"))
    }

    fn set_piece(&mut self, entity: Entity, piece: Option<Piece>) -> Result<(), PieceError> {
        let level = piece.map(|piece| piece.to_level(self.plane)).transpose()?;
        match (self.pieces.get(&entity).copied(), level) {
            (None, Some(level)) => _ = self.pieces.insert(entity, self.baker.add_piece(level)?),
            (Some(id), Some(level)) => self.baker.move_piece(id, level)?,
            (Some(id), None) => {
                self.baker.remove_piece(id)?;
                self.pieces.remove(&entity);
            }
            (None, None) => {}
        }
        Ok(())
    }

    /// Leaves out the tiles that fail, so that one of them does not hold up all later bakes.
    fn bake_singly(&mut self, coords: &[TileCoord]) -> Vec<Vec<Tile>> {
        let mut sizes = vec![Vec::new(); self.baker.settings().len()];
        for &coord in coords {
            match self.baker.bake_tile(coord) {
                Ok(tiles) => sizes.iter_mut().zip(tiles).for_each(|(size, tile)| size.push(tile)),
                Err(error) => self.problems.push((None, error.to_string())),
            }
        }
        self.baker.clear_stale();
        sizes
    }

    /// A sound level has doubts too, such as the floor inside a crate, so each kind is logged once.
    fn log_doubts(&mut self) {
        for doubt in self.baker.warnings().flatten() {
            if self.logged.insert(doubt.replace(|it: char| !it.is_alphabetic(), "")) {
                tracing::info!("{doubt}");
            }
        }
    }
}
