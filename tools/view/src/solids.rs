//! The shapes of levels and of boxes.

use eframe::egui::Color32;
use navtile::{Area, DVec2, DVec3, Heightmap, Level, Obstacle, UprightBox};

use crate::camera::{Bounds, Ray};
use crate::gpu::Shapes;
use crate::palette;

/// The highest area below those of generated links, whose cost must not follow the mud's.
pub const MUD: Area = Area(Area::DROP.0 - 1);

/// A heightmap is drawn with at most this many cells along a side, to fit the graphics card.
const MAX_TERRAIN_CELLS: usize = 1024;

/// A box that stands on the floor.
#[derive(Clone, Copy, PartialEq)]
pub struct Block {
    /// The middle of its base.
    pub foot: DVec3,
    pub size: DVec3,
    pub degrees: f64,
    /// Whether it paints the floor, and blocks nothing.
    pub is_mud: bool,
}

impl Block {
    pub fn obstacle(&self) -> Obstacle {
        let obstacle = Obstacle::upright_box(self.foot, self.size, self.degrees.to_radians());
        if self.is_mud { obstacle.painting(MUD) } else { obstacle }
    }

    /// The inverse of [`Self::obstacle`], for a shape that a block can stand for.
    pub fn of(obstacle: &Obstacle) -> Option<Self> {
        let UprightBox { position, size, radians } = obstacle.as_upright_box()?;
        let block = Self {
            foot: position,
            size,
            degrees: radians.to_degrees().rem_euclid(180.0),
            is_mud: obstacle.painted_area().is_some(),
        };
        obstacle.painted_area().is_none_or(|area| area == MUD).then_some(block)
    }

    /// How far away a ray enters it.
    pub fn hit(&self, ray: Ray) -> Option<f64> {
        let [origin, direction] =
            [ray.origin - self.foot, ray.direction].map(|it| turned(it, -self.degrees));
        let half = self.size / 2.0;
        let bounds = Bounds { low: (-half).with_y(0.0), high: half.with_y(self.size.y) };
        Ray { origin, direction }.enters(bounds)
    }

    pub fn draw(&self, colour: Color32, shapes: &mut Shapes) {
        let base = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]
            .map(|(x, z)| self.foot + turned(self.size * DVec3::new(x, 0.0, z), self.degrees));
        let top = base.map(|corner| corner + DVec3::Y * self.size.y);
        let sides =
            [(0, 1), (1, 2), (2, 3), (3, 0)].map(|(a, b)| [base[a], base[b], top[b], top[a]]);
        if self.is_mud {
            let lines = sides.into_iter().flat_map(|[a, b, c, d]| [[a, b], [b, c], [c, d]]);
            lines.for_each(|line| shapes.line(line, 1.5, colour));
        } else {
            sides.into_iter().chain([top]).for_each(|face| shapes.quad(face, colour));
        }
    }
}

/// Turns from x towards z.
fn turned(point: DVec3, degrees: f64) -> DVec3 {
    let (sin, cos) = libm::sincos(degrees.to_radians());
    raise(DVec2::new(cos, sin).rotate(plan(point)), point.y)
}

pub fn plan(point: DVec3) -> DVec2 {
    DVec2::new(point.x, point.z)
}

pub fn raise(point: DVec2, y: f64) -> DVec3 {
    DVec3::new(point.x, y, point.y)
}

/// What a mesh was baked from.
pub fn level(level: &Level) -> Shapes {
    let mut shapes = Shapes::default();
    match level {
        Level::Triangles(triangles) | Level::Walkable(triangles) => {
            (0..triangles.len())
                .for_each(|k| shapes.triangle(triangles.corners(k), palette::LEVEL));
            triangles.heightmaps().iter().for_each(|it| terrain(it, &mut shapes));
        }
        Level::Grid(grid) => {
            for z in 0..grid.depth() {
                let row = Vec::from_iter((0..grid.width()).map(|x| (x, grid.is_floor(x, z))));
                for run in row.chunk_by(|a, b| a.1 == b.1).filter(|run| !run[0].1) {
                    let (x, end) = (run[0].0, run[0].0 + run.len());
                    let corners = [(x, z), (x, z + 1), (end, z + 1), (end, z)]
                        .map(|(x, z)| DVec3::new(x as f64, 0.0, z as f64));
                    shapes.quad(corners, palette::FLAT_LEVEL);
                }
            }
        }
        Level::Outlines(outlines) => {
            let rings = outlines.floors().chain(outlines.obstacles()).flatten();
            let closed = rings.map(|ring| [&ring[..], &ring[..1]].concat());
            for line in closed.chain(outlines.fences().iter().cloned()) {
                for ends in line.windows(2) {
                    shapes.line([ends[0], ends[1]].map(|at| raise(at, 0.0)), 1.5, palette::LEVEL);
                }
            }
        }
        _ => {}
    }
    shapes
}

fn terrain(heightmap: &Heightmap, shapes: &mut Shapes) {
    let [columns, rows] = [heightmap.columns() - 1, heightmap.rows() - 1];
    let step = columns.max(rows).div_ceil(MAX_TERRAIN_CELLS);
    for z in (0..rows).step_by(step) {
        for x in (0..columns).step_by(step) {
            let [end_x, end_z] = [(x + step).min(columns), (z + step).min(rows)];
            let corners = [[x, z], [x, end_z], [end_x, end_z], [end_x, z]];
            if let [Some(a), Some(b), Some(c), Some(d)] =
                corners.map(|[x, z]| heightmap.sample(x, z))
            {
                shapes.quad([a, b, c, d], palette::LEVEL);
            }
        }
    }
}
