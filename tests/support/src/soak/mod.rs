//! Random edits and queries on one mesh, for as long as asked. A broken invariant is a panic.
//!
//! `benches/scale` runs this module too, so it uses nothing of the test suites.

mod doors;
mod edits;
mod queries;
mod record;

use std::collections::VecDeque;

use fastrand::Rng;
use navtile::{DVec3, Mesh, Query, Snapshot, TileCoord, World};

use record::Record;

type Operation = fn(&mut Soak);

/// Each kind of operation, and how many of a thousand are of that kind.
const MIX: [(Operation, u32); 14] = [
    (|soak| soak.edit_obstacle(), 110),
    (|soak| soak.edit_in_batch(), 6),
    (|soak| soak.edit_link(), 30),
    (|soak| soak.edit_door(), 15),
    (|soak| soak.switch(), 25),
    (|soak| soak.rebake(), 8),
    (|soak| soak.save_or_restore(), 2),
    (|soak| soak.stream(), 60),
    (|soak| soak.take_snapshot(), 10),
    (|soak| soak.near_path(), 130),
    (|soak| soak.far_path(), 2),
    (|soak| soak.ray(), 202),
    (|soak| soak.slide(), 205),
    (|soak| soak.nearest(), 195),
];

/// What has happened so far, to show that the operations were not idle.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub tiles_rebuilt: usize,
    pub paths_found: usize,
    pub links_taken: usize,
    pub walls_met: usize,
    pub rebakes: usize,
    pub restores: usize,
}

/// A mesh, beside a plain record of what it should hold.
pub struct Soak<'a> {
    world: &'a World,
    mesh: Mesh,
    first_digest: u64,
    coords: Vec<TileCoord>,
    /// Points on the floor as it was baked.
    spots: Vec<DVec3>,
    record: Record,
    /// The bytes of a save that has yet to be restored, and the record as it was then.
    save: Option<(Vec<u8>, Record)>,
    /// The latest of the user's numbers that edits have been given.
    serial: u64,
    unloaded: Vec<TileCoord>,
    /// Each with two ends, and the path that it gave between them when it was taken.
    snapshots: VecDeque<(Snapshot, [DVec3; 2], Vec<DVec3>)>,
    /// The mesh at the latest check, and its digest then.
    checked: Option<(Snapshot, u64)>,
    query: Query,
    rng: Rng,
    pub tally: Tally,
}

impl<'a> Soak<'a> {
    pub fn new(world: &'a World, seed: u64) -> Self {
        let mesh = Mesh::load(world).unwrap();
        let (mut query, mut rng) = (Query::new(), Rng::with_seed(seed));
        let coords = Vec::from_iter(world.coords());
        let mut spot = || query.random_point(&mesh, || rng.f64()).unwrap().unwrap().position();
        let spots = (0..32 * coords.len()).map(|_| spot()).collect();
        let (record, unloaded, snapshots, checked, tally) = Default::default();
        let first_digest = mesh.digest();
        Self {
            world,
            mesh,
            first_digest,
            coords,
            spots,
            record,
            save: None,
            serial: 1 << 32,
            unloaded,
            snapshots,
            checked,
            query,
            rng,
            tally,
        }
    }

    /// Does so many operations, and then holds the mesh against one made from scratch.
    pub fn run(&mut self, operations: usize) {
        for _ in 0..operations {
            let mut lot = self.rng.u32(..1000);
            let chosen = MIX
                .iter()
                .find(|(_, share)| lot.checked_sub(*share).map(|rest| lot = rest).is_none());
            chosen.expect("the shares add up to a thousand").0(self);
        }
        self.check();
    }

    /// Reads every tile afresh. The corner graph keeps the tiles that it was built on, so the mesh
    /// then holds two copies of each, as it does after any long run.
    pub fn reload(&mut self) {
        for &coord in &self.coords {
            self.mesh.remove_tile(coord);
            load(self.world, &mut self.mesh, coord);
        }
        self.mesh.shrink();
    }

