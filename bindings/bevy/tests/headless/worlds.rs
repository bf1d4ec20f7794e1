//! `.nav` files as assets, whole and streamed.

use bevy_navtile::navtile::{
    Agent, BakeError, BakeOptions, Grid, SizesBaker, WorldSet, WorldSetWriter,
};

use crate::game::*;

/// A world of two sizes in tiles of 10, whose cells are floor where `is_floor` says so.
fn world_file(width: usize, is_floor: impl Fn(usize, usize) -> bool) -> Vec<u8> {
    let agents = [0.4, 0.9].map(|radius| Agent { radius, ..Agent::PERSON });
    let options = BakeOptions { tile_size: Some(10.0), ..BakeOptions::default() };
    let baker =
        SizesBaker::new(Grid::new(width, 100, is_floor).unwrap(), &agents, &options).unwrap();
    let mut writer = WorldSetWriter::new(Vec::new(), baker.settings()).unwrap();
    let add = |tiles: Vec<_>| {
        writer.add(&tiles).unwrap();
        Ok::<_, BakeError>(())
    };
    baker.bake_each(&baker.coords(), add).unwrap();
    writer.finish().unwrap()
}

#[test]
fn a_file_loads_and_reloads_with_its_edits_and_a_damaged_one_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let save = |bytes: &[u8]| std::fs::write(folder.path().join("level.nav"), bytes).unwrap();
    save(&world_file(40, |_, _| true));
    let assets =
        AssetPlugin { file_path: folder.path().display().to_string(), ..Default::default() };
    let mut game = Game::with_assets(NavtilePlugin::default(), assets);
    let server = game.world().resource::<AssetServer>().clone();
    game.world().insert_resource(NavSource::Loaded(server.load("level.nav")));
    let (from, to) = (Vec3::new(5.0, 0.0, 5.0), Vec3::new(35.0, 0.0, 5.0));
    game.spawn((
        NavObstacle::new(Cuboid::new(1.0, 3.0, 20.0)),
        Transform::from_xyz(10.0, 0.0, 0.0),
    ));
    let agent = game.agent(from, to);
    game.settle();
    assert!(game.navmesh().is_ready());
    assert!((10.3..11.0).contains(&widest(&game.walk(agent))));

    game.take::<NavMeshChanged>();
    save(&world_file(40, |x, z| x != 30 || z > 20));
    server.reload("level.nav");
    game.wait(|game| game.take::<NavMeshChanged>().contains(&NavMeshChanged::Replaced));
    game.insert(agent, NavGoal::point(from));
    assert!(widest(&game.walk(agent)) > 21.0);
    assert_eq!(game.navmesh().meshes().unwrap()[1].obstacles().count(), 1);

    let digest = game.digest();
    save(b"not a world at all");
    server.reload("level.nav");
    game.wait(|game| game.take::<NavWarning>().iter().any(|it| it.text.contains("level.nav")));
    game.settle();
    assert_eq!(game.digest(), digest);
}

fn streamed(file: Vec<u8>) -> Game {
    let mut game = Game::new(NavtilePlugin::default());
    let world = game.world().add_asset(NavWorld::from(WorldSet::from_bytes(file).unwrap()));
    game.world().insert_resource(NavSource::streamed(world));
    game
}

#[test]
fn an_agent_crosses_a_streamed_world_by_a_ford_that_is_far_beyond_its_tiles() {
    for closest in [false, true] {
        let mut game = streamed(world_file(200, |x, z| x != 100 || z > 90));
        let (from, to) = (Vec3::new(5.0, 0.0, 5.0), Vec3::new(195.0, 0.0, 5.0));
        let agent = game.agent(from, to);
        game.insert(
            agent,
            (NavAgent { size: 1, closest, ..NavAgent::new(8.0) }, NavInterest { radius: 15.0 }),
        );
        let trail = game.walk(agent);
        assert_near(game.at(agent), to, 0.1);
        let walked: f32 = trail.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        assert!(walked < 1.05 * 2.0 * Vec2::new(95.0, 87.0).length(), "{walked}");
        assert!(trail.len() as f32 * FRAME * 8.0 < 1.1 * walked, "{} frames", trail.len());
        assert_eq!(game.take::<NavArrived>(), [NavArrived { entity: agent }]);
        assert!(game.navmesh().meshes().unwrap()[0].stats().tiles <= 49);
        assert_eq!((game.take::<NavNoWay>(), game.take::<NavWarning>()), (vec![], vec![]));

        game.world().despawn(agent);
        game.frames(5);
        assert_eq!(game.navmesh().meshes().unwrap()[0].stats().tiles, 0);
    }
}

