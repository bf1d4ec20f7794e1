//! Frames of a game on Aurora with obstacles and links: some obstacles move, and then come long
//! paths, short paths and rays. An operation is one frame.

use std::hint::black_box;

use anyhow::{Context, Result, ensure};
use navtile::{Mesh, ObstacleId, Query, World};

use super::common::{narrow, random};
use super::path_links::load_with_links;
use super::paths::{Sides, with_lengths};
use super::raycast;
use crate::level::Level;
use crate::peers::detour::Detour;
use crate::peers::recast::Recast;
use crate::peers::tile_cache::TileCache;
use crate::plan::direction;
use crate::report::Report;
use crate::rounds::Comparison;
use crate::scene::{Cylinder, GridMap, LONG, Pair, Rules, SHORT};
use crate::trial::Trial;

const OBSTACLES: usize = 200;
const FRAMES: usize = 40;
const ROUNDS: usize = 5;

/// In each frame.
const MOVES: usize = 5;
const LONG_PATHS: usize = 10;
const SHORT_PATHS: usize = 30;
const RAYS: usize = 100;

/// How far an obstacle moves, in metres.
const STEP: f64 = 0.5;

/// One of the obstacles, and where it goes.
#[derive(Clone, Copy)]
struct Move {
    obstacle: usize,
    to: Cylinder,
}

struct Frame {
    moves: Vec<Move>,
    paths: Vec<Pair>,
    rays: Vec<Pair>,
}

pub fn run(trial: Trial) -> Result<Report> {
    let map = GridMap::read("Aurora")?;
    let level = Level { links: map.links(), ..Level::of_grid(&map.cells) };
    let world = World::from_bytes(level.bake()?.world_file()?)?;
    let is_clear_of_links = |cylinder: &Cylinder| {
        let reach = Cylinder { radius: cylinder.radius + STEP, ..*cylinder };
        !level.links.iter().any(|link| reach.threatens(link.from) || reach.threatens(link.to))
    };
    let start = Vec::from_iter(map.cylinders().filter(is_clear_of_links).take(OBSTACLES));
    let moves = moves(&start);
    let prepare = || Ours::new(load_with_links(&world, &level.links)?, &start);
    let mut theirs = Theirs::new(&Recast::new(&level, trial.peer_tile), &start)?;

    // A first run checks every answer, and keeps the paths that both sides find.
    let ever = Vec::from_iter(start.iter().copied().chain(moves.iter().map(|it| it.to)));
    let [mut long, mut short] = [LONG, SHORT].map(|reach| map.pairs_clear_of(&ever, reach));
    let (mut ours, mut now, mut random) = (prepare()?, start.clone(), random());
    let (mut frames, mut joined, mut agreed) = (Vec::new(), Vec::new(), 0);
    for moves in moves.chunks(MOVES) {
        ours.apply(moves)?;
        theirs.apply(moves)?;
        moves.iter().for_each(|it| now[it.obstacle] = it.to);
        let rules = Rules { cylinders: &now, links: &level.links, ..map.rules() };
        let mut sides = Sides::new(&ours.mesh, theirs.cache.detour_mut());
        let mut paths = Vec::new();
        for (pairs, count) in [(&mut long, LONG_PATHS), (&mut short, SHORT_PATHS)] {
            let found = pairs.take(2 * count).filter_map(|it| sides.join(rules, it).transpose());
            let found = found.take(count).collect::<Result<Vec<_>>>()?;
            ensure!(found.len() == count, "both sides join only {} of {count} pairs", found.len());
            paths.extend(found.iter().map(|it| it.pair));
            joined.extend(found);
        }
        let ray = |[from, _]: Pair| [from, shifted(from, raycast::LENGTH, &mut random)];
        let rays = Vec::from_iter(long.by_ref().take(RAYS).map(ray));
        for &ray in &rays {
            let gap = our_ray(&mut sides.query, sides.mesh, ray)? - their_ray(sides.detour, ray)?;
            agreed += usize::from(raycast::LENGTH * gap.abs() <= raycast::AGREEMENT);
        }
        frames.push(Frame { moves: moves.to_vec(), paths, rays });
    }
    ensure!(4 * agreed >= 3 * FRAMES * RAYS, "only {agreed} rays agree");

    let narrowed = Vec::from_iter(joined.iter().map(|it| it.pair.map(narrow)));
    let pool = theirs.cache.detour_mut().fit_pool(&narrowed)?;
    let mut query = Query::new();
    let times = Comparison::run(
        ROUNDS,
        |round| {
            let mut ours = prepare()?;
            frames.iter().try_for_each(|frame| round.time(|| ours.play(&mut query, frame)))
        },
        |round| {
            for (obstacle, &to) in start.iter().enumerate() {
                theirs.apply(&[Move { obstacle, to }])?;
            }
            frames.iter().try_for_each(|frame| round.time(|| theirs.play(frame)))
        },
    )?;
    let report = Report::with_tails(&times).on(level.name);
    with_lengths(report.with("frames", FRAMES).with("detour_nodes", pool), &joined)
}

