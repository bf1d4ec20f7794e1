//! A headless game with a fixed time step, and the parts of its levels.

use std::time::{Duration, Instant};

pub use bevy_app::prelude::*;
pub use bevy_asset::prelude::*;
pub use bevy_ecs::prelude::*;
use bevy_ecs::system::RunSystemOnce;
pub use bevy_math::prelude::*;
use bevy_mesh::MeshPlugin;
pub use bevy_mesh::prelude::*;
pub use bevy_navtile::prelude::*;
pub use bevy_shape::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
pub use bevy_transform::prelude::*;

pub const FRAME: f32 = 1.0 / 30.0;
pub const WEST: Vec3 = Vec3::new(-15.0, 0.0, 0.0);
pub const EAST: Vec3 = Vec3::new(15.0, 0.0, 0.0);

pub struct Game(pub App);

/// Every message of one type since the log was last taken.
#[derive(Resource)]
struct Log<M: Message>(Vec<M>);

fn log<M: Message + Clone>(app: &mut App) {
    let record = |mut reader: MessageReader<M>, mut log: ResMut<Log<M>>| {
        log.0.extend(reader.read().cloned());
    };
    app.insert_resource(Log::<M>(Vec::new())).add_systems(Last, record);
}

impl Game {
    pub fn new(plugin: NavtilePlugin) -> Self {
        Self::with_assets(plugin, AssetPlugin::default())
    }

    pub fn with_assets(plugin: NavtilePlugin, assets: AssetPlugin) -> Self {
        let mut app = App::new();
        app.add_plugins((TaskPoolPlugin::default(), TimePlugin, TransformPlugin, plugin))
            .add_plugins((assets, MeshPlugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(FRAME)))
            .add_plugins((log::<NavWarning>, log::<NavMeshChanged>, log::<NavArrived>))
            .add_plugins((log::<NavNoWay>, log::<NavAtLink>));
        app.finish();
        Self(app)
    }

    /// A level yard of 40 by 20, round the origin.
    pub fn yard() -> Self {
        Self::yard_with(NavtilePlugin::default())
    }

    pub fn yard_with(plugin: NavtilePlugin) -> Self {
        let mut game = Self::new(plugin);
        let floor = game.mesh(Plane3d::new(Vec3::Y, Vec2::new(20.0, 10.0)));
        game.spawn((floor, NavGeometry::Ground));
        game.settle();
        game
    }

    pub fn world(&mut self) -> &mut World {
        self.0.world_mut()
    }

    pub fn mesh(&mut self, mesh: impl Into<Mesh>) -> Mesh3d {
        Mesh3d(self.world().add_asset(mesh))
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world().spawn(bundle).id()
    }

    pub fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.world().entity_mut(entity).insert(bundle);
    }

    /// A wall of level geometry across the yard, which leaves a gap of 4 at each side.
    pub fn wall(&mut self) -> Entity {
        let mesh = self.mesh(Cuboid::new(1.0, 3.0, 12.0));
        self.spawn((mesh, NavGeometry::Ground, Transform::from_xyz(0.0, 1.5, 0.0)))
    }

    pub fn agent(&mut self, from: Vec3, to: Vec3) -> Entity {
        self.spawn((NavAgent::new(4.0), NavGoal::point(to), Transform::from_translation(from)))
    }

    pub fn get<C: Component + Copy>(&self, entity: Entity) -> C {
        *self.0.world().get(entity).unwrap()
    }

    pub fn at(&self, entity: Entity) -> Vec3 {
        self.get::<GlobalTransform>(entity).translation()
    }

    pub fn navmesh(&self) -> &NavMesh {
        self.0.world().resource()
    }

    pub fn take<M: Message>(&mut self) -> Vec<M> {
        std::mem::take(&mut self.world().resource_mut::<Log<M>>().0)
    }

    pub fn frames(&mut self, count: usize) {
        (0..count).for_each(|_| self.0.update());
    }

    /// Runs frames until another thread has done what `is_done` waits for.
    #[track_caller]
    pub fn wait(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        let began = Instant::now();
        self.0.update();
        while !is_done(self) {
            assert!(began.elapsed() < Duration::from_secs(120), "it never happened");
            std::thread::sleep(Duration::from_millis(1));
            self.0.update();
        }
    }

    pub fn settle(&mut self) {
        self.wait(|game| game.navmesh().is_settled());
    }

    /// Runs until an agent arrives, and gives its place in each frame.
    #[track_caller]
    pub fn walk(&mut self, agent: Entity) -> Vec<Vec3> {
        let mut trail = Vec::new();
        while trail.is_empty() || self.get::<NavState>(agent) != NavState::Arrived {
            assert!(trail.len() < 3000, "{:?} at {}", self.get::<NavState>(agent), self.at(agent));
            self.settle();
            trail.push(self.at(agent));
        }
        trail
    }

    pub fn ask<T: 'static>(
        &mut self,
        question: impl Fn(&NavQuery) -> T + Send + Sync + 'static,
    ) -> T {
        self.world().run_system_once(move |query: NavQuery| question(&query)).unwrap()
    }

    /// The length of the path across the yard.
    pub fn crossing(&mut self) -> Result<f32, NavError> {
        self.ask(|query| query.path(WEST, EAST).map(|path| path.length))
    }

    #[track_caller]
    pub fn assert_straight(&mut self) {
        let length = self.crossing().unwrap();
        assert!((length - 30.0).abs() < 0.01, "{length}");
    }

    /// The path goes round the end of [`Self::wall`], which is 6 aside, and the agent's radius.
    #[track_caller]
    pub fn assert_round_wall(&mut self) {
        let length = self.crossing().unwrap();
        assert!((32.5..33.3).contains(&length), "{length}");
    }

    pub fn digest(&self) -> u64 {
        self.navmesh().meshes().unwrap()[0].digest()
    }
}

/// How far a trail strays from the line z = 0.
pub fn widest(trail: &[Vec3]) -> f32 {
    trail.iter().map(|at| at.z.abs()).fold(0.0, f32::max)
}

#[track_caller]
pub fn assert_near(found: Vec3, expected: Vec3, tolerance: f32) {
    assert!(
        found.distance(expected) <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}
