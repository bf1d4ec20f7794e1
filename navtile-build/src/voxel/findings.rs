//! Keeps what the bake of each tile has left out, so that the user can be told.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use navtile_core::{DVec3, TileCoord};

/// Some voxels of one tile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Patch {
    pub voxels: usize,
    /// The place of one of them, in world units.
    pub place: DVec3,
}

/// What one agent's bake of one tile has left out.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Finding {
    /// The voxels of floor inside solids.
    pub buried: usize,
    pub flipped: Option<Patch>,
}

/// A tile that is baked again replaces its finding, so nothing is counted twice.
#[derive(Default)]
pub(super) struct Findings(Mutex<BTreeMap<(usize, TileCoord), Finding>>);

impl Findings {
    pub fn record(&self, agent: usize, tile: TileCoord, finding: Finding) {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if finding == Finding::default() {
            all.remove(&(agent, tile));
        } else {
            all.insert((agent, tile), finding);
        }
    }

    /// Sentences about one agent's tiles. `voxel` is the width of a voxel.
    pub fn warnings(&self, agent: usize, voxel: f64) -> Vec<String> {
        let all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let own = all.iter().filter(|(key, _)| key.0 == agent).map(|(_, finding)| finding);
        let area = |voxels: usize| voxels as f64 * voxel * voxel;
        let mut warnings = Vec::new();
        let flipped = own.clone().filter_map(|finding| finding.flipped);
        if let Some(Patch { place, .. }) = flipped.clone().max_by_key(|patch| patch.voxels) {
            let area = area(flipped.map(|patch| patch.voxels).sum());
            warnings.push(format!(
                "an area of {area:.1} faces down with no floor under it, as at {:.2},{:.2},{:.2}: \
                 if it is meant as floor, make its triangles counter-clockwise seen from above",
                place.x, place.y, place.z
            ));
        }
        let buried: usize = own.map(|finding| finding.buried).sum();
        if buried > 0 {
            let area = area(buried);
            warnings
                .push(format!("an area of {area:.1} of floor is inside solids, and was left out"));
        }
        warnings
    }
}
