//! A follower that crosses a streamed world with `Follower::travel` and nothing else.

use std::sync::Arc;

use navtile::*;

use crate::worlds::options;

pub struct Traveller {
    pub mesh: Mesh,
    pub planner: Planner,
    pub follower: Follower,
    pub position: DVec3,
    /// Whether the five by five tiles round it are loaded. Otherwise those that it asks for are.
    pub has_interest: bool,
    /// Each position that it has stood at. The far end of a link follows the near one.
    pub trail: Vec<DVec3>,
    pub links_taken: usize,
    pub streamer: Streamer,
}

impl Traveller {
    pub fn new(world: &Arc<World>) -> Self {
        let options = StreamOptions { hysteresis: 0, ..options(0) };
        Self {
            mesh: Mesh::for_world(world),
            planner: Planner::new(Arc::clone(world)),
            follower: Follower::new(),
            position: DVec3::ZERO,
            has_interest: true,
            trail: Vec::new(),
            links_taken: 0,
            streamer: Streamer::new(Arc::clone(world), &options).unwrap(),
        }
    }

    pub fn go(&mut self, from: impl Into<DVec3>, to: impl Into<Goal>) -> Guidance {
        self.go_with(from, to, |_, _| {})
    }

    /// Walks until it arrives or has no way. `each` runs before every frame.
    pub fn go_with(
        &mut self,
        from: impl Into<DVec3>,
        to: impl Into<Goal>,
        mut each: impl FnMut(&mut Mesh, DVec3),
    ) -> Guidance {
        self.position = from.into();
        self.trail = vec![self.position];
        self.follower.relocate();
        self.follower.set_goal(&self.mesh, to).unwrap();
        for _ in 0..20_000 {
            each(&mut self.mesh, self.position);
            match self.frame() {
                Guidance::Walk(_) | Guidance::OffMeshLink { .. } => {}
                Guidance::Waiting(Outcome::NeedsTiles) => {}
                other => return other,
            }
        }
        panic!("it is stuck at {} on the way to {:?}", self.position, self.follower.goal());
    }

    pub fn frame(&mut self) -> Guidance {
        let size = self.mesh.settings().tile_size();
        let interest = self.has_interest.then(|| Interest::new(self.position, 1.5 * size));
        self.streamer.prefetch(self.follower.tiles_ahead().filter(|_| !self.has_interest));
        self.streamer.settle(&mut self.mesh, interest.as_slice()).unwrap();
        assert!(self.mesh.tiles().count() <= 25);
        let guidance = self.follower.travel(&self.mesh, &mut self.planner, self.position).unwrap();
        self.position = match guidance {
            Guidance::Walk(corner) => self.position.move_towards(corner, size / 10.0),
            Guidance::OffMeshLink { .. } => {
                self.links_taken += 1;
                self.follower.take_off_mesh_link().unwrap()
            }
            _ => return guidance,
        };
        self.trail.push(self.position);
        guidance
    }
}
