//! Re-baked tiles in a live mesh.

use navtile::{Baker, Mesh, Outlines, TileCoord};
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
