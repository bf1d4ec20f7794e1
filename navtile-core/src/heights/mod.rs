//! A layer's height function: level, a plane or a triangulated surface. It does the job of Detour's
//! detail mesh.

mod cells;
mod error;
mod surface;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use crate::{Fine, Vertex};
pub use error::HeightsError;
pub(crate) use surface::Surface;

/// The height of a layer, over the whole square of its tile.
///
/// Heights are whole multiples of [`Settings::height_step`](crate::Settings::height_step). A *fine
/// height* counts 256ths of that.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Heights(pub(crate) Form);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Level(i32),
    /// A plane that is not level. The heights are those at the origin, the end of x and the end of
    /// z.
    Plane {
        span: u8,
        heights: [i32; 3],
    },
    /// A surface that is not a plane. It is shared, since every carved copy of a tile keeps its
    /// heights.
    Surface(Arc<Surface>),
}

impl Heights {
    /// Level ground, `y` height steps up.
    pub const fn level(y: i32) -> Self {
        Self(Form::Level(y))
    }

    /// The plane with these heights, in height steps, at `(0, 0)`, `(span, 0)` and `(0, span)`.
    pub fn plane(span: u8, at_origin: i32, at_x_end: i32, at_z_end: i32) -> Self {
        if span == 0 || (at_origin == at_x_end && at_origin == at_z_end) {
            return Self::level(at_origin);
        }
        Self(Form::Plane { span, heights: [at_origin, at_x_end, at_z_end] })
    }

    /// Interpolates `samples`, in height steps, across their Delaunay triangulation, with each of
    /// the `creases` kept as an edge.
    ///
    /// The tile's four corners and the ends of each crease must be samples, creases must not cross,
    /// and the heights may differ by at most 65,535. Order and repeats in the arguments do not
    /// show in the result. Samples that lie in one plane give that plane.
    pub fn triangulated(
        span: u8,
        samples: &[(Vertex, i32)],
        creases: &[[Vertex; 2]],
    ) -> Result<Self, HeightsError> {
        Surface::new(span, samples, creases).map(Self::of_surface)
    }

    /// As [`Self::triangulated`] with no creases, for a caller that has just triangulated the
    /// samples. `triangles` must be the faces that a [`Cdt`](crate::cdt::Cdt) gives for them.
    #[doc(hidden)]
    pub fn from_delaunay(
        span: u8,
        samples: &[(Vertex, i32)],
        triangles: impl Iterator<Item = [(Vertex, i32); 3]>,
    ) -> Result<Self, HeightsError> {
        let surface = Surface::from_delaunay(span, samples, triangles)?;
        debug_assert!(Surface::new(span, samples, &[]).is_ok_and(|afresh| afresh == surface));
        Ok(Self::of_surface(surface))
    }

    fn of_surface(surface: Surface) -> Self {
        match surface.as_plane() {
            Some([origin, x_end, z_end]) => Self::plane(surface.span, origin, x_end, z_end),
            None => Self(Form::Surface(Arc::new(surface))),
        }
    }

    /// The nearest fine height at `local`, in sub-steps from the tile's origin.
    ///
    /// A point outside the tile has the height of the nearest point inside.
    #[inline]
    pub fn at(&self, local: Fine) -> i64 {
        match &self.0 {
            Form::Level(y) => i64::from(*y) * Fine::PER_STEP,
            Form::Plane { span, heights } => {
                let [origin, x_end, z_end] = heights.map(i64::from);
                let Fine { x, z } = clamp(local, *span);
                let rise = (x_end - origin) * x + (z_end - origin) * z;
                origin * Fine::PER_STEP + divide_to_nearest(rise, i64::from(*span))
            }
            Form::Surface(surface) => surface.at(clamp(local, surface.span)),
        }
    }

    /// The lowest and highest height, in height steps. A plane's far corner saturates.
    pub fn range(&self) -> [i32; 2] {
        match &self.0 {
            Form::Level(y) => [*y; 2],
            Form::Plane { heights, .. } => {
                let mut corners = plane_corners(*heights);
                corners.sort_unstable();
                [corners[0], corners[3]].map(|y| y.clamp(i32::MIN.into(), i32::MAX.into()) as i32)
            }
            Form::Surface(surface) => surface.range,
        }
    }

