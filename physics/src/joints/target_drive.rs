//! Prepares target drives for a solve: the motion of each target over the step, and how hard its body can brake.

use arrayvec::ArrayVec;
use glam::{DVec3, Quat, Vec3};

use super::target_fit::{Grip, MAX_GRIPS, TargetFit};
use super::{Joint, JointKind, Joints, Target};
use crate::base::limits::MAX_LOAD;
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
    /// An upper bound on the moment of inertia about any axis through a centre (kg·m²).
    inertia: f32,
    /// The first moment of the gravitational mass that rotates with the body, about that centre (kg·m).
    first_moment: Vec3,
}

impl CarriedLoad {
    /// For a shift and a turn that are still to be made. `max_torque` takes the force that the weight leaves.
    fn inverse_deceleration(
        &self,
        (shift, turn): (DVec3, Quat),
        max_force: f32,
        max_torque: impl Fn(f32) -> f32,
        gravity: Vec3,
    ) -> [f32; 2] {
        let force = braking_load(
            max_force,
            gravity * self.gravitational_mass,
            shift.as_vec3().normalize_or(Vec3::ZERO),
        );
        // The weight's moment changes as the body turns, so it must be able to brake at both ends of the turn.
        let axis = rotation_vector(turn).normalize_or_zero();
        let [now, then] = [self.first_moment, turn.rotate(self.first_moment)]
            .map(|first_moment| braking_load(max_torque(force), first_moment.cross(gravity), axis));
        [self.mass / force, self.inertia / now.fmin(then)]
    }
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
            let carried_load = self.carried_load(&[owner], body.pose.position, bodies);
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

            let turn = start.rotation.compose(body.pose.rotation.conjugate());
            target_drive.inverse_deceleration = carried_load.inverse_deceleration(
                (start.position - body.pose.position, turn),
                target.max_force,
                |_| target.max_torque,
                gravity,
            );
        }
        for index in target_drives.iter().filter(|_| target_drives.len() > 1) {
            let drives = self.welded_drives(index, bodies);
            if drives.len() > 1 && drives[0] == index {
                self.reconcile(&drives, bodies, dt, gravity);
            }
        }
        self.target_drives = target_drives;
    }

    /// The target drives of the bodies that are welded to that of a drive, and that drive, in order. There are none while it sleeps.
    fn welded_drives(&self, drive: u32, bodies: &Bodies) -> ArrayVec<u32, MAX_GRIPS> {
        let mut drives = ArrayVec::new();
        let mut welded = ArrayVec::<u32, MAX_CARRIED_BODIES>::from_iter(
            self.all[drive].bodies().filter(|_| self.awake.contains(drive)),
        );
        let mut next = 0;
        while let Some(&body) = welded.get(next) {
            for (index, joint) in self.of(body).iter().map(|&index| (index, &self.all[index])) {
                if joint.target_drive.is_some() && self.awake.contains(index) {
                    _ = drives.try_push(index);
                } else if joint.kind == JointKind::Weld && joint.link.is_some() && !self.can_be_torn(joint) {
                    for other in joint.bodies().filter(|&other| bodies.all[other].is_dynamic()) {
                        if !welded.contains(&other) {
                            _ = welded.try_push(other);
                        }
                    }
                }
            }
            next += 1;
        }
        drives.sort_unstable();
        drives
    }

    /// Whether drives may pull a weld apart, and so must be left to. One on a driven body may if it is weaker than that.
    fn can_be_torn(&self, weld: &Joint) -> bool {
        let [force, torque] = weld.break_limits;
        let exceeds = |target: &Target| target.max_force >= force || target.max_torque >= torque;
        (force.is_finite() || torque.is_finite())
            && weld.bodies().find_map(|body| self.target_of(body)).is_none_or(exceeds)
    }

    pub fn target_of(&self, body: u32) -> Option<&Target> {
        self.of(body).iter().find_map(|&index| Some(&self.all[index].target_drive.as_ref()?.target))
    }

    /// Replaces the motions of some drives by one that is rigid, and has them brake for their load together.
    fn reconcile(&mut self, drives: &[u32], bodies: &Bodies, dt: f32, gravity: Vec3) {
        let mut owners = ArrayVec::<u32, MAX_GRIPS>::new();
        let mut grips = ArrayVec::<Grip, MAX_GRIPS>::new();
        let [mut starts, mut ends] = [const { ArrayVec::<Pose, MAX_GRIPS>::new_const() }; 2];
        for joint in drives.iter().map(|&index| &self.all[index]) {
            let (Some(owner), Some(drive)) = (joint.ends[1].body, &joint.target_drive) else { return };
            let (body, [linear, angular]) = (&bodies.all[owner], drive.velocities);
            let [max_force, max_torque] =
                [drive.target.max_force, drive.target.max_torque].map(|it| it.fmin(MAX_LOAD).into());
            owners.push(owner);
            grips.push(Grip { pose: body.pose, radius: body.bounding_radius.into(), max_force, max_torque });
            starts.push(joint.ends[0].frame);
            ends.push(joint.ends[0].frame.advanced(linear * dt, angular * dt));
        }
        let Some(fit) = TargetFit::new(&grips) else { return };
        let start = fit.motion(&starts);
        // Still targets must have no velocity at all, or their bodies would never sleep.
        let end = (ends != starts).then(|| fit.motion(&ends));

        let [force, torque, couple] = grips
            .iter()
            .fold(DVec3::ZERO, |sum, grip| {
                sum + DVec3::new(grip.max_force, grip.max_torque, fit.couple(grip))
            })
            .as_vec3()
            .into();
        let inverse_deceleration = self.carried_load(&owners, fit.pivot, bodies).inverse_deceleration(
            (start.position - fit.pivot, start.rotation),
            force,
            |spare| torque + couple * spare / force,
            gravity,
        );

        for (&index, grip) in drives.iter().zip(&grips) {
            let (joint, from) = (&mut self.all[index], fit.moved(grip, &start));
            joint.ends[0].frame = from;
            let Some(drive) = &mut joint.target_drive else { continue };
            drive.inverse_deceleration = inverse_deceleration;
            if let Some(to) = end.map(|end| fit.moved(grip, &end)) {
                let turn = rotation_vector(to.rotation.compose(from.rotation.conjugate()));
                drive.velocities = [(to.position - from.position).as_vec3() / dt, turn / dt];
            }
        }
    }

    /// Sums over the `owners` and the bodies that are joined to them, breadth first, about a `center`. It stops at bodies that are
    /// not dynamic or have their own target.
    fn carried_load(&self, owners: &[u32], center: DVec3, bodies: &Bodies) -> CarriedLoad {
        let mut carried_load = CarriedLoad::default();

        // Each body, and whether it must rotate with the owners.
        let mut carried =
            ArrayVec::<(u32, bool), MAX_CARRIED_BODIES>::from_iter(owners.iter().map(|&owner| (owner, true)));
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
                    if carried.iter().all(|known| known.0 != other) && self.target_of(other).is_none() {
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
