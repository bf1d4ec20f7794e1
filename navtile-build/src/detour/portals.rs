//! Links the edges of different tiles by Detour's rule, and makes their heights meet.

use navtile_core::DVec3;

use super::ImportError;
use super::floor::{Face, Floor, clip};
use super::lattice::Lattice;
use super::limits::Budget;
use super::tile::{Beyond, DetourTile};

/// Detour's tolerance for portals, in world units.
const TOLERANCE: f64 = 0.01;
/// The width of the strip in which a floor bends down to a lower one, in steps.
const RAMP: f64 = 2.0;

/// An edge of a polygon.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct EdgeId {
    /// The polygon's index among those of all tiles.
    pub floor: usize,
    pub edge: usize,
}

/// An edge that Detour may link to another tile.
#[derive(Clone, Copy)]
pub(super) struct Portal {
    id: EdgeId,
    tile: usize,
    side: u8,
    /// In world units, in rising order along the edge.
    ends: [DVec3; 2],
}

impl Portal {
    /// The axis that it faces along, as an index into a vector.
    fn across(&self) -> usize {
        usize::from(self.side & 2)
    }

    fn along(&self) -> usize {
        2 - self.across()
    }

    fn line(&self) -> f64 {
        self.ends[0][self.across()]
    }

    fn range(&self) -> [f64; 2] {
        self.ends.map(|end| end[self.along()])
    }

    fn faces_up_axis(&self) -> bool {
        self.side < 4
    }

    fn height(&self, along: f64) -> f64 {
        let [low, high] = self.range();
        self.ends[0].y + (self.ends[1].y - self.ends[0].y) * (along - low) / (high - low)
    }

    /// The mean difference in height from a facing portal, if Detour links the two. It does so if
    /// they cross, or are within twice the climb at either end of their overlap.
    fn gap_to(&self, other: &Self, tiles: &[DetourTile]) -> Option<f64> {
        let [own, far] = [self, other].map(|portal| &tiles[portal.tile]);
        let columns = [own.name.beyond(self.side), own.name.column()];
        let low = self.range()[0].max(other.range()[0]) + TOLERANCE;
        let high = self.range()[1].min(other.range()[1]) - TOLERANCE;
        let [first, last] = [low, high].map(|at| other.height(at) - self.height(at));
        let reach = 2.0 * own.agent.climb.max(far.agent.climb);
        let is_linked = self.tile != other.tile
            && columns.contains(&far.name.column())
            && low <= high
            && (first * last < 0.0 || first.abs().min(last.abs()) <= reach);
        is_linked.then_some((first.abs() + last.abs()) / 2.0)
    }
}

/// A stretch along which two portals are joined.
pub(super) struct Link {
    /// The first faces up the axis, and the second down it.
    pub edges: [EdgeId; 2],
    /// The axis that it runs along.
    pub along: usize,
    /// Its ends on that axis, in steps.
    pub range: [f64; 2],
}

/// All portals, sorted by the line that they lie on.
pub(super) struct Portals(Vec<Portal>);

impl Portals {
    pub fn new(tiles: &[DetourTile]) -> Self {
        let polygons = tiles.iter().enumerate();
        let polygons = polygons.flat_map(|(tile, it)| it.polygons.iter().map(move |it| (tile, it)));
        let mut portals = Vec::new();
        for (floor, (tile, polygon)) in polygons.enumerate() {
            for (edge, corner) in polygon.corners.iter().enumerate() {
                let Beyond::Portal(side @ (0 | 2 | 4 | 6)) = corner.beyond else { continue };
                let id = EdgeId { floor, edge };
                let mut portal = Portal { id, tile, side, ends: polygon.ends(edge) };
                // A clockwise polygon has its floor on the right of each edge.
                if matches!(side, 0 | 6) {
                    portal.ends.reverse();
                }
                let way = portal.ends[1] - portal.ends[0];
                if way[portal.along()] > 0.0 && way[portal.across()].abs() <= TOLERANCE {
                    portals.push(portal);
                }
            }
        }
        portals.sort_by(|a, b| a.across().cmp(&b.across()).then(a.line().total_cmp(&b.line())));
        Self(portals)
    }

    fn lines(&self) -> impl Iterator<Item = &[Portal]> {
        self.0.chunk_by(|a, b| a.across() == b.across() && b.line() - a.line() <= TOLERANCE)
    }

    /// Puts the portals of one line on one line of the lattice, where rounding has parted them.
    pub fn align(&self, rings: &mut [Vec<DVec3>], lattice: &Lattice) {
        for line in self.lines() {
            let across = line[0].across();
            let common = lattice.snap(line[0].ends[0])[across];
            for &Portal { id: EdgeId { floor, edge }, .. } in line {
                for corner in [edge, (edge + 1) % rings[floor].len()] {
                    let at = &mut rings[floor][corner][across];
                    if (*at - common).abs() <= 1.0 {
                        *at = common;
                    }
                }
            }
        }
    }

