//! Distance fields, against single searches and the oracles.

use fastrand::Rng;
use navtile::{
    Area, BakeOptions, DVec3, DistanceField, DoorState, Filter, Follower, Goal, Grid, Mesh,
    MeshError, Obstacle, Outcome, Path, PathOptions, Query, Snapshot,
};
use navtile_testing::bake::{bake_mesh, tiles_of};
use navtile_testing::oracle::leg_cost;
use navtile_testing::scene::{Soup, block, lattice, open_floor, plan};

use crate::costs::spread;
use crate::forks::tangle;
use crate::links::{add_links, walk};
use crate::stage::{Stage, area, soak};

/// Puts one question to a field and to a query, and keeps by what share the field's path is dearer.
#[derive(Default)]
struct Comparison {
    field: DistanceField,
    goals: Vec<Goal>,
    excesses: Vec<f64>,
}

impl Comparison {
    fn begin(&mut self, mesh: &Snapshot, goals: Vec<Goal>, filter: &Filter) {
        self.field.begin(mesh, goals.iter().copied(), filter).unwrap();
        self.goals = goals;
    }

    fn ask(&mut self, mesh: &Snapshot, query: &mut Query, from: DVec3, case: &str) -> Option<Path> {
        let goals = self.goals.iter().copied();
        let single = query.path_with(mesh, from, goals, &PathOptions::default()).unwrap();
        let case = format!("{case}: {from} to {:?}", self.goals);
        let (path, single) = match (self.field.path(from).unwrap(), single) {
            (Outcome::Complete(path), Outcome::Complete(single)) => (path.clone(), single),
            (ours, single) => {
                assert_eq!(ours, single, "{case}");
                assert_eq!(self.field.sample(from), Ok(None), "{case}");
                return None;
            }
        };
        assert!(mesh.holds(&path), "{case}");
        Follower::new().set_path(mesh, &path).unwrap();
        let (points, step) = (path.points(), mesh.settings().step());
        assert!((points[0] - single.points()[0]).with_y(0.0).length() < 1e-9, "{case}");
        if single.is_cheapest() {
            assert!(path.cost() >= single.cost() - step / 8.0, "{case}: {path:?}");
        }
        if single.cost() > step {
            self.excesses.push(path.cost() / single.cost() - 1.0);
        }
        let end = points[points.len() - 1];
        let rest = query.path(mesh, end, self.goals[path.goal()]).unwrap().path().unwrap().length();
        assert!(rest < step / 8.0, "{case}: {path:?}");
        Some(path)
    }
}

fn points(stage: &mut Stage) -> Vec<Goal> {
    Vec::from_iter((0..=stage.seed % 3).map(|_| stage.point().1.into()))
}

#[test]
fn paths_over_links_are_walkable_and_nearly_the_shortest() {
    let (mut both, mut crossings) = (Comparison::default(), 0);
    for mut stage in Stage::all(300) {
        let count = stage.seed % 5;
        let (links, goals) = (add_links(&mut stage, count), points(&mut stage));
        both.begin(&stage.mesh, goals, stage.query.filter());
        if stage.rng.bool() {
            assert!(both.field.resume(usize::MAX));
        }
        for _ in 0..20 {
            let (from, case) = (stage.point().1, format!("seed {}", stage.seed));
            let Some(path) = both.ask(&stage.mesh, &mut stage.query, from, &case) else {
                continue;
            };
            let walked = walk(&stage, &links, &path, &case);
            assert!((walked - stage.fine(path.cost())).abs() < 1e-3, "{case}: {path:?}");
            crossings += path.crossings().len();
        }
    }
    let [mean, high, worst] = spread(both.excesses);
    assert!(mean < 0.01 && high < 0.01 && worst < 10.0 && crossings > 300);
}

#[test]
fn paths_over_unequal_costs_cost_what_they_say_and_about_what_single_ones_do() {
    let mut both = Comparison::default();
    for mut stage in Stage::all(150) {
        stage.set_costs();
        let (count, goals) = (stage.seed % 7 / 5, points(&mut stage));
        add_links(&mut stage, 3 * count);
        let rate = |&id| stage.query.filter().cost(area(&stage.mesh, id));
        let rates = Vec::from_iter(stage.ids.iter().map(rate));
        both.begin(&stage.mesh, goals, stage.query.filter());
        for _ in 0..20 {
            let (from, case) = (stage.point().1, format!("seed {}", stage.seed));
            let path = both.ask(&stage.mesh, &mut stage.query, from, &case);
            let Some(path) = path.filter(|it| it.crossings().is_empty()) else { continue };
            let points = Vec::from_iter(path.points().iter().map(|&at| plan(&stage.mesh, at)));
            assert!(points.windows(2).all(|leg| stage.floor.sees(leg[0], leg[1])), "{case}");
            let [least, most] = [f64::min, f64::max].map(|side| {
                let legs = points.windows(2);
                legs.map(|leg| leg_cost(&stage.floor, &rates, [leg[0], leg[1]], side)).sum::<f64>()
            });
            let stated = stage.fine(path.cost());
            assert!((least - 1e-4..most + 1e-4).contains(&stated), "{case}: {stated} for {least}");
        }
    }
    let [mean, high, _] = spread(both.excesses);
    assert!(mean < 0.3 && high < 5.0);
}

