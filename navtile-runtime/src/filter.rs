//! Which ground an agent may walk on, and what that costs.

use std::sync::Arc;

use navtile_core::{Area, AreaSet, Polygon, Tile};

use crate::error::MeshError;

/// The areas that an agent may enter, and the cost of each. The default allows all, at a cost of
/// one for each world unit. It is cheap to clone.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filter {
    excluded: AreaSet,
    costs: Option<Arc<[f64; 256]>>,
}

impl Filter {
    /// A filter that allows every area.
    pub fn new() -> Self {
        Self::default()
    }

    /// A filter that allows every area, for callers that only borrow one.
    pub(crate) fn everything() -> &'static Self {
        static EVERYTHING: Filter = Filter { excluded: AreaSet::EMPTY, costs: None };
        &EVERYTHING
    }

    /// Makes an area a wall, even under another paint, and shuts the off-mesh links that have it.
    pub fn excluding(mut self, area: Area) -> Self {
        self.excluded.insert(area);
        self
    }

    /// Allows an area again.
    pub fn including(mut self, area: Area) -> Self {
        self.excluded.remove(area);
        self
    }

    /// Sets what a world unit of an area costs, from 0 to 1e12. It also multiplies the cost of the
    /// off-mesh links that have the area.
    pub fn costing(mut self, area: Area, cost: f64) -> Result<Self, MeshError> {
        let costs = self.costs.get_or_insert_with(|| Arc::new([1.0; 256]));
        Arc::make_mut(costs)[usize::from(area.0)] = MeshError::cost("area's cost", cost)?;
        Ok(self)
    }

    /// What a world unit of an area costs.
    #[inline]
    pub fn cost(&self, area: Area) -> f64 {
        self.costs.as_ref().map_or(1.0, |costs| costs[usize::from(area.0)])
    }

    #[inline]
    pub(crate) fn has_costs(&self) -> bool {
        self.costs.is_some()
    }

    /// A filter with no costs that excludes these areas too.
    pub(crate) fn without(&self, areas: AreaSet) -> Self {
        Self { excluded: self.excluded.iter().chain(areas.iter()).collect(), costs: None }
    }

    #[inline]
    pub(crate) fn excluded(&self) -> &AreaSet {
        &self.excluded
    }

    /// Whether an agent may enter the area.
    #[inline]
    pub fn allows(&self, area: Area) -> bool {
        !self.excluded.contains(area)
    }

    /// Whether an agent may enter one of a tile's polygons. Where paints overlap, all of them must
    /// be allowed.
    #[inline]
    pub fn allows_polygon(&self, tile: &Tile, polygon: &Polygon) -> bool {
        self.allows(polygon.area) && !tile.hides_any_area(polygon, &self.excluded)
    }

    #[inline]
    pub(crate) fn allows_all(&self) -> bool {
        self.excluded.is_empty()
    }
}
