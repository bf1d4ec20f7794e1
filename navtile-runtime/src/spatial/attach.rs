//! Attaches the ends of off-mesh links to the polygons under them, again whenever those change.

use std::sync::Arc;

use glam::DVec3;
use navtile_core::{Fine, TileCoord};
use rustc_hash::FxHashSet;

use super::Location;
use crate::door_state::DoorState;
use crate::graph::tile_map::TileMap;
use crate::graph::{
    ChangeKind, LinkAttachment, OffMeshId, OffMeshLink, PolygonIndex, RegisteredLink, SnapFailure,
    Switch, Switched, TileGraph,
};

/// An end of a link that has found floor.
#[derive(Clone, Copy)]
pub struct LinkEnd {
    at: Location,
    /// Where it would be with no obstacles.
    anchor: DVec3,
}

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
    /// Adds links whose handles are not in use, all in one `state`.
    pub fn add_off_mesh_links(&mut self, links: &[Arc<RegisteredLink>], state: DoorState) {
        for link in links {
            self.off_mesh.links.set(link.id, Some(Switched { item: Arc::clone(link), state }));
            self.areas.count_link(&link.link, 1);
            for coord in self.tiles_near(std::slice::from_ref(link)) {
                edit(&mut self.off_mesh.near, coord, |links| links.push(Arc::clone(link)));
            }
            if self.is_shortcut(link) {
                let shortcuts = self.off_mesh.shortcuts.get_or_insert_default();
                Arc::make_mut(shortcuts).push(Arc::clone(link));
            }
        }
        self.revise();
        self.replace_attachments(links, self.attach(links));
        for link in links {
            self.record_link(link, Switch { from: DoorState::Shut, to: state });
        }
    }

    /// Logs that a link has changed its state, in each direction that it leads.
    pub fn record_link(&mut self, link: &RegisteredLink, switch: Switch) {
        let ([from, to], OffMeshLink { area, two_way, .. }) = (link.points, link.link);
        // Snapping may bring each end closer to the rest of a path.
        let least = link.cost.unwrap_or(from.distance(to)) - 2.0 * self.snap_margin();
        for ends in [[from, to], [to, from]].into_iter().take(1 + usize::from(two_way)) {
            self.record(ChangeKind::Linked { area, cost: least as f32, switch }, ends);
        }
    }

    /// Removes those of the links that are here.
    pub fn remove_off_mesh_links(&mut self, ids: &[OffMeshId]) {
        let removed = ids.iter().filter_map(|&id| self.off_mesh.links.set(id, None));
        let links = &Vec::from_iter(removed.map(|it| it.item));
        links.iter().for_each(|link| self.areas.count_link(&link.link, -1));
        let ids = FxHashSet::from_iter(links.iter().map(|link| link.id));
        let remove =
            |links: &mut Vec<Arc<RegisteredLink>>| links.retain(|it| !ids.contains(&it.id));
        for coord in self.tiles_near(links) {
            edit(&mut self.off_mesh.near, coord, remove);
        }
        if links.iter().any(|link| self.is_shortcut(link)) {
            remove(Arc::make_mut(self.off_mesh.shortcuts.get_or_insert_default()));
        }
        self.revise();
        self.replace_attachments(links, Vec::new());
        self.record(ChangeKind::Removed, [Fine::default(); 2]);
    }

    /// Whether a link is in the mesh, and leads from the first of these positions to the second.
    pub fn is_attached(&self, link: OffMeshId, ends: [DVec3; 2]) -> bool {
        let [Ok(from), Ok(to)] = ends.map(|end| self.plan(end)) else { return false };
        TileCoord::between(self.tiles_meeting(from, from)).any(|coord| {
            self.off_mesh.attachments(coord).iter().any(|it| {
                let own = PolygonIndex { coord, number: it.polygon };
                (it.link.id, it.point) == (link, from)
                    && it.leads_out
                    && self.is_on_storey(own, from, ends[0])
                    && it.other.is_ok_and(|(index, point)| {
                        point == to && self.is_on_storey(index, to, ends[1])
                    })
            })
        })
    }

    /// Whether a polygon's floor at `point` is on the storey of `position`. A lift may move to
    /// another storey and keep its points in plan.
    pub fn is_on_storey(&self, polygon: PolygonIndex, point: Fine, position: DVec3) -> bool {
        self.is_same_storey(self.position(&self.polygon(polygon), point), position)
    }

    /// Snaps afresh the ends that a change to one tile may have moved.
    #[inline]
    pub fn attach_links_near(&mut self, coord: TileCoord) {
        if let Some(links) = self.off_mesh.near.get(coord).cloned() {
            self.replace_attachments(&links, self.attach(&links));
        }
    }

    /// Snaps both ends of a link.
    pub fn snap_link(&self, link: &RegisteredLink) -> [Result<LinkEnd, SnapFailure>; 2] {
        [0, 1].map(|end| self.snap_link_end([link.link.from, link.link.to][end], link.points[end]))
    }

    /// An end snaps to the floor as it was baked. If it snapped to the carved floor, an obstacle
    /// could push it over a wall or down a storey, and so join what was parted.
    fn snap_link_end(&self, position: DVec3, point: Fine) -> Result<LinkEnd, SnapFailure> {
        let snap = |graph: &Self| graph.unfiltered().snap(position).expect("it has been checked");
        let (found, nearby) = (snap(self), self.tiles_within(point, self.link_margin()));
        let is_exact =
            found.is_ok_and(|at| at.point == point && self.is_same_storey(at.position(), position));
        if is_exact || !self.has_obstacles_in(nearby) {
            return found.map(|at| LinkEnd { at, anchor: at.position() });
        }
        let baked = self.baked(nearby);
        let anchor = snap(&baked)?;
        let at = self.unfiltered().same_storey_near(&anchor, self.inflation());
        let at = at.filter(|at| baked.unfiltered().sight([&anchor, at], &mut ()).is_some());
        Ok(LinkEnd { at: at.ok_or(SnapFailure::NoFloor)?, anchor: anchor.position() })
    }

    /// What a link costs between these ends, in sub-steps. An end that an obstacle has pushed aside
    /// pays for the distance, so that the obstacle never makes a path cheaper.
    fn link_cost(&self, link: &RegisteredLink, ends: [LinkEnd; 2]) -> f64 {
        let to_fine = |length| self.settings.length_to_fine(length);
        let pushed = ends.map(|end| to_fine(end.at.position().distance(end.anchor)));
        link.cost.unwrap_or_else(|| to_fine(ends[0].anchor.distance(ends[1].anchor)))
            + pushed[0]
            + pushed[1]
    }

    /// Whether a link may cost less than the distance between its ends, wherever they snap to.
    fn is_shortcut(&self, link: &RegisteredLink) -> bool {
        let [from, to] = link.points;
        link.cost.is_some_and(|cost| cost < from.distance(to) + 2.0 * self.snap_margin())
    }

    /// No end of a link is attached further than this from where it was given, in sub-steps.
    pub fn link_margin(&self) -> f64 {
        self.snap_margin() + self.settings.length_to_fine(self.inflation())
    }

    /// The tiles that the ends of these links could snap into, sorted.
    pub fn tiles_near(&self, links: &[Arc<RegisteredLink>]) -> Vec<TileCoord> {
        let boxes = links
            .iter()
            .flat_map(|link| link.points)
            .map(|end| self.tiles_within(end, self.link_margin()));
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
        end: Result<LinkEnd, SnapFailure>,
    ) -> Vec<Result<(PolygonIndex, Fine), SnapFailure>> {
        let at = match end {
            Ok(end) => end.at,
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
            let ends = self.snap_link(link);
            let cost = match ends {
                [Ok(from), Ok(to)] => self.link_cost(link, [from, to]),
                _ => f64::INFINITY,
            };
            let [from, to] = ends.map(|end| self.attachment_polygons(end));
            for (near, far, leads_out) in [(&from, &to, true), (&to, &from, link.link.two_way)] {
                let mut is_first = true;
                for &(index @ PolygonIndex { coord, number: polygon }, point) in
                    near.iter().flatten()
                {
                    found.extend(far.iter().map(|&other| {
                        let (link, is_primary) = (Arc::clone(link), std::mem::take(&mut is_first));
                        let layers = [Ok(index), other.map(|it| it.0)]
                            .map(|it| it.map_or(0, |it| self.polygon(it).stored.layer));
                        (
                            coord,
                            LinkAttachment {
                                link,
                                polygon,
                                point,
                                cost,
                                is_primary,
                                leads_out,
                                other,
                                layers,
                            },
                        )
                    }));
                }
            }
        }
        found.sort_unstable_by_key(|&(coord, _)| coord);
        found
    }

    fn placements(&self, coord: TileCoord) -> Vec<impl Ord + use<>> {
        let primary = self.off_mesh.attachments(coord).iter().filter(|it| it.is_primary);
        let mut placements = Vec::from_iter(primary.map(LinkAttachment::placement));
        placements.sort_unstable();
        placements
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
                let before = self.placements(coord);
                edit(&mut self.off_mesh.attachments, coord, |attachments| {
                    attachments.retain(|attachment| !ids.contains(&attachment.link.id));
                    while let Some((_, attachment)) = new.next_if(|next| next.0 == coord) {
                        attachments.push(attachment);
                    }
                    attachments.sort_by_key(LinkAttachment::order);
                });
                self.off_mesh.changed.push(coord);
                if before != self.placements(coord) {
                    self.off_mesh.revision = self.revision;
                }
            }
        }
    }
}
