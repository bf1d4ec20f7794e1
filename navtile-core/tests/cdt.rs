//! The triangulation against a brute-force model of its points and constraints.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use navtile_core::Point;
use navtile_core::cdt::{Cdt, CdtError, HalfEdge, Located};

type Segment = [Point; 2];

fn at(x: i32, z: i32) -> Point {
    Point::new(x, z)
}

fn square(size: i32) -> Cdt {
    Cdt::new(at(0, 0), at(size, size)).unwrap()
}

fn float(point: Point) -> robust::Coord<f64> {
    robust::Coord { x: point.x.into(), y: point.z.into() }
}

fn turn(a: Point, b: Point, c: Point) -> f64 {
    robust::orient2d(float(a), float(b), float(c))
}

fn lies_on([a, b]: Segment, point: Point) -> bool {
    turn(a, b, point) == 0.0 && (a.min(b)..=a.max(b)).contains(&point)
}

fn cross([a, b]: Segment, [c, d]: Segment) -> bool {
    turn(a, b, c) * turn(a, b, d) < 0.0 && turn(c, d, a) * turn(c, d, b) < 0.0
}

fn half_edges(cdt: &Cdt) -> impl Iterator<Item = HalfEdge> {
    cdt.faces().flat_map(|edge| [edge, edge.next(), edge.prev()])
}

fn triangle(cdt: &Cdt, edge: HalfEdge) -> [Point; 3] {
    [edge, edge.next(), edge.prev()].map(|edge| cdt.origin(edge))
}

/// Everything that can be seen of a triangulation but its numbering.
fn shape(cdt: &Cdt) -> BTreeSet<([Point; 3], bool)> {
    half_edges(cdt).map(|edge| (triangle(cdt, edge), cdt.is_constrained(edge))).collect()
}

/// What the triangulation should hold, kept as plain lists.
struct Model {
    min: Point,
    max: Point,
    inserted: Vec<Point>,
    enforced: Vec<Segment>,
    present: BTreeSet<Point>,
}

impl Model {
    fn new(min: Point, max: Point) -> Self {
        let present = BTreeSet::new();
        let mut model = Self { min, max, inserted: vec![], enforced: vec![], present };
        model.refresh();
        model
    }

    fn is_crossing(&self, point: Point) -> bool {
        let through = || self.enforced.iter().filter(|&&segment| lies_on(segment, point));
        through().any(|&first| through().any(|&second| cross(first, second)))
    }

    fn refresh(&mut self) {
        let (min, max) = (self.min, self.max);
        let crossings = self.present.iter().copied().filter(|&point| self.is_crossing(point));
        let held = self.inserted.iter().chain(self.enforced.as_flattened()).copied();
        let corners = [min, max, at(min.x, max.z), at(max.x, min.z)];
        self.present = crossings.chain(held).chain(corners).collect();
    }

    fn blocks(&self, new: Segment) -> bool {
        let meet = |old| self.present.iter().any(|&p| lies_on(old, p) && lies_on(new, p));
        self.enforced.iter().any(|&old| cross(old, new) && !meet(old))
    }

    /// Makes the same random edit here and in `cdt`.
    fn edit(&mut self, cdt: &mut Cdt, rng: &mut Rng, [a, b]: Segment) {
        match rng.u8(..10) {
            0..2 => {
                cdt.insert(a).unwrap();
                self.inserted.push(a);
            }
            2..4 if !self.inserted.is_empty() => {
                cdt.remove(self.inserted.swap_remove(rng.usize(..self.inserted.len()))).unwrap();
            }
            4..6 if !self.enforced.is_empty() => {
                let [a, b] = self.enforced.swap_remove(rng.usize(..self.enforced.len()));
                if rng.bool() { cdt.release(a, b) } else { cdt.release(b, a) }.unwrap();
            }
            _ if a == b => assert_eq!(cdt.enforce(a, b), Err(CdtError::ZeroLength { point: a })),
            _ if self.blocks([a, b]) => {
                let before = shape(cdt);
                let Err(CdtError::Crossing { crossed, .. }) = cdt.enforce(a, b) else {
                    panic!("{a}-{b} crosses a constraint");
                };
                assert!(cross(crossed, [a, b]));
                assert_eq!(shape(cdt), before);
            }
            _ => {
                cdt.enforce(a, b).unwrap();
                self.enforced.push([a, b]);
            }
        }
        self.refresh();
    }

    fn check(&self, cdt: &Cdt) {
        cdt.validate().unwrap();
        let apexes: BTreeMap<Segment, Point> =
            half_edges(cdt).map(|e| triangle(cdt, e)).map(|[a, b, c]| ([a, b], c)).collect();
        assert_eq!(apexes.len(), half_edges(cdt).count());
        assert_eq!(apexes.keys().map(|ends| ends[0]).collect::<BTreeSet<_>>(), self.present);
        for edge in half_edges(cdt) {
            let [a, b, c] = triangle(cdt, edge);
            assert!(turn(a, b, c) > 0.0);
            assert_eq!(cdt.find_edge(a, b), Some(edge));
            assert_eq!(cdt.find_edge(b, a), cdt.twin(edge));
            assert!(!self.enforced.iter().any(|&segment| cross(segment, [a, b])));
            let constrained = self.enforced.iter().any(|&s| lies_on(s, a) && lies_on(s, b));
            assert_eq!(cdt.is_constrained(edge), constrained);
            if let Some(&d) = apexes.get(&[b, a]).filter(|_| !constrained) {
                let inside = robust::incircle(float(a), float(b), float(c), float(d));
                assert!(inside < 0.0 || (inside == 0.0 && a.max(b) < c.max(d)));
            }
        }
    }

