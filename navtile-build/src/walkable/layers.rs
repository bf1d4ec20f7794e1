//! Groups one tile's facets into layers.
//!
//! A layer is a set of facets that are joined within a rectangle. If it lies over itself, as a
//! spiral does, the rectangle is split until no part does. Every cut therefore runs along an axis,
//! which the linking of layers requires.

use navtile_core::geometry::{cross, grow_box};
use navtile_core::{Fine, Inflater, Outline, Overlay, Point, Role};

use super::Rectangle;
use super::height_fit::{LayerFacet, height_fit};
use super::narrows::Narrows;
use super::surface::{Position, WeldedMesh};
use crate::outlines::Segment;
use crate::scratch::{GROUND, Scratch};

/// A layer that still lies over itself in a rectangle of so few steps is flattened. That happens
/// where a ramp starts from the middle of a floor.
const SMALLEST: i32 = 4;
/// What is less than half a step inside a rectangle rounds to its border.
const FRINGE: i64 = Fine::PER_STEP / 2 - 1;
/// Corners at one place whose fine heights differ by more than this form a cliff.
pub(crate) const CLIFF: i64 = 2 * Fine::PER_STEP;

/// What a navmesh knows beyond its facets, if those give only its plan.
pub(crate) trait Detail {
    /// Blocks the floor that the facets of a layer give up, in a tile with this origin.
    fn block(&self, layer: &[u32], origin: Fine, overlay: &mut Overlay);

    /// The triangles that give the layer its heights, measured from `origin`. The facets
    /// `beside_gaps` have a wall that nearly touches another of the layer.
    fn faces(&self, layer: &[u32], beside_gaps: &[u32], origin: Fine) -> Vec<LayerFacet>;
}

/// Finds the places where corners stand over each other.
pub(crate) struct Tears(Vec<Position>);

impl Tears {
    pub fn new(corners: impl Iterator<Item = Position>) -> Self {
        let mut corners = Vec::from_iter(corners);
        corners.sort_unstable();
        Self(corners)
    }

    /// Whether there is a cliff at any of these corners, which must be among those given.
    pub fn touch(&self, corners: [Position; 3]) -> bool {
        corners.iter().any(|&(at, _)| {
            let [from, to] =
                [i64::MIN, i64::MAX].map(|y| self.0.partition_point(|&it| it < (at, y)));
            self.0[to - 1].1 - self.0[from].1 > CLIFF
        })
    }
}

pub(super) struct LayerCutter<'a> {
    pub surface: &'a WeldedMesh,
    pub narrows: &'a Narrows,
    pub detail: Option<&'a dyn Detail>,
    /// The tile's origin, in world sub-steps.
    pub origin: Fine,
    pub span: u8,
    pub scratch: &'a mut Scratch,
}

