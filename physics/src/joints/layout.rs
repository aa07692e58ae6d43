//! Which rows a joint has. Joints of one layout are solved together in SIMD lanes, with no masks.
//!
//! Each coordinate has a slot: 0 to 2 are linear, 3 to 5 are angular, and 6 to 8 are the rotation vector of the error
//! from a target orientation.

use std::f32::consts::PI;

use super::{AxisSettings, Joint, JointKind, SWING, TWIST};
use crate::base::limits::MIN_SIZE;
use crate::base::portable::MinMax;

pub(crate) const SLOTS: usize = 9;
/// A cone-twist joint with no swing and a target orientation uses every slot.
pub(crate) const MAX_ROWS: usize = SLOTS;
/// Euler angles are used only if the middle one stays within this (80°).
const MAX_MIDDLE_ANGLE: f32 = 1.4;

/// A set of slots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Slots(u16);

impl Slots {
    pub const LINEAR: Self = Self(0o007);
    pub const ANGULAR: Self = Self(0o070);
    pub const ORIENTATION: Self = Self(0o700);

    fn of(slots: impl Iterator<Item = usize>) -> Self {
        Self(slots.fold(0, |bits, slot| bits | 1 << slot))
    }

    #[inline]
    pub fn has(self, slot: usize) -> bool {
        self.0 >> slot & 1 == 1
    }

    /// How many of `others` it has.
    #[inline]
    pub fn count_of(self, others: Self) -> usize {
        Self(self.0 & others.0).len()
    }

    #[inline]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline]
    pub fn iter(self) -> impl Iterator<Item = usize> {
        let mut bits = self.0;
        std::iter::from_fn(move || {
            let slot = (bits != 0).then(|| bits.trailing_zeros() as usize);
            bits &= bits.wrapping_sub(1);
            slot
        })
    }
}

/// How the three linear coordinates are defined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum LinearMode {
    /// The separation of the anchors along the world axes, for a joint that treats all three alike.
    #[default]
    World,
    /// The separation along the axes of A's frame.
    Local,
    /// One coordinate: the distance between the anchors.
    Distance,
}

/// How the three angular coordinates are defined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum AngularMode {
    /// The rotation vector from A's frame to B's, for a joint with no angular limit.
    #[default]
    RotationVector,
    /// Euler angles: the outer axis is fixed in A, and the inner in B. Gimbal lock occurs when the middle angle
    /// reaches 90°, so the middle axis is the one with the smallest range of those that cannot.
    Gimbal { outer: u8, middle: u8, inner: u8 },
    /// The twist about one axis, and the other two components of the rotation vector that swings that axis. It is
    /// singular only at a swing of 180°, so it serves where every axis may come near gimbal lock.
    SwingTwist { twist: u8 },
    /// The twist about X, and the angle between the two X axes.
    Cone,
    /// The twist about X, and how far the swing is beyond an ellipse.
    Oval,
}

