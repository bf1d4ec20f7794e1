//! Snap rounding: every segment is bent through the hot pixels that it meets.
//!
//! A pixel is the half-open square that rounds to one lattice point. It is hot if it holds an end
//! of a segment, a crossing of two, or a crossing with a border line of the window. The fragments
//! that result neither cross nor pass through a hot pixel's centre.

use super::Segment;
use crate::{Fine, Point};

const HALF: i64 = Fine::PER_STEP / 2;

/// A piece of a segment between two hot pixels, named by their indices, `from < to`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fragment {
    pub from: u32,
    pub to: u32,
    pub channel: u32,
    /// What crossing it from right to left adds to the channel's winding number.
    pub delta: i32,
}

/// A change in a winding number along the inside of the window's bottom border, from `x` on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rise {
    pub x: i32,
    pub channel: u32,
    pub delta: i32,
}

/// A segment that runs towards higher x, with the pixels of its ends.
#[derive(Clone, Copy, Debug)]
struct Stroke {
    from: Fine,
    to: Fine,
    first: Point,
    last: Point,
    channel: u32,
    delta: i32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Snapped {
    /// Hot pixels inside the window, packed so that they sort as points do.
    hot: Vec<u32>,
    /// Those along the window's border are left out: `rises` stands for them.
    pub fragments: Vec<Fragment>,
    pub rises: Vec<Rise>,
    strokes: Vec<Stroke>,
    /// Each stroke's first column and index.
    order: Vec<u64>,
    chain: Vec<u32>,
    size: i32,
}

impl Snapped {
    pub fn snap_round(&mut self, segments: &[Segment], size: i32) {
        self.size = size;
        self.hot.clear();
        self.fragments.clear();
        self.rises.clear();
        self.strokes.clear();
        for (x, z) in [(0, 0), (0, size), (size, 0), (size, size)] {
            self.heat(Point::new(x, z));
        }
        for segment in segments {
            self.admit(segment);
        }
        self.heat_crossings();
        self.hot.sort_unstable();
        self.hot.dedup();
        for index in 0..self.strokes.len() {
            self.route(self.strokes[index]);
        }
    }

    pub fn hot_count(&self) -> usize {
        self.hot.len()
    }

    #[inline]
    pub fn point(&self, index: u32) -> Point {
        unpack(self.hot[index as usize])
    }

    #[inline]
    fn heat(&mut self, pixel: Point) {
        if pixel.x as u32 <= self.size as u32 && pixel.z as u32 <= self.size as u32 {
            self.hot.push(pack(pixel));
        }
    }

    fn admit(&mut self, segment: &Segment) {
        let (from, to, delta) = if segment.from < segment.to {
            (segment.from, segment.to, 1)
        } else {
            (segment.to, segment.from, -1)
        };
        let (first, last) = (pixel(from), pixel(to));
        let stroke = Stroke { from, to, first, last, channel: segment.channel, delta };
        if last.x < 0 || first.x > self.size || first.z.min(last.z) > self.size {
            return;
        }
        if first.z.max(last.z) < 0 {
            return self.rise(&stroke, first.x, last.x);
        }
        self.heat(first);
        self.heat(last);
        for line in [0, self.size] {
            let at = i64::from(line) * Fine::PER_STEP;
            if from.x < at && at < to.x {
                self.heat(Point::new(line, pixel_along(from.z, to.z, at - from.x, to.x - from.x)));
            }
            if from.z.min(to.z) < at && at < from.z.max(to.z) {
                self.heat(Point::new(pixel_along(from.x, to.x, at - from.z, to.z - from.z), line));
            }
        }
        self.strokes.push(stroke);
    }

    fn heat_crossings(&mut self) {
        let mut order = std::mem::take(&mut self.order);
        order.clear();
        let columns = self.strokes.iter().map(|stroke| stroke.first.x.max(0) as u64);
        order.extend(columns.zip(0..).map(|(column, index)| column << 32 | index));
        order.sort_unstable();
        for (position, &key) in order.iter().enumerate() {
            let a = self.strokes[key as u32 as usize];
            let (low, high) = (a.from.z.min(a.to.z), a.from.z.max(a.to.z));
            let later = order[position + 1..].iter();
            for &other in later.take_while(|&&other| other >> 32 <= a.last.x as u64) {
                let b = &self.strokes[other as u32 as usize];
                if (b.from.z.min(b.to.z) < high) & (b.from.z.max(b.to.z) > low)
                    && let Some(pixel) = crossing(&a, b)
                {
                    self.heat(pixel);
                }
            }
        }
        self.order = order;
    }

