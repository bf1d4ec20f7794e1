//! Agents roam among pillars, and get a new goal whenever they arrive. An operation is one agent's
//! share of a frame.

use anyhow::{Context, Result, ensure};
use navtile_testing::crowd::Arena;
use rayon::{ThreadPool, ThreadPoolBuilder};
use serde_json::{Value, json};

use super::common::random;
use crate::peers::detour::{DetourCrowd, Quality};
use crate::peers::landmass::Landmass;
use crate::report::{Report, rounded};
use crate::rounds::{Comparison, Round, Times};
use crate::trial::Trial;
use crate::walkers::{ARRIVAL, Navtile, Walkers, ensure_on_floor};

const AGENTS: usize = 1000;
const MANY_AGENTS: usize = 10_000;
const ROUNDS: usize = 5;

/// In frames. The first searches are over by the end of the warm-up.
const WARM_UP: usize = 300;
const ROUND: usize = 60;

pub fn run(_: Trial) -> Result<Report> {
    let [one, two] = [1, 2].map(|threads| ThreadPoolBuilder::new().num_threads(threads).build());
    let (one, two) = (one?, two?);
    one.install(|| {
        let lowest = against(Roam::new(AGENTS, |arena| DetourCrowd::new(arena, Quality::Lowest))?)?;
        let highest = Roam::new(AGENTS, |arena| DetourCrowd::new(arena, Quality::Highest))?;
        Ok(lowest
            .with("detour_highest", against(highest)?.summary())
            .with("landmass", against(Roam::new(AGENTS, Landmass::new)?)?.summary())
            .with("at_10000", growth(&two)?))
    })
}

/// Times navtile against a peer, and checks that navtile's agents arrive about as often, or more.
fn against(mut theirs: Roam<impl Walkers>) -> Result<Report> {
    let mut ours = Roam::new(AGENTS, Navtile::new)?;
    let times = Comparison::run(ROUNDS, |round| ours.play(round), |round| theirs.play(round))?;
    let (ours, theirs) = (ours.arrivals_per_agent(), theirs.arrivals_per_agent());
    ensure!(theirs > 0.0 && ours >= 0.9 * theirs, "the arrivals per agent are {ours} and {theirs}");
    Ok(Report::new(&times).per(AGENTS).with_both("arrivals_per_agent", ours, theirs))
}

/// Times navtile's large crowd against its small one, and then on two threads against one.
fn growth(two_threads: &ThreadPool) -> Result<Value> {
    let (mut few, mut many) =
        (Roam::new(AGENTS, Navtile::new)?, Roam::new(MANY_AGENTS, Navtile::new)?);
    let sizes = Comparison::run(ROUNDS, |round| few.play(round), |round| many.play(round))?;
    let arrivals = many.arrivals_per_agent();
    let mut twin = many.clone();
    let threads = Comparison::run(
        ROUNDS,
        |round| two_threads.install(|| twin.play(round)),
        |round| many.play(round),
    )?;
    let is_same = |agent| twin.walkers.position(agent) == many.walkers.position(agent);
    ensure!((0..MANY_AGENTS).all(is_same), "two threads give other positions than one");
    let each = |times: &Times, agents: usize| times.median() / agents as f64;
    Ok(json!({
        "us": rounded(each(&sizes.other, MANY_AGENTS)),
        "over_1000": rounded(each(&sizes.other, MANY_AGENTS) / each(&sizes.navtile, AGENTS)),
        "arrivals_per_agent": arrivals,
        "two_threads_us": rounded(each(&threads.navtile, MANY_AGENTS)),
        "two_threads_speedup": rounded(threads.other.median() / threads.navtile.median()),
    }))
}

#[derive(Clone)]
struct Roam<W> {
    walkers: W,
    /// Its trips hold the present goals.
    arena: Arena,
    random: fastrand::Rng,
    /// Since the warm-up.
    arrivals: usize,
}

impl<W: Walkers> Roam<W> {
    /// A crowd that has warmed up.
    fn new(agents: usize, walkers: impl Fn(&Arena) -> Result<W>) -> Result<Self> {
        let mut random = random();
        let arena = Arena::roam(agents, &mut random);
        let mut roam = Self { walkers: walkers(&arena)?, arena, random, arrivals: 0 };
        for (agent, trip) in roam.arena.trips.iter().enumerate() {
            roam.walkers.set_goal(agent, trip.goal)?;
        }
        (0..WARM_UP).try_for_each(|_| roam.frame(&mut Round::default()))?;
        Ok(Self { arrivals: 0, ..roam })
    }

    fn play(&mut self, round: &mut Round) -> Result<()> {
        (0..ROUND).try_for_each(|_| self.frame(round))?;
        let positions = (0..self.arena.trips.len()).filter_map(|it| self.walkers.position(it));
        ensure_on_floor(&self.arena, positions)
    }

    /// Times the new orders and the step, but not the test for arrivals.
    fn frame(&mut self, round: &mut Round) -> Result<()> {
        let mut arrived = Vec::new();
        for agent in 0..self.arena.trips.len() {
            let position = self.walkers.position(agent).context("an agent is gone")?;
            if position.distance(self.arena.trips[agent].goal) <= ARRIVAL {
                self.arena.trips[agent].goal = self.arena.random_point(&mut self.random);
                arrived.push(agent);
            }
        }
        self.arrivals += arrived.len();
        round.time(|| {
            for &agent in &arrived {
                self.walkers.set_goal(agent, self.arena.trips[agent].goal)?;
            }
            self.walkers.step()
        })
    }

    fn arrivals_per_agent(&self) -> f64 {
        self.arrivals as f64 / self.arena.trips.len() as f64
    }
}
