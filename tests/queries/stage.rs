//! Seeded meshes with painted areas and a filter, beside the floor that the filter leaves.

use fastrand::Rng;
use navtile::{Area, DVec3, Filter, Fine, Heights, Mesh, PolygonId, Query, Snapshot, TileCoord};
use navtile_testing::oracle::{Convex, Floor};
use navtile_testing::scene::{Scene, lattice, point_on, position, tile};

pub const DOOR: Area = Area(200);

/// By how much `NAVTILE_SOAK` multiplies the number of seeds.
pub fn soak() -> u64 {
    std::env::var("NAVTILE_SOAK").map_or(1, |text| text.parse().unwrap())
}

pub struct Stage {
    pub seed: u64,
    pub rng: Rng,
    pub scene: Scene,
    pub mesh: Mesh,
    pub unloaded: Vec<TileCoord>,
    pub query: Query,
    pub floor: Floor,
    /// Of the floor's polygons.
    pub ids: Vec<PolygonId>,
}

impl Stage {
    /// Areas 1 to 4 are painted here and there, and half of the stages shut [`DOOR`].
    pub fn all(count: u64) -> impl Iterator<Item = Self> {
        (0..count * soak()).map(Self::new).filter(|stage| !stage.ids.is_empty())
    }

    fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let scene = Scene::any(&mut rng);
        let (mut mesh, mut query) = (scene.mesh(), Query::new());
        scene.scatter(&mut mesh, 4, &mut rng);
        for _ in 0..rng.usize(2..9) {
            let area = if rng.u8(..3) == 0 { DOOR } else { Area(rng.u8(1..5)) };
            mesh.add_obstacle(&scene.shape(&mut rng).obstacle().painting(area)).unwrap();
        }
        let unloaded =
            if seed.is_multiple_of(3) { scene.unload_some(&mut mesh, &mut rng) } else { vec![] };
        if seed.is_multiple_of(2) {
            query.set_filter(&Filter::new().excluding(DOOR));
        }
        let (floor, ids) = allowed_floor(&mesh, query.filter());
        Self { seed, rng, scene, mesh, unloaded, query, floor, ids }
    }

    /// Lists the floor again after an edit, and tells whether any is left.
    pub fn list_floor(&mut self) -> bool {
        (self.floor, self.ids) = allowed_floor(&self.mesh, self.query.filter());
        !self.ids.is_empty()
    }

    pub fn point(&mut self) -> (Fine, DVec3) {
        let point = point_on(&self.floor, self.mesh.settings(), &mut self.rng);
        (point, position(&self.mesh, point))
    }

    /// From world units to sub-steps.
    pub fn fine(&self, length: f64) -> f64 {
        self.mesh.settings().length_to_fine(length)
    }

    /// Gives areas 1 to 4 costs from 1 to 10, and on some stages the ground too.
    pub fn set_costs(&mut self) {
        let mut filter = self.query.filter().clone();
        for area in u8::from(self.seed % 4 != 1)..5 {
            filter = filter.costing(Area(area), self.rng.u8(1..=10).into()).unwrap();
        }
        self.query.set_filter(&filter);
    }
}

fn allowed_floor(mesh: &Snapshot, filter: &Filter) -> (Floor, Vec<PolygonId>) {
    let ids = Vec::from_iter(polygons(mesh).filter(|&id| filter.allows(area(mesh, id))));
    (Floor::new(ids.iter().map(|&id| Convex::of(mesh, id)).collect()), ids)
}

pub fn polygons(mesh: &Snapshot) -> impl Iterator<Item = PolygonId> {
    mesh.tiles().flat_map(|tile| mesh.polygon_ids(tile.coord()))
}

pub fn area(mesh: &Snapshot, id: PolygonId) -> Area {
    mesh.polygon(id).unwrap().1.area
}

/// Two tiles of 16, each with a floor at height 0 and another at height 4.
pub fn storeys() -> Mesh {
    let (settings, whole) = (lattice(16, 0.0), [[0, 0, 16, 16]]);
    let slabs = [(Heights::level(0), &whole[..]), (Heights::level(32), &whole[..])];
    Mesh::from_tiles(&settings, [0, 1].map(|x| tile(&settings, [x, 0], &slabs))).unwrap()
}
