//! Checks an edge of the corner graph against the real mesh. Only an edge that crosses a changed
//! tile needs a ray, and the ray's verdict holds until one of the edge's tiles changes again.

use navtile_core::{Fine, TileCoord};

use super::overlay::Overlay;
use crate::graph::{Containment, CornerGraph, FilteredGraph, Offset, PolygonIndex};

/// The most verdicts that are kept.
const MAX_VERDICTS: usize = 1 << 19;

/// An end of an edge.
#[derive(Clone, Copy)]
pub enum EdgeEnd<'a> {
    Corner(u32),
    /// An end of the path, with the real polygons that hold it.
    Given(Offset, &'a [PolygonIndex]),
}

#[derive(Default)]
pub struct Clearance {
    /// The changed tiles that have blocked an edge, and are not active.
    pub wanted: Vec<TileCoord>,
    polygons: Vec<PolygonIndex>,
    fan: Vec<PolygonIndex>,
}

/// When any tile last changed that the segment touches.
#[inline]
fn last_change(graph: &CornerGraph, overlay: &Overlay, from: Offset, to: Offset) -> u32 {
    let (per_sub_step, [width, depth]) =
        (1.0 / graph.baked.settings.fine_span() as f64, graph.grid.size);
    let (low, high) = if from.1 <= to.1 { (from, to) } else { (to, from) };
    let [x0, z0, x1, z1] = [low.0, low.1, high.0, high.1].map(|it| f64::from(it) * per_sub_step);
    let (margin, slope) = (4.0 * per_sub_step, (x1 - x0) / (z1 - z0).max(1e-9));
    let tile = |at: f64, count: i32| (at as i32).clamp(0, count - 1) as usize;
    let mut latest = 0;
    for row in tile(z0 - margin, depth)..=tile(z1 + margin, depth) {
        let [enter, leave] = [row as f64 - margin, row as f64 + 1.0 + margin];
        let a = if enter <= z0 { x0 } else { x0 + slope * (enter.min(z1) - z0) };
        let b = if leave >= z1 { x1 } else { x0 + slope * (leave.max(z0) - z0) };
        let cells = &overlay.cells[row * width as usize..]
            [tile(a.min(b) - margin, width)..=tile(a.max(b) + margin, width)];
        latest = cells.iter().fold(latest, |latest, cell| latest.max(cell.changed_at));
    }
    latest
}

/// Lists the allowed real polygons that hold a corner.
pub fn real_polygons(
    graph: &CornerGraph,
    overlay: &Overlay,
    real: FilteredGraph,
    corner: u32,
    found: &mut Vec<PolygonIndex>,
) {
    let point = graph.origin + overlay.corner(graph, corner).point.fine();
    let baked = graph
        .polygons
        .get(corner as usize)
        .copied()
        .unwrap_or_else(|| overlay.added[corner as usize - graph.corners.len()].polygon);
    let height = graph.baked.polygon(baked).height(point);
    let climb = real.settings.height_to_fine(real.settings.agent().climb);
    found.clear();
    real.tiles.for_each_in(real.tiles_meeting(point, point), |_, loaded| {
        let holding =
            real.polygons(loaded).filter(|it| it.containment(point) != Containment::Outside);
        found.extend(
            holding
                .filter(|it| real.allows(it) && (it.height(point) - height).abs() <= climb)
                .map(|it| it.index),
        );
    });
}

impl Clearance {
    /// Whether an edge is clear in the world where only the active tiles have changed, as far as the
    /// search can tell. If another tile blocks it, that is [wanted](Self::wanted).
    #[inline]
    pub fn is_clear(
        &mut self,
        graph: &CornerGraph,
        overlay: &mut Overlay,
        real: FilteredGraph,
        from: EdgeEnd,
        to: u32,
    ) -> bool {
        let start = match from {
            EdgeEnd::Corner(corner) => overlay.corner(graph, corner).point,
            EdgeEnd::Given(point, _) => point,
        };
        let end = overlay.corner(graph, to).point;
        let changed_at = last_change(graph, overlay, start, end);
        if changed_at == 0 {
            return true;
        }
        let ends = [start, end].map(|it| graph.origin + it.fine());
        let from = match from {
            EdgeEnd::Given(_, polygons) => {
                return Self::cast(&mut self.wanted, graph, overlay, real, polygons, ends)
                    .unwrap_or(true);
            }
            EdgeEnd::Corner(from) => from,
        };
        let key = [from.min(to), from.max(to)];
        if let Some(&(_, is_clear)) = overlay.verdicts.get(&key).filter(|it| it.0 >= changed_at) {
            return is_clear;
        }
        real_polygons(graph, overlay, real, from, &mut self.polygons);
        let Some(is_clear) =
            Self::cast(&mut self.wanted, graph, overlay, real, &self.polygons, ends)
        else {
            return true;
        };
        if overlay.verdicts.len() == MAX_VERDICTS {
            overlay.verdicts.clear();
        }
        overlay.verdicts.insert(key, (overlay.clock, is_clear));
        is_clear
    }

    /// Tells whether a ray is clear, or gives nothing if a tile that is not active may have stopped it.
    pub fn cast(
        wanted: &mut Vec<TileCoord>,
        graph: &CornerGraph,
        overlay: &Overlay,
        real: FilteredGraph,
        starts: &[PolygonIndex],
        ends: [Fine; 2],
    ) -> Option<bool> {
        let hit = match starts {
            [] => ends[0],
            _ => match real.cast(real.ray_start(starts, ends), ends, &mut ()) {
                (_, None) => return Some(true),
                (polygon, Some(wall)) => polygon.point_on_edge(wall.edge, wall.along),
            },
        };
        let count = wanted.len();
        wanted.extend(TileCoord::between(real.tiles_within(hit, 2.0)).filter(|&coord| {
            graph
                .grid
                .cell(coord)
                .map(|cell| overlay.cells[cell])
                .is_some_and(|cell| cell.is_changed && !cell.is_active)
        }));
        (wanted.len() == count).then_some(false)
    }

    /// Whether a change has made a pinch of a corner. Its edges may then be clear one by one, though
    /// no path passes from one to the other.
    #[inline]
    pub fn is_pinched(
        &mut self,
        graph: &CornerGraph,
        overlay: &mut Overlay,
        real: FilteredGraph,
        corner: u32,
    ) -> bool {
        let point = overlay.corner(graph, corner).point;
        let changed_at = last_change(graph, overlay, point, point);
        if changed_at == 0 {
            return false;
        }
        if let Some(&(_, is_pinched)) =
            overlay.verdicts.get(&[corner; 2]).filter(|it| it.0 >= changed_at)
        {
            return is_pinched;
        }
        real_polygons(graph, overlay, real, corner, &mut self.polygons);
        let is_pinched = self.polygons.first().is_some_and(|&first| {
            real.fan(&real.polygon(first), graph.origin + point.fine(), &mut self.fan);
            self.fan.len() < self.polygons.len()
        });
        overlay.verdicts.insert([corner; 2], (overlay.clock, is_pinched));
        is_pinched
    }
}
