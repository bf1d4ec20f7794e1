//! Puts a small scene, drawn round the origin for a person, somewhere else for another agent.

use fastrand::Rng;
use navtile::{BakeOptions, DVec3, Mesh, Triangles};
use navtile_testing::bake::bake_valid_mesh;
use navtile_testing::scene::Soup;

use super::length;

#[derive(Clone, Copy, Debug)]
pub struct Pose {
    radians: f64,
    shift: DVec3,
    pub scale: f64,
}

impl Pose {
    /// Most poses put the origin near a seam, and some near a tile's corner or square to the axes.
    pub fn random(rng: &mut Rng) -> Self {
        let mut offset = || [0.0, 0.0, 8.0][rng.usize(..3)] + 1.6 * (rng.f64() - 0.5);
        let shift = DVec3::new(offset(), offset(), offset());
        let eighths = if rng.u8(..5) == 0 { rng.u8(..8).into() } else { 8.0 * rng.f64() };
        let scale = [1.0, 1.0, 0.25, 37.0][rng.usize(..4)];
        Self { radians: eighths * std::f64::consts::FRAC_PI_4, shift, scale }
    }

    /// `count` poses, the same each time.
    pub fn many(count: u64) -> impl Iterator<Item = Self> {
        (0..count).map(|seed| Self::random(&mut Rng::with_seed(seed)))
    }

    pub fn point(&self, point: impl Into<DVec3>) -> DVec3 {
        let point = Soup(vec![[point.into(); 3]]);
        self.soup(&point).0[0][0]
    }

    pub fn level(&self, soup: &Soup) -> Triangles {
        self.soup(soup).level()
    }

    fn soup(&self, soup: &Soup) -> Soup {
        soup.clone().turned(self.radians).map(|point| (point + self.shift) * self.scale)
    }

    pub fn options(&self) -> BakeOptions {
        let (radius, height) = (Some(0.4 * self.scale), Some(1.8 * self.scale));
        BakeOptions { radius, height, ..BakeOptions::default() }
    }

    pub fn bake(&self, soup: &Soup) -> Mesh {
        bake_valid_mesh(self.level(soup), &self.options())
    }

    /// Whether the agent can walk between two points of the scene.
    #[track_caller]
    pub fn joins(&self, mesh: &Mesh, [from, to]: [[f64; 3]; 2]) -> bool {
        length(mesh, self.point(from), self.point(to)).is_some()
    }
}

/// Checks in `count` poses that a scene's `ends` are joined, or that they are not.
#[track_caller]
pub fn assert_joined(name: &str, soup: &Soup, ends: [[f64; 3]; 2], is_joined: bool, count: u64) {
    let wrong = Pose::many(count).filter(|pose| pose.joins(&pose.bake(soup), ends) != is_joined);
    let wrong = Vec::from_iter(wrong);
    assert!(
        wrong.is_empty(),
        "{name}: {} poses, such as {:?}",
        wrong.len(),
        &wrong[..wrong.len().min(4)]
    );
}
