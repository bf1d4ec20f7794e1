//! Leads a follower to a goal beyond the loaded tiles, by giving it one near goal after another
//! along a route.

use glam::DVec3;
use navtile_core::{Fine, Position, TileCoord};

use super::{Follower, Guidance};
use crate::hierarchy::{Planner, Route, RouteError, Target};
use crate::mesh::Mesh;
use crate::path::Outcome;
use crate::spatial::Goal;

/// How many tiles of its route a follower asks for.
const TILES_AHEAD: usize = 6;

/// A follower looks at the mesh's edits once in this many updates.
const CHECK_INTERVAL: usize = 8;

/// After a planning, a better way is not sought for one update for each this many of its steps. That
/// bounds the mean cost of an update, however often the world changes.
const STEPS_PER_UPDATE: usize = 200;

/// A goal may move by a tile, or by this share of its distance, before the route is planned again.
const GOAL_TOLERANCE: f64 = 0.1;

/// A path is not checked against more tiles than this to see whether it needs a route.
const MAX_CHECKED_TILES: i64 = 4096;

/// The state of [`Follower::travel`].
#[derive(Clone, Debug, Default)]
pub struct Journey {
    /// There is none while the loaded tiles are enough.
    route: Option<Route>,
    /// Where the goal was when the route was last planned.
    aim: DVec3,
    /// The lowest and the highest tile that the agent's floor could last have been in.
    underfoot: Option<[TileCoord; 2]>,
    /// The tiles beside the route that a path along it has been found to need.
    beside_route: Vec<TileCoord>,
    /// The point of the route that the follower's path leads to.
    exit: Option<DVec3>,
    /// How many updates have passed since the route was planned.
    age: usize,
    /// Whether the loaded tiles gave no path along the route in the latest update.
    is_blocked: bool,
    /// The count of searches at which the loaded tiles were last found to be enough.
    checked_search: u64,
}

impl Journey {
    /// Whether the follower's path leads only to a point of the route.
    pub fn is_under_way(&self) -> bool {
        self.exit.is_some()
    }

    fn drop_route(&mut self) {
        self.route = None;
        self.beside_route.clear();
    }
}

impl Follower {
    /// As [`Self::update`], for a goal anywhere in a streamed world. Give [`Self::tiles_ahead`] to
    /// the streamer each frame.
    ///
    /// It plans a route if it needs one, in [slices](Planner::set_slice), and again when edits call
    /// for it. Meanwhile it keeps walking where it can. [`Outcome::NeedsTiles`] says that it waits for
    /// its first route or for a tile, and [`Outcome::Unreachable`] holds for the whole world.
    ///
    /// It uses the planner's filter unless it has its own.
    pub fn travel(
        &mut self,
        mesh: &Mesh,
        planner: &mut Planner,
        position: impl Into<Position>,
    ) -> Result<Guidance, RouteError> {
        let position = position.into().0;
        planner.check_settings(mesh)?;
        let (graph, point) = (&mesh.graph, mesh.graph.plan(position)?);
        let here = mesh.settings().tile_of(point);
        let mut journey = self.journey.take().unwrap_or_default();
        let guidance = self.travel_on(&mut journey, mesh, planner, position, here);
        // An agent that has not been found may stand on a tile's border, or beside its floor.
        let underfoot =
            graph.tiles_within(point, if self.at.is_some() { 0.0 } else { graph.snap_margin() });
        journey.underfoot = Some(underfoot);
        self.journey = Some(journey);
        Ok(match guidance? {
            Guidance::Lost if TileCoord::between(underfoot).any(|it| graph.is_unloaded(it)) => {
                Guidance::Waiting(Outcome::NeedsTiles)
            }
            other => other,
        })
    }

