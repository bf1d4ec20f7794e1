//! Converts Tiled's XML files to what its JSON files hold, so that one reader serves both.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use serde_json::{Map, Value, json};

use crate::read::{ReadError, malformed};

/// As deep as JSON may nest.
const MAX_DEPTH: usize = 127;

/// The attributes that the schema reads as numbers.
const NUMBERS: [&str; 12] = [
    "x",
    "y",
    "width",
    "height",
    "tilewidth",
    "tileheight",
    "offsetx",
    "offsety",
    "rotation",
    "id",
    "gid",
    "firstgid",
];

/// An element whose end has not been read yet.
struct Element {
    name: String,
    fields: Map<String, Value>,
    text: String,
}

/// Converts a document whose outermost element must be named `root`.
pub(super) fn to_json(text: &str, root: &str) -> Result<Value, ReadError> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    convert(&mut reader, root).map_err(|problem| {
        let before = text.bytes().take(reader.buffer_position() as usize);
        malformed(format!("line {}", 1 + before.filter(|&byte| byte == b'\n').count()), problem)
    })
}

fn convert(reader: &mut Reader<&[u8]>, root: &str) -> Result<Value, Box<dyn std::error::Error>> {
    let mut open: Vec<Element> = Vec::new();
    loop {
        match (reader.read_event()?, open.last_mut()) {
            (Event::Start(start), _) => {
                open.push(Element::new(&start)?);
                if open[0].name != root {
                    return Err(format!("expected <{root}>, but found <{}>", open[0].name).into());
                } else if open.len() > MAX_DEPTH {
                    return Err(format!("the elements nest over {MAX_DEPTH} deep").into());
                }
            }
            (Event::End(_), _) => match (open.pop(), open.last_mut()) {
                (Some(child), Some(parent)) => parent.adopt(child)?,
                (whole, _) => return Ok(whole.map(|it| it.fields).into()),
            },
            (Event::Text(text), Some(element)) => element.text += &text.decode()?,
            (Event::CData(text), Some(element)) => element.text += &text.decode()?,
            (Event::GeneralRef(it), Some(element)) => element.text.extend(it.resolve_char_ref()?),
            (Event::Eof, _) => return Err(format!("the file ends with no </{root}>").into()),
            _ => {}
        }
    }
}

impl Element {
    fn new(start: &BytesStart) -> Result<Self, Box<dyn std::error::Error>> {
        let mut fields = Map::new();
        for attribute in start.attributes() {
            let attribute = attribute?;
            let key = String::from_utf8_lossy(attribute.key.as_ref()).into_owned();
            let text = attribute.normalized_value(XmlVersion::Implicit1_0)?;
            // Text that is no number stays, for the schema to refuse if it needs the attribute.
            let number = NUMBERS.contains(&key.as_str()).then(|| number(&text)).flatten();
            fields.insert(key, number.map_or_else(|| text.into(), Value::from));
        }
        let name = String::from_utf8_lossy(start.local_name().as_ref()).into_owned();
        Ok(Self { name, fields, text: String::new() })
    }

    /// Stores a finished child where the JSON format has it. Others are of no use to a bake.
    fn adopt(&mut self, child: Self) -> Result<(), String> {
        let Self { name, mut fields, text } = child;
        if matches!(name.as_str(), "data" | "chunk") && !text.trim().is_empty() {
            fields.insert("data".into(), text.into());
        } else if name == "property" && !fields.contains_key("value") {
            fields.insert("value".into(), text.into());
        }
        let mut take = |key: &str| fields.remove(key).unwrap_or_default();
        match (self.name.as_str(), name.as_str()) {
            ("map" | "group", "layer" | "objectgroup" | "imagelayer" | "group") => {
                let kind = if name == "layer" { "tilelayer" } else { &name };
                fields.insert("type".into(), kind.into());
                self.push("layers", fields.into());
            }
            ("map", "tileset")
            | ("tileset", "tile")
            | ("objectgroup", "object")
            | ("data", "chunk") => {
                self.push(&format!("{name}s"), fields.into());
            }
            ("template", "tileset" | "object")
            | ("tile", "objectgroup")
            | ("tileset", "tileoffset")
            | ("object", "text") => {
                self.set(&name, fields.into());
            }
            ("layer", "data") => self.fields.append(&mut fields),
            ("data" | "chunk", "tile") => {
                self.push("data", fields.remove("gid").unwrap_or(0.into()))
            }
            ("properties", "property") => self.push("list", fields.into()),
            (_, "properties") => self.set("properties", take("list")),
            (_, "image") => {
                self.set("image", take("source"));
                self.set("imagewidth", take("width"));
                self.set("imageheight", take("height"));
            }
            ("object", "ellipse" | "capsule" | "point") => self.set(&name, true.into()),
            ("object", "polygon" | "polyline") => {
                self.set(&name, points(take("points").as_str().unwrap_or(""))?)
            }
            _ => {}
        }
        Ok(())
    }

    fn set(&mut self, key: &str, value: Value) {
        self.fields.insert(key.to_owned(), value);
    }

    fn push(&mut self, key: &str, value: Value) {
        match self.fields.get_mut(key) {
            Some(Value::Array(list)) => list.push(value),
            _ => self.set(key, vec![value].into()),
        }
    }
}

fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

fn points(text: &str) -> Result<Value, String> {
    let point = |pair: &str| {
        let (x, y) = pair.split_once(',')?;
        Some(json!({ "x": number(x)?, "y": number(y)? }))
    };
    let pairs = text.split_whitespace();
    pairs
        .map(|pair| point(pair).ok_or_else(|| format!("the point {pair:.40} is not x,y")))
        .collect()
}
