//! Paths over ground of unequal costs, and how much dearer than the cheapest each side's are.

use anyhow::{Context, Result, ensure};
use navtile::{Filter, Mesh, Query};
use serde_json::{Value, json};

use super::both::Both;
use super::common::narrow;
use super::paths::{self, Joined, Sides};
use crate::cheapest::{PricedPolygon, Reference};
use crate::level::{Cells, Level};
use crate::report::{Report, rounded};
use crate::rounds::{Comparison, mean, quantile};
use crate::scene::{GridMap, Rules, SHORT, terrain};
use crate::trial::Trial;

/// The scenes that make the ratio, and their numbers of rounds.
const LARGE: [(&str, usize); 4] =
    [("Aurora", 3), ("Paris_1_1024", 3), ("roads", 3), ("tile_map", 3)];
/// The scenes that are only listed.
const SMALL: [(&str, usize); 2] = [("dungeon", 5), ("nav_test", 5)];
const LONG_PAIRS: usize = 60;
const SHORT_PAIRS: usize = 500;
/// At most this many pairs of a scene are compared with the cheapest path.
const REFERENCE_PAIRS: usize = 200;
/// The pairs that are timed under both ways to write the roads' costs.
const RESCALED_PAIRS: usize = 20;

/// The costs of the ground, and of the areas from 1 on.
const MUD: &[f64] = &[1.0, 3.0];
const ROADS: &[f64] = &[3.0, 1.0];
const RESCALED_ROADS: &[f64] = &[1.0, 0.33];
const TERRAINS: &[f64] = &[1.0, 1.5, 2.5, 4.0];

/// The spacing of the reference's samples among large polygons and among small ones, in metres.
const COARSE: f64 = 1.0;
const FINE: f64 = 0.25;

pub fn run(trial: Trial) -> Result<Report> {
    let mut report = Report::across(LARGE, |name, rounds| on_map(trial, name, rounds))?;
    for (name, rounds) in SMALL {
        report = report.listing(name, on_small_level(trial, name, rounds).context(name)?);
    }
    Ok(report)
}

fn on_map(trial: Trial, name: &'static str, rounds: usize) -> Result<Report> {
    let map = match name {
        "roads" => GridMap::read("Aurora")?,
        "tile_map" => GridMap::new(Cells::open(256))?,
        _ => GridMap::read(name)?,
    };
    let mut level = Level::of_grid(&map.cells);
    let (patches, costs) = match name {
        "roads" => (terrain::roads(&level), ROADS),
        "tile_map" => (terrain::tile_map(&map.cells), TERRAINS),
        _ => (terrain::mud(&level, 4.0..12.0), MUD),
    };
    level.patches = patches;
    let mut both = Both::of_level(trial, &level)?;
    let mut sides = Sides::new(&both.mesh, &mut both.detour);
    sides.set_filter(&terrain::filter(costs)?);
    let joined = sides.join_all(map.rules(), &map.pairs(LONG_PAIRS), 100)?;
    let spacing = if name == "tile_map" { FINE } else { COARSE };
    let report = compare(&mut sides, &level, &joined, rounds, spacing)?;
    if name != "roads" {
        return Ok(report);
    }
    let slowdown = rescaled_slowdown(&both.mesh, &joined[..RESCALED_PAIRS], rounds)?;
    Ok(report.with("time_at_0.33_and_1_over_time_at_1_and_3", slowdown))
}

fn on_small_level(trial: Trial, name: &'static str, rounds: usize) -> Result<Report> {
    let mut level = Level::read(name)?;
    level.patches = terrain::mud(&level, 1.5..4.0);
    let mut both = Both::of_level(trial, &level)?;
    let pairs = both.pairs(SHORT_PAIRS, SHORT)?;
    let mut sides = Sides::new(&both.mesh, &mut both.detour);
    sides.set_filter(&terrain::filter(MUD)?);
    let joined = sides.join_all(Rules::default(), &pairs, 90)?;
    compare(&mut sides, &level, &joined, rounds, FINE)
}

/// Times the paths, and compares each side's with the cheapest on its own mesh. The meshes differ
/// at their margins, so one reference for both would measure the bakes too.
fn compare(
    sides: &mut Sides,
    level: &Level,
    joined: &[Joined],
    rounds: usize,
    spacing: f64,
) -> Result<Report> {
    let filter = sides.query.filter().clone();
    let mut on_ours = Reference::new(priced_polygons(sides.mesh, &filter)?, spacing);
    let mut on_theirs = Reference::new(sides.detour.priced_polygons()?, spacing);
    let (mut our_excess, mut their_excess) = (Vec::new(), Vec::new());
    for Joined { pair: pair @ [from, to], ours, theirs, .. } in joined.iter().take(REFERENCE_PAIRS)
    {
        let excess = |side: &str, reference: &mut Reference, points: &[[f64; 3]], cost: f64| {
            let place = || format!("{side}, from {from:?} to {to:?}");
            terrain::check_cost(&level.patches, &filter, points, cost).with_context(place)?;
            anyhow::Ok(100.0 * (cost / reference.cost(*pair).with_context(place)? - 1.0))
        };
        let cost = ours.claimed_cost.context("navtile gave no cost")?;
        our_excess.push(excess("navtile", &mut on_ours, &ours.points, cost)?);
        let cost = sides.detour.path_cost(narrow(*from), narrow(*to))?;
        their_excess.push(excess("Detour", &mut on_theirs, &theirs.points, cost)?);
    }
    let (ours, theirs) = (spread(&our_excess)?, spread(&their_excess)?);
    Ok(sides.time(rounds, joined)?.with("reference_pairs", our_excess.len()).with_both(
        "excess_percent",
        ours,
        theirs,
    ))
}

/// The spread of one side's excesses. The reference is sampled, so a path may be a little cheaper.
fn spread(excess: &[f64]) -> Result<Value> {
    let [least, p99] = [0.0, 0.99].map(|at| rounded(quantile(excess.iter().copied(), at)));
    ensure!(least > -3.0, "a path is {}% cheaper than the reference's", -least);
    Ok(json!({ "mean": rounded(mean(excess)), "p99": p99, "least": least }))
}

fn priced_polygons(mesh: &Mesh, filter: &Filter) -> Result<Vec<PricedPolygon>> {
    let priced = |id| {
        let cost = filter.cost(mesh.polygon(id)?.1.area);
        Ok(PricedPolygon { corners: mesh.corners(id)?.collect(), cost })
    };
    mesh.tiles().flat_map(|tile| mesh.polygon_ids(tile.coord())).map(priced).collect()
}

/// How many times longer navtile takes when the same costs are written at a third of their size.
fn rescaled_slowdown(mesh: &Mesh, joined: &[Joined], rounds: usize) -> Result<f64> {
    let (mut usual, mut rescaled) = (Query::new(), Query::new());
    usual.set_filter(&terrain::filter(ROADS)?);
    rescaled.set_filter(&terrain::filter(RESCALED_ROADS)?);
    let times = Comparison::run(
        rounds,
        |round| paths::time(&mut usual, mesh, joined, round),
        |round| paths::time(&mut rescaled, mesh, joined, round),
    )?;
    Ok(Report::new(&times).ratio())
}
