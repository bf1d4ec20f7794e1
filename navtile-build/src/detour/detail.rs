//! Gives the layers of a tile their heights, and keeps apart the floors that overlap.
//!
//! Recast simplifies outlines, so two polygons may overlap in plan without being linked. A world
//! makes one floor of those that overlap within the climb. The lower one therefore gives up the
//! overlap and a margin round it.

use navtile_core::geometry::{cross, dedup_ring, ring_edges};
use navtile_core::{DVec3, Fine, Inflater, Overlay, Role};

use super::ImportError;
use super::floor::{Face, Floor, clip, depth};
use super::lattice::{Lattice, sub_steps};
use super::limits::Budget;
use super::tile::DetourTile;
use crate::walkable::Bins;
use crate::walkable::height_fit::LayerFacet;
use crate::walkable::layers::{Detail, Tears};

/// In steps. Either floor may be widened by one, and rounded by half of one.
const MARGIN: f64 = 3.0;
/// Fitted heights are a little off, so floors count as overlapping from this many climbs apart.
const CLIMBS: f64 = 1.1;
/// An overlap costs as much as this many comparisons.
const OVERLAP_COST: usize = 64;

pub(super) struct DetailMeshes {
    pub lattice: Lattice,
    floors: Vec<Floor>,
    /// The index of each facet's polygon.
    owners: Vec<usize>,
    /// Each polygon that gives up floor with a convex piece of that, sorted.
    overlaps: Vec<(usize, Vec<Fine>)>,
}

impl DetailMeshes {
    pub fn new(lattice: Lattice, floors: Vec<Floor>, owners: Vec<usize>) -> Self {
        Self { lattice, floors, owners, overlaps: Vec::new() }
    }

    pub fn find_overlaps(
        &mut self,
        tiles: &[DetourTile],
        bins: &Bins,
        warnings: &mut Vec<String>,
    ) -> Result<(), ImportError> {
        let floors = &self.floors;
        let reach = CLIMBS * self.lattice.settings.agent().climb;
        let name = |floor: usize| tiles[floors[floor].tile].name;
        let (mut budget, mut pairs) = (Budget::new(bins.len()), Vec::new());
        for bin in bins.chunk_by(|a, b| a.0 == b.0) {
            let near = self.polygons_of(bin.iter().map(|it| it.1));
            let piled = |cause: ImportError| cause.in_tile(name(near[0]));
            budget.spend(bin.len().saturating_mul(bin.len()) / 4).map_err(piled)?;
            for (place, &a) in near.iter().enumerate() {
                for &b in &near[place + 1..] {
                    if may_overlap(&floors[a], &floors[b], reach) {
                        budget.spend(OVERLAP_COST).map_err(piled)?;
                        pairs.push([a, b]);
                    }
                }
            }
        }
        pairs.sort_unstable();
        pairs.dedup();
        for [a, b] in pairs {
            let piled = |cause: ImportError| cause.in_tile(name(a));
            budget.spend(floors[a].faces.len() * floors[b].faces.len()).map_err(piled)?;
            let (mut pieces, mut rise) = (Vec::new(), 0.0);
            for own in &floors[a].faces {
                for other in &floors[b].faces {
                    let piece = overlap(own, other, reach);
                    if Face::fan(&piece, false).next().is_some() {
                        budget.spend(OVERLAP_COST).map_err(piled)?;
                        rise += piece.iter().map(|&at| other.height(at) - at.y).sum::<f64>();
                        let mut ring = Vec::from_iter(piece.into_iter().map(sub_steps));
                        dedup_ring(&mut ring);
                        pieces.push(ring);
                    }
                }
            }
            let lower = if rise > 0.0 { a } else { b };
            self.overlaps.extend(pieces.into_iter().map(|piece| (lower, piece)));
        }
        self.overlaps.sort_unstable();
        if let Some(&(first, _)) = self.overlaps.first() {
            warnings.push(format!(
                "{} polygons lie under others within the climb and are trimmed to keep them apart, \
                 the first in tile {}",
                self.overlaps.chunk_by(|a, b| a.0 == b.0).count(),
                name(first)
            ));
        }
        Ok(())
    }

    /// The polygons of sorted facets, sorted.
    fn polygons_of(&self, facets: impl Iterator<Item = u32>) -> Vec<usize> {
        let mut polygons = Vec::from_iter(facets.map(|facet| self.owners[facet as usize]));
        polygons.dedup();
        polygons
    }
}

/// Whether two polygons overlap in plan, and their ranges of height come within `reach`.
fn may_overlap(a: &Floor, b: &Floor, reach: f64) -> bool {
    let is_outside = |own: &Floor, other: &Floor| {
        let mut edges = ring_edges(&own.ring).filter(|(from, to)| from != to);
        edges.any(|(from, to)| other.ring.iter().all(|&at| depth([from, to], at) >= 0.0))
    };
    let gap = (a.bounds[0] - b.bounds[1]).max(b.bounds[0] - a.bounds[1]);
    gap.x < 0.0 && gap.z < 0.0 && gap.y <= reach && !is_outside(a, b) && !is_outside(b, a)
}

/// The part of a face that has the other within `reach` above or below it.
fn overlap(own: &Face, other: &Face, reach: f64) -> Vec<DVec3> {
    let mut piece = own.corners.to_vec();
    for (from, to) in ring_edges(&other.corners) {
        piece = clip(&piece, |at| depth([from, to], at));
    }
    for sign in [1.0, -1.0] {
        piece = clip(&piece, |at| reach + sign * (other.height(at) - at.y));
    }
    piece
}

impl Detail for DetailMeshes {
    fn block(&self, layer: &[u32], origin: Fine, overlay: &mut Overlay) {
        let (inflater, mut stroke) = (Inflater::exact(MARGIN * Fine::PER_STEP as f64), Vec::new());
        for polygon in self.polygons_of(layer.iter().copied()) {
            let rest = &self.overlaps[self.overlaps.partition_point(|it| it.0 < polygon)..];
            for (_, piece) in rest.iter().take_while(|it| it.0 == polygon) {
                let piece = Vec::from_iter(piece.iter().map(|&at| at - origin));
                overlay.add_ring(Role::Block, &piece);
                for (from, to) in ring_edges(&piece).filter(|(from, to)| from != to) {
                    inflater.sweep(&[from, to], &[to - from], &mut stroke);
                    overlay.add_ring(Role::Block, &stroke);
                }
            }
        }
    }

    fn faces(&self, layer: &[u32], beside_gaps: &[u32], origin: Fine) -> Vec<LayerFacet> {
        let beside_gaps = self.polygons_of(beside_gaps.iter().copied());
        let polygons = self.polygons_of(layer.iter().copied());
        let faces = polygons
            .iter()
            .flat_map(|&it| self.floors[it].faces.iter().map(move |face| (it, face)));
        let corners = |face: &Face| {
            face.corners.map(|at| self.lattice.to_fine(at)).map(|(at, y)| (at - origin, y))
        };
        let tears = Tears::new(faces.clone().flat_map(|(_, face)| corners(face)));
        let layer_facet = |(polygon, face): (usize, &Face)| {
            let at_cliff =
                tears.touch(corners(face)) || beside_gaps.binary_search(&polygon).is_ok();
            // A face at a cliff shrinks by a step, which would leave nothing of a ramp.
            (corners(face), at_cliff && !face.is_ramp)
        };
        let has_area = |([a, b, c], _): &LayerFacet| cross(b.0 - a.0, c.0 - a.0) > 0;
        faces.map(layer_facet).filter(has_area).collect()
    }
}
