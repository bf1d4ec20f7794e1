//! An army is sent through a gate. A building rises in its way, and the gate shuts for a while.

use navtile::{
    AgentOptions, AgentState, BakeOptions, Baker, Crowd, DVec3, DoorState, Grid, Mesh, Obstacle,
    PathOptions,
};

const RALLY_POINT: DVec3 = DVec3::new(62.0, 0.0, 10.0);
const FRAME_RATE: u32 = 30;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // A wall at x = 45 has a gap of four cells, which the gate fills.
    let field = Grid::new(72, 20, |x, z| x != 45 || (8..12).contains(&z))?;
    let baker = Baker::new(field, &BakeOptions { radius: Some(0.4), ..Default::default() })?;
    let mut mesh = Mesh::from_tiles(baker.settings(), baker.bake()?)?;
    let gateway = Obstacle::rotated_box([45.5, 10.0], [0.5, 2.0], 0.0);
    let gate = mesh.add_door(&gateway, DoorState::Open)?;

    // Units with one goal share a search, and pack round that goal.
    let mut army = Crowd::new();
    // While there is no way, a unit walks as near as it can get. By default it would wait in place.
    let path = PathOptions { closest: true, ..Default::default() };
    let soldier = AgentOptions { speed: 3.0, path, ..Default::default() };
    for place in 0..100 {
        let position = [2.5 + f64::from(place % 10), 0.0, 5.5 + f64::from(place / 10)];
        let unit = army.add_agent(&mesh, position, &soldier)?;
        army.set_goal(&mesh, unit, RALLY_POINT)?;
    }

    for second in 0..120 {
        // The crowd notices each change by itself.
        match second {
            2 => {
                mesh.add_obstacle(&Obstacle::rotated_box([27.0, 10.0], [2.0, 4.0], 0.0))?;
                println!("{second} s: a building rises");
            }
            8 => {
                mesh.set_door(gate, DoorState::Shut)?;
                println!("{second} s: the gate shuts");
            }
            22 => {
                mesh.set_door(gate, DoorState::Open)?;
                println!("{second} s: the gate opens");
            }
            _ => {}
        }
        for _ in 0..FRAME_RATE {
            army.step(&mesh, 1.0 / f64::from(FRAME_RATE))?;
        }
        let count = |state| army.agents().filter(|unit| unit.state == state).count();
        let [moving, waiting, arrived] =
            [AgentState::Moving, AgentState::Waiting, AgentState::Arrived].map(count);
        let is_over = arrived == army.agents().count();
        if second % 5 == 4 || is_over {
            println!("{} s: {moving} march, {waiting} wait, {arrived} have arrived", second + 1);
        }
        if is_over {
            return Ok(());
        }
    }
    Err("the army did not reach the rally point".into())
}
