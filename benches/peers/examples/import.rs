//! Checks imported navmeshes against Detour on the same files: which pairs are joined, how long
//! their paths are, and the heights. Arguments name more RecastDemo sets to check.

// The benchmark uses more of it.
#[allow(dead_code)]
#[path = "../src/peers/ffi.rs"]
mod ffi;

use std::cell::RefCell;
use std::ptr::null_mut;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use ffi::{Owned, had_room, succeeded};
use navtile::{DVec3, DetourImport, Filter, Mesh, Outcome, Query};
use navtile_testing::data;
use navtile_testing::detour::{Connection, Format, NavMesh, mmap_files};
use recastnavigation_sys::*;

const PAIRS: usize = 2000;
/// The most polygons or corners in a path.
const ROOM: usize = 4096;
/// How far rounding and the margins between floors may move a corner of a path, in steps.
const STEPS_PER_CORNER: f64 = 2.0;
/// How far a point of Detour's detail mesh may be from our floor, in world units.
const MAX_OFFSET: f64 = 0.06;

thread_local!(static RANDOM: RefCell<Rng> = const { RefCell::new(Rng::with_seed(1)) });

unsafe extern "C" fn random() -> f32 {
    RANDOM.with_borrow_mut(Rng::f32)
}

fn word(bytes: &[u8], at: usize) -> u32 {
    u32::from_le_bytes(bytes[at..at + 4].try_into().expect("a word has four bytes"))
}

/// The tiles of a RecastDemo set whose references have so many bytes.
fn tiles_of(set: &[u8], reference: usize) -> Vec<Vec<u8>> {
    let mut rest = &set[40..];
    let next = |_| {
        let (tile, after) = rest[2 * reference..].split_at(word(rest, reference) as usize);
        rest = after;
        tile.to_vec()
    };
    (0..word(set, 8)).map(next).collect()
}

struct Detour {
    // Fields drop in this order, and the query points into the mesh.
    query: Owned<dtNavMeshQuery>,
    mesh: Owned<dtNavMesh>,
    filter: dtQueryFilter,
    /// The share of the way to its polygon's middle by which a random point is moved.
    inset: f64,
}

#[derive(Clone, Copy)]
struct Location {
    polygon: dtPolyRef,
    position: [f32; 3],
}

fn widen(position: [f32; 3]) -> DVec3 {
    position.map(f64::from).into()
}

impl Detour {
    fn load(set: &[u8], reference: usize, exclude: u16) -> Result<Self> {
        let [x, y, z, width, depth] = [12, 16, 20, 24, 28].map(|at| f32::from_bits(word(set, at)));
        let parameters = dtNavMeshParams {
            orig: [x, y, z],
            tileWidth: width,
            tileHeight: depth,
            maxTiles: 1 << 8,
            maxPolys: 1 << 14,
        };
        // SAFETY: each object is paired with its destructor, and the mesh frees each tile's block,
        // which is a copy of a whole tile.
        unsafe {
            let mut mesh = Owned::new(dtAllocNavMesh(), dtFreeNavMesh);
            succeeded(mesh.init(&parameters), "navmesh")?;
            for mut tile in tiles_of(set, reference) {
                // This Detour has 32-bit references. It fills the links in itself, so only their
                // room must shrink.
                let [polygons, vertices, links] = [24, 28, 32].map(|at| word(&tile, at) as usize);
                let start = 100 + 12 * vertices + 32 * polygons;
                tile.drain(start..start + (reference - 4) * links);
                let block = dtAlloc(tile.len(), dtAllocHint_DT_ALLOC_PERM).cast::<u8>();
                block.copy_from(tile.as_ptr(), tile.len());
                let owned = dtTileFlags_DT_TILE_FREE_DATA as i32;
                succeeded(mesh.addTile(block, tile.len() as i32, owned, 0, null_mut()), "addTile")?;
            }
            let mut query = Owned::new(dtAllocNavMeshQuery(), dtFreeNavMeshQuery);
            succeeded(query.init(mesh.as_ptr(), ROOM as i32), "query")?;
            let filter = dtQueryFilter {
                m_areaCost: [1.0; 64],
                m_includeFlags: 0xffff,
                m_excludeFlags: exclude,
            };
            Ok(Self { query, mesh, filter, inset: 0.0 })
        }
    }

