//! Reads and bakes on another thread.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::thread::JoinHandle;

use anyhow::{Context, Result, anyhow, ensure};
use navtile::{
    BakeOptions, Baker, Level, Mesh, MeshSet, ReadError, ReadOptions, Tile, TileCoord, WorldError,
    WorldSet, debug,
};

use crate::camera::Bounds;
use crate::gpu::Shapes;
use crate::sketch::Sketch;
use crate::solids;

#[derive(Clone)]
pub enum Source {
    Town,
    NewPlan,
    File(PathBuf, ReadOptions),
    /// The open level again, whose obstacles and links stay.
    Again(Arc<Level>, BakeOptions),
}

/// A level's tiles, with no obstacles.
pub struct Baked {
    /// A world file has none.
    pub level: Option<Arc<Level>>,
    pub level_shapes: Shapes,
    pub options: BakeOptions,
    pub tiles: Arc<HashMap<TileCoord, Arc<Tile>>>,
    pub tile_bounds: Vec<(TileCoord, Bounds)>,
    pub bounds: Bounds,
    pub warnings: Vec<String>,
}

#[derive(Default)]
struct Progress {
    done: AtomicUsize,
    total: AtomicUsize,
    is_cancelled: AtomicBool,
}

/// Dropping it ends the bake.
pub struct Job {
    pub source: Source,
    progress: Arc<Progress>,
    thread: Option<JoinHandle<Result<(Baked, Mesh)>>>,
}

impl Job {
    pub fn start(source: Source) -> Self {
        let progress = Arc::<Progress>::default();
        let (theirs, shared) = (source.clone(), Arc::clone(&progress));
        Self { source, progress, thread: Some(std::thread::spawn(move || run(theirs, &shared))) }
    }

    /// The tiles that are baked, and how many there will be, which is 0 while it reads.
    pub fn progress(&self) -> [usize; 2] {
        [self.progress.done.load(Relaxed), self.progress.total.load(Relaxed)]
    }

    pub fn poll(&mut self) -> Option<Result<(Baked, Mesh)>> {
        let thread = self.thread.take_if(|thread| thread.is_finished())?;
        Some(thread.join().unwrap_or_else(|_| Err(anyhow!("the bake panicked"))))
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.progress.is_cancelled.store(true, Relaxed);
    }
}

fn run(source: Source, progress: &Progress) -> Result<(Baked, Mesh)> {
    let first = |level: Level, options| bake(Arc::new(level), options, progress);
    match source {
        Source::Town => first(navtile_town::level()?.into(), navtile_town::options()),
        Source::NewPlan => first(Sketch::one_room().level()?, BakeOptions::default()),
        Source::Again(level, options) => bake(level, options, progress).context("cannot bake"),
        Source::File(path, options) => match Level::read_with(&path, &options) {
            Ok(level) => first(level, BakeOptions::default()),
            Err(unknown @ ReadError::UnknownFormat) => {
                open_world(&path).map_err(|error| match path.extension() {
                    Some(end) if end.eq_ignore_ascii_case("nav") => error.into(),
                    _ => anyhow!("as a world, {error}; as a level, {unknown}"),
                })
            }
            Err(error) => Err(error.into()),
        }
        .with_context(|| format!("cannot open {}", path.display())),
    }
}

/// The save that holds the obstacles of a world file.
pub fn edits_path(world: &Path) -> PathBuf {
    let mut name = world.as_os_str().to_owned();
    name.push(".edits");
    name.into()
}

/// Opens the first size of a world, with its obstacles. A save that no longer fits does not keep the
/// world shut.
fn open_world(path: &Path) -> Result<(Baked, Mesh), WorldError> {
    // A save holds every size, so they are all loaded.
    let mut meshes = MeshSet::load(&WorldSet::open(path)?)?;
    let (mut baked, _) = finish(None, BakeOptions::default(), meshes[0].clone());
    let sizes = meshes.sizes().len();
    if sizes > 1 {
        baked.warnings.push(format!(
            "this is the first of {sizes} sizes of agent, and it can be saved only under another name"
        ));
    }
    let edits = edits_path(path);
    if edits.exists()
        && let Err(error) = meshes.load_edits(&edits)
    {
        let name = edits.display();
        baked
            .warnings
            .push(format!("{name} is left out, and saving here will replace it: {error}"));
    }
    Ok((baked, meshes[0].clone()))
}

fn bake(level: Arc<Level>, options: BakeOptions, progress: &Progress) -> Result<(Baked, Mesh)> {
    let baker = Baker::new(Level::clone(&level), &options)?;
    let (coords, mut tiles) = (baker.coords(), Vec::new());
    progress.total.store(coords.len(), Relaxed);
    baker.bake_each(&coords, |tile| {
        ensure!(!progress.is_cancelled.load(Relaxed), "cancelled");
        progress.done.fetch_add(1, Relaxed);
        tiles.extend((!tile.is_empty()).then_some(tile));
        Ok(())
    })?;
    let radius = baker.settings().agent().radius;
    ensure!(!tiles.is_empty(), "there is no floor for an agent of radius {radius}");
    Ok(finish(Some(level), options, Mesh::from_tiles(baker.settings(), tiles)?))
}

fn finish(level: Option<Arc<Level>>, options: BakeOptions, mesh: Mesh) -> (Baked, Mesh) {
    let tile_bounds = Vec::from_iter(mesh.tiles().filter_map(|tile| {
        let faces = tile.polygons().iter().flat_map(|polygon| debug::faces(tile, polygon));
        Some((tile.coord(), Bounds::around(faces.flatten())?))
    }));
    let warnings = level.iter().flat_map(|level| level.warnings());
    let baked = Baked {
        warnings: warnings.map(|warning| warning.to_string()).collect(),
        level_shapes: level.as_deref().map(solids::level).unwrap_or_default(),
        level,
        options,
        tiles: Arc::new(mesh.tiles().map(|tile| (tile.coord(), Arc::new(tile.clone()))).collect()),
        bounds: Bounds::around(tile_bounds.iter().flat_map(|(_, it)| [it.low, it.high]))
            .unwrap_or_default(),
        tile_bounds,
    };
    (baked, mesh)
}
