//! Levels made of polygons.
//!
//! The polygons are put on the lattice once (`shapes`) and their edges sorted into tiles (`bins`).
//! Each tile gathers what it sees of every piece (`pieces`, `window`), then unites its floors,
//! erodes them from the walls of the union, and takes out its obstacles (`source`).

mod bins;
mod pieces;
mod segment;
mod shapes;
mod source;
mod tile_size;
mod union;
mod walls;
mod weld;
mod window;

use navtile_core::{DVec2, RangeError, Winding, check_ring};
pub(crate) use segment::Segment;
pub(crate) use source::OutlineSource;
pub(crate) use tile_size::round_sizes;
pub(crate) use weld::Corners;

use crate::BakeError;
use crate::digest::Digest;

/// A flat level at height 0: the union of some floors, less some obstacles.
///
/// Points are `(x, z)` in world units. Rings may be concave, wind either way and repeat their first
/// point, but not cross themselves. Polygons may overlap and abut, and their order does not matter.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outlines {
    floors: Vec<Region>,
    obstacles: Vec<Region>,
    /// Polylines of no thickness.
    fences: Vec<Vec<DVec2>>,
    pub(crate) warnings: Vec<String>,
}

impl Outlines {
    /// Adds floor inside `outer` and outside `holes`. Another floor may cover the holes.
    pub fn add_floor(&mut self, outer: &[DVec2], holes: &[Vec<DVec2>]) -> Result<(), BakeError> {
        self.floors.push(Region::new(outer, holes)?);
        Ok(())
    }

    /// Blocks all floor inside `outer` and outside `holes`, however thin that is.
    pub fn add_obstacle(&mut self, outer: &[DVec2], holes: &[Vec<DVec2>]) -> Result<(), BakeError> {
        self.obstacles.push(Region::new(outer, holes)?);
        Ok(())
    }

    /// Adds an obstacle of no thickness that runs through `points`. A single point is a post.
    pub fn add_fence(&mut self, points: &[DVec2]) -> Result<(), BakeError> {
        if let Some(value) = points.iter().flat_map(DVec2::to_array).find(|at| !at.is_finite()) {
            return Err(RangeError::NotFinite(value).into());
        }
        self.fences.push(points.to_vec());
        Ok(())
    }

    /// The rings of each floor: the outer one, then its holes. None repeats its first point.
    pub fn floors(&self) -> impl Iterator<Item = &[Vec<DVec2>]> {
        self.floors.iter().map(|region| &region.rings[..])
    }

    /// The rings of each obstacle, as for [`Self::floors`].
    pub fn obstacles(&self) -> impl Iterator<Item = &[Vec<DVec2>]> {
        self.obstacles.iter().map(|region| &region.rings[..])
    }

    /// The points of each fence.
    pub fn fences(&self) -> &[Vec<DVec2>] {
        &self.fences
    }

    pub(crate) fn add_to(&self, digest: &mut Digest) {
        let Self { floors, obstacles, fences, warnings: _ } = self;
        for regions in [floors, obstacles] {
            digest.count(regions.len());
            regions.iter().for_each(|region| digest.rings(&region.rings));
        }
        digest.rings(fences);
    }

    /// What the level's file held that plays no part in the bake, as sentences to show the user.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

/// A polygon with holes.
#[derive(Clone, Debug, PartialEq)]
struct Region {
    /// The outer ring, then the holes, each with the region on its left and no repeated point.
    rings: Vec<Vec<DVec2>>,
}

impl Region {
    fn new(outer: &[DVec2], holes: &[Vec<DVec2>]) -> Result<Self, BakeError> {
        let given = std::iter::once(outer).chain(holes.iter().map(Vec::as_slice));
        let rings = given.enumerate().map(|(ring, points)| {
            let winding = check_ring(points).map_err(|cause| BakeError::Ring { ring, cause })?;
            let mut points = points.to_vec();
            points.dedup();
            if points.first() == points.last() {
                points.pop();
            }
            if matches!(winding, Winding::CounterClockwise) != (ring == 0) {
                points.reverse();
            }
            Ok(points)
        });
        Ok(Self { rings: rings.collect::<Result<_, BakeError>>()? })
    }

    fn edges(&self) -> impl Iterator<Item = [DVec2; 2]> {
        self.rings.iter().flat_map(|ring| ring_edges(ring))
    }

    /// In square world units.
    fn area(&self) -> f64 {
        let base = self.rings[0][0];
        (self.edges().map(|[a, b]| (a - base).perp_dot(b - base)).sum::<f64>() / 2.0).max(0.0)
    }
}

/// The edges of a closed ring.
fn ring_edges<T: Copy>(ring: &[T]) -> impl Iterator<Item = [T; 2]> {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&a, &b)| [a, b])
}
