//! Choosing the islands that take a step in several *collision steps*, each with contacts of its own.
//!
//! A contact moves its points along straight lines. A body that turns by θ in a step takes a point at the distance R
//! off that line by R θ² / 2, so gear teeth slip, and a spinning rod digs in. In n steps the error is n² times smaller.
//!
//! A contact also holds for a whole step. A small body that runs off an edge would start to fall late, one
//! that runs into a slope would sink into it, and two small concave ones would land on points that do not hold them apart.
//!
//! Nor can one step follow the precession of a body that turns by radians in it, or its arc about a joint.

use glam::Vec4;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Sweep;
use super::path::Path;
use super::precedence::encloses;
use crate::base::arena::IndexSet;
use crate::base::kinds::BodyMode;
use crate::base::limits::MIN_STEP;
use crate::base::math::Pose;
use crate::base::tuning::{
    FALL_ERROR_FRACTION, INTERLOCK_ERROR_FRACTION, MAX_COLLISION_STEPS, MAX_DEPENETRATION_SPEED,
    MAX_DIVIDED_BODIES, MAX_SPIN_ANGLE, ROTATION_ERROR_FRACTION, SAME_NORMAL, STANDARD_GRAVITY,
};
use crate::bodies::{Bodies, Body};
use crate::contacts::{Contact, ContactUpdate, Manifold};
use crate::geometry::Patch;
use crate::joints::JointDrive;
use crate::stores::Stores;

/// The most that precession may change the angular velocity of a body with joints in a collision step, as a fraction of
/// it. It is tested only above half of [`MAX_SPIN_ANGLE`].
const MAX_PRECESSION: f32 = 0.125;

/// The islands of one step that are divided.
#[derive(Debug, Default)]
pub(crate) struct DividedIslands {
    /// Their bodies, in ascending order of the number of collision steps, which comes first.
    pub bodies: Vec<(u32, u32)>,
    /// By body.
    pub(super) paths: FxHashMap<u32, DividedPath>,
    /// Bodies whose islands cannot be divided.
    refused: IndexSet,
}

#[derive(Debug)]
pub(super) struct DividedPath {
    /// The number of collision steps. Bodies with the same number take them together.
    pub steps: u32,
    pub path: Path,
}

impl DividedIslands {
    /// Finds them from the contacts that were `swept`, and from the bodies that spin fast.
    pub fn find(&mut self, swept: &[u32], stores: &Stores, dt: f32) {
        self.bodies.clear();
        self.paths.clear();
        self.refused.clear();
        for contact in swept.iter().filter_map(|&index| stores.contacts.all.get(index)) {
            if stores.bodies.awake.contains(contact.b)
                && !self.is_taken(contact.b)
                && steps_for(contact, stores, dt) > 1
            {
                self.divide(contact.b, stores, dt);
            }
        }
        let (motions, max_spin) = (stores.broad_phase.motions(), 0.5 * MAX_SPIN_ANGLE / dt);
        for body in stores.bodies.awake.iter() {
            if motions[body as usize].spin_squared > max_spin * max_spin
                && !self.is_taken(body)
                && steps_to_spin(&stores.bodies.all[body], dt) > 1
            {
                self.divide(body, stores, dt);
            }
        }
        self.bodies.sort_unstable();
    }

    fn is_taken(&self, body: u32) -> bool {
        self.refused.contains(body) || self.paths.contains_key(&body)
    }

    /// Adds the island of a body, if it can be divided.
    fn divide(&mut self, first: u32, stores: &Stores, dt: f32) {
        // Concave bodies that are only near come too if there is room, since they may land on the others.
        let mut island = SmallVec::new();
        if ![true, false].into_iter().any(|with_near| {
            island = SmallVec::from_elem(first, 1);
            fill_small_island(&mut island, with_near, |body| self.is_taken(body), stores)
        }) {
            return island.into_iter().for_each(|body| _ = self.refused.insert(body));
        }
        let contacts = island.iter().flat_map(|&body| stores.contacts.of(body));
        let of_contacts = contacts.map(|&index| steps_for(&stores.contacts.all[index], stores, dt));
        let of_bodies = island.iter().map(|&body| steps_to_spin(&stores.bodies.all[body], dt));
        let steps = of_contacts.chain(of_bodies).max().unwrap_or(1);
        for body in island {
            self.paths.insert(body, DividedPath { steps, path: Path::new(stores.bodies.all[body].pose) });
            self.bodies.push((steps, body));
        }
    }

