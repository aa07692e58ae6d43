//! Following one body through the rest of a step, from rebound to rebound.
//!
//! An obstacle takes each impulse at once, but keeps its path. [`Precedence`] says which of two bodies is the obstacle.

use arrayvec::ArrayVec;
use glam::{Quat, Vec3};

use super::pair::PairHit;
use super::path::{Path, Rates};
use super::paths::{Pair, Paths};
use super::precedence::{Precedence, encloses};
use super::rebound::{self, ImpactBody, ImpactPoints, fallen};
use crate::base::kinds::BodyMode;
use crate::base::math::Pose;
use crate::base::portable::{MinMax, Rotation};
use crate::base::step::StepContext;
use crate::base::tuning::MAX_REBOUNDS;
use crate::bodies::Body;
use crate::contacts::internal_edges::bodies::Surface;
use crate::contacts::modify::Material;
use crate::contacts::{Collider, PairScale, ShapeCache, SweptContact};
use crate::geometry::{Patch, Ray};
use crate::stores::Stores;

/// A body is wedged once it has rebounded this many times at one instant.
const MAX_STALLS: u32 = 6;
/// A manifold is on the other side of an obstacle if the cosine between its normal and that of a hit is below this.
const OPPOSITE_NORMAL: f32 = -0.5;

pub(super) struct Trace<'a> {
    pub stores: &'a mut Stores,
    pub step: &'a StepContext<'a>,
    pub paths: &'a mut Paths,
    pub precedence: &'a mut Precedence,
    pub collider: &'a mut Collider,
    /// Takes each impact, with its time.
    pub contacts: &'a mut Vec<(f32, SweptContact)>,
}

/// A pair at the time of a hit, in the world.
struct Collision {
    time: f32,
    /// Ordered as in a contact.
    bodies: [u32; 2],
    /// Which of them is being traced.
    mover: usize,
    poses: [Pose; 2],
    points: ImpactPoints,
    material: Material,
    /// How far they must part to be no deeper than before (m).
    overshoot: f32,
    /// Where A is touched, if it is static.
    surface: Option<Surface>,
}

