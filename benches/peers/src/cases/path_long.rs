//! Paths between random reachable pairs on Aurora, from two positions to a list of corners.

use anyhow::{Context, Result};
use serde_json::Map;

use super::both::Both;
use super::paths::{LONG_PAIRS, Sides, ensure_no_longer, with_lengths};
use crate::level::{Cells, Level};
use crate::report::Report;
use crate::scene::{GridMap, LONG, Rules, forest};
use crate::trial::Trial;

/// On the maps that only show whether some kind of map is weak.
const OTHER_PAIRS: usize = 100;
const ROUNDS: usize = 7;

pub fn run(trial: Trial) -> Result<Report> {
    let report = compare(trial, Cells::read("Aurora")?, LONG_PAIRS)?.on("Aurora");
    if !trial.is_main() {
        return Ok(report);
    }
    // The random map's gaps are narrower than the agent, so a part of it is enlarged.
    let random = Cells::read("random512-20-0")?.enlarged(4, 128);
    let mut ratios = Map::new();
    for cells in [Cells::read("Paris_1_1024")?, Cells::read("maze512-32-0")?, random] {
        let name = cells.name;
        let other = compare(trial, cells, OTHER_PAIRS).context(name)?;
        ratios.insert(name.into(), other.ratio().into());
    }
    ratios.insert("forest".into(), in_forest(trial).context("forest")?.ratio().into());
    Ok(report.with("other_maps", ratios))
}

fn compare(trial: Trial, cells: Cells, count: usize) -> Result<Report> {
    let map = GridMap::new(cells)?;
    let Both { mesh, mut detour } = Both::of_level(trial, &Level::of_grid(&map.cells))?;
    let mut sides = Sides::new(&mesh, &mut detour);
    let joined = sides.join_all(map.rules(), &map.pairs(count), 100)?;
    // The meshes round their corners differently, so Detour can be a little shorter, and more so on
    // maps that are all corners.
    match map.cells.name {
        "Aurora" => ensure_no_longer(&joined, 1.01, 0.25)?,
        _ => ensure_no_longer(&joined, 1.05, 1.0)?,
    }
    with_lengths(sides.time(trial.rounds(ROUNDS), &joined)?, &joined)
}

/// Long paths among the forest's trees.
pub fn in_forest(trial: Trial) -> Result<Report> {
    let (level, trees) = forest::generate();
    let mut both = Both::of_level(trial, &level)?;
    let pairs = both.pairs(OTHER_PAIRS, LONG)?;
    let mut sides = Sides::new(&both.mesh, &mut both.detour);
    let joined = sides.join_all(Rules { cylinders: &trees, ..Rules::default() }, &pairs, 100)?;
    ensure_no_longer(&joined, 1.01, 1.0)?;
    with_lengths(sides.time(trial.rounds(ROUNDS), &joined)?, &joined)
}
