//! Imports of Detour navmeshes, against the polygons that the files were written from.

use fastrand::Rng;
use navtile::{DVec3, DetourImport, Filter, Mesh, Outcome, Query};
use navtile_testing::data;
use navtile_testing::detour::{CLIMB, Connection, Format, NavMesh, Polygon, TILE, Tile};

fn import(navmesh: &NavMesh) -> DetourImport {
    DetourImport::from_bytes(&[navmesh.set(Format::DEMO)]).unwrap()
}

fn mesh_of(import: &DetourImport) -> Mesh {
    let mut mesh = Mesh::from_tiles(import.settings(), import.bake().unwrap()).unwrap();
    for link in import.off_mesh_links() {
        mesh.add_off_mesh_link(link).unwrap();
    }
    mesh.validate().unwrap();
    mesh
}

fn has_path(mesh: &Mesh, from: DVec3, to: DVec3) -> bool {
    matches!(Query::new().path(mesh, from, to).unwrap(), Outcome::Complete(_))
}

/// Tiles in a row along x.
fn row<const N: usize>(polygons: [Vec<Polygon>; N]) -> NavMesh {
    let tiles =
        polygons.into_iter().zip(0..).map(|(polygons, x)| Tile { x, polygons, ..Tile::default() });
    NavMesh { origin: DVec3::ZERO, tiles: tiles.collect() }
}

#[track_caller]
fn assert_refused(files: &[Vec<u8>], words: &[&str]) {
    let message = DetourImport::from_bytes(files).unwrap_err().to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}

/// Whether Detour links two polygons of a random navmesh, whose borders are all parallel.
fn are_linked(a: &Polygon, b: &Polygon) -> bool {
    let tile = |polygon: &Polygon| (polygon.peak() / TILE).floor().with_y(0.0);
    if tile(a) == tile(b) {
        return a.group == b.group && a.edges().any(|[p, q]| b.edges().any(|it| it == [q, p]));
    }
    let meet = |[p, q]: [DVec3; 2], [r, s]: [DVec3; 2]| {
        let way = (q - p).with_y(0.0).normalize();
        let is_in_line = [r, s].iter().all(|&end| way.cross(end - p).y.abs() < 1e-6);
        let shared = way.dot(r).min(way.dot(q)) - way.dot(s).max(way.dot(p));
        let step = (r.y - p.y) - 0.2 * (r.x - p.x) + 0.1 * (r.z - p.z);
        is_in_line && shared > 0.1 && step.abs() <= 2.0 * CLIMB
    };
    a.group + b.group == 0 && a.edges().any(|own| b.edges().any(|other| meet(own, other)))
}

#[test]
fn the_polygons_that_detour_links_are_joined_and_keep_their_heights_and_areas() {
    for seed in 0..12 {
        let navmesh = NavMesh::random(3, &mut Rng::with_seed(seed));
        let import = import(&navmesh);
        assert_eq!(import.warnings(), [""; 0], "seed {seed}");
        let (mesh, polygons) = (mesh_of(&import), Vec::from_iter(navmesh.polygons()));
        let mut islands = Vec::from_iter(0..polygons.len());
        for (a, b) in (0..polygons.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            if are_linked(polygons[a], polygons[b]) {
                let (old, new) = (islands[a], islands[b]);
                islands.iter_mut().filter(|it| **it == old).for_each(|it| *it = new);
            }
        }
        let peaks = Vec::from_iter(polygons.iter().map(|it| navmesh.origin + it.peak()));
        let roots = Vec::from_iter((0..peaks.len()).filter(|&it| islands[it] == it));
        assert_eq!(mesh.island_count(), roots.len(), "seed {seed}");
        for (index, polygon) in polygons.iter().enumerate() {
            for &root in &roots {
                let is_joined = has_path(&mesh, peaks[index], peaks[root]);
                assert_eq!(is_joined, islands[index] == root, "seed {seed}: {index} and {root}");
            }
            let mut filter = Filter::new();
            for area in import.areas() {
                if (area.detour_area, area.flags) != (polygon.area, polygon.flags) {
                    filter = filter.excluding(area.id);
                }
            }
            let mut query = Query::new();
            query.set_filter(&filter);
            for &corner in &polygon.corners {
                let at = peaks[index].lerp(navmesh.origin + corner, 0.4);
                let found = query.locate(&mesh, at).unwrap().unwrap().position();
                assert!(found.distance(at) < 0.05, "seed {seed}: {found} for {at}");
            }
        }
    }
}

