//! The search's index saves work and never shows in an answer.
//!
//! A mesh of under 1,000 polygons gets no landmarks, so most levels here are larger. The small ones
//! are for the corner table.

use fastrand::Rng;
use navtile::{
    Area, BakeOptions, DVec3, Filter, Grid, Mesh, Obstacle, OffMeshLink, Outcome, PathOptions,
    Polygon, Query, Tile, World,
};
use navtile_testing::bake::{bake_mesh, bake_tiles, tiles_of, write_world};
use navtile_testing::oracle::Floor;
use navtile_testing::oracle::visibility::VisibilityGraph;
use navtile_testing::scene::{Soup, point_on, position};

use crate::stage::{DOOR, soak};

const SIZE: usize = 120;
pub const STOREY_HEIGHT: f64 = 4.0;

/// Posts between long walls, which end in a gap unless `breached` opens more.
fn yard(tile_size: f64, breached: bool, is_post: impl Fn(usize, usize) -> bool) -> Vec<Tile> {
    let is_floor = |x: usize, z: usize| {
        let gap = if z % 40 == 10 { x < 5 } else { x > SIZE - 5 };
        let wall = z % 20 == 10 && !gap && !(breached && x.abs_diff(63) < 2);
        !wall && !is_post(x, z)
    };
    bake_tiles(Grid::new(SIZE, SIZE, is_floor).unwrap(), &tiles_of(tile_size)).1
}

/// A yard whose posts are scattered for an even seed, and regular for an odd one.
pub fn tiles(seed: u64, breached: bool) -> Vec<Tile> {
    let mut rng = Rng::with_seed(seed);
    let posts: Vec<bool> = (0..SIZE * SIZE).map(|_| rng.u8(..10) == 0).collect();
    let is_scattered = seed.is_multiple_of(2);
    yard(10.0, breached, |x, z| if is_scattered { posts[z * SIZE + x] } else { x % 3 + z % 3 == 0 })
}

/// Three storeys of pillars, each with a long wall, and ramps between them on opposite sides.
pub fn car_park(breached: bool) -> Vec<Tile> {
    let (mut soup, mut rng) = (Soup::default(), Rng::with_seed(1));
    for storey in 0..3 {
        let y = STOREY_HEIGHT * f64::from(storey);
        let heights = [y, y + 2.5];
        soup = soup
            .floor([0.0, 48.0], [0.0, 48.0], y)
            .block([0.0, if breached { 8.0 } else { 12.0 }], [20.0, 20.5], heights)
            .block([12.0, 43.0], [20.0, 20.5], heights);
        for _ in 0..110 {
            let [x, z] = [(); 2].map(|()| 2.0 + 43.0 * rng.f64());
            soup = soup.block([x, x + 0.5], [z, z + 0.5], heights);
        }
    }
    for (z, low) in [([-3.0, 0.0], 0.0), ([48.0, 51.0], STOREY_HEIGHT)] {
        let high = low + STOREY_HEIGHT;
        soup = soup.floor([4.0, 8.0], z, low).ramp([8.0, 20.0], z, [low, high]);
        soup = soup.floor([20.0, 24.0], z, high);
    }
    bake_tiles(soup.level(), &tiles_of(5.0)).1
}

/// The box in which ends, links and obstacles are placed.
#[derive(Clone, Copy)]
struct Space {
    size: usize,
    storeys: u8,
}

const YARD: Space = Space { size: SIZE, storeys: 1 };
const CAR_PARK: Space = Space { size: 48, storeys: 3 };

impl Space {
    /// Whole and half cells put points on walls, pinches and seams.
    fn point(self, rng: &mut Rng) -> DVec3 {
        let [x, z] = [(); 2].map(|()| rng.usize(..=2 * self.size) as f64 / 2.0);
        let storey = if self.storeys > 1 { rng.u8(..self.storeys) } else { 0 };
        DVec3::new(x, STOREY_HEIGHT * f64::from(storey), z)
    }