    /// The height in height steps, if it is the same everywhere.
    #[inline]
    pub fn as_level(&self) -> Option<i32> {
        match self.0 {
            Form::Level(y) => Some(y),
            _ => None,
        }
    }

    /// Whether this is one plane, level or not.
    #[inline]
    pub fn is_plane(&self) -> bool {
        matches!(self.0, Form::Level(_) | Form::Plane { .. })
    }

    /// The span that the heights were made for. Level ground suits any.
    pub fn span(&self) -> Option<u8> {
        match &self.0 {
            Form::Level(_) => None,
            Form::Plane { span, .. } => Some(*span),
            Form::Surface(surface) => Some(surface.span),
        }
    }

    /// The memory held outside the value itself, in bytes.
    pub(crate) fn heap_bytes(&self) -> usize {
        match &self.0 {
            Form::Surface(surface) => size_of::<Surface>() + surface.heap_bytes(),
            _ => 0,
        }
    }

    /// Counter-clockwise triangles that cover a tile of `span` steps, with each corner's height in
    /// height steps. A plane gives two.
    pub fn triangles(&self, span: u8) -> impl Iterator<Item = [(Vertex, i64); 3]> {
        let (plane, base, triangles) = match &self.0 {
            Form::Level(y) => (Some([*y; 3]), 0, &[][..]),
            Form::Plane { heights, .. } => (Some(*heights), 0, &[][..]),
            Form::Surface(surface) => (None, i64::from(surface.range[0]), &*surface.triangles),
        };
        let halves = plane.map(plane_corners).map(|heights| {
            [[0, 1, 2], [0, 2, 3]].map(|half| half.map(|k| (square_corners(span)[k], heights[k])))
        });
        let lifted = triangles.iter().map(move |corners| {
            corners.map(|corner| (corner.vertex, base + i64::from(corner.rise)))
        });
        halves.into_iter().flatten().chain(lifted)
    }

    /// Calls `each`, perhaps repeatedly, with those of [`Self::triangles`] that are near a box
    /// within the tile.
    #[doc(hidden)]
    pub fn triangles_near(
        &self,
        span: u8,
        bounds: [Fine; 2],
        mut each: impl FnMut([(Vertex, i64); 3]),
    ) {
        let Form::Surface(surface) = &self.0 else { return self.triangles(span).for_each(each) };
        let base = i64::from(surface.range[0]);
        surface.cells.within(bounds, |triangle| {
            let corners = surface.triangles[triangle as usize];
            each(corners.map(|corner| (corner.vertex, base + i64::from(corner.rise))));
        });
    }

    /// Calls `each` with every fraction in (0, 1) of the way from `a` to `b` at which the slope may
    /// change, in any order and perhaps repeatedly.
    ///
    /// The ends are in sub-steps from the tile's origin, and are first clamped into the tile.
    #[inline]
    #[doc(hidden)]
    pub fn bends(&self, a: Fine, b: Fine, each: impl FnMut(f64)) {
        if let Form::Surface(surface) = &self.0 {
            surface.bends(clamp(a, surface.span), clamp(b, surface.span), each);
        }
    }
}

/// A tile's corners, counter-clockwise from its origin.
fn square_corners(span: u8) -> [Vertex; 4] {
    [(0, 0), (span, 0), (span, span), (0, span)].map(|(x, z)| Vertex::new(x, z))
}

/// A plane's heights at the [`square_corners`].
fn plane_corners(heights: [i32; 3]) -> [i64; 4] {
    let [origin, x_end, z_end] = heights.map(i64::from);
    [origin, x_end, x_end + z_end - origin, z_end]
}

#[inline]
fn clamp(local: Fine, span: u8) -> Fine {
    local.upper(Fine::default()).lower(Vertex::new(span, span).into())
}

/// `floor(dividend / divisor + 1/2)` for a positive divisor.
#[inline]
fn divide_to_nearest(dividend: i64, divisor: i64) -> i64 {
    (dividend + divisor / 2).div_euclid(divisor)
}
