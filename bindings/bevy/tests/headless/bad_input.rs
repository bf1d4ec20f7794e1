//! Bad input gives one warning that names the entity, and the rest goes on.

use bevy_mesh::{Indices, PrimitiveTopology};

use crate::game::*;

#[track_caller]
fn assert_warned(game: &mut Game, entity: Entity, cause: &str) {
    game.settle();
    game.frames(300);
    let warnings = game.take::<NavWarning>();
    let [NavWarning { entity: named, text }] = &warnings[..] else { panic!("{warnings:?}") };
    assert_eq!(*named, Some(entity));
    assert!(
        text.starts_with(&format!("entity {entity} \"culprit\": ")) && text.contains(cause),
        "{text}"
    );
}

#[test]
fn a_mesh_that_is_not_loaded_yet_is_baked_when_it_is() {
    let mut game = Game::yard();
    let handle = game.world().resource::<Assets<Mesh>>().reserve_handle();
    let late = game.spawn((Mesh3d(handle.clone()), NavGeometry::Ground, Name::new("culprit")));
    assert_warned(&mut game, late, "not loaded yet");
    game.assert_straight();
    let wall = Cuboid::new(1.0, 6.0, 12.0).into();
    game.world().resource_mut::<Assets<Mesh>>().insert(&handle, wall).unwrap();
    game.settle();
    game.assert_round_wall();
}

#[test]
fn a_bad_mesh_or_transform_is_left_out_of_a_bake_that_goes_on() {
    let empty = |topology| Mesh::new(topology, Default::default());
    let points = |topology, first: f32| {
        empty(topology).with_inserted_attribute(
            Mesh::ATTRIBUTE_POSITION,
            vec![[first, 0., 0.], [0., 0., 1.], [1., 0., 0.]],
        )
    };
    let triangle = || points(PrimitiveTopology::TriangleList, 0.0);
    for (mesh, x, cause) in [
        (empty(PrimitiveTopology::TriangleList), 0.0, "no positions"),
        (points(PrimitiveTopology::LineStrip, 0.0), 0.0, "no triangles"),
        (points(PrimitiveTopology::TriangleList, f32::NAN), 0.0, "vertex 0 is not finite"),
        (points(PrimitiveTopology::TriangleList, 1e30), 0.0, "out of range"),
        (triangle().with_inserted_indices(Indices::U16(vec![0, 1, 9])), 0.0, "index 9"),
        (triangle().with_inserted_indices(Indices::U16(vec![0, 1])), 0.0, "incomplete triangle"),
        (triangle(), f32::NAN, "transform is NaN"),
    ] {
        let mut game = Game::yard();
        let mesh = game.mesh(mesh);
        let bad = game.spawn((
            mesh,
            NavGeometry::Ground,
            Transform::from_xyz(x, 0.0, 0.0),
            Name::new("culprit"),
        ));
        game.wall();
        assert_warned(&mut game, bad, cause);
        game.assert_round_wall();
    }
}

#[test]
fn a_bad_component_leaves_the_others_of_its_frame_alone() {
    let nan = Transform::from_xyz(f32::NAN, 0.0, 0.0);
    let cases: [(&dyn Fn(&mut Game) -> Entity, &str); 9] = [
        (&|game| game.spawn((NavObstacle::default(), nan)), "transform is NaN"),
        (&|game| game.spawn(NavObstacle::new(Cuboid::new(0.0, 1.0, 0.0))), "no area"),
        (&|game| game.spawn(NavDoor::new(Cylinder::new(f32::NAN, 1.0), NavAccess::Shut)), "NaN"),
        (&|game| game.spawn(NavLink { cost: Some(-1.0), ..Default::default() }), "cost"),
        (&|game| game.spawn((NavAgent::default(), nan)), "transform is NaN"),
        (&|game| game.spawn(NavAgent { size: 2, ..Default::default() }), "size 2"),
        (&|game| game.spawn((NavAgent::default(), NavFilter::default().costing(1, -1.0))), "cost"),
        (&|game| game.agent(EAST.with_z(5.0), Vec3::NAN), "NaN"),
        (&|game| game.spawn((NavBody::default(), nan)), "NaN"),
    ];
    for (spawn_bad, cause) in cases {
        let mut game = Game::yard();
        game.spawn(NavObstacle::new(Cuboid::new(1.0, 3.0, 12.0)));
        let (bad, agent) = (spawn_bad(&mut game), game.agent(WEST, EAST));
        game.insert(bad, Name::new("culprit"));
        assert_warned(&mut game, bad, cause);
        assert_eq!(game.get::<NavState>(agent), NavState::Arrived);
        game.assert_round_wall();
    }
}

#[test]
fn what_turns_nan_stays_where_it_was() {
    let mut game = Game::yard();
    let (wall, agent) = (game.wall(), game.agent(WEST, WEST));
    game.settle();
    game.frames(5);
    for entity in [wall, agent] {
        game.insert(entity, (Transform::from_translation(Vec3::NAN), Name::new("culprit")));
        assert_warned(&mut game, entity, "transform is NaN");
    }
    game.assert_round_wall();
    assert_near(game.at(agent), WEST, 0.01);
}

#[test]
fn bad_settings_and_a_level_without_floor_are_explained() {
    let mut game = Game::yard();
    game.world().resource_mut::<NavSettings>().sizes[0].radius = f32::NAN;
    game.frames(300);
    let warnings = game.take::<NavWarning>();
    assert!(warnings.len() == 1 && warnings[0].text.contains("radius"), "{warnings:?}");
    game.wall();
    game.settle();
    game.assert_round_wall();

    // A 2D floor stands on edge in a 3D game.
    let mut game = Game::new(NavtilePlugin::default());
    let floor = game.mesh(Rectangle::new(20.0, 20.0));
    game.spawn((floor, NavGeometry::Ground));
    game.settle();
    assert!(game.take::<NavWarning>()[0].text.contains("no floor") && !game.navmesh().is_ready());
}
