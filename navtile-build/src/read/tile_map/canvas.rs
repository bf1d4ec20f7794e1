//! Gathers the outlines of a tile map, and applies the options that name its layers.

use std::collections::BTreeSet;

use navtile_core::{Area, DVec2, ShapeError};

use super::cells::Cells;
use crate::level::Pixels;
use crate::read::names::{listed, require_among};
use crate::read::warnings::Warnings;
use crate::read::{Input, ReadError};
use crate::{BakeError, Outlines};

/// The most corners of all figures. A tile's collision shapes count once for each cell.
const MAX_CORNERS: usize = 1 << 24;

const NO_SIZE: &str = "left out a point, as it has no size";
const LINE_AREA: &str = "gave a line no area, as it encloses nothing";

/// What the options make of a layer's cells and objects.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Purpose {
    pub blocks: bool,
    pub area: Area,
}

impl Purpose {
    pub const WALL: Self = Self { blocks: true, area: Area::GROUND };

    pub fn is_none(self) -> bool {
        self == Self::default()
    }
}

/// A polygon or a line, in pixels.
#[derive(Clone)]
pub(super) struct Figure {
    pub points: Vec<DVec2>,
    pub is_closed: bool,
}

impl Figure {
    pub fn rectangle(low: DVec2, high: DVec2) -> Self {
        Self { points: vec![low, low.with_x(high.x), high, low.with_y(high.y)], is_closed: true }
    }

    pub fn map(&self, place: impl Fn(DVec2) -> DVec2) -> Self {
        Self { points: self.points.iter().map(|&at| place(at)).collect(), ..*self }
    }
}

pub(super) struct Canvas<'a> {
    input: &'a Input<'a>,
    outlines: Outlines,
    layer_names: BTreeSet<String>,
    /// The greatest common divisor of the sides of all cells, in pixels.
    cell_size: i64,
    corners: usize,
    pub warnings: Warnings,
}

impl<'a> Canvas<'a> {
    pub fn new(input: &'a Input<'a>) -> Result<Self, ReadError> {
        input.options.require_scale()?;
        Ok(Self {
            input,
            outlines: Outlines::default(),
            layer_names: BTreeSet::new(),
            cell_size: 0,
            corners: 0,
            warnings: Warnings::default(),
        })
    }

    /// Whether the map's own collision shapes and properties say what blocks.
    pub fn follows_map(&self) -> bool {
        self.input.options.walls.is_empty()
    }

    /// Notes the name of a layer, and gives its purpose. `outer` is that of what contains it.
    pub fn layer(&mut self, name: &str, outer: Purpose) -> Purpose {
        let Input { options, names, .. } = self.input;
        if !self.layer_names.contains(name) {
            self.layer_names.insert(name.to_owned());
            names.add_surface(name);
        }
        Purpose {
            blocks: outer.blocks || options.walls.iter().any(|wall| wall == name),
            area: options.areas.get(name).copied().unwrap_or(outer.area),
        }
    }

    /// Notes a side of a cell, in pixels.
    pub fn add_cell_side(&mut self, mut side: i64) {
        while side != 0 {
            side = std::mem::replace(&mut self.cell_size, side) % side;
        }
    }

    pub fn add_floor(&mut self, low: DVec2, high: DVec2, place: &str) -> Result<(), ReadError> {
        let points = self.to_world(&Figure::rectangle(low, high));
        self.outlines.add_floor(&points, &[]).map_err(|cause| geometry(place, cause))
    }

    /// Adds cells, whose corners `corner` turns into pixels.
    pub fn add_cells(
        &mut self,
        cells: Cells,
        corner: impl Fn(DVec2) -> DVec2,
        purpose: Purpose,
        place: &str,
    ) -> Result<(), ReadError> {
        cells.into_boxes().into_iter().try_for_each(|it| {
            let [low, high] = [it.low, it.high].map(|at| corner(at.map(|at| at as f64).into()));
            if low.cmplt(high).all() {
                self.add(&Figure::rectangle(low, high), purpose, place)
            } else {
                Ok(())
            }
        })
    }

    /// Adds a figure as an obstacle or an area. One that encloses nothing blocks as a fence.
    pub fn add(&mut self, figure: &Figure, purpose: Purpose, place: &str) -> Result<(), ReadError> {
        if purpose.is_none() {
            return Ok(());
        }
        self.corners += figure.points.len();
        if self.corners > MAX_CORNERS {
            return Err(ReadError::Unsupported(format!(
                "tile maps whose shapes have over {MAX_CORNERS} corners"
            )));
        }
        let points = self.to_world(figure);
        let added = match (figure.is_closed, purpose.blocks) {
            (true, true) => self.outlines.add_obstacle(&points, &[]),
            (true, false) => self.outlines.add_area(&points, &[], purpose.area),
            (false, _) => self.add_line(&points, purpose, place),
        };
        match added {
            Err(BakeError::Ring { cause: ShapeError::NoArea, .. }) => {
                self.add_line(&points, purpose, place)
            }
            other => other,
        }
        .map_err(|cause| geometry(place, cause))
    }

    pub fn finish(mut self) -> Result<Outlines, ReadError> {
        let options = self.input.options;
        require_among(&self.layer_names, options.walls.iter(), "layer")?;
        if self.outlines.obstacles.is_empty() && self.outlines.fences.is_empty() {
            if self.follows_map() {
                return Err(ReadError::Options(format!(
                    "nothing blocks, as no tile in use has a collision shape or a true `collides` or \
                     `solid` property. Name the layer of the walls with the option `walls` (`--walls`): {}",
                    listed(Vec::from_iter(&self.layer_names))
                )));
            }
            self.warnings.add("nothing in these layers blocks", || options.walls.join(", "));
        }
        let cell_size = self.cell_size.max(1) as f64 * options.scale;
        let pixels = Some(Pixels { size: options.scale, cell_size });
        Ok(Outlines { pixels, warnings: self.warnings.sentences(), ..self.outlines })
    }

    fn add_line(
        &mut self,
        points: &[DVec2],
        purpose: Purpose,
        place: &str,
    ) -> Result<(), BakeError> {
        let is_point = points.iter().all(|&at| at == points[0]);
        if purpose.blocks && !is_point {
            return self.outlines.add_fence(points);
        }
        self.warnings.add(if is_point { NO_SIZE } else { LINE_AREA }, || place.to_owned());
        Ok(())
    }

    fn to_world(&self, figure: &Figure) -> Vec<DVec2> {
        figure.map(|at| at * self.input.options.scale).points
    }
}

fn geometry(place: &str, cause: BakeError) -> ReadError {
    ReadError::Geometry { place: place.to_owned(), cause }
}