impl Trace<'_> {
    /// Returns whether the body's path changed.
    pub fn run(&mut self, index: u32) -> bool {
        let mut time = 0.0;
        // Once it is wedged, or its rebounds are used up, it is carried by what it hit, and only what outranks that can stop it.
        let mut rank = self.precedence.rank(index, self.stores);
        let mut is_carried = false;
        let mut stalls = 0;
        let mut surface = None;
        for rebounds in 0.. {
            let mut first: Option<([u32; 2], PairHit)> = None;
            let path = self.paths.of(index, self.stores);
            for pair in self.paths.neighbours(index, &path.aabb(&self.stores.bodies.all[index]), self.stores)
            {
                if self.precedence.rank(pair.bodies[1], self.stores) > rank {
                    let until = first.map_or(1.0, |(_, hit)| hit.time);
                    first = self.paths.first_collision(pair, &path, time..until, self.stores).or(first);
                }
            }
            drop(path);
            let Some((bodies, hit)) = first else { return rebounds > 0 };
            let collision = self.collision(index, bodies, &hit, surface);
            surface = collision.surface;
            stalls = if hit.time > time { 0 } else { stalls + 1 };
            is_carried |= rebounds >= MAX_REBOUNDS || stalls > MAX_STALLS;
            self.rebound(&collision, is_carried);
            if is_carried {
                let carrier = bodies[1 - collision.mover];
                if collision.mover == 1 && is_shut_in(&self.stores.bodies.all[carrier], &hit) {
                    break;
                }
                rank = self.precedence.rank(carrier, self.stores);
            }
            time = hit.time;
        }
        true
    }

    /// Places the traced body against its obstacle, and finds the points at which they touch. The surface of the `last`
    /// rebound, and those near the body, cover the internal edges between static bodies.
    fn collision(
        &mut self,
        index: u32,
        indices: [u32; 2],
        hit: &PairHit,
        last: Option<Surface>,
    ) -> Collision {
        let bodies @ [a, b] = indices.map(|index| &self.stores.bodies.all[index]);
        let (frame, on_paths, material) =
            self.paths.with_pair(Pair::look_up(indices, self.stores), self.stores, |_, pair| {
                (
                    pair.frame_at(hit.time),
                    pair.paths.map(|path| path.pose_at(hit.time)),
                    pair.material(&hit.impact, hit.time),
                )
            });
        let impact = &hit.impact;
        let mut normal = Vec3::from(impact.normal);
        let mut arms = ArrayVec::new();
        let slop = PairScale::of(bodies).slop();
        let (mut separation, mut is_curved) = (None, false);
        if !impact.is_of_core {
            let cache = &mut ShapeCache::default();
            let mut collider = self.collider.for_pair(indices, bodies, slop, cache);
            // The manifold has all the points of a face, and a normal that is not an internal edge's.
            let are_meshes = bodies.iter().all(|body| body.shape.skin() > 0.0);
            let cosine = |patch: &Patch| patch.normal.dot(impact.normal);
            let nearest = collider
                .patches(&hit.pose, if are_meshes { slop } else { 0.0 })
                .iter()
                .max_by(|x, y| cosine(x).total_cmp(&cosine(y)));
            if let Some(patch) = nearest.filter(|patch| are_meshes || cosine(patch) > OPPOSITE_NORMAL) {
                normal = patch.normal.into();
                let origin = hit.pose.rotation.rotate(b.shape_offset);
                arms.extend(patch.points.iter().map(|point| Vec3::from(point.position) + origin));
                separation = Some(patch.points[0].separation);
            }
            is_curved = collider.was_curved();
        }
        if arms.is_empty() {
            arms.push(impact.point.into());
        }

        // A hit is found on a chord of the relative path. Only to stay inside is it worth leaving the body's own path for that.
        let mover = usize::from(indices[1] == index);
        let mut poses = on_paths;
        if mover == 1
            && impact.fraction > 0.0
            && (!bodies[0].is_dynamic() || encloses(indices[0], index, self.stores))
        {
            poses[1].position = frame.then(&hit.pose).position;
        }
        normal = frame.rotation.rotate(normal);
        arms.iter_mut().for_each(|arm| *arm = frame.rotation.rotate(*arm));
        let mut surface = separation.filter(|_| a.mode == BodyMode::Static).map(|separation| Surface {
            body: indices[0],
            point: frame.then(&hit.pose).position + (arms[0] - normal * separation).as_dvec3(),
            normal,
        });
        let mut others = last.into_iter().chain(Surface::near(index, self.stores));
        if let Some(cover) = surface.and_then(|it| others.find(|other| other.covers(&it, a, is_curved, slop)))
        {
            (normal, surface) = (cover.normal, Some(cover));
        }
        let offset = (poses[1].position - poses[0].position).as_vec3();
        Collision {
            time: hit.time,
            bodies: indices,
            mover,
            poses,
            points: ImpactPoints { normal, offset, arms, parts: impact.parts },
            material: material.unwrap_or_default(),
            overshoot: impact.overshoot,
            surface,
        }
    }

    /// Applies the impulse to both bodies, and gives the traced one the rest of its path.
    fn rebound(&mut self, collision: &Collision, is_carried: bool) {
        let &Collision { time, bodies: indices, mover, poses, ref points, .. } = collision;
        let bodies = indices.map(|index| &self.stores.bodies.all[index]);
        let body = bodies[mover];
        let [mut path, obstacle] =
            self.paths.with_pair(Pair::look_up(indices, self.stores), self.stores, |_, pair| {
                [pair.paths[mover].clone(), pair.paths[1 - mover].clone()]
            });

        // The body's velocity is that at the end of its path, so it is taken back to the time of the impact.
        let time_left = (1.0 - time) * self.step.dt;
        let gravity = self.free_fall(indices[mover]);
        let mut pair = [0, 1].map(|side| ImpactBody::new(bodies[side], poses[side].rotation));
        pair[mover].velocity =
            fallen(body.velocity, gravity, poses[mover].position - path.end().position, -time_left);
        let blow = rebound::collide(&mut pair, points, collision.material, self.step.bounce_threshold);

        let old_end = path.end().position;
        path.cut(time, poses[mover]);
        if is_carried {
            carry(&mut path, time, &poses[mover], &obstacle, bodies[1 - mover]);
        } else {
            let rates = Rates {
                linear: (pair[mover].velocity + gravity * (0.5 * time_left)) * self.step.dt,
                angular: pair[mover].angular_velocity * self.step.dt,
            };
            path.coast(clear_of(rates, obstacle.rates_at(time), collision, body));
        }
        pair[mover].velocity =
            fallen(pair[mover].velocity, gravity, path.end().position - poses[mover].position, time_left);
        if gravity == Vec3::ZERO && !is_carried && !body.jointed && !bodies[1 - mover].is_dynamic() {
            // The solver took from a supported body only the energy for the climb on its old path.
            let work =
                (self.step.gravity * body.gravity_scale).dot((path.end().position - old_end).as_vec3());
            let relative = pair[mover].velocity - pair[1 - mover].velocity;
            pair[mover].velocity -= slowing(relative.reject_from_normalized(points.normal), -work);
        }
        self.paths.change(indices[mover], path);
        for side in 0..2 {
            pair[side].store(&mut self.stores.bodies.all[indices[side]], poses[side].rotation);
        }
        self.contacts.push((time, blow.to_contact(indices, points, poses[1].position)));
    }

    /// The acceleration of a body that nothing supports, and otherwise zero.
    fn free_fall(&self, index: u32) -> Vec3 {
        let (contacts, body) = (&self.stores.contacts, &self.stores.bodies.all[index]);
        let mut manifolds = contacts.of(index).iter().flat_map(|&contact| &contacts.all[contact].manifolds);
        let is_supported = body.jointed || manifolds.any(|it| it.force() > 0.0 && it.impact_fraction == 0.0);
        let gravity = if is_supported { Vec3::ZERO } else { self.step.gravity * body.gravity_scale };
        Vec3::select(body.locks.translation, Vec3::ZERO, gravity)
    }
}

