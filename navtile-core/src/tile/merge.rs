//! From an outline to convex polygons, through a triangulation.

use super::assemble::Assembler;
use crate::cdt::{Cdt, CdtError, HalfEdge};
use crate::predicates::orient;
use crate::{Area, Outline, Point, Vertex};

/// A layer's triangulation, kept between edits so that each pays only for its difference.
#[derive(Debug, Default)]
pub(super) struct LiveLayer {
    cdt: Option<Cdt>,
    /// The edges that `cdt` enforces, sorted. With none, its state is of no use.
    enforced: Vec<(Point, Point)>,
}

impl LiveLayer {
    pub fn forget(&mut self) {
        self.enforced.clear();
    }

    /// Brings the constraints in line with `outline`. Stale ones go first, so none ever cross.
    pub fn follow(&mut self, outline: &Outline, span: u8) -> Result<&Cdt, CdtError> {
        let (low, high) = (Point::default(), Point::new(span.into(), span.into()));
        let cdt = match &mut self.cdt {
            Some(cdt) => cdt,
            none => none.insert(Cdt::new(low, high)?),
        };
        if self.enforced.is_empty() {
            cdt.reset(low, high)?;
        }
        let wanted = outline.boundaries.iter().map(|boundary| (boundary.from, boundary.to));
        let held = self.enforced.iter().copied();
        let changed = only_in(held.clone(), wanted.clone())
            .try_for_each(|(from, to)| cdt.release(from, to))
            .and_then(|()| only_in(wanted.clone(), held).try_for_each(|(a, b)| cdt.enforce(a, b)));
        self.enforced.clear();
        changed?;
        self.enforced.extend(wanted);
        Ok(cdt)
    }
}

/// The items of one sorted sequence that another lacks.
fn only_in<T: Ord>(
    these: impl Iterator<Item = T>,
    those: impl Iterator<Item = T>,
) -> impl Iterator<Item = T> {
    let mut those = those.peekable();
    these.filter(move |item| {
        while those.next_if(|other| other < item).is_some() {}
        those.peek() != Some(item)
    })
}

/// A half-edge of the floor, in the ring of the polygon that it has come to bound.
#[derive(Clone, Copy, Debug, Default)]
struct Ring {
    from: Vertex,
    /// False once it is merged away.
    open: bool,
    next: u32,
    previous: u32,
}

/// Merges triangles across the longest edges first, wherever the result stays convex.
///
/// Every choice goes by coordinates, so the polygons do not depend on how the triangulation's
/// pools happen to be laid out.
#[derive(Debug, Default)]
pub(super) struct Merger {
    /// By face.
    labels: Vec<Option<Area>>,
    /// The faces of the floor.
    floor: Vec<HalfEdge>,
    /// By half-edge.
    rings: Vec<Ring>,
    /// The edges that may go: a sort key and both halves.
    diagonals: Vec<(u64, u32, u32)>,
    /// Each polygon's least edge: its ends above its index.
    starts: Vec<u64>,
}

impl Merger {
    pub fn merge(&mut self, cdt: &Cdt, outline: &Outline, layer: u16, out: &mut Assembler) {
        self.flood_floor(cdt, outline);
        self.drop_diagonals();
        self.find_starts();
        for &start in &self.starts {
            let first = start as u32;
            let following =
                |&edge: &u32| Some(self.rings[edge as usize].next).filter(|&e| e != first);
            let ring = std::iter::successors(Some(first), following);
            let area = self.labels[first as usize / 3].unwrap_or_default();
            out.add(layer, area, ring.map(|edge| self.rings[edge as usize].from));
        }
    }

    fn label(&mut self, edge: HalfEdge, label: Option<Area>) {
        if label.is_some() && self.labels[edge.face()].is_none() {
            self.labels[edge.face()] = label;
            self.floor.push(edge);
        }
    }

    /// Spreads the boundaries' labels over the faces, and lists the edges inside the floor.
    fn flood_floor(&mut self, cdt: &Cdt, outline: &Outline) {
        self.labels.clear();
        self.labels.resize(cdt.face_slots(), None);
        self.rings.resize(3 * cdt.face_slots(), Ring::default());
        self.floor.clear();
        self.diagonals.clear();
        if outline.boundaries.is_empty() {
            cdt.faces().for_each(|face| self.label(face, outline.fill));
        }
        for boundary in &outline.boundaries {
            let Some(edge) = cdt.find_edge(boundary.from, boundary.to) else { continue };
            self.label(edge, boundary.left);
            if let Some(twin) = cdt.twin(edge) {
                self.label(twin, boundary.right);
            }
        }
        let mut done = 0;
        while let Some(&face) = self.floor.get(done) {
            done += 1;
            for edge in [face, face.next(), face.prev()] {
                let (from, to) = (cdt.origin(edge), cdt.origin(edge.next()));
                let (next, previous) = (edge.next().index() as u32, edge.prev().index() as u32);
                self.rings[edge.index()] = Ring { from: narrow(from), open: true, next, previous };
                let Some(twin) = cdt.twin(edge).filter(|_| !cdt.is_constrained(edge)) else {
                    continue;
                };
                self.label(twin, self.labels[edge.face()]);
                if from < to {
                    let length = (to.x - from.x).pow(2) + (to.z - from.z).pow(2);
                    let key = u64::from(!(length as u32)) << 32 | ends(narrow(from), narrow(to));
                    self.diagonals.push((key, edge.index() as u32, twin.index() as u32));
                }
            }
        }
    }

    fn drop_diagonals(&mut self) {
        self.diagonals.sort_unstable_by_key(|&(key, ..)| key);
        let rings = &mut self.rings[..];
        for &(_, edge, twin) in &self.diagonals {
            let (edge, twin) = (edge as usize, twin as usize);
            let stays_convex = |leaving: Ring, arriving: Ring| {
                let before = rings[leaving.previous as usize].from;
                let after = rings[rings[arriving.next as usize].next as usize].from;
                orient(before.into(), leaving.from.into(), after.into()) >= 0
            };
            let (a, b) = (rings[edge], rings[twin]);
            if stays_convex(a, b) & stays_convex(b, a) {
                for (leaving, arriving) in [(a, b), (b, a)] {
                    rings[leaving.previous as usize].next = arriving.next;
                    rings[arriving.next as usize].previous = leaving.previous;
                }
                rings[edge].open = false;
                rings[twin].open = false;
            }
        }
    }

    /// A convex ring has one vertex that is less than both its neighbours: its least.
    fn find_starts(&mut self) {
        self.starts.clear();
        for face in &self.floor {
            for index in 3 * face.face()..3 * face.face() + 3 {
                let Ring { from, open, next, previous } = self.rings[index];
                let to = self.rings[next as usize].from;
                if open & (rank(from) < rank(to).min(rank(self.rings[previous as usize].from))) {
                    self.starts.push(ends(from, to) << 32 | index as u64);
                }
            }
        }
        self.starts.sort_unstable();
    }
}

#[inline]
fn narrow(point: Point) -> Vertex {
    Vertex::new(point.x as u8, point.z as u8)
}

/// A number that sorts as the vertex does.
#[inline]
fn rank(vertex: Vertex) -> u16 {
    u16::from_be_bytes([vertex.x, vertex.z])
}

/// A 32-bit number that sorts as the pair of vertices does.
#[inline]
pub(super) fn ends(from: Vertex, to: Vertex) -> u64 {
    u64::from(rank(from)) << 16 | u64::from(rank(to))
}
