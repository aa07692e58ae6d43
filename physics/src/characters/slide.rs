//! Collide and slide: on the ground, up steps, and in the air.

use glam::Vec3;

use super::Ground;
use super::controller::Controller;
use super::planes::{ClipPlanes, MAX_PLANES};
use crate::base::portable::MinMax;
use crate::base::tuning::{CHARACTER_SLOP, MAX_WALK_SEGMENTS};

/// Only rounding makes a motion hit the same plane twice. It is then pushed off by this fraction of its length.
const NUDGE_FRACTION: f32 = 1e-3;

/// What a slide along the ground hit.
#[derive(Default)]
struct GroundSlide {
    /// The walls, as limits on a horizontal motion.
    walls: ClipPlanes,
    /// Whether one of them might be a step.
    try_step_up: bool,
    /// Whether the ground fell away faster than the character may snap to it.
    overshot: bool,
}

impl Controller<'_, '_> {
    /// Moves by `delta`, sliding along whatever it hits.
    pub fn collide_and_slide(&mut self, delta: Vec3) {
        let mut planes = ClipPlanes::default();
        let mut remaining = 1.0;
        let mut motion = delta;
        for _ in 0..MAX_PLANES {
            let Some(hit) = self.move_until_hit(motion * remaining) else { return };
            remaining *= 1.0 - hit.fraction;
            motion = add_plane_and_clip(&mut planes, hit.normal, delta);
        }
    }

    /// Walks at a horizontal `velocity` for a `time`, and returns the ground at the end.
    pub fn move_on_ground(&mut self, velocity: Vec3, time: f32, snap_to_ground: bool) -> Option<Ground> {
        let start = self.position;
        let mut ground = self.character.walkable_ground();
        // One long segment could span two stairs, whose total height would be over the step height.
        let max_length = 0.5 * self.shape.nominal.radius();
        let segments = (velocity.length() * time / max_length).ceil().clamp(1.0, MAX_WALK_SEGMENTS);
        for _ in 0..segments as u32 {
            if let Some(floor) = ground.filter(|ground| !ground.steep) {
                ground = self.walk_segment(velocity, time / segments, floor.walk_normal, snap_to_ground);
            } else {
                self.collide_and_slide(velocity * (time / segments));
            }
        }
        let actual_velocity = self.up.horizontal(self.position - start) / time;
        let normal = ground.filter(|ground| !ground.steep).map_or(self.up.0, |ground| ground.normal);
        self.character.velocity = self.up.onto_plane(actual_velocity, normal);
        ground
    }

    /// Slides along the ground, and tries to step up if that is blocked. Returns the ground at the end.
    fn walk_segment(
        &mut self,
        velocity: Vec3,
        time: f32,
        floor_normal: Vec3,
        snap_to_ground: bool,
    ) -> Option<Ground> {
        let start = self.position;
        let hits_before_slide = self.hits.len();
        let delta = velocity * time;
        let floor_snap = self.character.settings.floor_snap;
        let slide = self.slide_on_ground(delta, floor_normal, floor_snap * time / self.dt);
        if slide.try_step_up && self.character.settings.step_height > 0.0 {
            let slide_end = std::mem::replace(&mut self.position, start);
            let hits_after_slide = self.hits.len();
            if let Some((ground, raised_slide)) = self.step_up(delta, (slide_end - start).dot(delta)) {
                self.hits.drain(hits_before_slide..hits_after_slide);
                self.clip_external_velocity(&raised_slide.walls);
                return Some(ground);
            }
            self.position = slide_end;
            self.hits.truncate(hits_after_slide);
        }
        self.clip_external_velocity(&slide.walls);
        self.find_ground(if snap_to_ground && !slide.overshot { floor_snap } else { 0.0 })
    }

    fn clip_external_velocity(&mut self, planes: &ClipPlanes) {
        if !planes.is_empty() {
            self.character.external_velocity =
                planes.clip(self.character.external_velocity).unwrap_or_default();
        }
    }

    /// Keeps the horizontal speed up and down walkable slopes, and treats every other surface as a wall. It goes
    /// straight on from a slope that would take it down by more than `max_descent` (m).
    fn slide_on_ground(&mut self, delta: Vec3, mut floor_normal: Vec3, max_descent: f32) -> GroundSlide {
        let mut slide = GroundSlide::default();
        let mut remaining = 1.0;
        let mut motion = delta;
        let mut lift = 0.0;
        for _ in 0..MAX_PLANES {
            if -self.up.height(self.up.onto_plane(motion, floor_normal)) > max_descent + CHARACTER_SLOP {
                floor_normal = self.up.0;
                slide.overshot = true;
            }
            let along_floor = self.up.onto_plane(motion, floor_normal) + self.up.0 * lift;
            let Some(hit) = self.move_until_hit(along_floor * remaining) else { break };
            self.record_hit((hit.body, hit.part), hit.normal);
            remaining *= 1.0 - hit.fraction;
            if self.is_walkable(hit.normal) {
                if hit.normal.dot(floor_normal) > 1.0 - 1e-6 {
                    lift += NUDGE_FRACTION * delta.length();
                }
                floor_normal = hit.normal;
            } else {
                // The horizontal normal of the line where the plane cuts the floor. A ceiling that is parallel to
                // the floor has none, and stops the motion.
                let wall = self
                    .up
                    .horizontal(
                        hit.normal
                            - floor_normal * (self.up.height(hit.normal) / self.up.height(floor_normal)),
                    )
                    .normalize_or(-motion.normalize_or_zero());
                motion = add_plane_and_clip(&mut slide.walls, wall, delta);
                lift = 0.0;
                slide.try_step_up |= self.up.height(hit.normal) > -0.5 && self.may_step_on(hit.body);
            }
        }
        slide
    }

