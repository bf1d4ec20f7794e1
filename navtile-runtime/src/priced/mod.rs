//! Cheap paths where areas differ in cost, for which no exact method is practical.
//!
//! A* over points sampled along the polygons' edges chooses where to pass from one cost to another.
//! The cone search then straightens each run between those places, and they are moved in turn.

mod refine;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use navtile_core::{Fine, Vertex};
use rustc_hash::FxHashMap;

use crate::graph::{Opening, PolygonIndex, PolygonView, TileGraph};
use crate::search::{Ending, Search};
use refine::Refiner;

const NONE: u32 = u32::MAX;

/// A sampled way is at most about this much dearer than the same way straightened.
const SAMPLING_ERROR: f64 = 1.25;

/// An opening between two polygons, in one direction.
#[derive(Clone, Copy)]
struct Gate {
    start: Fine,
    /// A 256th of the way to its end, which is a whole number of sub-steps.
    part: Fine,
}

impl Gate {
    /// Ways cross strictly inside a gate, so that they never slip through a pinch.
    const NOTCHES: std::ops::RangeInclusive<i64> = 1..=255;

    fn at(self, notch: i64) -> Fine {
        self.start + Fine::new(self.part.x * notch, self.part.z * notch)
    }
}

/// How a way comes to a sample.
#[derive(Clone, Copy)]
enum Via {
    Start,
    Gate(Gate),
    /// By this one of the attachments in the tile before.
    Link(usize),
    /// It ends there, at the goal with this number.
    Goal(usize),
}

#[derive(Clone, Copy)]
struct Sample {
    point: Fine,
    /// The polygon that the way goes on across.
    place: PolygonIndex,
    via: Via,
    cost: f64,
    parent: u32,
    is_expanded: bool,
}

/// Names the samples that one polygon leads to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Gate([Vertex; 2], PolygonIndex),
    Link(usize),
    Goal(usize),
}

/// It takes its start, aim, filter and slack from a [`Search`].
#[derive(Default)]
pub struct Priced {
    samples: Vec<Sample>,
    /// The first sample of each group.
    groups: FxHashMap<(PolygonIndex, Key), u32>,
    /// By the bits of their estimates, which order as those do.
    waiting: BinaryHeap<Reverse<(u64, u32)>>,
    /// What a sub-step that is left is taken to cost.
    rate: f64,
    limit: f64,
    arrival: Option<u32>,
    expansions: usize,
    refiner: Refiner,
}

impl Priced {
    pub fn clear(&mut self) {
        self.samples.clear();
        self.groups.clear();
        self.waiting.clear();
        (self.arrival, self.expansions) = (None, 0);
    }

    pub fn expansions(&self) -> usize {
        self.expansions
    }

    /// `limit` is the most that a way may cost, in sub-steps.
    pub fn begin(&mut self, job: &Search, limit: f64) {
        self.clear();
        self.rate = job.filter.least_cost().unwrap_or(1.0) * (1.0 + job.slack);
        self.limit = limit * SAMPLING_ERROR * (1.0 + job.slack);
        for &place in &job.starts {
            let index = self.add(job.start, place, Via::Start);
            self.relax(job, index, NONE, 0.0);
        }
    }

    /// Expands up to `budget` samples, and tells how the search ended if it did.
    pub fn resume(&mut self, mesh: &TileGraph, job: &Search, budget: usize) -> Option<Ending> {
        for _ in 0..budget.max(1) {
            let Some(Reverse((estimate, index))) = self.waiting.pop() else {
                return Some(Ending::Exhausted);
            };
            let sample = &mut self.samples[index as usize];
            if f64::from_bits(estimate) > self.limit {
                return Some(Ending::OverLimit);
            }
            if let Via::Goal(_) = sample.via {
                self.arrival = Some(index);
                return Some(Ending::Arrived);
            }
            if !std::mem::replace(&mut sample.is_expanded, true) {
                self.expand(mesh, job, index);
            }
        }
        None
    }

