//! Keeps an agent on the mesh, as it moves and as the mesh changes under it.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::disc::Stance;
use super::member::{Activity, Member};
use super::step::Scratch;
use crate::graph::Containment;
use crate::query::Query;
use crate::snapshot::Snapshot;

/// A resting agent ignores pushes under this share of its speed, so that a pack stops dead.
const LEAST_PUSH: f64 = 0.02;

/// Getting an agent out from under an obstacle takes about as long as this many steps of a search.
const STEPS_PER_ESCAPE: usize = 400;

impl Member {
    /// Finds the agent on a mesh that has changed since it last moved. Gives the work that took, in
    /// steps of a search.
    #[inline]
    pub fn keep_footing(&mut self, mesh: &Snapshot, query: &mut Query) -> usize {
        if self.revision == mesh.graph.revision {
            return 0;
        }
        self.revision = mesh.graph.revision;
        if let Some(at) =
            self.location.and_then(|at| mesh.graph.filtered(&self.filter).refresh(&at))
        {
            self.location = Some(at);
            return 0;
        }
        self.find_floor(mesh, query);
        STEPS_PER_ESCAPE
    }

    /// Puts the agent on the nearest floor that it could have walked to, if there is any.
    #[cold]
    pub fn find_floor(&mut self, mesh: &Snapshot, query: &mut Query) {
        self.revision = mesh.graph.revision;
        self.location = self.follower.find_floor(mesh, query, self.location, self.position);
        self.position = self.location.map_or(self.position, |at| at.position());
        // The move is no part of the velocity that the game is given.
        self.real_place = self.real_place.map(|_| (self.position, self.location));
        self.walls.forget();
        self.lead = None;
        self.has_answer = false;
        self.momentum = DVec2::ZERO;
        self.needs_guidance = true;
        self.is_new = true;
    }

    /// Takes it off the floor and off any link, and leaves its goal.
    pub fn forget_place(&mut self) {
        self.follower.relocate();
        self.location = None;
        self.crossing = None;
    }

    pub fn teleport(&mut self, mesh: &Snapshot, query: &mut Query, position: DVec3) {
        self.forget_place();
        self.position = position;
        self.velocity = DVec3::ZERO;
        self.find_floor(mesh, query);
        if self.activity != Activity::Idle {
            self.set_out(Activity::Seeking);
        }
    }

    /// Follows a move that the game has made.
    pub fn follow_game(&mut self, mesh: &Snapshot, scratch: &mut Scratch, position: DVec3) {
        if self.crossing.is_some() {
            self.position = position;
            return;
        }
        self.keep_footing(mesh, &mut scratch.query);
        let before = self.position;
        self.slide_to(mesh, scratch, position.xz());
        let (offset, agent) = (position - self.position, mesh.settings().agent());
        // Physics lets a body come nearer to a wall than the mesh does, but not pass it.
        let is_beside = offset.xz().length() <= mesh.graph.inflation() + self.build.stride;
        let is_over = (-agent.height..=agent.height).contains(&offset.y);
        if self.location.is_none() || !(is_beside && is_over) {
            let graph = mesh.graph.filtered(&self.filter);
            let found = graph.locate(position).ok().flatten().map(|at| at.position());
            let is_elsewhere = |at: DVec3| !is_beside || !graph.is_same_storey(at, self.position);
            if self.location.is_none() || found.is_some_and(is_elsewhere) {
                return self.teleport(mesh, &mut scratch.query, position);
            }
        }
        self.is_new |= before.distance(self.position) > self.build.stride;
    }

    /// Ends a sub-step with a slide towards `target`.
    #[inline]
    pub fn advance(&mut self, mesh: &Snapshot, scratch: &mut Scratch, target: DVec2, dt: f64) {
        let (before, stance) = (self.position, self.stance());
        let least =
            if stance == Stance::Resting { LEAST_PUSH * self.build.speed * dt } else { 0.0 };
        if stance != Stance::Fixed && target.distance_squared(before.xz()) > least * least {
            self.slide_to(mesh, scratch, target);
        }
        self.velocity = (self.position - before) * (1.0 / dt);
        // A push gives a resting agent no momentum, or a pack would ring like a spring.
        if stance == Stance::Walking {
            self.momentum = self.velocity.xz();
        }
    }

    #[inline]
    pub fn slide_to(&mut self, mesh: &Snapshot, scratch: &mut Scratch, target: DVec2) {
        let graph = &mesh.graph;
        let (Some(at), Ok(point)) = (self.location, graph.settings.to_fine(target)) else { return };
        let polygon = graph.polygon(at.polygon().index);
        let end = if polygon.containment(point) == Containment::Inside {
            let mut end = graph.location(&polygon, point);
            end.is_inside = true;
            end
        } else {
            let end = scratch.query.slide_on(graph.filtered(&self.filter), &at, point);
            // A wall that steering did not know of may stand between it and its corner.
            self.needs_guidance |= end.point != point && end.point == at.point;
            end
        };
        self.position = match end.point == point {
            true => DVec3::new(target.x, end.position().y, target.y),
            false => end.position(),
        };
        self.location = Some(end);
    }
}