    /// Casts up, forward and down. It succeeds if the displacement's dot product with `delta` beats `min_progress`,
    /// and it ends on walkable ground within the step height.
    fn step_up(&mut self, delta: Vec3, min_progress: f32) -> Option<(Ground, GroundSlide)> {
        let start = self.position;
        let start_height = self.ground_height;
        let step_height = self.character.settings.step_height;
        self.move_until_hit(self.up.0 * (step_height + 4.0 * CHARACTER_SLOP));
        let rise = self.up.height(self.position) - self.up.height(start);
        let slide = self.slide_on_ground(delta, self.up.0, f32::INFINITY);
        let got_further = (self.position - start).dot(delta) > min_progress + 0.01 * delta.length_squared();
        let depth = rise + CHARACTER_SLOP + self.character.settings.floor_snap;
        // With a tight tolerance, so that it lands on the ground itself and not on a steep slope just above it.
        if got_further
            && let Some(ground) = self.find_ground_within(depth, 2.0 * CHARACTER_SLOP)
            && !ground.steep
            && self.ground_height <= start_height + step_height + 4.0 * CHARACTER_SLOP
        {
            return Some((ground, slide));
        }
        self.ground_height = start_height;
        None
    }

    /// Moves through the air, and walks for the rest of the step if it lands. Returns the ground at the end.
    pub fn move_in_air(&mut self, mut velocity: Vec3, snap_to_ground: bool) -> Option<Ground> {
        let mut motion_planes = ClipPlanes::default();
        let mut velocity_planes = ClipPlanes::default();
        let mut time_left = self.dt;
        let mut clipped_velocity = velocity;
        let mut desired_velocity = self.character.desired_velocity;
        for _ in 0..MAX_PLANES {
            let Some(hit) = self.move_until_hit(clipped_velocity * time_left) else { break };
            self.record_hit((hit.body, hit.part), hit.normal);
            time_left *= 1.0 - hit.fraction;
            if self.up.height(hit.normal) > 0.0
                && let Some(ground) = self.find_ground(0.0)
                && self.lands_on(&ground)
            {
                return self.land(ground, self.up.horizontal(velocity), time_left, snap_to_ground);
            }
            if self.up.height(hit.normal) > 0.0 && !self.is_walkable(hit.normal) {
                // The desired velocity must not slide it up a slope that is too steep to stand on.
                let outward = self.up.horizontal(hit.normal).normalize_or_zero();
                let into_slope = outward * outward.dot(desired_velocity).fmin(0.0);
                desired_velocity -= into_slope;
                velocity -= into_slope;
            }
            clipped_velocity = add_plane_and_clip(&mut motion_planes, hit.normal, velocity);
            // A moving wall, as in a vehicle, removes only the velocity relative to it.
            velocity_planes.add(hit.normal, self.platform_velocity(hit.body).dot(hit.normal));
        }

        self.clip_external_velocity(&velocity_planes);
        self.character.velocity =
            velocity_planes.clip(desired_velocity + self.character.external_velocity).unwrap_or_default();
        let ground = self.find_ground(0.0)?;
        if self.lands_on(&ground) {
            self.character.velocity = self.up.horizontal(self.character.velocity - ground.velocity);
        }
        (ground.steep || self.lands_on(&ground)).then_some(ground)
    }

    /// Whether the ground is walkable, and the character is not rising away from it.
    fn lands_on(&self, ground: &Ground) -> bool {
        let upward_speed = self.up.height(self.character.desired_velocity)
            + self.up.height(self.character.external_velocity);
        !ground.steep && upward_speed <= self.up.height(ground.velocity) + 1e-3
    }

    fn land(&mut self, ground: Ground, velocity: Vec3, time: f32, snap_to_ground: bool) -> Option<Ground> {
        self.character.velocity = velocity - self.up.horizontal(ground.velocity);
        // Walking needs the external velocity relative to the ground. The fall ends even if it walks off an edge.
        self.character.external_velocity =
            self.up.horizontal(self.character.external_velocity - ground.velocity);
        let final_ground = self.walk_segment(velocity, time, ground.walk_normal, snap_to_ground);
        self.character.external_velocity += ground.velocity;
        final_ground
    }
}

/// Adds a plane through the origin, and clips `desired` against all the planes.
fn add_plane_and_clip(planes: &mut ClipPlanes, normal: Vec3, desired: Vec3) -> Vec3 {
    let is_duplicate = planes.add(normal, 0.0);
    let motion = planes.clip(desired).unwrap_or_default();
    if is_duplicate { motion + normal * (NUDGE_FRACTION * motion.length()) } else { motion }
}
