//! Debug geometry, against what can be counted by hand.

use navtile::{BakeOptions, Baker, Exit, Grid, Mesh, Obstacle, TileCoord, Triangles, debug};
use navtile_testing::bake::{bake_mesh, tiles_of};

/// Four tiles of 8 by 8, with a pillar of one cell.
fn yard() -> Mesh {
    let grid = Grid::new(16, 16, |x, z| (x, z) != (3, 3)).unwrap();
    bake_mesh(grid, &tiles_of(8.0))
}

#[test]
fn shapes_add_up_to_the_level() {
    let mesh = yard();
    let (mut area, mut walls, mut overlaps) = (0.0, 0.0, 0.0);
    for tile in mesh.tiles() {
        overlaps += debug::links(&mesh, tile.coord()).map(|([a, b], _)| a.distance(b)).sum::<f64>();
        for polygon in tile.polygons() {
            for [a, b, c] in debug::triangles(tile, polygon) {
                area += (b - a).cross(c - a).y / 2.0;
            }
            for ([a, b], _) in debug::edges(tile, polygon).filter(|&(_, exit)| exit == Exit::Wall) {
                walls += if a.max(b).max_element() < 5.0 { a.distance(b) } else { 0.0 };
            }
            let diagonals = debug::diagonals(tile, polygon).unwrap();
            assert_eq!(diagonals.len(), tile.vertices(polygon).len() - 3);
        }
    }
    assert_eq!([area, walls, overlaps].map(|sum: f64| (sum * 1e6).round()), [255e6, 4e6, 32e6]);
}

#[test]
fn floor_and_edges_follow_a_ridge() {
    let height = |x: f64| 2.0 - (x - 5.0).abs() * 0.4;
    let corners = [0.0, 5.0, 10.0].map(|x| [0.0, 10.0].map(|z| [x, height(x), z]));
    let roof = Triangles::new(corners.concat(), [[0, 1, 2], [2, 1, 3], [2, 3, 4], [4, 3, 5]]);
    let baker = Baker::new(roof.unwrap(), &BakeOptions::default()).unwrap();
    let mut middles = Vec::new();
    for tile in baker.bake().unwrap() {
        for polygon in tile.polygons() {
            middles.extend(debug::triangles(&tile, polygon).map(|[a, b, c]| (a + b + c) / 3.0));
            middles.extend(debug::edges(&tile, polygon).map(|([a, b], _)| a.midpoint(b)));
        }
    }
    assert!(!middles.is_empty());
    for at in middles {
        assert!((at.y - height(at.x)).abs() < 0.3, "{at}");
    }
}

#[test]
fn only_a_changed_tile_gets_a_new_stamp() {
    let mut mesh = yard();
    let stamps = |mesh: &Mesh| [0, 1].map(|x| debug::stamp(mesh, TileCoord::new(x, 0)));
    let before = stamps(&mesh);
    mesh.add_obstacle(&Obstacle::circle([12.0, 4.0], 1.0)).unwrap();
    let after = stamps(&mesh);
    assert!(after[0] == before[0] && after[1] != before[1]);
    mesh.remove_tile(TileCoord::new(1, 0));
    assert_eq!(stamps(&mesh), [before[0], None]);
}
