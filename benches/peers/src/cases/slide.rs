//! Steps of 0.2 m along the floor, from located points in random directions.

use anyhow::{Context, Result, ensure};
use navtile::DVec3;

use super::common::{distance, narrow, random, widen};
use super::local::{Local, Place};
use crate::plan::direction;
use crate::report::Report;
use crate::trial::Trial;

/// In metres.
const STEP: f64 = 0.2;
/// How far apart the two sides' steps may usually end, in metres. Their walls differ a little.
const AGREEMENT: f64 = 0.02;

pub fn run(trial: Trial) -> Result<Report> {
    Local::across(trial, |mut local| {
        let (mut random, mut steps, mut agreed) = (random(), Vec::new(), 0);
        for &Place { ours, theirs } in &local.places {
            let (from, step) = (ours.position(), STEP * direction(random.f64()));
            let to = from + DVec3::new(step.x, 0.0, step.y);
            let slide =
                local.query.slide(&local.mesh, ours, to)?.context("navtile did not move")?;
            let end = slide.end.position();
            let is_near = distance(from.into(), end.into()) < STEP + 0.01;
            ensure!(is_near, "navtile's step from {from} to {to} ends at {end}");
            let their_end = widen(local.detour.slide(theirs, narrow(to.into()))?);
            agreed += usize::from(distance(end.into(), their_end) <= AGREEMENT);
            steps.push(((ours, to), (theirs, narrow(to.into()))));
        }
        let agreement = local.agreement(agreed, 0.85)?;
        let report = local.time(
            steps.into_iter(),
            |query, mesh, (from, to)| Ok(query.slide(mesh, from, to)?.map(|slide| slide.end)),
            |detour, (from, to)| detour.slide(from, to),
        )?;
        Ok(report.with("agreement", agreement))
    })
}
