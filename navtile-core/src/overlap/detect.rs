//! Finds the layers that overlap another within the climb. Most tiles have none, and every tile
//! that is read is checked, so cheap bounds come first.

use crate::geometry::{clip_ring, orient, ring_edges};
use crate::tile::rivals::Rivals;
use crate::tile::work::Work;
use crate::{Fine, Heights, Point, Polygon, Tile};

/// The lowest and the highest corner of a box of whole cells.
type Bounds = [Point; 2];

/// For each layer, whether it overlaps another within the climb. It is empty if none can,
/// and means nothing if `work` has run out.
pub(super) fn overlapping_layers(tile: &Tile, work: &Work) -> Vec<bool> {
    let (settings, layers) = (tile.settings(), tile.layers());
    let climb = settings.height_to_fine(settings.agent().climb);
    let range =
        |layer: usize| layers[layer].heights().range().map(|y| i64::from(y) * Fine::PER_STEP);
    let (rivals, mut suspects) = (Rivals::new(settings, layers), Vec::new());
    for layer in 0..layers.len() {
        let is_rival = |other| {
            other != layer
                && rivals.contains(layer, other)
                && are_near(range(layer), range(other), climb)
        };
        if (0..layers.len()).any(is_rival) {
            suspects.extend(tile.layer_polygons(layer).iter().map(|polygon| {
                let bounds = polygon.bounds.map(Point::from);
                (polygon, range_over(tile.heights(polygon), settings.span(), bounds, work))
            }));
        }
    }
    if suspects.is_empty() {
        return Vec::new();
    }
    suspects.sort_unstable_by_key(|(polygon, _)| polygon.bounds[0].x);
    let mut overlapping = vec![false; layers.len()];
    for (index, &(a, a_range)) in suspects.iter().enumerate() {
        let later = &suspects[index + 1..];
        let later = &later[..later.partition_point(|(b, _)| b.bounds[0].x < a.bounds[1].x)];
        if !work.spend(later.len()) {
            break;
        }
        for &(b, b_range) in later {
            let pair = [a.layer, b.layer].map(usize::from);
            if a.layer != b.layer
                && are_near(a_range, b_range, climb)
                && !pair.iter().all(|&layer| overlapping[layer])
                && rivals.contains(pair[0], pair[1])
                && overlap_within(tile, [a, b], climb, work)
            {
                pair.into_iter().for_each(|layer| overlapping[layer] = true);
            }
        }
    }
    overlapping
}

fn are_near(a: [i64; 2], b: [i64; 2], climb: i64) -> bool {
    (a[0] - b[1]).max(b[0] - a[1]) <= climb
}

/// Whether two polygons overlap in plan, and share a cell where they are within the climb.
fn overlap_within(tile: &Tile, pair @ [a, b]: [&Polygon; 2], climb: i64, work: &Work) -> bool {
    let ([a_low, a_high], [b_low, b_high]) = (a.bounds, b.bounds);
    let low = Point::new(a_low.x.max(b_low.x).into(), a_low.z.max(b_low.z).into());
    let high = Point::new(a_high.x.min(b_high.x).into(), a_high.z.min(b_high.z).into());
    let corners = |polygon| tile.vertices(polygon).map(Point::from);
    low.z < high.z
        && work.spend(2 * tile.edges(a).len() * tile.edges(b).len())
        && !separates(tile, a, corners(b))
        && !separates(tile, b, corners(a))
        && share_a_near_cell(tile, pair, [low, high], climb, work)
}

/// Whether an edge of `polygon` has none of the `points` on its inner side.
fn separates(tile: &Tile, polygon: &Polygon, points: impl Iterator<Item = Point> + Clone) -> bool {
    ring_edges(tile.edges(polygon))
        .any(|(a, b)| points.clone().all(|point| orient(a.from.into(), b.from.into(), point) <= 0))
}

