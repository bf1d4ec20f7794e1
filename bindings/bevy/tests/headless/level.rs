//! Level geometry, and its bakes.

use bevy_ecs::entity_disabling::Disabled;
use bevy_mesh::PrimitiveTopology;
use bevy_navtile::navtile;
use fastrand::Rng;

use crate::game::*;

#[test]
fn agents_go_round_a_wall_that_is_spawned_and_straight_once_it_is_despawned() {
    let mut game = Game::yard();
    let agents = [-1.0, 0.0, 1.0].map(|z| game.agent(WEST.with_z(z), EAST.with_z(z)));
    let cross = |game: &mut Game, to: Vec3| {
        for (agent, z) in agents.into_iter().zip([-1.0, 0.0, 1.0]) {
            game.insert(agent, NavGoal::point(to.with_z(z)));
        }
        let trail = game.walk(agents[1]);
        agents.iter().for_each(|&agent| _ = game.walk(agent));
        agents.iter().for_each(|&agent| assert_near(game.at(agent), to, 1.6));
        trail
    };
    assert!(widest(&cross(&mut game, EAST)) < 0.2);
    assert_eq!(game.take::<NavArrived>().len(), 3);

    let wall = game.wall();
    game.settle();
    let trail = cross(&mut game, WEST);
    assert!(trail.iter().all(|at| at.x.abs() > 0.75 || at.z.abs() > 6.0));

    game.world().despawn(wall);
    game.settle();
    assert!(widest(&cross(&mut game, EAST)) < 0.6);
    assert_eq!(game.take::<NavWarning>(), []);
}

#[test]
fn only_the_tiles_under_a_change_are_baked_and_they_come_in_one_message() {
    let mut game = Game::new(NavtilePlugin::default());
    let ground = game.spawn((NavGeometry::Ground, NavShape::from(Cuboid::new(150.0, 0.1, 150.0))));
    game.settle();
    assert_eq!(game.take::<NavMeshChanged>(), [NavMeshChanged::Replaced]);

    let wall = game.wall();
    game.insert(wall, Transform::from_xyz(8.0, 1.5, 8.0));
    game.settle();
    assert_eq!(game.take::<NavMeshChanged>(), [NavMeshChanged::Rebaked(vec![IVec2::ZERO])]);
    game.insert(wall, Transform::from_xyz(40.0, 1.5, 8.0));
    game.settle();
    let both = vec![IVec2::ZERO, IVec2::new(2, 0)];
    assert_eq!(game.take::<NavMeshChanged>(), [NavMeshChanged::Rebaked(both)]);

    // A transform that is written with its own value is no change.
    game.insert(wall, Transform::from_xyz(40.0, 1.5, 8.0));
    game.settle();
    assert_eq!(game.take::<NavMeshChanged>(), []);

    // All 100 tiles move in one frame, and an obstacle of that time is not lost.
    game.insert(ground, Transform::from_xyz(0.0, -5.0, 0.0));
    let mut count = 0;
    game.wait(|game| {
        let heights =
            [-70.0, 70.0].map(|x| game.ask(move |it| it.nearest(Vec3::new(x, 0.0, x), 9.0)));
        assert_eq!(heights[0].as_ref().unwrap().y, heights[1].as_ref().unwrap().y);
        count += 1;
        game.spawn(NavObstacle::new(Cylinder::new(0.5, 20.0)));
        game.navmesh().is_settled()
    });
    game.frames(1);
    assert_eq!(game.navmesh().meshes().unwrap()[0].obstacles().count(), count);
    assert_near(game.ask(|it| it.nearest(EAST, 9.0)).unwrap(), EAST.with_y(-4.95), 0.05);
}

