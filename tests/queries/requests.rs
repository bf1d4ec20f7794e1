//! Many goals, limits, slack, the closest point and slices, against plain paths.

use navtile::{DVec3, MeshError, Outcome, PathOptions, Query};
use navtile_testing::scene::{block, lattice, open_floor, plan, position};

use crate::links::add_links;
use crate::stage::Stage;

fn cost(stage: &mut Stage, from: DVec3, to: DVec3) -> f64 {
    stage.query.path(&stage.mesh, from, to).unwrap().path().map_or(f64::INFINITY, |it| it.cost())
}

fn stages(count: u64) -> impl Iterator<Item = Stage> {
    Stage::all(count).map(|mut stage| {
        let count = [0, 0, 3, 3, 50][stage.seed as usize % 5];
        add_links(&mut stage, count);
        stage
    })
}

#[test]
fn the_nearest_goal_wins_within_the_limit_and_the_slack() {
    for mut stage in stages(80) {
        for count in [1, 1, 1, 2, 5, 40] {
            let from = stage.point().1;
            let goals = Vec::from_iter((0..count).map(|_| stage.point().1));
            let costs = Vec::from_iter(goals.iter().map(|&to| cost(&mut stage, from, to)));
            let least = costs.iter().copied().fold(f64::INFINITY, f64::min);
            let case = format!("{}: {from} to {count} goals at {least}", stage.seed);
            let mut ask = |limit, slack| {
                let options = PathOptions { limit, slack, ..Default::default() };
                match stage.query.path_with(&stage.mesh, from, goals.clone(), &options).unwrap() {
                    Outcome::Complete(path) => {
                        assert_eq!(path.points().last(), Some(&goals[path.goal()]), "{case}");
                        Ok(path.cost())
                    }
                    outcome => Err(outcome == Outcome::OverLimit),
                }
            };
            if least.is_infinite() {
                assert_eq!(ask(None, 0.0), Err(false), "{case}");
                continue;
            }
            for (limit, slack) in [(None, 0.0), (None, 0.2), (Some(1.001), 0.0), (Some(1.001), 0.5)]
            {
                let found = ask(limit.map(|share| share * least), slack).expect(&case);
                let most = least * limit.unwrap_or(9.0).min(1.0 + slack);
                assert!((least - 1e-6..most + 1e-6).contains(&found), "{case}: {found}");
            }
            assert!(least == 0.0 || ask(Some(0.999 * least), 0.0) == Err(true), "{case}");
        }
    }
}

#[test]
fn a_partial_path_ends_as_close_as_can_be() {
    let mut partial = 0;
    for mut stage in stages(80) {
        let from = stage.point().1;
        let reached = stage.query.reachable(&stage.mesh, from, f64::INFINITY).unwrap().to_vec();
        for _ in 0..10 {
            let (point, to) = stage.point();
            let direct = cost(&mut stage, from, to);
            let options = PathOptions { closest: true, ..Default::default() };
            let outcome = stage.query.path_with(&stage.mesh, from, [to], &options).unwrap();
            assert_eq!(matches!(outcome, Outcome::Complete(_)), direct.is_finite());
            let Outcome::Partial(path) = outcome else { continue };
            let (end, stated) = (plan(&stage.mesh, *path.points().last().unwrap()), path.cost());
            let pairs = stage.floor.polygons.iter().zip(&stage.ids);
            let pairs = pairs.filter(|it| reached.iter().any(|found| found.polygon == *it.1));
            let least = pairs.map(|it| it.0.distance(point)).fold(f64::MAX, f64::min);
            assert!((end.distance(point) - least).abs() < 3.0, "{}: {from} to {to}", stage.seed);
            let end = position(&stage.mesh, end);
            assert_eq!(cost(&mut stage, from, end), stated);
            partial += 1;
        }
    }
    assert!(partial > 50, "{partial}");
}

#[test]
fn slices_give_the_same_path_as_one_go() {
    let mut slices = 0;
    for mut stage in stages(60) {
        if stage.seed % 4 == 1 {
            stage.set_costs();
        }
        for budget in [0, 1, 7, 50] {
            let (from, to) = (stage.point().1, stage.point().1);
            let (options, Stage { mesh, query, .. }) =
                (PathOptions { closest: true, ..Default::default() }, &mut stage);
            let whole = query.path_with(mesh, from, [to], &options).unwrap().path().cloned();
            assert!(whole.is_some());
            query.begin(mesh, from, [to], &options).unwrap();
            loop {
                if let Some(outcome) = query.resume(mesh, budget).unwrap() {
                    break assert_eq!(outcome.path(), whole.as_ref());
                }
                query.slide(mesh, to, from).unwrap();
                slices += 1;
            }
            assert_eq!(query.resume(mesh, budget), Err(MeshError::NoSearch));
        }
    }
    assert!(slices > 1000, "{slices}");
}

#[test]
fn a_search_in_slices_goes_round_an_obstacle_that_came_meanwhile() {
    let (mut mesh, mut query) = (open_floor(&lattice(4, 0.0), 0..16), Query::new());
    mesh.add_obstacle(&block([50.0, 28.0, 52.0, 33.0])).unwrap();
    let (from, to) = (mesh.locate([1.0, 0.0, 30.0]).unwrap().unwrap(), [63.0, 0.0, 30.0]);
    query.begin(&mesh, from, [to], &PathOptions::default()).unwrap();
    assert_eq!(query.resume(&mesh, 1), Ok(None));
    mesh.add_obstacle(&block([3.0, 10.0, 34.0, 40.0])).unwrap();
    let found = (0..999).find_map(|_| Some(query.resume(&mesh, 9).unwrap()?.path().cloned()));
    assert_eq!(found.unwrap().as_ref(), query.path(&mesh, from.position(), to).unwrap().path());
}
