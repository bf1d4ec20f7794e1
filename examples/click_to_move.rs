//! A hero walks to wherever the player clicks, even if that is in the middle of a lake.

use navtile::{BakeOptions, Baker, DVec3, Follower, Grid, Guidance, Mesh, PathOptions, Query};

/// In world units a frame.
const SPEED: f64 = 0.1;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let is_lake = |x, z| (12..28).contains(&x) && (8..32).contains(&z);
    let options = BakeOptions { radius: Some(0.4), ..Default::default() };
    let baker = Baker::new(Grid::new(40, 40, |x, z| !is_lake(x, z))?, &options)?;
    let mesh = Mesh::from_tiles(baker.settings(), baker.bake()?)?;

    let (mut query, mut hero) = (Query::new(), Follower::new());
    hero.set_options(&PathOptions { closest: true, clearance: 1.0, ..Default::default() })?;
    let mut position = DVec3::new(4.0, 0.0, 18.0);
    for click in [[36.0, 0.0, 20.0], [20.0, 0.0, 29.0]] {
        hero.set_goal(&mesh, click)?;
        let end = loop {
            match hero.update(&mesh, &mut query, position)? {
                Guidance::Walk(corner) => position = position.move_towards(corner, SPEED),
                end => break end,
            }
        };
        println!("click at {click:?}: {end:?} at {position:.1}");
    }
    Ok(())
}
