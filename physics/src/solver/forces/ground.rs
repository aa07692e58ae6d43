//! The dynamic bodies under a wheel. Other wheels may be on them too, so they are solved for one vehicle at a time.

use glam::{Mat3A, Vec3A};

use super::bodies::{GroupBodies, Member};
use super::wheel::MIN_MOBILITY;
use crate::base::portable::{Direction, MinMax};
use crate::vehicles::WheelGround;

/// A loose body is pressed as if the wheel came on this much faster, so that one which is held takes the weight (m/s).
const PRESSING_SPEED: f32 = 0.2;

/// The parts of a vector are those of the [wheel's rows](super::wheel).
pub(super) struct DynamicGround {
    normal: Vec3A,
    bearer: Option<GroundRows>,
    /// Between the wheel and what bears it.
    loose: Option<GroundRows>,
    /// The most impulse that the loose one takes, and what it has taken.
    max_loose_impulse: f32,
    loose_impulse: f32,
}

struct GroundRows {
    member: Member,
    /// The angular parts of its Jacobians, as columns.
    angular: Mat3A,
    /// J M⁻¹ Jᵀ of each.
    inverse_masses: Vec3A,
}

impl DynamicGround {
    /// `None` if the group moves no body there. The rows have the `directions` as columns.
    pub fn new(ground: &WheelGround, directions: &Mat3A, bodies: &GroupBodies, h: f32) -> Option<Self> {
        let rows = |index: u32| {
            let (member, arm) = (bodies.member(index)?, bodies.arm_to(ground, index));
            let columns = [0, 1, 2].map(|row| member.to_solver * arm.crossed(directions.col(row)));
            let inverse_mass = |row: usize| {
                directions.col(row).dot(directions.col(row) * member.inverse_mass)
                    + columns[row].length_squared()
            };
            let inverse_masses = Vec3A::from([0, 1, 2].map(inverse_mass));
            Some(GroundRows {
                member,
                angular: Mat3A::from_cols(columns[0], columns[1], columns[2]),
                inverse_masses,
            })
        };
        let (bearer, mut loose) = (rows(ground.bearer()), ground.support.and_then(|_| rows(ground.body)));
        if let Some(GroundRows { inverse_masses, .. }) = &mut loose {
            inverse_masses.z = inverse_masses.z.fmax(MIN_MOBILITY / bodies.get(ground.body).mass);
        }
        (bearer.is_some() || loose.is_some()).then_some(Self {
            normal: directions.z_axis,
            bearer,
            loose,
            max_loose_impulse: ground.max_loose_force * h,
            loose_impulse: 0.0,
        })
    }

    /// The bearer's part of J M⁻¹ Jᵀ.
    pub fn inverse_masses(&self) -> Vec3A {
        self.bearer.as_ref().map_or(Vec3A::ZERO, |rows| rows.inverse_masses)
    }

    /// How far the bearer has moved along the normal in this step (m).
    pub fn rise(&self, bodies: &GroupBodies) -> f32 {
        self.bearer.as_ref().map_or(0.0, |rows| {
            let displaced = bodies.displacement(&rows.member);
            self.normal.dot(displaced.linear) + rows.angular.z_axis.dot(displaced.angular)
        })
    }

    /// The bearer's speeds along the present `directions`.
    pub fn speeds(&self, directions: &Mat3A, bodies: &GroupBodies) -> Vec3A {
        self.bearer.as_ref().map_or(Vec3A::ZERO, |rows| {
            let velocity = bodies.velocity(&rows.member);
            directions.mul_transpose_vec3a(velocity.linear)
                + rows.angular.mul_transpose_vec3a(velocity.angular)
        })
    }

    /// Applies the reaction to an impulse on the chassis, which is given both in world axes and along the rows.
    pub fn react(&self, linear: Vec3A, along_rows: Vec3A, bodies: &mut GroupBodies) {
        self.bearer.iter().for_each(|rows| rows.push(-linear, -along_rows, bodies));
    }

    /// Presses the loose body along the normal, until it gives way as fast as the wheel comes on or has all the force that it can bear. That
    /// much less reaches the bearer directly. The wheel moves at `speed` along the normal, and has the impulse `load`.
    pub fn press_loose(&mut self, speed: f32, load: f32, bodies: &mut GroupBodies) {
        let Some(loose) = &self.loose else { return };
        let own = bodies.velocity(&loose.member);
        let speed = speed - self.normal.dot(own.linear) - loose.angular.z_axis.dot(own.angular);
        let wanted = self.loose_impulse + (PRESSING_SPEED - speed) / loose.inverse_masses.z;
        let impulse = wanted.fmin(self.max_loose_impulse).fmin(load).fmax(0.0);
        let change = impulse - std::mem::replace(&mut self.loose_impulse, impulse);
        loose.push(self.normal * -change, Vec3A::Z * -change, bodies);
        self.react(self.normal * -change, Vec3A::Z * -change, bodies);
    }
}

impl GroundRows {
    fn push(&self, linear: Vec3A, along_rows: Vec3A, bodies: &mut GroupBodies) {
        let mut velocity = bodies.velocity(&self.member);
        velocity.linear += linear * self.member.inverse_mass;
        velocity.angular += self.angular * along_rows;
        bodies.set_velocity(&self.member, velocity);
    }
}
