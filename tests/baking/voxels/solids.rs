//! Floor that is left out: inside solids, facing down, or in specks.

use navtile::{BakeOptions, Baker, DVec3, Mesh};
use navtile_testing::bake::bake_valid_mesh;
use navtile_testing::scene::Soup;

use super::pose::Pose;

const SIDES: [f64; 2] = [-2.0, 2.0];

fn ground() -> Soup {
    Soup::default().terrain(10, |_, _| 0.0).map(|point| point - DVec3::new(5.0, 0.0, 5.0))
}

fn inside_out(soup: Soup) -> Soup {
    Soup(soup.0.into_iter().map(|[a, b, c]| [a, c, b]).collect())
}

/// A box with neither top nor bottom, facing outward.
fn sides(y: [f64; 2]) -> Soup {
    Soup(Soup::default().block(SIDES, SIDES, y).0[..8].to_vec())
}

/// Four faces from a square at `base` to a point at `tip`.
fn pyramid(base: f64, tip: f64) -> Soup {
    let ring = [[-2.0, -2.0], [-2.0, 2.0], [2.0, 2.0], [2.0, -2.0], [-2.0, -2.0]];
    let ring = ring.map(|[x, z]| DVec3::new(x, base, z));
    Soup(ring.windows(2).map(|ends| [ends[0], ends[1], DVec3::Y * tip]).collect())
}

fn bake_and_warn(soup: &Soup, pose: &Pose) -> (Mesh, Vec<String>) {
    let baker = Baker::new(pose.level(soup), &pose.options()).unwrap();
    (Mesh::from_tiles(baker.settings(), baker.bake().unwrap()).unwrap(), baker.warnings())
}

#[test]
fn only_solids_lose_the_floor_inside_them() {
    let block = |y| Soup::default().block(SIDES, SIDES, y);
    let room = inside_out(Soup::default().block([-1.8, 1.8], [-1.8, 1.8], [-0.1, 2.8]));
    let sky = Soup::default().block([-4.5, 4.5], [-4.5, 4.5], [-1.0, 9.0]);
    for (name, thing, is_solid) in [
        ("box", block([0.0, 3.0]), true),
        ("sunken box", block([-1.0, 3.0]), true),
        ("stacked boxes", block([0.0, 3.0]).and(&block([3.0, 6.0])), true),
        ("adjoining boxes", block([0.0, 3.0]).block([2.0, 3.0], SIDES, [0.0, 3.0]), true),
        ("box with no bottom", sides([0.0, 3.0]).floor(SIDES, SIDES, 3.0), true),
        ("pyramid", pyramid(0.0, 9.0), true),
        ("box in a sky box", block([0.0, 3.0]).and(&sky), true),
        ("sky box", sky.clone(), false),
        ("inward sky box", inside_out(sky), false),
        ("floating box", block([2.0, 3.0]), false),
        ("floating roof", pyramid(2.0, 3.0), false),
        ("deck", Soup::default().floor(SIDES, SIDES, 3.0), false),
        ("hull round a room", block([-0.2, 3.0]).and(&room), false),
        ("two-sided room", block([0.0, 3.0]).and(&inside_out(block([0.0, 3.0]))), false),
        ("shed with an open side", Soup(block([0.0, 3.0]).0[2..10].to_vec()), false),
    ] {
        for pose in Pose::many(4) {
            let (mesh, warnings) = bake_and_warn(&ground().and(&thing), &pose);
            let has_floor =
                |at, range| mesh.nearest(pose.point(at), range * pose.scale).unwrap().is_some();
            assert_eq!(has_floor([0.0; 3], 1.5), !is_solid, "{name}: {pose:?}");
            assert!(has_floor([-3.2, 0.0, 0.0], 0.1), "{name}: {pose:?}");
            assert_eq!(warnings.len(), usize::from(is_solid), "{name}: {warnings:?}");
        }
    }
}

#[test]
fn a_solid_piece_buries_floor_until_it_is_removed() {
    let mut baker = Baker::new(ground().level(), &BakeOptions::default()).unwrap();
    let piece = baker.add_piece(Soup::default().block(SIDES, SIDES, [0.0, 3.0]).level()).unwrap();
    let tiles = baker.rebake().unwrap();
    let mesh = Mesh::from_tiles(baker.settings(), tiles).unwrap();
    assert!(mesh.nearest([0.0; 3], 2.0).unwrap().is_none());
    // The box is 4 wide, less the radius and up to a voxel on each side.
    let area: f64 = baker.warnings()[0].split(' ').find_map(|word| word.parse().ok()).unwrap();
    assert!((2.9 * 2.9..=3.4 * 3.4).contains(&area), "{area}");
    baker.remove_piece(piece).unwrap();
    baker.rebake().unwrap();
    assert_eq!(baker.warnings(), [""; 0]);
}

#[test]
fn a_floor_that_faces_down_is_reported_and_a_ceiling_is_not() {
    let crate_top = Soup::default().block([2.0, 5.0], [2.0, 5.0], [0.0, 1.0]);
    let ceiling = inside_out(ground().map(|point| point + DVec3::Y * 3.0));
    for pose in Pose::many(6) {
        let (_, warnings) = bake_and_warn(&inside_out(ground()).and(&crate_top), &pose);
        let place =
            warnings[0].split([' ', ':']).find(|word| word.matches(',').count() == 2).unwrap();
        let place = Vec::from_iter(place.split(',').map(|number| number.parse::<f64>().unwrap()));
        let offset = (DVec3::from_slice(&place) - pose.point([0.0; 3])) / pose.scale;
        assert!(offset.y.abs() < 0.05 && offset.length() < 7.1, "{warnings:?}");
        let tower = Soup::default().block([6.0, 9.0], SIDES, [0.0, 4.0]);
        assert_eq!(bake_and_warn(&ground().and(&ceiling).and(&tower), &pose).1, [""; 0]);
    }
}

#[test]
fn a_speck_is_dropped_wherever_the_seams_fall() {
    const VOXEL: f64 = 0.125;
    let (mut rng, mut kept) = (fastrand::Rng::with_seed(5), 0);
    for _ in 0..150 {
        let [x, z] = [0; 2].map(|_| 1.1 + 0.9 * rng.f64()).map(|width| [-width / 2.0, width / 2.0]);
        let shift = DVec3::new(3.5 + rng.f64(), 0.0, 3.5 + rng.f64());
        let post = Soup::default().floor(x, z, 0.0).turned(rng.f64()).map(|point| point + shift);
        let level = post.floor([1.0, 7.0], [9.0, 12.0], 0.0).level();
        let [whole, cut, shredded] = [16.0, 4.0, 0.5].map(|size| {
            let options =
                BakeOptions { voxel: Some(VOXEL), tile_size: Some(size), ..Default::default() };
            bake_valid_mesh(level.clone(), &options).island_count()
        });
        assert_eq!([cut, shredded], [whole; 2], "{x:?} by {z:?} at {shift}");
        kept += whole - 1;
    }
    assert!((15..135).contains(&kept), "{kept}");
}
