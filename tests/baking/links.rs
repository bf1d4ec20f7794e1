//! Generated drops and jumps, judged against the level's own triangles.

use fastrand::Rng;
use navtile::{
    Area, BakeOptions, Baker, DVec3, Filter, Grid, Level, Mesh, OffMeshLink, OffMeshState, Query,
    Tile, World, WorldWriter,
};
use navtile_testing::bake::{bake_mesh, bake_tiles, write_world};
use navtile_testing::scene::Soup;

pub fn leaps(drop: f64, jump: f64) -> BakeOptions {
    BakeOptions { drop: Some(drop), jump: Some(jump), ..BakeOptions::default() }
}

fn links_of(mesh: &Mesh) -> Vec<OffMeshLink> {
    let mut links = Vec::from_iter(mesh.off_mesh_links().map(|(_, link)| *link));
    links.sort_by_key(|link| [link.from, link.to].map(|end| end.to_array().map(f64::to_bits)));
    links
}

/// Bakes a level at several angles, offsets and scales. Each time it gives whether a path leads from
/// one point to the other and back, and the number of links.
fn in_poses(soup: &Soup, [drop, jump]: [f64; 2], ends: [[f64; 3]; 2]) -> Vec<([bool; 2], usize)> {
    let mut rng = Rng::with_seed(1);
    let poses = [(0.0, 1.0), (0.3, 1.0), (0.785, 1.0), (2.0, 50.0), (4.4, 0.25)];
    let outcomes = poses.map(|(angle, scale): (f64, f64)| {
        let shift = if angle == 0.0 {
            DVec3::ZERO
        } else {
            DVec3::new(rng.f64(), rng.f64(), rng.f64()) * 16.0
        };
        let pose = |soup: Soup| soup.turned(angle).map(|point| (point + shift) * scale);
        let [from, to, _] = pose(Soup(vec![[ends[0], ends[1], ends[1]].map(DVec3::from)])).0[0];
        let options = BakeOptions {
            radius: Some(0.4 * scale),
            height: Some(1.8 * scale),
            ..leaps(drop * scale, jump * scale)
        };
        let mesh = bake_mesh(pose(soup.clone()).level(), &options);
        let leads = |from, to| Query::new().path(&mesh, from, to).unwrap().path().is_some();
        ([leads(from, to), leads(to, from)], mesh.off_mesh_links().count())
    });
    outcomes.into()
}

#[track_caller]
fn expect(soup: &Soup, limits: [f64; 2], ends: [[f64; 3]; 2], ways: [bool; 2]) {
    let outcomes = in_poses(soup, limits, ends);
    assert!(outcomes.iter().all(|it| it.0 == ways), "{outcomes:?}");
}

/// Two platforms, 4 wide, with a gap from x = 4 on.
fn platforms(gap: f64, rise: f64) -> Soup {
    Soup::default().block([0.0, 4.0], [0.0, 4.0], [-6.0, 0.0]).block(
        [4.0 + gap, 8.0 + gap],
        [0.0, 4.0],
        [-6.0, rise],
    )
}

#[test]
fn a_gap_is_jumped_up_to_the_distance_between_its_true_edges() {
    for (gap, rise, is_jumped) in [
        (0.3, 0.0, true),
        (2.0, 0.0, true),
        (2.1, 0.0, false),
        (1.5, 0.45, true),
        (1.5, 0.7, false),
    ] {
        expect(
            &platforms(gap, rise),
            [0.0, 2.0],
            [[2.0, 0.0, 2.0], [6.0 + gap, rise, 2.0]],
            [is_jumped; 2],
        );
    }
}

#[test]
fn a_gap_is_jumped_whatever_lies_below_and_from_corner_to_corner() {
    let ends = [[2.0, 0.0, 2.0], [7.5, 0.0, 2.0]];
    expect(
        &platforms(1.5, 0.0).floor([-3.0, 12.0], [-3.0, 7.0], -1.0),
        [0.0, 2.0],
        ends,
        [true; 2],
    );
    let decks =
        Soup::default().floor([0.0, 4.0], [0.0, 4.0], 0.0).floor([5.5, 9.5], [0.0, 4.0], 0.0);
    expect(&decks.floor([-3.0, 12.0], [-3.0, 7.0], -2.5), [3.0, 2.0], ends, [true; 2]);
    let apart =
        Soup::default().floor([0.0, 4.0], [0.0, 4.0], 0.0).floor([5.0, 9.0], [5.0, 9.0], 0.0);
    expect(&apart, [0.0, 2.0], [[2.0, 0.0, 2.0], [7.0, 0.0, 7.0]], [true; 2]);
}

