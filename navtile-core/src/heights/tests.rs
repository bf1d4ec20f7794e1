use fastrand::Rng;

use super::*;
use crate::geometry::{cross, orient};

type Input = (u8, Vec<(Vertex, i32)>, Vec<[Vertex; 2]>);

/// Rough ground, with a fan of creases from one corner so that none cross.
fn rough_ground(rng: &mut Rng) -> Input {
    let span = *rng.choice(&[2, 7, 16, 64, 240, 255]).unwrap();
    let grain = *rng.choice(&[1, 1, 4, 16]).unwrap();
    let base = *rng.choice(&[0, -70_000, i32::MIN, i32::MAX - 65_535]).unwrap();
    let mut vertices = square_corners(span).to_vec();
    for _ in 0..rng.usize(..150) {
        let [x, z] = [(); 2].map(|()| rng.u8(..=span) / grain * grain);
        vertices.push(Vertex::new(x, z));
    }
    vertices.sort();
    vertices.dedup();
    let creases = (0..rng.usize(..4)).map(|_| [vertices[0], *rng.choice(&vertices[1..]).unwrap()]);
    let creases = creases.collect();
    (span, vertices.into_iter().map(|v| (v, base + rng.i32(0..=65_535))).collect(), creases)
}

/// A point in the tile, often on a line of the lattice.
fn point(rng: &mut Rng, span: u8) -> Fine {
    let grain = *rng.choice(&[1, 256, 1024]).unwrap();
    let [x, z] = [(); 2].map(|()| rng.i64(0..=i64::from(span) * 256) / grain * grain);
    Fine::new(x, z)
}

/// The unrounded fine height in every triangle that holds `point`.
fn heights_by_scan(heights: &Heights, span: u8, point: Fine) -> Vec<f64> {
    let interpolate = |corners: [(Vertex, i64); 3]| {
        let [a, b, c] = corners.map(|(vertex, _)| Fine::from(vertex) - point);
        let weights = [cross(b, c), cross(c, a), cross(a, b)];
        let sum: i128 = (0..3).map(|k| weights[k] * i128::from(corners[k].1)).sum();
        let height = 256.0 * sum as f64 / weights.iter().sum::<i128>() as f64;
        weights.iter().all(|&weight| weight >= 0).then_some(height)
    };
    heights.triangles(span).filter_map(interpolate).collect()
}

#[test]
fn heights_equal_a_scan_of_the_triangles() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..200 {
        let (span, samples, creases) = rough_ground(&mut rng);
        let surface = Heights::triangulated(span, &samples, &creases).unwrap();
        for &(vertex, y) in &samples {
            assert_eq!(surface.at(vertex.into()), i64::from(y) * 256);
        }
        let plane = Heights::plane(span, rng.i32(..), rng.i32(..), rng.i32(..));
        for heights in [surface, plane, Heights::level(rng.i32(..))] {
            let areas = heights.triangles(span).map(|corners| {
                let [a, b, c] = corners.map(|corner| corner.0.into());
                u64::try_from(orient(a, b, c)).unwrap()
            });
            assert_eq!(areas.sum::<u64>(), 2 * u64::from(span).pow(2));
            for _ in 0..100 {
                let point = point(&mut rng, span);
                let scanned = heights_by_scan(&heights, span, point);
                assert!(!scanned.is_empty());
                assert!(scanned.iter().all(|y| (y - heights.at(point) as f64).abs() < 0.501));
            }
        }
    }
}

#[test]
fn bends_are_exactly_the_crossings_of_edges() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..200 {
        let (span, samples, creases) = rough_ground(&mut rng);
        let heights = Heights::triangulated(span, &samples, &creases).unwrap();
        for _ in 0..40 {
            let (a, b) = (point(&mut rng, span), point(&mut rng, span));
            let crossing = |(p, q): (Fine, Fine)| {
                let turn = cross(b - a, q - p) as f64;
                let [t, u] = [q - p, b - a].map(|along| cross(p - a, along) as f64 / turn);
                (t > 0.0 && t < 1.0 && (0.0..=1.0).contains(&u)).then_some(t.to_bits())
            };
            let edges = heights.triangles(span).flat_map(|corners| {
                [0, 1, 2].map(|k| (corners[k].0.into(), corners[(k + 1) % 3].0.into()))
            });
            let expected: std::collections::BTreeSet<_> = edges.filter_map(crossing).collect();
            let mut found = Vec::new();
            heights.bends(a, b, |t| found.push(t.to_bits()));
            assert_eq!(expected, found.into_iter().collect());
        }
    }
}

