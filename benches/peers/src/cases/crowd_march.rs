//! An army marches across Aurora while the mesh changes. Its worst step stands against five of
//! Detour's long paths.

use anyhow::{Context, Result, ensure};
use navtile::{AgentId, AgentOptions, AgentState, Crowd, DVec3};
use serde_json::{Value, json};

use super::common::{distance, narrow, random};
use super::paths::LONG_PAIRS;
use crate::level::{Baked, Level, centre, square_round};
use crate::peers::detour::Detour;
use crate::peers::recast::Recast;
use crate::plan::plan;
use crate::report::{Report, rounded};
use crate::rounds::{Comparison, Round, Times, mean, quantile};
use crate::scene::{GridMap, Works};
use crate::trial::Trial;
use crate::walkers::FRAME;

const UNITS: usize = 600;
/// That of Recast's demo, in metres a second.
const SPEED: f64 = 3.5;
/// The frames after each of the two orders.
const LEG: usize = 300;
const ROUNDS: usize = 5;
const DETOUR_PATHS: f64 = 5.0;
const LISTED_FRAMES: usize = 8;

/// The cells of open ground round the army's middle, and round a shared goal.
const YARD: i32 = 10;

/// Where the units start, and the goals that each order gives them.
struct Campaign {
    starts: Vec<[f64; 3]>,
    orders: [Vec<[f64; 3]>; 2],
}

/// What a march did. It is the same in every round.
#[derive(Default, PartialEq)]
struct Log {
    frames: Vec<Frame>,
    ends: Vec<DVec3>,
}

#[derive(PartialEq)]
struct Frame {
    edit: Option<&'static str>,
    /// After the step: the units that wait for a search, and those that have not yet walked since
    /// the latest order.
    queued: usize,
    standing: usize,
}

pub fn run(trial: Trial) -> Result<Report> {
    let map = GridMap::read("Aurora")?;
    let level = Level::of_grid(&map.cells);
    let (baked, mut detour) = (level.bake()?, Detour::bake(&Recast::new(&level, trial.peer_tile))?);
    let pairs = Vec::from_iter(map.pairs(LONG_PAIRS).iter().map(|pair| pair.map(narrow)));
    let pool = detour.fit_pool(&pairs)?;
    let mut measure = |campaign: &Campaign| {
        let (mut logs, mut edits) = (Vec::new(), Times::default());
        let times = Comparison::run(
            ROUNDS,
            |steps| {
                let mut round = Round::default();
                logs.push(march(&map, &baked, campaign, steps, &mut round)?);
                edits.push(round);
                Ok(())
            },
            |round| {
                pairs.iter().try_for_each(|&[from, to]| {
                    round.time(|| detour.path(from, to))?.context("Detour lost a path").map(drop)
                })
            },
        )?;
        ensure!(logs.iter().all(|log| *log == logs[0]), "the rounds differ");
        Ok(report(&logs[0], &times, &edits))
    };
    let [together, apart] = campaigns(&map)?;
    let (together, apart) = (measure(&together)?, measure(&apart)?);
    Ok(together.on(level.name).with("different_goals", apart.summary()).with("detour_nodes", pool))
}

/// The army starts in the west. It is sent to the east, and then to the north or south, whichever
/// is further. In the second campaign each unit has goals of its own, in the far half of the map.
fn campaigns(map: &GridMap) -> Result<[Campaign; 2]> {
    let spaced = || map.mainland.iter().copied().filter(|[x, z]| x % 2 == 0 && z % 2 == 0);
    let is_open = |&cell: &_| square_round(cell, YARD).all(|it| map.cells.is_floor(it));
    let yards = Vec::from_iter(spaced().filter(is_open));
    let (&west, &east) = yards.iter().min().zip(yards.iter().max()).context("there is no yard")?;
    let aside = *yards.iter().max_by_key(|[_, z]| z.abs_diff(east[1])).unwrap_or(&east);

    let mut starts = Vec::from_iter(spaced().map(centre));
    starts.sort_by(|&a, &b| distance(a, centre(west)).total_cmp(&distance(b, centre(west))));
    starts.truncate(UNITS);
    let far = Vec::from_iter(map.mainland.iter().filter(|[x, _]| 2 * x > west[0] + east[0]));
    let mut random = random();
    let mut scatter = || (0..UNITS).map(|_| centre(*far[random.usize(..far.len())])).collect();
    Ok([
        Campaign {
            starts: starts.clone(),
            orders: [east, aside].map(|it| vec![centre(it); UNITS]),
        },
        Campaign { starts, orders: [scatter(), scatter()] },
    ])
}