impl LayerCutter<'_> {
    /// Adds the layers of the sorted `facets`.
    pub fn add_tile(&mut self, facets: &[u32]) {
        self.add_within([Point::default(), Point::new(self.span.into(), self.span.into())], facets);
    }

    fn add_within(&mut self, rectangle: Rectangle, facets: &[u32]) {
        for layer in self.layers(rectangle, facets) {
            let edges = self.outer_edges(&layer);
            match self.overlap(rectangle, &edges).and_then(|overlap| split(rectangle, overlap)) {
                Some(halves) => halves.into_iter().for_each(|half| self.add_within(half, &layer)),
                None => self.add_layer(rectangle, &layer, &edges),
            }
        }
    }

    /// Floods the facets that meet the rectangle into connected sets, and sorts each set.
    fn layers(&self, [low, high]: Rectangle, facets: &[u32]) -> Vec<Vec<u32>> {
        let (surface, fringe) = (self.surface, Fine::new(FRINGE, FRINGE));
        let inner = [self.origin + low.into() + fringe, self.origin + high.into() - fringe];
        let meets_facet = |&facet: &u32| meets(&surface.facets[facet as usize].edges(), inner);
        let mut waiting: Vec<_> = facets.iter().map(meets_facet).collect();
        let mut layers = Vec::new();
        for seed in 0..facets.len() {
            if !std::mem::take(&mut waiting[seed]) {
                continue;
            }
            let (mut layer, mut done) = (vec![facets[seed]], 0);
            while let Some(&facet) = layer.get(done) {
                for side in surface.sides_of(facet).filter_map(|side| surface.across(side)) {
                    if let Ok(index) = facets.binary_search(&side.facet)
                        && waiting[index]
                        && meets(&[side.line, side.line.reversed()], inner)
                    {
                        waiting[index] = false;
                        layer.push(side.facet);
                    }
                }
                done += 1;
            }
            layer.sort_unstable();
            layers.push(layer);
        }
        layers
    }

    /// The outline of a layer, measured from the tile's origin. Sides that two facets of one area
    /// share cancel out.
    fn outer_edges(&self, layer: &[u32]) -> Vec<(Role, Segment)> {
        let surface = self.surface;
        let sides = layer.iter().flat_map(|&facet| &surface.sides[surface.sides_of(facet)]);
        let mut all = Vec::from_iter(sides.map(|side| {
            let (area, line) = (surface.facets[side.facet as usize].area, side.line);
            let upward = line.min(line.reversed());
            ((area, upward.relative_to(self.origin)), if upward == line { 1 } else { -1 })
        }));
        all.sort_unstable();
        let left_over = all.chunk_by(|a, b| a.0 == b.0).flat_map(|same| {
            let ((area, line), count) = (same[0].0, same.iter().map(|it| it.1).sum::<isize>());
            let line = if count > 0 { line } else { line.reversed() };
            std::iter::repeat_n((Role::Floor(area), line), count.unsigned_abs())
        });
        left_over.collect()
    }

    /// The box round the places that the edges wind round more than once.
    fn overlap(&mut self, rectangle: Rectangle, edges: &[(Role, Segment)]) -> Option<Rectangle> {
        let overlay = &mut self.scratch.side_overlay;
        begin_within(overlay, self.span, rectangle);
        edges.iter().for_each(|(_, edge)| overlay.add_edge(GROUND, edge.from, edge.to));
        let mut once_back = ring(surroundings(self.span));
        once_back.reverse();
        overlay.add_ring(GROUND, &once_back);
        let Outline { boundaries, fill } = overlay.resolve();
        let mut ends = boundaries.iter().flat_map(|boundary| [boundary.from, boundary.to]);
        let Some(first) = ends.next() else { return fill.map(|_| rectangle) };
        Some(ends.fold([first; 2], grow_box))
    }

    fn add_layer(&mut self, rectangle: Rectangle, layer: &[u32], edges: &[(Role, Segment)]) {
        let (surface, overlay) = (self.surface, &mut self.scratch.overlay);
        begin_within(overlay, self.span, rectangle);
        edges.iter().for_each(|&(role, edge)| overlay.add_edge(role, edge.from, edge.to));

        let (inflater, mut stroke) = (Inflater::exact(Fine::PER_STEP as f64), Vec::new());
        let mut beside_gaps = Vec::new();
        for &index in layer {
            let area = surface.facets[index as usize].area;
            for narrow in self.narrows.of(index) {
                let in_sheet = layer.binary_search(&narrow.other).is_ok();
                if narrow.is_level || in_sheet {
                    let stretch @ Segment { from, to } = narrow.stretch.relative_to(self.origin);
                    inflater.sweep(&[from, to], &[stretch.direction()], &mut stroke);
                    let role = if narrow.is_gap { Role::Block } else { Role::Floor(area) };
                    overlay.add_ring(role, &stroke);
                    beside_gaps.extend((narrow.is_gap && in_sheet).then_some(index));
                }
            }
        }
        let faces = match self.detail {
            Some(detail) => {
                detail.block(layer, self.origin, overlay);
                detail.faces(layer, &beside_gaps, self.origin)
            }
            None => self.own_faces(layer, &beside_gaps),
        };
        if !faces.is_empty() {
            let heights = height_fit(self.span, rectangle, &faces, self.detail.is_some());
            self.scratch.builder.add_outline(heights, self.scratch.overlay.resolve());
        }
    }

    /// As [`Detail::faces`], for facets that have heights of their own.
    fn own_faces(&self, layer: &[u32], beside_gaps: &[u32]) -> Vec<LayerFacet> {
        let surface = self.surface;
        let tears = Tears::new(layer.iter().flat_map(|&it| surface.facets[it as usize].corners));
        let is_step = |side| {
            surface.across(side).is_some_and(|other| surface.sides[side].step_to(other) > CLIFF)
        };
        let face = |&index: &u32| {
            let corners = surface.facets[index as usize].corners;
            let at_cliff = tears.touch(corners)
                || surface.sides_of(index).any(is_step)
                || beside_gaps.binary_search(&index).is_ok();
            (corners.map(|(at, y)| (at - self.origin, y)), at_cliff)
        };
        layer.iter().map(face).collect()
    }
}

/// Whether the convex shape with these edges meets a box.
fn meets(edges: &[Segment], [low, high]: [Fine; 2]) -> bool {
    let corners = [low, Fine::new(high.x, low.z), high, Fine::new(low.x, high.z)];
    let any = |test: &dyn Fn(Fine) -> bool| edges.iter().any(|edge| test(edge.from));
    any(&|at| at.x >= low.x)
        && any(&|at| at.x <= high.x)
        && any(&|at| at.z >= low.z)
        && any(&|at| at.z <= high.z)
        && edges.iter().all(|it| corners.iter().any(|&at| cross(it.direction(), at - it.from) >= 0))
}

/// Splits a rectangle beside the overlap if that leaves a quarter of it clear, or else in the
/// middle of its longer side.
fn split(rectangle @ [low, high]: Rectangle, overlap: Rectangle) -> Option<[Rectangle; 2]> {
    let along = |point: Point, axis: usize| [point.x, point.z][axis];
    let length = |axis: usize| along(high, axis) - along(low, axis);
    let longer = usize::from(length(1) > length(0));
    if length(longer) <= SMALLEST {
        return None;
    }
    let beside = [[0, 0], [0, 1], [1, 0], [1, 1]].map(|[axis, end]| {
        let at = along(overlap[end], axis);
        ((at - along(rectangle[end], axis)).abs(), axis, at)
    });
    let clear = beside.into_iter().filter(|&(clear, axis, _)| 0 < clear && clear < length(axis));
    let middle = (0, longer, along(low, longer) + length(longer) / 2);
    let (_, axis, at) =
        clear.filter(|&(clear, axis, _)| 4 * clear >= length(axis)).max().unwrap_or(middle);
    let cut = |Point { x, z }| if axis == 0 { Point::new(at, z) } else { Point::new(x, at) };
    Some([[low, cut(high)], [cut(low), high]])
}

fn surroundings(span: u8) -> Rectangle {
    [-1, i32::from(span) + 1].map(|at| Point::new(at, at))
}

fn ring([low, high]: Rectangle) -> [Fine; 4] {
    [low, Point::new(high.x, low.z), high, Point::new(low.x, high.z)].map(Fine::from)
}

/// Begins a tile's overlay in which all but the rectangle is blocked.
fn begin_within(overlay: &mut Overlay, span: u8, rectangle: Rectangle) {
    overlay.begin(span.into());
    let mut hole = ring(rectangle);
    hole.reverse();
    overlay.add_ring(Role::Block, &ring(surroundings(span)));
    overlay.add_ring(Role::Block, &hole);
}
