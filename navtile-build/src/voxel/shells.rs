//! Finds which triangles of a piece belong to solids.
//!
//! A *shell* is a set of triangles that are joined by edges once equal vertices are welded. It is a
//! *solid* if it faces outward, and is closed or open only along its lowest level, as a crate with
//! no bottom is. A shell that holds most of the piece's floor, such as a sky box, is no solid.

use navtile_core::geometry::normal;
use navtile_core::{DVec2, DVec3};
use rustc_hash::FxHashMap;

use super::triangle::{PARTS, bounds, round};

/// Heights are welded to this many parts of a height step.
const WELD_PARTS: f64 = 16.0;

/// How far above its lowest level a solid may be open, in height steps.
const RIM_TOLERANCE: f64 = 1.0;

/// Only a shell with this share of all that faces up is checked for holding most of the floor,
/// which bounds the number of such checks.
const MIN_SKY_SHARE: f64 = 1.0 / 64.0;

/// A piece's triangles, in the units of [`place`](super::triangle::place).
pub(super) struct Mesh<'a> {
    pub vertices: &'a [DVec3],
    pub indices: &'a [[u32; 3]],
    pub is_walkable: &'a [bool],
    /// The boxes round the piece's heightmaps, which count as floor.
    pub terrain: Vec<[DVec3; 2]>,
}

/// One triangle's use of an edge.
#[derive(Clone, Copy, Default)]
struct HalfEdge {
    /// The edge's welded end with the higher index. Half-edges are filed under the other end.
    far: u32,
    triangle: u32,
    leaves_far: bool,
}

/// A use of an edge that does not simply lie between two triangles.
struct LooseEdge {
    /// The edge's welded ends.
    ends: [u32; 2],
    triangle: u32,
    /// 1 or -1, by direction. A closed shell's uses of each edge sum to zero.
    sign: i32,
}

#[derive(Clone, Copy)]
struct Shell {
    bounds: [DVec3; 2],
    /// Twice its area in plan, where faces that point down count as negative.
    net_area: f64,
    /// Twice the area in plan of its faces that point up.
    top_area: f64,
    /// Twice the signed volume between its faces and height zero.
    volume: f64,
    /// The highest point of its open edges.
    rim: f64,
}

impl Shell {
    const EMPTY: Self = Self {
        bounds: [DVec3::INFINITY, DVec3::NEG_INFINITY],
        net_area: 0.0,
        top_area: 0.0,
        volume: 0.0,
        rim: f64::MIN,
    };

    fn absorb(&mut self, other: &Self) {
        self.bounds = [self.bounds[0].min(other.bounds[0]), self.bounds[1].max(other.bounds[1])];
        self.net_area += other.net_area;
        self.top_area += other.top_area;
        self.volume += other.volume;
    }

    /// A sheet, or a shell whose faces are all doubled, is on average not one height step thick.
    fn has_inside(&self) -> bool {
        let base = self.bounds[0].y;
        self.rim <= base + RIM_TOLERANCE
            && self.volume - base * self.net_area > self.top_area.max(-self.net_area)
    }
}

/// For each triangle, the lowest level of the solid that it belongs to, if any.
pub(super) fn solid_bases(mesh: &Mesh) -> Vec<Option<i32>> {
    let (mut sets, loose) = mesh.join_pairs();
    let (part_of, count) = sets.labels();
    let mut parts = vec![Shell::EMPTY; count];
    for (triangle, &part) in part_of.iter().enumerate() {
        parts[part as usize].absorb(&mesh.shell_of(triangle));
    }

    // Where more than two triangles share an edge, all are joined first, so that boxes which touch
    // make one solid. Failing that the parts stand alone, so that a box which shares its lowest
    // edges with the ground is one.
    let mut sets = DisjointSets::new(count);
    for pair in loose.windows(2).filter(|pair| pair[0].ends == pair[1].ends) {
        sets.join(part_of[pair[0].triangle as usize], part_of[pair[1].triangle as usize]);
    }
    let (whole_of, count) = sets.labels();
    let mut wholes = vec![Shell::EMPTY; count];
    for (part, &whole) in parts.iter().zip(&whole_of) {
        wholes[whole as usize].absorb(part);
    }
    let part_of = |triangle: usize| part_of[triangle] as usize;
    let whole_of = |triangle: usize| whole_of[part_of(triangle)] as usize;
    let of_wholes = mesh.bases(wholes, &loose, whole_of);
    let of_parts = mesh.bases(parts, &loose, part_of);
    (0..mesh.indices.len()).map(|at| of_wholes[whole_of(at)].or(of_parts[part_of(at)])).collect()
}

