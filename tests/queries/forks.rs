//! Layers that overlap within the climb, which must never make the floor fork.

use fastrand::Rng;
use navtile::{
    Area, Baker, DVec3, Filter, Heights, Level, Mesh, Obstacle, Query, Side, Tile, TileBuilder,
    Triangles, Vertex, World,
};
use navtile_testing::bake::tiles_of;
use navtile_testing::oracle::{Verdict, assert_paths_are_consistent};
use navtile_testing::scene::*;

#[test]
fn a_pile_of_equal_floors_is_one_floor() {
    let settings = lattice(4, 0.0);
    let pile: Vec<Slab> = vec![(Heights::level(0), &[[0, 0, 4, 4]]); Tile::MAX_PILED_LAYERS];
    let row = (0..20).map(|x| tile(&settings, [x, 0], &pile));
    let bend = tile(&settings, [19, 1], &pile);
    let mesh = Mesh::from_tiles(&settings, row.chain([bend])).unwrap();
    let mut query = Query::new();
    let path = query.path(&mesh, [1.0, 0.0, 1.0], [77.0, 0.0, 7.0]).unwrap().path().unwrap();
    assert_eq!(path.points().len(), 3);
    assert_eq!(mesh.stats().area, 21.0 * 16.0);
}

const TANGLED_TILES: [[i32; 2]; 4] = [[-1, -1], [0, -1], [-1, 0], [0, 0]];

/// For each tile, three layers of scattered rectangles.
fn scatter(rng: &mut Rng) -> [[Vec<[u8; 4]>; 3]; 4] {
    TANGLED_TILES.map(|_| {
        [(); 3].map(|()| {
            let [x, z] = [(); 2].map(|()| [0, rng.u8(1..3), rng.u8(3..6), 6]);
            let cells = (0..9).map(|k| [x[k % 3], z[k / 3], x[k % 3 + 1], z[k / 3 + 1]]);
            Vec::from_iter(cells.filter(|_| rng.bool()))
        })
    })
}

/// Stacks the layers of each tile at the heights that `height` gives for their numbers.
fn stack(layers: &[[Vec<[u8; 4]>; 3]; 4], mut height: impl FnMut(usize) -> Heights) -> Mesh {
    let settings = lattice(6, 0.0);
    let tiles = TANGLED_TILES.into_iter().zip(layers).map(|(coord, layers)| {
        tile(&settings, coord, &[0, 1, 2].map(|k| (height(k), &layers[k][..])))
    });
    Mesh::from_tiles(&settings, tiles).unwrap()
}

/// Layers that slope, of which some are within the climb of each other and some are not.
pub fn tangle(rng: &mut Rng) -> Mesh {
    stack(&scatter(rng), |_| {
        let y = rng.i32(0..10);
        Heights::plane(6, y, y + rng.i32(-4..=4), y + rng.i32(-4..=4))
    })
}

#[test]
fn layers_within_the_climb_are_walked_as_their_union_at_the_upper_height() {
    let (settings, mut query) = (lattice(6, 0.0), Query::new());
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let layers = scatter(&mut rng);
        let mesh = stack(&layers, |k| Heights::level(2 * k as i32));
        let (mut flat, mut tops) = (Mesh::new(&settings), Vec::new());
        for (coord, layers) in TANGLED_TILES.into_iter().zip(&layers) {
            let mut cells = Vec::new();
            for [x, z] in (0..36).map(|k| [k % 6, k / 6]) {
                let holds =
                    |it: &[u8; 4]| (it[0]..it[2]).contains(&x) && (it[1]..it[3]).contains(&z);
                if let Some(top) = layers.iter().rposition(|layer| layer.iter().any(holds)) {
                    cells.push([x, z, x + 1, z + 1]);
                    let [x, z] = [6 * coord[0] + i32::from(x), 6 * coord[1] + i32::from(z)];
                    tops.push(DVec3::new(f64::from(x) + 0.3, top as f64 / 4.0, f64::from(z) + 0.6));
                }
            }
            flat.insert_tile(tile(&settings, coord, &[(Heights::level(0), &cells)])).unwrap();
        }
        assert_eq!(mesh.stats().area, tops.len() as f64, "seed {seed}");
        for &from in &tops {
            let found = mesh.locate(from).unwrap().unwrap().position();
            assert!(found.distance(from) < 0.01, "seed {seed}: {found} for {from}");
            let to = tops[rng.usize(..tops.len())];
            let [got, wanted] = [&mesh, &flat].map(|mesh| {
                query.path(mesh, from, to).unwrap().path().map_or(-1.0, |path| path.length())
            });
            assert!((got - wanted).abs() < 1e-9, "seed {seed}, {from} to {to}: {got}, {wanted}");
        }
    }
}

