//! Agents, their goals and who moves them.

use bevy_ecs::entity_disabling::Disabled;

use crate::game::*;

#[test]
fn an_agent_that_comes_before_the_level_walks_once_it_is_baked() {
    let mut game = Game::new(NavtilePlugin::default());
    let capsule = NavAgent { height_offset: 0.9, ..NavAgent::new(4.0) };
    let agent = game.spawn((capsule, NavGoal::point(EAST), Transform::from_xyz(0.0, 1.0, 0.0)));
    game.frames(3);
    assert_eq!((game.get(agent), game.crossing()), (NavState::Lost, Err(NavError::NotReady)));
    game.spawn((NavGeometry::Ground, NavShape::from(Cuboid::new(40.0, 0.2, 20.0))));
    game.walk(agent);
    assert_near(game.at(agent), EAST.with_y(1.0), 0.05);
}

#[test]
fn a_new_goal_shows_in_the_state_at_once_and_removing_it_stops_the_agent() {
    for plugin in [NavtilePlugin::default(), NavtilePlugin::default().in_schedule(FixedUpdate)] {
        let mut game = Game::yard_with(plugin);
        let agent = game.agent(WEST, Vec3::ZERO);
        game.walk(agent);
        game.insert(agent, NavGoal::point(EAST));
        game.frames(1);
        assert_ne!(game.get::<NavState>(agent), NavState::Arrived);
        game.frames(30);
        assert_near(game.get::<NavVelocity>(agent).0, Vec3::X * 4.0, 0.05);
        game.world().entity_mut(agent).remove::<NavGoal>();
        game.frames(20);
        assert_eq!((game.get(agent), game.get(agent)), (NavState::Idle, NavVelocity(Vec3::ZERO)));
    }
}

#[test]
fn it_chases_an_entity_and_stops_when_that_goes() {
    let mut game = Game::yard();
    game.wall();
    let prey = game.agent(EAST, Vec3::new(15.0, 0.0, -8.0));
    let hunter = game.agent(WEST, WEST);
    game.insert(hunter, NavGoal::entity(prey).within(2.0));
    game.walk(hunter);
    assert!((1.5..2.1).contains(&game.at(hunter).distance(game.at(prey))));

    game.insert(prey, NavGoal::point(WEST));
    game.frames(100);
    assert_eq!(game.get::<NavState>(hunter), NavState::Moving);
    game.world().despawn(prey);
    game.frames(10);
    assert_eq!(game.get::<NavState>(hunter), NavState::Idle);
    assert_eq!(game.take::<NavNoWay>(), [NavNoWay { entity: hunter, reason: NavError::NoTarget }]);
}

#[test]
fn an_obstacle_is_reached_from_its_nearest_side() {
    let mut game = Game::yard();
    let keep = game.spawn(NavObstacle::new(Cuboid::new(10.0, 3.0, 10.0)));
    for (from, side) in [(WEST, -5.4), (EAST, 5.4)] {
        let agent = game.agent(from, from);
        game.insert(agent, NavGoal::entity(keep));
        game.walk(agent);
        assert_near(game.at(agent), Vec3::X * side, 0.2);
    }
}

#[test]
fn with_physics_it_gives_a_velocity_and_leaves_the_transform_alone() {
    let mut game = Game::yard();
    game.wall();
    game.settle();
    let agent = game.agent(WEST, EAST);
    game.insert(agent, NavAgent { movement: NavMovement::Velocity, ..NavAgent::new(4.0) });
    game.frames(30);
    assert_eq!(game.at(agent), WEST);
    assert!(game.get::<NavVelocity>(agent).0.x > 1.0);

    game.0.add_systems(Update, |mut bodies: Query<(&mut Transform, &NavVelocity)>| {
        bodies.iter_mut().for_each(|(mut body, velocity)| body.translation += velocity.0 * FRAME);
    });
    assert!(widest(&game.walk(agent)) > 6.2);
    assert_near(game.at(agent), EAST, 0.2);
}

#[test]
fn a_child_walks_in_world_space_and_a_transform_teleports_it() {
    let mut game = Game::yard();
    let turned = Transform::from_xyz(3.0, 0.0, 2.0).with_rotation(Quat::from_rotation_y(1.0));
    let parent = game.spawn(turned.with_scale(Vec3::splat(2.0)));
    let agent = game.spawn((NavAgent::new(4.0), NavGoal::point(EAST), ChildOf(parent)));
    assert_near(game.walk(agent)[0], turned.translation, 0.1);
    assert_near(game.at(agent), EAST, 0.05);

    game.insert(agent, Transform::default());
    game.frames(2);
    assert_near(game.at(agent), turned.translation, 0.3);
    game.walk(agent);
    assert_eq!(game.take::<NavArrived>().len(), 2);

    // At rest it is not written to, so change detection downstream stays quiet.
    game.frames(5);
    let changed = |game: &mut Game| {
        game.world().entity(agent).get_change_ticks::<Transform>().unwrap().changed
    };
    let before = changed(&mut game);
    game.frames(5);
    assert_eq!(changed(&mut game), before);
}

#[test]
fn each_size_takes_the_gap_that_fits_it() {
    let sizes = vec![NavSize::PERSON, NavSize::with_radius(1.2)];
    let mut game = Game::yard_with(NavtilePlugin::new(NavSettings { sizes, ..Default::default() }));
    for z in [-3.3, 3.3] {
        let half = NavShape::from(Cuboid::new(1.0, 3.0, 5.0));
        game.spawn((NavGeometry::Ground, half, Transform::from_xyz(0.0, 1.5, z)));
    }
    game.settle();
    let soldier = game.agent(WEST, EAST);
    assert!(widest(&game.walk(soldier)) < 0.2);
    game.world().despawn(soldier);
    let tank = game.agent(WEST, EAST);
    game.insert(tank, NavAgent { size: 1, ..NavAgent::new(4.0) });
    assert!(widest(&game.walk(tank)) > 6.8);
}

