//! The physics world: gravity, steps, threads, statistics and debug lines.
//!
//! Physics runs in fixed steps, and [`b3d_advance_world`](crate::b3d_advance_world) runs those that fall within the
//! frame. What is drawn is interpolated between the last two steps.
//!
//! Making a body, a joint, a character, a ragdoll or a snapshot, and stepping, are errors before
//! [`b3d_init_physics`]. The settings may come before it, and outlast
//! [`b3d_clear_world`](crate::b3d_clear_world).

use std::time::Duration;

use b3d_physics::MAX_THREADS;
use glam::Vec3;

use super::VECTOR;
use crate::check;
use crate::engine::{Engine, call};
use crate::error::Blame;
use crate::simulate::FrameSteps;

/// The size of the physics world, and what its last step cost.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PhysicsStats {
    /// All bodies, static ones too.
    pub bodies: u64,
    /// Bodies that are being simulated. Static and sleeping ones are not.
    pub awake_bodies: u64,
    /// Contacts between bodies.
    pub contacts: u64,
    /// Joints, broken ones too.
    pub joints: u64,
    /// Character controllers, which are not among the bodies.
    pub characters: u64,
    /// Milliseconds for the whole step, of which the other times are parts.
    pub step_ms: f32,
    /// Milliseconds moving characters.
    pub characters_ms: f32,
    /// Casting the wheels of vehicles.
    pub vehicles_ms: f32,
    /// Milliseconds in the broad phase, finding pairs of bodies that are near each other.
    pub broad_phase_ms: f32,
    /// Milliseconds in the narrow phase, finding their contacts.
    pub narrow_phase_ms: f32,
    /// Milliseconds grouping bodies that touch into islands.
    pub islands_ms: f32,
    /// Milliseconds solving contacts and joints, and moving bodies.
    pub solver_ms: f32,
    /// Milliseconds in continuous collision detection, sweeping again the paths of fast bodies that were deflected.
    pub ccd_ms: f32,
    /// Milliseconds storing the new poses, reporting contacts and putting bodies to sleep.
    pub finish_ms: f32,
}

/// Starts physics, which needs no graphics. A second call does nothing.
///
/// ```
/// use b3d_api::*;
///
/// b3d_init_physics();
/// let stone = b3d_create_pivot();
/// b3d_create_physics_body(stone, BODY_SPHERE, 1.0, 0.2, 0.0, 0.0);
/// for _ in 0..60 {
///     b3d_render_world();
///     b3d_flip();
/// }
/// assert!(b3d_entity_y(stone) < -4.0);
/// ```
#[doc(alias = "b3dInitPhysics")]
#[track_caller]
pub fn b3d_init_physics() {
    call("b3d_init_physics", |engine| {
        engine.simulation.started = true;
        Ok(())
    })
}

/// Sets the acceleration of gravity, in m/s². It starts at (0, -9.81, 0), and is within ±10,000 on each axis.
#[doc(alias = "b3dSetGravity")]
#[track_caller]
pub fn b3d_set_gravity(x: f32, y: f32, z: f32) {
    call("b3d_set_gravity", |engine| {
        engine.simulation.world.set_gravity(check::vector(x, y, z)?).blame(VECTOR)
    })
}

/// The acceleration of gravity, in m/s².
#[doc(alias = "b3dGetGravity")]
#[track_caller]
pub fn b3d_get_gravity() -> Vec3 {
    call("b3d_get_gravity", |engine| Ok(engine.simulation.world.gravity()))
}

/// Sets the number of steps in a second, from 1 to 10,000. It starts at 60, and follows a headset until it is set.
#[doc(alias = "b3dSetPhysicsRate")]
#[track_caller]
pub fn b3d_set_physics_rate(hertz: f32) {
    call("b3d_set_physics_rate", |engine| {
        engine.simulation.clock.hertz = check::within("hertz", hertz, 1.0..=10_000.0)?;
        engine.simulation.clock.is_rate_chosen = true;
        Ok(())
    })
}

/// The number of steps in a second.
#[doc(alias = "b3dGetPhysicsRate")]
#[track_caller]
pub fn b3d_get_physics_rate() -> f32 {
    call("b3d_get_physics_rate", |engine| Ok(engine.simulation.clock.hertz))
}

/// Sets the speed, in m/s, below which an impact does not bounce. It starts at 1, and goes up to 500.
#[doc(alias = "b3dSetPhysicsBounceThreshold")]
#[track_caller]
pub fn b3d_set_physics_bounce_threshold(speed: f32) {
    call("b3d_set_physics_bounce_threshold", |engine| {
        engine.simulation.world.set_bounce_threshold(speed).blame("speed")
    })
}

/// The speed, in m/s, below which an impact does not bounce.
#[doc(alias = "b3dGetPhysicsBounceThreshold")]
#[track_caller]
pub fn b3d_get_physics_bounce_threshold() -> f32 {
    call("b3d_get_physics_bounce_threshold", |engine| Ok(engine.simulation.world.bounce_threshold()))
}

