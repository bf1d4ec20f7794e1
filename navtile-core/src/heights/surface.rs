//! Heights that are interpolated across a triangulation of samples.

use std::cmp::min_by_key;

use super::cells::Cells;
use super::{HeightsError, square_corners};
use crate::cdt::{Cdt, HalfEdge};
use crate::geometry::cross_near;
use crate::{Fine, Point, Vertex};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Sample {
    pub vertex: Vertex,
    /// Height steps above the base.
    pub rise: u16,
}

/// The constrained Delaunay triangulation of some samples. Equal sets give equal values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Surface {
    pub span: u8,
    /// The lowest and highest height. The first is the base.
    pub range: [i32; 2],
    /// Ascending and distinct.
    pub samples: Box<[Sample]>,
    /// Ascending and distinct pairs of indices into `samples`, the lower first.
    pub creases: Box<[[u16; 2]]>,
    /// Ascending, each counter-clockwise from its least corner.
    pub triangles: Box<[[Sample; 3]]>,
    pub(super) cells: Cells,
}

impl Surface {
    pub fn new(
        span: u8,
        samples: &[(Vertex, i32)],
        creases: &[[Vertex; 2]],
    ) -> Result<Self, HeightsError> {
        let (range, samples) = sort_samples(span, samples)?;
        let creases = sort_creases(&samples, creases)?;
        let triangles = triangulate(span, &samples, &creases)?;
        Ok(Self::indexed(span, range, samples, creases, triangles))
    }

    /// See [`Heights::from_delaunay`](super::Heights::from_delaunay).
    pub fn from_delaunay(
        span: u8,
        samples: &[(Vertex, i32)],
        triangles: impl Iterator<Item = [(Vertex, i32); 3]>,
    ) -> Result<Self, HeightsError> {
        let (range, samples) = sort_samples(span, samples)?;
        let sample =
            |(vertex, y): (Vertex, i32)| Sample { vertex, rise: y.abs_diff(range[0]) as u16 };
        let triangles =
            sort_triangles(triangles.map(|[a, b, c]| [sample(a), sample(b), sample(c)]));
        Ok(Self::indexed(span, range, samples, Box::default(), triangles))
    }

    fn indexed(
        span: u8,
        range: [i32; 2],
        samples: Box<[Sample]>,
        creases: Box<[[u16; 2]]>,
        triangles: Box<[[Sample; 3]]>,
    ) -> Self {
        let cells =
            Cells::new(span, triangles.iter().map(|[a, b, c]| [a.vertex, b.vertex, c.vertex]));
        Self { span, range, samples, creases, triangles, cells }
    }

    /// The fine height at a point within the tile.
    #[inline]
    pub fn at(&self, point: Fine) -> i64 {
        for &triangle in self.cells.around(point) {
            let corners = &self.triangles[triangle as usize];
            let [a, b, c] = corners.each_ref().map(|it| Fine::from(it.vertex) - point);
            let weights = [cross_near(b, c), cross_near(c, a), cross_near(a, b)];
            if weights[0] | weights[1] | weights[2] >= 0 {
                let [u, v, w] = weights.map(|it| it.cast_unsigned() / Fine::PER_STEP as u64);
                let [a, b, c] = corners.map(|corner| u64::from(corner.rise));
                let area = (u + v + w) / Fine::PER_STEP as u64;
                let rise = (u * a + v * b + w * c + area / 2) / area;
                return i64::from(self.range[0]) * Fine::PER_STEP + rise.cast_signed();
            }
        }
        unreachable!("a cell's triangles cover it")
    }

    /// Reports where the segment `ab`, which is within the tile, meets an edge at an angle.
    pub fn bends(&self, a: Fine, b: Fine, mut each: impl FnMut(f64)) {
        let direction = b - a;
        let hand = |corner: Sample| cross_near(direction, Fine::from(corner.vertex) - a).signum();
        self.cells.along(a, b, |triangle| {
            let [p, q, r] = self.triangles[triangle as usize];
            for (from, to) in [(p, q), (q, r), (r, p)] {
                let (start, end) = (side(from, to, a), side(from, to, b));
                if start * end < 0 && hand(from) != hand(to) {
                    each(start as f64 / (start - end) as f64);
                }
            }
        });
    }

    /// The heights at the origin, the end of x and the end of z, if all samples lie in one plane.
    pub fn as_plane(&self) -> Option<[i32; 3]> {
        let [origin, x_end, _, z_end] =
            square_corners(self.span).map(|corner| self.at(corner.into()) / Fine::PER_STEP);
        let in_plane = |&Sample { vertex, rise }: &Sample| {
            (i64::from(self.range[0]) + i64::from(rise) - origin) * i64::from(self.span)
                == (x_end - origin) * i64::from(vertex.x) + (z_end - origin) * i64::from(vertex.z)
        };
        self.samples.iter().all(in_plane).then(|| [origin, x_end, z_end].map(|y| y as i32))
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.samples)
            + size_of_val(&*self.creases)
            + size_of_val(&*self.triangles)
            + self.cells.heap_bytes()
    }
}

