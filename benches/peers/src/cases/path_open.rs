//! Long paths on open ground: round one wall on a vast plain, and among the forest's trees.

use anyhow::{Context, Result, ensure};
use navtile::{BakeOptions, DVec2, Outlines};

use super::common::random;
use super::path_long::in_forest;
use super::paths::{Joined, Sides};
use crate::level::{AGENT, Baked, Level, TILE_SIZE, split_quad};
use crate::peers::detour::Detour;
use crate::peers::recast::Recast;
use crate::plan::{distance_to_segment, edges, plan};
use crate::report::Report;
use crate::scene::{Pair, Rules};
use crate::trial::Trial;

const PAIRS: usize = 12;
const ROUNDS: usize = 3;

/// In metres. The wall runs along z through the middle of the plain. With a longer wall or farther
/// ends, Detour fills its largest pool of nodes.
const SIZE: f64 = 4800.0;
const WALL_X: f64 = 2410.0;
const WALL_Z: [f64; 2] = [1205.0, 3605.0];
const WALL_THICKNESS: f64 = 1.0;
const WALL_HEIGHT: f64 = 3.0;
const FARTHEST_END: f64 = 1000.0;

pub fn run(trial: Trial) -> Result<Report> {
    let wall = round_wall(trial).context("wall")?;
    Ok(Report::worst_of([("wall", wall), ("forest", in_forest(trial).context("forest")?)]))
}

fn round_wall(trial: Trial) -> Result<Report> {
    let ring = |[x0, x1]: [f64; 2], [z0, z1]: [f64; 2]| {
        [[x0, z0], [x0, z1], [x1, z1], [x1, z0]].map(DVec2::from)
    };
    let ground = ring([0.0, SIZE], [0.0, SIZE]);
    let wall = ring([-0.5, 0.5].map(|side| WALL_X + side * WALL_THICKNESS), WALL_Z);

    // Voxels for 23 km² would take either side minutes, so each takes a short cut to its tiles.
    let mut outlines = Outlines::default();
    outlines.add_floor(&ground, &[])?;
    outlines.add_obstacle(&wall, &[])?;
    let options = BakeOptions {
        radius: Some(AGENT.radius),
        tile_size: Some(TILE_SIZE),
        ..BakeOptions::default()
    };
    let mesh = Baked::new(outlines, &options)?.into_mesh()?;
    let mut detour = bake_detour(trial, ground, wall)?;

    let mut random = random();
    let mut end = |side: f64| {
        let x = WALL_X + side * FARTHEST_END * (0.1 + 0.9 * random.f64());
        [x, 0.0, SIZE / 2.0 + FARTHEST_END * (random.f64() - 0.5)]
    };
    let pairs: Vec<Pair> = (0..PAIRS).map(|_| [end(-1.0), end(1.0)]).collect();
    let mut sides = Sides::new(&mesh, &mut detour);
    let joined = sides.join_all(Rules::default(), &pairs, 100)?;
    joined.iter().try_for_each(check)?;
    sides.time(ROUNDS, &joined)
}

fn bake_detour(trial: Trial, ground: [DVec2; 4], wall: [DVec2; 4]) -> Result<Detour> {
    let at = |point: DVec2, y: f64| [point.x, y, point.y].map(|value| value as f32);
    let faces =
        edges(&wall).map(|[a, b]| [at(a, 0.0), at(b, 0.0), at(b, WALL_HEIGHT), at(a, WALL_HEIGHT)]);
    let triangles =
        faces.chain([ground.map(|point| at(point, 0.0))]).flat_map(split_quad).collect();
    let recast =
        Recast::new(&Level { name: "wall", triangles, ..Level::default() }, trial.peer_tile);
    let size = f64::from(recast.tile_size());
    let tiles = recast.bake_plain(|coord| {
        let middle = size * (DVec2::from(coord.map(f64::from)) + 0.5);
        edges(&ground).chain(edges(&wall)).all(|edge| distance_to_segment(middle, edge) > size)
    })?;
    Detour::load(&recast, tiles)
}

/// The shortest way is known: straight to an end of the wall, and straight on.
fn check(Joined { pair, ours, theirs, .. }: &Joined) -> Result<()> {
    let by_way_of = |z| pair.iter().map(|&end| plan(end).distance(DVec2::new(WALL_X, z))).sum();
    let least = f64::min(by_way_of(WALL_Z[0]), by_way_of(WALL_Z[1]));
    let (ours, theirs) = (ours.walk.length, theirs.walk.length);
    ensure!(
        (least..least + 3.0).contains(&ours) && theirs >= least,
        "the way round the wall is {least} long, but navtile's is {ours} and Detour's {theirs}"
    );
    Ok(())
}
