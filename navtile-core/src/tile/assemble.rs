//! Derives all that a tile stores beyond its polygons: neighbours, portals, links between layers,
//! components, corners and dead ends.

use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::Arc;

use super::edge::MAX_FANS;
use super::keys::{ends, rank};
use super::link::{AxisLine, HalfLink, PortalProfile, link_rows};
use super::rivals::Rivals;
use super::work::Work;
use super::{
    Corner, DoorCover, Edge, Exit, HiddenAreas, Overlaps, Polygon, Portal, SharedLayers, Tile,
    TileError,
};
use crate::geometry::{orient, ring_edges};
use crate::{Area, AreaSet, Side, TileCoord, Vertex};

const NONE: u32 = u32::MAX;

/// An axis-aligned edge with no polygon of its own layer beyond it.
#[derive(Clone, Copy, Debug)]
struct OpenEdge {
    line: AxisLine,
    portal: Portal,
    layer: u16,
}

/// Where an edge is in its polygon. With this, a pass over the edges is one flat loop, and not one
/// for each polygon, whose end could not be predicted.
#[derive(Clone, Copy, Debug)]
struct RingPlace {
    polygon: u32,
    /// Which of the polygon's edges it is.
    k: u16,
    to: Vertex,
    /// The index of the edge before it.
    previous: u32,
    /// The index of the edge that starts at the same vertex and leaves its fan, or [`NONE`] if
    /// polygons of the layer surround that vertex.
    fan_start: u32,
}

#[derive(Clone, Copy, Debug, Default)]
struct TableSlot {
    /// The edge's ends, the lesser first.
    ends: u32,
    /// One more than its index.
    after: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Assembler {
    polygons: Vec<Polygon>,
    edges: Vec<Edge>,
    /// One for each edge.
    places: Vec<RingPlace>,
    /// The indices of the edges that are not paired, in order.
    outer: Vec<u32>,
    hidden: Vec<HiddenAreas>,
    doors: Vec<DoorCover>,
    /// An open hash table of the edges of one layer.
    table: Vec<TableSlot>,
    borders: Vec<OpenEdge>,
    inner: Vec<OpenEdge>,
    portals: Vec<Portal>,
    cuts: Vec<HalfLink>,
    stack: Vec<u32>,
    exits: Vec<u32>,
}

impl Assembler {
    pub fn clear(&mut self) {
        self.polygons.clear();
        self.edges.clear();
        self.places.clear();
        self.hidden.clear();
        self.doors.clear();
    }

    pub fn polygon_count(&self) -> usize {
        self.polygons.len()
    }

    /// Adds a convex polygon. Layers come in order.
    #[inline]
    pub fn add(&mut self, layer: u16, area: Area, vertices: impl Iterator<Item = Vertex>) {
        let first = self.edges.len();
        let (mut low, mut high) = (Vertex::new(u8::MAX, u8::MAX), Vertex::default());
        let polygon = self.polygons.len() as u32;
        for from in vertices {
            low = Vertex::new(low.x.min(from.x), low.z.min(from.z));
            high = Vertex::new(high.x.max(from.x), high.z.max(from.z));
            let (k, previous) = (self.edges.len() - first, self.edges.len().wrapping_sub(1));
            let (k, previous) = (k as u16, previous as u32);
            if let Some(before) = self.places[first..].last_mut() {
                before.to = from;
            }
            self.edges.push(Edge::wall(from));
            self.places.push(RingPlace { polygon, k, to: from, previous, fan_start: NONE });
        }
        let last = self.edges.len() - 1;
        self.places[first].previous = last as u32;
        self.places[last].to = self.edges[first].from;
        let (first, count) = (first as u32, (self.edges.len() - first) as u16);
        let (component, bounds) = (NONE, [low, high]);
        self.polygons.push(Polygon {
            first,
            count,
            layer,
            component,
            bounds,
            area,
            pocket: false,
            hides_areas: false,
            is_under_door: false,
        });
    }

    /// The vertices of the latest polygon.
    pub fn latest_vertices(&self) -> impl Iterator<Item = Vertex> {
        let edges = self.polygons.last().map_or(0..0, Polygon::edge_range);
        self.edges[edges].iter().map(|edge| edge.from)
    }