/// The oracle is the library's own baker, given all the triangles at once.
#[test]
fn any_history_of_changes_gives_the_mesh_of_one_bake() {
    let (mut game, mut rng) = (Game::yard(), Rng::with_seed(1));
    let block = game.mesh(Cuboid::new(3.0, 2.0, 1.0));
    let mut blocks = Vec::new();
    for _ in 0..40 {
        let place =
            Transform::from_xyz(rng.f32() * 40.0 - 20.0, rng.f32(), rng.f32() * 20.0 - 10.0)
                .with_rotation(Quat::from_rotation_y(rng.f32() * 3.0));
        match rng.u8(..4) {
            0 if !blocks.is_empty() => game.insert(blocks[rng.usize(..blocks.len())], place),
            1 if !blocks.is_empty() => _ = game.world().despawn(blocks.swap_remove(0)),
            _ => blocks.push(game.spawn((block.clone(), NavGeometry::Ground, place))),
        }
        game.frames(rng.usize(..3));
    }
    game.settle();

    let mut all = game.world().query::<(&Mesh3d, &GlobalTransform)>();
    let world = game.0.world();
    let mut pieces = all.iter(world).map(|(mesh, transform)| {
        let triangles = world.resource::<Assets<Mesh>>().get(mesh).unwrap().triangles().unwrap();
        let corners = triangles.flat_map(|triangle| triangle.vertices);
        let corners =
            Vec::from_iter(corners.map(|it| transform.transform_point(it).as_dvec3().to_array()));
        let indices = (0..corners.len() as u32).step_by(3).map(|at| [at, at + 1, at + 2]);
        navtile::Triangles::new(corners, indices).unwrap()
    });
    let mut baker = navtile::Baker::new(pieces.next().unwrap(), &Default::default()).unwrap();
    pieces.for_each(|piece| _ = baker.add_piece(piece).unwrap());
    let whole = baker.bake().unwrap();
    let live = &game.navmesh().meshes().unwrap()[0];
    assert_eq!(live.tiles().filter(|tile| !tile.is_empty()).count(), whole.len());
    assert!(whole.iter().all(|tile| live.tile(tile.coord()) == Some(tile)));
}

#[test]
fn a_mark_holds_for_descendants_that_come_later_but_not_for_those_that_move() {
    let mut game = Game::yard();
    let root = game.spawn((NavGeometry::Ground, Transform::from_xyz(0.0, 1.5, 50.0)));
    let node = game.spawn((Transform::from_xyz(0.0, 0.0, -50.0), ChildOf(root)));
    game.settle();
    let mesh = game.mesh(Cuboid::new(1.0, 3.0, 12.0));
    let wall = game.spawn((mesh, ChildOf(node)));
    let changes: [(fn(EntityWorldMut), bool); 8] = [
        (|_| {}, true),
        (|mut node| _ = node.insert(NavGeometry::Ignored), false),
        (|mut node| *node.get_mut().unwrap() = NavGeometry::Area(3), true),
        (|mut node| _ = node.remove::<NavGeometry>().insert(NavBody::default()), false),
        (|mut node| _ = node.remove::<NavBody>(), true),
        (|mut node| _ = node.insert_recursive::<Children>(Disabled), false),
        (|mut node| _ = node.remove_recursive::<Children, Disabled>(), true),
        (|mut node| _ = node.remove::<ChildOf>().insert(Transform::from_xyz(0.0, 1.5, 0.0)), false),
    ];
    for (change, is_baked) in changes {
        change(game.world().entity_mut(node));
        game.settle();
        if is_baked { game.assert_round_wall() } else { game.assert_straight() }
    }
    game.insert(wall, NavGeometry::Wall);
    game.settle();
    game.assert_round_wall();
    game.world().entity_mut(wall).remove::<Mesh3d>();
    game.settle();
    game.assert_straight();
}

