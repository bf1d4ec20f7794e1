//! Gets an agent out from under an obstacle or an excluded area.
//!
//! The agent may cross only what has landed on it. So the way out is sought on a scratch copy of
//! the tiles round it, from which those obstacles alone are missing.

use std::sync::Arc;

use glam::DVec3;
use navtile_core::{Carver, Exit, Fine, Footprint, LiveTile, TileCoord};

use crate::error::MeshError;
use crate::graph::{Extent, FilteredGraph, PolygonView, SnapFailure, TileGraph};
use crate::spatial::{Flood, Location};

/// The scratch copy. Tiles are added as the search reaches them.
struct Surroundings<'a> {
    real: &'a TileGraph,
    copy: TileGraph,
    agent: Fine,
    carver: Carver,
}

impl Surroundings<'_> {
    fn load(&mut self, coord: TileCoord) {
        let (Some(loaded), None) = (self.real.tiles.get(coord), self.copy.tiles.get(coord)) else {
            return;
        };
        let (base, obstacles) = (loaded.base(), loaded.obstacles());
        let covers =
            |footprint: &Footprint| footprint.paint().is_none() && footprint.contains(self.agent);
        if !obstacles.iter().any(|it| covers(&it.footprint)) {
            return self.copy.insert(Arc::clone(&loaded.tile), None);
        }
        // An agent that is only within an obstacle's margin must stay on its side of the true shape.
        let settings = &self.real.settings;
        let cores = obstacles.iter().filter(|it| covers(&it.footprint));
        let cores = cores.filter_map(|it| Footprint::inflated(settings, &it.given, 0.0).ok());
        let cores =
            Vec::from_iter(cores.filter(|core| !covers(core) && core.touches(settings, coord)));
        let kept = obstacles.iter().map(|it| &it.footprint).filter(|it| !covers(it));
        let tile = self.carver.carve(base, kept.chain(&cores), &mut LiveTile::default());
        self.copy.insert(Arc::new(tile), None);
    }
}

/// Puts an agent on the mesh: where it stands, or else on the nearest open floor that it could
/// have walked to. `was_on_mesh` tells that `position` was a point of the floor until now.
pub fn place_agent(
    graph: FilteredGraph,
    flood: &mut Flood,
    position: DVec3,
    was_on_mesh: bool,
) -> Result<Option<Location>, MeshError> {
    let point = graph.plan(position)?;
    let nearby = graph.tiles_within(point, graph.snap_margin());
    let found = match graph.graph.unfiltered().snap(position)? {
        Err(SnapFailure::Unloaded) => return Ok(None),
        found => found.ok(),
    };
    let is_underfoot =
        |at: &Location| at.point == point && graph.is_same_storey(at.position(), position);
    let found =
        found.filter(|at| is_underfoot(at) || !(was_on_mesh || graph.has_obstacles_in(nearby)));
    match found.and_then(|at| graph.refresh(&at)) {
        Some(open) => return Ok(Some(open)),
        None if found.is_none() && !was_on_mesh && !graph.has_obstacles_in(nearby) => {
            return Ok(None);
        }
        None => {}
    }

    let copy = TileGraph::new(&graph.settings, Extent::of([]));
    let mut around = Surroundings { real: &graph, copy, agent: point, carver: Carver::default() };
    TileCoord::between(nearby).for_each(|coord| around.load(coord));
    let Some(footing) = around.copy.unfiltered().locate(position)? else { return Ok(None) };
    // The floor that it stood on may have been baked away, and what is left be another storey.
    if was_on_mesh
        && (footing.position().y - position.y).abs() > graph.settings.agent().height / 2.0
    {
        return Ok(None);
    }

    flood.begin(&[footing.polygon().index]);
    let (mut best, mut least) = (None, f64::INFINITY);
    while let Some((reached, index)) = flood.next_within(least) {
        let tile = Arc::clone(&around.copy.loaded(index.coord).tile);
        for edge in tile.edges(&tile.polygons()[index.number as usize]) {
            if let Exit::Portal(side) = edge.exit() {
                around.load(index.coord.neighbour(side));
            }
        }
        let copy = around.copy.filtered(graph.filter);
        let polygon = copy.polygon(index);
        for exit in exits(graph, &polygon, footing.point) {
            let distance = exit.point.distance(footing.point).max(reached);
            if distance < least {
                (best, least) = (Some(exit), distance);
            }
        }
        for opening in polygon.neighbours() {
            let beyond = copy.polygon(opening.beyond);
            // It may leave a shut door that it stands in, but not enter one.
            if copy.allows(&beyond) || (!copy.allows(&polygon) && beyond.area() == polygon.area()) {
                flood
                    .offer(polygon.offset_to(opening.ends, footing.point).length(), opening.beyond);
            }
        }
    }
    Ok(best)
}

/// The points where the real open floor comes closest to `point`, as far as they lie on one
/// polygon of the scratch copy. The two were rounded apart, so they may differ by half a step.
fn exits(
    graph: FilteredGraph,
    copied: &PolygonView,
    point: Fine,
) -> impl Iterator<Item = Location> {
    let [low, high] = copied.stored.bounds;
    graph.polygons(graph.graph.loaded(copied.index.coord)).filter_map(move |polygon| {
        let [from, to] = polygon.stored.bounds;
        let meets = from.x <= high.x && from.z <= high.z && to.x >= low.x && to.z >= low.z;
        let is_candidate =
            meets && polygon.stored.layer == copied.stored.layer && graph.allows(&polygon);
        let near = is_candidate.then(|| polygon.closest(point))?;
        (copied.closest(near).distance(near) < 0.75 * Fine::PER_STEP as f64)
            .then(|| graph.location(&polygon, near))
    })
}
