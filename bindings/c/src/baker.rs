//! Baking a level into a mesh or a world file, and re-baking the parts of it that change.

use std::ffi::c_char;
use std::ptr;

use navtile::{Agent, Area, BakeOptions, Baker, MeshSet, PieceId, SizesBaker, SlopeAreas, Tile};

use crate::level::NtLevel;
use crate::mesh::NtMesh;
use crate::pointers::{List, array, destroy, exclusive, new_handle, output, shared, string};
use crate::status::{Failure, NtStatus, guard};
use crate::values::{NT_AUTO, unless_auto};
use crate::world::NtWriteOptions;

/// A level that is ready to bake, for one size of agent or several.
pub struct NtBaker(SizesBaker);

/// Tiles on their way into a mesh or a world file, for every size.
pub struct NtTiles(pub(crate) Vec<Vec<Tile>>);

/// One size of agent. Start from `nt_default_agent_size`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtAgentSize {
    /// How far its centre stays from walls.
    pub radius: f64,
    /// The headroom that it needs.
    pub height: f64,
    /// The highest step that it takes.
    pub climb: f64,
    /// The steepest ground that it walks, in degrees.
    pub slope: f64,
}

impl From<Agent> for NtAgentSize {
    fn from(Agent { radius, height, climb, slope }: Agent) -> Self {
        Self { radius, height, climb, slope }
    }
}

impl From<NtAgentSize> for Agent {
    fn from(NtAgentSize { radius, height, climb, slope }: NtAgentSize) -> Self {
        Self { radius, height, climb, slope }
    }
}

/// A person, in metres.
#[unsafe(no_mangle)]
pub extern "C" fn nt_default_agent_size() -> NtAgentSize {
    Agent::PERSON.into()
}

/// The area of floor that is at least so steep.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtSlopeArea {
    /// In degrees.
    pub slope: f64,
    /// The area.
    pub area: u8,
}

/// How to bake. Start from `nt_default_bake_options`, in which every measure is `NT_AUTO`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtBakeOptions {
    /// How far the agent's centre stays from walls: by default 0.4, or 0 on a flat level.
    pub radius: f64,
    /// The headroom that it needs: by default 1.8.
    pub height: f64,
    /// The highest step that it takes: by default 0.5 for each 1.8 of its height.
    pub climb: f64,
    /// The steepest ground that it walks: by default 45 degrees.
    pub slope: f64,
    /// Several sizes of agent, in place of the four measures above.
    pub sizes: *const NtAgentSize,
    /// How many sizes there are, or 0 for the one above.
    pub size_count: usize,
    /// The width of a tile.
    pub tile_size: f64,
    /// The width of a voxel of a 3D level: by default a third of the radius.
    pub voxel: f64,
    /// Generates links down ledges of up to this height: by default none.
    pub drop: f64,
    /// Generates links over gaps of up to this width: by default none.
    pub jump: f64,
    /// The areas of steep floor.
    pub slope_areas: *const NtSlopeArea,
    /// How many there are, up to 8.
    pub slope_area_count: usize,
}

/// The options that suit a person on a level in metres.
#[unsafe(no_mangle)]
pub extern "C" fn nt_default_bake_options() -> NtBakeOptions {
    NtBakeOptions {
        radius: NT_AUTO,
        height: NT_AUTO,
        climb: NT_AUTO,
        slope: NT_AUTO,
        sizes: ptr::null(),
        size_count: 0,
        tile_size: NT_AUTO,
        voxel: NT_AUTO,
        drop: NT_AUTO,
        jump: NT_AUTO,
        slope_areas: ptr::null(),
        slope_area_count: 0,
    }
}

/// Prepares a copy of a level for baking.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_baker_create(
    level: *const NtLevel,
    options: *const NtBakeOptions,
    baker: *mut *mut NtBaker,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let level = shared(level, "level")?;
        let options = shared(options, "options")?;
        let baker = output(baker, "baker")?;
        let slopes = array(options.slope_areas, options.slope_area_count, "slope_areas")?;
        let bake = BakeOptions {
            radius: unless_auto(options.radius),
            height: unless_auto(options.height),
            climb: unless_auto(options.climb),
            slope: unless_auto(options.slope),
            tile_size: unless_auto(options.tile_size),
            voxel: unless_auto(options.voxel),
            drop: unless_auto(options.drop),
            jump: unless_auto(options.jump),
            slope_areas: SlopeAreas::new(slopes.iter().map(|band| (band.slope, Area(band.area))))?,
        };
        let made = match array(options.sizes, options.size_count, "sizes")? {
            [] => Baker::new(level.0.clone(), &bake)?.into(),
            sizes => {
                let agents = Vec::from_iter(sizes.iter().copied().map(Agent::from));
                SizesBaker::new(level.0.clone(), &agents, &bake)?
            }
        };
        baker.write(new_handle(NtBaker(made)));
        Ok(())
    })
}

