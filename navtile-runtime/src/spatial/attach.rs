//! Attaches the ends of off-mesh links to the polygons under them, again whenever those change.

use std::sync::Arc;

use navtile_core::{Fine, TileCoord};
use rustc_hash::FxHashSet;

use super::Location;
use crate::graph::tile_map::TileMap;
use crate::graph::{
    LinkAttachment, OffMeshId, PolygonIndex, RegisteredLink, SnapFailure, TileGraph,
};

/// Changes a tile's list, and drops the list if that leaves it empty.
fn edit<T: Clone>(
    map: &mut TileMap<Arc<Vec<T>>>,
    coord: TileCoord,
    change: impl FnOnce(&mut Vec<T>),
) {
    let mut list = map.remove(coord).unwrap_or_default();
    change(Arc::make_mut(&mut list));
    if !list.is_empty() {
        map.insert(coord, list);
    }
}

impl TileGraph {
    pub fn add_off_mesh_links(&mut self, links: &[Arc<RegisteredLink>]) {
        for link in links {
            for coord in self.tiles_near(std::slice::from_ref(link)) {
                edit(&mut self.off_mesh.near, coord, |links| links.push(Arc::clone(link)));
            }
            if self.is_shortcut(link) {
                let shortcuts = self.off_mesh.shortcuts.get_or_insert_default();
                Arc::make_mut(shortcuts).push(Arc::clone(link));
            }
        }
        self.replace_attachments(links, self.attach(links));
        self.revise();
    }

    pub fn remove_off_mesh_links(&mut self, links: &[Arc<RegisteredLink>]) {
        let ids = FxHashSet::from_iter(links.iter().map(|link| link.id));
        let remove =
            |links: &mut Vec<Arc<RegisteredLink>>| links.retain(|it| !ids.contains(&it.id));
        for coord in self.tiles_near(links) {
            edit(&mut self.off_mesh.near, coord, remove);
        }
        if links.iter().any(|link| self.is_shortcut(link)) {
            remove(Arc::make_mut(self.off_mesh.shortcuts.get_or_insert_default()));
        }
        self.replace_attachments(links, Vec::new());
        self.revise();
    }

    /// Whether a link is in the mesh, with its ends at these points.
    pub fn is_attached(&self, link: OffMeshId, [from, to]: [Fine; 2]) -> bool {
        let tiles = TileCoord::between(self.tiles_meeting(from, from));
        tiles.flat_map(|coord| self.off_mesh.attachments(coord)).any(|it| {
            (it.link.id, it.point) == (link, from) && it.other.is_ok_and(|other| other.1 == to)
        })
    }

    /// Snaps afresh the ends that a change to one tile may have moved.
    #[inline]
    pub fn attach_links_near(&mut self, coord: TileCoord) {
        if let Some(links) = self.off_mesh.near.get(coord).cloned() {
            self.replace_attachments(&links, self.attach(&links));
        }
    }

    /// Snaps both ends of a link.
    pub fn snap_link(&self, link: &RegisteredLink) -> [Result<Location, SnapFailure>; 2] {
        let snap = |end| self.unfiltered().snap(end).expect("its ends have been checked");
        [link.link.from, link.link.to].map(snap)
    }

    /// Whether a link may cost less than the distance between its ends, wherever they snap to.
    fn is_shortcut(&self, link: &RegisteredLink) -> bool {
        let [from, to] = link.points;
        link.cost.is_some_and(|cost| cost < from.distance(to) + 2.0 * self.snap_margin())
    }

    /// No end snaps further than this, in sub-steps.
    pub fn snap_margin(&self) -> f64 {
        self.snap_radius() + Fine::PER_STEP as f64
    }

    /// The tiles that the ends of these links could snap into, sorted.
    fn tiles_near(&self, links: &[Arc<RegisteredLink>]) -> Vec<TileCoord> {
        let margin = Fine::new(self.snap_margin() as i64, self.snap_margin() as i64);
        let boxes = links
            .iter()
            .flat_map(|link| link.points)
            .map(|end| self.tiles_meeting(end - margin, end + margin));
        let mut coords =
            Vec::from_iter(boxes.flat_map(TileCoord::between).filter(|it| it.in_range()));
        coords.sort_unstable();
        coords.dedup();
        coords
    }

    /// Each polygon that an end lies in, or why there is none. An end on an edge is attached to the
    /// polygons on both sides, because a filter may leave an agent only one of them.
    fn attachment_polygons(
        &self,
        end: Result<Location, SnapFailure>,
    ) -> Vec<Result<(PolygonIndex, Fine), SnapFailure>> {
        let at = match end {
            Ok(at) => at,
            Err(failure) => return vec![Err(failure)],
        };
        let mut containing = Vec::new();
        let own = self.polygon(at.polygon().index);
        self.unfiltered().containing_polygons(&own, at.point, &mut containing);
        containing.into_iter().map(|index| Ok((index, at.point))).collect()
    }

    /// Finds the attachments of these links, sorted by tile.
    fn attach(&self, links: &[Arc<RegisteredLink>]) -> Vec<(TileCoord, LinkAttachment)> {
        let mut found = Vec::new();
        for link in links {
            let [from, to] = self.snap_link(link).map(|end| self.attachment_polygons(end));
            for (near, far, leads_out) in [(&from, &to, true), (&to, &from, link.link.two_way)] {
                for &(PolygonIndex { coord, number: polygon }, point) in near.iter().flatten() {
                    found.extend(far.iter().map(|&other| {
                        let link = Arc::clone(link);
                        (coord, LinkAttachment { link, polygon, point, leads_out, other })
                    }));
                }
            }
        }
        found.sort_unstable_by_key(|&(coord, _)| coord);
        found
    }

    /// Drops the attachments of these links, and stores the `new` ones.
    fn replace_attachments(
        &mut self,
        links: &[Arc<RegisteredLink>],
        new: Vec<(TileCoord, LinkAttachment)>,
    ) {
        let ids = FxHashSet::from_iter(links.iter().map(|link| link.id));
        let mut new = new.into_iter().peekable();
        for coord in self.tiles_near(links) {
            let gains = new.peek().is_some_and(|next| next.0 == coord);
            if gains || !self.off_mesh.attachments(coord).is_empty() {
                edit(&mut self.off_mesh.attachments, coord, |attachments| {
                    attachments.retain(|attachment| !ids.contains(&attachment.link.id));
                    while let Some((_, attachment)) = new.next_if(|next| next.0 == coord) {
                        attachments.push(attachment);
                    }
                    attachments.sort_by_key(LinkAttachment::order);
                });
                self.off_mesh.changed.push(coord);
            }
        }
    }
}
