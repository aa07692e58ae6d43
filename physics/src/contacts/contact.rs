//! One pair of bodies that may touch, and its manifolds.

use std::cmp::Reverse;
use std::mem::offset_of;
use std::ops::Range;

use glam::{DVec3, Quat};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::Manifold;
use super::cache::{ContactState, ShapeCache};
use super::events::SensedPart;
use super::modify::ManifoldSurface;
use crate::base::math::Pose;
use crate::base::portable::MinMax;
use crate::base::simd::prefetch;
use crate::base::tuning::{
    MIN_SPECULATIVE_FRACTION, SLOP, SLOP_FRACTION, SPECULATIVE_FRACTION, SPECULATIVE_GAP, STANDARD_GRAVITY,
};
use crate::bodies::{Bodies, Body};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[repr(u64)] // So it has the most unused values, and marks the free slots of the arena in a cache line that is read anyway.
pub(crate) enum ContactKind {
    /// It has manifolds and emits events.
    Solid,
    /// One body is a sensor. It has no manifolds, and emits events for overlaps.
    Sensor,
    /// One body is a character's. It has manifolds, and the character emits the events.
    Character,
    /// Only [sensor parts](super::events::SensedPart) give the pair a contact. It has no manifolds.
    SensorParts,
}

impl ContactKind {
    pub(super) fn of([a, b]: [&Body; 2]) -> Self {
        let acts = || (a.sensor || b.sensor || a.is_dynamic() || b.is_dynamic()) && a.layers_match(b);
        if (a.has_part_filters() || b.has_part_filters()) && !acts() {
            Self::SensorParts
        } else if a.sensor || b.sensor {
            Self::Sensor
        } else if a.character.is_some() || b.character.is_some() {
            Self::Character
        } else {
            Self::Solid
        }
    }

    #[inline]
    pub(super) fn is_sensor(self) -> bool {
        matches!(self, Self::Sensor | Self::SensorParts)
    }
}

/// The size that the tolerances of a pair scale with.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PairScale {
    /// The smaller inner radius of its dynamic bodies (m).
    pub inner_radius: f32,
}

impl PairScale {
    /// The bodies are ordered as in a [`Contact`].
    #[inline]
    pub fn of([a, b]: [&Body; 2]) -> Self {
        Self {
            inner_radius: if a.is_dynamic() { b.inner_radius.fmin(a.inner_radius) } else { b.inner_radius },
        }
    }

    /// The penetration that is too small to matter (m).
    #[inline]
    pub fn slop(self) -> f32 {
        SLOP.fmin(SLOP_FRACTION * self.inner_radius)
    }
}

/// Two bodies in the order of a [`Contact`].
pub(crate) fn ordered([first, second]: [u32; 2], bodies: &Bodies) -> [u32; 2] {
    let rank =
        |index: u32| (!bodies.all[index].is_dynamic(), bodies.all[index].bounding_radius, Reverse(index));
    if rank(first) >= rank(second) { [first, second] } else { [second, first] }
}

/// The pose of B's shape in the space of A's, from that of its centre of mass in the space of A's.
#[inline]
pub(super) fn shape_pose([a, b]: [&Body; 2], pose: &Pose) -> Pose {
    Pose { position: pose.point(b.shape_offset) - a.shape_offset.as_dvec3(), ..*pose }
}

