//! Walks the tree of nodes, to find where each mesh stands.

use std::collections::BTreeSet;

use glam::{DAffine3, DMat4, DQuat, DVec3};
use gltf::json::{Accessor, Index, Mesh, Node};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::document::Document;
use crate::ReadError;
use crate::read::model::{Choice, Model, malformed};

const OTHER_SCENE: &str = "left out, as only the default scene is read";
const SKINNED: &str = "a skinned mesh is taken as modelled, without its pose";

type Attribute = Option<Index<Accessor>>;

/// One node's use of a mesh.
pub(super) struct Placement {
    pub node: Index<Node>,
    pub mesh: Index<Mesh>,
    pub transform: DAffine3,
}

impl Document<'_> {
    /// The meshes of the chosen nodes in the default scene.
    pub(super) fn placements(&self, model: &mut Model) -> Result<Vec<Placement>, ReadError> {
        let roots = self.roots(model).map_err(|problem| malformed("the default scene", problem))?;
        let outermost = model.outermost();
        let mut pending: Vec<_> =
            roots.into_iter().rev().map(|root| (root, DAffine3::IDENTITY, outermost)).collect();
        let mut seen = vec![false; self.root.nodes.len()];
        let mut placements = Vec::new();
        while let Some((index, outer, choice)) = pending.pop() {
            let node =
                self.get("node", index).map_err(|problem| malformed("the scene", problem))?;
            let fault = |problem: String| malformed(self.node_name(index), problem);
            if std::mem::replace(&mut seen[index.value()], true) {
                return Err(fault("it is its own ancestor, or has two parents".to_owned()));
            }
            let transform = outer * local_transform(self.node_json(index)).map_err(fault)?;
            let choice = model.choose(choice, node.name.as_deref());
            let children = node.children.iter().flatten().rev();
            pending.extend(children.map(|&child| (child, transform, choice)));

            let Some(mesh) = node.mesh else { continue };
            let name = self.get("mesh", mesh).map_err(fault)?.name.as_deref();
            if model.choose(choice, name) == Choice::Taken {
                if node.skin.is_some() {
                    model.warn(SKINNED, || self.node_name(index));
                }
                placements.push(Placement { node: index, mesh, transform });
            }
        }
        Ok(placements)
    }

    /// The copies that `EXT_mesh_gpu_instancing` makes, or else the one that the node is.
    pub(super) fn copies(&self, placement: &Placement) -> Result<Vec<DAffine3>, String> {
        let [moves, turns, scales] = self.instancing(placement)?;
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
    pub(super) fn instancing(&self, of: &Placement) -> Result<[Attribute; 3], String> {
        let all = &self.node_json(of.node)["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
        Ok([field(all, "TRANSLATION")?, field(all, "ROTATION")?, field(all, "SCALE")?])
    }

    pub(super) fn node_name(&self, index: Index<Node>) -> String {
        match self.node_json(index)["name"].as_str() {
            Some(name) => format!("node {index} ({name:?})"),
            None => format!("node {index}"),
        }
    }

    fn node_json(&self, index: Index<Node>) -> &Value {
        &self.json["nodes"][index.value()]
    }

    fn attribute<const N: usize>(&self, index: Attribute) -> Result<Vec<[f64; N]>, String> {
        index.map_or(Ok(Vec::new()), |index| self.elements(index))
    }

    /// The nodes of the default scene, or of the first. With no scene, those that have no parent.
    fn roots(&self, model: &mut Model) -> Result<Vec<Index<Node>>, String> {
        let root = &self.root;
        if root.scenes.is_empty() {
            let children = root.nodes.iter().flat_map(|node| node.children.iter().flatten());
            let children: BTreeSet<_> = children.map(Index::value).collect();
            let orphans = (0..root.nodes.len()).filter(|node| !children.contains(node));
            return Ok(orphans.map(|node| Index::new(node as u32)).collect());
        }
        let chosen = root.scene.unwrap_or(Index::new(0));
        for (other, scene) in root.scenes.iter().enumerate() {
            if other != chosen.value() && !scene.nodes.is_empty() {
                model.warn(OTHER_SCENE, || format!("scene {other}"));
            }
        }
        Ok(self.get("scene", chosen)?.nodes.clone())
    }
}

fn local_transform(node: &Value) -> Result<DAffine3, String> {
    Ok(match field(node, "matrix")? {
        Some(matrix) => DAffine3::from_mat4(DMat4::from_cols_array(&matrix)),
        None => {
            compose(field(node, "translation")?, field(node, "rotation")?, field(node, "scale")?)
        }
    })
}

fn compose(shift: Option<[f64; 3]>, turn: Option<[f64; 4]>, scale: Option<[f64; 3]>) -> DAffine3 {
    DAffine3::from_scale_rotation_translation(
        scale.map_or(DVec3::ONE, DVec3::from),
        turn.map_or(DQuat::IDENTITY, |turn| DQuat::from_array(turn).normalize()),
        shift.map_or(DVec3::ZERO, DVec3::from),
    )
}

fn field<T: DeserializeOwned>(object: &Value, name: &str) -> Result<Option<T>, String> {
    serde::Deserialize::deserialize(&object[name]).map_err(|error| format!("{name}: {error}"))
}
