//! Takes the off-mesh links that a cone sees. The far end of a link becomes a root.

use super::cone::View;
use super::corner::CornerKey;
use super::engine::{ConeSearch, Objective};
use super::tree::{Root, RootKind};
use crate::graph::FilteredGraph;
use crate::path::goals::{Rays, sees};

impl<O: Objective> ConeSearch<O> {
    /// Whether a link lands where its path has already been. Only links that
    /// cost nothing can do so without losing to the shorter path.
    fn comes_back(&mut self, graph: FilteredGraph, landing: &Root) -> bool {
        let free =
            self.tree.roots_backward(landing.parent).take_while(|root| root.cost >= landing.cost);
        free.filter(|root| root.point == landing.point).any(|root| {
            graph.fan(&graph.polygon(landing.polygon), root.point, &mut self.fan);
            self.fan.contains(&root.polygon)
        })
    }

    pub(super) fn queue_links(&mut self, view: View, rays: Option<Rays>) {
        let (graph, parent, index) = (view.tile.graph, view.tile.root, view.polygon().index);
        let from = self.tree.root(parent).point;
        for (number, attachment) in graph.graph.off_mesh.attachments_on(index) {
            let exit = attachment.exit(graph).filter(|_| sees(rays, attachment.point - from));
            let Some((beyond, point, link_cost)) = exit else { continue };
            let kind = RootKind::Takeoff { attachment: number as u32 };
            let takeoff = self.tree.extend(parent, kind, attachment.point, index);
            let landing =
                Root::new(RootKind::Landing, point, beyond, takeoff.cost + link_cost, parent);
            if !self.comes_back(graph, &landing)
                && let Ok(takeoff) = self.claim(CornerKey::takeoff(index.coord, number), &takeoff)
            {
                let estimate = self.objective.estimate_root(
                    &self.tree,
                    &graph,
                    &graph.polygon(beyond),
                    None,
                    &landing,
                );
                self.queue
                    .push_corner(estimate, self.tree.add(Root { parent: takeoff, ..landing }));
            }
        }
    }
}
