//! The numbers behind an accessor.
//!
//! The `gltf` crate's own readers panic on bad ranges and misread quantised positions.

use gltf::accessor::Item;
use gltf::json::accessor::{ComponentType, GenericComponentType, IndexComponentType};
use gltf::json::buffer::View;
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index};

use super::document::Document;

/// The most elements in an accessor that has no buffer view, and so takes no room in the file.
const MAX_ZEROS: u64 = 1 << 20;

/// A run of elements in a buffer view.
struct Run {
    view: Index<View>,
    offset: u64,
    count: u64,
    component: ComponentType,
    normalized: bool,
}

impl Document<'_> {
    /// The accessor's elements, each of which must have `N` components.
    pub(super) fn elements<const N: usize>(
        &self,
        index: Index<Accessor>,
    ) -> Result<Vec<[f64; N]>, String> {
        let accessor = self.get("accessor", index)?;
        self.decode(accessor).map_err(|problem| format!("accessor {index}: {problem}"))
    }

    fn decode<const N: usize>(&self, accessor: &Accessor) -> Result<Vec<[f64; N]>, String> {
        let Valid(GenericComponentType(component)) = accessor.component_type else {
            return Err("its component type is unknown".to_owned());
        };
        if !matches!(accessor.type_, Valid(shape) if shape.multiplicity() == N) {
            return Err(format!("its elements must have {N} components"));
        }
        let (count, normalized) = (accessor.count.0, accessor.normalized);
        let offset = accessor.byte_offset.map_or(0, |offset| offset.0);
        let mut elements = match accessor.buffer_view {
            Some(view) => self.run(&Run { view, offset, count, component, normalized })?,
            None if count <= MAX_ZEROS => vec![[0.0; N]; count as usize],
            None => return Err(format!("it has no buffer view, and over {MAX_ZEROS} elements")),
        };
        if let Some(sparse) = &accessor.sparse {
            let Valid(IndexComponentType(index_type)) = sparse.indices.component_type else {
                return Err("the type of its sparse indices is unknown".to_owned());
            };
            if sparse.count.0 > count {
                return Err("it has more sparse values than elements".to_owned());
            }
            let count = sparse.count.0;
            let (view, offset) = (sparse.values.buffer_view, sparse.values.byte_offset.0);
            let values = self.run(&Run { view, offset, count, component, normalized })?;
            let (view, offset) = (sparse.indices.buffer_view, sparse.indices.byte_offset.0);
            let places = Run { view, offset, count, component: index_type, normalized: false };
            for ([place], value) in self.run(&places)?.into_iter().zip(values) {
                let past_end = || format!("sparse index {place} is past its last element");
                *elements.get_mut(place as usize).ok_or_else(past_end)? = value;
            }
        }
        if elements.as_flattened().iter().any(|x| !x.is_finite()) {
            return Err("it holds a value that is not a finite number".to_owned());
        }
        Ok(elements)
    }

    fn run<const N: usize>(&self, run: &Run) -> Result<Vec<[f64; N]>, String> {
        let view = self.get("buffer view", run.view)?;
        let buffer = self.buffer(view.buffer)?;
        let start = view.byte_offset.map_or(0, |offset| offset.0);
        let bytes = slice(buffer, start, view.byte_length.0).ok_or_else(|| {
            let (view, length) = (run.view, buffer.len());
            format!("buffer view {view} runs past the end of its buffer of {length} bytes")
        })?;
        let size = run.component.size();
        let stride = view.byte_stride.map(|stride| stride.0).filter(|&s| s > 0).unwrap_or(N * size);
        if stride < N * size {
            return Err(format!("the stride of buffer view {} is less than an element", run.view));
        }
        let length = run
            .count
            .checked_sub(1)
            .map_or(0, |gaps| gaps.saturating_mul(stride as u64).saturating_add((N * size) as u64));
        let bytes = slice(bytes, run.offset, length)
            .ok_or_else(|| format!("it runs past the end of buffer view {}", run.view))?;
        let element = |bytes: &[u8]| std::array::from_fn(|at| number(&bytes[at * size..], run));
        Ok(bytes.chunks(stride).map(element).collect())
    }
}

fn slice(bytes: &[u8], start: u64, length: u64) -> Option<&[u8]> {
    bytes.get(usize::try_from(start).ok()?..)?.get(..usize::try_from(length).ok()?)
}

fn number(bytes: &[u8], run: &Run) -> f64 {
    let (value, greatest): (f64, f64) = match run.component {
        ComponentType::I8 => (i8::from_slice(bytes).into(), i8::MAX.into()),
        ComponentType::U8 => (u8::from_slice(bytes).into(), u8::MAX.into()),
        ComponentType::I16 => (i16::from_slice(bytes).into(), i16::MAX.into()),
        ComponentType::U16 => (u16::from_slice(bytes).into(), u16::MAX.into()),
        ComponentType::U32 => return u32::from_slice(bytes).into(),
        ComponentType::F32 => return f32::from_slice(bytes).into(),
    };
    if run.normalized { (value / greatest).max(-1.0) } else { value }
}
