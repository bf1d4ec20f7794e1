//! The operations on obstacles and tiles. Each kind of edit hovers round a number, so that the state
//! keeps changing and does not grow.

use navtile::{Area, Batch, DVec2, MeshError, Obstacle, ObstacleId};

use super::{Soak, load};

pub const MUD: Area = Area(1);
pub const DOOR: Area = Area(2);

enum Change {
    Add(Obstacle),
    Move(usize, Obstacle),
    Remove(usize),
}

type Obstacles = Vec<(ObstacleId, Obstacle)>;

impl Change {
    fn make(self, batch: &mut Batch, record: &mut Obstacles) -> Result<(), MeshError> {
        let count = record.len();
        match self {
            Self::Add(shape) => batch.add_obstacle(&shape).map(|id| record.push((id, shape))),
            _ if count == 0 => Ok(()),
            Self::Move(index, shape) => {
                let (id, recorded) = &mut record[index % count];
                *recorded = shape;
                batch.move_obstacle(*id, recorded)
            }
            Self::Remove(index) => {
                let (id, _) = record.swap_remove(index % count);
                batch.remove_obstacle(id)?;
                assert_eq!(batch.remove_obstacle(id), Err(MeshError::StaleObstacle));
                Ok(())
            }
        }
    }
}

impl Soak<'_> {
    pub(super) fn edit_obstacle(&mut self) {
        self.change_obstacles(1);
    }

    /// One batch in four fails at its end, and must then leave no trace.
    pub(super) fn edit_in_batch(&mut self) {
        let count = self.rng.usize(2..8);
        if self.rng.u8(..4) > 0 {
            return self.change_obstacles(count);
        }
        let (shape, doomed) = (self.obstacle(), self.record.obstacles.first().map(|it| it.0));
        let result = self.mesh.batch(|batch| {
            batch.add_obstacle(&shape).unwrap();
            doomed.into_iter().for_each(|id| batch.remove_obstacle(id).unwrap());
            batch.add_obstacle(&Obstacle::circle([f64::NAN, 0.0], 1.0))
        });
        assert!(result.is_err());
    }

    /// Loads, replaces or unloads a tile. About a tenth of them are out at a time.
    pub(super) fn stream(&mut self) {
        if self.rng.usize(..=self.coords.len() / 5) < self.unloaded.len() {
            let coord = self.unloaded.swap_remove(self.rng.usize(..self.unloaded.len()));
            return load(self.world, &mut self.mesh, coord);
        }
        let coord = self.coords[self.rng.usize(..self.coords.len())];
        if self.unloaded.contains(&coord) {
            assert!(self.mesh.remove_tile(coord).is_none());
        } else if self.rng.u8(..8) == 0 {
            load(self.world, &mut self.mesh, coord);
        } else {
            assert!(self.mesh.remove_tile(coord).is_some());
            self.unloaded.push(coord);
        }
    }

    fn change_obstacles(&mut self, count: usize) {
        let changes = Vec::from_iter((0..count).map(|_| self.change()));
        let record = &mut self.record.obstacles;
        let make =
            |batch: &mut Batch| changes.into_iter().try_for_each(|it| it.make(batch, record));
        self.mesh.batch(make).unwrap();
        assert!(self.mesh.rebuilt().iter().all(|&coord| self.mesh.tile(coord).is_some()));
        self.tally.tiles_rebuilt += self.mesh.rebuilt().len();
    }

    /// There are about two obstacles for each tile.
    fn change(&mut self) -> Change {
        let index = self.rng.usize(..4 * self.coords.len());
        if self.rng.u8(..3) == 0 {
            Change::Move(index, self.obstacle())
        } else if index < self.record.obstacles.len() {
            Change::Remove(index)
        } else {
            Change::Add(self.obstacle())
        }
    }

    /// One in four paints the floor, and the others block it.
    fn obstacle(&mut self) -> Obstacle {
        let shape = self.shape();
        match self.rng.u8(..8) {
            0 => shape.painting(MUD),
            1 => shape.painting(DOOR),
            _ => shape,
        }
    }

    pub(super) fn shape(&mut self) -> Obstacle {
        let (spot, step) = (self.spot(), self.world.settings().step());
        let at = self.near(spot, 0.05);
        let centre = DVec2::new(at.x, at.z);
        let reach = if self.rng.u8(..100) == 0 { 1.0 } else { 0.1 };
        let size = DVec2::new(self.length(reach), self.length(reach)) + step / 2.0;
        let angle = self.rng.f64() * std::f64::consts::TAU;
        let shape = match self.rng.u8(..5) {
            0 => Obstacle::circle(centre, size.x),
            1 => Obstacle::rotated_box(centre, size, angle),
            2 => Obstacle::wall(centre - size * 2.0, centre + size, step),
            // Sides on the lattice meet walls and borders exactly.
            3 => {
                let [centre, size] = [centre, size].map(|it| (it / step / 4.0).ceil() * step * 4.0);
                Obstacle::rotated_box(centre, size, 0.0)
            }
            _ => {
                let dart = [[1.0, 0.0], [-1.0, 1.0], [-0.3, 0.0], [-1.0, -1.0]];
                let turn = DVec2::new(libm::cos(angle), libm::sin(angle));
                Obstacle::polygon(dart.map(|it| centre + turn.rotate(DVec2::from(it) * size)))
            }
        };
        let low = at.y + self.rng.f64() * 3.0 - 1.0;
        let shape = if self.rng.u8(..4) == 0 { shape.between(low, low + 1.0) } else { shape };
        shape.with_user(self.serial())
    }
}
