//! Leaves out of a world the floor that no agent will come to.

use std::collections::BTreeMap;

use glam::DVec3;
use navtile_core::codec::{read_record, write_record};
use navtile_core::{OffMeshLink, Settings, Side, Tile, TileCoord};

use super::summarise::root;
use crate::format::WorldError;
use crate::graph::Lists;
use crate::mesh::Mesh;

/// Which floor a [`WorldWriter`](crate::WorldWriter) keeps. That is the islands which are named
/// here, and all that off-mesh links lead to from them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pruning {
    /// Points on the islands to keep, such as where agents spawn. Each snaps as a path's start does.
    pub keep: Vec<DVec3>,
    /// Islands of at least this area in plan are kept too. Links do not join islands for this.
    pub min_area: Option<f64>,
}

/// Keeps the tiles, encoded, until the last has come.
pub struct Pruner {
    pruning: Pruning,
    settings: Settings,
    records: Vec<(TileCoord, Box<[u8]>)>,
}

/// A union-find forest over the components of all tiles.
#[derive(Default)]
struct Components {
    /// The number of each tile's first component.
    firsts: BTreeMap<TileCoord, usize>,
    parents: Vec<usize>,
    /// In square world units.
    areas: Vec<f64>,
}

impl Components {
    /// Adds a tile, and joins it to its earlier neighbours, which must be in `mesh`.
    fn add(&mut self, tile: &Tile, mesh: &Mesh) {
        let (first, step) = (self.parents.len(), tile.settings().step());
        self.firsts.insert(tile.coord(), first);
        self.parents.extend(first..first + tile.components() as usize);
        self.areas.resize(self.parents.len(), 0.0);
        for polygon in tile.polygons() {
            self.areas[first + polygon.component as usize] +=
                tile.doubled_area(polygon) as f64 * step * step / 2.0;
        }
        for side in [Side::NegX, Side::NegZ] {
            let Some(other) = mesh.tile(tile.coord().neighbour(side)) else { continue };
            tile.link(side, other, |near, far| {
                let ends = [self.number(tile, far.polygon), self.number(other, near.polygon)];
                let [a, b] = ends.map(|component| root(&mut self.parents, component));
                self.parents[a.max(b)] = a.min(b);
            });
        }
    }

    fn number(&self, tile: &Tile, polygon: u32) -> usize {
        self.firsts[&tile.coord()] + tile.component_of(polygon) as usize
    }

    /// The components that a position snaps to. There are several at a pinch.
    fn at(&self, mesh: &Mesh, position: DVec3) -> Vec<usize> {
        let (graph, mut containing) = (mesh.graph.unfiltered(), Vec::new());
        if let Ok(Some(found)) = graph.locate(position) {
            graph.containing_polygons(
                &graph.polygon(found.polygon().index),
                found.point,
                &mut containing,
            );
        }
        containing
            .iter()
            .map(|&index| self.number(graph.polygon(index).tile(), index.number))
            .collect()
    }
}

impl Pruner {
    pub fn new(pruning: &Pruning, settings: &Settings) -> Result<Self, WorldError> {
        if pruning.min_area.is_some_and(|area| !(0.0..f64::INFINITY).contains(&area)) {
            return Err(WorldError::CannotPrune("the least area must be finite and at least 0"));
        }
        let is_in_range = |it: &DVec3| it.y.is_finite() && settings.to_fine([it.x, it.z]).is_ok();
        match pruning.keep.iter().find(|it| !is_in_range(it)) {
            Some(point) => Err(WorldError::NoFloorToKeep(point.to_array())),
            None => Ok(Self { pruning: pruning.clone(), settings: *settings, records: Vec::new() }),
        }
    }

    /// Takes the next tile. Tiles come in ascending order.
    pub fn add(&mut self, tile: &Tile) {
        let mut record = Vec::new();
        write_record(&mut record, tile);
        self.records.push((tile.coord(), record.into()));
    }

    fn tiles(&self) -> impl Iterator<Item = Result<Tile, WorldError>> {
        self.records.iter().map(|(coord, record)| {
            read_record(record, &self.settings, *coord)
                .map_err(|cause| WorldError::DamagedTile { coord: *coord, cause })
        })
    }

