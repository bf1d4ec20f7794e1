//! Off-mesh links: jumps, ladders, lifts and teleports. They live outside the tiles.

use std::sync::Arc;

use glam::DVec3;
use navtile_core::{Area, Fine, Settings, TileCoord};
use rustc_hash::FxHashSet;

use super::{Absence, Extent, Location, PolygonIndex, TileGraph};
use crate::error::MeshError;
use crate::filter::Filter;
use crate::graph::tile_map::TileMap;

slotmap::new_key_type! {
    /// Names an off-mesh link until it is removed.
    pub struct OffMeshId;
}

/// A way between two points that does not follow the floor. It may have any length.
///
/// Its ends snap to the mesh as a path's do, and again whenever their tiles change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OffMeshLink {
    /// Where it starts.
    pub from: DVec3,
    /// Where it leads.
    pub to: DVec3,
    /// Whether it also leads back.
    pub two_way: bool,
    /// What it costs, as a length in world units. `None` is its span in plan.
    pub cost: Option<f64>,
    /// The area by which filters know it.
    pub area: Area,
    /// Any number of the caller's, which paths report.
    pub user: u64,
}

impl OffMeshLink {
    /// A one-way link that costs its span.
    pub fn new(from: impl Into<DVec3>, to: impl Into<DVec3>) -> Self {
        let (from, to) = (from.into(), to.into());
        Self { from, to, two_way: false, cost: None, area: Area::GROUND, user: 0 }
    }

    /// Whether a mesh with these settings would take it.
    pub(crate) fn check(&self, settings: &Settings) -> Result<(), MeshError> {
        TileGraph::new(settings, Extent::Everywhere).register(OffMeshId::default(), self).map(drop)
    }
}

/// Whether an off-mesh link can be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OffMeshState {
    /// Both ends are on the mesh.
    Attached,
    /// An end lies in a tile that is not loaded.
    NeedsTiles,
    /// There is no floor at an end.
    OffMesh,
}

/// A checked link in a mesh.
#[derive(Debug)]
pub struct RegisteredLink {
    pub id: OffMeshId,
    pub link: OffMeshLink,
    /// Its ends in plan, before snapping.
    pub points: [Fine; 2],
    /// Its own cost, in sub-steps.
    pub cost: Option<f64>,
}

/// An end of a link that has found floor, for one pair of the polygons that hold its two ends.
#[derive(Clone)]
pub struct LinkAttachment {
    pub link: Arc<RegisteredLink>,
    pub polygon: u32,
    pub point: Fine,
    /// Whether the link may be taken from here.
    pub leads_out: bool,
    pub other: Result<(PolygonIndex, Fine), Absence>,
}

impl LinkAttachment {
    /// Where the link leads from here, and at what cost in sub-steps, if `filter` lets it.
    #[inline]
    pub fn exit(&self, mesh: &TileGraph, filter: &Filter) -> Option<(PolygonIndex, Fine, f64)> {
        let (place, point) = self.other.ok().filter(|_| self.leads_out && filter.takes_links())?;
        let is_open = filter.allows_all()
            || (filter.allows(self.link.link.area) && filter.allows(mesh.face(place).polygon.area));
        is_open
            .then(|| (place, point, self.link.cost.unwrap_or_else(|| self.point.distance(point))))
    }

    /// An order in which handles, and so history, play no part.
    fn order(&self) -> impl Ord + use<> {
        let OffMeshLink { area, user, .. } = self.link.link;
        (
            self.polygon,
            self.point,
            self.other,
            self.leads_out,
            self.link.cost.map(f64::to_bits),
            area,
            user,
        )
    }
}

#[derive(Clone, Default)]
pub struct OffMesh {
    /// The links with an end that could snap into each tile, loaded or not.
    near: TileMap<Arc<Vec<Arc<RegisteredLink>>>>,
    /// Sorted, by polygon first.
    attachments: TileMap<Arc<Vec<LinkAttachment>>>,
    /// The links that may cost less than their span.
    shortcuts: Option<Arc<Vec<Arc<RegisteredLink>>>>,
    /// The tiles whose attachments have changed.
    changed: Vec<TileCoord>,
}

