//! A grid map, and what can be said about it without any navmesh.

use anyhow::{Context, Result, ensure};

use super::data::read_data;

/// Three corners, which run counter-clockwise when seen from above if it is floor.
pub type Triangle = [[f32; 3]; 3];

/// A cell's column and row, or the corner at which it starts.
pub type Cell = [i32; 2];

/// The height of an extruded wall, in metres.
const WALL_HEIGHT: f32 = 3.0;

/// A rectangle of cells a metre wide, each floor or blocked. All round it is blocked.
#[derive(Clone)]
pub struct Cells {
    pub name: &'static str,
    pub width: i32,
    pub depth: i32,
    floor: Vec<bool>,
}

impl Cells {
    /// A square of floor.
    pub fn open(size: i32) -> Self {
        Self { name: "open", width: size, depth: size, floor: vec![true; (size * size) as usize] }
    }

    /// Reads the Moving AI map of that name from the data directory. The checks rest on this, so
    /// it does not go through navtile's reader.
    pub fn read(name: &'static str) -> Result<Self> {
        let text = read_data(&format!("grid/{name}.map"))?;
        let rows: Vec<_> =
            text.split_whitespace().skip_while(|word| *word != "map").skip(1).collect();
        let width = rows.first().context("the map has no rows")?.len();
        ensure!(rows.iter().all(|row| row.len() == width), "the map's rows differ in length");
        let floor = rows.iter().flat_map(|row| row.bytes()).map(|c| b".GS".contains(&c)).collect();
        Ok(Self { name, width: width as i32, depth: rows.len() as i32, floor })
    }

    /// The first `size` by `size` cells, each made `factor` cells wide.
    pub fn enlarged(&self, factor: i32, size: i32) -> Self {
        let mut large = Self { name: self.name, ..Self::open(factor * size) };
        large.floor = large.all().map(|cell| self.is_floor(cell.map(|at| at / factor))).collect();
        large
    }

    /// Whether a cell is floor.
    pub fn is_floor(&self, cell @ [x, z]: Cell) -> bool {
        (0..self.width).contains(&x) && (0..self.depth).contains(&z) && self.floor[self.index(cell)]
    }

    /// Makes a cell of the rectangle floor or blocked.
    pub fn set(&mut self, cell: Cell, is_floor: bool) {
        let index = self.index(cell);
        self.floor[index] = is_floor;
    }

    /// The largest set of cells that a wide way joins.
    pub fn mainland(&self) -> Result<Vec<Cell>> {
        let regions = self.regions(|cell| self.is_roomy(cell));
        regions.into_iter().max_by_key(Vec::len).context("there is no floor")
    }

    /// Whether a plan position is on the floor.
    pub fn is_floor_at(&self, position: [f64; 2]) -> bool {
        self.is_floor(position.map(|value| value.floor() as i32))
    }

    /// Whether a cell and the eight round it are floor. Its centre is then well inside either
    /// side's mesh, and so is the way to such a cell beside it.
    pub fn is_roomy(&self, cell: Cell) -> bool {
        square_round(cell, 1).all(|cell| self.is_floor(cell))
    }

    /// Every cell, row by row.
    pub fn all(&self) -> impl Iterator<Item = Cell> {
        (0..self.depth).flat_map(|z| (0..self.width).map(move |x| [x, z]))
    }

    /// The sets of floor cells that pass `test` and are joined edge to edge.
    pub fn regions(&self, test: impl Fn(Cell) -> bool) -> Vec<Vec<Cell>> {
        let mut seen = vec![false; self.floor.len()];
        let mut claim = |cell| {
            self.is_floor(cell)
                && !std::mem::replace(&mut seen[self.index(cell)], true)
                && test(cell)
        };
        let mut regions = Vec::new();
        for seed in self.all() {
            let mut region = Vec::from_iter(claim(seed).then_some(seed));
            let mut next = 0;
            while let Some(&[x, z]) = region.get(next) {
                let beside = [[x - 1, z], [x + 1, z], [x, z - 1], [x, z + 1]];
                region.extend(beside.into_iter().filter(|&cell| claim(cell)));
                next += 1;
            }
            regions.extend((!region.is_empty()).then_some(region));
        }
        regions
    }

    /// The straight stretches of the floor's edge, each as long as it can be.
    fn walls(&self) -> Vec<[Cell; 2]> {
        let mut walls = Vec::new();
        for (near, far) in [(-1, 0), (0, -1)] {
            let faces = |floor, blocked| self.is_floor(floor) && !self.is_floor(blocked);
            for z in 0..=self.depth {
                let along = runs(self.width, |x| faces([x, z + near], [x, z + far]));
                walls.extend(along.into_iter().map(|ends| ends.map(|x| [x, z])));
            }
            for x in 0..=self.width {
                let along = runs(self.depth, |z| faces([x + near, z], [x + far, z]));
                walls.extend(along.into_iter().map(|ends| ends.map(|z| [x, z])));
            }
        }
        walls
    }

    /// The floor at height zero, with upright walls round it. Nothing lies behind the walls.
    pub fn extrude(&self) -> Vec<Triangle> {
        let at = |[x, z]: Cell, y| [x as f32, y, z as f32];
        let strips = (0..self.depth).flat_map(|z| {
            runs(self.width, |x| self.is_floor([x, z])).into_iter().map(move |[from, to]| {
                [[from, z], [from, z + 1], [to, z + 1], [to, z]].map(|corner| at(corner, 0.0))
            })
        });
        let walls = self.walls().into_iter();
        let walls =
            walls.map(|[a, b]| [at(a, 0.0), at(b, 0.0), at(b, WALL_HEIGHT), at(a, WALL_HEIGHT)]);
        strips.chain(walls).flat_map(split_quad).collect()
    }

    fn index(&self, [x, z]: Cell) -> usize {
        (z * self.width + x) as usize
    }
}

/// The two triangles of a quadrilateral.
pub fn split_quad([a, b, c, d]: [[f32; 3]; 4]) -> [Triangle; 2] {
    [[a, b, c], [a, c, d]]
}

/// The cells within `reach` of one along both axes, itself included.
pub fn square_round([x, z]: Cell, reach: i32) -> impl Iterator<Item = Cell> {
    (-reach..=reach).flat_map(move |dz| (-reach..=reach).map(move |dx| [x + dx, z + dz]))
}

/// The position of a cell's centre.
pub fn centre([x, z]: Cell) -> [f64; 3] {
    [f64::from(x) + 0.5, 0.0, f64::from(z) + 0.5]
}

/// The start and the end of each unbroken run of indices below `len` that pass `test`.
pub fn runs(len: i32, test: impl Fn(i32) -> bool) -> Vec<[i32; 2]> {
    let mut runs: Vec<[i32; 2]> = Vec::new();
    for index in (0..len).filter(|&index| test(index)) {
        match runs.last_mut() {
            Some([_, end]) if *end == index => *end += 1,
            _ => runs.push([index, index + 1]),
        }
    }
    runs
}
