//! Turns a file's positions and faces into the model's vertices and triangles.

use std::collections::BTreeMap;
use std::ops::Range;

use navtile_core::{Area, DVec3};

use super::malformed_line;
use super::split::Splitter;
use crate::ReadError;
use crate::read::model::Model;

/// A face of a chosen part.
#[derive(Clone, Copy)]
pub(super) struct Face {
    pub line: usize,
    pub area: Option<Area>,
}

/// A face that waits for the end of the file, as it may come before its positions.
struct Deferred {
    face: Face,
    /// Its stretch of [`Faces::deferred_corners`].
    corners: Range<usize>,
}

/// The model gets only the positions that faces use, in the order of their first use.
#[derive(Default)]
pub(super) struct Faces {
    positions: Vec<DVec3>,
    /// For each position, its place among the model's vertices, once a face has used it.
    vertex_of_position: Vec<Option<u32>>,
    /// The line of each position that is not finite. It is an error only if a face uses it.
    not_finite: BTreeMap<usize, usize>,
    deferred: Vec<Deferred>,
    deferred_corners: Vec<usize>,
    splitter: Splitter,
    /// The model's vertices of the face that is being split.
    vertices: Vec<u32>,
}

impl Faces {
    pub fn position_count(&self) -> usize {
        self.positions.len()
    }

    pub fn add_position(&mut self, position: DVec3, line: usize) {
        if !position.is_finite() {
            self.not_finite.insert(self.positions.len(), line);
        }
        self.positions.push(position);
        self.vertex_of_position.push(None);
    }

    /// `corners` are three or more positions, from 0, which need not exist yet.
    pub fn add(&mut self, face: Face, corners: &[usize], model: &mut Model) {
        // Once one face waits, all later ones do, so that the triangles keep the file's order.
        if self.deferred.is_empty() && self.check(face, corners).is_ok() {
            self.triangulate(face, corners, model);
        } else {
            let start = self.deferred_corners.len();
            self.deferred_corners.extend(corners);
            self.deferred.push(Deferred { face, corners: start..start + corners.len() });
        }
    }

    pub fn finish(mut self, model: &mut Model) -> Result<(), ReadError> {
        let all_corners = std::mem::take(&mut self.deferred_corners);
        for Deferred { face, corners } in std::mem::take(&mut self.deferred) {
            let corners = &all_corners[corners];
            self.check(face, corners)?;
            self.triangulate(face, corners, model);
        }
        Ok(())
    }

    fn check(&self, face: Face, corners: &[usize]) -> Result<(), ReadError> {
        let all = self.positions.len();
        for &corner in corners {
            if corner >= all {
                let problem =
                    format!("the face uses vertex {}, but the file has {all}", corner + 1);
                return Err(malformed_line(face.line, problem));
            }
            if let Some(&line) = self.not_finite.get(&corner) {
                return Err(malformed_line(line, "a position is not a finite number"));
            }
        }
        Ok(())
    }

    fn triangulate(&mut self, face: Face, corners: &[usize], model: &mut Model) {
        let Self { positions, vertex_of_position, splitter, vertices, .. } = self;
        let mut vertex = |corner: usize| {
            *vertex_of_position[corner].get_or_insert_with(|| {
                model.vertices.push(positions[corner]);
                model.vertices.len() as u32 - 1
            })
        };
        if let [a, b, c] = *corners {
            let triangle = [vertex(a), vertex(b), vertex(c)];
            return model.add(std::iter::once(triangle), face.area);
        }
        vertices.clear();
        vertices.extend(corners.iter().copied().map(vertex));
        let triangles = splitter.split(vertices, &model.vertices);
        model.add(triangles.iter().copied(), face.area);
    }
}
