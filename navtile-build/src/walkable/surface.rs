//! Welds the triangles of a ready navmesh on the lattice, and finds which of their sides are
//! joined.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use navtile_core::geometry::{cross, dot, normal};
use navtile_core::{Area, DVec2, DVec3, Fine, RangeError, Settings};

use crate::Triangles;
use crate::outlines::{Corners, Segment};

/// Points that are this many sub-steps apart in plan, or less, are at one place.
pub(crate) const WELD: i64 = Fine::PER_STEP / 16;

/// A place in world sub-steps, and a fine height.
pub(crate) type Position = (Fine, i64);

/// A counter-clockwise triangle with some area in plan.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Facet {
    /// The least corner comes first, so that equal facets compare equal.
    pub corners: [Position; 3],
    pub area: Area,
}

impl Facet {
    pub fn edges(&self) -> [Segment; 3] {
        [0, 1, 2].map(|k| Segment::new(self.corners[k].0, self.corners[(k + 1) % 3].0))
    }
}

/// A facet's edge, or the part of it between T-junctions.
#[derive(Clone, Copy)]
pub(crate) struct FacetSide {
    pub facet: u32,
    pub line: Segment,
    /// The fine heights of its ends.
    pub heights: [i64; 2],
}

impl FacetSide {
    /// The fine height at the place on its line that is nearest to `point`.
    pub fn height_near(&self, point: Fine) -> i64 {
        let way = self.line.direction();
        let share = dot(way, point - self.line.from).clamp(0, dot(way, way));
        let rise = i128::from(self.heights[1] - self.heights[0]) * share / dot(way, way);
        self.heights[0] + rise as i64
    }

    /// How far apart in height it is from a side that runs the other way, at the worse end.
    pub fn step_to(&self, other: &Self) -> i64 {
        (self.heights[0] - other.heights[1]).abs().max((self.heights[1] - other.heights[0]).abs())
    }
}

/// The welded triangles and their joins. Nothing in it depends on the order or the winding of the
/// input.
pub(crate) struct WeldedMesh {
    /// [`Self::new`] sorts them.
    pub facets: Vec<Facet>,
    /// Sorted by facet.
    pub sides: Vec<FacetSide>,
    /// Each pair of joined sides, both ways round, sorted.
    pub joins: Vec<[u32; 2]>,
    /// In fine heights.
    pub climb: i64,
}

impl WeldedMesh {
    pub fn new(triangles: &Triangles, settings: &Settings) -> Result<Self, RangeError> {
        let facets = facets(triangles, settings)?;
        let sides = facets.iter().zip(0..).flat_map(|(facet, index)| {
            let heights = |k: usize| [k, (k + 1) % 3].map(|k| facet.corners[k].1);
            let lines = facet.edges();
            [0, 1, 2].map(|k| FacetSide { facet: index, line: lines[k], heights: heights(k) })
        });
        let (sides, climb) = (sides.collect(), settings.height_to_fine(settings.agent().climb));
        let mut surface = Self { facets, sides, joins: Vec::new(), climb };
        surface.join();
        surface.cut_at_junctions();
        surface.join();
        Ok(surface)
    }

    /// The indices of a facet's sides.
    pub fn sides_of(&self, facet: u32) -> std::ops::Range<usize> {
        let start = self.sides.partition_point(|side| side.facet < facet);
        start..start + self.sides[start..].iter().take_while(|side| side.facet == facet).count()
    }

    /// The side that the agent can step to from one. There is none at a wall.
    pub fn across(&self, side: usize) -> Option<&FacetSide> {
        let index = self.joins.binary_search_by_key(&side, |join| join[0] as usize).ok()?;
        Some(&self.sides[self.joins[index][1] as usize])
    }

    pub fn is_wall(&self, side: usize) -> bool {
        self.across(side).is_none()
    }

    /// Joins each side to at most one that runs back along it within the climb, from the top down.
    fn join(&mut self) {
        let line = |&index: &u32| self.sides[index as usize].line;
        let both_ways = |index: &u32| line(index).min(line(index).reversed());
        let mut order: Vec<_> = (0..self.sides.len() as u32).collect();
        order.sort_by_cached_key(|index| {
            let side = &self.sides[*index as usize];
            // Of two sides at one height, the upper is the one whose facet rises more steeply.
            let height = (side.heights[0] + side.heights[1], self.rise_from(side));
            (both_ways(index), Reverse(height))
        });
        let (mut joins, mut waiting) = (Vec::new(), Vec::new());
        for stack in order.chunk_by(|a, b| both_ways(a) == both_ways(b)) {
            waiting.clear();
            for &own in stack {
                let fits = |other: &u32| {
                    let step = self.sides[own as usize].step_to(&self.sides[*other as usize]);
                    line(other) != line(&own) && step <= self.climb
                };
                match waiting.iter().position(fits).map(|index| waiting.remove(index)) {
                    Some(other) => joins.extend([[own, other], [other, own]]),
                    None => waiting.push(own),
                }
            }
        }
        joins.sort_unstable();
        self.joins = joins;
    }

