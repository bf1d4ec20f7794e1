//! Straight moves along the floor: rays, which stop at a wall, and slides, which follow it.

use std::fmt;

use glam::DVec3;
use navtile_core::{Exit, Fine, Position};

use super::Query;
use crate::error::MeshError;
use crate::graph::{FilteredGraph, PolygonId, PolygonIndex, PolygonView, TileGraph};
use crate::snapshot::Snapshot;
use crate::spatial::{Containment, End, Location, WallHit};

/// What a ray met.
#[derive(Clone, Copy)]
pub struct Ray<'a> {
    /// How much of the segment is clear, from 0 to 1.
    pub share: f64,
    /// What stopped it.
    pub hit: Option<Hit>,
    /// The polygons that it crossed, from the start's to the end's.
    pub polygons: &'a [PolygonId],
    graph: &'a TileGraph,
    last: PolygonIndex,
    target: Fine,
    wall: Option<WallHit>,
}

impl Ray<'_> {
    /// Where it ended, on the floor: at the wall, or else at the target. A test of sight has no
    /// need of this, so it is worked out on request.
    pub fn end(&self) -> Location {
        let polygon = self.graph.polygon(self.last);
        let point = self.wall.map_or(self.target, |it| polygon.point_on_edge(it.edge, it.along));
        self.graph.location(&polygon, point)
    }
}

impl fmt::Debug for Ray<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { share, hit, polygons, .. } = self;
        let mut f = f.debug_struct("Ray");
        f.field("share", share).field("hit", hit).field("polygons", polygons);
        f.finish_non_exhaustive()
    }
}

/// Where a slide ended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Slide<'a> {
    /// The target, if nothing was in the way.
    pub end: Location,
    /// The last wall that it met.
    pub hit: Option<Hit>,
    /// The polygons that it crossed, from the start's to the end's.
    pub polygons: &'a [PolygonId],
}

/// What a ray or a slide ran into.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// Of unit length, away from the wall. It is vertical if the target is on another storey.
    pub normal: DVec3,
    /// Whether the wall is only the border of a tile that is not loaded.
    pub needs_tile: bool,
}

impl Hit {
    #[inline(always)]
    fn of(graph: &TileGraph, polygon: &PolygonView, wall: WallHit) -> Self {
        let inward = polygon.edge_vector(wall.edge).as_dvec2().perp().normalize();
        let needs_tile = match polygon.edges[wall.edge].exit() {
            Exit::Portal(side) => graph.is_unloaded(polygon.index.coord.neighbour(side)),
            _ => false,
        };
        Self { normal: DVec3::new(inward.x, 0.0, inward.y), needs_tile }
    }

    /// What parts the end of a ray, which is on `polygon`, from where its target snaps.
    #[inline(always)]
    fn of_storey(
        graph: FilteredGraph,
        polygon: &PolygonView,
        (target, point): (DVec3, Fine),
    ) -> Result<Option<Self>, MeshError> {
        let floor = graph.settings.height_to_world(polygon.height(point));
        let has_arrived = graph.stands_on(target.y, floor)
            || graph.snaps_to(target, polygon.index, point, floor)?;
        Ok((!has_arrived)
            .then(|| Self { normal: DVec3::Y * (floor - target.y).signum(), needs_tile: false }))
    }
}

