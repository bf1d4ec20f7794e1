//! Asks for a path between located points on different islands of Aurora.

use std::collections::HashSet;
use std::hint::black_box;

use anyhow::{Context, Result, ensure};
use navtile::{Outcome, Query};

use super::common::{narrow, random};
use crate::level::{Cell, Cells, Level, centre};
use crate::peers::detour::Detour;
use crate::peers::recast::Recast;
use crate::report::Report;
use crate::rounds::Comparison;
use crate::trial::Trial;

const PAIRS: usize = 200;
const ROUNDS: usize = 7;

/// Recast leaves out specks of floor, so a place must be among this many joined, roomy cells.
const SMALLEST_ROOM: usize = 16;

pub fn run(trial: Trial) -> Result<Report> {
    let cells = Cells::read("Aurora")?;
    let level = Level::of_grid(&cells);
    let mesh = level.bake()?.mesh()?;
    let mut query = Query::new();
    let mut detour = Detour::bake(&Recast::new(&level, trial.peer_tile))?;

    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for [from, to] in parted_pairs(&cells)? {
        let locate =
            |at| mesh.locate(at)?.with_context(|| format!("navtile has no floor at {at:?}"));
        ours.push([locate(from)?, locate(to)?]);
        theirs.push([detour.locate(narrow(from))?, detour.locate(narrow(to))?]);
    }
    // A round is timed whole, as one of navtile's answers takes about as long as reading the clock.
    let times = Comparison::run(
        trial.rounds(ROUNDS),
        |round| {
            round.time(|| {
                ours.iter().try_for_each(|&[from, to]| {
                    let outcome = query.path(&mesh, black_box(from), black_box(to))?;
                    ensure!(matches!(outcome, Outcome::Unreachable), "navtile joined two islands");
                    Ok(())
                })
            })
        },
        |round| {
            round.time(|| {
                theirs.iter().try_for_each(|&[from, to]| {
                    ensure!(detour.corridor(from, to)?.is_none(), "Detour joined two islands");
                    Ok(())
                })
            })
        },
    )?;
    Ok(Report::new(&times).per(PAIRS).on(level.name).with("pairs", PAIRS))
}

/// Random pairs of places that the grid alone shows to be parted. Either end is as likely to be
/// the one on the smaller island, from which Detour's search ends early.
fn parted_pairs(cells: &Cells) -> Result<Vec<[[f64; 3]; 2]>> {
    let rooms = cells.regions(|cell| cells.is_roomy(cell)).into_iter();
    let roomy: HashSet<Cell> = rooms.filter(|room| room.len() >= SMALLEST_ROOM).flatten().collect();
    let mut islands = cells.regions(|_| true);
    islands.iter_mut().for_each(|island| island.retain(|cell| roomy.contains(cell)));
    islands.retain(|island| !island.is_empty());
    ensure!(islands.len() > 1, "the level has only one island");
    let places: Vec<(usize, Cell)> = (islands.iter().enumerate())
        .flat_map(|(index, island)| island.iter().map(move |&cell| (index, cell)))
        .collect();
    let mut random = random();
    let pairs = std::iter::repeat_with(|| [(); 2].map(|()| places[random.usize(..places.len())]));
    let parted = pairs.filter(|[from, to]| from.0 != to.0).take(PAIRS);
    Ok(parted.map(|pair| pair.map(|(_, cell)| centre(cell))).collect())
}
