//! How many *collision steps*, each with contacts of its own, a contact or a body needs in a step.
//!
//! A contact moves its points along straight lines. A body that turns by θ in a step takes a point at the distance R
//! off that line by R θ² / 2, so gear teeth slip, and a spinning rod digs in. In n steps the error is n² times smaller.
//!
//! A contact also holds for a whole step. A small body that runs off an edge would start to fall late, one
//! that runs into a slope would sink into it, and two small concave ones would land on points that do not hold them apart.
//!
//! Nor can one step follow the precession of a body that turns by radians in it, or its arc about a joint. And a
//! limb that CCD stops at a wall is left behind by the rest of its linkage. The ground under a wheel is one plane, so in a tight curve of
//! the ground, such as a loop, a vehicle loses θ² / 2 of its speed each time that plane turns.

use glam::Vec4;

use super::Sweep;
use crate::base::kinds::BodyMode;
use crate::base::limits::MIN_STEP;
use crate::base::portable::{MinMax, Rotation, Square};
use crate::base::tuning::{
    FALL_ERROR_FRACTION, INTERLOCK_ERROR_FRACTION, MAX_COLLISION_STEPS, MAX_DEPENETRATION_SPEED,
    MAX_SPIN_ANGLE, ROTATION_ERROR_FRACTION, SAME_NORMAL, STANDARD_GRAVITY,
};
use crate::bodies::{Bodies, Body};
use crate::contacts::{Contact, ContactUpdate, Manifold};
use crate::geometry::Patch;
use crate::joints::JointDrive;
use crate::stores::Stores;
use crate::vehicles::WheelGround;

/// The most that precession may change the angular velocity of a body with joints in a collision step, as a fraction of
/// it. It is tested only above half of [`MAX_SPIN_ANGLE`].
const MAX_PRECESSION: f32 = 0.0625;

/// How far an impact may hold back one body of a linkage in a collision step, over its inner radius.
const LINKAGE_TRAVEL: f32 = 1.0;

/// The most that a vehicle on its wheels pitches or rolls in a collision step (rad), and the most steps that it takes for that.
pub(super) const MAX_VEHICLE_TILT: f32 = 0.05;
const MAX_VEHICLE_STEPS: u32 = 16;

/// How many collision steps a contact needs, for any of those reasons.
pub(super) fn steps_for(contact: &Contact, stores: &Stores, dt: f32) -> u32 {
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
        dt * if interlocks { spin.fmax(driven_spin(index, stores, dt)) } else { spin }
    };
    let reach_a = a.angular_bound.fmin(a.pose.position.distance(b.pose.position) as f32 + b.bounding_radius);
    let error =
        0.5 * (reach_a * angle(contact.a, a).squared() + b.angular_bound * angle(contact.b, b).squared());
    let mut steps = if interlocks {
        // The errors must also be undone as fast as they arise.
        (error / (INTERLOCK_ERROR_FRACTION * contact.inner_radius))
            .sqrt()
            .fmax(2.0 * error / (MAX_DEPENETRATION_SPEED * dt))
    } else {
        (error / (ROTATION_ERROR_FRACTION * contact.inner_radius)).sqrt()
    }
    .ceil();
    if changes_support {
        steps = steps.fmax(to_fall);
    }
    steps = steps.fmax(to_land).fmax(steps_to_stop_linkage(contact, [a, b], dt));
    (steps.fmin(dt / MIN_STEP) as u32).clamp(1, MAX_COLLISION_STEPS)
}

/// How many collision steps keep a body's rotation in each within [`MAX_SPIN_ANGLE`], if that matters.
pub(super) fn steps_to_spin(body: &Body, dt: f32) -> u32 {
    let precesses = body.inertia.is_anisotropic() && !body.locks.rotation.any();
    if !body.is_dynamic() || !(body.jointed || precesses) {
        return 1;
    }
    let for_joints = if body.jointed { body.precession_rate() / MAX_PRECESSION } else { 0.0 };
    let steps = (for_joints.fmax(body.angular_velocity.length() / MAX_SPIN_ANGLE) * dt).ceil();
    (steps.fmin(dt / MIN_STEP) as u32).clamp(1, MAX_COLLISION_STEPS)
}

/// How many collision steps keep the pitch and roll of a chassis in each within [`MAX_VEHICLE_TILT`]. It is 1 for any other body.
pub(super) fn steps_to_follow_ground(index: u32, Stores { bodies, vehicles, .. }: &Stores, dt: f32) -> u32 {
    let (body, wheels) =
        (&bodies.all[index], vehicles.index_of(index).map_or(&[][..], |it| &vehicles.all[it].wheels));
    let grounds = wheels.iter().filter_map(|wheel| wheel.ground.as_ref());
    let rate = |ground: &WheelGround| {
        // A wheel that is on a rolling barrel does not tilt with it.
        let spins =
            [body.angular_velocity, body.angular_velocity - bodies.all[ground.bearer()].angular_velocity];
        spins.map(|spin| spin.cross(ground.normal.into()).length()).into_iter().fold(f32::MAX, f32::fmin)
    };
    let steps = (grounds.map(rate).fold(0.0, f32::fmax) * dt / MAX_VEHICLE_TILT).ceil();
    (steps.fmin(dt / MIN_STEP) as u32).clamp(1, MAX_VEHICLE_STEPS)
}

