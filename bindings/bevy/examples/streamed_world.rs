//! Travellers cross a world of which only the tiles round them are loaded. Only gizmos draw it.
//!
//! With no argument it makes a world of lakes. Otherwise it streams the `.nav` file at that asset
//! path, which should have floor at the origin.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_navtile::navtile::{BakeOptions, Baker, Grid, WorldSet, WorldWriter};
use bevy_navtile::prelude::*;

const WIDTH: usize = 600;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, NavtilePlugin::default(), NavGizmosPlugin))
        .add_systems(Startup, setup)
        .add_systems(Update, (send_on, follow, report))
        .run();
}

/// What `navtile bake` would have written when the game was built.
fn bake_lakes() -> Result<NavWorld> {
    let is_land = |x: usize, z: usize| {
        let [x, z] = [x, z].map(|it| it as f32 - WIDTH as f32 / 2.0);
        ops::sin(x / 9.0 + ops::sin(z / 23.0)) * ops::sin(z / 7.0 + ops::sin(x / 31.0)) < 0.45
    };
    let grid = Grid::new(WIDTH, WIDTH, is_land)?.with_origin([WIDTH as f64 / -2.0; 2])?;
    let options = BakeOptions { radius: Some(0.4), tile_size: Some(12.0), ..default() };
    let baker = Baker::new(grid, &options)?;
    let mut writer = WorldWriter::new(Vec::new(), baker.settings())?.without_index();
    baker.bake()?.iter().try_for_each(|tile| writer.add(tile))?;
    Ok(WorldSet::from_bytes(writer.finish()?)?.into())
}

fn setup(mut commands: Commands, server: Res<AssetServer>) -> Result {
    let world = match std::env::args().nth(1) {
        Some(path) => server.load(path),
        None => server.add(bake_lakes()?),
    };
    commands.insert_resource(NavSource::streamed(world));
    for number in 0..5_u8 {
        let place = Transform::from_xyz(f32::from(number), 0.0, 0.0);
        commands.spawn((NavAgent::new(8.0), NavInterest { radius: 20.0 }, place));
    }
    commands.spawn(Camera3d::default());
    Ok(())
}

/// Each goal is far beyond the loaded tiles. It is a range, since its middle may be in a lake.
fn send_on(
    mut commands: Commands,
    mut no_ways: MessageReader<NavNoWay>,
    agents: Query<(Entity, &NavState)>,
) {
    let resting = agents.iter().filter(|it| matches!(it.1, NavState::Idle | NavState::Arrived));
    for agent in resting.map(|(agent, _)| agent).chain(no_ways.read().map(|it| it.entity)) {
        let far = Quat::from_rotation_y(fastrand::f32() * TAU) * Vec3::X * 250.0;
        commands.entity(agent).insert(NavGoal::point(far).within(12.0));
    }
}

fn follow(
    agents: Query<&GlobalTransform, With<NavAgent>>,
    mut camera: Single<&mut Transform, With<Camera>>,
) {
    if let Some(at) = agents.iter().next().map(GlobalTransform::translation) {
        **camera =
            Transform::from_translation(at + Vec3::new(0.0, 130.0, 70.0)).looking_at(at, Vec3::Y);
    }
}

fn report(navmesh: Res<NavMesh>, mut window: Single<&mut Window>) {
    if let Some(meshes) = navmesh.meshes().filter(|_| navmesh.is_changed()) {
        window.title = format!("{} tiles are loaded", meshes[0].stats().tiles);
    }
}
