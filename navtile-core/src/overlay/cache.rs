//! Keeps the results of one overlay for the next, so that a small edit redoes only a small part.
//!
//! The *dirty box* is the box of pixels round the segments that were added or removed. Only there
//! can a pixel become hot or stop being hot. A fragment that bends at such a pixel has it in its
//! own bounding box, because a chain of pixels is monotone, and bending passes over no other
//! fragment. So each fragment whose box misses the dirty box keeps its course and its labels.

use super::pixel::{BoundaryPart, Fragment, Pixel, pixel};
use super::{Ground, GroundTable, InputEdge, Role};
use crate::Point;
use crate::geometry::grow_box;

/// A window's segments and what was derived from them. All three derived lists are sorted.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cache {
    pub(super) size: i32,
    pub(super) roles: Vec<Role>,
    pub(super) segments: Vec<InputEdge>,
    pub(super) hot: Vec<Pixel>,
    /// Those along the window's border are left out.
    pub(super) fragments: Vec<Fragment>,
    pub(super) pieces: Vec<BoundaryPart>,
    /// The label of the window's lowest corner.
    pub(super) corner: Option<Ground>,
    /// What the labels of `pieces` stand for.
    pub grounds: GroundTable,
}

impl Cache {
    pub fn forget(&mut self) {
        self.size = 0;
    }

    /// Records a new input, and gives the box outside which nothing has changed.
    pub(super) fn update(&mut self, size: i32, roles: &[Role], segments: &[InputEdge]) -> DirtyBox {
        // Paints that move leave unused sets behind. Starting afresh frees them.
        let is_cluttered = self.grounds.len() > 2 * self.pieces.len() + 16;
        let dirty = if self.size == size && self.roles == roles && !is_cluttered {
            DirtyBox::round_changes(&self.segments, segments).raised_if_across(size)
        } else {
            self.size = size;
            roles.clone_into(&mut self.roles);
            self.hot.clear();
            self.fragments.clear();
            self.pieces.clear();
            self.grounds.clear();
            DirtyBox::ALL
        };
        segments.clone_into(&mut self.segments);
        dirty
    }
}

/// A box of pixels, bounds included, that holds every change since the last input.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct DirtyBox {
    pub low: Point,
    pub high: Point,
}

impl DirtyBox {
    const ALL: Self =
        Self { low: Point::new(i32::MIN, i32::MIN), high: Point::new(i32::MAX, i32::MAX) };

    fn round_changes(old: &[InputEdge], new: &[InputEdge]) -> Self {
        // A baked edge that is released keeps its place in the list, and does not end the head.
        let (mut head, mut bounds) = (0, [Self::ALL.high, Self::ALL.low]);
        for (a, b) in old.iter().zip(new) {
            if a != b {
                if *a != (InputEdge { rounding: a.rounding, ..*b }) {
                    break;
                }
                bounds = [a.from, a.to].map(pixel).into_iter().fold(bounds, grow_box);
            }
            head += 1;
        }
        let (old, new) = (&old[head..], &new[head..]);
        let tail = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
        let changed = old[..old.len() - tail].iter().chain(&new[..new.len() - tail]);
        let ends = changed.flat_map(|segment| [segment.from, segment.to].map(pixel));
        let [low, high] = ends.fold(bounds, grow_box);
        Self { low, high }
    }

    /// An outline that is added as baked floor has no edges along the top of the window. A change
    /// that runs from side to side may therefore turn all that lies above it into floor, or out of it.
    /// Any other change to the floor at the top has an edge that ends there.
    fn raised_if_across(mut self, size: i32) -> Self {
        if self.low.x <= 0 && self.high.x >= size {
            self.high.z = self.high.z.max(size);
        }
        self
    }

    /// Whether it meets the box of two pixels, of which `from` is no further along x.
    #[inline]
    pub fn meets(self, from: Point, to: Point) -> bool {
        (from.x <= self.high.x)
            & (to.x >= self.low.x)
            & (from.z.min(to.z) <= self.high.z)
            & (from.z.max(to.z) >= self.low.z)
    }

    /// Replaces the items of `list` that meet the box with `fresh`. Both are sorted by the first of
    /// their `ends`.
    pub fn splice<T: Copy>(self, list: &mut Vec<T>, fresh: &[T], ends: impl Fn(&T) -> [Pixel; 2]) {
        let reach = list.partition_point(|item| ends(item)[0].point().x <= self.high.x);
        let mut kept = 0;
        for index in 0..reach {
            let item = list[index];
            let [from, to] = ends(&item).map(Pixel::point);
            list[kept] = item;
            kept += usize::from(!self.meets(from, to));
        }
        list.splice(kept..reach, fresh.iter().copied());

        // Every fresh item meets the patch, so it starts before those beyond `reach`.
        let mut left = fresh.len();
        while kept > 0 && left > 0 {
            let (old, new) = (list[kept - 1], fresh[left - 1]);
            let is_old = ends(&old)[0] > ends(&new)[0];
            list[kept + left - 1] = if is_old { old } else { new };
            kept -= usize::from(is_old);
            left -= usize::from(!is_old);
        }
        list[..left].copy_from_slice(&fresh[..left]);
    }
}
