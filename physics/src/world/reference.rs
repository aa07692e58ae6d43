//! Tests the SIMD solver against a scalar version of the same method: one row at a time, in `f64`, with inertia
//! tensors and a warm start that applies every impulse again.

use glam::{Quat, Vec3};
use nalgebra::{Matrix2, Matrix3, UnitQuaternion, Vector2, Vector3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::World;
use crate::base::tuning::*;
use crate::bodies::Body;
use crate::constraint_graph::Link;
use crate::{BodyDef, Shape};

type Vector64 = Vector3<f64>;

const DT: f32 = 1.0 / 60.0;
const H: f64 = DT as f64 / 4.0;

fn wide(vector: Vec3) -> Vector64 {
    vector.as_dvec3().into()
}

#[derive(Clone, Copy)]
struct PlainBody {
    inverse_mass: f64,
    inverse_inertia: Matrix3<f64>,
    /// Linear, then angular.
    velocity: [Vector64; 2],
    displacement: [Vector64; 2],
}

impl PlainBody {
    fn new(body: &Body) -> Self {
        let inverse_mass = if body.is_dynamic() { f64::from(body.mass).recip() } else { 0.0 };
        let axes =
            UnitQuaternion::from((body.pose.rotation * body.inertia.axes).as_dquat()).to_rotation_matrix();
        let moments =
            Matrix3::from_diagonal(&wide(body.inertia.radii).map(|radius| inverse_mass / (radius * radius)));
        let velocity = [wide(body.velocity), wide(body.angular_velocity)];
        Self {
            inverse_mass,
            inverse_inertia: axes * moments * axes.transpose(),
            velocity,
            displacement: [Vector64::zeros(); 2],
        }
    }
}

/// A row of the Jacobian: for each of two bodies, a force and a torque.
struct PlainRow {
    parts: [(usize, [Vector64; 2]); 2],
    impulse: f64,
}

impl PlainRow {
    fn along(&self, bodies: &[PlainBody], motion: fn(&PlainBody) -> [Vector64; 2]) -> f64 {
        let along = |(body, [force, torque]): &(usize, [Vector64; 2])| {
            let [linear, angular] = motion(&bodies[*body]);
            force.dot(&linear) + torque.dot(&angular)
        };
        self.parts.iter().map(along).sum()
    }

    fn speed(&self, bodies: &[PlainBody]) -> f64 {
        self.along(bodies, |body| body.velocity)
    }

    fn inverse_effective_mass(&self, other: &Self, bodies: &[PlainBody]) -> f64 {
        let both = self.parts.iter().zip(&other.parts).map(|((body, mine), (_, theirs))| {
            bodies[*body].inverse_mass * mine[0].dot(&theirs[0])
                + mine[1].dot(&(bodies[*body].inverse_inertia * theirs[1]))
        });
        both.sum()
    }

    fn apply(&self, bodies: &mut [PlainBody], impulse: f64) {
        for (body, [force, torque]) in self.parts {
            let body = &mut bodies[body];
            body.velocity[0] += force * body.inverse_mass * impulse;
            body.velocity[1] += body.inverse_inertia * torque * impulse;
        }
    }

    /// Returns the change.
    fn set(&mut self, bodies: &mut [PlainBody], impulse: f64) -> f64 {
        let change = impulse - std::mem::replace(&mut self.impulse, impulse);
        self.apply(bodies, change);
        change
    }
}

struct PlainManifold {
    /// Each with its separation and its distance from the centre of friction.
    points: Vec<(PlainRow, f64, f64)>,
    /// Two tangents and the twist.
    friction: [PlainRow; 3],
    coefficient: f64,
    /// The frequency in cycles a sub-step, and the damping ratio.
    spring: [f64; 2],
}

impl PlainManifold {
    fn new(world: &World, link: &Link) -> Self {
        let contact = &world.state.stores.contacts.all[link.item];
        let manifold = &contact.manifolds[link.part as usize];
        let normal = wide(manifold.normal);
        let offset = wide(manifold.offset);
        let row = |force: Vector64, torque: Vector64, last: f64| PlainRow {
            parts: [
                (link.a as usize, [-force, -torque - offset.cross(&force)]),
                (link.b as usize, [force, torque]),
            ],
            impulse: last * H,
        };
        let rotation = world.state.stores.bodies.all[link.b].pose.rotation;
        let arms: Vec<_> = manifold
            .points()
            .iter()
            .map(|point| (wide(rotation * point.truncate()), f64::from(point.w)))
            .collect();
        let weights = manifold.friction_weights(contact.slop()).as_dvec4().to_array();
        let centre = arms.iter().zip(weights).map(|((arm, _), weight)| arm * weight).sum::<Vector64>();

        let points = arms.iter().zip(manifold.forces.to_array());
        let tangent = |tangent: Vector64| {
            row(tangent, centre.cross(&tangent), tangent.dot(&wide(manifold.friction.truncate())))
        };
        let first = normal.cross(&Vector64::new(0.6, 0.1, -0.8)).normalize();
        let spring = match link.colour.has_static_body() {
            true => [STATIC_CONTACT_FREQUENCY, STATIC_CONTACT_DAMPING],
            false => [CONTACT_FREQUENCY, CONTACT_DAMPING],
        };
        Self {
            points: points
                .map(|((arm, separation), force)| {
                    (row(normal, arm.cross(&normal), force.into()), *separation, (arm - centre).norm())
                })
                .collect(),
            friction: [
                tangent(first),
                tangent(normal.cross(&first)),
                row(Vector64::zeros(), normal, manifold.friction.w.into()),
            ],
            coefficient: contact.friction.into(),
            spring: spring.map(f64::from),
        }
    }

    fn solve_normals(&mut self, bodies: &mut [PlainBody], soft: bool) {
        let omega = std::f64::consts::TAU * self.spring[0] / H;
        let damping = self.spring[1];
        let is_dynamic = self.spring[0] == f64::from(CONTACT_FREQUENCY);
        let inverse_mass: f64 =
            self.friction[0].parts.iter().map(|(body, _)| bodies[*body].inverse_mass).sum();
        let compliance = if is_dynamic { self.points.len() as f64 / 4.0 } else { 1.0 };
        for _ in 0..MAX_MANIFOLD_ITERATIONS {
            let mut changes = 0.0;
            for (row, separation, _) in &mut self.points {
                let separation = *separation + row.along(bodies, |body| body.displacement);
                let effective_mass = row.inverse_effective_mass(row, bodies).recip();
                let stiffness = effective_mass * omega * omega;
                let damper = 2.0 * effective_mass * damping * omega;
                let (bias, softness) = match separation > if soft { TOUCHING_SEPARATION.into() } else { 0.0 }
                {
                    true => (separation / H, 0.0),
                    false if soft => (
                        (separation * stiffness / (damper + H * stiffness))
                            .max((-MAX_DEPENETRATION_SPEED).into()),
                        (H * (damper + H * stiffness)).recip(),
                    ),
                    false => (0.0, 0.0),
                };
                let solved = |softness: f64| {
                    row.impulse
                        - (row.speed(bodies) + bias + softness * row.impulse)
                            / (effective_mass.recip() + softness)
                };
                let impulse = compliance * solved(softness) + (1.0 - compliance) * solved(0.0);
                let taper = if is_dynamic {
                    1.0
                } else {
                    (2.0 + separation / f64::from(SPECULATIVE_GAP)).clamp(0.0, 1.0)
                };
                let rigid = row.impulse
                    - effective_mass
                        * (row.speed(bodies)
                            + if softness > 0.0 { f64::from(MAX_CLOSING_SPEED) * taper } else { bias });
                changes += (row.set(bodies, impulse.max(rigid).max(0.0)) * inverse_mass).powi(2);
            }
            if changes.sqrt() <= MANIFOLD_TOLERANCE.into() {
                break;
            }
        }
    }

    fn solve_friction(&mut self, bodies: &mut [PlainBody]) {
        let [u, v, twist] = &mut self.friction;
        let limit =
            self.coefficient * self.points.iter().map(|(row, _, radius)| row.impulse * radius).sum::<f64>();
        let impulse = twist.impulse - twist.speed(bodies) / twist.inverse_effective_mass(twist, bodies);
        twist.set(bodies, impulse.clamp(-limit, limit));

        let matrix = Matrix2::new(
            u.inverse_effective_mass(u, bodies),
            u.inverse_effective_mass(v, bodies),
            v.inverse_effective_mass(u, bodies),
            v.inverse_effective_mass(v, bodies),
        );
        let impulse = Vector2::new(u.impulse, v.impulse)
            - matrix.try_inverse().unwrap() * Vector2::new(u.speed(bodies), v.speed(bodies));
        let allowed = impulse
            .cap_magnitude(self.coefficient * self.points.iter().map(|(row, ..)| row.impulse).sum::<f64>());
        u.set(bodies, allowed.x);
        v.set(bodies, allowed.y);
    }
}

fn solve_plainly(world: &World) -> Vec<PlainBody> {
    let mut bodies: Vec<_> =
        world.state.stores.bodies.all.iter().map(|(_, body)| PlainBody::new(body)).collect();
    let mut links: Vec<_> = world.state.stores.graph.awake_links().collect();
    links.sort_by_key(|link| link.colour.0);
    let mut manifolds: Vec<_> = links.into_iter().map(|link| PlainManifold::new(world, link)).collect();
    for _ in 0..4 {
        bodies
            .iter_mut()
            .filter(|body| body.inverse_mass > 0.0)
            .for_each(|body| body.velocity[0] += wide(world.state.gravity) * H);
        for row in manifolds
            .iter()
            .flat_map(|manifold| manifold.points.iter().map(|point| &point.0).chain(&manifold.friction))
        {
            row.apply(&mut bodies, row.impulse);
        }
        manifolds.iter_mut().for_each(|manifold| manifold.solve_normals(&mut bodies, true));
        for body in &mut bodies {
            body.displacement = [0, 1].map(|i| body.displacement[i] + body.velocity[i] * H);
        }
        for manifold in &mut manifolds {
            manifold.solve_normals(&mut bodies, false);
            manifold.solve_friction(&mut bodies);
        }
    }
    bodies
}

fn vector(size: f32) -> impl Strategy<Value = Vec3> {
    prop::array::uniform3(-size..size).prop_map(Vec3::from)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_wide_kernel_agrees_with_a_plain_reference(
        floor in vector(0.3),
        boxes in prop::collection::vec((vector(0.1), vector(0.05), vector(1.0), 1f32..2.0, 0f32..1.0), 24),
    ) {
        let mut world = World::new();
        let deck = BodyDef::kinematic(Shape::cuboid([20.0, 1.0, 20.0])?).position([0.0, -0.95, 0.0]);
        world.add_body(deck.velocity(floor).angular_velocity(0.2 * floor))?;
        for (i, (size, tilt, velocity, mass, friction)) in (0u8..).zip(boxes) {
            let def = BodyDef::dynamic(Shape::cuboid(size + Vec3::new(1.0, 0.9, 1.1))?, mass).friction(friction).damping(0.0, 0.0);
            let position = Vec3::from([i % 3, i / 6, i / 3 % 2].map(f32::from)) * Vec3::new(1.0, 0.9, 1.1);
            world.add_body(def.position(position).rotation(Quat::from_scaled_axis(tilt)).velocity(velocity))?;
        }
        // Two steps give forces to start from. The spin is then stopped, as the reference has no gyroscopic term.
        (0..2).try_for_each(|_| world.step(DT))?;
        for id in world.bodies().skip(1).map(|body| body.id()).collect::<Vec<_>>() {
            world.body_mut(id)?.set_angular_velocity(Vec3::ZERO)?;
        }

        world.find_pairs(DT);
        world.update_pairs(DT);
        world.plan(DT);
        prop_assert!(world.state.stores.graph.awake_links().count() > 16 && world.solver.cluster_sizes().is_empty());
        let expected = solve_plainly(&world);
        world.solve(DT, DT);
        for ((_, body), plain) in world.state.stores.bodies.all.iter().zip(expected) {
            prop_assert!((wide(body.velocity) - plain.velocity[0]).norm() < 1e-3, "{} is not {:?}", body.velocity, plain.velocity[0]);
            prop_assert!((wide(body.angular_velocity) - plain.velocity[1]).norm() < 1e-3);
            prop_assert!((wide(body.last_displacement) - plain.displacement[0]).norm() < 1e-5);
        }
    }
}
