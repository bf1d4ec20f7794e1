//! Decides whether a landing is a drop or a jump from a takeoff, and what room the body needs for it.

use navtile_core::{Area, DVec2, OffMeshLink};

use super::floors::Landing;
use super::reach::{CLIFF_RUN, Reach};
use super::section::Section;
use super::solid::Sweep;
use super::takeoffs::Ray;

/// A jump rises by this share of its gap.
const JUMP_RISE: f64 = 0.125;

/// A fall needs this share of the radius, so that a hatch is no easier to pass than a door.
const SHAFT: f64 = 0.95;

pub struct Leap {
    pub link: OffMeshLink,
    pub sweeps: [Sweep; 2],
}

impl Leap {
    pub fn between(ray: &Ray, landing: &Landing, section: &Section, reach: &Reach) -> Option<Self> {
        // Points are a distance along the ray and a height. `start` and `end` are the link's ends, and
        // `near` and `far` are the true edges of their floors. Floor that runs on under the ledge has no edge.
        let (start, end) = (DVec2::new(0.0, ray.origin.y), ray.local(landing.position).truncate());
        let near = section.edge(start, 1.0, reach.margin, reach)?;
        let far = section.edge(end, -1.0, end.x - near.x, reach);
        let [start, end] =
            [start, end].map(|at| Some(DVec2::new(at.x, section.height_under(at, reach)?)));
        let (start, end) = (start?, end?);
        // Measures that are equal to a limit must not be decided by rounding.
        let slack = reach.step / 4.0;
        // The legs pass over anything lower than this, as they do a kerb.
        let lift = (reach.climb / 2.0).max(reach.body * reach.gradient).min(reach.height / 4.0);
        // Steps up to an edge raise the body, but nothing under it may be higher than one climb.
        let bottom =
            |floor: f64| (floor + lift).min(start.y.max(end.y) + reach.climb.max(lift) + slack);
        let top = |floor: f64| floor + reach.height - slack;
        let across = |floor: f64| Sweep {
            along: 0.0..=end.x,
            radius: reach.body,
            heights: bottom(floor)..=top(floor),
        };
        let link = |area, two_way| OffMeshLink {
            two_way,
            area,
            user: OffMeshLink::GENERATED,
            ..OffMeshLink::new(ray.origin, landing.position)
        };

        // A kerb that stands on the floor is too high to pass over, so the agent steps onto it.
        let footing = |stretch: [f64; 2], floor: f64| {
            let kerb = section.highest_step(stretch, floor, reach);
            if kerb >= floor + lift { kerb } else { floor }
        };
        let near_floor = footing([0.0, near.x], start.y.max(near.y));

        if let Some(far) = far {
            let is_level = |a: DVec2, b: DVec2| (a.y - b.y).abs() <= reach.climb + slack;
            let gap = far.x - near.x;
            // An edge may be a sill or a bevel below its floor, so the link's ends are compared too.
            let is_jump = (is_level(near, far) || is_level(start, end))
                && reach.jump > 0.0
                && gap > 0.0
                && gap <= reach.jump + slack
                && end.x - far.x <= reach.margin;
            if is_jump {
                let floor = near_floor.max(footing([far.x, end.x], end.y.max(far.y)));
                let sweeps = [
                    across(floor),
                    Sweep {
                        along: near.x..=far.x,
                        radius: reach.body,
                        heights: bottom(floor)..=top(floor) + JUMP_RISE * gap,
                    },
                ];
                return Some(Self { link: link(Area::JUMP, true), sweeps });
            } else if is_level(near, far) {
                return None;
            }
        }

        // The agent steps out level until its body is clear of the ledge, and then falls.
        let depth = near.y - end.y;
        let foot = far.map_or(near.x, |far| far.x);
        let is_drop = depth > reach.climb
            && depth <= reach.drop + slack
            && (near.x + reach.radius..=near.x + reach.margin + CLIFF_RUN * depth).contains(&end.x)
            && section.is_covered([near.x + reach.radius, foot], end.y - reach.climb, reach);
        let sweeps = [
            across(near_floor),
            Sweep {
                along: end.x..=end.x,
                radius: SHAFT * reach.radius,
                heights: end.y + lift..=top(near_floor),
            },
        ];
        is_drop.then(|| Self { link: link(Area::DROP, false), sweeps })
    }
}