    /// The tiles that [`Self::travel`] needs next, most urgent first, for
    /// [`Streamer::prefetch`](crate::Streamer::prefetch). With these it arrives even if no
    /// [`Interest`](crate::Interest) is near.
    pub fn tiles_ahead(&self) -> impl Iterator<Item = TileCoord> {
        let underfoot = self.journey.as_ref().and_then(|journey| journey.underfoot);
        let underfoot =
            underfoot.into_iter().flat_map(TileCoord::between).filter(|it| it.in_range());
        let beside_route = self.journey.iter().flat_map(|it| &it.beside_route).copied();
        let mut last = self.at.map(|at| at.polygon().tile());
        let own = last.into_iter().chain(underfoot);
        let corridor = self.corridor().map(|polygon| polygon.tile());
        let corridor = corridor.filter(move |&coord| last.replace(coord) != Some(coord));
        let route = self.route().into_iter().flat_map(|route| route.tiles().take(TILES_AHEAD));
        own.chain(corridor.take(TILES_AHEAD)).chain(route).chain(beside_route)
    }

    /// The route of [`Self::travel`], if the loaded tiles were not enough.
    pub fn route(&self) -> Option<&Route> {
        self.journey.as_ref()?.route.as_ref()
    }

    fn travel_on(
        &mut self,
        journey: &mut Journey,
        mesh: &Mesh,
        planner: &mut Planner,
        position: DVec3,
        here: TileCoord,
    ) -> Result<Guidance, RouteError> {
        let has_goal = self.track_obstacle(mesh);
        let (Some(aim), Some(goal), true) = (self.goal, self.goal_as_given(), has_goal) else {
            self.set_exit(journey, None);
            journey.drop_route();
            return Ok(self.update(mesh, &mut planner.query, position)?);
        };
        let tolerance = mesh.settings().tile_size().max(GOAL_TOLERANCE * aim.distance(position));
        if journey.aim.distance(aim) > tolerance {
            journey.drop_route();
        }
        if journey.route.is_none() {
            self.set_exit(journey, None);
            let guidance = self.update(mesh, &mut planner.query, position)?;
            let is_known = journey.checked_search == self.searches && self.at.is_some();
            if is_known || self.needs_no_route(mesh, planner, here) {
                journey.checked_search = self.searches;
            } else {
                journey.route = Some(Route::new(goal));
                journey.aim = aim;
            }
            return Ok(guidance);
        }
        self.keep_route(journey, mesh, planner, position, goal, aim)?;
        self.follow_route(journey, mesh, planner, position, here)
    }

    /// Whether no tile that is not loaded could change the result of the latest search.
    fn needs_no_route(&self, mesh: &Mesh, planner: &Planner, here: TileCoord) -> bool {
        let Some(at) = self.at else { return !mesh.graph.is_unloaded(here) };
        let (None, Some(end)) = (self.failure, self.corridor.stops.back()) else {
            return self.failure != Some(Outcome::NeedsTiles);
        };
        // Any cheaper path lies in an ellipse round the two ends, and so in this box.
        let graph = mesh.graph.filtered(self.own_filter.as_ref().unwrap_or(planner.filter()));
        let longest = self.corridor.cost(graph, at) / graph.filter.least_cost();
        let straight = at.point.distance(end.at.point);
        let width = self.range.as_ref().map_or(0.0, |range| 2.0 * range.bounds.radius);
        let longest = longest + width;
        let margin = ((longest * longest - straight * straight).max(0.0).sqrt() / 2.0).min(1e12);
        let margin = Fine::new(margin as i64, margin as i64);
        let range @ [low, high] = graph.tiles_meeting(
            at.point.lower(end.at.point) - margin,
            at.point.upper(end.at.point) + margin,
        );
        let sides = [high.x.abs_diff(low.x), high.z.abs_diff(low.z)].map(|it| i64::from(it) + 1);
        graph.off_mesh.shortcuts().is_empty()
            && sides[0].saturating_mul(sides[1]) <= MAX_CHECKED_TILES
            && !TileCoord::between(range).any(|coord| graph.is_unloaded(coord))
    }

