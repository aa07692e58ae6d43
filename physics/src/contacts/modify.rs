//! Contact modification: the material of a contact, and whether the solver acts on it.

use glam::{DVec3, Vec3, Vec3A};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::cache::ContactState;
use super::{Contact, Contacts, Manifold, speculative_gap};
use crate::base::portable::{Direction, MinMax, Rotation};
use crate::base::tuning::SIMILAR_NORMAL;
use crate::bodies::{Body, Combine, HookBody, HookContact, check, hooks_allow};

/// B rides on A while its speed over A is under this fraction of the speed that A's rotation gives it.
const RIDING_SLIP: f32 = 0.1;
/// A dynamic carrier has at least this many times the bounding radius of its rider. Like bodies in a heap turn together only briefly.
const MIN_CARRIER_SIZE: f32 = 1.5;
/// A rider that would creep more slowly than this needs no correction (m/s).
const MIN_CREEP: f32 = 2e-6;

/// How two surfaces act on each other.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Material {
    pub friction: f32,
    pub restitution: f32,
    /// The greatest torque against rolling, over the normal force (m).
    pub rolling_arm: f32,
    /// The velocity of B relative to A at which they do not slip, in world axes (m/s).
    pub surface_velocity: Vec3,
}

/// What a manifold has besides, if one of its bodies has [surface settings](crate::bodies::SurfaceSettings) or rides on the other.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct ManifoldSurface {
    pub material: Material,
    /// The warm start of rolling resistance: its torque on B over the normal force, in world axes (m).
    pub rolling: Vec3,
    /// Zero unless B rides on A.
    pub riding: Riding,
    /// In A's axes, by which the next step finds it.
    pub(super) normal: Vec3,
}

/// The motion of B about A, if it rides on A while that turns. Jacobians are constant over a step, so friction would otherwise take B along the
/// tangent, and outwards by ½ ω² r dt² in every step.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Riding {
    /// ω × r, for the offset r between their centres of mass (m/s).
    pub velocity: Vec3,
    /// The centripetal acceleration, at which the target of friction changes (m/s²).
    pub acceleration: Vec3,
}

/// Where two bodies touch, in the world.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Touch {
    pub point: DVec3,
    /// From A to B.
    pub normal: Vec3,
    pub separation: f32,
    /// By their numbers.
    pub parts: [u32; 2],
    /// Whether they held each other here in the last step. If not, what is deep in a one-way surface is on its way through.
    pub was_held: bool,
}

impl Material {
    /// Of two bodies that have no surface settings.
    #[inline]
    pub fn plain([a, b]: [&Body; 2]) -> Self {
        let friction = Combine::GeometricMean.apply(a.friction, b.friction);
        Self { friction, restitution: a.restitution.fmax(b.restitution), ..Self::default() }
    }

    /// `None` if a one-way surface or a hook lets the bodies pass.
    pub fn at(indices: [u32; 2], bodies @ [a, b]: [&Body; 2], touch: &Touch) -> Option<Self> {
        let is_entering = a.one_way().or(b.one_way()).is_some()
            && !touch.was_held
            && touch.separation < -speculative_gap(b, 0.0);
        if is_entering
            || !a.is_solid_towards(touch.normal)
            || !b.is_solid_towards(-touch.normal)
            || !hooks_allow(indices, bodies)
        {
            return None;
        }
        let [of_a, of_b] = bodies.map(Body::surface_settings);
        let parts = [a.part(touch.parts[0]), b.part(touch.parts[1])];
        let friction_rule = of_a.friction_rule.max(of_b.friction_rule).unwrap_or(Combine::GeometricMean);
        let restitution_rule = of_a.restitution_rule.max(of_b.restitution_rule).unwrap_or(Combine::Max);
        let mut contact = HookContact {
            point: touch.point,
            normal: touch.normal,
            separation: touch.separation,
            parts: touch.parts,
            enabled: true,
            friction: friction_rule
                .apply(parts[0].friction.unwrap_or(a.friction), parts[1].friction.unwrap_or(b.friction)),
            restitution: restitution_rule.apply(
                parts[0].restitution.unwrap_or(a.restitution),
                parts[1].restitution.unwrap_or(b.restitution),
            ),
            rolling_resistance: of_a.rolling_resistance.fmax(of_b.rolling_resistance),
            surface_velocity: a.surface_velocity() - b.surface_velocity(),
        };
        if of_a.hook.is_some() || of_b.hook.is_some() {
            for (side, hook) in [&of_a.hook, &of_b.hook].into_iter().enumerate() {
                let [own, other] = [side, 1 - side].map(|side| HookBody::new(indices[side], bodies[side]));
                let mut changed = contact;
                hook.iter().for_each(|hook| hook.modify(&own, &other, &mut changed));
                contact = reversed(&checked(&changed, &contact));
            }
        }
        let HookContact { friction, restitution, rolling_resistance, surface_velocity, .. } = contact;
        let rolling_arm = rolling_resistance * rolling_radius(bodies, touch.parts);
        contact.enabled.then_some(Self { friction, restitution, rolling_arm, surface_velocity })
    }
}