/// Frees a baker.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_baker_destroy(baker: *mut NtBaker) {
    // SAFETY: The handle is null or live, and the caller gives it up.
    unsafe { destroy(baker) }
}

/// Bakes the whole level on all cores, into a new mesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_baker_bake(baker: *const NtBaker, mesh: *mut *mut NtMesh) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let baker = shared(baker, "baker")?;
        let mesh = output(mesh, "mesh")?;
        mesh.write(NtMesh::handle(MeshSet::from_tiles(baker.0.settings(), baker.0.bake()?)?));
        Ok(())
    })
}

/// Bakes the whole level on all cores into a world file, which replaces any old one in one step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_baker_write(
    baker: *const NtBaker,
    path: *const c_char,
    options: *const NtWriteOptions,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let baker = shared(baker, "baker")?;
        let path = string(path, "path")?;
        let options = shared(options, "options")?;
        let mut writer = options.writer(path, baker.0.settings())?;
        baker.0.bake_each(&baker.0.coords(), |tiles| {
            writer.add(&tiles).map_err(Failure::in_file(path))
        })?;
        writer.finish().map_err(Failure::in_file(path))?;
        Ok(())
    })
}

/// Lists what baking has doubted or left out for one size, as one string with a sentence on each
/// line.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_baker_warnings(
    baker: *const NtBaker,
    size: usize,
    text: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let baker = shared(baker, "baker")?;
        let text = List::new(text, capacity, count, "text")?;
        let count = baker.0.settings().len();
        text.fill_lines(
            &baker.0.warnings().nth(size).ok_or(navtile::MeshError::NoSize { size, count })?,
        )
    })
}

/// Names a piece of a baker's level.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtPieceId {
    /// 0 is the level that the baker was made with.
    pub value: u64,
}

/// Adds geometry of the level's own kind.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_baker_add_piece(
    baker: *mut NtBaker,
    piece: *const NtLevel,
    id: *mut NtPieceId,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let baker = exclusive(baker, "baker")?;
        let piece = shared(piece, "piece")?;
        let id = output(id, "id")?;
        id.write(NtPieceId { value: baker.0.add_piece(piece.0.clone())?.to_bits() });
        Ok(())
    })
}

/// Gives a piece another place or shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_baker_move_piece(
    baker: *mut NtBaker,
    id: NtPieceId,
    piece: *const NtLevel,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let baker = exclusive(baker, "baker")?;
        let piece = shared(piece, "piece")?;
        baker.0.move_piece(PieceId::from_bits(id.value), piece.0.clone())?;
        Ok(())
    })
}

/// Takes a piece out of the level.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_baker_remove_piece(baker: *mut NtBaker, id: NtPieceId) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let baker = exclusive(baker, "baker")?;
        baker.0.remove_piece(PieceId::from_bits(id.value))?;
        Ok(())
    })
}

/// Makes a cell of a grid floor or blocked.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_baker_set_cell(
    baker: *mut NtBaker,
    x: usize,
    z: usize,
    is_floor: bool,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let baker = exclusive(baker, "baker")?;
        baker.0.set_cell(x, z, is_floor)?;
        Ok(())
    })
}

/// Gives a cell of a grid another area.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_baker_set_cell_area(
    baker: *mut NtBaker,
    x: usize,
    z: usize,
    area: u8,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let baker = exclusive(baker, "baker")?;
        baker.0.set_cell_area(x, z, Area(area))?;
        Ok(())
    })
}

/// Bakes the tiles that edits have touched since the last re-bake, for `nt_mesh_rebake_tiles`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_baker_rebake(
    baker: *mut NtBaker,
    tiles: *mut *mut NtTiles,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let baker = exclusive(baker, "baker")?;
        let tiles = output(tiles, "tiles")?;
        tiles.write(new_handle(NtTiles(baker.0.rebake()?)));
        Ok(())
    })
}

/// Forgets which tiles edits have touched, as when a restored save already holds them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_baker_clear_stale(baker: *mut NtBaker) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let baker = exclusive(baker, "baker")?;
        baker.0.clear_stale();
        Ok(())
    })
}

/// Frees tiles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_tiles_destroy(tiles: *mut NtTiles) {
    // SAFETY: The handle is null or live, and the caller gives it up.
    unsafe { destroy(tiles) }
}
