//! Paths between random reachable pairs on Aurora, from two positions to a list of corners.

use anyhow::{Context, Result, ensure};
use navtile::Query;
use serde_json::{Map, json};

use super::common::{distance, narrow, random};
use crate::level::{Cells, Level, centre};
use crate::peers::detour::Detour;
use crate::peers::recast::Recast;
use crate::report::{Report, rounded};
use crate::rounds::{Comparison, mean, quantile};
use crate::trial::Trial;

const PAIRS: usize = 500;
/// On the maps that only show whether some kind of map is weak.
const OTHER_PAIRS: usize = 100;
const ROUNDS: usize = 7;

/// The spacing of the points at which a path is checked against the grid, in metres.
const CHECK_SPACING: f64 = 0.1;

pub fn run(trial: Trial) -> Result<Report> {
    let report = compare(trial, &Cells::read("Aurora")?, PAIRS)?;
    if !trial.is_main() {
        return Ok(report);
    }
    // The random map's gaps are narrower than the agent, so a part of it is enlarged.
    let random = Cells::read("random512-20-0")?.enlarged(4, 128);
    let mut ratios = Map::new();
    for cells in [Cells::read("Paris_1_1024")?, Cells::read("maze512-32-0")?, random] {
        let other = compare(trial, &cells, OTHER_PAIRS).context(cells.name)?;
        ratios.insert(cells.name.into(), other.ratio().into());
    }
    Ok(report.with("other_maps", ratios))
}

fn compare(trial: Trial, cells: &Cells, count: usize) -> Result<Report> {
    let level = Level::of_grid(cells);
    let mesh = level.bake()?.mesh()?;
    let mut query = Query::new();
    let mut detour = Detour::bake(&Recast::new(&level.triangles, trial.peer_tile))?;
    let pairs = reachable_pairs(cells, count)?;

    let (mut lengths, mut excess, mut expansions) = (Vec::new(), Vec::new(), Vec::new());
    for &ends @ [from, to] in &pairs {
        let outcome = query.path(&mesh, from, to)?;
        let ours = outcome.path().map(|path| path.points().iter().map(|&at| at.into()).collect());
        let ours = checked_length(cells, ends, ours)
            .with_context(|| format!("navtile, from {from:?} to {to:?}"))?;
        let theirs = detour.path(narrow(from), narrow(to))?;
        let theirs = theirs.map(|path| path.iter().map(|at| at.map(f64::from)).collect());
        let theirs = checked_length(cells, ends, theirs)
            .with_context(|| format!("Detour, from {from:?} to {to:?}"))?;
        // The meshes round their corners differently, so Detour can be a little shorter, and
        // more so on maps that are all corners.
        ensure!(
            ours <= 1.01 * theirs + 0.25 || cells.name != "Aurora" && ours <= 1.05 * theirs + 1.0,
            "from {from:?} to {to:?}, navtile's path is {ours} long and Detour's only {theirs}"
        );
        lengths.push(ours);
        excess.push(100.0 * (theirs / ours - 1.0));
        expansions.push(query.expansions() as f64);
    }

    let narrowed = Vec::from_iter(pairs.iter().map(|pair| pair.map(narrow)));
    let pool = detour.fit_pool(&narrowed)?;
    let times = Comparison::run(
        trial.rounds(ROUNDS),
        |round| {
            pairs.iter().try_for_each(|&[from, to]| {
                round
                    .time(|| query.path(&mesh, from, to))?
                    .path()
                    .context("navtile lost a path")
                    .map(drop)
            })
        },
        |round| {
            narrowed.iter().try_for_each(|&[from, to]| {
                round.time(|| detour.path(from, to))?.context("Detour lost a path").map(drop)
            })
        },
    )?;
    let [least, median, worst] = [0.0, 0.5, 1.0].map(|at| rounded(quantile(excess.clone(), at)));
    let longer =
        json!({ "mean": rounded(mean(&excess)), "least": least, "median": median, "worst": worst });
    Ok(Report::with_tails(&times)
        .on(level.name)
        .with("pairs", pairs.len())
        .with("detour_nodes", pool)
        .with("mean_length", rounded(mean(&lengths)))
        .with("detour_longer_percent", longer)
        .with("navtile_mean_expansions", rounded(mean(&expansions)))
        .with_both("polygons", mesh.stats().polygons, detour.polygon_count()))
}

/// Pairs of distinct places that the grid alone shows to be joined by a wide way.
fn reachable_pairs(cells: &Cells, count: usize) -> Result<Vec<[[f64; 3]; 2]>> {
    let regions = cells.regions(|cell| cells.is_roomy(cell));
    let largest = regions.iter().max_by_key(|region| region.len()).context("no floor")?;
    let mut random = random();
    let pairs = std::iter::repeat_with(|| [(); 2].map(|()| largest[random.usize(..largest.len())]));
    Ok(pairs.filter(|[from, to]| from != to).take(count).map(|pair| pair.map(centre)).collect())
}

/// The length of a path, which must join `ends` and stay on the floor.
fn checked_length(cells: &Cells, ends: [[f64; 3]; 2], path: Option<Vec<[f64; 3]>>) -> Result<f64> {
    let path = path.context("no path")?;
    for (found, end) in [path.first(), path.last()].into_iter().zip(ends) {
        ensure!(found.is_some_and(|&at| distance(at, end) < 0.01), "the path ends at {found:?}");
    }
    let mut length = 0.0;
    for (&a, &b) in path.iter().zip(&path[1..]) {
        let samples = (distance(a, b) / CHECK_SPACING).ceil();
        for along in (0..samples as u32).map(|sample| f64::from(sample) / samples) {
            let at = [0, 2].map(|axis| a[axis] + along * (b[axis] - a[axis]));
            ensure!(cells.is_floor_at(at), "the path enters a wall at {at:?}");
        }
        length += distance(a, b);
    }
    Ok(length)
}