/// What a hook has `changed` of a contact, as far as that is allowed.
fn checked(changed: &HookContact, contact: &HookContact) -> HookContact {
    HookContact {
        enabled: changed.enabled,
        friction: check::friction(changed.friction).unwrap_or(contact.friction),
        restitution: check::restitution(changed.restitution).unwrap_or(contact.restitution),
        rolling_resistance: check::rolling_resistance(changed.rolling_resistance)
            .unwrap_or(contact.rolling_resistance),
        surface_velocity: check::velocity(changed.surface_velocity).unwrap_or(contact.surface_velocity),
        ..*contact
    }
}

/// As the other body sees it.
fn reversed(contact: &HookContact) -> HookContact {
    let &HookContact { normal, parts: [own, other], surface_velocity, .. } = contact;
    HookContact { normal: -normal, parts: [other, own], surface_velocity: -surface_velocity, ..*contact }
}

/// That of the smaller round part, unless a dynamic body is smaller still.
fn rolling_radius(bodies: [&Body; 2], parts: [u32; 2]) -> f32 {
    let round = (0..2).filter_map(|side| bodies[side].shape.geometry().rolling_radius(parts[side]));
    let dynamic = bodies.into_iter().filter(|body| body.is_dynamic());
    let bounds = dynamic.map(|body| body.bounding_radius.fmin(body.solid_shape().bounding_radius()));
    round.chain(bounds).reduce(f32::fmin).unwrap_or(0.0)
}

/// Whether a contact of two bodies may have restitution.
#[inline]
pub(crate) fn may_bounce(a: &Body, b: &Body) -> bool {
    a.is_elastic() || b.is_elastic()
}

impl Riding {
    /// `None` unless B rides on A while that turns.
    #[inline]
    pub fn of([a, b]: [&Body; 2], dt: f32) -> Option<Self> {
        let spin = Vec3A::from(a.angular_velocity);
        if a.is_dynamic() && a.bounding_radius < MIN_CARRIER_SIZE * b.bounding_radius
            || 0.5 * dt * spin.length_squared() * (a.bounding_radius + b.bounding_radius) < MIN_CREEP
        {
            return None;
        }
        let velocity = spin.crossed((b.pose.position - a.pose.position).as_vec3a());
        let slip = Vec3A::from(b.velocity - a.velocity) - velocity;
        let rides = slip.length_squared() < RIDING_SLIP * RIDING_SLIP * velocity.length_squared();
        rides.then(|| Self { velocity: velocity.into(), acceleration: spin.crossed(velocity).into() })
    }

    /// When A's lever arm is taken, in a step `dt` of sub-steps `h`: the mean time of the impulses. The centripetal force then has no
    /// torque on A (s).
    #[inline]
    pub fn lead_time(dt: f32, h: f32) -> f32 {
        0.5 * (dt - h)
    }
}

/// For a contact whose manifolds have been generated.
#[inline]
pub(super) fn combine_materials(contact: &mut Contact, bodies @ [a, b]: [&Body; 2], dt: f32) {
    Material { friction: contact.friction, restitution: contact.restitution, .. } = Material::plain(bodies);
    if a.surface.is_some() || b.surface.is_some() {
        contact.extras.get_or_insert_default();
    } else if contact.extras.is_some() && Riding::of(bodies, dt).is_none() {
        contact.extras = None;
    }
}

