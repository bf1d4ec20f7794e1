//! Levels made of polygons.

use navtile_core::geometry::{dedup_ring, ring_edges};
use navtile_core::{Area, DVec2, RangeError, SettingsError, Winding, check_ring};

use crate::BakeError;

/// A flat level at height 0: the union of some floors, less some obstacles.
///
/// Points are `(x, z)` in world units. Rings may be concave, wind either way and repeat their first
/// point, but not cross themselves. Polygons may overlap and abut, and their order does not matter.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outlines {
    pub(crate) floors: Vec<FlatPolygon>,
    pub(crate) obstacles: Vec<FlatPolygon>,
    /// Polygons that only give an area to the floor under them.
    pub(crate) terrain: Vec<FlatPolygon>,
    /// Polylines of no thickness.
    pub(crate) fences: Vec<Vec<DVec2>>,
    /// Only a tile map has them.
    pub(crate) pixels: Option<Pixels>,
    pub(crate) warnings: Vec<String>,
    /// Whether the file's positions looked like longitude and latitude.
    pub(crate) seems_in_degrees: bool,
}

/// The raster that a tile map was drawn on, which its lattice follows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pixels {
    /// The width of a pixel, in world units.
    pub size: f64,
    /// A length that divides the sides of every cell, in world units.
    pub cell_size: f64,
}

impl Outlines {
    /// Adds floor inside `outer` and outside `holes`. Another floor may cover the holes.
    pub fn add_floor<P: Into<DVec2> + Copy>(
        &mut self,
        outer: &[P],
        holes: &[Vec<P>],
    ) -> Result<(), BakeError> {
        self.add_floor_with_area(outer, holes, Area::GROUND)
    }

    /// Adds floor that has an area. Where areas overlap, the highest wins.
    pub fn add_floor_with_area<P: Into<DVec2> + Copy>(
        &mut self,
        outer: &[P],
        holes: &[Vec<P>],
        area: Area,
    ) -> Result<(), BakeError> {
        self.floors.push(FlatPolygon { area, ..FlatPolygon::new(outer, holes)? });
        Ok(())
    }

    /// Gives an area to whatever floor lies inside `outer` and outside `holes`. It adds no floor and
    /// moves no wall. Where areas overlap, the highest wins.
    pub fn add_area<P: Into<DVec2> + Copy>(
        &mut self,
        outer: &[P],
        holes: &[Vec<P>],
        area: Area,
    ) -> Result<(), BakeError> {
        self.terrain.push(FlatPolygon { area, ..FlatPolygon::new(outer, holes)? });
        Ok(())
    }

    /// Blocks all floor inside `outer` and outside `holes`, however thin that is.
    pub fn add_obstacle<P: Into<DVec2> + Copy>(
        &mut self,
        outer: &[P],
        holes: &[Vec<P>],
    ) -> Result<(), BakeError> {
        self.obstacles.push(FlatPolygon::new(outer, holes)?);
        Ok(())
    }

    /// Adds an obstacle of no thickness that runs through `points`. A single point is a post.
    pub fn add_fence(&mut self, points: &[impl Into<DVec2> + Copy]) -> Result<(), BakeError> {
        let points = vectors(points);
        if let Some(value) = points.iter().flat_map(DVec2::to_array).find(|at| !at.is_finite()) {
            return Err(RangeError::NotFinite(value).into());
        }
        self.fences.push(points);
        Ok(())
    }

    /// The rings of each floor: the outer one, then its holes. None repeats its first point.
    pub fn floors(&self) -> impl Iterator<Item = &[Vec<DVec2>]> {
        self.floors.iter().map(|polygon| &polygon.rings[..])
    }

    /// The rings of each obstacle, as for [`Self::floors`].
    pub fn obstacles(&self) -> impl Iterator<Item = &[Vec<DVec2>]> {
        self.obstacles.iter().map(|polygon| &polygon.rings[..])
    }

    /// The rings and the area of each polygon that gives one: the floors that are not plain ground,
    /// then those of [`Self::add_area`].
    pub fn areas(&self) -> impl Iterator<Item = (&[Vec<DVec2>], Area)> {
        let floors = self.floors.iter().filter(|floor| floor.area != Area::GROUND);
        floors.chain(&self.terrain).map(|polygon| (&polygon.rings[..], polygon.area))
    }

    /// The width of a pixel in world units, if these are the outlines of a tile map.
    pub fn pixel_size(&self) -> Option<f64> {
        self.pixels.map(|pixels| pixels.size)
    }

    /// The area of each of the [floors](Self::floors).
    pub fn floor_areas(&self) -> impl Iterator<Item = Area> {
        self.floors.iter().map(|polygon| polygon.area)
    }

    /// A length that divides the sides of every cell, if these are the outlines of a tile map.
    pub fn cell_size(&self) -> Option<f64> {
        self.pixels.map(|pixels| pixels.cell_size)
    }

    /// Makes these the outlines of a tile map, whose lattice follows its pixels and cells. Those
    /// that were read from a map have them already.
    pub fn with_pixels(self, pixel_size: f64, cell_size: f64) -> Result<Self, BakeError> {
        for (name, value) in [("pixel size", pixel_size), ("cell size", cell_size)] {
            let is_sound = (1e-12..=1e12).contains(&value);
            SettingsError::require(name, value, is_sound, "from 1e-12 to 1e12")?;
        }
        Ok(Self { pixels: Some(Pixels { size: pixel_size, cell_size }), ..self })
    }

    /// The points of each fence.
    pub fn fences(&self) -> &[Vec<DVec2>] {
        &self.fences
    }

    /// What the reader left out of the level's file or doubts, as sentences to show the user.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

/// A polygon with holes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FlatPolygon {
    /// The outer ring, then the holes, each with the region on its left and no repeated point.
    pub(crate) rings: Vec<Vec<DVec2>>,
    pub(crate) area: Area,
}

impl FlatPolygon {
    fn new<P: Into<DVec2> + Copy>(outer: &[P], holes: &[Vec<P>]) -> Result<Self, BakeError> {
        let given = std::iter::once(outer).chain(holes.iter().map(Vec::as_slice));
        let rings = given.enumerate().map(|(ring, points)| {
            let mut points = vectors(points);
            let winding = check_ring(&points).map_err(|cause| BakeError::Ring { ring, cause })?;
            dedup_ring(&mut points);
            if matches!(winding, Winding::CounterClockwise) != (ring == 0) {
                points.reverse();
            }
            Ok(points)
        });
        Ok(Self { rings: rings.collect::<Result<_, BakeError>>()?, area: Area::GROUND })
    }

    pub(crate) fn edges(&self) -> impl Iterator<Item = [DVec2; 2]> {
        self.rings.iter().flat_map(|ring| ring_edges(ring).map(Into::into))
    }

    /// In square world units.
    pub(crate) fn size(&self) -> f64 {
        let base = self.rings[0][0];
        (self.edges().map(|[a, b]| (a - base).perp_dot(b - base)).sum::<f64>() / 2.0).max(0.0)
    }
}

fn vectors(points: &[impl Into<DVec2> + Copy]) -> Vec<DVec2> {
    points.iter().map(|&point| point.into()).collect()
}
