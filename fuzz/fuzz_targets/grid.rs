//! The grid reader and its bake. The input is a tile size, a radius in 16ths, and a Moving AI map.

#![no_main]

use navtile::{BakeOptions, Baker, Mesh, Tile, read_grid};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&[tile_size, radius], map)) = input.split_first_chunk() else { return };
    let Ok(grid) = read_grid(map) else { return };
    let (tile_size, radius) = (Some(tile_size.into()), f64::from(radius) / 16.0);
    let options = BakeOptions { tile_size, radius: Some(radius), ..Default::default() };
    let cells =
        Vec::from_iter((0..grid.depth()).flat_map(|z| (0..grid.width()).map(move |x| (x, z))));
    let floor = cells.iter().filter(|&&(x, z)| grid.is_floor(x, z)).count() as f64;
    let Ok(baker) = Baker::new(grid.clone(), &options) else {
        return assert!(floor == 0.0 || radius > 0.0 || tile_size == Some(0.0));
    };
    let tiles = baker.bake().unwrap();
    for tile in &tiles {
        assert_eq!(Tile::from_bytes(&tile.to_bytes()).as_ref(), Ok(tile));
    }
    let mesh = Mesh::from_tiles(baker.settings(), tiles).unwrap();
    mesh.validate().unwrap();
    let lost = floor - mesh.stats().area;
    assert!(lost > -1e-6 && (radius > 0.0 || lost < 1e-6), "{lost} of {floor} cells are lost");
    for (x, z) in cells {
        let under = mesh.nearest([x as f64 + 0.5, 0.0, z as f64 + 0.5], 0.01).unwrap();
        let is_eroded = radius > 0.0 && under.is_none();
        assert!(is_eroded || under.is_some() == grid.is_floor(x, z), "cell ({x}, {z})");
    }
});