    /// Detour's links. A stretch of floor leads to only one other, so where Detour links it to
    /// several, the nearest in height is kept.
    pub fn link(
        &self,
        tiles: &[DetourTile],
        floors: &[Floor],
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Link>, ImportError> {
        let (mut links, mut forks) = (Vec::new(), Vec::new());
        let mut budget = Budget::new(self.0.len());
        for line in self.lines() {
            let (across, along) = (line[0].across(), line[0].along());
            let mut taken = vec![Vec::<[f64; 2]>::new(); line.len()];
            for pair in linked_pairs(line, tiles, &mut budget)? {
                let edges = pair.map(|index| line[index].id);
                let [a, b] = edges.map(|id| floors[id.floor].ends(id.edge));
                let [low, high] =
                    [a[0].min(a[1]).max(b[0].min(b[1])), a[0].max(a[1]).min(b[0].max(b[1]))];
                let whole = [low[along], high[along]];
                let is_on_one_line = a.iter().chain(&b).all(|end| end[across] == a[0][across]);
                let mut free =
                    Vec::from_iter((is_on_one_line && whole[0] < whole[1]).then_some(whole));
                for used in pair.iter().flat_map(|&index| &taken[index]) {
                    budget
                        .spend(free.len() + 1)
                        .map_err(|it| it.in_tile(tiles[line[pair[0]].tile].name))?;
                    let parts = |&[low, high]: &[f64; 2]| {
                        [[low, high.min(used[0])], [low.max(used[1]), high]]
                    };
                    free = free.iter().flat_map(parts).filter(|[low, high]| low < high).collect();
                }
                if free != [whole] {
                    forks.push(tiles[line[pair[0]].tile].name);
                }
                pair.iter().for_each(|&index| taken[index].extend(&free));
                links.extend(free.into_iter().map(|range| Link { edges, along, range }));
            }
        }
        if let Some(first) = forks.first() {
            warnings.push(format!(
                "{} of Detour's links between tiles are cut short or left out, the first at tile \
                 {first}: an edge leads only to the floor that is nearest in height",
                forks.len()
            ));
        }
        Ok(links)
    }
}

/// The places in `line` of the portals that Detour links, the nearest in height first.
fn linked_pairs(
    line: &[Portal],
    tiles: &[DetourTile],
    budget: &mut Budget,
) -> Result<Vec<[usize; 2]>, ImportError> {
    let mut order = Vec::from_iter(0..line.len());
    order.sort_by(|&a, &b| line[a].range()[0].total_cmp(&line[b].range()[0]));
    let mut pairs = Vec::new();
    for (place, &own) in order.iter().enumerate() {
        let overlaps = |&&other: &&usize| line[other].range()[0] < line[own].range()[1];
        for &other in order[place + 1..].iter().take_while(overlaps) {
            let pair @ [up, down] =
                if line[own].faces_up_axis() { [own, other] } else { [other, own] };
            let is_facing = line[up].side != line[down].side;
            let gap = line[up].gap_to(&line[down], tiles).filter(|_| is_facing);
            let cost = if gap.is_some() { 64 } else { 1 };
            budget.spend(cost).map_err(|it| it.in_tile(tiles[line[own].tile].name))?;
            pairs.extend(gap.map(|gap| (gap, pair)));
        }
    }
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    Ok(pairs.into_iter().map(|(_, pair)| pair).collect())
}

impl Link {
    /// Bends the higher floor down to the lower, if they differ by more than `tolerance`. Detour
    /// links floors that are further apart than the climb, and a world would not.
    pub fn level(
        &self,
        floors: &mut [Floor],
        tolerance: f64,
        budget: &mut Budget,
    ) -> Result<(), ImportError> {
        let (along, across) = (self.along, 2 - self.along);
        let pair = self.edges.map(|id| &floors[id.floor]);
        let start = pair[0].ring[self.edges[0].edge];
        let is_on_line = |at: &DVec3| (at[across] - start[across]).abs() < 0.25;
        let corners = pair.iter().flat_map(|floor| &floor.faces).flat_map(|face| face.corners);
        let bends = corners.filter(is_on_line).map(|at| at[along].round());
        let mut stops = Vec::from_iter(bends.map(|at| at.clamp(self.range[0], self.range[1])));
        stops.extend(self.range);
        stops.sort_by(f64::total_cmp);
        stops.dedup();
        budget.spend(stops.len() * (pair[0].faces.len() + pair[1].faces.len()))?;
        let heights = Vec::from_iter(stops.iter().map(|&stop| {
            let mut at = start;
            at[along] = stop;
            pair.map(|floor| floor.nearest(at).y)
        }));
        for (own, inward) in [(0, -1.0), (1, 1.0)] {
            if heights.iter().all(|pair| pair[own] - pair[1 - own] <= tolerance) {
                continue;
            }
            let floor = &mut floors[self.edges[own].floor];
            let depth = |at: DVec3| inward * (at[across] - start[across]);
            for face in std::mem::take(&mut floor.faces) {
                let strip = clip(&face.corners, |at| RAMP - depth(at));
                let between = |[low, high]: [f64; 2]| {
                    clip(&clip(&strip, |at| at[along] - low), |at| high - at[along])
                };
                if Face::fan(&between(self.range), true).next().is_none() {
                    floor.faces.push(face);
                    continue;
                }
                let inner = clip(&face.corners, |at| depth(at) - RAMP);
                let before = clip(&strip, |at| self.range[0] - at[along]);
                let after = clip(&strip, |at| at[along] - self.range[1]);
                for rest in [inner, before, after] {
                    floor.faces.extend(Face::fan(&rest, face.is_ramp));
                }
                for (ends, heights) in stops.windows(2).zip(heights.windows(2)) {
                    let [first, last] = [heights[0], heights[1]].map(|[a, b]| a.min(b));
                    let mut piece = between([ends[0], ends[1]]);
                    for at in piece.iter_mut().filter(|at| is_on_line(at)) {
                        let share = ((at[along] - ends[0]) / (ends[1] - ends[0])).clamp(0.0, 1.0);
                        at.y = first + (last - first) * share;
                        floor.bounds[0].y = floor.bounds[0].y.min(at.y);
                    }
                    floor.faces.extend(Face::fan(&piece, true));
                }
            }
        }
        Ok(())
    }
}
