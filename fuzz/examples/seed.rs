//! Writes a starting corpus for every target into `corpus/`.

use std::path::Path;
use std::{fs, io};

use fastrand::Rng;
use navtile::{DoorState, Mesh, OffMeshLink, World};
use navtile_core::codec::{HEADER_LEN, write_payload, write_record};
use navtile_fuzz::{SEPARATOR, exercise, level_seeds, sample, seal};
use navtile_testing::detour::{Connection, Format, NavMesh};
use navtile_testing::scene::rebaked_tile;
use serde_json::json;

type Make = fn(&mut Rng) -> Vec<u8>;

fn main() -> io::Result<()> {
    let targets: [(&str, Make); 10] = [
        ("detour", detour),
        ("edits", edits),
        ("geojson", level_seeds::geojson),
        ("gltf", |rng| {
            if rng.u8(..4) == 0 {
                level_seeds::compressed_gltf(rng)
            } else {
                level_seeds::gltf(rng)
            }
        }),
        ("grid", grid),
        ("obj", level_seeds::obj),
        ("run", run),
        ("sequence", |rng| (0..rng.u8(20..120)).map(|_| rng.u8(..)).collect()),
        ("tile", tile),
        ("world", world),
    ];
    for (target, make) in targets {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
        fs::create_dir_all(&folder)?;
        for seed in 0..100 {
            fs::write(folder.join(format!("seed-{seed}")), make(&mut Rng::with_seed(seed)))?;
        }
    }
    Ok(())
}

fn seeded(rng: &mut Rng, parts: &[&[u8]]) -> Vec<u8> {
    [&rng.u16(..).to_le_bytes()[..], &parts.concat()].concat()
}

fn settings(rng: &mut Rng) -> navtile::Settings {
    sample::settings([2, 4, 8, 30, 255][rng.usize(..5)], [0.0, 0.5][rng.usize(..2)])
}

fn detour(rng: &mut Rng) -> Vec<u8> {
    let mut navmesh = NavMesh::random(rng.i32(1..3), rng);
    for tile in &mut navmesh.tiles {
        // The polygons nearest to the middle of four tiles meet those of the others.
        let middle = navtile::DVec3::splat(navtile_testing::detour::TILE);
        tile.polygons.sort_by_key(|it| (it.peak() - middle).with_y(0.0).length_squared() as u32);
        tile.polygons.truncate(rng.usize(1..4));
    }
    let peaks = Vec::from_iter(navmesh.polygons().map(|polygon| polygon.peak()));
    let ends = [(); 2].map(|()| peaks[rng.usize(..peaks.len())]);
    navmesh.connect(Connection { ends, radius: 0.5, flags: 1, ..Connection::default() });
    match rng.u8(..5) {
        0 => navmesh.mmap_files(rng.u32(15..=16)).join(SEPARATOR),
        _ => navmesh.set(rng.choice(Format::all()).expect("there are formats")),
    }
}

fn tile(rng: &mut Rng) -> Vec<u8> {
    // Only a mesh of a thousand polygons gets landmarks.
    let cells = if rng.u8(..12) == 0 { 16 } else { rng.u8(1..5) };
    let (tile, mut body) = (sample::tile(&settings(rng), [0, 0], cells, rng), vec![0]);
    if rng.u8(..4) == 0 {
        body.clear();
        write_record(&mut body, &tile);
        body.truncate(body.len() - 4);
    } else {
        write_payload(&mut body, &tile);
    }
    seeded(rng, &[&tile.to_bytes()[seal::SETTINGS], &[0; 8], &body])
}

fn world(rng: &mut Rng) -> Vec<u8> {
    let file = match rng.u8(..12) {
        // More than 32 tiles make a second block of summaries.
        0 => sample::world(&settings(rng), -3..3, 1, rng),
        // Only an island of a thousand polygons gets an index.
        1 => {
            let worlds =
                (0..100).map(|_| sample::world(&sample::settings(255, 0.0), -1..1, 18, rng));
            let has_index = |it: &Vec<u8>| World::from_bytes(&it[..]).unwrap().index_byte_len() > 0;
            worlds.into_iter().find(has_index).expect("such a world has a large island")
        }
        _ => sample::world(&settings(rng), -1..rng.i32(1..3), 2, rng),
    };
    let mut sealed = file.clone();
    seal::world(&mut sealed, true).unwrap();
    assert!(sealed == file, "sealing must agree with the writer");
    seeded(rng, &[&file])
}