    /// How many fine heights a side's facet rises in the first step away from it.
    fn rise_from(&self, side: &FacetSide) -> i64 {
        let corners = self.facets[side.facet as usize].corners;
        let up = normal(corners.map(|(at, y)| DVec3::new(at.x as f64, y as f64, at.z as f64)));
        let inward = side.line.direction().as_dvec2().normalize().perp();
        (-DVec2::new(up.x, up.z).dot(inward) / up.y * Fine::PER_STEP as f64) as i64
    }

    /// Cuts each side where a wall ends on it, so that the two sides of a T-junction match.
    fn cut_at_junctions(&mut self) {
        let walls =
            (0..self.sides.len()).filter(|&side| self.is_wall(side)).map(|side| self.sides[side]);
        let mut ends: Vec<Position> = walls
            .flat_map(|side| [(side.line.from, side.heights[0]), (side.line.to, side.heights[1])])
            .collect();
        ends.sort_unstable();
        let corners = Corners::new(ends.iter().map(|end| end.0), WELD);
        let (mut sides, mut parts) = (Vec::with_capacity(self.sides.len()), Vec::new());
        for (index, side) in self.sides.iter().enumerate() {
            // Sides that are joined must be cut alike.
            let is_level_with = |corner: Fine| {
                self.across(index).into_iter().chain([side]).any(|side| {
                    let y = side.height_near(corner);
                    let below = ends.partition_point(|&end| end < (corner, y - self.climb));
                    ends.get(below).is_some_and(|&end| end <= (corner, y + self.climb))
                })
            };
            corners.weld(side.line, is_level_with, &mut parts);
            sides.extend(parts.drain(..).map(|line| FacetSide {
                line,
                heights: [line.from, line.to].map(|end| side.height_near(end)),
                ..*side
            }));
        }
        self.sides = sides;
    }
}

/// Welds the triangles, and keeps one copy of each that has area in plan.
fn facets(triangles: &Triangles, settings: &Settings) -> Result<Vec<Facet>, RangeError> {
    let mut loose = Vec::with_capacity(3 * triangles.len());
    for corner in super::all_corners(triangles).flatten() {
        let plan = settings.to_fine(DVec2::new(corner.x, corner.z))?;
        loose.push((plan, settings.height_to_fine(corner.y)));
    }
    let places = weld(loose.iter().map(|spot| spot.0).collect());
    let welded = |(at, y): Position| (places[places.partition_point(|place| place[0] < at)][1], y);
    let turn = |[a, b, c]: [Position; 3]| cross(b.0 - a.0, c.0 - a.0);
    let mut facets = Vec::with_capacity(triangles.len());
    for (index, given) in loose.chunks_exact(3).enumerate() {
        let given = [given[0], given[1], given[2]];
        let mut corners = given.map(welded);
        let flipped = turn(given).signum() != turn(corners).signum();
        corners.sort_unstable();
        if turn(corners) < 0 {
            corners.swap(1, 2);
        }
        let facet = Facet { corners, area: triangles.area(index) };
        let length = facet.edges().into_iter().map(Segment::extent).max().unwrap_or(0);
        let is_thin = turn(corners) <= i128::from(length * WELD / 2);
        let normal = normal(triangles.corners(index)).abs();
        // Slivers that are upright, or that welding flipped, are left out. The floors on their two
        // sides then meet as a T-junction or a step.
        if turn(corners) > 0 && !(is_thin && (flipped || normal.x.max(normal.z) > 4.0 * normal.y)) {
            facets.push(facet);
        }
    }
    facets.sort_unstable_by_key(|facet| (facet.corners, Reverse(facet.area)));
    facets.dedup_by_key(|facet| facet.corners);
    Ok(facets)
}

/// Each distinct point, sorted, with the point that stands for it and for those near it.
fn weld(mut points: Vec<Fine>) -> Vec<[Fine; 2]> {
    points.sort_unstable();
    points.dedup();
    // Kept points are more than `WELD` apart, so each square of that width holds at most one.
    let mut kept: BTreeMap<[i64; 2], Fine> = BTreeMap::new();
    let stand_in = |point: Fine| {
        let [x, z] = [point.x, point.z].map(|at| at.div_euclid(WELD));
        let around = [x - 1, x].into_iter().flat_map(|x| kept.range([x, z - 1]..=[x, z + 1]));
        let near = around.map(|(_, &at)| at).find(|&at| Segment::new(at, point).extent() <= WELD);
        [point, near.unwrap_or_else(|| *kept.entry([x, z]).or_insert(point))]
    };
    points.into_iter().map(stand_in).collect()
}