#[test]
fn a_step_that_detour_links_is_open_all_along_wherever_it_lies() {
    for (shift, step) in
        [0.0, 2.4, 1.23].into_iter().flat_map(|it| [(it, 1.7), (it, -1.7), (it, 0.3)])
    {
        let mut navmesh = row([
            vec![Polygon::slab([0.0, 0.0, TILE, TILE], 0.0)],
            vec![Polygon::slab([TILE, 0.0, 2.0 * TILE, TILE], step)],
        ]);
        // With a shift of 2.4, the step is on a border of the world's tiles.
        navmesh.origin = DVec3::new(shift, 0.0, 5.0 * shift);
        let mesh = mesh_of(&import(&navmesh));
        for k in 1..48 {
            let z = 0.2 * f64::from(k);
            let ends = [[TILE - 0.5, 0.0, z], [TILE + 0.5, step, z]];
            let [from, to] = ends.map(|end| navmesh.origin + DVec3::from(end));
            let mut query = Query::new();
            let path = query.path(&mesh, from, to).unwrap().path().unwrap();
            assert_eq!(path.points().len(), 2, "{shift}, {step}, {z}");
            assert!(path.points()[0].distance(from) + path.points()[1].distance(to) < 0.04);
        }
    }
}

#[test]
fn floors_that_overlap_stay_apart_and_storeys_stay_whole() {
    for (rise, is_trimmed) in [(0.0, true), (0.6, true), (-0.6, true), (3.0, false)] {
        let mut other = Polygon { group: 1, ..Polygon::slab([3.0, 3.0, 9.0, 9.0], rise) };
        other.corners[0].x = 1.5;
        let import = import(&row([vec![Polygon::slab([0.3, 0.3, 6.0, 6.0], 0.0), other]]));
        let mesh = mesh_of(&import);
        assert_eq!(mesh.island_count(), 2, "{rise}");
        assert_eq!(import.warnings().iter().any(|it| it.contains("trimmed")), is_trimmed);
        let lost = 5.7 * 5.7 + 40.5 - mesh.stats().area;
        assert!(if is_trimmed { (12.3..14.0).contains(&lost) } else { lost.abs() < 0.1 }, "{lost}");
    }
}

#[test]
fn a_fork_keeps_the_nearer_floor_and_is_reported() {
    let beyond = [0.5, -1.6].map(|y| Polygon::slab([TILE, 0.0, 15.0, 6.0], y));
    let import = import(&row([vec![Polygon::slab([3.0, 0.0, TILE, 6.0], 0.0)], beyond.into()]));
    assert!(import.warnings()[0].contains("1 of Detour's links"), "{:?}", import.warnings());
    assert!(has_path(&mesh_of(&import), DVec3::new(5.0, 0.0, 3.0), DVec3::new(12.0, 0.5, 3.0)));
}

#[test]
fn connections_are_attached_as_detour_attaches_them() {
    let slab = |x: f64| vec![Polygon::slab([x, 0.0, x + 6.0, 6.0], 0.0)];
    let mut navmesh = row([slab(0.0), slab(12.0), slab(21.0)]);
    let [a, b, c] = [3.0, 15.0, 24.0].map(|x| DVec3::new(x, 0.0, 3.0));
    let plain = Connection { radius: 0.5, flags: 1, ..Connection::default() };
    // The first ends further from the floor than a link would snap.
    let short = DVec3::new(10.0, 0.5, 3.0);
    navmesh.connect(Connection {
        ends: [a, short],
        radius: 2.5,
        area: 5,
        flags: 8,
        user: 77,
        two_way: false,
    });
    navmesh.connect(Connection { ends: [b, c], two_way: true, ..plain.clone() });
    for ends in [[c, a], [a, b + 2.0 * DVec3::Y], [b, DVec3::new(6.4, 0.0, 6.4)]] {
        navmesh.connect(Connection { ends, user: 9, ..plain.clone() });
    }
    let import = import(&navmesh);
    assert!(import.warnings()[0].starts_with("3 off-mesh connections"), "{:?}", import.warnings());
    let (link, area) = (import.off_mesh_links()[0], import.areas()[1]);
    assert_eq!(
        (link.user, link.area, area.detour_area, area.flags, area.polygons),
        (77, area.id, 5, 8, 1)
    );
    assert!(link.to.distance(DVec3::new(12.0, 0.0, 3.0)) < 1e-4);
    assert!(area.passes(0xffff, 1) && !area.passes(0xffff, 8) && !area.passes(7, 0));
    let mesh = mesh_of(&import);
    let found = [[a, b], [b, a], [b, c], [c, b]].map(|[from, to]| has_path(&mesh, from, to));
    assert_eq!(found, [true, false, true, true]);
}

#[test]
fn every_layout_gives_the_same_world() {
    let mut navmesh = NavMesh::random(2, &mut Rng::with_seed(1));
    let ends = [0, 3].map(|tile| navmesh.tiles[tile].polygons[0].peak());
    navmesh.connect(Connection { ends, radius: 0.5, flags: 4, user: 3, ..Connection::default() });
    let world =
        |it: DetourImport| (it.bake().unwrap(), it.off_mesh_links().to_vec(), it.areas().to_vec());
    let expected = world(import(&navmesh));
    assert_eq!(expected.1.len(), 1);
    let mut backwards = navmesh.mmap_files(16);
    backwards.reverse();
    let sets = Format::all().into_iter().map(|format| vec![navmesh.set(format)]);
    for (index, files) in sets.chain([navmesh.mmap_files(15), backwards]).enumerate() {
        assert!(world(DetourImport::from_bytes(&files).unwrap()) == expected, "layout {index}");
    }
}

