//! Keeps a follower's place on the mesh: as the mesh changes under it, as it moves, and if it falls.

use glam::{DVec3, Vec3Swizzles};

use super::Follower;
use super::escape::place_agent;
use crate::error::MeshError;
use crate::graph::TileGraph;
use crate::query::Query;
use crate::snapshot::Snapshot;
use crate::spatial::Location;

impl Follower {
    /// Finds the agent's last place on the mesh as it is now. If that is gone, or this is the first
    /// update, it places the agent afresh and returns false.
    pub(super) fn keep_footing(
        &mut self,
        graph: &TileGraph,
        query: &mut Query,
        position: DVec3,
    ) -> Result<bool, MeshError> {
        let (graph, last) = (graph.filtered(&query.filter), self.at);
        self.at = last.and_then(|at| graph.refresh(&at));
        if self.at.is_some() {
            return Ok(true);
        }
        if last.is_some() {
            self.replan();
        }
        // The agent may just have stepped out of a tile that has now been unloaded.
        let last = last.filter(|at| graph.tiles.get(at.polygon().tile()).is_some());
        let from = last.map_or(position, |at| at.position());
        self.at = place_agent(graph, &mut query.flood, from, last.is_some())?;
        self.slip = 0.0;
        Ok(false)
    }

    /// Slides the agent from its last place towards `position`, unless it has changed storeys.
    pub(super) fn move_to(
        &mut self,
        mesh: &Snapshot,
        query: &mut Query,
        position: DVec3,
    ) -> Result<(), MeshError> {
        let before = self.here();
        if before.point != mesh.graph.plan(position)? {
            self.at = query.slide(mesh, before, position)?.map(|moved| moved.end);
        }
        let Some(after) = self.at else { return Ok(()) };
        let (agent, floor) = (mesh.settings().agent(), after.position());
        self.slip += self.unexplained_rise(&before, &after, position);
        if (position.y - floor.y).abs() <= agent.climb / 4.0 {
            self.slip = 0.0;
        }
        if mesh.graph.is_same_storey(position, floor) || self.slip.abs() <= agent.climb / 2.0 {
            return Ok(());
        }
        let graph = mesh.graph.filtered(&query.filter);
        // An agent in the air over its own floor keeps its slip, because it may yet land on another.
        let is_own_floor =
            |at: Location| at.point == after.point && graph.is_same_storey(at.position(), floor);
        if graph.locate(position)?.is_some_and(is_own_floor) {
            return Ok(());
        }
        match place_agent(graph, &mut query.flood, position, false)? {
            Some(found) if !graph.is_same_storey(found.position(), floor) => {
                self.relocate();
                self.at = Some(found);
            }
            None if floor.y - position.y > agent.height => self.at = None,
            _ => {}
        }
        Ok(())
    }

    /// The part of a move's change in height that walking does not explain. Games keep an agent on
    /// the floor, or at one height, or on the straight line to its next corner, and none of those
    /// is a fall.
    fn unexplained_rise(&self, before: &Location, after: &Location, position: DVec3) -> f64 {
        let last = self.last_position;
        let by_floor = after.position().y - before.position().y;
        let by_line = self.corridor.stops.front().map_or(0.0, |next| {
            let corner = next.at.position();
            let progress = position.xz().distance(last.xz()) / corner.xz().distance(last.xz());
            (corner.y - last.y) * progress.min(1.0)
        });
        let rise = position.y - last.y;
        rise - rise.clamp(by_floor.min(by_line).min(0.0), by_floor.max(by_line).max(0.0))
    }
}
