//! The order of edits and loads never shows in a tile's bytes or in a path.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use navtile::{DVec2, Mesh, MeshError, Obstacle, ObstacleId, Tile, TileCoord};
use navtile_testing::oracle::{Convex, Floor};
use navtile_testing::scene::*;

/// A mesh under random edits, beside a plain record of what it should hold.
struct Run<'a> {
    scene: &'a Scene,
    mesh: Mesh,
    obstacles: Vec<(ObstacleId, Obstacle)>,
    loaded: BTreeSet<TileCoord>,
    rng: Rng,
}

/// Adds, moves or removes an obstacle. A mesh and a batch have these methods but share no trait.
macro_rules! edit_obstacle {
    ($target:expr, $run:expr) => {{
        let obstacle = $run.scene.shape(&mut $run.rng).obstacle();
        let chosen = $run.rng.choice(0..$run.obstacles.len());
        match (chosen, $run.rng.u8(..4)) {
            (Some(index), 0) => $target.remove_obstacle($run.obstacles.swap_remove(index).0),
            (Some(index), 1) => {
                $run.obstacles[index].1 = obstacle;
                $target.move_obstacle($run.obstacles[index].0, &$run.obstacles[index].1)
            }
            _ => $target.add_obstacle(&obstacle).map(|id| $run.obstacles.push((id, obstacle))),
        }
    }};
}

impl Run<'_> {
    fn step(&mut self) -> Result<(), MeshError> {
        let before: BTreeMap<_, _> = self.mesh.tiles().map(|t| (t.coord(), t.clone())).collect();
        match self.rng.u8(..6) {
            0 | 1 => {
                self.stream();
                return Ok(());
            }
            2 => self.mesh.batch(|batch| {
                (0..self.rng.u8(..6)).try_for_each(|_| edit_obstacle!(batch, self))
            })?,
            _ => edit_obstacle!(self.mesh, self)?,
        }
        let rebuilt = self.mesh.rebuilt();
        assert!(rebuilt.is_sorted_by(|a, b| a < b), "{rebuilt:?}");
        assert!(rebuilt.iter().all(|coord| self.loaded.contains(coord)), "{rebuilt:?}");
        for tile in self.mesh.tiles().filter(|tile| !rebuilt.contains(&tile.coord())) {
            assert_eq!(tile, &before[&tile.coord()], "a tile changed without being named");
        }
        Ok(())
    }

    /// Loads, replaces or unloads a tile.
    fn stream(&mut self) {
        let coords: Vec<TileCoord> = self.scene.world.coords().collect();
        let coord = self.rng.choice(coords).unwrap();
        if self.rng.bool() {
            self.scene.load(&mut self.mesh, coord);
            self.loaded.insert(coord);
        } else {
            let baked = self.scene.world.read_tile(coord).unwrap();
            let expected = baked.filter(|_| self.loaded.remove(&coord));
            assert_eq!(self.mesh.remove_tile(coord).as_deref(), expected.as_ref());
        }
    }

    /// The same state, reached with the obstacles first, so that each tile is carved just once.
    fn fresh(&mut self) -> Mesh {
        let mut mesh = Mesh::for_world(&self.scene.world);
        self.rng.shuffle(&mut self.obstacles);
        for (_, obstacle) in &self.obstacles {
            mesh.add_obstacle(obstacle).unwrap();
        }
        for &coord in &self.loaded {
            self.scene.load(&mut mesh, coord);
        }
        mesh
    }
}

/// Asserts the same outcomes, points and corridors between random ends.
fn assert_same_paths(a: &Mesh, b: &Mesh, rng: &mut Rng, scene: &str) {
    let floor = Floor::of(a);
    for _ in 0..if floor.polygons.is_empty() { 0 } else { 25 } {
        let [from, to] = [(); 2].map(|()| position(a, point_on(&floor, a.settings(), rng)));
        let answer = |mesh: &Mesh| {
            let (verdict, path) = ask(mesh, from, to);
            let details = path.map(|path| {
                let corridor = path.corridor().iter().map(|&id| Convex::of(mesh, id).0);
                (path.points().to_vec(), path.length(), corridor.collect::<Vec<_>>())
            });
            (verdict, details)
        };
        assert_eq!(answer(a), answer(b), "{scene}: {from} to {to}");
    }
}

