//! Times a binding against Rust, on the same work in alternating rounds and on one thread.
//!
//! Usage: `compare LEVEL PROGRAM [ARGUMENT...]`
//!
//! It bakes the level, and starts the program with two more arguments: a world file and a file of
//! cases. A case is nine doubles in the machine's byte order: a start, a goal and a ray's target.
//! The program loads both. For each line `WORK REPEATS` of its input it then does that work, and
//! answers with a line `SECONDS SUM`. The sum must be Rust's, which shows that the work was the same.
//!
//! | Work | Each repeat | Adds to the sum |
//! |---|---|---|
//! | `paths` | finds each case's path | its length |
//! | `rays` | casts each case's ray | its share |
//! | `located` | the same, from starts that were located beforehand | its share |
//! | `crowd` | steps the crowd by 1/30 s, and reads all agents | each agent's x |
//!
//! Each `crowd` line first makes a crowd, untimed: an agent with the default options at the start
//! of each of the first 100 cases, which is given that case's goal as soon as it is added.

use std::error::Error;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use navtile::{
    AgentOptions, BakeOptions, Baker, Crowd, DVec3, Level, Location, Mesh, Query, World,
    WorldWriter,
};

const CASES: usize = 1000;
const AGENTS: usize = 100;
const RAY_LENGTH: f64 = 10.0;
const ROUNDS: usize = 41;
const ROUND_SECONDS: f64 = 0.03;
const CROWD_STEPS: usize = 200;

type Result<T> = std::result::Result<T, Box<dyn Error>>;
type Work = fn(&mut Bench, usize) -> Result<Timing>;

struct Case {
    start: DVec3,
    goal: DVec3,
    target: DVec3,
    located: Location,
}

struct Timing {
    seconds: f64,
    sum: f64,
}

struct Bench {
    mesh: Mesh,
    query: Query,
    cases: Vec<Case>,
}

impl Bench {
    fn new(world: &Path) -> Result<Self> {
        let mesh = Mesh::load(&World::open(world)?)?;
        let mut query = Query::new();
        let mut rng = fastrand::Rng::with_seed(1);
        let mut cases = Vec::new();
        while cases.len() < CASES {
            let start = query.random_point(&mesh, || rng.f64())?.ok_or("no floor")?.position();
            let goal = query.random_reachable_point(&mesh, start, || rng.f64())?;
            let goal = goal.ok_or("no goal")?.position();
            let target = start + (goal - start).clamp_length_max(RAY_LENGTH);
            let located = query.locate(&mesh, start)?.ok_or("no start")?;
            cases.push(Case { start, goal, target, located });
        }
        Ok(Self { mesh, query: Query::new(), cases })
    }

    fn paths(&mut self, repeats: usize) -> Result<Timing> {
        time(repeats, |sum| {
            for case in &self.cases {
                let outcome = self.query.path(&self.mesh, case.start, case.goal)?;
                *sum += outcome.path().map_or(0.0, |path| path.length());
            }
            Ok(())
        })
    }

    fn rays(&mut self, repeats: usize) -> Result<Timing> {
        time(repeats, |sum| {
            for case in &self.cases {
                let ray = self.query.raycast(&self.mesh, case.start, case.target)?;
                *sum += ray.ok_or("no ray")?.share;
            }
            Ok(())
        })
    }

    fn located(&mut self, repeats: usize) -> Result<Timing> {
        time(repeats, |sum| {
            for case in &self.cases {
                let ray = self.query.raycast(&self.mesh, case.located, case.target)?;
                *sum += ray.ok_or("no ray")?.share;
            }
            Ok(())
        })
    }

    fn crowd(&mut self, repeats: usize) -> Result<Timing> {
        let mut crowd = Crowd::new();
        for case in &self.cases[..AGENTS] {
            let id = crowd.add_agent(&self.mesh, case.start, &AgentOptions::default())?;
            crowd.set_goal(&self.mesh, id, case.goal)?;
        }
        time(repeats, |sum| {
            crowd.step(&self.mesh, 1.0 / 30.0)?;
            crowd.agents().for_each(|agent| *sum += agent.position.x);
            Ok(())
        })
    }
}

