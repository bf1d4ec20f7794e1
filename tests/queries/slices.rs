//! Searches in slices while the mesh changes.

use navtile::{Area, Filter, Grid, Mesh, Obstacle, Outcome, Path, PathOptions, Query};
use navtile_testing::bake::{bake_mesh, tiles_of};

const START: [f64; 3] = [2.5, 0.0, 2.5];
const GOAL: [f64; 3] = [93.5, 0.0, 2.5];

/// Posts on open ground, and a wall across it with a gate from z = 40 to 44.
fn yard() -> Mesh {
    let is_floor = |x, z| if x == 48 { (40..44).contains(&z) } else { x % 5 != 0 || z % 5 != 0 };
    bake_mesh(Grid::new(96, 64, is_floor).unwrap(), &tiles_of(32.0))
}

/// Runs a search, with an edit before each slice. Gives its path and the number of slices.
fn search(mesh: &mut Mesh, mut edit: impl FnMut(&mut Mesh, u32)) -> (Option<Path>, u32) {
    let mut query = Query::new();
    query.begin(mesh, START, [GOAL], &PathOptions::default()).unwrap();
    for slice in 0..2000 {
        edit(mesh, slice);
        if let Some(outcome) = query.resume(mesh, 40).unwrap() {
            assert!(matches!(outcome, Outcome::Complete(_) | Outcome::Unreachable));
            return (outcome.path().cloned(), slice);
        }
    }
    panic!("the search is starved");
}

#[test]
fn a_barrel_that_rolls_off_the_path_costs_no_slices() {
    let mut mesh = yard();
    let barrel = |slice: u32| Obstacle::circle([17.8 + 0.05 * f64::from(slice % 8), 3.0], 0.4);
    let id = mesh.add_obstacle(&barrel(0)).unwrap();
    let (still, slices) = search(&mut mesh, |_, _| {});
    let (path, rolling) =
        search(&mut mesh, |mesh, slice| mesh.move_obstacle(id, &barrel(slice + 1)).unwrap());
    let path = path.unwrap();
    assert!(slices > 5 && mesh.holds(&path));
    assert_eq!((path.points(), rolling), (still.unwrap().points(), slices));
}

#[test]
fn a_barrel_that_keeps_blocking_the_path_cannot_starve_the_search() {
    let mut mesh = yard();
    let barrel = |slice: u32| {
        Obstacle::circle(
            [48.5, 39.5 + 0.001 * f64::from(slice)],
            1.0 + 0.02 * f64::from(slice % 97),
        )
    };
    let id = mesh.add_obstacle(&barrel(0)).unwrap();
    let (path, _) =
        search(&mut mesh, |mesh, slice| mesh.move_obstacle(id, &barrel(slice + 1)).unwrap());
    assert!(mesh.holds(&path.unwrap()));
}

#[test]
fn a_gate_that_goes_or_comes_during_the_search_counts() {
    let (mut mesh, gate) = (yard(), Obstacle::wall([48.5, 39.0], [48.5, 45.0], 0.5));
    let mut id = None;
    assert_eq!(
        search(&mut mesh, |mesh, _| _ =
            id.get_or_insert_with(|| mesh.add_obstacle(&gate).unwrap()))
        .0,
        None
    );
    let (path, _) = search(&mut mesh, |mesh, _| {
        id.take().into_iter().for_each(|id| mesh.remove_obstacle(id).unwrap())
    });
    assert_eq!(
        path.unwrap().points(),
        Query::new().path(&mesh, START, GOAL).unwrap().path().unwrap().points()
    );
}

#[test]
fn a_clone_goes_on_step_for_step() {
    let mut mesh = yard();
    mesh.add_obstacle(&Obstacle::circle([30.0, 25.0], 12.0).painting(Area(1))).unwrap();
    for filter in [Filter::new(), Filter::new().costing(Area(1), 3.0).unwrap()] {
        let mut query = Query::new();
        query.set_filter(&filter);
        query.begin(&mesh, START, [GOAL], &PathOptions::default()).unwrap();
        assert_eq!(query.resume(&mesh, 10), Ok(None));
        let (mut clone, mut is_done) = (query.clone(), false);
        while !is_done {
            let outcome = query.resume(&mesh, 10).unwrap();
            assert_eq!(clone.resume(&mesh, 10), Ok(outcome));
            is_done = outcome.is_some();
            assert_eq!(clone.expansions(), query.expansions());
        }
    }
}