#[test]
fn ranges_are_reached_from_their_nearest_side() {
    let mut both = Comparison::default();
    for mut stage in Stage::all(200) {
        let Stage { mesh, scene, rng, query, .. } = &mut stage;
        let hut = mesh.add_obstacle(&scene.shape(rng).obstacle()).unwrap();
        let (spot, size) = (scene.spot(rng), mesh.settings().tile_size());
        let circle = Goal::within([spot.x, 0.0, spot.y], size * rng.f64());
        let ranges = [circle, Goal::beside(hut, size * 0.2 * f64::from(rng.u8(..3)))];
        both.begin(mesh, ranges[[0..1, 1..2, 0..2][rng.usize(..3)].clone()].into(), query.filter());
        for _ in 0..if stage.list_floor() { 20 } else { 0 } {
            let (from, case) = (stage.point().1, format!("seed {}", stage.seed));
            both.ask(&stage.mesh, &mut stage.query, from, &case);
        }
    }
    let [mean, high, _] = spread(both.excesses);
    assert!(mean < 0.1 && high < 3.0);
}

#[test]
fn storeys_and_doors_part_what_they_part_for_a_query() {
    let (mut both, mut query) = (Comparison::default(), Query::new());
    // Seed 1203 starts on a portal whose far side is more than the climb above the start's floor.
    for seed in (0..200 * soak()).chain([1203]) {
        let rng = &mut Rng::with_seed(seed);
        let mut mesh = match seed % 25 {
            0 => bake_mesh(Soup::random(rng).level(), &BakeOptions::default()),
            _ => tangle(rng),
        };
        let mut place = |mesh: &Mesh| Query::new().random_point(mesh, || rng.f64()).unwrap();
        for state in [DoorState::Shut, DoorState::Locked(1), DoorState::Locked(2)] {
            let at = place(&mesh).unwrap().position();
            mesh.add_door(&Obstacle::circle([at.x, at.z], 1.0), state).unwrap();
        }
        query.set_filter(&Filter::new().with_key(1).unwrap());
        both.begin(&mesh, vec![place(&mesh).unwrap().position().into()], query.filter());
        for _ in 0..30 {
            let from = place(&mesh).unwrap().position();
            both.ask(&mesh, &mut query, from, &format!("seed {seed}"));
        }
    }
    let [mean, _, worst] = spread(both.excesses);
    assert!(mean < 0.01 && worst < 3.0);
}

#[test]
fn samples_lead_from_corner_to_corner_to_the_goal() {
    let (mut field, mut links_taken) = (DistanceField::new(), 0);
    for mut stage in Stage::all(250) {
        add_links(&mut stage, 3);
        let goals = points(&mut stage);
        field.build(&stage.mesh, goals.iter().copied(), stage.query.filter()).unwrap();
        for _ in 0..10 {
            let (mut at, case) = (stage.point().1, format!("seed {}", stage.seed));
            let cost = field.path(at).unwrap().path().map(Path::cost);
            let first = field.sample(at).unwrap();
            assert_eq!(first.is_some(), cost.is_some(), "{case}");
            let (Some(first), Some(cost)) = (first, cost) else { continue };
            assert!((cost - 1e-6..cost * 1.03 + 1e-6).contains(&first.distance), "{case}");
            let has_arrived = (0..100).any(|_| {
                let sample = field.sample(at).unwrap().unwrap();
                let leg = [at, sample.corner].map(|it| plan(&stage.mesh, it));
                assert!(stage.floor.sees(leg[0], leg[1]), "{case}: {at} {sample:?}");
                links_taken += usize::from(sample.link.is_some());
                at = sample.link.map_or(sample.corner, |(_, landing)| landing);
                Goal::from(at) == goals[sample.goal]
            });
            assert!(has_arrived, "{case}");
        }
    }
    assert!(links_taken > 100);
}

