//! The heightfield: for each column of voxels, a list of solid spans from the bottom up.

use navtile_core::Area;

/// The highest walkable surface in a span. Height, area and slope are packed so that the greater of
/// two values is the higher surface, and then the higher area.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Walkable(i64);

impl Walkable {
    pub const NONE: Self = Self(i64::MIN);
    /// The span has no walkable surface, but a steeper one that faces up and may be a bevel.
    pub const STEEP: Self = Self(i64::MIN + 1);

    /// `rise` is how far the surface climbs from one voxel to the next, in height steps.
    #[inline]
    pub fn new(y: i32, area: Area, rise: u16) -> Self {
        Self(i64::from(y) << 32 | i64::from(area.0) << 16 | i64::from(rise))
    }

    #[inline]
    pub fn y(self) -> i32 {
        (self.0 >> 32) as i32
    }

    #[inline]
    pub fn area(self) -> Area {
        Area((self.0 >> 16) as u8)
    }

    #[inline]
    pub fn rise(self) -> u16 {
        self.0 as u16
    }
}

/// A solid stretch of a column, which includes any gaps too low for an agent. Heights are in height
/// steps.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub walkable: Walkable,
    pub low: i32,
    pub top: i32,
    /// The index of the span above, or 0 for the highest.
    pub next: u32,
}

impl Span {
    /// This is beyond every height of a level, yet a height can be added to it without overflow.
    pub const FAR: i32 = 1 << 30;

    const EMPTY: Self = Self { walkable: Walkable::NONE, low: Self::FAR, top: -Self::FAR, next: 0 };

    #[inline(always)]
    pub fn new(low: i32, top: i32, walkable: Walkable) -> Self {
        Self { walkable, low, top, next: 0 }
    }

    /// Absorbs `other` into a column's lowest span, and tells whether it did. It does if the column
    /// is empty, or if this is its only span and the gap between them is under `headroom`.
    #[inline(always)]
    fn absorb_if_alone(&mut self, other: Self, headroom: i32) -> bool {
        if self.low == Self::FAR {
            *self = other;
            return true;
        }
        let gap = (other.low - self.top).max(self.low - other.top);
        let absorbs = (gap < headroom) & (self.next == 0);
        if absorbs {
            self.absorb(other);
        }
        absorbs
    }

    #[inline]
    fn absorb(&mut self, other: Self) {
        self.low = self.low.min(other.low);
        self.top = self.top.max(other.top);
        self.walkable = self.walkable.max(other.walkable);
    }
}

/// Columns of the heightfield that lie in a line along x or z.
#[derive(Clone, Copy)]
pub(super) struct Columns {
    pub first: usize,
    pub last: usize,
    pub stride: usize,
}

/// The spans of a tile and its apron.
///
/// Merging two spans takes only minima and maxima, so the result does not depend on the order of
/// the triangles.
#[derive(Debug, Default)]
pub(super) struct Heightfield {
    pub width: usize,
    /// Spans with less than this many height steps between them are merged.
    headroom: i32,
    /// The lowest span of each column, by row, and then all the others.
    pub spans: Vec<Span>,
}

impl Heightfield {
    pub fn begin(&mut self, width: usize, headroom: i32) {
        (self.width, self.headroom) = (width, headroom);
        self.spans.clear();
        self.spans.resize(width * width, Span::EMPTY);
    }

    /// Whether the columns have so few spans that walking up a whole list costs little.
    #[inline]
    pub fn is_shallow(&self) -> bool {
        self.spans.len() <= 4 * self.width * self.width
    }

    /// Adds a solid span to a column, and merges it with those that it comes near.
    #[inline(always)]
    pub fn add(&mut self, column: usize, new: Span) {
        if !self.spans[column].absorb_if_alone(new, self.headroom) {
            self.insert(column, new.low, new.top, new.walkable);
        }
    }

