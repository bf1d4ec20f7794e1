//! Answers that must be the same in every build, and files that must open in every release.

use navtile::{
    Area, BakeOptions, Baker, Mesh, Obstacle, OffMeshLink, Query, Tile, Triangles, World,
    WorldWriter,
};

/// Bumpy ground, and a ramp up to a deck above it.
fn level() -> Triangles {
    let ground = |x: i32, z: i32| [x.into(), 0.125 * f64::from((x * x + 3 * z) % 7 / 2), z.into()];
    let corners = |(x, z)| [(0, 0), (0, 4), (4, 4), (4, 0)].map(|(i, j)| ground(x + i, z + j));
    let cells = (-3..4).flat_map(|z| (-3..7).map(move |x| (4 * x, 4 * z)));
    let mut quads = Vec::from_iter(cells.map(corners));
    quads.push([[-8.0, 0.0, 0.0], [-8.0, 0.0, 4.0], [4.0, 4.0, 4.0], [4.0, 4.0, 0.0]]);
    quads.push([[4.0, 4.0, -6.0], [4.0, 4.0, 10.0], [22.0, 4.0, 10.0], [22.0, 4.0, -6.0]]);
    let indices = (0..quads.len() as u32)
        .flat_map(|quad| [[0, 1, 2], [0, 2, 3]].map(|it| it.map(|k| 4 * quad + k)));
    let areas = (0..2 * quads.len()).map(|triangle| Area(u8::from(triangle / 2 % 17 == 0)));
    Triangles::new(quads.as_flattened().iter().copied(), indices)
        .unwrap()
        .with_areas(areas)
        .unwrap()
}

fn baked_link() -> OffMeshLink {
    OffMeshLink { user: 11, ..OffMeshLink::new([20.0, 4.0, 8.0], [24.0, 0.0, 12.0]) }
}

pub fn world_file() -> Vec<u8> {
    let baker = Baker::new(level(), &BakeOptions::default()).unwrap();
    let mut writer = WorldWriter::new(Vec::new(), baker.settings()).unwrap();
    baker.bake().unwrap().iter().for_each(|tile| writer.add(tile).unwrap());
    writer.add_off_mesh_link(&baked_link()).unwrap();
    writer.finish().unwrap()
}

/// One of each shape, by their users' numbers.
fn obstacles() -> [Obstacle; 4] {
    [
        Obstacle::circle([12.0, 2.0], 1.5).between(4.0, 5.0).with_user(1),
        Obstacle::rotated_box([-4.0, -7.0], [3.0, 1.0], 0.7).with_user(2),
        Obstacle::wall([10.0, 12.0], [18.0, 14.5], 0.5).painting(Area(9)).with_user(3),
        Obstacle::polygon([[14.0, -11.0], [20.0, -10.0], [16.0, -9.0], [15.0, -7.0]]).with_user(4),
    ]
}

fn added_link() -> OffMeshLink {
    let link = OffMeshLink::new([-10.0, 0.0, 14.0], [26.0, 0.0, -10.0]);
    OffMeshLink { two_way: true, cost: Some(2.5), area: Area(3), user: 12, ..link }
}

fn edit(mesh: &mut Mesh) {
    obstacles().iter().for_each(|obstacle| _ = mesh.add_obstacle(obstacle).unwrap());
    mesh.add_off_mesh_link(&added_link()).unwrap();
}

/// A checksum of a bake, the mesh after some edits, and every bit of 200 paths.
fn script() -> u32 {
    let mut mesh = Mesh::load(&World::from_bytes(world_file()).unwrap()).unwrap();
    let mut sum = crc32fast::Hasher::new();
    sum.update(&mesh.digest().to_le_bytes());
    edit(&mut mesh);
    sum.update(&mesh.digest().to_le_bytes());
    let (mut query, mut rng) = (Query::new(), fastrand::Rng::with_seed(1));
    for _ in 0..200 {
        let mut place = || query.random_point(&mesh, || f64::from(rng.u16(..)) / 65_536.0);
        let [from, to] = [place(), place()].map(|it| it.unwrap().unwrap());
        let path = query.path(&mesh, from, to).unwrap().path();
        let numbers = path.iter().flat_map(|path| path.points()).flat_map(|point| point.to_array());
        numbers.for_each(|number| sum.update(&number.to_le_bytes()));
    }
    sum.finalize()
}

/// A change to baking, carving or the search may move the checksum. A build or a platform may not.
#[test]
fn a_scripted_run_has_one_checksum_on_any_number_of_threads() {
    for threads in [1, 5] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert_eq!(pool.install(script), 3_442_170_622, "{threads} threads");
    }
}

// Version 1 wrote these files from the level and edits above. They are never written again.
const WORLD_1: &[u8] = include_bytes!("version-1/world.nav");
const EDITS_1: &[u8] = include_bytes!("version-1/edits.bin");
const TILE_1: &[u8] = include_bytes!("version-1/tile.bin");

#[test]
fn a_world_of_version_1_opens_whole() {
    let world = World::from_bytes(WORLD_1).unwrap();
    world.check().unwrap();
    assert_eq!(world.off_mesh_links(), [baked_link()]);
    let mesh = Mesh::load(&world).unwrap();
    let stats = mesh.stats();
    assert_eq!((stats.tiles, stats.polygons, mesh.digest()), (6, 35, 5_610_666_135_982_827_643));
    let mut query = Query::new();
    let path = query.path(&mesh, [-10.0, 0.0, -10.0], [20.0, 4.0, 0.0]).unwrap().path().unwrap();
    assert!((path.points().last().unwrap().y - 4.0).abs() < 0.02, "it ends on the deck");

    let tile = Tile::from_bytes(TILE_1).unwrap();
    assert_eq!((tile.layers().len(), mesh.tile(tile.coord())), (2, Some(&tile)));
}

#[test]
fn edits_of_version_1_are_restored() {
    let mut restored = Mesh::load(&World::from_bytes(WORLD_1).unwrap()).unwrap();
    let mut edited = restored.clone();
    restored.restore_edits(EDITS_1).unwrap();
    edit(&mut edited);
    assert_eq!(restored.digest(), edited.digest());
    let mut found = Vec::from_iter(restored.obstacles().map(|(_, obstacle)| obstacle.clone()));
    found.sort_by_key(Obstacle::user);
    assert_eq!(found, obstacles());
    let mut links = Vec::from_iter(restored.off_mesh_links().map(|(_, link)| *link));
    links.sort_by_key(|link| link.user);
    assert_eq!(links, [baked_link(), added_link()]);
}