    /// A random point, at the height of the detail mesh.
    fn random_point(&self) -> Result<Location> {
        let (mut polygon, mut at, mut position) = (0, [0.0; 3], [0.0; 3]);
        // SAFETY: each vector has three floats, and the null output is optional.
        unsafe {
            // It fails if it picks a tile whose polygons are all excluded.
            while self.query.findRandomPoint(
                &self.filter,
                Some(random),
                &mut polygon,
                at.as_mut_ptr(),
            ) & DT_FAILURE
                != 0
            {}
            at = widen(at).lerp(self.middle(polygon), self.inset).as_vec3().to_array();
            let status = self.query.closestPointOnPoly(
                polygon,
                at.as_ptr(),
                position.as_mut_ptr(),
                null_mut(),
            );
            succeeded(status, "closestPointOnPoly")?;
        }
        Ok(Location { polygon, position })
    }

    /// # Safety
    /// `reference` names a polygon of the mesh.
    unsafe fn middle(&self, reference: dtPolyRef) -> DVec3 {
        let (mut tile, mut polygon) = (std::ptr::null(), std::ptr::null());
        // SAFETY: the reference is valid, and a polygon's indices stay within its tile's vertices.
        unsafe {
            self.mesh.getTileAndPolyByRefUnsafe(reference, &mut tile, &mut polygon);
            let (tile, polygon) = (&*tile, &*polygon);
            let corner = |&at: &u16| widen(*tile.verts.cast::<[f32; 3]>().add(at.into()));
            let corners = polygon.verts[..polygon.vertCount.into()].iter().map(corner);
            corners.sum::<DVec3>() / f64::from(polygon.vertCount)
        }
    }

    fn path(&self, [from, to]: [Location; 2]) -> Result<Option<Vec<DVec3>>> {
        let (mut corridor, mut corners) = (vec![0; ROOM], vec![[0.0_f32; 3]; ROOM]);
        let (start, end, room) = (from.position.as_ptr(), to.position.as_ptr(), ROOM as i32);
        let (mut polygons, mut count) = (0, 0);
        // SAFETY: Detour is told the buffers' lengths, and the null outputs are optional.
        unsafe {
            let status = self.query.findPath(
                from.polygon,
                to.polygon,
                start,
                end,
                &self.filter,
                corridor.as_mut_ptr(),
                &mut polygons,
                room,
            );
            if had_room(status, "findPath")? & DT_PARTIAL_RESULT != 0 {
                return Ok(None);
            }
            let status = self.query.findStraightPath(
                start,
                end,
                corridor.as_ptr(),
                polygons,
                corners.as_mut_ptr().cast(),
                null_mut(),
                null_mut(),
                &mut count,
                room,
                0,
            );
            had_room(status, "findStraightPath")?;
        }
        Ok(Some(corners[..count as usize].iter().copied().map(widen).collect()))
    }
}

fn plan_length(points: &[DVec3]) -> f64 {
    points.windows(2).map(|pair| (pair[1] - pair[0]).with_y(0.0).length()).sum()
}

/// What a comparison found. Lengths are in world units.
#[derive(Default)]
struct Findings {
    joined: usize,
    disagreements: usize,
    too_long: usize,
    most_excess: f64,
    our_length: f64,
    detour_length: f64,
    /// How far each end is from the floor that it snaps to.
    offsets: Vec<f64>,
}

