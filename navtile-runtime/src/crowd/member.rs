//! All that a crowd keeps of one agent or body.

use glam::{DVec2, DVec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::contacts::Contact;
use super::disc::{Disc, Stance};
use super::links::LinkCrossing;
use super::options::{AgentOptions, Movement};
use super::report::{AgentId, AgentState, CrowdAgent, CrowdEvent};
use super::walls::NearWalls;
use crate::agent::{Follower, Lead};
use crate::filter::Filter;
use crate::snapshot::Snapshot;
use crate::spatial::Location;

/// The beat of an agent with no radius or no speed, and the limits of any other's, in seconds.
pub const DEFAULT_BEAT: f64 = 0.2;
const BEATS: [f64; 2] = [1.0 / 60.0, 4.0];

/// No mesh has this revision.
pub const UNSEEN: u64 = u64::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Free,
    Agent,
    Body,
}

/// An agent's options, with their defaults filled in.
#[derive(Clone, Copy, Default)]
pub struct Build {
    pub radius: f64,
    pub height: f64,
    pub speed: f64,
    pub acceleration: f64,
    /// The time in which it walks its radius. All its other times are counted in these, so a crowd
    /// behaves the same at any scale.
    pub beat: f64,
    /// The unit of its distances: its radius, or if that is tiny, what it walks in a beat.
    pub stride: f64,
    pub wall_radius: f64,
    pub size: usize,
    pub priority: i32,
    pub layers: u32,
    pub avoids: u32,
    pub holds_ground: bool,
    pub movement: Movement,
}