impl Mesh<'_> {
    fn corners(&self, triangle: usize) -> [DVec3; 3] {
        self.indices[triangle].map(|index| self.vertices[index as usize])
    }

    fn shell_of(&self, triangle: usize) -> Shell {
        let corners @ [a, b, c] = self.corners(triangle);
        let area = normal(corners).y;
        let volume = area * (a.y + b.y + c.y) / 3.0;
        Shell {
            bounds: bounds(corners),
            net_area: area,
            top_area: area.max(0.0),
            volume,
            ..Shell::EMPTY
        }
    }

    /// For each vertex, the first one at the same place.
    fn weld(&self) -> Vec<u32> {
        let mut first = FxHashMap::default();
        // A closed surface has half as many vertices as triangles.
        first.reserve(self.vertices.len().min(self.indices.len() / 2));
        let weld = |(at, index): (&DVec3, u32)| {
            *first
                .entry([round(at.x * PARTS), round(at.y * WELD_PARTS), round(at.z * PARTS)])
                .or_insert(index)
        };
        self.vertices.iter().zip(0..).map(weld).collect()
    }

    /// Joins the triangles across each edge that just two use, in opposite directions. Gives the
    /// uses of all other edges too, edge by edge.
    fn join_pairs(&self) -> (DisjointSets, Vec<LooseEdge>) {
        let welded = self.weld();
        let for_each_edge = |visit: &mut dyn FnMut([[u32; 2]; 3], u32)| {
            for (corners, triangle) in self.indices.iter().zip(0..) {
                let [a, b, c] = corners.map(|index| welded[index as usize]);
                if a != b && b != c && c != a {
                    visit([[a, b], [b, c], [c, a]], triangle);
                }
            }
        };
        // A counting sort files the half-edges under their nearer ends.
        let mut starts = vec![0_usize; welded.len() + 1];
        for_each_edge(&mut |edges, _| {
            edges.iter().for_each(|&[a, b]| starts[a.min(b) as usize] += 1)
        });
        for index in 1..starts.len() {
            starts[index] += starts[index - 1];
        }
        let mut halves = vec![HalfEdge::default(); starts[welded.len()]];
        for_each_edge(&mut |edges, triangle| {
            for [from, to] in edges {
                let start = &mut starts[from.min(to) as usize];
                *start -= 1;
                halves[*start] = HalfEdge { far: from.max(to), triangle, leaves_far: from > to };
            }
        });
        let (mut sets, mut loose) = (DisjointSets::new(self.indices.len()), Vec::new());
        for (range, near) in starts.windows(2).zip(0..) {
            let halves = &mut halves[range[0]..range[1]];
            halves.sort_unstable_by_key(|half| half.far);
            for uses in halves.chunk_by(|a, b| a.far == b.far) {
                match uses {
                    [a, b] if a.leaves_far != b.leaves_far => sets.join(a.triangle, b.triangle),
                    _ => loose.extend(uses.iter().map(|half| LooseEdge {
                        ends: [near, half.far],
                        triangle: half.triangle,
                        sign: if half.leaves_far { 1 } else { -1 },
                    })),
                }
            }
        }
        (sets, loose)
    }

    /// For each shell, its lowest level if it is a solid.
    fn bases(
        &self,
        mut shells: Vec<Shell>,
        loose: &[LooseEdge],
        shell_of: impl Fn(usize) -> usize,
    ) -> Vec<Option<i32>> {
        let mut sums = vec![0; shells.len()];
        for uses in loose.chunk_by(|a, b| a.ends == b.ends) {
            let owner = |edge: &LooseEdge| shell_of(edge.triangle as usize);
            uses.iter().for_each(|edge| sums[owner(edge)] += edge.sign);
            let [a, b] = uses[0].ends.map(|end| self.vertices[end as usize].y);
            for shell in uses.iter().map(owner) {
                if std::mem::take(&mut sums[shell]) != 0 {
                    shells[shell].rim = shells[shell].rim.max(a).max(b);
                }
            }
        }
        let top_area: f64 = shells.iter().map(|shell| shell.top_area).sum();
        let base = |(index, shell): (usize, &Shell)| {
            let is_sky = || {
                shell.top_area >= MIN_SKY_SHARE * top_area
                    && self.holds_most_floor(shell.bounds, |other| shell_of(other) != index)
            };
            (shell.has_inside() && !is_sky()).then(|| round(shell.bounds[0].y) as i32)
        };
        shells.iter().enumerate().map(base).collect()
    }

    /// Whether a box holds over half of the floor of the heightmaps and of the chosen triangles.
    fn holds_most_floor(&self, [low, high]: [DVec3; 2], is_chosen: impl Fn(usize) -> bool) -> bool {
        let plan_area = |size: DVec3| DVec2::new(size.x, size.z).max(DVec2::ZERO).element_product();
        let triangles = (0..self.indices.len()).filter(|&at| self.is_walkable[at] && is_chosen(at));
        let triangles = triangles.map(|at| self.shell_of(at)).map(|it| (it.bounds, it.top_area));
        let terrain =
            self.terrain.iter().map(|&[from, to]| ([from, to], 2.0 * plan_area(to - from)));
        let (mut held, mut all) = (0.0, 0.0);
        for ([from, to], area) in triangles.chain(terrain).filter(|(_, area)| *area > 0.0) {
            all += area;
            if to.y >= low.y - RIM_TOLERANCE && from.y < high.y {
                held += area * plan_area(to.min(high) - from.max(low)) / plan_area(to - from);
            }
        }
        // The margin keeps the order of the sum from deciding an exact half.
        held > 0.500_001 * all
    }
}

/// Union-find, in which each set's root is its least member.
struct DisjointSets {
    parents: Vec<u32>,
}

impl DisjointSets {
    fn new(count: usize) -> Self {
        Self { parents: (0..count as u32).collect() }
    }

    fn root(&mut self, mut member: u32) -> u32 {
        while self.parents[member as usize] != member {
            let grandparent = self.parents[self.parents[member as usize] as usize];
            self.parents[member as usize] = grandparent;
            member = grandparent;
        }
        member
    }

    fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b) as usize] = a.min(b);
    }

    /// Numbers the sets from zero. Gives each member's number, and the count of the sets.
    fn labels(&mut self) -> (Vec<u32>, usize) {
        let (mut labels, mut count) = (std::mem::take(&mut self.parents), 0);
        for member in 0..labels.len() {
            let parent = labels[member] as usize;
            count += usize::from(parent == member);
            labels[member] = if parent == member { count as u32 - 1 } else { labels[parent] };
        }
        (labels, count)
    }
}
