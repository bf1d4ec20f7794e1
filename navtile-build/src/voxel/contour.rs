//! Traces the contours of a layer: the edges of its strips, joined into chains between junctions.

use std::ops::Range;

use navtile_core::{Area, Point};

use super::strips::Strips;

/// What is on the right of an edge that has a layer's floor on its left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FarSide {
    Wall,
    /// Floor of another layer.
    Cut,
    /// Floor of the same layer, in a lower area.
    Floor(Area),
}

#[derive(Clone, Copy, Debug)]
struct ContourEdge {
    from: Point,
    to: Point,
    sides: (Area, FarSide),
    traced: bool,
}

/// Edges with the same two sides, from one junction to the next or in a ring.
#[derive(Clone, Debug)]
pub(super) struct Chain {
    pub points: Range<usize>,
    pub sides: (Area, FarSide),
}

/// The edges at one corner of the voxels.
#[derive(Clone, Copy, Debug, Default)]
struct CornerEdges {
    arriving: u8,
    leaving: u8,
    /// The index of one edge that leaves the corner.
    edge: u32,
}

/// The boundaries of one layer, in voxels until `nudge` turns `points` into steps. Those along the
/// tile's border are left out.
#[derive(Debug, Default)]
pub(super) struct Contour {
    pub chains: Vec<Chain>,
    /// The ends and bends of the chains.
    pub points: Vec<Point>,
    /// The stretches of the border and of cuts, where heights must meet those of other layers.
    pub seams: Vec<[Point; 2]>,
    edges: Vec<ContourEdge>,
    /// There is one entry for each corner of the voxels. All are reset after each layer.
    corners: Vec<CornerEdges>,
    size: i32,
}

impl Contour {
    pub fn trace(
        &mut self,
        strips: &Strips,
        members: impl Iterator<Item = usize>,
        region_of: &[u32],
        voxels: usize,
    ) {
        self.size = voxels as i32;
        self.corners.resize((voxels + 1) * (voxels + 1), CornerEdges::default());
        self.edges.clear();
        self.seams.clear();
        self.chains.clear();
        self.points.clear();
        members.for_each(|index| self.add_strip(strips, index, region_of));

        // Open chains start at junctions, so a place where the sides change is marked as one. The
        // edges that are left after the open chains form rings.
        for edge in &self.edges {
            if self.next(edge).is_none() {
                let slot = self.slot(edge.to);
                self.corners[slot].arriving = u8::MAX;
            }
        }
        for rings in [false, true] {
            for first in 0..self.edges.len() {
                let edge = &self.edges[first];
                if !edge.traced && (rings || self.is_junction(edge.from)) {
                    self.follow(first);
                }
            }
        }
        for end in self.edges.iter().flat_map(|edge| [edge.from, edge.to]) {
            let slot = self.slot(end);
            self.corners[slot] = CornerEdges::default();
        }
    }

    fn add_strip(&mut self, strips: &Strips, index: usize, region_of: &[u32]) {
        let strip = &strips.strips[index];
        let at = |x: u8, side: usize| Point::new(x.into(), i32::from(strip.z) + side as i32);
        let beyond = |other: usize| match strips.strips[other].area {
            _ if region_of[other] != region_of[index] => Some(FarSide::Cut),
            area => (area < strip.area).then_some(FarSide::Floor(area)),
        };
        for (side, edge) in strip.edges.iter().enumerate() {
            let mut add = |low: u8, high: u8, beyond: Option<FarSide>| {
                let [from, to] = if side == 0 { [low, high] } else { [high, low] };
                if let Some(beyond) = beyond.filter(|_| low < high) {
                    self.add(at(from, side), at(to, side), (strip.area, beyond));
                }
            };
            let mut x = edge.low;
            for contact in strips.contacts(strip, side) {
                add(x, contact.low, Some(FarSide::Wall));
                add(contact.low, contact.high, beyond(contact.strips[side] as usize));
                x = contact.high;
            }
            add(x, edge.high, Some(FarSide::Wall));
        }
        let [near, far] = strip.edges;
        let ends = [[at(far.low, 1), at(near.low, 0)], [at(near.high, 0), at(far.high, 1)]];
        for (end, [from, to]) in ends.into_iter().enumerate() {
            let wall = Some(FarSide::Wall);
            let beyond = if strip.continues[end] { beyond(index + 2 * end - 1) } else { wall };
            if let Some(beyond) = beyond {
                self.add(from, to, (strip.area, beyond));
            }
        }
    }

    #[inline]
    fn add(&mut self, from: Point, to: Point, sides: (Area, FarSide)) {
        let on_border = along_border(from, to, self.size);
        if on_border || sides.1 == FarSide::Cut {
            self.seams.push([from, to]);
        }
        if !on_border {
            let [start, end] = [from, to].map(|point| self.slot(point));
            self.corners[start].leaving += 1;
            self.corners[start].edge = self.edges.len() as u32;
            self.corners[end].arriving += 1;
            self.edges.push(ContourEdge { from, to, sides, traced: false });
        }
    }

    #[inline]
    fn slot(&self, point: Point) -> usize {
        (point.z * (self.size + 1) + point.x) as usize
    }

    #[inline]
    fn is_junction(&self, point: Point) -> bool {
        let CornerEdges { arriving, leaving, .. } = self.corners[self.slot(point)];
        let inside = |value: i32| 0 < value && value < self.size;
        (arriving, leaving) != (1, 1) || !inside(point.x) || !inside(point.z)
    }

    /// The edge that carries on the same chain.
    #[inline]
    fn next(&self, edge: &ContourEdge) -> Option<usize> {
        let next = self.corners[self.slot(edge.to)].edge as usize;
        (!self.is_junction(edge.to) && self.edges[next].sides == edge.sides).then_some(next)
    }

    fn follow(&mut self, first: usize) {
        let start = self.points.len();
        self.points.push(self.edges[first].from);
        let heading =
            |edge: &ContourEdge| (edge.to.x.cmp(&edge.from.x), edge.to.z.cmp(&edge.from.z));
        let mut at = Some(first);
        while let Some(index) = at {
            self.edges[index].traced = true;
            let edge = &self.edges[index];
            at = self.next(edge).filter(|&next| next != first);
            if at.is_none_or(|next| heading(&self.edges[next]) != heading(edge)) {
                self.points.push(edge.to);
            }
        }
        self.chains
            .push(Chain { points: start..self.points.len(), sides: self.edges[first].sides });
    }
}

/// Whether both points lie on the same side of a tile that is `size` wide.
#[inline]
pub(super) fn along_border(a: Point, b: Point, size: i32) -> bool {
    (a.x == b.x && (a.x == 0 || a.x == size)) || (a.z == b.z && (a.z == 0 || a.z == size))
}
