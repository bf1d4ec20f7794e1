//! The cone search's nodes: roots and entered polygons, each with its parent. A path's points and
//! corridor are read back from them.

use navtile_core::Fine;

use crate::graph::{Hand, PolygonIndex, RegisteredLink, TileGraph};

/// What a path does at a root.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RootKind {
    /// It starts or ends.
    End,
    /// It turns round a wall's corner.
    Turn {
        hand: Hand,
        /// The edge of the root's polygon through which the sweep round the corner begins.
        edge: u16,
        /// The corner's row in the landmarks' distances, or `NONE`.
        landmark_row: u32,
    },
    /// It may turn any way, because the floor winds round it more than once.
    Spiral,
    /// It leaves by an off-mesh link, which is this one of its tile's attachments.
    Takeoff { attachment: u32 },
    /// It arrives by an off-mesh link.
    Landing,
}

/// A point that a path has reached, and how.
#[derive(Clone, Copy)]
pub struct Root {
    pub point: Fine,
    /// The cost of the path to it, in sub-steps.
    pub cost: f64,
    /// The root before it.
    pub parent: u32,
    /// The step into the polygon where it was met.
    pub step: u32,
    pub kind: RootKind,
    /// Whether a cheaper path to its point has been found since.
    pub is_dominated: bool,
}

impl Root {
    pub fn new(kind: RootKind, point: Fine, cost: f64, parent: u32, step: u32) -> Self {
        Self { point, cost, parent, step, kind, is_dominated: false }
    }
}

/// A polygon that was entered, and the step before that. Corridors are read back from these.
#[derive(Clone, Copy)]
pub struct Step {
    pub index: PolygonIndex,
    pub parent: u32,
}

/// A point of a path that was found.
#[derive(Clone, Copy)]
pub struct Waypoint<'a> {
    pub point: Fine,
    /// A polygon that contains it.
    pub index: PolygonIndex,
    /// The off-mesh link that the path takes from here.
    pub link: Option<&'a RegisteredLink>,
}

#[derive(Default)]
pub struct SearchTree {
    /// The first is the start.
    pub roots: Vec<Root>,
    pub steps: Vec<Step>,
}

impl SearchTree {
    /// How many polygons have been entered. Each root but the first has copied one step.
    pub fn expansions(&self) -> usize {
        self.steps.len().saturating_sub(self.roots.len()) + usize::from(!self.steps.is_empty())
    }

    #[inline]
    pub fn root(&self, root: u32) -> &Root {
        &self.roots[root as usize]
    }

    #[inline]
    pub fn polygon_of(&self, step: u32) -> PolygonIndex {
        self.steps[step as usize].index
    }

    #[inline]
    pub fn add_step(&mut self, index: PolygonIndex, parent: u32) -> u32 {
        self.steps.push(Step { index, parent });
        self.steps.len() as u32 - 1
    }

    /// The root gets its own copy of its step, so that a tie can later give it another corridor.
    #[inline]
    pub fn add_root(&mut self, root: Root) -> u32 {
        let Step { index, parent } = self.steps[root.step as usize];
        let step = self.add_step(index, parent);
        self.roots.push(Root { step, ..root });
        self.roots.len() as u32 - 1
    }

    /// The root that a straight leg from `parent` makes at `point`, on the polygon of `step`.
    #[inline]
    pub fn extend(&self, parent: u32, kind: RootKind, point: Fine, step: u32) -> Root {
        let from = self.root(parent);
        Root::new(kind, point, from.cost + from.point.distance(point), parent, step)
    }

    /// The root `last` and those before it.
    pub fn roots_backward(&self, last: u32) -> impl Iterator<Item = &Root> + Clone {
        let root = |index: u32| self.roots.get(index as usize);
        std::iter::successors(root(last), move |later| root(later.parent))
    }

    /// The points of the path to the root `last`, from its end.
    pub fn waypoints_backward<'a>(
        &self,
        graph: &'a TileGraph,
        last: u32,
    ) -> impl Iterator<Item = Waypoint<'a>> {
        self.roots_backward(last).map(|root| {
            let index = self.polygon_of(root.step);
            let link = match root.kind {
                RootKind::Takeoff { attachment } => {
                    Some(&*graph.off_mesh.attachments(index.coord)[attachment as usize].link)
                }
                _ => None,
            };
            Waypoint { point: root.point, index, link }
        })
    }

    /// The polygon of the step `last` and those before it.
    pub fn polygons_backward(&self, last: u32) -> impl Iterator<Item = PolygonIndex> {
        let step = |index: u32| self.steps.get(index as usize);
        std::iter::successors(step(last), move |later| step(later.parent)).map(|step| step.index)
    }
}