/// Marches on a new mesh, so that the steps pay for all the work that its edits defer.
fn march(
    map: &GridMap,
    baked: &Baked,
    campaign: &Campaign,
    steps: &mut Round,
    edits: &mut Round,
) -> Result<Log> {
    let (mut mesh, mut crowd, mut log) = (baked.mesh()?, Crowd::new(), Log::default());
    let ways = campaign.orders.each_ref().map(|goals| [campaign.starts[0], goals[0]]);
    let mut works = Works::new(&mut mesh, &ways)?;
    let options = AgentOptions { speed: SPEED, ..AgentOptions::default() };
    let units = campaign.starts.iter().map(|&start| crowd.add_agent(&mesh, start, &options));
    let units: Vec<AgentId> = units.collect::<Result<_, _>>()?;
    for goals in &campaign.orders {
        let mut standing = units.clone();
        for frame in 0..LEG {
            let edit = works.advance(&mut mesh, &crowd, map, edits)?;
            steps.time(|| {
                if frame == 0 {
                    for (&unit, &goal) in units.iter().zip(goals) {
                        crowd.set_goal(&mesh, unit, goal)?;
                    }
                }
                crowd.step(&mesh, FRAME)
            })?;
            standing.retain(|&unit| !is_walking(&crowd, unit));
            log.frames.push(Frame { edit, queued: crowd.queued(), standing: standing.len() });
            let astray = crowd.agents().find(|it| !map.cells.is_floor_at(plan(it.position).into()));
            ensure!(astray.is_none(), "a unit is in a wall: {astray:?}");
        }
    }
    log.ends = crowd.agents().map(|unit| unit.position).collect();
    let gone =
        log.ends.iter().zip(&campaign.starts).map(|(end, &start)| end.distance(start.into()));
    let median = quantile(gone, 0.5);
    ensure!(median > 0.25 * SPEED * FRAME * LEG as f64, "the median unit went only {median} m");
    Ok(log)
}

fn is_walking(crowd: &Crowd, unit: AgentId) -> bool {
    let unit = crowd.agent(unit);
    unit.is_ok_and(|it| it.state == AgentState::Moving && it.velocity.length() > 0.1 * SPEED)
}

fn report(log: &Log, times: &Comparison, edits: &Times) -> Report {
    let (steps, edits) = (times.navtile.least(), edits.least());
    let mut slowest = Vec::from_iter(0..steps.len());
    slowest.sort_by(|&a, &b| steps[b].total_cmp(&steps[a]));
    let describe = |&number: &usize| {
        let edit = |age: usize| Some((log.frames[number - age].edit?, age));
        let latest = (0..=number).find_map(edit);
        json!({
            "frame": number,
            "us": rounded(steps[number]),
            "frames_since_order": number % LEG,
            "latest_edit": latest.map(|(edit, _)| edit),
            "frames_since_edit": latest.map(|(_, age)| age),
            "queued": log.frames[number].queued,
        })
    };
    // There is a time for each order, or a null if the moment never comes.
    let seconds_until = |is_done: fn(&Frame) -> bool| {
        let frames = log.frames.chunks(LEG).map(|leg| leg.iter().position(is_done));
        Value::from_iter(frames.map(|it| it.map(|frame| rounded((frame + 1) as f64 * FRAME))))
    };
    let worst_edit = quantile(edits.iter().copied(), 1.0);
    Report::of(steps[slowest[0]], DETOUR_PATHS * mean(&times.other.least()), "us")
        .with("mean_step_us", rounded(mean(&steps)))
        .with("median_step_us", rounded(quantile(steps.iter().copied(), 0.5)))
        .with("edit_us", json!({ "mean": rounded(mean(&edits)), "worst": rounded(worst_edit) }))
        .with("all_moving_s", seconds_until(|frame| frame.standing == 0))
        .with("queue_empty_s", seconds_until(|frame| frame.queued == 0))
        .with("worst_frames", Value::from_iter(slowest[..LISTED_FRAMES].iter().map(describe)))
}
