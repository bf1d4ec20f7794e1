//! Times whole frames of a headless app, beside the same app without the plugin and the bare crowd.
//!
//! Run it with `cargo bench`, while nothing else runs.

use std::time::{Duration, Instant};

use bevy_app::prelude::*;
use bevy_asset::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::system::RunSystemOnce;
use bevy_math::prelude::*;
use bevy_mesh::MeshPlugin;
use bevy_mesh::prelude::*;
use bevy_navtile::navtile::{self, AgentOptions, Crowd};
use bevy_navtile::prelude::*;
use bevy_shape::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::prelude::*;
use fastrand::Rng;

const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);

fn main() {
    for count in [100, 10_000] {
        idle_frames(count);
    }
    for count in [500, 5_000] {
        crowd_frames(count);
    }
    baking_frames();
    tile_map();
    queries();
}

fn app(plugin: Option<NavtilePlugin>) -> App {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, TransformPlugin))
        .add_plugins((AssetPlugin::default(), MeshPlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
    plugin.map(|plugin| app.add_plugins(plugin));
    app.finish();
    app
}

/// A square of ground with `count` blocks, one to each 8 by 8. It gives the ground and its width.
fn spawn_town(app: &mut App, count: usize) -> (Entity, f32) {
    let (world, mut rng) = (app.world_mut(), Rng::with_seed(1));
    let side = count.isqrt();
    let width = 8.0 * side as f32;
    let block = Mesh3d(world.add_asset(Cuboid::new(2.0, 6.0, 3.0)));
    for number in 0..count {
        let at = Vec2::new((number % side) as f32 + 0.5, (number / side) as f32 + 0.5) * 8.0;
        let place = Transform::from_xyz(at.x, 0.0, at.y)
            .with_rotation(Quat::from_rotation_y(rng.f32() * 3.0));
        world.spawn((block.clone(), NavGeometry::Ground, place));
    }
    let ground = Mesh3d(world.add_asset(Plane3d::new(Vec3::Y, Vec2::splat(width / 2.0))));
    let place = Transform::from_xyz(width / 2.0, 0.0, width / 2.0);
    (world.spawn((ground, NavGeometry::Ground, place)).id(), width)
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let began = Instant::now();
    work();
    began.elapsed().as_secs_f64() * 1e3
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// Runs frames at 60 Hz until the navmesh has settled, and for `extra` more. Gives their times.
fn settle(app: &mut App, extra: usize) -> (Vec<f64>, f64) {
    let mut times = Vec::new();
    let mut frame = |app: &mut App| {
        let began = Instant::now();
        times.push(milliseconds(|| app.update()));
        std::thread::sleep(FRAME.saturating_sub(began.elapsed()));
        app.world().resource::<NavMesh>().is_settled()
    };
    let wait = milliseconds(|| while !frame(app) {});
    (0..extra).for_each(|_| _ = frame(app));
    (times, wait)
}

fn idle_frames(count: usize) {
    let mut apps = [app(None), app(Some(NavtilePlugin::default()))];
    apps.iter_mut().for_each(|app| _ = spawn_town(app, count));
    settle(&mut apps[1], 0);
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..2000 {
        apps.iter_mut()
            .zip(&mut times)
            .for_each(|(app, it)| it.push(milliseconds(|| app.update())));
    }
    let [without, with] = times.map(|times| median(times) * 1e3);
    println!(
        "idle frame, {count} level entities: {with:.0} µs, and {without:.0} without the plugin"
    );
}

/// The two crowds take turns, with the same mesh, starts and goals. Each agent has a goal all the time.
fn crowd_frames(count: usize) {
    let (mut app, mut rng) = (app(Some(NavtilePlugin::default())), Rng::with_seed(2));
    let (_, width) = spawn_town(&mut app, count / 10);
    settle(&mut app, 0);
    let meshes = app.world().resource::<NavMesh>().meshes().expect("it is baked").clone();
    let mut point = || {
        let wanted = [rng.f32() * width, 0.0, rng.f32() * width];
        let floor = meshes[0].nearest(wanted, 2.9).ok().flatten().expect("floor is near");
        Vec3::from(floor.position().as_vec3().to_array())
    };
    let mut crowd = Crowd::new();
    let mut agents = Vec::from_iter((0..count).map(|_| {
        let from = point();
        let id = crowd.add_agent(&meshes, from.to_array(), &AgentOptions::default());
        let entity =
            app.world_mut().spawn((NavAgent::default(), Transform::from_translation(from)));
        (id.expect("its options are sound"), entity.id())
    }));
    app.update();

    let (mut bare, mut plugin) = (0.0, 0.0);
    for frame in 0..1500 {
        // All set out in the first frame, and each gets another goal every 20 s.
        let changing = if frame == 0 { count } else { count.div_ceil(1200) };
        agents.rotate_left(changing);
        let orders = Vec::from_iter(agents[..changing].iter().map(|&agent| (agent, point())));
        let is_timed = f64::from(frame >= 300);
        bare += is_timed
            * milliseconds(|| {
                for &((id, _), to) in &orders {
                    crowd.set_goal(&meshes, id, to.to_array()).expect("the goal is sound");
                }
                crowd.step(&meshes, FRAME.as_secs_f64()).expect("the step is sound");
            });
        plugin += is_timed
            * milliseconds(|| {
                for &((_, entity), to) in &orders {
                    app.world_mut().entity_mut(entity).insert(NavGoal::point(to));
                }
                app.update();
            });
    }
    let [bare, plugin] = [bare, plugin].map(|total| total / 1200.0);
    println!(
        "{count} agents: {plugin:.3} ms a frame, the bare crowd {bare:.3}, ratio {:.2}",
        plugin / bare
    );
}

fn report_bake(app: &mut App, what: &str) {
    // The extra frames cover the survey that follows a re-bake.
    let (times, wait) = settle(app, 240);
    let longest_later = times[1..].iter().copied().fold(0.0, f64::max);
    println!(
        "{what}: in after {wait:.0} ms; its own frame {:.2} ms, later ones {:.2} at the median and {longest_later:.2} at most",
        times[0],
        median(times.clone()),
    );
}

fn baking_frames() {
    let mut without = app(None);
    spawn_town(&mut without, 10_000);
    println!(
        "first frame of 10,000 entities without the plugin: {:.2} ms",
        milliseconds(|| without.update())
    );

    let mut app = app(Some(NavtilePlugin::default()));
    let (ground, _) = spawn_town(&mut app, 10_000);
    report_bake(&mut app, "first bake of 10,000 entities");
    let wall = (NavGeometry::Ground, NavShape::from(Cuboid::new(12.0, 4.0, 0.5)));
    app.world_mut().spawn((wall, Transform::from_xyz(400.0, 0.0, 400.0)));
    report_bake(&mut app, "a wall is spawned");
    app.world_mut().get_mut::<Transform>(ground).expect("it has one").translation.y = 0.3;
    report_bake(&mut app, "the ground moves, under every tile");
}

fn tile_map() {
    let (mut app, mut rng) = (app(Some(NavtilePlugin::flat(6.0))), Rng::with_seed(3));
    let cell = NavShape::from(Rectangle::from_length(16.0));
    let place = |number: u16| {
        Transform::from_xyz(f32::from(number % 100) * 16.0, f32::from(number / 100) * 16.0, 0.0)
    };
    for number in (0..10_000).filter(|_| rng.u8(..5) > 0) {
        app.world_mut().spawn((NavGeometry::Ground, cell.clone(), place(number)));
    }
    report_bake(&mut app, "first bake of a 2D map of 100 by 100 cells");
    app.world_mut().spawn((NavGeometry::Wall, cell, place(5050)));
    report_bake(&mut app, "a cell becomes wall");
}

fn queries() {
    let (mut app, mut rng) = (app(Some(NavtilePlugin::default())), Rng::with_seed(4));
    let (_, width) = spawn_town(&mut app, 400);
    settle(&mut app, 0);
    let mut street = || Vec3::new((rng.f32() * width / 8.0).floor() * 8.0, 0.0, rng.f32() * width);
    let pairs = Vec::from_iter((0..2000).map(|_| (street(), street())));
    let time = move |nav: NavQuery, navmesh: Res<NavMesh>| {
        let (mesh, mut query) = (&navmesh.meshes().expect("it is baked")[0], navtile::Query::new());
        let each = |ask: &mut dyn FnMut(Vec3, Vec3) -> bool| {
            let mut all = || pairs.iter().for_each(|&(from, to)| assert!(ask(from, to)));
            median(Vec::from_iter((0..21).map(|_| milliseconds(&mut all)))) * 1e3
                / pairs.len() as f64
        };
        let path = each(&mut |from, to| nav.path(from, to).is_ok());
        let bare = each(&mut |from, to| query.path(mesh, from.to_array(), to.to_array()).is_ok());
        println!("path: {path:.2} µs, and {bare:.2} from the library");
        let ray = each(&mut |from, to| nav.raycast(from, to).is_ok());
        let bare = each(&mut |from, to| {
            query
                .raycast(mesh, from.to_array(), to.to_array())
                .is_ok_and(|ray| std::hint::black_box(ray.map(|it| it.end())).is_some())
        });
        println!("ray: {ray:.3} µs, and {bare:.3} from the library");
    };
    app.world_mut().run_system_once(time).expect("its parameters exist");
}
