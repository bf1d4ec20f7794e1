//! The properties of a glTF file that geometry depends on.
//!
//! All others, such as `extras` and textures, are never looked at, so they may hold anything.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

pub(super) const DRACO: &str = "KHR_draco_mesh_compression";

/// The accessor of each named attribute.
pub(super) type Attributes = BTreeMap<String, usize>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Root {
    pub accessors: Vec<Accessor>,
    pub buffers: Vec<Buffer>,
    pub buffer_views: Vec<BufferView>,
    pub extensions_required: Vec<String>,
    /// Only their names are read, and a broken one is no obstacle.
    pub materials: Value,
    pub meshes: Vec<Mesh>,
    pub nodes: Vec<Node>,
    pub scene: Option<usize>,
    pub scenes: Vec<Scene>,
    pub skins: Vec<Skin>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Accessor {
    pub buffer_view: Option<usize>,
    #[serde(default)]
    pub byte_offset: u64,
    pub component_type: u32,
    pub count: u64,
    #[serde(default)]
    pub normalized: bool,
    #[serde(rename = "type")]
    pub shape: String,
    pub sparse: Option<Sparse>,
}

#[derive(Deserialize)]
pub(super) struct Sparse {
    pub count: u64,
    pub indices: SparseData,
    pub values: SparseData,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SparseData {
    pub buffer_view: usize,
    #[serde(default)]
    pub byte_offset: u64,
    /// Only the indices have one.
    #[serde(default)]
    pub component_type: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Buffer {
    pub byte_length: u64,
    pub uri: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct BufferView {
    #[serde(flatten)]
    pub source: BufferRange,
    pub byte_stride: Option<usize>,
    #[cfg(feature = "meshopt")]
    #[serde(default)]
    pub extensions: BufferViewExtensions,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct BufferRange {
    pub buffer: usize,
    pub byte_length: u64,
    #[serde(default)]
    pub byte_offset: u64,
}

#[cfg(feature = "meshopt")]
#[derive(Default, Deserialize)]
pub(super) struct BufferViewExtensions {
    #[serde(rename = "KHR_meshopt_compression", alias = "EXT_meshopt_compression")]
    pub meshopt: Option<MeshoptStream>,
}

#[cfg(feature = "meshopt")]
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct MeshoptStream {
    #[serde(flatten)]
    pub source: BufferRange,
    pub byte_stride: usize,
    pub count: usize,
    pub filter: Option<String>,
    pub mode: String,
}

#[derive(Deserialize)]
pub(super) struct Mesh {
    pub name: Option<String>,
    pub primitives: Vec<Primitive>,
    pub weights: Option<Vec<f64>>,
}

#[derive(Deserialize)]
pub(super) struct Primitive {
    pub attributes: Attributes,
    #[serde(default)]
    pub extensions: PrimitiveExtensions,
    pub indices: Option<usize>,
    #[serde(default)]
    pub material: Value,
    #[serde(default)]
    pub mode: Mode,
    #[serde(default)]
    pub targets: Vec<Attributes>,
}

#[derive(Default, Deserialize)]
pub(super) struct PrimitiveExtensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub draco: Option<DracoStream>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(not(feature = "draco"), expect(dead_code))]
pub(super) struct DracoStream {
    /// The id that each compressed attribute has in the stream.
    pub attributes: BTreeMap<String, usize>,
    pub buffer_view: usize,
}

/// The accessor of the positions of a primitive, or of the shifts of a morph target.
pub(super) fn positions(attributes: &Attributes) -> Option<usize> {
    attributes.get("POSITION").copied()
}

/// How a primitive's corners are joined.
#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(from = "u32")]
pub(super) enum Mode {
    PointsOrLines,
    #[default]
    Triangles,
    Strip,
    Fan,
    Unknown,
}

impl From<u32> for Mode {
    fn from(code: u32) -> Self {
        match code {
            0..=3 => Self::PointsOrLines,
            4 => Self::Triangles,
            5 => Self::Strip,
            6 => Self::Fan,
            _ => Self::Unknown,
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Node {
    pub children: Vec<usize>,
    pub extensions: NodeExtensions,
    pub matrix: Option<[f64; 16]>,
    pub mesh: Option<usize>,
    pub name: Option<String>,
    pub rotation: Option<[f64; 4]>,
    pub scale: Option<[f64; 3]>,
    pub skin: Option<usize>,
    pub translation: Option<[f64; 3]>,
    pub weights: Option<Vec<f64>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Instancing,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Instancing {
    pub attributes: Attributes,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Scene {
    pub nodes: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Skin {
    pub inverse_bind_matrices: Option<usize>,
    pub joints: Vec<usize>,
}

/// The item at `index`, or a problem that calls it a `kind`.
pub(super) fn get<'a, T>(items: &'a [T], kind: &str, index: usize) -> Result<&'a T, String> {
    items.get(index).ok_or_else(|| format!("{kind} {index} does not exist"))
}
