//! The rows of a cluster's manifolds. They are those of the [iterative kernels](crate::solver::contact), made rigid:
//!
//! ```text
//! solve      λ = max(0, c − ρ (u + b))          b is C / h for C > 0, and otherwise β C; c pushes out of an overlap
//! relax      λ = max(0, λ₀ − ρ (u + max(C, 0) / h))
//! friction   λ = λ₀ − ρ u, within its limit     it builds on the last impulse λ₀, so a body does not creep
//! ```

use std::ops::Range;

use glam::{DMat3, DVec3, Quat, Vec4};

use super::block::Vec6;
use super::bodies::ClusterBody;
use super::row::Row;
use super::scale::{ClusterScale, inverse_mass};
use super::system::{Constraint, Jacobian, System};
use super::vector_limit::VectorLimit;
use crate::base::portable::{MinMax, Rotation};
use crate::base::tuning::MAX_DEPENETRATION_SPEED;
use crate::bodies::Body;
use crate::contacts::Contact;
use crate::contacts::modify::Riding;
use crate::geometry::MAX_POINTS;

/// β h: the fraction of a penetration that a sub-step removes.
const CORRECTION: f64 = 0.2;
/// A load deflects a point by at most this many times [`CONTACT_STRAIN`](crate::base::tuning::CONTACT_STRAIN), since the
/// gain follows it in steps.
const MAX_DEFLECTION: f64 = 4.0;

/// An overlap that opened in the last sub-step is in no conflict, so the full gain may open it this many times as fast.
const OPENING_GROWTH: f64 = 4.0;

/// Body A of a manifold.
#[derive(Clone, Copy)]
pub(in crate::solver) enum Support<'a> {
    /// Its position among the cluster's bodies.
    Dynamic(u32),
    Static(&'a Body),
}

#[derive(Clone, Debug)]
pub(super) struct ManifoldRows {
    /// Its index in the system.
    pub constraint: usize,
    pub normal_rows: Range<usize>,
    tangents: [DVec3; 2],
    /// What a sub-step adds to the surface velocity (m/s).
    surface_change: DVec3,
    /// The torque of each unit of force on its rows of rolling resistance (m).
    rolling_lever: f64,
    pub restitution: f64,
    /// Within this separation a point counts as touching in an impact (m).
    pub touch_distance: f64,
    /// The sum of the normal impulses so far in this step (N·s).
    pub total_impulse: f64,
    /// β times the deepest penetration that a load can cause (m/s). A deeper one is an overlap.
    elastic_speed: f64,
    /// The gain for the rest of the bias. It does not rise with the load, since overlaps may conflict.
    overlap_gain: f64,
    /// Each point's separation at the start of the last sub-step (m).
    last_positions: [f64; MAX_POINTS],
}

/// The two bodies of a manifold.
struct Pair<'a> {
    a: Support<'a>,
    b: &'a ClusterBody,
    bodies: &'a [ClusterBody],
    /// From A's centre of mass to B's.
    offset: DVec3,
}

impl Pair<'_> {
    /// The Jacobian and the static speed of a force along `direction`, with a `torque` about B's centre of mass.
    #[inline(always)]
    fn row(&self, direction: DVec3, torque: DVec3) -> (Jacobian, f64) {
        let on_b = self.b.wrench_jacobian(direction, torque);
        let about_a = torque + self.offset.cross(direction);
        match self.a {
            Support::Dynamic(a) => {
                ([self.bodies[a as usize].wrench_jacobian(-direction, -about_a), on_b], 0.0)
            }
            Support::Static(a) => {
                let speed = a.velocity.as_dvec3().dot(direction) + a.angular_velocity.as_dvec3().dot(about_a);
                ([Vec6::ZERO, on_b], -speed)
            }
        }
    }
}

