//! The figures of Tiled's objects.

use std::f64::consts::{PI, TAU};

use navtile_core::DVec2;

use super::schema::{Object, Offset};
use crate::read::tile_map::canvas::Figure;

/// How far a curve's polygon may stray from it, in pixels, if the limit on its sides allows.
const CURVE_ERROR: f64 = 0.1;
const MIN_SIDES_PER_QUARTER: usize = 4;
const MAX_SIDES_PER_QUARTER: usize = 64;

impl From<Offset> for DVec2 {
    fn from(Offset { x, y }: Offset) -> Self {
        Self::new(x, y)
    }
}

impl Object {
    /// Fills in what the object leaves to its template, but for the tile, whose id is the template's own.
    pub fn completed(&self, template: &Self) -> Self {
        let has_shape = self.ellipse
            || self.capsule
            || self.point
            || self.polygon.is_some()
            || self.polyline.is_some();
        let has_flag = self.properties.blocks().is_some();
        Self {
            id: self.id,
            x: self.x,
            y: self.y,
            gid: self.gid,
            width: self.width.or(template.width),
            height: self.height.or(template.height),
            rotation: self.rotation.or(template.rotation),
            properties: if has_flag { self } else { template }.properties.clone(),
            ..if has_shape { self } else { template }.clone()
        }
    }

    pub fn size(&self) -> DVec2 {
        [self.width, self.height].map(Option::unwrap_or_default).into()
    }

    /// Takes a point that is relative to the object to the pixels of its layer or tile.
    pub fn placement(&self) -> impl Fn(DVec2) -> DVec2 + use<> {
        let degrees = self.rotation.unwrap_or_default();
        let (sin, cos) = libm::sincos(degrees.to_radians());
        let turn = DVec2::new(cos, sin);
        // Quarter turns must keep the sides exactly along the axes.
        let turn = if degrees % 90.0 == 0.0 { turn.round() } else { turn };
        let position = DVec2::new(self.x, self.y);
        move |point| position + turn.rotate(point)
    }

    /// Its own shape, in the pixels of its layer or tile. A point is a rectangle of no size.
    pub fn figure(&self) -> Figure {
        let size = if self.point { DVec2::ZERO } else { self.size() };
        let through = |points: &[Offset], is_closed| Figure {
            points: points.iter().map(|&at| at.into()).collect(),
            is_closed,
        };
        let figure = match (&self.polygon, &self.polyline) {
            (Some(points), _) => through(points, true),
            (_, Some(points)) => through(points, false),
            _ if self.ellipse => rounded(size, size / 2.0),
            _ if self.capsule => rounded(size, DVec2::splat(size.min_element() / 2.0)),
            _ => Figure::rectangle(DVec2::ZERO, size),
        };
        figure.map(self.placement())
    }
}

/// A rectangle from the origin whose corners are quarters of an ellipse with these `radii`. The
/// polygon lies across the curve, so that both have the same area.
fn rounded(size: DVec2, radii: DVec2) -> Figure {
    if radii.min_element() <= 0.0 {
        return Figure::rectangle(DVec2::ZERO, size);
    }
    let wanted = (PI / 4.0 * (radii.max_element() / (2.0 * CURVE_ERROR)).sqrt()).ceil() as usize;
    let sides = 4 * wanted.clamp(MIN_SIDES_PER_QUARTER, MAX_SIDES_PER_QUARTER);
    let angle = TAU / sides as f64;
    let reach = radii * (angle / libm::sin(angle)).sqrt();
    let corner = |index: usize| {
        let (sin, cos) = libm::sincos(angle * (index as f64 + 0.5));
        let heading = DVec2::new(cos, sin);
        size / 2.0 + heading.signum() * (size / 2.0 - radii) + heading * reach
    };
    Figure { points: (0..sides).map(corner).collect(), is_closed: true }
}
