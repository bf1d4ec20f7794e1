//! Obstacles and paints: their shapes, and their edits one at a time, in batches and on threads.

use std::ptr;

use navtile::{Area, Batch, MeshError, Obstacle, ObstacleId, SetRebuild, Sizes};

use crate::level::read_outline;
use crate::mesh::NtMesh;
use crate::pointers::{List, Mirror, array_mut, destroy, exclusive, new_handle, output, shared};
use crate::status::{Failure, NtStatus, guard};
use crate::values::{NtObstacleId, NtVec2, NtVec3, nt_vec3};

/// The shape of `nt_cylinder`.
pub const NT_SHAPE_CYLINDER: u32 = 0;
/// The shape of `nt_box`.
pub const NT_SHAPE_BOX: u32 = 1;
/// The shape of `nt_wall`.
pub const NT_SHAPE_WALL: u32 = 2;
/// The shape of `nt_prism`.
pub const NT_SHAPE_PRISM: u32 = 3;

/// The true shape of an obstacle, a paint or a door: the mesh adds the agent's radius. Start from
/// `nt_cylinder`, `nt_box`, `nt_wall` or `nt_prism`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtShape {
    /// One of `NT_SHAPE_*`.
    pub kind: u32,
    /// The middle of the base, or the start of a wall. A prism uses only the y.
    pub position: NtVec3,
    /// How far it rises from the position.
    pub height: f64,
    /// The radius of a cylinder.
    pub radius: f64,
    /// The whole size of a box along its own x, or the thickness of a wall.
    pub width: f64,
    /// The whole size of a box along its own z.
    pub depth: f64,
    /// How far a box's x axis is turned from the world's x towards its z.
    pub radians: f64,
    /// The end of a wall.
    pub end: NtVec2,
    /// The outline of a prism, which must not cross itself.
    pub points: *const NtVec2,
    /// How many points that has.
    pub point_count: usize,
    /// Whether it reaches all floor above and below, whatever its height.
    pub is_on_every_storey: bool,
    /// Whether it gives the floor `area`, and blocks nothing.
    pub is_paint: bool,
    /// The area that it paints.
    pub area: u8,
    /// Any number of yours, by which to know it after it is saved and restored.
    pub user: u64,
}

impl NtShape {
    fn of_kind(kind: u32, position: NtVec3, height: f64) -> Self {
        Self {
            kind,
            position,
            height,
            radius: 0.0,
            width: 0.0,
            depth: 0.0,
            radians: 0.0,
            end: NtVec2 { x: 0.0, z: 0.0 },
            points: ptr::null(),
            point_count: 0,
            is_on_every_storey: false,
            is_paint: false,
            area: 0,
            user: 0,
        }
    }

    pub(crate) unsafe fn read(&self) -> Result<Obstacle, Failure> {
        let base = self.position.get();
        let raise = |plan: Obstacle| plan.between(base.y, base.y + self.height);
        let mut obstacle = match self.kind {
            NT_SHAPE_CYLINDER => Obstacle::cylinder(base, self.radius, self.height),
            NT_SHAPE_BOX => {
                Obstacle::upright_box(base, [self.width, self.height, self.depth], self.radians)
            }
            NT_SHAPE_WALL => {
                raise(Obstacle::wall([base.x, base.z], self.end.to_array(), self.width))
            }
            NT_SHAPE_PRISM => {
                // SAFETY: The contract covers the pointers in a struct.
                raise(Obstacle::polygon(unsafe { read_outline(self.points, self.point_count) }?))
            }
            kind => return Err(Failure::invalid(format_args!("{kind} is no kind of shape"))),
        };
        if self.is_on_every_storey {
            obstacle = obstacle.between(f64::NEG_INFINITY, f64::INFINITY);
        }
        if self.is_paint {
            obstacle = obstacle.painting(Area(self.area));
        }
        Ok(obstacle.with_user(self.user))
    }
}

/// An upright cylinder. `position` is the middle of its base.
#[unsafe(no_mangle)]
pub extern "C" fn nt_cylinder(position: NtVec3, radius: f64, height: f64) -> NtShape {
    NtShape { radius, ..NtShape::of_kind(NT_SHAPE_CYLINDER, position, height) }
}

/// An upright box. `position` is the middle of its base, and `size` is its whole size.
#[unsafe(no_mangle)]
pub extern "C" fn nt_box(position: NtVec3, size: NtVec3, radians: f64) -> NtShape {
    NtShape {
        width: size.x,
        depth: size.z,
        radians,
        ..NtShape::of_kind(NT_SHAPE_BOX, position, size.y)
    }
}

/// A straight wall with square ends, which stands at the height of `start`.
#[unsafe(no_mangle)]
pub extern "C" fn nt_wall(start: NtVec3, end: NtVec2, thickness: f64, height: f64) -> NtShape {
    NtShape { end, width: thickness, ..NtShape::of_kind(NT_SHAPE_WALL, start, height) }
}

/// A polygon that rises from `bottom`. The points are read when the shape is used.
#[unsafe(no_mangle)]
pub extern "C" fn nt_prism(
    points: *const NtVec2,
    point_count: usize,
    bottom: f64,
    height: f64,
) -> NtShape {
    NtShape {
        points,
        point_count,
        ..NtShape::of_kind(NT_SHAPE_PRISM, nt_vec3(0.0, bottom, 0.0), height)
    }
}