    /// Gives the latest polygon these areas in place of its own, unless there are none.
    pub fn set_latest_areas(&mut self, mut areas: AreaSet) {
        let (Some(polygon), Some(top)) = (self.polygons.last_mut(), areas.iter().last()) else {
            return;
        };
        polygon.area = top;
        areas.remove(top);
        if !areas.is_empty() {
            self.hide_areas(self.polygons.len() - 1, areas);
        }
    }

    /// Puts the latest polygon under the doors with these numbers.
    pub fn set_latest_doors(&mut self, doors: impl Iterator<Item = u32>) {
        let Some(polygon) = self.polygons.last_mut() else { return };
        let first = self.doors.len();
        self.doors.extend(doors.map(|door| DoorCover { first_edge: polygon.first, door }));
        self.doors[first..].sort_unstable_by_key(|cover| cover.door);
        polygon.is_under_door = self.doors.len() > first;
    }

    pub fn area_of(&self, polygon: usize) -> Option<Area> {
        self.polygons.get(polygon).map(|polygon| polygon.area)
    }

    /// Gives a polygon the areas that lie under its highest one. Polygons come in order.
    pub fn hide_areas(&mut self, polygon: usize, areas: AreaSet) {
        let polygon = &mut self.polygons[polygon];
        polygon.hides_areas = true;
        self.hidden.push(HiddenAreas { first_edge: polygon.first, areas });
    }

    /// Gives each of the latest edges the polygon across it and its twin's place there, if any.
    #[inline]
    pub fn pair_latest(&mut self, twins: impl ExactSizeIterator<Item = Option<(u32, u16)>>) {
        let first = self.edges.len() - twins.len();
        let edges = self.edges[first..].iter_mut().zip(&self.places[first..]);
        for ((edge, place), twin) in edges.zip(twins) {
            edge.pair_if(twin.is_some(), place.polygon, twin.unwrap_or_default());
        }
    }

