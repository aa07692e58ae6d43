//! A joint's position and speed, computed from the current state of its bodies.

use std::f64::consts::TAU;

use glam::{Mat3, Quat, Vec3};

use super::{AngularMode, Joint, JointKind, TWIST};
use crate::base::math::rotation_vector;
use crate::base::portable::Rotation;
use crate::bodies::Bodies;

impl Joint {
    /// The slot of the one coordinate that a hinge, a slider or a distance joint has.
    pub fn main_slot(&self) -> Option<usize> {
        match self.kind {
            JointKind::Hinge => Some(TWIST),
            JointKind::Slider | JointKind::Distance => Some(0),
            _ => None,
        }
    }

    /// A coordinate of any joint but a cone (m or rad).
    pub fn position(&self, slot: usize, bodies: &Bodies) -> f32 {
        self.precise_position(slot, bodies) as f32
    }

    /// That in [`Self::main_slot`], without the rounding of many whole turns.
    pub fn main_position(&self, bodies: &Bodies) -> f64 {
        self.main_slot().map_or(0.0, |slot| self.precise_position(slot, bodies))
    }

    fn precise_position(&self, slot: usize, bodies: &Bodies) -> f64 {
        let pose = self.ends[1].pose(bodies).relative_to(&self.ends[0].pose(bodies));
        let Some(index) = slot.checked_sub(TWIST) else {
            return if self.kind == JointKind::Distance {
                pose.position.length()
            } else {
                pose.position[slot]
            };
        };
        let angle = f64::from(match self.layout.angular {
            AngularMode::Gimbal { outer, middle, inner } => {
                euler_angle(pose.rotation, [outer, middle, inner].map(usize::from), index)
            }
            AngularMode::SwingTwist { twist } => swing_or_twist(pose.rotation, twist.into(), index),
            AngularMode::RotationVector | AngularMode::Cone | AngularMode::Oval => {
                return rotation_vector(pose.rotation)[index].into();
            }
        });
        let last = match self.layout.locked.has(slot) {
            true => f64::from(self.axes[slot].low),
            false => self.whole_turns_angle(slot) + f64::from(self.rows[slot].position),
        };
        angle + ((last - angle) / TAU).round() * TAU
    }

    /// The rate of change of the coordinate in [`Self::main_slot`] (m/s or rad/s).
    pub fn speed(&self, bodies: &Bodies) -> f32 {
        let [a, b] = self.ends.map(|end| end.pose(bodies));
        let [of_a, of_b] = self.ends.map(|end| match end.body(bodies) {
            Some(body) if self.kind == JointKind::Hinge => body.angular_velocity,
            Some(body) => body.velocity_at((b.position - body.pose.position).as_vec3()),
            None => Vec3::ZERO,
        });
        (of_b - of_a).dot(match self.kind {
            JointKind::Distance => (b.position - a.position).as_vec3().normalize_or_zero(),
            _ => a.rotation.rotate(Vec3::X),
        })
    }
}

fn euler_angle(rotation: Quat, [outer, middle, inner]: [usize; 3], index: usize) -> f32 {
    let matrix = Mat3::from_quat(rotation);
    let sign = if (outer + 1) % 3 == middle { 1.0 } else { -1.0 };
    let cosine = |of_a: usize, of_b: usize| matrix.col(of_b)[of_a];
    match index {
        _ if index == outer => libm::atan2f(-sign * cosine(middle, inner), cosine(inner, inner)),
        _ if index == inner => libm::atan2f(-sign * cosine(outer, middle), cosine(outer, outer)),
        _ => libm::asinf((sign * cosine(outer, inner)).clamp(-1.0, 1.0)),
    }
}

fn swing_or_twist(rotation: Quat, twist: usize, index: usize) -> f32 {
    if index == twist {
        return 2.0 * libm::atan2f(rotation.xyz()[twist], rotation.w);
    }
    let (a, b) = (Vec3::AXES[twist], rotation.rotate(Vec3::AXES[twist]));
    let (pivot, sine) = a.cross(b).normalize_and_length();
    libm::atan2f(sine, a.dot(b)) * pivot[index]
}