    fn check_location(&self, cdt: &Cdt, point: Point) {
        match cdt.locate(point) {
            Located::Outside => panic!("{point} is inside"),
            Located::Point(edge) => assert_eq!(cdt.origin(edge), point),
            Located::Edge(edge) => {
                let [a, b, _] = triangle(cdt, edge);
                assert!(lies_on([a, b], point) && !self.present.contains(&point));
            }
            Located::Face(edge) => {
                let [a, b, c] = triangle(cdt, edge);
                assert!([[a, b], [b, c], [c, a]].iter().all(|&[u, v]| turn(u, v, point) > 0.0));
            }
        }
    }

    fn build_shuffled(&self, rng: &mut Rng) -> Cdt {
        let mut cdt = Cdt::new(self.min, self.max).unwrap();
        let (mut points, mut segments) = (self.inserted.clone(), self.enforced.clone());
        points.extend(self.present.iter().filter(|&&point| self.is_crossing(point)));
        rng.shuffle(&mut points);
        rng.shuffle(&mut segments);
        points.iter().for_each(|&point| cdt.insert(point).unwrap());
        segments.iter().for_each(|&[a, b]| cdt.enforce(a, b).unwrap());
        cdt
    }
}

/// Calls `each` after every edit of many random sequences, with a point to probe.
fn after_random_edits(seed: u64, mut each: impl FnMut(&Model, &Cdt, Point)) {
    let mut rng = Rng::with_seed(seed);
    let mut cdt = square(1);
    for round in 0..180 {
        // Small lattices are full of ties and overlaps; the scaled ones reach the limit.
        let (x, z, scale) =
            [(2, 2, 1), (4, 4, 2048), (8, 1, 1), (7, 7, 1), (40, 3, 1), (8192, 8192, 1)][round % 6];
        let mut model = Model::new(at(-x * scale, -z * scale), at(x * scale, z * scale));
        cdt.reset(model.min, model.max).unwrap();
        for _ in 0..150 {
            let [a, b, probe] =
                [(); 3].map(|()| at(rng.i32(-x..=x) * scale, rng.i32(-z..=z) * scale));
            model.edit(&mut cdt, &mut rng, [a, b]);
            each(&model, &cdt, probe);
        }
    }
}

#[test]
fn every_edit_leaves_a_constrained_delaunay_triangulation() {
    after_random_edits(1, |model, cdt, probe| {
        model.check(cdt);
        model.check_location(cdt, probe);
    });
}

#[test]
fn history_does_not_show_in_the_triangles() {
    let mut rng = Rng::with_seed(2);
    after_random_edits(3, |model, cdt, _| {
        if rng.u8(..8) == 0 {
            assert_eq!(shape(cdt), shape(&model.build_shuffled(&mut rng)));
        }
    });
}

#[test]
fn long_constraints_through_dense_points_come_and_go() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..20 {
        let mut model = Model::new(at(0, 0), at(60, 60));
        let random = |rng: &mut Rng| at(rng.i32(0..=60), rng.i32(0..=60));
        model.inserted = (0..300).map(|_| random(&mut rng)).collect();
        model.refresh();
        let mut cdt = model.build_shuffled(&mut rng);
        for _ in 0..40 {
            let segment = [random(&mut rng), random(&mut rng)];
            model.edit(&mut cdt, &mut rng, segment);
            model.check(&cdt);
        }
    }
}

#[test]
fn a_crossing_point_stays_until_one_of_its_constraints_goes() {
    let (mut cdt, centre) = (square(8), at(4, 4));
    cdt.insert(centre).unwrap();
    cdt.enforce(at(1, 4), at(7, 4)).unwrap();
    cdt.enforce(at(4, 1), at(4, 7)).unwrap();
    cdt.remove(centre).unwrap();
    assert!(matches!(cdt.locate(centre), Located::Point(_)));
    cdt.release(at(4, 1), at(4, 7)).unwrap();
    assert!(matches!(cdt.locate(centre), Located::Edge(edge) if cdt.is_constrained(edge)));
}