#[test]
fn order_and_repeats_do_not_show() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..100 {
        let (span, mut samples, mut creases) = rough_ground(&mut rng);
        let first = Heights::triangulated(span, &samples, &creases);
        samples.extend_from_within(..2);
        creases.extend(creases.clone().into_iter().map(|[a, b]| [b, a]));
        rng.shuffle(&mut samples);
        rng.shuffle(&mut creases);
        assert_eq!(Heights::triangulated(span, &samples, &creases).unwrap(), first.unwrap());
    }
}

fn corners_at(heights: [i32; 4]) -> Vec<(Vertex, i32)> {
    square_corners(10).into_iter().zip(heights).collect()
}

#[test]
fn a_crease_chooses_between_ridge_and_valley() {
    let ([a, b, c, d], saddle) = (square_corners(10), corners_at([0, 8, 0, 8]));
    let middle = |crease| {
        Heights::triangulated(10, &saddle, &[crease]).unwrap().at(Vertex::new(5, 5).into())
    };
    assert_eq!([middle([a, c]), middle([b, d])], [0, 8 * 256]);
}

#[test]
fn samples_in_one_plane_give_that_plane() {
    let fit = |heights| Heights::triangulated(10, &corners_at(heights), &[]).unwrap();
    assert_eq!(fit([-3; 4]).as_level(), Some(-3));
    assert_eq!(fit([1, 3, 8, 6]), Heights::plane(10, 1, 3, 6));
    assert_eq!(fit([1, 3, 8, 6]).range(), [1, 8]);
    assert!(!fit([1, 3, 9, 6]).is_plane());
}

#[test]
fn points_outside_take_the_height_of_the_border() {
    let surface = Heights::triangulated(10, &corners_at([1, 3, 9, 6]), &[]).unwrap();
    for heights in [surface, Heights::plane(10, 1, 3, 6)] {
        assert_eq!(heights.at(Fine::new(i64::MAX, i64::MIN)), 3 * 256);
    }
}

#[test]
fn every_lattice_point_may_be_a_sample() {
    let vertices = (0..=255).flat_map(|x| (0..=255).map(move |z| Vertex::new(x, z)));
    let samples: Vec<_> = vertices.map(|v| (v, i32::from(v.x ^ v.z))).collect();
    let heights = Heights::triangulated(255, &samples, &[]).unwrap();
    assert_eq!(heights.triangles(255).count(), 2 * 255 * 255);
    assert!(samples.iter().all(|&(vertex, y)| heights.at(vertex.into()) == i64::from(y) * 256));
}

#[test]
fn bad_samples_and_creases_are_named() {
    use HeightsError::*;
    let refuse = |extra: &[(Vertex, i32)], creases: &[[Vertex; 2]]| {
        Heights::triangulated(10, &[&corners_at([0; 4]), extra].concat(), creases).unwrap_err()
    };
    let ([a, b, c, d], inner, outer) = (square_corners(10), Vertex::new(1, 2), Vertex::new(11, 0));
    assert_eq!(refuse(&[(outer, 0)], &[]), Outside(outer.into()));
    assert_eq!(refuse(&[(c, 1)], &[]), TwoHeights(c.into()));
    assert_eq!(refuse(&[(inner, 65_536)], &[]), TooTall(65_536));
    assert_eq!(refuse(&[], &[[a, inner]]), NoSample(inner.into()));
    assert!(matches!(refuse(&[], &[[a, c], [b, d]]), Triangulation(_)));
    assert!(matches!(refuse(&[], &[[a, a]]), Triangulation(_)));
    assert_eq!(Heights::triangulated(10, &[], &[]), Err(NoSample(a.into())));
}
