//! Prepares target drives for a solve: the motion of each target over the step, and how hard its body can brake.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::Joints;
use crate::base::math::{Pose, rotation_vector};
use crate::base::portable::{MinMax, Rotation};
use crate::base::step::StepContext;
use crate::base::tuning::{
    BRAKING_FRACTION, MAX_CARRIED_BODIES, MIN_BRAKING_FRACTION, TARGET_EXTRAPOLATION_TIME,
};
use crate::bodies::Bodies;
use crate::joints::Slots;

/// The totals for a body and the bodies that are joined to it.
#[derive(Default)]
struct CarriedLoad {
    /// The inertial mass (kg).
    mass: f32,
    /// The sum of each mass times its gravity scale (kg).
    gravitational_mass: f32,
    /// An upper bound on the moment of inertia about any axis through the body's centre of mass (kg·m²).
    inertia: f32,
    /// The first moment of the gravitational mass that rotates with the body, about its centre of mass (kg·m).
    first_moment: Vec3,
}

impl Joints {
    /// For a step, or for a collision step that begins `until_end` before the end of its step (s).
    pub fn prepare_target_drives(
        &mut self,
        bodies: &Bodies,
        until_end: f32,
        &StepContext { dt, gravity, .. }: &StepContext,
    ) {
        let target_drives = std::mem::take(&mut self.target_drives);
        for index in target_drives.iter().filter(|&index| self.awake.contains(index)) {
            let owner = self.all[index].ends[1].body.expect("a target drive has a body");
            let body = &bodies.all[owner];
            let carried_load = self.carried_load(owner, bodies);
            let joint = &mut self.all[index];
            let target_drive = joint.target_drive.as_mut().expect("a target drive");
            let target = target_drive.target;

            let age = target_drive.age.unwrap_or(-until_end);
            let center_at = |age: f32| {
                let time = age.fmin(TARGET_EXTRAPOLATION_TIME);
                let origin = Pose { position: target.position, rotation: target.rotation }
                    .advanced(target.velocity * time, target.angular_velocity * time);
                let rotation = if target.max_torque > 0.0 { origin.rotation } else { body.pose.rotation };
                Pose { position: body.pose_from_origin(origin.position, rotation).position, ..origin }
            };
            let [start, end] = [age, age + dt].map(center_at);
            let extrapolated = ((TARGET_EXTRAPOLATION_TIME - age) / dt).clamp(0.0, 1.0);
            target_drive.velocities =
                [(end.position - start.position).as_vec3() / dt, target.angular_velocity * extrapolated];
            target_drive.age = Some(age + dt);
            joint.ends[0].frame = start;

            let direction = (start.position - body.pose.position).as_vec3().normalize_or(Vec3::ZERO);
            let weight = gravity * carried_load.gravitational_mass;
            let force = braking_load(target.max_force, weight, direction);

            // The weight's moment changes as the body turns, so it must be able to brake at both ends of the turn.
            let turn = start.rotation.compose(body.pose.rotation.conjugate());
            let axis = rotation_vector(turn).normalize_or_zero();
            let [now, then] = [carried_load.first_moment, turn.rotate(carried_load.first_moment)]
                .map(|first_moment| braking_load(target.max_torque, first_moment.cross(gravity), axis));
            target_drive.inverse_deceleration =
                [carried_load.mass / force, carried_load.inertia / now.fmin(then)];
        }
        self.target_drives = target_drives;
    }

    /// Sums over the bodies that are joined to `owner`, breadth first. It stops at bodies that are not dynamic or
    /// have their own target.
    fn carried_load(&self, owner: u32, bodies: &Bodies) -> CarriedLoad {
        let mut carried_load = CarriedLoad::default();
        let center = bodies.all[owner].pose.position;
        // Each body, and whether it must rotate with the owner.
        let mut carried = ArrayVec::<(u32, bool), MAX_CARRIED_BODIES>::from_iter([(owner, true)]);
        let mut next = 0;
        while let Some(&(index, turns)) = carried.get(next) {
            let body = &bodies.all[index];
            carried_load.mass += body.mass;
            carried_load.gravitational_mass += body.mass * body.gravity_scale;
            if turns {
                let arm = (body.pose.position - center).as_vec3();
                carried_load.first_moment += arm * (body.mass * body.gravity_scale);
                carried_load.inertia += body.mass
                    * (arm.length_squared() + (body.inertia.radii * body.inertia.radii).max_element());
            }
            let joints = self.of(index).iter().map(|&joint| &self.all[joint]);
            for joint in
                joints.filter(|joint| joint.link.is_some() && joint.layout.locked.count_of(Slots::LINEAR) > 0)
            {
                for other in joint.bodies().filter(|&other| bodies.all[other].is_dynamic()) {
                    let has_target =
                        || self.of(other).iter().any(|&joint| self.all[joint].target_drive.is_some());
                    if carried.iter().all(|known| known.0 != other) && !has_target() {
                        _ = carried
                            .try_push((other, turns && joint.layout.locked.count_of(Slots::ANGULAR) > 1));
                    }
                }
            }
            next += 1;
        }
        carried_load
    }
}

/// The force or torque, out of `limit`, to plan on for braking a motion along `direction`. Part of it supports the
/// `weight`. The weight's help in braking a motion against it is ignored.
fn braking_load(limit: f32, weight: Vec3, direction: Vec3) -> f32 {
    let available_squared = (limit * limit - weight.cross(direction).length_squared()).fmax(0.0);
    let spare = available_squared.sqrt() - weight.dot(direction).fmax(0.0);
    (BRAKING_FRACTION * spare).fmax(MIN_BRAKING_FRACTION * limit)
}
