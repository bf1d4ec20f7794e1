//! Keeps the walls and the strips of floor that are thinner than a step.
//!
//! A narrow between the edges of floors is a wall where no other floor covers it, and a strip where
//! there is no floor on either side. Each is covered by a ring that is a step wide. The rings of
//! walls block, so a wall wins over a strip.

use navtile_core::geometry::closest_on_segment;
use navtile_core::{Area, DVec2, Fine, Inflater};

use super::narrows::{Between, Narrow, STEP, clip, find_narrows, widen};
use super::segment::Segment;
use super::shapes::Kind;
use super::window::{DRIFT, Window};

/// A wall of fewer steps than this could be breached by a widened strip on each side.
const BREACHABLE_STEPS: f64 = 3.0;
/// The rings of a wall and a strip may overlap if their middles are this many steps apart.
const CLASH_STEPS: f64 = 1.5;

/// The ring of a strip stops this many steps short of a dead end, so as not to reach other floor.
const DEAD_END_STEPS: f64 = 2.0;

/// Rings for the thin parts of one window, in sub-steps from its low corner.
#[derive(Default)]
pub(super) struct ThinParts {
    /// They are inflated by the agent's radius.
    pub walls: Vec<Vec<Fine>>,
    pub strips: Vec<(Area, Vec<Fine>)>,
    /// A place where a wall may have cut a strip.
    pub clash: Option<Fine>,
}

impl ThinParts {
    /// The window is `size` sub-steps wide. An agent with a `radius`, in sub-steps, fits no strip.
    pub fn new(window: &Window, size: i64, radius: f64) -> Self {
        let edges = unshared_edges(window);
        let mut walls = find_narrows(&edges, Between::Outside, 1.0);
        let strips =
            if radius > 0.0 { Vec::new() } else { find_narrows(&edges, Between::Inside, 1.0) };
        if walls.is_empty() && strips.is_empty() {
            return Self::default();
        }
        let floors = Floors::new(window, size);
        walls = floors.walls_among(&walls);
        let strips = floors.strips_among(&strips);
        let near_strip = |wall: &Narrow, steps: f64| {
            strips.iter().find_map(|(_, strip)| meeting(wall, strip, steps * STEP))
        };
        if !strips.is_empty() {
            let wider =
                floors.walls_among(&find_narrows(&edges, Between::Outside, BREACHABLE_STEPS));
            walls.extend(wider.into_iter().filter(|it| near_strip(it, BREACHABLE_STEPS).is_some()));
        }

        let inflater = Inflater::covering(radius);
        let wall_ring = |wall: &Narrow| {
            let middle = floors.wall_line(wall);
            // An agent keeps its radius from the wall's faces, not from its middle.
            let faces = if radius > 0.0 { wall.sides.as_flattened() } else { &[] };
            widen(&[&middle, faces].concat(), &inflater)
        };
        let strip_ring = |&(area, strip): &(Area, Narrow)| {
            Some((area, widen(&floors.strip_line(&strip)?, &inflater)))
        };
        let clash = walls.iter().find_map(|wall| near_strip(wall, CLASH_STEPS));
        Self {
            walls: distinct(walls.iter().map(wall_ring)),
            strips: distinct(strips.iter().filter_map(strip_ring)),
            clash: clash.map(|at| Fine::round(at.x, at.y)),
        }
    }
}

fn distinct<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort_unstable();
    items.dedup();
    items
}

/// The floors' edges, less those where two floors abut.
fn unshared_edges(window: &Window) -> Vec<Segment> {
    let all = distinct(window.parts(Kind::Floor).flat_map(|part| window.edges(part)).copied());
    all.iter().copied().filter(|edge| all.binary_search(&edge.reversed()).is_err()).collect()
}

/// An end of one narrow that is within `reach` of the other. Their middles do not cross.
fn meeting(a: &Narrow, b: &Narrow, reach: f64) -> Option<DVec2> {
    let (a, b) = (a.middle(), b.middle());
    let is_near = |line, end| closest_on_segment(line, end).1.length() < reach;
    let end_near = |ends: [DVec2; 2], line| ends.into_iter().find(|&end| is_near(line, end));
    end_near(a, b).or_else(|| end_near(b, a))
}

/// The floors of a window before any rounding, each with its area and its closed edges.
struct Floors {
    polygons: Vec<(Area, Vec<[DVec2; 2]>)>,
    size: f64,
}

impl Floors {
    fn new(window: &Window, size: i64) -> Self {
        let mut edges = Vec::new();
        let polygons = window.parts(Kind::Floor).map(|part| {
            window.closed_edges(part, size, &mut edges);
            (part.area, edges.iter().map(|it| [it.from, it.to].map(Fine::as_dvec2)).collect())
        });
        Self { polygons: polygons.collect(), size: size as f64 }
    }