impl Query {
    /// Goes straight from `from` towards `to`, along the floor, as far as the first wall. Gives
    /// nothing if `from` is off the mesh.
    ///
    /// It is clear only if it ends where `to` [snaps](Snapshot::locate). One that ends under or over
    /// that place has a share of 1, and a hit with a vertical normal.
    pub fn raycast<'a>(
        &'a mut self,
        mesh: &'a Snapshot,
        from: impl Into<End>,
        to: impl Into<Position>,
    ) -> Result<Option<Ray<'a>>, MeshError> {
        let (graph, to) = (&mesh.graph, to.into().0);
        let Some((polygon, segment @ [start, target])) = self.ray_start(graph, &from.into(), to)?
        else {
            return Ok(None);
        };
        let filtered = graph.filtered(&self.filter);
        let (polygon, wall) = filtered.cast(polygon, segment, &mut self.polygons);
        let (share, hit) = match wall {
            Some(wall @ WallHit { edge, along }) => {
                let (heading, run) =
                    ((target - start).as_dvec2(), polygon.edge_vector(edge).as_dvec2());
                let gone =
                    (polygon.point(polygon.edges[edge].from) - start).as_dvec2() + run * along;
                let share = gone.dot(heading) / heading.length_squared();
                (share.clamp(0.0, 1.0), Some(Hit::of(graph, &polygon, wall)))
            }
            None => (1.0, Hit::of_storey(filtered, &polygon, (to, target))?),
        };
        Ok(Some(Ray {
            share,
            hit,
            polygons: &self.polygons,
            graph,
            last: polygon.index,
            target,
            wall,
        }))
    }

    /// Moves from `from` towards `to` as a character does: at a wall, what is left of the move goes
    /// along it. The end is always on the mesh, and the walk there no longer than the move. Gives
    /// nothing if `from` is off the mesh.
    #[inline]
    pub fn slide(
        &mut self,
        mesh: &Snapshot,
        from: impl Into<End>,
        to: impl Into<Position>,
    ) -> Result<Option<Slide<'_>>, MeshError> {
        let (graph, to) = (&mesh.graph, to.into().0);
        let Some((polygon, segment)) = self.ray_start(graph, &from.into(), to)? else {
            return Ok(None);
        };
        // Most steps stay inside one polygon, which is convex.
        if polygon.containment(segment[1]) == Containment::Inside {
            let mut end = graph.location(&polygon, segment[1]);
            end.is_inside = true;
            return Ok(Some(Slide { end, hit: None, polygons: &self.polygons }));
        }
        let Self { filter, polygons, containing, .. } = self;
        let (end, wall) =
            graph.filtered(filter).slide(polygon.index, segment, polygons, containing);
        let hit = wall.map(|(polygon, wall)| Hit::of(graph, &polygon, wall));
        Ok(Some(Slide { end, hit, polygons: &self.polygons }))
    }

    /// Where a slide from `at` towards the point `to` ends.
    pub(crate) fn slide_on(&mut self, graph: FilteredGraph, at: &Location, to: Fine) -> Location {
        let Self { polygons, containing, .. } = self;
        let mut first = graph.polygon(at.polygon().index);
        if !(at.is_inside || first.contains_heading(at.point, to - at.point)) {
            // The fan does not lead through a pinch, as the polygons that contain the point would.
            graph.fan(&first, at.point, containing);
            first = graph.ray_start(containing, [at.point, to]);
        }
        polygons.clear();
        graph.slide(first.index, [at.point, to], polygons, containing).0
    }

    /// The polygon that a move starts on, and its ends in plan.
    #[inline(always)]
    fn ray_start<'a>(
        &mut self,
        graph: &'a TileGraph,
        from: &End,
        to: DVec3,
    ) -> Result<Option<(PolygonView<'a>, [Fine; 2])>, MeshError> {
        let to = graph.plan(to)?;
        let own = match from {
            End::Location(at) => {
                let polygon = graph.resolve(at.polygon())?;
                let is_its_own = (at.is_inside
                    || polygon.contains_heading(at.point, to - at.point))
                    && graph.filtered(self.filter()).allows(&polygon);
                is_its_own.then_some((polygon, at.point))
            }
            End::Position(_) => None,
        };
        let (polygon, start) = match own {
            Some(own) => own,
            None => {
                let Some(Location { point, .. }) = self.locate_start(graph, *from)? else {
                    return Ok(None);
                };
                let first = graph.filtered(&self.filter).ray_start(&self.containing, [point, to]);
                (graph.polygon(first.index), point)
            }
        };
        self.polygons.clear();
        self.polygons.push(polygon.id());
        Ok(Some((polygon, [start, to])))
    }
}
