//! Open country of any size: grass with rocks and lakes, winding roads, and rivers with bridges.

use navtile::{Area, Filter, Grid};

pub const ROAD: Area = Area(1);
pub const RIVER: Area = Area(2);

/// Roads run both ways, `spacing` cells apart. A river runs along z between every other pair of
/// them, and each road that crosses it is a bridge.
#[derive(Clone, Copy)]
pub struct Countryside {
    pub cells: usize,
    pub spacing: usize,
    pub seed: u64,
}

impl Countryside {
    /// Grass costs three times as much as road, and rivers cannot be entered.
    pub fn walker() -> Filter {
        Self::dry().costing(Area::GROUND, 3.0).unwrap()
    }

    /// Rivers cannot be entered.
    pub fn dry() -> Filter {
        Filter::new().excluding(RIVER)
    }

    pub fn grid(&self) -> Grid {
        let grid = Grid::new(self.cells, self.cells, |x, z| self.is_floor(x, z)).unwrap();
        grid.with_areas(|x, z| self.area(x, z))
    }

    pub fn area(&self, x: usize, z: usize) -> Area {
        let is_near = |at: usize, along: usize, period: usize, phase: f64, width: f64| {
            let spacing = self.spacing as f64;
            let sway = 0.12 * spacing * libm::sin(4.0 * along as f64 / spacing + phase);
            (at as f64 + sway - (phase * spacing)).rem_euclid(period as f64 * spacing) < width
        };
        if is_near(x, z, 1, 0.25, 2.0) || is_near(z, x, 1, 0.5, 2.0) {
            ROAD
        } else if is_near(x, z, 2, 0.75, 4.0) {
            RIVER
        } else {
            Area::GROUND
        }
    }

    pub fn is_floor(&self, x: usize, z: usize) -> bool {
        let is_drawn = |size: usize, one_in: u64| {
            let block = ((x / size) << 40 | (z / size) << 16 | size) as u64;
            fastrand::Rng::with_seed(block.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ self.seed)
                .u64(..one_in)
                == 0
        };
        !(is_drawn(2, 40) || is_drawn(self.spacing / 4, 12)) || self.area(x, z) != Area::GROUND
    }
}
