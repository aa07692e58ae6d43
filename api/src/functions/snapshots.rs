//! Rollback: saving the physics, restoring it, and checking whether two runs agree.
//!
//! A snapshot lives in memory and belongs to its thread. Holding more than 100,000 is an error.

use crate::engine::{Engine, call};
use crate::handle::Snapshot;

/// Saves all that affects later steps, in memory, until [`b3d_free_snapshot`] or [`b3d_end`](crate::b3d_end).
///
/// That is the bodies, characters, joints, contacts, sleep, targets and pending forces; gravity, the bounce
/// threshold and the step rate; and the poses and parents of their entities and of those entities' ancestors. It also
/// has the heights, holes and materials of every terrain. Shapes and meshes are shared, not copied. Saving changes no result, and nor does any read.
///
/// ```
/// use b3d_api::*;
///
/// b3d_init_physics();
/// let ball = b3d_create_sphere(8);
/// b3d_create_physics_body(ball, BODY_SPHERE, 1.0, 2.0, 0.0, 0.0);
/// let start = b3d_save_physics();
/// b3d_step_physics();
/// let first_time = b3d_physics_checksum();
/// b3d_free_entity(ball);
///
/// assert!(b3d_restore_physics(start) && b3d_entity_exists(ball));
/// b3d_step_physics();
/// assert_eq!(b3d_physics_checksum(), first_time);
/// b3d_free_snapshot(start);
/// ```
#[doc(alias = "b3dSavePhysics")]
#[track_caller]
pub fn b3d_save_physics() -> Snapshot {
    call("b3d_save_physics", |Engine { simulation, scene, .. }| simulation.save(scene))
}

/// Restores a snapshot, and returns whether it succeeded. The same calls then give bit-identical results to those after
/// the save, whatever the thread count, the SIMD width and the values of the handles.
///
/// - Bodies, joints and characters made since are freed, with their entities if those are new too. An older
///   entity stays, and goes back to where it was before it or a descendant had a body.
/// - Those freed since come back with their handles, their entities, and all that was freed along with those.
/// - Unread [events](crate::b3d_contact_events) are dropped.
/// - Colours, names, hiding and the like stay as they are, and so do the entities that physics does not depend on.
///
/// Snapshots can be restored any number of times, in any order. It fails for one that has been freed.
#[doc(alias = "b3dRestorePhysics")]
#[track_caller]
pub fn b3d_restore_physics(snapshot: Snapshot) -> bool {
    call("b3d_restore_physics", |Engine { simulation, scene, .. }| {
        simulation.restore(scene, snapshot).map(|()| true)
    })
}

/// Frees a snapshot, and the freed entities that only it could have brought back.
#[doc(alias = "b3dFreeSnapshot")]
#[track_caller]
pub fn b3d_free_snapshot(snapshot: Snapshot) {
    call("b3d_free_snapshot", |Engine { simulation, scene, .. }| simulation.free_snapshot(scene, snapshot))
}

/// A hash of every body's and character's pose, velocity and sleep, and of every joint's load.
///
/// Runs that make the same calls have the same checksum, whatever their thread counts, SIMD widths and handles.
#[doc(alias = "b3dPhysicsChecksum")]
#[track_caller]
pub fn b3d_physics_checksum() -> u64 {
    call("b3d_physics_checksum", |engine| Ok(engine.simulation.built_world().checksum()))
}
