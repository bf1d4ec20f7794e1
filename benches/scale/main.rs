//! Large worlds, streaming, threads and instances. `docs/scale.md` has the method.
//!
//! Arguments choose among the cases. A wrong answer ends the run with a panic.

mod aurora;
mod field;
mod ground;
mod growth;
mod living;
mod size;
mod soak;
mod terrain;
mod walk;

use std::time::Instant;

use navtile::{BakeOptions, Level, World};
use navtile_testing::bake::bake_world;
use navtile_testing::data;

#[global_allocator]
static HEAP: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;

type Case = fn(&ground::Large);

/// `walk` is first, because it watches the memory of the process.
const CASES: [(&str, Case); 9] = [
    ("walk", walk::run),
    ("size", size::run),
    ("batch", |_| aurora::batch()),
    ("instances", |_| aurora::instances()),
    ("field", |_| field::run()),
    ("growth", |_| growth::run()),
    ("terrain", |_| terrain::run()),
    ("living", |_| living::run()),
    ("soak", |_| soak::run()),
];

fn main() {
    let chosen = Vec::from_iter(std::env::args().skip(1).filter(|it| !it.starts_with('-')));
    for name in &chosen {
        assert!(CASES.iter().any(|case| case.0 == name), "there is no case named {name}");
    }
    let large = ground::Large::default();
    for (name, run) in CASES {
        if chosen.is_empty() || chosen.iter().any(|it| it == name) {
            println!("\n{name}");
            run(&large);
        }
    }
}

fn read_level(name: &str) -> Level {
    Level::read(data(name)).unwrap()
}

/// Bakes a world file in memory.
fn store(level: impl Into<Level>, options: &BakeOptions) -> World {
    World::from_bytes(bake_world(level, options)).unwrap()
}

/// What `make` gives, the bytes of heap that it leaves allocated, and the most that it had.
fn weigh<T>(make: impl FnOnce() -> T) -> (T, usize, usize) {
    let before = HEAP.current_usage();
    HEAP.reset_peak_usage();
    let made = make();
    (made, HEAP.current_usage().saturating_sub(before), HEAP.peak_usage() - before)
}

/// What `work` gives, and its time in microseconds.
fn time<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64() * 1e6)
}

/// What `work` gives, and the seconds that all threads spent on a core meanwhile.
fn cpu_time<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = cpu_time::ProcessTime::now();
    (work(), start.elapsed().as_secs_f64())
}

fn percentile(samples: &mut [f64], percent: usize) -> f64 {
    *samples.select_nth_unstable_by((samples.len() - 1) * percent / 100, f64::total_cmp).1
}

fn megabytes(bytes: usize) -> String {
    format!("{:.2} MB", bytes as f64 / 1e6)
}

fn verdict(is_met: bool) -> &'static str {
    if is_met { "met" } else { "MISSED" }
}
