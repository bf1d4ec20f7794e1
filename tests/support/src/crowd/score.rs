//! Measures a crowd from its positions alone, so that it serves for any library.

use navtile::DVec2;

#[derive(Clone, Debug, Default)]
pub struct Score {
    pub seconds: f64,
    /// Whether every agent has left the scene, or has arrived and stands still.
    pub is_finished: bool,
    /// The deepest that two agents have overlapped, in metres.
    pub worst_overlap: f64,
    /// The greatest speed in any frame, and in the last.
    pub top_speed: f64,
    pub last_speed: f64,
    radii: Vec<f64>,
    dt: f64,
    /// The positions of the last two frames, the latest first.
    history: [Vec<Option<DVec2>>; 2],
    overlaps: Mean,
    accelerations: Mean,
}

#[derive(Clone, Copy, Debug, Default)]
struct Mean {
    sum: f64,
    count: usize,
}

impl Mean {
    fn add(&mut self, value: f64) {
        self.sum += value;
        self.count += 1;
    }

    fn value(self) -> f64 {
        self.sum / self.count.max(1) as f64
    }
}

impl Score {
    pub fn new(radii: Vec<f64>, dt: f64) -> Self {
        let nowhere = vec![None; radii.len()];
        Self { radii, dt, history: [nowhere.clone(), nowhere], ..Self::default() }
    }

    /// The mean depth of an overlap, over the pairs and frames that have one, in metres.
    pub fn mean_overlap(&self) -> f64 {
        self.overlaps.value()
    }

    /// The mean over all agents and frames, in metres a second squared.
    pub fn mean_acceleration(&self) -> f64 {
        self.accelerations.value()
    }

    /// The positions of the last frame.
    pub fn positions(&self) -> impl Iterator<Item = DVec2> {
        self.history[0].iter().flatten().copied()
    }

    /// Takes the position of each agent that is still in the scene.
    pub fn add_frame(&mut self, positions: &[Option<DVec2>]) {
        self.seconds += self.dt;
        self.last_speed = 0.0;
        for (number, now) in positions.iter().enumerate() {
            let (Some(now), Some(last)) = (*now, self.history[0][number]) else { continue };
            self.last_speed = self.last_speed.max(now.distance(last) / self.dt);
            if let Some(before) = self.history[1][number] {
                self.accelerations.add((now - 2.0 * last + before).length() / (self.dt * self.dt));
            }
        }
        self.top_speed = self.top_speed.max(self.last_speed);
        self.history.swap(0, 1);
        self.history[0].copy_from_slice(positions);

        let present =
            positions.iter().zip(&self.radii).filter_map(|(at, &radius)| Some(((*at)?, radius)));
        let mut discs = Vec::from_iter(present);
        discs.sort_unstable_by(|a, b| a.0.x.total_cmp(&b.0.x));
        let widest = 2.0 * self.radii.iter().copied().fold(0.0, f64::max);
        for (number, &(at, radius)) in discs.iter().enumerate() {
            for &(other, other_radius) in
                discs[number + 1..].iter().take_while(|it| it.0.x - at.x < widest)
            {
                let depth = radius + other_radius - at.distance(other);
                if depth > 0.0 {
                    self.overlaps.add(depth);
                    self.worst_overlap = self.worst_overlap.max(depth);
                }
            }
        }
    }
}
