//! Agents that walk to a goal.

use anyhow::Result;
use eframe::egui::{Slider, Ui};
use navtile::{DVec3, Follower, Guidance, Query};

use super::context::{Bench, Input, Overlay};
use crate::palette;

/// The most corners that an agent passes in one frame.
const CORNERS_PER_FRAME: usize = 32;
const SENT: &str = "Sent the agents";

struct Walker {
    follower: Follower,
    position: DVec3,
    /// The far end of the link that it is crossing.
    landing: Option<DVec3>,
    has_arrived: bool,
    /// Whether it has a goal, and no way there.
    is_stuck: bool,
}

pub struct Agents {
    walkers: Vec<Walker>,
    goal: Option<DVec3>,
    /// In the agent's heights a second.
    pace: f64,
}

impl Default for Agents {
    fn default() -> Self {
        Self { walkers: Vec::new(), goal: None, pace: 5.0 }
    }
}

impl Agents {
    pub fn controls(&mut self, ui: &mut Ui) {
        ui.add(Slider::new(&mut self.pace, 0.5..=100.0).logarithmic(true).text("pace"))
            .on_hover_text("In the agent's heights a second");
        if ui.button("Remove all").clicked() {
            (self.walkers, self.goal) = Default::default();
        }
    }

    pub fn relocate(&mut self) {
        for walker in &mut self.walkers {
            walker.follower.relocate();
            walker.follower.replan();
        }
    }

    pub fn handle(&mut self, input: &Input, bench: &mut Bench) -> Result<()> {
        let Some(position) = input.click() else { return Ok(()) };
        let mut first_sent = self.walkers.len();
        if input.shift {
            (self.goal, first_sent) = (Some(position), 0);
            bench.say(SENT);
        } else {
            let (follower, has_arrived, is_stuck) = (Follower::new(), false, false);
            self.walkers.push(Walker { follower, position, landing: None, has_arrived, is_stuck });
            bench.say(format!("Added agent {}", self.walkers.len()));
        }
        let Some(goal) = self.goal else { return Ok(()) };
        for walker in &mut self.walkers[first_sent..] {
            walker.follower.set_goal(&bench.document.mesh, goal)?;
            walker.follower.replan();
            (walker.has_arrived, walker.is_stuck) = (false, false);
        }
        Ok(())
    }

    /// Says whether any of them moved.
    pub fn walk(&mut self, seconds: f64, query: &mut Query, bench: &mut Bench) -> Result<bool> {
        let (mesh, before, mut has_moved) = (&bench.document.mesh, self.tally(), false);
        for walker in &mut self.walkers {
            let mut stride = self.pace * mesh.settings().agent().height * seconds;
            for _ in 0..CORNERS_PER_FRAME {
                let aim = match walker.landing {
                    Some(landing) => landing,
                    None => {
                        let guidance = walker.follower.update(mesh, query, walker.position)?;
                        let location = walker.follower.location();
                        walker.position = location.map_or(walker.position, |it| it.position());
                        walker.has_arrived = guidance == Guidance::Arrived;
                        walker.is_stuck = matches!(guidance, Guidance::Waiting(_) | Guidance::Lost);
                        match guidance {
                            Guidance::Walk(corner) => corner,
                            Guidance::OffMeshLink { to, .. } => {
                                walker.landing = walker.follower.take_off_mesh_link();
                                to
                            }
                            _ => break,
                        }
                    }
                };
                has_moved = true;
                let distance = walker.position.distance(aim);
                walker.position = walker.position.move_towards(aim, stride);
                if stride < distance {
                    break;
                }
                (walker.landing, stride) = (None, stride - distance);
            }
        }
        let [arrived, stuck] = self.tally();
        if arrived > before[0] || stuck > before[1] {
            let count = self.walkers.len();
            // An edit's own news comes first.
            bench.status.take_if(|news| news == SENT);
            bench.status.get_or_insert(format!(
                "Agents arrived: {arrived} of {count}. With no way there: {stuck}"
            ));
        }
        Ok(has_moved)
    }

    /// How many have arrived, and how many are stuck.
    fn tally(&self) -> [usize; 2] {
        let count = |test: fn(&&Walker) -> bool| self.walkers.iter().filter(test).count();
        [count(|it| it.has_arrived), count(|it| it.is_stuck)]
    }

    pub fn draw(&self, overlay: &Overlay) {
        self.goal.into_iter().for_each(|goal| overlay.dot(goal, 4.0, palette::GOAL));
        for Walker { position, is_stuck, .. } in &self.walkers {
            overlay.dot(*position, 5.5, if *is_stuck { palette::OBSTACLE } else { palette::AGENT });
        }
    }
}
