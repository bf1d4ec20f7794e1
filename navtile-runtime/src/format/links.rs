//! A world's section of off-mesh links.

use navtile_core::codec::Reader;
pub use navtile_core::codec::{link_record, read_link};
use navtile_core::{DecodeError, Settings};

use crate::graph::{OffMeshLink, check_link};

/// Decodes and checks the links in a world's section.
pub fn read_links(bytes: &[u8], settings: &Settings) -> Result<Vec<OffMeshLink>, DecodeError> {
    let (mut reader, mut links) = (Reader::new(bytes), Vec::new());
    while !reader.rest().is_empty() {
        let link = read_link(&mut reader)?;
        check_link(&link, settings)
            .map_err(|_| DecodeError::Invalid("end or cost of an off-mesh link"))?;
        links.push(link);
    }
    Ok(links)
}
