//! What one tile sees of all the pieces of a level.

use navtile_core::{Fine, TileCoord};

use super::bins::{Coverage, Part};
use super::pieces::Pieces;
use super::segment::Segment;
use super::shapes::Kind;
use super::weld::Corners;

/// In sub-steps. Rounding moves a corner and the edge that it lies on by less than one each.
pub(super) const DRIFT: i64 = 2;

/// The shapes that bear on a tile and its apron.
#[derive(Default)]
pub(super) struct Window {
    pub cover: Coverage,
    parts: Vec<Part>,
    /// In sub-steps from the window's low corner.
    edges: Vec<Segment>,
}

impl Window {
    /// The window of `coord`, whose low corner is `origin` in world sub-steps.
    ///
    /// Floors are welded to the ends of the window's own edges only, so that an edit changes no
    /// tile that it does not come near.
    pub fn new(pieces: &Pieces, coord: TileCoord, origin: Fine) -> Self {
        let mut window = Self::default();
        let mut parts = Vec::new();
        for bins in pieces.at(coord) {
            let (cover, own) = bins.window(coord);
            window.cover.floor |= cover.floor;
            window.cover.obstacle |= cover.obstacle;
            window.cover.area = window.cover.area.max(cover.area);
            parts.extend(own.iter().map(|part| (bins, part)));
        }
        let floors = parts.iter().filter(|(_, part)| part.kind == Kind::Floor);
        let edges = floors.flat_map(|(bins, part)| bins.edges(part));
        let corners =
            Corners::new(edges.flat_map(|edge| [edge.from - origin, edge.to - origin]), DRIFT);
        for (bins, part) in parts {
            let start = window.edges.len();
            for edge in bins.edges(part).map(|edge| edge.relative_to(origin)) {
                match part.kind {
                    Kind::Floor => corners.weld(edge, |_| true, &mut window.edges),
                    Kind::Obstacle | Kind::Terrain => window.edges.push(edge),
                }
            }
            window.parts.push(Part { edges: start..window.edges.len(), ..*part });
        }
        window
    }

    pub fn parts(&self, kind: Kind) -> impl Iterator<Item = &Part> {
        self.parts.iter().filter(move |part| part.kind == kind)
    }

    pub fn edges(&self, part: &Part) -> &[Segment] {
        &self.edges[part.edges.clone()]
    }

    /// Sets `out` to the edges of `part`, followed by substitute edges below the window that give
    /// the same winding numbers as the rest of the shape. The window is `size` sub-steps wide.
    ///
    /// Rings are closed, so the winding of the edges left out changes along x only where they join
    /// one that is kept.
    pub fn closed_edges(&self, part: &Part, size: i64, out: &mut Vec<Segment>) {
        out.clear();
        out.extend_from_slice(self.edges(part));
        let mut changes: Vec<_> = (out.iter().flat_map(|edge| [(edge.from, -1), (edge.to, 1)]))
            .filter(|(end, _)| end.z < 0 && (1..=size).contains(&end.x))
            .map(|(end, change)| (end.x, change))
            .chain([(-Fine::PER_STEP, part.winding)])
            .collect();
        changes.sort_unstable();
        for same_x in changes.chunk_by(|a, b| a.0 == b.0) {
            let change: i32 = same_x.iter().map(|(_, change)| change).sum();
            let [from, to] =
                [same_x[0].0, size + Fine::PER_STEP].map(|x| Fine::new(x, -Fine::PER_STEP));
            let edge = if change > 0 { Segment::new(from, to) } else { Segment::new(to, from) };
            out.extend(std::iter::repeat_n(edge, change.unsigned_abs() as usize));
        }
    }
}
