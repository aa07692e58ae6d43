//! A vehicle and a wheel as records of four numbers, which are gathered into the lanes of a bundle.

use glam::{Vec3A, Vec4};

use super::bodies::GroupBodies;
use super::wheel::MIN_MOBILITY;
use crate::base::kinds::BodyMode;
use crate::base::portable::Direction;
use crate::bodies::Body;
use crate::contacts::modify::Riding;
use crate::vehicles::{Vehicle, Wheel};

#[derive(Clone, Copy, Default)]
pub(super) struct ChassisRecord {
    /// Its centre of mass in its own space, and the least J M⁻¹ Jᵀ of a row.
    pub center: Vec4,
    /// Its velocity, and its air drag.
    pub velocity: Vec4,
    /// Travel, droop, the anti-roll fraction, and the crawling speed.
    pub suspension: Vec4,
    /// 1 over the number of driven wheels, their greatest spin, and the differential's greatest force.
    pub drivetrain: Vec4,
}

#[derive(Clone, Copy, Default)]
pub(super) struct WheelRecord {
    /// Its position, and its radius.
    pub place: Vec4,
    /// Its heading, its compression and its spin.
    pub state: Vec4,
    /// The warm starts: its force, and the differential's.
    pub forces: Vec4,
    /// Its velocity, and its peak slips.
    pub slip: Vec4,
    /// Preload, stiffness, damping, and the mass of its tread.
    pub spring: Vec4,
    /// Drive, brake, rolling resistance and track speed.
    pub torques: Vec4,
    /// 1 for each of: anti-lock, traction control, steered, driven.
    pub flags: Vec4,
    /// These are zero in the air. The ground's normal and its cosine.
    pub normal: Vec4,
    /// Lag, drift and the two frictions.
    pub ground: Vec4,
    /// The velocity of the ground, as far as the group does not move it, and the spring's greatest force.
    pub ground_velocity: Vec4,
    /// The centripetal acceleration of that, if the chassis [rides](Riding) on it.
    pub ground_acceleration: Vec4,
}

impl ChassisRecord {
    #[inline]
    pub fn new(Vehicle { settings, tuning, drivetrain, .. }: &Vehicle, body: &Body) -> Self {
        Self {
            center: body.local_center().extend(MIN_MOBILITY / body.mass),
            velocity: body.velocity.extend(tuning.air_drag),
            suspension: Vec4::new(tuning.travel, tuning.droop, settings.anti_roll, tuning.crawl),
            drivetrain: Vec4::new(tuning.driven_fraction, drivetrain.max_spin, drivetrain.max_coupling, 0.0),
        }
    }
}

impl WheelRecord {
    /// For a step of `dt`.
    #[inline]
    pub fn new(wheel: &Wheel, chassis: &Body, bodies: &GroupBodies, dt: f32) -> Self {
        let Wheel { def, tuning, torques, .. } = wheel;
        let flags =
            [torques.has_anti_lock, torques.has_traction_control, tuning.is_steered, tuning.is_driven];
        let mut record = Self {
            place: def.position.extend(def.radius),
            state: Vec4::from((wheel.heading, wheel.compression, wheel.spin)),
            forces: wheel.force.extend(wheel.coupling),
            slip: Vec4::from((wheel.velocity, tuning.peak_slip)),
            spring: Vec4::new(tuning.preload, tuning.stiffness, tuning.damping, tuning.tread_mass),
            torques: Vec4::new(torques.drive, torques.brake, torques.rolling, torques.track_speed),
            flags: flags.map(f32::from).into(),
            ..Self::default()
        };
        let Some(ground) = &wheel.ground else { return record };
        let (bearer, mut velocity) = (bodies.get(ground.bearer()), ground.surface_velocity);
        // The rows of a body that the group moves turn with the chassis already.
        if bearer.mode != BodyMode::Static && bodies.member(ground.bearer()).is_none() {
            let (arm, spin) = (bodies.arm_to(ground, ground.bearer()), Vec3A::from(bearer.angular_velocity));
            velocity += Vec3A::from(bearer.velocity_at(arm.into()));
            if Riding::of([bearer, chassis], dt).is_some() {
                record.ground_acceleration = spin.crossed(spin.crossed(arm)).extend(0.0);
            }
        }
        record.normal = ground.normal.extend(ground.cosine);
        record.ground = Vec4::new(ground.lag, ground.drift, ground.friction.x, ground.friction.y);
        record.ground_velocity = velocity.extend(tuning.max_force);
        record
    }
}

/// Gathers one field of the `records`. The lanes beyond them repeat the last.
macro_rules! gather {
    ($lanes:expr, $records:expr, $field:tt) => {
        $lanes.gather(
            #[inline(always)]
            |lane| $records[lane.min($records.len() - 1)].$field,
        )
    };
}
pub(super) use gather;