/// Halves the box until it misses a polygon, the heights are apart all over it, or it is one cell.
fn share_a_near_cell(
    tile: &Tile,
    pair: [&Polygon; 2],
    bounds: Bounds,
    climb: i64,
    work: &Work,
) -> bool {
    let edges = tile.edges(pair[0]).len() + tile.edges(pair[1]).len();
    if !work.spend(8 * edges)
        || pair.iter().any(|polygon| separates(tile, polygon, corners(bounds).into_iter()))
    {
        return false;
    }
    let ([low, high], heights) = (bounds, pair.map(|polygon| tile.heights(polygon)));
    let (width, depth) = (high.x - low.x, high.z - low.z);
    if width == 1 && depth == 1 {
        work.spend(32 * edges);
        return are_near_in_cell(tile, pair, bounds, climb);
    }
    let [a, b] = heights.map(|heights| range_over(heights, tile.settings().span(), bounds, work));
    let cut = |Point { x, z }| {
        if width > depth {
            Point::new(low.x + width / 2, z)
        } else {
            Point::new(x, low.z + depth / 2)
        }
    };
    let halves = [[low, cut(high)], [cut(low), high]];
    are_near(a, b, climb)
        && halves.iter().any(|&half| share_a_near_cell(tile, pair, half, climb, work))
}

/// Whether two polygons come within the climb on the part of a cell that both of them cover.
///
/// The rest of the cell must not count. A layer's heights mean nothing beyond its walls, where they
/// may run up a cliff to other floor of that layer, and pass any storey on the way.
fn are_near_in_cell(tile: &Tile, pair: [&Polygon; 2], cell: Bounds, climb: i64) -> bool {
    let mut shared = Vec::from(corners(cell).map(|corner| Fine::from(corner).as_dvec2()));
    let mut kept = Vec::new();
    for (edge, next) in pair.iter().flat_map(|polygon| ring_edges(tile.edges(polygon))) {
        let [from, to] = [edge.from, next.from].map(|end| Fine::from(end).as_dvec2());
        clip_ring(&shared, |point| (to - from).perp_dot(point - from), &mut kept);
        std::mem::swap(&mut shared, &mut kept);
    }
    let [a, b] = pair.map(|polygon| tile.heights(polygon));
    let points = shared.iter().map(|point| Fine::round(point.x, point.y));
    super::come_within(points.map(|point| a.at(point) - b.at(point)), climb)
}

fn corners([low, high]: Bounds) -> [Point; 4] {
    [low, Point::new(high.x, low.z), high, Point::new(low.x, high.z)]
}

/// Bounds on the fine heights over a box. Each triangle near it is bounded both by its own corners
/// and by its plane at the corners of the box.
fn range_over(heights: &Heights, span: u8, bounds: Bounds, work: &Work) -> [i64; 2] {
    let extremes = |[low, high]: [i64; 2], y: i64| [low.min(y), high.max(y)];
    let mut range = [i64::MAX, i64::MIN];
    if !work.spend(4 * Work::HEIGHT) || heights.is_plane() {
        return corners(bounds).map(|at| heights.at(at.into())).into_iter().fold(range, extremes);
    }
    heights.triangles_near(span, bounds.map(Fine::from), |triangle| {
        work.spend(6 * Work::HEIGHT);
        let [a, b, c] = triangle.map(|(vertex, _)| Point::from(vertex));
        let ys = triangle.map(|(_, y)| i128::from(y * Fine::PER_STEP));
        let [least, most] = [ys[0].min(ys[1]).min(ys[2]), ys[0].max(ys[1]).max(ys[2])];
        for at in corners(bounds) {
            let weights = [orient(b, c, at), orient(c, a, at), orient(a, b, at)].map(i128::from);
            let sum: i128 = (0..3).map(|k| weights[k] * ys[k]).sum();
            range = extremes(range, (sum / i128::from(orient(a, b, c))).clamp(least, most) as i64);
        }
    });
    // The division rounds otherwise than `Heights::at` does.
    [range[0] - 1, range[1] + 1]
}
