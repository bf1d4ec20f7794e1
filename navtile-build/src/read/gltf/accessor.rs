//! The numbers behind an accessor.

use super::document::{Document, slice};
use super::schema::{Accessor, SparseData, get};

/// The most elements in an accessor that has no buffer view, and so takes no room in the file.
const MAX_ZEROS: u64 = 1 << 20;

/// The type of each number in an accessor.
#[derive(Clone, Copy)]
pub(super) enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn from_code(code: u32) -> Option<Self> {
        Some(match code {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => return None,
        })
    }

    /// Maps a small integer's range to at most −1 to 1.
    pub fn normalize(self, value: f64) -> f64 {
        let greatest: f64 = match self {
            Self::I8 => i8::MAX.into(),
            Self::U8 => u8::MAX.into(),
            Self::I16 => i16::MAX.into(),
            Self::U16 => u16::MAX.into(),
            Self::U32 | Self::F32 => return value,
        };
        (value / greatest).max(-1.0)
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }
}

/// A run of elements in a buffer view.
struct Run {
    view: usize,
    offset: u64,
    count: u64,
    component: Component,
    normalized: bool,
}

impl Document<'_> {
    /// The accessor's elements, each of which must have `N` components.
    pub(super) fn elements<const N: usize>(&self, index: usize) -> Result<Vec<[f64; N]>, String> {
        self.decode(self.accessor(index)?).map_err(|problem| format!("accessor {index}: {problem}"))
    }

    fn decode<const N: usize>(&self, accessor: &Accessor) -> Result<Vec<[f64; N]>, String> {
        let component =
            Component::from_code(accessor.component_type).ok_or("its component type is unknown")?;
        if !matches!(
            (&*accessor.shape, N),
            ("SCALAR", 1) | ("VEC3", 3) | ("VEC4", 4) | ("MAT4", 16)
        ) {
            return Err(format!("its elements must have {N} components"));
        }
        let Accessor { count, normalized, byte_offset: offset, .. } = *accessor;
        let mut elements = match accessor.buffer_view {
            Some(view) => self.run(&Run { view, offset, count, component, normalized })?,
            None if count <= MAX_ZEROS => vec![[0.0; N]; count as usize],
            None => return Err(format!("it has no buffer view, and over {MAX_ZEROS} elements")),
        };
        if let Some(sparse) = &accessor.sparse {
            let index_type = Component::from_code(sparse.indices.component_type)
                .filter(|it| matches!(it, Component::U8 | Component::U16 | Component::U32))
                .ok_or("the type of its sparse indices is unknown")?;
            if sparse.count > count {
                return Err("it has more sparse values than elements".to_owned());
            }
            let run_of = |data: &SparseData, component, normalized| Run {
                view: data.buffer_view,
                offset: data.byte_offset,
                count: sparse.count,
                component,
                normalized,
            };
            let values = self.run(&run_of(&sparse.values, component, normalized))?;
            let places = self.run(&run_of(&sparse.indices, index_type, false))?;
            for ([place], value) in places.into_iter().zip(values) {
                let past_end = || format!("sparse index {place} is past its last element");
                *elements.get_mut(place as usize).ok_or_else(past_end)? = value;
            }
        }
        require_finite(elements)
    }

    fn run<const N: usize>(&self, run: &Run) -> Result<Vec<[f64; N]>, String> {
        let view = get(&self.root.buffer_views, "buffer view", run.view)?;
        let bytes = self.view(run.view)?;
        let size = run.component.size();
        let stride = view.byte_stride.filter(|&s| s > 0).unwrap_or(N * size);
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

pub(super) fn require_finite<const N: usize>(
    elements: Vec<[f64; N]>,
) -> Result<Vec<[f64; N]>, String> {
    if elements.as_flattened().iter().any(|x| !x.is_finite()) {
        return Err("it holds a value that is not a finite number".to_owned());
    }
    Ok(elements)
}

fn number(bytes: &[u8], run: &Run) -> f64 {
    let two = || [bytes[0], bytes[1]];
    let four = || [bytes[0], bytes[1], bytes[2], bytes[3]];
    let value = match run.component {
        Component::I8 => bytes[0].cast_signed().into(),
        Component::U8 => bytes[0].into(),
        Component::I16 => i16::from_le_bytes(two()).into(),
        Component::U16 => u16::from_le_bytes(two()).into(),
        Component::U32 => u32::from_le_bytes(four()).into(),
        Component::F32 => f32::from_le_bytes(four()).into(),
    };
    if run.normalized { run.component.normalize(value) } else { value }
}