/// Whether B has more of A behind it, as in a box. Nothing outside A can then be in its way. Under a press, it has not.
fn is_shut_in(a: &Body, hit: &PairHit) -> bool {
    let origin = hit.pose.position - a.shape_offset.as_dvec3();
    let ray = Ray { origin, delta: (hit.impact.normal * (2.0 * a.bounding_radius)).as_dvec3() };
    !a.shape.geometry().is_convex() && ray.cast(a.solid_shape().geometry(), 1.0).is_some()
}

/// The part of a velocity that it costs to do some `work` for each kilogram (J/kg).
fn slowing(velocity: Vec3, work: f32) -> Vec3 {
    let kept = (velocity.length_squared() - 2.0 * work.fmax(0.0)).fmax(0.0).sqrt();
    velocity - velocity.clamp_length_max(kept)
}

/// The rates of the traced body, raised until no point closes on the path of the obstacle, and the overshoot is undone.
fn clear_of(rates: Rates, obstacle: Rates, collision: &Collision, body: &Body) -> Rates {
    let ImpactPoints { normal, offset, ref arms, .. } = collision.points;
    let [a, b] = if collision.mover == 0 { [rates, obstacle] } else { [obstacle, rates] };
    let closing =
        |&arm: &Vec3| normal.dot(a.linear + a.angular.cross(arm + offset) - b.linear - b.angular.cross(arm));
    let away = if collision.mover == 0 { -normal } else { normal };
    let parting = collision.overshoot / (1.0 - collision.time).fmax(f32::EPSILON);
    let correction = away * (arms.iter().map(closing).fold(0.0, f32::fmax) + parting);
    Rates { linear: rates.linear + Vec3::select(body.locks.translation, Vec3::ZERO, correction), ..rates }
}

/// Continues a path from `pose` as if the body were fixed to its carrier. A ball carries it without turning it.
fn carry(path: &mut Path, mut time: f32, pose: &Pose, carrier_path: &Path, carrier: &Body) {
    let frame_at = |time: f32| {
        let frame = carrier_path.pose_at(time);
        if carrier.angular_bound == 0.0 { Pose { rotation: Quat::IDENTITY, ..frame } } else { frame }
    };
    // An `f32` rotation also scales a little, and a body that is carried in every step would creep outwards.
    let exact = |rotation: Quat| rotation.as_dquat().normalize();
    let start = frame_at(time);
    loop {
        time = carrier_path.next_knot(time);
        let frame = frame_at(time);
        let turn = exact(frame.rotation) * exact(start.rotation).conjugate();
        let position = frame.position + turn * (pose.position - start.position);
        path.move_to(time, Pose { position, rotation: turn.as_quat().compose(pose.rotation).normalized() });
        if time >= 1.0 {
            return;
        }
    }
}
