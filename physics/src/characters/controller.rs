//! The character controller: one character's move through one step.

use glam::{DVec3, Mat3, Vec3};
use smallvec::SmallVec;

use super::obstacles::{ObstacleHit, Obstacles};
use super::{Character, Ground, SweptShape, Up};
use crate::base::limits::{MAX_COORDINATE, MAX_SPEED};
use crate::base::math::{clamp_length, flush_to_zero};
use crate::base::portable::MinMax;
use crate::base::step::StepContext;
use crate::base::tuning::GROUND_DRAG;
use crate::bodies::Rider;
use crate::contacts::ContactInfo;
use crate::stores::Stores;

/// The effects of a move on the rest of the world. They are applied once every character has moved.
#[derive(Clone, Debug, Default)]
pub(crate) struct MoveResult {
    pub translation: Vec3,
    /// The bodies that the character touches. Each normal points at the character.
    pub contacts: SmallVec<[(u32, ContactInfo); 2]>,
    pub forces: SmallVec<[BodyForce; 1]>,
    /// The dynamic bodies that carry its weight: one, unless they are much smaller than a foot.
    pub carriers: SmallVec<[(u32, Rider); 1]>,
    /// The dynamic bodies under its feet, which its kinematic body would crush.
    pub underfoot: SmallVec<[u32; 2]>,
    /// Whether it walked or was airborne, and so wakes the bodies that it applies forces to.
    pub wakes_bodies: bool,
    /// The ground that it has jumped from since the last step. That still carries it through the next.
    pub jumped_from: Option<Ground>,
}

/// A force on a dynamic body (N), with its torque about the centre of mass (N·m).
#[derive(Clone, Copy, Debug)]
pub(crate) struct BodyForce {
    pub body: u32,
    pub force: Vec3,
    pub torque: Vec3,
}

/// A collision during the move, kept for pushing bodies and for contact events.
#[derive(Clone, Copy)]
pub(super) struct RecordedHit {
    pub body: u32,
    /// Its number.
    pub part: u32,
    /// From the body to the character.
    pub normal: Vec3,
    /// Where the character's feet were.
    pub position: Vec3,
}

/// The working state of a move. Positions are relative to the feet at the start of the step, in world axes.
pub(super) struct Controller<'a, 'c> {
    pub character: &'c mut Character,
    pub obstacles: Obstacles<'a>,
    pub shape: SweptShape,
    pub rotation: Mat3,
    pub up: Up,
    /// Of the feet.
    pub position: Vec3,
    /// The height of the surface that the character last stood on.
    pub ground_height: f32,
    pub cos_max_slope: f32,
    pub hits: SmallVec<[RecordedHit; 4]>,
    pub dt: f32,
}

impl<'a, 'c> Controller<'a, 'c> {
    pub fn new(stores: &'a Stores, step: &'a StepContext<'a>, character: &'c mut Character) -> Self {
        Self {
            obstacles: Obstacles::new(stores, step, character),
            shape: character.swept_shape.clone(),
            rotation: Mat3::from_quat(stores.bodies.all[character.body].pose.rotation),
            up: character.up,
            position: Vec3::ZERO,
            ground_height: character.ground_height,
            // Slightly less, so that a slope of exactly that angle is walkable in spite of rounding.
            cos_max_slope: (libm::cosf(character.settings.max_slope) - 1e-4).fmax(1e-2),
            hits: SmallVec::new(),
            dt: step.dt,
            character,
        }
    }

    pub fn run(mut self) {
        self.character.is_placed = false;
        let initial_velocity = self.character.velocity;
        let MoveResult { jumped_from, .. } = std::mem::take(&mut self.character.move_result);
        let support = self.character.walkable_ground().or(jumped_from);
        let platform = support.and_then(|ground| self.ground_body(&ground));
        if jumped_from.is_some() || self.character.is_grounded() && platform.is_none() {
            self.character.leave_ground();
        }
        self.predict_query_aabb();
        self.apply_pending_resize();
        let is_escaping = self.recover();
        let belt_velocity = platform
            .zip(support)
            .map_or(Vec3::ZERO, |(index, ground)| self.belt_velocity(index, ground.normal));
        let platform_velocity = self.follow_moving_bodies(platform, belt_velocity);
        if is_escaping {
            self.character.ground = None;
            self.character.external_velocity = Vec3::ZERO;
            self.character.velocity = Vec3::ZERO;
            self.ground_height = self.up.height(self.position);
        } else {
            self.travel(platform_velocity);
        }
        self.apply_weight(self.character.carrier);
        self.character.carrier = self.character.move_result.carriers.first().map(|carrier| carrier.0);
        self.record_contacts(initial_velocity);
        self.record_crushers();
        self.finish();
    }

    /// Walks or falls, and pushes the bodies in its way. Its platform has carried it already, at `platform_velocity`.
    fn travel(&mut self, platform_velocity: Vec3) {
        let velocity = self.integrate_velocity();
        let snap_to_ground = self.up.height(self.velocity_change()) < 0.0;
        self.character.move_result.wakes_bodies =
            !self.character.is_grounded() || self.up.horizontal(velocity) != Vec3::ZERO;
        let ground = if self.character.is_grounded() {
            self.move_on_ground(self.up.horizontal(velocity), self.dt, snap_to_ground)
        } else {
            // On take-off the velocity includes the platform's, whose motion has been applied already.
            self.move_in_air(velocity - platform_velocity, snap_to_ground)
        };
        self.set_ground(ground);
        self.push_bodies(velocity);
    }

