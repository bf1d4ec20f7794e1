//! Turns overlapping rings into the boundaries between areas, inside one square window.
//!
//! Baking and carving both come through here. The result depends on the set of edges alone, and
//! two windows that meet agree along their border, because each rounds the unclipped edges.

mod baked;
mod cache;
mod cover;
mod ground;
mod label;
mod pixel;
mod snap;

pub(crate) use cache::Cache;
pub(crate) use cover::Cover;
pub(crate) use ground::{Ground, GroundTable};

use crate::geometry::ring_edges;
use crate::tile::keys::to_vertex;
use crate::{Area, AreaSet, Fine, Point, Vertex};

/// What the inside of a ring means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Floor of this area. Where floors overlap, the highest area wins.
    Floor(Area),
    /// Floor of this area in a baked layer. Such floors share their borders and do not overlap.
    Baked(Area),
    /// An area that baked floor has under its highest one.
    Hidden(Area),
    /// Gives floor this area in place of its own. Floor under several paints has all their areas.
    Paint(Area),
    /// Gives floor this area unless it has a higher one. It makes no floor itself.
    Terrain(Area),
    /// Puts floor under the tile's door with this number, and leaves its areas alone.
    Door(u32),
    /// Floor whose areas are decided later, wherever there is no other floor.
    Sliver,
    /// Takes floor away.
    Block,
}

/// A straight stretch between two different labels. `None` is no floor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Boundary<L = Area> {
    /// The lesser end.
    pub from: Point,
    /// The greater end.
    pub to: Point,
    /// The label on the left, looking from `from` to `to`.
    pub left: Option<L>,
    /// The label on the right.
    pub right: Option<L>,
}

/// The labelled plan of a window. Boundaries meet only at their ends.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outline<L = Area> {
    /// Sorted by `from`, then `to`. None runs along the window's border.
    pub boundaries: Vec<Boundary<L>>,
    /// The label of the whole window when there are no boundaries.
    pub fill: Option<L>,
}

/// How an edge may bend.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Rounding {
    /// Through every hot pixel that it meets.
    Nearest,
    /// Only towards its ring's inside. Its ends are lattice points of the window.
    Inward,
    /// Not at all. Its ends are lattice points of the window, and no rounded edge crosses it.
    Fixed,
}

/// An edge in sub-steps, lesser end first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct InputEdge {
    from: [i32; 2],
    to: [i32; 2],
    /// An index into the roles.
    channel: u32,
    /// 1 if its ring runs from `from` to `to`, else -1.
    delta: i32,
    rounding: Rounding,
}

impl InputEdge {
    #[inline]
    fn ends(&self) -> [Fine; 2] {
        [self.from, self.to].map(|[x, z]| Fine::new(x.into(), z.into()))
    }
}

/// Collects rings and resolves them to an [`Outline`]. Reuse it to keep its memory.
#[derive(Clone, Debug, Default)]
pub struct Overlay {
    size: i32,
    roles: Vec<Role>,
    segments: Vec<InputEdge>,
    /// How many of the segments are baked. They come first.
    baked_count: usize,
    held: baked::HeldEdges,
    cache: Cache,
    snapper: snap::Snapper,
    sweep: label::Sweep,
    outline: Outline,
    grounds: Outline<Ground>,
}

impl Overlay {
    /// The greatest magnitude of a coordinate, in sub-steps from the window's origin.
    pub const REACH: i64 = 1 << 29;

    /// Starts afresh on the window from `(0, 0)` to `(size, size)` steps.
    ///
    /// # Panics
    /// If `size` is not from 2 to 65,535.
    pub fn begin(&mut self, size: i32) {
        assert!((2..=0xffff).contains(&size), "a window is from 2 to 65,535 steps wide");
        self.size = size;
        self.roles.clear();
        self.segments.clear();
        self.baked_count = 0;
        self.held.clear();
    }

    /// Adds one edge of a closed ring, whose inside is on the edge's left.
    ///
    /// Edges wholly left of, right of or above the window may be left out. Those below it count
    /// only through their extent in x.
    ///
    /// # Panics
    /// If a coordinate is beyond [`Self::REACH`].
    #[inline]
    pub fn add_edge(&mut self, role: Role, from: Fine, to: Fine) {
        let channel = self.channel(role);
        self.push(channel, from, to);
    }

    /// Adds an edge of a baked layer: a wall, or else a border between two areas. Rounding adds no
    /// floor beyond a wall. Baked edges do not cross each other, and come before all other edges.
    #[inline]
    fn add_baked_edge(&mut self, role: Role, [from, to]: [Vertex; 2], is_wall: bool) {
        debug_assert_eq!(self.baked_count, self.segments.len());
        self.add_edge(role, from.into(), to.into());
        if from.x != to.x && from.z != to.z {
            self.segments[self.baked_count].rounding = Rounding::Fixed;
            let released = if is_wall { Rounding::Inward } else { Rounding::Nearest };
            self.held.hold(self.baked_count, released);
        }
        self.baked_count += 1;
    }

    /// Adds an edge for each area of baked floor: `area`, and the `hidden` ones under it.
    #[inline]
    pub(crate) fn add_floor_edge(
        &mut self,
        area: Area,
        hidden: AreaSet,
        ends: [Vertex; 2],
        is_wall: bool,
    ) {
        self.add_baked_edge(Role::Baked(area), ends, is_wall);
        if !hidden.is_empty() {
            hidden.iter().for_each(|area| self.add_baked_edge(Role::Hidden(area), ends, is_wall));
        }
    }

