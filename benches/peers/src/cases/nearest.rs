//! The nearest floor to random positions on and beside the mesh.

use std::hint::black_box;

use anyhow::{Result, ensure};
use navtile::DVec3;

use super::both::Both;
use super::common::{distance, narrow, random};
use crate::level::AGENT;
use crate::report::Report;
use crate::rounds::Comparison;
use crate::trial::Trial;

/// Each level, and its number of rounds.
const LEVELS: [(&str, usize); 3] = [("Aurora", 21), ("nav_test", 21), ("undulating", 21)];
const PLACES: usize = 10_000;

/// How far both sides look, in metres. Detour searches the box round navtile's sphere.
const RANGE: f64 = AGENT.height;
/// How far a position is from a place on the floor along each axis, in metres. It stays in range.
const SCATTER: f64 = 1.0;
/// How far apart in plan the two answers may usually be, in metres. They need only be on the same
/// storey, as Recast's floor floats above the ground.
const AGREEMENT: f64 = 0.6;

pub fn run(trial: Trial) -> Result<Report> {
    Report::across(LEVELS, |name, rounds| compare(trial, name, rounds))
}

fn compare(trial: Trial, name: &'static str, rounds: usize) -> Result<Report> {
    let both = Both::bake(trial, name)?;
    let mut random = random();
    let mut scatter = || DVec3::from([(); 3].map(|()| (2.0 * random.f64() - 1.0) * SCATTER));
    let places = both.places(PLACES)?;
    let positions: Vec<_> = places.iter().map(|&place| place + scatter()).collect();
    let narrowed: Vec<_> = positions.iter().map(|&at| narrow(at.into())).collect();
    let Both { mesh, detour } = &both;

    let mut agreed = 0;
    for (&at, &place) in positions.iter().zip(&places) {
        let ours = mesh.nearest(at, RANGE)?.map(|floor| floor.position().to_array());
        ensure!(ours.is_some(), "navtile finds nothing from {at}, though {place} is in range");
        let theirs = detour.nearest(narrow(at.into()), RANGE as f32)?;
        let theirs = theirs.map(|floor| floor.position.map(f64::from));
        agreed += usize::from(ours.zip(theirs).is_some_and(|(ours, theirs)| {
            distance(ours, theirs) <= AGREEMENT && (ours[1] - theirs[1]).abs() < AGENT.height
        }));
    }
    ensure!(100 * agreed >= 95 * positions.len(), "the sides agree at only {agreed} positions");

    // A round is timed whole, as reading the clock would be a good part of one answer.
    let times = Comparison::run(
        trial.rounds(rounds),
        |round| {
            let find = |&at| mesh.nearest(at, RANGE).map(|floor| _ = black_box(floor));
            Ok(round.time(|| positions.iter().try_for_each(find))?)
        },
        |round| {
            let find = |&at| detour.nearest(at, RANGE as f32).map(|floor| _ = black_box(floor));
            round.time(|| narrowed.iter().try_for_each(find))
        },
    )?;
    Ok(Report::new(&times).per(positions.len()).with("positions", positions.len()))
}