impl Build {
    pub fn new(mesh: &Snapshot, options: &AgentOptions) -> Self {
        let AgentOptions { speed, size, priority, layers, avoids, holds_ground, movement, .. } =
            *options;
        let baked = mesh.settings().agent();
        let radius = options.radius.unwrap_or(baked.radius);
        let beat = match radius > 0.0 && speed > 0.0 {
            true => (radius / speed).clamp(BEATS[0], BEATS[1]),
            false => DEFAULT_BEAT,
        };
        Self {
            radius,
            height: options.height.unwrap_or(baked.height).max(radius),
            speed,
            acceleration: options.acceleration.unwrap_or(speed / beat),
            beat,
            stride: radius.max(speed * beat).max(mesh.settings().step() / 8.0),
            wall_radius: baked.radius,
            size,
            priority,
            layers,
            avoids,
            holds_ground,
            movement,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    Idle,
    /// It has a goal, with or without a path.
    Seeking,
    Arrived,
    /// It has arrived, has been pushed far away, and walks back.
    Returning,
}

/// How long an agent has gained nothing on its goal.
#[derive(Clone, Copy)]
pub struct Progress {
    pub least_left: f64,
    /// In beats.
    pub stalled: f64,
    /// How much of that it has spent against those who rest at its goal.
    pub beside_pack: f64,
    /// The end of a partial path along which it has gone as far as it can. It stands until it gets
    /// a path that ends elsewhere.
    pub given_up_end: Option<DVec3>,
}

impl Default for Progress {
    fn default() -> Self {
        Self { least_left: f64::INFINITY, stalled: 0.0, beside_pack: 0.0, given_up_end: None }
    }
}

/// The fields that every sub-step reads come first, so that they lie together in memory.
#[derive(Clone)]
#[repr(C)]
pub struct Member {
    pub id: AgentId,
    pub kind: Kind,
    pub activity: Activity,
    /// Whether its follower is to be updated in the next sub-step, and not only when its turn comes.
    pub needs_guidance: bool,
    /// Whether its follower had a path, or knew that there is none, at its latest update.
    pub has_answer: bool,
    /// Whether its follower asks for a search, and whether it has been put in the queue for that.
    pub wants_search: bool,
    pub is_queued: bool,
    /// Whether it has joined or jumped since the latest sub-step.
    pub is_new: bool,
    /// Whether the lack of a way has been reported.
    pub has_no_way: bool,
    pub build: Build,
    /// It is finer than the location, whose rounding would show as jitter.
    pub position: DVec3,
    /// There is none while it is lost or on a link.
    pub location: Option<Location>,
    /// The state of the mesh in which the location was last valid.
    pub revision: u64,
    /// The velocity that its steering carries from one sub-step to the next.
    pub momentum: DVec2,
    /// How it really moved in the latest sub-step.
    pub velocity: DVec3,
    /// What it is walking to.
    pub lead: Option<Lead>,
    pub heading: DVec2,
    pub left: f64,
    /// The middle of its goal, as it was when it last set out.
    pub goal: Option<DVec3>,
    pub progress: Progress,
    /// For how many more beats it passes through others.
    pub squeeze: f64,
    /// The change of velocity by which it avoids the collisions that it foresees.
    pub dodge: DVec2,
    /// The heading that leads round fixed discs in its way, with the side that it has chosen.
    pub bypass: Option<(DVec2, f64)>,
    /// The furthest that it may move in this sub-step.
    pub max_move: f64,
    /// How long it has waited at a link, in seconds.
    pub link_wait: f64,
    /// The slots of the discs that it could touch before it next looks round.
    pub neighbours: SmallVec<[u32; 12]>,
    /// Those that it could touch in this sub-step.
    pub contacts: SmallVec<[Contact; 6]>,
    pub walls: NearWalls,
    /// How far from that it may be pushed, once it has arrived, before it walks back.
    pub leash: f64,
    pub crossing: Option<LinkCrossing>,
    /// Where the game last put it, if the game moves it.
    pub real_place: Option<(DVec3, Option<Location>)>,
    pub event: Option<CrowdEvent>,
    /// A copy of its follower's, which most sub-steps then need not read.
    pub filter: Filter,
    pub follower: Box<Follower>,
}

impl Member {
    pub fn new(id: AgentId, kind: Kind, build: Build, position: DVec3) -> Self {
        Self {
            id,
            kind,
            build,
            activity: Activity::Idle,
            position,
            location: None,
            revision: UNSEEN,
            momentum: DVec2::ZERO,
            velocity: DVec3::ZERO,
            lead: None,
            heading: DVec2::ZERO,
            left: 0.0,
            goal: None,
            leash: 0.0,
            needs_guidance: false,
            has_answer: false,
            wants_search: false,
            is_queued: false,
            is_new: true,
            progress: Progress::default(),
            squeeze: 0.0,
            dodge: DVec2::ZERO,
            bypass: None,
            neighbours: SmallVec::new(),
            contacts: SmallVec::new(),
            max_move: 0.0,
            walls: NearWalls::default(),
            link_wait: 0.0,
            crossing: None,
            real_place: None,
            event: None,
            has_no_way: false,
            filter: Filter::new(),
            follower: Box::new(Follower::deferring()),
        }
    }

    #[inline]
    pub fn plan(&self) -> DVec2 {
        self.position.xz()
    }

    #[inline]
    pub fn is_under_way(&self) -> bool {
        matches!(self.activity, Activity::Seeking | Activity::Returning)
    }

    #[inline]
    pub fn stance(&self) -> Stance {
        match self.kind {
            Kind::Free => Stance::Absent,
            _ if self.location.is_none() || self.build.speed == 0.0 => Stance::Fixed,
            _ if self.lead.is_some() => Stance::Walking,
            _ if self.build.holds_ground => Stance::Fixed,
            _ => Stance::Resting,
        }
    }

    /// What its neighbours see of it.
    #[inline]
    pub fn disc(&self) -> Disc {
        let Build { radius, height, priority, layers, avoids, wall_radius, speed, .. } = self.build;
        Disc {
            position: self.plan(),
            velocity: self.velocity.xz(),
            heading: self.heading,
            is_deadlocked: self.is_deadlocked(),
            is_squeezing: self.squeeze > 0.0 && self.lead.is_some(),
            aim: self.lead.map_or(DVec2::ZERO, |lead| lead.aim),
            radius,
            left: self.left,
            priority,
            layers,
            avoids,
            stance: self.stance(),
            has_arrived: self.activity == Activity::Arrived || self.progress.given_up_end.is_some(),
            is_body: self.kind == Kind::Body,
            is_due: self.needs_notice()
                || self.needs_guidance
                || self.revision == UNSEEN
                || self.has_passed_corner(),
            heights: [self.position.y, self.position.y + height],
            top_speed: speed,
            goal: self.goal.map(|goal| goal.xz()),
            polygon: self.location.map(|at| at.polygon()),
            wall_radius,
        }
    }

    #[inline]
    pub fn report(&self) -> CrowdAgent {
        let state = match self.activity {
            _ if self.crossing.is_some() => AgentState::OnLink,
            _ if self.location.is_none() && self.kind == Kind::Agent => AgentState::Lost,
            Activity::Idle => AgentState::Idle,
            Activity::Arrived | Activity::Returning => AgentState::Arrived,
            _ if self.lead.is_none() || self.link_wait > 0.0 || self.build.speed == 0.0 => {
                AgentState::Waiting
            }
            _ => AgentState::Moving,
        };
        CrowdAgent {
            id: self.id,
            position: self.position,
            velocity: self.velocity,
            state,
            radius: self.build.radius,
            corner: self.lead.map(|lead| lead.corner),
        }
    }
}