#[test]
fn other_files_and_versions_are_refused_by_name() {
    let navmesh = NavMesh::random(2, &mut Rng::with_seed(1));
    let (set, mmap) = (navmesh.set(Format::DEMO), navmesh.mmap_files(16));
    assert_refused(&[[b"TEST", &set[4..]].concat()], &["file 1", "tile cache"]);
    assert_refused(&[b"v 0 0 0".into()], &["not a Detour"]);
    assert_refused(&[navmesh.set(Format { set_version: 2, ..Format::DEMO })], &["set version 2"]);
    assert_refused(&[navmesh.set(Format { tile_version: 8, ..Format::DEMO })], &["tile version 8"]);
    assert_refused(&navmesh.mmap_files(17), &[".mmap version 17"]);
    assert_refused(&navmesh.mmap_files(17)[1..], &[".mmtile version 17"]);
    assert_refused(&[], &["no set"]);
    assert_refused(&mmap[1..], &["no .mmap"]);
    assert_refused(&mmap[..1], &["no .mmtile"]);
    assert_refused(&[set.clone(), set.clone()], &["file 2", "second navmesh"]);
    assert_refused(&[set, mmap[1].clone()], &["no other file"]);
    assert_refused(&[&mmap[..], &mmap[2..3]].concat(), &["tile (1, 0)", "twice"]);
    let other = NavMesh::random(1, &mut Rng::with_seed(2)).mmap_files(16);
    assert_refused(&[mmap[0].clone(), other[1].clone()], &["tile (0, 0)", "another navmesh"]);
    assert_refused(&[row([vec![]]).set(Format::DEMO)], &["no polygons"]);
}

#[test]
fn damage_names_its_tile_and_never_panics() {
    let slabs = |x: f64| [0.0, 3.0].map(|z| Polygon::slab([x, z, x + 3.0, z + 3.0], 0.0)).into();
    let navmesh = row([slabs(TILE - 3.0), slabs(TILE)]);
    let set = navmesh.set(Format::DEMO);
    let second = set.windows(4).rposition(|it| it == b"VAND").unwrap();
    for length in second - 8..set.len() {
        let name = if length < second + 20 { "tile 2 of 2" } else { "tile (1, 0)" };
        assert_refused(&[set[..length].to_vec()], &[name, "cut short"]);
    }
    let mut refusals = 0;
    for (at, value) in (second + 20..set.len()).flat_map(|at| [(at, 0x7f), (at, 0xff), (at, 2)]) {
        let mut damaged = set.clone();
        damaged[at] = value;
        if set[at] != 0xa7 {
            match DetourImport::from_bytes(&[damaged]) {
                Ok(import) => drop(mesh_of(&import)),
                Err(error) => {
                    assert!(error.to_string().contains("tile (1, 0)"), "byte {at}: {error}");
                    refusals += 1;
                }
            }
        }
    }
    assert!(refusals > 200, "{refusals}");
}

#[test]
fn navmeshes_past_a_limit_are_refused() {
    let storey = |k: u16| Polygon { flags: k, ..Polygon::slab([0.3, 0.3, 3.0, 3.0], 0.0) };
    let pile = |polygons: Vec<Polygon>| [row([polygons]).set(Format::DEMO)];
    assert_refused(&pile((0..255).map(storey).collect()), &["254 combinations"]);
    assert_refused(&pile(vec![storey(1); 2000]), &["tile (0, 0)", "piled up"]);

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("huge.bin");
    std::fs::File::create(&path).unwrap().set_len(1 << 24).unwrap();
    let message = DetourImport::read(&vec![path; 257]).unwrap_err().to_string();
    assert!(message.contains("4294967296 bytes"), "{message}");
}

#[test]
#[ignore = "needs NAVTILE_DATA"]
fn recast_demos_sets_are_imported_and_its_tile_cache_is_refused() {
    for (name, polygons) in [("all_tiles_navmesh", 271), ("dungeon_all_tiles_navmesh_32bit", 143)] {
        let import = DetourImport::read(&[data(&format!("detour/{name}.bin"))]).unwrap();
        assert_eq!((import.areas()[0].polygons, import.warnings().len()), (polygons, 0));
        mesh_of(&import);
    }
    let cache = std::fs::read(data("detour/dungeon_all_tiles_tilecache.bin")).unwrap();
    assert_refused(&[cache], &["tile cache"]);
}
