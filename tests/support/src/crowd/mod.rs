//! Scenes for crowds, and a score of how any crowd walks them.

mod scenes;
mod score;

use navtile::{AgentOptions, AgentState, Crowd, DVec2, DVec3, Mesh};

pub use scenes::{Arena, RADIUS, SPEED, Trip};
pub use score::Score;

/// How a scene is run. Its distances are scaled by the radius, and its times by radius over speed.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    pub radius: f64,
    pub speed: f64,
    pub frame_rate: f64,
    /// Each agent is smaller by up to this share of the radius.
    pub variety: f64,
}

impl Default for Scale {
    fn default() -> Self {
        Self { radius: RADIUS, speed: SPEED, frame_rate: 30.0, variety: 0.0 }
    }
}

/// Walks a scene for up to `seconds`, and shows `watch` each frame. All is told in the scene's own
/// units, and an agent that has left has no position.
pub fn walk(
    arena: &Arena,
    mesh: &Mesh,
    scale: Scale,
    seconds: f64,
    mut watch: impl FnMut(&[Option<DVec2>]),
) -> Score {
    let (metre, dt) = (scale.radius / RADIUS, 1.0 / scale.frame_rate);
    let second = metre * SPEED / scale.speed;
    let place = |point: DVec2| DVec3::new(point.x, 0.0, point.y) * metre;
    let mut crowd = Crowd::new();
    let share = |number: usize| 1.0 - scale.variety * (number % 3) as f64 / 2.0;
    let mut ids = Vec::from_iter(arena.trips.iter().enumerate().map(|(number, trip)| {
        let radius = Some(scale.radius * share(number));
        let options = AgentOptions { radius, speed: scale.speed, ..AgentOptions::default() };
        let id = crowd.add_agent(mesh, place(trip.start), &options).unwrap();
        crowd.set_goal(mesh, id, place(trip.goal)).unwrap();
        Some(id)
    }));
    let mut score =
        Score::new((0..ids.len()).map(|number| RADIUS * share(number)).collect(), dt / second);
    let mut positions = Vec::new();
    while score.seconds < seconds {
        crowd.step(mesh, dt).unwrap();
        let mut are_all_done = true;
        positions.clear();
        for (slot, trip) in ids.iter_mut().zip(&arena.trips) {
            let agent = slot.map(|id| crowd.agent(id).unwrap());
            let position = agent.map(|it| DVec2::new(it.position.x, it.position.z) / metre);
            let is_done = |it: navtile::CrowdAgent| {
                it.state == AgentState::Arrived && it.velocity == DVec3::ZERO
            };
            are_all_done &= agent.is_none_or(is_done);
            if let Some(id) = slot.take_if(|_| position.is_some_and(|it| arena.has_left(trip, it)))
            {
                crowd.remove(id).unwrap();
            }
            positions.push(position);
        }
        score.add_frame(&positions);
        watch(&positions);
        if are_all_done {
            score.is_finished = true;
            break;
        }
    }
    score
}
