//! What a level holds besides triangles: patches of other ground, and off-mesh links.

use navtile::{Area, DVec2, OffMeshLink};

use crate::plan::{bounds, distance};

/// A convex polygon that gives an area to the floor of every storey under it.
#[derive(Clone)]
pub struct Patch {
    pub ring: Vec<DVec2>,
    pub area: Area,
    bounds: [DVec2; 2],
}

impl Patch {
    pub fn new(ring: impl IntoIterator<Item = DVec2>, area: Area) -> Self {
        let ring = Vec::from_iter(ring);
        Self { bounds: bounds(ring.iter().copied()), ring, area }
    }

    /// The rectangle between two opposite corners.
    pub fn rectangle(a: DVec2, b: DVec2, area: Area) -> Self {
        Self::new([a, DVec2::new(a.x, b.y), b, DVec2::new(b.x, a.y)], area)
    }

    /// Whether the box round it meets another.
    pub fn meets(&self, low: DVec2, high: DVec2) -> bool {
        self.bounds[0].cmple(high).all() && self.bounds[1].cmpge(low).all()
    }
}

/// The share of its length that a cheap link costs.
pub const CHEAP_LINK_COST: f64 = 0.25;

/// An off-mesh link whose ends are at one height.
#[derive(Clone, Copy)]
pub struct Link {
    pub from: [f64; 3],
    pub to: [f64; 3],
    pub two_way: bool,
    pub is_cheap: bool,
    /// Whether navtile has it in the world file, or adds it to the loaded mesh. Detour can only
    /// bake its connections.
    pub is_baked: bool,
}

impl Link {
    /// What taking it costs, in metres.
    pub fn cost(&self) -> f64 {
        distance(self.from, self.to) * if self.is_cheap { CHEAP_LINK_COST } else { 1.0 }
    }

    pub fn for_navtile(&self) -> OffMeshLink {
        let cost = self.is_cheap.then(|| self.cost());
        OffMeshLink { two_way: self.two_way, cost, ..OffMeshLink::new(self.from, self.to) }
    }
}