/// Twice the signed area that an edge makes with `point`, in steps times sub-steps.
#[inline]
fn side(from: Sample, to: Sample, point: Fine) -> i64 {
    let (a, b) = (Point::from(from.vertex), Point::from(to.vertex));
    let offset = point - a.into();
    i64::from(b.x - a.x) * offset.z - i64::from(b.z - a.z) * offset.x
}

fn sort_samples(
    span: u8,
    samples: &[(Vertex, i32)],
) -> Result<([i32; 2], Box<[Sample]>), HeightsError> {
    let mut sorted = samples.to_vec();
    sorted.sort_unstable();
    sorted.dedup();
    if let Some(pair) = sorted.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        return Err(HeightsError::TwoHeights(pair[0].0.into()));
    }
    if let Some(&(vertex, _)) = sorted.iter().find(|(vertex, _)| vertex.x.max(vertex.z) > span) {
        return Err(HeightsError::Outside(vertex.into()));
    }
    let widen = |[low, high]: [i32; 2], &(_, y): &(Vertex, i32)| [low.min(y), high.max(y)];
    let [low, high] = sorted.iter().fold([i32::MAX, i32::MIN], widen);
    let sample = |&(vertex, y): &(Vertex, i32)| match y.abs_diff(low).try_into() {
        Ok(rise) => Ok(Sample { vertex, rise }),
        Err(_) => Err(HeightsError::TooTall(high.abs_diff(low))),
    };
    let samples: Box<[Sample]> = sorted.iter().map(sample).collect::<Result<_, _>>()?;
    for corner in square_corners(span) {
        find(&samples, corner)?;
    }
    Ok(([low, high], samples))
}

fn sort_creases(
    samples: &[Sample],
    creases: &[[Vertex; 2]],
) -> Result<Box<[[u16; 2]]>, HeightsError> {
    let ends = |&[a, b]: &[Vertex; 2]| Ok([find(samples, a.min(b))?, find(samples, a.max(b))?]);
    let mut sorted: Vec<_> = creases.iter().map(ends).collect::<Result<_, HeightsError>>()?;
    sorted.sort_unstable();
    sorted.dedup();
    if sorted.len() > 3 * samples.len() {
        return Err(HeightsError::TooManyCreases(sorted.len()));
    }
    Ok(sorted.into())
}

/// The index of the sample at `vertex`. It fits, as there are only 65,536 vertices.
fn find(samples: &[Sample], vertex: Vertex) -> Result<u16, HeightsError> {
    let found = samples.binary_search_by_key(&vertex, |sample| sample.vertex);
    found.map(|index| index as u16).map_err(|_| HeightsError::NoSample(vertex.into()))
}

fn triangulate(
    span: u8,
    samples: &[Sample],
    creases: &[[u16; 2]],
) -> Result<Box<[[Sample; 3]]>, HeightsError> {
    let mut cdt = Cdt::new(Point::default(), Vertex::new(span, span).into())?;
    let mut vertices: Vec<_> = samples.iter().map(|sample| sample.vertex).collect();
    vertices.sort_by_cached_key(|&vertex| insertion_rank(vertex));
    for vertex in vertices {
        cdt.insert(vertex.into())?;
    }
    for crease in creases {
        let [a, b] = crease.map(|end| samples[usize::from(end)].vertex.into());
        cdt.enforce(a, b)?;
    }
    let corner = |edge: HalfEdge| {
        let Point { x, z } = cdt.origin(edge);
        let vertex = Vertex::new(x as u8, z as u8);
        samples[samples.partition_point(|sample| sample.vertex < vertex)]
    };
    Ok(sort_triangles(cdt.faces().map(|edge| [edge, edge.next(), edge.prev()].map(corner))))
}

/// Puts triangles in the order of [`Surface::triangles`].
fn sort_triangles(triangles: impl Iterator<Item = [Sample; 3]>) -> Box<[[Sample; 3]]> {
    // No two triangles start with the same edge, so it decides their order.
    let first_edge = |[a, b, _]: &[Sample; 3]| {
        u32::from_be_bytes([a.vertex.x, a.vertex.z, b.vertex.x, b.vertex.z])
    };
    let from_least = |[a, b, c]: [Sample; 3]| {
        min_by_key(min_by_key([a, b, c], [b, c, a], first_edge), [c, a, b], first_edge)
    };
    let mut sorted: Box<[_]> = triangles.map(from_least).collect();
    sorted.sort_unstable_by_key(first_edge);
    sorted
}

/// A sort key that inserts points in pseudo-random rounds that double in size, each in strips. The
/// randomness keeps flips few, and the strips keep point location short.
fn insertion_rank(Vertex { x, z }: Vertex) -> (u32, u8, u8) {
    let scattered = u32::from(u16::from_le_bytes([x, z])).wrapping_mul(0x9E37_79B9);
    (u32::BITS - scattered.leading_zeros(), x / 8, z)
}
