//! Joints as they are stored.
//!
//! A joint constrains a frame on one body to a frame on another. Six coordinates give their relative pose, and each
//! kind of joint is a choice of which are locked, limited, driven or free.

pub(crate) mod check;
mod coupling;
mod def;
mod drive;
mod frame;
mod layout;
mod readout;
mod release;
mod servo_load;
mod store;
mod target;
mod target_drive;
mod target_fit;

use std::f32::consts::TAU;
use std::f64::consts::TAU as TAU_64;

use glam::{DVec3, Quat, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use coupling::{Coupled, Coupling};
pub use def::JointDef;
pub(crate) use drive::{JointDrive, OrientationDrive};
pub use drive::{Motor, Servo, Spring};
pub use frame::{JointFrame, OvalCone};
pub(crate) use layout::{AngularMode, JointLayout, LinearMode, MAX_ROWS, SLOTS, Slots};
pub(crate) use release::Release;
pub(crate) use servo_load::ServoLoad;
pub(crate) use store::Joints;
pub use target::Target;
pub(crate) use target::TargetDrive;

pub(crate) use crate::base::kinds::JointKind;
use crate::base::math::Pose;
use crate::base::portable::MinMax;
use crate::bodies::{Bodies, Body};

/// Names a joint of one [`World`](crate::World). Once the joint is removed, its id is refused.
///
/// Ids sort in the order in which the joints were added. See [Ids](crate#ids).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct JointId {
    pub(crate) serial: u64,
    pub(crate) index: u32,
}

/// A joint has broken, from [`World::take_joint_breaks`](crate::World::take_joint_breaks).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointBreak {
    /// The joint, which may have been removed since.
    pub joint: JointId,
    /// Its user data.
    pub user_data: u64,
    /// Its anchor on the second body at the end of that step, in the world (m).
    pub point: DVec3,
    /// The mean force that it applied to the second body in that step (N).
    pub force: Vec3,
    /// Likewise the torque (N·m).
    pub torque: Vec3,
}

/// One of the six degrees of freedom of a 6DOF joint, in the axes of its first body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum JointAxis {
    /// Along X (m).
    X,
    /// Along Y (m).
    Y,
    /// Along Z (m).
    Z,
    /// About X (rad).
    RotationX,
    /// About Y (rad).
    RotationY,
    /// About Z (rad).
    RotationZ,
}

/// The slot of a hinge's angle, and of a cone's twist.
pub(crate) const TWIST: usize = JointAxis::RotationX as usize;
/// The slot of a cone's swing.
pub(crate) const SWING: usize = JointAxis::RotationY as usize;

#[derive(Clone, Debug)]
#[repr(C, align(128))] // The fields that every step reads come first.
pub(crate) struct Joint {
    /// From each centre of mass to its anchor, in the body's axes. The first `w` is [`Self::extent`]. The second is
    /// the J M⁻¹ Jᵀ below which a linear row counts as blocked by axis locks (1/kg).
    pub local_anchors: [Vec4; 2],
    /// The mean force (N) and the torque about the anchor (N·m) that it applied to B in the last step.
    pub load: [Vec3; 2],
    /// The magnitude of that force in the step before, if it was solved directly (N).
    pub previous_force: f32,
    /// The bounding radius of the smaller dynamic body, extended to include its anchor (m).
    pub size: f32,
    pub rows: [RowState; SLOTS],
    /// The whole turns of each angle, which its row's position leaves out.
    pub turns: [i32; 3],
    pub ends: [JointEnd; 2],
    pub axes: [AxisSettings; 6],

    pub layout: JointLayout,
    /// Its link in the constraint graph, or `None` while it is inactive.
    pub link: Option<u32>,
    pub kind: JointKind,
    /// The length of a distance joint that has been given no limits (m).
    pub length: Option<f32>,
    pub orientation_drive: Option<OrientationDrive>,
    /// What its servos move, as of this step.
    pub servo_load: ServoLoad,
    /// Set for the internal joint that drives a body to its [`Target`].
    pub target_drive: Option<Box<TargetDrive>>,
    /// Set for a gear or a pulley.
    pub coupling: Option<Box<Coupling>>,
    pub coupled: Option<Box<Coupled>>,
    /// By slot. One that is off leaves its limits rigid.
    pub limit_springs: Option<Box<[Spring; 6]>>,
    /// The force (N) and the torque (N·m) that break it.
    pub break_limits: [f32; 2],
    pub broken: bool,
    /// Whether the direct solver left it with more error than a sub-step may see.
    pub is_open: bool,
    pub collide_connected: bool,
    pub user_data: u64,
    pub serial: u64,
}

