//! From nothing to an agent that walks round a wall.

use bevy::prelude::*;
use bevy_navtile::prelude::*;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, NavtilePlugin::default(), NavGizmosPlugin))
        .add_systems(Startup, setup)
        .run();
}

fn setup(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let grey = MeshMaterial3d(materials.add(Color::srgb(0.3, 0.3, 0.3)));
    for block in [Cuboid::new(20.0, 0.1, 20.0), Cuboid::new(1.0, 4.0, 10.0)] {
        commands.spawn((Mesh3d(meshes.add(block)), grey.clone(), NavGeometry::Ground));
    }
    commands.spawn((
        (Mesh3d(meshes.add(Capsule3d::new(0.4, 1.0))), grey, Transform::from_xyz(-8.0, 0.9, 0.0)),
        NavAgent { height_offset: 0.9, ..NavAgent::new(2.0) },
        NavGoal::point(Vec3::new(8.0, 0.0, 0.0)),
    ));
    let view = Transform::from_xyz(4.0, 18.0, 20.0).looking_at(Vec3::ZERO, Vec3::Y);
    commands.spawn((Camera3d::default(), view));
    commands.spawn((DirectionalLight::default(), view));
}
