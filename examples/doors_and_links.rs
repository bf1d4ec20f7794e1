//! A guard has the key to a door. A thief has not, and climbs through a window.

use navtile::{
    Area, BakeOptions, Baker, DVec3, Filter, Follower, Grid, Guidance, Mesh, Obstacle, OffMeshLink,
    Query,
};

const DOOR: Area = Area(1);
const WINDOW: Area = Area(2);

/// In world units a frame.
const SPEED: f64 = 0.1;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let yard = Grid::new(20, 20, |x, z| x != 10 || (4..6).contains(&z))?;
    let baker = Baker::new(yard, &BakeOptions { radius: Some(0.4), ..Default::default() })?;
    let mut mesh = Mesh::from_tiles(baker.settings(), baker.bake()?)?;
    mesh.add_obstacle(&Obstacle::rotated_box([10.5, 5.0], [1.0, 1.0], 0.0).painting(DOOR))?;
    let window = OffMeshLink::new([9.0, 0.0, 15.0], [12.0, 0.0, 15.0]);
    mesh.add_off_mesh_link(&OffMeshLink { area: WINDOW, two_way: true, ..window })?;

    let mut query = Query::new();
    for (name, barred) in [("guard", WINDOW), ("thief", DOOR)] {
        query.set_filter(&Filter::new().excluding(barred));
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
                end => break println!("the {name}: {end:?} at {position:.1}"),
            }
        }
    }
    Ok(())
}
