//! Leads an agent round discs that stand still and cannot be pushed. Paths know nothing of them, and
//! dodging each alone would leave the agent in the crease between two.

use glam::DVec2;

use super::disc::Disc;
use super::member::Member;
use super::sight::ray_end;
use crate::graph::FilteredGraph;

/// It passes them at this many times the sum of the radii.
const ROOM: f64 = 1.04;

impl Member {
    /// The heading that leads past the `fixed` discs, if any is in the way, with the side that it takes.
    #[inline]
    pub fn find_bypass(
        &self,
        graph: FilteredGraph,
        discs: &[Disc],
        fixed: &[u32],
        to_corner: f64,
    ) -> Option<(DVec2, f64)> {
        let lead = self.lead.filter(|_| !fixed.is_empty())?;
        let direct = (lead.aim - self.plan()).normalize_or_zero();
        // A disc that covers the corner itself is walked up to.
        let is_in_way = |disc: &&Disc| {
            !lead.is_last() || disc.position.distance(lead.aim) > disc.radius + self.build.radius
        };
        let fixed = fixed.iter().map(|&slot| &discs[slot as usize]).filter(is_in_way);
        let sweep = |side: f64| {
            let (heading, distance) = self.sweep(fixed.clone(), direct, side, to_corner)?;
            ray_end(graph, &self.location?, self.plan() + heading * distance)
                .map(|_| (heading, side))
        };
        match self.bypass {
            Some((_, side)) => sweep(side).or_else(|| sweep(-side)),
            None => [-1.0, 1.0]
                .into_iter()
                .filter_map(sweep)
                .max_by(|a, b| a.0.dot(direct).total_cmp(&b.0.dot(direct))),
        }
    }

    /// Turns a heading to one `side` until it is clear of the discs, and gives it with the distance
    /// to the last that it grazes. Gives nothing if it need not turn, or finds no gap.
    fn sweep<'a>(
        &self,
        discs: impl Iterator<Item = &'a Disc> + Clone,
        mut heading: DVec2,
        side: f64,
        to_corner: f64,
    ) -> Option<(DVec2, f64)> {
        let mut grazed = None;
        for _ in 0..=discs.clone().count() {
            let tangent = discs.clone().find_map(|disc| {
                let (towards, distance) = (disc.position - self.plan()).normalize_and_length();
                let sine = (ROOM * (disc.radius + self.build.radius) / distance).min(1.0);
                let cosine = (1.0 - sine * sine).sqrt();
                let blocks = towards.dot(heading) > cosine + 1e-6 && distance * cosine < to_corner;
                blocks.then(|| (towards.rotate(DVec2::new(cosine, side * sine)), distance))
            });
            let Some(tangent) = tangent else { return grazed };
            heading = tangent.0;
            grazed = Some(tangent);
        }
        None
    }
}
