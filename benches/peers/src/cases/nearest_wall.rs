//! The nearest wall within 5 m of located points.

use anyhow::Result;

use super::local::{Local, Place};
use crate::report::Report;
use crate::trial::Trial;

/// In metres.
const RADIUS: f64 = 5.0;
/// How much the two sides' distances may usually differ, in metres. Their walls differ a little.
const AGREEMENT: f64 = 0.6;

pub fn run(trial: Trial) -> Result<Report> {
    Local::across(trial, |mut local| {
        let mut agreed = 0;
        for &Place { ours, theirs } in &local.places {
            let wall = local.query.nearest_wall(&local.mesh, ours, RADIUS)?;
            let ours = wall.map_or(RADIUS, |wall| wall.distance);
            let theirs = f64::from(local.detour.wall_distance(theirs, RADIUS as f32)?);
            agreed += usize::from((ours - theirs).abs() <= AGREEMENT);
        }
        let agreement = local.agreement(agreed, 0.85)?;
        let pool = local.fit_pool(|detour, at| detour.wall_distance(at, RADIUS as f32).is_ok())?;
        let report = local.time_at_places(
            |query, mesh, at| Ok(query.nearest_wall(mesh, at, RADIUS)?),
            |detour, at| detour.wall_distance(at, RADIUS as f32),
        )?;
        Ok(report.with("agreement", agreement).with("detour_nodes", pool))
    })
}
