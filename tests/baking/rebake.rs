//! Re-baked tiles in a live mesh.

use navtile::{Agent, BakeOptions, Baker, Level, Mesh, Outlines, SizesBaker, TileCoord, Triangles};
use navtile_testing::bake::tiles_of;
use navtile_testing::scene::*;

fn strip(from: f64, to: f64) -> Outlines {
    let mut piece = Outlines::default();
    piece.add_floor(&rectangle([from, 0.0, to, 8.0]), &[]).unwrap();
    piece
}

fn update(mesh: &mut Mesh, baker: &mut Baker) {
    baker.rebake().unwrap().into_iter().for_each(|tile| mesh.insert_tile(tile).unwrap());
    mesh.validate().unwrap();
}

#[test]
fn a_bridge_comes_and_goes_under_an_obstacle_that_stays() {
    let options = tiles_of(12.0);
    let mut baker = Baker::new(strip(0.0, 30.0), &options).unwrap();
    baker.add_piece(strip(50.0, 80.0)).unwrap();
    let mut mesh = Mesh::from_tiles(baker.settings(), baker.bake().unwrap()).unwrap();
    mesh.add_obstacle(&block([40.0, 0.0, 42.0, 6.0])).unwrap();
    let (before, west, east) = (mesh.digest(), [5.0, 0.0, 2.0], [70.0, 0.0, 2.0]);

    let bridge = baker.add_piece(strip(30.0, 50.0)).unwrap();
    update(&mut mesh, &mut baker);
    assert_route(&mesh, &[west, [40.0, 0.0, 6.0], [42.0, 0.0, 6.0], east]);

    baker.remove_piece(bridge).unwrap();
    update(&mut mesh, &mut baker);
    assert!(mesh.tile(TileCoord::new(3, 0)).unwrap().is_empty());
    assert_parted(&mesh, west, east);
    assert_eq!(mesh.digest(), before);
}

#[test]
fn a_baker_that_starts_empty_bakes_its_pieces_as_a_whole_level() {
    let corners = [[0.0, 0.0, 0.0], [0.0, 0.0, 8.0], [30.0, 2.0, 8.0], [30.0, 2.0, 0.0]];
    let ramp = Triangles::new(corners, [[0, 1, 2], [0, 2, 3]]).unwrap();
    let (agents, options) =
        ([Agent::PERSON, Agent { radius: 1.0, ..Agent::PERSON }], tiles_of(12.0));
    for (empty, piece) in [
        (SizesBaker::empty_3d(&agents, &options), Level::from(ramp)),
        (SizesBaker::empty_flat(&agents, &options), Level::from(strip(0.0, 30.0))),
    ] {
        let mut baker = empty.unwrap();
        assert!(baker.require_floor().unwrap_err().to_string().contains("has no floor"));
        baker.add_piece(piece.clone()).unwrap();
        baker.require_floor().unwrap();
        let whole = SizesBaker::new(piece, &agents, &options).unwrap();
        assert_eq!(baker.bake().unwrap(), whole.bake().unwrap());
    }
    assert!(SizesBaker::empty_flat(&agents, &BakeOptions::default()).is_err());
}