const _: () = assert!(size_of::<Option<Joint>>() <= 768);

/// One of a joint's two attachments.
#[derive(Clone, Copy, Debug)]
pub(crate) struct JointEnd {
    /// `None` is the world.
    pub body: Option<u32>,
    /// From the body's centre of mass, in its axes.
    pub frame: Pose,
}

/// The limits and the drive of one coordinate. Equal limits lock it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct AxisSettings {
    pub low: f32,
    pub high: f32,
    pub drive: Option<JointDrive>,
}

impl AxisSettings {
    pub const LOCKED: Self = Self::within(0.0, 0.0);
    pub const FREE: Self = Self::within(f32::NEG_INFINITY, f32::INFINITY);

    pub const fn within(low: f32, high: f32) -> Self {
        Self { low, high, drive: None }
    }

    pub fn is_limited(&self) -> bool {
        self.low.is_finite() || self.high.is_finite()
    }
}

/// One coordinate as the last step left it.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[repr(C, align(16))]
pub(crate) struct RowState {
    /// Its force in the last sub-step, which warm-starts the next step (N or N·m).
    pub force: f32,
    /// The drive's part of that force.
    pub drive_force: f32,
    /// The coordinate without its whole turns or, for a locked row, its error.
    pub position: f32,
    /// The speed of a driven row.
    pub speed: f32,
}

impl RowState {
    pub fn forget_forces(&mut self) {
        *self = Self { position: self.position, ..Self::default() };
    }
}

impl JointEnd {
    #[inline]
    pub fn body<'a>(&self, bodies: &'a Bodies) -> Option<&'a Body> {
        self.body.map(|index| &bodies.all[index])
    }

    /// Its frame in the world.
    pub fn pose(&self, bodies: &Bodies) -> Pose {
        self.body(bodies).map_or(self.frame, |body| body.pose.then(&self.frame))
    }
}

impl Joint {
    /// How many leading bytes the solver prefetches, for a joint of this layout.
    pub fn solved_bytes(layout: &JointLayout) -> usize {
        if *layout == JointLayout::PIN {
            std::mem::offset_of!(Self, rows) + 3 * size_of::<RowState>()
        } else {
            std::mem::offset_of!(Self, layout)
        }
    }

    /// The largest lever arm plus bounding radius of its dynamic bodies, which its error limits scale with (m).
    #[inline]
    pub fn extent(&self) -> f32 {
        self.local_anchors[0].w
    }

    pub fn new(kind: JointKind, ends: [JointEnd; 2], axes: [AxisSettings; 6]) -> Self {
        Self {
            layout: JointLayout::default(),
            link: None,
            local_anchors: [Vec4::ZERO; 2],
            size: 0.0,
            ends,
            load: [Vec3::ZERO; 2],
            previous_force: 0.0,
            rows: Default::default(),
            turns: [0; 3],
            kind,
            axes,
            length: None,
            orientation_drive: None,
            servo_load: ServoLoad::default(),
            target_drive: None,
            coupling: None,
            coupled: None,
            limit_springs: None,
            break_limits: [f32::INFINITY; 2],
            broken: false,
            is_open: false,
            collide_connected: false,
            user_data: 0,
            serial: 0,
        }
    }

    pub fn bodies(&self) -> impl Iterator<Item = u32> + use<> {
        self.ends.map(|end| end.body).into_iter().flatten()
    }

    /// The two bodies that it keeps from colliding, if it does.
    pub fn non_colliding_pair(&self) -> Option<(u32, u32)> {
        let pair = self
            .coupling
            .as_ref()
            .map_or(self.ends[0].body.zip(self.ends[1].body), |coupling| coupling.wheels);
        pair.filter(|_| !self.collide_connected && !self.broken)
    }

    /// The settings of a coordinate, with the fixed length of a distance joint applied.
    #[inline]
    pub fn axis(&self, slot: usize) -> AxisSettings {
        let axis = self.axes[slot];
        match self.length {
            Some(length) if slot == 0 && axis.drive.is_none() => AxisSettings::within(length, length),
            _ => axis,
        }
    }

