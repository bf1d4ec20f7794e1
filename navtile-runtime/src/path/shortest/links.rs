//! Takes the off-mesh links that a cone sees. The far end of a link becomes a root.

use super::cone::View;
use super::corner::CornerKey;
use super::engine::{ConeSearch, Objective};
use super::tree::{Root, RootKind};
use crate::graph::TileGraph;
use crate::path::goals::{Rays, sees};
use crate::spatial::Location;

impl<O: Objective> ConeSearch<O> {
    /// Whether a link lands where the path to the root `last` has already been. Only links that
    /// cost nothing can do so without losing to the shorter path.
    fn comes_back(&self, graph: &TileGraph, last: u32, cost: f64, landing: Location) -> bool {
        let free = self.tree.roots_backward(last).take_while(|root| root.cost >= cost);
        free.filter(|root| root.point == landing.point).any(|root| {
            let visited =
                graph.position(&graph.polygon(self.tree.polygon_of(root.step)), root.point);
            graph.is_same_storey(visited, landing.position())
        })
    }

    pub(super) fn queue_links(&mut self, view: View, rays: Option<Rays>) {
        let (graph, parent, index) = (view.tile.graph, view.tile.root, view.polygon().index);
        let from = self.tree.root(parent).point;
        for (number, attachment) in graph.graph.off_mesh.attachments_on(index) {
            let exit = attachment.exit(graph).filter(|_| sees(rays, attachment.point - from));
            let Some((beyond, point, link_cost)) = exit else { continue };
            let kind = RootKind::Takeoff { attachment: number as u32 };
            let takeoff = self.tree.extend(parent, kind, attachment.point, view.step);
            let (key, cost) = (CornerKey::landing(index.coord, number), takeoff.cost + link_cost);
            let is_cheaper =
                self.corners.get(&key).is_none_or(|&best| cost < self.tree.root(best).cost);
            if is_cheaper
                && !self.comes_back(
                    &graph,
                    parent,
                    cost,
                    graph.location(&graph.polygon(beyond), point),
                )
            {
                let takeoff = self.tree.add_root(takeoff);
                let step = self.tree.add_step(beyond, self.tree.root(takeoff).step);
                let landing = Root::new(RootKind::Landing, point, cost, takeoff, step);
                self.queue_corner(&graph, key, &landing);
            }
        }
    }
}
