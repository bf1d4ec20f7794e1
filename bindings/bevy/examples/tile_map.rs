//! A 2D tile map in pixels, whose monsters chase the player.
//!
//! The arrow keys move the player. A click digs a wall out, or builds one.

use bevy::color::palettes::tailwind;
use bevy::prelude::*;
use bevy_navtile::prelude::*;

const CELL: f32 = 48.0;
const RADIUS: f32 = 14.0;
const WATER: u8 = 1;
const MAP: [&str; 13] = [
    "#######################",
    "#m....#.........#....m#",
    "#.m...#..~~~~~..#..m..#",
    "#........~~~~~........#",
    "#.....#..~~~~~..#.....#",
    "###.###.........###.###",
    "#.....####.######.....#",
    "#.....#.........#.....#",
    "#..#..#....p....#..#..#",
    "#..#...............#..#",
    "#..####.........####..#",
    "#m....#.........#....m#",
    "#######################",
];

#[derive(Component)]
struct Player;

#[derive(Component)]
struct Wall;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, NavtilePlugin::flat(RADIUS), NavGizmosPlugin))
        .add_systems(Startup, setup)
        .add_systems(Update, (move_player, dig))
        .run();
}

fn square(colour: Srgba, width: f32, at: Vec3) -> impl Bundle {
    (Sprite::from_color(colour, Vec2::splat(width)), Transform::from_translation(at))
}

fn wall(at: Vec2) -> impl Bundle {
    let shape = NavShape::from(Rectangle::from_length(CELL));
    (square(tailwind::STONE_500, CELL, at.extend(1.0)), NavGeometry::Wall, shape, Wall)
}

fn setup(mut commands: Commands) {
    commands.spawn(Camera2d);
    let player = commands.spawn((Player, NavBody { radius: RADIUS, ..default() })).id();
    let first = Vec2::new(1.0 - MAP[0].len() as f32, MAP.len() as f32 - 1.0) / 2.0;
    for (row, line) in MAP.iter().enumerate() {
        for (column, cell) in line.chars().enumerate() {
            let at = (first + Vec2::new(column as f32, -(row as f32))) * CELL;
            let (colour, floor) = match cell {
                '~' => (tailwind::BLUE_900, NavGeometry::Area(WATER)),
                _ => (tailwind::STONE_800, NavGeometry::Ground),
            };
            let shape = NavShape::from(Rectangle::from_length(CELL));
            commands.spawn((square(colour, CELL, at.extend(0.0)), floor, shape));

            let figure = |colour| square(colour, 1.4 * RADIUS, at.extend(2.0));
            match cell {
                '#' => _ = commands.spawn(wall(at)),
                'p' => _ = commands.entity(player).insert(figure(tailwind::LIME_400)),
                'm' => {
                    let chase = NavGoal::entity(player).within(3.0 * RADIUS);
                    let dry = NavFilter::default().excluding(WATER);
                    commands.spawn((figure(tailwind::ROSE_500), NavAgent::new(80.0), chase, dry));
                }
                _ => {}
            }
        }
    }
}

/// The navmesh is the player's only collision.
fn move_player(
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    nav: NavQuery,
    mut player: Single<&mut Transform, With<Player>>,
) {
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let x = axis(KeyCode::ArrowLeft, KeyCode::ArrowRight);
    let heading = Vec3::new(x, axis(KeyCode::ArrowDown, KeyCode::ArrowUp), 0.0).normalize_or_zero();
    let wanted = player.translation + heading * 220.0 * time.delta_secs();
    if let Ok(slide) = nav.slide(player.translation, wanted) {
        player.translation = slide.end;
    }
}

fn dig(
    mut commands: Commands,
    buttons: Res<ButtonInput<MouseButton>>,
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    walls: Query<(Entity, &Transform), With<Wall>>,
) {
    let cursor = window.cursor_position().filter(|_| buttons.just_pressed(MouseButton::Left));
    let Some(Ok(point)) = cursor.map(|it| camera.0.viewport_to_world_2d(camera.1, it)) else {
        return;
    };
    let cell = (point / CELL).round() * CELL;
    match walls.iter().find(|(_, wall)| wall.translation.truncate() == cell) {
        Some((wall, _)) => commands.entity(wall).despawn(),
        None => _ = commands.spawn(wall(cell)),
    }
}
