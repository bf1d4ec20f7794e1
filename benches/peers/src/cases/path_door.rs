//! Asks for a path across Aurora into a small room whose door the filter shuts.

use anyhow::{Result, ensure};
use navtile::{Area, DVec2, Filter, Outcome};

use super::both::Both;
use super::common::{distance, narrow, random};
use super::paths::Sides;
use crate::level::{Cell, Cells, Level, Patch, centre, square_round};
use crate::plan::plan;
use crate::report::Report;
use crate::rounds::Comparison;
use crate::scene::GridMap;
use crate::trial::Trial;

const ROOMS: usize = 10;
const PAIRS: usize = 50;
const ROUNDS: usize = 5;

const DOOR: Area = Area(1);
/// The cells from a room's middle to its walls, and to the edge of the open ground that it needs.
const WALL: i32 = 4;
const YARD: i32 = 8;

pub fn run(trial: Trial) -> Result<Report> {
    let GridMap { mut cells, mainland, .. } = GridMap::read("Aurora")?;
    let (mut random, mut rooms, mut patches) = (random(), Vec::new(), Vec::new());
    while rooms.len() < ROOMS {
        let middle = mainland[random.usize(..mainland.len())];
        if square_round(middle, YARD).all(|cell| cells.is_floor(cell)) {
            patches.push(build_room(&mut cells, middle));
            rooms.push(centre(middle));
        }
    }
    let map = GridMap::new(cells)?;
    let starts = std::iter::repeat_with(|| map.places[random.usize(..map.places.len())]);
    let starts = starts.filter(|&at| rooms.iter().all(|&room| distance(at, room) > YARD.into()));
    let pairs = starts.zip(rooms.iter().cycle()).map(|(start, &room)| [start, room]);
    let pairs = Vec::from_iter(pairs.take(PAIRS));

    let level = Level { patches, ..Level::of_grid(&map.cells) };
    let mut both = Both::of_level(trial, &level)?;
    let mut sides = Sides::new(&both.mesh, &mut both.detour);
    // With the doors open, every room can be reached.
    sides.join_all(map.rules(), &pairs, 100)?;
    sides.set_filter(&Filter::new().excluding(DOOR));

    let Sides { mesh, mut query, detour } = sides;
    let narrowed = Vec::from_iter(pairs.iter().map(|pair| pair.map(narrow)));
    let pool = detour.fit_pool(&narrowed)?;
    let times = Comparison::run(
        ROUNDS,
        |round| {
            pairs.iter().try_for_each(|&[from, to]| {
                let outcome = round.time(|| query.path(mesh, from, to))?;
                ensure!(outcome == Outcome::Unreachable, "navtile answers {outcome:?}");
                Ok(())
            })
        },
        |round| {
            narrowed.iter().try_for_each(|&[from, to]| {
                ensure!(round.time(|| detour.path(from, to))?.is_none(), "Detour passed a door");
                Ok(())
            })
        },
    )?;
    Ok(Report::with_tails(&times).on(level.name).with("pairs", PAIRS).with("detour_nodes", pool))
}

/// Walls a square in but for a doorway of three cells, and gives the door that fills it.
fn build_room(cells: &mut Cells, middle @ [x, z]: Cell) -> Patch {
    square_round(middle, WALL).for_each(|cell| cells.set(cell, false));
    square_round(middle, WALL - 1).for_each(|cell| cells.set(cell, true));
    let doorway = [x + WALL, z];
    square_round(doorway, 1).for_each(|cell| cells.set(cell, true));
    let (at, half) = (plan(centre(doorway)), DVec2::new(0.5, 2.0));
    Patch::rectangle(at - half, at + half, DOOR)
}
