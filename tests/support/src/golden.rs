//! A run whose every bit must be the same in every build. `.ci/platforms` includes this file too.

use crc32fast::Hasher;
use fastrand::Rng;
use navtile::{
    AgentOptions, Area, BakeOptions, Crowd, DVec3, Filter, Grid, Level, Mesh, Obstacle,
    OffMeshLink, Outlines, PathOptions, Query, Triangles, World,
};

use crate::bake::{bake_mesh, bake_tiles, write_world};

/// A change to baking, carving or the search may move it. A build or a platform may not.
pub const CHECKSUM: u32 = 1_624_171_640;

/// Bumpy ground, and a ramp up to a deck above it.
fn level() -> Triangles {
    let ground = |x: i32, z: i32| [x.into(), 0.125 * f64::from((x * x + 3 * z) % 7 / 2), z.into()];
    let corners = |(x, z)| [(0, 0), (0, 4), (4, 4), (4, 0)].map(|(i, j)| ground(x + i, z + j));
    let cells = (-3..4).flat_map(|z| (-3..7).map(move |x| (4 * x, 4 * z)));
    let mut quads = Vec::from_iter(cells.map(corners));
    quads.push([[-8.0, 0.0, 0.0], [-8.0, 0.0, 4.0], [4.0, 4.0, 4.0], [4.0, 4.0, 0.0]]);
    quads.push([[4.0, 4.0, -6.0], [4.0, 4.0, 10.0], [22.0, 4.0, 10.0], [22.0, 4.0, -6.0]]);
    let indices = (0..quads.len() as u32)
        .flat_map(|quad| [[0, 1, 2], [0, 2, 3]].map(|it| it.map(|k| 4 * quad + k)));
    let areas = (0..2 * quads.len()).map(|triangle| Area(u8::from(triangle / 2 % 17 == 0)));
    Triangles::new(quads.as_flattened().iter().copied(), indices)
        .unwrap()
        .with_areas(areas)
        .unwrap()
}

pub fn baked_link() -> OffMeshLink {
    OffMeshLink { user: 11, ..OffMeshLink::new([20.0, 4.0, 8.0], [24.0, 0.0, 12.0]) }
}

pub fn world_file() -> Vec<u8> {
    let (settings, tiles) = bake_tiles(level(), &BakeOptions::default());
    write_world(&settings, &tiles, &[baked_link()])
}

/// One of each shape, by their users' numbers.
pub fn obstacles() -> [Obstacle; 4] {
    [
        Obstacle::circle([12.0, 2.0], 1.5).between(4.0, 5.0).with_user(1),
        Obstacle::rotated_box([-4.0, -7.0], [3.0, 1.0], 0.7).with_user(2),
        Obstacle::wall([10.0, 12.0], [18.0, 14.5], 0.5).painting(Area(9)).with_user(3),
        Obstacle::polygon([[14.0, -11.0], [20.0, -10.0], [16.0, -9.0], [15.0, -7.0]]).with_user(4),
    ]
}

pub fn added_link() -> OffMeshLink {
    let link = OffMeshLink::new([-10.0, 0.0, 14.0], [26.0, 0.0, -10.0]);
    OffMeshLink { two_way: true, cost: Some(2.5), area: Area(3), user: 12, ..link }
}

pub fn edit(mesh: &mut Mesh) {
    obstacles().iter().for_each(|obstacle| _ = mesh.add_obstacle(obstacle).unwrap());
    mesh.add_off_mesh_link(&added_link()).unwrap();
}

/// Has enough polygons for landmarks, and many equally short ways.
fn forest() -> Level {
    let is_floor = |x: usize, z: usize| Rng::with_seed((x * 100 + z) as u64).u8(..9) != 0;
    Grid::new(90, 90, is_floor).unwrap().into()
}

/// Has no edge along an axis.
fn courtyard() -> Level {
    let mut outlines = Outlines::default();
    let hole = vec![[1.3, 2.1], [9.7, 4.9], [3.1, 8.3]];
    let outer = [[-13.7, -12.1], [27.3, -14.9], [22.1, 3.3], [29.9, 17.7], [-11.3, 15.1]];
    outlines.add_floor(&outer, &[hole]).unwrap();
    outlines.into()
}

fn add_points(sum: &mut Hasher, points: &[DVec3]) {
    points.iter().flat_map(DVec3::to_array).for_each(|it| sum.update(&it.to_le_bytes()));
}

/// Adds the mesh, and the answers to 100 queries of each kind.
fn add_answers(sum: &mut Hasher, mesh: &Mesh) {
    sum.update(&mesh.digest().to_le_bytes());
    let (mut query, mut rng) = (Query::new(), Rng::with_seed(1));
    let eased = PathOptions { closest: true, clearance: 0.3, variation: 0.5, ..Default::default() };
    let priced = Filter::new().excluding(Area(1)).costing(Area(9), 4.0).unwrap();
    for (filter, options) in [(Filter::new(), PathOptions::default()), (priced, eased)] {
        query.set_filter(&filter);
        for _ in 0..50 {
            let mut place = || query.random_point(mesh, || f64::from(rng.u16(..)) / 65_536.0);
            let [from, to] = [place(), place()].map(|it| it.unwrap().unwrap().position());
            let path = query.path_with(mesh, from, [to], &options).unwrap().path();
            add_points(sum, path.map_or(&[], |path| path.points()));
            let hit = query.raycast(mesh, from, to).unwrap().unwrap().end();
            let slid = query.slide(mesh, from, to).unwrap().unwrap().end;
            let near = query.nearest(mesh, from.lerp(to, 0.5), f64::INFINITY).unwrap().unwrap();
            add_points(sum, &[hit, slid, near].map(|it| it.position()));
        }
    }
}

/// Adds where a crowd is after four seconds. Half of its agents share a goal.
fn add_crowd(sum: &mut Hasher, mesh: &Mesh) {
    let (mut query, mut rng, mut crowd) = (Query::new(), Rng::with_seed(2), Crowd::new());
    let mut place =
        || query.random_point(mesh, || f64::from(rng.u16(..)) / 65_536.0).unwrap().unwrap();
    let (shared, options) =
        (place(), AgentOptions { radius: Some(0.4), speed: 3.0, ..Default::default() });
    for number in 0..60 {
        let id = crowd.add_agent(mesh, place().position(), &options).unwrap();
        crowd.set_goal(mesh, id, if number % 2 == 0 { shared } else { place() }).unwrap();
    }
    (0..128).for_each(|_| crowd.step(mesh, 1.0 / 32.0).unwrap());
    crowd.agents().for_each(|agent| add_points(sum, &[agent.position, agent.velocity]));
}

/// Of each kind of level's mesh and answers, before and after the edits, and of a crowd on it. The file's own bytes are
/// left out, as `lz4_flex` finds other matches on a 32-bit platform.
pub fn checksum() -> u32 {
    let (mut sum, file) = (Hasher::new(), world_file());
    let baked =
        [(forest(), 0.0), (forest(), 0.3), (courtyard(), 0.4), (Level::Walkable(level()), 0.4)]
            .map(|(level, radius)| {
                let options = BakeOptions {
                    radius: Some(radius),
                    tile_size: Some(12.0),
                    ..Default::default()
                };
                bake_mesh(level, &options)
            });
    for mut mesh in
        baked.into_iter().chain([Mesh::load(&World::from_bytes(file).unwrap()).unwrap()])
    {
        add_answers(&mut sum, &mesh);
        edit(&mut mesh);
        add_answers(&mut sum, &mesh);
        add_crowd(&mut sum, &mesh);
    }
    sum.finalize()
}