/// The separation within which a body has speculative contacts, in steps of `dt` (m). It is no less than the body can
/// fall from rest before the next step's contacts act.
#[inline]
pub(crate) fn speculative_gap(body: &Body, dt: f32) -> f32 {
    let gap = (SPECULATIVE_FRACTION * body.bounding_radius).fmax(0.75 * STANDARD_GRAVITY * dt * dt);
    // A mesh has no thickness in which a late contact could stop it.
    if gap < SPECULATIVE_GAP && body.shape.skin() == 0.0 {
        gap
    } else {
        SPECULATIVE_GAP.fmax(MIN_SPECULATIVE_FRACTION * body.inner_radius)
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[repr(C, align(64))] // What the solver uses is in three cache lines.
pub(crate) struct Contact {
    /// Its position in A's and in B's list of contacts.
    pub(super) list_positions: [u32; 2],
    /// The parts that its begin event named.
    pub(super) first_parts: [u32; 2],
    pub manifolds: SmallVec<[Manifold; 1]>,
    pub kind: ContactKind,
    /// `None` unless a body has surface settings, or rides on the other.
    pub(super) extras: Option<Box<ContactExtras>>,
    /// The body that is not dynamic, or else the larger.
    pub a: u32,
    /// Dynamic, unless one of the two is a sensor or has sensor parts.
    pub b: u32,
    /// The smaller inner radius of its dynamic bodies, which its tolerances scale with (m).
    pub inner_radius: f32,
    /// Of its manifolds, unless it has [`Self::extras`]. See [`Self::material`].
    pub friction: f32,
    /// The largest of its manifolds'.
    pub restitution: f32,
    /// Whether both shapes are convex.
    pub convex: bool,
    /// Whether its manifolds were last generated on a shape with a curved surface.
    pub curved: bool,
    /// Whether it has had a begin event, and no end event since.
    pub touching: bool,
    /// Whether the last step generated its manifolds, so that the next is likely to.
    pub(super) was_generated: bool,
    /// The constraint graph's link for each manifold.
    pub links: SmallVec<[u32; 2]>,
    /// B's pose in A's space when [`Self::state`] was cached.
    pub(super) cached_pose: Pose,
    pub(super) state: ContactState,
    pub(super) shape_cache: ShapeCache,
}

const _: () = assert!(size_of::<Option<Contact>>() <= 448);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct ContactExtras {
    /// One for each manifold.
    pub surfaces: SmallVec<[ManifoldSurface; 1]>,
    /// The sensor parts of either body that the other is in. `None` if neither has one that could report it.
    pub sensed: Option<Vec<SensedPart>>,
}

/// Most of a snapshot is contacts, and a `SmallVec`'s own `clone` is slow.
impl Clone for Contact {
    #[inline(always)]
    fn clone(&self) -> Self {
        let links = match *self.links {
            [] => SmallVec::new(),
            [link] => SmallVec::from_buf_and_len([link, 0], 1),
            _ => SmallVec::from_slice(&self.links),
        };
        let manifolds = match &*self.manifolds {
            [] => SmallVec::new(),
            [manifold] => SmallVec::from_buf([*manifold]),
            several => SmallVec::from_vec(several.to_vec()),
        };
        Self { links, manifolds, extras: self.extras.clone(), shape_cache: self.shape_cache.clone(), ..*self }
    }
}

impl Contact {
    /// The bytes that the solver uses.
    pub const SOLVED: Range<usize> =
        offset_of!(Self, manifolds) + Manifold::SOLVED.start..offset_of!(Self, links);

    pub(super) fn new(indices: [u32; 2], [a, b]: [&Body; 2], list_positions: [u32; 2]) -> Self {
        Self {
            a: indices[0],
            b: indices[1],
            inner_radius: PairScale::of([a, b]).inner_radius,
            kind: ContactKind::of([a, b]),
            convex: a.shape.geometry().is_convex() && b.shape.geometry().is_convex(),
            curved: false,
            touching: false,
            was_generated: false,
            cached_pose: Pose { position: DVec3::ZERO, rotation: Quat::IDENTITY },
            state: ContactState::Stale,
            links: SmallVec::new(),
            friction: 0.0,
            restitution: 0.0,
            extras: (a.senses(b) || b.senses(a))
                .then(|| Box::new(ContactExtras { sensed: Some(Vec::new()), ..ContactExtras::default() })),
            first_parts: [0; 2],
            manifolds: SmallVec::new(),
            list_positions,
            shape_cache: ShapeCache::default(),
        }
    }

    /// Whether it only reports overlaps.
    #[inline]
    pub fn is_sensor(&self) -> bool {
        self.kind.is_sensor()
    }

    #[inline]
    pub(super) fn sensed(&self) -> Option<&Vec<SensedPart>> {
        self.extras.as_ref()?.sensed.as_ref()
    }

    pub(super) fn sensed_mut(&mut self) -> Option<&mut Vec<SensedPart>> {
        self.extras.as_mut()?.sensed.as_mut()
    }

    /// The penetration that is too small to matter to this pair (m).
    #[inline]
    pub fn slop(&self) -> f32 {
        PairScale { inner_radius: self.inner_radius }.slop()
    }

    /// Whether one of its manifolds carries a force, or is so near that it well may. Thin bodies in a stack have
    /// manifolds with many that they cannot reach.
    #[inline]
    pub fn is_close(&self, manifold: &Manifold) -> bool {
        manifold.force() > 0.0 || manifold.min_separation() < 0.25 * self.inner_radius
    }

    /// Whether it has restitution, and had a time-of-impact contact in the last solve.
    pub fn has_bounced(&self) -> bool {
        self.restitution > 0.0 && self.manifolds.iter().any(|it| it.impact_fraction > 0.0 && it.impulse > 0.0)
    }

    /// Prefetches its heap allocations, or the heights under a body that is over a height field.
    #[inline]
    pub(super) fn prefetch(&self, bodies: &Bodies) {
        if !self.convex && self.manifolds.is_empty() {
            bodies.all[self.a].prefetch_under(&bodies.all[self.b]);
        }
        if self.manifolds.spilled() {
            prefetch(self.manifolds.as_ptr(), size_of_val(&self.manifolds[..]));
        }
        if self.curved || self.was_generated {
            self.shape_cache.prefetch();
        }
    }

    /// Prefetches what the solver uses of a manifold, if that is not in the contact itself.
    #[inline(always)]
    pub fn prefetch_manifold(&self, nth: usize) {
        if self.manifolds.spilled() {
            let manifold = self.manifolds.as_ptr().wrapping_add(nth);
            // It need not start a cache line.
            prefetch(manifold.wrapping_byte_add(Manifold::SOLVED.start), Manifold::SOLVED.len() + 1);
        }
    }
}
