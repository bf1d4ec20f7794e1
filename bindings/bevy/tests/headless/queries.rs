//! The system parameter, and reflection.

use std::sync::atomic::{AtomicUsize, Ordering};

use bevy_ecs::system::RunSystemOnce;

use crate::game::*;

#[test]
fn it_only_reads_and_serves_a_parallel_iteration() {
    let mut game = Game::yard();
    game.spawn(NavArea::new(Cuboid::new(2.0, 1.0, 30.0), 1));
    for number in 0..200 {
        game.spawn(NavFilter::default().excluding(number % 2));
    }
    game.frames(1);
    fn count_ways(query: NavQuery, filters: Query<&NavFilter>) -> [usize; 2] {
        let counts = [0, 0].map(AtomicUsize::new);
        filters.par_iter().for_each(|filter| {
            let failure = query.view(0).filtered(filter).path(WEST, EAST).unwrap_err();
            counts[usize::from(failure == NavError::Unreachable)].fetch_add(1, Ordering::Relaxed);
            assert!(query.path(WEST, EAST).is_ok());
        });
        counts.map(AtomicUsize::into_inner)
    }
    fn is_read_only<M>(_: impl IntoSystem<(), [usize; 2], M, System: ReadOnlySystem>) {}
    is_read_only(count_ways);
    assert_eq!(game.world().run_system_once(count_ways).unwrap(), [100, 100]);
}

#[test]
fn it_slides_finds_ranges_and_picks_only_points_that_can_be_reached() {
    let mut game = Game::yard();
    game.spawn(NavObstacle::new(Cuboid::new(2.0, 3.0, 30.0)));
    game.frames(1);
    game.ask(|query| {
        assert_near(
            query.slide(WEST, EAST.with_z(4.0)).unwrap().end,
            Vec3::new(-1.4, 0.0, 4.0),
            0.1,
        );
        let path = query.view(0).path_within(WEST, Vec3::ZERO, 5.0).unwrap();
        assert!((path.length - 10.0).abs() < 0.01);
        let mut rng = fastrand::Rng::with_seed(0);
        assert!((0..50).all(|_| query.random_point(WEST, || rng.f64()).unwrap().x < 0.0));
        assert_eq!(query.path(WEST, Vec3::X * 90.0), Err(NavError::OffMesh));
        assert!(query.path(WEST, Vec3::NAN).unwrap_err().to_string().contains("NaN"));
        assert!(query.view(3).path(WEST, EAST).unwrap_err().to_string().contains("size 3"));
    });
}

#[test]
fn its_types_are_registered_for_scenes_and_inspectors() {
    let game = Game::yard();
    let registry = game.0.world().resource::<AppTypeRegistry>().read();
    for name in [
        "Geometry", "Shape", "Obstacle", "Area", "Door", "Link", "Agent", "Goal", "Filter", "Body",
        "Interest",
    ] {
        let registration = registry.get_with_short_type_path(&format!("Nav{name}")).expect(name);
        assert!(registration.data::<ReflectComponent>().is_some(), "{name}");
    }
}
