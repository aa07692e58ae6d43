//! Reconciles the targets of bodies that are welded together, such as two hands on one bar.
//!
//! No rigid motion reaches them all, and drives that tried would spend their force on each other. So each is given its part
//! of the one motion that fits best.

use arrayvec::ArrayVec;
use glam::{DMat3, DVec3, Quat};

use crate::base::math::{Pose, rotation_by, rotation_vector};
use crate::base::portable::Rotation;

/// The most bodies whose targets are reconciled with each other.
pub(super) const MAX_GRIPS: usize = 8;
/// In the fit, a body's rotation counts as its position would at this fraction of its radius, so positions prevail unless
/// the bodies are that close.
const ROTATION_LEVER: f64 = 0.25;
/// Of Gauss-Newton. Half a turn takes about five.
const ITERATIONS: usize = 8;

/// One of the bodies. Its limits are finite.
pub(super) struct Grip {
    /// Of its centre of mass, now.
    pub pose: Pose,
    pub radius: f64,
    pub max_force: f64,
    pub max_torque: f64,
}

pub(super) struct TargetFit<'a> {
    grips: &'a [Grip],
    /// Each grip's share in the position. They sum to 1.
    shares: ArrayVec<f64, MAX_GRIPS>,
    /// The mean position of the grips, by those shares.
    pub pivot: DVec3,
}

impl<'a> TargetFit<'a> {
    /// A grip that is stronger than all the others together prevails, as it would in a tug. `None` if none has any force.
    pub fn new(grips: &'a [Grip]) -> Option<Self> {
        let total: f64 = grips.iter().map(|grip| grip.max_force).sum();
        let prevails = |grip: &Grip| 2.0 * grip.max_force > total;
        let is_outweighed = grips.iter().any(prevails);
        let share = |grip| if is_outweighed { prevails(grip).into() } else { grip.max_force / total };
        let shares = ArrayVec::from_iter(grips.iter().map(share));
        let pivot = grips.iter().zip(&shares).map(|(grip, share)| grip.pose.position * *share).sum();
        (total > 0.0).then_some(Self { grips, shares, pivot })
    }

    /// The torque that a grip's force has about the pivot (N·m).
    pub fn couple(&self, grip: &Grip) -> f64 {
        grip.max_force * grip.pose.position.distance(self.pivot)
    }

    /// Where the pivot goes, and the turn about it, for the grips to be nearest to their `targets`.
    pub fn motion(&self, targets: &[Pose]) -> Pose {
        let position = targets.iter().zip(&self.shares).map(|(target, share)| target.position * *share).sum();
        let total: f64 = self.grips.iter().map(|grip| grip.max_torque + self.couple(grip)).sum();
        let rotation = match self.grips.iter().zip(targets).find(|(grip, _)| 2.0 * grip.max_torque > total) {
            Some((grip, target)) => turn_to(grip, target),
            None => (0..ITERATIONS).fold(Quat::IDENTITY, |turn, _| self.improved(turn, position, targets)),
        };
        Pose { position, rotation }
    }

    /// A grip's pose after a [motion](Self::motion).
    pub fn moved(&self, grip: &Grip, motion: &Pose) -> Pose {
        motion.then(&Pose { position: grip.pose.position - self.pivot, ..grip.pose })
    }

    /// How far the direction from the targets' `pivot` to a grip's target can be trusted, from 0 to 1.
    ///
    /// Its variance under tracking noise grows with the inverse square of that distance. And opposite to where the grip's
    /// own rotation would put it, as with crossed hands, it leaves the axis of the half turn to chance.
    fn confidence(&self, grip: &Grip, target: &Pose, pivot: DVec3) -> f64 {
        let (arm, wanted) = (grip.pose.position - self.pivot, target.position - pivot);
        let (length, distance) = (arm.length_squared(), wanted.length_squared());
        let separation = if distance < length { distance / length } else { 1.0 };
        let turned = turn_to(grip, target).as_dquat() * arm;
        let cosine = turned.normalize_or_zero().dot(wanted.normalize_or_zero());
        if cosine < 0.0 && grip.max_torque > 0.0 { separation * (1.0 + cosine) } else { separation }
    }

    /// An iteration on Wahba's problem, with the grips' own rotations as further terms.
    fn improved(&self, turn: Quat, pivot: DVec3, targets: &[Pose]) -> Quat {
        let (mut hessian, mut gradient) = (DMat3::ZERO, DVec3::ZERO);
        for (grip, target) in self.grips.iter().zip(targets) {
            let arm = turn.as_dquat() * (grip.pose.position - self.pivot);
            let direction = (target.position - pivot).normalize_or_zero();
            let weight = grip.max_force * self.confidence(grip, target, pivot);
            let outer = DMat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z);
            hessian += (DMat3::IDENTITY * arm.length_squared() - outer) * weight;
            gradient += arm.cross(direction) * (arm.length() * weight);

            if grip.max_torque > 0.0 {
                let lever = ROTATION_LEVER * grip.radius;
                let weight = grip.max_force * lever * lever;
                hessian += DMat3::IDENTITY * weight;
                gradient +=
                    rotation_vector(turn_to(grip, target).compose(turn.conjugate())).as_dvec3() * weight;
            }
        }
        // With no torque, two grips leave the roll free.
        let damping = 1e-6 * (hessian.x_axis.x + hessian.y_axis.y + hessian.z_axis.z);
        let step = ((hessian + DMat3::IDENTITY * damping).inverse() * gradient).as_vec3();
        if step.is_finite() { rotation_by(step).compose(turn).normalized() } else { turn }
    }
}

fn turn_to(grip: &Grip, target: &Pose) -> Quat {
    target.rotation.compose(grip.pose.rotation.conjugate()).normalized()
}