    /// Records a body's pose after `done` of its collision steps.
    pub fn record(&mut self, body: u32, done: u32, pose: Pose) {
        if let Some(DividedPath { steps, path }) = self.paths.get_mut(&body) {
            path.move_to(done as f32 / *steps as f32, pose);
        }
    }
}

/// How many collision steps a contact needs, for any of those reasons.
fn steps_for(contact: &Contact, stores: &Stores, dt: f32) -> u32 {
    let [a, b] = [contact.a, contact.b].map(|body| &stores.bodies.all[body]);
    let interlocks = interlocks(contact, &stores.bodies);
    if !b.ccd || contact.is_sensor() {
        return 1;
    }
    let to_land = if are_concave(contact, &stores.bodies) { steps_to_land(contact, [a, b], dt) } else { 1.0 };
    let to_fall = steps_to_fall_in_time(b, dt);
    let changes_support =
        to_fall >= 2.0 && (contact.manifolds.iter().any(|it| it.is_left) || meets_slope(contact, stores));
    if to_land < 2.0
        && !interlocks
        && !changes_support
        && !contact.manifolds.iter().any(|it| acts(it, contact))
    {
        return 1;
    }
    let angle = |index: u32, body: &Body| {
        let spin = body.outline_spin().length();
        dt * if interlocks { spin.max(driven_spin(index, stores, dt)) } else { spin }
    };
    let reach_a = a.angular_bound.min(a.pose.position.distance(b.pose.position) as f32 + b.bounding_radius);
    let error = 0.5 * (reach_a * angle(contact.a, a).powi(2) + b.angular_bound * angle(contact.b, b).powi(2));
    let mut steps = if interlocks {
        // The errors must also be undone as fast as they arise.
        (error / (INTERLOCK_ERROR_FRACTION * contact.inner_radius))
            .sqrt()
            .max(2.0 * error / (MAX_DEPENETRATION_SPEED * dt))
    } else {
        (error / (ROTATION_ERROR_FRACTION * contact.inner_radius)).sqrt()
    }
    .ceil();
    if changes_support {
        steps = steps.max(to_fall);
    }
    steps = steps.max(to_land);
    (steps.min(dt / MIN_STEP) as u32).clamp(1, MAX_COLLISION_STEPS)
}

/// How many collision steps keep a body's rotation in each within [`MAX_SPIN_ANGLE`], if that matters.
fn steps_to_spin(body: &Body, dt: f32) -> u32 {
    let precesses = body.inertia.is_anisotropic() && !body.locks.rotation.any();
    if !body.is_dynamic() || !(body.jointed || precesses) {
        return 1;
    }
    let for_joints = if body.jointed { body.precession_rate() / MAX_PRECESSION } else { 0.0 };
    let steps = (for_joints.max(body.angular_velocity.length() / MAX_SPIN_ANGLE) * dt).ceil();
    (steps.min(dt / MIN_STEP) as u32).clamp(1, MAX_COLLISION_STEPS)
}

/// Marks the supports that a small, fast body leaves within the step.
pub(crate) fn mark_left_supports(update: &mut ContactUpdate, sweep: &Sweep) {
    let [a, b] = update.bodies;
    let is_support = |manifold: &Manifold| manifold.force() > 0.0 || manifold.min_separation() <= update.slop;
    if a.is_dynamic()
        || !b.shape.geometry().is_convex()
        || !update.manifolds.iter().any(is_support)
        || steps_to_fall_in_time(b, update.dt) < 2.0
    {
        return;
    }
    let at_end = update.collider.patches(&sweep.at(1.0).relative_pose(), update.gap);
    for manifold in update.manifolds.iter_mut().filter(|manifold| is_support(manifold)) {
        let stays = |patch: &Patch| patch.normal.dot(manifold.local_normal()) > SAME_NORMAL;
        let rises = |point: &Vec4| {
            manifold.closing_speed(a, b, b.pose.rotation * point.truncate()) < -STANDARD_GRAVITY * update.dt
        };
        manifold.is_left = !at_end.iter().any(stays) && !manifold.points().iter().all(rises);
    }
}