impl AngularMode {
    /// Whether its angles include whole turns.
    #[inline(always)]
    pub fn counts_turns(self) -> bool {
        matches!(self, Self::Gimbal { .. } | Self::SwingTwist { .. })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct JointLayout {
    /// The slot of each row.
    order: [u8; MAX_ROWS],
    /// These rows come first.
    pub locked: Slots,
    /// The other rows. Some have no limit or drive, and exist only to count turns.
    pub free: Slots,
    pub limited: Slots,
    pub driven: Slots,
    pub linear: LinearMode,
    pub angular: AngularMode,
    /// Which end is static, kinematic or the world, if either is.
    pub static_side: Option<u8>,
    pub breakable: bool,
    /// Whether it is the internal joint that drives a body to its target.
    pub is_target_drive: bool,
    pub has_soft_limits: bool,
    /// Whether it is a gear or a pulley, which has no rows of its own.
    pub is_coupling: bool,
}

impl JointLayout {
    /// The [key](Self::key) of every gear and pulley.
    pub const COUPLING_KEY: u32 = u32::MAX;

    /// A plain pin between two dynamic bodies.
    pub const PIN: Self = Self {
        order: [0, 1, 2, 0, 0, 0, 0, 0, 0],
        locked: Slots::LINEAR,
        free: Slots(0),
        limited: Slots(0),
        driven: Slots(0),
        linear: LinearMode::World,
        angular: AngularMode::RotationVector,
        static_side: None,
        breakable: false,
        is_target_drive: false,
        has_soft_limits: false,
        is_coupling: false,
    };
    /// A cone-twist joint with limits and no drive, such as a ragdoll's shoulder.
    pub const CONE: Self = Self {
        order: [0, 1, 2, 3, 4, 0, 0, 0, 0],
        free: Slots(0o030),
        limited: Slots(0o030),
        angular: AngularMode::Cone,
        ..Self::PIN
    };
    /// A hinge with limits and no drive, such as a ragdoll's knee.
    pub const HINGE: Self = Self {
        order: [0, 1, 2, 4, 5, 3, 0, 0, 0],
        locked: Slots(0o067),
        free: Slots(0o010),
        limited: Slots(0o010),
        angular: AngularMode::Gimbal { outer: 2, middle: 1, inner: 0 },
        ..Self::PIN
    };

    pub fn of(joint: &Joint, static_side: Option<u8>) -> Self {
        let breakable = joint.break_limits.iter().any(|limit| limit.is_finite());
        if joint.coupling.is_some() {
            return Self { static_side, is_coupling: true, breakable, ..Self::default() };
        }
        let mut axes: [AxisSettings; 6] = std::array::from_fn(|slot| joint.axis(slot));
        let is_locked = |axis: &AxisSettings| axis.low == axis.high;
        let linear = match joint.kind {
            // A length of zero has no direction.
            JointKind::Distance if axes[0].high < MIN_SIZE => {
                axes[..3].fill(AxisSettings::LOCKED);
                LinearMode::World
            }
            JointKind::Distance => LinearMode::Distance,
            _ if joint.target_drive.is_some()
                || axes[..3].iter().all(|axis| (axis.low, axis.high) == (0.0, 0.0)) =>
            {
                LinearMode::World
            }
            _ => LinearMode::Local,
        };
        let angular = if joint.kind == JointKind::ConeTwist && !axes[SWING..].iter().any(is_locked) {
            let is_round = std::mem::replace(&mut axes[SWING + 1], AxisSettings::FREE) == axes[SWING];
            if is_round { AngularMode::Cone } else { AngularMode::Oval }
        } else if axes[TWIST..].iter().any(AxisSettings::is_limited) {
            angles_for(&axes[TWIST..])
        } else {
            AngularMode::RotationVector
        };

        let unlocked = || (0..6).filter(|&slot| !is_locked(&axes[slot]));
        // A gear needs the row of its joint, so that counts as limited, if only at infinity.
        let coupled = joint.main_slot().filter(|_| joint.coupled.is_some());
        let limited = Slots::of(unlocked().filter(|&slot| axes[slot].is_limited() || Some(slot) == coupled));
        let mut driven = Slots::of(unlocked().filter(|&slot| axes[slot].drive.is_some()));
        if let Some(target_drive) = &joint.target_drive {
            let moves = target_drive.target.max_force > 0.0;
            let turns = target_drive.target.max_torque > 0.0;
            driven = Slots::of((0..3).filter(|_| moves).chain(Slots::ORIENTATION.iter().filter(|_| turns)));
        } else if joint.orientation_drive.is_some() {
            driven.0 |= Slots::ORIENTATION.0;
        }
        let counted = unlocked().filter(|&slot| slot >= TWIST && angular.counts_turns());
        let locked = Slots::of((0..6).filter(|&slot| is_locked(&axes[slot])));
        let free = Slots(limited.0 | driven.0 | Slots::of(counted).0);
        let mut slots = locked.iter().chain(free.iter());
        Self {
            order: std::array::from_fn(|_| slots.next().unwrap_or(0) as u8),
            locked,
            free,
            limited,
            driven,
            linear,
            angular,
            static_side,
            breakable,
            has_soft_limits: limited.iter().any(|slot| joint.limit_spring(slot).is_on()),
            is_coupling: false,
            is_target_drive: joint.target_drive.is_some(),
        }
    }

    /// A number that is the same only for equal layouts, and for all couplings.
    pub fn key(&self) -> u32 {
        if self.is_coupling {
            return Self::COUPLING_KEY;
        }
        let angular = match self.angular {
            AngularMode::RotationVector => 0,
            AngularMode::Cone => 1,
            AngularMode::Oval => 11,
            AngularMode::Gimbal { outer, middle, .. } => 2 + 2 * outer + u8::from((outer + 1) % 3 == middle),
            AngularMode::SwingTwist { twist } => 8 + twist,
        };
        // Each with its width in bits. The order and the free rows follow from these.
        let fields = [
            (self.driven.0, 9),
            (self.locked.0, 6),
            (self.limited.0, 6),
            (self.linear as u16, 2),
            (angular.into(), 4),
            (self.static_side.map_or(2, u16::from), 2),
            (self.breakable.into(), 1),
            (self.is_target_drive.into(), 1),
            (self.has_soft_limits.into(), 1),
        ];
        fields.into_iter().fold(0, |key, (value, bits)| key << bits | u32::from(value))
    }

    /// Whether the layout with this [key](Self::key) has a driven row, or six locked ones. Those are its highest bits.
    pub fn key_has_drive_or_weld(key: u32) -> bool {
        key >> 17 >= 0o77
    }

    #[inline]
    pub fn slot(&self, row: usize) -> usize {
        self.order[row].into()
    }

    #[inline]
    pub fn rows(&self) -> usize {
        self.locked.len() + self.free.len()
    }

    /// How many of its rows are in `slots`.
    #[inline]
    pub fn rows_in(&self, slots: Slots) -> usize {
        self.locked.count_of(slots) + self.free.count_of(slots)
    }

    /// Whether a force on the row in `slot` means the same in both layouts.
    pub fn same_row_meaning(&self, other: &Self, slot: usize) -> bool {
        let role =
            |layout: &Self| [layout.locked, layout.limited, layout.driven].map(|slots| slots.has(slot));
        role(self) == role(other) && (self.linear, self.angular) == (other.linear, other.angular)
    }
}

/// The axis with the largest range is the inner one, or the twist. Ties are broken for a wheel that spins about X or Z and
/// steers about Y.
fn angles_for(axes: &[AxisSettings]) -> AngularMode {
    let axis = |index: u8| &axes[usize::from(index)];
    let reach = |index: u8| axis(index).high.fmax(-axis(index).low);
    let range = |index: u8| axis(index).high - axis(index).low;
    let mut order = [1u8, 2, 0];
    order.sort_by(|&a, &b| range(a).total_cmp(&range(b)));
    match order.iter().position(|&index| reach(index) <= MAX_MIDDLE_ANGLE) {
        Some(place) => {
            order[..=place].rotate_right(1);
            AngularMode::Gimbal { middle: order[0], outer: order[1], inner: order[2] }
        }
        // A swing cannot pass 180°, so where two axes may, it is the third that twists.
        None => AngularMode::SwingTwist { twist: if reach(order[1]) < PI { order[2] } else { order[0] } },
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::bodies::Bodies;
    use crate::{BodyDef, JointDef, Shape};

    #[test]
    fn the_layouts_with_kernels_of_their_own_are_those_of_real_joints() {
        let mut bodies = Bodies::default();
        let [a, b] = [(); 2]
            .map(|()| bodies.insert(BodyDef::dynamic(Shape::sphere(1.0).unwrap(), 1.0).build().unwrap()));
        let at = Vec3::ZERO;
        let axis = Vec3::Y;
        let defs = [
            JointDef::pin(a, b, at),
            JointDef::cone_twist(a, b, at, axis, 1.0, 1.0),
            JointDef::hinge(a, b, at, axis),
        ];
        let mut joints = defs.map(|def| def.build(&bodies, |_, _| unreachable!()).unwrap());
        joints[2].axes[TWIST] = AxisSettings::within(0.0, 2.0);
        assert_eq!(
            joints.map(|joint| JointLayout::of(&joint, None)),
            [JointLayout::PIN, JointLayout::CONE, JointLayout::HINGE]
        );
    }
}
