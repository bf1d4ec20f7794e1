//! Streaming: loading the tiles round the players, within a budget.

use std::ffi::c_char;
use std::time::Duration;

use navtile::{Interest, MeshError, MeshSet, StreamOptions, StreamReport, Streamer};

use crate::mesh::NtMesh;
use crate::pointers::{Mirror, array, destroy, exclusive, new_handle, output, shared};
use crate::status::{Failure, NtStatus, guard};
use crate::values::{NT_AUTO, NtTileCoord, NtVec3, unless_auto};
use crate::world::NtWorld;

/// Loads and unloads the tiles of a world, for all its sizes.
pub struct NtStreamer {
    inner: Streamer,
    /// Kept between updates, so that a quiet frame allocates nothing.
    interests: Vec<Interest>,
    /// What the latest report lends, and the text that those point into.
    failures: Vec<NtLoadFailure>,
    messages: Vec<String>,
}

/// How to stream. Start from `nt_default_stream_options`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtStreamOptions {
    /// The most bytes for loaded tiles. The default is 64 MiB.
    pub memory: usize,
    /// The most tiles that an update links. The default is 32.
    pub tiles_per_update: usize,
    /// An update links no further tile after this long. `NT_AUTO` sets no limit.
    pub seconds_per_update: f64,
    /// The threads that read tiles. With 0 each update does. The default is 1.
    pub threads: usize,
    /// How many tiles beyond an interest's radius a loaded tile stays. The default is 1.
    pub hysteresis: u8,
}

/// The options that suit a game.
#[unsafe(no_mangle)]
pub extern "C" fn nt_default_stream_options() -> NtStreamOptions {
    let StreamOptions { memory, hysteresis, tiles_per_update, time_per_update, threads } =
        StreamOptions::default();
    let seconds_per_update = time_per_update.map_or(NT_AUTO, |time| time.as_secs_f64());
    NtStreamOptions { memory, tiles_per_update, seconds_per_update, threads, hysteresis }
}

/// Starts a streamer, for a mesh from `nt_mesh_for_world`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_streamer_create(
    world: *const NtWorld,
    options: *const NtStreamOptions,
    streamer: *mut *mut NtStreamer,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let world = shared(world, "world")?;
        let options = shared(options, "options")?;
        let streamer = output(streamer, "streamer")?;
        let NtStreamOptions { memory, tiles_per_update, seconds_per_update, threads, hysteresis } =
            *options;
        let time = unless_auto(seconds_per_update).map(Duration::try_from_secs_f64).transpose();
        let time_per_update =
            time.map_err(|error| Failure::invalid(format_args!("`seconds_per_update`: {error}")))?;
        let options =
            StreamOptions { memory, hysteresis, tiles_per_update, time_per_update, threads };
        let inner = Streamer::for_sizes(&world.0, &options)?;
        streamer.write(new_handle(NtStreamer {
            inner,
            interests: Vec::new(),
            failures: Vec::new(),
            messages: Vec::new(),
        }));
        Ok(())
    })
}

/// Frees a streamer. The mesh keeps its tiles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_streamer_destroy(streamer: *mut NtStreamer) {
    // SAFETY: The handle is null or live, and the caller gives it up.
    unsafe { destroy(streamer) }
}

/// A place round which tiles are wanted.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtInterest {
    /// Where it is. Its height plays no part.
    pub position: NtVec3,
    /// How far round it.
    pub radius: f64,
}

/// A tile that could not be loaded. It is not tried again while it stays in range.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtLoadFailure {
    /// The tile.
    pub tile: NtTileCoord,
    /// The cause.
    pub message: *const c_char,
}

/// What an update did, borrowed from the streamer.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtStreamReport {
    /// The tiles that came into the mesh.
    pub loaded: *const NtTileCoord,
    /// How many came.
    pub loaded_count: usize,
    /// The tiles that left it.
    pub unloaded: *const NtTileCoord,
    /// How many left.
    pub unloaded_count: usize,
    /// The tiles that could not be loaded.
    pub failed: *const NtLoadFailure,
    /// How many failed.
    pub failed_count: usize,
    /// How many wanted tiles have yet to come.
    pub pending: usize,
    /// The bytes that count against the budget now.
    pub memory: usize,
    /// Whether the next wanted tile does not fit in the budget.
    pub is_full: bool,
}

