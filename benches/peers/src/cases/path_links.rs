//! Long paths on Aurora with baked jumps and added links, against off-mesh connections.

use anyhow::{Result, ensure};
use navtile::{Mesh, OffMeshState, World};

use super::paths::{LONG_PAIRS, Sides, ensure_no_longer, with_lengths};
use crate::level::{Level, Link};
use crate::peers::detour::Detour;
use crate::peers::recast::Recast;
use crate::report::Report;
use crate::scene::{GridMap, Rules};
use crate::trial::Trial;

const ROUNDS: usize = 5;

pub fn run(trial: Trial) -> Result<Report> {
    let map = GridMap::read("Aurora")?;
    let level = Level { links: map.links(), ..Level::of_grid(&map.cells) };
    let world = World::from_bytes(level.bake()?.world_file()?)?;
    let prepare = || load_with_links(&world, &level.links);
    let mesh = prepare()?;
    let attached = |&(id, _): &_| matches!(mesh.off_mesh_state(id), Ok(OffMeshState::Attached));
    let attached = mesh.off_mesh_links().filter(attached).count();
    ensure!(attached == level.links.len(), "navtile attached only {attached} links");

    let mut detour = Detour::bake(&Recast::new(&level, trial.peer_tile))?;
    let mut sides = Sides::new(&mesh, &mut detour);
    let rules = Rules { links: &level.links, ..map.rules() };
    let joined = sides.join_all(rules, &map.pairs(LONG_PAIRS), 100)?;
    ensure_no_longer(&joined, 1.01, 1.0)?;
    let ours: usize = joined.iter().map(|it| it.ours.walk.links).sum();
    let theirs: usize = joined.iter().map(|it| it.theirs.walk.links).sum();
    ensure!(ours > 0 && 2 * theirs > ours, "navtile takes {ours} links, and Detour {theirs}");
    let report = with_lengths(sides.time_after(ROUNDS, &joined, prepare)?, &joined)?;
    Ok(report.on(level.name).with_both("links_taken", ours, theirs))
}

/// Loads a world, and adds those of the links that are not baked into it.
pub fn load_with_links(world: &World, links: &[Link]) -> Result<Mesh> {
    let mut mesh = Mesh::load(world)?;
    for link in links.iter().filter(|link| !link.is_baked) {
        mesh.add_off_mesh_link(&link.for_navtile())?;
    }
    Ok(mesh)
}
