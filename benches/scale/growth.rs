//! How CPU time and peak memory grow when a job is ten times as large.

use std::f64::consts::TAU;

use navtile::{BakeOptions, DVec2, DVec3, Grid, Level, Mesh, Obstacle, Outlines, Triangles};

use crate::{cpu_time, megabytes, read_level, store, weigh};

/// Work that is ready to run, and can be run again.
type Job = Box<dyn Fn() + Send + Sync>;

/// What is counted, how many the smaller job has, and the job for a count.
type Row = (&'static str, usize, fn(usize) -> Job);

const ROWS: [Row; 13] = [
    ("bake copies of Aurora", 1, |n| bake_job(auroras(n))),
    ("bake copies of Iron Harvest", 1, harvests),
    ("bake copies of dungeon", 1, |n| bake_job(copies("levels/dungeon.obj", n, DVec3::X * 96.0))),
    ("bake copies of a ready navmesh", 10, |n| {
        bake_job(Level::Walkable(copies("levels/level.nav.glb", n, DVec3::X * 96.0)))
    }),
    ("bake storeys", 30, storeys),
    ("bake an island's vertices", 10_000, |n| bake_in_tiles_of_24(island(&coast(n, 500.0)))),
    ("bake a lake's vertices", 10_000, lake),
    ("add boxes one by one, 2,000 to each Aurora", 2_000, |n| scattered(n, n / 2_000)),
    ("add boxes one by one to the same Aurora", 2_000, |n| scattered(n, 1)),
    ("add boxes to one tile in a batch", 100, piled),
    ("carve a barrel's vertices", 1_000, |n| carve(ring(n, |_| 0.5))),
    ("carve a coast's vertices", 1_000, |n| carve(coast(n, 200.0))),
    ("carve a star's vertices", 1_000, |n| carve(ring(n, |k| [3.0, 6.0][k % 2]))),
];

pub fn run() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    for (name, count, make) in ROWS {
        let [(time, heap), (time_10, heap_10)] = [count, 10 * count].map(|count| {
            let job = make(count);
            let runs = [(); 3].map(|()| pool.install(|| weigh(|| cpu_time(&job).1)));
            (runs.map(|run| run.0 * 1e3).into_iter().fold(f64::MAX, f64::min), runs[0].2)
        });
        let (slower, larger) = (time_10 / time, heap_10 as f64 / heap as f64);
        let [heap, heap_10] = [heap, heap_10].map(megabytes);
        println!("  {name}, {count} and {}", 10 * count);
        println!(
            "    {time:.1} and {time_10:.1} ms ({slower:.1}), {heap} and {heap_10} ({larger:.1})"
        );
    }
}

fn for_a_person() -> BakeOptions {
    BakeOptions { radius: Some(0.4), ..BakeOptions::default() }
}

fn bake_job(level: impl Into<Level>) -> Job {
    bake_with(level.into(), for_a_person())
}

/// The default tile size of outlines would shrink with their edges.
fn bake_in_tiles_of_24(level: Outlines) -> Job {
    bake_with(level.into(), BakeOptions { tile_size: Some(24.0), ..for_a_person() })
}

fn bake_with(level: Level, options: BakeOptions) -> Job {
    Box::new(move || _ = store(level.clone(), &options))
}

fn auroras(count: usize) -> Grid {
    let Level::Grid(map) = read_level("grid/Aurora.map") else { unreachable!() };
    let is_floor = |x: usize, z: usize| map.is_floor(x % map.width(), z);
    Grid::new(count * map.width(), map.depth(), is_floor).unwrap()
}

fn harvests(count: usize) -> Job {
    let Level::Outlines(map) = read_level("outlines/iron-harvest.geojson") else { unreachable!() };
    let mut level = Outlines::default();
    for (copy, rings) in (0..count).flat_map(|copy| map.floors().map(move |it| (copy, it))) {
        let shift = |ring: &Vec<DVec2>| {
            Vec::from_iter(ring.iter().map(|&at| at + DVec2::X * 600.0 * copy as f64))
        };
        let rings = Vec::from_iter(rings.iter().map(shift));
        level.add_floor(&rings[0], &rings[1..]).unwrap();
    }
    bake_job(level)
}

