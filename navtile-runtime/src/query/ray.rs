//! Straight moves along the floor: rays, which stop at a wall, and slides, which follow it.

use std::fmt;

use glam::DVec3;
use navtile_core::geometry::dot;
use navtile_core::{Exit, Fine};

use super::{End, Query};
use crate::error::MeshError;
use crate::filter::Filter;
use crate::graph::{Holds, Impact, Location, PolygonId, PolygonView, TileGraph};
use crate::snapshot::Snapshot;

/// What a ray met.
#[derive(Clone, Copy)]
pub struct Ray<'a> {
    /// How much of the way is clear, from 0 to 1.
    pub share: f64,
    /// What stopped it.
    pub hit: Option<Hit>,
    /// The polygons that it crossed, from the start's to the end's.
    pub polygons: &'a [PolygonId],
    mesh: &'a TileGraph,
    target: Fine,
    wall: Option<Impact>,
}

impl Ray<'_> {
    /// Where it ended, on the floor: at the wall, or else at the target. A test of sight has no
    /// need of this, so it is worked out on request.
    pub fn end(&self) -> Location {
        let face = self.mesh.face(self.polygons[self.polygons.len() - 1].place);
        let point = self.wall.map_or(self.target, |it| face.point_on_edge(it.edge, it.along));
        self.mesh.location(&face, point)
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
    #[inline]
    fn of(mesh: &TileGraph, face: &PolygonView, wall: Impact) -> Self {
        let inward = face.run(wall.edge).as_dvec2().perp().normalize();
        let needs_tile = matches!(face.edges[wall.edge].exit(), Exit::Portal(side) if mesh.lacks(face.place.coord.neighbour(side)));
        Self { normal: DVec3::new(inward.x, 0.0, inward.y), needs_tile }
    }

    /// The floor or ceiling between `face` and a target over it, if another storey is nearer to that.
    #[inline]
    fn of_storey(
        mesh: &TileGraph,
        face: &PolygonView,
        (target, point): (DVec3, Fine),
        filter: &Filter,
    ) -> Result<Option<Self>, MeshError> {
        let Fine { x, z } = point - face.origin;
        let margin = x.min(z).min(mesh.settings.fine_span() - x.max(z));
        if face.tile().layers().len() == 1 && margin as f64 > mesh.snap_radius() {
            return Ok(None);
        }
        let (climb, y) = (mesh.settings.agent().climb, mesh.position(face, point).y);
        if (target.y - y).abs() <= climb {
            return Ok(None);
        }
        let storey = mesh.locate(target, filter)?.map(|other| other.position().y);
        let storey = storey.filter(|&other| {
            (other - y).abs() > climb && (other - target.y).abs() < (y - target.y).abs()
        });
        Ok(storey.map(|other| Self { normal: DVec3::Y * (y - other).signum(), needs_tile: false }))
    }
}

