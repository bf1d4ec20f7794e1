//! Walks the tree of nodes, to find where each mesh stands.

use std::collections::BTreeSet;

use glam::{DAffine3, DMat4, DQuat, DVec3};
use navtile_core::Area;

use super::document::Document;
use super::schema::{Node, get};
use crate::ReadError;
use crate::read::malformed;
use crate::read::model::{Choice, Model, Part};

const NOT_IN_SCENE: &str = "left out its mesh, as only the default scene is read";
const NO_NODES: &str = "left out the meshes, as there is no node to place them";

/// One node's use of a mesh.
pub(super) struct Placement {
    pub node: usize,
    pub mesh: usize,
    /// The identity for a skinned mesh, which only its joints move.
    pub transform: DAffine3,
    /// The area of the mesh, or else of the nearest node above it that has one.
    pub area: Option<Area>,
}

/// Where the nodes of the default scene stand.
pub(super) struct Layout {
    /// The meshes of the chosen nodes.
    pub placements: Vec<Placement>,
    /// The global transform of each node, or none if it is not in the scene.
    pub transforms: Vec<Option<DAffine3>>,
}

impl Document<'_> {
    pub(super) fn layout(&self, model: &mut Model) -> Result<Layout, ReadError> {
        let roots = self.roots().map_err(|problem| malformed("the default scene", problem))?;
        let outermost = model.outermost();
        let mut pending: Vec<_> =
            roots.into_iter().rev().map(|root| (root, DAffine3::IDENTITY, outermost)).collect();
        let mut transforms = vec![None; self.root.nodes.len()];
        let mut placements = Vec::new();
        while let Some((index, outer, parent)) = pending.pop() {
            let node = get(&self.root.nodes, "node", index)
                .map_err(|problem| malformed("the scene", problem))?;
            let fault = |problem: String| malformed(self.node_name(index), problem);
            let transform = outer * local_transform(node);
            if transforms[index].replace(transform).is_some() {
                return Err(fault("it is its own ancestor, or has two parents".to_owned()));
            }
            let part = model.part(parent, node.name.as_deref());
            pending.extend(node.children.iter().rev().map(|&child| (child, transform, part)));

            let Some(mesh) = node.mesh else { continue };
            let name = get(&self.root.meshes, "mesh", mesh).map_err(fault)?.name.as_deref();
            let Part { choice, area } = model.part(part, name);
            if choice == Choice::Taken {
                let transform = if node.skin.is_some() { DAffine3::IDENTITY } else { transform };
                placements.push(Placement { node: index, mesh, transform, area });
            }
        }
        self.warn_of_unplaced(&transforms, model);
        Ok(Layout { placements, transforms })
    }

    fn warn_of_unplaced(&self, transforms: &[Option<DAffine3>], model: &mut Model) {
        if self.root.nodes.is_empty() && !self.root.meshes.is_empty() {
            model.warn(NO_NODES, || "the file".to_owned());
        }
        for (index, node) in self.root.nodes.iter().enumerate() {
            if node.mesh.is_some() && transforms[index].is_none() {
                model.warn(NOT_IN_SCENE, || self.node_name(index));
            }
        }
    }

    /// The copies that `EXT_mesh_gpu_instancing` makes, or else the one that the node is.
    pub(super) fn copies(&self, placement: &Placement) -> Result<Vec<DAffine3>, String> {
        let [moves, turns, scales] = self.instancing(placement);
        let (moves, scales) = (self.attribute(moves)?, self.attribute(scales)?);
        let turns = self.attribute(turns)?;
        let counts = [moves.len(), turns.len(), scales.len()];
        let count = counts.into_iter().fold(1, usize::max);
        if counts.iter().any(|&other| other != 0 && other != count) {
            return Err("the attributes of its instances differ in length".to_owned());
        }
        let copy = |at: usize| {
            compose(moves.get(at).copied(), turns.get(at).copied(), scales.get(at).copied())
        };
        Ok((0..count).map(|at| placement.transform * copy(at)).collect())
    }

    /// The accessors of the copies' translations, rotations and scales.
    pub(super) fn instancing(&self, of: &Placement) -> [Option<usize>; 3] {
        let attributes = &self.root.nodes[of.node].extensions.instancing.attributes;
        ["TRANSLATION", "ROTATION", "SCALE"].map(|name| attributes.get(name).copied())
    }

    pub(super) fn node_name(&self, index: usize) -> String {
        match &self.root.nodes[index].name {
            Some(name) => format!("node {index} ({name:?})"),
            None => format!("node {index}"),
        }
    }

    fn attribute<const N: usize>(&self, index: Option<usize>) -> Result<Vec<[f64; N]>, String> {
        index.map_or(Ok(Vec::new()), |index| self.elements(index))
    }

    /// The nodes of the default scene, or of the first. With no scene, those that have no parent.
    fn roots(&self) -> Result<Vec<usize>, String> {
        let root = &self.root;
        if root.scenes.is_empty() {
            let children: BTreeSet<_> = root.nodes.iter().flat_map(|node| &node.children).collect();
            return Ok((0..root.nodes.len()).filter(|node| !children.contains(node)).collect());
        }
        Ok(get(&root.scenes, "scene", root.scene.unwrap_or(0))?.nodes.clone())
    }
}

fn local_transform(node: &Node) -> DAffine3 {
    match &node.matrix {
        Some(matrix) => affine(matrix),
        None => compose(node.translation, node.rotation, node.scale),
    }
}

/// A matrix as glTF stores it, column by column.
pub(super) fn affine(matrix: &[f64; 16]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array(matrix))
}

fn compose(shift: Option<[f64; 3]>, turn: Option<[f64; 4]>, scale: Option<[f64; 3]>) -> DAffine3 {
    DAffine3::from_scale_rotation_translation(
        scale.map_or(DVec3::ONE, DVec3::from),
        turn.map_or(DQuat::IDENTITY, |turn| DQuat::from_array(turn).normalize()),
        shift.map_or(DVec3::ZERO, DVec3::from),
    )
}