fn copies(name: &str, count: usize, apart: DVec3) -> Triangles {
    let Level::Triangles(model) = read_level(name) else { unreachable!() };
    repeat(&model, count, apart)
}

fn repeat(model: &Triangles, count: usize, apart: DVec3) -> Triangles {
    let (vertices, indices) = (model.vertices(), model.indices());
    Triangles::new(
        (0..count).flat_map(|copy| vertices.iter().map(move |&at| at + apart * copy as f64)),
        (0..count).flat_map(|copy| {
            indices.iter().map(move |ids| ids.map(|id| id + (copy * vertices.len()) as u32))
        }),
    )
    .unwrap()
}

fn storeys(count: usize) -> Job {
    let corners = [[1.0, 0.0, 1.0], [1.0, 0.0, 15.0], [15.0, 0.0, 15.0], [15.0, 0.0, 1.0]];
    bake_job(repeat(
        &Triangles::new(corners, [[0, 1, 2], [0, 2, 3]]).unwrap(),
        count,
        DVec3::Y * 3.0,
    ))
}

/// Points at even angles round the middle of the [`plain`], each at its own distance.
fn ring(count: usize, distance: impl Fn(usize) -> f64) -> Vec<DVec2> {
    let way = |k: usize| DVec2::from(libm::sincos(TAU * k as f64 / count as f64));
    (0..count).map(|k| way(k) * distance(k) + 255.0).collect()
}

/// A ring with 40 bays.
fn coast(count: usize, radius: f64) -> Vec<DVec2> {
    ring(count, |k| radius * (1.0 + 0.05 * libm::sin(40.0 * TAU * k as f64 / count as f64)))
}

fn island(shore: &[DVec2]) -> Outlines {
    let mut level = Outlines::default();
    level.add_floor(shore, &[]).unwrap();
    level
}

fn lake(count: usize) -> Job {
    let mut level = island(&coast(1_000, 500.0));
    level.add_obstacle(&coast(count, 50.0), &[]).unwrap();
    bake_in_tiles_of_24(level)
}

fn mesh_of(level: impl Into<Level>) -> Mesh {
    Mesh::load(&store(level, &for_a_person())).unwrap()
}

/// Open ground of 17 by 17 tiles.
fn plain() -> Mesh {
    mesh_of(Grid::new(510, 510, |_, _| true).unwrap())
}

fn carve(points: Vec<DVec2>) -> Job {
    let (mesh, shape) = (plain(), Obstacle::polygon(points));
    Box::new(move || _ = mesh.clone().add_obstacle(&shape).unwrap())
}

fn boxes(count: usize, corner: f64, size: [f64; 2]) -> Vec<Obstacle> {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut one = || {
        let centre = size.map(|length| corner + length * rng.f64());
        Obstacle::rotated_box(centre, [0.5, 0.25], TAU * rng.f64())
    };
    (0..count).map(|_| one()).collect()
}

fn scattered(count: usize, maps: usize) -> Job {
    let (mesh, boxes) = (mesh_of(auroras(maps)), boxes(count, 0.0, [1024.0 * maps as f64, 768.0]));
    Box::new(move || {
        let mut mesh = mesh.clone();
        boxes.iter().for_each(|shape| _ = mesh.add_obstacle(shape).unwrap());
    })
}

fn piled(count: usize) -> Job {
    let (mesh, boxes) = (plain(), boxes(count, 31.5, [27.0, 27.0]));
    Box::new(move || {
        let mut mesh = mesh.clone();
        mesh.batch(|batch| boxes.iter().try_for_each(|it| batch.add_obstacle(it).map(drop)))
            .unwrap();
    })
}
