//! Which ground an agent may walk on, and what that costs.

use std::sync::Arc;

use navtile_core::{Area, AreaSet, Polygon, Tile};

use crate::error::MeshError;

/// The areas that an agent may enter, and the cost of each. The default allows all, at a cost of
/// one for each world unit. It is cheap to clone.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filter {
    excluded: AreaSet,
    /// The areas that shut a polygon when they are its highest. These are the excluded ones, and
    /// after [`Self::only_at`] also those of other costs, which do not matter under another paint.
    shut: AreaSet,
    costs: Option<Arc<[f64; 256]>>,
    excludes_links: bool,
}

impl Filter {
    /// A filter that allows every area.
    pub fn new() -> Self {
        Self::default()
    }

    /// A filter that allows every area, for callers that only borrow one.
    pub(crate) fn everything() -> &'static Self {
        static EVERYTHING: Filter = Filter {
            excluded: AreaSet::EMPTY,
            shut: AreaSet::EMPTY,
            costs: None,
            excludes_links: false,
        };
        &EVERYTHING
    }

    /// Makes an area a wall, even under another paint, and shuts the off-mesh links that have it.
    pub fn excluding(mut self, area: Area) -> Self {
        self.excluded.insert(area);
        self.shut.insert(area);
        self
    }

    /// Allows an area again.
    pub fn including(mut self, area: Area) -> Self {
        self.excluded.remove(area);
        self.shut.remove(area);
        self
    }

    /// Sets what a world unit of an area costs, from 0 to 1e12. It also multiplies the cost of the
    /// off-mesh links that have the area.
    ///
    /// Paths are quickest to find when most of the ground has the lowest cost.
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

    /// The lowest cost of an allowed area, or nothing if no cost was ever set.
    pub(crate) fn least_cost(&self) -> Option<f64> {
        self.costs.as_ref()?;
        (0..=u8::MAX)
            .map(Area)
            .filter(|&area| self.allows(area))
            .map(|area| self.cost(area))
            .reduce(f64::min)
    }

    /// Allows only the ground of one cost, and no off-mesh links.
    pub(crate) fn only_at(&self, cost: f64) -> Self {
        let others = (0..=u8::MAX).map(Area).filter(|&area| self.cost(area) != cost);
        let mut shut = self.shut;
        others.for_each(|area| shut.insert(area));
        Self { excluded: self.excluded, shut, costs: None, excludes_links: true }
    }

    #[inline]
    pub(crate) fn takes_links(&self) -> bool {
        !self.excludes_links
    }

    #[inline]
    pub(crate) fn excluded(&self) -> &AreaSet {
        &self.excluded
    }

    /// Whether an agent may enter the area.
    #[inline]
    pub fn allows(&self, area: Area) -> bool {
        !self.shut.contains(area)
    }

    /// Whether an agent may enter one of a tile's polygons. Where paints overlap, all of them must
    /// be allowed.
    #[inline]
    pub fn allows_polygon(&self, tile: &Tile, polygon: &Polygon) -> bool {
        self.allows(polygon.area) && !tile.hides_any_area(polygon, &self.excluded)
    }

    #[inline]
    pub(crate) fn allows_all(&self) -> bool {
        self.shut.is_empty()
    }
}