    /// The area of the floor at a point of the window, if there is any.
    fn area_at(&self, point: DVec2) -> Option<Area> {
        let winds = |&[from, to]: &[DVec2; 2]| {
            let heading = i32::from(from.x <= point.x) - i32::from(to.x <= point.x);
            let is_below = f64::from(heading) * (to - from).perp_dot(point - from) > 0.0;
            heading * i32::from(is_below)
        };
        let holds = |edges: &[[DVec2; 2]]| edges.iter().map(winds).sum::<i32>() > 0;
        self.polygons.iter().filter(|(_, edges)| holds(edges)).map(|(area, _)| *area).max()
    }

    /// The parts of `narrows` that hold no floor.
    fn walls_among(&self, narrows: &[Narrow]) -> Vec<Narrow> {
        let parts = narrows.iter().flat_map(|narrow| self.cut(narrow, &[narrow.middle()]));
        parts.filter(|part| self.area_at(centre(part.middle())).is_none()).collect()
    }

    /// The parts of `narrows` that are floor with none beside them, and their areas.
    fn strips_among(&self, narrows: &[Narrow]) -> Vec<(Area, Narrow)> {
        let mut strips = Vec::new();
        for narrow in narrows {
            let out = narrow.across().normalize() * (DRIFT + 1) as f64;
            let beside =
                |it: &Narrow| [it.sides[0].map(|at| at - out), it.sides[1].map(|at| at + out)];
            let [left, right] = beside(narrow);
            // No way leads through a tip, but a widened one would join the floor that it touches.
            let parts = self.cut(narrow, &[left, narrow.middle(), right]);
            for part in parts.into_iter().filter(|part| !part.tapers()) {
                if beside(&part).iter().all(|&line| self.area_at(centre(line)).is_none()) {
                    strips.extend(self.area_at(centre(part.middle())).map(|area| (area, part)));
                }
            }
        }
        strips
    }

    /// Cuts what the window holds of `narrow` wherever an edge crosses one of `lines`, which run
    /// along it from end to end. What covers each line is then the same throughout a part.
    fn cut(&self, narrow: &Narrow, lines: &[[DVec2; 2]]) -> Vec<Narrow> {
        let [from, to] = narrow.middle();
        let bounds = || STEP..self.size - STEP;
        let along_x = clip(0.0..1.0, from.x, to.x - from.x, bounds());
        let Some(held) = along_x.and_then(|range| clip(range, from.y, to.y - from.y, bounds()))
        else {
            return Vec::new();
        };
        let mut cuts = vec![held.start, held.end];
        for &[start, end] in lines {
            for &[a, b] in self.polygons.iter().flat_map(|(_, edges)| edges) {
                let [before, after] = [a, b].map(|at| (end - start).perp_dot(at - start));
                if (before < 0.0) != (after < 0.0) {
                    let share = (a - start).perp_dot(b - a) / (after - before);
                    cuts.extend(held.contains(&share).then_some(share));
                }
            }
        }
        cuts.sort_unstable_by(f64::total_cmp);
        // A part of under a sub-step is only the noise of a cut at a corner.
        let parts = cuts.windows(2).filter(|ends| (ends[1] - ends[0]) * from.distance(to) >= 1.0);
        parts.map(|ends| narrow.part(ends[0]..ends[1])).collect()
    }

    /// The middle of a wall, made longer where it bends so that its ring meets the next one.
    fn wall_line(&self, wall: &Narrow) -> [DVec2; 2] {
        let half_width = wall.across().length() / 2.0;
        outward_ends(wall).map(|(end, outward)| {
            let further = end + outward * half_width;
            if self.area_at(further).is_none() { further } else { end }
        })
    }

    /// The middle of a strip, made longer so that its ring overlaps what it leads to: the next strip
    /// round a bend, or a room. At a dead end it is made shorter, which may leave nothing.
    fn strip_line(&self, strip: &Narrow) -> Option<[DVec2; 2]> {
        let half_width = strip.across().length() / 2.0;
        let ends = outward_ends(strip);
        let [from, to] = ends.map(|(end, outward)| {
            let lengths = [half_width, STEP].into_iter();
            let on_floor = lengths.take_while(|&it| self.area_at(end + outward * it).is_some());
            end + outward * on_floor.last().unwrap_or(-DEAD_END_STEPS * STEP)
        });
        let (_, forward) = ends[1];
        ((to - from).dot(forward) > 0.0).then_some([from, to])
    }
}

/// Each end of a narrow's middle, with the unit vector that leads out of it.
fn outward_ends(narrow: &Narrow) -> [(DVec2, DVec2); 2] {
    let [from, to] = narrow.middle();
    let forward = (to - from).normalize();
    [(from, -forward), (to, forward)]
}

fn centre([from, to]: [DVec2; 2]) -> DVec2 {
    from.midpoint(to)
}
