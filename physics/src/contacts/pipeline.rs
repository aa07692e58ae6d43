//! The stages that one contact goes through in a step.
//!
//! On a cache miss they pass a [`ContactUpdate`] along, and only the cache writes its manifolds to the contact.

use super::cache::{self, Lookup, Separation};
use super::generate::{self, Collider, PairCollider};
use super::internal_edges::rolling;
use super::{Contact, Manifold, modify};
use crate::base::math::Pose;
use crate::base::portable::Rotation;
use crate::base::tuning::{CRUSH_FRACTION, MIN_SUBSTEPS, RESWEEP_FRACTION};
use crate::bodies::Body;
use crate::ccd::{self, Sweep};

/// One thread's working memory.
#[derive(Debug, Default)]
pub(super) struct PipelineScratch {
    pub collider: Collider,
    manifolds: Vec<Manifold>,
    /// Set if the last contact must be swept again after the solve.
    pub is_suspect: bool,
}

/// The new manifolds of a contact, while the stages work on them.
pub(crate) struct ContactUpdate<'a> {
    pub bodies: [&'a Body; 2],
    /// The length of the step (s).
    pub dt: f32,
    /// As in the [`Contact`].
    pub inner_radius: f32,
    pub slop: f32,
    /// The speculative gap (m).
    pub gap: f32,
    pub convex: bool,
    /// Whether the manifolds are on a shape with a curved surface.
    pub curved: bool,
    /// How far into the step the manifolds were generated: 0, except for a rolling contact (s).
    pub lead_time: f32,
    pub manifolds: &'a mut Vec<Manifold>,
    /// Set if there are no manifolds and the shapes are convex.
    pub separation: Option<Separation>,
    /// Cleared by a stage that makes the manifolds depend on the velocities, since they then hold for one step only.
    pub recyclable: bool,
    pub collider: PairCollider<'a>,
}

impl ContactUpdate<'_> {
    /// How far ahead the solver acts: its last pass looks one sub-step past the end of the step (s).
    #[inline]
    pub fn horizon(&self) -> f32 {
        self.dt + self.dt / MIN_SUBSTEPS as f32
    }
}

/// Brings the manifolds of a contact up to date for a step of `dt`. Returns a separating axis, if one is known.
#[inline(always)]
pub(super) fn update(
    contact: &mut Contact,
    bodies @ [a, b]: [&Body; 2],
    dt: f32,
    gap: f32,
    scratch: &mut PipelineScratch,
) -> Option<Separation> {
    let pose = b.pose.relative_to(&a.pose);
    let sweep = Sweep::if_fast(contact, bodies, dt);
    // Any part of a dynamic mesh or compound may be pushed towards B in the solve.
    scratch.is_suspect = !contact.convex && a.is_dynamic();
    let lookup = cache::look_up(contact, bodies, &pose, sweep.as_ref(), gap);
    contact.was_generated = matches!(lookup, Lookup::Miss);
    let separation = match lookup {
        Lookup::Separated(separation) => return Some(separation),
        Lookup::Hit => None,
        Lookup::Miss => regenerate(contact, bodies, &pose, sweep, dt, gap, scratch),
    };
    let riding = if contact.manifolds.is_empty() { None } else { modify::Riding::of(bodies, dt) };
    if contact.extras.is_some() || riding.is_some() {
        modify::apply_surfaces(contact, bodies, riding);
    }
    let is_crushed = |manifold: &Manifold| manifold.min_separation() < -CRUSH_FRACTION * contact.inner_radius;
    scratch.is_suspect |= !a.is_dynamic() && contact.manifolds.iter().any(is_crushed);
    separation
}

fn regenerate(
    contact: &mut Contact,
    bodies: [&Body; 2],
    pose: &Pose,
    sweep: Option<Sweep>,
    dt: f32,
    gap: f32,
    scratch: &mut PipelineScratch,
) -> Option<Separation> {
    let slop = contact.slop();
    let mut update = ContactUpdate {
        bodies,
        dt,
        inner_radius: contact.inner_radius,
        slop,
        gap,
        convex: contact.convex,
        curved: contact.curved,
        lead_time: 0.0,
        manifolds: &mut scratch.manifolds,
        separation: None,
        recyclable: true,
        collider: scratch.collider.for_pair([contact.a, contact.b], bodies, slop, &mut contact.shape_cache),
    };
    generate::manifolds(&mut update, pose, sweep.as_ref(), !contact.manifolds.is_empty());
    cache::match_warm_start(&contact.manifolds, update.manifolds, bodies);
    if let Some(sweep) = sweep {
        ccd::mark_left_supports(&mut update, &sweep);
        scratch.is_suspect |= update.manifolds.iter().any(|manifold| manifold.is_left);
        // A sweep ends at its first hit, and ignores the parts that touch at its start.
        let is_partial =
            !update.manifolds.is_empty() && sweep.motion_bound() > RESWEEP_FRACTION * update.inner_radius;
        let turns_fast =
            bodies.iter().any(|body| body.angular_speed_bound * dt > RESWEEP_FRACTION * update.inner_radius);
        // It may yet be disabled as an internal edge, and then nothing else would stop the body.
        let is_run_into = |manifold: &Manifold| {
            let arm = bodies[1].pose.rotation.rotate(manifold.points[0].truncate());
            manifold.min_separation() <= 0.0
                && manifold.closing_speed(bodies[0], bodies[1], arm) * dt
                    > RESWEEP_FRACTION * update.inner_radius
        };
        scratch.is_suspect |= !bodies[0].is_dynamic() && update.manifolds.iter().any(is_run_into);
        scratch.is_suspect |= ccd::add_impacts(&mut update, &sweep, &contact.manifolds)
            || is_partial && (!update.convex || turns_fast);
    } else if update.curved {
        rolling::correct_speculative(&mut update);
    }
    let state = cache::state_after(&update);
    contact.curved = update.curved;
    modify::combine_materials(contact, bodies, dt);
    cache::store(contact, pose, state, &scratch.manifolds)
}