    /// Each polygon that a way has entered, with the way's cost, perhaps many times.
    pub fn entered(&self) -> impl Iterator<Item = (PolygonIndex, f64)> {
        self.samples
            .iter()
            .filter(|sample| sample.is_expanded)
            .map(|sample| (sample.place, sample.cost))
    }

    fn expand(&mut self, mesh: &TileGraph, job: &Search, index: u32) {
        self.expansions += 1;
        let Sample { point, place, cost, parent, via, .. } = self.samples[index as usize];
        let (face, filter) = (mesh.face(place), &job.filter);
        let rate = filter.cost(face.polygon.area);
        let cost_at = |to: Fine| cost + rate * point.distance(to);
        let behind = matches!(via, Via::Gate(_)).then(|| self.samples[parent as usize].place);
        for opening in (0..face.edges.len()).flat_map(|k| face.openings(k)) {
            let area = mesh.face_near(&face, opening.beyond).polygon.area;
            // Going back pays only after running along the cheaper side of a border.
            if filter.allows(area) && (behind != Some(opening.beyond) || filter.cost(area) > rate) {
                for next in self.gate(&face, opening, filter.cost(area) != rate) {
                    self.relax(job, next, index, cost_at(self.samples[next as usize].point));
                }
            }
        }
        for home in job.aim.on(place) {
            let (goal, number) = job.aim.goals[job.aim.homes[home].1 as usize];
            let next = self.lone((place, Key::Goal(number)), goal, place, Via::Goal(number));
            self.relax(job, next, index, cost_at(goal));
        }
        for (number, attachment) in mesh.off_mesh.moored_on(place) {
            let Some((beyond, landing, toll)) = attachment.exit(mesh, filter) else { continue };
            let next = self.lone((place, Key::Link(number)), landing, beyond, Via::Link(number));
            self.relax(
                job,
                next,
                index,
                cost_at(attachment.point) + toll * filter.cost(attachment.link.link.area),
            );
        }
    }

    /// The samples of an opening: more on a long one, and twice as many where the cost changes.
    fn gate(
        &mut self,
        face: &PolygonView,
        opening: Opening,
        is_border: bool,
    ) -> std::ops::Range<u32> {
        let [start, end] = opening.ends.map(|end| face.point(end));
        let part =
            Fine::new((end.x - start.x) / Fine::PER_STEP, (end.z - start.z) / Fine::PER_STEP);
        let eighths = 8 * part.x.abs().max(part.z.abs()) / i64::from(face.tile().settings().span());
        let gaps = eighths.clamp(4, 8) << u32::from(is_border);
        let fresh = self.samples.len() as u32;
        let first = *self
            .groups
            .entry((face.place, Key::Gate(opening.ends, opening.beyond)))
            .or_insert(fresh);
        if first == fresh {
            let gate = Gate { start, part };
            for notch in (0..=gaps).map(|i| 1 + 254 * i / gaps) {
                self.add(gate.at(notch), opening.beyond, Via::Gate(gate));
            }
        }
        first..first + gaps as u32 + 1
    }

    fn lone(
        &mut self,
        key: (PolygonIndex, Key),
        point: Fine,
        place: PolygonIndex,
        via: Via,
    ) -> u32 {
        let fresh = self.samples.len() as u32;
        let index = *self.groups.entry(key).or_insert(fresh);
        if index == fresh { self.add(point, place, via) } else { index }
    }

    fn add(&mut self, point: Fine, place: PolygonIndex, via: Via) -> u32 {
        self.samples.push(Sample {
            point,
            place,
            via,
            cost: f64::INFINITY,
            parent: NONE,
            is_expanded: false,
        });
        self.samples.len() as u32 - 1
    }

    #[inline]
    fn relax(&mut self, job: &Search, index: u32, parent: u32, cost: f64) {
        let sample = &mut self.samples[index as usize];
        if cost < sample.cost && !sample.is_expanded {
            (sample.cost, sample.parent) = (cost, parent);
            let estimate = cost + self.rate * job.aim.least_from(sample.point);
            self.waiting.push(Reverse((estimate.to_bits(), index)));
        }
    }
}