    /// Takes back every edit, expects the first digest, and frees all working memory.
    pub fn undo(&mut self) {
        assert_ne!(self.mesh.digest(), self.first_digest, "there is nothing to undo");
        std::mem::take(&mut self.record).undo(&mut self.mesh);
        self.save = None;
        self.unloaded.drain(..).for_each(|coord| load(self.world, &mut self.mesh, coord));
        self.check();
        assert_eq!(self.mesh.digest(), self.first_digest);
        (self.snapshots, self.checked, self.query) = Default::default();
        self.mesh.shrink();
    }

    fn check(&mut self) {
        self.mesh.validate().unwrap();
        let (fresh, digest) = (self.fresh(), self.mesh.digest());
        assert_eq!(digest, fresh.digest());
        assert_eq!(self.mesh.island_count(), fresh.island_count());
        assert_eq!(self.mesh.obstacles().count(), self.record.obstacles.len());
        assert!(self.mesh.edits_to_bytes() == fresh.edits_to_bytes(), "the saves differ");
        for _ in 0..10 {
            let from = self.spot();
            let ends = [from, self.floor_near(from)];
            let [here, there] = [&self.mesh, &fresh].map(|it| way(&mut self.query, it, ends));
            assert_eq!(here, there, "{ends:?}");
        }
        if let Some((earlier, digest)) = self.checked.replace((self.mesh.snapshot(), digest)) {
            assert_eq!(earlier.digest(), digest, "a snapshot changed");
        }
    }

    /// The same state, reached with the edits first, so that each tile is carved just once.
    fn fresh(&self) -> Mesh {
        let mut record = self.record.clone();
        let mut mesh = record.make(self.world);
        for &coord in self.coords.iter().filter(|coord| !self.unloaded.contains(coord)) {
            load(self.world, &mut mesh, coord);
        }
        for (old, new) in self.record.links.iter().zip(record.links) {
            assert_eq!(
                self.mesh.off_mesh_state(old.id),
                mesh.off_mesh_state(new.id),
                "{:?}",
                old.item
            );
        }
        mesh
    }

    /// A few snapshots are out at most times, so that edits copy their pages, and none at others.
    fn take_snapshot(&mut self) {
        if self.rng.usize(..4) < self.snapshots.len() {
            for (snapshot, ends, then) in self.snapshots.drain(..) {
                assert_eq!(way(&mut self.query, &snapshot, ends), then, "{ends:?}");
            }
        } else {
            let from = self.spot();
            let ends = [from, self.floor_near(from)];
            let now = way(&mut self.query, &self.mesh, ends);
            self.snapshots.push_back((self.mesh.snapshot(), ends, now));
        }
    }

    /// A user's number that no other edit has, nor any link of the world.
    fn serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }

    fn spot(&mut self) -> DVec3 {
        self.spots[self.rng.usize(..self.spots.len())]
    }

    /// A length of up to so many tiles.
    fn length(&mut self, tiles: f64) -> f64 {
        self.rng.f64() * tiles * self.world.settings().tile_size()
    }

    /// A position up to so many tiles from `centre` along each axis of the plan.
    fn near(&mut self, centre: DVec3, tiles: f64) -> DVec3 {
        let [x, z] = [(); 2].map(|()| self.length(tiles) - self.length(tiles));
        centre + DVec3::new(x, 0.0, z)
    }

    /// A point of the mesh within two tiles or so, which is often on a wall, or else `centre`.
    fn floor_near(&mut self, centre: DVec3) -> DVec3 {
        let (wanted, range) = (self.near(centre, 1.5), self.world.settings().tile_size() / 2.0);
        self.mesh.nearest(wanted, range).unwrap().map_or(centre, |found| found.position())
    }
}

fn load(world: &World, mesh: &mut Mesh, coord: TileCoord) {
    mesh.insert_tile(world.read_tile(coord).unwrap().unwrap()).unwrap();
}

/// The points of the path between two ends that are near each other, if there is a short one.
fn way(query: &mut Query, mesh: &Snapshot, [from, to]: [DVec3; 2]) -> Vec<DVec3> {
    let outcome = query.path_with(mesh, from, [to], &queries::short(mesh)).unwrap();
    outcome.path().map_or(Vec::new(), |path| path.points().to_vec())
}
