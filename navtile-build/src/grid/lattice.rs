//! Chooses the lattice of a grid, so that its cells lie on it and its doors stay open.

use navtile_core::{Fine, Settings, SettingsError};

use crate::{BakeError, BakeOptions, Grid};

/// The default widths of a tile, in cells, with the preferred one first. The last has 20 steps to
/// a cell, which leaves two in a door at [`MAX_DOOR_RADIUS`].
const DEFAULT_TILE_CELLS: [u8; 5] = [30, 24, 20, 15, 12];
/// Up to this radius, in cells, a door of one cell is open.
const MAX_DOOR_RADIUS: f64 = 0.45;
/// The default tile shrinks for doors of up to this many cells. Wider ones lose little by rounding.
const MAX_DOOR_CELLS: i64 = 4;
/// The relative error allowed for in lengths that were written as decimals.
const SLACK: f64 = 1e-9;

/// How a grid lies on the lattice of its world.
pub(super) struct Lattice {
    pub settings: Settings,
    /// The cells along a tile.
    pub tile_cells: i64,
    /// The width of a cell, in sub-steps. It is a whole number of steps.
    pub cell: i64,
    /// The grid's low corner, in world sub-steps. It is a point of the lattice.
    pub origin: Fine,
    /// How far the floor is eroded, in sub-steps.
    pub radius: i64,
    pub warnings: Vec<String>,
}

impl Lattice {
    /// A lattice for each size. They differ only in their agents.
    pub fn for_sizes(grid: &Grid, sizes: &[BakeOptions]) -> Result<Vec<Self>, BakeError> {
        let of_tile = |tile_size: f64| -> Result<Vec<Self>, BakeError> {
            sizes.iter().map(|options| Self::of_tile(grid, options, tile_size)).collect()
        };
        let mut lattices = match sizes[0].tile_size {
            Some(size) => of_tile(size)?,
            None => Self::by_default(grid, of_tile)?,
        };
        lattices.iter_mut().for_each(|lattice| lattice.make_up_for_rounding(grid));
        Ok(lattices)
    }

    /// The largest default tile that opens doors for the most sizes, and if possible has the origin
    /// on its lattice.
    fn by_default(
        grid: &Grid,
        of_tile: impl Fn(f64) -> Result<Vec<Self>, BakeError>,
    ) -> Result<Vec<Self>, BakeError> {
        let of_cells = |cells| of_tile(f64::from(cells) * grid.cell_size());
        let largest = of_cells(DEFAULT_TILE_CELLS[0])?;
        let all = DEFAULT_TILE_CELLS.into_iter().filter_map(|cells| of_cells(cells).ok());
        let best = all.min_by_key(|sizes| {
            let shut_out = sizes.iter().filter(|it| !it.opens_doors()).count();
            (shut_out, !sizes[0].holds_origin(grid))
        });
        Ok(best.unwrap_or(largest))
    }

    /// Warns if the origin has moved, and keeps a door of one cell open.
    fn make_up_for_rounding(&mut self, grid: &Grid) {
        if !self.holds_origin(grid) {
            let [from, to] = [grid.origin(), self.settings.to_world(self.origin)];
            self.warnings.push(format!("the origin {from} was moved to {to}, the nearest step"));
        }
        let radius = self.settings.agent().radius / grid.cell_size();
        if radius <= MAX_DOOR_RADIUS + SLACK && !self.opens_doors() {
            self.open_door();
        }
    }

    fn of_tile(grid: &Grid, options: &BakeOptions, tile_size: f64) -> Result<Self, BakeError> {
        let exact_cells = tile_size / grid.cell_size();
        let cells = exact_cells.round() as u8;
        let is_whole = cells > 0 && (exact_cells / f64::from(cells) - 1.0).abs() < SLACK;
        let rule = "a whole number of cells from 1 to 255";
        SettingsError::require("tile size", tile_size, is_whole, rule)?;
        let steps_per_cell = (Settings::DEFAULT_SPAN / cells).max(1);
        let settings = options.flat_settings(tile_size, cells * steps_per_cell)?;
        let Fine { x, z } = settings.to_fine(grid.origin())?;
        let nearest_step =
            |at: i64| (at + Fine::PER_STEP / 2).div_euclid(Fine::PER_STEP) * Fine::PER_STEP;
        Ok(Self {
            settings,
            tile_cells: cells.into(),
            cell: i64::from(steps_per_cell) * Fine::PER_STEP,
            origin: Fine::new(nearest_step(x), nearest_step(z)),
            radius: settings.length_to_fine(settings.agent().radius).round() as i64,
            warnings: Vec::new(),
        })
    }

    fn holds_origin(&self, grid: &Grid) -> bool {
        self.settings.to_fine(grid.origin()) == Ok(self.origin)
    }

    /// Whether the narrowest door that the agent fits keeps some floor, although the radius rounds
    /// up to a step along each of its sides.
    fn opens_doors(&self) -> bool {
        let door_cells = 2 * self.radius / self.cell + 1;
        let eroded = (self.radius + Fine::PER_STEP - 1) / Fine::PER_STEP * Fine::PER_STEP;
        door_cells > MAX_DOOR_CELLS || 2 * eroded < door_cells * self.cell
    }

    /// Rounds the radius down, for a tile size that the caller chose and that would close doors.
    fn open_door(&mut self) {
        let steps = self.radius / Fine::PER_STEP;
        let effect = if steps == 0 {
            "a door of one cell is closed".to_owned()
        } else {
            self.radius = steps * Fine::PER_STEP;
            let kept = self.settings.length_to_world(self.radius as f64);
            format!("the mesh stays only {kept:.3} from walls, so that a door of one cell is open")
        };
        let size = self.settings.tile_size();
        self.warnings.push(format!("at tile size {size} {effect}: lower it, or leave it out"));
    }
}