#[test]
fn paths_across_open_tiles_are_straight() {
    let (mesh, mut field) = (open_floor(&lattice(16, 0.0), 0..24), DistanceField::new());
    let rng = &mut Rng::with_seed(1);
    for _ in 0..10 {
        let mut place = || DVec3::new(rng.f64(), 0.0, rng.f64()) * 384.0;
        field.begin(&mesh, [place()], &Filter::new()).unwrap();
        for from in [(); 100].map(|()| place()) {
            let path = field.path(from).unwrap().path().unwrap().clone();
            assert_eq!(path.points().len(), 2);
            assert_eq!(field.sample(from).unwrap().unwrap().corner, path.points()[1]);
        }
    }
}

#[test]
fn a_path_keeps_off_the_border_of_dear_ground() {
    let (mut mesh, mut field) = (open_floor(&lattice(64, 0.0), 0..4), DistanceField::new());
    mesh.add_obstacle(&block([40.0, 50.0, 220.0, 300.0]).painting(Area(1))).unwrap();
    let filter = Filter::new().costing(Area(1), 10.0).unwrap();
    field.begin(&mesh, [[240.0, 0.0, 90.0]], &filter).unwrap();
    let points = field.path([20.0, 0.0, 90.0]).unwrap().path().unwrap().points();
    assert_eq!(points.len(), 4, "{points:?}");
    assert!(points[1..3].iter().all(|it| (47.0..49.9).contains(&it.z)), "{points:?}");
}

/// Scattered posts, and a strip along the far side that a wall parts from them.
fn forest() -> Mesh {
    let is_post = |x: usize, z: usize| Rng::with_seed((x * 1000 + z) as u64).u8(..30) == 0;
    let is_floor = |x, z| z != 250 && (x % 10 == 0 || !is_post(x, z));
    bake_mesh(Grid::new(256, 256, is_floor).unwrap(), &tiles_of(16.0))
}

#[test]
fn a_point_pays_only_for_what_it_needs() {
    let (mesh, mut field, goal) = (forest(), DistanceField::new(), [120.5, 0.0, 120.5]);
    field.build(&mesh, [goal], &Filter::new()).unwrap();
    let whole = field.steps();
    field.begin(&mesh, [goal], &Filter::new()).unwrap();
    let (begun, far) = (field.steps(), [10.5, 0.0, 10.5]);
    assert_eq!(field.resume_towards([10.5, 0.0, 253.5], 100), Ok(true));
    assert_eq!(field.resume_towards([-90.0, 0.0, 0.0], 100), Ok(true));
    assert_eq!(field.resume_towards(far, 0), Ok(false));
    assert_eq!((field.steps(), field.sample(far)), (begun, Ok(None)));
    let mut before = begun;
    while !field.resume_towards(far, 50).unwrap() {
        assert!((50..80).contains(&(field.steps() - before)));
        before = field.steps();
    }
    assert!(field.sample(far).unwrap().is_some());
    assert!(field.steps() < whole / 4, "{} of {whole}", field.steps());
    let rng = &mut Rng::with_seed(1);
    for _ in 0..600 {
        let at = [rng.f64() * 256.0, 0.0, rng.f64() * 250.0];
        assert_eq!(field.resume_towards(at, usize::MAX), Ok(true));
    }
    assert!(field.steps() < whole * 3 / 2, "{} of {whole}", field.steps());
}

#[test]
fn a_field_outlives_edits_and_errors_and_its_clone_goes_on_alike() {
    let (mut mesh, mut field, from) = (forest(), DistanceField::new(), [10.5, 0.0, 10.5]);
    assert_eq!(field.path(from), Err(MeshError::NoSearch));
    field.begin(&mesh, [[120.5, 0.0, 120.5]], &Filter::new()).unwrap();
    assert!(!field.resume(500));
    let mut clone = field.clone();
    mesh.add_obstacle(&block([60.0, -1.0, 62.0, 300.0])).unwrap();
    assert!(field.begin(&mesh, [from, [f64::NAN; 3]], &Filter::new()).is_err());
    assert!(field.path([f64::NAN; 3]).is_err() && field.sample([f64::NAN; 3]).is_err());
    let path = field.path(from).unwrap().path().unwrap().clone();
    assert_eq!(clone.path(from), Ok(Outcome::Complete(&path)));
    assert_eq!(clone.steps(), field.steps());
    assert!(field.mesh().unwrap().holds(&path) && !mesh.holds(&path));
    std::thread::scope(|scope| {
        let thread = scope.spawn(|| field.sample(from).unwrap().unwrap());
        assert_eq!(thread.join().unwrap().corner, path.points()[1]);
    });
    field.clear();
    assert!(field.mesh().is_none() && field.sample(from) == Err(MeshError::NoSearch));
}
