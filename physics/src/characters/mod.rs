//! Kinematic character controllers: upright shapes that move by collide and slide.
//!
//! Each character has a kinematic body, through which queries, sensors and other bodies see it. Before the solve, all
//! moves are computed in parallel from the state at the start of the step. [`controller::Controller::run`] has the
//! order of a move's stages.

mod cast;
mod controller;
mod crushing;
mod depenetration;
mod escape;
mod ground;
mod moving_bodies;
mod obstacles;
mod planes;
mod pushing;
mod resize;
mod settings;
mod shape;
mod slide;
mod store;
mod touches;
mod up;

use glam::Vec3;

pub(crate) use crushing::Crushers;
pub use ground::Ground;
pub(crate) use resize::shape_fits;
pub use settings::CharacterSettings;
pub use shape::CharacterShape;
pub(crate) use shape::SweptShape;
pub(crate) use store::{CharacterScratch, Characters};
pub(crate) use touches::touched_points;
pub(crate) use up::Up;

use crate::base::limits::MAX_SPEED;

#[derive(Clone, Debug)]
pub(crate) struct Character {
    pub body: u32,
    pub settings: CharacterSettings,
    pub up: Up,
    /// Whether the program has set that. Its gravity then acts against it.
    pub has_own_up: bool,
    /// Whether no step has run since the program put its feet where they are.
    pub is_placed: bool,
    /// The shape that was requested.
    pub shape: CharacterShape,
    /// The shape that it moves with: the requested one or, while that does not fit, the previous one.
    pub swept_shape: SweptShape,
    /// Whether the swept shape has yet to become the requested one.
    pub resize_pending: bool,
    /// Whether it is a box whose heading has changed since the last step.
    pub box_rotated: bool,
    /// The walking velocity that the program set.
    pub desired_velocity: Vec3,
    /// The velocity from impulses, forces and gravity. While it is grounded, this is relative to the ground.
    pub external_velocity: Vec3,
    /// Applied in the next step (N·s).
    pub pending_impulse: Vec3,
    /// The total velocity after the last step, or as it was set since.
    pub velocity: Vec3,
    pub ground: Option<Ground>,
    /// The height above its feet of the surface that it last stood on. Steps are measured from this (m).
    pub ground_height: f32,
    /// The upward velocity of its mass, if that rested on a dynamic body in the last step (m/s).
    pub riding_velocity: Option<f32>,
    /// The first of the dynamic bodies that carried its weight in the last step.
    pub carrier: Option<u32>,
    /// The dynamic bodies that it pushed in the last step.
    pub pushed: smallvec::SmallVec<[u32; 2]>,
    /// The direction in which it is leaving the obstacles that it was wedged in.
    pub escape: Option<Vec3>,
    pub crushers: Crushers,
    pub move_result: controller::MoveResult,
}

impl Character {
    pub fn new(body: u32, shape: CharacterShape) -> Self {
        let settings = CharacterSettings::default();
        Self {
            body,
            settings,
            up: Up(Vec3::Y),
            has_own_up: false,
            is_placed: true,
            shape,
            swept_shape: SweptShape::new(shape, settings.effective_padding()),
            resize_pending: false,
            box_rotated: false,
            desired_velocity: Vec3::ZERO,
            external_velocity: Vec3::ZERO,
            pending_impulse: Vec3::ZERO,
            velocity: Vec3::ZERO,
            ground: None,
            ground_height: 0.0,
            riding_velocity: None,
            carrier: None,
            pushed: Default::default(),
            escape: None,
            crushers: Default::default(),
            move_result: Default::default(),
        }
    }

    pub fn walkable_ground(&self) -> Option<Ground> {
        self.ground.filter(|ground| !ground.steep)
    }

    pub fn is_grounded(&self) -> bool {
        self.walkable_ground().is_some()
    }

    /// Zero unless it is grounded.
    fn ground_velocity(&self) -> Vec3 {
        self.walkable_ground().map_or(Vec3::ZERO, |ground| ground.velocity)
    }

    /// Makes it airborne. It inherits the velocity of the ground.
    fn leave_ground(&mut self) {
        self.external_velocity += self.ground_velocity();
        self.ground = None;
    }

    /// Forgets its ground and what it was wedged in, as after a teleport.
    pub fn lift_off(&mut self) {
        self.external_velocity *= if self.is_grounded() { Vec3::ZERO } else { Vec3::ONE };
        self.ground = None;
        self.move_result.jumped_from = None;
        self.ground_height = 0.0;
        self.escape = None;
        self.crushers.clear();
    }

    pub fn jump(&mut self, speed: f32) {
        if let Some(ground) = self.walkable_ground()
            && speed > 0.0
        {
            let up = self.up;
            self.external_velocity = up.with_height(self.external_velocity, speed);
            self.velocity = up.with_height(
                self.velocity,
                up.height(ground.velocity) + speed + up.height(self.desired_velocity),
            );
            self.move_result.jumped_from = Some(ground);
            self.leave_ground();
        }
    }

    /// Changes only the components that differ from the present velocity. Otherwise, writing back a velocity that a
    /// wall has clipped would cancel the desired velocity.
    pub fn set_velocity(&mut self, velocity: Vec3) {
        let base = self.desired_velocity + self.ground_velocity();
        let (up, before) = (self.up, std::mem::replace(&mut self.velocity, velocity));
        let changed = velocity.cmpne(before);
        self.external_velocity =
            Vec3::select(changed, velocity - base, self.external_velocity).clamp_length_max(MAX_SPEED);
        // The height of a vector along a tilted axis has a rounding error.
        let noise = if up.0 == Vec3::Y { 0.0 } else { 1e-5 * velocity.length() };
        let rises_from = |ground: Ground| up.height(velocity - ground.velocity) > noise;
        if up.height(velocity - before).abs() > noise && self.walkable_ground().is_some_and(rises_from) {
            self.move_result.jumped_from = self.ground;
            self.leave_ground();
        }
    }
}
