//! An order for 600 units on Aurora: one distance field against 600 single paths.

use navtile::{Area, DVec3, DistanceField, Filter, Mesh, Obstacle, Outcome, Query};

use crate::aurora::{aurora, place};
use crate::{percentile, time};

const UNITS: usize = 600;
const ORDERS: usize = 9;

/// The units of a group stand within this distance of one point, which is this far from the goal.
const GROUP_RADIUS: f64 = 30.0;
const MIN_MARCH: f64 = 700.0;

pub fn run() {
    let (mut mesh, rng) = (aurora(), &mut fastrand::Rng::with_seed(1));
    println!("  {} polygons", mesh.stats().polygons);
    compare("as baked", &mesh, &Filter::new());
    for _ in 0..200 {
        let DVec3 { x, z, .. } = place(&mesh, rng);
        mesh.add_obstacle(&Obstacle::rotated_box([x, z], [2.0, 1.5], rng.f64())).unwrap();
    }
    compare("with 200 obstacles", &mesh, &Filter::new());
    for _ in 0..200 {
        let DVec3 { x, z, .. } = place(&mesh, rng);
        mesh.add_obstacle(&Obstacle::circle([x, z], 10.0).painting(Area(1))).unwrap();
    }
    compare("and 200 patches of mud", &mesh, &Filter::new().costing(Area(1), 3.0).unwrap());
}

/// The cost of a path. Its corridor is asked for, as a follower would.
fn cost(outcome: Outcome) -> Option<f64> {
    outcome.path().filter(|path| !path.corridor().is_empty()).map(|path| path.cost())
}

/// Prints the medians over some orders, and by how much the field's paths are dearer.
fn compare(name: &str, mesh: &Mesh, filter: &Filter) {
    let (mut field, mut query) = (DistanceField::new(), Query::new());
    let rng = &mut fastrand::Rng::with_seed(2);
    query.set_filter(filter);
    let [mut whole, mut search, mut paths, mut singly, mut excesses] = [const { Vec::new() }; 5];
    let [mut search_step, mut path_step, mut single_step] = [const { Vec::new() }; 3];
    while whole.len() < ORDERS {
        let [goal, camp] = [(); 2].map(|()| place(mesh, rng));
        if goal.distance(camp) < MIN_MARCH || cost(query.path(mesh, camp, goal).unwrap()).is_none()
        {
            continue;
        }
        let places = std::iter::repeat_with(|| place(mesh, rng));
        let units =
            Vec::from_iter(places.filter(|it| it.distance(camp) < GROUP_RADIUS).take(UNITS));
        field.build(mesh, [goal], filter).unwrap();
        whole.push(time(|| field.build(mesh, [goal], filter).unwrap()).1);

        let ((), micros) = time(|| {
            field.begin(mesh, [goal], filter).unwrap();
            units.iter().for_each(|&it| assert!(field.resume_towards(it, usize::MAX).unwrap()));
        });
        let searched = field.steps();
        search.push(micros);
        search_step.push(micros / searched as f64);
        let (ours, micros) =
            time(|| Vec::from_iter(units.iter().map(|&it| cost(field.path(it).unwrap()))));
        paths.push(micros);
        path_step.push(micros / (field.steps() - searched) as f64);

        let mut expansions = 0;
        let mut single = |from| {
            let cost = cost(query.path(mesh, from, goal).unwrap());
            expansions += query.expansions();
            cost
        };
        let (theirs, micros) = time(|| Vec::from_iter(units.iter().map(|&it| single(it))));
        singly.push(micros);
        single_step.push(micros / expansions as f64);

        let scattered = [(); UNITS].map(|()| place(mesh, rng));
        let scattered = scattered
            .map(|it| (cost(field.path(it).unwrap()), cost(query.path(mesh, it, goal).unwrap())));
        for (ours, theirs) in ours.into_iter().zip(theirs).chain(scattered) {
            assert_eq!(ours.is_some(), theirs.is_some());
            excesses.extend(ours.zip(theirs).map(|(ours, theirs)| 100.0 * (ours / theirs - 1.0)));
        }
    }
    let [whole, search, paths, singly] =
        [whole, search, paths, singly].map(|mut it| percentile(&mut it, 50) / 1e3);
    let [search_step, path_step, single_step] =
        [search_step, path_step, single_step].map(|mut it| percentile(&mut it, 50) * 1e3);
    let mean = excesses.iter().sum::<f64>() / excesses.len() as f64;
    let worst = percentile(&mut excesses, 100);
    println!("  {name}: the whole field takes {whole:.1} ms");
    println!("    an order: {search:.1} ms to search, {paths:.1} for paths; singly {singly:.1} ms");
    println!(
        "    a step: {search_step:.0} ns, {path_step:.0} in paths; singly {single_step:.0} ns"
    );
    println!("    dearer than single paths by {mean:.4}% on average, {worst:.2}% at worst");
}
