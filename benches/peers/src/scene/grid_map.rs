//! A grid map, and the paths, obstacles and links that are drawn at random on it.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use anyhow::Result;

use super::{Cylinder, LONG, Pair, Rules, pairs_among};
use crate::level::{Cell, Cells, Link, centre};
use crate::plan::{direction, plan, samples};

const BAKED_LINKS: usize = 200;
const ADDED_LINKS: usize = 20;
/// In metres. Detour drops a connection that leads beyond the next tile.
const LINK_LENGTH: RangeInclusive<f64> = 4.0..=18.0;

pub struct GridMap {
    pub cells: Cells,
    /// The cells that the grid alone shows to be joined by a wide way.
    pub mainland: Vec<Cell>,
    /// The centres of those cells.
    pub places: Vec<[f64; 3]>,
}

impl GridMap {
    pub fn read(name: &'static str) -> Result<Self> {
        Self::new(Cells::read(name)?)
    }

    pub fn new(cells: Cells) -> Result<Self> {
        let mainland = cells.mainland()?;
        Ok(Self { places: mainland.iter().copied().map(centre).collect(), cells, mainland })
    }

    /// The rules of the bare map.
    pub fn rules(&self) -> Rules<'_> {
        Rules { cells: Some(&self.cells), ..Rules::default() }
    }

    /// The ends of long paths.
    pub fn pairs(&self, count: usize) -> Vec<Pair> {
        self.pairs_clear_of(&[], LONG).take(count).collect()
    }

    /// Endless pairs within `reach` of each other, whose ends no cylinder threatens.
    pub fn pairs_clear_of(
        &self,
        cylinders: &[Cylinder],
        reach: RangeInclusive<f64>,
    ) -> impl Iterator<Item = Pair> {
        let is_clear = |&end: &[f64; 3]| !cylinders.iter().any(|it| it.threatens(end));
        pairs_among(&self.places, reach).filter(move |pair| pair.iter().all(is_clear))
    }

    /// Endless cylinders on the mainland.
    pub fn cylinders(&self) -> impl Iterator<Item = Cylinder> {
        let mut random = fastrand::Rng::with_seed(2);
        std::iter::repeat_with(move || Cylinder::at(self.anywhere(&mut random)))
    }

    /// Baked jumps over walls, and links that are added later, of which half are cheap. Half of
    /// each kind lead both ways.
    pub fn links(&self) -> Vec<Link> {
        let mainland: HashSet<Cell> = self.mainland.iter().copied().collect();
        let mut random = fastrand::Rng::with_seed(3);
        let spans = std::iter::repeat_with(|| {
            let from = self.anywhere(&mut random);
            let (least, most) = LINK_LENGTH.into_inner();
            let to = plan(from) + direction(random.f64()) * (least + random.f64() * (most - least));
            [from, [to.x, 0.0, to.y]]
        });
        let jumps = spans.filter(|&[from, to]| {
            mainland.contains(&plan(to).floor().as_ivec2().to_array())
                && samples([plan(from), plan(to)], 0.5).any(|at| !self.cells.is_floor_at(at.into()))
        });
        let link = |(index, [from, to]): (usize, Pair)| {
            let is_baked = index < BAKED_LINKS;
            Link {
                from,
                to,
                two_way: index % 2 == 0,
                is_cheap: !is_baked && index % 4 < 2,
                is_baked,
            }
        };
        jumps.take(BAKED_LINKS + ADDED_LINKS).enumerate().map(link).collect()
    }

    /// A position anywhere within a cell of the mainland.
    fn anywhere(&self, random: &mut fastrand::Rng) -> [f64; 3] {
        let cell = self.mainland[random.usize(..self.mainland.len())];
        let [x, z] = cell.map(|low| f64::from(low) + random.f64());
        [x, 0.0, z]
    }
}
