//! The exact integer predicates that decide the mesh's topology and every test of sight.

use crate::{Fine, Point};

/// Twice the signed area of `abc`: positive when `c` is left of the line from `a` to `b`.
///
/// Exact for coordinates within ±2³⁰.
#[inline]
pub fn orient(a: Point, b: Point, c: Point) -> i64 {
    i64::from(b.x - a.x) * i64::from(c.z - a.z) - i64::from(b.z - a.z) * i64::from(c.x - a.x)
}

/// Positive when `d` is inside the circle through the counter-clockwise `abc`, zero when on it.
///
/// Exact for coordinates within ±2¹³.
#[inline]
pub fn incircle(a: Point, b: Point, c: Point, d: Point) -> i64 {
    let lift = |p: Point| {
        let (x, z) = (i64::from(p.x - d.x), i64::from(p.z - d.z));
        (x, z, x * x + z * z)
    };
    let ((ax, az, a2), (bx, bz, b2), (cx, cz, c2)) = (lift(a), lift(b), lift(c));
    a2 * (bx * cz - bz * cx) + b2 * (cx * az - cz * ax) + c2 * (ax * bz - az * bx)
}

/// Positive when offset `v` points left of offset `u`. Exact across the whole world.
#[inline]
pub fn cross(u: Fine, v: Fine) -> i128 {
    i128::from(u.x) * i128::from(v.z) - i128::from(u.z) * i128::from(v.x)
}

/// [`cross`], where the line along `u` passes through the tile that holds `v`.
///
/// The products may wrap, but their difference is at most `u` times a tile's diagonal. So it is
/// exact while `u` is shorter than 2²⁹ tiles, which no line of sight over loaded tiles is.
#[inline]
pub fn cross_near(u: Fine, v: Fine) -> i64 {
    u.x.wrapping_mul(v.z).wrapping_sub(u.z.wrapping_mul(v.x))
}

/// Positive when offsets `u` and `v` make an acute angle. Exact across the whole world.
#[inline]
pub fn dot(u: Fine, v: Fine) -> i128 {
    i128::from(u.x) * i128::from(v.x) + i128::from(u.z) * i128::from(v.z)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn signs_agree_with_adaptive_floating_point() {
        let mut rng = fastrand::Rng::with_seed(1);
        let float = |p: Point| robust::Coord { x: f64::from(p.x), y: f64::from(p.z) };
        for round in 0..20_000 {
            // A tiny lattice is full of ties, and its scaled copy reaches the limit.
            let (reach, scale) = [(2, 1), (2, 4096), (8192, 1)][round % 3];
            let mut coordinate = || rng.i32(-reach..=reach) * scale;
            let [a, b, c, d] = [(); 4].map(|()| Point::new(coordinate(), coordinate()));
            let turn = robust::orient2d(float(a), float(b), float(c)).partial_cmp(&0.0);
            assert_eq!(Some(orient(a, b, c).cmp(&0)), turn);
            let (u, v) = (Fine::from(b) - a.into(), Fine::from(c) - a.into());
            assert_eq!(Some(cross(u, v).cmp(&0)), turn);
            let inside = robust::incircle(float(a), float(b), float(c), float(d));
            assert_eq!(Some(incircle(a, b, c, d).cmp(&0)), inside.partial_cmp(&0.0));
        }
    }
}