#[test]
fn a_mesh_asset_that_changes_is_baked_again() {
    let mut game = Game::yard();
    let wall = game.wall();
    game.settle();
    let handle = game.world().get::<Mesh3d>(wall).unwrap().0.clone();
    let mut assets = game.world().resource_mut::<Assets<Mesh>>();
    assets.get_mut(&handle).unwrap().scale_by(Vec3::new(1.0, 1.0, 2.0));
    game.settle();
    assert_eq!(game.crossing(), Err(NavError::Unreachable));
}

#[test]
fn strips_unindexed_meshes_and_mirrored_transforms_are_floor() {
    let [a, b, c, d] = [[-20., 0., -9.], [-20., 0., 9.], [20., 0., -9.], [20., 0., 9.0_f32]];
    let mesh = |topology, points: Vec<[f32; 3]>| {
        Mesh::new(topology, Default::default())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, points)
    };
    let digests = [
        (mesh(PrimitiveTopology::TriangleList, vec![a, b, c, c, b, d]), 1.0),
        (mesh(PrimitiveTopology::TriangleStrip, vec![a, b, c, d]), 1.0),
        (mesh(PrimitiveTopology::TriangleStrip, vec![a, b, c, d]), -1.0),
    ]
    .map(|(mesh, mirror)| {
        let mut game = Game::new(NavtilePlugin::default());
        let mesh = game.mesh(mesh);
        game.spawn((mesh, NavGeometry::Ground, Transform::from_scale(Vec3::new(mirror, 1.0, 1.0))));
        game.settle();
        game.assert_straight();
        game.digest()
    });
    assert_eq!(digests, [digests[0]; 3]);
}

#[test]
fn new_settings_bake_the_level_again_and_keep_its_edits_and_agents() {
    let mut game = Game::yard();
    game.spawn(NavObstacle::new(Cuboid::new(1.0, 3.0, 12.0)));
    let agent = game.agent(WEST, EAST);
    game.frames(20);
    game.world().resource_mut::<NavSettings>().sizes[0].radius = 1.0;
    game.settle();
    assert!(game.crossing().unwrap() > 33.2);
    assert!(widest(&game.walk(agent)) > 6.9);
}

#[test]
fn the_index_is_built_again_once_the_level_is_quiet() {
    let mut game = Game::new(NavtilePlugin::default());
    game.spawn((NavGeometry::Ground, NavShape::from(Cuboid::new(4.0, 0.1, 4.0))));
    game.settle();
    game.spawn((NavGeometry::Ground, NavShape::from(Cuboid::new(120.0, 0.1, 120.0))));
    let mut rng = Rng::with_seed(2);
    for _ in 0..150 {
        let place = Transform::from_xyz(rng.f32() * 100.0 - 50.0, 1.0, rng.f32() * 100.0 - 50.0);
        let place = place.with_rotation(Quat::from_rotation_y(rng.f32() * 3.0));
        game.spawn((NavGeometry::Ground, NavShape::from(Cuboid::new(9.0, 3.0, 0.5)), place));
    }
    game.settle();
    let search = |game: &mut Game| {
        let mut query = navtile::Query::new();
        let mesh = &game.navmesh().meshes().unwrap()[0];
        let outcome = query.path(mesh, [-58.0, 0.0, -57.0], [58.0, 0.0, 55.0]).unwrap();
        (outcome.path().unwrap().points().to_vec(), query.expansions())
    };
    let (path, work) = search(&mut game);
    game.wait(|game| search(game).1 < work / 2);
    assert_eq!(search(&mut game).0, path);
}

#[test]
fn no_system_is_in_an_ambiguous_order() {
    use bevy_ecs::schedule::{LogLevel, ScheduleBuildSettings};

    for plugin in [NavtilePlugin::default(), NavtilePlugin::default().in_schedule(FixedUpdate)] {
        let mut game = Game::new(plugin);
        let strict =
            ScheduleBuildSettings { ambiguity_detection: LogLevel::Error, ..Default::default() };
        game.0
            .edit_schedule(PostUpdate, |schedule| _ = schedule.set_build_settings(strict.clone()));
        game.frames(1);
    }
}
