//! The answers that more than one command gives.

use navtile::{Crossing, DVec3, OffMeshId, Outcome, Planned, Route, Settings};
use serde::Serialize;

use crate::output::Rounded;

/// The answer to a path query.
#[derive(Serialize)]
#[serde(tag = "status", rename_all = "snake_case")]
pub enum PathReply {
    Complete {
        length: f64,
        cost: f64,
        points: Vec<[f64; 3]>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        links: Vec<LinkReply>,
    },
    Unreachable,
    NeedsTiles,
    OffMesh,
}

/// An off-mesh link that a path takes, from one of its points to the next.
#[derive(Serialize)]
pub struct LinkReply {
    point: usize,
    #[serde(flatten)]
    name: LinkName,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum LinkName {
    /// As a script gave it.
    Id(String),
    /// The number of a link that came with the world.
    User(u64),
}

impl From<Outcome<'_>> for PathReply {
    fn from(outcome: Outcome<'_>) -> Self {
        Self::new(outcome, |_| None)
    }
}

impl PathReply {
    pub fn new(outcome: Outcome<'_>, name: impl Fn(OffMeshId) -> Option<String>) -> Self {
        match outcome {
            Outcome::Complete(path) => {
                Self::complete(path.length(), path.cost(), path.points(), path.crossings(), name)
            }
            Outcome::NeedsTiles => Self::NeedsTiles,
            Outcome::OffMesh => Self::OffMesh,
            _ => Self::Unreachable,
        }
    }

    pub fn of_route(
        planned: Planned,
        route: &Route,
        name: impl Fn(OffMeshId) -> Option<String>,
    ) -> Self {
        match route.length().zip(route.cost()) {
            Some((length, cost)) => {
                Self::complete(length, cost, route.points(), route.crossings(), name)
            }
            None if planned == Planned::OffMesh => Self::OffMesh,
            None => Self::Unreachable,
        }
    }

    fn complete(
        length: f64,
        cost: f64,
        points: &[DVec3],
        crossings: &[Crossing],
        name: impl Fn(OffMeshId) -> Option<String>,
    ) -> Self {
        let reply = |it: &Crossing| LinkReply {
            point: it.point,
            name: name(it.link).map_or(LinkName::User(it.user), LinkName::Id),
        };
        let points = points.iter().map(DVec3::to_array).collect();
        Self::Complete { length, cost, points, links: crossings.iter().map(reply).collect() }
    }

    /// Puts the draped points in place of a path's own, and renumbers its links to match.
    pub fn drape(&mut self, draped: &[DVec3]) {
        let Self::Complete { points, links, .. } = self else { return };
        let draped = Vec::from_iter(draped.iter().map(DVec3::to_array));
        let mut legs = draped.windows(2).enumerate();
        for link in links {
            // Draping adds no point along a link, so its two ends are still neighbours.
            let ends = &points[link.point..link.point + 2];
            link.point = legs.find(|(_, leg)| *leg == ends).map_or(link.point, |(index, _)| index);
        }
        *points = draped;
    }
}

/// A world's settings, in world units and degrees.
#[derive(Serialize)]
pub struct SettingsReply {
    tile_size: f64,
    span: u8,
    step: f64,
    height_step: f64,
    radius: f64,
    height: f64,
    climb: f64,
    slope: f64,
}

impl From<&Settings> for SettingsReply {
    fn from(settings: &Settings) -> Self {
        let agent = settings.agent();
        Self {
            tile_size: settings.tile_size(),
            span: settings.span(),
            step: settings.step(),
            height_step: settings.height_step(),
            radius: agent.radius,
            height: agent.height,
            climb: agent.climb,
            slope: agent.slope,
        }
    }
}

impl SettingsReply {
    /// The settings as rows of a table.
    pub fn rows(&self) -> Vec<(&'static str, String)> {
        vec![
            ("tile size", Rounded(self.tile_size).to_string()),
            ("step", format!("{} ({} to a tile)", Rounded(self.step), self.span)),
            ("height step", Rounded(self.height_step).to_string()),
            ("radius", self.radius.to_string()),
            ("height", self.height.to_string()),
            ("climb", Rounded(self.climb).to_string()),
            ("slope", format!("{} degrees", self.slope)),
        ]
    }
}
