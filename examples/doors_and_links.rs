//! A guard has the key to a door. A thief has not, and must wait until the window is left open.

use navtile::{
    BakeOptions, Baker, DVec3, DoorState, Filter, Follower, Grid, Guidance, Mesh, Obstacle,
    OffMeshLink, Query,
};

const KEY: u16 = 1;

/// In world units a frame.
const SPEED: f64 = 0.1;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let yard = Grid::new(20, 20, |x, z| x != 10 || (4..6).contains(&z))?;
    let baker = Baker::new(yard, &BakeOptions { radius: Some(0.4), ..Default::default() })?;
    let mut mesh = Mesh::from_tiles(baker.settings(), baker.bake()?)?;
    mesh.add_door(&Obstacle::wall([10.5, 4.0], [10.5, 6.0], 0.1), DoorState::Locked(KEY))?;
    let window = OffMeshLink::new([9.0, 0.0, 15.0], [12.0, 0.0, 15.0]);
    let window = mesh.add_off_mesh_link(&OffMeshLink { two_way: true, ..window })?;
    mesh.set_off_mesh_link(window, DoorState::Shut)?;

    let mut query = Query::new();
    for (name, filter) in [("guard", Filter::new().with_key(KEY)?), ("thief", Filter::new())] {
        query.set_filter(&filter);
        let (mut follower, mut position) = (Follower::new(), DVec3::new(2.0, 0.0, 5.0));
        follower.set_goal(&mesh, [18.0, 0.0, 5.0])?;
        loop {
            match follower.update(&mesh, &mut query, position)? {
                Guidance::Walk(corner) => position = position.move_towards(corner, SPEED),
                Guidance::OffMeshLink { to, .. } => {
                    println!("the {name} climbs from {position:.1} to {to:.1}");
                    follower.take_off_mesh_link();
                    position = to;
                }
                Guidance::Waiting(_) if mesh.off_mesh_door_state(window)? == DoorState::Shut => {
                    println!("the {name} waits, and someone opens the window");
                    mesh.set_off_mesh_link(window, DoorState::Open)?;
                }
                end => break println!("the {name}: {end:?} at {position:.1}"),
            }
        }
    }
    Ok(())
}
