//! The convex parts near a character, and the casts and distance queries against them.
//!
//! Positions are relative to its feet at the start of the step, in world axes.

use glam::{DVec3, Mat3, Vec3};
use smallvec::SmallVec;

use super::crushing::Crushers;
use super::{Character, CharacterSettings, Up, cast};
use crate::base::aabb::Aabb;
use crate::base::math::rotation_by;
use crate::base::portable::{MinMax, Rotation};
use crate::base::step::StepContext;
use crate::base::tuning::CHARACTER_SLOP;
use crate::bodies::{Body, ShapePair};
use crate::contacts::internal_edges::casts::TouchedPlanes;
use crate::geometry::advance::PartHit;
use crate::geometry::convex::Sphere;
use crate::geometry::{ConvexPart, PlacedShape, SeparatingAxis};
use crate::stores::Stores;

/// The radius of the sphere that is cast down to find a surface (m).
const PROBE_RADIUS: f32 = 1e-3;

/// Bodies to place at their predicted poses: each moved by a translation or, with `None`, by its own velocities.
pub(super) type PredictedMotions = SmallVec<[(u32, Option<Vec3>); 4]>;

/// A convex part of a nearby body.
pub(super) struct Obstacle<'a> {
    pub part: ConvexPart<'a>,
    aabb: Aabb,
    pub body: u32,
    /// Among the parts of the body's shape.
    pub number: u32,
    /// If it is a [crusher](super::crushing), the normal that it has for as long as it penetrates.
    pub crushing_normal: Option<Vec3>,
    /// The distance that the character keeps from it (m).
    padding: f32,
}

/// The result of a cast.
#[derive(Clone, Copy, Debug)]
pub(super) struct ObstacleHit {
    pub body: u32,
    /// Its number.
    pub part: u32,
    /// From the obstacle to the character.
    pub normal: Vec3,
    pub fraction: f32,
}

/// The result of a distance query.
#[derive(Clone, Copy, Debug)]
pub(super) struct ObstacleContact {
    pub body: u32,
    /// Its number.
    pub part: u32,
    /// From the obstacle to the character.
    pub normal: Vec3,
    /// The distance less the padding, so negative within the padding (m).
    pub separation: f32,
}

/// The result of a downward probe.
#[derive(Clone, Copy, Debug)]
pub(super) struct ProbeHit {
    pub height: f32,
    pub normal: Vec3,
}

/// A cache of the obstacles in an AABB, which is refilled when a query reaches outside that.
pub(super) struct Obstacles<'a> {
    pub stores: &'a Stores,
    pub step: &'a StepContext<'a>,
    pub origin: DVec3,
    own_body: u32,
    pub up: Up,
    settings: CharacterSettings,
    /// The character at the start of the step.
    pub initial_shape: ConvexPart<'a>,
    initial_velocity: Vec3,
    crushers: Crushers,
    /// [`Self::all`] has every obstacle that intersects this.
    cached_aabb: Option<Aabb>,
    /// The next broad-phase query covers at least this.
    pub query_aabb: Aabb,
    pub all: SmallVec<[Obstacle<'a>; 20]>,
    /// Set by [`Self::use_predicted_poses`].
    predicted: Option<PredictedMotions>,
    /// Bodies that casts pass through.
    pub ignored: SmallVec<[u32; 4]>,
    /// Whether any body that was gathered is moving.
    pub any_moving: bool,
}

impl<'a> Obstacles<'a> {
    pub fn new(stores: &'a Stores, step: &'a StepContext<'a>, character: &Character) -> Self {
        let body = &stores.bodies.all[character.body];
        let initial_shape = ConvexPart::of(
            body.shape.geometry(),
            Mat3::from_quat(body.pose.rotation).into(),
            body.shape.offset().into(),
        );
        Self {
            stores,
            step,
            origin: body.origin(),
            own_body: character.body,
            up: character.up,
            settings: character.settings,
            initial_shape,
            initial_velocity: character.velocity,
            crushers: character.crushers.clone(),
            cached_aabb: None,
            query_aabb: initial_shape.aabb(),
            all: SmallVec::new(),
            predicted: None,
            ignored: SmallVec::new(),
            any_moving: false,
        }
    }

