//! The three rows of a wheel: its suspension along the ground's normal, and its [tyre](super::tyre) along and across it.
//!
//! The strut leans from the normal by an angle whose cosine is c. With the separating speed u = J v, the strut's compression changes at
//! ẋ = drift − u / c. The drift is what the curve of the ground adds. The spring and the damper are implicit, and the bump stop is rigid:
//!
//! ```text
//! λ = h (preload + k (x + h ẋ) + d ẋ) / c ≥ 0
//! u + (travel − x) c / h ≥ 0
//! ```

use glam::{Mat3A, Vec2, Vec3A};

use super::bodies::{GroupBodies, Member, Motion};
use super::tyre::{Drive, Tyre};
use crate::bodies::Body;
use crate::vehicles::{Vehicle, Wheel};

/// The fraction of an overrun of the bump stop that is undone in a sub-step.
const STOP_CORRECTION: f32 = 0.1;

/// A loose body is pressed as if the wheel came on this much faster, so that one which is held takes the weight (m/s).
const PRESSING_SPEED: f32 = 0.2;

/// Locks can leave a row nothing to move. Its J M⁻¹ Jᵀ counts as at least this over the mass.
const MIN_MOBILITY: f32 = 0.01;

/// Keeps a tyre with no load and no speed from dividing 0 by 0 (m/s).
const MIN_SOFTNESS: f32 = 1e-12;

/// The parts of a vector are along the wheel, across it, and along the normal.
#[derive(Clone, Debug)]
pub(super) struct WheelRows {
    /// Their directions in the world at the start of the step, as columns.
    directions: Mat3A,
    /// The same in this sub-step, when the chassis has turned.
    turned: Mat3A,
    /// The angular parts of the chassis' Jacobians, as columns.
    angular: Mat3A,
    /// J M⁻¹ Jᵀ of each.
    inverse_masses: Vec3A,
    /// Of the ground, as far as it is not dynamic (m/s).
    ground_velocity: Vec3A,
    /// Indices of the group's [`GroundRows`]: the dynamic body that bears it, and a loose one between them.
    bearer: Option<u32>,
    loose: Option<u32>,
    /// λ, and the same in world axes as it was applied.
    pub impulse: Vec3A,
    applied: Vec3A,

    /// 0 in the air.
    pub cosine: f32,
    inverse_cosine: f32,
    /// x at the start of the step, and what the drift has yet to add to it (m).
    start: f32,
    lag: f32,
    drift: f32,
    /// x at the start of this sub-step.
    pub compression: f32,
    /// In this sub-step the spring gives λ = offset − gain u, and the stop u ≥ its speed. It touches if u is below the last.
    offset: f32,
    gain: f32,
    stop_speed: f32,
    leaving_speed: f32,
    max_impulse: f32,
    pub is_at_stop: bool,

    friction: Vec2,
    peak_slip: Vec2,
    /// Of the hub over the ground, at the last pass (m/s).
    pub velocity: Vec2,
    /// r² / I (1/kg).
    pub inverse_tread_mass: f32,
    /// The speed of the tread at the start of the sub-step, and at its end (m/s).
    pub last_tread: f32,
    pub tread: f32,
    pub drive: Drive,
    /// The impulse from the differential.
    pub coupling: f32,
}

/// A dynamic body under a wheel.
#[derive(Clone, Copy, Debug)]
pub(super) struct GroundRows {
    member: Member,

    /// As the chassis'.
    angular: Mat3A,
    /// For a loose body: the effective mass along the normal (kg), the most impulse that it takes, and what it has taken.
    mass: f32,
    max_impulse: f32,
    impulse: f32,
}

