//! Composes a picture: its frame, the mesh, and what is shown on top.

use anyhow::Result;
use navtile::{DVec2, DVec3, Mesh};

use super::drawing::{Colour, Drawing, Figures, Pen};
use super::floor::{Floor, corners};
use super::frame::{Bounds, Frame, plan};

const BACKGROUND: Colour = Colour(0x111820ff);
const OBSTACLE: Colour = Colour(0xef476fff);
const PATH: Colour = Colour(0xffffffff);
const FORMER_PATH: Colour = Colour(0xffb3c1ff);
const START: Colour = Colour(0x06d6a0ff);
const GOAL: Colour = Colour(0xff9f1cff);

/// What to show beside the mesh, and how.
#[derive(Default)]
pub struct Scene<'a> {
    pub path: &'a [DVec3],
    /// Drawn dashed.
    pub former_path: &'a [DVec3],
    /// The outline of an obstacle.
    pub obstacle: &'a [DVec2],
    /// The start and the goal, which need not be on the mesh.
    pub ends: Option<[DVec2; 2]>,
    /// Whether to show only the surroundings of the path and its ends.
    pub close_up: bool,
    /// The picture's longer side, in pixels.
    pub size: Option<u32>,
}

impl Scene<'_> {
    pub fn draw(&self, mesh: &Mesh) -> Result<Drawing> {
        let subject = self.subject(mesh);
        let tiles_across = subject.longer_side() / mesh.settings().tile_size();
        let size = self.size.unwrap_or((tiles_across * 128.0).clamp(1280.0, 2400.0) as u32);
        let frame = Frame::new(subject, size);

        let mut drawing = Drawing { size: frame.size, background: BACKGROUND, marks: Vec::new() };
        Floor::new(mesh, &frame).draw(&mut drawing)?;
        self.annotate(&frame, size as f32 / 500.0, &mut drawing);
        Ok(drawing)
    }

    /// The part of the plan that must be in the picture. It is never a single point.
    fn subject(&self, mesh: &Mesh) -> Bounds {
        let tile_size = mesh.settings().tile_size();
        let floor = Bounds::around(
            mesh.tiles().flat_map(|tile| tile.polygons().iter().flat_map(|p| corners(tile, p))),
        );
        let points = self.path.iter().copied().map(plan).chain(self.ends.into_iter().flatten());
        let Some(route) = Bounds::around(points) else {
            return floor.unwrap_or(Bounds { low: DVec2::ZERO, high: DVec2::splat(tile_size) });
        };
        let surroundings = route.grown((route.longer_side() / 4.0).max(tile_size));
        let shown =
            if self.close_up { floor.and_then(|f| f.intersection(surroundings)) } else { floor };
        shown.unwrap_or(surroundings).union(route)
    }

    fn annotate(&self, frame: &Frame, width: f32, drawing: &mut Drawing) {
        let line = |path: &[DVec3]| {
            // A path that stays where it is has only its ends to show.
            let points = if path.len() > 1 { path } else { &[] };
            Figures::one(points.iter().map(|&point| frame.pixel(plan(point))))
        };
        drawing.add("former-path", Pen::Dashed(0.8 * width), FORMER_PATH, line(self.former_path));
        let obstacle = Figures::one(self.obstacle.iter().map(|&corner| frame.pixel(corner)));
        drawing.add("obstacle", Pen::Fill, OBSTACLE, obstacle);
        drawing.add("path-casing", Pen::Line(1.8 * width), BACKGROUND, line(self.path));
        drawing.add("path", Pen::Line(width), PATH, line(self.path));

        for (end, colour) in self.ends.into_iter().flatten().zip([START, GOAL]) {
            // A line of no length with round ends is a dot.
            let dot = Figures::one([frame.pixel(end); 2]);
            drawing.add("end-casing", Pen::Line(6.2 * width), BACKGROUND, dot.clone());
            drawing.add("end", Pen::Line(5.0 * width), colour, dot);
        }
    }
}
