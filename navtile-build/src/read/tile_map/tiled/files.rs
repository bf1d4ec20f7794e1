//! Loads the tile sets and templates that a map names, each once and only if it is needed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde::de::DeserializeOwned;

use super::schema::{self, Object, Template};
use super::tileset::Tileset;
use super::xml;
use crate::read::tile_map::{json, path_from, read_other};
use crate::read::{Input, ReadError};

/// Parses a file of Tiled in either of its forms. `root` names the outermost element in XML.
pub(super) fn parse<T: DeserializeOwned>(bytes: &[u8], root: &str) -> Result<T, ReadError> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    if text.trim_start().starts_with('<') {
        json::convert(xml::to_json(&text, root)?)
    } else {
        json::parse(bytes)
    }
}

/// A tile set as a map or a template refers to it.
pub(super) struct TilesetLink {
    pub first_id: i64,
    target: Target,
}

enum Target {
    Loaded(Rc<Tileset>),
    File(PathBuf),
}

pub(super) struct Files<'a> {
    input: &'a Input<'a>,
    tilesets: BTreeMap<PathBuf, Rc<Tileset>>,
    templates: BTreeMap<PathBuf, Rc<Template>>,
}

impl<'a> Files<'a> {
    pub fn new(input: &'a Input<'a>) -> Self {
        Self { input, tilesets: BTreeMap::new(), templates: BTreeMap::new() }
    }

    /// Notes a file that the one at `from` names, so that no tool overwrites it.
    pub fn mention(&self, from: &Path, relative: &str) -> PathBuf {
        let path = path_from(from, relative);
        self.input.files.mention(&path);
        path
    }

    /// Takes a tile set, or a reference to one, out of the file at `from`.
    pub fn link(&mut self, from: &Path, set: schema::Tileset) -> Result<TilesetLink, ReadError> {
        let first_id = set.firstgid.0;
        let target = match &set.source {
            Some(source) => Target::File(self.mention(from, source)),
            None => Target::Loaded(self.prepare(from, set)?),
        };
        Ok(TilesetLink { first_id, target })
    }

    pub fn tileset(&mut self, link: &mut TilesetLink) -> Result<Rc<Tileset>, ReadError> {
        let path = match &link.target {
            Target::Loaded(set) => return Ok(Rc::clone(set)),
            Target::File(path) => path,
        };
        if !self.tilesets.contains_key(path) {
            let set =
                read_other(self.input, path, |bytes| self.prepare(path, parse(bytes, "tileset")?))?;
            self.tilesets.insert(path.clone(), set);
        }
        let set = Rc::clone(&self.tilesets[path]);
        link.target = Target::Loaded(Rc::clone(&set));
        Ok(set)
    }

    /// Completes an object of the file at `from` by its template. If its tile is the template's, it
    /// also gives the tile set that the id refers to.
    pub fn complete(
        &mut self,
        from: &Path,
        object: &Object,
    ) -> Result<(Object, Option<TilesetLink>), ReadError> {
        let Some(source) = &object.template else { return Ok((object.clone(), None)) };
        let path = path_from(from, source);
        if !self.templates.contains_key(&path) {
            let template = read_other(self.input, &path, |bytes| parse(bytes, "template"))?;
            self.templates.insert(path.clone(), Rc::new(template));
        }
        let template = Rc::clone(&self.templates[&path]);
        let completed = object.completed(&template.object);
        let own_set = template.tileset.as_ref().filter(|_| object.gid.is_none());
        let link = own_set.and_then(|set| {
            let target = Target::File(path_from(&path, set.source.as_ref()?));
            Some(TilesetLink { first_id: set.firstgid.0, target })
        });
        Ok((
            Object {
                gid: object.gid.or(template.object.gid.filter(|_| link.is_some())),
                ..completed
            },
            link,
        ))
    }

    fn prepare(&mut self, from: &Path, set: schema::Tileset) -> Result<Rc<Tileset>, ReadError> {
        let set = Tileset::new(set, |object| Ok(self.complete(from, object)?.0.figure()))?;
        for image in &set.images {
            self.mention(from, image);
        }
        Ok(Rc::new(set))
    }
}