impl WheelRows {
    /// `axes` are the chassis'.
    pub fn new(
        (vehicle, wheel): (&Vehicle, &Wheel),
        (body, member, axes): (&Body, &Member, &Mat3A),
        (bodies, grounds): (&GroupBodies, &mut Vec<GroundRows>),
        h: f32,
    ) -> Self {
        let axle = axes * wheel.axle();
        let normal = wheel.ground.as_ref().map_or(axes.y_axis, |ground| ground.normal);
        let along = axle.cross(normal).normalize_or(axes.z_axis);
        let directions = Mat3A::from_cols(along, normal.cross(along), normal);
        let jacobians = |member: &Member, arm: Vec3A| {
            let angular = member.to_solver
                * Mat3A::from_cols(arm.cross(along), arm.cross(directions.y_axis), arm.cross(normal));
            let squared = |matrix: &Mat3A| {
                Mat3A::from_cols(
                    matrix.x_axis * matrix.x_axis,
                    matrix.y_axis * matrix.y_axis,
                    matrix.z_axis * matrix.z_axis,
                )
            };
            (
                angular,
                squared(&directions).mul_transpose_vec3a(member.inverse_mass)
                    + squared(&angular).mul_transpose_vec3a(Vec3A::ONE),
            )
        };
        let hub = axes * (wheel.hub(&vehicle.tuning) - Vec3A::from(body.local_center()));
        let (angular, inverse_masses) = jacobians(member, hub - along.cross(axle) * wheel.def.radius);
        let tread = wheel.spin * wheel.def.radius;
        let mut rows = Self {
            directions,
            turned: directions,
            angular,
            inverse_masses: inverse_masses.max(Vec3A::splat(MIN_MOBILITY / body.mass)),
            ground_velocity: Vec3A::ZERO,
            bearer: None,
            loose: None,
            impulse: Vec3A::ZERO,
            applied: Vec3A::ZERO,
            cosine: 0.0,
            inverse_cosine: 0.0,
            start: wheel.compression,
            lag: 0.0,
            drift: 0.0,
            compression: wheel.compression,
            offset: 0.0,
            gain: 0.0,
            stop_speed: 0.0,
            leaving_speed: 0.0,
            max_impulse: 0.0,
            is_at_stop: false,
            friction: Vec2::ZERO,
            peak_slip: wheel.tuning.peak_slip,
            velocity: Vec2::new(along.dot(body.velocity.into()), 0.0),
            inverse_tread_mass: wheel.tuning.tread_mass.recip(),
            last_tread: tread,
            tread,
            drive: Drive::default(),
            coupling: wheel.coupling * h,
        };
        let Some(ground) = &wheel.ground else { return rows };
        (rows.cosine, rows.lag, rows.drift) = (ground.cosine, ground.lag, ground.drift);
        (rows.friction, rows.velocity) = (ground.friction, wheel.velocity);
        rows.inverse_cosine = ground.cosine.recip();
        rows.max_impulse = h * wheel.tuning.max_force * rows.inverse_cosine;
        rows.ground_velocity = ground.surface_velocity;
        let first = bodies.get(ground.body);
        let first_arm = first.pose.rotation * ground.point;
        let mut add = |member: Member, arm: Vec3A| {
            let (angular, inverse_masses) = jacobians(&member, arm);
            let mass = inverse_masses.z.max(MIN_MOBILITY / first.mass).recip();
            grounds.push(GroundRows {
                member,
                angular,
                mass,
                max_impulse: ground.max_loose_force * h,
                impulse: 0.0,
            });
            (Some(grounds.len() as u32 - 1), inverse_masses)
        };
        let index = ground.support.unwrap_or(ground.body);
        let bearer = bodies.get(index);
        let arm = first_arm + (first.pose.position - bearer.pose.position).as_vec3a();
        if let Some(member) = bodies.member(index) {
            let (added, inverse_masses) = add(member, arm);
            rows.bearer = added;
            rows.inverse_masses += inverse_masses;
        } else {
            rows.ground_velocity += Vec3A::from(bearer.velocity_at(arm.into()));
        }
        rows.loose = ground.support.and_then(|_| add(bodies.member(ground.body)?, first_arm).0);
        rows
    }

    pub fn has_dynamic_ground(&self) -> bool {
        self.bearer.or(self.loose).is_some()
    }

