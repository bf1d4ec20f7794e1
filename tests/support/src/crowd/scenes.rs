//! Flat scenes of rectangles, in metres, for agents of one radius and speed.

use navtile::{BakeOptions, DVec2, Mesh, Outlines};

use crate::bake::bake_mesh;

pub const RADIUS: f64 = 0.3;
pub const SPEED: f64 = 1.5;

/// How far apart the agents of a block start.
const SPACING: f64 = 0.8;

#[derive(Clone, Copy, Debug)]
pub struct Trip {
    pub start: DVec2,
    pub goal: DVec2,
}

#[derive(Clone, Debug)]
pub struct Arena {
    /// The lowest and the highest corner of the floor, and of each wall that stands on it.
    pub floor: [DVec2; 2],
    pub walls: Vec<[DVec2; 2]>,
    pub trips: Vec<Trip>,
    /// Agents leave the scene this near to their goals. With none, they stay.
    pub exit_radius: Option<f64>,
}

fn rectangle(low: [f64; 2], high: [f64; 2]) -> [DVec2; 2] {
    [low.into(), high.into()]
}

/// A block of agents that starts at `front` and faces along `heading`, with one goal.
fn block(count: usize, files: usize, front: DVec2, heading: DVec2, goal: DVec2) -> Vec<Trip> {
    let trip = |number: usize| {
        let across = (number % files) as f64 - (files - 1) as f64 / 2.0;
        let back = (number / files) as f64;
        Trip { start: front + SPACING * (across * heading.perp() - back * heading), goal }
    };
    (0..count).map(trip).collect()
}

impl Arena {
    /// The scene of this name. The seed moves each start by up to 5 cm.
    pub fn named(name: &str, seed: u64) -> Self {
        let mut arena = match name {
            "circle" => Self::circle(100, 15.0),
            "corridor" => Self::passage([10.0, 3.0], [100, 100]),
            "door" => Self::passage([0.4, 1.6], [200, 0]),
            "door_both" => Self::passage([0.4, 1.6], [50, 50]),
            "gather" => Self::gather(500),
            "corridor_apart" => Self::passage([10.0, 3.0], [100, 100]).with_own_goals(),
            "door_apart" => Self::passage([0.4, 1.6], [200, 0]).with_own_goals(),
            "hatch" => Self::passage([0.4, 0.8], [20, 20]),
            "tunnel" => Self::passage([6.0, 1.0], [12, 12]),
            "crossing" => Self::crossing(),
            "hairpin" => Self::hairpin(),
            "corner" => Self::corner(),
            _ => panic!("there is no scene named {name}"),
        };
        let mut rng = fastrand::Rng::with_seed(seed);
        for trip in &mut arena.trips {
            trip.start += (DVec2::new(rng.f64(), rng.f64()) - 0.5) * 0.1;
        }
        arena
    }

    fn open(half_width: f64, trips: Vec<Trip>) -> Self {
        let floor = rectangle([-half_width; 2], [half_width; 2]);
        Self { floor, walls: Vec::new(), trips, exit_radius: None }
    }

    /// Agents on a ring swap sides.
    fn circle(count: u32, radius: f64) -> Self {
        let trip = |number| {
            let (sin, cos) =
                libm::sincos(std::f64::consts::TAU * f64::from(number) / f64::from(count));
            let start = DVec2::new(cos, sin) * radius;
            Trip { start, goal: -start }
        };
        Self::open(radius + 5.0, (0..count).map(trip).collect())
    }

    /// Two rooms of 20 by 20, joined by a passage. Blocks start 4 from it, for goals 12 beyond it.
    fn passage([length, width]: [f64; 2], counts: [usize; 2]) -> Self {
        let (end, side) = (length / 2.0, width / 2.0);
        let trips = counts.into_iter().zip([DVec2::X, -DVec2::X]).flat_map(|(count, heading)| {
            block(
                count,
                count.isqrt().max(1),
                -heading * (end + 4.0),
                heading,
                heading * (end + 12.0),
            )
        });
        Self {
            floor: rectangle([-end - 20.0, -10.0], [end + 20.0, 10.0]),
            walls: vec![
                rectangle([-end, -11.0], [end, -side]),
                rectangle([-end, side], [end, 11.0]),
            ],
            trips: trips.collect(),
            exit_radius: Some(1.0),
        }
    }

