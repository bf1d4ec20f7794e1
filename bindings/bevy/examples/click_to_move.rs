//! A 3D level with a deck, a ramp, mud, a gate and a cart, and a squad of two sizes.
//!
//! A left click sends the squad. A right click builds a block, or takes one away. Space opens and
//! shuts the gate.

use bevy::color::palettes::tailwind;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_navtile::prelude::*;

const MUD: u8 = 1;
const DECK_HEIGHT: f32 = 3.0;

#[derive(Component)]
struct Cart;

#[derive(Component)]
struct Block;

fn main() {
    let sizes = vec![NavSize::PERSON, NavSize::with_radius(0.9)];
    let settings = NavSettings { sizes, ..default() };
    App::new()
        .add_plugins((DefaultPlugins, NavtilePlugin::new(settings), NavGizmosPlugin))
        .add_systems(Startup, (build_level, spawn_squad))
        .add_systems(Update, (click, work_gate, drive_cart))
        .run();
}

#[derive(SystemParam)]
struct Painter<'w> {
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<StandardMaterial>>,
}

impl Painter<'_> {
    fn paint<S: Into<Mesh>>(&mut self, shape: S, colour: Srgba) -> impl Bundle + Clone + use<S> {
        (Mesh3d(self.meshes.add(shape)), MeshMaterial3d(self.materials.add(Color::from(colour))))
    }
}

fn build_level(mut commands: Commands, mut painter: Painter) {
    // The mark holds for all the children, as it would for a glTF scene.
    let level = commands.spawn((NavGeometry::Ground, Visibility::default())).id();
    let slope = Quat::from_rotation_x(0.3);
    for (size, place) in [
        ([40.0, 0.2, 28.0], Transform::from_xyz(0.0, -0.1, 0.0)),
        ([1.0, 2.0, 12.0], Transform::from_xyz(0.0, 1.0, -8.0)),
        ([1.0, 2.0, 7.0], Transform::from_xyz(0.0, 1.0, 5.5)),
        ([12.0, 0.2, 8.0], Transform::from_xyz(12.0, DECK_HEIGHT - 0.1, -9.0)),
        ([4.0, 0.2, 10.4], Transform::from_xyz(15.0, 1.35, -0.1).with_rotation(slope)),
    ] {
        let colour =
            if place.translation.y < 0.0 { tailwind::SLATE_700 } else { tailwind::SLATE_500 };
        let block = painter.paint(Cuboid::from_size(size.into()), colour);
        commands.spawn((block, place, ChildOf(level)));
    }

    let (mud, gate) = (Cylinder::new(3.0, 0.05), Cuboid::new(0.3, 2.0, 4.0));
    let place = Transform::from_xyz(7.0, 0.0, 2.0);
    commands.spawn((painter.paint(mud, tailwind::AMBER_900), NavArea::new(mud, MUD), place));
    let (door, place) = (NavDoor::new(gate, NavAccess::Shut), Transform::from_xyz(0.0, 1.0, 0.0));
    commands.spawn((painter.paint(gate, tailwind::RED_700), door, place));
    let cart = Cuboid::new(3.0, 1.0, 1.5);
    commands.spawn((painter.paint(cart, tailwind::LIME_600), NavObstacle::new(cart), Cart));
    commands.spawn(NavLink::one_way(Vec3::new(7.0, DECK_HEIGHT, -6.0), Vec3::new(4.0, 0.0, -4.0)));

    let view = Transform::from_xyz(0.0, 30.0, 28.0).looking_at(Vec3::Z * 2.0, Vec3::Y);
    commands.spawn((Camera3d::default(), view));
    let sun = Transform::from_xyz(1.0, 3.0, 2.0).looking_at(Vec3::ZERO, Vec3::Y);
    commands.spawn((DirectionalLight { illuminance: 4000.0, ..default() }, sun));
}

fn spawn_squad(mut commands: Commands, mut painter: Painter) {
    for number in 0..12_u8 {
        let (size, radius) = if number < 10 { (0, 0.4) } else { (1, 0.9) };
        commands.spawn((
            painter.paint(Cylinder::new(radius, 1.8), tailwind::SKY_400),
            Transform::from_xyz(-17.0, 0.9, f32::from(number) * 2.0 - 11.0),
            NavAgent { size, height_offset: 0.9, ..NavAgent::new(4.0) },
            NavFilter::default().costing(MUD, 5.0),
        ));
    }
}

fn click(
    mut commands: Commands,
    mut painter: Painter,
    buttons: Res<ButtonInput<MouseButton>>,
    (window, camera): (Single<&Window>, Single<(&Camera, &GlobalTransform)>),
    agents: Query<Entity, With<NavAgent>>,
    blocks: Query<(Entity, &Transform), With<Block>>,
    nav: NavQuery,
) {
    let Some(cursor) = window.cursor_position() else { return };
    let Ok(ray) = camera.0.viewport_to_world(camera.1, cursor) else { return };
    // The first floor along the ray. A game would ask its physics engine, or Bevy's picking.
    let mut along = (0..400_u16).map(|step| ray.get_point(f32::from(step) * 0.2));
    if buttons.just_pressed(MouseButton::Left)
        && let Some(point) = along.find_map(|point| nav.nearest(point, 0.3).ok())
    {
        agents.iter().for_each(|agent| _ = commands.entity(agent).insert(NavGoal::point(point)));
    }
    if buttons.just_pressed(MouseButton::Right)
        && let Some(point) = ray.plane_intersection_point(Vec3::ZERO, InfinitePlane3d::default())
    {
        match blocks.iter().find(|(_, block)| block.translation.distance(point) < 2.5) {
            Some((block, _)) => commands.entity(block).despawn(),
            None => {
                let block = painter.paint(Cuboid::from_length(3.0), tailwind::STONE_400);
                commands.spawn((
                    block,
                    Block,
                    NavGeometry::Ground,
                    Transform::from_translation(point),
                ));
            }
        }
    }
}

fn work_gate(keys: Res<ButtonInput<KeyCode>>, gate: Single<(&mut NavDoor, &mut Visibility)>) {
    if keys.just_pressed(KeyCode::Space) {
        let (mut door, mut visibility) = gate.into_inner();
        door.access =
            if door.access == NavAccess::Open { NavAccess::Shut } else { NavAccess::Open };
        visibility.toggle_inherited_hidden();
    }
}

fn drive_cart(time: Res<Time>, mut cart: Single<&mut Transform, With<Cart>>) {
    let turn = Quat::from_rotation_y(time.elapsed_secs() * 0.3);
    cart.translation = Vec3::new(-8.0, 0.5, 0.0) + turn * Vec3::Z * 4.0;
    cart.rotation = turn;
}