    /// As [`Self::add`], for each of `columns` in turn. `next` gives their spans.
    #[inline(always)]
    pub fn add_to_each(&mut self, columns: Columns, mut next: impl FnMut() -> Span) {
        let (headroom, mut column) = (self.headroom, columns.first);
        while column <= columns.last {
            // The inner loop makes no call, so that all that it needs stays in registers.
            let spans = &mut self.spans[..=columns.last];
            let apart = loop {
                let Some(lowest) = spans.get_mut(column) else { return };
                let new = next();
                if !lowest.absorb_if_alone(new, headroom) {
                    break new;
                }
                column += columns.stride;
            };
            self.insert(column, apart.low, apart.top, apart.walkable);
            column += columns.stride;
        }
    }

    /// The span comes in parts, which a call passes in registers.
    #[inline(never)]
    fn insert(&mut self, mut at: usize, low: i32, top: i32, walkable: Walkable) {
        let new = Span::new(low, top, walkable);
        let fresh = self.spans.len() as u32;
        let mut span = self.spans[at];
        while span.top + self.headroom <= new.low {
            if span.next == 0 {
                self.spans[at].next = fresh;
                return self.spans.push(new);
            }
            at = span.next as usize;
            span = self.spans[at];
        }
        if new.top + self.headroom <= span.low {
            self.spans[at] = Span { next: fresh, ..new };
            return self.spans.push(span);
        }
        span.absorb(new);
        while span.next != 0 && self.spans[span.next as usize].low < span.top + self.headroom {
            let above = self.spans[span.next as usize];
            span.absorb(above);
            span.next = above.next;
        }
        self.spans[at] = span;
    }

    /// Whether one span of `column` already covers all between two heights, with no less a surface.
    #[inline(always)]
    pub fn covers(&self, column: usize, low: i32, top: i32, walkable: Walkable) -> bool {
        let mut span = &self.spans[column];
        while (span.top < top) & (span.next != 0) {
            span = &self.spans[span.next as usize];
        }
        (span.top >= top) & (span.low <= low) & (span.walkable >= walkable)
    }

    /// The height of the lowest walkable surface of `column` between two heights, and that surface.
    /// Failing that, the height of the lowest top there.
    #[inline]
    pub fn surface(&self, column: usize, low: i32, high: i32) -> Option<(i32, Option<Walkable>)> {
        let first = self.first_reaching(column, low);
        let mut span = first;
        while span.walkable.y() < low && span.top < high && span.next != 0 {
            span = &self.spans[span.next as usize];
        }
        let floor = Some(span.walkable).filter(|floor| (low..=high).contains(&floor.y()));
        let y = floor.map_or(first.top, Walkable::y);
        (low..=high).contains(&y).then_some((y, floor))
    }

    /// Whether anything in `column` lies between two heights.
    #[inline]
    pub fn is_solid(&self, column: usize, low: i32, high: i32) -> bool {
        let span = self.first_reaching(column, low);
        span.top >= low && span.low <= high
    }

    /// The lowest span of `column` that reaches up to `y`, or else its highest.
    #[inline]
    fn first_reaching(&self, column: usize, y: i32) -> &Span {
        let mut span = &self.spans[column];
        while span.top < y && span.next != 0 {
            span = &self.spans[span.next as usize];
        }
        span
    }

    /// The middle `width` columns each way. If that is not all of them, they are copied to `copy`.
    pub fn cropped<'a>(&'a self, width: usize, copy: &'a mut Self) -> &'a Self {
        if width == self.width {
            return self;
        }
        let (inset, columns) = ((self.width - width) / 2, self.width * self.width);
        let rows = self.spans[..columns].chunks_exact(self.width).skip(inset).take(width);
        let kept = rows.flat_map(|row| &row[inset..inset + width]).chain(&self.spans[columns..]);
        let dropped = (columns - width * width) as u32;
        copy.width = width;
        copy.spans.clear();
        copy.spans
            .extend(kept.map(|&span| Span { next: span.next.saturating_sub(dropped), ..span }));
        copy
    }
}
