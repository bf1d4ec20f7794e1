//! Bakes square heightmaps with props on top, of 1 km and of 4 km.

use std::f64::consts::TAU;

use navtile::{BakeError, BakeOptions, Baker, DVec2, DVec3, Heightmap, Triangles};

use crate::{cpu_time, megabytes, verdict, weigh};

/// There is a prop for this many square metres, which makes 100,000 on 4 km.
const AREA_A_PROP: usize = 160;

/// A box without a bottom. Bit 0 of a corner is its x, bit 1 its z, and bit 2 its y.
const BOX_FACES: [[u32; 4]; 5] =
    [[4, 6, 7, 5], [0, 4, 5, 1], [1, 5, 7, 3], [3, 7, 6, 2], [2, 6, 4, 0]];

pub fn run() {
    let [small, large] = [1000, 4000].map(measure);
    let ratio = large / small;
    println!(
        "  16 times the area takes {ratio:.1} times as long (at most 20: {})",
        verdict(ratio <= 20.0)
    );
}

/// Gives the seconds of CPU time. The peak of the heap includes the level.
fn measure(metres: usize) -> f64 {
    let (mut tiles, mut floor) = (0, 0.0);
    let (seconds, _, peak) = weigh(|| {
        let level = landscape(metres);
        let bake = || {
            let baker = Baker::new(level, &BakeOptions::default())?;
            baker.bake_each::<BakeError>(&baker.coords(), |tile| {
                tiles += usize::from(!tile.is_empty());
                floor += tile.area();
                Ok(())
            })
        };
        cpu_time(|| bake().unwrap()).1
    });
    // The hills can be walked everywhere, and each prop takes a few square metres.
    let share = floor / (metres * metres) as f64;
    assert!((0.93..0.99).contains(&share), "{share} of the ground is floor");
    println!(
        "  {metres} m with {} props: {tiles} tiles in {seconds:.1} s of CPU time, with a peak of {} \
         (under 300 MB: {})",
        metres * metres / AREA_A_PROP,
        megabytes(peak),
        verdict(peak < 300_000_000)
    );
    seconds
}

/// Hills with a sample at each metre, and boxes of 1 to 2 m at random places and angles.
fn landscape(metres: usize) -> Triangles {
    let hills = |x: f64, z: f64| {
        30.0 * libm::sin(x / 170.0) * libm::cos(z / 130.0) + 2.0 * libm::sin((x + 2.0 * z) / 23.0)
    };
    let side = metres + 1;
    let heights = (0..side * side).map(|at| hills((at % side) as f64, (at / side) as f64));
    let ground = Heightmap::new(side, side, 1.0, heights).unwrap();

    let (props, mut rng) = (metres * metres / AREA_A_PROP, fastrand::Rng::with_seed(1));
    let vertices = (0..props).flat_map(|_| {
        let middle = DVec2::new(rng.f64(), rng.f64()) * metres as f64;
        let y = ground.height_at(middle.x, middle.y).unwrap();
        let half = DVec2::from(libm::sincos(TAU * rng.f64())) * (0.5 + 0.5 * rng.f64());
        (0..8).map(move |corner| {
            let sign = |bit: u32| if corner >> bit & 1 == 1 { 1.0 } else { -1.0 };
            let at = middle + sign(0) * half + sign(1) * half.perp();
            DVec3::new(at.x, y + 1.5 * sign(2), at.y)
        })
    });
    let indices = (0..props as u32).flat_map(|prop| {
        let faces = BOX_FACES.map(|face| face.map(|corner| 8 * prop + corner));
        faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]])
    });
    Triangles::new(vertices, indices).unwrap().with_heightmap(ground)
}