impl ManifoldRows {
    /// Adds the `nth` manifold of a contact to the system. `b` is B's position among the `bodies`.
    pub fn new(
        system: &mut System,
        (contact, nth): (&Contact, usize),
        (a, b): (Support, u32),
        bodies: &[ClusterBody],
        scale: &ClusterScale,
    ) -> Self {
        let (manifold, material) = (&contact.manifolds[nth], contact.material(nth));
        let riding = contact.surface(nth).map_or(Riding::default(), |surface| surface.riding);
        let offset = (manifold.offset + riding.velocity * scale.lead_time).as_dvec3();
        let pair = Pair { a, b: &bodies[b as usize], bodies, offset };
        let nodes = [if let Support::Dynamic(a) = a { a } else { b }, b];
        let [first, second] = nodes.map(|node| &bodies[node as usize]);
        let mut law = scale.manifold_law(contact.inner_radius, CORRECTION, first.mass.fmin(second.mass));
        law.stiffen(f64::from(manifold.force()) * scale.substep);
        let gain = law.gain;
        let normal = manifold.normal.as_dvec3();
        let rotation = Quat::from_vec4(pair.b.frame.rotation);
        let points = &manifold.points[..manifold.enabled_count().into()];
        let start = system.rows.len();

        let mut arms = [DVec3::ZERO; MAX_POINTS];
        for ((point, arm), force) in points.iter().zip(&mut arms).zip(manifold.forces.to_array()) {
            *arm = rotation.rotate(point.truncate()).as_dvec3();
            let (jacobian, static_speed) = pair.row(normal, arm.cross(normal));
            // A row that axis locks all but block would need a huge impulse, which would launch the bodies sideways.
            let is_blocked = pair.b.has_locked_translation()
                && inverse_mass(&jacobian) * first.mass.fmax(second.mass) < 3e-4;
            let row = match is_blocked {
                true => Row::default(),
                false => Row::unilateral(gain, f64::from(force) * scale.substep),
            };
            system.add_row(jacobian, Row { static_speed, position: point.w.into(), ..row });
        }
        let weights = manifold.friction_weights(contact.slop()).as_dvec4();
        let centre = (0..points.len()).map(|point| arms[point] * weights[point]).sum::<DVec3>();
        let normal_rows = start..system.rows.len();
        law.friction = material.friction.into();
        law.points = points.len();
        law.twist_radii = arms.map(|arm| arm.distance(centre));
        let [limit, twist_limit] =
            law.load(&system.rows[normal_rows.clone()]).map(|load| load * law.friction);
        let impulse = manifold.friction.as_dvec4() * scale.substep;
        let has_friction = material.friction > 0.0 && !points.is_empty();

        if has_friction && points.len() > 1 {
            let (jacobian, static_speed) = pair.row(DVec3::ZERO, normal);
            let radius = law.twist_radii[..law.points].iter().copied().fold(0.0, f64::fmax);
            let gain = gain * radius * radius;
            system.add_row(jacobian, Row { static_speed, ..Row::bilateral(gain, impulse.w, twist_limit) });
        }
        let scalar_rows = start..system.rows.len();
        let first_vector = system.vectors.len();
        let tangents = <[DVec3; 2]>::from(normal.normalize_or(DVec3::Y).any_orthonormal_pair());
        let surface_velocity = (material.surface_velocity - riding.acceleration * scale.lead_time).as_dvec3();
        let surface_change =
            if has_friction { riding.acceleration.as_dvec3() * scale.substep } else { DVec3::ZERO };
        if has_friction {
            let impulses = tangents.map(|tangent| impulse.truncate().dot(tangent));
            for (tangent, impulse) in tangents.into_iter().zip(impulses) {
                let (jacobian, static_speed) = pair.row(tangent, centre.cross(tangent));
                let static_speed = static_speed - (surface_velocity - 0.5 * surface_change).dot(tangent);
                system.add_row(jacobian, Row { static_speed, impulse, ..Row::default() });
            }
            system.vectors.push(VectorLimit::new(
                scalar_rows.end..system.rows.len(),
                DMat3::from_diagonal(DVec3::new(gain, gain, 0.0)),
                DVec3::new(impulses[0], impulses[1], 0.0),
                limit,
            ));
        }

        // The rows of rolling resistance act at this distance, so that they have the units and tolerances of the others.
        let rolling_lever = f64::from(pair.b.bounding_radius);
        if let Some(surface) =
            contact.surface(nth).filter(|_| material.rolling_arm > 0.0 && !points.is_empty())
        {
            law.rolling = f64::from(material.rolling_arm) / rolling_lever;
            let [load, _] = law.load(&system.rows[normal_rows.clone()]);
            let (first, impulses) = (system.rows.len(), surface.rolling.as_dvec3() * (load / rolling_lever));
            for (axis, impulse) in DVec3::AXES.into_iter().zip(impulses.to_array()) {
                let (jacobian, static_speed) = pair.row(DVec3::ZERO, axis * rolling_lever);
                system.add_row(jacobian, Row { static_speed, impulse, ..Row::default() });
            }
            system.vectors.push(VectorLimit::new(
                first..first + 3,
                DMat3::IDENTITY * gain,
                impulses,
                law.rolling * load,
            ));
        }
        system.constraints.push(Constraint {
            nodes,
            scalar_rows,
            vectors: first_vector..system.vectors.len(),
            end: system.rows.len(),
            manifold: Some(law),
            tolerance: scale.tolerance([first, second]),
            in_pattern: contact.is_close(manifold),
        });
        Self {
            constraint: system.constraints.len() - 1,
            normal_rows,
            tangents,
            surface_change,
            rolling_lever,
            restitution: material.restitution.into(),
            touch_distance: 0.02 * f64::from(contact.slop()),
            total_impulse: 0.0,
            overlap_gain: gain.fmin(first.mass + second.mass),
            last_positions: manifold.points.map(|point| point.w.into()),
            elastic_speed: MAX_DEFLECTION / law.gain_per_impulse,
        }
    }

