//! What a line may ask.

use anyhow::{Context, Result, anyhow, ensure};
use navtile::{AgentOptions, DVec2, DVec3, DoorState, OffMeshLink, TileCoord};
use serde::Deserialize;
use serde_json::Value;

use crate::filter::{FilterFields, parse_key, parse_whole, size_field};

/// Nearly an hour at 30 frames a second. A slip of the keyboard should not occupy a run for days.
const MAX_FRAMES: u32 = 100_000;

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
pub enum Request {
    Path(Search),
    Route(Search),
    AddObstacle {
        id: String,
        polygon: Vec<Corner>,
        y: Option<HeightRange>,
    },
    RemoveObstacle {
        id: String,
    },
    AddArea {
        id: String,
        polygon: Vec<Corner>,
        y: Option<HeightRange>,
        area: Value,
    },
    RemoveArea {
        id: String,
    },
    AddDoor {
        id: String,
        polygon: Vec<Corner>,
        y: Option<HeightRange>,
        state: State,
    },
    SetDoor {
        id: String,
        state: State,
    },
    MoveDoor {
        id: String,
        polygon: Vec<Corner>,
        y: Option<HeightRange>,
    },
    RemoveDoor {
        id: String,
    },
    Load {
        tile: TileName,
    },
    Unload {
        tile: TileName,
    },
    Nearest {
        at: Position,
        range: Option<f64>,
        #[serde(flatten)]
        filter: FilterFields,
    },
    Raycast(Move),
    Slide(Move),
    AddLink(NamedLink),
    SetLink {
        id: String,
        state: State,
    },
    MoveLink(NamedLink),
    RemoveLink {
        id: String,
    },
    AddAgent(NewAgent),
    SetGoal {
        id: String,
        to: Option<Position>,
        beside: Option<String>,
        within: Option<f64>,
    },
    StopAgent {
        id: String,
    },
    RemoveAgent {
        id: String,
    },
    Step(Step),
    Stats {
        size: Option<Value>,
    },
}

impl Request {
    pub fn parse(line: &str) -> Result<Self> {
        ensure!(
            line.trim_start().starts_with('{'),
            r#"a request is a JSON object, such as {{"op":"stats"}}"#
        );
        serde_json::from_str(line).map_err(|error| {
            // The parser sees one line at a time, so its line number would mislead.
            let cause = error.to_string().replace(" at line 1 column ", " at column ");
            anyhow!("{}: {cause}", if error.is_data() { "bad request" } else { "bad JSON" })
        })
    }
}

/// The fields of a path or a route.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Search {
    pub from: Position,
    pub to: Option<Position>,
    /// The id of an obstacle, in place of `to`.
    pub beside: Option<String>,
    pub within: Option<f64>,
    #[serde(flatten)]
    pub filter: FilterFields,
}

/// The fields of a ray or a slide.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Move {
    pub from: Position,
    pub to: Position,
    #[serde(flatten)]
    pub filter: FilterFields,
}

/// The fields of a link that is added or moved.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NamedLink {
    pub id: String,
    from: Position,
    to: Position,
    two_way: Option<bool>,
    cost: Option<f64>,
}

impl NamedLink {
    pub fn link(&self) -> OffMeshLink {
        let link = OffMeshLink::new(DVec3::from(self.from), DVec3::from(self.to));
        OffMeshLink { two_way: self.two_way.unwrap_or(false), cost: self.cost, ..link }
    }
}

/// The fields of an agent that is added.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NewAgent {
    pub id: String,
    pub at: Position,
    speed: Option<f64>,
    radius: Option<f64>,
    priority: Option<Value>,
    hold: Option<bool>,
    #[serde(flatten)]
    filter: FilterFields,
}

impl NewAgent {
    pub fn options(&self) -> Result<AgentOptions> {
        let defaults = AgentOptions::default();
        let priority = match &self.priority {
            Some(priority) => parse_whole(&priority.to_string()).with_context(|| {
                format!(r#"bad "priority": {priority} is not a whole number of 32 bits"#)
            })?,
            None => defaults.priority,
        };
        Ok(AgentOptions {
            speed: self.speed.unwrap_or(defaults.speed),
            radius: self.radius,
            priority,
            holds_ground: self.hold.unwrap_or(defaults.holds_ground),
            filter: self.filter.to_filter()?,
            size: size_field(self.filter.size.as_ref())?,
            ..defaults
        })
    }
}

/// The fields of a step of the crowd.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub dt: f64,
    frames: Option<Value>,
}

impl Step {
    pub fn frames(&self) -> Result<u32> {
        let Some(frames) = &self.frames else { return Ok(1) };
        parse_whole(&frames.to_string()).filter(|&count| count <= MAX_FRAMES).with_context(|| {
            format!(r#"bad "frames": {frames} is not a whole number from 0 to {MAX_FRAMES}"#)
        })
    }
}

/// The state of a door or a link.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Open,
    Shut,
    Locked(Value),
}

impl State {
    pub fn checked(self) -> Result<DoorState> {
        Ok(match self {
            Self::Open => DoorState::Open,
            Self::Shut => DoorState::Shut,
            Self::Locked(key) => {
                DoorState::Locked(parse_key(&key.to_string()).context(r#"bad "state""#)?)
            }
        })
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(expecting = "a position [x, y, z]")]
pub struct Position(f64, f64, f64);

#[derive(Deserialize)]
#[serde(expecting = "a polygon's corner [x, z]")]
pub struct Corner(f64, f64);

#[derive(Deserialize)]
#[serde(expecting = "heights [low, high]")]
pub struct HeightRange(pub f64, pub f64);

#[derive(Deserialize)]
#[serde(expecting = "a tile [i, j]")]
pub struct TileName(i32, i32);

impl From<Position> for DVec3 {
    fn from(Position(x, y, z): Position) -> Self {
        Self::new(x, y, z)
    }
}

impl From<Corner> for DVec2 {
    fn from(Corner(x, z): Corner) -> Self {
        Self::new(x, z)
    }
}

impl From<TileName> for TileCoord {
    fn from(TileName(x, z): TileName) -> Self {
        Self::new(x, z)
    }
}
