//! Guesses whether outlines are in longitude and latitude, as most GeoJSON is.

use navtile_core::DVec2;

use crate::Outlines;
use crate::level::FlatPolygon;

/// The greatest longitude and latitude.
const GLOBE: DVec2 = DVec2::new(180.0, 90.0);
/// No level in metres is this narrow, wherever it lies. In degrees it is 11 km.
const TINY_EXTENT: f64 = 0.1;
/// Hardly a level in metres is this narrow. In degrees it is 110 km.
const SMALL_EXTENT: f64 = 1.0;
/// Hardly a level in metres is mostly of edges this short. In degrees it is 2 km.
const SHORT_EDGE: f64 = 0.02;

/// Many levels in metres fit on the globe too, so the floors must also be too small or too finely
/// drawn for metres. A level scaled to a unit square is as small, but lies at the origin.
pub(super) fn seems_in_degrees(outlines: &Outlines) -> bool {
    let edges = || outlines.floors.iter().flat_map(FlatPolygon::edges);
    let points = || edges().map(|[start, _]| start);
    let (Some(low), Some(high)) = (points().reduce(DVec2::min), points().reduce(DVec2::max)) else {
        return false;
    };
    let is_on_globe = low.cmpge(-GLOBE).all() && high.cmple(GLOBE).all();
    let extent = (high - low).max_element();
    let is_off_origin = low.max(-high).max_element() > extent.min(SMALL_EXTENT);
    let short_edges = edges().filter(|[a, b]| a.distance(*b) < SHORT_EDGE).count();
    let is_fine = extent < SMALL_EXTENT || 2 * short_edges > edges().count();
    is_on_globe && (extent < TINY_EXTENT || (is_off_origin && is_fine))
}
