//! Paths between places within 50 m of each other, from two positions to a list of corners.

use anyhow::{Context, Result, ensure};
use navtile::Query;
use serde_json::json;

use super::both::Both;
use super::common::{distance, narrow, random};
use crate::report::{Report, rounded};
use crate::rounds::{Comparison, mean, quantile};
use crate::trial::Trial;

/// Each level, and its number of rounds.
const LEVELS: [(&str, usize); 3] = [("Aurora", 9), ("nav_test", 15), ("dungeon", 15)];
const PLACES: usize = 5000;
const PAIRS: usize = 2000;

/// The least and the greatest distance between the ends in plan, in metres.
const REACH: std::ops::RangeInclusive<f64> = 1.0..=50.0;

pub fn run(trial: Trial) -> Result<Report> {
    Report::across(LEVELS, |name, rounds| compare(trial, name, rounds))
}

fn compare(trial: Trial, name: &'static str, rounds: usize) -> Result<Report> {
    let both = Both::bake(trial, name)?;
    let places = both.places(PLACES)?;
    let Both { mesh, mut detour } = both;
    let mut query = Query::new();
    let mut random = random();
    let candidates =
        std::iter::repeat_with(|| [(); 2].map(|()| places[random.usize(..places.len())]))
            .map(|pair| pair.map(<[f64; 3]>::from))
            .filter(|&[from, to]| REACH.contains(&distance(from, to)));

    let (mut pairs, mut lengths, mut excess) = (Vec::new(), Vec::new(), Vec::new());
    for ends @ [from, to] in candidates.take(PAIRS) {
        let ours = query.path(&mesh, from, to)?.path();
        let (Some(ours), Some(theirs)) = (ours, detour.path(narrow(from), narrow(to))?) else {
            continue;
        };
        let ours = length(ends, ours.points().iter().map(|&at| at.into())).context("navtile")?;
        let theirs = length(ends, theirs.iter().map(|at| at.map(f64::from))).context("Detour")?;
        pairs.push(ends);
        lengths.push(ours);
        excess.push(100.0 * (theirs / ours - 1.0));
    }
    ensure!(10 * pairs.len() >= 9 * PAIRS, "both sides join only {} pairs", pairs.len());
    // The meshes differ at their margins, so a single path may be shorter on either.
    let [least, median, worst] = [0.0, 0.5, 1.0].map(|at| rounded(quantile(excess.clone(), at)));
    ensure!((-2.0..10.0).contains(&median), "Detour's median path is {median}% longer");

    let narrowed = Vec::from_iter(pairs.iter().map(|pair| pair.map(narrow)));
    let pool = detour.fit_pool(&narrowed)?;
    let times = Comparison::run(
        trial.rounds(rounds),
        |round| {
            pairs.iter().try_for_each(|&[from, to]| {
                let outcome = round.time(|| query.path(&mesh, from, to))?;
                outcome.path().context("navtile lost a path").map(drop)
            })
        },
        |round| {
            narrowed.iter().try_for_each(|&[from, to]| {
                round.time(|| detour.path(from, to))?.context("Detour lost a path").map(drop)
            })
        },
    )?;
    let longer =
        json!({ "mean": rounded(mean(&excess)), "least": least, "median": median, "worst": worst });
    Ok(Report::with_tails(&times)
        .with("pairs", pairs.len())
        .with("detour_nodes", pool)
        .with("pairs_not_joined_by_both", PAIRS - pairs.len())
        .with("mean_length", rounded(mean(&lengths)))
        .with("detour_longer_percent", longer))
}

/// The length in plan of a path, which must join `ends`.
fn length(ends: [[f64; 3]; 2], path: impl Iterator<Item = [f64; 3]>) -> Result<f64> {
    let path = Vec::from_iter(path);
    for (found, end) in [path.first(), path.last()].into_iter().zip(ends) {
        ensure!(found.is_some_and(|&at| distance(at, end) < 0.02), "a path ends at {found:?}");
    }
    Ok(path.windows(2).map(|leg| distance(leg[0], leg[1])).sum())
}
