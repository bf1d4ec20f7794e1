//! Which ground an agent may walk on, and what that costs.

use std::sync::Arc;

use navtile_core::{Area, AreaSet, Polygon, Tile};

use crate::door_state::{DoorState, Keys};
use crate::error::MeshError;

/// The areas that an agent may enter, the cost of each, and the keys that it holds. The default
/// allows every area, at a cost of one for each world unit, and holds no key. It is cheap to clone.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filter {
    excluded: AreaSet,
    costs: Option<Arc<[f64; 256]>>,
    keys: Keys,
    /// Whether even shut doors let it through. Only [`Self::everything`] is like that.
    ignores_doors: bool,
}

impl Filter {
    /// A filter that allows every area.
    pub fn new() -> Self {
        Self::default()
    }

    /// A filter that allows every area and passes every door, and so sees the whole floor.
    pub(crate) fn everything() -> &'static Self {
        static EVERYTHING: Filter =
            Filter { excluded: AreaSet::EMPTY, costs: None, keys: Keys::NONE, ignores_doors: true };
        &EVERYTHING
    }

    /// A filter that allows every area and holds every key, so that only what is shut stops it.
    pub(crate) fn with_all_keys() -> Self {
        Self { keys: Keys::ALL, ..Self::default() }
    }

    /// Opens the doors and off-mesh links that are [locked](DoorState::Locked) with a key. It must
    /// be less than [`DoorState::KEYS`].
    pub fn with_key(mut self, key: u16) -> Result<Self, MeshError> {
        self.keys.set(key, true).map(|()| self)
    }

    /// Takes a key away again.
    pub fn without_key(mut self, key: u16) -> Result<Self, MeshError> {
        self.keys.set(key, false).map(|()| self)
    }

    /// Whether an agent may pass a door, or take an off-mesh link, that is in this state.
    #[inline]
    pub fn passes(&self, state: DoorState) -> bool {
        self.ignores_doors
            || match state {
                DoorState::Open => true,
                DoorState::Shut => false,
                DoorState::Locked(key) => self.keys.contains(key),
            }
    }

    #[inline]
    pub(crate) fn keys(&self) -> &Keys {
        &self.keys
    }

    #[inline]
    pub(crate) fn ignores_doors(&self) -> bool {
        self.ignores_doors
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

    /// No area that it allows costs less than this.
    pub(crate) fn least_cost(&self) -> f64 {
        let Some(costs) = &self.costs else { return 1.0 };
        let allowed = (0..=u8::MAX).filter(|&area| self.allows(Area(area)));
        allowed.map(|area| costs[usize::from(area)]).fold(f64::INFINITY, f64::min)
    }

    /// Whether it excludes any area or has any costs.
    pub(crate) fn tells_areas_apart(&self) -> bool {
        self.has_costs() || !self.allows_all_areas()
    }

    /// A filter with no costs that excludes these areas too.
    pub(crate) fn without(&self, areas: AreaSet) -> Self {
        Self { excluded: self.excluded.iter().chain(areas.iter()).collect(), costs: None, ..*self }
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
    /// be allowed. A tile does not know the states of doors: see [`Snapshot::doors_over`](crate::Snapshot::doors_over).
    #[inline]
    pub fn allows_polygon(&self, tile: &Tile, polygon: &Polygon) -> bool {
        self.allows(polygon.area) && !tile.hides_any_area(polygon, &self.excluded)
    }

    #[inline]
    pub(crate) fn allows_all_areas(&self) -> bool {
        self.excluded.is_empty()
    }
}
