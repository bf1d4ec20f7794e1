//! Asks a mesh with an index and its twin without one the same questions, as both are edited alike.

use fastrand::Rng;
use navtile::{
    DVec3, Filter, Mesh, Obstacle, OffMeshLink, Outcome, PathOptions, Polygon, Query, Tile, World,
};
use navtile_testing::bake::write_world;
use navtile_testing::oracle::Floor;
use navtile_testing::oracle::visibility::VisibilityGraph;
use navtile_testing::scene::{point_on, position};

use super::scenes::{Space, YARD};
use crate::stage::DOOR;

/// A mesh that is loaded from a world with its index, and the same one without.
pub fn twins(tiles: &[Tile], links: &[OffMeshLink]) -> [Mesh; 2] {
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
pub fn compare_in(space: Space, meshes: &[Mesh; 2], seed: u64) -> f64 {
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
pub struct Level {
    pub space: Space,
    pub bakes: [Vec<Tile>; 2],
}

impl Level {
    /// Makes one random edit. Equal generators make the same one.
    pub fn edit(&self, mesh: &mut Mesh, is_indexed: bool, mut rng: Rng) {
        let (at, bake) = (self.space.point(&mut rng), &self.bakes[rng.usize(..2)]);
        let wall = Obstacle::rotated_box([at.x, at.z], [8.0 * rng.f64() + 0.5, 0.5], rng.f64());
        match rng.u8(..13) {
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
            11 if is_indexed => mesh.survey(),
            11 => {}
            _ => {
                // A link comes, and an obstacle, before the survey of a clone has begun.
                let mut clone = mesh.clone();
                mesh.add_off_mesh_link(&self.space.link(&mut rng)).unwrap();
                mesh.add_obstacle(&wall.between(at.y - 1.0, at.y + 1.0)).unwrap();
                if is_indexed {
                    clone.survey();
                    assert!(mesh.adopt_index(&clone));
                }
            }
        }
    }

    /// Asks both meshes for one random path. The indexed one may answer in slices.
    pub fn ask(&self, meshes: &[Mesh; 2], queries: &mut [Query; 2], rng: &mut Rng, case: &str) {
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
    pub fn play(&self, seed: u64, queries: &mut [Query; 2]) -> Mesh {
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
pub fn assert_shortest(mesh: &Mesh, seed: u64) {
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
