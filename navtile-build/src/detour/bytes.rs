//! Reads numbers in either byte order.

use navtile_core::DVec3;

use super::ImportError;
use super::error::require;

#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    pub rest: &'a [u8],
    is_big_endian: bool,
}

impl<'a> Reader<'a> {
    pub fn little_endian(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, is_big_endian: false }
    }

    /// Reads on after `magic`, in the byte order that it shows, if the bytes begin with it.
    pub fn after_magic(bytes: &'a [u8], magic: [u8; 4]) -> Option<Self> {
        let (&first, rest) = bytes.split_first_chunk()?;
        let is_big_endian = first == magic;
        let is_little_endian = u32::from_le_bytes(first) == u32::from_be_bytes(magic);
        (is_big_endian || is_little_endian).then_some(Self { rest, is_big_endian })
    }

    pub fn take(&mut self, length: usize) -> Result<&'a [u8], ImportError> {
        self.rest.split_off(..length).ok_or_else(|| ImportError::damaged("it is cut short"))
    }

    /// The bytes of a number, lowest first.
    fn number<const N: usize>(&mut self) -> Result<[u8; N], ImportError> {
        let mut bytes = [0; N];
        bytes.copy_from_slice(self.take(N)?);
        if self.is_big_endian {
            bytes.reverse();
        }
        Ok(bytes)
    }

    pub fn u8(&mut self) -> Result<u8, ImportError> {
        self.number().map(u8::from_le_bytes)
    }

    pub fn u16(&mut self) -> Result<u16, ImportError> {
        self.number().map(u16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Result<u32, ImportError> {
        self.number().map(u32::from_le_bytes)
    }

    pub fn i32(&mut self) -> Result<i32, ImportError> {
        self.number().map(i32::from_le_bytes)
    }

    /// A finite `float`.
    pub fn float(&mut self) -> Result<f64, ImportError> {
        let value = f32::from_le_bytes(self.number()?);
        require(value.is_finite(), "a coordinate or a length is not finite")?;
        Ok(value.into())
    }

    pub fn point(&mut self) -> Result<DVec3, ImportError> {
        Ok(DVec3::new(self.float()?, self.float()?, self.float()?))
    }

    pub fn list<T>(
        &mut self,
        count: u32,
        mut read: impl FnMut(&mut Self) -> Result<T, ImportError>,
    ) -> Result<Vec<T>, ImportError> {
        (0..count).map(|_| read(self)).collect()
    }
}
