//! Puts outlines on the lattice, once for each piece of the level.

use std::ops::Range;

use navtile_core::geometry::ring_edges;
use navtile_core::{
    Area, DVec2, Fine, Footprint, Inflater, Obstacle, RangeError, Settings, ShapeError,
};

use super::narrows::{Between, find_narrows, widen};
use super::segment::Segment;
use crate::BakeError;
use crate::level::{FlatPolygon, Outlines};
use crate::limits::MAX_TILES;

/// Whether a shape gives floor, takes it, or only gives it an area.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Floor,
    Obstacle,
    Terrain,
}

/// Closed rings that cover the places round which they wind a positive number of times.
pub(super) struct Shape {
    pub kind: Kind,
    pub area: Area,
    /// Only holes can make the winding negative: where they overlap, or leave their outer ring.
    pub has_holes: bool,
    pub edges: Range<usize>,
}

/// The floors as they were given and the obstacles inflated by the radius, in world sub-steps.
#[derive(Default)]
pub(super) struct Shapes {
    pub shapes: Vec<Shape>,
    pub edges: Vec<Segment>,
}

impl Shapes {
    pub fn new(outlines: &Outlines, settings: &Settings) -> Result<Self, BakeError> {
        require_few_tiles(outlines, settings.tile_size())?;
        let mut shapes = Self::default();
        for floor in &outlines.floors {
            shapes.add_polygon(Kind::Floor, floor, settings)?;
            if floor.area != Area::GROUND {
                shapes.widen_latest(Kind::Terrain);
            }
        }
        for terrain in outlines.terrain.iter().filter(|terrain| terrain.area != Area::GROUND) {
            shapes.add_polygon(Kind::Terrain, terrain, settings)?;
            shapes.widen_latest(Kind::Terrain);
        }
        let inflater = Inflater::exact(settings.length_to_fine(settings.agent().radius));
        for obstacle in &outlines.obstacles {
            // A tile map's corners lie on the lattice, so its obstacles need no margin for rounding.
            if outlines.pixels.is_some() && settings.agent().radius == 0.0 {
                shapes.add_polygon(Kind::Obstacle, obstacle, settings)?;
                shapes.widen_latest(Kind::Obstacle);
            } else {
                shapes.add_obstacle(obstacle, settings, &inflater)?;
            }
        }
        for fence in &outlines.fences {
            let points = to_fine(fence, settings)?;
            Inflater::stretches(&points, false, |stretch, _| {
                shapes.add_stroke(stretch, Fine::PER_STEP, &inflater);
            });
        }
        Ok(shapes)
    }

    fn add(
        &mut self,
        kind: Kind,
        area: Area,
        has_holes: bool,
        edges: impl IntoIterator<Item = Segment>,
    ) {
        let start = self.edges.len();
        let proper = edges.into_iter().filter(|edge| edge.from != edge.to);
        self.edges.extend(proper.flat_map(Segment::pieces));
        self.shapes.push(Shape { kind, area, has_holes, edges: start..self.edges.len() });
    }

    fn add_polygon(
        &mut self,
        kind: Kind,
        polygon: &FlatPolygon,
        settings: &Settings,
    ) -> Result<(), RangeError> {
        self.add(kind, polygon.area, polygon.rings.len() > 1, polygon_edges(polygon, settings)?);
        Ok(())
    }

    fn add_ring(&mut self, kind: Kind, area: Area, ring: &[Fine]) {
        self.add(kind, area, false, ring_edges(ring).map(|(from, to)| Segment::new(from, to)));
    }

    fn add_blocked_ring(&mut self, ring: &[Fine]) {
        self.add_ring(Kind::Obstacle, Area::GROUND, ring);
    }

    /// Covers the parts of the latest shape that are thinner than a step with rings of this kind.
    fn widen_latest(&mut self, kind: Kind) {
        let Some(shape) = self.shapes.last() else { return };
        let (area, edges) = (shape.area, &self.edges[shape.edges.clone()]);
        let narrows = find_narrows(edges, Between::Inside, 1.0);
        let inflater = Inflater::covering(0.0);
        let mut rings = Vec::from_iter(narrows.iter().map(|it| widen(&it.middle(), &inflater)));
        rings.sort_unstable();
        rings.dedup();
        rings.iter().for_each(|ring| self.add_ring(kind, area, ring));
    }