    /// A jump, a lift or a teleport, which may be dear, cheap or free.
    fn link(self, rng: &mut Rng) -> OffMeshLink {
        let [from, far] = [(); 2].map(|()| self.point(rng));
        let to = match rng.u8(..3) {
            0 => far,
            1 if far.y != from.y => from.with_y(far.y),
            _ => from + DVec3::new(rng.i8(-4..=4).into(), 0.0, 4.0),
        };
        let span = from.distance(to);
        let cost = [None, None, Some(0.0), Some(0.3 * span), Some(3.0 * span)][rng.usize(..5)];
        let area = if rng.u8(..5) == 0 { DOOR } else { Area::GROUND };
        OffMeshLink { from, to, two_way: rng.bool(), cost, area, user: rng.u64(..) }
    }
}

/// A mesh that is loaded from a world with its index, and the same one without.
fn twins(tiles: &[Tile], links: &[OffMeshLink]) -> [Mesh; 2] {
    assert!(tiles.iter().map(|tile| tile.polygons().len()).sum::<usize>() > 1_000);
    twins_of_any_size(tiles, links)
}

pub fn twins_of_any_size(tiles: &[Tile], links: &[OffMeshLink]) -> [Mesh; 2] {
    let file = write_world(tiles[0].settings(), tiles, links);
    let open = || World::from_bytes(file.clone()).unwrap();
    [open(), open().without_index()].map(|world| Mesh::load(&world).unwrap())
}

/// All of an answer that two meshes can agree on. Their handles differ.
#[derive(Debug, PartialEq)]
pub enum Answer {
    Path { points: Vec<DVec3>, links: Vec<u64>, corridor: Vec<Polygon> },
    NoPath(String),
}

impl Answer {
    /// Describes it briefly enough for a failure's message.
    pub fn without_corridor(&self) -> String {
        let Self::Path { points, links, .. } = self else { return format!("{self:?}") };
        format!("{:?} by {links:?}", Vec::from_iter(points.iter().map(DVec3::to_array)))
    }
}

pub fn answer(mesh: &Mesh, outcome: &Outcome) -> Answer {
    let Some(path) = outcome.path() else { return Answer::NoPath(format!("{outcome:?}")) };
    Answer::Path {
        points: path.points().to_vec(),
        links: path.crossings().iter().map(|it| it.user).collect(),
        corridor: path.corridor().iter().map(|&id| *mesh.polygon(id).unwrap().1).collect(),
    }
}

/// Asserts equal answers, and gives the expansions of the indexed mesh as a share of the other's.
fn compare_in(space: Space, meshes: &[Mesh; 2], seed: u64) -> f64 {
    let (mut rng, mut queries) = (Rng::with_seed(seed), [Query::new(), Query::new()]);
    let mut work = [0; 2];
    for _ in 0..120 {
        let [from, to] = [(); 2].map(|()| space.point(&mut rng));
        let [indexed, plain] = [0, 1].map(|i| {
            let answer = answer(&meshes[i], &queries[i].path(&meshes[i], from, to).unwrap());
            work[i] += queries[i].expansions();
            answer
        });
        assert!(indexed == plain, "seed {seed}: {from} to {to}");
    }
    work[0] as f64 / work[1] as f64
}

/// Compares two meshes of a yard, as [`compare_in`] does.
pub fn compare(meshes: &[Mesh; 2], seed: u64) -> f64 {
    compare_in(YARD, meshes, seed)
}

/// Asserts equal answers, and that the index cuts the expansions to less than `max_share`.
#[track_caller]
pub fn assert_saves(meshes: &[Mesh; 2], seed: u64, max_share: f64) {
    let share = compare(meshes, seed);
    assert!(share < max_share, "seed {seed}: the index leaves {share} of the expansions");
}