    /// Adds the floor that was resolved with `cache` as baked floor.
    pub(crate) fn add_baked_outline(&mut self, outline: &Outline<Ground>, cache: &Cache) {
        floor_edges(outline, cache, |ground, ends, is_wall| {
            let Some(marks) = cache.grounds.marks(ground) else {
                return self.add_floor_edge(ground.area, AreaSet::EMPTY, ends, is_wall);
            };
            self.add_floor_edge(ground.area, marks.hidden, ends, is_wall);
            for &door in &marks.doors {
                self.add_baked_edge(Role::Door(door), ends, is_wall);
            }
        });
    }

    /// As [`Self::add_baked_outline`], but adds just the walls, all in one role.
    pub(crate) fn add_baked_walls(&mut self, role: Role, outline: &Outline<Ground>, cache: &Cache) {
        floor_edges(outline, cache, |_, ends, is_wall| {
            if is_wall {
                self.add_baked_edge(role, ends, true);
            }
        });
    }

    /// Whether an edge inside this box could bend a slanted edge that has been added.
    pub(crate) fn has_slant_near(&self, [low, high]: [Fine; 2]) -> bool {
        // A hot pixel is within half a step of its cause, and a wall bends by under two.
        let margin = Fine::new(3 * Fine::PER_STEP, 3 * Fine::PER_STEP);
        let (low, high) = (low - margin, high + margin);
        self.segments.iter().map(InputEdge::ends).any(|[from, to]| {
            (from.x != to.x)
                & (from.z != to.z)
                & (from.x <= high.x)
                & (to.x >= low.x)
                & (from.z.min(to.z) <= high.z)
                & (from.z.max(to.z) >= low.z)
        })
    }

    /// Adds every edge of a ring: counter-clockwise round its inside, or clockwise for a hole.
    pub fn add_ring(&mut self, role: Role, ring: &[Fine]) {
        let channel = self.channel(role);
        ring_edges(ring).for_each(|(from, to)| self.push(channel, from, to));
    }

    /// Rounds the edges to the lattice and keeps those that part different labels.
    pub fn resolve(&mut self) -> &Outline {
        let mut cache = std::mem::take(&mut self.cache);
        cache.forget();
        self.round_and_label(&mut cache);
        self.sweep.join(&cache.pieces, cache.corner, |ground| ground.area, &mut self.outline);
        self.cache = cache;
        &self.outline
    }

    /// As [`Self::resolve`], but works only round the edges that differ from those in `cache`,
    /// and tells apart all the sets of paints and doors. No edge of a ring may have been left out.
    pub(crate) fn resolve_after(&mut self, cache: &mut Cache) -> &Outline<Ground> {
        self.round_and_label(cache);
        self.sweep.join(&cache.pieces, cache.corner, |ground| ground, &mut self.grounds);
        &self.grounds
    }

    /// Brings `cache` up to date.
    fn round_and_label(&mut self, cache: &mut Cache) {
        self.held.release_crossed(&mut self.segments, self.baked_count);
        let dirty = cache.update(self.size, &self.roles, &self.segments);
        self.snapper.snap_round(dirty, cache);
        cache.corner = self.sweep.label(&self.snapper, dirty, cache);
    }

    #[inline]
    fn channel(&mut self, role: Role) -> u32 {
        self.roles.iter().rposition(|&known| known == role).unwrap_or_else(|| {
            self.roles.push(role);
            self.roles.len() - 1
        }) as u32
    }

    #[inline]
    fn push(&mut self, channel: u32, from: Fine, to: Fine) {
        let (low, high) = (from.lower(to), from.upper(to));
        assert!(low.x.min(low.z) >= -Self::REACH && high.x.max(high.z) <= Self::REACH);
        // Numbers that sort as the ends do, and compare without a branch.
        let [start, end] = [from, to].map(|point| (point.x << 32) + point.z);
        if start != end {
            let (from, to, delta) = if start < end { (from, to, 1) } else { (to, from, -1) };
            let [from, to] = [from, to].map(|point| [point.x as i32, point.z as i32]);
            self.segments.push(InputEdge { from, to, channel, delta, rounding: Rounding::Nearest });
        }
    }
}

/// Visits the edges of an outline that was resolved with `cache`, each with the floor on its left
/// and whether it is a wall. Of the window's border, only the bottom counts towards windings.
fn floor_edges(
    outline: &Outline<Ground>,
    cache: &Cache,
    mut each: impl FnMut(Ground, [Vertex; 2], bool),
) {
    let bottom_end = to_vertex(Point::new(cache.size, 0));
    if let Some(ground) = cache.corner {
        each(ground, [Vertex::default(), bottom_end], true);
    }
    for &Boundary { from, to, left, right } in &outline.boundaries {
        let [from, to] = [from, to].map(to_vertex);
        for (from, to, ground) in [(from, to, left), (to, from, right)] {
            let Some(ground) = ground else { continue };
            each(ground, [from, to], left.is_none() || right.is_none());
            // The floor runs along the bottom from where one of its edges arrives, until one leaves.
            for (at, ends) in [(to, [to, bottom_end]), (from, [bottom_end, from])] {
                if at.z == 0 && at.x > 0 && at != bottom_end {
                    each(ground, ends, true);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests;