/// Carves an obstacle, or lays a paint, on the tiles that it touches now or whenever they load.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_mesh_add_obstacle(
    mesh: *mut NtMesh,
    shape: *const NtShape,
    id: *mut NtObstacleId,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let mesh = exclusive(mesh, "mesh")?;
        let shape = shared(shape, "shape")?;
        let id = output(id, "id")?;
        id.write(NtObstacleId::new(mesh.live_mut()?.add_obstacle(&shape.read()?)?));
        Ok(())
    })
}

/// Gives an obstacle another place or shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_mesh_move_obstacle(
    mesh: *mut NtMesh,
    id: NtObstacleId,
    shape: *const NtShape,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let mesh = exclusive(mesh, "mesh")?;
        let shape = shared(shape, "shape")?;
        mesh.live_mut()?.move_obstacle(id.get(), &shape.read()?)?;
        Ok(())
    })
}

/// Removes an obstacle, and restores the floor that only it covered.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_mesh_remove_obstacle(mesh: *mut NtMesh, id: NtObstacleId) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let mesh = exclusive(mesh, "mesh")?;
        mesh.live_mut()?.remove_obstacle(id.get())?;
        Ok(())
    })
}

/// An obstacle or a paint that is in the mesh.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtObstacleInfo {
    /// Its id.
    pub id: NtObstacleId,
    /// The number of its shape.
    pub user: u64,
}

/// Lists the obstacles and paints, in no fixed order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_mesh_obstacles(
    mesh: *const NtMesh,
    obstacles: *mut NtObstacleInfo,
    capacity: usize,
    count: *mut usize,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let mesh = shared(mesh, "mesh")?;
        let obstacles = List::new(obstacles, capacity, count, "obstacles")?;
        let all = mesh.mesh(0).obstacles();
        obstacles.fill(
            all.map(|(id, shape)| NtObstacleInfo { id: NtObstacleId::new(id), user: shape.user() }),
        )
    })
}

/// One change in a batch.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtObstacleEdit {
    /// The obstacle to move or remove. With 0 one is added, and its id is written here.
    pub id: NtObstacleId,
    /// Its new shape, or null to remove it.
    pub shape: *const NtShape,
}

/// Runs `edits` through `run`, which is a batch or its preparation, and writes the new ids back.
unsafe fn edit_obstacles<T>(
    edits: &mut [NtObstacleEdit],
    run: impl FnOnce(
        &dyn Fn(&mut Batch) -> Result<Vec<ObstacleId>, MeshError>,
    ) -> Result<(Vec<ObstacleId>, T), MeshError>,
) -> Result<T, Failure> {
    // SAFETY: The contract covers the pointers in a struct.
    let shapes =
        edits.iter().map(|edit| unsafe { edit.shape.as_ref().map(|it| it.read()) }.transpose());
    let shapes = shapes.collect::<Result<Vec<_>, _>>()?;
    let (ids, value) = run(&|batch| {
        let apply = |(edit, shape): (&NtObstacleEdit, &Option<Obstacle>)| {
            let id = edit.id.get();
            match shape {
                Some(shape) if edit.id.value == 0 => batch.add_obstacle(shape),
                Some(shape) => batch.move_obstacle(id, shape).map(|()| id),
                None => batch.remove_obstacle(id).map(|()| id),
            }
        };
        edits.iter().zip(&shapes).map(apply).collect()
    })?;
    for (edit, id) in edits.iter_mut().zip(ids) {
        edit.id = NtObstacleId::new(id);
    }
    Ok(value)
}

/// Makes many changes to obstacles, and rebuilds each tile once. If one fails, none is made.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_mesh_batch(
    mesh: *mut NtMesh,
    edits: *mut NtObstacleEdit,
    count: usize,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let mesh = exclusive(mesh, "mesh")?;
        let meshes = mesh.live_mut()?;
        edit_obstacles(array_mut(edits, count, "edits")?, |apply| Ok((meshes.batch(apply)?, ())))
    })
}

/// A batch whose carving can run on another thread.
pub struct NtRebuild(Option<SetRebuild>);

fn already_committed() -> Failure {
    Failure::new(NtStatus::Stale, "the rebuild has been committed")
}

/// As `nt_mesh_batch`, but nothing changes until `nt_mesh_commit`. New ids are stale until then.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_mesh_prepare(
    mesh: *mut NtMesh,
    edits: *mut NtObstacleEdit,
    count: usize,
    rebuild: *mut *mut NtRebuild,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let mesh = exclusive(mesh, "mesh")?;
        let rebuild = output(rebuild, "rebuild")?;
        let meshes = mesh.live_mut()?;
        let prepared =
            edit_obstacles(array_mut(edits, count, "edits")?, |apply| meshes.prepare(apply))?;
        rebuild.write(new_handle(NtRebuild(Some(prepared))));
        Ok(())
    })
}

/// Carves the tiles, which is nearly all the work. It does not touch the mesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_rebuild_run(rebuild: *mut NtRebuild) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let rebuild = exclusive(rebuild, "rebuild")?;
        rebuild.0.as_mut().ok_or_else(already_committed)?.run();
        Ok(())
    })
}

/// Makes all the changes of a prepared batch at once. The rebuild must still be destroyed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_mesh_commit(mesh: *mut NtMesh, rebuild: *mut NtRebuild) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let mesh = exclusive(mesh, "mesh")?;
        let rebuild = exclusive(rebuild, "rebuild")?;
        mesh.live_mut()?.commit(rebuild.0.take().ok_or_else(already_committed)?)?;
        Ok(())
    })
}

/// Frees a rebuild, committed or not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_rebuild_destroy(rebuild: *mut NtRebuild) {
    // SAFETY: The handle is null or live, and the caller gives it up.
    unsafe { destroy(rebuild) }
}