/// A level in two bakes, of which the second has more floor.
struct Level {
    space: Space,
    bakes: [Vec<Tile>; 2],
}

impl Level {
    /// Makes one random edit. Equal generators make the same one.
    fn edit(&self, mesh: &mut Mesh, is_indexed: bool, mut rng: Rng) {
        let (at, bake) = (self.space.point(&mut rng), &self.bakes[rng.usize(..2)]);
        let wall = Obstacle::rotated_box([at.x, at.z], [8.0 * rng.f64() + 0.5, 0.5], rng.f64());
        match rng.u8(..12) {
            0 => _ = mesh.add_obstacle(&wall.between(at.y - 1.0, at.y + 1.0)).unwrap(),
            1 => _ = mesh.add_obstacle(&wall.painting(DOOR)).unwrap(),
            2 => {
                // An obstacle beside a link's end pushes it aside.
                let ends = mesh.off_mesh_links().map(|it| it.1.from);
                let end = rng.choice(Vec::from_iter(ends)).unwrap_or(at);
                mesh.add_obstacle(&Obstacle::circle([end.x + 0.3, end.z], 0.4)).unwrap();
            }
            3 => {
                let id = rng.choice(Vec::from_iter(mesh.obstacles().map(|it| it.0)));
                id.into_iter().for_each(|id| mesh.remove_obstacle(id).unwrap());
            }
            4..=6 => {
                for _ in 0..rng.u8(1..4) {
                    mesh.add_off_mesh_link(&self.space.link(&mut rng)).unwrap();
                }
            }
            7 => {
                let id = rng.choice(Vec::from_iter(mesh.off_mesh_links().map(|it| it.0)));
                id.into_iter().for_each(|id| mesh.remove_off_mesh_link(id).unwrap());
            }
            8 => _ = mesh.remove_tile(bake[rng.usize(..bake.len())].coord()),
            9 | 10 => {
                let differing = bake.iter().filter(|&tile| mesh.tile(tile.coord()) != Some(tile));
                let some = Vec::from_iter(differing.filter(|_| rng.bool()).cloned());
                mesh.insert_tiles(some).unwrap();
            }
            _ if is_indexed => mesh.survey(),
            _ => {}
        }
    }

    /// Asks both meshes for one random path. The indexed one may answer in slices.
    fn ask(&self, meshes: &[Mesh; 2], queries: &mut [Query; 2], rng: &mut Rng, case: &str) {
        let filter = if rng.u8(..3) == 0 { Filter::new().excluding(DOOR) } else { Filter::new() };
        queries.iter_mut().for_each(|query| query.set_filter(&filter));
        let (from, count) = (self.space.point(rng), [1, 1, 1, 1, 2, 40][rng.usize(..6)]);
        let goals = Vec::from_iter((0..count).map(|_| self.space.point(rng)));
        let case = format!("{case}: {from} to {} of {count}", goals[0]);
        let mut options = PathOptions::default();
        let plain = queries[1].path_with(&meshes[1], from, goals.clone(), &options).unwrap();
        let mut expected = answer(&meshes[1], &plain);
        if let Some(cost) = plain.path().map(|it| it.cost()).filter(|_| rng.u8(..3) == 0) {
            options.limit = Some(cost * [0.99, 1.0, 1.01][rng.usize(..3)]);
            let limited = queries[1].path_with(&meshes[1], from, goals.clone(), &options).unwrap();
            expected = answer(&meshes[1], &limited);
        }
        let slice = [7, 100, usize::MAX][rng.usize(..3)];
        queries[0].begin(&meshes[0], from, goals, &options).unwrap();
        let found = loop {
            if let Some(outcome) = queries[0].resume(&meshes[0], slice).unwrap() {
                break answer(&meshes[0], &outcome);
            }
        };
        assert_eq!(found, expected, "{case}, within {:?}", options.limit);
    }

