//! Walks over unloaded ground, against paths on the whole mesh.

use std::sync::Arc;

use navtile::*;
use navtile_testing::bake::{bake_world, tiles_of, write_world};
use navtile_testing::data;

use crate::worlds::*;

fn shortest(mesh: &Mesh, from: [f64; 3], to: [f64; 3]) -> Option<f64> {
    Query::new().path(mesh, from, to).unwrap().path().map(Path::length)
}

/// A wall at x = 100 with gates at z = 10 and z = 150, if it `has_gates`.
fn walled(has_gates: bool) -> Arc<World> {
    grid(200, |x, z| x != 100 || (has_gates && (z == 10 || z == 150)))
}

const WEST: [f64; 3] = [5.0, 0.0, 10.5];
const EAST: [f64; 3] = [195.0, 0.0, 10.5];

fn gate(z: f64) -> Obstacle {
    Obstacle::circle([100.5, z + 0.5], 1.5)
}

#[test]
fn walks_arrive_exactly_when_the_whole_mesh_has_a_path() {
    let mut counts = [0, 0];
    for seed in 0..12 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let blocks = Vec::from_iter((0..40 * 40).map(|_| rng.u8(..100) >= 30));
        let world = grid(120, |x, z| blocks[z / 3 * 40 + x / 3]);
        let (mut whole, mut walker) = (Mesh::load(&world).unwrap(), Walker::new(&world));
        for _ in 0..seed * 4 {
            let obstacle = Obstacle::circle([rng.f64() * 120.0, rng.f64() * 120.0], 3.0);
            whole.add_obstacle(&obstacle).unwrap();
            walker.mesh.add_obstacle(&obstacle).unwrap();
        }
        for _ in 0..15 {
            let [from, to] = [(); 2].map(|()| {
                let near = [rng.f64() * 120.0, 0.0, rng.f64() * 120.0];
                whole.nearest(near, 50.0).unwrap().unwrap().position().to_array()
            });
            let (best, walked) = (shortest(&whole, from, to), walker.walk(from, to));
            assert_eq!(best.is_some(), walked.is_some(), "seed {seed}: {from:?} to {to:?}");
            assert!(walked <= best.map(|it| 1.2 * it + 1.0), "seed {seed}: {walked:?}, {best:?}");
            counts[usize::from(best.is_some())] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 10), "{counts:?}");
}

#[test]
fn a_route_is_planned_with_nothing_loaded() {
    let world = walled(true);
    let (mesh, mut planner) = (Mesh::for_world(&world), Planner::new(world));
    let mut route = Route::new(EAST);
    assert_eq!(planner.follow(&mesh, &mut route, WEST).unwrap(), Outcome::NeedsTiles);
    assert!((190.0..192.0).contains(&route.cost().unwrap()));
    assert!(route.tiles().any(|coord| coord == [10, 1].into()));
    let mut nowhere = Route::new([500.0, 0.0, 0.0]);
    assert_eq!(planner.follow(&mesh, &mut nowhere, WEST).unwrap(), Outcome::OffMesh);
    assert!(planner.follow(&mesh, &mut route, [f64::NAN; 3]).is_err());
}

#[test]
fn another_island_is_unreachable_until_a_link_leads_there() {
    let mut walker = Walker::new(&walled(false));
    assert_eq!(walker.walk(WEST, EAST), None);
    assert!(walker.planner.tiles_read() <= 4);
    let link = OffMeshLink::new([55.0, 0.0, 65.0], [165.0, 0.0, 65.0]);
    let id = walker.mesh.add_off_mesh_link(&link).unwrap();
    walker.prefetch = 3;
    let best = DVec3::from(WEST).distance(link.from) + 110.0 + link.to.distance(EAST.into());
    assert!((walker.walk(WEST, EAST).unwrap() / best - 1.0).abs() < 0.02);
    assert_eq!(walker.walk(EAST, WEST), None);
    let collapse =
        |mesh: &mut Mesh, here: DVec3| _ = (here.x > 20.0).then(|| mesh.remove_off_mesh_link(id));
    assert_eq!(walker.walk_with(WEST, EAST, collapse), None);
}

#[test]
fn a_baked_link_is_taken_before_its_tiles_are_loaded() {
    let (plain, link) = (walled(false), OffMeshLink::new([55.0, 0.0, 65.0], [165.0, 0.0, 65.0]));
    let mut writer = WorldWriter::new(Vec::new(), plain.settings()).unwrap();
    writer.add_world(&plain, &[]).unwrap();
    writer.add_off_mesh_link(&link).unwrap();
    let (mut walker, mut route) = (Walker::new(&open(writer.finish().unwrap())), Route::new(EAST));
    let outcome = walker.planner.follow(&walker.mesh, &mut route, WEST).unwrap();
    assert_eq!(outcome, Outcome::NeedsTiles);
    walker.prefetch = 3;
    let best = DVec3::from(WEST).distance(link.from) + 110.0 + link.to.distance(EAST.into());
    assert!((route.cost().unwrap() / best - 1.0).abs() < 0.02);
    assert!((walker.walk(WEST, EAST).unwrap() / best - 1.0).abs() < 0.02);
    assert_eq!(walker.walk(EAST, WEST), None);
}