    /// Finds its compression `time` into the step, when the chassis has been `displaced`.
    #[inline]
    pub fn advance(
        &mut self,
        displaced: &Motion,
        (bodies, grounds): (&GroupBodies, &[GroundRows]),
        time: f32,
    ) {
        if self.cosine > 0.0 {
            let mut rise = self.directions.z_axis.dot(displaced.linear - self.ground_velocity * time)
                + self.angular.z_axis.dot(displaced.angular);
            if let Some(ground) = self.bearer.map(|index| &grounds[index as usize]) {
                let displaced = bodies.displacement(&ground.member);
                rise -= self.directions.z_axis.dot(displaced.linear)
                    + ground.angular.z_axis.dot(displaced.angular);
            }
            self.compression = self.start + self.drift * time - rise * self.inverse_cosine;
        }
    }

    /// What the drift has yet to add to the compression, `time` into the step (m).
    #[inline]
    pub fn lag_at(&self, time: f32) -> f32 {
        self.lag - self.drift * time
    }

    /// Starts the sub-step at `time`, of length `h`, which is 1 / `rate`. In its middle the chassis has turned by the rotation vector `turn`.
    #[inline]
    pub fn begin_substep(
        &mut self,
        strut: &Strut,
        other_side: Option<f32>,
        turn: Vec3A,
        (time, h, rate): (f32, f32, f32),
    ) {
        self.last_tread = self.tread;
        if self.cosine == 0.0 {
            return;
        }
        let Mat3A { x_axis: along, y_axis: across, z_axis: normal } = self.directions;
        let yaw = turn.dot(normal).clamp(-0.5, 0.5);
        self.turned = Mat3A::from_cols(along + across * yaw, across - along * yaw, normal);

        let x = self.compression;
        let (bar, twist) =
            other_side.map_or((0.0, 0.0), |other| (strut.anti_roll, x - other.max(-strut.droop)));
        let damping = strut.damping + h * (strut.stiffness + bar);
        let scale = h * self.inverse_cosine;
        self.offset = scale * (strut.preload + strut.stiffness * x + bar * twist + damping * self.drift);
        self.gain = scale * damping * self.inverse_cosine;
        self.leaving_speed = ((x + strut.droop) * rate + self.drift) * self.cosine;
        // Before the crest of a kerb the plane lies below the ground, and behind it above. The stop takes the lower.
        let overrun = (x + self.lag_at(time).min(0.0) - strut.travel) * self.cosine * rate;
        self.stop_speed = if overrun > 0.0 {
            (STOP_CORRECTION * overrun).min(strut.max_stop_speed * self.cosine)
        } else {
            overrun
        };
    }

    /// One iteration of its rows. `velocity` is the chassis'.
    #[inline]
    pub fn solve(
        &mut self,
        (member, velocity): (&Member, &mut Motion),
        bodies: &mut GroupBodies,
        grounds: &mut [GroundRows],
    ) {
        let tread = self.last_tread + self.coupling * self.inverse_tread_mass;
        if self.cosine == 0.0 {
            let tyre = Tyre {
                velocity: Vec2::ZERO,
                limit: Vec2::ZERO,
                softness: Vec2::ONE,
                tread,
                inverse_mass: self.inverse_tread_mass,
            };
            self.tread = tyre.solve(self.drive, self.tread).1;
            return;
        }
        let mut speeds = self.turned.mul_transpose_vec3a(velocity.linear - self.ground_velocity)
            + self.angular.mul_transpose_vec3a(velocity.angular);
        if let Some(ground) = self.bearer.map(|index| &grounds[index as usize]) {
            let velocity = bodies.velocity(&ground.member);
            speeds -= self.turned.mul_transpose_vec3a(velocity.linear)
                + ground.angular.mul_transpose_vec3a(velocity.angular);
        }
        let free = speeds - self.inverse_masses * self.impulse;

        let spring = (self.offset - self.gain * free.z) * (1.0 + self.gain * self.inverse_masses.z).recip();

        let mass = self.inverse_masses.z.recip();
        // The spring cannot push the wheel beyond its droop.
        let spring = spring.min(self.max_impulse).min((self.leaving_speed - free.z) * mass).max(0.0);
        let stop = (self.stop_speed - free.z) * mass;
        self.is_at_stop = stop > spring;
        let load = spring.max(stop);

        if self.drive.follows_ground {
            self.drive.target += speeds.x - self.velocity.x;
        }
        self.velocity = speeds.truncate();
        let limit = self.friction * load;
        let softness =
            self.inverse_masses.truncate() * limit + self.peak_slip * speeds.x.abs() + MIN_SOFTNESS;
        let tyre =
            Tyre { velocity: free.truncate(), limit, softness, tread, inverse_mass: self.inverse_tread_mass };
        let (traction, tread) = tyre.solve(self.drive, self.tread);
        self.tread = tread;
        self.apply(traction.extend(load).into(), (member, velocity), bodies, grounds);
        if let Some(loose) = self.loose {
            self.press_loose(loose as usize, velocity, bodies, grounds);
        }
    }

