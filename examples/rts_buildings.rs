//! A squad marches while the player builds. A building that would seal off the mine is refused.

use navtile::{
    BakeOptions, Baker, DVec3, Follower, Grid, Guidance, Mesh, Obstacle, PathOptions, Query,
};

const BASE: DVec3 = DVec3::new(4.0, 0.0, 10.0);
const MINE: DVec3 = DVec3::new(56.0, 0.0, 10.0);

/// In world units a frame.
const SPEED: f64 = 0.2;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let options = BakeOptions { radius: Some(0.4), ..Default::default() };
    let baker = Baker::new(Grid::new(60, 20, |_, _| true)?, &options)?;
    let (mut mesh, mut query) = (Mesh::from_tiles(baker.settings(), baker.bake()?)?, Query::new());

    let mut squad = Vec::new();
    for seed in 0..20 {
        let mut unit = Follower::new();
        unit.set_options(&PathOptions { variation: 2.0, seed, ..Default::default() })?;
        unit.set_goal(&mesh, MINE)?;
        squad.push((unit, BASE));
    }

    // The first lands on the squad.
    let orders = [(50, [14.0, 10.0]), (80, [40.0, 5.0]), (90, [40.0, 15.0])];
    for frame in 0.. {
        if let Some(&(_, site)) = orders.iter().find(|order| order.0 == frame) {
            let building = mesh.add_obstacle(&Obstacle::rotated_box(site, [3.0, 5.0], 0.0))?;
            if query.path(&mesh, BASE, MINE)?.path().is_some() {
                println!("frame {frame}: built at {site:?}");
            } else {
                mesh.remove_obstacle(building)?;
                println!("frame {frame}: a building at {site:?} would seal off the mine");
            }
        }
        let mut marching = 0;
        for (unit, position) in &mut squad {
            let guidance = unit.update(&mesh, &mut query, *position)?;
            *position = unit.location().ok_or("a unit has no floor")?.position();
            if let Guidance::Walk(corner) = guidance {
                *position = position.move_towards(corner, SPEED);
                marching += 1;
            }
        }
        if marching == 0 {
            let arrived = squad.iter().filter(|(_, at)| at.distance(MINE) < 1.0).count();
            println!("frame {frame}: {arrived} units are at the mine");
            break;
        }
    }
    Ok(())
}
