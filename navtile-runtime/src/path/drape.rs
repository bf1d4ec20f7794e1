//! Adds points to a path wherever the floor's slope changes, so that it lies on the ground.

use glam::{DVec3, Vec3Swizzles};
use navtile_core::Fine;

use super::Path;
use crate::error::MeshError;
use crate::graph::PolygonView;
use crate::snapshot::Snapshot;
use crate::spatial::Containment;

/// A point this many height steps or less off the line between its neighbours is not needed.
const NEEDLESS: f64 = 1.0 / 16.0;

impl Snapshot {
    /// Sets `points` to those of `path`, and between them each place where the floor's slope
    /// changes, so that straight lines through them stay on the floor. A step up or down gives two
    /// points, one above the other, and an off-mesh link only its ends. It allocates only to grow
    /// `points`.
    ///
    /// Fails, and leaves `points` alone, if a tile of the path has changed since it was found.
    pub fn drape(&self, path: &Path, points: &mut Vec<DVec3>) -> Result<(), MeshError> {
        self.graph.are_current(path.corridor().iter().copied())?;
        points.clear();
        points.extend(path.points.first());
        let mut polygons = path.corridor().iter().map(|id| self.graph.polygon(id.index)).peekable();
        let mut takeoffs = path.crossings.iter().map(|crossing| crossing.point).peekable();
        for (index, ends) in path.points.windows(2).enumerate() {
            let leg = Leg { from: self.graph.plan(ends[0])?, to: self.graph.plan(ends[1])? };
            if takeoffs.next_if_eq(&index).is_some() {
                let lands_on = |polygon: &PolygonView| {
                    polygon.containment(leg.to) != Containment::Outside
                        && self.graph.position(polygon, leg.to) == ends[1]
                };
                while polygons.next_if(|polygon| !lands_on(polygon)).is_some() {}
                points.push(ends[1]);
                continue;
            }
            let (start, mut done) = (points.len() - 1, 0.0);
            while let Some(polygon) = polygons.peek() {
                let overlap = polygon.clip_segment([leg.from, leg.to]);
                if overlap.entry <= done && overlap.exit > done {
                    self.lay(polygon, leg, [done, overlap.exit], points);
                    done = overlap.exit;
                }
                if done == 1.0 {
                    break;
                }
                polygons.next();
            }
            points.push(ends[1]);
            drop_needless(points, start, NEEDLESS * self.settings().height_step());
        }
        Ok(())
    }

    /// Appends the points of the stretch of `leg` between two shares of it, which is on `polygon`.
    fn lay(&self, polygon: &PolygonView, leg: Leg, shares: [f64; 2], points: &mut Vec<DVec3>) {
        let ([from, to], start) = (shares, points.len());
        // Until they are sorted, the new points hold only their share of the leg.
        points.extend(shares.map(DVec3::splat));
        let [a, b] = shares.map(|share| leg.at(share) - polygon.origin);
        let heights = polygon.tile().heights(polygon.stored);
        heights.bends(a, b, |t| points.push(DVec3::splat(from + t * (to - from))));
        points[start..].sort_unstable_by(|p, q| p.x.total_cmp(&q.x));
        // Each triangle beside a bend reports it, and its height is needed only once.
        let (mut kept, mut previous) = (start, None);
        for index in start..points.len() {
            let at = leg.at(points[index].x);
            if previous.replace(at) != Some(at) {
                points[kept] = self.graph.position(polygon, at);
                kept += 1;
            }
        }
        points.truncate(kept);
    }
}

/// A straight part of a path.
#[derive(Clone, Copy)]
struct Leg {
    from: Fine,
    to: Fine,
}

impl Leg {
    fn at(self, share: f64) -> Fine {
        let offset = (self.to - self.from).as_dvec2() * share;
        self.from + Fine::round(offset.x, offset.y)
    }
}

/// Thins the points after `start`, which are on one line in plan, and keeps the last.
fn drop_needless(points: &mut Vec<DVec3>, start: usize, tolerance: f64) {
    let (origin, last) = (points[start].xz(), points.len() - 1);
    let along = |point: DVec3| point.xz().distance(origin);
    // The slopes from the latest kept point that pass all the points dropped since.
    let (mut kept, mut slopes) = (start, [f64::MIN, f64::MAX]);
    for index in start + 1..last {
        let [anchor, point, next] = [kept, index, index + 1].map(|index| points[index]);
        let (run, rise) = (along(point) - along(anchor), point.y - anchor.y);
        let needless = if run > 0.0 {
            slopes =
                [slopes[0].max((rise - tolerance) / run), slopes[1].min((rise + tolerance) / run)];
            (slopes[0]..=slopes[1]).contains(&((next.y - anchor.y) / (along(next) - along(anchor))))
        } else {
            rise.abs() <= tolerance
        };
        if !needless {
            (kept, slopes) = (kept + 1, [f64::MIN, f64::MAX]);
            points[kept] = point;
        }
    }
    points.drain(kept + 1..last);
}
