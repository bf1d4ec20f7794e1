//! Merges the floor's triangles into convex polygons, by removing diagonals as Hertel and
//! Mehlhorn's algorithm does.

use std::hint::select_unpredictable as select;

use crate::cdt::{Cdt, HalfEdge};
use crate::geometry::orient;
use crate::overlay::Ground;
use crate::tile::assemble::Assembler;
use crate::tile::keys::{ends, rank, to_vertex};
use crate::{Boundary, Outline, Vertex, push_if};

/// A half-edge of the floor, in the ring of the polygon that it has come to bound.
#[derive(Clone, Copy, Debug, Default)]
struct RingEdge {
    from: Vertex,
    /// This is false once the edge has been removed by a merge.
    open: bool,
    next: u32,
    previous: u32,
    /// The opposite half-edge. On the tile's border it is an index past those of all half-edges.
    twin: u32,
}

/// The bits of a diagonal's sort key that name its half-edge: enough for a point at every vertex.
const INDEX_BITS: u32 = 20;

/// The slots in [`Merger::met`].
const MET_BITS: u32 = 10;

/// Merges triangles across the longest edges first, wherever the result stays convex.
///
/// Every choice goes by coordinates, so the polygons do not depend on how the triangulation's
/// pools happen to be laid out.
#[derive(Debug, Default)]
pub(crate) struct Merger {
    /// The label of each face, or `None` where there is no floor.
    labels: Vec<Option<Ground>>,
    /// The faces of the floor.
    floor: Vec<HalfEdge>,
    /// A lossy hash set of the half-edges that the flood has met. It saves most boundaries a search
    /// in the triangulation.
    met: Vec<u32>,
    /// By half-edge.
    rings: Vec<RingEdge>,
    /// The diagonals that may be removed. Each has a sort key in its high bits and a half-edge's
    /// index in its low bits.
    diagonals: Vec<u64>,
    /// The least edge of each polygon, with its ends in the high half and its index in the low
    /// half.
    starts: Vec<u64>,
    /// The half-edges of the polygons, in the order of the tile's edges.
    written: Vec<u32>,
    /// By half-edge: its polygon, and its place there.
    places: Vec<Option<(u32, u16)>>,
}

impl Merger {
    /// Adds the polygons to `out`, and after each calls `added` with its label.
    pub fn merge(
        &mut self,
        cdt: &Cdt,
        outline: &Outline<impl Copy + Into<Ground>>,

        layer: u16,
        out: &mut Assembler,
        mut added: impl FnMut(Ground, &mut Assembler),
    ) {
        self.flood_floor(cdt, outline);
        self.drop_diagonals();
        self.find_starts();
        self.written.clear();
        self.places.clear();
        self.places.resize(self.rings.len() + 1, None);
        for &start in &self.starts {
            let (first, polygon) = (start as u32, out.polygon_count() as u32);
            let following =
                |&edge: &u32| Some(self.rings[edge as usize].next).filter(|&e| e != first);
            let ring = std::iter::successors(Some(first), following).zip(0..).map(|(edge, k)| {
                self.written.push(edge);
                self.places[edge as usize] = Some((polygon, k));
                self.rings[edge as usize].from
            });
            let ground = self.labels[first as usize / 3].unwrap_or_default();
            out.add(layer, ground.area, ring);
            added(ground, out);
        }
    }

    /// Makes neighbours of the polygons just merged, which is quicker than matching their edges.
    pub fn pair_edges(&self, out: &mut Assembler) {
        let twins = self.written.iter().map(|&edge| self.rings[edge as usize].twin);
        out.pair_latest(twins.map(|twin| self.places[twin as usize]));
    }

    /// Spreads the boundaries' labels over the faces, and lists the edges inside the floor.
    fn flood_floor(&mut self, cdt: &Cdt, outline: &Outline<impl Copy + Into<Ground>>) {
        self.labels.clear();
        self.labels.resize(cdt.face_slots(), None);
        self.rings.resize(3 * cdt.face_slots(), RingEdge::default());
        self.met.clear();
        self.met.resize(1 << MET_BITS, 0);
        self.floor.clear();
        self.diagonals.clear();
        if let ([], Some(area)) = (&outline.boundaries[..], outline.fill)
            && let Some(face) = cdt.faces().next()
        {
            self.flood(cdt, face, area.into());
        }
        for &Boundary { from, to, left, right } in &outline.boundaries {
            for (from, to, label) in [(from, to, left), (to, from, right)] {
                let key = ends(to_vertex(from), to_vertex(to)) as u32;
                if label.is_some() & (self.met[met_slot(key)] != key)
                    && let (Some(area), Some(edge)) = (label, cdt.find_edge(from, to))
                {
                    self.flood(cdt, edge, area.into());
                }
            }
        }
    }