/// Sets how many threads a step may use, up to 256. 0, the default, is one for each core. Results are the same.
#[doc(alias = "b3dSetPhysicsThreads")]
#[track_caller]
pub fn b3d_set_physics_threads(threads: i32) {
    call("b3d_set_physics_threads", |engine| {
        engine
            .simulation
            .set_threads(check::within("threads", threads, 0..=MAX_THREADS as i32)? as usize)
            .blame("threads")
    })
}

/// Sets whether advancing the world runs the steps that are due, as it does by default.
///
/// Turn it off to run code before each step:
///
/// ```
/// use b3d_api::*;
/// # fn steer() {}
///
/// b3d_init_physics();
/// b3d_set_physics_auto_step(false);
/// // In each frame:
/// for _ in 0..b3d_physics_steps_due() {
///     steer();
///     b3d_step_physics();
/// }
/// b3d_render_world();
/// b3d_flip();
/// ```
#[doc(alias = "b3dSetPhysicsAutoStep")]
#[track_caller]
pub fn b3d_set_physics_auto_step(on: bool) {
    call("b3d_set_physics_auto_step", |engine| {
        engine.simulation.clock.automatic = on;
        Ok(())
    })
}

/// How many steps fall in this frame, for a program that runs them itself. Under auto-step it is 0.
///
/// A frame holds at most an eighth of a second's steps. Bodies are drawn between their last two steps
/// while the program runs as many as are due, besides any replay after a restore, and at the last one otherwise.
#[doc(alias = "b3dPhysicsStepsDue")]
#[track_caller]
pub fn b3d_physics_steps_due() -> i32 {
    call("b3d_physics_steps_due", |engine| {
        let (delta, simulation) = (engine.delta(), &mut engine.simulation);
        Ok(if simulation.started { simulation.clock.steps_due(delta) as i32 } else { 0 })
    })
}

/// Runs exactly one step. It does not change how many are due, so a replay is free to call it.
///
/// It also advances, by one step, the clip of each [animated model](crate::b3d_load_anim_mesh) that has bodies in it.
/// It fails before [`b3d_init_physics`].
#[doc(alias = "b3dStepPhysics")]
#[track_caller]
pub fn b3d_step_physics() {
    call("b3d_step_physics", |Engine { simulation, scene, site, .. }| {
        simulation.require_started()?;
        simulation.clock.count_manual_step();
        scene.animation.advance_step(&mut scene.graph, 1.0 / simulation.clock.hertz);
        simulation.apply_root_motion(scene, *site);
        simulation.run(scene, FrameSteps::ONE_STEP, *site)
    })
}

/// The size of the physics world now, and what its last step cost.
#[doc(alias = "b3dPhysicsStats")]
#[track_caller]
pub fn b3d_physics_stats() -> PhysicsStats {
    call("b3d_physics_stats", |engine| {
        let stats = engine.simulation.world.stats();
        let characters = engine.simulation.characters().count();
        let walking = engine.simulation.world.characters().filter(|one| !one.body().is_sleeping()).count();
        let ms = |time: Duration| time.as_secs_f32() * 1000.0;
        Ok(PhysicsStats {
            bodies: (stats.bodies - characters) as u64,
            awake_bodies: stats.awake_bodies.saturating_sub(walking) as u64,
            contacts: stats.contacts as u64,
            joints: engine.simulation.joints().count() as u64,
            characters: characters as u64,
            step_ms: ms(stats.step_time),
            characters_ms: ms(stats.character_time),
            vehicles_ms: ms(stats.vehicle_time),
            broad_phase_ms: ms(stats.broad_phase_time),
            narrow_phase_ms: ms(stats.narrow_phase_time),
            islands_ms: ms(stats.island_time),
            solver_ms: ms(stats.solver_time),
            ccd_ms: ms(stats.ccd_time),
            finish_ms: ms(stats.finish_time),
        })
    })
}

/// Sets whether the physics world is drawn as lines over the entities, as its last step left it. It starts off.
///
/// | Colour | Shows |
/// |---|---|
/// | green, blue | a dynamic body that is awake, or asleep |
/// | grey, cyan | a static body, or a kinematic one |
/// | yellow | a sensor |
/// | red | a contact, along its normal |
/// | magenta | a joint's anchors, with lines to the centres of its bodies |
///
/// A line that something hides shows faintly.
#[doc(alias = "b3dSetPhysicsDebugDraw")]
#[track_caller]
pub fn b3d_set_physics_debug_draw(on: bool) {
    call("b3d_set_physics_debug_draw", |engine| {
        engine.settings.physics_debug_draw = on;
        Ok(())
    })
}

/// Whether the physics world is drawn as lines.
#[doc(alias = "b3dGetPhysicsDebugDraw")]
#[track_caller]
pub fn b3d_get_physics_debug_draw() -> bool {
    call("b3d_get_physics_debug_draw", |engine| Ok(engine.settings.physics_debug_draw))
}