    /// Edits a mesh and a clone of it, and asks both with one query. Gives the indexed mesh.
    fn play(&self, seed: u64, queries: &mut [Query; 2]) -> Mesh {
        let mut rng = Rng::with_seed(seed);
        let baked = Vec::from_iter((0..seed % 2 * 6).map(|_| self.space.link(&mut rng)));
        let first = twins(&self.bakes[0], &baked);
        let mut branches = [first.clone(), first];
        for step in 0..16 {
            if rng.u8(..6) == 0 {
                branches[1] = branches[0].clone();
            }
            let ([indexed, plain], edit) =
                (&mut branches[usize::from(rng.u8(..3) == 0)], rng.fork());
            self.edit(indexed, true, edit.clone());
            self.edit(plain, false, edit);
            for _ in 0..12 {
                let meshes = &branches[rng.usize(..2)];
                self.ask(meshes, queries, &mut rng, &format!("seed {seed}, step {step}"));
            }
        }
        let [[indexed, _], _] = branches;
        indexed
    }
}

/// Asserts that a path on foot is as long as the oracle's, and that one with links is no dearer.
fn assert_shortest(mesh: &Mesh, seed: u64) {
    let (floor, mut rng, mut query) = (Floor::of(mesh), Rng::with_seed(seed), Query::new());
    let graph = VisibilityGraph::new(&floor);
    for _ in 0..20 {
        let [a, b] = [(); 2].map(|()| point_on(&floor, mesh.settings(), &mut rng));
        let on_foot = graph.shortest(&floor, a, b).unwrap_or(f64::INFINITY);
        let outcome = query.path(mesh, position(mesh, a), position(mesh, b)).unwrap();
        let is_right = outcome.path().map_or(on_foot.is_infinite(), |path| {
            let excess = mesh.settings().length_to_fine(path.cost()) - on_foot;
            excess < 1e-4 && (excess > -1e-4 || !path.crossings().is_empty())
        });
        assert!(is_right, "seed {seed}: {outcome:?} for {on_foot}");
    }
}

#[test]
fn no_run_of_edits_makes_it_change_an_answer() {
    // Small tiles give this yard many polygons, with few enough corners for the oracle.
    let sparse = |breached| yard(4.0, breached, |x, z| (x * x + 31 * z * z + x * z) % 311 == 7);
    let level =
        |space, bake: &dyn Fn(bool) -> Vec<Tile>| Level { space, bakes: [false, true].map(bake) };
    let levels = [
        level(YARD, &sparse),
        level(YARD, &|breached| tiles(0, breached)),
        level(YARD, &|breached| tiles(1, breached)),
        level(CAR_PARK, &car_park),
    ];
    let mut queries = [Query::new(), Query::new()];
    for (number, level) in (0..).zip(&levels) {
        for seed in (0..2 * soak()).map(|run| 1_000 * number + run) {
            let mesh = level.play(seed, &mut queries);
            if number == 0 {
                assert_shortest(&mesh, seed);
            }
        }
    }
}

const COURT: Space = Space { size: 24, storeys: 1 };
const TERRACES: Space = Space { size: 24, storeys: 2 };

/// A small grid. Scattered posts make pinches, and regular ones make paths of equal length.
pub fn court(seed: u64, breached: bool) -> Vec<Tile> {
    let (size, mut rng) = (COURT.size, Rng::with_seed(seed));
    let posts = Vec::from_iter((0..size * size).map(|_| rng.u8(..9) == 0));
    let is_floor = |x: usize, z: usize| {
        let is_post = if seed % 3 == 1 { x % 4 + z % 4 == 0 } else { posts[z * size + x] };
        !is_post && (z != 12 || x < 2 || x > size - 3 || (breached && x == 11))
    };
    let tile_size = [6.0, 8.0, 30.0][seed as usize / 3 % 3];
    bake_tiles(Grid::new(size, size, is_floor).unwrap(), &tiles_of(tile_size)).1
}

