//! Answers questions about the navmesh, in any number of systems at once.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec3;
use bevy_reflect::prelude::*;
use bevy_utils::Parallel;
use navtile::{DVec3, Filter, Goal, Hit, Location, Mesh, MeshError, Outcome};

use crate::edits::{Applied, NavLink};
use crate::filter::NavFilter;
use crate::navmesh::NavMesh;

/// Finds paths, casts rays and picks points, in world space.
///
/// It only reads, so systems that have it run in parallel. Its methods take `&self`, and so also
/// serve in `par_iter`. They are for size 0 with no filter; [`Self::view`] gives any other.
#[derive(SystemParam)]
pub struct NavQuery<'w, 's> {
    navmesh: Res<'w, NavMesh>,
    links: Res<'w, Applied<NavLink>>,
    searches: Local<'s, Parallel<Option<Box<Search>>>>,
}

/// The memory of one thread's searches, and the latest filter in both its forms.
#[derive(Default)]
struct Search {
    query: navtile::Query,
    given: NavFilter,
    filter: Filter,
}

/// Why there is no answer.
#[derive(Reflect, Clone, Debug, PartialEq, thiserror::Error)]
#[reflect(Clone, Debug, PartialEq)]
pub enum NavError {
    /// There is no navmesh yet.
    #[error("there is no navmesh yet")]
    NotReady,
    /// There is no allowed floor at an end.
    #[error("there is no floor there")]
    OffMesh,
    /// No way joins the ends.
    #[error("there is no way")]
    Unreachable,
    /// The way may lie in tiles that are not loaded.
    #[error("the way needs tiles that are not loaded")]
    NeedsTiles,
    /// The entity of an agent's goal is despawned, is disabled or has no transform.
    #[error("the goal's entity is gone")]
    NoTarget,
    /// An argument was refused, such as a NaN or a size that there is no mesh for.
    #[error("{0}")]
    Invalid(String),
}

impl NavError {
    pub(crate) fn of(failure: Outcome) -> Self {
        match failure {
            Outcome::OffMesh => Self::OffMesh,
            Outcome::NeedsTiles => Self::NeedsTiles,
            _ => Self::Unreachable,
        }
    }
}

impl From<MeshError> for NavError {
    fn from(error: MeshError) -> Self {
        Self::Invalid(error.to_string())
    }
}

/// The shortest path, or where areas differ in cost, one close to the cheapest.
#[derive(Reflect, Clone, Debug, PartialEq)]
#[reflect(Clone, Debug, PartialEq)]
pub struct NavPath {
    /// Its ends and corners, on the floor. In 2D they have the z of its start.
    pub points: Vec<Vec3>,
    /// The links that it takes.
    pub crossings: Vec<NavCrossing>,
    /// Its length in plan.
    pub length: f32,
    /// Its cost under the filter.
    pub cost: f32,
}

/// A link on a path.
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Clone, Debug, PartialEq)]
pub struct NavCrossing {
    /// The link leads from this point of the path to the next.
    pub point: usize,
    /// The entity of the [`NavLink`]. A link that was baked has none.
    pub link: Option<Entity>,
}

/// How a ray or a slide ended.
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Clone, Debug, PartialEq)]
pub struct NavMove {
    /// Where it ended, on the floor.
    pub end: Vec3,
    /// The normal of the wall that it met, if it met any.
    pub wall: Option<Vec3>,
}

impl NavQuery<'_, '_> {
    /// The queries of one [size](crate::NavSettings::sizes) of agent.
    pub fn view(&self, size: usize) -> NavView<'_> {
        const NO_FILTER: &NavFilter =
            &NavFilter { excluded: Vec::new(), costs: Vec::new(), keys: Vec::new() };
        let (navmesh, links, searches) = (&*self.navmesh, &*self.links, &*self.searches);
        NavView { navmesh, links, searches, size, filter: NO_FILTER }
    }

    /// As [`NavView::path`].
    pub fn path(&self, from: Vec3, to: Vec3) -> Result<NavPath, NavError> {
        self.view(0).path(from, to)
    }

    /// As [`NavView::raycast`].
    pub fn raycast(&self, from: Vec3, to: Vec3) -> Result<NavMove, NavError> {
        self.view(0).raycast(from, to)
    }

    /// As [`NavView::slide`].
    pub fn slide(&self, from: Vec3, to: Vec3) -> Result<NavMove, NavError> {
        self.view(0).slide(from, to)
    }

    /// As [`NavView::nearest`].
    pub fn nearest(&self, point: Vec3, range: f32) -> Result<Vec3, NavError> {
        self.view(0).nearest(point, range)
    }

    /// As [`NavView::random_point`].
    pub fn random_point(&self, from: Vec3, random: impl FnMut() -> f64) -> Result<Vec3, NavError> {
        self.view(0).random_point(from, random)
    }
}

/// The queries of one size of agent, under one filter.
#[derive(Clone, Copy)]
pub struct NavView<'a> {
    navmesh: &'a NavMesh,
    links: &'a Applied<NavLink>,
    searches: &'a Parallel<Option<Box<Search>>>,
    size: usize,
    filter: &'a NavFilter,
}