    pub fn begin_solve(&mut self, system: &mut System, h: f64) {
        for (row, last) in system.rows[self.normal_rows.clone()].iter_mut().zip(&mut self.last_positions) {
            let opening_speed = (row.position - std::mem::replace(last, row.position)).fmax(0.0) / h;
            let bias = match row.position > 0.0 {
                true => row.position / h,
                false => (row.position * (CORRECTION / h)).fmax((-MAX_DEPENETRATION_SPEED).into()),
            };
            row.bias = bias.fmax(-self.elastic_speed - OPENING_GROWTH * opening_speed);
            row.offset = self.overlap_gain * (row.bias - bias);
        }
        if self.surface_change != DVec3::ZERO {
            let first = system.constraints[self.constraint].scalar_rows.end;
            for (row, tangent) in system.rows[first..].iter_mut().zip(self.tangents) {
                row.static_speed -= self.surface_change.dot(tangent);
            }
        }
        self.hold_friction(system);
    }

    pub fn begin_relax(&self, system: &mut System, h: f64) {
        for row in &mut system.rows[self.normal_rows.clone()] {
            row.offset = row.impulse.fmin(row.gain * self.elastic_speed);
            row.bias = row.position.fmax(0.0) / h;
        }
        self.hold_friction(system);
    }

    /// Has friction build on its present impulses.
    pub fn hold_friction(&self, System { constraints, rows, vectors, .. }: &mut System) {
        let constraint = &constraints[self.constraint];
        for row in &mut rows[self.normal_rows.end..constraint.scalar_rows.end] {
            row.offset = row.impulse;
        }
        for vector in &mut vectors[constraint.vectors.clone()] {
            vector.offset = vector.gather(rows, |row| row.impulse);
        }
    }

    /// Takes away its friction until it next has a normal impulse.
    pub fn release_friction(&self, System { constraints, rows, vectors, .. }: &mut System) {
        let constraint = &constraints[self.constraint];
        rows[self.normal_rows.end..constraint.scalar_rows.end].iter_mut().for_each(Row::switch_off);
        vectors[constraint.vectors.clone()].iter_mut().for_each(VectorLimit::switch_off);
    }

    /// Moves the points on for `time` at their present speeds.
    pub fn advance(&self, system: &mut System, time: f64) {
        for row in &mut system.rows[self.normal_rows.clone()] {
            row.position += row.speed * time;
        }
    }

    pub fn add_impulses(&mut self, system: &System) {
        let impulse: f64 = system.rows[self.normal_rows.clone()].iter().map(|row| row.impulse).sum();
        self.total_impulse += impulse.fmax(0.0);
    }

    /// Writes the last sub-step's forces to the manifold, as the first guess of the next step.
    pub fn store(&self, system: &System, (contact, nth): (&mut Contact, usize), h: f64) {
        let manifold = &mut contact.manifolds[nth];
        let constraint = &system.constraints[self.constraint];
        let finite = |value: Vec4| if value.is_finite() { value } else { Vec4::ZERO };
        let mut forces = Vec4::ZERO;
        for (point, row) in system.rows[self.normal_rows.clone()].iter().enumerate() {
            forces[point] = (row.impulse.fmax(0.0) / h) as f32;
        }
        let twist: f64 =
            system.rows[self.normal_rows.end..constraint.scalar_rows.end].iter().map(|row| row.impulse).sum();
        let [mut friction, mut rolling] = [DVec3::ZERO; 2];
        for vector in &system.vectors[constraint.vectors.clone()] {
            let impulse = vector.gather(&system.rows, |row| row.impulse);
            match vector.rows.len() {
                2 => friction = self.tangents[0] * impulse.x + self.tangents[1] * impulse.y,
                _ => rolling = impulse * self.rolling_lever,
            }
        }
        // A solve that was cut short may have left friction beyond its limits.
        let law = constraint.manifold.as_ref().expect("a manifold's constraint");
        let [limit, twist_limit] =
            law.load(&system.rows[self.normal_rows.clone()]).map(|load| load * law.friction);
        let (friction, twist) =
            (friction.clamp_length_max(limit), twist.fmax(-twist_limit).fmin(twist_limit));
        manifold.forces = finite(forces);
        manifold.friction = finite((friction.extend(twist) / h).as_vec4());
        manifold.impulse = finite(Vec4::splat(self.total_impulse as f32)).x;
        contact.store_rolling(nth, (rolling / h).as_vec3());
    }
}
