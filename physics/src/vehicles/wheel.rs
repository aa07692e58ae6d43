//! A wheel's state, and what a program reads of it.

use std::f32::consts::{PI, TAU};

use glam::{DVec3, Mat3A, Quat, Vec2, Vec3, Vec3A};

use super::WheelDef;
use super::drivetrain::WheelTorques;
use super::ground::WheelGround;
use super::tuning::{Tuning, WheelTuning};
use crate::base::limits::MAX_SPEED;
use crate::base::math::rotation_by;
use crate::base::portable::{MinMax, Rotation};
use crate::bodies::{Bodies, BodyId};

/// A wheel at the end of the last step, from [`VehicleRef::wheel`](crate::VehicleRef::wheel).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WheelState {
    /// Of its centre, in the chassis' space (m).
    pub position: Vec3,
    /// In the chassis' space: its steering about Y, after its roll about X.
    pub rotation: Quat,
    /// Positive towards +X (rad).
    pub steering: f32,
    /// How far it has rolled, from -π to π (rad).
    pub angle: f32,
    /// Positive when it rolls forwards (rad/s).
    pub spin: f32,
    /// How far it is above where it rests (m).
    pub compression: f32,
    /// `None` in the air.
    pub contact: Option<WheelContact>,
}

/// Where and how a tyre touches the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WheelContact {
    /// The ground.
    pub body: BodyId,
    /// Its [part](crate::Hit::part).
    pub part: u32,
    /// In the world (m).
    pub point: DVec3,
    /// A unit vector out of the ground.
    pub normal: Vec3,
    /// The force along that (N).
    pub load: f32,
    /// The force on the vehicle along the wheel (N).
    pub traction: f32,
    /// The same across it, towards its +X.
    pub side_force: f32,
    /// How much faster the tread runs than the ground passes: positive in wheelspin, and negative under braking (m/s).
    pub slip: f32,
    /// How fast it slides towards its +X (m/s).
    pub side_slip: f32,
}

#[derive(Clone, Debug)]
pub(crate) struct Wheel {
    pub def: WheelDef,
    pub tuning: WheelTuning,
    pub ground: Option<WheelGround>,
    pub torques: WheelTorques,
    /// The unit direction that it rolls in, as X and Z of the chassis.
    pub heading: Vec2,
    /// How far the ground puts it above where it rests. That may be beyond its travel (m).
    pub compression: f32,
    /// In rad/s.
    pub spin: f32,
    pub angle: f32,
    /// Of the hub over the ground, along and across (m/s).
    pub velocity: Vec2,
    /// The warm starts: the force along, across and normal, and that of the differential (N).
    pub force: Vec3A,
    pub coupling: f32,
}

impl Wheel {
    pub fn new(def: WheelDef) -> Self {
        Self {
            def,
            tuning: WheelTuning::default(),
            ground: None,
            torques: WheelTorques::default(),
            heading: Vec2::Y,
            compression: 0.0,
            spin: 0.0,
            angle: 0.0,
            velocity: Vec2::ZERO,
            force: Vec3A::ZERO,
            coupling: 0.0,
        }
    }

    /// In the chassis' axes.
    #[inline]
    pub fn axle(&self) -> Vec3A {
        Vec3A::new(self.heading.y, 0.0, -self.heading.x)
    }

    /// The axle, the strut and the heading, likewise.
    #[inline]
    pub fn steered_axes(&self) -> Mat3A {
        Mat3A::from_cols(self.axle(), Vec3A::Y, Vec3A::new(self.heading.x, 0.0, self.heading.y))
    }

    /// In the chassis' space.
    #[inline]
    pub fn hub(&self, tuning: &Tuning) -> Vec3A {
        Vec3A::from(self.def.position) + Vec3A::Y * self.compression.fmax(-tuning.droop).fmin(tuning.travel)
    }

    /// Sets its spin at the end of a step `dt`, and rolls it.
    #[inline]
    pub fn turn_at(&mut self, spin: f32, dt: f32) {
        let limit = 2.0 * MAX_SPEED / self.def.radius;
        let spin = if spin.is_finite() { spin.clamp(-limit, limit) } else { 0.0 };
        self.angle += std::mem::replace(&mut self.spin, spin).midpoint(spin) * dt;
        if self.angle.abs() > PI {
            self.angle = (self.angle + PI).rem_euclid(TAU) - PI;
        }
    }

    pub fn state(&self, tuning: &Tuning, bodies: &Bodies) -> WheelState {
        let (position, steering) =
            (Vec3::from(self.hub(tuning)), libm::atan2f(self.heading.x, self.heading.y));
        let contact = self.ground.filter(|_| self.force.z > 0.0).map(|ground| WheelContact {
            body: bodies.id(ground.body),
            part: ground.part,
            point: bodies.all[ground.body].pose.point(ground.point.into()),
            normal: ground.normal.into(),
            load: self.force.z,
            traction: self.force.x,
            side_force: self.force.y,
            slip: self.spin * self.def.radius - self.velocity.x,
            side_slip: self.velocity.y,
        });
        WheelState {
            position,
            rotation: rotation_by(Vec3::Y * steering).compose(rotation_by(Vec3::X * self.angle)),
            steering,
            angle: self.angle,
            spin: self.spin,
            compression: self.compression.fmax(-tuning.droop).fmin(tuning.travel),
            contact,
        }
    }
}