/// How many collision steps keep a body within its radius in each, if it hits something in or near a fluid. A time of impact and a bounce
/// leave out drag, and a body that has a contact is not swept through a fluid.
pub(super) fn steps_through_fluid(
    index: u32,
    Stores { bodies, contacts, graph, .. }: &Stores,
    dt: f32,
) -> u32 {
    let radius = bodies.all[index].bounding_radius;
    if !graph.immersed.contains(index) || bodies.all[index].velocity.length() * dt < radius {
        return 1;
    }
    let travels = contacts.of(index).iter().map(|&it| &contacts.all[it]).filter_map(|contact| {
        let [a, b] = [contact.a, contact.b].map(|body| &bodies.all[body]);
        let hits = |it: &Manifold| {
            it.impact_fraction > 0.0
                || it.closing_speed(a, b, b.pose.rotation.rotate(it.points[0].truncate())) * dt > radius
        };
        contact.manifolds.iter().any(hits).then(|| a.velocity.distance(b.velocity) * dt)
    });
    ((travels.fold(0.0, f32::fmax) / radius).fmin(dt / MIN_STEP) as u32).clamp(1, MAX_COLLISION_STEPS)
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
            manifold.closing_speed(a, b, b.pose.rotation.rotate(point.truncate()))
                < -STANDARD_GRAVITY * update.dt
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
    if lands { (travel / contact.inner_radius).fmin(steps_to_fall_in_time(b, dt)) } else { 1.0 }
}

/// How many collision steps keep the impact on a body with joints within [`LINKAGE_TRAVEL`] in each.
fn steps_to_stop_linkage(contact: &Contact, [a, b]: [&Body; 2], dt: f32) -> f32 {
    if !a.jointed && !b.jointed {
        return 1.0;
    }
    let hits = contact.manifolds.iter().filter(|it| it.is_enabled()).flat_map(|manifold| {
        let travel =
            |point: &Vec4| manifold.closing_speed(a, b, b.pose.rotation.rotate(point.truncate())) * dt;
        manifold.points().iter().filter_map(move |point| Some(travel(point)).filter(|&it| it > point.w))
    });
    // The share of the closing speed by which it changes, over its size.
    let severity = |body: &Body, other: &Body| match body.jointed && body.is_dynamic() {
        true if other.is_dynamic() => other.mass / (other.mass + body.mass) / body.inner_radius,
        true => body.inner_radius.recip(),
        false => 0.0,
    };
    (hits.fold(0.0, f32::fmax) * severity(a, b).fmax(severity(b, a)) / LINKAGE_TRAVEL).ceil()
}

/// Whether both are dynamic meshes or compounds. Those can pass into each other so that no contact parts them again.
pub(super) fn are_concave(contact: &Contact, bodies: &Bodies) -> bool {
    let is_concave = |body: &Body| body.is_dynamic() && !body.shape.geometry().is_convex();
    !contact.convex && is_concave(&bodies.all[contact.a]) && is_concave(&bodies.all[contact.b])
}

/// Whether the bodies are concave parts of a mechanism, as gears are. They have little clearance, and cannot give way.
pub(super) fn interlocks(contact: &Contact, bodies: &Bodies) -> bool {
    let [a, b] = [contact.a, contact.b].map(|body| &bodies.all[body]);
    let is_held = b.jointed && (a.jointed || a.mode == BodyMode::Kinematic);
    is_held && [a, b].iter().all(|body| !body.shape.geometry().is_convex())
}

/// The angular speed that a body's motors could give it within a step (rad/s).
fn driven_spin(index: u32, Stores { bodies, joints, .. }: &Stores, dt: f32) -> f32 {
    let body = &bodies.all[index];
    let inertia = body.mass * body.inertia.radii.min_element().squared();
    let axes = joints.of(index).iter().flat_map(|&joint| &joints.all[joint].axes[3..]);
    let spins = axes.map(|axis| match axis.drive {
        Some(JointDrive::Motor(motor)) => {
            motor.speed.abs().fmin(body.angular_velocity.length() + motor.max_force / inertia * dt)
        }
        _ => 0.0,
    });
    spins.fold(0.0, f32::fmax)
}

fn acts(manifold: &Manifold, contact: &Contact) -> bool {
    manifold.is_enabled() && (manifold.impact_fraction > 0.0 || contact.is_close(manifold))
}