#[test]
fn a_jump_needs_room_for_the_body() {
    let ends = [[2.0, 0.0, 2.0], [7.5, 0.0, 2.0]];
    let across = |heights| platforms(1.5, 0.0).wall([4.7, -3.0], [4.7, 7.0], heights);
    expect(&across([0.9, 1.0]), [0.0, 2.0], ends, [false; 2]);
    expect(&across([1.7, 3.0]), [0.0, 2.0], ends, [false; 2]);
    expect(&across([2.2, 3.0]), [0.0, 2.0], ends, [true; 2]);
    for (width, fits) in [(0.5, false), (1.0, true)] {
        let slit = platforms(1.5, 0.0).wall([4.7, -3.0], [4.7, 1.0], [-1.0, 3.0]).wall(
            [4.7, 1.0 + width],
            [4.7, 7.0],
            [-1.0, 3.0],
        );
        expect(&slit, [0.0, 2.0], ends, [fits; 2]);
    }
}

#[test]
fn a_ledge_is_dropped_from_one_way_and_up_to_its_height() {
    let ground = Soup::default().floor([-4.0, 10.0], [-4.0, 8.0], 0.0);
    for (height, is_dropped) in [(0.7, true), (3.0, true), (3.15, false)] {
        let ends = [[2.0, height, 2.0], [8.0, 0.0, 2.0]];
        expect(
            &ground.clone().block([0.0, 4.0], [0.0, 4.0], [0.0, height]),
            [3.0, 0.0],
            ends,
            [is_dropped, false],
        );
    }
    let ends = [[2.0, 2.8, 2.0], [8.0, 0.0, 2.0]];
    let balcony = ground.floor([0.0, 4.0], [0.0, 4.0], 2.8);
    expect(&balcony, [3.0, 0.0], ends, [true, false]);
    let corners = [[0.0, 0.0], [4.0, 0.0], [4.0, 4.0], [0.0, 4.0], [0.0, 0.0]];
    let railed = corners.windows(2).fold(balcony, |soup, it| soup.wall(it[0], it[1], [3.6, 3.7]));
    expect(&railed, [3.0, 0.0], ends, [false; 2]);
}

#[test]
fn a_kerb_at_the_edge_is_stepped_on_if_it_is_within_the_climb() {
    for (height, is_passed) in [(0.4, true), (0.7, false)] {
        let kerb = |soup: Soup, x: f64| soup.block([x, x + 0.2], [0.0, 4.0], [0.0, height]);
        let gap = kerb(kerb(platforms(1.5, 0.0), 3.8), 5.5);
        expect(&gap, [0.0, 2.0], [[2.0, 0.0, 2.0], [7.5, 0.0, 2.0]], [is_passed; 2]);
        let ledge = kerb(platforms(0.0, -2.0), 3.8);
        expect(&ledge, [3.0, 0.0], [[2.0, 0.0, 2.0], [6.0, -2.0, 2.0]], [is_passed, false]);
    }
}

#[test]
fn a_sill_below_an_edge_does_not_hinder_a_jump() {
    let soup = platforms(1.5, 0.2).block([4.0, 4.1], [0.0, 4.0], [-6.0, -0.4]);
    expect(&soup, [0.0, 2.0], [[2.0, 0.0, 2.0], [7.5, 0.2, 2.0]], [true; 2]);
}

#[test]
fn a_hatch_must_be_as_wide_as_a_door() {
    for (width, fits) in [(0.7, false), (1.0, true)] {
        let (hatch, sides) = ([4.0, 4.0 + width], [[0.0, 4.0], [4.0 + width, 9.0]]);
        let mut soup = Soup::default().floor([0.0, 9.0], [0.0, 9.0], 0.0);
        for side in sides {
            soup = soup.floor(side, [0.0, 9.0], 2.5).floor(hatch, side, 2.5);
        }
        let walls = [[0.0, 0.0], [9.0, 0.0], [9.0, 9.0], [0.0, 9.0], [0.0, 0.0]];
        let soup = walls.windows(2).fold(soup, |soup, it| soup.wall(it[0], it[1], [0.0, 5.0]));
        expect(&soup, [3.0, 0.0], [[2.0, 2.5, 2.0], [2.0, 0.0, 2.0]], [fits, false]);
    }
}