/// Strips of floor that are a step apart in height, with pillars at the steps, under a gallery.
fn terraces(seed: u64, breached: bool) -> Vec<Tile> {
    let (mut soup, mut rng) = (Soup::default(), Rng::with_seed(seed));
    for strip in 0..4 {
        let x = 6.0 * f64::from(strip);
        soup = soup.floor([x, x + 6.0], [0.0, 24.0], 0.25 * f64::from(strip % 2));
        for _ in 0..4 {
            let [x, z] = [x + 0.25 * f64::from(rng.i8(-6..4)), 2.0 + 19.0 * rng.f64()];
            soup = soup.block([x, x + 0.8], [z, z + 0.8], [0.0, 2.5]);
        }
    }
    soup = soup.block([if breached { 8.0 } else { 4.0 }, 20.0], [12.0, 12.5], [0.0, 2.5]);
    soup = soup.floor([0.0, 4.0], [-3.0, 0.0], 0.0);
    soup = soup.ramp([4.0, 16.0], [-3.0, 0.0], [0.0, STOREY_HEIGHT]);
    bake_tiles(soup.floor([16.0, 22.0], [-3.0, 18.0], STOREY_HEIGHT).level(), &tiles_of(6.0)).1
}

#[test]
fn a_small_mesh_looks_its_paths_up_and_no_edit_makes_that_show() {
    let mut queries = [Query::new(), Query::new()];
    let (mut paths, mut looked_up) = (0, 0);
    for seed in 0..12 * soak() {
        let level = match seed % 4 {
            3 => Level { space: TERRACES, bakes: [false, true].map(|it| terraces(seed, it)) },
            _ => Level { space: COURT, bakes: [false, true].map(|it| court(seed, it)) },
        };
        let (mut meshes, mut rng) = (twins_of_any_size(&level.bakes[0], &[]), Rng::with_seed(seed));
        if level.space.storeys == 1 {
            assert_shortest(&meshes[0], seed);
        }
        queries.iter_mut().for_each(|query| query.set_filter(&Filter::new()));
        for _ in 0..400 {
            // Ends on the lattice line up with corners, and the others lie inside a polygon.
            let jitter = f64::from(rng.u8(..2));
            let [from, to] = [(); 2].map(|()| {
                level.space.point(&mut rng) + jitter * DVec3::new(rng.f64(), 0.0, rng.f64())
            });
            let [indexed, plain] =
                [0, 1].map(|i| answer(&meshes[i], &queries[i].path(&meshes[i], from, to).unwrap()));
            assert_eq!(indexed, plain, "seed {seed}: {from} to {to}");
            if let Answer::Path { points, .. } = indexed
                && points.len() > 2
            {
                paths += 1;
                looked_up += usize::from(queries[0].expansions() == points.len() - 1);
            }
        }
        for step in 0..10 {
            let edit = rng.fork();
            for (mesh, is_indexed) in meshes.iter_mut().zip([true, false]) {
                level.edit(mesh, is_indexed, edit.clone());
                // A link puts the table out of use, so it stays for only one step in three.
                let links = mesh.off_mesh_links().map(|it| it.0).filter(|_| step % 3 > 0);
                for id in Vec::from_iter(links) {
                    mesh.remove_off_mesh_link(id).unwrap();
                }
            }
            for _ in 0..60 {
                level.ask(&meshes, &mut queries, &mut rng, &format!("seed {seed}, step {step}"));
            }
        }
    }
    assert!(3 * looked_up > paths, "{looked_up} of {paths} paths took no search");
}

