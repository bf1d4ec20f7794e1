//! Agents cross a streamed world while its gates open and close.
//!
//! Run it with `cargo run --release --example open_world`.

use std::error::Error;
use std::sync::Arc;

use navtile::{
    BakeOptions, Baker, DVec3, Grid, Interest, Mesh, Obstacle, Outcome, Planner, Route,
    StreamOptions, Streamer, World, WorldWriter,
};

const CELLS: usize = 1200;
/// Walls run north to south at this spacing, and each has gates at the same spacing.
const SPACING: usize = 200;
const STRIDE: f64 = 2.0;

struct Agent {
    position: DVec3,
    route: Route,
    walked: f64,
}

fn main() -> Result<(), Box<dyn Error>> {
    let world = Arc::new(bake()?);
    let options = StreamOptions { memory: 2 << 20, ..Default::default() };
    let mut mesh = Mesh::for_world(&world);
    let mut streamer = Streamer::new(Arc::clone(&world), &options)?;
    let mut planner = Planner::new(Arc::clone(&world));
    let mut agents = Vec::from_iter([100.0, 500.0, 900.0, 1100.0].map(|z| Agent {
        position: DVec3::new(5.0, 0.0, z),
        route: Route::new([1195.0, 0.0, 1200.0 - z]),
        walked: 0.0,
    }));
    let bars = (1..6).map(|wall| mesh.add_obstacle(&bar(wall, 0)));
    let bars = bars.collect::<Result<Vec<_>, _>>()?;

    let (mut frame, mut loads, mut memory) = (0, 0, 0);
    while !agents.is_empty() {
        frame += 1;
        if frame % 90 == 0 {
            // Most of these gates are in tiles that are not loaded.
            for (wall, &id) in (1..).zip(&bars) {
                mesh.move_obstacle(id, &bar(wall, frame / 90))?;
            }
        }
        let interests = Vec::from_iter(agents.iter().map(|it| Interest::new(it.position, 45.0)));
        streamer.prefetch(agents.iter().flat_map(|it| it.route.tiles().take(5)));
        let report = streamer.update(&mut mesh, &interests)?;
        for (coord, error) in &report.failed {
            eprintln!("tile {coord}: {error}");
            planner.set_avoided(*coord, true);
        }
        (loads, memory) = (loads + report.loaded.len(), report.memory.max(memory));

        for mut agent in std::mem::take(&mut agents) {
            match planner.follow(&mesh, &mut agent.route, agent.position)? {
                Outcome::Complete(path) if path.length() <= STRIDE => {
                    println!("frame {frame}: arrived after {:.0} m", agent.walked + path.length());
                    continue;
                }
                Outcome::Complete(path) | Outcome::Partial(path) => agent.advance(path.points()),
                Outcome::OffMesh => {
                    println!("frame {frame}: a gate has shut on an agent");
                    continue;
                }
                _ => {}
            }
            agents.push(agent);
        }
        // The rest of a game's frame.
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    println!("{loads} loads from {} tiles, in at most {memory} bytes", world.tile_count());
    Ok(())
}

impl Agent {
    /// Takes one stride, or less at a corner.
    fn advance(&mut self, points: &[DVec3]) {
        let Some(&corner) = points.get(1) else { return };
        let next = self.position.move_towards(corner, STRIDE);
        self.walked += next.distance(self.position);
        self.position = next;
    }
}

/// Shuts another of one wall's gates at each turn.
fn bar(wall: usize, turn: usize) -> Obstacle {
    let x = (wall * SPACING) as f64 + 0.5;
    let z = ((wall + turn) % 6 * SPACING + SPACING / 2) as f64;
    Obstacle::wall([x, z - 1.0], [x, z + 7.0], 0.2)
}

/// A game would bake ahead of time, and call `World::open`.
fn bake() -> Result<World, Box<dyn Error>> {
    let grid = Grid::new(CELLS, CELLS, |x, z| {
        let is_wall = x > 0 && x % SPACING == 0 && (z + SPACING / 2) % SPACING >= 6;
        let is_tree = x % 20 / 2 == 5 && (z + x / 20 * 7) % 23 < 2;
        !is_wall && !is_tree
    })?;
    let baker = Baker::new(grid, &BakeOptions::default())?;
    let mut writer = WorldWriter::new(Vec::new(), baker.settings())?;
    baker.bake()?.iter().try_for_each(|tile| writer.add(tile))?;
    Ok(World::from_bytes(writer.finish()?)?)
}