    /// Estimates the AABB of the whole move, so that one broad-phase query usually serves all its casts.
    fn predict_query_aabb(&mut self) {
        let Character { settings, velocity, desired_velocity, external_velocity, .. } = &*self.character;
        let speed = velocity.abs().max((desired_velocity + external_velocity).abs()).max_element();
        let distance = self.dt * speed;
        let snap = if self.character.ground.is_some() { settings.floor_snap } else { 0.0 };
        let aabb = self.shape.at(self.position, self.rotation).aabb();
        self.obstacles.query_aabb =
            aabb.loosened(2.0 * distance + 1.5 * self.padding()).swept(-self.up.0 * snap);
    }

    /// Applies impulses, forces and gravity, and leaves the ground if they lift the character. Returns its mean
    /// velocity over the step.
    fn integrate_velocity(&mut self) -> Vec3 {
        let change = self.velocity_change();
        let dt = self.dt;
        let character = &mut *self.character;
        let acceleration = character.settings.acceleration();
        let from_impulse = std::mem::take(&mut character.pending_impulse) / character.settings.mass;
        character.external_velocity = clamp_length(character.external_velocity + from_impulse, MAX_SPEED);
        let mut mean = character.external_velocity + 0.5 * change;
        if character.is_grounded() && self.up.height(character.desired_velocity) + self.up.height(mean) <= 0.0
        {
            // The exact solution for a constant force against linear drag, so it does not depend on the step rate.
            let terminal = clamp_length(self.up.horizontal(acceleration) / GROUND_DRAG, MAX_SPEED);
            let decay = libm::expf(-GROUND_DRAG * dt);
            let excess = self.up.horizontal(character.external_velocity) - terminal;
            mean = terminal + excess * ((1.0 - decay) / (GROUND_DRAG * dt));
            // An excess under 1 mm/s is dropped, so that the character comes to rest.
            character.external_velocity =
                terminal + if excess.length() > 1e-3 { excess * decay } else { Vec3::ZERO };
        } else {
            mean += character.ground_velocity();
            character.leave_ground();
            character.external_velocity = clamp_length(character.external_velocity + change, MAX_SPEED);
        }
        clamp_length(character.desired_velocity + mean, MAX_SPEED)
    }

    /// The velocity that forces and gravity add in this step.
    pub fn velocity_change(&self) -> Vec3 {
        let settings = &self.character.settings;
        let gravity = self.obstacles.step.gravity;
        let gravity = if self.character.has_own_up { self.up.0 * -gravity.length() } else { gravity };
        let acceleration = settings.acceleration() + gravity * settings.gravity_scale;
        clamp_length(acceleration * self.dt, MAX_SPEED)
    }

    /// Sets the ground at the end of the move, and converts the velocities to or from its frame.
    fn set_ground(&mut self, ground: Option<Ground>) {
        let character = &mut *self.character;
        let old = character.walkable_ground();
        let new = ground.filter(|ground| !ground.steep);
        match (old, new) {
            (Some(_), None) => character.leave_ground(),
            (None, Some(new)) => {
                character.external_velocity = self.up.horizontal(character.external_velocity - new.velocity);
            }
            _ => (),
        }
        character.velocity += new.or(old).map_or(Vec3::ZERO, |ground| ground.velocity);
        character.ground = ground;
    }

    /// Stores the result. A character that nears the limit of the coordinates, or whose velocity is not finite, stops.
    fn finish(self) {
        let character = self.character;
        let world_position = self.obstacles.origin + self.position.as_dvec3();
        let in_range = world_position.abs().cmple(DVec3::splat(MAX_COORDINATE - 1e5)).all();
        if in_range && (character.external_velocity + character.velocity).is_finite() {
            character.move_result.translation = flush_to_zero(self.position);
            character.ground_height = self.ground_height - self.up.height(self.position);
        } else {
            character.external_velocity = Vec3::ZERO;
            character.velocity = Vec3::ZERO;
        }
        character.swept_shape = self.shape;
    }

    /// Casts the shape from its present position.
    pub fn cast(&mut self, delta: Vec3) -> Option<ObstacleHit> {
        self.obstacles.cast(&self.shape.at(self.position, self.rotation), delta)
    }

    pub fn move_until_hit(&mut self, delta: Vec3) -> Option<ObstacleHit> {
        let hit = if delta == Vec3::ZERO { None } else { self.cast(delta) };
        self.position += delta * hit.map_or(1.0, |hit| hit.fraction);
        hit
    }

    pub fn record_hit(&mut self, (body, part): (u32, u32), normal: Vec3) {
        self.hits.push(RecordedHit { body, part, normal, position: self.position });
    }

    pub fn is_walkable(&self, normal: Vec3) -> bool {
        self.up.height(normal) >= self.cos_max_slope
    }

    pub fn padding(&self) -> f32 {
        self.character.settings.effective_padding()
    }
}
