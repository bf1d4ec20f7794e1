//! Tiles with as many polygons, corners or islands as the largest lattice can hold.

use navtile::{
    Area, Grid, Heights, Mesh, Obstacle, Tile, TileBuilder, TileCoord, TileError, Vertex, World,
};
use navtile_testing::bake::{bake_tiles, tiles_of, write_world};
use navtile_testing::scene::{ask, assert_parted, assert_route, lattice};

/// A tile of 255 cells each way, and so of one step to a cell.
fn grid_tile(is_floor: fn(usize, usize) -> bool) -> Tile {
    bake_tiles(Grid::new(255, 255, is_floor).unwrap(), &tiles_of(255.0)).1.remove(0)
}

/// The mesh of a tile that has been through a world file, and has lost the square from 100 to 110.
fn store_and_carve(tile: &Tile, area_lost: f64) -> Mesh {
    let world = World::from_bytes(write_world(tile.settings(), [tile], &[])).unwrap();
    let stored = world.read_tile(tile.coord()).unwrap().unwrap();
    assert!(stored == *tile);
    let mut mesh = Mesh::for_world(&world);
    mesh.insert_tile(stored).unwrap();
    mesh.add_obstacle(&Obstacle::rotated_box([105.0; 2], [5.0; 2], 0.0)).unwrap();
    mesh.validate().unwrap();
    assert_eq!(mesh.stats().area, tile.area() - area_lost);
    mesh
}

#[test]
fn a_checkerboard_has_an_island_for_each_square() {
    let mesh = store_and_carve(&grid_tile(|x, z| (x + z) % 2 == 0), 50.0);
    assert_eq!(mesh.island_count(), 255_usize.pow(2).div_ceil(2) - 50);
    assert_route(&mesh, &[[254.25, 0.0, 254.25], [254.75, 0.0, 254.5]]);
    assert_parted(&mesh, [253.5, 0.0, 253.5], [254.5, 0.0, 254.5]);
}

#[test]
fn a_post_in_every_fourth_cell_makes_each_vertex_a_corner() {
    let mesh = store_and_carve(&grid_tile(|x, z| x % 2 == 0 || z % 2 == 0), 75.0);
    assert_route(&mesh, &[[0.5, 0.0, 254.5], [254.5, 0.0, 254.5]]);
    let round_a_post = [[252.5, 253.25], [253.0, 253.0], [254.0, 253.0], [254.5, 253.25]];
    assert_route(&mesh, &round_a_post.map(|[x, z]| [x, 0.0, z]));
}

#[test]
fn a_corridor_that_fills_the_tile_is_followed_to_its_end() {
    let tile = grid_tile(|x, z| z % 2 == 0 || x == [254, 0][z / 2 % 2]);
    let mut mesh = store_and_carve(&tile, 50.0);
    let ends = [[0.0, 0.0, 1.0], [0.0, 0.0, 254.0]];
    assert_parted(&mesh, ends[0], ends[1]);
    let square = mesh.obstacles().next().unwrap().0;
    mesh.remove_obstacle(square).unwrap();
    // The first and last rows, the 126 between them, and the turns.
    let length = 2.0 * 254.0 + 126.0 * libm::hypot(253.0, 1.0) + 127.0;
    assert!((ask(&mesh, ends[0], ends[1]).1.unwrap().length() - length).abs() < 1e-6);
}

#[test]
fn two_triangles_of_different_areas_fit_in_every_square() {
    let mut builder = TileBuilder::default();
    builder.begin(&lattice(255, 0.0), TileCoord::default());
    builder.add_layer(Heights::level(0));
    for (x, z) in (0..255).flat_map(|z| (0..255).map(move |x| (x, z))) {
        let at = |(i, j): (u8, u8)| Vertex::new(x + i, z + j);
        builder.add_polygon(Area(0), &[(0, 0), (1, 0), (1, 1)].map(at));
        builder.add_polygon(Area(1), &[(0, 0), (1, 1), (0, 1)].map(at));
    }
    let mesh = store_and_carve(&builder.finish().unwrap(), 100.0);
    assert_eq!(mesh.stats().polygons, 2 * (255 * 255 - 100));
    assert_route(&mesh, &[[0.0, 0.0, 1.0], [100.0, 0.0, 110.0], [254.0, 0.0, 255.0]]);
}

/// A tile of the most layers, each with 60 strips that run its whole depth. The strips of each layer
/// face those of every second other.
fn striped_storeys(heights: impl Fn(i32) -> Heights) -> Result<Tile, TileError> {
    let mut builder = TileBuilder::default();
    builder.begin(&lattice(255, 0.0), TileCoord::default());
    for layer in 0..Tile::MAX_LAYERS as i32 {
        builder.add_layer(heights(layer));
        for x in (0..60).map(|strip| 4 * strip + (layer % 2) as u8) {
            let strip = [(x, 0), (x + 1, 0), (x + 1, 255), (x, 255)];
            builder.add_polygon(Area::GROUND, &strip.map(|(x, z)| Vertex::new(x, z)));
        }
    }
    builder.finish()
}

#[test]
fn steep_storeys_that_span_the_same_heights_stay_within_the_limit_on_work() {
    let tile = striped_storeys(|k| Heights::plane(255, 20 * k, 20 * k, 20 * k + 50_000)).unwrap();
    assert_eq!(tile.components() as usize, 60 * Tile::MAX_LAYERS);
}

#[test]
fn storeys_that_all_cut_through_each_other_are_refused() {
    let crossing = |k: i32| Heights::plane(255, 20 * k, 20 * k, 20 * (k * 389 % 1024));
    assert_eq!(striped_storeys(crossing).err(), Some(TileError::EntangledLayers));
}

#[test]
fn hundreds_of_overlapping_floors_are_refused_before_they_are_united() {
    let mut builder = TileBuilder::default();
    builder.begin(&lattice(255, 0.0), TileCoord::default());
    for layer in 0..500 {
        builder.add_layer(Heights::level(20 * (layer / 2) + layer % 2));
        let diamond = [(128, 0), (255, 128), (128, 255), (0, 128)];
        builder.add_polygon(Area::GROUND, &diamond.map(|(x, z)| Vertex::new(x, z)));
    }
    assert_eq!(builder.finish().err(), Some(TileError::EntangledLayers));
}