#[test]
fn a_teleport_behind_the_agent_is_taken() {
    let mut walker = Walker::new(&walled(true));
    let link = OffMeshLink::new([5.0, 0.0, 45.0], [195.0, 0.0, 45.0]);
    walker.mesh.add_off_mesh_link(&OffMeshLink { cost: Some(1.0), ..link }).unwrap();
    let mut route = Route::new(EAST);
    walker.planner.follow(&walker.mesh, &mut route, WEST).unwrap();
    assert!((70.0..73.0).contains(&route.cost().unwrap()), "{:?}", route.cost());
}

#[test]
fn gates_that_close_far_ahead_turn_the_agent_at_once() {
    let mut walker = Walker::new(&walled(true));
    let mut near = None;
    let walked = walker.walk_with(WEST, EAST, |mesh, here| {
        if here.x > 6.0 && near.is_none() {
            assert!(mesh.tile([10, 1].into()).is_none());
            near = Some(mesh.add_obstacle(&gate(10.0)).unwrap());
        }
    });
    assert!((337.0..345.0).contains(&walked.unwrap()), "{walked:?}");
    walker.mesh.add_obstacle(&gate(150.0)).unwrap();
    assert_eq!(walker.walk(EAST, WEST), None);
    walker.mesh.remove_obstacle(near.unwrap()).unwrap();
    assert!(walker.walk(EAST, WEST).unwrap() < 192.0);
}

#[test]
fn storeys_stay_apart_but_for_their_ramp() {
    let (settings, mut builder) =
        (Settings::new(TILE, 240, 0.01, Agent::POINT), TileBuilder::default());
    let settings = settings.unwrap();
    let corners = [(0, 0), (240, 0), (240, 240), (0, 240)].map(|(x, z)| Vertex::new(x, z));
    let tile = |x| {
        builder.begin(&settings, [x, 0].into());
        let upper = if x == 10 { Heights::plane(240, 500, 0, 500) } else { Heights::level(500) };
        for heights in [(x != 10).then(|| Heights::level(0)), (x <= 10).then_some(upper)] {
            heights.into_iter().for_each(|heights| {
                builder.add_layer(heights);
                builder.add_polygon(Area::GROUND, &corners);
            });
        }
        builder.finish().unwrap()
    };
    let mut walker =
        Walker::new(&open(write_world(&settings, &Vec::from_iter((0..20).map(tile)), &[])));
    assert!(walker.walk([5.0, 5.0, 5.0], [195.0, 0.0, 5.0]).unwrap() < 193.0);
    assert_eq!(walker.walk([5.0, 0.0, 5.0], [195.0, 0.0, 5.0]), None);
}

#[test]
fn a_search_too_wide_to_be_exact_still_finds_the_way_or_the_lack_of_one() {
    let settings = Settings::new(TILE, 240, 0.01, Agent::POINT).unwrap();
    let corners = [(0, 0), (240, 0), (240, 240), (0, 240)].map(|(x, z)| Vertex::new(x, z));
    let mut builder = TileBuilder::default();
    let tile = |coord| {
        builder.begin(&settings, coord);
        builder.add_layer(Heights::level(0));
        builder.add_polygon(Area::GROUND, &corners);
        builder.finish().unwrap()
    };
    let coords = square(0, 0, 50).into_iter().filter(|it| it.x != 0 || it.z == 50);
    let world = open(write_world(&settings, &Vec::from_iter(coords.map(tile)), &[]));
    let (mut mesh, mut planner) = (Mesh::for_world(&world), Planner::new(world));
    let (from, to) = ([-95.0, 0.0, -400.0], [105.0, 0.0, -400.0]);
    let mut route = Route::new(to);
    planner.follow(&mesh, &mut route, from).unwrap();
    assert!((1820.0..1820.0 * 1.2).contains(&route.cost().unwrap()), "{:?}", route.cost());
    let fence = [[80.0, -420.0], [130.0, -420.0], [105.0, -350.0]];
    (0..3).for_each(|i| _ = mesh.add_obstacle(&Obstacle::wall(fence[i], fence[(i + 1) % 3], 1.0)));
    assert_eq!(planner.follow(&mesh, &mut route, from).unwrap(), Outcome::Unreachable);
}

