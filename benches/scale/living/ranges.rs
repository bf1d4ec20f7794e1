//! Long paths on Aurora to goals that are a range, against plain paths to their middles.

use navtile::{DVec3, Goal, Mesh, Obstacle, Query};

use crate::aurora::{aurora, place};
use crate::{percentile, time};

const PATHS: usize = 300;
const ROUNDS: usize = 5;

/// A start, a point, and a range round that point or beside it.
struct Trip {
    from: DVec3,
    to: DVec3,
    range: Goal,
}

pub fn run() {
    let (mut mesh, rng) = (aurora(), &mut fastrand::Rng::with_seed(1));
    let mut query = Query::new();
    let pairs = std::iter::repeat_with(|| [(); 2].map(|()| place(&mesh, rng)));
    let is_long = |&[from, to]: &[DVec3; 2]| {
        query.path(&mesh, from, to).unwrap().path().is_some_and(|path| path.length() > 200.0)
    };
    let pairs = Vec::from_iter(pairs.filter(is_long).take(PATHS));
    for radius in [2.0, 8.0, 30.0] {
        let trips =
            pairs.iter().map(|&[from, to]| Trip { from, to, range: Goal::within(to, radius) });
        compare(&format!("within {radius} cells"), &mesh, &Vec::from_iter(trips));
    }
    let trips = Vec::from_iter(pairs.iter().map(|&[from, to]| {
        let hut = Obstacle::rotated_box([to.x + 3.0, to.z], [2.0, 1.5], rng.f64());
        Trip { from, to, range: Goal::beside(mesh.add_obstacle(&hut).unwrap(), 0.0) }
    }));
    compare(&format!("beside one of {PATHS} huts"), &mesh, &trips);
}

/// Prints the median time of a path to a range and of one to its point, from rounds that take turns.
fn compare(name: &str, mesh: &Mesh, trips: &[Trip]) {
    let (mut query, mut samples) = (Query::new(), [Vec::new(), Vec::new()]);
    for side in (0..2 * ROUNDS).map(|round| round % 2) {
        let is_found = |trip: &&Trip| {
            let goal = if side == 0 { trip.range } else { trip.to.into() };
            query.path(mesh, trip.from, goal).unwrap().path().is_some()
        };
        let (found, micros) = time(|| trips.iter().filter(is_found).count());
        assert!(found > trips.len() * 3 / 4);
        samples[side].push(micros / trips.len() as f64);
    }
    let [range, plain] = samples.map(|mut samples| percentile(&mut samples, 50));
    let ratio = range / plain;
    println!("  a path {name}: {range:.0} µs, {ratio:.1} times a plain path's {plain:.0} µs");
}
