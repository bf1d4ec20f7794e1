//! Builds 3D levels.

use navtile::{DVec3, Triangles};

/// Loose triangles.
#[derive(Clone, Default)]
pub struct Soup(pub Vec<[DVec3; 3]>);

impl Soup {
    pub fn quad(mut self, corners: [impl Into<DVec3>; 4]) -> Self {
        let [a, b, c, d] = corners.map(Into::into);
        self.0.extend([[a, b, c], [a, c, d]]);
        self
    }

    /// A sheet that goes from one height to another along x.
    pub fn ramp(self, [x0, x1]: [f64; 2], [z0, z1]: [f64; 2], [y0, y1]: [f64; 2]) -> Self {
        self.quad([[x0, y0, z0], [x0, y0, z1], [x1, y1, z1], [x1, y1, z0]])
    }

    pub fn floor(self, x: [f64; 2], z: [f64; 2], y: f64) -> Self {
        self.ramp(x, z, [y, y])
    }

    /// An upright sheet of no thickness.
    pub fn wall(self, [x0, z0]: [f64; 2], [x1, z1]: [f64; 2], [y0, y1]: [f64; 2]) -> Self {
        self.quad([[x0, y0, z0], [x0, y1, z0], [x1, y1, z1], [x1, y0, z1]])
    }

    pub fn block(self, [x0, x1]: [f64; 2], [z0, z1]: [f64; 2], y: [f64; 2]) -> Self {
        let ring = [[x0, z0], [x1, z0], [x1, z1], [x0, z1], [x0, z0]];
        let sides = ring.windows(2).fold(self, |soup, ends| soup.wall(ends[0], ends[1], y));
        sides.floor([x0, x1], [z0, z1], y[1]).floor([x1, x0], [z0, z1], y[0])
    }

    /// A square of ground from the origin, with a vertex at every whole x and z.
    pub fn terrain(self, size: u32, height: impl Fn(f64, f64) -> f64) -> Self {
        let at = |x: u32, z: u32| [x.into(), height(x.into(), z.into()), z.into()];
        let cells = (0..size * size).map(|cell| (cell % size, cell / size));
        cells.fold(self, |soup, (x, z)| {
            soup.quad([at(x, z), at(x, z + 1), at(x + 1, z + 1), at(x + 1, z)])
        })
    }

    pub fn and(mut self, other: &Self) -> Self {
        self.0.extend(&other.0);
        self
    }

    pub fn map(self, change: impl Fn(DVec3) -> DVec3) -> Self {
        Self(self.0.into_iter().map(|corners| corners.map(&change)).collect())
    }

    pub fn turned(self, radians: f64) -> Self {
        let (sin, cos) = libm::sincos(radians);
        self.map(|p| DVec3::new(cos * p.x - sin * p.z, p.y, sin * p.x + cos * p.z))
    }

    /// Hills with blocks, decks and ramps strewn over them at all angles.
    pub fn random(rng: &mut fastrand::Rng) -> Self {
        let hills = rng.f64() * f64::from(rng.u8(..2));
        let mut soup =
            Self::default().terrain(20, |x, z| hills * libm::sin(x / 3.0) * libm::cos(z / 2.0));
        for _ in 0..rng.usize(5..40) {
            let [x, z] = [0; 2].map(|_| [0.0, 0.05 + 8.0 * rng.f64() * rng.f64()]);
            let y = 5.0 * rng.f64();
            let thing = match rng.u8(..4) {
                0 => Self::default().block(x, z, [-1.0, y]),
                1 => Self::default().block(x, z, [y, y + 0.2]),
                2 => Self::default().ramp([0.0, 8.0], z, [-0.5, y]).floor([8.0, 12.0], z, y),
                _ => Self::default().wall([0.0, 0.0], [x[1], 0.0], [-1.0, y]),
            };
            let place = DVec3::new(20.0 * rng.f64(), 0.0, 20.0 * rng.f64());
            soup = soup.and(&thing.turned(7.0 * rng.f64()).map(|p| p + place));
        }
        soup
    }

    pub fn level(&self) -> Triangles {
        let indices = (0..self.0.len() as u32).map(|at| [0, 1, 2].map(|corner| 3 * at + corner));
        Triangles::new(self.0.iter().flatten().copied(), indices).unwrap()
    }
}
