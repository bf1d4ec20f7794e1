use navtile::{Area, DVec3, Filter, Mesh, Obstacle, OffMeshLink, Path, PathOptions, Query};

use crate::{at, grid, plan_distance, scattered, walled};

const MUD: Area = Area(3);
const FIRE: Area = Area(4);

fn eased(mesh: &Mesh, [from, to]: [DVec3; 2], options: PathOptions) -> Path {
    Query::new().path_with(mesh, from, [to], &options).unwrap().path().unwrap().clone()
}

/// Points along each leg that is walked, with the length that each stands for.
fn samples(path: &Path) -> impl Iterator<Item = (DVec3, f64)> {
    let legs = path.points().windows(2).enumerate();
    legs.filter(|(point, _)| path.crossings().iter().all(|it| it.point != *point)).flat_map(
        |(_, leg)| {
            let length = plan_distance(leg[0], leg[1]) / 400.0;
            (0..400).map(move |it| (leg[0].lerp(leg[1], (f64::from(it) + 0.5) / 400.0), length))
        },
    )
}

#[test]
fn clearance_keeps_off_a_corner_and_takes_the_middle_of_a_narrow_gap() {
    let options = PathOptions { clearance: 2.0, ..Default::default() };
    let ends = [at(10.0, 10.0), at(31.0, 10.0)];
    let path = eased(&walled(), ends, options);
    let to_wall = |(it, _): (DVec3, f64)| it.distance(it.clamp(at(20.0, 0.0), at(21.0, 30.0)));
    let least = samples(&path).map(to_wall).fold(f64::MAX, f64::min);
    assert!((1.8..2.3).contains(&least) && !path.is_cheapest(), "{least}");
    let path = eased(&grid(|x, z| z < 31 && (x != 20 || z == 30)), ends, options);
    assert!(path.points()[1..3].iter().all(|it| (it.z - 30.5).abs() < 0.02), "{path:?}");
}

#[test]
fn each_seed_has_a_line_of_its_own_even_in_the_open() {
    for goal in [at(31.0, 10.0), at(10.0, 38.0)] {
        let (mesh, ends) = (walled(), [at(10.0, 10.0), goal]);
        let path =
            |seed| eased(&mesh, ends, PathOptions { variation: 2.0, seed, ..Default::default() });
        let paths = Vec::from_iter((0..12).map(path));
        assert_eq!(paths[3], path(3));
        let apart = paths.iter().map(|it| it.points()[1].distance(paths[0].points()[1]));
        assert!(apart.filter(|&it| it > 0.2).count() >= 7);
        let shortest = eased(&mesh, ends, PathOptions::default()).length();
        assert!(paths.iter().all(|it| (shortest..1.25 * shortest).contains(&it.length())));
    }
}

#[test]
fn a_bad_measure_is_an_error() {
    let mesh = walled();
    for (clearance, variation) in [(-1.0, 0.0), (0.0, f64::NAN), (f64::INFINITY, 0.0)] {
        let options = PathOptions { clearance, variation, ..Default::default() };
        assert!(Query::new().path_with(&mesh, at(1.0, 1.0), [at(2.0, 2.0)], &options).is_err());
    }
}

#[test]
fn eased_paths_keep_to_open_floor_their_links_and_their_limit_and_know_their_cost() {
    let (mut query, mut rng, mut changed) = (Query::new(), fastrand::Rng::with_seed(1), 0);
    let (mut limited, mut missed) = (0, 0);
    query.set_filter(&Filter::new().excluding(FIRE).costing(MUD, 3.0).unwrap());
    let inside =
        |it: DVec3, x: f64| (it.x - x).abs() < 4.0 - 1e-6 && (it.z - 20.0).abs() < 6.0 - 1e-6;
    for seed in 0..160 {
        let mut mesh = if seed % 2 == 0 { scattered(seed) } else { walled() };
        let plain = mesh.snapshot();
        for (x, area) in [(10.0, MUD), (30.0, FIRE)] {
            mesh.add_obstacle(&Obstacle::rotated_box([x, 20.0], [4.0, 6.0], 0.0).painting(area))
                .unwrap();
        }
        let [from, to, a, b] =
            [(); 4].map(|()| query.random_point(&mesh, || rng.f64()).unwrap().unwrap().position());
        mesh.add_off_mesh_link(&OffMeshLink {
            two_way: true,
            cost: Some(1.0),
            ..OffMeshLink::new(a, b)
        })
        .unwrap();
        let Some(first) = query.path(&mesh, from, to).unwrap().path().cloned() else { continue };
        let limit = (seed % 5 == 0).then_some(first.cost() * 1.03);
        let (clearance, variation) = (if seed == 1 { 1e12 } else { rng.f64() }, rng.f64() * 2.0);
        let options = PathOptions { clearance, variation, seed, limit, ..Default::default() };
        let outcome = query.path_with(&mesh, from, [to], &options).unwrap();
        // The search under unequal costs may miss a way that is so near its limit.
        let Some(path) = outcome.path().or_else(|| limit.map(|_| &first)) else { panic!("{seed}") };
        limited += usize::from(limit.is_some());
        missed += usize::from(outcome.path().is_none());
        changed += usize::from(path.points() != first.points());
        let links = |it: &Path| {
            Vec::from_iter(it.crossings().iter().map(|at| it.points()[at.point..][..2].to_vec()))
        };
        assert_eq!(links(path), links(&first));
        assert_eq!([path.points()[0], *path.points().last().unwrap()], [from, to]);
        let mut cost = path.crossings().len() as f64;
        for (number, (point, length)) in samples(path).enumerate() {
            // The mud's rim is cheap only where there is floor beside it.
            let beside =
                [DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z].map(|it| point + it * 0.01);
            let is_muddy = |it: DVec3| (it.x - 10.0).abs() < 4.005 && (it.z - 20.0).abs() < 6.005;
            let is_floor = |it| plain.locate(it).unwrap().unwrap().position().distance(it) < 0.005;
            let is_dry = !is_muddy(point) || beside.iter().any(|&it| !is_muddy(it) && is_floor(it));
            cost += length * if is_dry { 1.0 } else { 3.0 };
            assert!(!inside(point, 30.0), "{seed}: {point} is in the fire");
            if number % 16 == 0 {
                let near = |it: navtile::Location| it.position().distance(point) < 0.01;
                assert!(
                    near(plain.locate(point).unwrap().unwrap()),
                    "{seed}: {point} is in a wall"
                );
                assert!(
                    path.corridor().iter().any(|&id| near(mesh.closest_on(id, point).unwrap()))
                );
            }
        }
        let length: f64 = path.points().windows(2).map(|leg| plan_distance(leg[0], leg[1])).sum();
        assert!((path.length() - length).abs() < 1e-9);
        assert!((path.cost() / cost - 1.0).abs() < 0.01, "{seed}: {} against {cost}", path.cost());
        assert!(path.cost() <= limit.unwrap_or(f64::MAX) + 1e-9);
    }
    assert!(changed > 100, "{changed}");
    assert!(missed < limited / 10, "{missed} of {limited} searches with a limit found no path");
}