impl OffMesh {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.attachments.len() == 0
    }

    #[inline]
    pub fn attachments(&self, coord: TileCoord) -> &[LinkAttachment] {
        self.attachments.get(coord).map_or(&[], |attachments| attachments)
    }

    /// The links with an end that could snap into a tile, loaded or not.
    pub fn near(&self, coord: TileCoord) -> &[Arc<RegisteredLink>] {
        self.near.get(coord).map_or(&[], |links| links)
    }

    /// The attachments on one polygon, each with its place among those of the tile.
    #[inline]
    pub fn moored_on(&self, place: PolygonIndex) -> impl Iterator<Item = (usize, &LinkAttachment)> {
        let all = self.attachments(place.coord);
        let first = all.partition_point(|attachment| attachment.polygon < place.index);
        (first..)
            .zip(&all[first..])
            .take_while(move |(_, attachment)| attachment.polygon == place.index)
    }

    #[inline]
    pub fn shortcuts(&self) -> &[Arc<RegisteredLink>] {
        self.shortcuts.as_ref().map_or(&[], |shortcuts| shortcuts)
    }

    #[inline]
    pub fn take_changed(&mut self) -> Option<TileCoord> {
        self.changed.pop()
    }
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
    /// Checks a link, and readies it to take the handle `id`.
    pub fn register(&self, id: OffMeshId, link: &OffMeshLink) -> Result<RegisteredLink, MeshError> {
        let points = [self.plan(link.from)?, self.plan(link.to)?];
        let cost = link.cost.map(|cost| MeshError::cost("link's cost", cost)).transpose()?;
        Ok(RegisteredLink {
            id,
            link: *link,
            points,
            cost: cost.map(|it| self.settings.length_to_fine(it)),
        })
    }

    pub fn add_off_mesh_links(&mut self, links: &[Arc<RegisteredLink>]) {
        for link in links {
            for coord in self.tiles_near(link) {
                edit(&mut self.off_mesh.near, coord, |links| links.push(Arc::clone(link)));
            }
            if self.is_shortcut(link) {
                let shortcuts = self.off_mesh.shortcuts.get_or_insert_default();
                Arc::make_mut(shortcuts).push(Arc::clone(link));
            }
        }
        self.moor(links, true);
        self.revise();
    }

    pub fn remove_off_mesh_links(&mut self, links: &[Arc<RegisteredLink>]) {
        let ids = FxHashSet::from_iter(links.iter().map(|link| link.id));
        let remove =
            |links: &mut Vec<Arc<RegisteredLink>>| links.retain(|it| !ids.contains(&it.id));
        for coord in FxHashSet::from_iter(links.iter().flat_map(|link| self.tiles_near(link))) {
            edit(&mut self.off_mesh.near, coord, remove);
        }
        if links.iter().any(|link| self.is_shortcut(link)) {
            remove(Arc::make_mut(self.off_mesh.shortcuts.get_or_insert_default()));
        }
        self.moor(links, false);
        self.revise();
    }

    /// Whether a link is in the mesh, with its ends at these points.
    pub fn is_moored(&self, link: OffMeshId, from: Fine, to: Fine) -> bool {
        let mut is_moored = false;
        self.tiles.for_each_in(self.tiles_meeting(from, from), |coord, _| {
            is_moored |= self.off_mesh.attachments(coord).iter().any(|it| {
                (it.link.id, it.point) == (link, from) && it.other.is_ok_and(|other| other.1 == to)
            });
        });
        is_moored
    }

    /// Snaps the ends afresh that a change to one tile may have moved.
    #[inline]
    pub fn moor_links_near(&mut self, coord: TileCoord) {
        if let Some(links) = self.off_mesh.near.get(coord).cloned() {
            self.moor(&links, true);
        }
    }

    pub fn landings(&self, link: &RegisteredLink) -> [Result<Location, Absence>; 2] {
        let land = |end| self.snap(end, &Filter::new()).expect("its ends have been checked");
        [link.link.from, link.link.to].map(land)
    }

    fn is_shortcut(&self, link: &RegisteredLink) -> bool {
        let [from, to] = link.points;
        link.cost.is_some_and(|cost| cost < from.distance(to) + 2.0 * self.snap_margin())
    }

    /// No end snaps further than this, in sub-steps.
    pub fn snap_margin(&self) -> f64 {
        self.snap_radius() + Fine::PER_STEP as f64
    }

    /// The tiles that its ends could snap into, once each.
    fn tiles_near(&self, link: &RegisteredLink) -> Vec<TileCoord> {
        let margin = Fine::new(self.snap_margin() as i64, self.snap_margin() as i64);
        let mut coords = Vec::new();
        for corners in link.points.map(|end| self.tiles_meeting(end - margin, end + margin)) {
            coords.extend(TileCoord::between(corners).filter(|coord| coord.in_range()));
        }
        coords.sort_unstable();
        coords.dedup();
        coords
    }

    /// Each polygon that an end stands on, or why there is none. On a border a filter or a pinch
    /// may leave an agent only one of them.
    fn berths(&self, end: Result<Location, Absence>) -> Vec<Result<(PolygonIndex, Fine), Absence>> {
        let at = match end {
            Ok(at) => at,
            Err(absence) => return vec![Err(absence)],
        };
        let mut homes = Vec::new();
        self.containing_polygons(
            &self.face(at.polygon().place),
            at.point,
            &Filter::new(),
            &mut homes,
        );
        homes.into_iter().map(|home| Ok((home, at.point))).collect()
    }

    /// Drops the links' attachments, and finds new ones if the links `stay`.
    fn moor(&mut self, links: &[Arc<RegisteredLink>], stay: bool) {
        let mut coords = Vec::from_iter(links.iter().flat_map(|link| self.tiles_near(link)));
        coords.sort_unstable();
        coords.dedup();
        let mut found = Vec::new();
        for link in links.iter().filter(|_| stay) {
            let [from, to] = self.landings(link).map(|end| self.berths(end));
            for (near, far, leads_out) in [(&from, &to, true), (&to, &from, link.link.two_way)] {
                for &(PolygonIndex { coord, index: polygon }, point) in near.iter().flatten() {
                    found.extend(far.iter().map(|&other| {
                        let link = Arc::clone(link);
                        (coord, LinkAttachment { link, polygon, point, leads_out, other })
                    }));
                }
            }
        }
        found.sort_unstable_by_key(|&(coord, _)| coord);
        let ids = FxHashSet::from_iter(links.iter().map(|link| link.id));
        let mut found = found.into_iter().peekable();
        for coord in coords {
            let gains = found.peek().is_some_and(|next| next.0 == coord);
            if gains || !self.off_mesh.attachments(coord).is_empty() {
                edit(&mut self.off_mesh.attachments, coord, |attachments| {
                    attachments.retain(|attachment| !ids.contains(&attachment.link.id));
                    while let Some((_, attachment)) = found.next_if(|next| next.0 == coord) {
                        attachments.push(attachment);
                    }
                    attachments.sort_by_key(LinkAttachment::order);
                });
                self.off_mesh.changed.push(coord);
            }
        }
    }
}