    fn add_obstacle(
        &mut self,
        polygon: &FlatPolygon,
        settings: &Settings,
        inflater: &Inflater,
    ) -> Result<(), BakeError> {
        if let [outer] = polygon.rings.as_slice() {
            match Footprint::new(settings, &Obstacle::polygon(outer.iter().copied())) {
                // These limits apply only to carving. A bake sorts edges into tiles, so it handles
                // such a shape below.
                Err(ShapeError::TooManyPoints(_) | ShapeError::TooLarge) => {}
                footprint => {
                    footprint?.rings().for_each(|ring| self.add_blocked_ring(ring));
                    return Ok(());
                }
            }
        }
        for ring in &polygon.rings {
            Inflater::stretches(&to_fine(ring, settings)?, true, |stretch, _| {
                let stays = |axis: fn(&Fine) -> i64| {
                    let line = axis(&stretch[0]);
                    line % Fine::PER_STEP == 0 && stretch.iter().all(|at| axis(at) == line)
                };
                let on_lattice = stays(|at| at.x) || stays(|at| at.z);
                if !on_lattice || settings.agent().radius > 0.0 {
                    self.add_stroke(stretch, if on_lattice { 0 } else { Fine::PER_STEP }, inflater);
                }
            });
        }
        Ok(self.add_polygon(Kind::Obstacle, polygon, settings)?)
    }

    /// Blocks the inflated `stretch`. A `margin` of one step ensures that rounding cannot collapse
    /// it.
    fn add_stroke(&mut self, stretch: &[Fine], margin: i64, inflater: &Inflater) {
        let square =
            [(-1, -1), (1, -1), (1, 1), (-1, 1)].map(|(x, z)| Fine::new(x * margin, z * margin));
        let (mut points, mut ring) = (Vec::new(), Vec::new());
        // Only a single edge is long enough to have several pieces.
        for piece in Segment::new(stretch[0], stretch[stretch.len() - 1]).pieces() {
            // The inflater works near the origin, which must stay on the lattice.
            let snap = |at: i64| at - at.rem_euclid(Fine::PER_STEP);
            let origin = Fine::new(snap(piece.from.x), snap(piece.from.z));
            let between = stretch.iter().take(stretch.len() - 1).skip(1);
            let passed = between.chain([&piece.from, &piece.to]);
            points.clear();
            points.extend(passed.flat_map(|&at| square.map(|corner| at - origin + corner)));
            inflater.sweep(&points, &[piece.direction()], &mut ring);
            ring.iter_mut().for_each(|point| *point = *point + origin);
            self.add_blocked_ring(&ring);
        }
    }
}

/// Refuses an absurd level from its area and its length alone, before anything is allocated.
fn require_few_tiles(outlines: &Outlines, tile_size: f64) -> Result<(), BakeError> {
    let polygons = outlines.floors.iter().chain(&outlines.obstacles).chain(&outlines.terrain);
    let fences = outlines.fences.iter().flat_map(|fence| fence.windows(2).map(|at| [at[0], at[1]]));
    let crossed =
        polygons.flat_map(FlatPolygon::edges).chain(fences).fold(0_usize, |sum, [a, b]| {
            sum.saturating_add(((b - a).abs().element_sum() / tile_size) as usize)
        });
    let widest = outlines.floors.iter().map(FlatPolygon::size).fold(0.0, f64::max);
    let covered = (widest / (tile_size * tile_size)) as usize;
    if crossed.max(covered) > MAX_TILES {
        return Err(BakeError::TooManyTiles { tile_size });
    }
    Ok(())
}

fn to_fine(points: &[DVec2], settings: &Settings) -> Result<Vec<Fine>, RangeError> {
    points.iter().map(|&point| settings.to_fine(point)).collect()
}

fn polygon_edges(polygon: &FlatPolygon, settings: &Settings) -> Result<Vec<Segment>, RangeError> {
    let edge = |[a, b]: [DVec2; 2]| Ok(Segment::new(settings.to_fine(a)?, settings.to_fine(b)?));
    polygon.edges().map(edge).collect()
}