/// The moves of all the frames. The obstacles take turns to step away from where they started.
fn moves(start: &[Cylinder]) -> Vec<Move> {
    let mut random = random();
    let step = |(obstacle, from): (usize, &Cylinder)| Move {
        obstacle,
        to: Cylinder::at(shifted(from.place, STEP, &mut random)),
    };
    start.iter().enumerate().cycle().take(FRAMES * MOVES).map(step).collect()
}

fn shifted([x, y, z]: [f64; 3], length: f64, random: &mut fastrand::Rng) -> [f64; 3] {
    let shift = length * direction(random.f64());
    [x + shift.x, y, z + shift.y]
}

/// The share of a ray that is clear. It starts from a position, as edits make polygon handles stale.
fn our_ray(query: &mut Query, mesh: &Mesh, [from, to]: Pair) -> Result<f64> {
    Ok(black_box(query.raycast(mesh, from, to)?).context("navtile cast no ray")?.share)
}

fn their_ray(detour: &mut Detour, [from, to]: Pair) -> Result<f64> {
    Ok(black_box(detour.raycast(detour.locate(narrow(from))?, narrow(to))?).0.into())
}

struct Ours {
    mesh: Mesh,
    obstacles: Vec<ObstacleId>,
}

impl Ours {
    fn new(mut mesh: Mesh, cylinders: &[Cylinder]) -> Result<Self> {
        let obstacles = cylinders.iter().map(|it| mesh.add_obstacle(&it.for_navtile()));
        Ok(Self { obstacles: obstacles.collect::<Result<_, _>>()?, mesh })
    }

    fn apply(&mut self, moves: &[Move]) -> Result<()> {
        Ok(self.mesh.batch(|batch| {
            let apply =
                |it: &Move| batch.move_obstacle(self.obstacles[it.obstacle], &it.to.for_navtile());
            moves.iter().try_for_each(apply)
        })?)
    }

    fn play(&mut self, query: &mut Query, frame: &Frame) -> Result<()> {
        self.apply(&frame.moves)?;
        for &[from, to] in &frame.paths {
            black_box(query.path(&self.mesh, from, to)?).path().context("navtile lost a path")?;
        }
        frame.rays.iter().try_for_each(|&ray| our_ray(query, &self.mesh, ray).map(drop))
    }
}

struct Theirs {
    cache: TileCache,
    obstacles: Vec<u32>,
}

impl Theirs {
    fn new(recast: &Recast, cylinders: &[Cylinder]) -> Result<Self> {
        let mut cache = TileCache::bake(recast, cylinders.len() + MOVES)?;
        let obstacles = cylinders.iter().map(|&it| cache.carve(it)).collect::<Result<_>>()?;
        Ok(Self { cache, obstacles })
    }

    /// Makes all the requests first, so that the cache rebuilds each tile once.
    fn apply(&mut self, moves: &[Move]) -> Result<()> {
        for &Move { obstacle, to } in moves {
            self.cache.remove(self.obstacles[obstacle])?;
            self.obstacles[obstacle] = self.cache.add(to)?;
        }
        self.cache.rebuild()
    }

    fn play(&mut self, frame: &Frame) -> Result<()> {
        self.apply(&frame.moves)?;
        let detour = self.cache.detour_mut();
        for &[from, to] in &frame.paths {
            black_box(detour.path(narrow(from), narrow(to))?).context("Detour lost a path")?;
        }
        frame.rays.iter().try_for_each(|&ray| their_ray(detour, ray).map(drop))
    }
}
