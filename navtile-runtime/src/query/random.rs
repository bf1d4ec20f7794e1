//! Random points, uniform by area in plan.

use glam::DVec2;
use navtile_core::geometry::clip_ring;
use navtile_core::{Fine, TileCoord};

use super::around::Near;
use super::{End, Query};
use crate::error::MeshError;
use crate::filter::Filter;
use crate::graph::{Location, PolygonIndex, PolygonView, TileGraph};
use crate::snapshot::Snapshot;

/// A generator that misses the circle this often is not random, and gets the centre.
const MAX_TRIES: usize = 1_000;

/// Things to choose from, each with the sum of the areas up to its own.
struct Urn<T>(Vec<(f64, T)>);

impl<T> Default for Urn<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Copy> Urn<T> {
    fn add(&mut self, area: f64, thing: T) {
        if area > 0.0 {
            self.0.push((self.0.last().map_or(0.0, |last| last.0) + area, thing));
        }
    }

    fn draw(&self, share: f64) -> Option<T> {
        let last = self.0.last()?;
        Some(self.0.get(self.0.partition_point(|it| it.0 <= share * last.0)).unwrap_or(last).1)
    }
}

#[derive(Default)]
pub(super) struct Lottery {
    /// Kept from draw to draw, while the mesh's revision and the filter stay.
    tiles: Urn<TileCoord>,
    filled_for: Option<(u64, Filter)>,
    /// From their tiles' origins.
    triangles: Urn<(PolygonIndex, [DVec2; 3])>,
    rings: [Vec<DVec2>; 2],
}

impl Lottery {
    /// Adds the part of a polygon that is within `reach` of `centre` along both axes.
    fn add(&mut self, face: &PolygonView, centre: DVec2, reach: f64) {
        let [ring, clipped] = &mut self.rings;
        ring.clear();
        ring.extend(face.edges.iter().map(|edge| Fine::from(edge.from).as_dvec2()));
        for outward in [DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y] {
            clip_ring(ring, |at| reach - outward.dot(at - centre), clipped);
            std::mem::swap(ring, clipped);
        }
        for pair in ring.windows(2).skip(1) {
            let area = (pair[0] - ring[0]).perp_dot(pair[1] - ring[0]);
            self.triangles.add(area, (face.place, [ring[0], pair[0], pair[1]]));
        }
    }

    fn draw(
        &self,
        mesh: &TileGraph,
        random: &mut impl FnMut() -> Result<f64, MeshError>,
    ) -> Result<Option<Location>, MeshError> {
        let Some((place, [a, b, c])) = self.triangles.draw(random()?) else { return Ok(None) };
        let at = a.lerp(b.lerp(c, random()?), random()?.sqrt());
        let face = mesh.face(place);
        Ok(Some(mesh.location(&face, face.closest(face.origin + Fine::round(at.x, at.y)))))
    }
}

fn checked(mut random: impl FnMut() -> f64) -> impl FnMut() -> Result<f64, MeshError> {
    move || {
        let value = random();
        let refusal = MeshError::Measure { name: "random number", value, rule: "from 0 to 1" };
        (0.0..=1.0).contains(&value).then_some(value).ok_or(refusal)
    }
}

impl Query {
    /// A random point of the loaded floor. `random` gives numbers that are uniform from 0 to 1.
    ///
    /// The first draw after a change to the mesh or the filter measures all its polygons.
    pub fn random_point(
        &mut self,
        mesh: &Snapshot,
        random: impl FnMut() -> f64,
    ) -> Result<Option<Location>, MeshError> {
        let (mesh, filter, lottery) = (&mesh.graph, &self.request.search.filter, &mut self.lottery);
        let allowed = |slot| mesh.faces(slot).filter(|face| filter.allows(face.polygon.area));
        if lottery.filled_for.as_ref().is_none_or(|it| (it.0, &it.1) != (mesh.revision, filter)) {
            lottery.filled_for = Some((mesh.revision, filter.clone()));
            lottery.tiles.0.clear();
            mesh.tiles.for_each_in(
                [i32::MIN, i32::MAX].map(|end| TileCoord::new(end, end)),
                |coord, slot| {
                    let area: i64 =
                        allowed(slot).map(|face| slot.tile.doubled_area(face.polygon)).sum();
                    lottery.tiles.add(area as f64, coord);
                },
            );
        }
        let mut random = checked(random);
        let Some(coord) = lottery.tiles.draw(random()?) else { return Ok(None) };
        lottery.triangles.0.clear();
        allowed(mesh.slot(coord)).for_each(|face| lottery.add(&face, DVec2::ZERO, f64::INFINITY));
        lottery.draw(mesh, &mut random)
    }

    /// A random point within `radius` world units of `centre` in plan, on the floor that can be
    /// reached from there through [`Self::polygons_around`]. Gives nothing if `centre` is off the
    /// mesh.
    pub fn random_point_around(
        &mut self,
        mesh: &Snapshot,
        centre: impl Into<End>,
        radius: f64,
        random: impl FnMut() -> f64,
    ) -> Result<Option<Location>, MeshError> {
        let mesh = &mesh.graph;
        let Some((centre, radius)) = self.circle(mesh, centre.into(), radius)? else {
            return Ok(None);
        };
        let (filter, lottery) = (&self.request.search.filter, &mut self.lottery);
        lottery.triangles.0.clear();
        self.ripple.spread(
            mesh,
            filter,
            (centre.point, &self.homes),
            radius,
            |Near { face, centre }, _| {
                lottery.add(face, *centre, radius);
            },
        );
        let mut random = checked(random);
        for _ in 0..MAX_TRIES {
            match lottery.draw(mesh, &mut random)? {
                // A sub-step short, since the centre was rounded.
                Some(drawn) if drawn.point.distance(centre.point) > radius - 1.0 => {}
                drawn => return Ok(drawn.or(Some(centre))),
            }
        }
        Ok(Some(centre))
    }
}
