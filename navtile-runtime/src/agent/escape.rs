//! Gets an agent out from under an obstacle, a shut door or an excluded area.
//!
//! The agent may cross only what has landed on it. So the way out is sought on a scratch copy of
//! the tiles round it, from which those obstacles alone are missing. There, a door that stops the
//! agent is an obstacle, and any other is left out.

use std::sync::Arc;

use glam::DVec3;
use navtile_core::{Carver, Exit, Fine, Footprint, LiveTile, TileCoord};

use crate::error::MeshError;
use crate::graph::{Extent, FilteredGraph, Placed, PolygonView, SnapFailure, TileGraph};
use crate::spatial::{Flood, Location, Order};

/// Carving rounds outlines, so a point of the floor may lie this many sub-steps inside one.
const ROUNDING: f64 = 0.75 * Fine::PER_STEP as f64;

/// How many sub-steps round the agent, in x and z, an obstacle must cover to be left out of the copy.
#[derive(Clone, Copy)]
struct Depth {
    /// For its outline with the agent's radius added.
    margin: i64,
    /// For its true shape.
    core: i64,
}

/// An agent that leans on an old wall may be just inside its outline, and that wall must stay. So
/// obstacles that barely cover the agent are left out only if it has no floor otherwise. Rounding
/// can also take its floor for an obstacle that is only near it, which the last attempt allows for.
const ATTEMPTS: [Depth; 4] = [
    Depth { margin: Fine::PER_STEP / 2, core: Fine::PER_STEP },
    Depth { margin: 0, core: Fine::PER_STEP },
    Depth { margin: 0, core: 0 },
    Depth { margin: -2 * Fine::PER_STEP, core: -2 * Fine::PER_STEP },
];

/// The scratch copy. Tiles are added as the search reaches them.
struct Surroundings<'a> {
    real: FilteredGraph<'a>,
    copy: TileGraph,
    agent: Fine,
    /// With none, every obstacle is left out, and only paint stays.
    depth: Option<Depth>,
    /// The true shapes that were left out though the agent only touches them.
    touched: Vec<Footprint>,
    carver: Carver,
}

impl<'a> Surroundings<'a> {
    fn new(real: FilteredGraph<'a>, agent: Fine, depth: Option<Depth>) -> Self {
        let copy = TileGraph::new(&real.settings, Extent::of([]));
        let mut around =
            Self { real, copy, agent, depth, touched: Vec::new(), carver: Carver::default() };
        let nearby = real.tiles_within(agent, real.snap_margin());
        TileCoord::between(nearby).for_each(|coord| around.load(coord));
        around
    }

    /// Copies the tiles round an agent, and finds it on them.
    fn of(
        graph: FilteredGraph<'a>,
        position: DVec3,
    ) -> Result<Option<(Self, Location)>, MeshError> {
        let agent = graph.plan(position)?;
        let is_underfoot = |at: &Location| {
            at.point.distance(agent) <= ROUNDING && graph.is_same_storey(at.position(), position)
        };
        // Paint is rounded once in the mesh, and once more in the copy.
        let across = graph.settings.length_to_world(2.0 * ROUNDING);
        let open_near = |around: &Self, at: &Location| {
            around.copy.filtered(graph.filter).same_storey_near(at, across)
        };
        for depth in ATTEMPTS {
            let around = Self::new(graph, agent, Some(depth));
            let footing = around.copy.unfiltered().locate(position)?;
            let Some(footing) = footing.filter(|at| depth.margin <= 0 || is_underfoot(at)) else {
                continue;
            };
            if let Some(open) = open_near(&around, &footing) {
                return Ok(Some((around, open)));
            }
            // An agent that only leans on excluded paint must not be squeezed into it, and so through.
            let bare = Self::new(graph, agent, None);
            let unsqueezed = bare.copy.unfiltered().locate(position)?;
            if unsqueezed.is_some_and(|at| open_near(&bare, &at).is_none()) {
                return Ok(Some((around, footing)));
            }
        }
        Ok(None)
    }