    /// Gives each agent a goal of its own, as far to the side as it starts.
    fn with_own_goals(mut self) -> Self {
        self.trips.iter_mut().for_each(|trip| trip.goal.y = trip.start.y);
        self
    }

    /// A block walks to one point.
    fn gather(count: usize) -> Self {
        Self::open(40.0, block(count, count.isqrt(), DVec2::new(-15.0, 0.0), DVec2::X, DVec2::ZERO))
    }

    /// Four blocks cross where two streets of 5 meet.
    fn crossing() -> Self {
        let headings = [DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y];
        let trips = headings.map(|heading| block(40, 5, -heading * 6.0, heading, heading * 18.0));
        let house = |heading: DVec2| {
            let [near, far] = [2.5, 21.0].map(|it| (heading + heading.perp()) * it);
            [near.min(far), near.max(far)]
        };
        let walls = headings.map(house).to_vec();
        Self { walls, exit_radius: Some(1.0), ..Self::open(20.0, trips.concat()) }
    }

    /// Two blocks meet at the end of a thin wall, round which both must turn.
    fn hairpin() -> Self {
        let ends = [1.0, -1.0].map(|side| DVec2::new(-4.0, 4.0 * side));
        let trips = ends.map(|front| block(49, 7, front, DVec2::X, DVec2::new(-12.0, -front.y)));
        let walls = vec![rectangle([-16.0, -0.05], [2.0, 0.05])];
        Self { walls, exit_radius: Some(1.0), ..Self::open(15.0, trips.concat()) }
    }

    /// A block gathers in the corner of a room.
    fn corner() -> Self {
        Self::open(15.0, block(100, 10, DVec2::ZERO, DVec2::X, DVec2::splat(14.0)))
    }

    /// A square with a pillar of 2 every 10, which has 1,000 agents for each 60 by 60.
    pub fn roam(count: usize, rng: &mut fastrand::Rng) -> Self {
        let cells = (6.0 * (count as f64 / 1000.0).sqrt()).round() as usize;
        let pillar = |number: usize| {
            let middle = DVec2::new((number % cells) as f64, (number / cells) as f64) * 10.0 + 5.0;
            [middle - 1.0, middle + 1.0]
        };
        let mut arena = Self {
            floor: rectangle([0.0; 2], [10.0 * cells as f64; 2]),
            walls: (0..cells * cells).map(pillar).collect(),
            trips: Vec::new(),
            exit_radius: None,
        };
        let trip = |_| Trip { start: arena.random_point(rng), goal: arena.random_point(rng) };
        arena.trips = (0..count).map(trip).collect();
        arena
    }

    /// A point where an agent can stand.
    pub fn random_point(&self, rng: &mut fastrand::Rng) -> DVec2 {
        let [low, high] = [self.floor[0] + 2.0 * RADIUS, self.floor[1] - 2.0 * RADIUS];
        loop {
            let point = low + (high - low) * DVec2::new(rng.f64(), rng.f64());
            if self.wall_distance(point) > 2.0 * RADIUS {
                return point;
            }
        }
    }

    /// How far a point is from the nearest wall, or from the edge of the floor.
    pub fn wall_distance(&self, point: DVec2) -> f64 {
        let to_edge = (point - self.floor[0]).min(self.floor[1] - point).min_element();
        self.walls
            .iter()
            .map(|&[low, high]| point.distance(point.clamp(low, high)))
            .fold(to_edge, f64::min)
    }

    pub fn has_left(&self, trip: &Trip, position: DVec2) -> bool {
        self.exit_radius.is_some_and(|radius| position.distance(trip.goal) <= radius)
    }

    /// Bakes it for agents of another `radius`, with all its distances scaled to match.
    pub fn bake(&self, radius: f64) -> Mesh {
        let metre = radius / RADIUS;
        let ring = |[low, high]: [DVec2; 2]| {
            [low, DVec2::new(high.x, low.y), high, DVec2::new(low.x, high.y)].map(|it| it * metre)
        };
        let mut outlines = Outlines::default();
        outlines.add_floor(&ring(self.floor), &[]).unwrap();
        self.walls.iter().for_each(|&wall| outlines.add_obstacle(&ring(wall), &[]).unwrap());
        bake_mesh(outlines, &BakeOptions { radius: Some(radius), ..BakeOptions::default() })
    }
}