    /// Finds the components, and those that each position lies on. It holds a few rows of tiles.
    fn survey(&self, positions: &[DVec3]) -> Result<(Components, Vec<Vec<usize>>), WorldError> {
        let (mut mesh, mut components) = (Mesh::new(&self.settings), Components::default());
        let rows = (mesh.graph.snap_margin() / self.settings.fine_span() as f64) as i32 + 1;
        let row = |it: DVec3| {
            self.settings.to_fine([it.x, it.z]).map_or(0, |it| self.settings.tile_of(it).z)
        };
        let mut waiting = Vec::from_iter((0..positions.len()).map(|it| (row(positions[it]), it)));
        waiting.sort_unstable_by(|a, b| b.cmp(a));
        let (mut found, mut oldest) =
            (vec![Vec::new(); positions.len()], self.records.iter().map(|it| it.0).peekable());
        for tile in self.tiles().map(Some).chain([None]) {
            let tile = tile.transpose()?;
            let next_row = tile.as_ref().map_or(i32::MAX, |it| it.coord().z);
            while let Some((_, position)) = waiting.pop_if(|it| it.0 + rows < next_row) {
                found[position] = components.at(&mesh, positions[position]);
            }
            let Some(tile) = tile else { break };
            while let Some(coord) = oldest.next_if(|it| it.z + 2 * rows < next_row) {
                mesh.remove_tile(coord);
            }
            components.add(&tile, &mesh);
            mesh.insert_tile(tile).expect("the writer has checked it");
        }
        Ok((components, found))
    }

    /// Hands what is left of each tile to `each`, and drops the links that end on pruned floor.
    pub fn finish(
        self,
        links: &mut Vec<OffMeshLink>,
        mut each: impl FnMut(&Tile) -> Result<(), WorldError>,
    ) -> Result<(), WorldError> {
        let Pruning { keep, min_area } = &self.pruning;
        let positions = Vec::from_iter(
            keep.iter().copied().chain(links.iter().flat_map(|it| [it.from, it.to])),
        );
        let (Components { firsts, mut parents, mut areas }, mut found) = self.survey(&positions)?;
        // Parents come first, so one pass leads each component to its island's first.
        for component in 0..parents.len() {
            parents[component] = parents[parents[component]];
            let area = std::mem::take(&mut areas[component]);
            areas[parents[component]] += area;
        }
        found.iter_mut().flatten().for_each(|component| *component = parents[*component]);
        let (points, link_ends) = found.split_at(keep.len());
        if let Some(lost) = points.iter().position(Vec::is_empty) {
            return Err(WorldError::NoFloorToKeep(keep[lost].to_array()));
        }

        let mut ways = Vec::new();
        for (link, [from, to]) in links.iter().zip(link_ends.as_chunks::<2>().0) {
            for (&from, &to) in from.iter().flat_map(|from| to.iter().map(move |to| (from, to))) {
                ways.extend(
                    [(from, to), (to, from)].into_iter().take(1 + usize::from(link.two_way)),
                );
            }
        }
        let ways = Lists::gather(parents.len(), ways.iter().copied());
        let is_large = |&island: &usize| {
            parents[island] == island && min_area.is_some_and(|least| areas[island] >= least)
        };
        let mut open = Vec::from_iter((0..parents.len()).filter(is_large).chain(points.concat()));
        if open.is_empty() {
            return Err(WorldError::AllPruned {
                largest: areas.iter().copied().fold(0.0, f64::max),
            });
        }
        let mut is_kept = vec![false; parents.len()];
        while let Some(island) = open.pop() {
            if !std::mem::replace(&mut is_kept[island], true) {
                open.extend(ways.get(island));
            }
        }

        let stays = |end: &Vec<usize>| end.is_empty() || end.iter().any(|&island| is_kept[island]);
        let mut link_ends = link_ends.chunks(2);
        links.retain(|_| link_ends.next().is_some_and(|ends| ends.iter().all(stays)));
        for tile in self.tiles() {
            let tile = tile?;
            let (coord, first) = (tile.coord(), firsts[&tile.coord()]);
            let is_kept = |component: u32| is_kept[parents[first + component as usize]];
            if (0..tile.components()).all(is_kept) {
                each(&tile)?;
            } else {
                let part = tile.with_components(is_kept);
                each(
                    &part
                        .map_err(|cause| WorldError::DamagedTile { coord, cause: cause.into() })?,
                )?;
            }
        }
        Ok(())
    }
}