impl NtStreamer {
    fn run(
        &mut self,
        mesh: &mut NtMesh,
        interests: &[NtInterest],
        update: impl for<'a> FnOnce(
            &'a mut Streamer,
            &mut MeshSet,
            &[Interest],
        ) -> Result<&'a StreamReport, MeshError>,
    ) -> Result<NtStreamReport, Failure> {
        self.interests.clear();
        self.interests
            .extend(interests.iter().map(|it| Interest::new(it.position.get(), it.radius)));
        let report = update(&mut self.inner, mesh.live_mut()?, &self.interests)?;
        self.messages = report.failed.iter().map(|(_, error)| format!("{error}\0")).collect();
        let failures = report.failed.iter().zip(&self.messages);
        self.failures = failures
            .map(|((tile, _), message)| NtLoadFailure {
                tile: NtTileCoord::new(*tile),
                message: message.as_ptr().cast(),
            })
            .collect();
        Ok(NtStreamReport {
            loaded: NtTileCoord::lend(&report.loaded),
            loaded_count: report.loaded.len(),
            unloaded: NtTileCoord::lend(&report.unloaded),
            unloaded_count: report.unloaded.len(),
            failed: self.failures.as_ptr(),
            failed_count: self.failures.len(),
            pending: report.pending,
            memory: report.memory,
            is_full: report.is_full,
        })
    }
}

/// Does one frame's work, and never waits for a thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_streamer_update(
    streamer: *mut NtStreamer,
    mesh: *mut NtMesh,
    interests: *const NtInterest,
    interest_count: usize,
    report: *mut NtStreamReport,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let streamer = exclusive(streamer, "streamer")?;
        let mesh = exclusive(mesh, "mesh")?;
        let interests = array(interests, interest_count, "interests")?;
        let report = output(report, "report")?;
        report.write(streamer.run(mesh, interests, Streamer::update_sizes)?);
        Ok(())
    })
}

/// As `nt_streamer_update`, but it goes on until every wanted tile that fits has come or failed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_streamer_settle(
    streamer: *mut NtStreamer,
    mesh: *mut NtMesh,
    interests: *const NtInterest,
    interest_count: usize,
    report: *mut NtStreamReport,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let streamer = exclusive(streamer, "streamer")?;
        let mesh = exclusive(mesh, "mesh")?;
        let interests = array(interests, interest_count, "interests")?;
        let report = output(report, "report")?;
        report.write(streamer.run(mesh, interests, Streamer::settle_sizes)?);
        Ok(())
    })
}

/// Loads a tile ahead of all others, and keeps it until it is unpinned as many times.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_streamer_pin(streamer: *mut NtStreamer, tile: NtTileCoord) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let streamer = exclusive(streamer, "streamer")?;
        streamer.inner.pin(tile.get());
        Ok(())
    })
}

/// Undoes one pin, if there is one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_streamer_unpin(
    streamer: *mut NtStreamer,
    tile: NtTileCoord,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let streamer = exclusive(streamer, "streamer")?;
        streamer.inner.unpin(tile.get());
        Ok(())
    })
}

/// Wants these tiles too, after those round the interests. They replace the previous list.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_streamer_prefetch(
    streamer: *mut NtStreamer,
    tiles: *const NtTileCoord,
    count: usize,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let streamer = exclusive(streamer, "streamer")?;
        let tiles = array(tiles, count, "tiles")?;
        streamer.inner.prefetch(tiles.iter().map(|tile| tile.get()));
        Ok(())
    })
}

/// Has the next update read a tile again: after a failure, or `nt_world_replace_tiles`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_streamer_reload(
    streamer: *mut NtStreamer,
    tile: NtTileCoord,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let streamer = exclusive(streamer, "streamer")?;
        streamer.inner.reload(tile.get());
        Ok(())
    })
}
