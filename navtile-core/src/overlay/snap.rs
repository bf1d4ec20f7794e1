//! Snap rounding: every segment is bent through the hot pixels that it meets.
//!
//! A pixel is hot if it holds an end of a segment, a crossing of two, or a crossing with a border
//! line of the window. The fragments that result neither cross nor pass through a hot pixel's
//! centre. The [baked](super::baked) edges of a tile bend only inward, or not at all.

use super::baked::inward_shift;
use super::cache::{Cache, DirtyBox};
use super::pixel::{Fragment, HALF, Pixel, pixel};
use super::{InputEdge, Rounding};
use crate::{Fine, Point};

/// A change in a winding number along the inside of the window's bottom border, from `x` on.
#[derive(Clone, Copy, Debug)]
pub(super) struct WindingChange {
    pub x: i32,
    pub channel: u32,
    pub delta: i32,
}

/// A segment that runs towards higher x, with the pixels of its ends.
#[derive(Clone, Copy, Debug)]
struct SnapEdge {
    from: Fine,
    to: Fine,
    first: Point,
    last: Point,
    channel: u32,
    delta: i32,
    rounding: Rounding,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Snapper {
    /// The fragments that meet the patch, sorted by `from`.
    pub fragments: Vec<Fragment>,
    /// The changes along the whole bottom border, sorted. They replace the fragments along and
    /// below that border.
    pub rises: Vec<WindingChange>,
    /// The hot pixels in the patch.
    hot: Vec<Pixel>,
    strokes: Vec<SnapEdge>,
    /// Sort keys that hold each edge's first column and its index.
    order: Vec<u64>,
    chain: Vec<Pixel>,
    size: i32,
    dirty: DirtyBox,
}

impl Snapper {
    /// Brings the hot pixels and fragments of `cache` up to date within `dirty`.
    pub fn snap_round(&mut self, dirty: DirtyBox, cache: &mut Cache) {
        let size = cache.size;
        (self.size, self.dirty) = (size, dirty);
        self.hot.clear();
        self.fragments.clear();
        self.rises.clear();
        self.strokes.clear();
        for (x, z) in [(0, 0), (0, size), (size, 0), (size, size)] {
            self.mark_hot(Point::new(x, z));
        }
        for segment in &cache.segments {
            let (first, last) = (pixel(segment.from), pixel(segment.to));
            if dirty.meets(first, last) | (first.z.min(last.z) <= 0) {
                let InputEdge { channel, delta, rounding, .. } = *segment;
                let is_inward = rounding == Rounding::Inward;
                let shift = if is_inward { inward_shift(segment) } else { Fine::default() };
                let [from, to] = segment.ends().map(|end| end + shift);
                self.admit(SnapEdge { from, to, first, last, channel, delta, rounding });
            }
        }
        self.mark_crossings_hot();
        self.hot.sort_unstable();
        self.hot.dedup();
        dirty.splice(&mut cache.hot, &self.hot, |&pixel| [pixel; 2]);

        self.chain.resize(cache.hot.len(), Pixel::default());
        for index in 0..self.strokes.len() {
            self.route(self.strokes[index], &cache.hot);
        }
        self.rises.sort_unstable_by_key(|rise| rise.x);
        self.fragments.sort_unstable_by_key(|fragment| fragment.from);
        dirty.splice(&mut cache.fragments, &self.fragments, |it| [it.from, it.to]);
    }

    #[inline]
    fn mark_hot(&mut self, pixel: Point) {
        let inside = (pixel.x as u32).max(pixel.z as u32) <= self.size as u32;
        if inside & self.dirty.meets(pixel, pixel) {
            self.hot.push(Pixel::new(pixel));
        }
    }

