//! From a request for a path to its outcome: finds the ends, asks the islands, and searches.

use navtile_core::Fine;
use rustc_hash::FxHashSet;

use super::ease::Easer;
use super::end::End;
use super::path::{Outcome, Path, PathOptions};
use super::trace::Tracer;
use crate::error::MeshError;
use crate::graph::islands::Islands;
use crate::graph::{Absence, Location, PolygonIndex, PolygonView, TileGraph};
use crate::priced::Priced;
use crate::search::{Ending, Search};
use crate::snapshot::Snapshot;

/// How far a request has come.
#[derive(Clone, Copy, Default)]
enum Stage {
    /// With the outcome for when the search finds no way.
    Searching(Outcome<'static>),
    SearchingClosest,
    /// The shortest way is over dear ground, and a cheaper one is sought.
    Pricing {
        is_partial: bool,
    },
    Found {
        is_partial: bool,
    },
    Failed(Outcome<'static>),
    #[default]
    Idle,
}

#[derive(Default)]
pub struct Request {
    pub search: Search,
    priced: Priced,
    /// The start, then the goals.
    ends: Vec<End>,
    options: PathOptions,
    stage: Stage,
    path: Path,
    tracer: Tracer,
    easer: Easer,
    homes: Vec<PolygonIndex>,
    reached: FxHashSet<PolygonIndex>,
}

impl Request {
    pub fn ask(
        &mut self,
        from: End,
        goals: impl Iterator<Item = End>,
        options: &PathOptions,
    ) -> Result<(), MeshError> {
        options.check()?;
        self.options = *options;
        self.ends.clear();
        self.ends.push(from);
        self.ends.extend(goals);
        Ok(())
    }

    /// Lets the ends outlive their polygons.
    pub fn forget_locations(&mut self) {
        self.ends.iter_mut().for_each(|end| *end = end.position().into());
    }

    pub fn begin(&mut self, mesh: &Snapshot) -> Result<(), MeshError> {
        self.priced.clear();
        let limit = self.limit(&mesh.graph);
        let Self { search, ends, options, homes, .. } = self;
        let (linked, islands) = (&mesh.graph, mesh.islands());
        search.clear();
        search.aim.clear();
        search.limit = match search.filter.least_cost() {
            Some(0.0) => f64::INFINITY,
            least => limit / least.unwrap_or(1.0),
        };
        search.slack = options.slack;
        let start = ends[0].find(linked, &search.filter, &mut search.starts)?;
        let island = |&place: &PolygonIndex| islands.of(&linked.face(place));
        let (mut absence, mut has_floor, mut may_come) = (start.err(), false, false);
        for (number, goal) in ends[1..].iter().enumerate() {
            match goal.find(linked, &search.filter, homes)? {
                Ok(goal) if start.is_ok() => {
                    let is_near = |home| search.starts.iter().any(|it| island(it) == island(home));
                    let is_near = homes.iter().any(is_near);
                    if is_near {
                        search.aim.add(goal.point, number, homes);
                    }
                    has_floor = true;
                    may_come |= is_open(linked, &islands, &goal, homes);
                }
                found => absence = absence.max(found.err()),
            }
        }
        let failure = match (start, absence) {
            (_, Some(Absence::Unloaded)) => Outcome::NeedsTiles,
            (Err(_), _) | (_, Some(Absence::NoFloor)) if !has_floor => Outcome::OffMesh,
            (Ok(start), _) if may_come && is_open(linked, &islands, &start, &search.starts) => {
                Outcome::NeedsTiles
            }
            _ => Outcome::Unreachable,
        };
        drop(islands);
        self.stage = match start {
            Ok(start) => {
                search.start = start.point;
                if search.aim.goals.is_empty() {
                    self.give_up(mesh, failure)
                } else {
                    search.begin(linked);
                    Stage::Searching(failure)
                }
            }
            Err(_) => Stage::Failed(failure),
        };
        Ok(())
    }

    /// In sub-steps.
    fn limit(&self, mesh: &TileGraph) -> f64 {
        mesh.settings.length_to_fine(self.options.limit.unwrap_or(f64::INFINITY))
    }

    /// Tells whether there is an outcome.
    pub fn resume(&mut self, mesh: &Snapshot, budget: usize) -> bool {
        let linked = &mesh.graph;
        let ending = match self.stage {
            Stage::Searching(_) | Stage::SearchingClosest => self.search.resume(linked, budget),
            Stage::Pricing { .. } => self.priced.resume(linked, &self.search, budget),
            _ => return true,
        };
        self.stage = match (ending, self.stage) {
            (None, _) => return false,
            (Some(Ending::Arrived), Stage::Pricing { is_partial }) => {
                self.take_priced(linked, is_partial)
            }
            (Some(Ending::Arrived), stage) => {
                self.take_shortest(linked, matches!(stage, Stage::SearchingClosest))
            }
            (Some(Ending::OverLimit), _) => Stage::Failed(Outcome::OverLimit),
            (Some(Ending::Exhausted), Stage::Searching(failure)) => self.give_up(mesh, failure),
            (Some(Ending::Exhausted), _) => Stage::Failed(Outcome::Unreachable),
        };
        if let Stage::Found { .. } = self.stage {
            self.easer.ease(linked, &self.search.filter, &self.options, &mut self.path);
        }
        matches!(self.stage, Stage::Found { .. } | Stage::Failed(_))
    }

    /// The shortest way is also the cheapest if it keeps to the cheapest ground.
    fn take_shortest(&mut self, mesh: &TileGraph, is_partial: bool) -> Stage {
        let limit = self.limit(mesh);
        let Self { search, tracer, path, .. } = self;
        let least = search.filter.least_cost();
        if let Some(least) = least {
            let ground = search.places_backward().map(|place| mesh.face(place).polygon.area);
            let links = search.stops_backward(mesh).filter_map(|stop| Some(stop.link?.link.area));
            if ground.chain(links).any(|area| search.filter.cost(area) > least) {
                self.priced.begin(search, limit);
                return Stage::Pricing { is_partial };
            }
        }
        tracer.begin(path);
        tracer.prepend(mesh, search, None, path);
        tracer.finish(mesh, path);
        // Without links the length will do, and its last bits do not depend on the search's order.
        let cost = search.cost().filter(|_| !path.crossings.is_empty());
        path.cost =
            least.unwrap_or(1.0) * cost.map_or(path.length, |it| mesh.settings.length_to_world(it));
        (path.goal, path.is_cheapest) = (search.goal(), search.slack == 0.0);
        Stage::Found { is_partial }
    }

    fn take_priced(&mut self, mesh: &TileGraph, is_partial: bool) -> Stage {
        let limit = self.limit(mesh);
        let Self { search, priced, tracer, path, .. } = self;
        tracer.begin(path);
        let (cost, goal) =
            priced.refine(mesh, &search.filter, |run, link| tracer.prepend(mesh, run, link, path));
        tracer.finish(mesh, path);
        (path.cost, path.goal, path.is_cheapest) =
            (mesh.settings.length_to_world(cost), goal, false);
        match cost {
            f64::INFINITY => Stage::Failed(Outcome::Unreachable),
            _ if cost <= limit => Stage::Found { is_partial },
            _ => Stage::Failed(Outcome::OverLimit),
        }
    }

    pub fn outcome(&self) -> Outcome<'_> {
        match self.stage {
            Stage::Found { is_partial: false } => Outcome::Complete(&self.path),
            Stage::Found { is_partial: true } => Outcome::Partial(&self.path),
            Stage::Failed(outcome) => outcome,
            _ => Outcome::Unreachable,
        }
    }

    pub fn expansions(&self) -> usize {
        self.search.expansions() + self.priced.expansions()
    }

    /// Visits the polygons within `limit` of a point and some beyond, perhaps many times each, with
    /// the cost of a way to them. Both are in sub-steps.
    pub fn flood(
        &mut self,
        mesh: &TileGraph,
        start: Fine,
        homes: &[PolygonIndex],
        limit: f64,
        mut each: impl FnMut(PolygonIndex, f64),
    ) {
        let Self { search, priced, .. } = self;
        priced.clear();
        search.slack = 0.0;
        search.begin_flood(mesh, start, homes);
        if search.filter.least_cost().is_some() {
            priced.begin(search, limit);
            while priced.resume(mesh, search, usize::MAX).is_none() {}
            priced.entered().for_each(|(place, cost)| each(place, cost));
        } else {
            search.flood(mesh, limit, each);
        }
    }

    /// Fails, or makes for the closest reachable point if that was asked for.
    fn give_up(&mut self, mesh: &Snapshot, failure: Outcome<'static>) -> Stage {
        let closest = self.options.closest.then(|| self.closest(mesh)).flatten();
        let Some((number, goal)) = closest else { return Stage::Failed(failure) };
        let (linked, search) = (&mesh.graph, &mut self.search);
        linked.containing_polygons(
            &linked.face(goal.polygon().place),
            goal.point,
            &search.filter,
            &mut self.homes,
        );
        search.aim.clear();
        search.aim.add(goal.point, number, &self.homes);
        search.begin(linked);
        Stage::SearchingClosest
    }

    /// The reachable point that is closest to any goal, with that goal's number.
    fn closest(&mut self, mesh: &Snapshot) -> Option<(usize, Location)> {
        let (linked, islands) = (&mesh.graph, mesh.islands());
        let is_by_island = self.search.filter.allows_all() && linked.off_mesh.is_empty();
        if !is_by_island {
            self.spread(linked);
        }
        let is_reached = |face: &PolygonView| match is_by_island {
            true => self
                .search
                .starts
                .iter()
                .any(|&it| islands.of(&linked.face(it)) == islands.of(face)),
            false => self.reached.contains(&face.place),
        };
        let nearest = self.ends[1..].iter().enumerate().filter_map(|(number, goal)| {
            let found = linked.nearest(goal.position(), f64::INFINITY, is_reached).ok()??;
            Some((found.position().distance(goal.position()), number, found))
        });
        nearest.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, number, found)| (number, found))
    }

    /// Finds every polygon that the start leads to.
    fn spread(&mut self, mesh: &TileGraph) {
        let (filter, stack) = (&self.search.filter, &mut self.homes);
        self.reached.clear();
        stack.clone_from(&self.search.starts);
        while let Some(place) = stack.pop() {
            let face = mesh.face(place);
            if filter.allows(face.polygon.area) && self.reached.insert(place) {
                let openings = (0..face.edges.len()).flat_map(|k| face.openings(k));
                stack.extend(openings.map(|opening| opening.beyond));
                let exits =
                    mesh.off_mesh.moored_on(place).filter_map(|(_, it)| it.exit(mesh, filter));
                stack.extend(exits.map(|(beyond, ..)| beyond));
            }
        }
    }
}

/// Whether loading a tile could add to what an end reaches.
fn is_open(mesh: &TileGraph, islands: &Islands, end: &Location, homes: &[PolygonIndex]) -> bool {
    let on_border = |value: i64| value % mesh.settings.fine_span() == 0;
    // An end on a tile's border may also stand on floor beyond it that no portal leads to.
    homes.iter().any(|&home| islands.is_open(islands.of(&mesh.face(home))))
        || ((on_border(end.point.x) || on_border(end.point.z)) && mesh.lacks_at(end.point))
}
