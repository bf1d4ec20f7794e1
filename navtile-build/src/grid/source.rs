//! Bakes the tiles of a grid.

use navtile_core::{Area, Fine, Inflater, RangeError, Role, Settings, TileCoord};

use super::block::{CellBlock, CellCorner};
use super::lattice::Lattice;
use crate::flat::FlatSource;
use crate::limits::MAX_TILES;
use crate::room_check::RoomCheck;
use crate::scratch::{GROUND, Scratch};
use crate::{BakeError, BakeOptions, Grid};

const AXES: [Fine; 2] = [Fine::new(1, 0), Fine::new(0, 1)];

pub(crate) struct GridSource {
    grid: Grid,
    lattice: Lattice,
    /// None for an agent of no width.
    inflater: Option<Inflater>,
    /// The number of cells read round a tile. A [`CellBlock`] sees false walls at its outer edge, so
    /// that edge must be further from the tile than the agent's radius.
    apron: i64,
}

impl GridSource {
    pub fn for_sizes(grid: Grid, sizes: &[BakeOptions]) -> Result<Vec<Self>, BakeError> {
        let lattices = Lattice::for_sizes(&grid, sizes)?;
        let grids = std::iter::repeat_n(grid, sizes.len());
        grids.zip(lattices).map(|(grid, lattice)| Self::new(grid, lattice)).collect()
    }

    fn new(grid: Grid, lattice: Lattice) -> Result<Self, BakeError> {
        let radius = lattice.settings.agent().radius / grid.cell_size();
        let inflater = (radius > 0.0).then(|| Inflater::exact(lattice.radius as f64));
        let apron = if radius > 0.0 { radius.ceil() as i64 + 1 } else { 0 };
        let source = Self { grid, lattice, inflater, apron };
        let [low, high] = source.all_tiles();
        if !(low.in_range() && high.in_range()) {
            return Err(RangeError::TooFar(source.grid.origin().abs().max_element()).into());
        }
        if (high.x - low.x + 1) as usize * (high.z - low.z + 1) as usize > MAX_TILES {
            return Err(BakeError::TooManyTiles { tile_size: source.settings().tile_size() });
        }
        Ok(source)
    }

    /// A corner of a cell, in world sub-steps.
    fn to_fine(&self, [x, z]: CellCorner) -> Fine {
        self.lattice.origin + Fine::new(x * self.lattice.cell, z * self.lattice.cell)
    }

    /// The lowest and the highest tile under the cells between two corners, within the grid.
    fn tiles_under(&self, corners: [CellCorner; 2]) -> [TileCoord; 2] {
        let (width, depth) = (self.grid.width() as i64, self.grid.depth() as i64);
        let [low, high] =
            corners.map(|[x, z]| self.to_fine([x.clamp(0, width), z.clamp(0, depth)]));
        [low, high - Fine::new(1, 1)].map(|corner| self.settings().tile_of(corner))
    }

    fn all_tiles(&self) -> [TileCoord; 2] {
        self.tiles_under([[0; 2], [i64::MAX; 2]])
    }

    /// The cells that a tile meets, and `apron` more on each side.
    fn block(&self, coord: TileCoord, apron: i64) -> CellBlock<'_> {
        let Lattice { tile_cells, cell, origin, .. } = self.lattice;
        let Fine { x, z } = self.settings().origin(coord) - origin;
        let cuts_cells = x % cell != 0 || z % cell != 0;
        let low = [x, z].map(|at| at.div_euclid(cell) - apron);
        CellBlock::new(&self.grid, low, tile_cells + i64::from(cuts_cells) + 2 * apron)
    }

    /// Stores one value of a cell, and gives the tiles within `apron` cells of it if that changed.
    fn edit_cell(
        &mut self,
        cell: [usize; 2],
        apron: i64,
        change: impl FnOnce(&mut Grid, usize) -> bool,
    ) -> Result<Vec<TileCoord>, BakeError> {
        let size = [self.grid.width(), self.grid.depth()];
        if cell[0] >= size[0] || cell[1] >= size[1] {
            return Err(BakeError::NoCell { cell, size });
        }
        if !change(&mut self.grid, cell[1] * size[0] + cell[0]) {
            return Ok(Vec::new());
        }
        let corners = [-apron, apron + 1].map(|reach| cell.map(|at| at as i64 + reach));
        Ok(TileCoord::between(self.tiles_under(corners)).collect())
    }
}

impl FlatSource for GridSource {
    fn settings(&self) -> &Settings {
        &self.lattice.settings
    }

    fn warnings(&self) -> Vec<String> {
        self.lattice.warnings.clone()
    }

    fn coords(&self) -> impl Iterator<Item = TileCoord> {
        let all = TileCoord::between(self.all_tiles());
        all.filter(|&coord| self.block(coord, 0).has_floor())
    }

    fn add_layers(&self, coord: TileCoord, scratch: &mut Scratch) -> Result<(), BakeError> {
        let (own, near) = (self.block(coord, 0), self.block(coord, self.apron));
        if !own.has_floor() {
            return Ok(());
        }
        let areas = own.areas();
        if areas.is_empty() && near.is_all_floor() {
            scratch.add_open_layer(Area::GROUND);
            return Ok(());
        }
        let origin = self.settings().origin(coord);
        let local = |corner: CellCorner| self.to_fine(corner) - origin;
        if let Some(mut room_check) = RoomCheck::new(self.settings()) {
            near.walls(|from, to| room_check.add_wall([local(from), local(to)]));
            if room_check.is_gone() {
                return Ok(());
            }
        }
        scratch.overlay.begin(self.settings().span().into());
        own.walls(|from, to| scratch.overlay.add_edge(GROUND, local(from), local(to)));
        if let Some(inflater) = &self.inflater {
            near.walls(|from, to| scratch.erode(inflater, [local(from), local(to)], &AXES));
        }
        if areas.is_empty() {
            scratch.add_flat_layer();
            return Ok(());
        }
        scratch.add_flat_layer_with(|overlay, _| {
            for area in areas.iter() {
                own.area_borders(area, |from, to| {
                    overlay.add_edge(Role::Terrain(area), local(from), local(to));
                });
            }
        });
        Ok(())
    }

    fn set_cell(&mut self, cell: [usize; 2], is_floor: bool) -> Result<Vec<TileCoord>, BakeError> {
        self.edit_cell(cell, self.apron, |grid, index| {
            std::mem::replace(&mut grid.cells[index], is_floor) != is_floor
        })
    }

    fn set_cell_area(&mut self, cell: [usize; 2], area: Area) -> Result<Vec<TileCoord>, BakeError> {
        self.edit_cell(cell, 0, |grid, index| {
            grid.areas.resize(grid.cells.len(), Area::GROUND);
            std::mem::replace(&mut grid.areas[index], area) != area
        })
    }

    fn why_empty(&self) -> BakeError {
        if self.coords().next().is_none() {
            return BakeError::NoFloor("every cell is blocked");
        }
        let (radius, step) = (self.settings().agent().radius, self.settings().step());
        BakeError::NoRoom { radius, step, obstacles: false }
    }
}