    /// Labels the faces that `seed` reaches without crossing a constraint, if that is not yet done.
    fn flood(&mut self, cdt: &Cdt, seed: HalfEdge, ground: Ground) {
        if self.labels[seed.face()].is_some() {
            return;
        }
        self.labels[seed.face()] = Some(ground);
        let mut done = self.floor.len();
        self.floor.push(seed);
        while let Some(&face) = self.floor.get(done) {
            done += 1;
            let edges = [face, face.next(), face.prev()];
            let corner = |k: usize| to_vertex(cdt.origin(edges[k]));
            for (k, after, before) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
                let (edge, from, to) = (edges[k], corner(k), corner(after));
                let [next, previous] = [after, before].map(|k| edges[k].index() as u32);
                let across = cdt.twin(edge);
                let twin = across.map_or(self.rings.len(), HalfEdge::index) as u32;
                self.rings[edge.index()] = RingEdge { from, open: true, next, previous, twin };
                let key = ends(from, to) as u32;
                self.met[met_slot(key)] = key;

                let is_inner = across.is_some() & !cdt.is_constrained(edge);
                let beyond = if is_inner { across.unwrap_or(face) } else { face };
                let is_new = self.labels[beyond.face()].replace(ground).is_none();
                push_if(is_new, &mut self.floor, beyond);
                let key = diagonal_key(from, to) << INDEX_BITS | edge.index() as u64;
                push_if(is_inner & (rank(from) < rank(to)), &mut self.diagonals, key);
            }
        }
    }

    fn drop_diagonals(&mut self) {
        self.diagonals.sort_unstable();
        let rings = &mut self.rings[..];
        for &key in &self.diagonals {
            let edge = key as usize & ((1 << INDEX_BITS) - 1);
            let twin = rings[edge].twin as usize;
            let stays_convex = |leaving: RingEdge, arriving: RingEdge| {
                let before = rings[leaving.previous as usize].from;
                let after = rings[rings[arriving.next as usize].next as usize].from;
                orient(before.into(), leaving.from.into(), after.into()) >= 0
            };
            let (a, b) = (rings[edge], rings[twin]);
            let goes = stays_convex(a, b) & stays_convex(b, a);
            // A branch here would be mispredicted half the time, so an edge that stays rewrites its
            // old links.
            for (index, leaving, arriving, other) in [(edge, a, b, twin), (twin, b, a, edge)] {
                rings[leaving.previous as usize].next = select(goes, arriving.next, index as u32);
                rings[arriving.next as usize].previous =
                    select(goes, leaving.previous, other as u32);
                rings[index].open = !goes;
            }
        }
    }

    /// Finds one edge of each polygon: the one that leaves its least vertex. In a convex ring only
    /// that vertex is less than both its neighbours.
    fn find_starts(&mut self) {
        self.starts.clear();
        for face in &self.floor {
            for index in 3 * face.face()..3 * face.face() + 3 {
                let RingEdge { from, open, next, previous, .. } = self.rings[index];
                let to = self.rings[next as usize].from;
                let is_least = rank(from) < rank(to).min(rank(self.rings[previous as usize].from));
                push_if(open & is_least, &mut self.starts, ends(from, to) << 32 | index as u64);
            }
        }
        self.starts.sort_unstable();
    }
}

#[inline]
fn met_slot(key: u32) -> usize {
    (key.wrapping_mul(0x9e37_79b9) >> (u32::BITS - MET_BITS)) as usize
}

/// A 42-bit number that sorts edges with `from < to` longest first, then by their ends.
#[inline]
fn diagonal_key(from: Vertex, to: Vertex) -> u64 {
    let [across, along] = [to.x.abs_diff(from.x), to.z.abs_diff(from.z)].map(u64::from);
    let shortness = (1 << 17) - 1 - across * across - along * along;
    shortness << 25 | u64::from(rank(from)) << 9 | across << 1 | u64::from(to.z > from.z)
}
