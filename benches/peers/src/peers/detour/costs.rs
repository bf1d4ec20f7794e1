//! What Detour's polygons and paths cost under its filter. Only the checks need this.

use anyhow::{Context, Result};
use recastnavigation_sys::*;

use super::Detour;
use crate::cheapest::PricedPolygon;
use crate::peers::ffi::succeeded;
use crate::plan::distance;

impl Detour {
    /// Every polygon with its cost. The navmesh must have no off-mesh connections.
    pub fn priced_polygons(&self) -> Result<Vec<PricedPolygon>> {
        let mut polygons = Vec::new();
        for (tile, header) in self.loaded_tiles() {
            // SAFETY: the tile is one of the mesh's.
            let first = unsafe { self.mesh.getPolyRefBase(tile) };
            for polygon in (0..header.polyCount as dtPolyRef).map(|index| first | index) {
                // SAFETY: the polygon is one of a loaded tile's.
                let corners = unsafe { self.visit(polygon, drop) };
                polygons.push(PricedPolygon { corners, cost: self.cost_of(polygon)? });
            }
        }
        Ok(polygons)
    }

    /// What the straightened path between two positions costs, in plan.
    pub fn path_cost(&mut self, from: [f32; 3], to: [f32; 3]) -> Result<f64> {
        let mut entered = vec![0; self.corners.len()];
        let options = dtStraightPathOptions_DT_STRAIGHTPATH_ALL_CROSSINGS as i32;
        let points = self.straight_path(from, to, options, &mut entered)?.context("no path")?;
        let points = Vec::from_iter(points.iter().map(|point| point.map(f64::from)));
        let legs = points.windows(2).zip(entered);
        legs.map(|(leg, polygon)| Ok(distance(leg[0], leg[1]) * self.cost_of(polygon)?)).sum()
    }

    fn cost_of(&self, polygon: dtPolyRef) -> Result<f64> {
        let mut area = 0;
        // SAFETY: Detour checks the reference.
        succeeded(unsafe { self.mesh.getPolyArea(polygon, &mut area) }, "getPolyArea")?;
        Ok(self.filter.m_areaCost[usize::from(area)].into())
    }
}