    pub fn body(&self, index: u32) -> &'a Body {
        &self.stores.bodies.all[index]
    }

    /// The lever arm from a body's centre of mass to a point.
    pub fn arm(&self, body: &Body, point: Vec3) -> Vec3 {
        (self.origin - body.pose.position).as_vec3() + point
    }

    /// The displacement of a point of a body over this step, with the rotation exact and not linearised.
    pub fn displacement_at(&self, body: &Body, point: Vec3) -> Vec3 {
        let arm = self.arm(body, point);
        let dt = self.step.dt;
        let rotation = rotation_by(body.angular_velocity * dt);
        // (R − I) · arm, expanded so that a long arm loses no precision to cancellation.
        let twice = 2.0 * rotation.xyz().cross(arm);
        body.velocity * dt + twice * rotation.w + rotation.xyz().cross(twice)
    }

    /// From now on, places kinematic bodies at their poses for the end of the step. Dynamic bodies and characters
    /// stay where they are, except for those in `motions`.
    pub fn use_predicted_poses(&mut self, motions: PredictedMotions) {
        self.predicted = Some(motions);
        if self.any_moving {
            self.cached_aabb = None;
        }
    }

    /// Makes sure that the cache has every obstacle that intersects `needed`.
    pub fn gather(&mut self, needed: &Aabb) {
        if self.cached_aabb.is_some_and(|cached| cached.contains(needed)) {
            return;
        }
        self.query_aabb = self.query_aabb.merged(*needed);
        let aabb = *self.cached_aabb.insert(self.query_aabb);
        let world_aabb = Aabb::in_world(self.origin + aabb.center().as_dvec3(), aabb.half_extents());
        let Stores { bodies, broad_phase, .. } = self.stores;
        self.all.clear();
        for index in broad_phase.query(&world_aabb) {
            if index != self.own_body
                && !bodies.all[index].sensor
                && bodies.would_pass_filter(self.own_body, index)
            {
                self.gather_body(index, &aabb);
            }
        }
    }

    fn gather_body(&mut self, index: u32, aabb: &Aabb) {
        let body = self.body(index);
        let dt = self.step.dt;
        let is_moving = (body.velocity, body.angular_velocity) != Default::default();
        self.any_moving |= is_moving;
        let motion = self.predicted.as_ref().and_then(|all| all.iter().find(|motion| motion.0 == index));
        let translation = motion.and_then(|motion| motion.1).unwrap_or_default();
        let (pose, aabb) = match (&self.predicted, motion) {
            (_, Some((_, Some(_)))) => (body.pose.advanced(translation, Vec3::ZERO), *aabb),
            (Some(_), _) if is_moving && (is_immovable(body) || motion.is_some()) => {
                (body.pose.advanced(body.velocity * dt, body.angular_velocity * dt), *aabb)
            }
            // A body that has yet to move may enter the AABB during the step.
            (None, _) if is_moving => (body.pose, aabb.loosened(body.speed_bound() * dt)),
            _ => (body.pose, *aabb),
        };
        let origin = (pose.point(body.shape_offset) - self.origin).as_vec3();
        let solid = ShapePair::solids([body, self.body(self.own_body)]).shapes[0];
        let shape = PlacedShape::new(solid, Mat3::from_quat(pose.rotation).into(), origin.into());
        shape.visit(&aabb, |part_index, &part| {
            let number = solid.geometry().number_of(part_index);
            let passes_through = || {
                self.passes_one_way(body, &part.translated((body.pose.position - pose.position).as_vec3a()))
            };
            if !self.settings.back_faces && self.is_behind_triangle(&part)
                || body.one_way().is_some() && passes_through()
            {
                return;
            }
            let mut padding = self.settings.effective_padding();
            // Two characters move at the same time, so each may close only half of the gap.
            if body.character.is_some()
                && let Some((normal, distance)) = cast::separation(
                    &part.translated((-translation).into()),
                    &self.initial_shape,
                    f32::INFINITY,
                )
                && self.up.height(normal) < 0.5
            {
                padding = padding.fmax(0.5 * (padding + distance));
            }
            let crusher =
                self.crushers.iter().find(|crusher| crusher.is(self.stores.bodies.id(index), number));
            self.all.push(Obstacle {
                part,
                aabb: part.aabb(),
                body: index,
                number,
                crushing_normal: crusher.map(|crusher| pose.rotation.rotate(crusher.local_normal)),
                padding,
            });
        });
    }

    /// Whether the character does not start on the solid side of a part of a one-way body. It is let a little way in, as far as
    /// rounding and a neighbouring part could take it.
    fn passes_one_way(&self, body: &Body, part: &ConvexPart) -> bool {
        let depth = 2.0 * self.settings.effective_padding();
        let is_above = |direction: Vec3| part.gap_to(&self.initial_shape, direction.into()) > -depth;
        let is_on_it = |(normal, distance): (Vec3, f32)| distance > -depth && body.is_solid_towards(normal);
        !(body.one_way().is_some_and(is_above)
            || cast::separation(part, &self.initial_shape, f32::INFINITY).is_some_and(is_on_it))
    }

    /// Whether the character starts behind a triangle, or is part-way through it from behind.
    fn is_behind_triangle(&self, part: &ConvexPart) -> bool {
        let Some((normal, offset)) = cast::triangle_plane(part) else { return false };
        let is_passing_through = |(_, distance): (Vec3, f32)| {
            distance < -self.settings.step_height || self.initial_velocity.dot(normal) > 0.0
        };
        normal.dot(self.initial_shape.aabb().center().into()) < offset
            || cast::separation(part, &self.initial_shape, -self.settings.effective_padding())
                .is_some_and(is_passing_through)
    }

    /// Where `shape`, moving by `delta`, first comes within the padding of an obstacle.
    pub fn cast(&mut self, shape: &ConvexPart, delta: Vec3) -> Option<ObstacleHit> {
        let swept = shape.aabb().swept(delta);
        self.gather(&swept.loosened(self.settings.effective_padding()));
        let mut first: Option<ObstacleHit> = None;
        let mut first_separation = f32::MAX;
        for obstacle in &self.all {
            if !obstacle.intersects(&swept, 0.0) || self.ignored.contains(&obstacle.body) {
                continue;
            }
            let limit = first.map_or(1.0, |first| first.fraction);
            let Some(hit) = obstacle.first_hit(shape, delta, obstacle.padding, limit) else {
                continue;
            };
            // The nearest wins a tie, as at fraction 0, since an internal edge would deflect the character.
            let separation = hit.axis.separation - obstacle.padding;
            if first.is_none() || (hit.fraction, separation) < (limit, first_separation) {
                let normal = hit.axis.normal.into();
                first = Some(ObstacleHit {
                    body: obstacle.body,
                    part: obstacle.number,
                    normal,
                    fraction: hit.fraction,
                });
                first_separation = separation;
            }
        }
        first
    }

    /// A contact for each obstacle that is no more than `max_separation` beyond the padding of `shape`.
    pub fn contacts(&mut self, shape: &ConvexPart, max_separation: f32) -> SmallVec<[ObstacleContact; 4]> {
        self.within(shape, max_separation).map(|(_, contact)| contact).collect()
    }

    /// The same contacts, nearest first, without those on internal edges.
    pub fn surface_contacts(
        &mut self,
        shape: &ConvexPart,
        max_separation: f32,
    ) -> SmallVec<[ObstacleContact; 4]> {
        let mut all: SmallVec<[_; 8]> =
            self.within(shape, max_separation).map(|(obstacle, contact)| (obstacle.part, contact)).collect();
        all.sort_by(|a, b| a.1.separation.total_cmp(&b.1.separation));
        let mut planes = TouchedPlanes::default();
        let accepted = all
            .into_iter()
            .filter(|(part, contact)| planes.accept(part, contact.normal, 4.0 * CHARACTER_SLOP));
        accepted.map(|(_, contact)| contact).collect()
    }

    fn within<'s>(
        &'s mut self,
        shape: &'s ConvexPart,
        max_separation: f32,
    ) -> impl Iterator<Item = (&'s Obstacle<'a>, ObstacleContact)> {
        let aabb = shape.aabb();
        let padding = self.settings.effective_padding();
        self.gather(&aabb.loosened((padding + max_separation).fmax(0.0)));
        let candidates = self.all.iter().filter(move |obstacle| obstacle.intersects(&aabb, max_separation));
        candidates.filter_map(move |obstacle| {
            let (normal, distance) = obstacle.separation(shape, padding + max_separation)?;
            Some((
                obstacle,
                ObstacleContact {
                    body: obstacle.body,
                    part: obstacle.number,
                    normal,
                    separation: distance - padding,
                },
            ))
        })
    }

    /// The first surface within `depth` below `point`. `None` also if the point is inside an obstacle.
    pub fn probe_down(&mut self, point: Vec3, depth: f32) -> Option<ProbeHit> {
        let probe = ConvexPart::Sphere(Sphere { center: point.into(), radius: PROBE_RADIUS });
        let delta = -self.up.0 * depth;
        let swept = probe.aabb().swept(delta);
        self.gather(&swept);
        let mut first: Option<(f32, Vec3)> = None;
        for obstacle in self.all.iter().filter(|obstacle| obstacle.aabb.intersects(&swept)) {
            if cast::separation(&obstacle.part, &probe, -PROBE_RADIUS).is_some() {
                return None;
            }
            if let Some(hit) = cast::first_hit(&obstacle.part, &probe, delta, 0.0, 1.0)
                && first.is_none_or(|(fraction, _)| hit.fraction < fraction)
            {
                first = Some((hit.fraction, hit.axis.normal.into()));
            }
        }
        first.map(|(fraction, normal)| ProbeHit {
            height: self.up.height(point) - depth * fraction - PROBE_RADIUS,
            normal,
        })
    }
}