    /// Begins a planning if one is due, and does one slice of any that is under way.
    fn keep_route(
        &self,
        journey: &mut Journey,
        mesh: &Mesh,
        planner: &mut Planner,
        position: DVec3,
        goal: Goal,
        aim: DVec3,
    ) -> Result<(), RouteError> {
        let Some(route) = &mut journey.route else { return Ok(()) };
        journey.age += 1;
        if let Some(plan) = route.plan.as_ref().filter(|_| !route.is_planning()) {
            let is_stuck = journey.is_blocked || route.cost().is_none();
            let has_moved = journey.aim != aim
                || route.goal != goal
                || plan.from.distance(position) > mesh.settings().agent().radius
                || (journey.is_blocked && !plan.is_on_edits_of(mesh));
            let is_rested = journey.is_blocked || journey.age >= plan.work / STEPS_PER_UPDATE;
            if !journey.age.is_multiple_of(CHECK_INTERVAL)
                || !is_rested
                || !((is_stuck && has_moved)
                    || planner.is_outdated_with(mesh, route, self.own_filter.as_ref())?)
            {
                return Ok(());
            }
        }
        if !route.is_planning() {
            route.goal = goal;
            journey.aim = aim;
        }
        let from =
            self.at.filter(|_| self.last_position == position).map_or(position, |it| it.position());
        if planner
            .plan_slice_with(mesh, route, from, self.own_filter.as_ref(), planner.slice)?
            .is_some()
        {
            journey.age = 0;
        }
        Ok(())
    }

    /// Updates the follower with the route's next target as its goal.
    fn follow_route(
        &mut self,
        journey: &mut Journey,
        mesh: &Mesh,
        planner: &mut Planner,
        position: DVec3,
        here: TileCoord,
    ) -> Result<Guidance, RouteError> {
        let Some(route) = &mut journey.route else { return Ok(Guidance::Idle) };
        let target = route.advance(mesh, here);
        let failure = route.plan.as_ref().and_then(|plan| plan.result.failure());
        self.set_exit(
            journey,
            if let Some(Target::Exit(exit)) = target { Some(exit) } else { None },
        );
        let far_goal = journey.exit.map(|exit| (self.goal.replace(exit), self.range.take()));
        let guidance = self.update(mesh, &mut planner.query, position);
        if let Some((goal, range)) = far_goal {
            self.goal = goal;
            self.range = range;
        }

        let is_cut_off =
            target.is_some() && self.failure.is_some_and(|it| it != Outcome::OverLimit);
        let is_astray = target.is_none() && self.at.is_some() && self.failure.is_some();
        let has_fallen_back =
            is_cut_off && journey.route.as_mut().is_some_and(|it| it.fall_back(mesh));
        journey.is_blocked = (is_cut_off && !has_fallen_back) || (is_astray && failure.is_none());
        if is_cut_off && !has_fallen_back {
            self.ask_for_tiles_beside_route(journey, mesh)?;
        }
        Ok(match guidance? {
            Guidance::Arrived if journey.exit.is_some() => Guidance::Waiting(Outcome::NeedsTiles),
            Guidance::Waiting(why) if why == Outcome::NeedsTiles || journey.exit.is_some() => {
                Guidance::Waiting(failure.unwrap_or(Outcome::NeedsTiles))
            }
            other => other,
        })
    }

    /// A goal or a link's end may be given in one tile and snap to floor in the next, and a range is
    /// measured from its middle. The route need not enter those tiles, but a path needs them.
    fn ask_for_tiles_beside_route(
        &self,
        journey: &mut Journey,
        mesh: &Mesh,
    ) -> Result<(), RouteError> {
        let (Some(route), Some(aim)) = (&journey.route, self.goal) else { return Ok(()) };
        let (graph, tiles) = (&mesh.graph, &mut journey.beside_route);
        let loaded = route.tiles().take_while(|&coord| mesh.tile(coord).is_some());
        let links = loaded.flat_map(|coord| graph.off_mesh.near(coord));
        let taken = links.filter(|link| route.crossings().iter().any(|it| it.link == link.id));
        *tiles = graph.tiles_near(&Vec::from_iter(taken.cloned()));
        if journey.exit.is_none() {
            let round_goal = match &self.range {
                Some(range) if route.goal == range.goal => range.tiles(graph),
                // The planner has not yet checked the size of a range that has changed.
                _ => graph.tiles_within(graph.plan(aim)?, graph.snap_margin()),
            };
            tiles.extend(TileCoord::between(round_goal).filter(|coord| coord.in_range()));
        }
        Ok(())
    }

    /// Makes the path lead to a point of the route, or to the goal itself.
    fn set_exit(&mut self, journey: &mut Journey, exit: Option<DVec3>) {
        if std::mem::replace(&mut journey.exit, exit) != exit {
            self.replan();
        }
    }
}
