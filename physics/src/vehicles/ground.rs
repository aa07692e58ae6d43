//! Finding the ground under each wheel.
//!
//! A wheel is cast where it will be at the end of the step, and the plane that it finds there holds for the whole step. Traced back to the
//! start, that plane misses the wheel by a *lag*, which the solver makes up evenly. So the suspension follows the chord of the ground, and
//! a kerb lifts a wheel by its height at any speed and step rate.

use glam::{Mat3A, Vec2, Vec3, Vec3A};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::base::portable::{Direction, MinMax, Rotation};
use crate::base::tuning::STANDARD_GRAVITY;

use super::cast::{MIN_COSINE, WheelCast, WheelHit};
use super::reach::{Obstacle, Reach};
use super::{Vehicle, Wheel};
use crate::base::aabb::Aabb;
use crate::base::math::Pose;
use crate::base::simd::prefetch;
use crate::base::step::StepContext;
use crate::bodies::{Bodies, Body, Combine, ShapePair};
use crate::constraint_graph::ConstraintGraph;
use crate::contacts::{BroadPhase, Contacts};

/// A loose body takes at most this many times its own weight from a wheel, which soft contacts can bear. What it lies on takes the rest.
const MAX_LOOSE_LOAD: f32 = 16.0;

/// One that is smaller than a wheel, and has under this fraction of the mass that the wheel carries, would be crushed. It is ignored.
const LITTER_FRACTION: f32 = 0.003;

/// How many loose bodies may lie on each other.
const MAX_LOOSE_LAYERS: u32 = 4;

/// A body lies on another if the cosine between their normal and the wheel's strut is above this.
const MIN_BEARING: f32 = 0.3;

/// What a vehicle's wheels read of the world.
#[derive(Clone, Copy)]
pub(super) struct Surroundings<'a> {
    pub bodies: &'a Bodies,
    pub broad_phase: &'a BroadPhase,
    pub contacts: &'a Contacts,
    pub graph: &'a ConstraintGraph,
}

/// The ground that a wheel is on, or may reach in this step.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct WheelGround {
    /// In the world.
    pub normal: Vec3A,
    /// Under the middle of the tread, from the ground's centre of mass in its axes.
    pub point: Vec3A,
    /// Of a conveyor, in the world (m/s).
    pub surface_velocity: Vec3A,
    pub body: u32,
    /// Its number.
    pub part: u32,
    /// Between the normal and the strut.
    pub cosine: f32,
    /// The compression that the plane would give, less the present one (m), and the rate at which that is made up (m/s).
    pub lag: f32,
    pub drift: f32,
    /// Along the wheel and across it.
    pub friction: Vec2,
    pub rolling_resistance: f32,
    /// If the body is loose, the one that bears the wheel through it, and the most force that it takes itself (N).
    pub support: Option<u32>,
    pub max_loose_force: f32,
}

impl WheelGround {
    /// The body that takes the wheel's weight.
    #[inline]
    pub fn bearer(&self) -> u32 {
        self.support.unwrap_or(self.body)
    }
}

