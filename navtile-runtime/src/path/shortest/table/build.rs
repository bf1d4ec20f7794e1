//! Builds the corner table from the corner graph, with Dijkstra's algorithm from each corner.

use crate::graph::{
    CornerGraph, CornerTable, LEFT, Lists, Offset, RIGHT, Sight, WallCorner, Wedge, is_taut,
};
use crate::open_list::OpenList;

/// The table takes six bytes for each pair of corners, so this keeps it under a megabyte.
const MAX_CORNERS: usize = 400;

/// Lengths within this share of each other count as equal. It is far more than rounding, so that
/// every path which the searches would see as a tie is left to them.
const TIE_SHARE: f64 = 1e-9;

/// Builds the table if the graph is small enough and has no links. `edges`
/// lists those of each side of a corner.
pub fn build_table(graph: &CornerGraph, edges: &Lists<u32>) -> Option<CornerTable> {
    let (corners, polygons) = (&graph.corners[..], graph.grid.polygons());
    let wedges =
        graph.wedges.as_ref().filter(|_| corners.len() <= MAX_CORNERS.min(graph.wall_corners))?;
    let sights = Vec::from_iter((0..polygons).flat_map(|polygon| {
        let sights = wedges.get(polygon).iter().flat_map(|it| tangent_parts(corners, it));
        sights.map(move |sight| (polygon, sight))
    }));
    let mut lengths = Vec::with_capacity(corners.len().pow(2));
    let mut previous = Vec::with_capacity(corners.len().pow(2));
    let edges = &measure_edges(corners, edges);
    let mut row = Row { corners, edges, labels: Vec::new(), open: OpenList::default() };
    for source in 0..corners.len() {
        row.fill(source as u16);
        lengths.extend(row.labels.iter().map(|it| it.length as f32));
        let before = |it: &Label| if it.is_tied { CornerTable::TIED } else { it.previous };
        previous.extend(row.labels.iter().map(before));
    }
    Some(CornerTable {
        sights: Lists::gather(polygons, sights.iter().copied()),
        lengths: lengths.into(),
        previous: previous.into(),
    })
}

/// Narrows a wedge to the directions that are tangent to its corner, on each hand.
fn tangent_parts(corners: &[WallCorner], wedge: &Wedge) -> impl Iterator<Item = Sight> {
    let WallCorner { point, walls } = corners[wedge.corner as usize];
    let [a, b] = walls.map(|[x, z]| Offset(x.into(), z.into()));
    [[a, b], [a.reversed(), b.reversed()]].into_iter().filter_map(move |[a, b]| {
        let rays = if wedge.rays == [Offset::default(); 2] {
            [a, b.reversed()]
        } else {
            left_of(a, left_of(b, wedge.rays)?)?
        };
        Some(Sight { corner: wedge.corner, point, rays })
    })
}

/// The part of a cone that lies on a line or to its left.
fn left_of(line: Offset, [right, left]: [Offset; 2]) -> Option<[Offset; 2]> {
    match [right, left].map(|ray| line.cross(ray) >= 0) {
        [true, true] => Some([right, left]),
        [false, true] => Some([line, left]),
        [true, false] => Some([right, line.reversed()]),
        [false, false] => None,
    }
}

/// An edge with all that the searches from every corner would otherwise work out again.
#[derive(Clone, Copy, Default)]
struct Edge {
    way: Offset,
    length: f64,
    to: u16,
    /// Whether any edge is taut after it. If none is, its far corner need not be queued.
    leads_on: bool,
}

fn measure_edges(corners: &[WallCorner], edges: &Lists<u32>) -> Lists<Edge> {
    let way = |from: usize, to: u32| corners[from].point.to(corners[to as usize].point);
    let measure = |side: usize, to: u32| {
        let arriving = way(side / 2, to);
        let leads_on = corners[to as usize].listed_hands(arriving).any(|hand| {
            let sharpest = edges.get(2 * to as usize + hand).last();
            sharpest.is_some_and(|&next| is_taut(hand, arriving, way(to as usize, next)))
        });
        (side, Edge { way: arriving, length: arriving.length(), to: to as u16, leads_on })
    };
    let sides = 0..2 * corners.len();
    let measured = Vec::from_iter(
        sides
            .flat_map(|side| edges.get(side).iter().map(move |&to| (side, to)))
            .map(|(side, to)| measure(side, to)),
    );
    Lists::gather(2 * corners.len(), measured.iter().copied())
}

/// The best path so far to one corner.
#[derive(Clone, Copy)]
struct Label {
    length: f64,
    /// The corner before it. The source is its own.
    previous: u16,
    is_tied: bool,
}

/// The search for one row of the table.
struct Row<'a> {
    corners: &'a [WallCorner],
    edges: &'a Lists<Edge>,
    labels: Vec<Label>,
    open: OpenList<u16>,
}

impl Row<'_> {
    fn fill(&mut self, source: u16) {
        let unreached = Label { length: f64::INFINITY, previous: source, is_tied: false };
        self.labels.clear();
        self.labels.resize(self.corners.len(), unreached);
        self.labels[usize::from(source)].length = 0.0;
        self.open.push(0.0, source);
        while let Some((length, from)) = self.open.pop() {
            let label = self.labels[usize::from(from)];
            if length > label.length {
                continue;
            }
            // The source has a leg of no length, after which every edge is taut.
            let leg = self.way(label.previous, from);
            let hands = self.corners[usize::from(from)].hands(leg);
            for hand in [LEFT, RIGHT].into_iter().filter(|&hand| hands[hand]) {
                let edges = self.edges.get(2 * usize::from(from) + hand).iter().rev();
                for edge in edges.take_while(|edge| is_taut(hand, leg, edge.way)) {
                    self.relax(from, label.length + edge.length, edge);
                }
            }
        }
    }

    fn way(&self, from: u16, to: u16) -> Offset {
        self.corners[usize::from(from)].point.to(self.corners[usize::from(to)].point)
    }

    #[inline(always)]
    fn relax(&mut self, from: u16, length: f64, &Edge { way, to, leads_on, .. }: &Edge) {
        let known = self.labels[usize::from(to)];
        if length < known.length * (1.0 - TIE_SHARE) {
            self.labels[usize::from(to)] = Label { length, previous: from, is_tied: false };
            if leads_on {
                self.open.push(length, to);
            }
        } else if length <= known.length * (1.0 + TIE_SHARE) {
            // A straight leg that grazes corners is one path, whichever of them it names. It keeps
            // them all, so that a tie at any of them is noticed.
            if self.way(known.previous, to).cross(way) == 0 && self.passes(from, known.previous) {
                self.labels[usize::from(to)].previous = from;
            } else {
                self.labels[usize::from(to)].is_tied = true;
            }
        }
    }

    /// Whether the best path to `last` includes `corner`.
    fn passes(&self, last: u16, corner: u16) -> bool {
        let before = |&at: &u16| Some(self.labels[usize::from(at)].previous).filter(|&it| it != at);
        std::iter::successors(Some(last), before).any(|it| it == corner)
    }
}
