//! `navtile run`

mod reply;
mod request;
mod script;
mod session;

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use navtile::MeshSet;
use serde_json::json;

use crate::input::{SavedEdits, cannot_read, open_worlds};
use crate::output::print_json;
pub use request::Request;
pub use script::Script;
pub use session::Session;

const REQUESTS: &str = r#"Requests, one on each line:
  {"op":"path","from":[x,y,z],"to":[x,y,z]}
  {"op":"route","from":[x,y,z],"to":[x,y,z]}             over the whole world, whatever is loaded
  {"op":"add_obstacle","id":"a","polygon":[[x,z],...]}   optional: "y":[low,high]
  {"op":"remove_obstacle","id":"a"}
  {"op":"add_area","id":"m","polygon":[[x,z],...],"area":1}   optional: "y":[low,high]
  {"op":"remove_area","id":"m"}
  {"op":"add_door","id":"d","polygon":[[x,z],...],"state":S}   optional: "y":[low,high]
  {"op":"set_door","id":"d","state":S}
  {"op":"move_door","id":"d","polygon":[[x,z],...]}      optional: "y":[low,high]
  {"op":"remove_door","id":"d"}
  {"op":"load","tile":[i,j]}
  {"op":"unload","tile":[i,j]}
  {"op":"nearest","at":[x,y,z]}                          optional: "range":r
  {"op":"raycast","from":[x,y,z],"to":[x,y,z]}
  {"op":"slide","from":[x,y,z],"to":[x,y,z]}
  {"op":"add_link","id":"l","from":[x,y,z],"to":[x,y,z]} optional: "two_way":true, "cost":c
  {"op":"set_link","id":"l","state":S}
  {"op":"move_link",...}                                 with the fields of add_link
  {"op":"remove_link","id":"l"}
  {"op":"add_agent","id":"a","at":[x,y,z]}               optional: "speed":v, "radius":r,
                                                         "priority":n, "hold":true
  {"op":"set_goal","id":"a","to":[x,y,z]}
  {"op":"stop_agent","id":"a"}
  {"op":"remove_agent","id":"a"}
  {"op":"step","dt":0.0333}                              optional: "frames":n, up to 100000
  {"op":"stats"}

A state S is "open", "shut" or {"locked":KEY}.

path, route and set_goal take "within":r, and "beside":OBSTACLE in place of "to".

path, route, nearest, raycast, slide and add_agent take a filter, for that line or agent:
  "exclude":[2,7], "costs":{"1":3.0}, "keys":[4]

Edits reach every size of agent. A query, an agent or stats is for the first, or for "size":n."#;

/// Edit and query a world, and walk agents in it, through JSON Lines, with one reply for each request
#[derive(clap::Args)]
#[command(after_help = REQUESTS)]
pub struct Run {
    /// The world file, which is never changed
    world: PathBuf,
    /// The requests [default: standard input, as with -]
    script: Option<PathBuf>,
    /// Start with no tile loaded
    #[arg(long)]
    empty: bool,
    #[command(flatten)]
    edits: SavedEdits,
}

impl Run {
    pub fn execute(self) -> Result<()> {
        let worlds = open_worlds(&self.world)?;
        let mut meshes = if self.empty {
            MeshSet::for_worlds(&worlds)
        } else {
            MeshSet::load(&worlds).with_context(|| cannot_read(&self.world))?
        };
        self.edits.restore(&mut meshes)?;
        let session = Session::new(self.world, worlds, meshes);
        match self.script.filter(|path| path != Path::new("-")) {
            Some(path) => {
                let file = File::open(&path).with_context(|| cannot_read(&path))?;
                serve(session, BufReader::new(file), &path)
            }
            None => serve(session, io::stdin().lock(), Path::new("standard input")),
        }
    }
}

/// Answers every line, and fails at the end if any was bad.
fn serve(mut session: Session, reader: impl BufRead, name: &Path) -> Result<()> {
    let mut script = Script::new(reader);
    let mut first_error = None;
    let mut bad_lines = 0_u64;
    while let Some(request) = script.next_request().with_context(|| cannot_read(name))? {
        match request.and_then(|request| session.answer(request)) {
            Ok(reply) => print_json(&reply)?,
            Err(error) => {
                let (error, line) = (format!("{error:#}"), script.line_number());
                print_json(&json!({ "error": error, "line": line }))?;
                first_error.get_or_insert((line, error));
                bad_lines += 1;
            }
        }
    }
    let Some((line, error)) = first_error else { return Ok(()) };
    match bad_lines {
        1 => bail!("{}, line {line}: {error}", name.display()),
        _ => bail!("{}, line {line}: {error} (the first of {bad_lines} bad lines)", name.display()),
    }
}
