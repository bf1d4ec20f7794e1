//! What a field says of one point, without making its path.

use std::cell::RefCell;

use glam::DVec3;

use super::reader::{Source, Start};
use super::tree::Kind;
use super::{Answer, DistanceField};
use crate::error::MeshError;
use crate::graph::{OffMeshId, PolygonIndex};
use crate::path::{Margins, is_straight};
use crate::spatial::End;

/// How far a point is from the nearest goal of a [`DistanceField`], and where to go from it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sample {
    /// The cost of the way to the goal, in world units: its length, unless areas or links have costs
    /// of their own.
    pub distance: f64,
    /// Where to walk straight to, at the height of the floor. On the last leg it is the goal.
    pub corner: DVec3,
    /// The off-mesh link to take from that corner, and where it lands.
    pub link: Option<(OffMeshId, DVec3)>,
    /// Which of the goals the way leads to, counting from zero.
    pub goal: usize,
}

#[derive(Default)]
struct Scratch {
    containing: Vec<PolygonIndex>,
    margins: Margins,
}

thread_local! {
    /// Many threads may sample one field, so each has its own memory for that.
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

impl DistanceField {
    /// The distance and the next corner from a point, in a time that does not grow with the distance.
    ///
    /// It gives nothing for a point that has no path, or that the search has not settled yet.
    pub fn sample(&self, at: impl Into<End>) -> Result<Option<Sample>, MeshError> {
        let (source, at) = (self.source()?, at.into());
        SCRATCH.with_borrow_mut(|Scratch { containing, margins }| {
            let Ok(at) = at.find(source.graph, containing)? else { return Ok(None) };
            Ok(match self.answer(at.point, containing)? {
                Answer::Within(goal) => {
                    Some(Sample { distance: 0.0, corner: at.position(), link: None, goal })
                }
                Answer::Path(start) => Some(source.sample(start, margins)),
                Answer::NoPath | Answer::Unsettled => None,
            })
        })
    }
}

impl Source<'_> {
    fn sample(self, start: Start, margins: &mut Margins) -> Sample {
        let (graph, tree) = (self.graph, &self.search.tree);
        // The tree has nodes that a path only grazes, and the start may be on one.
        let mut next = &tree[start.way.leg.to];
        while matches!(next.kind, Kind::Turn | Kind::Border)
            && is_straight([start.point, next.point, tree[next.parent].point])
        {
            next = &tree[next.parent];
        }
        let (goal, mut cost) = (next.goal as usize, start.way.leg.cost);
        let mut corner = self.bend(next.point, next.polygon);
        if next.kind == Kind::Goal
            && let from = self.bend(start.point, start.polygon)
            && let Some(aimed) = self.targets.aim(graph, margins, goal, [&from, &corner])
            && aimed.1 < cost
        {
            (corner, cost) = aimed;
        }
        let position = |index, point| graph.position(&graph.polygon(index), point);
        let link = tree.link_from(graph, next);
        Sample {
            distance: graph.settings.length_to_world(cost),
            corner: position(corner.index, corner.point),
            link: link.map(|it| (it.link.id, position(tree[next.parent].polygon, it.point))),
            goal,
        }
    }
}