    /// The spring beyond a coordinate's limits.
    #[inline]
    pub fn limit_spring(&self, slot: usize) -> Spring {
        self.limit_springs.as_ref().and_then(|springs| springs.get(slot).copied()).unwrap_or_default()
    }

    /// The angle of the whole turns that a row's position leaves out (rad).
    #[inline]
    pub fn whole_turns_angle(&self, slot: usize) -> f64 {
        if (3..6).contains(&slot) { f64::from(self.turns[slot - 3]) * TAU_64 } else { 0.0 }
    }

    /// Stores a row. Whole turns of an angle move to [`Self::turns`], so that they cost no precision.
    #[inline]
    pub fn record(&mut self, slot: usize, mut row: RowState) {
        if (3..6).contains(&slot) && row.position.abs() > TAU {
            let turns = (row.position / TAU) as i32;
            self.turns[slot - 3] = self.turns[slot - 3].wrapping_add(turns);
            row.position -= turns as f32 * TAU;
        }
        self.rows[slot] = row;
    }

    /// Sets a row's position, including its whole turns.
    pub fn set_position(&mut self, slot: usize, position: f32) {
        if (3..6).contains(&slot) {
            self.turns[slot - 3] = 0;
        }
        // A locked row stores its error, and not its coordinate.
        let AxisSettings { low, high, .. } = self.axis(slot);
        self.record(
            slot,
            RowState { position: if low == high { 0.0 } else { position }, speed: 0.0, ..self.rows[slot] },
        );
    }

    /// Breaks it if the solver found it `broken`, or if restitution, which comes later, has raised its load too far.
    pub fn check_break_limits(&mut self, broken: bool) {
        self.broken |=
            broken || self.load.iter().zip(self.break_limits).any(|(load, limit)| load.length() > limit);
    }

    /// The force of its drives in the last step, with a torque counted over its extent (N).
    pub fn drive_load(&self) -> f32 {
        let arm = |slot: usize| if Slots::LINEAR.has(slot) { 1.0 } else { self.extent() };
        self.layout.driven.iter().map(|slot| self.rows[slot].drive_force.abs() / arm(slot)).sum()
    }

    pub fn forget_forces(&mut self) {
        self.rows.iter_mut().for_each(RowState::forget_forces);
    }

    /// After a teleport an angle's count of turns is unknown. This chooses the count that puts it within its limits.
    pub fn reset_turns(&mut self) {
        for slot in 3..6 {
            let AxisSettings { low, high, .. } = self.axes[slot];
            if high - low <= TAU {
                self.set_position(slot, 0.5 * (low + high));
            }
        }
    }

    /// For new frames: takes each angle to be within half a turn of 0, or of the middle of its limits.
    pub fn restart(&mut self, bodies: &Bodies) {
        self.forget_forces();
        (3..6).for_each(|slot| self.set_position(slot, 0.0));
        self.reset_turns();
        if self.layout.angular.counts_turns() {
            (3..6).for_each(|slot| self.set_position(slot, self.position(slot, bodies)));
        }
    }

    /// Keeps its anchor on `body` in place when the centre of mass moves by `change` in the body's space. Call
    /// [`Self::measure`] afterwards.
    pub fn recentre(&mut self, body: u32, change: Vec3) {
        let has_anchors = self.target_drive.is_none() && self.coupling.is_none();
        for end in self.ends.iter_mut().filter(|end| end.body == Some(body) && has_anchors) {
            end.frame.position -= change.as_dvec3();
        }
    }

    /// Updates the fields that depend on its dynamic bodies.
    pub fn measure(&mut self, bodies: &Bodies) {
        let mut size = f32::MAX;
        let mut extent = 0f32;
        let mut max_mass = 0f32;
        for (end, index) in self.ends.iter().filter_map(|end| Some((end, end.body?))) {
            let body = &bodies.all[index];
            if body.is_dynamic() {
                let arm = end.frame.position.length() as f32;
                size = size.fmin(body.bounding_radius.fmax(arm));
                extent = extent.fmax(body.bounding_radius + arm);
                max_mass = max_mass.fmax(body.mass);
            }
        }
        self.size = size;
        let [a, b] = self.ends.map(|end| end.frame.position.as_vec3());
        self.local_anchors = [a.extend(extent), b.extend(1e-4 / max_mass)];
    }
}

/// No translation and no rotation.
const IDENTITY_POSE: Pose = Pose { position: DVec3::ZERO, rotation: Quat::IDENTITY };
