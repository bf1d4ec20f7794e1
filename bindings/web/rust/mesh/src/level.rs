//! The kinds of level, from flat arrays.

use navtile::{Area, Grid, Heightmap, Outlines, Triangles};
use wasm_bindgen::prelude::*;

use crate::Result;
use crate::numbers::{area, groups, whole};

#[wasm_bindgen]
pub struct Level(pub(crate) navtile::Level);

#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum OutlineKind {
    Floor,
    Obstacle,
    Area,
    Fence,
}

#[wasm_bindgen]
impl Level {
    /// With no indices, each three vertices are a triangle.
    pub fn triangles(
        positions: &[f64],
        indices: Option<Vec<u32>>,
        areas: Option<Vec<f64>>,
        is_walkable: bool,
    ) -> Result<Level> {
        let vertices = groups::<_, 3>("`positions`", positions)?;
        let name = if indices.is_some() { "`indices`" } else { "the list of vertices" };
        let indices = indices.unwrap_or_else(|| (0..vertices.len() as u32).collect());
        let mut triangles =
            Triangles::new(vertices.iter().copied(), groups(name, &indices)?.iter().copied())?;
        if let Some(areas) = areas {
            triangles = triangles.with_areas(to_areas(&areas)?)?;
        }
        Ok(Self(if is_walkable { navtile::Level::Walkable(triangles) } else { triangles.into() }))
    }

    pub fn heightmap(
        columns: f64,
        rows: f64,
        spacing: f64,
        heights: &[f64],
        holes: Option<Vec<u8>>,
        x: f64,
        y: f64,
        z: f64,
    ) -> Result<Level> {
        let (columns, rows) =
            (whole("number of columns", columns)?, whole("number of rows", rows)?);
        let mut map = Heightmap::new(columns, rows, spacing, heights.iter().copied())?
            .with_origin([x, y, z])?;
        if let Some(holes) = holes {
            require_cells("`holes`", holes.len(), [columns, rows])?;
            map = map.with_holes(|column, row| holes[row * columns + column] != 0);
        }
        Ok(Self(map.into()))
    }

    pub fn grid(
        width: f64,
        depth: f64,
        cells: &[u8],
        areas: Option<Vec<f64>>,
        cell_size: f64,
        x: f64,
        z: f64,
    ) -> Result<Level> {
        let (width, depth) = (whole("width", width)?, whole("depth", depth)?);
        require_cells("`cells`", cells.len(), [width, depth])?;
        let mut grid = Grid::new(width, depth, |x, z| cells[z * width + x] != 0)?;
        if let Some(areas) = areas {
            require_cells("`areas`", areas.len(), [width, depth])?;
            let areas = to_areas(&areas)?;
            grid = grid.with_areas(|x, z| areas[z * width + x]);
        }
        Ok(Self(grid.with_cell_size(cell_size)?.with_origin([x, z])?.into()))
    }

    pub fn outlines(pixel_size: Option<f64>, cell_size: f64) -> Result<Level> {
        let outlines = Outlines::default();
        Ok(Self(match pixel_size {
            Some(pixel_size) => outlines.with_pixels(pixel_size, cell_size)?.into(),
            None => outlines.into(),
        }))
    }

    /// Adds to outlines. `points` has the rings end to end, and `lengths` how many numbers each has.
    pub fn add_outline(
        &mut self,
        kind: OutlineKind,
        points: &[f64],
        lengths: &[u32],
        id: f64,
    ) -> Result<()> {
        let (navtile::Level::Outlines(outlines), mut rest) = (&mut self.0, points) else {
            return Err(JsError::new("the level is not outlines"));
        };
        let mut rings = lengths.iter().map(|&length| {
            let ring = rest.split_off(..length as usize).unwrap_or_default();
            groups::<_, 2>("a ring", ring).map(<[_]>::to_vec)
        });
        let outer = rings.next().transpose()?.unwrap_or_default();
        let holes = rings.collect::<Result<Vec<_>>>()?;
        Ok(match kind {
            OutlineKind::Floor => outlines.add_floor_with_area(&outer, &holes, area(id)?),
            OutlineKind::Obstacle => outlines.add_obstacle(&outer, &holes),
            OutlineKind::Area => outlines.add_area(&outer, &holes, area(id)?),
            OutlineKind::Fence => outlines.add_fence(&outer),
        }?)
    }

    /// Makes one 3D level of several.
    pub fn join(levels: Vec<Level>) -> Result<Level> {
        Ok(Self(navtile::Level::join(levels.into_iter().map(|level| level.0))?))
    }
}

fn to_areas(ids: &[f64]) -> Result<Vec<Area>> {
    ids.iter().map(|&id| area(id)).collect()
}

fn require_cells(name: &str, count: usize, [width, depth]: [usize; 2]) -> Result<()> {
    if width.checked_mul(depth) == Some(count) {
        return Ok(());
    }
    Err(JsError::new(&format!("{name} has {count} numbers, but there are {width} by {depth}")))
}