#[test]
fn a_damaged_summary_is_an_error_and_spares_the_tiles() {
    let mut bytes = forest_bytes();
    // The summaries end with 14 offsets. The index, the table and the footer follow.
    let index = open(bytes.clone()).index_byte_len() as usize;
    let table = 13 + 16 * usize::from(bytes[bytes.len() - 13]);
    let last_block = bytes.len() - table - index - 8 * 14 - 10;
    bytes[last_block] ^= 1;
    let world = open(bytes);
    let mesh = Mesh::load(&world).unwrap();
    let error = Planner::new(world).follow(&mesh, &mut Route::new([195.0, 0.0, 195.0]), WEST).err();
    assert!(error.unwrap().to_string().contains("section rout is damaged"));
}

#[test]
fn no_damage_to_the_summaries_goes_unseen_and_no_forgery_panics() {
    let sound =
        bake_world(Grid::new(30, 30, |x, z| x % 5 != 2 || z % 7 > 3).unwrap(), &tiles_of(TILE));
    // They are the last section, and one block: its checksum, then its two offsets.
    let end = sound.len() - 61;
    let len = u64::from_le_bytes(sound[end - 8..end].try_into().unwrap()) as usize;
    let (start, checksum) = (end - 16 - len, end - 20);
    let (mesh, mut forgeries_used) = (Mesh::load(&open(sound.clone())).unwrap(), 0);
    let plan = |bytes: &[u8]| {
        let (mut planner, mut route) =
            (Planner::new(open(bytes.into())), Route::new([29.0, 0.0, 29.0]));
        planner.follow(&mesh, &mut route, [1.0, 0.0, 1.0]).map(drop)
    };
    plan(&sound).unwrap();
    for (place, bit) in (start..end).flat_map(|place| (0..8).map(move |bit| (place, bit))) {
        let mut bytes = sound.clone();
        bytes[place] ^= 1 << bit;
        assert!(plan(&bytes).unwrap_err().to_string().contains("section rout is damaged"));
        let forged = crc32fast::hash(&bytes[start..checksum]);
        bytes[checksum..checksum + 4].copy_from_slice(&forged.to_le_bytes());
        forgeries_used += usize::from(place < checksum && plan(&bytes).is_ok());
    }
    assert!(forgeries_used > 0);
}

#[test]
#[ignore = "needs the levels in NAVTILE_DATA"]
fn walks_across_aurora_are_near_the_shortest() {
    let map = data("grid/Aurora.map");
    let world = open(bake_world(Level::read(&map).unwrap(), &tiles_of(30.0)));
    let table = std::fs::read_to_string(map.with_extension("map.scen")).unwrap();
    let parse = |row: &str| {
        Vec::from_iter(row.split_whitespace().skip(4).map(|it| it.parse::<f64>().unwrap()))
    };
    let mut rows = Vec::from_iter(table.lines().skip(1).map(parse));
    rows.sort_by(|a, b| b[4].total_cmp(&a[4]));
    let (whole, mut walker) = (Mesh::load(&world).unwrap(), Walker::new(&world));
    let excess = Vec::from_iter(rows.iter().step_by(7).take(200).map(|row| {
        let [from, to] = [0, 2].map(|i| [row[i] + 0.5, 0.0, row[i + 1] + 0.5]);
        walker.walk(from, to).unwrap() / shortest(&whole, from, to).unwrap() - 1.0
    }));
    let mean = excess.iter().sum::<f64>() / 200.0;
    let worst = excess.iter().copied().fold(0.0, f64::max);
    println!("{:.2}% longer on average, {:.2}% at worst", 100.0 * mean, 100.0 * worst);
    println!("octile lengths from {}; the world has {} bytes", rows[1393][4], world.byte_len());
    assert!(excess.len() == 200 && excess.iter().all(|&it| it > -1e-3));
    assert!(mean <= 0.02 && worst <= 0.1);
}

#[test]
fn a_route_takes_a_way_that_opens_elsewhere() {
    let world = walled(true);
    let (mut mesh, mut planner) = (Mesh::for_world(&world), Planner::new(world));
    let (mut route, near_gate) = (Route::new(EAST), TileCoord::new(10, 1));
    let mut is_direct = |planner: &mut Planner, mesh: &Mesh| {
        planner.follow(mesh, &mut route, WEST).unwrap();
        // The way by the far gate is over 330 long.
        route.cost().unwrap() < 220.0
    };
    let door = mesh.add_obstacle(&gate(10.0)).unwrap();
    assert!(!is_direct(&mut planner, &mesh));
    let link = OffMeshLink::new([95.0, 0.0, 15.0], [105.0, 0.0, 15.0]);
    let link = mesh.add_off_mesh_link(&link).unwrap();
    assert!(is_direct(&mut planner, &mesh));
    mesh.remove_off_mesh_link(link).unwrap();
    assert!(!is_direct(&mut planner, &mesh));
    mesh.remove_obstacle(door).unwrap();
    assert!(is_direct(&mut planner, &mesh));
    planner.set_avoided(near_gate, true);
    assert!(!is_direct(&mut planner, &mesh));
    planner.set_avoided(near_gate, false);
    assert!(is_direct(&mut planner, &mesh));
}
