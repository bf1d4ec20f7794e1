//! Takes the off-mesh links that a cone sees. The far end of a link becomes a root.

use super::cone::View;
use super::corner::CornerKey;
use super::engine::{ConeSearch, Objective};
use super::tree::{Root, RootKind};
use crate::graph::{FilteredGraph, PolygonIndex};
use crate::path::goals::{Rays, sees};

impl<O: Objective> ConeSearch<O> {
    /// Whether a link lands where the path to the root `last` has already been. Only links that
    /// cost nothing can do so without losing to the shorter path.
    fn comes_back(
        &mut self,
        graph: FilteredGraph,
        last: u32,
        landing: &Root,
        index: PolygonIndex,
    ) -> bool {
        let free = self.tree.roots_backward(last).take_while(|root| root.cost >= landing.cost);
        free.filter(|root| root.point == landing.point).any(|root| {
            graph.fan(&graph.polygon(index), root.point, &mut self.fan, |_, _| {});
            self.fan.contains(&self.tree.polygon_of(root.step))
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
            let landing = Root::new(RootKind::Landing, point, cost, parent, view.step);
            if is_cheaper && !self.comes_back(graph, parent, &landing, beyond) {
                let takeoff = self.tree.add_root(takeoff);
                let step = self.tree.add_step(beyond, self.tree.root(takeoff).step);
                let landing = Root { parent: takeoff, step, ..landing };
                self.queue_corner(&graph, key, &landing);
            }
        }
    }
}