#[test]
fn tangled_layers_have_consistent_paths_and_survive_saving() {
    for seed in 0..150 {
        let mut rng = Rng::with_seed(seed);
        let mut mesh = tangle(&mut rng);
        for tile in mesh.tiles() {
            assert_eq!(&Tile::from_bytes(&tile.to_bytes()).unwrap(), tile, "seed {seed}");
        }
        if seed % 3 == 0 {
            mesh.add_obstacle(&Obstacle::circle([1.0, 2.0], 1.5)).unwrap();
        }
        mesh.validate().unwrap();
        assert_paths_are_consistent(&mesh, 14, seed);
    }
}

#[test]
fn slanted_layers_that_overlap_survive_saving() {
    let (settings, mut builder) = (lattice(40, 0.0), TileBuilder::default());
    for seed in 0..200 {
        let mut rng = Rng::with_seed(seed);
        builder.begin(&settings, [0, 0].into());
        for _ in 0..6 {
            let mut corners = [(); 3].map(|()| [rng.u8(..=40), rng.u8(..=40)]);
            let [a, b, c] = corners.map(|corner| corner.map(i32::from));
            let turn = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
            if turn < 0 {
                corners.reverse();
            }
            if turn != 0 {
                builder.add_layer(Heights::plane(40, rng.i32(0..9), rng.i32(0..9), rng.i32(0..9)));
                builder.add_polygon(Area(rng.u8(..2)), &corners.map(|[x, z]| Vertex::new(x, z)));
            }
        }
        let tile = builder.finish().unwrap();
        tile.verify().unwrap();
        assert_eq!(Tile::from_bytes(&tile.to_bytes()).unwrap(), tile, "seed {seed}");
        assert_paths_are_consistent(&Mesh::from_tiles(&settings, [tile]).unwrap(), 8, seed);
    }
}

#[test]
fn the_upper_floor_keeps_its_area() {
    let (settings, mut builder) = (lattice(8, 0.0), TileBuilder::default());
    builder.begin(&settings, [0, 0].into());
    for (y, area, bounds) in [(0, Area(9), [0, 0, 8, 8]), (2, Area(1), [2, 2, 5, 6])] {
        builder.add_layer(Heights::level(y));
        builder.add_polygon(area, &rectangle(bounds).map(|[x, z]| Vertex::new(x, z)));
    }
    let tile = builder.finish().unwrap();
    let covered = [Area(9), Area(1)].map(|area| {
        let polygons = tile.polygons().iter().filter(|polygon| polygon.area == area);
        polygons.map(|polygon| tile.doubled_area(polygon)).sum::<i64>() / 2
    });
    assert_eq!(covered, [52, 12]);
}

#[test]
fn a_floor_within_the_climb_of_two_others_leads_to_the_upper() {
    let settings = lattice(6, 0.0);
    let slab = |y, bounds| (Heights::level(y), bounds);
    let (whole, left, right) = (&[[0, 0, 6, 6]][..], &[[0, 0, 3, 6]][..], &[[3, 0, 6, 6]][..]);
    let across_a_seam = vec![
        tile(&settings, [0, 0], &[slab(3, whole)]),
        tile(&settings, [1, 0], &[slab(0, whole), slab(6, whole)]),
    ];
    let across_a_cut =
        vec![tile(&settings, [0, 0], &[slab(0, right), slab(3, left), slab(6, right)])];
    for (tiles, x) in [(across_a_seam, 10.0), (across_a_cut, 5.0)] {
        let (mesh, mut query) = (Mesh::from_tiles(&settings, tiles).unwrap(), Query::new());
        assert_eq!(mesh.island_count(), 2);
        assert!(mesh.links([0, 0].into(), Side::PosX).count() <= 1);
        let end = query.slide(&mesh, [1.0, 0.375, 3.0], [x, 0.0, 3.0]).unwrap().unwrap().end;
        assert_eq!(end.position(), DVec3::new(x, 0.75, 3.0));
    }
}

