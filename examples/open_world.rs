//! People and carts cross a streamed world of roads, a river and a locked gate, and a bridge is
//! built on the way. Run it with `cargo run --release --example open_world`.

use navtile::{
    Agent, Area, BakeOptions, DVec3, DoorState, Filter, Follower, Goal, Grid, Guidance, MeshSet,
    Obstacle, Planner, SizesBaker, StreamOptions, Streamer, WorldSet, WorldSetWriter,
};

const ROAD: Area = Area(1);
const RIVER: Area = Area(2);

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // A gorge at x = 400 has one bridge, at z = 100. The river at x = 800 has one for each road.
    let grid = Grid::new(1200, 1200, |x, z| x / 8 != 50 || z / 8 == 12)?;
    let grid = grid.with_areas(|x, z| match (x / 8, z / 8 % 25) {
        (_, 12) => ROAD,
        (100, _) => RIVER,
        _ => Area::GROUND,
    });
    let sizes = [0.4, 1.2].map(|radius| Agent { radius, ..Agent::PERSON });
    let mut baker = SizesBaker::new(grid, &sizes, &BakeOptions::default())?;
    let mut writer = WorldSetWriter::new(Vec::new(), baker.settings())?;
    baker.bake_each::<Box<dyn std::error::Error>>(&baker.coords(), |it| Ok(writer.add(&it)?))?;
    // A game would bake ahead of time, and call `WorldSet::open`.
    let worlds = WorldSet::from_bytes(writer.finish()?)?;

    let mut meshes = MeshSet::for_worlds(&worlds);
    let options = StreamOptions { memory: 2 << 20, threads: 0, ..Default::default() };
    let mut streamer = Streamer::for_sizes(worlds.sizes().to_vec(), &options)?;
    let mut planners = Vec::from_iter(worlds.sizes().iter().cloned().map(Planner::new));
    meshes.add_door(&Obstacle::wall([404.0, 90.0], [404.0, 110.0], 0.5), DoorState::Locked(7))?;
    let keep = meshes.add_obstacle(&Obstacle::circle([1100.0, 600.0], 20.0))?;

    // The person has the key. The cart keeps to roads, and must wait for the new bridge.
    let dry = Filter::new().excluding(RIVER);
    let filters = [dry.clone().with_key(7)?, dry.costing(Area::GROUND, 3.0)?];
    let mut agents = Vec::new();
    for (size, filter) in filters.iter().enumerate() {
        let mut follower = Follower::new();
        follower.set_filter(Some(filter));
        follower.set_goal(&meshes[size], Goal::beside(keep, 0.0))?;
        agents.push((size, follower, DVec3::new(5.0, 0.0, 100.0)));
    }

    for frame in 0..2000 {
        if frame == 400 {
            (0..64).try_for_each(|cell| baker.set_cell(400 + cell % 8, 496 + cell / 8, true))?;
            meshes.rebake_tiles(baker.rebake()?)?;
        }
        streamer.prefetch(agents.iter().flat_map(|(_, follower, _)| follower.tiles_ahead()));
        streamer.update_sizes(&mut meshes, &[])?;
        for (size, follower, position) in &mut agents {
            match follower.travel(&meshes[*size], &mut planners[*size], *position)? {
                Guidance::Walk(corner) => *position = position.move_towards(corner, 2.0),
                Guidance::Arrived => {
                    println!("frame {frame}: size {size} is at the keep, at {position:.1}");
                    follower.stop();
                }
                _ => {}
            }
        }
    }
    println!("the gate, the keep and the bridge save as {} bytes", meshes.edits_to_bytes().len());
    Ok(())
}