/// Whether B is convex, rests on something static, and runs into more of it within the step.
fn meets_slope(contact: &Contact, Stores { bodies, contacts, .. }: &Stores) -> bool {
    let is_static = |contact: &Contact| !bodies.all[contact.a].is_dynamic();
    let supports = |contact: &Contact| {
        is_static(contact) && contact.manifolds.iter().any(|it| it.impact_fraction == 0.0 && it.force() > 0.0)
    };
    is_static(contact)
        && contact.manifolds.iter().any(|it| it.impact_fraction > 0.0)
        && bodies.all[contact.b].shape.geometry().is_convex()
        && contacts.of(contact.b).iter().any(|&index| supports(&contacts.all[index]))
}

/// How many collision steps keep a body's fall in each within [`FALL_ERROR_FRACTION`].
fn steps_to_fall_in_time(body: &Body, dt: f32) -> f32 {
    (dt * (0.5 * STANDARD_GRAVITY / (FALL_ERROR_FRACTION * body.bounding_radius)).sqrt()).floor()
}

/// How many collision steps keep a landing pair's approach within one inner radius in each. A
/// large body needs none, since its time-of-impact contact is accurate enough.
fn steps_to_land(contact: &Contact, [a, b]: [&Body; 2], dt: f32) -> f32 {
    let travel = (a.velocity.distance(b.velocity) + STANDARD_GRAVITY * dt) * dt;
    let lands = contact.manifolds.iter().all(|it| it.force() == 0.0)
        && contact.manifolds.iter().any(|it| it.min_separation() < travel);
    if lands { (travel / contact.inner_radius).min(steps_to_fall_in_time(b, dt)) } else { 1.0 }
}

/// Whether both are dynamic meshes or compounds. Those can pass into each other so that no contact parts them again.
fn are_concave(contact: &Contact, bodies: &Bodies) -> bool {
    let is_concave = |body: &Body| body.is_dynamic() && !body.shape.geometry().is_convex();
    !contact.convex && is_concave(&bodies.all[contact.a]) && is_concave(&bodies.all[contact.b])
}

/// Whether the bodies are concave parts of a mechanism, as gears are. They have little clearance, and cannot give way.
fn interlocks(contact: &Contact, bodies: &Bodies) -> bool {
    let [a, b] = [contact.a, contact.b].map(|body| &bodies.all[body]);
    let is_held = b.jointed && (a.jointed || a.mode == BodyMode::Kinematic);
    is_held && [a, b].iter().all(|body| !body.shape.geometry().is_convex())
}

/// The angular speed that a body's motors could give it within a step (rad/s).
fn driven_spin(index: u32, Stores { bodies, joints, .. }: &Stores, dt: f32) -> f32 {
    let body = &bodies.all[index];
    let inertia = body.mass * body.inertia.radii.min_element().powi(2);
    let axes = joints.of(index).iter().flat_map(|&joint| &joints.all[joint].axes[3..]);
    let spins = axes.map(|axis| match axis.drive {
        Some(JointDrive::Motor(motor)) => {
            motor.speed.abs().min(body.angular_velocity.length() + motor.max_force / inertia * dt)
        }
        _ => 0.0,
    });
    spins.fold(0.0, f32::max)
}

fn acts(manifold: &Manifold, contact: &Contact) -> bool {
    manifold.is_enabled() && (manifold.impact_fraction > 0.0 || contact.is_close(manifold))
}

/// Adds to a body the rest of its island, with any container and contents. Fails if that is large, or has a part that
/// `is_taken` or is planned for a whole step: a target or a rider.
fn fill_small_island(
    island: &mut SmallVec<[u32; MAX_DIVIDED_BODIES]>,
    with_near: bool,
    is_taken: impl Fn(u32) -> bool,
    stores @ Stores { bodies, contacts, joints, .. }: &Stores,
) -> bool {
    let mut next = 0;
    while let Some(&index) = island.get(next) {
        let body = &bodies.all[index];
        if !body.riders().is_empty() || body.jointed && joints.target_drive_of(index).is_some() {
            return false;
        }
        let near = contacts.of(index).iter().map(|&contact| &contacts.all[contact]);
        let near = near.filter(|it| {
            !it.manifolds.is_empty()
                || !it.is_sensor()
                    && (encloses(it.a, it.b, stores)
                        || interlocks(it, bodies)
                        || with_near && are_concave(it, bodies))
        });
        for other in near.map(|contact| contact.a ^ contact.b ^ index).chain(joints.linked(index)) {
            if bodies.all[other].is_dynamic() && bodies.awake.contains(other) && !island.contains(&other) {
                if island.len() == MAX_DIVIDED_BODIES || is_taken(other) {
                    return false;
                }
                island.push(other);
            }
        }
        next += 1;
    }
    true
}
