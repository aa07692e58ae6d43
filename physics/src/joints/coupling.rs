//! Gears and pulleys: constraints on the positions q₁ and q₂ of two other joints.
//!
//! ```text
//! gear      C = constant − ratio q₁ + q₂ = 0
//! pulley    C = constant − q₁ − ratio q₂ ≥ 0      the constant is the length of the rope
//! ```
//!
//! So one acts on up to four bodies, and stays exact when the joints are on a moving carrier. In the constraint graph it links one
//! body of each joint, which puts them all in one linkage. Only the direct solver solves it.

use glam::{DVec3, Vec3};
use smallvec::SmallVec;

use super::{AxisSettings, IDENTITY_POSE, Joint, JointEnd, JointKind, Joints};
use crate::base::kinds::BodyMode;
use crate::base::portable::Rotation;
use crate::bodies::Bodies;

/// What only a gear or a pulley has.
#[derive(Clone, Debug)]
pub(crate) struct Coupling {
    pub joints: [u32; 2],
    pub ratio: f32,
    /// Whether C is an angle, as the position of the second joint is.
    pub is_angular: bool,
    pub constant: f64,
    /// The bodies that it may keep from colliding, if they are two.
    pub wheels: Option<(u32, u32)>,
    /// C at the start of this step.
    pub error: f64,
    /// The part of its rate that comes from a joint with no dynamic body.
    pub driven_speed: f64,
    /// The direction of its load on the second joint, times ∂C/∂q, if that joint has no dynamic body.
    pub driven_axis: DVec3,
}

/// What a joint has if gears or pulleys act on it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Coupled {
    pub couplings: SmallVec<[u32; 2]>,
    /// The reflected inertia of the rest of its train, as of this step (kg or kg·m²).
    pub reflected: f64,
    /// Its speed over that of the first joint of the train, or 0 until that is known.
    speed_ratio: f64,
}

impl Joint {
    /// `kind` is a gear or a pulley.
    pub fn coupling(
        kind: JointKind,
        coupled: [u32; 2],
        ratio: f32,
        joints: &Joints,
        bodies: &Bodies,
    ) -> Self {
        let ends = coupled.map(|joint| joints.all[joint].wheel(bodies));
        let wheels = ends[0].body.zip(ends[1].body).filter(|(a, b)| a != b);
        let is_angular = joints.all[coupled[1]].kind == JointKind::Hinge;
        let coupling = Coupling {
            joints: coupled,
            ratio,
            is_angular,
            constant: 0.0,
            wheels,
            error: 0.0,
            driven_speed: 0.0,
            driven_axis: DVec3::ZERO,
        };
        let mut joint = Self::new(kind, ends, [AxisSettings::LOCKED; 6]);
        joint.coupling = Some(Box::new(coupling));
        joint.collide_connected = kind == JointKind::Pulley;
        joint
    }

    /// Of a gear or a pulley: its two joints, each with ∂C/∂q.
    pub fn weighted_joints(&self) -> impl Iterator<Item = (u32, f64)> + use<> {
        let weights = |ratio: f64| if self.kind == JointKind::Gear { [-ratio, 1.0] } else { [-1.0, -ratio] };
        self.coupling
            .as_ref()
            .map(|it| it.joints.into_iter().zip(weights(it.ratio.into())))
            .into_iter()
            .flatten()
    }

    /// The gears and pulleys that act on it.
    pub fn couplings(&self) -> &[u32] {
        self.coupled.as_ref().map_or(&[], |coupled| &coupled.couplings)
    }

    /// What its gears and pulleys add to the inertia along a `slot` (kg or kg·m²).
    pub fn reflected_inertia(&self, slot: usize) -> f64 {
        self.coupled
            .as_ref()
            .filter(|_| self.main_slot() == Some(slot))
            .map_or(0.0, |coupled| coupled.reflected)
    }

    /// An end on the body that it moves: a dynamic one if it has that, and otherwise a kinematic one.
    pub(super) fn wheel(&self, bodies: &Bodies) -> JointEnd {
        let mobility =
            |&body: &u32| (bodies.all[body].is_dynamic(), bodies.all[body].mode == BodyMode::Kinematic);
        JointEnd { body: self.bodies().max_by_key(mobility), frame: IDENTITY_POSE }
    }

    /// Along which its position grows, in world axes.
    fn main_axis(&self, bodies: &Bodies) -> DVec3 {
        let [a, b] = self.ends.map(|end| end.pose(bodies));
        match self.kind {
            JointKind::Distance => (b.position - a.position).normalize_or_zero(),
            _ => a.rotation.rotate(Vec3::X).into(),
        }
    }