#[test]
fn a_drop_clears_a_leaning_cliff_but_crosses_no_chasm() {
    let floors =
        Soup::default().floor([0.0, 4.0], [0.0, 4.0], 3.0).floor([5.2, 10.0], [0.0, 4.0], 0.0);
    let ends = [[2.0, 3.0, 2.0], [8.0, 0.0, 2.0]];
    expect(&floors, [3.0, 0.0], ends, [false; 2]);
    expect(&floors.ramp([4.0, 5.2], [0.0, 4.0], [3.0, 0.0]), [3.0, 0.0], ends, [true, false]);
}

#[test]
fn a_long_ledge_has_a_few_links_and_plain_floor_has_none() {
    let ledge =
        Soup::default().floor([0.0, 4.0], [0.0, 40.0], 2.0).floor([4.0, 8.0], [0.0, 40.0], 0.0);
    let outcomes = in_poses(&ledge, [3.0, 2.0], [[2.0, 2.0, 20.0], [6.0, 0.0, 20.0]]);
    assert!(outcomes.iter().all(|it| (7..=18).contains(&it.1)), "{outcomes:?}");
    let bend =
        Soup::default().floor([0.0, 12.0], [0.0, 4.0], 0.0).floor([0.0, 4.0], [4.0, 12.0], 0.0);
    let outcomes =
        in_poses(&bend.block([5.0, 5.5], [1.5, 2.0], [0.0, 3.0]), [3.0, 2.0], [[2.0, 0.0, 2.0]; 2]);
    assert!(outcomes.iter().all(|it| it.1 == 0), "{outcomes:?}");
}

#[test]
fn a_filter_tells_drops_from_jumps() {
    let soup = platforms(1.5, 0.0).floor([9.5, 14.0], [0.0, 4.0], -2.0);
    let mesh = bake_mesh(soup.level(), &leaps(3.0, 2.0));
    let reaches = |area, to: [f64; 3]| {
        let mut query = Query::new();
        query.set_filter(&Filter::new().excluding(area));
        query.path(&mesh, [2.0, 0.0, 2.0], to).unwrap().path().is_some()
    };
    let (beyond, below) = ([7.5, 0.0, 2.0], [12.0, -2.0, 2.0]);
    assert!(reaches(Area(1), below) && reaches(Area::DROP, beyond));
    assert!(!reaches(Area::DROP, below) && !reaches(Area::JUMP, beyond));
}

/// Möller and Trumbore's test of a segment against a triangle.
fn pierces([from, to]: [DVec3; 2], [a, b, c]: [DVec3; 3]) -> bool {
    let (way, start) = (to - from, from - a);
    let (p, q) = (way.cross(c - a), start.cross(b - a));
    let [u, v, t] = [start.dot(p), way.dot(q), (c - a).dot(q)].map(|it| it / (b - a).dot(p));
    u >= 0.0 && v >= 0.0 && u + v <= 1.0 && (0.0..=1.0).contains(&t)
}

/// Checks that lines through the default agent's body pass no triangle along any link, and that each
/// link is attached just where it was made. Gives the number of links.
#[track_caller]
pub fn check_room(triangles: &[[DVec3; 3]], mesh: &Mesh) -> usize {
    for (id, link @ &OffMeshLink { from, to, .. }) in mesh.off_mesh_links() {
        assert_eq!(mesh.off_mesh_state(id), Ok(OffMeshState::Attached), "{link:?}");
        for end in [from, to] {
            assert!(mesh.locate(end).unwrap().unwrap().position().distance(end) < 0.02, "{link:?}");
        }
        let (low, high) = (from.min(to) - 2.0, from.max(to) + 2.0);
        let is_near = |it: &&[DVec3; 3]| {
            it[0].min(it[1]).min(it[2]).cmple(high).all()
                && it[0].max(it[1]).max(it[2]).cmpge(low).all()
        };
        let near = Vec::from_iter(triangles.iter().filter(is_near));
        let side = (to - from).cross(DVec3::Y).normalize();
        let level = from.y.max(to.y);
        for (aside, up) in [-0.28, 0.0, 0.28]
            .into_iter()
            .flat_map(|aside| [(aside, 1.0), (aside, 1.3), (aside, 1.55)])
        {
            let way = [from, from.with_y(level), to.with_y(level), to]
                .map(|it| it + side * aside + DVec3::Y * up);
            let hit =
                near.iter().find(|it| way.windows(2).any(|leg| pierces([leg[0], leg[1]], ***it)));
            assert_eq!(hit, None, "{link:?}, {aside} aside and {up} up");
        }
    }
    mesh.off_mesh_links().count()
}

