//! One agent with its own mesh, which the tests edit.

use navtile::{DVec3, Follower, Guidance, Mesh, Obstacle, Query};

use crate::{at, plan_distance, walled};

pub struct Walker {
    pub mesh: Mesh,
    pub query: Query,
    pub follower: Follower,
    pub position: DVec3,
}

impl Walker {
    pub fn new(mesh: Mesh, position: DVec3, goal: DVec3) -> Self {
        let mut follower = Follower::new();
        follower.set_goal(&mesh, goal).unwrap();
        Self { mesh, query: Query::new(), follower, position }
    }

    pub fn update(&mut self) -> Guidance {
        let guidance = self.follower.update(&self.mesh, &mut self.query, self.position).unwrap();
        self.position = self.follower.location().map_or(self.position, |it| it.position());
        guidance
    }

    /// Walks, in single precision, until it is told something else. Gives that and the distance.
    pub fn walk(&mut self) -> (Guidance, f64) {
        let mut walked = 0.0;
        for _ in 0..1000 {
            match self.update() {
                Guidance::Walk(corner) => {
                    let next = self.position.move_towards(corner, 0.3).as_vec3().as_dvec3();
                    walked += plan_distance(std::mem::replace(&mut self.position, next), next);
                }
                other => return (other, walked),
            }
        }
        panic!("it is stuck at {}", self.position);
    }
}

pub fn round_the_wall() -> Walker {
    Walker::new(walled(), at(10.0, 10.0), at(31.0, 10.0))
}

pub fn gap() -> Obstacle {
    Obstacle::rotated_box([20.5, 35.0], [0.5, 6.0], 0.0)
}