impl Obstacle<'_> {
    /// As [`cast::separation`], but a crusher keeps its normal.
    #[inline]
    pub fn separation(&self, shape: &ConvexPart, max_separation: f32) -> Option<(Vec3, f32)> {
        match self.crushing_axis(shape) {
            Some(axis) => {
                (axis.separation <= max_separation).then_some((axis.normal.into(), axis.separation))
            }
            None => cast::separation(&self.part, shape, max_separation),
        }
    }

    /// As [`cast::first_hit`], but a crusher keeps its normal.
    #[inline]
    pub fn first_hit(
        &self,
        shape: &ConvexPart,
        delta: Vec3,
        padding: f32,
        limit: f32,
    ) -> Option<PartHit<f32>> {
        match self.crushing_axis(shape) {
            Some(axis) => {
                cast::is_closing(axis.normal.into(), delta).then_some(PartHit { fraction: 0.0, axis })
            }
            None => cast::first_hit(&self.part, shape, delta, padding, limit),
        }
    }

    /// `None` unless it is a crusher, and penetrates `shape`.
    #[inline]
    fn crushing_axis(&self, shape: &ConvexPart) -> Option<SeparatingAxis> {
        let normal = self.crushing_normal?.into();
        cast::separation(&self.part, shape, 0.0)?;
        Some(SeparatingAxis {
            normal,
            separation: (shape.support(-normal) - self.part.support(normal)).dot(normal),
        })
    }

    #[inline]
    fn intersects(&self, aabb: &Aabb, margin: f32) -> bool {
        self.aabb.loosened(self.padding + margin).intersects(aabb)
    }
}

/// Whether a body is static or kinematic and not a character's, so that no character can affect its motion.
pub(super) fn is_immovable(body: &Body) -> bool {
    !body.is_dynamic() && body.character.is_none()
}

/// The contact point on a plane with this normal, at `distance` from `shape`. Where a flat side faces the plane, it
/// is the point nearest to the vertical axis of the shape.
pub(super) fn contact_point(shape: &ConvexPart, up: Up, normal: Vec3, distance: f32) -> Vec3 {
    let support = Vec3::from(shape.support((-normal).into()));
    let center = Vec3::from(shape.aabb().center());
    let outward = up.horizontal(normal).normalize_or_zero();
    up.with_height(center, up.height(support)) + outward * outward.dot(support - center) - normal * distance
}
