//! A random point of the floor within 10 m of a located point.

use anyhow::{Context, Result, ensure};

use super::common::{distance, widen};
use super::local::{Local, Place};
use super::polygons_around::{RADIUS, fit_pool};
use crate::report::{Report, rounded};
use crate::rounds::mean;
use crate::trial::Trial;

pub fn run(trial: Trial) -> Result<Report> {
    Local::across(trial, |mut local| {
        // Detour's generator can hold no state, so both sides draw from the thread's.
        fastrand::seed(1);
        let (mut reaches, mut outside) = (Vec::new(), 0);
        for &Place { ours, theirs } in &local.places {
            let centre = ours.position().into();
            let drawn =
                local.query.random_point_around(&local.mesh, ours, RADIUS, fastrand::f64)?;
            let drawn = drawn.context("navtile drew no point")?;
            let reach = distance(centre, drawn.position().into());
            let around = local.query.polygons_around(&local.mesh, ours, RADIUS)?;
            let is_right = reach <= RADIUS && around.contains(&drawn.polygon());
            ensure!(is_right, "round {centre:?}, navtile drew {}", drawn.position());
            reaches.push(reach);
            let drawn = local.detour.random_around(theirs, RADIUS as f32)?;
            local.detour.locate(drawn)?;
            outside += usize::from(distance(centre, widen(drawn)) > RADIUS);
        }
        // On open ground the mean is two thirds of the radius, and walls bring it down.
        let reach = mean(&reaches);
        ensure!((0.4..0.7).contains(&(reach / RADIUS)), "navtile's points average {reach} m away");
        // Detour does not report a full pool here, so the pool is fitted to the same flood.
        let pool = fit_pool(&mut local)?;
        let report = local.time_at_places(
            |query, mesh, at| Ok(query.random_point_around(mesh, at, RADIUS, fastrand::f64)?),
            |detour, at| detour.random_around(at, RADIUS as f32),
        )?;
        Ok(report
            .with("detour_nodes", pool)
            .with("detour_share_outside_circle", rounded(outside as f64 / reaches.len() as f64)))
    })
}