/// Gives each manifold its material for this step, and drops those that do not act.
#[cold]
pub(super) fn apply_surfaces(contact: &mut Contact, bodies @ [a, b]: [&Body; 2], riding: Option<Riding>) {
    let (manifolds, extras) = (&mut contact.manifolds, contact.extras.get_or_insert_default());
    let (indices, count) = ([contact.a, contact.b], manifolds.len());
    let mut surfaces = SmallVec::<[ManifoldSurface; 8]>::new();
    manifolds.retain(|manifold| {
        let normal = Vec3::from(manifold.local_normal());
        let cosine = |last: &&ManifoldSurface| last.normal.dot(normal);
        let similar = extras.surfaces.iter().filter(|last| cosine(last) > SIMILAR_NORMAL);
        let last = similar.max_by(|x, y| cosine(x).total_cmp(&cosine(y)));
        let deepest =
            manifold.points().iter().min_by(|x, y| x.w.total_cmp(&y.w)).copied().unwrap_or_default();
        let touch = Touch {
            point: a.pose.position
                + (manifold.offset + b.pose.rotation.rotate(deepest.truncate())).as_dvec3(),
            normal: manifold.normal,
            separation: deepest.w,
            parts: manifold.parts,
            was_held: last.is_some(),
        };
        let material = Material::at(indices, bodies, &touch);
        let riding = riding.filter(|_| manifold.impact_fraction == 0.0);
        if riding.is_some() {
            // That of a rolling contact is from later in the step.
            manifold.offset = (b.pose.position - a.pose.position).as_vec3();
        }
        surfaces.extend(material.map(|material| {
            let rolling = last.map_or(Vec3::ZERO, |last| last.rolling.clamp_length_max(material.rolling_arm));
            ManifoldSurface { material, rolling, riding: riding.unwrap_or_default(), normal }
        }));
        material.is_some()
    });
    extras.surfaces.clear();
    extras.surfaces.extend_from_slice(&surfaces);
    contact.restitution = extras.surfaces.iter().fold(0.0, |max, it| max.fmax(it.material.restitution));
    if manifolds.len() < count {
        contact.state = ContactState::Stale;
    }
}

impl Contact {
    /// Of one of its manifolds.
    #[inline]
    pub fn material(&self, manifold: usize) -> Material {
        let plain =
            Material { friction: self.friction, restitution: self.restitution, ..Material::default() };
        self.surface(manifold).map_or(plain, |surface| surface.material)
    }

    #[inline]
    pub fn has_surfaces(&self) -> bool {
        self.extras.is_some()
    }

    #[inline]
    pub fn surface(&self, manifold: usize) -> Option<&ManifoldSurface> {
        self.extras.as_ref()?.surfaces.get(manifold)
    }

    /// Keeps the `torque` of a manifold's rolling resistance, once its normal forces have been stored (N·m).
    pub fn store_rolling(&mut self, manifold: usize, torque: Vec3) {
        if let Some(surface) = self.extras.as_mut().and_then(|extras| extras.surfaces.get_mut(manifold)) {
            let arm = torque / self.manifolds[manifold].force();
            surface.rolling = if arm.is_finite() { arm + Vec3::ZERO } else { Vec3::ZERO };
        }
    }

    /// Whether a moving surface drags at its bodies.
    pub(super) fn is_driven(&self) -> bool {
        self.manifolds.iter().enumerate().any(|(nth, manifold)| {
            let Material { friction, surface_velocity, .. } = self.material(nth);
            let is_along = surface_velocity.cross(manifold.normal).length_squared()
                > 1e-6 * surface_velocity.length_squared();
            friction * manifold.force() > 0.0 && is_along
        })
    }
}

/// Has the solver skip the contacts of these pairs of bodies in this step.
pub(crate) fn disable_pairs(contacts: &mut Contacts, pairs: impl Iterator<Item = [u32; 2]>) {
    for [a, b] in pairs {
        if let Some(index) = contacts.between(a, b) {
            contacts.all[index].manifolds.iter_mut().for_each(Manifold::disable);
        }
    }
}
