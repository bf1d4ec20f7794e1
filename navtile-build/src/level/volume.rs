//! Upright prisms that give the floor inside them an area.

use navtile_core::{Area, DVec2, check_ring};

use crate::BakeError;

/// An upright prism that gives the floor inside it an area.
///
/// It overrides the areas of triangles. Where volumes overlap, the highest area wins.
#[derive(Clone, Debug, PartialEq)]
pub struct Volume {
    pub(crate) ring: Vec<DVec2>,
    pub(crate) heights: [f64; 2],
    pub(crate) area: Area,
}

impl Volume {
    /// The prism over a polygon of `(x, z)` points, between two heights, which may be infinite.
    /// All are in world units.
    ///
    /// Fails if the polygon is not a simple outline, or the heights are not in order.
    pub fn new(
        polygon: impl IntoIterator<Item = impl Into<DVec2>>,
        [low, high]: [f64; 2],
        area: Area,
    ) -> Result<Self, BakeError> {
        let mut ring: Vec<DVec2> = polygon.into_iter().map(Into::into).collect();
        ring.dedup();
        check_ring(&ring)?;
        if low <= high {
            Ok(Self { ring, heights: [low, high], area })
        } else {
            Err(BakeError::VolumeHeights { low, high })
        }
    }
}