impl<'a> NavView<'a> {
    /// The same under a filter, such as an agent's own.
    pub fn filtered(self, filter: &'a NavFilter) -> Self {
        Self { filter, ..self }
    }

    /// The path between two points, each of which snaps to the floor near it.
    pub fn path(&self, from: Vec3, to: Vec3) -> Result<NavPath, NavError> {
        self.path_to(from, self.to_mesh(to).into())
    }

    /// The path to any floor within `distance` of `to`, which may be inside an obstacle.
    pub fn path_within(&self, from: Vec3, to: Vec3, distance: f32) -> Result<NavPath, NavError> {
        self.path_to(from, Goal::within(self.to_mesh(to), distance.into()))
    }

    /// Walks straight towards `to`, and stops at the first wall.
    pub fn raycast(&self, from: Vec3, to: Vec3) -> Result<NavMove, NavError> {
        self.ask(|query, mesh| {
            let ray = query.raycast(mesh, self.to_mesh(from), self.to_mesh(to))?;
            ray.map(|ray| self.ending(from, ray.end(), ray.hit)).ok_or(NavError::OffMesh)
        })
    }

    /// Walks towards `to`, and along the walls that it meets. It can be a player's only collision.
    pub fn slide(&self, from: Vec3, to: Vec3) -> Result<NavMove, NavError> {
        self.ask(|query, mesh| {
            let slide = query.slide(mesh, self.to_mesh(from), self.to_mesh(to))?;
            slide.map(|slide| self.ending(from, slide.end, slide.hit)).ok_or(NavError::OffMesh)
        })
    }

    /// The nearest floor within `range` of a point.
    pub fn nearest(&self, point: Vec3, range: f32) -> Result<Vec3, NavError> {
        self.find(point, |query, mesh| query.nearest(mesh, self.to_mesh(point), range.into()))
    }

    /// A point that can be reached from `from`, uniform by area. `random` gives numbers from 0 to 1.
    pub fn random_point(&self, from: Vec3, random: impl FnMut() -> f64) -> Result<Vec3, NavError> {
        self.find(from, |query, mesh| {
            query.random_reachable_point(mesh, self.to_mesh(from), random)
        })
    }

    /// Lends this thread's [`navtile::Query`] and the mesh, for any other question. They are in the
    /// mesh's space: see [`NavMesh::plane`].
    pub fn ask<T>(
        &self,
        question: impl FnOnce(&mut navtile::Query, &Mesh) -> Result<T, NavError>,
    ) -> Result<T, NavError> {
        let mesh = self.navmesh.meshes().ok_or(NavError::NotReady)?.size(self.size)?;
        // The search is taken out, so that a question may ask another.
        let mut search = self.searches.borrow_local_mut().take().unwrap_or_default();
        let answer =
            search.set_filter(self.filter).and_then(|()| question(&mut search.query, mesh));
        *self.searches.borrow_local_mut() = Some(search);
        answer
    }

    fn path_to(&self, from: Vec3, goal: Goal) -> Result<NavPath, NavError> {
        self.ask(|query, mesh| {
            let outcome = query.path(mesh, self.to_mesh(from), goal)?;
            let path = outcome.path().ok_or(NavError::of(outcome))?;
            let crossings = path.crossings().iter().map(|crossing| NavCrossing {
                point: crossing.point,
                link: self.links.entity(crossing.link, crossing.user),
            });
            Ok(NavPath {
                points: path.points().iter().map(|&point| self.to_game(point, from)).collect(),
                crossings: crossings.collect(),
                length: path.length() as f32,
                cost: path.cost() as f32,
            })
        })
    }

    fn find(
        &self,
        near: Vec3,
        question: impl FnOnce(&mut navtile::Query, &Mesh) -> Result<Option<Location>, MeshError>,
    ) -> Result<Vec3, NavError> {
        let found = self.ask(|query, mesh| question(query, mesh)?.ok_or(NavError::OffMesh))?;
        Ok(self.to_game(found.position(), near))
    }

    fn ending(&self, from: Vec3, end: Location, hit: Option<Hit>) -> NavMove {
        let wall = hit.map(|hit| self.to_game(hit.normal, Vec3::ZERO));
        NavMove { end: self.to_game(end.position(), from), wall }
    }

    fn to_mesh(self, point: Vec3) -> DVec3 {
        self.navmesh.plane.to_mesh(point)
    }

    /// In 2D the result has the z of `like`.
    fn to_game(self, point: DVec3, like: Vec3) -> Vec3 {
        self.navmesh.plane.to_game(point, like.z)
    }
}

impl Search {
    fn set_filter(&mut self, given: &NavFilter) -> Result<(), NavError> {
        if self.given != *given {
            self.filter = Filter::try_from(given)?;
            self.given.clone_from(given);
        }
        if *self.query.filter() != self.filter {
            self.query.set_filter(&self.filter);
        }
        Ok(())
    }
}