fn edits(rng: &mut Rng) -> Vec<u8> {
    let world = World::from_bytes(sample::stage()).unwrap();
    let mut mesh = Mesh::load(&world).unwrap();
    for _ in 0..rng.u8(..5) {
        mesh.add_obstacle(&exercise::obstacle(&mesh, rng)).unwrap();
    }
    let baked = mesh.off_mesh_links().nth(rng.usize(..4)).map(|it| it.0);
    baked.into_iter().for_each(|id| mesh.remove_off_mesh_link(id).unwrap());
    for cost in [None, Some(2.0)].into_iter().skip(rng.usize(..3)) {
        let link = OffMeshLink::new(exercise::place(&mesh, rng), exercise::place(&mesh, rng));
        mesh.add_off_mesh_link(&OffMeshLink { cost, ..link }).unwrap();
    }
    // Each of these makes it a save of version 2.
    for state in [DoorState::Open, DoorState::Shut, DoorState::Locked(3)] {
        match rng.u8(..6) {
            // A shape that paints is refused as a door.
            0 => _ = mesh.add_door(&exercise::obstacle(&mesh, rng), state),
            1 => {
                let link = mesh.off_mesh_links().next().map(|it| it.0);
                link.into_iter().for_each(|id| mesh.set_off_mesh_link(id, state).unwrap());
            }
            2 => {
                let coord = [rng.i32(-1..3), rng.i32(-1..2)].into();
                mesh.rebake_tiles([rebaked_tile(&world, coord, rng)]).unwrap();
            }
            _ => {}
        }
    }
    let bytes = mesh.edits_to_bytes();
    seeded(rng, &[&[bytes[seal::VERSION] - 1], &bytes[HEADER_LEN..bytes.len() - 4]])
}

fn grid(rng: &mut Rng) -> Vec<u8> {
    let (width, height) = (rng.usize(1..20), rng.usize(1..20));
    let mut map = vec![rng.u8(1..20), [0, 4, 9][rng.usize(..3)]];
    map.extend(format!("type octile\nheight {height}\nwidth {width}\nmap\n").bytes());
    for _ in 0..height {
        map.extend((0..width).map(|_| b"......GS@T"[rng.usize(..10)]).chain(*b"\n"));
    }
    map
}

fn run(rng: &mut Rng) -> Vec<u8> {
    let line = |_| {
        let mut number = || match rng.u8(..40) {
            0 => [1e300, -1e-300, 1.2e10, 4e4][rng.usize(..4)],
            _ => f64::from(rng.i8(-24..48)) / 2.0,
        };
        let [from, to] = [(); 2].map(|()| [number(), number() / 32.0, number()]);
        let (polygon, size) = ([(); 4].map(|()| [number(), number()]), number());
        let (id, tile) = (rng.u8(..3).to_string(), [rng.i8(-1..2), rng.i8(-1..2)]);
        let requests = [
            json!({"op": "path", "from": from, "to": to}),
            json!({"op": "raycast", "from": from, "to": to}),
            json!({"op": "slide", "from": from, "to": to}),
            json!({"op": "nearest", "at": from, "range": size}),
            json!({"op": "add_obstacle", "id": id, "polygon": polygon}),
            json!({"op": "add_obstacle", "id": id, "polygon": polygon[1..], "y": [0.5, size]}),
            json!({"op": "remove_obstacle", "id": id}),
            json!({"op": "add_link", "id": id, "from": from, "to": to, "two_way": true, "cost": size}),
            json!({"op": "remove_link", "id": id}),
            json!({"op": "load", "tile": tile}),
            json!({"op": "unload", "tile": tile}),
            json!({"op": "add_agent", "id": id, "at": from, "speed": size}),
            json!({"op": "add_agent", "id": id, "at": from, "radius": size, "hold": true}),
            json!({"op": "set_goal", "id": id, "to": to}),
            json!({"op": "remove_agent", "id": id}),
            json!({"op": "step", "dt": size / 30.0, "frames": 10}),
            json!({"op": "stats"}),
        ];
        format!("{}\n", rng.choice(requests).unwrap())
    };
    String::from_iter((0..8).map(line)).into_bytes()
}