    /// Makes λ this.
    #[inline]
    pub fn apply(
        &mut self,
        impulse: Vec3A,
        (member, velocity): (&Member, &mut Motion),
        bodies: &mut GroupBodies,
        grounds: &[GroundRows],
    ) {
        let applied = self.turned * impulse;
        let linear = applied - std::mem::replace(&mut self.applied, applied);
        let change = impulse - std::mem::replace(&mut self.impulse, impulse);
        velocity.linear += linear * member.inverse_mass;
        velocity.angular += self.angular * change;
        if let Some(ground) = self.bearer.map(|index| &grounds[index as usize]) {
            ground.push(-linear, -change, bodies);
        }
    }

    /// Presses a loose body along the normal, until it gives way as fast as the wheel comes on or has all the force that it can bear. That
    /// much less reaches the bearer directly. `velocity` is the chassis'.
    #[cold]
    fn press_loose(
        &self,
        loose: usize,
        velocity: &Motion,
        bodies: &mut GroupBodies,
        grounds: &mut [GroundRows],
    ) {
        let (normal, ground) = (self.directions.z_axis, &mut grounds[loose]);
        let own = bodies.velocity(&ground.member);
        let speed = normal.dot(velocity.linear - own.linear) + self.angular.z_axis.dot(velocity.angular)
            - ground.angular.z_axis.dot(own.angular);
        let wanted = ground.impulse + (PRESSING_SPEED - speed) * ground.mass;
        let impulse = wanted.min(ground.max_impulse).min(self.impulse.z).max(0.0);
        let change = impulse - std::mem::replace(&mut ground.impulse, impulse);
        ground.push(normal * -change, Vec3A::Z * -change, bodies);
        if let Some(bearer) = self.bearer {
            grounds[bearer as usize].push(normal * change, Vec3A::Z * change, bodies);
        }
    }
}

impl GroundRows {
    /// Applies an impulse, which is given both in world axes and along the wheel's directions.
    #[inline]
    fn push(&self, linear: Vec3A, along_rows: Vec3A, bodies: &mut GroupBodies) {
        let mut velocity = bodies.velocity(&self.member);
        velocity.linear += linear * self.member.inverse_mass;
        velocity.angular += self.angular * along_rows;
        bodies.set_velocity(&self.member, velocity);
    }
}

/// The constants of a wheel's suspension.
#[derive(Clone, Copy, Debug)]
pub(super) struct Strut {
    /// N.
    pub preload: f32,
    /// N/m, of the spring and of the anti-roll bar.
    pub stiffness: f32,
    pub anti_roll: f32,
    /// N·s/m.
    pub damping: f32,
    /// How far the wheel can rise and drop from where it rests (m).
    pub travel: f32,
    pub droop: f32,
    /// The fastest that the bump stop pushes out (m/s).
    pub max_stop_speed: f32,
}