impl Vehicle {
    /// Sets each wheel's ground for a step.
    pub(super) fn find_ground(&mut self, world: Surroundings, step: &StepContext) {
        let leading_grip = self.leading_grip(&world.bodies.all[self.chassis], step.gravity);
        let Self { wheels, tuning, settings, .. } = self;
        let (body, dt) = (&world.bodies.all[self.chassis], step.dt);
        let end = at_end(body, dt);
        let (axes, center) = (Mat3A::from_quat(end.rotation), Vec3A::from(body.local_center()));
        // The prediction leaves out what gravity and the springs do within the step.
        let lowest = -tuning.droop - 2.0 * step.gravity.length() * dt * dt;

        // Ground that the wheels would pass right through lies between their two poses.
        let region = around(wheels, center, [lowest, tuning.travel], &end).swept(-body.velocity * dt);
        let mut obstacles = SmallVec::<[Obstacle; 3]>::new();
        for index in
            world.broad_phase.query(&region).filter(|&index| index != self.chassis && !wheels.is_empty())
        {
            let other = &world.bodies.all[index];
            if !other.sensor && other.character.is_none() && world.bodies.passes_filter(self.chassis, index) {
                let pose = at_end(other, dt);
                let local = end.relative_to(&Pose { position: pose.point(other.shape_offset), ..pose });
                let (shape, base) = (ShapePair::solids([other, body]).shapes[0], local.position.as_vec3a());
                let remainder = (local.position - base.as_dvec3()).as_vec3a();
                let arm = (end.position - pose.position).as_vec3();
                obstacles.push(Obstacle {
                    index,
                    body: other,
                    shape,
                    pose,
                    axes: Mat3A::from_quat(local.rotation),
                    base,
                    remainder,
                    moved: axes.mul_transpose_vec3a(Vec3A::from(body.velocity - other.velocity_at(arm))) * dt,
                    turned: axes
                        .mul_transpose_vec3a(Vec3A::from(body.angular_velocity - other.angular_velocity))
                        * dt,
                });
            }
        }
        // The order of the broad phase must not decide a tie.
        obstacles.sort_unstable_by_key(|obstacle| obstacle.index);

        let is_leading = |wheel: &Wheel| (wheel.def.position.z - center.z) * self.speed > 0.0;

        let (mut speeds, mut count) = (0.0, 0.0);
        for wheel in wheels {
            let (rest, steered) = (Vec3A::from(wheel.def.position) - center, wheel.steered_axes());
            let (radius, travel) = (wheel.def.radius, tuning.travel);
            let (in_world, half_width) = (axes * steered, 0.5 * wheel.def.width);
            let last =
                wheel.ground.as_ref().map_or(Vec3A::Y, |ground| in_world.mul_transpose_vec3a(ground.normal));
            let guess = (Vec3A::Y * wheel.compression - last * radius).with_x(half_width.copysign(-last.x));
            let mut cast = WheelCast { radius, half_width, top: travel, height: lowest, guess };
            let reach =
                Reach { obstacles: &obstacles, rest, axes: steered, radius, hub: wheel.compression, travel };
            let mut best = None;
            let is_litter = |body: &Body| {
                body.is_dynamic()
                    && body.mass < LITTER_FRACTION * wheel.tuning.sprung_mass
                    && body.bounding_radius < wheel.def.radius
                    && !body.jointed
            };
            // If its edge is on what it cannot reach, the middle of the tread decides.
            for is_middle in [false, true] {
                let mut is_refused = false;
                for obstacle in obstacles.iter().filter(|obstacle| !is_litter(obstacle.body)) {
                    let (origin, moved) =
                        ((obstacle.base, obstacle.remainder + obstacle.axes * rest), reach.moved(obstacle));
                    let accepts = |hit: &WheelHit| {
                        let is_solid = obstacle.body.surface.is_none()
                            || obstacle.body.is_solid_towards((in_world * hit.normal).into());
                        let is_reached = is_solid && reach.allows(hit, obstacle, moved, is_middle);
                        is_refused |= is_solid && !is_reached;
                        is_reached
                    };
                    cast.top = travel + moved.length();
                    let hit =
                        cast.against(obstacle.shape.geometry(), &(obstacle.axes * steered), origin, accepts);
                    best = hit.map(|hit| (hit, obstacle)).or(best);
                }
                if !is_refused {
                    break;
                }
                cast.half_width = 0.0;
            }
            let Some(((WheelHit { normal, .. }, part), obstacle)) = best else {
                (wheel.ground, wheel.force) = (None, Vec3A::ZERO);
                wheel.compression = -tuning.droop;
                continue;
            };
            let Obstacle { index, body: other, .. } = *obstacle;
            let (cosine, radial) = (normal.y.fmax(MIN_COSINE), normal.with_x(0.0).normalize_or(Vec3A::Y));
            let arm = axes * rest + in_world * (Vec3A::Y * cast.height - radial * wheel.def.radius);
            let other_arm = arm + (end.position - obstacle.pose.position).as_vec3a();
            let surface_velocity = Vec3A::from(other.surface_velocity());
            let velocity = Vec3A::from(body.velocity_at(arm.into()) - other.velocity_at(other_arm.into()))
                - surface_velocity;
            let normal = in_world * normal;
            let at_start = cast.height + normal.dot(velocity) * dt / cosine;
            let speed = velocity.dot(in_world.x_axis.crossed(normal).normalize_or_zero());
            // That of the centre of mass, which a leaning vehicle carries inside its tyres' path.
            (speeds, count) = (
                speeds + (velocity - Vec3A::from(body.angular_velocity).crossed(arm)).dot(axes.z_axis),
                count + 1.0,
            );
            if wheel.ground.is_none() || self.is_placed || self.is_ground_edited {
                wheel.compression = at_start;
                wheel.velocity = Vec2::new(speed, 0.0);
            }
            if self.is_placed {
                wheel.spin = speed / wheel.def.radius;
            }

            let (part, surface) = (obstacle.shape.geometry().number_of(part), other.surface_settings());
            let rule = surface.friction_rule.unwrap_or(Combine::GeometricMean);
            let friction = rule.apply(settings.grip, other.part(part).friction.unwrap_or(other.friction));
            let is_fast = velocity.length_squared() > tuning.crawl * tuning.crawl;
            let side_friction = if is_fast { friction.fmin(tuning.max_side_friction) } else { friction };
            let support =
                support_of(index, wheel.tuning.sprung_mass, axes.y_axis.into(), self.chassis, world);
            let lag = at_start - wheel.compression;
            wheel.ground = Some(WheelGround {
                normal,
                point: obstacle.pose.rotation.conjugate().rotate(other_arm),
                surface_velocity,
                body: index,
                part,
                cosine,
                lag,
                drift: lag / dt,
                friction: Vec2::new(
                    friction,
                    side_friction
                        * wheel.tuning.side_grip
                        * if is_leading(wheel) { leading_grip } else { 1.0 },
                ),
                rolling_resistance: surface.rolling_resistance,
                support,
                max_loose_force: MAX_LOOSE_LOAD * other.mass * STANDARD_GRAVITY,
            });
        }
        self.speed = if count > 0.0 { speeds / count } else { axes.z_axis.dot(body.velocity.into()) };
        (self.is_placed, self.is_ground_edited) = (false, false);
    }

