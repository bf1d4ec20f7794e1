//! Removes and adds again each decoded tile of Aurora that has eight neighbours.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};
use navtile::{Mesh, Side, TileCoord};

use super::common::{random, settle};
use crate::level::Level;
use crate::peers::detour::Detour;
use crate::peers::recast::Recast;
use crate::report::Report;
use crate::rounds::Comparison;
use crate::trial::Trial;

const ROUNDS: usize = 31;

/// Counting the links of the whole mesh is slow, so only this many removals are checked one by one.
const CHECKED_REMOVALS: usize = 20;

pub fn run(trial: Trial) -> Result<Report> {
    let level = Level::read("Aurora")?;
    let mut mesh = level.bake()?.mesh()?;
    let mut detour = Detour::bake(&Recast::new(&level, trial.peer_tile))?;
    let coords: Vec<_> = mesh.tiles().map(|tile| [tile.coord().x, tile.coord().z]).collect();
    let ours: Vec<TileCoord> =
        surrounded(&coords).into_iter().map(|at| coords[at].into()).collect();
    let theirs = surrounded(&detour.coords());

    let our_state = |mesh: &Mesh| (link_count(mesh), mesh.digest(), mesh.island_count());
    let (our_start, their_start) = (our_state(&mesh), detour.link_count());
    for (&coord, &index) in ours.iter().zip(&theirs).take(CHECKED_REMOVALS) {
        let tile = mesh.remove_tile(coord).context("navtile lost a tile")?;
        mesh.validate()?;
        ensure!(link_count(&mesh) < our_start.0, "navtile kept the links of tile {coord}");
        mesh.insert_tile(tile)?;
        detour.remove_tile(index)?;
        ensure!(detour.link_count() < their_start, "Detour kept the links of a removed tile");
        detour.add_tile(index)?;
    }

    let times = Comparison::run(
        trial.rounds(ROUNDS),
        |round| ours.iter().try_for_each(|&coord| round.time(|| relink(&mut mesh, coord))),
        |round| {
            theirs.iter().try_for_each(|&tile| {
                round.time(|| detour.remove_tile(tile).and_then(|()| detour.add_tile(tile)))
            })
        },
    )?;
    mesh.validate()?;
    ensure!(our_state(&mesh) == our_start, "relinking changed navtile's mesh");
    ensure!(detour.link_count() == their_start, "relinking changed Detour's links");
    Ok(Report::with_tails(&times)
        .on(level.name)
        .with_both("tiles_relinked", ours.len(), theirs.len())
        .with_both("tiles", coords.len(), detour.coords().len())
        .with_both("polygons", mesh.stats().polygons, detour.polygon_count())
        .with_both("links", our_start.0, their_start))
}

fn relink(mesh: &mut Mesh, coord: TileCoord) -> Result<()> {
    let tile = mesh.remove_tile(coord).context("navtile lost a tile")?;
    mesh.insert_tile(tile)?;
    settle(mesh, &[coord])
}

/// The indices of the tiles that have all eight neighbours, in a random order.
fn surrounded(coords: &[[i32; 2]]) -> Vec<usize> {
    let present: HashSet<_> = coords.iter().collect();
    let mut indices = Vec::from_iter((0..coords.len()).filter(|&index| {
        let [x, z] = coords[index];
        (-1..=1).all(|dz| (-1..=1).all(|dx| present.contains(&[x + dx, z + dz])))
    }));
    random().shuffle(&mut indices);
    indices
}

fn link_count(mesh: &Mesh) -> usize {
    let sides = mesh.tiles().flat_map(|tile| Side::ALL.map(|side| (tile.coord(), side)));
    sides.map(|(coord, side)| mesh.links(coord, side).count()).sum()
}
