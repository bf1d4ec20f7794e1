//! How well each library's crowd walks the tests' scenes. Its seconds are those of the scene, so
//! nothing here depends on the machine.

use anyhow::{Context, Result, ensure};
use navtile::DVec2;
use navtile_testing::crowd::{Arena, RADIUS, Scale, Score, walk};
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::peers::detour::{DetourCrowd, Quality};
use crate::peers::landmass::Landmass;
use crate::report::{Report, rounded};
use crate::rounds::{mean, quantile};
use crate::trial::Trial;
use crate::walkers::{ARRIVAL, FRAME, Walkers, ensure_on_floor};

/// The one scene that is judged by how its agents rest, and not by when they arrive.
const GATHER: &str = "gather";
const SCENES: [&str; 5] = ["circle", "corridor", "door", "door_both", GATHER];

/// When a run is cut off, in seconds.
const GATHER_LIMIT: f64 = 80.0;
const LIMIT: f64 = 240.0;

struct Side {
    name: &'static str,
    /// The slower a library is, the fewer it gets.
    seeds: u64,
    walk: fn(&Arena, f64) -> Result<Score>,
}

/// The first two give the row's figures. DetourCrowd clears the scenes sooner at its lowest quality,
/// and overlaps less at its highest.
const SIDES: [Side; 4] = [
    Side {
        name: "navtile",
        seeds: 20,
        walk: |arena, limit| Ok(walk(arena, &arena.bake(RADIUS), Scale::default(), limit, |_| ())),
    },
    Side {
        name: "detour_lowest",
        seeds: 2,
        walk: |arena, limit| walk_peer(arena, DetourCrowd::new(arena, Quality::Lowest)?, limit),
    },
    Side {
        name: "detour_highest",
        seeds: 1,
        walk: |arena, limit| walk_peer(arena, DetourCrowd::new(arena, Quality::Highest)?, limit),
    },
    Side {
        name: "landmass",
        seeds: 1,
        walk: |arena, limit| walk_peer(arena, Landmass::new(arena)?, limit),
    },
];

pub fn run(_: Trial) -> Result<Report> {
    let of_scene = |scene| SIDES.par_iter().map(|side| side.scores(scene)).collect();
    let scores: Vec<Vec<Vec<Score>>> =
        SCENES.into_par_iter().map(of_scene).collect::<Result<_>>()?;
    let (mut detail, mut logarithms) = (Value::Null, [Vec::new(), Vec::new()]);
    for (scene, sides) in SCENES.into_iter().zip(&scores) {
        ensure!(sides[0].iter().all(|it| it.is_finished), "navtile does not finish {scene}");
        for (side, scores) in SIDES.iter().zip(sides) {
            detail[scene][side.name] = summary(scene, scores);
        }
        if scene != GATHER {
            for (logarithms, scores) in logarithms.iter_mut().zip(sides) {
                logarithms.push(libm::log(mean_of(scores, |it| it.seconds)));
            }
        }
    }
    let [navtile, detour] = logarithms.map(|it| libm::exp(mean(&it)));
    Ok(Report::of(navtile, detour, "s").with("scenes", detail))
}

impl Side {
    /// One for each seed.
    fn scores(&self, scene: &str) -> Result<Vec<Score>> {
        let score = |seed| {
            let arena = Arena::named(scene, seed);
            let score = (self.walk)(&arena, if scene == GATHER { GATHER_LIMIT } else { LIMIT })?;
            ensure_on_floor(&arena, score.positions())?;
            Ok(score)
        };
        let scores: Result<_> = (0..self.seeds).into_par_iter().map(score).collect();
        scores.with_context(|| format!("{} in {scene}", self.name))
    }
}

/// A peer's agents may never stand still, so it has finished once each has been near its goal.
fn walk_peer(arena: &Arena, mut walkers: impl Walkers, limit: f64) -> Result<Score> {
    let count = arena.trips.len();
    (0..count).try_for_each(|agent| walkers.set_goal(agent, arena.trips[agent].goal))?;
    let (mut score, mut has_arrived) = (Score::new(vec![RADIUS; count], FRAME), vec![false; count]);
    while score.seconds < limit && !score.is_finished {
        walkers.step()?;
        let positions = Vec::from_iter((0..count).map(|agent| walkers.position(agent)));
        score.add_frame(&positions);
        for (agent, trip) in arena.trips.iter().enumerate() {
            let Some(position) = positions[agent] else { continue };
            has_arrived[agent] |= position.distance(trip.goal) <= ARRIVAL;
            if arena.has_left(trip, position) {
                walkers.remove(agent)?;
            }
        }
        score.is_finished = !has_arrived.contains(&false);
    }
    Ok(score)
}

fn mean_of(scores: &[Score], measure: fn(&Score) -> f64) -> f64 {
    rounded(mean(&Vec::from_iter(scores.iter().map(measure))))
}

fn summary(scene: &str, scores: &[Score]) -> Value {
    let worst =
        |measure: &dyn Fn(&Score) -> f64| rounded(quantile(scores.iter().map(measure), 1.0));
    let mut summary = json!({
        "seeds": scores.len(),
        "unfinished": scores.iter().filter(|it| !it.is_finished).count(),
        "mean_s": mean_of(scores, |it| it.seconds),
        "worst_s": worst(&|it| it.seconds),
        "mean_overlap_cm": mean_of(scores, |it| 100.0 * it.mean_overlap()),
        "worst_overlap_cm": worst(&|it| 100.0 * it.worst_overlap),
        "mean_acceleration": mean_of(scores, Score::mean_acceleration),
    });
    if scene == GATHER {
        let goal = Arena::named(scene, 0).trips[0].goal;
        let distance = |position: DVec2| position.distance(goal);
        summary["last_speed"] = worst(&|it| it.last_speed).into();
        summary["furthest"] = worst(&|it| quantile(it.positions().map(distance), 1.0)).into();
    }
    summary
}
