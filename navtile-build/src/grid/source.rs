//! Bakes the tiles of a grid.

use navtile_core::{Fine, Inflater, Settings, SettingsError, TileCoord};

use super::block::{CellBlock, CellCorner};
use crate::limits::MAX_TILES;
use crate::room_check::RoomCheck;
use crate::scratch::{GROUND, Scratch};
use crate::source::Source;
use crate::{BakeError, BakeOptions, Grid};

const DEFAULT_TILE_CELLS: f64 = 30.0;
const AXES: [Fine; 2] = [Fine::new(1, 0), Fine::new(0, 1)];

pub(crate) struct GridSource {
    grid: Grid,
    settings: Settings,
    /// Cells along a tile.
    tile_cells: i64,
    /// Tiles along x and z.
    tiles: [usize; 2],
    /// None for an agent of no width.
    inflater: Option<Inflater>,
    /// The number of cells read round a tile. A [`CellBlock`] sees false walls at its outer edge, so
    /// that edge must be further from the tile than the agent's radius.
    apron: i64,
}

impl GridSource {
    pub fn new(grid: Grid, options: &BakeOptions) -> Result<Self, BakeError> {
        let tile_size = options.tile_size.unwrap_or(DEFAULT_TILE_CELLS);
        let cells = tile_size as u8;
        if cells == 0 || f64::from(cells) != tile_size {
            let rule = "a whole number of cells from 1 to 255";
            return Err(SettingsError::new("tile size", tile_size, rule).into());
        }
        let steps_per_cell = (Settings::DEFAULT_SPAN / cells).max(1);
        let settings = options.flat_settings(tile_size, cells * steps_per_cell)?;
        let tiles = [grid.width(), grid.depth()].map(|length| length.div_ceil(cells.into()));
        if tiles[0] * tiles[1] > MAX_TILES {
            return Err(BakeError::TooManyTiles { tile_size });
        }
        let radius = settings.agent().radius;
        let inflater = (radius > 0.0).then(|| Inflater::exact(settings.length_to_fine(radius)));
        let apron = if radius > 0.0 { radius.ceil() as i64 + 1 } else { 0 };
        Ok(Self { grid, settings, tile_cells: cells.into(), tiles, inflater, apron })
    }

    fn origin(&self, coord: TileCoord) -> CellCorner {
        [coord.x, coord.z].map(|index| i64::from(index) * self.tile_cells)
    }

    fn block(&self, coord: TileCoord, apron: i64) -> CellBlock<'_> {
        CellBlock::new(
            &self.grid,
            self.origin(coord).map(|at| at - apron),
            self.tile_cells + 2 * apron,
        )
    }
}

impl Source for GridSource {
    fn settings(&self) -> &Settings {
        &self.settings
    }

    fn coords(&self) -> Box<dyn Iterator<Item = TileCoord> + '_> {
        let all = TileCoord::between([[0; 2], self.tiles.map(|n| n as i32 - 1)].map(Into::into));
        Box::new(all.filter(|&coord| self.block(coord, 0).has_floor()))
    }

    fn add_layers(&self, coord: TileCoord, scratch: &mut Scratch) -> Result<(), BakeError> {
        let (own, near) = (self.block(coord, 0), self.block(coord, self.apron));
        if !own.has_floor() {
            return Ok(());
        }
        if near.is_all_floor() {
            scratch.add_open_layer();
            return Ok(());
        }
        let (origin, cell) = (self.origin(coord), self.settings.fine_span() / self.tile_cells);
        let local = |[x, z]: CellCorner| Fine::new((x - origin[0]) * cell, (z - origin[1]) * cell);
        if let Some(mut room_check) = RoomCheck::new(&self.settings) {
            near.walls(|from, to| room_check.add_wall([local(from), local(to)]));
            if room_check.is_gone() {
                return Ok(());
            }
        }
        scratch.overlay.begin(self.settings.span().into());
        own.walls(|from, to| scratch.overlay.add_edge(GROUND, local(from), local(to)));
        if let Some(inflater) = &self.inflater {
            near.walls(|from, to| scratch.erode(inflater, [local(from), local(to)], &AXES));
        }
        scratch.add_flat_layer();
        Ok(())
    }

    fn set_cell(&mut self, cell: [usize; 2], is_floor: bool) -> Result<Vec<TileCoord>, BakeError> {
        let size = [self.grid.width(), self.grid.depth()];
        if cell[0] >= size[0] || cell[1] >= size[1] {
            return Err(BakeError::NoCell { cell, size });
        }
        let stored = &mut self.grid.cells[cell[1] * size[0] + cell[0]];
        if std::mem::replace(stored, is_floor) == is_floor {
            return Ok(Vec::new());
        }
        let [columns, rows] = [0, 1].map(|axis| {
            let tile = |at: i64| (at.clamp(0, size[axis] as i64 - 1) / self.tile_cells) as i32;
            tile(cell[axis] as i64 - self.apron)..=tile(cell[axis] as i64 + self.apron)
        });
        Ok(rows.flat_map(|z| columns.clone().map(move |x| TileCoord::new(x, z))).collect())
    }

    fn why_empty(&self) -> BakeError {
        if self.coords().next().is_none() {
            return BakeError::NoFloor("every cell is blocked");
        }
        let (radius, step) = (self.settings.agent().radius, self.settings.step());
        BakeError::NoRoom { radius, step, obstacles: false }
    }
}
