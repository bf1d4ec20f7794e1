//! A walk round a world of 1,000,000 tiles, streamed from its file under a budget.

use std::path::Path;

use navtile::{Interest, Mesh, Query, StreamOptions, Streamer, TileCoord, World};

use crate::ground::{Large, TILE, at};
use crate::{HEAP, megabytes, percentile, time, verdict};

const BUDGET: usize = 16_000_000;
const LOADS: usize = 1_000_000;
/// The radius of the circle that is walked, and the way covered in a frame, in metres.
const CIRCLE: f64 = 400.0 * TILE;
const STRIDE: f64 = 3.0;

pub fn run(large: &Large) {
    // The second radius wants more tiles than fit.
    [300.0, 900.0].into_iter().for_each(|radius| walk(large.path(), radius));
}

fn walk(path: &Path, radius: f64) {
    // Written to now, so that its pages do not show as growth.
    let mut frames = vec![1.0; LOADS];
    frames.clear();
    let world = World::open(path).unwrap();
    let (mut mesh, mut query) = (Mesh::for_world(&world), Query::new());
    let before = HEAP.current_usage();
    HEAP.reset_peak_usage();
    // With no threads, a frame's time includes reading and decoding.
    let options = StreamOptions { memory: BUDGET, threads: 0, ..Default::default() };
    let mut streamer = Streamer::new(world, &options).unwrap();

    let (mut loads, mut unloads, mut counted, mut full) = (0, 0, 0, 0);
    let mut marks = Vec::new();
    while unloads < LOADS {
        let (sin, cos) = libm::sincos(frames.len() as f64 * STRIDE / CIRCLE);
        let [x, z] = [cos, sin].map(|it| 500.0 * TILE + CIRCLE * it);
        let interests = [Interest::new([x, 0.0, z], radius)];
        let (report, micros) = time(|| streamer.update(&mut mesh, &interests).unwrap());
        frames.push(micros);
        assert!(report.failed.is_empty() && report.memory <= BUDGET);
        (loads, unloads) = (loads + report.loaded.len(), unloads + report.unloaded.len());
        (counted, full) = (report.memory.max(counted), full + usize::from(report.is_full));

        let tile = TileCoord::new((x / TILE) as i32, (z / TILE) as i32);
        let lane = query.path(&mesh, at(tile, -10.0, 1.0), at(tile, 20.0, 1.0)).unwrap();
        assert!((lane.path().unwrap().length() - 30.0).abs() < 1e-9);
        if unloads >= (marks.len() + 1) * LOADS / 5 {
            let resident = memory_stats::memory_stats().unwrap().physical_mem;
            marks.push([HEAP.current_usage() - before, resident]);
        }
    }
    let peak = HEAP.peak_usage() - before;
    assert_eq!(mesh.stats().tiles, loads - unloads);
    mesh.validate().unwrap();

    let count = frames.len();
    println!("  radius {radius} m: {loads} loads, {unloads} unloads, {count} frames, {full} full");
    let (counted, verdict) = (megabytes(counted), verdict(peak <= BUDGET));
    println!("    most counted {counted}; heap peak {} (16 MB: {verdict})", megabytes(peak));
    for (column, name) in ["heap", "resident"].into_iter().enumerate() {
        let sizes = Vec::from_iter(marks.iter().map(|mark| megabytes(mark[column])));
        println!("    {name} after each fifth: {}", sizes.join(", "));
    }
    let [median, high, worst] = [50, 99, 100].map(|percent| percentile(&mut frames, percent));
    println!("    µs a frame: median {median:.1}, 99th percentile {high:.0}, worst {worst:.0}");
}