    /// Cuts a stroke into fragments at the hot pixels that it meets.
    fn route(&mut self, stroke: Stroke) {
        let Stroke { from, to, first, last, channel, delta } = stroke;
        let (low, high) = (first.z.min(last.z), first.z.max(last.z));
        let run = to - from;
        let width = HALF * (run.x + run.z.abs());
        let start = pack(Point::new(first.x.max(0), low.max(0)));
        let end = pack(Point::new(last.x.min(self.size), high.min(self.size)));
        let skipped = self.hot.partition_point(|&key| key < start);
        self.chain.clear();
        for (&key, index) in self.hot[skipped..].iter().zip(skipped as u32..) {
            if key > end {
                break;
            }
            let centre = unpack(key);
            if (low..=high).contains(&centre.z) {
                let side = orient(from, to, centre.into());
                // Of a pixel's corners, only the lowest belongs to it.
                if side.abs() < width || (side.abs() == width && side == HALF * (run.x - run.z)) {
                    self.chain.push(index);
                }
            }
        }
        if run.z < 0 && self.chain.len() > 1 {
            let column = |&index: &u32| self.hot[index as usize] >> 16;
            self.chain.chunk_by_mut(|a, b| column(a) == column(b)).for_each(<[u32]>::reverse);
        }
        for pair in self.chain.windows(2) {
            let (a, b) = (self.point(pair[0]), self.point(pair[1]));
            let along_border = |a: i32, b: i32| a == b && (a == 0 || a == self.size);
            if !along_border(a.x, b.x) && !along_border(a.z, b.z) {
                let (from, to) = (pair[0].min(pair[1]), pair[0].max(pair[1]));
                let delta = if from == pair[0] { delta } else { -delta };
                self.fragments.push(Fragment { from, to, channel, delta });
            }
        }
        match (first.z <= 0, last.z <= 0) {
            (true, true) => self.rise(&stroke, first.x, last.x),
            (true, false) => self.rise(&stroke, first.x, self.leaves_bottom(&stroke)),
            (false, true) => self.rise(&stroke, self.leaves_bottom(&stroke), last.x),
            (false, false) => {}
        }
    }

    /// The column where the stroke just routed parts from the bottom border, or the end of that
    /// border which it passes on the outside.
    fn leaves_bottom(&self, stroke: &Stroke) -> i32 {
        let Stroke { from, to, .. } = *stroke;
        let mut on_bottom = self.chain.iter().map(|&i| self.point(i)).filter(|p| p.z == 0);
        let parting = if from.z < to.z { on_bottom.next_back() } else { on_bottom.next() };
        parting.map_or_else(|| pixel_along(from.x, to.x, HALF - from.z, to.z - from.z), |p| p.x)
    }

    /// Counts the stroke as lying below the window between two columns.
    fn rise(&mut self, stroke: &Stroke, from: i32, to: i32) {
        let (from, to) = (from.clamp(0, self.size), to.clamp(0, self.size));
        if from != to {
            let Stroke { channel, delta, .. } = *stroke;
            self.rises.push(Rise { x: from, channel, delta });
            self.rises.push(Rise { x: to, channel, delta: -delta });
        }
    }
}

#[inline]
fn pack(pixel: Point) -> u32 {
    (pixel.x as u32) << 16 | pixel.z as u32
}

#[inline]
fn unpack(key: u32) -> Point {
    Point::new((key >> 16) as i32, (key & 0xffff) as i32)
}

#[inline]
fn pixel(point: Fine) -> Point {
    let round = |value: i64| (value + HALF).div_euclid(Fine::PER_STEP) as i32;
    Point::new(round(point.x), round(point.z))
}

/// Within the overlay's reach this fits 64 bits.
#[inline]
fn orient(a: Fine, b: Fine, c: Fine) -> i64 {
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

/// The pixel where two strokes cross. If they only touch, an end of one is there and hot already.
#[inline]
fn crossing(a: &Stroke, b: &Stroke) -> Option<Point> {
    let parted = |p: i64, q: i64| (p != 0) & (q != 0) & ((p ^ q) < 0);
    let (before, after) = (orient(b.from, b.to, a.from), orient(b.from, b.to, a.to));
    if !(parted(before, after) & parted(orient(a.from, a.to, b.from), orient(a.from, a.to, b.to))) {
        return None;
    }
    let along = |from, to| pixel_along(from, to, before, before - after);
    Some(Point::new(along(a.from.x, a.to.x), along(a.from.z, a.to.z)))
}