#[test]
fn refused_edits_name_the_cause_and_change_nothing() {
    let mut cdt = square(10);
    cdt.enforce(at(2, 2), at(8, 2)).unwrap();
    cdt.insert(at(5, 2)).unwrap();
    let before = shape(&cdt);
    let far = at(i32::MIN, i32::MAX);
    let refusals = [
        (cdt.insert(at(11, 0)), "point (11, 0) is outside"),
        (cdt.remove(far), "is outside"),
        (cdt.enforce(at(1, 1), far), "is outside"),
        (cdt.release(at(2 + 65536, 2), at(8, 2)), "is outside"),
        (cdt.remove(at(3, 3)), "(3, 3) is not inserted"),
        (cdt.remove(at(2, 2)), "(2, 2) is not inserted"),
        (cdt.remove(at(0, 0)), "(0, 0) is not inserted"),
        (cdt.release(at(2, 2), at(5, 2)), "(2, 2)-(5, 2) is not enforced"),
        (cdt.enforce(at(3, 0), at(3, 9)), "crosses the constrained edge (2, 2)-(5, 2)"),
        (cdt.reset(at(0, 0), at(8193, 1)), "(8193, 1) is out of range"),
        (cdt.reset(far, at(1, 1)), "is out of range"),
        (cdt.reset(at(0, 0), at(0, 5)), "is empty"),
    ];
    for (result, cause) in refusals {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(shape(&cdt), before);
    assert_eq!(cdt.locate(far), Located::Outside);
    assert_eq!(cdt.find_edge(at(2, 2), far), None);
    assert_eq!(cdt.find_edge(at(2, 2), at(8, 2)), None);
}

#[test]
fn a_full_lattice_fills_and_empties() {
    let mut points: Vec<_> = (0..256 * 256).map(|k| at(k / 256, k % 256)).collect();
    let mut rng = Rng::with_seed(5);
    let mut cdt = square(255);
    rng.shuffle(&mut points);
    points.iter().for_each(|&point| cdt.insert(point).unwrap());
    assert_eq!(cdt.faces().count(), 2 * 255 * 255);
    let full = shape(&cdt);
    for end in [at(255, 1), at(255, 254), at(255, 255)] {
        cdt.enforce(at(0, 0), end).unwrap();
        cdt.validate().unwrap();
        cdt.release(at(0, 0), end).unwrap();
    }
    assert!(shape(&cdt) == full);
    rng.shuffle(&mut points);
    points.iter().for_each(|&point| cdt.remove(point).unwrap());
    assert_eq!(shape(&cdt), shape(&square(255)));
}

#[test]
fn a_hub_of_thousands_of_constraints_comes_and_goes() {
    let (mut cdt, hub) = (square(4000), at(2000, 2000));
    let mut tips: Vec<_> = (0..4000).flat_map(|x| [at(x, 1), at(x, 3999)]).collect();
    Rng::with_seed(6).shuffle(&mut tips);
    tips.iter().for_each(|&tip| cdt.enforce(hub, tip).unwrap());
    cdt.validate().unwrap();
    assert!(tips.iter().all(|&tip| cdt.find_edge(hub, tip).is_some()));
    tips.iter().for_each(|&tip| cdt.release(hub, tip).unwrap());
    assert_eq!(shape(&cdt), shape(&square(4000)));
}

#[test]
fn removing_a_point_with_many_edges_leaves_no_trace() {
    let mut rng = Rng::with_seed(8);
    for round in 0..120 {
        // The hub is free, on a constraint, or on the border.
        let hub = at(if round % 3 == 2 { 0 } else { 4000 }, 4000);
        let mut cdt = square(8000);
        if round % 3 == 1 {
            cdt.enforce(at(4000, 0), at(4000, 8000)).unwrap();
        }
        // Two rough lines, most of whose points are joined to the hub.
        let roughness = rng.i32(0..8);
        for z in [0, 7990] {
            let line: Vec<_> = (0..=50).map(|x| at(160 * x, z + rng.i32(0..=roughness))).collect();
            line.windows(2).for_each(|wall| cdt.enforce(wall[0], wall[1]).unwrap());
        }
        let before = shape(&cdt);
        cdt.insert(hub).unwrap();
        assert!(half_edges(&cdt).filter(|&edge| cdt.origin(edge) == hub).count() > 24);
        cdt.remove(hub).unwrap();
        cdt.validate().unwrap();
        assert_eq!(shape(&cdt), before);
    }
}

#[test]
fn warm_edits_and_resets_do_not_allocate() {
    let mut rng = Rng::with_seed(7);
    let mut random = || at(rng.i32(0..=90), rng.i32(0..=90));
    let walls: Vec<_> = (0..2000).map(|_| (random(), random())).collect();
    let mut kept = Vec::with_capacity(walls.len());
    let mut cdt = square(100);
    let mut churn = |cdt: &mut Cdt| {
        for &(a, offset) in &walls {
            let b = at(a.x + offset.x / 10, a.z + offset.z / 10);
            cdt.insert(offset).unwrap();
            kept.extend(cdt.enforce(a, b).map(|()| [a, b]));
        }
        kept.drain(..).for_each(|[a, b]| cdt.release(a, b).unwrap());
        walls.iter().for_each(|&(_, point)| cdt.remove(point).unwrap());
    };
    churn(&mut cdt);
    let allocations = allocation_counter::measure(|| {
        (0..4).for_each(|_| churn(&mut cdt));
        cdt.reset(at(0, 0), at(100, 100)).unwrap();
        churn(&mut cdt);
    });
    assert_eq!(allocations.count_total, 0);
}
