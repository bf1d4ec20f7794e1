//! Lists the *hops*: whatever may let a path beat the straight line or the landmarks' bound.
//!
//! They are links that cost less than their span, links that the landmarks were not measured with,
//! and groups of tiles that were not measured. Between two hops, both bounds hold.

use navtile_core::{Fine, Side, TileCoord};
use rustc_hash::FxHashMap;

use super::range_scan::RangeScan;
use crate::graph::{DistanceRange, Landmarks, OffMeshId, PolygonIndex, RegisteredLink, TileGraph};

/// How many polygons are scanned round the end of a link. Its range is kept, so it pays to be tight.
const LINK_SCAN_STEPS: usize = 64;

/// A point, or all points within `radius` sub-steps of it.
#[derive(Clone, Copy, PartialEq)]
pub struct Place {
    pub centre: Fine,
    pub radius: f64,
    pub range: DistanceRange,
}

impl Place {
    pub fn point(centre: Fine) -> Self {
        Self { centre, radius: 0.0, range: DistanceRange::UNKNOWN }
    }

    /// No path between the two places is shorter than this, unless it takes a hop.
    #[inline(always)]
    pub fn gap(&self, other: &Self, unit: f64) -> f64 {
        let straight = self.centre.distance(other.centre) - self.radius - other.radius;
        straight.max(if unit > 0.0 { f64::from(self.range.gap(&other.range)) * unit } else { 0.0 })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Hop {
    pub from: Place,
    pub to: Place,
    pub cost: f64,
}

/// The hops of one state of a graph. It is kept from search to search.
#[derive(Clone, Default)]
pub struct Hops {
    /// The links that cost less than their span, which is all that the straight line must allow for.
    pub shortcuts: Vec<Hop>,
    shortcuts_for: u64,
    /// All the hops, with their ranges.
    pub all: Vec<Hop>,
    /// The revision and the survey that those were listed for.
    all_for: (u64, u64),
    /// The group of each unmeasured tile, as an index into `all`.
    groups: FxHashMap<TileCoord, usize>,
    /// Ranges are bounds on the baked floor, so they outlast every edit. The two ends of a lift
    /// share a point, so the key has the tile and the layer too.
    link_ranges: FxHashMap<(OffMeshId, Fine, TileCoord, u16), DistanceRange>,
    stack: Vec<TileCoord>,
    containing: Vec<PolygonIndex>,
    pub scan: RangeScan,
}

/// Visits each direction of each attached link once, with the polygons at its ends.
pub fn for_each_link(
    graph: &TileGraph,
    mut each: impl FnMut(&RegisteredLink, [PolygonIndex; 2], Hop),
) {
    graph.off_mesh.attachments.for_each(|coord, attachments| {
        for it in attachments.iter().filter(|it| it.leads_out && it.is_primary) {
            let Ok((beyond, point)) = it.other else { continue };
            let hop = Hop { from: Place::point(it.point), to: Place::point(point), cost: it.cost };
            each(&it.link, [PolygonIndex { coord, number: it.polygon }, beyond], hop);
        }
    });
}

fn is_shortcut(hop: &Hop) -> bool {
    hop.cost < hop.from.centre.distance(hop.to.centre) * (1.0 - 1e-9)
}

impl Hops {
    #[inline]
    pub fn list_shortcuts(&mut self, graph: &TileGraph) {
        if std::mem::replace(&mut self.shortcuts_for, graph.off_mesh.revision)
            != graph.off_mesh.revision
        {
            self.shortcuts.clear();
            for_each_link(graph, |_, _, hop| {
                self.shortcuts.extend(is_shortcut(&hop).then_some(hop))
            });
        }
    }

    pub fn list_all(&mut self, graph: &TileGraph, landmarks: &Landmarks) {
        let revision =
            if graph.unmeasured.len() > 0 { graph.revision } else { graph.off_mesh.revision };
        let (old_revision, old_survey) =
            std::mem::replace(&mut self.all_for, (revision, landmarks.id));
        if (old_revision, old_survey) == self.all_for && self.groups.len() == graph.unmeasured.len()
        {
            return;
        }
        if old_survey != landmarks.id || self.link_ranges.len() > 4096 + 8 * self.all.len() {
            self.link_ranges.clear();
        }
        self.all.clear();
        self.groups.clear();
        graph.unmeasured.for_each(|coord, ()| self.add_group(graph, landmarks, coord));
        for_each_link(graph, |&RegisteredLink { id, stamp, .. }, polygons, mut hop| {
            // A tile with other floor, or with none, may have moved an end from where it was measured.
            let may_differ = |coord: TileCoord| {
                graph.tiles.get(coord).is_some_and(|it| it.is_unmeasured() || it.base().is_empty())
            };
            let near = |end: Place| {
                TileCoord::between(graph.tiles_within(end.centre, 2.0 * graph.snap_margin()))
            };
            let is_measured =
                stamp <= landmarks.last_link && !near(hop.from).chain(near(hop.to)).any(may_differ);
            if is_measured && !is_shortcut(&hop) {
                return;
            }
            for (end, index) in [&mut hop.from, &mut hop.to].into_iter().zip(polygons) {
                end.range = self.link_range(graph, landmarks, id, index, end.centre);
            }
            self.all.push(hop);
        });
    }

    fn link_range(
        &mut self,
        graph: &TileGraph,
        landmarks: &Landmarks,
        id: OffMeshId,
        index: PolygonIndex,
        point: Fine,
    ) -> DistanceRange {
        let key = (id, point, index.coord, graph.polygon(index).stored.layer);
        if let Some(&known) = self.link_ranges.get(&key).filter(|_| self.groups.is_empty()) {
            return known;
        }
        let mut containing = std::mem::take(&mut self.containing);
        graph.unfiltered().containing_polygons(&graph.polygon(index), point, &mut containing);
        let is_measured = containing.iter().all(|it| !self.groups.contains_key(&it.coord));
        let known = self.link_ranges.get(&key).copied().filter(|_| is_measured);
        let range = known
            .unwrap_or_else(|| self.range(graph, landmarks, &containing, point, LINK_SCAN_STEPS));
        if is_measured {
            self.link_ranges.insert(key, range);
        }
        self.containing = containing;
        range
    }

    /// A path from an unmeasured tile to any other floor crosses the border of the tile's group, so
    /// the border's range serves for all of it.
    #[inline]
    pub fn range_of_group(&self, coord: TileCoord) -> Option<DistanceRange> {
        self.groups.get(&coord).map(|&group| self.all[group].from.range)
    }

    /// The range of a point in these polygons. One on unmeasured floor has that of its whole group.
    pub fn range(
        &mut self,
        graph: &TileGraph,
        landmarks: &Landmarks,
        polygons: &[PolygonIndex],
        point: Fine,
        steps: usize,
    ) -> DistanceRange {
        polygons.iter().fold(DistanceRange::EMPTY, |range, &index| {
            range.union(
                &self
                    .range_of_group(index.coord)
                    .unwrap_or_else(|| self.scan.range(graph, landmarks, index, point, steps)),
            )
        })
    }

    /// Adds the unmeasured tiles that adjoin `first` as one hop, which leads from any point of their
    /// border to any other at no cost.
    fn add_group(&mut self, graph: &TileGraph, landmarks: &Landmarks, first: TileCoord) {
        if self.groups.contains_key(&first) {
            return;
        }
        let (span, origin) = (graph.settings.fine_span(), graph.settings.origin(first));
        let (mut range, mut bounds) = (DistanceRange::EMPTY, [origin; 2]);
        self.stack.push(first);
        self.groups.insert(first, self.all.len());
        while let Some(coord) = self.stack.pop() {
            let origin = graph.settings.origin(coord);
            bounds = [bounds[0].lower(origin), bounds[1].upper(origin + Fine::new(span, span))];
            for side in Side::ALL {
                let coord = coord.neighbour(side);
                let Some(other) = graph.tiles.get(coord) else { continue };
                if other.is_unmeasured() {
                    self.stack.extend(
                        self.groups.insert(coord, self.all.len()).is_none().then_some(coord),
                    );
                    continue;
                }
                for portal in other.tile.portals(side.opposite()) {
                    let polygon = graph.polygon(PolygonIndex { coord, number: portal.polygon });
                    let [from, to] =
                        polygon.edge_ends(portal.edge.into()).map(|end| polygon.point(end));
                    for end in [from, to] {
                        let at_end = other.fan_ranges(landmarks).at(landmarks, &polygon, end);
                        range =
                            range.union(&at_end.widened(
                                landmarks.units(from.distance(to) / 2.0).saturating_add(2),
                            ));
                    }
                }
            }
        }
        let range = if range == DistanceRange::EMPTY { DistanceRange::UNKNOWN } else { range };
        let centre =
            Fine::new(bounds[0].x.midpoint(bounds[1].x), bounds[0].z.midpoint(bounds[1].z));
        let place = Place { centre, radius: centre.distance(bounds[0]) + 2.0, range };
        self.all.push(Hop { from: place, to: place, cost: 0.0 });
    }
}