#[test]
fn a_shut_gate_in_unloaded_land_is_no_way_until_it_opens() {
    let mut game = streamed(world_file(200, |x, z| x != 100 || z < 4));
    let gate = NavDoor::new(Cuboid::new(1.0, 3.0, 10.0), NavAccess::Shut);
    let gate = game.spawn((gate, Transform::from_xyz(100.5, 0.0, 2.0)));
    let prey = game.agent(Vec3::new(190.0, 0.0, 5.0), Vec3::new(190.0, 0.0, 95.0));
    game.insert(prey, (NavAgent::new(2.0), NavInterest { radius: 10.0 }));
    let hunter = game.spawn((
        NavAgent::new(8.0),
        NavGoal::entity(prey).within(2.0),
        Transform::from_xyz(5.0, 0.0, 5.0),
    ));
    game.insert(hunter, NavInterest { radius: 10.0 });
    let lost = game.spawn((NavInterest { radius: f32::NAN }, Name::new("lost")));
    (0..200).for_each(|_| game.settle());
    assert_eq!(
        game.take::<NavNoWay>(),
        [NavNoWay { entity: hunter, reason: NavError::Unreachable }]
    );
    assert_eq!(Vec::from_iter(game.take::<NavWarning>().iter().map(|it| it.entity)), [Some(lost)]);

    game.world().get_mut::<NavDoor>(gate).unwrap().access = NavAccess::Open;
    game.walk(hunter);
    assert!(game.at(hunter).distance(game.at(prey)) < 2.5);
}

#[test]
fn the_source_changes_between_a_world_and_geometry() {
    let mut game = Game::yard();
    let world = NavWorld::from(WorldSet::from_bytes(world_file(40, |_, _| true)).unwrap());
    let world = game.world().add_asset(world);
    game.world().insert_resource(NavSource::Loaded(world));
    game.settle();
    assert_eq!(game.crossing(), Err(NavError::OffMesh));
    let wall = game.wall();
    game.frames(1);
    assert_eq!(game.take::<NavWarning>()[0].entity, Some(wall));
    game.world().insert_resource(NavSource::Geometry);
    game.settle();
    game.assert_round_wall();
}

#[test]
fn a_far_goal_that_the_game_keeps_moving_is_reached() {
    for period in [1, 7, 40] {
        let mut game = streamed(world_file(200, |x, z| x != 100 || z > 90));
        let to = Vec3::new(195.0, 0.0, 5.0);
        let agent = game.agent(Vec3::new(5.0, 0.0, 5.0), to);
        game.insert(agent, (NavAgent::new(8.0), NavInterest { radius: 15.0 }));
        for frame in 0..1300 {
            if frame % period == 0 {
                game.insert(agent, NavGoal::point(to + Vec3::Z * 0.001 * frame as f32));
            }
            game.settle();
        }
        assert_near(game.at(agent), to, 2.0);
    }
}

#[test]
fn an_arrival_is_told_once_when_the_goals_tiles_come_during_a_journey() {
    for delay in 0..12 {
        let mut game = streamed(world_file(60, |_, _| true));
        let to = Vec3::new(20.6, 0.0, 5.0);
        let agent = game.agent(Vec3::new(19.0, 0.0, 5.0), to);
        game.insert(agent, NavInterest { radius: 0.0 });
        game.settle();
        game.frames(delay);
        game.insert(agent, NavInterest { radius: 15.0 });
        game.walk(agent);
        game.frames(30);
        assert_near(game.at(agent), to, 0.25);
        assert_eq!(game.take::<NavArrived>().len(), 1, "{delay}");
    }
}

#[test]
fn a_target_that_steps_onto_the_loaded_tiles_is_reached_and_told_once() {
    for gap in [0.05, 3.0] {
        let mut game = streamed(world_file(60, |_, _| true));
        game.spawn((NavInterest { radius: 0.0 }, Transform::from_xyz(15.0, 0.0, 5.0)));
        let prey = game.spawn(Transform::from_xyz(23.0, 0.0, 5.0));
        let hunter = game.agent(Vec3::new(12.0, 0.0, 5.0), Vec3::ZERO);
        game.insert(hunter, NavGoal::entity(prey));
        (0..150).for_each(|_| game.settle());
        assert_eq!(game.get::<NavState>(hunter), NavState::Waiting);
        let place = game.at(hunter) - Vec3::X * gap;
        game.insert(prey, Transform::from_translation(place));
        game.walk(hunter);
        assert_near(game.at(hunter), place, 0.25);
        assert_eq!(game.take::<NavArrived>().len(), 1);
    }
}
