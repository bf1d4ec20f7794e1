//! Doors and corridors that are barely wider than the agent, at any angle, offset and scale.

use navtile::{Agent, BakeOptions, Baker, Mesh, SizesBaker};
use navtile_testing::scene::Soup;

use super::brute::Rooms;
use super::pose::{Pose, assert_joined};

const ENDS: [[f64; 3]; 2] = [[-3.0, 0.0, 0.0], [3.0, 0.0, 0.0]];

fn yard() -> Soup {
    Soup::default().floor([-4.5, 4.5], [-2.0, 2.0], 0.0)
}

/// A wall across the yard, with a gap in its middle and a lintel over that.
fn wall_with_door(width: f64, thickness: f64) -> Soup {
    let (x, half) = ([-thickness / 2.0, thickness / 2.0], width / 2.0);
    let posts =
        Soup::default().block(x, [-2.0, -half], [0.0, 2.4]).block(x, [half, 2.0], [0.0, 2.4]);
    posts.block(x, [-half, half], [2.0, 2.4])
}

#[test]
fn a_door_or_corridor_of_90_cm_is_open_and_keeps_the_agent_off_its_walls() {
    let (mut rooms, mut shut) = (Rooms::default(), Vec::new());
    for thickness in [0.0, 0.05, 0.2, 0.6, 3.0] {
        let soup = yard().and(&wall_with_door(0.9, thickness));
        for pose in Pose::many(40) {
            let mesh = pose.bake(&soup);
            shut.extend((!pose.joins(&mesh, ENDS)).then_some((thickness, pose)));
            rooms.measure(&pose.level(&soup), &mesh);
        }
    }
    rooms.check();
    assert!(shut.is_empty(), "{}: {:?}", shut.len(), &shut[..shut.len().min(8)]);
}

#[test]
fn every_wider_door_is_open_too() {
    for width in [0.95, 1.0, 1.1, 1.2, 1.3, 1.4] {
        for thickness in [0.0, 0.2, 3.0] {
            let soup = yard().and(&wall_with_door(width, thickness));
            assert_joined(&format!("{width} by {thickness}"), &soup, ENDS, true, 12);
        }
    }
}

#[test]
fn a_door_narrower_than_the_agent_is_closed() {
    for width in [0.75, 0.79] {
        for thickness in [0.0, 0.2, 3.0] {
            let soup = yard().and(&wall_with_door(width, thickness));
            assert_joined(&format!("{width} by {thickness}"), &soup, ENDS, false, 30);
        }
    }
}

#[test]
fn a_narrow_way_may_turn_climb_or_run_along_a_wall() {
    let tall = [0.0, 4.0];
    let dogleg =
        yard().block([-1.5, -0.45], [-2.0, 0.6], tall).block([-1.5, 1.5], [1.5, 2.0], tall);
    let dogleg =
        dogleg.block([0.45, 1.5], [-0.6, 1.5], tall).block([-0.45, 1.5], [-2.0, -1.5], tall);
    assert_joined("dogleg", &dogleg, ENDS, true, 30);

    let beside = yard().wall([-4.5, 0.9], [4.5, 0.9], tall).wall([0.0, -2.0], [0.0, 0.0], tall);
    assert_joined("beside a wall", &beside, ENDS, true, 30);

    let stairs = (0..6).map(f64::from).fold(yard(), |soup, stair| {
        soup.block([0.3 * stair - 0.9, 4.5], [-2.0, 2.0], [0.0, 0.18 * (stair + 1.0)])
    });
    let stairs =
        stairs.block([-1.2, 1.2], [-2.0, -0.45], tall).block([-1.2, 1.2], [0.45, 2.0], tall);
    assert_joined("stairs", &stairs, [ENDS[0], [3.0, 1.08, 0.0]], true, 30);
}

#[test]
fn a_narrow_bridge_keeps_its_erosion() {
    let banks =
        Soup::default().floor([-4.5, -1.0], [-2.0, 2.0], 0.0).floor([1.0, 4.5], [-2.0, 2.0], 0.0);
    let bridge = banks.floor([-1.0, 1.0], [-0.3, 0.3], 0.0);
    assert_joined("bare", &bridge, ENDS, false, 20);
    let walled = bridge.clone().wall([-1.0, 0.3], [1.0, 0.3], [0.0, 2.0]);
    assert_joined("one wall", &walled, ENDS, false, 20);
    let slope =
        |z: f64| [[-1.0, 0.0, z], [1.0, 0.0, z], [1.0, -2.0, 3.5 * z], [-1.0, -2.0, 3.5 * z]];
    assert_joined("ridge", &bridge.quad(slope(0.3)).quad(slope(-0.3)), ENDS, false, 20);
}

#[test]
fn a_door_opens_in_a_piece_and_for_each_of_several_agents() {
    for pose in Pose::many(8) {
        let (wall, options) = (wall_with_door(0.9, 0.2), pose.options());
        let whole = pose.bake(&yard().and(&wall));
        let mut baker = Baker::new(pose.level(&yard()), &options).unwrap();
        let mut mesh = Mesh::from_tiles(baker.settings(), baker.bake().unwrap()).unwrap();
        baker.add_piece(pose.level(&wall)).unwrap();
        baker.rebake().unwrap().into_iter().for_each(|tile| mesh.insert_tile(tile).unwrap());
        assert_eq!(mesh.digest(), whole.digest());

        let person = *whole.settings().agent();
        let agents = [person, Agent { radius: 0.5 * pose.scale, ..person }];
        let level = pose.level(&yard().and(&wall));
        let baker = SizesBaker::new(level, &agents, &BakeOptions::default()).unwrap();
        let meshes = baker.settings().zip(baker.bake().unwrap());
        let meshes = Vec::from_iter(meshes.map(|(it, tiles)| Mesh::from_tiles(it, tiles).unwrap()));
        assert_eq!(meshes[0].digest(), whole.digest());
        assert!(pose.joins(&meshes[0], ENDS) && !pose.joins(&meshes[1], ENDS));
    }
}