#[test]
fn a_corridor_that_is_read_late_is_that_of_the_mesh_which_was_searched() {
    let (tiles, from, to) = (court(0, false), [11.3, 0.0, 2.6], [12.4, 0.0, 21.7]);
    let (mut mesh, mut query) =
        (Mesh::from_tiles(tiles[0].settings(), tiles.clone()).unwrap(), Query::new());
    let kept = query.path(&mesh, from, to).unwrap().path().unwrap().clone();
    assert!(kept.points().len() > 2 && mesh.holds(&kept));

    let path = query.path(&mesh, from, to).unwrap().path().unwrap();
    let corner = path.points()[1];
    mesh.add_obstacle(&Obstacle::circle([corner.x, corner.z], 1.0)).unwrap();
    assert!(!mesh.holds(path));
    assert_eq!(path, &kept);

    // Taking the obstacle away gives the tile its floor back, but not its handles.
    let obstacle = mesh.obstacles().next().unwrap().0;
    mesh.remove_obstacle(obstacle).unwrap();
    assert!(mesh.holds(query.path(&mesh, from, to).unwrap().path().unwrap()));

    mesh.survey();
    let kept = query.path(&mesh, from, to).unwrap().path().unwrap().clone();
    assert!(mesh.holds(&kept));
    let path = query.path(&mesh, from, to).unwrap().path().unwrap();
    drop(mesh);
    assert_eq!(path.corridor(), kept.corridor());
}

#[test]
fn the_two_ends_of_a_lift_are_told_apart() {
    let mut meshes = twins(&car_park(false), &[]);
    assert!(compare_in(CAR_PARK, &meshes, 0) < 0.9);
    for mesh in &mut meshes {
        for [x, z] in [[46.5, 1.0], [1.0, 30.0]] {
            let lift = OffMeshLink::new([x, 0.0, z], [x, 2.0 * STOREY_HEIGHT, z]);
            mesh.add_off_mesh_link(&OffMeshLink { two_way: true, ..lift }).unwrap();
        }
    }
    compare_in(CAR_PARK, &meshes, 1);
}

#[test]
fn the_tiles_of_another_world_leave_nothing_of_the_old_index() {
    let (mut meshes, other) = (twins(&tiles(0, false), &[]), twins(&tiles(2, true), &[]));
    for (mesh, other) in meshes.iter_mut().zip(&other) {
        mesh.insert_tiles(other.tiles().cloned()).unwrap();
    }
    assert_saves(&meshes, 0, 0.9);
}

#[test]
fn it_saves_expansions_and_outlasts_obstacles_and_unloading() {
    // It saves far less among regular posts than among scattered ones.
    assert_saves(&twins(&tiles(1, false), &[]), 1, 0.99);
    let tiles = tiles(4, false);
    let mut meshes = twins(&tiles, &[]);
    assert_saves(&meshes, 4, 0.9);
    for mesh in &mut meshes {
        let mut rng = Rng::with_seed(4);
        for _ in 0..20 {
            let centre = [rng.f64() * 120.0, rng.f64() * 120.0];
            mesh.add_obstacle(&Obstacle::rotated_box(centre, [3.0, 0.5], rng.f64())).unwrap();
        }
        mesh.remove_tile([5, 2].into()).unwrap();
    }
    assert_saves(&meshes, 4, 0.98);
}

#[test]
fn it_allows_for_new_floor_and_a_survey_measures_that() {
    let mut meshes = twins(&tiles(6, false), &[]);
    for mesh in &mut meshes {
        mesh.add_obstacle(&Obstacle::circle([20.0, 20.0], 2.0)).unwrap();
        mesh.insert_tiles(tiles(6, true)).unwrap();
    }
    compare(&meshes, 6);
    meshes[0].survey();
    assert_saves(&meshes, 6, 0.7);
}

/// The expansions of paths across a yard, each to the nearest of some goals by its far side. The
/// first few do not count, because they add the ends of links to the corner graph.
fn work(mesh: &Mesh, goals: usize) -> f64 {
    let (mut query, mut total) = (Query::new(), 0);
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let mut by_side = |z: f64| DVec3::new(120.0 * rng.f64(), 0.0, z + 8.0 * rng.f64());
        let (from, goals) = (by_side(0.0), Vec::from_iter((0..goals).map(|_| by_side(112.0))));
        query.path_with(mesh, from, goals, &PathOptions::default()).unwrap();
        total += if seed < 10 { 0 } else { query.expansions() };
    }
    total as f64
}

