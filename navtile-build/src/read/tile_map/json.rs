//! The JSON that both editors write.

use std::collections::BTreeMap;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Deserializer};

use crate::read::{ReadError, malformed};

/// A whole number, which a script may have written as `16.0`. It holds any 32-bit integer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "f64")]
pub(super) struct Whole(pub i64);

impl TryFrom<f64> for Whole {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        let is_whole = value.fract() == 0.0 && value.abs() <= u32::MAX.into();
        is_whole
            .then_some(Self(value as i64))
            .ok_or_else(|| format!("{value} is not a 32-bit whole number"))
    }
}

pub(super) fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, ReadError> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let mut document = serde_json::Deserializer::from_str(&text);
    let parsed = convert(&mut document)?;
    document.end().map_err(|error| malformed("the file", error))?;
    Ok(parsed)
}

/// An error gives the path of the field that is wrong.
pub(super) fn convert<'de, T: Deserialize<'de>>(
    from: impl Deserializer<'de>,
) -> Result<T, ReadError> {
    serde_path_to_error::deserialize(from).map_err(|error| {
        match error.path().to_string().as_str() {
            "." | "?" => malformed("the file", error.inner()),
            path => malformed(path, error.inner()),
        }
    })
}

/// Whether the bytes are an object with this key. Broken JSON need only hold the key somewhere, so
/// that the right reader reports its fault.
pub(super) fn has_key(bytes: &[u8], key: &str) -> bool {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let keys = || serde_json::from_str::<BTreeMap<String, IgnoredAny>>(&text).ok();
    text.contains(&format!("\"{key}\"")) && keys().is_none_or(|keys| keys.contains_key(key))
}
