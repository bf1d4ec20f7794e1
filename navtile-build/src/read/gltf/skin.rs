//! Poses a skinned mesh as its joints stand when no animation plays.

use glam::{DAffine3, DVec3};

use super::document::Document;
use super::primitive::PrimitiveData;
use super::scene::affine;
use super::schema::{Primitive, get};

/// The names of the attributes that hold four joints for each vertex, and their weights.
pub(super) struct Influences {
    pub joints: String,
    pub weights: String,
}

impl Primitive {
    pub(super) fn influences(&self) -> impl Iterator<Item = Influences> {
        (0..).map_while(|set: usize| {
            let name =
                |kind| Some(format!("{kind}_{set}")).filter(|it| self.attributes.contains_key(it));
            Some(Influences { joints: name("JOINTS")?, weights: name("WEIGHTS")? })
        })
    }
}

impl Document<'_> {
    /// For each joint of a skin, the transform from the mesh as modelled to the scene.
    pub(super) fn joint_transforms(
        &self,
        skin: usize,
        nodes: &[Option<DAffine3>],
    ) -> Result<Vec<DAffine3>, String> {
        let skin = get(&self.root.skins, "skin", skin)?;
        let inverses = skin.inverse_bind_matrices.map(|index| self.elements(index)).transpose()?;
        let transform = |(joint, &node): (usize, &usize)| {
            let global = nodes.get(node).copied().flatten();
            let global = global.ok_or_else(|| format!("its joint {joint} is not in the scene"))?;
            let Some(inverses) = &inverses else { return Ok(global) };
            Ok(global * affine(get(inverses, "inverse bind matrix", joint)?))
        };
        skin.joints.iter().enumerate().map(transform).collect()
    }
}

impl PrimitiveData<'_> {
    /// Moves each vertex to the weighted mean of where its joints take it. One with no weight stays.
    /// Tells for each whether its joints mostly mirror it.
    pub(super) fn pose(
        &self,
        transforms: &[DAffine3],
        vertices: &mut [DVec3],
    ) -> Result<Vec<bool>, String> {
        let mut sums = vec![WeightedSum::default(); vertices.len()];
        for set in self.primitive.influences() {
            let (joints, weights) =
                (self.attribute::<4>(&set.joints)?, self.attribute(&set.weights)?);
            if joints.len() != vertices.len() || weights.len() != vertices.len() {
                return Err("its joints or weights differ in number from its vertices".to_owned());
            }
            for (vertex, sum) in sums.iter_mut().enumerate() {
                let weights: [f64; 4] = weights[vertex];
                for (joint, weight) in joints[vertex].into_iter().zip(weights) {
                    if weight > 0.0 {
                        let transform = get(transforms, "joint", joint as usize)?;
                        sum.position += weight * transform.transform_point3(vertices[vertex]);
                        sum.determinant += weight * transform.matrix3.determinant();
                        sum.weight += weight;
                    }
                }
            }
        }
        for (vertex, sum) in vertices.iter_mut().zip(&sums).filter(|(_, sum)| sum.weight > 0.0) {
            *vertex = sum.position / sum.weight;
        }
        Ok(sums.iter().map(|sum| sum.determinant < 0.0).collect())
    }
}

#[derive(Clone, Default)]
struct WeightedSum {
    position: DVec3,
    determinant: f64,
    weight: f64,
}