#[test]
fn no_link_of_a_random_level_passes_through_it() {
    let mut count = 0;
    for seed in 0..8 {
        let soup = Soup::random(&mut Rng::with_seed(seed));
        count += check_room(&soup.0, &bake_mesh(soup.level(), &leaps(4.0, 2.5)));
    }
    assert!(count > 100, "{count}");
}

#[test]
#[ignore = "needs the real levels in NAVTILE_DATA"]
fn no_link_of_a_real_level_passes_through_it() {
    for name in ["dungeon.obj", "nav_test.obj", "proto-level.glb", "undulating.obj"] {
        let Ok(Level::Triangles(level)) =
            Level::read(navtile_testing::data(&format!("levels/{name}")))
        else {
            panic!("{name}")
        };
        let triangles = Vec::from_iter((0..level.len()).map(|it| level.corners(it)));
        let count = check_room(&triangles, &bake_mesh(level, &leaps(4.0, 2.5)));
        assert!(count > 0 || name == "undulating.obj", "{name}");
    }
}

#[test]
fn links_do_not_depend_on_the_order_of_triangles_or_tiles() {
    let (mut rng, options) =
        (Rng::with_seed(3), BakeOptions { tile_size: Some(6.0), ..leaps(4.0, 2.5) });
    let mut soup = Soup::random(&mut rng);
    let (settings, tiles) = bake_tiles(soup.level(), &options);
    assert!(tiles.iter().any(|tile| !tile.generated_links().unwrap().is_empty()));
    rng.shuffle(&mut soup.0);
    let baker = Baker::new(soup.level(), &options).unwrap();
    let one_by_one =
        Vec::from_iter(baker.coords().into_iter().map(|it| baker.bake_tile(it).unwrap()));
    let sent =
        Vec::from_iter(one_by_one.iter().map(|tile| Tile::from_bytes(&tile.to_bytes()).unwrap()));
    assert!(write_world(&settings, &tiles, &[]) == write_world(&settings, &sent, &[]));
}

#[test]
fn links_follow_rebaking_in_a_mesh_and_in_a_world() {
    let options = BakeOptions { tile_size: Some(2.0), ..leaps(3.0, 2.0) };
    let mut baker = Baker::new(platforms(1.9, 0.0).level(), &options).unwrap();
    let world =
        World::from_bytes(write_world(baker.settings(), &baker.bake().unwrap(), &[])).unwrap();
    let mut mesh = Mesh::load(&world).unwrap();
    let before = links_of(&mesh);
    assert!(!before.is_empty());

    let wall = baker
        .add_piece(Soup::default().wall([5.0, -3.0], [5.0, 7.0], [-1.0, 3.0]).level())
        .unwrap();
    let walled = baker.rebake().unwrap();
    mesh.insert_tiles(walled.clone()).unwrap();
    assert_eq!(links_of(&mesh), []);
    let mut writer = WorldWriter::new(Vec::new(), baker.settings()).unwrap();
    writer.add_world(&world, &walled).unwrap();
    assert_eq!(World::from_bytes(writer.finish().unwrap()).unwrap().off_mesh_links(), []);

    // The world's tiles bring the world's links back, and so does taking the wall away.
    let mut reloaded = mesh.clone();
    reloaded.insert_tiles(world.coords().filter_map(|it| world.read_tile(it).unwrap())).unwrap();
    assert_eq!(links_of(&reloaded), before);
    baker.remove_piece(wall).unwrap();
    mesh.insert_tiles(baker.rebake().unwrap()).unwrap();
    assert_eq!(links_of(&mesh), before);
}

#[test]
fn limits_that_make_no_sense_are_refused_by_name() {
    let refusal = |level: Level, options| Baker::new(level, &options).unwrap_err().to_string();
    let level = || platforms(1.0, 0.0).level().into();
    assert!(refusal(level(), leaps(-1.0, 0.0)).contains("drop"));
    assert!(refusal(level(), leaps(1.0, f64::NAN)).contains("jump"));
    assert!(refusal(level(), leaps(1.0, 1e6)).contains("8 tiles"));
    assert!(
        refusal(Grid::new(4, 4, |_, _| true).unwrap().into(), leaps(1.0, 0.0)).contains("flat")
    );
}
