//! Detour's queries about the surroundings of a point.

use std::ptr::null_mut;

use anyhow::Result;
use navtile::DVec3;
use recastnavigation_sys::*;

use super::{Detour, Location};
use crate::peers::ffi::{had_room, succeeded};

impl Detour {
    /// Where a move along the floor ends. Like navtile, it lists the polygons crossed and finds the
    /// height.
    pub fn slide(&mut self, from: Location, to: [f32; 3]) -> Result<[f32; 3]> {
        let (mut end, mut len) = (from.position, 0);
        // SAFETY: Detour checks the reference, and is told the buffer's length.
        let status = unsafe {
            self.query.moveAlongSurface(
                from.polygon,
                from.position.as_ptr(),
                to.as_ptr(),
                &self.filter,
                end.as_mut_ptr(),
                self.corridor.as_mut_ptr(),
                &mut len,
                self.corridor.len() as i32,
            )
        };
        had_room(status, "moveAlongSurface")?;
        let (last, mut height) = (self.corridor[len as usize - 1], end[1]);
        // SAFETY: Detour checks the reference. For an end just outside the polygon it leaves the
        // height as it was, which DetourCrowd accepts too.
        unsafe { self.query.getPolyHeight(last, end.as_ptr(), &mut height) };
        Ok([end[0], height, end[2]])
    }

    /// The distance to the nearest wall, or `radius` if none is nearer. Like navtile, it finds the
    /// wall's point and normal.
    pub fn wall_distance(&mut self, centre: Location, radius: f32) -> Result<f32> {
        let (mut distance, mut point, mut normal) = (0.0, [0.0; 3], [0.0; 3]);
        // SAFETY: Detour checks the reference, and each vector has three floats.
        let status = unsafe {
            self.query.findDistanceToWall(
                centre.polygon,
                centre.position.as_ptr(),
                radius,
                &self.filter,
                &mut distance,
                point.as_mut_ptr(),
                normal.as_mut_ptr(),
            )
        };
        had_room(status, "findDistanceToWall").map(|_| distance)
    }

    /// The polygons that a circle reaches without leaving the floor.
    pub fn polygons_around(&mut self, centre: Location, radius: f32) -> Result<&[dtPolyRef]> {
        let mut len = 0;
        // SAFETY: Detour checks the reference and is told the buffer's length. The null outputs
        // are optional.
        let status = unsafe {
            self.query.findPolysAroundCircle(
                centre.polygon,
                centre.position.as_ptr(),
                radius,
                &self.filter,
                self.corridor.as_mut_ptr(),
                null_mut(),
                null_mut(),
                &mut len,
                self.corridor.len() as i32,
            )
        };
        had_room(status, "findPolysAroundCircle").map(|_| &self.corridor[..len as usize])
    }

    /// The corners of each of those polygons.
    pub fn corners_around(&mut self, centre: Location, radius: f32) -> Result<Vec<Vec<DVec3>>> {
        let polygons = self.polygons_around(centre, radius)?.to_vec();
        // SAFETY: the search has just found these polygons in loaded tiles.
        Ok(polygons.into_iter().map(|polygon| unsafe { self.visit(polygon, drop) }).collect())
    }

    /// A random point on one of those polygons, which may lie outside the circle. It draws from
    /// `fastrand`'s generator for this thread.
    pub fn random_around(&mut self, centre: Location, radius: f32) -> Result<[f32; 3]> {
        extern "C" fn draw() -> f32 {
            fastrand::f32()
        }
        let (mut polygon, mut point) = (0, [0.0; 3]);
        // SAFETY: Detour checks the reference, and each vector has three floats.
        let status = unsafe {
            self.query.findRandomPointAroundCircle(
                centre.polygon,
                centre.position.as_ptr(),
                radius,
                &self.filter,
                Some(draw),
                &mut polygon,
                point.as_mut_ptr(),
            )
        };
        succeeded(status, "findRandomPointAroundCircle").map(|_| point)
    }
}