impl Query {
    /// Goes straight from `from` towards `to`, along the floor, as far as the first wall. Gives
    /// nothing if `from` is off the mesh.
    ///
    /// The height of `to` counts only where another storey is nearer to it: then the ray has not
    /// arrived, and reports a hit at its end. Where the floor forks, it takes the branch that leads
    /// furthest, and of equals the one that ends nearest that height.
    pub fn raycast<'a>(
        &'a mut self,
        mesh: &'a Snapshot,
        from: impl Into<End>,
        to: impl Into<DVec3>,
    ) -> Result<Option<Ray<'a>>, MeshError> {
        let (mesh, to) = (&mesh.graph, to.into());
        let Some((face, line @ [start, target])) = self.set_off(mesh, from.into(), to)? else {
            return Ok(None);
        };
        let filter = &self.request.search.filter;
        let (face, wall) = mesh.cast(face, line, Some(to.y), filter, &mut self.polygons);
        let (share, hit) = match wall {
            Some(wall @ Impact { edge, along }) => {
                let (heading, run) = ((target - start).as_dvec2(), face.run(edge).as_dvec2());
                let gone = (face.point(face.edges[edge].from) - start).as_dvec2() + run * along;
                let share = gone.dot(heading) / heading.length_squared();
                (share.clamp(0.0, 1.0), Some(Hit::of(mesh, &face, wall)))
            }
            None => (1.0, Hit::of_storey(mesh, &face, (to, target), filter)?),
        };
        Ok(Some(Ray { share, hit, polygons: &self.polygons, mesh, target, wall }))
    }

    /// Moves from `from` towards `to` as a character does: at a wall, what is left of the move goes
    /// along it. The end is always on the mesh, and the way there no longer than the move. Gives
    /// nothing if `from` is off the mesh.
    pub fn slide(
        &mut self,
        mesh: &Snapshot,
        from: impl Into<End>,
        to: impl Into<DVec3>,
    ) -> Result<Option<Slide<'_>>, MeshError> {
        let (mesh, to) = (&mesh.graph, to.into());
        let Some((mut face, mut line)) = self.set_off(mesh, from.into(), to)? else {
            return Ok(None);
        };
        let (push, mut hit) = (line[1] - line[0], None);
        let end = loop {
            let wall;
            (face, wall) =
                mesh.cast(face, line, Some(to.y), &self.request.search.filter, &mut self.polygons);
            let Some(wall @ Impact { edge, along }) = wall else { break line[1] };
            hit = Some(Hit::of(mesh, &face, wall));
            let (run, wanted) =
                (face.run(edge), face.share(edge, (line[1] - face.origin).as_dvec2()));
            // Never against the push, as it would be up the far side of a blunt corner.
            if (wanted - along) * dot(run, push) as f64 <= 0.0 {
                break face.point_on_edge(edge, along);
            }
            if (0.0..=1.0).contains(&wanted) {
                break face.point_on_edge(edge, wanted);
            }
            let ends = face.ends(edge).map(|end| face.point(end));
            let (corner, rest) = (ends[usize::from(wanted > 1.0)], run.as_dvec2() * wanted);
            let target = ends[0] + Fine::round(rest.x, rest.y);
            // Rounding must not send it to and fro.
            if dot(corner - line[0], push) <= 0 || dot(target - corner, push) <= 0 {
                break corner;
            }
            line = [corner, target];
        };
        let end = self.short_of_pinch(mesh, &face, end);
        Ok(Some(Slide { end: mesh.location(&face, end), hit, polygons: &self.polygons }))
    }

    /// Steps back from a point where blocked corners touch, since the next move could leave it on
    /// the far side.
    fn short_of_pinch(&mut self, mesh: &TileGraph, face: &PolygonView, point: Fine) -> Fine {
        let is_here = |&k: &usize| face.point(face.edges[k].from) == point;
        let Some(k) = (0..face.edges.len()).find(is_here) else { return point };
        let filter = &self.request.search.filter;
        mesh.fan(face, point, filter, &mut self.homes);
        let joined = self.homes.len();
        mesh.containing_polygons(face, point, filter, &mut self.homes);
        if self.homes.len() <= joined {
            return point;
        }
        let mut ways = (0..=8).map(|doublings| f64::from(1 << doublings));
        let length = face.run(k).as_dvec2().length();
        ways.find_map(|way| Some(face.point_on_edge(k, way / length)).filter(|&at| at != point))
            .unwrap_or(point)
    }

    /// The polygon that a move starts on, and its ends in plan.
    #[inline(always)]
    fn set_off<'a>(
        &mut self,
        mesh: &'a TileGraph,
        from: End,
        to: DVec3,
    ) -> Result<Option<(PolygonView<'a>, [Fine; 2])>, MeshError> {
        let to = mesh.plan(to)?;
        let own = match from {
            End::Location(at) => Some((mesh.resolve(at.polygon())?, at)),
            End::Position(_) => None,
        };
        let (face, start) = match own {
            Some((face, at))
                if (at.is_inside || face.holds(at.point) == Holds::Inside)
                    && self.filter().allows(face.polygon.area) =>
            {
                (face, at.point)
            }
            _ => {
                let Some(Location { point, .. }) = self.stand(mesh, from)? else { return Ok(None) };
                (mesh.leading(&self.homes, [point, to]), point)
            }
        };
        self.polygons.clear();
        self.polygons.push(face.id());
        Ok(Some((face, [start, to])))
    }
}