fn time(repeats: usize, mut work: impl FnMut(&mut f64) -> Result<()>) -> Result<Timing> {
    let mut sum = 0.0;
    let began = Instant::now();
    (0..repeats).try_for_each(|_| work(&mut sum))?;
    Ok(Timing { seconds: began.elapsed().as_secs_f64(), sum })
}

fn bake(level: &str, world: &Path) -> Result<()> {
    let options = BakeOptions { radius: Some(0.4), ..BakeOptions::default() };
    let baker = Baker::new(Level::read(level)?, &options)?;
    let mut writer = WorldWriter::create(world, baker.settings())?;
    baker.bake()?.iter().try_for_each(|tile| writer.add(tile))?;
    writer.finish()?;
    Ok(())
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn main() -> Result<()> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [level, program, arguments @ ..] = &arguments[..] else {
        return Err("usage: compare LEVEL PROGRAM [ARGUMENT...]".into());
    };
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global()?;
    let folder = tempfile::tempdir()?;
    let [world, cases] = ["world.nav", "cases"].map(|name| folder.path().join(name));
    bake(level, &world)?;
    let mut bench = Bench::new(&world)?;
    let points = bench.cases.iter().flat_map(|case| [case.start, case.goal, case.target]);
    let numbers = points.flat_map(|point| point.to_array());
    std::fs::write(&cases, Vec::from_iter(numbers.flat_map(f64::to_ne_bytes)))?;

    let mut command = Command::new(program);
    command.args(arguments).args([&world, &cases]).env("RAYON_NUM_THREADS", "1");
    let mut peer = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let mut requests = peer.stdin.take().ok_or("no input")?;
    let mut answers = BufReader::new(peer.stdout.take().ok_or("no output")?).lines();

    println!("{level}, {} polygons", bench.mesh.stats().polygons);
    println!("| Work | Rust, ns | Binding, ns | More, ns | More |\n|---|--:|--:|--:|--:|");
    let works: [(&str, Work); 4] = [
        ("paths", Bench::paths),
        ("rays", Bench::rays),
        ("located", Bench::located),
        ("crowd", Bench::crowd),
    ];
    for (name, work) in works {
        let is_crowd = name == "crowd";
        let fitting = (ROUND_SECONDS / work(&mut bench, 1)?.seconds).ceil() as usize;
        let repeats = if is_crowd { CROWD_STEPS } else { fitting };
        let calls = if is_crowd { repeats } else { repeats * CASES } as f64;
        let mut rounds = Vec::new();
        for _ in 0..ROUNDS {
            let rust = work(&mut bench, repeats)?;
            requests.write_all(format!("{name} {repeats}\n").as_bytes())?;
            let answer = answers.next().ok_or("the program ended")??;
            let (seconds, sum) = answer.split_once(' ').ok_or("the answer has no sum")?;
            let binding = Timing { seconds: seconds.parse()?, sum: sum.trim().parse()? };
            if (binding.sum - rust.sum).abs() > 1e-9 * rust.sum.abs() {
                return Err(format!("{name}: the sum is {sum}, and in Rust {}", rust.sum).into());
            }
            rounds.push([rust, binding].map(|timing| timing.seconds * 1e9 / calls));
        }
        let [rust, binding] = [0, 1].map(|side| median(rounds.iter().map(|round| round[side])));
        let more = median(rounds.iter().map(|[rust, binding]| binding - rust));
        let share = 100.0 * more / rust;
        println!("| {name} | {rust:.0} | {binding:.0} | {more:+.0} | {share:+.1}% |");
    }
    drop(requests);
    if peer.wait()?.success() { Ok(()) } else { Err("the program failed".into()) }
}
