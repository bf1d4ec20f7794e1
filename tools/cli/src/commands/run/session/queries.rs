//! The requests that only read the meshes.

use anyhow::Result;
use navtile::{DVec3, Goal, Route};

use super::Session;
use crate::commands::run::reply::{Contact, Reply};
use crate::reply::PathReply;

impl Session {
    pub(super) fn path(&mut self, from: DVec3, to: Goal) -> Result<Reply> {
        let outcome = self.query.path(&self.meshes[self.size], from, to)?;
        Ok(Reply::Path(PathReply::new(outcome, |link| self.link_names.get(&link).cloned())))
    }

    pub(super) fn route(&mut self, from: DVec3, to: Goal) -> Result<Reply> {
        let (planner, mut route) = (&mut self.planners[self.size], Route::new(to));
        planner.set_filter(self.query.filter());
        let planned = planner.plan(&self.meshes[self.size], &mut route, from)?;
        let name = |link| self.link_names.get(&link).cloned();
        Ok(Reply::Path(PathReply::of_route(planned, &route, name)))
    }

    pub(super) fn raycast(&mut self, from: DVec3, to: DVec3) -> Result<Reply> {
        let moved =
            self.query.raycast(&self.meshes[self.size], from, to)?.map(|ray| (ray.end(), ray.hit));
        let (end, contact) = Contact::of(from, moved);
        Ok(Reply::Ray { hit: moved.is_none_or(|(_, hit)| hit.is_some()).then_some(end), contact })
    }

    pub(super) fn slide(&mut self, from: DVec3, to: DVec3) -> Result<Reply> {
        let moved = self
            .query
            .slide(&self.meshes[self.size], from, to)?
            .map(|slide| (slide.end, slide.hit));
        let (point, contact) = Contact::of(from, moved);
        Ok(Reply::Slide { point, contact })
    }

    pub(super) fn nearest(&self, at: DVec3, range: Option<f64>) -> Result<Reply> {
        // One and a half tiles reach across a tile's diagonal.
        let settings = self.meshes[self.size].settings();
        let range = range.unwrap_or((1.5 * settings.tile_size()).max(settings.agent().height));
        let location = self.query.nearest(&self.meshes[self.size], at, range)?;
        Ok(Reply::Nearest { point: location.map(|location| location.position().to_array()) })
    }

    pub(super) fn stats(&self) -> Reply {
        let stats = self.meshes[self.size].stats();
        let digest = format!("{:016x}", self.meshes[self.size].digest());
        Reply::Stats { tiles: stats.tiles, polygons: stats.polygons, area: stats.area, digest }
    }
}
