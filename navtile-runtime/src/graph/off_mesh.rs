//! Off-mesh links: jumps, ladders, lifts and teleports. Detour calls them off-mesh connections.
//!
//! They are stored outside the tiles, so they can have any length. `spatial/attach.rs` finds the
//! polygons under their ends.

use std::sync::Arc;

use navtile_core::{Area, Fine, OffMeshLink, Settings, TileCoord};

use super::doors::SwitchTable;
use super::tile_map::TileMap;
use super::{FilteredGraph, OffMeshId, PolygonIndex, plan_of};
use crate::error::MeshError;

/// Checks that a mesh with these settings would accept a link.
pub fn check_link(link: &OffMeshLink, settings: &Settings) -> Result<(), MeshError> {
    RegisteredLink::new(settings, OffMeshId::default(), link).map(drop)
}

/// Whether an off-mesh link can be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OffMeshState {
    /// Both ends are on the mesh. Its [`DoorState`](crate::DoorState) may still bar it.
    Attached,
    /// An end lies in a tile that is not loaded.
    NeedsTiles,
    /// There is no floor at an end.
    OffMesh,
}

/// Why a position has no location on the mesh. Where two ends fail, the greater reason is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SnapFailure {
    NoFloor,
    Unloaded,
}

/// A link that has been checked and given a handle.
#[derive(Debug)]
pub struct RegisteredLink {
    pub id: OffMeshId,
    /// A number that was drawn when it got these ends. Unlike its handle, this tells whether it is
    /// newer than a survey.
    pub stamp: OffMeshId,
    pub link: OffMeshLink,
    /// Its ends in plan, before snapping.
    pub points: [Fine; 2],
    /// Its own cost, in sub-steps.
    pub cost: Option<f64>,
}

impl RegisteredLink {
    pub fn new(settings: &Settings, id: OffMeshId, link: &OffMeshLink) -> Result<Self, MeshError> {
        let points = [plan_of(settings, link.from)?, plan_of(settings, link.to)?];
        let cost = link.cost.map(|cost| MeshError::cost("link's cost", cost)).transpose()?;
        let cost = cost.map(|it| settings.length_to_fine(it));
        Ok(Self { id, stamp: OffMeshId::unique(), link: *link, points, cost })
    }
}

/// An end of a link that has snapped to a polygon. An end on an edge lies in several polygons, so a
/// link has one attachment for each pair of the polygons at its two ends.
#[derive(Clone)]
pub struct LinkAttachment {
    pub link: Arc<RegisteredLink>,
    pub polygon: u32,
    pub point: Fine,
    /// What taking the link costs, in sub-steps, before any filter.
    pub cost: f64,
    /// Whether it is the first of the attachments for this end.
    pub is_primary: bool,
    /// Whether the link may be taken from here.
    pub leads_out: bool,
    /// Where the other end has snapped to.
    pub other: Result<(PolygonIndex, Fine), SnapFailure>,
    /// The layers of its own polygon and of the other end's.
    pub layers: [u16; 2],
}

impl LinkAttachment {
    /// Where the link leads from here, and at what cost in sub-steps, if the filter allows it.
    #[inline]
    pub fn exit(&self, graph: FilteredGraph) -> Option<(PolygonIndex, Fine, f64)> {
        let (index, point) = self.other.ok().filter(|_| self.leads_out)?;
        let is_open =
            graph.allows_link(self.link.id, self.link.link.area) && graph.allows_index(index);
        is_open.then_some((index, point, self.cost))
    }

    /// Where the link leads here from, if a path may take it that way.
    #[inline]
    pub fn entrance(&self, graph: FilteredGraph) -> Option<(PolygonIndex, Fine)> {
        let (index, point) =
            self.other.ok().filter(|_| self.link.link.two_way || !self.leads_out)?;
        let is_open =
            graph.allows_link(self.link.id, self.link.link.area) && graph.allows_index(index);
        is_open.then_some((index, point))
    }

    /// Tells the links at one point apart, by something other than their handles.
    pub fn link_order(&self) -> (u64, Area, u64) {
        (self.cost.to_bits(), self.link.link.area, self.link.link.user)
    }

    /// What searches keep of it from one to the next. Most carving changes only polygons' numbers.
    pub fn placement(&self) -> impl Ord + use<> {
        let other = self.other.map(|(index, point)| (index.coord, point));
        (self.link.id, self.point, self.layers, other, self.leads_out, self.cost.to_bits())
    }

    /// A sort key without the handle, so that the order in which links were added never shows.
    pub fn order(&self) -> impl Ord + use<> {
        (self.polygon, self.point, self.other, self.leads_out, self.link_order())
    }
}

/// The off-mesh links of a graph, by handle and by tile.
#[derive(Clone, Default)]
pub struct OffMeshLinks {
    /// Every link, attached or not, with its state.
    pub links: SwitchTable<OffMeshId, Arc<RegisteredLink>>,
    /// The links with an end that could snap into each tile, loaded or not.
    pub near: TileMap<Arc<Vec<Arc<RegisteredLink>>>>,
    /// Each tile's attachments, sorted by polygon first.
    pub attachments: TileMap<Arc<Vec<LinkAttachment>>>,
    /// The links that may cost less than their span.
    pub shortcuts: Option<Arc<Vec<Arc<RegisteredLink>>>>,
    /// The tiles whose attachments have changed since the islands were told.
    pub changed: Vec<TileCoord>,
    /// The revision of the graph at which the [placement](LinkAttachment::placement) of any link last changed.
    pub revision: u64,
}

impl OffMeshLinks {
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

    /// The attachments on one polygon, each with its position among those of the tile.
    #[inline]
    pub fn attachments_on(
        &self,
        index: PolygonIndex,
    ) -> impl Iterator<Item = (usize, &LinkAttachment)> {
        let all = self.attachments(index.coord);
        let first = all.partition_point(|attachment| attachment.polygon < index.number);
        (first..)
            .zip(&all[first..])
            .take_while(move |(_, attachment)| attachment.polygon == index.number)
    }

    #[inline]
    pub fn shortcuts(&self) -> &[Arc<RegisteredLink>] {
        self.shortcuts.as_ref().map_or(&[], |shortcuts| shortcuts)
    }
}