#[test]
fn no_goal_link_or_new_tile_is_a_cliff_in_work() {
    let [mesh, _] = twins(&tiles(0, false), &[]);
    let [mut linked, mut teleports, mut rebaked] = [(); 3].map(|()| mesh.clone());
    // Neither the link nor the tile shortens the paths much, which would hide what they cost.
    linked.add_off_mesh_link(&OffMeshLink::new([110.5, 0.0, 28.5], [110.5, 0.0, 32.5])).unwrap();
    let mut rng = Rng::with_seed(0);
    for _ in 0..100 {
        let from = YARD.point(&mut rng);
        let link = OffMeshLink::new(from, from + DVec3::new(3.0, 0.0, 0.0));
        teleports.add_off_mesh_link(&OffMeshLink { cost: Some(1.0), ..link }).unwrap();
    }
    let other_posts = tiles(2, false).into_iter().find(|tile| tile.coord() == [6, 6].into());
    rebaked.insert_tile(other_posts.unwrap()).unwrap();

    let plain = work(&mesh, 1);
    let cases = [
        ("a 33rd goal", work(&mesh, 33) / work(&mesh, 32), 1.1),
        ("one link", work(&linked, 1) / plain, 1.5),
        ("100 cheap links", work(&teleports, 1) / plain, 2.0),
        // Every path could cross this tile, so they all have the landmarks alone.
        ("a re-baked tile", work(&rebaked, 1) / plain, 7.0),
    ];
    assert!(cases.iter().all(|(_, growth, most)| growth < most), "{cases:?}");
}

#[test]
fn work_on_open_ground_grows_no_faster_than_the_polygons() {
    let [small, large] = [140, 420].map(|size: usize| {
        let is_floor = |x: usize, z: usize| x != size / 2 || z > size * 9 / 10;
        let mesh = bake_mesh(Grid::new(size, size, is_floor).unwrap(), &tiles_of(4.0));
        let ([from, to], mut query) =
            ([0.1, 0.9].map(|x| [x * size as f64, 0.0, 9.3]), Query::new());
        assert!(query.path(&mesh, from, to).unwrap().path().is_some());
        let polygons: usize = mesh.tiles().map(|tile| tile.polygons().len()).sum();
        query.expansions() as f64 / polygons as f64
    });
    assert!(large <= small, "{small} and {large} expansions for each polygon");
}

#[test]
fn a_baked_link_may_snap_across_a_wall_when_its_tile_loses_all_floor() {
    let is_floor = |x: usize, z: usize| x % 3 + z % 3 != 0 && (z != 10 || x > SIZE - 5);
    let options = BakeOptions { radius: Some(0.5), ..tiles_of(10.0) };
    let (settings, tiles) = bake_tiles(Grid::new(SIZE, SIZE, is_floor).unwrap(), &options);
    let link = OffMeshLink::new([53.0, 0.0, 5.0], [62.0, 0.0, 10.3]);
    let mut meshes = twins(&tiles, &[link]);
    for mesh in &mut meshes {
        mesh.insert_tile(Tile::empty(&settings, [6, 0].into())).unwrap();
    }
    let mut query = Query::new();
    for x in (2..SIZE).step_by(9) {
        let (from, to) = ([x.min(56) as f64, 0.0, 2.0], [(SIZE - x) as f64, 0.0, 41.0]);
        let [indexed, plain] =
            meshes.each_ref().map(|mesh| answer(mesh, &query.path(mesh, from, to).unwrap()));
        assert!(matches!(&plain, Answer::Path { links, .. } if links.len() == 1));
        assert!(indexed == plain, "{from:?} to {to:?}");
    }
}
