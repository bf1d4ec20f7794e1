//! A heightmap must bake as the list of its triangles does.

use fastrand::Rng;
use navtile::{BakeOptions, Baker, DVec3, Heightmap, Level, Tile, Triangles};
use navtile_testing::bake::{bake_tiles, tiles_of};
use navtile_testing::scene::Soup;

/// Rough ground with holes, at any spacing and place, and its triangles as the manual gives them.
fn terrain(rng: &mut Rng) -> (Heightmap, Soup) {
    let spacing = [0.1, 0.5, 1.0, 4.0, 0.3 + rng.f64()][rng.usize(..5)];
    let [columns, rows] = [(); 2].map(|()| ((8.0 + 6.0 * rng.f64()) / spacing) as usize + 2);
    let origin = DVec3::from([(); 3].map(|()| [0.0, -4.0, 9.0 * rng.f64() - 6.0][rng.usize(..3)]));
    let heights = Vec::from_iter((0..columns * rows).map(|_| 0.9 * spacing as f32 * rng.f32()));
    let hole = (rng.usize(..columns), rng.usize(..rows));
    let corner = |(column, row): (usize, usize)| {
        let y = heights[row * columns + column].into();
        origin + DVec3::new(column as f64 * spacing, y, row as f64 * spacing)
    };
    let mut soup = Soup::default();
    for (c, r) in (1..rows).flat_map(|r| (1..columns).map(move |c| (c, r))) {
        let cell = [(c - 1, r - 1), (c - 1, r), (c, r), (c, r - 1)];
        if !cell.contains(&hole) {
            let [a, b, c, d] = cell.map(corner);
            soup.0.extend([[a, b, c], [a, c, d]]);
        }
    }
    let heightmap = Heightmap::new(columns, rows, spacing, heights).unwrap();
    (heightmap.with_origin(origin).unwrap().with_holes(|c, r| (c, r) == hole), soup)
}

fn tiles(level: impl Into<Level>) -> Vec<Tile> {
    bake_tiles(level, &tiles_of(4.0)).1
}

#[test]
fn heightmaps_with_props_bake_as_their_triangles_do() {
    for seed in 0..12 {
        let mut rng = Rng::with_seed(seed);
        let [(first, first_soup), (second, second_soup)] = [(); 2].map(|()| terrain(&mut rng));
        let props = Soup::default().block([1.0, 2.5], [2.0, 3.0], [-7.0, 4.0]);
        let level = props.level().with_heightmap(first).with_heightmap(second);
        assert!(tiles(level) == tiles(props.and(&first_soup).and(&second_soup).level()), "{seed}");
    }
}

#[test]
fn the_height_at_a_point_is_that_of_its_triangle() {
    let mut rng = Rng::with_seed(1);
    let (heightmap, soup) = terrain(&mut rng);
    for [a, b, c] in soup.0 {
        let point = a.lerp(b, 0.1 + 0.8 * rng.f64()).lerp(c, 0.1 + 0.8 * rng.f64());
        assert!((heightmap.height_at(point.x, point.z).unwrap() - point.y).abs() < 1e-9);
    }
    let [low, high] = heightmap.bounds();
    for (x, z) in [(low.x - 0.01, low.z), (high.x, high.z + 0.01), (f64::NAN, low.z)] {
        assert_eq!(heightmap.height_at(x, z), None);
    }
}

#[test]
fn moving_a_heightmap_rebakes_every_tile_that_changes() {
    let mut rng = Rng::with_seed(2);
    let floor = Soup::default().floor([-12.0, 20.0], [-12.0, 20.0], -3.5).level();
    let mut baker = Baker::new(floor.clone(), &tiles_of(4.0)).unwrap();
    let mut current = baker.bake().unwrap();
    let id = baker.add_piece(terrain(&mut rng).0).unwrap();
    for _ in 0..4 {
        let heightmap = terrain(&mut rng).0;
        baker.move_piece(id, heightmap.clone()).unwrap();
        for tile in baker.rebake().unwrap() {
            current.retain(|old| old.coord() != tile.coord());
            current.extend((!tile.is_empty()).then_some(tile));
        }
        current.sort_by_key(Tile::coord);
        assert!(current == tiles(floor.clone().with_heightmap(heightmap)));
    }
}

#[test]
fn all_that_shapes_a_heightmap_changes_the_digest() {
    let flat = |columns, rows, spacing| Heightmap::new(columns, rows, spacing, [0_u8; 6]).unwrap();
    let heightmaps = [
        flat(2, 3, 1.0),
        flat(3, 2, 1.0),
        flat(2, 3, 2.0),
        flat(2, 3, 1.0).with_origin([0.0, 1.0, 0.0]).unwrap(),
        flat(2, 3, 1.0).with_holes(|_, row| row == 2),
        Heightmap::new(2, 3, 1.0, [0, 0, 0, 0, 0, 1]).unwrap(),
    ];
    let digests = heightmaps.map(|heightmap| Level::from(heightmap).digest());
    assert_eq!(std::collections::BTreeSet::from(digests).len(), digests.len());
}

#[test]
fn bad_heightmaps_are_refused_with_the_cause() {
    let square = |spacing, heights: &[f64]| Heightmap::new(2, 2, spacing, heights.to_vec());
    let bake = |level: Level| Baker::new(level, &BakeOptions::default()).err();
    let baked = |spacing, heights| bake(square(spacing, heights).unwrap().into());
    let level = square(9.0, &[0.0; 4]).unwrap();
    let cases = [
        (Heightmap::new(1, 4, 1.0, [0.0; 4]).err(), "at least 2 by 2"),
        (Heightmap::new(usize::MAX, 4, 1.0, [0.0; 4]).err(), "at least 2 by 2"),
        (Heightmap::new(2, 2, 1.0, std::iter::repeat(0.0)).err(), "one height for each"),
        (square(1.0, &[0.0; 3]).err(), "one height for each"),
        (square(1.0, &[0.0, 0.0, f64::NAN, 0.0]).err(), "column 0 of row 1"),
        (square(0.0, &[0.0; 4]).err(), "spacing"),
        (level.clone().with_origin([f64::NAN; 3]).err(), "origin"),
        (baked(1e8, &[0.0; 4]), "out of range"),
        (baked(4e5, &[0.0; 4]), "tiles"),
        (baked(9.0, &[1e20; 4]), "out of range"),
        (baked(9.0, &[0.0, 0.0, 50.0, 50.0]), "too steep"),
        (bake(Level::Walkable(Triangles::from(level))), "ready navmesh"),
    ];
    for (error, cause) in cases {
        let message = error.expect(cause).to_string();
        assert!(message.contains(cause), "{message}");
    }
}