/// Version 0.1.0 baked these from one ready navmesh, the last turned about the origin. A lane, 4
/// wide, runs from x = 0 to 40. At x = 12 a second floor leaves it, lies 0.2 over it, and turns off
/// between x = 15 and 18 to z = 12. At x = 30 a ramp leaves it for a deck 3 up, which ends at 46.
#[test]
fn a_version_1_world_with_forks_keeps_every_way() {
    let worlds: [(&[u8], [f64; 2]); 3] = [
        (include_bytes!("../format-version-1/forks-on-seams.nav"), [1.0, 0.0]),
        (include_bytes!("../format-version-1/forks-in-tiles.nav"), [1.0, 0.0]),
        (include_bytes!("../format-version-1/forks-slanted.nav"), [0.8, 0.6]),
    ];
    for (bytes, [cos, sin]) in worlds {
        let mesh = Mesh::load(&World::from_bytes(bytes).unwrap()).unwrap();
        mesh.validate().unwrap();
        let places = [[1.0, 0.0, 2.0], [25.0, 0.0, 2.0], [45.0, 3.0, 2.0], [16.0, 0.2, 11.0]];
        let [start, lane, deck, side] =
            places.map(|[x, y, z]| DVec3::new(cos * x - sin * z, y, sin * x + cos * z));
        let mut query = Query::new();
        for (from, to, wanted) in [
            (start, lane, 24.0),
            (start, deck, 44.0),
            (start, side, 200_f64.sqrt() + 50_f64.sqrt()),
            (side, deck, 53_f64.sqrt() + 733_f64.sqrt()),
        ] {
            let length = query.path(&mesh, from, to).unwrap().path().expect("a way").length();
            assert!((length - wanted).abs() < 0.1, "{from} to {to}: {length}");
        }
        assert_paths_are_consistent(&mesh, 20, 0);
    }
}

#[test]
fn paths_over_tangled_layers_join_all_of_an_island_and_are_as_long_both_ways() {
    let (mut query, mut joined) = (Query::new(), 0);
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let mut mesh = tangle(&mut rng);
        if seed % 2 == 1 {
            mesh.add_obstacle(&Obstacle::circle([1.0, 2.0], 2.0).painting(Area(1))).unwrap();
        }
        for _ in 0..30 {
            let [a, b] =
                [(); 2].map(|()| query.random_point(&mesh, || rng.f64()).unwrap().unwrap());
            let name = format!("seed {seed}: {} to {}", a.position(), b.position());
            let mut length = |filter: Filter, from, to| {
                query.set_filter(&filter);
                let outcome = query.path(&mesh, from, to).unwrap();
                outcome.path().map(|path| path.length()).ok_or(Verdict::from(&outcome))
            };
            let priced = length(Filter::new().costing(Area(1), 3.0).unwrap(), a, b);
            let (there, back) = (length(Filter::new(), a, b), length(Filter::new(), b, a));
            if mesh.island(a.polygon()) == mesh.island(b.polygon()) {
                let [there, back, _] = [there, back, priced].map(|it| it.expect(&name));
                assert!((there - back).abs() < 1e-9, "{name}: {there}, {back}");
                joined += 1;
            }
        }
    }
    assert!(joined > 400, "{joined}");
}

#[test]
fn a_bake_names_the_tile_where_floors_pile_up() {
    let sheet =
        |k: u32| [[13.0, 1.0], [13.0, 9.0], [20.0, 1.0]].map(|[x, z]| [x, 0.02 * f64::from(k), z]);
    let faces = (0..20).map(|k| [3 * k, 3 * k + 1, 3 * k + 2]);
    let level = Level::Walkable(Triangles::new((0..20).flat_map(sheet), faces).unwrap());
    let options = tiles_of(12.0);
    let error = Baker::new(level, &options).and_then(|it| it.bake()).unwrap_err().to_string();
    assert!(error.starts_with("at tile (1, 0): more than 16 layers"), "{error}");
}

#[test]
fn a_path_climbs_a_spiral_that_has_no_post() {
    let quarters = [[0, 0, 4, 4], [4, 0, 8, 4], [4, 4, 8, 8], [0, 4, 4, 8]];
    for span in [8, 4] {
        let (settings, mut query) = (lattice(span, 0.0), Query::new());
        let treads: Vec<(i32, [u8; 4])> =
            Vec::from_iter((0..11).map(|k| (3 * k, quarters[k as usize % 4])));
        // Its middle is inside one tile, or at the corner of four.
        let tiles = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[x, z]| {
            let inside = treads.iter().filter_map(|&(y, [left, low, right, high])| {
                let (left, low) = (left.checked_sub(x * span)?, low.checked_sub(z * span)?);
                let (right, high) = (right - x * span, high - z * span);
                (right.max(high) <= span).then_some((y, [[left, low, right, high]]))
            });
            let inside: Vec<(i32, [[u8; 4]; 1])> = inside.collect();
            let slabs = Vec::from_iter(inside.iter().map(|(y, it)| (Heights::level(*y), &it[..])));
            tile(&settings, [x.into(), z.into()], &slabs)
        });
        let mesh = Mesh::from_tiles(&settings, tiles).unwrap();
        let (foot, head) = ([1.0, 0.0, 1.0], [7.0, 3.75, 7.0]);
        for (from, to) in [(foot, head), (head, foot)] {
            let path = query.path(&mesh, from, to).unwrap().path().expect("it is one island");
            assert!((path.length() - 72_f64.sqrt()).abs() < 1e-9, "{:?}", path.points());
        }
    }
}
