//! Three sizes of agent against the smallest alone: baking, edits, streaming and memory.

use navtile::{
    Agent, BakeOptions, Interest, Level, Mesh, MeshSet, Obstacle, SizesBaker, StreamOptions,
    Streamer, WorldSet, WorldSetWriter,
};

use crate::{cpu_time, percentile, read_level, verdict, weigh};

const RADII: [f64; 3] = [0.4, 0.8, 1.2];
const ROUNDS: usize = 5;
const FLAT: &str = "grid/Aurora.map";

pub fn run() {
    let agents = RADII.map(|radius| Agent { radius, ..Agent::PERSON });
    for name in ["levels/dungeon.obj", "levels/nav_test.obj", "outlines/iron-harvest.geojson", FLAT]
    {
        let level = read_level(name);
        let bake = |agents: &[Agent]| {
            let level = level.clone();
            let baker = || SizesBaker::new(level, agents, &BakeOptions::default()).unwrap();
            cpu_time(|| baker().bake().unwrap()).1
        };
        compare(&format!("bake of {name}"), 2.0, || bake(&agents[..1]), || bake(&agents));
    }

    let level = read_level(FLAT);
    let [one, three] = [&agents[..1], &agents].map(|agents| store(&level, agents));
    let mut rng = fastrand::Rng::with_seed(1);
    let (coords, width) = (Vec::from_iter(one[0].coords()), one[0].settings().tile_size());
    let spots = Vec::from_iter((0..2000).map(|_| {
        let tile = coords[rng.usize(..coords.len())];
        [tile.x, tile.z].map(|index| (f64::from(index) + rng.f64()) * width)
    }));

    // The single size goes through the calls of a game that has no other.
    let (mut mesh, single, _) = weigh(|| Mesh::load(&one[0]).unwrap());
    let (mut meshes, all, _) = weigh(|| MeshSet::load(&three).unwrap());
    report("memory of the loaded world", 3.0, all as f64 / single as f64);

    let rocks = Vec::from_iter(spots.iter().map(|&at| Obstacle::circle(at, 1.0)));
    compare(
        "adding and removing an obstacle",
        3.0,
        || time_each(&rocks, |it| mesh.add_obstacle(it).and_then(|id| mesh.remove_obstacle(id))),
        || {
            time_each(&rocks, |it| {
                meshes.add_obstacle(it).and_then(|id| meshes.remove_obstacle(id))
            })
        },
    );

    let stops = Vec::from_iter(
        spots[..200].iter().map(|&[x, z]| [Interest::new([x, 0.0, z], 2.0 * width)]),
    );
    let options = StreamOptions { threads: 0, ..Default::default() };
    let mut mesh = Mesh::for_world(&one[0]);
    let mut meshes = MeshSet::for_worlds(&three);
    let mut for_one = Streamer::new(one[0].clone(), &options).unwrap();
    let mut for_three = Streamer::for_sizes(&three, &options).unwrap();
    compare(
        "streaming",
        3.0,
        || time_each(&stops, |stop| for_one.settle(&mut mesh, stop).map(drop)),
        || time_each(&stops, |stop| for_three.settle_sizes(&mut meshes, stop).map(drop)),
    );
    assert_eq!(mesh.digest(), meshes[0].digest());
}

fn store(level: &Level, agents: &[Agent]) -> WorldSet {
    let baker = SizesBaker::new(level.clone(), agents, &BakeOptions::default()).unwrap();
    let mut writer = WorldSetWriter::new(Vec::new(), baker.settings()).unwrap();
    for coord in baker.coords() {
        writer.add(&baker.bake_tile(coord).unwrap()).unwrap();
    }
    WorldSet::from_bytes(writer.finish().unwrap()).unwrap()
}

fn time_each<T>(items: &[T], work: impl FnMut(&T) -> Result<(), navtile::MeshError>) -> f64 {
    cpu_time(|| items.iter().try_for_each(work).unwrap()).1
}

/// Reports the median ratio of rounds in which the two take turns.
fn compare(name: &str, limit: f64, mut one: impl FnMut() -> f64, mut three: impl FnMut() -> f64) {
    let mut ratios = [0; ROUNDS].map(|_| three() / one());
    report(name, limit, percentile(&mut ratios, 50));
}

fn report(name: &str, limit: f64, ratio: f64) {
    let verdict = verdict(ratio <= limit);
    println!("  {name}: three sizes take {ratio:.2} times one (at most {limit}: {verdict})");
}