    /// The reduced mass of its two bodies or, for a hinge, their reduced moment about its axis.
    fn own_inertia(&self, bodies: &Bodies) -> f64 {
        let inverses = self.ends.iter().filter_map(|end| {
            let body = end.body(bodies).filter(|body| body.is_dynamic())?;
            let axis = end.frame.rotation.rotate(Vec3::X);
            let about_center =
                (body.inertia.axes.conjugate().rotate(axis) * body.inertia.radii).length_squared();
            let squared_radius = about_center + end.frame.position.as_vec3().cross(axis).length_squared();
            Some(
                1.0 / f64::from(body.mass * if self.kind == JointKind::Hinge { squared_radius } else { 1.0 }),
            )
        });
        inverses.reduce(|a, b| a + b).map_or(0.0, f64::recip)
    }
}

impl Joints {
    /// C of a gear or a pulley, without its constant.
    fn coupled_position(&self, index: u32, bodies: &Bodies) -> f64 {
        self.all[index]
            .weighted_joints()
            .map(|(joint, weight)| weight * self.all[joint].main_position(bodies))
            .sum()
    }

    /// Has a gear or a pulley hold its joints as they are now.
    pub fn engage(&mut self, index: u32, bodies: &Bodies) {
        let constant = -self.coupled_position(index, bodies);
        self.all[index].coupling.iter_mut().for_each(|coupling| coupling.constant = constant);
    }

    /// Measures the awake gears and pulleys for a solve.
    pub fn prepare_couplings(&mut self, bodies: &Bodies) {
        let couplings = std::mem::take(&mut self.couplings);
        let mut roots = SmallVec::<[u32; 16]>::new();
        for index in couplings.iter().filter(|&index| self.awake.contains(index)) {
            let position = self.coupled_position(index, bodies);
            let (mut driven_speed, mut driven_axis) = (0.0, DVec3::ZERO);
            for (side, weight) in self.all[index].weighted_joints() {
                let joint = &mut self.all[side];
                joint.coupled.iter_mut().for_each(|coupled| coupled.speed_ratio = 0.0);
                match joint.link {
                    Some(_) => roots.push(side),
                    None => {
                        driven_speed += weight * f64::from(joint.speed(bodies));
                        driven_axis = weight * joint.main_axis(bodies);
                    }
                }
            }
            if let Some(coupling) = &mut self.all[index].coupling {
                (coupling.error, coupling.driven_speed) = (coupling.constant + position, driven_speed);
                coupling.driven_axis = driven_axis;
            }
        }
        self.couplings = couplings;
        roots.into_iter().for_each(|root| self.reflect_inertias(root, bodies));
    }

    /// For the train of a joint, unless that has been done. A joint that turns n times as fast counts n² times.
    fn reflect_inertias(&mut self, root: u32, bodies: &Bodies) {
        let mut train = SmallVec::<[(u32, f64); 16]>::new();
        self.reach(root, 1.0, &mut train);
        let (mut next, mut total) = (0, 0.0);
        while let Some(&(joint, speed)) = train.get(next) {
            total += speed * speed * self.all[joint].own_inertia(bodies);
            for nth in 0..self.all[joint].couplings().len() {
                let coupling = &self.all[self.all[joint].couplings()[nth]];
                let mut sides: SmallVec<[_; 2]> = coupling.weighted_joints().collect();
                sides.sort_by_key(|side| side.0 != joint);
                if coupling.link.is_some() {
                    self.reach(sides[1].0, -speed * sides[0].1 / sides[1].1, &mut train);
                }
            }
            next += 1;
        }
        for (joint, speed) in train {
            let reflected =
                (total / (speed * speed) - self.all[joint].own_inertia(bodies)).clamp(0.0, f32::MAX.into());
            self.all[joint].coupled.iter_mut().for_each(|coupled| coupled.reflected = reflected);
        }
    }

    /// Adds a joint to a train, unless it is in one, or a ratio of 0 holds it or its neighbour still.
    fn reach(&mut self, joint: u32, speed_ratio: f64, train: &mut SmallVec<[(u32, f64); 16]>) {
        if let Some(coupled) = &mut self.all[joint].coupled
            && coupled.speed_ratio == 0.0
            && (speed_ratio as f32).is_normal()
        {
            coupled.speed_ratio = speed_ratio;
            train.push((joint, speed_ratio));
        }
    }
}
