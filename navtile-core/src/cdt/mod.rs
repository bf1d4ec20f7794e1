//! A dynamic constrained Delaunay triangulation of lattice points.
//!
//! Ties among co-circular points are broken by coordinate, so the triangles depend only on the
//! points and constraints that are present, never on the order in which they came and went.
//!
//! ```
//! use navtile_core::{Point, cdt::Cdt};
//!
//! let mut cdt = Cdt::new(Point::new(0, 0), Point::new(100, 100))?;
//! let (a, b) = (Point::new(10, 20), Point::new(90, 30));
//! cdt.enforce(a, b)?;
//! assert!(cdt.find_edge(a, b).is_some_and(|edge| cdt.is_constrained(edge)));
//! assert!(cdt.enforce(Point::new(50, 0), Point::new(50, 100)).is_err());
//! cdt.release(a, b)?;
//! assert_eq!(cdt.faces().count(), 2);
//! # Ok::<(), navtile_core::cdt::CdtError>(())
//! ```

mod cavity;
mod constraints;
mod error;
mod fan;
mod flip;
mod half_edge;
mod hints;
mod points;
mod star;
mod stitch;
mod topology;
mod validate;
mod walk;

pub use error::{CdtError, Flaw};
pub use half_edge::HalfEdge;
pub use walk::Located;

use crate::Point;
use cavity::Cavity;
use constraints::Constraints;
use fan::Facing;
use hints::Hints;
use star::Ears;
use topology::{NodeId, Topology};

#[cfg(test)]
thread_local! {
    /// Counts the points that this thread has added, so that tests can bound the work of an edit.
    pub(crate) static POINTS_ADDED: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
}

/// A constrained Delaunay triangulation of a rectangle, whose four corners are permanent points.
///
/// Points and constraints are counted: each goes when its last user does. A call that fails
/// leaves the same points, constraints and triangles. Any edit, even a failed one, may renumber
/// the [`HalfEdge`]s. Edits allocate only when the triangulation outgrows what it has held before.
#[derive(Clone, Debug)]
pub struct Cdt {
    min: Point,
    max: Point,
    topology: Topology,
    constraints: Constraints,
    hints: Hints,
    cavity: Cavity,
    ears: Ears,
    /// The edges that a new point has yet to be joined to. Empty between edits.
    facing: Vec<Facing>,
    /// Edges that may not be Delaunay. Empty between edits.
    suspects: Vec<HalfEdge>,
    /// Points that a constraint has just stopped running through. Empty between edits.
    orphans: Vec<NodeId>,
}

impl Cdt {
    /// The greatest magnitude of a coordinate, in steps.
    pub const LIMIT: i32 = 1 << 13;

    /// The two triangles of the rectangle from `min` to `max`.
    pub fn new(min: Point, max: Point) -> Result<Self, CdtError> {
        let mut cdt = Self {
            min,
            max,
            topology: Topology::default(),
            constraints: Constraints::default(),
            hints: Hints::default(),
            cavity: Cavity::default(),
            ears: Ears::default(),
            facing: Vec::new(),
            suspects: Vec::new(),
            orphans: Vec::new(),
        };
        cdt.reset(min, max)?;
        Ok(cdt)
    }

    /// Starts again as [`Self::new`] does, but keeps the memory.
    pub fn reset(&mut self, min: Point, max: Point) -> Result<(), CdtError> {
        for point in [min, max] {
            if point.x.unsigned_abs().max(point.z.unsigned_abs()) > Self::LIMIT as u32 {
                return Err(CdtError::OutOfRange { point });
            }
        }
        if min.x >= max.x || min.z >= max.z {
            return Err(CdtError::EmptyRectangle { min, max });
        }
        (self.min, self.max) = (min, max);
        self.topology.reset(min, max);
        self.constraints.clear();
        self.hints.rebuild(min, max, &self.topology);
        Ok(())
    }

    /// The first half-edge of each triangle. Triangles are counter-clockwise, in no fixed order.
    #[inline]
    pub fn faces(&self) -> impl Iterator<Item = HalfEdge> {
        self.topology.faces()
    }

    /// One more than the greatest [`HalfEdge::face`]: the length for a table of faces.
    #[inline]
    pub fn face_slots(&self) -> usize {
        self.topology.face_slots()
    }

    /// The point that `edge` leaves.
    #[inline]
    pub fn origin(&self, edge: HalfEdge) -> Point {
        self.topology[edge].point()
    }

    /// The half-edge that runs the other way, or `None` on the rectangle's border.
    #[inline]
    pub fn twin(&self, edge: HalfEdge) -> Option<HalfEdge> {
        Some(self.topology[edge].twin).filter(|&twin| twin != HalfEdge::NONE)
    }

    /// Whether a constraint runs along `edge`. The border is not one unless it was enforced.
    #[inline]
    pub fn is_constrained(&self, edge: HalfEdge) -> bool {
        self.topology[edge].cover > 0
    }

    #[inline]
    fn contains(&self, point: Point) -> bool {
        (self.min.x..=self.max.x).contains(&point.x) && (self.min.z..=self.max.z).contains(&point.z)
    }

    #[inline]
    fn check_inside(&self, point: Point) -> Result<(), CdtError> {
        let Self { min, max, .. } = *self;
        if self.contains(point) { Ok(()) } else { Err(CdtError::Outside { point, min, max }) }
    }
}