    /// Whether the straight way to `exit` leads through an obstacle that the agent only touches.
    fn cuts_through(&self, exit: Fine) -> bool {
        let way = exit - self.agent;
        let count = 1 + way.x.abs().max(way.z.abs()) / Fine::PER_STEP;
        let sample = |k: i64| self.agent + Fine::new(way.x * k / count, way.z * k / count);
        let is_cut = |core| (1..count).any(|k| is_deep_in(core, sample(k), Fine::PER_STEP));
        self.touched.iter().any(is_cut)
    }

    fn load(&mut self, coord: TileCoord) {
        let (Some(loaded), None) = (self.real.graph.tiles.get(coord), self.copy.tiles.get(coord))
        else {
            return;
        };
        let (base, obstacles) = (loaded.base(), loaded.obstacles());
        let (agent, real) = (self.agent, self.real);
        let is_barring =
            |it: &&Arc<Placed>| it.door.is_some_and(|id| !real.doors.admits(id, real.filter));
        let doors = Vec::from_iter(obstacles.iter().filter(is_barring).map(|it| Placed {
            footprint: it.footprint.clone().with_door(false),
            given: it.given.clone(),
            door: None,
            true_shape: Default::default(),
        }));
        let others = obstacles.iter().map(|it| &**it).filter(|it| !it.is_door());
        let obstacles = Vec::from_iter(others.chain(&doors));
        let covers_by = |footprint: &Footprint, depth: Option<i64>| {
            footprint.blocks() && depth.is_none_or(|it| is_deep_in(footprint, agent, it))
        };
        let covers = |footprint: &Footprint| covers_by(footprint, self.depth.map(|it| it.margin));
        if doors.is_empty() && !obstacles.iter().any(|it| covers(&it.footprint)) {
            return self.copy.insert(Arc::clone(&loaded.tile), None);
        }
        // An agent that is only within an obstacle's margin must stay on its side of the true shape.
        let settings = &self.real.settings;
        let cores = obstacles.iter().filter(|it| covers(&it.footprint));
        let cores = cores.filter_map(|it| Footprint::inflated(settings, &it.given, 0.0).ok());
        let (left_out, cores): (Vec<_>, Vec<_>) = cores
            .filter(|core| core.touches(settings, coord))
            .partition(|core| covers_by(core, self.depth.map(|it| it.core)));
        self.touched
            .extend(left_out.into_iter().filter(|it| !is_deep_in(it, agent, Fine::PER_STEP)));
        let kept = obstacles.iter().map(|it| &it.footprint).filter(|it| !covers(it));
        let tile = self.carver.carve(base, kept.chain(&cores), &mut LiveTile::default());
        self.copy.insert(Arc::new(tile), None);
    }
}

/// Whether a footprint contains a point, and those that are `depth` sub-steps from it in x and z.
/// With a negative `depth`, any one of them is enough.
fn is_deep_in(footprint: &Footprint, point: Fine, depth: i64) -> bool {
    let probes = [[0, 0], [-1, -1], [-1, 1], [1, -1], [1, 1]];
    let contains = |[x, z]: [i64; 2]| footprint.contains(point + Fine::new(x * depth, z * depth));
    if depth < 0 { probes.into_iter().any(contains) } else { probes.into_iter().all(contains) }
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
        Err(SnapFailure::Unloaded) if !was_on_mesh => return Ok(None),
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

    let Some((mut around, footing)) = Surroundings::of(graph, position)? else { return Ok(None) };
    // The floor that it stood on may have been baked away, and what is left be another storey.
    if was_on_mesh
        && (footing.position().y - position.y).abs() > graph.settings.agent().height / 2.0
    {
        return Ok(None);
    }

    flood.begin(Order::NearestFirst, &[footing.polygon().index]);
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
            if distance < least && !around.cuts_through(exit.point) {
                (best, least) = (Some(exit), distance);
            }
        }
        for opening in polygon.neighbours() {
            let beyond = copy.polygon(opening.beyond);
            // It may leave an excluded area that it stands in, but not enter one.
            let is_in = |area| tile.areas_of(polygon.stored).any(|own| own == area);
            let mut areas = beyond.loaded.tile.areas_of(beyond.stored);
            if areas.all(|area| graph.filter.allows(area) || is_in(area)) {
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
        (copied.closest(near).distance(near) < ROUNDING).then(|| graph.location(&polygon, near))
    })
}