#[test]
fn agents_avoid_a_body_and_not_one_that_is_disabled() {
    let mut game = Game::yard();
    let player = game
        .spawn((NavBody { radius: 1.0, ..Default::default() }, Transform::from_xyz(5.0, 0.0, 5.0)));
    game.frames(2);
    game.insert(player, Transform::from_xyz(0.0, 0.0, 0.1));
    let agent = game.agent(WEST, EAST);
    assert!(game.walk(agent).iter().all(|at| at.distance(Vec3::Z * 0.1) > 1.35));
    game.insert(player, Disabled);
    game.insert(agent, NavGoal::point(WEST));
    assert!(widest(&game.walk(agent)) < 0.1);
}

#[test]
fn a_new_agent_on_the_floor_is_never_lost_and_with_a_goal_never_idle() {
    let mut game = Game::yard();
    let (walker, idler) = (game.agent(WEST, EAST), game.spawn(NavAgent::default()));
    game.frames(1);
    assert_eq!((game.get(walker), game.get(idler)), (NavState::Waiting, NavState::Idle));
}

#[test]
fn an_entity_that_leaves_the_crowd_keeps_no_velocity() {
    let sizes = vec![NavSize::PERSON, NavSize::with_radius(1.2)];
    let mut game = Game::yard_with(NavtilePlugin::new(NavSettings { sizes, ..Default::default() }));
    let (stunned, tank) = (game.agent(WEST, EAST), game.agent(EAST, WEST));
    game.insert(tank, NavAgent { size: 1, ..NavAgent::new(1.0) });
    game.frames(20);
    game.world().entity_mut(stunned).remove::<NavAgent>();
    game.frames(1);
    assert_eq!((game.get(stunned), game.get(stunned)), (NavState::Idle, NavVelocity(Vec3::ZERO)));
    game.insert(stunned, NavAgent::new(4.0));

    game.world().insert_resource(NavSettings::default());
    game.settle();
    assert_eq!((game.get(tank), game.get(tank)), (NavState::Lost, NavVelocity(Vec3::ZERO)));
    game.walk(stunned);
}

#[test]
fn a_target_that_is_gone_is_told_once_in_any_schedule() {
    for plugin in [NavtilePlugin::default(), NavtilePlugin::default().in_schedule(FixedUpdate)] {
        let mut game = Game::yard_with(plugin);
        let (hunter, gone) = (game.agent(WEST, EAST), game.spawn(Transform::default()));
        game.world().despawn(gone);
        game.frames(5);
        game.insert(hunter, NavGoal::entity(gone));
        game.frames(5);
        assert_eq!(game.take::<NavNoWay>().len(), 1);
    }
}

#[test]
fn a_tall_target_is_chased_by_its_feet() {
    let mut game = Game::yard();
    let above = |x| Transform::from_xyz(x, 4.0, 0.0);
    let giant = game.spawn((NavAgent { height_offset: 4.0, ..Default::default() }, above(10.0)));
    let mech = game.spawn((NavBody { height_offset: 4.0, ..Default::default() }, above(-10.0)));
    let hunter = game.agent(WEST, WEST);
    for target in [giant, mech] {
        game.insert(hunter, NavGoal::entity(target).within(2.0));
        game.walk(hunter);
        assert!(game.at(hunter).distance(game.at(target).with_y(0.0)) < 2.2);
    }
}

#[test]
fn an_agent_in_the_middle_of_a_link_lands_when_the_mesh_is_replaced() {
    let mut game = Game::new(NavtilePlugin::default());
    for centre in [WEST, EAST] {
        let island = NavShape::from(Cuboid::new(12.0, 0.1, 12.0));
        game.spawn((NavGeometry::Ground, island, Transform::from_translation(centre)));
    }
    game.spawn(NavLink::one_way(Vec3::X * -10.0, Vec3::X * 10.0));
    let agent = game.agent(WEST, EAST);
    game.wait(|game| game.at(agent).x > 0.0);
    game.world().resource_mut::<bevy_time::Time<bevy_time::Virtual>>().pause();
    game.world().resource_mut::<NavSettings>().tile_size = Some(8.0);
    game.settle();
    game.world().resource_mut::<bevy_time::Time<bevy_time::Virtual>>().unpause();
    game.walk(agent);
    assert_near(game.at(agent), EAST, 0.1);
}

#[test]
fn each_new_goal_is_answered_even_if_the_agent_is_there_or_still_has_no_way() {
    for plugin in [NavtilePlugin::default(), NavtilePlugin::default().in_schedule(FixedUpdate)] {
        let mut game = Game::yard_with(plugin);
        game.spawn(NavObstacle::new(Cuboid::new(2.0, 3.0, 30.0)));
        let agent = game.agent(WEST, WEST);
        for goal in [WEST + Vec3::X, WEST + Vec3::X * 1.05] {
            game.insert(agent, NavGoal::point(goal));
            game.frames(60);
            assert_eq!(game.take::<NavArrived>().len(), 1, "{goal}");
        }
        for goal in [EAST, EAST + Vec3::X, EAST + Vec3::Z * 5.0] {
            game.insert(agent, NavGoal::point(goal));
            game.frames(60);
            assert_eq!(game.take::<NavNoWay>().len(), 1, "{goal}");
        }
    }
}
