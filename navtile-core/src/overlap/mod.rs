//! Unites the layers of a tile where they overlap within the agent's climb, so that the upper one
//! is the floor.
//!
//! Every tile that is built or read comes through here. Layers are linked only along the axes, so
//! floor changes hands in whole *cells*, the squares of the lattice. In each cell, the upper layer
//! takes over the floor of those just beneath it (`owners`). Where the upper floor ends, the two
//! then meet in a cut. No layer's heights change, and a tile with no overlap (`detect`) is left as
//! it is.

mod detect;
mod owners;

use crate::geometry::ring_edges;
use crate::tile::work::Work;
use crate::{Area, Exit, Fine, Heights, Overlay, Point, Role, Tile, TileBuilder, TileError};

/// Rounding can push a wall into a cell of another layer, which takes another round to settle. The
/// last round confines every layer to its own cells, so it leaves no overlap.
const ROUNDS: usize = 4;

/// Floors are divided in a window that is this many steps wider on each side than the tile, so that
/// their outlines are closed.
const MARGIN: i32 = 2;

/// An edge of the outline of an area, which lies to its left.
#[derive(Clone, Copy)]
struct FloorEdge {
    area: Area,
    from: Point,
    to: Point,
}

/// The polygons of all the layers that have the same heights.
struct Floor<'a> {
    heights: &'a Heights,
    /// Indices into the tile's polygons.
    polygons: Vec<u32>,
}

/// Gives `tile` with no two layers that overlap within the climb.
pub(crate) fn unite_layers(
    mut tile: Tile,
    builder: &mut TileBuilder,
    work: &Work,
) -> Result<Tile, TileError> {
    // Only carving makes paints overlap, and what was carved had been united.
    if tile.has_overlapping_paints() {
        return Ok(tile);
    }
    for round in 1..=ROUNDS {
        let mut overlapping = detect::overlapping_layers(&tile, work);
        work.check()?;
        if !overlapping.contains(&true) {
            break;
        }
        let is_last = round == ROUNDS;
        if is_last {
            overlapping.fill(true);
        }
        builder.begin(tile.settings(), tile.coord());
        let (mut floors, mut first) = (Vec::<Floor>::new(), 0);
        for (index, layer) in tile.layers().iter().enumerate() {
            let (heights, polygons) = (layer.heights(), tile.layer_polygons(index));
            let numbers = first..first + polygons.len() as u32;
            first = numbers.end;
            if !overlapping[index] {
                builder.add_layer(heights.clone());
                for polygon in polygons {
                    builder.add_polygon(polygon.area, &Vec::from_iter(tile.vertices(polygon)));
                }
            } else if let Some(same) = floors.iter_mut().find(|floor| floor.heights == heights) {
                same.polygons.extend(numbers);
            } else if !polygons.is_empty() {
                floors.push(Floor { heights, polygons: numbers.collect() });
            }
        }
        add_united(&tile, &floors, is_last, builder, work)?;
        tile = builder.finish_as_given(work)?;
    }
    Ok(tile)
}

/// Adds a layer for each floor, with what it keeps of its own and what it takes from the others.
fn add_united(
    tile: &Tile,
    floors: &[Floor],
    confine: bool,
    builder: &mut TileBuilder,
    work: &Work,
) -> Result<(), TileError> {
    let (mut overlay, span) = (Overlay::default(), i32::from(tile.settings().span()));
    // Each cell of each floor has the heights of its corners found, and is then sorted.
    work.spend(
        6 * Work::HEIGHT
            * floors.iter().map(|floor| owners::cell_count(tile, floor)).sum::<usize>(),
    );
    work.check()?;
    let owners = owners::share_cells(tile, floors);
    let mut shares = vec![Vec::new(); floors.len()];
    for (index, (floor, cells)) in floors.iter().zip(&owners).enumerate() {
        let outline = outline(tile, floor);
        for owner in cells.distinct() {
            let border = cells.border(owner, true);
            work.spend(2 * Work::HEIGHT * owners::cell_count(tile, floor));
            spend_on_overlay(outline.len() + border.len(), work)?;
            let part = part_of(&outline, border, span, &mut overlay);
            let share = &mut shares[usize::from(owner)];
            share.extend(part.iter().map(|&edge| (Role::Floor(edge.area), edge)));
            if usize::from(owner) == index {
                // The upper floor's areas hide those of the floors that it takes over.
                share.extend(part.iter().map(|&edge| (Role::Paint(edge.area), edge)));
            }
        }
    }
    for (index, share) in shares.iter().enumerate() {
        spend_on_overlay(share.len(), work)?;
        overlay.begin(span);
        for &(role, edge) in share {
            overlay.add_edge(role, edge.from.into(), edge.to.into());
        }
        if confine {
            block_all_but(&mut overlay, span, owners[index].border(index as u16, false), 0);
        }
        builder.add_outline(floors[index].heights.clone(), overlay.resolve());
    }
    Ok(())
}