    fn admit(&mut self, stroke: SnapEdge) {
        let SnapEdge { from, to, first, last, .. } = stroke;
        if last.x < 0 || first.x > self.size || first.z.min(last.z) > self.size {
            return;
        }
        if first.z.max(last.z) < 0 {
            return self.rise(&stroke, first.x, last.x);
        }
        self.mark_hot(first);
        self.mark_hot(last);
        if stroke.rounding != Rounding::Nearest {
            // It ends in the window, even if its shift has carried it over a border line.
            return self.strokes.push(stroke);
        }
        for line in [0, self.size] {
            let at = i64::from(line) * Fine::PER_STEP;
            if (from.x < at) & (at < to.x) {
                let z = pixel_along(from.z, to.z, at - from.x, to.x - from.x);
                self.mark_hot(Point::new(line, z));
            }
            if (from.z.min(to.z) < at) & (at < from.z.max(to.z)) {
                let x = pixel_along(from.x, to.x, at - from.z, to.z - from.z);
                self.mark_hot(Point::new(x, line));
            }
        }
        self.strokes.push(stroke);
    }

    fn mark_crossings_hot(&mut self) {
        let mut order = std::mem::take(&mut self.order);
        order.clear();
        let loose = self.strokes.iter().zip(0..).filter(|(it, _)| it.rounding != Rounding::Fixed);
        order.extend(loose.map(|(stroke, index)| (stroke.first.x.max(0) as u64) << 32 | index));
        order.sort_unstable();
        // A pile of shapes has far more crossings than the window has pixels, so duplicates are
        // dropped as the list grows.
        let mut max_hot = 1 << 20;
        for (position, &key) in order.iter().enumerate() {
            if self.hot.len() > max_hot {
                self.hot.sort_unstable();
                self.hot.dedup();
                max_hot = max_hot.max(2 * self.hot.len());
            }
            let a = self.strokes[key as u32 as usize];
            let (low, high) = (a.from.z.min(a.to.z), a.from.z.max(a.to.z));
            let later = order[position + 1..].iter();
            for &other in later.take_while(|&&other| other >> 32 <= a.last.x as u64) {
                let b = &self.strokes[other as u32 as usize];
                if (b.from.z.min(b.to.z) < high) & (b.from.z.max(b.to.z) > low)
                    && let Some(pixel) = crossing(&a, b)
                {
                    self.mark_hot(pixel);
                }
            }
        }
        self.order = order;
    }

    /// Cuts an edge into fragments at the hot pixels that it meets.
    fn route(&mut self, stroke: SnapEdge, hot: &[Pixel]) {
        let SnapEdge { first, last, channel, delta, .. } = stroke;
        let size = self.size;
        let along_border = |a: i32, b: i32| (a == b) & ((a == 0) | (a == size));
        let is_on_border = |a: Point, b: Point| along_border(a.x, b.x) | along_border(a.z, b.z);
        // The border has no fragments, and its edges are those that pass the most pixels.
        let count = if is_on_border(first, last) { 0 } else { self.find_chain(&stroke, hot) };
        for pair in self.chain[..count].windows(2) {
            let (from, to) = (pair[0].min(pair[1]), pair[0].max(pair[1]));
            let (a, b) = (from.point(), to.point());
            if !is_on_border(a, b) & self.dirty.meets(a, b) {
                let delta = if from == pair[0] { delta } else { -delta };
                self.fragments.push(Fragment { from, to, channel, delta });
            }
        }
        let parting = || leaves_bottom(&stroke, &self.chain[..count]);
        match (first.z <= 0, last.z <= 0) {
            (true, true) => self.rise(&stroke, first.x, last.x),
            (true, false) => self.rise(&stroke, first.x, parting()),
            (false, true) => self.rise(&stroke, parting(), last.x),
            (false, false) => {}
        }
    }