#[test]
fn any_edit_sequence_gives_the_bytes_of_a_fresh_mesh() {
    for seed in 0..100 {
        let mut rng = Rng::with_seed(seed);
        let scene = Scene::any(&mut rng);
        let loaded = scene.world.coords().collect();
        let mut run = Run { scene: &scene, mesh: scene.mesh(), obstacles: Vec::new(), loaded, rng };
        for step in 0..30 {
            run.step().unwrap();
            let (fresh, name) = (run.fresh(), format!("seed {seed}, step {step}"));
            assert_same_bytes(&run.mesh, &fresh, &name);
            // Islands may be relabelled lazily, so some edits must pile up unobserved.
            if run.rng.u8(..4) == 0 {
                run.mesh.validate().unwrap_or_else(|error| panic!("{name}: {error}"));
                assert_eq!(run.mesh.island_count(), fresh.island_count(), "{name}");
            }
        }
        let (fresh, name) = (run.fresh(), format!("seed {seed}"));
        assert_same_paths(&run.mesh, &fresh, &mut run.rng, &name);
        run.mesh.tiles().try_for_each(Tile::verify).unwrap();
        for (id, _) in std::mem::take(&mut run.obstacles) {
            run.mesh.remove_obstacle(id).unwrap();
        }
        let baked = run.fresh();
        assert_same_bytes(&run.mesh, &baked, &name);
    }
}

#[test]
fn any_load_order_gives_the_same_paths() {
    for seed in 0..120 {
        let mut rng = Rng::with_seed(seed);
        // Grids are full of equally short paths, between which the order must not choose.
        let on_grid = seed % 2 == 0;
        let scene = if on_grid {
            Scene::grid(&random_grid(&mut rng), rng.u8(1..5), 0.0)
        } else {
            Scene::any(&mut rng)
        };
        let (mut in_order, mut shuffled) = (scene.mesh(), Mesh::for_world(&scene.world));
        if !on_grid {
            scene.scatter(&mut shuffled, 8, &mut rng.clone());
            scene.scatter(&mut in_order, 8, &mut rng);
        }
        let mut coords: Vec<TileCoord> = scene.world.coords().collect();
        rng.shuffle(&mut coords);
        coords.iter().for_each(|&coord| scene.load(&mut shuffled, coord));
        coords = scene.unload_some(&mut shuffled, &mut rng);
        coords.iter().rev().for_each(|&coord| scene.load(&mut shuffled, coord));
        assert_same_bytes(&shuffled, &in_order, &format!("seed {seed}"));
        assert_same_paths(&shuffled, &in_order, &mut rng, &format!("seed {seed}"));
    }
}

#[test]
fn a_clone_does_not_see_later_edits() {
    for seed in 0..20 {
        let mut rng = Rng::with_seed(seed);
        let scene = Scene::any(&mut rng);
        let (mut mesh, mut twin) = (scene.mesh(), scene.mesh());
        scene.scatter(&mut twin, 5, &mut rng.clone());
        scene.scatter(&mut mesh, 5, &mut rng);
        let (mut clone, name) = (mesh.clone(), format!("seed {seed}"));
        scene.scatter(&mut mesh, 5, &mut rng);
        scene.unload_some(&mut mesh, &mut rng);
        assert_same_paths(&clone, &twin, &mut rng, &name);
        scene.scatter(&mut twin, 5, &mut rng.clone());
        scene.scatter(&mut clone, 5, &mut rng);
        assert_same_bytes(&clone, &twin, &name);
    }
}

#[test]
fn a_thousand_rotated_boxes_give_one_mesh_singly_or_in_batches() {
    let mut rng = Rng::with_seed(7);
    let mut random_box = || {
        let centre = DVec2::new(rng.f64(), rng.f64()) * 1920.0 - 960.0;
        Obstacle::rotated_box(
            centre,
            DVec2::new(rng.f64(), rng.f64()) * 25.0 + 2.0,
            rng.f64() * 7.0,
        )
    };
    let boxes: Vec<Obstacle> = (0..1000).map(|_| random_box()).collect();
    let open = open_floor(&lattice(240, 3.0), -4..4);
    let mut singly = open.clone();
    for obstacle in boxes.iter().rev() {
        singly.add_obstacle(obstacle).unwrap();
    }
    assert!(singly.stats().area < 0.8 * open.stats().area);
    singly.validate().unwrap();
    for size in [64, 1000] {
        let mut mesh = open.clone();
        for some in boxes.chunks(size) {
            mesh.batch(|batch| some.iter().try_for_each(|o| batch.add_obstacle(o).map(drop)))
                .unwrap();
        }
        assert_same_bytes(&mesh, &singly, &format!("batches of {size}"));
    }
}
