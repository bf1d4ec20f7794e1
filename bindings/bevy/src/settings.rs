//! What the navmesh is made from, for whom, and how it lies in the game's space.

use bevy_asset::Handle;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_reflect::prelude::*;
use navtile::{Agent, BakeError, BakeOptions, DVec3, Settings, SizesBaker, StreamOptions};

use crate::world::NavWorld;

/// The least number of steps of a 2D lattice along a radius. It keeps a door of one cell open up to
/// a radius of 0.45 cells.
const FLAT_STEPS_PER_RADIUS: f64 = 10.0;

/// How the navmesh is baked. Changing it bakes the whole level again, in the background.
///
/// A [`NavWorld`] was baked with settings of its own, so only the plane applies to it.
#[derive(Resource, Reflect, Clone, Debug, PartialEq)]
#[reflect(Resource, Default, Clone, Debug, PartialEq)]
pub struct NavSettings {
    /// Whether the game is 3D or 2D.
    pub plane: NavPlane,
    /// The sizes of agent, each of which gets a mesh. They are numbered from 0.
    pub sizes: Vec<NavSize>,
    /// The width of a tile. The default suits the smallest agent, and is 16 for a person.
    pub tile_size: Option<f32>,
    /// In 3D, the width of a voxel. The default is a third of the smallest radius.
    pub voxel: Option<f32>,
    /// In 3D, generates one-way links down ledges of up to this height.
    pub drop: Option<f32>,
    /// In 3D, generates two-way links over gaps of up to this width.
    pub jump: Option<f32>,
}

impl Default for NavSettings {
    fn default() -> Self {
        let (plane, sizes) = (NavPlane::Xz, vec![NavSize::PERSON]);
        Self { plane, sizes, tile_size: None, voxel: None, drop: None, jump: None }
    }
}

impl NavSettings {
    /// A baker that has no pieces yet.
    pub(crate) fn baker(&self) -> Result<SizesBaker, BakeError> {
        let agents = Vec::from_iter(self.sizes.iter().map(NavSize::agent));
        let mut options = BakeOptions {
            tile_size: self.tile_size.map(as_written),
            voxel: self.voxel.map(as_written),
            drop: self.drop.map(as_written),
            jump: self.jump.map(as_written),
            ..BakeOptions::default()
        };
        if self.plane == NavPlane::Xz {
            return SizesBaker::empty_3d(&agents, &options);
        }
        // The step is a power of two, so that whole pixels and cells lie on the lattice.
        let radii = agents.iter().map(|agent| agent.radius).filter(|&radius| radius > 0.0);
        let step = radii.reduce(f64::min).map(|radius| {
            const EXPONENT_BITS: u64 = 0x7ff << 52;
            f64::from_bits((radius / FLAT_STEPS_PER_RADIUS).to_bits() & EXPONENT_BITS)
        });
        let default = step.map(|step| step * f64::from(Settings::DEFAULT_SPAN));
        options.tile_size = options.tile_size.or(default);
        SizesBaker::empty_flat(&agents, &options)
    }
}

/// Widens a number by its decimal digits, so that 0.4 bakes the same mesh here as in `navtile bake`.
fn as_written(value: f32) -> f64 {
    value.to_string().parse().expect("a float reads its own digits")
}

/// One size of agent. In 2D only its radius counts.
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Default, Clone, Debug, PartialEq)]
pub struct NavSize {
    /// How far its centre stays from walls.
    pub radius: f32,
    /// The headroom that it needs.
    pub height: f32,
    /// The highest step that it walks up.
    pub climb: f32,
    /// The steepest floor that it walks on. All sizes must have the same.
    pub slope_degrees: f32,
}

impl NavSize {
    /// A person, in metres. It is the default.
    pub const PERSON: Self = Self { radius: 0.4, height: 1.8, climb: 0.5, slope_degrees: 45.0 };

    /// A person with another radius.
    pub const fn with_radius(radius: f32) -> Self {
        Self { radius, ..Self::PERSON }
    }

    fn agent(&self) -> Agent {
        let [radius, height, climb, slope] =
            [self.radius, self.height, self.climb, self.slope_degrees].map(as_written);
        Agent { radius, height, climb, slope }
    }
}

impl Default for NavSize {
    fn default() -> Self {
        Self::PERSON
    }
}

/// The plane that agents walk in.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Default, Clone, Debug, PartialEq)]
pub enum NavPlane {
    /// A 3D game, with Y up.
    #[default]
    Xz,
    /// A 2D game. Its z only orders the sprites, and is never changed. The mesh's z is the game's
    /// -y, so a tile map that `navtile bake` has read hangs down from the origin, the right way up.
    Xy,
}

impl NavPlane {
    /// A position or a direction of the game, in the space of [`navtile`].
    #[inline]
    pub fn to_mesh(self, vector: Vec3) -> DVec3 {
        let [x, y, z] = vector.as_dvec3().to_array();
        match self {
            Self::Xz => DVec3::new(x, y, z),
            Self::Xy => DVec3::new(x, 0.0, -y),
        }
    }

    /// The reverse of [`Self::to_mesh`]. In 2D the result's z is `depth`.
    #[inline]
    pub fn to_game(self, vector: DVec3, depth: f32) -> Vec3 {
        let [x, y, z] = vector.as_vec3().to_array();
        match self {
            Self::Xz => Vec3::new(x, y, z),
            Self::Xy => Vec3::new(x, -z, depth),
        }
    }
}

/// Where the navmesh comes from. After a change, the old mesh serves until the new one is ready.
#[derive(Resource, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Resource, Default, Clone, Debug, PartialEq)]
pub enum NavSource {
    /// It is baked from the entities that are [`NavGeometry`](crate::NavGeometry).
    #[default]
    Geometry,
    /// It is every tile of a world.
    Loaded(Handle<NavWorld>),
    /// It is the tiles of a world that lie round each [`NavInterest`](crate::NavInterest).
    Streamed {
        /// The world.
        world: Handle<NavWorld>,
        /// The most bytes that the loaded tiles may take.
        memory: usize,
    },
}

impl NavSource {
    /// A streamed world, with the default budget of 64 MiB.
    pub fn streamed(world: Handle<NavWorld>) -> Self {
        Self::Streamed { world, memory: StreamOptions::default().memory }
    }
}
