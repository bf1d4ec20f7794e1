//! Many followers, jostled, while obstacles come and go on top of them.

use std::collections::VecDeque;

use fastrand::Rng;
use navtile::{
    DVec3, Follower, Guidance, Level, Mesh, Obstacle, OffMeshLink, Outcome, PathOptions, Query,
};
use navtile_testing::bake::bake_mesh;
use navtile_testing::data;

use crate::{plan_distance, scattered};

struct Agent {
    follower: Follower,
    position: DVec3,
    guidance: Guidance,
}

struct Crowd {
    mesh: Mesh,
    query: Query,
    rng: Rng,
    agents: Vec<Agent>,
    /// World units a frame.
    speed: f64,
    evictions: usize,
    /// How many agents an obstacle has shut into the tip of a floor.
    lost: usize,
}

impl Crowd {
    fn new(mesh: Mesh, count: usize, speed: f64, seed: u64) -> Self {
        let (query, rng) = (Query::new(), Rng::with_seed(seed));
        let mut crowd = Self { mesh, query, rng, agents: Vec::new(), speed, evictions: 0, lost: 0 };
        for number in 0..count {
            let (mut follower, position, goal) = (Follower::new(), crowd.spot(), crowd.spot());
            let eased = if number % 4 == 1 { speed / 2.0 } else { 0.0 };
            let options = PathOptions {
                clearance: eased,
                variation: eased,
                seed: number as u64,
                closest: number % 8 == 2,
                ..Default::default()
            };
            follower.set_options(&options).unwrap();
            follower.set_goal(&crowd.mesh, goal).unwrap();
            crowd.agents.push(Agent { follower, position, guidance: Guidance::Idle });
        }
        crowd
    }

    fn spot(&mut self) -> DVec3 {
        self.query.random_point(&self.mesh, || self.rng.f64()).unwrap().unwrap().position()
    }

    /// Updates and moves everyone, and tells how many are on their way.
    fn frame(&mut self, jostle: f64) -> usize {
        let Self { mesh, query, rng, .. } = self;
        let (mut moving, allowed_losses) = (0, self.agents.len() / 1000);
        for (number, Agent { follower, position, guidance }) in self.agents.iter_mut().enumerate() {
            let mut push = || DVec3::new(rng.f64() - 0.5, 0.0, rng.f64() - 0.5) * jostle;
            if number % 3 == 0 && jostle > 0.0 {
                let goal = follower.goal().unwrap();
                let moved = query.slide(mesh, goal, goal + push()).unwrap();
                follower.set_goal(mesh, moved.map_or(goal, |it| it.end.position())).unwrap();
            }
            let wanted = *position;
            *guidance = follower.update(mesh, query, wanted).unwrap();
            let Some(here) = follower.location() else {
                self.lost += 1;
                assert!(self.lost <= allowed_losses, "lost at {wanted}");
                *position = mesh.nearest(wanted, f64::INFINITY).unwrap().unwrap().position();
                moving += 1;
                continue;
            };
            *position = here.position();
            let floor = mesh.locate(*position).unwrap().expect("it has floor").position();
            assert_eq!(plan_distance(floor, *position), 0.0, "{position} is off the mesh");
            assert!((floor.y - position.y).abs() <= mesh.settings().agent().climb);
            assert!(follower.corridor().all(|id| mesh.polygon(id).is_ok()));
            self.evictions += usize::from(plan_distance(wanted, *position) > self.speed + jostle);
            match *guidance {
                Guidance::Walk(corner) => {
                    let ray = query.raycast(mesh, here, corner).unwrap().unwrap();
                    assert_eq!(ray.hit, None, "from {position} to {corner}");
                    *position = position.move_towards(corner, self.speed);
                    moving += 1;
                }
                Guidance::OffMeshLink { .. } => {
                    *position = follower.take_off_mesh_link().unwrap();
                    moving += 1;
                }
                _ => {}
            }
            *position += push();
        }
        moving
    }

    /// Obstacles of about `size` fall on agents for `frames`, and the last of them stay.
    fn endure(mut self, frames: usize, size: f64, standing: usize) {
        let mut obstacles = VecDeque::new();
        self.frame(0.0);
        for _ in 0..frames {
            for _ in 0..2 {
                let on = self.agents[self.rng.usize(..self.agents.len())].position;
                let half = [(); 2].map(|()| size * (0.2 + self.rng.f64()));
                let shape = Obstacle::rotated_box([on.x, on.z], half, self.rng.f64() * 3.0);
                // On a scrap of floor, it would leave the agent nowhere to go.
                let Some(home) = self.mesh.locate(on).unwrap() else { continue };
                let around = self
                    .query
                    .random_point_around(&self.mesh, home, 20.0 * size, || self.rng.f64());
                if around.unwrap().is_some_and(|it| plan_distance(it.position(), on) > 4.0 * size) {
                    let shape = shape.between(on.y - 0.5, on.y + 1.0);
                    obstacles.push_back(self.mesh.add_obstacle(&shape).unwrap());
                }
            }
            while obstacles.len() > standing {
                self.mesh.remove_obstacle(obstacles.pop_front().unwrap()).unwrap();
            }
            self.frame(self.speed);
        }
        let calm = (0..2000).position(|_| self.frame(0.0) == 0);
        assert!(calm.is_some(), "the crowd never comes to rest");
        let mut arrived = 0;
        for Agent { follower, position, guidance } in &self.agents {
            let goal = follower.goal().unwrap();
            match self.query.path(&self.mesh, *position, goal).unwrap() {
                Outcome::Complete(path) => {
                    assert_eq!(*guidance, Guidance::Arrived, "at {position} for {goal}");
                    let settings = self.mesh.settings();
                    let reach = settings.agent().radius.max(settings.step() / 16.0);
                    assert!(path.length() <= 1.01 * reach, "{position} is short of {goal}");
                    arrived += 1;
                }
                _ => {
                    assert!(matches!(guidance, Guidance::Waiting(_)), "{guidance:?} at {position}")
                }
            }
        }
        let (count, evictions) = (self.agents.len(), self.evictions);
        let searches: u64 = self.agents.iter().map(|agent| agent.follower.searches()).sum();
        println!(
            "{arrived} of {count} arrived after {calm:?} calm frames; {evictions} evictions, {searches} searches"
        );
        assert!(arrived > count / 3 && evictions > 0);
    }
}

#[test]
fn a_small_crowd_stays_on_the_mesh_and_arrives() {
    for seed in 0..6 {
        let mut crowd = Crowd::new(scattered(seed), 50, 0.4, seed);
        for number in 0..seed {
            let link = OffMeshLink::new(crowd.spot(), crowd.spot());
            let cost = (number % 2 == 0).then_some(1.0);
            crowd.mesh.add_off_mesh_link(&OffMeshLink { cost, two_way: true, ..link }).unwrap();
        }
        crowd.endure(60, 1.0, 8);
    }
}

fn real(name: &str) -> Mesh {
    bake_mesh(Level::read(data(name)).unwrap(), &Default::default())
}

#[test]
#[ignore = "needs the levels in NAVTILE_DATA"]
fn a_thousand_cross_aurora() {
    Crowd::new(real("grid/Aurora.map"), 1000, 4.0, 1).endure(100, 6.0, 60);
}

#[test]
#[ignore = "needs the levels in NAVTILE_DATA"]
fn a_thousand_cross_the_dungeon() {
    Crowd::new(real("levels/dungeon.obj"), 1000, 0.5, 1).endure(100, 0.6, 6);
}
