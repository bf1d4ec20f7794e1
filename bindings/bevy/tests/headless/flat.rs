//! 2D games, in the XY plane and in pixels.

use crate::game::*;

const CELL: f32 = 16.0;
const MAP: [&str; 5] = ["...#.....", "...#.###.", "...#.#...", ".###.#.#.", ".....#.#."];

fn centre(column: usize, row: usize) -> Vec3 {
    Vec3::new(column as f32 + 0.5, -(row as f32 + 0.5), 0.0) * CELL
}

#[test]
fn an_agent_walks_a_tile_map_through_corridors_of_one_cell_and_keeps_its_z() {
    for (radius, has_meshes) in [(7.2, false), (6.0, true), (3.0, false)] {
        let mut game = Game::new(NavtilePlugin::flat(radius));
        let square = Mesh2d(game.mesh(Rectangle::from_length(CELL)).0);
        for (row, line) in MAP.iter().enumerate() {
            for (column, cell) in line.chars().enumerate() {
                let place = Transform::from_translation(centre(column, row));
                // One map has walls on its floor, and the other only leaves the floor out.
                match (has_meshes, cell) {
                    (false, '#') => continue,
                    (false, _) => game.spawn((
                        NavGeometry::Ground,
                        NavShape::from(Rectangle::from_length(CELL)),
                        place,
                    )),
                    (true, '#') => {
                        game.spawn((NavGeometry::Ground, square.clone(), place));
                        game.spawn((NavGeometry::Wall, square.clone(), place))
                    }
                    (true, _) => game.spawn((NavGeometry::Ground, square.clone(), place)),
                };
            }
        }
        let start = Transform::from_translation(centre(1, 1).with_z(7.0));
        let agent = game.spawn((NavAgent::new(90.0), NavGoal::point(centre(6, 4)), start));
        for at in game.walk(agent) {
            assert_eq!(at.z, 7.0);
            assert_eq!(MAP[(-at.y / CELL) as usize].as_bytes()[(at.x / CELL) as usize], b'.');
        }
        assert_near(game.at(agent), centre(6, 4).with_z(7.0), 0.5);
        assert_eq!(game.take::<NavWarning>(), []);
    }
}

#[test]
fn shapes_turn_about_z_and_answers_come_in_the_plane() {
    let mut game = Game::new(NavtilePlugin::flat(5.0));
    game.spawn((NavGeometry::Ground, NavShape::from(Rectangle::new(400.0, 400.0))));
    let place = Transform::from_xyz(0.0, 50.0, 30.0)
        .with_rotation(Quat::from_rotation_z(45_f32.to_radians()));
    game.spawn((NavObstacle::new(Rectangle::new(200.0, 10.0)), place));
    let corners = [Vec2::ZERO, Vec2::new(60.0, 0.0), Vec2::new(0.0, -40.0)];
    game.spawn((NavObstacle::new(Polygon::new(corners)), Transform::from_xyz(0.0, -100.0, 0.0)));
    game.settle();

    let ray = game
        .ask(|query| query.raycast(Vec3::new(40.0, 0.0, 2.0), Vec3::new(40.0, 190.0, 0.0)))
        .unwrap();
    assert_near(ray.end, Vec3::new(40.0, 90.0 - 10.0 * 2_f32.sqrt(), 2.0), 1.5);
    assert_near(ray.wall.unwrap(), Vec3::new(1.0, -1.0, 0.0).normalize(), 0.02);
    let ray = game
        .ask(|query| query.raycast(Vec3::new(-50.0, -120.0, 0.0), Vec3::new(50.0, -120.0, 0.0)));
    assert_near(ray.unwrap().end, Vec3::new(-5.0, -120.0, 0.0), 1.0);
}

#[test]
fn a_child_keeps_its_z_exactly_even_if_its_parent_has_no_depth() {
    for depth in [0.3, 0.0] {
        let mut game = Game::new(NavtilePlugin::flat(5.0));
        game.spawn((NavGeometry::Ground, NavShape::from(Rectangle::new(400.0, 400.0))));
        let scale = Vec3::new(2.0, 2.0, depth);
        let layer = game.spawn(Transform::from_xyz(10.0, 0.0, 100.1).with_scale(scale));
        let goal = NavGoal::point(Vec3::new(100.0, 50.0, 0.0));
        let start = Transform::from_xyz(0.0, 0.0, 0.7);
        let agent = game.spawn((NavAgent::new(90.0), goal, start, ChildOf(layer)));
        game.walk(agent);
        assert_near(game.at(agent).with_z(0.0), Vec3::new(100.0, 50.0, 0.0), 0.5);
        assert_eq!(game.get::<Transform>(agent).translation.z, 0.7);
    }
}
