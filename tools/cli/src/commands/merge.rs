//! `navtile merge`

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use navtile::{Settings, Shard, Tile, WorldSet, WorldSetWriter};

use crate::input::{cannot_read, open_worlds};
use crate::output::{Destination, print_table};
use crate::pruning::PruningOptions;

/// How many missing parts a message names.
const MAX_NAMED: usize = 20;

/// Join the parts of a sharded bake into the world that a single bake gives
#[derive(clap::Args)]
pub struct Merge {
    /// Every file from `bake --shard`, in any order
    #[arg(required = true, value_name = "PART")]
    parts: Vec<PathBuf>,
    /// The world file to write
    #[arg(short, long, value_name = "WORLD")]
    output: PathBuf,
    /// Leave out the search's index: a smaller file and mesh, and slower long paths
    #[arg(long)]
    no_index: bool,
    #[command(flatten)]
    pruning: PruningOptions,
}

/// What a file says about itself. Only one is open at a time, so there may be any number.
#[derive(PartialEq)]
struct Part<'a> {
    path: &'a Path,
    shard: Shard,
    sizes: Vec<Settings>,
}

impl Merge {
    pub fn execute(self) -> Result<()> {
        let paths = Vec::from_iter(self.parts.iter().map(PathBuf::as_path));
        let destination = Destination::new(&self.output, &paths)?;
        let parts = paths.iter().map(|path| Ok(Part::open(path)?.0)).collect::<Result<Vec<_>>>()?;
        let parts = in_order(&parts)?;

        let cannot_write = || destination.cannot_write();
        let mut writer = WorldSetWriter::create(destination.path(), &parts[0].sizes)
            .with_context(cannot_write)?;
        if self.no_index {
            writer = writer.without_index();
        }
        if let Some(pruning) = self.pruning.pruning() {
            writer = writer.pruned(&pruning)?;
        }
        for &part in &parts {
            let ((now, worlds), name) = (Part::open(part.path)?, part.path.display());
            ensure!(now == *part, "{name} has changed during the merge");
            let failure = || format!("cannot merge {name} into {}", self.output.display());
            writer.add_worlds(&worlds, &[] as &[Vec<Tile>]).with_context(failure)?;
        }
        writer.finish().map_err(|error| destination.cannot_finish(error))?;
        print_table(&[
            ("parts", parts.len().to_string()),
            ("tiles", open_worlds(destination.path())?[0].tile_count().to_string()),
            ("wrote", self.output.display().to_string()),
        ])
    }
}

impl<'a> Part<'a> {
    fn open(path: &'a Path) -> Result<(Self, WorldSet)> {
        let (shard, worlds) = WorldSet::open_part(path).with_context(|| cannot_read(path))?;
        Ok((Self { path, shard, sizes: worlds.settings().copied().collect() }, worlds))
    }

    fn require_same_bake(&self, other: &Self) -> Result<()> {
        let both = format!("{} and {}", self.path.display(), other.path.display());
        let [mine, theirs] = [self, other].map(|part| part.sizes.len());
        ensure!(mine == theirs, "{both} were baked for {mine} and {theirs} sizes of agent");
        let mut pairs = self.sizes.iter().zip(&other.sizes);
        if let Some((name, mine, theirs)) = pairs.find_map(|(mine, theirs)| mine.difference(theirs))
        {
            bail!("{both} were baked with different settings: the {name} is {mine} and {theirs}");
        }
        let (mine, theirs) = (self.shard, other.shard);
        ensure!(
            mine.count() == theirs.count(),
            "{both} are split differently: {mine} and {theirs}"
        );
        ensure!(
            mine.job() == theirs.job(),
            "{both} were baked from different levels, or with different 3D options or versions"
        );
        Ok(())
    }
}

/// Sorts at least one part, if they are all the parts of one bake, each once.
fn in_order<'a>(parts: &'a [Part<'a>]) -> Result<Vec<&'a Part<'a>>> {
    let mut sorted = BTreeMap::new();
    for part in parts {
        parts[0].require_same_bake(part)?;
        if let Some(twin) = sorted.insert(part.shard.index(), part) {
            let [first, second] = [twin.path, part.path].map(Path::display);
            bail!("{} is repeated: in {first} and in {second}", part.shard);
        }
    }
    let count = parts[0].shard.count();
    let missing = (1..=count).filter(|index| !sorted.contains_key(index)).take(MAX_NAMED);
    let named = Vec::from_iter(missing.map(|index| format!("{index}/{count}")));
    let more = count as usize - sorted.len() - named.len();
    let more = if more > 0 { format!(" and {more} more") } else { String::new() };
    ensure!(named.is_empty(), "parts are missing: {}{more}", named.join(", "));
    Ok(sorted.into_values().collect())
}
