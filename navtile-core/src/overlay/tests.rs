use super::*;
use crate::geometry::{cross, orient};

const SIZE: i32 = 12;

/// Counter-clockwise triangles in and round the window. Coarse ones are full of degeneracies.
fn triangles(rng: &mut fastrand::Rng) -> Vec<(Role, [Fine; 3])> {
    let grain = [1, 128, 256, 1024][rng.usize(..4)];
    let mut triangles = Vec::new();
    for _ in 0..rng.usize(1..7) {
        let mut coordinate = || rng.i64(-2048 / grain..=5120 / grain) * grain;
        let [a, b, c] = [(); 3].map(|()| Fine::new(coordinate(), coordinate()));
        let roles = [Role::Floor(Area(0)), Role::Floor(Area(2)), Role::Paint(Area(1)), Role::Block];
        let ring = if cross(b - a, c - a) > 0 { [a, b, c] } else { [a, c, b] };
        triangles.push((roles[rng.usize(..4)], ring));
    }
    triangles
}

fn resolve(triangles: &[(Role, [Fine; 3])]) -> Outline {
    let mut overlay = Overlay::default();
    overlay.begin(SIZE);
    triangles.iter().for_each(|(role, ring)| overlay.add_ring(*role, ring));
    overlay.resolve().clone()
}

/// The label at `point` by the triangles themselves, unless rounding could reach it.
fn true_label(triangles: &[(Role, [Fine; 3])], point: Fine) -> Option<Option<Area>> {
    let mut inside = Vec::new();
    for (role, ring) in triangles {
        let sides = ring_edges(ring).map(|(a, b)| (cross(b - a, point - a), b - a));
        if sides
            .clone()
            .any(|(side, run)| side.abs() <= 128 * i128::from(run.x.abs() + run.z.abs()))
        {
            return None;
        }
        if sides.clone().all(|(side, _)| side > 0) {
            inside.push(*role);
        }
    }
    let floor = [Area(2), Area(0)].into_iter().find(|&a| inside.contains(&Role::Floor(a)));
    let painted = inside.contains(&Role::Paint(Area(1)));
    let label = floor.map(|area| if painted { Area(1) } else { area });
    Some(label.filter(|_| !inside.contains(&Role::Block)))
}

/// The label at `point` by the nearest boundary straight above or below, if there is one.
fn outline_label(outline: &Outline, point: Fine) -> Option<Option<Area>> {
    let x = point.x as f64 / 256.0;
    let over = outline.boundaries.iter().filter(|b| f64::from(b.from.x) < x && x < b.to.x.into());
    let heights = over.map(|b| {
        let t = (x - f64::from(b.from.x)) / f64::from(b.to.x - b.from.x);
        (f64::from(b.from.z) + t * f64::from(b.to.z - b.from.z) - point.z as f64 / 256.0, b)
    });
    match heights.min_by(|a, b| a.0.abs().total_cmp(&b.0.abs())) {
        Some((height, boundary)) => Some(if height > 0.0 { boundary.right } else { boundary.left }),
        None => outline.boundaries.is_empty().then_some(outline.fill),
    }
}

#[test]
fn labels_match_the_rings_wherever_rounding_cannot_reach() {
    let mut rng = fastrand::Rng::with_seed(2);
    let mut compared = 0;
    for _ in 0..5000 {
        let triangles = triangles(&mut rng);
        let outline = resolve(&triangles);
        for _ in 0..30 {
            let point = Fine::new(rng.i64(0..1536) * 2 + 1, rng.i64(0..1536) * 2 + 1);
            if let (Some(want), Some(got)) =
                (true_label(&triangles, point), outline_label(&outline, point))
            {
                assert_eq!(got, want, "{point:?} in {triangles:?}");
                compared += 1;
            }
        }
    }
    assert!(compared > 30_000);
}

#[test]
fn boundaries_meet_only_at_their_ends_in_any_input_order() {
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..5000 {
        let mut triangles = triangles(&mut rng);
        let outline = resolve(&triangles);
        for a in &outline.boundaries {
            for b in &outline.boundaries {
                let parts = |s: &Boundary, t: &Boundary| {
                    orient(s.from, s.to, t.from) * orient(s.from, s.to, t.to) < 0
                };
                let holds = |p: Point| orient(a.from, a.to, p) == 0 && a.from < p && p < a.to;
                assert!(!(parts(a, b) && parts(b, a) || holds(b.from) || holds(b.to)));
            }
        }
        rng.shuffle(&mut triangles);
        assert_eq!(resolve(&triangles), outline);
    }
}

#[test]
fn resolving_after_any_edit_equals_resolving_afresh() {
    let mut rng = fastrand::Rng::with_seed(4);
    let (mut overlay, mut cache) = (Overlay::default(), Cache::default());
    let sheet = [[-1, -1], [40, -1], [-1, 40]].map(|[x, z]| Point::new(x, z).into());
    let mut present = vec![(Role::Floor(Area(0)), sheet)];
    for _ in 0..20_000 {
        if rng.usize(..24) < present.len() - 1 {
            present.remove(rng.usize(1..present.len()));
        } else {
            // Small triangles leave most of the window alone, and coarse ones are degenerate.
            let (role, ring) = triangles(&mut rng)[0];
            let shrink = [1, 2, 4, 8][rng.usize(..4)];
            let shift = Fine::new(rng.i64(-2..24) * 128, rng.i64(-2..24) * 128);
            let ring = ring.map(|p| Fine::new(p.x / shrink, p.z / shrink) + shift);
            present.insert(rng.usize(1..=present.len()), (role, ring));
        }
        overlay.begin(SIZE);
        present.iter().for_each(|(role, ring)| overlay.add_ring(*role, ring));
        let afresh = overlay.resolve_after(&mut Cache::default()).clone();
        assert_eq!(*overlay.resolve_after(&mut cache), afresh, "{present:?}");
    }
}
