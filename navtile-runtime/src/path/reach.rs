//! Answers a series of questions about the floor that paths from one start reach. The islands settle
//! them where they can, and the [floods](super::connectivity) where a filter or one-way links matter.

use std::sync::RwLockReadGuard;

use glam::DVec3;
use navtile_core::Fine;

use super::connectivity::Connectivity;
use crate::graph::islands::Islands;
use crate::graph::{FilteredGraph, PolygonIndex, PolygonView};
use crate::spatial::Location;

pub struct Reach<'a> {
    graph: FilteredGraph<'a>,
    islands: RwLockReadGuard<'a, Islands>,
    starts: &'a [PolygonIndex],
    floods: &'a mut Connectivity,
}

impl Connectivity {
    /// Begins a series of questions from a point and the polygons that contain it.
    pub fn reach<'a>(
        &'a mut self,
        graph: FilteredGraph<'a>,
        islands: RwLockReadGuard<'a, Islands>,
        start: Fine,
        starts: &'a [PolygonIndex],
    ) -> Reach<'a> {
        self.begin(graph, start, starts);
        Reach { graph, islands, starts, floods: self }
    }
}

impl Reach<'_> {
    /// Whether the answers so far leave it possible to reach a polygon.
    fn may_include(&self, polygon: &PolygonView) -> bool {
        let (graph, island) = (self.graph, self.islands.of(polygon));
        self.starts.iter().any(|&it| self.islands.of(&graph.polygon(it)) == island)
            && (graph.are_islands_exact()
                || graph.allows(polygon) && self.floods.may_reach(graph, polygon))
    }

    /// Whether a location can be reached. The series ends with the first that can.
    pub fn includes(&mut self, location: &Location) -> bool {
        let (graph, index) = (self.graph, location.polygon().index);
        self.may_include(&graph.polygon(index))
            && (graph.are_islands_exact() || {
                self.floods.ask(graph, location.point, [index]);
                self.floods.advance_to(graph, usize::MAX) == Some(true)
            })
    }

    /// The reachable point that is nearest to any of some valid positions and within `range` of it,
    /// with that position's number.
    ///
    /// It tries the nearest point of the start's island. If that cannot be reached, the floods have
    /// ruled out all that is shut in with it, and the nearest of the rest is tried.
    pub fn nearest(
        &mut self,
        positions: impl Iterator<Item = DVec3> + Clone,
        range: f64,
    ) -> Option<(usize, Location)> {
        let mut widening = 1;
        loop {
            let nearest = positions.clone().enumerate().filter_map(|(number, position)| {
                let found =
                    self.graph.nearest(position, range, |it| self.may_include(it)).ok()??;
                Some((found.position().distance(position), number, found))
            });
            let (_, number, found) = nearest.min_by(|a, b| a.0.total_cmp(&b.0))?;
            if self.includes(&found) {
                return Some((number, found));
            }
            // Doubling bounds the number of tries, however many rooms are shut.
            self.floods.widen_start(self.graph, widening);
            widening *= 2;
        }
    }

    /// All the polygons that can be reached, in an order that only the mesh decides.
    pub fn polygons(&mut self) -> impl Iterator<Item = PolygonIndex> {
        self.floods.widen_start(self.graph, usize::MAX);
        self.floods.reached_from_start(self.graph)
    }
}
