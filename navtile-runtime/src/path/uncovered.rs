//! Sums up where the latest changes have uncovered floor, and whether that may have opened a
//! passage. Neither depends on a path, so all the followers that share a query share this work.

use glam::DVec3;
use navtile_core::Fine;
use navtile_core::geometry::{closest_on_segment, cross};

use crate::filter::Filter;
use crate::graph::{Change, ChangeKind, FilteredGraph};

/// Rounding can widen a gap between two walls by up to this many sub-steps.
const ROUNDING: f64 = 3.0 * Fine::PER_STEP as f64;

/// A path keeps this many moves away from a moving obstacle, unless that is a small one.
const BERTH_IN_MOVES: f64 = 12.0;

/// Comparing more walls than this with each other would cost more than the searches that it spares.
const MAX_WALLS: usize = 256;

/// The lowest and the highest corner of a box, in sub-steps.
pub type Bounds = [Fine; 2];

pub fn distance(point: Fine, [low, high]: Bounds) -> f64 {
    point.distance(point.upper(low).lower(high))
}

pub fn grown([low, high]: Bounds, by: i64) -> Bounds {
    [low - Fine::new(by, by), high + Fine::new(by, by)]
}

fn overlap(a: Bounds, b: Bounds) -> bool {
    let (low, high) = (a[0].upper(b[0]), a[1].lower(b[1]));
    low.x <= high.x && low.z <= high.z
}

/// What may have opened in a patch.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Passage {
    None,
    /// A gap that spares at most the way round the patch.
    Local,
    /// A gap that may join any two places.
    Through,
}

/// A box in which floor has been uncovered.
#[derive(Clone, Copy)]
pub struct Patch {
    pub bounds: Bounds,
    /// How far its obstacles have moved in all, in sub-steps. It is infinite if one has gone.
    pub moved: f64,
    /// This is found when it is first asked for.
    passage: Option<Passage>,
}

/// The patches between two revisions, for one filter.
#[derive(Clone, Default)]
pub struct Uncovered {
    revisions: Option<[u64; 2]>,
    filter: Filter,
    patches: Vec<Patch>,
    /// The patches that the sweep has not yet passed.
    active: Vec<Patch>,
    walls: Vec<Wall>,
}

/// A wall that meets a patch, with the floor on its left.
#[derive(Clone, Copy)]
struct Wall {
    ends: [Fine; 2],
    positions: [DVec3; 2],
    /// Walls that belong together have the same number.
    group: usize,
    /// Whether the wall that goes on from it lies outside the patch.
    leads_out: bool,
}

impl Uncovered {
    /// Finds the patches of the `changes` since `revision`, unless it has them already.
    pub fn collect(
        &mut self,
        graph: FilteredGraph,
        revision: u64,
        changes: impl Iterator<Item = Change>,
    ) {
        let revisions = Some([revision, graph.revision]);
        if self.revisions == revisions && self.filter == *graph.filter {
            return;
        }
        self.revisions = revisions;
        self.filter.clone_from(graph.filter);
        self.patches.clear();
        self.patches.extend(changes.filter_map(|change| Patch::of(graph, change)));
        self.merge();
    }

    /// Whether it was last collected for this filter.
    pub fn is_for(&self, filter: &Filter) -> bool {
        self.filter == *filter
    }

    pub fn patches(&self) -> &[Patch] {
        &self.patches
    }

    /// Makes one of the patches that touch, because each of them alone might leave a door shut.
    fn merge(&mut self) {
        let Self { patches, active, .. } = self;
        patches.sort_unstable_by_key(|patch| (patch.bounds, patch.moved.to_bits()));
        let mut finished = 0;
        for index in 0..patches.len() {
            let mut patch = patches[index];
            let sweep = patch.bounds[0].x;
            for passed in active.extract_if(.., |it| it.bounds[1].x < sweep) {
                patches[finished] = passed;
                finished += 1;
            }
            while let Some(at) = active.iter().position(|it| overlap(it.bounds, patch.bounds)) {
                let Patch { bounds: [low, high], moved, .. } = active.swap_remove(at);
                patch.bounds = [patch.bounds[0].lower(low), patch.bounds[1].upper(high)];
                patch.moved += moved;
            }
            active.push(patch);
        }
        patches.truncate(finished);
        patches.append(active);
    }

    /// What may have opened in the patch with this index.
    pub fn passage(&mut self, graph: FilteredGraph, index: usize) -> Passage {
        let Patch { bounds, moved, ref mut passage } = self.patches[index];
        *passage.get_or_insert_with(|| find_passage(graph, bounds, moved, &mut self.walls))
    }
}

impl Patch {
    pub fn distance(&self, point: Fine) -> f64 {
        distance(point, self.bounds)
    }

    pub fn contains(&self, point: Fine) -> bool {
        overlap([point; 2], self.bounds)
    }

    /// How far to keep from its obstacles, so that a path stays clear of their next few moves.
    pub fn berth(&self) -> f64 {
        let size = self.bounds[1] - self.bounds[0];
        (BERTH_IN_MOVES * self.moved).min(size.x.min(size.z) as f64 / 3.0)
    }

    /// The most by which its moves and that berth can lengthen a path that keeps to its side.
    pub fn max_detour(&self) -> f64 {
        2.0 * (self.moved + self.berth() + ROUNDING)
    }