    /// Writes the hot pixels that the edge meets to the start of `chain`, in order along the edge,
    /// and gives their number.
    #[inline]
    fn find_chain(&mut self, stroke: &SnapEdge, hot: &[Pixel]) -> usize {
        let SnapEdge { from, to, first, last, .. } = *stroke;
        let (low, high) = (first.z.min(last.z), first.z.max(last.z));
        let run = to - from;
        let width = HALF * (run.x + run.z.abs());
        // Of a pixel's corners, only the lowest belongs to it.
        let corner = HALF * (run.x - run.z);
        let (least, most) = match stroke.rounding {
            Rounding::Fixed => (0, 0),
            _ => (i64::from(corner != -width) - width, width - i64::from(corner != width)),
        };
        let start = Pixel::new(Point::new(first.x.max(0), low.max(0)));
        let end = Pixel::new(Point::new(last.x.min(self.size), high.min(self.size)));
        let mut count = 0;
        let ahead = &hot[hot.partition_point(|&pixel| pixel < start)..];
        for &pixel in ahead.iter().take_while(|&&pixel| pixel <= end) {
            let centre = pixel.point();
            let side = orient(from, to, centre.into());
            self.chain[count] = pixel;
            count += usize::from(
                (low <= centre.z) & (centre.z <= high) & (least <= side) & (side <= most),
            );
        }
        if run.z < 0 {
            let columns = self.chain[..count].chunk_by_mut(|a, b| a.point().x == b.point().x);
            columns.for_each(<[Pixel]>::reverse);
        }
        count
    }

    /// Records that the edge lies below the window between two columns, which changes the winding
    /// number there.
    fn rise(&mut self, stroke: &SnapEdge, from: i32, to: i32) {
        let (from, to) = (from.clamp(0, self.size), to.clamp(0, self.size));
        if from != to {
            let SnapEdge { channel, delta, .. } = *stroke;
            self.rises.push(WindingChange { x: from, channel, delta });
            self.rises.push(WindingChange { x: to, channel, delta: -delta });
        }
    }
}

/// The column where an edge with this chain leaves the bottom border. If the edge passes outside
/// the border, this is a column beyond that end of it.
fn leaves_bottom(stroke: &SnapEdge, chain: &[Pixel]) -> i32 {
    let SnapEdge { from, to, .. } = *stroke;
    let mut on_bottom = chain.iter().map(|pixel| pixel.point()).filter(|p| p.z == 0);
    let parting = if from.z < to.z { on_bottom.next_back() } else { on_bottom.next() };
    parting.map_or_else(|| pixel_along(from.x, to.x, HALF - from.z, to.z - from.z), |p| p.x)
}

/// Twice the signed area of `abc`. Within [`Overlay::REACH`](super::Overlay::REACH) it fits in 64
/// bits.
#[inline]
pub(super) fn orient(a: Fine, b: Fine, c: Fine) -> i64 {
    (b.x - a.x) * (c.z - a.z) - (b.z - a.z) * (c.x - a.x)
}

/// The pixel of the coordinate that lies `part / whole` of the way from `from` to `to`.
fn pixel_along(from: i64, to: i64, part: i64, whole: i64) -> i32 {
    let (part, whole) = (part * whole.signum(), whole.abs());
    let offset = match (to - from).checked_mul(part) {
        Some(product) => product.div_euclid(whole),
        None => (i128::from(to - from) * i128::from(part)).div_euclid(whole.into()) as i64,
    };
    (from + offset + HALF).div_euclid(Fine::PER_STEP) as i32
}

/// The pixel where two edges cross. Edges that only touch give `None`, since an end of one is there
/// and is hot already.
#[inline]
fn crossing(a: &SnapEdge, b: &SnapEdge) -> Option<Point> {
    let parted = |p: i64, q: i64| (p != 0) & (q != 0) & ((p ^ q) < 0);
    let (before, after) = (orient(b.from, b.to, a.from), orient(b.from, b.to, a.to));
    if !(parted(before, after) & parted(orient(a.from, a.to, b.from), orient(a.from, a.to, b.to))) {
        return None;
    }
    let along = |from, to| pixel_along(from, to, before, before - after);
    Some(Point::new(along(a.from.x, a.to.x), along(a.from.z, a.to.z)))
}