    /// Makes neighbours of the polygons that share an edge.
    pub fn pair_edges(&mut self) -> Result<(), TileError> {
        let size = (4 * self.edges.len()).next_power_of_two();
        self.table.clear();
        self.table.resize(size, TableSlot::default());
        for layer in self.polygons.chunk_by(|a, b| a.layer == b.layer) {
            let edges = layer[0].first..layer[layer.len() - 1].edge_range().end as u32;
            // What the layers before have left in the table counts as free.
            let is_taken = |slot: TableSlot| slot.after > edges.start;
            for index in edges.clone() {
                let (from, place) = (self.edges[index as usize].from, self.places[index as usize]);
                let key = ends(from, place.to).min(ends(place.to, from));
                let mut position =
                    (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize & (size - 1);
                // Half of the edges find a twin, so there is a branch only on what is rare.
                let mismatch = |slot: TableSlot| {
                    select_unpredictable(is_taken(slot), slot.ends ^ key as u32, 0)
                };
                while mismatch(self.table[position]) != 0 {
                    position = (position + 1) & (size - 1);
                }
                let is_shared = is_taken(self.table[position]);
                let twin =
                    select_unpredictable(is_shared, self.table[position].after, index + 1) - 1;
                self.table[position] = TableSlot { ends: key as u32, after: twin + 1 };
                let (other, beyond) = (&mut self.edges[twin as usize], self.places[twin as usize]);
                let fits = (other.from == place.to) & other.is_wall();
                if u8::from(is_shared) > u8::from(fits) {
                    return Err(TileError::overlap(place.polygon as usize));
                }
                other.pair_if(is_shared, beyond.polygon, (place.polygon, place.k));
                self.edges[index as usize].pair_if(
                    is_shared,
                    place.polygon,
                    (beyond.polygon, beyond.k),
                );
            }
        }
        self.list_outer_edges();
        Ok(())
    }

    fn list_outer_edges(&mut self) {
        self.outer.resize(self.edges.len(), 0);
        let mut count = 0;
        for (edge, index) in self.edges.iter().zip(0..) {
            self.outer[count] = index;
            count += usize::from(edge.is_wall());
        }
        self.outer.truncate(count);
    }

    /// The edges of some polygons that [`Self::pair_edges`] did not pair, each with its polygon and
    /// layer.
    pub fn unpaired(
        &self,
        polygons: Range<usize>,
    ) -> impl Iterator<Item = (u32, u16, [Vertex; 2])> {
        let position = |polygon| {
            self.outer.partition_point(|&it| (self.places[it as usize].polygon as usize) < polygon)
        };
        self.outer[position(polygons.start)..position(polygons.end)].iter().map(|&index| {
            let RingPlace { polygon, to, .. } = self.places[index as usize];
            (polygon, self.polygons[polygon as usize].layer, [self.edges[index as usize].from, to])
        })
    }

    /// Builds the tile from polygons whose edges are paired.
    pub fn finish(&mut self, coord: TileCoord, shared: Arc<SharedLayers>) -> Tile {
        self.list_outer_edges();
        let rivals = Rivals::new(&shared.settings, &shared.layers);
        self.finish_within(coord, shared, &rivals, &Work::unlimited())
    }

    /// As [`Self::finish`] after [`Self::pair_edges`], but leaves out links between layers if `work`
    /// runs out.
    pub fn finish_within(
        &mut self,
        coord: TileCoord,
        shared: Arc<SharedLayers>,
        rivals: &Rivals,
        work: &Work,
    ) -> Tile {
        self.find_open_edges(&shared);
        let sides = self.number_portals();
        self.link_layers(&shared, rivals, work);
        let components = self.number_components();
        let fans = self.mark_corners();
        self.mark_pockets();
        debug_assert!(self.neighbours_agree());
        let level = if let [only] = &shared.layers[..] { only.heights.as_level() } else { None };
        let overlaps = (!self.hidden.is_empty() || !self.doors.is_empty()).then(|| {
            Box::new(Overlaps { hidden: self.hidden[..].into(), doors: self.doors[..].into() })
        });
        let has_many_areas =
            overlaps.is_some() || self.polygons.windows(2).any(|pair| pair[0].area != pair[1].area);
        Tile {
            coord,
            polygons: self.polygons[..].into(),
            edges: self.edges[..].into(),
            portals: self.portals[..].into(),
            sides,
            components,
            fans,
            has_many_areas,
            overlaps,
            whole_corners: self.count_whole_corners(shared.settings.span()),
            span: shared.settings.span(),
            level,
            cuts: self.cuts[..].into(),
            shared,
            attachment: Default::default(),
            generated: Default::default(),
        }
    }

    /// Whether each edge between two polygons has a twin that runs back along it and leads back.
    fn neighbours_agree(&self) -> bool {
        self.polygons.iter().zip(0..).all(|(polygon, own)| {
            let edges = ring_edges(&self.edges[polygon.edge_range()]);
            edges.filter(|(edge, _)| edge.is_inner()).all(|(edge, next)| {
                let (beyond, twin) = edge.across(own);
                let twin = self.edges[self.polygons[beyond as usize].edge(twin)];
                twin.is_inner() && twin.across(beyond).0 == own && twin.from == next.from
            })
        })
    }

    /// Collects the axis-aligned edges with no neighbour, which may become portals or cuts.
    fn find_open_edges(&mut self, shared: &SharedLayers) {
        self.borders.clear();
        self.inner.clear();
        let (span, has_cuts) = (shared.settings.span(), shared.layers.len() > 1);
        let is_border = |at: u8| (at == 0) | (at == span);
        // The candidates are picked with no branch, as which they are cannot be predicted.
        self.stack.resize(self.outer.len(), 0);
        let mut count = 0;
        for &index in &self.outer {
            let (from, to) = (self.edges[index as usize].from, self.places[index as usize].to);
            let may_open = |start: u8, end: u8| (start == end) & (has_cuts | is_border(start));
            self.stack[count] = index;
            count += usize::from(may_open(from.x, to.x) | may_open(from.z, to.z));
        }
        self.stack.truncate(count);
        for index in self.stack.drain(..) {
            let RingPlace { polygon, k, to, .. } = self.places[index as usize];
            let from = self.edges[index as usize].from;
            let along_z = from.x == to.x;
            let [at, start, end] =
                select_unpredictable(along_z, [from.x, from.z, to.z], [from.z, from.x, to.x]);
            // The floor is on the left, so a rising edge faces higher x or lower z.
            let side = Side::ALL[2 * usize::from(!along_z) + usize::from((start < end) == along_z)];
            let portal = Portal { low: start.min(end), high: start.max(end), edge: k, polygon };
            let layer = self.polygons[polygon as usize].layer;
            let facing = OpenEdge { line: AxisLine { side, at }, portal, layer };
            if is_border(at) { self.borders.push(facing) } else { self.inner.push(facing) }
        }
    }

    fn number_portals(&mut self) -> [u32; 5] {
        self.borders.sort_unstable_by_key(OpenEdge::key);
        self.portals.clear();
        let mut sides = [0; 5];
        for &OpenEdge { line, portal, .. } in &self.borders {
            let edge = &mut self.edges[self.polygons[portal.polygon as usize].edge(portal.edge)];
            edge.make_portal(line.side, sides[line.side as usize + 1]);
            sides[line.side as usize + 1] += 1;
            self.portals.push(portal);
        }
        for side in 0..4 {
            sides[side + 1] += sides[side];
        }
        sides
    }

    /// Links the layers wherever their axis-aligned edges face each other, as tiles are linked.
    fn link_layers(&mut self, shared: &SharedLayers, rivals: &Rivals, work: &Work) {
        self.cuts.clear();
        self.inner.sort_unstable_by_key(OpenEdge::key);
        let mut first = 0;
        for near in self.inner.chunk_by(|a, b| a.line == b.line) {
            let line = near[0].line;
            let facing = AxisLine { side: line.side.opposite(), ..line };
            let start = self.inner.partition_point(|other| other.line < facing);
            let far = &self.inner[start..self.inner.partition_point(|other| other.line <= facing)];
            let profile = |&OpenEdge { line, portal, layer }: &OpenEdge| PortalProfile {
                line,
                heights: &shared.layers[usize::from(layer)].heights,
                portal,
            };
            let (rows, portal) = ([near, far], |open: &OpenEdge| open.portal);
            let add = |link: HalfLink, _| {
                self.cuts.push(HalfLink { portal: first + link.portal, ..link });
            };
            let may_link =
                |[i, j]: [usize; 2]| rivals.contains(near[i].layer.into(), far[j].layer.into());
            link_rows(&shared.settings, rows, portal, |_, open| profile(open), may_link, work, add);
            first += near.len() as u32;
        }
        self.cuts.sort_unstable();
        for cut in &self.cuts {
            let portal = self.inner[cut.portal as usize].portal;
            let edge = &mut self.edges[self.polygons[portal.polygon as usize].edge(portal.edge)];
            edge.make_cut(cut.portal);
        }
    }

    /// Numbers the connected components. Those with portals are numbered first, in portal order, so
    /// most edits leave their numbers alone.
    fn number_components(&mut self) -> u32 {
        // A polygon is numbered when it is found, so it is on the stack only once.
        self.stack.resize(self.polygons.len() + 1, 0);
        let (polygons, stack) = (&mut self.polygons[..], &mut self.stack[..]);
        let (mut count, mut numbered) = (0, 0);
        let with_portals = self.portals.iter().map(|portal| portal.polygon);
        for seed in with_portals.chain(0..polygons.len() as u32) {
            if numbered == polygons.len() {
                break;
            }
            if polygons[seed as usize].component != NONE {
                continue;
            }
            let mut done = numbered;
            let mut find = |polygons: &mut [Polygon], stack: &mut [u32], index: u32| {
                let component = std::mem::replace(&mut polygons[index as usize].component, count);
                stack[numbered] = index;
                numbered += usize::from(component == NONE);
                numbered
            };
            let mut found = find(polygons, stack, seed);
            while done < found && found < polygons.len() {
                let own = stack[done];
                done += 1;
                for edge in &self.edges[polygons[own as usize].edge_range()] {
                    let beyond = select_unpredictable(edge.is_inner(), edge.across(own).0, own);
                    found = find(polygons, stack, beyond);
                    if !self.cuts.is_empty() && edge.exit() == Exit::Cut {
                        for link in HalfLink::of_portal(&self.cuts, edge.portal()) {
                            found = find(polygons, stack, link.polygon);
                        }
                    }
                }
            }
            count += 1;
        }
        count
    }

    /// Decides for each vertex whether a path may turn there. It walks the *fan* of polygons round
    /// the vertex, from one wall, cut or portal to the next.
    fn mark_corners(&mut self) -> u16 {
        let (edges, places) = (&mut self.edges[..], &mut self.places[..]);
        let mut fans: u16 = 0;
        for &start in &self.outer {
            let mut index = start as usize;
            let arriving = loop {
                places[index].fan_start = start;
                let arriving = edges[places[index].previous as usize];
                if !arriving.is_inner() {
                    break arriving;
                }
                let (beyond, twin) = arriving.across(places[index].polygon);
                index = self.polygons[beyond as usize].edge(twin);
            };
            let leaving = &mut edges[start as usize];
            let [before, at, after] = [arriving.from, leaving.from, places[start as usize].to];
            let turn = orient(before.into(), at.into(), after.into());
            let doubles_back =
                (turn == 0) & ((rank(before) < rank(at)) != (rank(at) < rank(after)));
            let may_turn = !(arriving.is_wall() & leaving.is_wall()) | (turn < 0) | doubles_back;
            leaving.set_corner(may_turn, fans, !arriving.is_wall() & !leaving.is_wall());
            fans += u16::from(may_turn & (fans < MAX_FANS));
        }
        for (index, place) in places.iter().enumerate() {
            let start = *edges.get(place.fan_start as usize).unwrap_or(&edges[index]);
            edges[index].share_corner(start);
        }
        fans
    }

    /// Counts the storeys that fill each corner of the tile, or gives zero where a wall ends at the
    /// corner.
    fn count_whole_corners(&self, span: u8) -> [u16; 4] {
        let mut counts = [0_i32; 4];
        for &OpenEdge { line, portal, .. } in &self.borders {
            let polygon = &self.polygons[portal.polygon as usize];
            for k in [portal.edge, polygon.after(portal.edge)] {
                let edge @ Edge { from, .. } = self.edges[polygon.edge(k)];
                if [from.x, from.z].iter().all(|&value| value == 0 || value == span) {
                    let count = &mut counts[2 * usize::from(from.z > 0) + usize::from(from.x > 0)];
                    *count = match edge.corner() {
                        Corner::Open(_) => *count + i32::from(line.side.runs_along_z()),
                        _ => i32::MIN,
                    };
                }
            }
        }
        counts.map(|count| count.try_into().unwrap_or(0))
    }

    /// Marks the dead ends, by repeatedly marking each polygon whose only exit leads to one
    /// unmarked polygon.
    fn mark_pockets(&mut self) {
        self.exits.clear();
        self.exits.resize(self.polygons.len(), 0);
        for (edge, place) in self.edges.iter().zip(&self.places) {
            // A cut or a portal counts twice, so that its polygon is never a dead end.
            let ways = 2 * u32::from(!edge.is_wall()) - u32::from(edge.is_inner());
            self.exits[place.polygon as usize] += ways;
        }
        for mut index in 0..self.polygons.len() {
            while self.exits[index] == 1 && !self.polygons[index].pocket {
                self.polygons[index].pocket = true;
                let edges = self.edges[self.polygons[index].edge_range()].iter();
                let mut beyond =
                    edges.filter(|it| it.is_inner()).map(|it| it.across(index as u32).0);
                let Some(next) = beyond.find(|&it| !self.polygons[it as usize].pocket) else {
                    break;
                };
                index = next as usize;
                self.exits[index] -= 1;
            }
        }
    }
}

impl OpenEdge {
    fn key(&self) -> u64 {
        let line = (self.line.side as u64) << 8 | u64::from(self.line.at);
        (line << 8 | u64::from(self.portal.low)) << 32 | u64::from(self.portal.polygon)
    }
}