fn compare(detour: &Detour, import: &DetourImport) -> Result<Findings> {
    let mut mesh = Mesh::from_tiles(import.settings(), import.bake()?)?;
    for link in import.off_mesh_links() {
        // Lengths are compared in plan, so a link must cost that.
        let cost = Some(plan_length(&[link.from, link.to]));
        mesh.add_off_mesh_link(&navtile::OffMeshLink { cost, ..*link })?;
    }
    let excluded =
        import.areas().iter().filter(|it| !it.passes(0xffff, detour.filter.m_excludeFlags));
    let (mut query, mut found) = (Query::new(), Findings::default());
    query.set_filter(&excluded.fold(Filter::new(), |filter, area| filter.excluding(area.id)));
    for _ in 0..PAIRS {
        let ends = [detour.random_point()?, detour.random_point()?];
        let [from, to] = ends.map(|end| widen(end.position));
        for end in [from, to] {
            let floor = query.locate(&mesh, end)?.with_context(|| format!("no floor at {end}"))?;
            found.offsets.push(floor.position().distance(end));
        }
        match (query.path(&mesh, from, to)?, detour.path(ends)?) {
            (Outcome::Complete(ours), Some(theirs)) => {
                let corners = theirs.len().max(ours.points().len()) as f64;
                let [ours, theirs] = [ours.points(), &theirs].map(plan_length);
                let allowed = STEPS_PER_CORNER * corners * import.settings().step();
                found.joined += 1;
                found.too_long += usize::from(ours - theirs > allowed);
                found.most_excess = found.most_excess.max(ours - theirs);
                found.our_length += ours;
                found.detour_length += theirs;
            }
            (Outcome::Complete(_), None) | (_, Some(_)) => found.disagreements += 1,
            (_, None) => {}
        }
    }
    found.offsets.sort_by(f64::total_cmp);
    Ok(found)
}

/// Prints a row of the table, and tells whether the import agrees with Detour.
fn report(name: &str, found: &Findings) -> bool {
    let Findings { joined, disagreements, too_long, most_excess, offsets, .. } = found;
    let [median, most_points, worst] =
        [0.5, 0.99, 1.0].map(|it| offsets[(it * (offsets.len() - 1) as f64) as usize]);
    println!(
        "{name}: {joined} joined, {disagreements} disagree, {too_long} too long, longer by at most \
         {most_excess:.3}, total length {:.4} of Detour's, ends off the floor by {median:.3} \
         (median), {most_points:.3} (99%), {worst:.3} (worst)",
        found.our_length / found.detour_length
    );
    *disagreements == 0 && *too_long == 0 && worst < MAX_OFFSET
}

fn main() -> Result<()> {
    let mut agrees = true;
    let demos = ["all_tiles_navmesh", "dungeon_all_tiles_navmesh_32bit"];
    let demos = demos.map(|name| data(&format!("detour/{name}.bin")));
    for path in demos.into_iter().chain(std::env::args_os().skip(1).map(Into::into)) {
        let (set, name) =
            (std::fs::read(&path)?, &path.file_name().unwrap_or_default().to_string_lossy());
        let reference = if set.get(48..52) == Some(b"VAND") { 4 } else { 8 };
        let import = DetourImport::from_bytes(&[&set])?;
        agrees &= report(name, &compare(&Detour::load(&set, reference, 0)?, &import)?);
        for version in [15, 16] {
            let files = mmap_files(version, &set[12..40], tiles_of(&set, reference).into_iter());
            let is_same = DetourImport::from_bytes(&files)?.bake()? == import.bake()?;
            ensure!(is_same, "{name} gives other tiles as .mmtile files of version {version}");
        }
    }
    // Those have no off-mesh connections, no high steps and only one kind of polygon.
    for seed in 0..4 {
        let mut rng = Rng::with_seed(seed);
        let mut navmesh = NavMesh::random(4, &mut rng);
        let peaks = Vec::from_iter(navmesh.polygons().map(|polygon| polygon.peak()));
        for user in 0..60 {
            let ends = [(); 2].map(|()| peaks[rng.usize(..peaks.len())]);
            navmesh.connect(Connection {
                ends,
                radius: 0.5,
                two_way: rng.bool(),
                area: 3,
                flags: 1,
                user,
            });
        }
        let (set, exclude) = (navmesh.set(Format::DEMO), if seed < 3 { 0 } else { 2 });
        // A point in the gap between two floors that touch may snap to either of them.
        let detour = Detour { inset: 0.2, ..Detour::load(&set, 4, exclude)? };
        let found = compare(&detour, &DetourImport::from_bytes(&[&set])?)?;
        agrees &= report(&format!("generated {seed}"), &found);
    }
    ensure!(agrees, "an import differs from Detour");
    Ok(())
}
