//! The data of a joint bundle other than its rows, and the state of its bodies.

use crate::base::simd::{Lanes, Wide, WideMat3, WideQuat, WideVec3};
use crate::solver::jacobian::{DynamicBody, InverseMassMatrix};

/// The data that every layout uses. Pairs of values are for A and B, whether or not one is static.
///
/// A large island is limited by memory bandwidth, so what only some layouts use is in [`ColdData`].
#[derive(Clone, Copy)]
#[repr(C)] // The fields that every pass uses come first.
pub(in crate::solver) struct HotData<L: Lanes> {
    /// Each body's local index. That of a static body is unused.
    pub local_indices: [L::Indices; 2],
    pub(super) inverse_masses: [WideVec3<L>; 2],
    /// The angular part of the warm-start correction, in solver space.
    pub(super) torque_corrections: [WideVec3<L>; 2],
    /// Linear errors are clamped to this, within which the linearisation holds (m).
    pub(super) max_error: Wide<L>,
    /// From A's centre of mass to B's, at the start of the step.
    pub(super) offset: WideVec3<L>,
    /// From each centre of mass to its anchor, in the body's axes.
    pub(super) local_anchors: [WideVec3<L>; 2],
    /// The smallest J M⁻¹ Jᵀ that is inverted, for a linear row and for an angular one.
    pub(super) min_inverse_mass: [Wide<L>; 2],
}

/// The data that a pin between dynamic bodies does not use.
#[derive(Clone, Copy)]
#[repr(C)]
pub(in crate::solver) struct ColdData<L: Lanes> {
    /// The rotations of the joint's frames, each in its body's axes.
    pub(super) frames: [WideQuat<L>; 2],
    /// The linear part of the warm-start correction, for rows whose direction rotates.
    pub(super) force_correction: WideVec3<L>,
    /// The inverse of the target orientation.
    pub(super) inverse_target: WideQuat<L>,
    pub static_end: StaticEnd<L>,
    /// The impulse and the angular impulse in one step that break it.
    pub(super) break_limits: [Wide<L>; 2],
    /// 1, or 0 once it has broken.
    pub(super) intact: Wide<L>,
    /// For an oval cone: the reciprocals of its swings about Y and Z (1/rad).
    pub(super) inverse_swings: [Wide<L>; 2],
}

/// The static or kinematic body of a joint. Its angular velocity is in world axes.
#[derive(Clone, Copy)]
pub(in crate::solver) struct StaticEnd<L: Lanes> {
    pub velocity: DynamicBody<L>,
    pub(super) rotation: WideQuat<L>,
    /// Its rotation over one sub-step.
    pub(super) substep_rotation: WideQuat<L>,
}

/// A body's pose and mass properties after a sub-step.
#[derive(Clone, Copy)]
pub(in crate::solver) struct BodyState<L: Lanes> {
    pub inverse_mass_matrix: InverseMassMatrix<L>,
    pub rotation: WideQuat<L>,
    /// Since the start of the step.
    pub translation: WideVec3<L>,
}

impl<L: Lanes> HotData<L> {
    pub fn empty(lanes: L) -> Self {
        let zero = lanes.splat(0.0);
        let vector = WideVec3::zero(lanes);
        Self {
            local_indices: Default::default(),
            inverse_masses: [vector; 2],
            torque_corrections: [vector; 2],
            max_error: zero,
            offset: vector,
            local_anchors: [vector; 2],
            min_inverse_mass: [zero; 2],
        }
    }
}

impl<L: Lanes> ColdData<L> {
    pub fn empty(lanes: L) -> Self {
        let zero = lanes.splat(0.0);
        let vector = WideVec3::zero(lanes);
        let quat = WideQuat { vector, w: zero };
        Self {
            frames: [quat; 2],
            force_correction: vector,
            inverse_target: quat,
            static_end: StaticEnd {
                velocity: DynamicBody { linear: vector, angular: vector },
                rotation: quat,
                substep_rotation: quat,
            },
            break_limits: [zero; 2],
            intact: zero,
            inverse_swings: [zero; 2],
        }
    }
}

impl<L: Lanes> StaticEnd<L> {
    /// Advances it to `time` into the step, which is one sub-step later than in the last call.
    #[inline(always)]
    pub fn advance(&mut self, time: f32) -> BodyState<L> {
        let lanes = self.rotation.w.lanes();
        if time > 0.0 {
            self.rotation = self.substep_rotation * self.rotation;
        }
        let to_solver = WideMat3 { rows: WideVec3::axes(lanes) };
        BodyState {
            inverse_mass_matrix: InverseMassMatrix { inverse_mass: WideVec3::zero(lanes), to_solver },
            rotation: self.rotation,
            translation: self.velocity.linear * lanes.splat(time),
        }
    }
}
