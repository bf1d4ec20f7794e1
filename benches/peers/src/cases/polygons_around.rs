//! The polygons that a circle of 10 m round a located point reaches.

use anyhow::{Result, ensure};
use navtile::{DVec2, DVec3};

use super::common::random;
use super::local::{Local, Place};
use crate::plan::{contains, direction, distance_to_segment, edges, plan};
use crate::report::{Report, rounded};
use crate::trial::Trial;

/// In metres.
pub const RADIUS: f64 = 10.0;

pub fn run(trial: Trial) -> Result<Report> {
    Local::across(trial, |mut local| {
        let (mut random, mut agreed, mut our_count, mut their_count) = (random(), 0, 0, 0);
        for &Place { ours, theirs } in &local.places {
            let centre = plan(ours.position());
            let found = local.query.polygons_around(&local.mesh, ours, RADIUS)?;
            ensure!(found.contains(&ours.polygon()), "navtile misses the polygon at {centre}");
            let ours = found.iter().map(|&id| Ok(ring(local.mesh.corners(id)?)));
            let ours = ours.collect::<Result<Vec<_>>>()?;
            let is_near = |edge| distance_to_segment(centre, edge) < RADIUS + 0.01;
            let touches = |ring: &Vec<DVec2>| contains(ring, centre) || edges(ring).any(is_near);
            ensure!(ours.iter().all(touches), "navtile leaves the circle round {centre}");
            let theirs = local.detour.corners_around(theirs, RADIUS as f32)?;
            let theirs = Vec::from_iter(theirs.into_iter().map(ring));

            // The polygons differ, so the sides are compared by whether they cover a random point.
            let probe = centre + RADIUS * random.f64().sqrt() * direction(random.f64());
            let covers = |rings: &[Vec<DVec2>]| rings.iter().any(|ring| contains(ring, probe));
            agreed += usize::from(covers(&ours) == covers(&theirs));
            our_count += ours.len();
            their_count += theirs.len();
        }
        let agreement = local.agreement(agreed, 0.85)?;
        let pool = fit_pool(&mut local)?;
        let report = local.time_at_places(
            |query, mesh, at| Ok(query.polygons_around(mesh, at, RADIUS)?.len()),
            |detour, at| Ok(detour.polygons_around(at, RADIUS as f32)?.len()),
        )?;
        let mean = |count: usize| rounded(count as f64 / local.places.len() as f64);
        Ok(report.with("agreement", agreement).with("detour_nodes", pool).with_both(
            "mean_polygons",
            mean(our_count),
            mean(their_count),
        ))
    })
}

/// Gives Detour its best pool of nodes for these circles.
pub fn fit_pool(local: &mut Local) -> Result<i32> {
    local.fit_pool(|detour, at| detour.polygons_around(at, RADIUS as f32).is_ok())
}

fn ring(corners: impl IntoIterator<Item = DVec3>) -> Vec<DVec2> {
    corners.into_iter().map(plan).collect()
}