/// Pays for an overlay of so many edges, which may have to try a good share of their pairs.
fn spend_on_overlay(edges: usize, work: &Work) -> Result<(), TileError> {
    work.spend(edges.saturating_mul(256 + edges / 8));
    work.check()
}

/// The edges of a floor, without those that lie inside one area of one layer.
fn outline(tile: &Tile, floor: &Floor) -> Vec<FloorEdge> {
    let mut edges = Vec::new();
    for &number in &floor.polygons {
        let polygon = &tile.polygons()[number as usize];
        for (edge, next) in ring_edges(tile.edges(polygon)) {
            let is_inside = edge.exit() == Exit::Polygon
                && tile.polygons()[edge.across(number).0 as usize].area == polygon.area;
            if !is_inside {
                let (from, to) = (edge.from.into(), next.from.into());
                edges.push(FloorEdge { area: polygon.area, from, to });
            }
        }
    }
    edges
}

/// The part of a floor that lies within the `border` of one owner, rounded to the lattice.
fn part_of(
    outline: &[FloorEdge],
    border: Vec<[Point; 2]>,
    span: i32,
    overlay: &mut Overlay,
) -> Vec<FloorEdge> {
    overlay.begin(span + 2 * MARGIN);
    for edge in outline {
        let [from, to] = [edge.from, edge.to].map(|end| shifted(end, MARGIN).into());
        overlay.add_edge(Role::Floor(edge.area), from, to);
    }
    block_all_but(overlay, span, border, MARGIN);
    let sides = overlay.resolve().boundaries.iter().flat_map(|boundary| {
        let [from, to] = [boundary.from, boundary.to].map(|end| shifted(end, -MARGIN));
        let left = boundary.left.map(|area| FloorEdge { area, from, to });
        [left, boundary.right.map(|area| FloorEdge { area, from: to, to: from })]
    });
    sides.flatten().collect()
}

/// Blocks all of a window that has `margin` steps round the tile, except what `border` encloses.
fn block_all_but(overlay: &mut Overlay, span: i32, border: Vec<[Point; 2]>, margin: i32) {
    let (low, high) = (-1, span + 2 * margin + 1);
    let all = [(low, low), (high, low), (high, high), (low, high)];
    overlay.add_ring(Role::Block, &all.map(|(x, z)| Fine::from(Point::new(x, z))));
    for edge in border {
        let [from, to] = edge.map(|end| shifted(end, margin).into());
        overlay.add_edge(Role::Block, to, from);
    }
}

fn shifted(point: Point, steps: i32) -> Point {
    Point::new(point.x + steps, point.z + steps)
}

/// A layer's fine heights at the four corners of a cell.
#[derive(Clone, Copy)]
struct CellHeights([i64; 4]);

impl CellHeights {
    fn new(heights: &Heights, cell: Point) -> Self {
        let corners = [(0, 0), (1, 0), (0, 1), (1, 1)];
        Self(corners.map(|(x, z)| heights.at(Point::new(cell.x + x, cell.z + z).into())))
    }

    /// Whether the two come within `climb` of each other anywhere in the cell.
    fn is_near(self, other: Self, climb: i64) -> bool {
        come_within(self.0.into_iter().zip(other.0).map(|(own, other)| own - other), climb)
    }
}

/// Whether two floors come within `climb` somewhere on a patch, from how far one is above the other
/// at each of its corners.
fn come_within(mut rises: impl Iterator<Item = i64> + Clone, climb: i64) -> bool {
    rises.clone().any(|rise| rise <= climb) && rises.any(|rise| rise >= -climb)
}
