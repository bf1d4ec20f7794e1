//! Derives all that a tile stores beyond its polygons: neighbours, portals, links between layers,
//! components, corners and dead ends.

use std::ops::Range;
use std::sync::Arc;

use super::edge::{DraftEdge, MAX_FANS};
use super::keys::ends;
use super::link::{AxisLine, HalfLink, PortalProfile, link_rows};
use super::rivals::Rivals;
use super::work::Work;
use super::{Corner, Exit, HiddenAreas, Polygon, Portal, SharedLayers, Tile, TileError};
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

#[derive(Debug, Default)]
pub(crate) struct Assembler {
    polygons: Vec<Polygon>,
    edges: Vec<DraftEdge>,
    hidden: Vec<HiddenAreas>,
    /// An open hash table from an edge's layer and ends to its polygon and place there.
    table: Vec<(u64, u32, u16)>,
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
        self.hidden.clear();
    }

    pub fn polygon_count(&self) -> usize {
        self.polygons.len()
    }

    /// Adds a convex polygon. Layers come in order.
    #[inline]
    pub fn add(&mut self, layer: u16, area: Area, vertices: impl Iterator<Item = Vertex>) {
        let first = self.edges.len();
        let (mut low, mut high) = (Vertex::new(u8::MAX, u8::MAX), Vertex::default());
        for from in vertices {
            low = Vertex::new(low.x.min(from.x), low.z.min(from.z));
            high = Vertex::new(high.x.max(from.x), high.z.max(from.z));
            let (exit, corner) = (Exit::Wall, Corner::Never);
            self.edges.push(DraftEdge { from, exit, corner, across: 0, twin: 0 });
        }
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
        for (edge, twin) in self.edges[first..].iter_mut().zip(twins) {
            edge.exit = if twin.is_some() { Exit::Polygon } else { Exit::Wall };
            (edge.across, edge.twin) = twin.unwrap_or_default();
        }
    }

    /// Makes neighbours of the polygons that share an edge.
    pub fn pair_edges(&mut self) -> Result<(), TileError> {
        let size = (2 * self.edges.len()).next_power_of_two();
        self.table.clear();
        self.table.resize(size, (0, NONE, 0));
        for (polygon, index) in self.polygons.iter().zip(0..) {
            for k in 0..polygon.count {
                let (at, next) = (polygon.edge(k), polygon.edge(polygon.after(k)));
                let (from, to) = (self.edges[at].from, self.edges[next].from);
                let key = u64::from(polygon.layer) << 32 | ends(from, to).min(ends(to, from));
                let mut slot =
                    (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize & (size - 1);
                while self.table[slot].1 != NONE && self.table[slot].0 != key {
                    slot = (slot + 1) & (size - 1);
                }
                let (_, across, twin) = self.table[slot];
                if across == NONE {
                    self.table[slot] = (key, index, k);
                    continue;
                }
                let other = &mut self.edges[self.polygons[across as usize].edge(twin)];
                if other.from == from || other.exit != Exit::Wall {
                    return Err(TileError::overlap(index as usize));
                }
                *other = DraftEdge { exit: Exit::Polygon, across: index, twin: k, ..*other };
                self.edges[at] = DraftEdge { exit: Exit::Polygon, across, twin, ..self.edges[at] };
            }
        }
        Ok(())
    }

    /// The edges of some polygons that are not paired, each with its polygon and layer.
    pub fn unpaired(
        &self,
        polygons: Range<usize>,
    ) -> impl Iterator<Item = (u32, u16, [Vertex; 2])> {
        polygons.flat_map(|index| {
            let polygon = &self.polygons[index];
            ring_edges(&self.edges[polygon.edge_range()])
                .filter(|(edge, _)| edge.exit == Exit::Wall)
                .map(move |(edge, next)| (index as u32, polygon.layer, [edge.from, next.from]))
        })
    }

    /// Builds the tile from polygons whose edges are paired.
    pub fn finish(&mut self, coord: TileCoord, shared: Arc<SharedLayers>) -> Tile {
        let rivals = Rivals::new(&shared.settings, &shared.layers);
        self.finish_within(coord, shared, &rivals, &Work::unlimited())
    }

    /// As [`Self::finish`], but leaves out links between layers if `work` runs out.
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
        let mut edges = Vec::with_capacity(self.edges.len());
        for (polygon, own) in self.polygons.iter().zip(0..) {
            edges.extend(self.edges[polygon.edge_range()].iter().map(|edge| edge.pack(own)));
        }
        let has_many_areas = !self.hidden.is_empty()
            || self.polygons.windows(2).any(|pair| pair[0].area != pair[1].area);
        Tile {
            coord,
            polygons: self.polygons[..].into(),
            edges: edges.into(),
            portals: self.portals[..].into(),
            sides,
            components,
            fans,
            has_many_areas,
            hidden: self.hidden[..].into(),
            whole_corners: self.count_whole_corners(shared.settings.span()),
            level,
            cuts: self.cuts[..].into(),
            shared,
            attachment: Default::default(),
        }
    }

    /// Whether each edge between two polygons has a twin that runs back along it and leads back.
    fn neighbours_agree(&self) -> bool {
        self.polygons.iter().zip(0..).all(|(polygon, own)| {
            let edges = ring_edges(&self.edges[polygon.edge_range()]);
            edges.filter(|(edge, _)| edge.exit == Exit::Polygon).all(|(edge, next)| {
                let twin = self.edges[self.polygons[edge.across as usize].edge(edge.twin)];
                twin.exit == Exit::Polygon && twin.across == own && twin.from == next.from
            })
        })
    }

    /// Collects the axis-aligned edges with no neighbour, which may become portals or cuts.
    fn find_open_edges(&mut self, shared: &SharedLayers) {
        self.borders.clear();
        self.inner.clear();
        for (polygon, index) in self.polygons.iter().zip(0..) {
            for k in (0..polygon.count).filter(|&k| self.edges[polygon.edge(k)].exit == Exit::Wall)
            {
                let [from, to] = [k, polygon.after(k)].map(|k| self.edges[polygon.edge(k)].from);
                let (side, at, start, end) = if from.x == to.x {
                    (if from.z < to.z { Side::PosX } else { Side::NegX }, from.x, from.z, to.z)
                } else if from.z == to.z {
                    (if from.x < to.x { Side::NegZ } else { Side::PosZ }, from.z, from.x, to.x)
                } else {
                    continue;
                };
                let (low, high) = (start.min(end), start.max(end));
                let portal = Portal { low, high, edge: k, polygon: index };
                let facing = OpenEdge { line: AxisLine { side, at }, portal, layer: polygon.layer };
                if at == 0 || at == shared.settings.span() {
                    self.borders.push(facing);
                } else if shared.layers.len() > 1 {
                    self.inner.push(facing);
                }
            }
        }
    }

    fn number_portals(&mut self) -> [u32; 5] {
        self.borders.sort_unstable_by_key(OpenEdge::key);
        self.portals.clear();
        let mut sides = [0; 5];
        for &OpenEdge { line, portal, .. } in &self.borders {
            let edge = &mut self.edges[self.polygons[portal.polygon as usize].edge(portal.edge)];
            edge.exit = Exit::Portal(line.side);
            edge.across = sides[line.side as usize + 1];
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
            (edge.exit, edge.across) = (Exit::Cut, cut.portal);
        }
    }

    /// Numbers the connected components. Those with portals are numbered first, in portal order, so
    /// most edits leave their numbers alone.
    fn number_components(&mut self) -> u32 {
        let mut count = 0;
        let with_portals = self.portals.iter().map(|portal| portal.polygon);
        for seed in with_portals.chain(0..self.polygons.len() as u32) {
            if self.polygons[seed as usize].component != NONE {
                continue;
            }
            self.stack.push(seed);
            while let Some(index) = self.stack.pop() {
                let polygon = &mut self.polygons[index as usize];
                if polygon.component != NONE {
                    continue;
                }
                polygon.component = count;
                for edge in &self.edges[polygon.edge_range()] {
                    match edge.exit {
                        Exit::Polygon => self.stack.push(edge.across),
                        Exit::Cut => {
                            let links = HalfLink::of_portal(&self.cuts, edge.across);
                            self.stack.extend(links.iter().map(|link| link.polygon));
                        }
                        Exit::Wall | Exit::Portal(_) => {}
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
        let mut fans: u16 = 0;
        for start in &self.polygons {
            for k in 0..start.count {
                let leaving = self.edges[start.edge(k)];
                if leaving.exit == Exit::Polygon {
                    continue;
                }
                self.stack.push(start.edge(k) as u32);
                let mut arriving = self.edges[start.edge(start.before(k))];
                while arriving.exit == Exit::Polygon {
                    let polygon = &self.polygons[arriving.across as usize];
                    self.stack.push(polygon.edge(arriving.twin) as u32);
                    arriving = self.edges[polygon.edge(polygon.before(arriving.twin))];
                }
                let after = self.edges[start.edge(start.after(k))].from;
                let bends_right =
                    orient(arriving.from.into(), leaving.from.into(), after.into()) < 0;
                let doubles_back = (arriving.from < leaving.from) != (leaving.from < after)
                    && orient(arriving.from.into(), leaving.from.into(), after.into()) == 0;
                let corner = match [arriving.exit, leaving.exit].map(|exit| exit == Exit::Wall) {
                    [true, true] if !bends_right && !doubles_back => Corner::Never,
                    _ if fans == MAX_FANS => Corner::Unsure,
                    [false, false] => Corner::Open(fans),
                    _ => Corner::Wall(fans),
                };
                for edge in self.stack.drain(..) {
                    self.edges[edge as usize].corner = corner;
                }
                fans += u16::from(corner.fan().is_some());
            }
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
                let DraftEdge { from, corner, .. } = self.edges[polygon.edge(k)];
                if [from.x, from.z].iter().all(|&value| value == 0 || value == span) {
                    let count = &mut counts[2 * usize::from(from.z > 0) + usize::from(from.x > 0)];
                    *count = match corner {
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
        self.exits.extend(self.polygons.iter().map(|polygon| {
            let ways = self.edges[polygon.edge_range()].iter().map(|edge| match edge.exit {
                Exit::Wall => 0,
                Exit::Polygon => 1,
                Exit::Cut | Exit::Portal(_) => 2,
            });
            ways.sum::<u32>()
        }));
        for mut index in 0..self.polygons.len() {
            while self.exits[index] == 1 && !self.polygons[index].pocket {
                self.polygons[index].pocket = true;
                let mut edges = self.edges[self.polygons[index].edge_range()].iter();
                let Some(way) = edges.find(|edge| {
                    edge.exit == Exit::Polygon && !self.polygons[edge.across as usize].pocket
                }) else {
                    break;
                };
                index = way.across as usize;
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
