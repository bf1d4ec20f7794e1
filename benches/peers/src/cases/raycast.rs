//! Rays of 30 m along the floor, from located points in random directions.

use std::hint::black_box;

use anyhow::{Context, Result, ensure};
use navtile::{DVec3, Query, Ray};

use super::both::Both;
use super::common::{distance, narrow, random};
use crate::report::{Report, rounded};
use crate::rounds::{Comparison, mean};
use crate::trial::Trial;

/// Each level, and its number of rounds.
const LEVELS: [(&str, usize); 3] = [("Aurora", 21), ("nav_test", 21), ("undulating", 21)];
const PLACES: usize = 10_000;

/// In metres.
pub const LENGTH: f64 = 30.0;
/// How far apart the two sides' rays may usually end, in metres. Their walls differ a little, so a
/// ray that grazes one may go on much further on one side.
pub const AGREEMENT: f64 = 1.5;

pub fn run(trial: Trial) -> Result<Report> {
    Report::across(LEVELS, |name, rounds| compare(trial, name, rounds))
}

fn compare(trial: Trial, name: &'static str, rounds: usize) -> Result<Report> {
    let both = Both::bake(trial, name)?;
    let places = both.places(PLACES)?;
    let Both { mesh, mut detour } = both;
    let (mut query, mut random) = (Query::new(), random());
    let (mut ours, mut theirs, mut lengths, mut agreed) = (Vec::new(), Vec::new(), Vec::new(), 0);
    for &at in &places {
        let (sin, cos) = libm::sincos(random.f64() * std::f64::consts::TAU);
        let to = at + LENGTH * DVec3::new(cos, 0.0, sin);
        let from = mesh.locate(at)?.context("navtile lost a place")?;
        let ray = query.raycast(&mesh, from, to)?.context("navtile cast no ray")?;
        let (length, end) = (LENGTH * ray.share, ray.end().position());
        let miss = distance(at.lerp(to, ray.share).into(), end.into());
        ensure!(miss < 0.11, "navtile's ray from {at} to {to} ends away from its share, at {end}");
        let bend = distance(at.into(), end.into()) + distance(end.into(), to.into()) - LENGTH;
        ensure!(bend < 0.01, "navtile's ray from {at} to {to} ends off its line, at {end}");
        let ray = (detour.locate(narrow(at.into()))?, narrow(to.into()));
        let share = f64::from(detour.raycast(ray.0, ray.1)?.0);
        agreed += usize::from((LENGTH * share - length).abs() <= AGREEMENT);
        ours.push((from, to));
        theirs.push(ray);
        lengths.push(length);
    }
    ensure!(4 * agreed >= 3 * places.len(), "only {agreed} of {} rays agree", places.len());

    // A round is timed whole, as reading the clock would be a good part of one answer.
    let times = Comparison::run(
        trial.rounds(rounds),
        |round| {
            let cast = |&(from, to)| query.raycast(&mesh, from, to).map(|ray| _ = black_box(ray));
            Ok(round.time(|| ours.iter().try_for_each(cast))?)
        },
        |round| {
            let cast = |&(from, to)| detour.raycast(from, to).map(|share| _ = black_box(share));
            round.time(|| theirs.iter().try_for_each(cast))
        },
    )?;
    let to_the_floor = Comparison::run(
        trial.rounds(rounds),
        |round| {
            let end = |ray: Option<Ray>| _ = black_box(ray.map(|ray| ray.end()));
            let cast = |&(from, to)| query.raycast(&mesh, from, to).map(end);
            Ok(round.time(|| ours.iter().try_for_each(cast))?)
        },
        |round| {
            let cast = |&(from, to)| detour.ray_end(from, to).map(|end| _ = black_box(end));
            round.time(|| theirs.iter().try_for_each(cast))
        },
    )?;
    Ok(Report::new(&times)
        .per(places.len())
        .with("ratio_with_end_on_floor", Report::new(&to_the_floor).ratio())
        .with("rays", places.len())
        .with("rays_that_agree", agreed)
        .with("mean_length", rounded(mean(&lengths))))
}