    fn of(graph: FilteredGraph, Change { kind, points }: Change) -> Option<Self> {
        let opens_paint = |area, is_added| match is_added {
            true => graph.filter.allows(area) && has_excluded_base(graph, points),
            false => !graph.filter.allows(area),
        };
        let moved = match kind {
            ChangeKind::Uncovered { moved } => f64::from(moved),
            ChangeKind::Painted { area, is_added } if opens_paint(area, is_added) => f64::INFINITY,
            ChangeKind::Door(switch) if switch.opens_for(graph.filter) => f64::INFINITY,
            _ => return None,
        };
        Some(Self { bounds: grown(points, 2 * Fine::PER_STEP), moved, passage: None })
    }
}

/// Looks for a gap in a box that could have been shut before its obstacles `moved`.
///
/// Such a gap is now no wider than the move. It lies between two separate chains of walls, since
/// a gap between the walls of one chain only leads into a bay. It can change the way between places
/// outside the box only if it is part of a barrier that leaves the box at both ends.
fn find_passage(
    graph: FilteredGraph,
    bounds: Bounds,
    moved: f64,
    walls: &mut Vec<Wall>,
) -> Passage {
    list_walls(graph, bounds, walls);
    if walls.len() > MAX_WALLS || has_link_end(graph, bounds) {
        return Passage::Through;
    }
    let count = walls.len();
    let pairs = || (0..count).flat_map(|a| (0..count).map(move |b| (a, b)));
    for (a, b) in pairs() {
        if walls[a].ends[1] == walls[b].ends[0]
            && graph.is_same_storey(walls[a].positions[1], walls[b].positions[0])
        {
            walls[a].leads_out = false;
            join(walls, [a, b]);
        }
    }
    let mut passage = Passage::None;
    for (a, b) in pairs() {
        if walls[a].group != walls[b].group && walls[a].faces(graph, &walls[b], moved + ROUNDING) {
            let leads_out =
                |own: &Wall| walls.iter().any(|it| it.group == own.group && it.leads_out);
            if leads_out(&walls[a]) && leads_out(&walls[b]) {
                return Passage::Through;
            }
            passage = Passage::Local;
            join(walls, [a, b]);
        }
    }
    passage
}

/// Puts the groups of two walls together.
fn join(walls: &mut [Wall], pair: [usize; 2]) {
    let [kept, dropped] = pair.map(|index| walls[index].group);
    walls.iter_mut().filter(|wall| wall.group == dropped).for_each(|wall| wall.group = kept);
}

impl Wall {
    /// Whether an end of `other` is in front of it, on its storey and within `gap` sub-steps.
    fn faces(&self, graph: FilteredGraph, other: &Self, gap: f64) -> bool {
        let [from, to] = self.ends;
        // The floor in the gap may slope.
        let rise = graph.settings.agent().climb + 2.0 * graph.settings.length_to_world(gap);
        other.ends.into_iter().zip(other.positions).any(|(end, position)| {
            let (along, offset) = closest_on_segment(self.ends.map(Fine::as_dvec2), end.as_dvec2());
            let nearest = self.positions[0].lerp(self.positions[1], along);
            cross(to - from, end - from) >= 0
                && offset.length() <= gap
                && (nearest.y - position.y).abs() <= rise
        })
    }
}

/// Lists the walls of the allowed floor that meet a box, each in a group of its own.
fn list_walls(graph: FilteredGraph, bounds @ [low, high]: Bounds, walls: &mut Vec<Wall>) {
    let corners = [low, Fine::new(high.x, low.z), high, Fine::new(low.x, high.z)];
    walls.clear();
    graph.tiles.for_each_in(graph.tiles_meeting(low, high), |_, loaded| {
        let polygons = graph
            .polygons(loaded)
            .filter(|it| overlap(it.stored.bounds.map(|at| it.point(at)), bounds));
        for polygon in polygons.filter(|it| graph.allows(it)) {
            graph.walls_of(&polygon, |ends| {
                let ends @ [from, to] = ends.map(|end| polygon.point(end));
                let sides = corners.map(|corner| cross(to - from, corner - from) > 0);
                if overlap([from.lower(to), from.upper(to)], bounds) && sides != [sides[0]; 4] {
                    let positions = ends.map(|end| graph.position(&polygon, end));
                    walls.push(Wall { ends, positions, group: walls.len(), leads_out: true });
                }
            });
        }
    });
}

/// Whether an off-mesh link may be attached within a box.
fn has_link_end(graph: FilteredGraph, bounds @ [low, high]: Bounds) -> bool {
    let mut has_end = false;
    graph.tiles.for_each_in(graph.tiles_meeting(low, high), |coord, _| {
        let mut ends = graph.off_mesh.near(coord).iter().flat_map(|link| link.points);
        has_end |= ends.any(|end| distance(end, bounds) <= graph.snap_margin());
    });
    has_end
}

/// Whether the tiles under a box were baked with an excluded area, which paint would replace.
fn has_excluded_base(graph: FilteredGraph, [low, high]: Bounds) -> bool {
    let mut is_excluded = false;
    graph.tiles.for_each_in(graph.tiles_meeting(low, high), |_, loaded| {
        is_excluded |= loaded.base().areas().iter().any(|area| !graph.filter.allows(area));
    });
    is_excluded
}
