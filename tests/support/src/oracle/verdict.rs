//! Holds a path query's whole answer against the floor.

use std::collections::BTreeSet;

use navtile::{Fine, Outcome, Path, Query, Snapshot, TileCoord};

use super::visibility::VisibilityGraph;
use super::{Convex, Floor, orient};
use crate::scene::{plan, position};

/// An [`Outcome`] without its path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Complete,
    Unreachable,
    NeedsTiles,
    OffMesh,
}

impl From<&Outcome<'_>> for Verdict {
    fn from(outcome: &Outcome<'_>) -> Self {
        match outcome {
            Outcome::Complete(_) => Self::Complete,
            Outcome::Unreachable => Self::Unreachable,
            Outcome::NeedsTiles => Self::NeedsTiles,
            Outcome::OffMesh => Self::OffMesh,
            _ => panic!("no option was set"),
        }
    }
}

pub struct Judge<'a> {
    pub floor: Floor,
    mesh: &'a Snapshot,
    graph: VisibilityGraph,
    /// The islands with a stretch of wall along an unloaded tile.
    open_islands: BTreeSet<usize>,
    /// The lowest corner of each unloaded tile.
    unloaded: Vec<Fine>,
    query: Query,
}

impl<'a> Judge<'a> {
    /// Also checks the mesh's links and its count of islands.
    pub fn new(mesh: &'a Snapshot, unloaded: &[TileCoord]) -> Self {
        let floor = Floor::of(mesh);
        mesh.validate().unwrap();
        assert_eq!(mesh.island_count(), floor.island_count(), "islands");
        let beyond = |a: Fine, b: Fine| {
            let to_the_right = Fine::new((b.z - a.z).signum(), (a.x - b.x).signum());
            mesh.settings().tile_of(Fine::new((a.x + b.x) / 2, (a.z + b.z) / 2) + to_the_right)
        };
        let open = floor.walls.iter().filter(|wall| unloaded.contains(&beyond(wall.from, wall.to)));
        let open_islands = open.map(|wall| wall.island).collect();
        let unloaded = unloaded.iter().map(|&coord| mesh.settings().origin(coord)).collect();
        let graph = VisibilityGraph::new(&floor);
        Self { graph, floor, mesh, open_islands, unloaded, query: Query::new() }
    }

    /// Asks for the path between two points on the floor, and panics at anything wrong with the
    /// answer. `scene` names the mesh in the message.
    pub fn check(&mut self, from: Fine, to: Fine, scene: &str) -> (Verdict, Option<Path>) {
        let [start, goal] = [from, to].map(|end| position(self.mesh, end));
        let outcome = self.query.path(self.mesh, start, goal).unwrap();
        let (verdict, path) = (Verdict::from(&outcome), outcome.path().cloned());
        let shortest = self.graph.shortest(&self.floor, from, to);
        let within = |offset| (0..=self.mesh.settings().fine_span()).contains(&offset);
        let is_open = |end: Fine| {
            !self.floor.islands_at(end).is_disjoint(&self.open_islands)
                || self.unloaded.iter().any(|low| within(end.x - low.x) && within(end.z - low.z))
        };
        let expected = match shortest {
            Some(_) => Verdict::Complete,
            None if is_open(from) && is_open(to) => Verdict::NeedsTiles,
            None => Verdict::Unreachable,
        };
        assert_eq!(verdict, expected, "{scene}: {start} to {goal}");
        match path.as_ref().zip(shortest) {
            Some((path, shortest)) => {
                if let Err(fault) = self.check_path(path, [from, to], shortest) {
                    panic!("{scene}: {start} to {goal}: {fault}: {:?}", path.points());
                }
            }
            None => assert_eq!(self.query.expansions(), 0, "{scene}: {start} to {goal}"),
        }
        (verdict, path)
    }

    fn check_path(&self, path: &Path, ends: [Fine; 2], shortest: f64) -> Result<(), String> {
        let points: Vec<Fine> = path.points().iter().map(|&p| plan(self.mesh, p)).collect();
        require([points[0], points[points.len() - 1]] == ends, "an end has moved")?;
        for leg in points.windows(2) {
            require(self.floor.sees(leg[0], leg[1]), "a leg leaves the floor")?;
        }
        for turn in points.windows(3) {
            require(orient(turn[0], turn[1], turn[2]) != 0, "a point is no corner")?;
            require(self.floor.passes(turn[0], turn[1], turn[2]), "it turns through a pinch")?;
        }
        let walked: f64 = points.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
        let stated = self.mesh.settings().length_to_fine(path.length());
        let same = |length: f64| (length - shortest).abs() <= 1e-10 * shortest;
        if !same(walked) || !same(stated) {
            return Err(format!("{walked} sub-steps, stated as {stated}, but {shortest} will do"));
        }
        let corridor: Vec<_> =
            path.corridor().iter().map(|&id| Convex::of(self.mesh, id)).collect();
        let holds = |polygon: Option<&Convex>, end| polygon.is_some_and(|p| p.contains(end));
        require(holds(corridor.first(), ends[0]), "the corridor does not begin at the start")?;
        require(holds(corridor.last(), ends[1]), "the corridor does not end at the goal")?;
        require(corridor.windows(2).all(|p| p[0].adjoins(&p[1])), "the corridor has a gap")?;
        let covered = points.windows(2).all(|leg| Convex::cover(&corridor, leg[0], leg[1]));
        require(covered, "the path leaves its corridor")
    }
}

fn require(holds: bool, fault: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault.into()) }
}
