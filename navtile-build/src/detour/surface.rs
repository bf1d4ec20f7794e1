//! Cuts the polygons into facets, which are joined exactly where Detour joins the polygons.

use navtile_core::geometry::cross;
use navtile_core::{Area, DVec3};

use super::floor::Floor;
use super::lattice::Lattice;
use super::portals::{EdgeId, Link};
use super::tile::DetourTile;
use crate::outlines::Segment;
use crate::walkable::surface::{Facet, FacetSide, WeldedMesh};

/// The two sides that have the same seam are joined.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Seam {
    /// From a polygon's first vertex to another.
    Diagonal { floor: usize, vertex: usize },
    /// Between two polygons of a tile. It is named by the lesser of their edges.
    Inner(EdgeId),
    /// The link with this index.
    Link(usize),
}

struct Builder<'a> {
    lattice: &'a Lattice,
    surface: WeldedMesh,
    /// Each seam with the index of one of its sides.
    seams: Vec<(Seam, u32)>,
}

/// Gives the facets, and the index of each one's polygon. `areas` has the area of each polygon.
pub(super) fn join(
    tiles: &[DetourTile],
    floors: &[Floor],
    areas: &[Area],
    links: &[Link],
    lattice: &Lattice,
) -> (WeldedMesh, Vec<usize>) {
    // A wall's heights are only those of its ends, so walls count as level from further apart.
    let agent = lattice.settings.agent();
    let climb = lattice.settings.height_to_fine(agent.climb + agent.height);
    let surface = WeldedMesh { facets: Vec::new(), sides: Vec::new(), joins: Vec::new(), climb };
    let (mut builder, mut owners) = (Builder { lattice, surface, seams: Vec::new() }, Vec::new());
    let linked = links.iter().enumerate().flat_map(|(index, it)| it.edges.map(|id| (id, index)));
    let mut linked = Vec::from_iter(linked);
    linked.sort_unstable();

    for (index, floor) in floors.iter().enumerate() {
        let first_of_tile = floors.partition_point(|other| other.tile < floor.tile);
        let add_edge = |builder: &mut Builder, edge: usize| {
            let id = EdgeId { floor: index, edge };
            if let Some((polygon, edge)) = tiles[floor.tile].twin(index - first_of_tile, edge) {
                let twin = EdgeId { floor: first_of_tile + polygon, edge };
                return builder.add_side(floor.ends(id.edge), Some(Seam::Inner(id.min(twin))));
            }
            let own = linked[linked.partition_point(|it| it.0 < id)..].iter();
            let own = own.take_while(|it| it.0 == id).map(|it| it.1);
            builder.add_border(floor.ends(edge), own.collect(), links);
        };
        let (ring, last) = (&floor.ring, floor.ring.len() - 1);
        let diagonal = |vertex| Some(Seam::Diagonal { floor: index, vertex });
        for k in 1..last {
            match k {
                1 => add_edge(&mut builder, 0),
                _ => builder.add_side([ring[0], ring[k]], diagonal(k)),
            }
            add_edge(&mut builder, k);
            if k + 1 == last {
                add_edge(&mut builder, last);
            } else {
                builder.add_side([ring[k + 1], ring[0]], diagonal(k + 1));
            }
            builder.add_facet([ring[0], ring[k], ring[k + 1]], areas[index]);
            owners.push(index);
        }
    }
    (builder.finish(), owners)
}

impl Builder<'_> {
    /// Adds the facet whose sides have just been added. One that is flat or folded over is kept,
    /// since ways may lead through it, and its sides cancel those of its neighbours.
    fn add_facet(&mut self, corners: [DVec3; 3], area: Area) {
        let mut corners = corners.map(|at| self.lattice.to_fine(at));
        if cross(corners[1].0 - corners[0].0, corners[2].0 - corners[0].0) < 0 {
            corners.swap(1, 2);
        }
        self.surface.facets.push(Facet { corners, area });
    }

    /// Adds a side that runs clockwise, as Detour's do.
    fn add_side(&mut self, ends: [DVec3; 2], seam: Option<Seam>) {
        let [(to, to_height), (from, from_height)] = ends.map(|at| self.lattice.to_fine(at));
        if from != to {
            let WeldedMesh { facets, sides, .. } = &mut self.surface;
            self.seams.extend(seam.map(|seam| (seam, sides.len() as u32)));
            let (line, heights) = (Segment::new(from, to), [from_height, to_height]);
            sides.push(FacetSide { facet: facets.len() as u32, line, heights });
        }
    }

    /// Adds an edge as the stretches of its `own` links, and as walls between them.
    fn add_border(&mut self, [from, to]: [DVec3; 2], own: Vec<usize>, links: &[Link]) {
        let stretch = |index: usize| {
            let Link { along, range, .. } = links[index];
            let [a, b] = range.map(|at| (at - from[along]) / (to[along] - from[along]));
            ([a.min(b), a.max(b)], index)
        };
        let mut stretches = Vec::from_iter(own.into_iter().map(stretch));
        stretches.sort_by(|a, b| a.0[0].total_cmp(&b.0[0]));
        let mut reached = from;
        for (shares, index) in stretches {
            let ends = shares.map(|share| from.lerp(to, share));
            self.add_side([reached, ends[0]], None);
            self.add_side(ends, Some(Seam::Link(index)));
            reached = ends[1];
        }
        self.add_side([reached, to], None);
    }

    fn finish(mut self) -> WeldedMesh {
        self.seams.sort_unstable();
        for seam in self.seams.chunk_by(|a, b| a.0 == b.0) {
            if let [(_, a), (_, b)] = *seam {
                self.surface.joins.extend([[a, b], [b, a]]);
            }
        }
        self.surface.joins.sort_unstable();
        self.surface
    }
}
