//! Obstacles, areas, doors and links.

use bevy_ecs::entity_disabling::Disabled;
use fastrand::Rng;

use crate::game::*;

#[test]
fn an_obstacle_follows_its_parent_and_goes_with_its_entity() {
    let mut game = Game::yard();
    let bare = game.digest();
    let cart = game.spawn(Transform::default());
    let load = game.spawn((NavObstacle::new(Cuboid::new(1.0, 3.0, 12.0)), ChildOf(cart)));
    game.frames(1);
    game.assert_round_wall();
    for aside in [Transform::from_xyz(0.0, 0.0, 8.0), Transform::from_xyz(0.0, 5.0, 0.0)] {
        game.insert(cart, aside);
        game.frames(1);
        game.assert_straight();
    }
    game.insert(cart, Transform::default());
    game.frames(1);
    game.insert(load, Disabled);
    game.frames(1);
    assert_eq!(game.digest(), bare);
    game.world().entity_mut(load).remove::<Disabled>();
    game.frames(1);
    game.assert_round_wall();
    game.world().despawn(cart);
    game.frames(1);
    assert_eq!(game.digest(), bare);
}

/// The oracle is Bevy's own sampling of each primitive's surface, under the same transform.
#[test]
fn no_floor_is_left_under_a_shape_however_it_is_turned_and_scaled() {
    let (mut game, mut rng) = (Game::yard(), Rng::with_seed(3));
    let entity = game.spawn(());
    for case in 0..60 {
        let mut random = |low: f32, high: f32| low + rng.f32() * (high - low);
        let tilt = if case % 4 < 2 { 0.0 } else { random(0.0, 3.0) };
        let rotation = Quat::from_euler(EulerRot::YXZ, random(0.0, 6.0), tilt, 0.0);
        let scale = if case % 3 == 0 { Vec3::ONE } else { Vec3::new(random(-2.0, -0.5), 1.0, 1.5) };
        let transform =
            Transform { translation: Vec3::new(random(-9.0, 9.0), 0.0, 0.0), rotation, scale };
        let (cuboid, cylinder) = (Cuboid::new(3.0, 2.0, 1.0), Cylinder::new(1.5, 3.0));
        let (shape, mesh) = match case % 2 {
            0 => (NavShape::from(cuboid), Mesh::from(cuboid)),
            _ => (NavShape::from(cylinder), Mesh::from(cylinder)),
        };
        game.insert(entity, (NavObstacle { shape }, transform));
        game.frames(1);
        let corners = mesh.triangles().unwrap().flat_map(|triangle| triangle.vertices);
        let corners = Vec::from_iter(corners.map(|it| transform.transform_point(it).with_y(0.0)));
        let gaps = game.ask(move |query| {
            Vec::from_iter(corners.iter().map(|&at| query.nearest(at, 9.0).unwrap().distance(at)))
        });
        let least = gaps.into_iter().fold(f32::MAX, f32::min);
        assert!((0.39..0.62).contains(&least), "case {case}: the floor is {least} from the shape");
    }
    assert_eq!(game.take::<NavWarning>(), []);
}

#[test]
fn a_door_stops_those_without_its_key_and_rebuilds_nothing() {
    let mut game = Game::yard();
    let door = game.spawn(NavDoor::new(Cuboid::new(0.2, 3.0, 30.0), NavAccess::Locked(7)));
    let [guard, thief] = [2.0, -2.0].map(|z| game.agent(WEST.with_z(z), EAST.with_z(z)));
    game.insert(guard, NavFilter::default().with_key(7));
    game.walk(guard);
    assert_eq!(game.get::<NavState>(thief), NavState::Waiting);
    assert_eq!(
        game.take::<NavNoWay>(),
        [NavNoWay { entity: thief, reason: NavError::Unreachable }]
    );

    game.take::<NavMeshChanged>();
    game.world().get_mut::<NavDoor>(door).unwrap().access = NavAccess::Open;
    game.walk(thief);
    assert_eq!(game.take::<NavMeshChanged>(), []);
}

#[test]
fn an_agent_keeps_off_painted_and_baked_areas_by_its_filter() {
    for is_baked in [false, true] {
        let mut game = Game::yard();
        let mud = Cuboid::new(6.0, 0.1, 10.0);
        match is_baked {
            true => game.spawn((NavGeometry::Area(2), NavShape::from(mud))),
            false => game.spawn(NavArea::new(mud, 2)),
        };
        game.settle();
        let agent = game.agent(WEST, EAST);
        assert!(widest(&game.walk(agent)) < 0.1);
        game.insert(agent, (NavFilter::default().costing(2, 9.0), NavGoal::point(WEST)));
        assert!(widest(&game.walk(agent)) > 4.7);
        game.world().entity_mut(agent).remove::<NavFilter>().insert(NavGoal::point(EAST));
        assert!(widest(&game.walk(agent)) < 0.1);
    }
}

#[test]
fn a_link_follows_its_transform_and_the_game_may_take_an_agent_across() {
    let mut game = Game::yard();
    game.spawn(NavObstacle::new(Cuboid::new(2.0, 3.0, 30.0)));
    let link = game.spawn(NavLink::two_way(Vec3::X * -2.0, Vec3::X * 2.0));
    game.frames(1);
    game.insert(link, Transform::from_xyz(0.0, 0.0, 5.0));
    let agent = game.agent(WEST, EAST);
    assert!(widest(&game.walk(agent)) > 4.5);
    let crossings = game.ask(|query| query.path(WEST, EAST)).unwrap().crossings;
    assert_eq!(crossings, [NavCrossing { point: 1, link: Some(link) }]);

    game.take::<NavAtLink>();
    let by_hand = NavAgent { movement: NavMovement::TransformOnFloor, ..NavAgent::new(4.0) };
    game.insert(agent, (by_hand, NavGoal::point(WEST)));
    game.frames(200);
    let [NavAtLink { entity, link: Some(taken), to, .. }] = game.take::<NavAtLink>()[..] else {
        panic!()
    };
    assert_eq!((entity, taken, game.get(agent)), (agent, link, NavState::OnLink));
    game.insert(agent, Transform::from_xyz(0.0, 4.0, 5.0));
    game.frames(5);
    assert_eq!((game.at(agent).y, game.get(agent)), (4.0, NavState::OnLink));
    game.insert(agent, Transform::from_translation(to));
    game.world().write_message(NavLinkCrossed { entity: agent });
    game.walk(agent);

    game.world().get_mut::<NavLink>(link).unwrap().access = NavAccess::Shut;
    game.frames(1);
    assert_eq!(game.crossing(), Err(NavError::Unreachable));
    game.world().despawn(link);
    game.frames(1);
    assert_eq!(game.navmesh().meshes().unwrap()[0].off_mesh_links().count(), 0);
}