    /// Starts to load its wheels.
    #[inline]
    pub(super) fn prefetch_wheels(&self, bodies: &Bodies) {
        prefetch(self.wheels.as_ptr(), size_of_val(&self.wheels[..]));
        prefetch(bodies.all.address(self.chassis), size_of::<Body>());
    }

    /// Starts to load the heights that are under its wheels.
    #[inline]
    pub(super) fn prefetch_ground(&self, bodies: &Bodies) {
        let Some(ground) = self.wheels.iter().find_map(|wheel| wheel.ground.as_ref()) else { return };
        bodies.all[ground.body].prefetch_under(&bodies.all[self.chassis]);
    }

    /// The AABB of all that its wheels can reach, as it stands.
    pub fn wheel_aabb(&self, body: &Body) -> Aabb {
        around(&self.wheels, body.local_center().into(), [-self.tuning.droop, self.tuning.travel], &body.pose)
    }
}

/// The AABB of wheels between two `heights` of their hubs. `pose` is that of the chassis' centre of mass, which is at `center` in it.
#[inline]
fn around(wheels: &[Wheel], center: Vec3A, heights: [f32; 2], pose: &Pose) -> Aabb {
    let local = wheels.iter().fold(Aabb::from_center(Vec3A::ZERO, Vec3A::ZERO), |all, wheel| {
        let hub = Aabb::from_center(
            Vec3A::from(wheel.def.position) - center,
            Vec3A::splat(wheel.def.radius + 0.5 * wheel.def.width),
        );
        all.merged(hub.swept(Vec3A::Y * heights[0])).merged(hub.swept(Vec3A::Y * heights[1]))
    });
    Aabb::in_world(
        pose.point(local.center().into()),
        Mat3A::from_quat(pose.rotation).abs() * local.half_extents(),
    )
}

/// The pose of a body's centre of mass after a step at its present velocities.
#[inline]
fn at_end(body: &Body, dt: f32) -> Pose {
    body.pose.advanced(body.velocity * dt, body.angular_velocity * dt)
}

/// What bears a wheel that carries `mass` (kg), if its `ground` is too light to. So a brick is
/// not crushed through the road, and a pallet still passes a car's whole weight to the ferry under it.
#[inline]
fn support_of(
    ground: u32,
    mass: f32,
    up: Vec3,
    chassis: u32,
    Surroundings { bodies, contacts, graph, .. }: Surroundings,
) -> Option<u32> {
    let is_loose = |index: u32| {
        let body = &bodies.all[index];
        body.is_dynamic()
            && !body.jointed
            && MAX_LOOSE_LOAD * body.mass < mass
            && !graph.chassis.contains(index)
    };
    let mut support = None;
    for _ in 0..MAX_LOOSE_LAYERS {
        let upper = support.unwrap_or(ground);
        if !is_loose(upper) {
            break;
        }
        let bearings = contacts.of(upper).iter().map(|&index| &contacts.all[index]).flat_map(|contact| {
            let (other, sign) = if contact.b == upper { (contact.a, 1.0) } else { (contact.b, -1.0) };
            let bearing = contact
                .manifolds
                .iter()
                .filter(move |it| sign * it.normal.dot(up) > MIN_BEARING && other != chassis);
            bearing.map(move |manifold| (manifold.force(), other))
        });
        let Some((_, lower)) = bearings.max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))) else { break };
        support = Some(lower);
    }
    support
}
