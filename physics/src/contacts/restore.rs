//! Saving the contacts and the broad phase, and building them again.
//!
//! Whatever follows from something else is built and not read. Every index that is read is checked, and so is every invariant that a
//! step relies on.

use std::borrow::Cow;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::broad_phase::BodyBvh;
use super::cache::ContactState;
use super::modify::{ManifoldSurface, Material, Riding};
use super::near_pairs::NearPairs;
use super::{
    BodyMotion, BroadPhase, CachedAxis, Contact, ContactKind, Contacts, Manifold, SensedPart, lifetime,
};
use crate::base::aabb::Aabb;
use crate::base::arena::{Arena, IndexSet};
use crate::base::bvh::{DynamicBvh, Topology};
use crate::base::error::Result;
use crate::base::kinds::BodyMode;
use crate::base::limits::{MAX_SIZE, MAX_STEP};
use crate::base::stored::{are_finite, damaged, in_range, is_point, is_pose, is_unit, require};
use crate::bodies::{Bodies, Body, ShapePair};
use crate::stores::Stores;

/// What a pair's events and forces go on from, in any version of the narrow phase.
pub(crate) struct LastingContact {
    pub bodies: [u32; 2],
    /// The parts that its begin event named, if it has had no end event since.
    pub touching: Option<[u32; 2]>,
    /// Each with the warm start of its rolling resistance.
    pub manifolds: SmallVec<[(Manifold, Vec3); 2]>,
    pub is_curved: bool,
    pub sensed: Vec<SensedPart>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ContactCache<'a> {
    all: Cow<'a, Arena<Contact>>,
    /// Of each contact in turn.
    axes: Vec<CachedAxis>,
    awake: Cow<'a, IndexSet>,
    pending: Cow<'a, [u32]>,
    near: Cow<'a, Arena<CachedAxis>>,
    near_awake: Cow<'a, IndexSet>,
    near_ends: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct BroadPhaseCache {
    /// Of each enabled body in turn.
    fat_aabbs: Vec<Aabb>,
    /// The statics and the movers, each with its degradation.
    trees: [(Topology, f32); 2],
    moved: IndexSet,
    dirty: IndexSet,
    dt: f32,
}

impl Contact {
    /// `None` if a new contact would be as good.
    pub fn lasting(&self) -> Option<LastingContact> {
        let manifolds = self.manifolds.iter().enumerate().map(|(nth, &(mut manifold))| {
            // The force of an impact is no guide to the next step's.
            if manifold.impact_fraction > 0.0 {
                manifold.clear_warm_start();
            }
            (manifold, self.surface(nth).map_or(Vec3::ZERO, |surface| surface.rolling))
        });
        let lasting = LastingContact {
            bodies: [self.a, self.b],
            touching: self.touching.then_some(self.first_parts),
            manifolds: manifolds.collect(),
            is_curved: self.curved,
            sensed: self.sensed().cloned().unwrap_or_default(),
        };
        (self.touching || !lasting.manifolds.is_empty() || !lasting.sensed.is_empty()).then_some(lasting)
    }

    fn check(&self, axis: &CachedAxis, bodies: &Bodies) -> Result<()> {
        let pair @ [a, b] = enabled_pair([self.a, self.b], bodies)?;
        let shapes = pair.map(|body| &body.shape);
        let is_of_pair = self.kind == ContactKind::of(pair)
            && self.convex == shapes.iter().all(|shape| shape.geometry().is_convex())
            && self.sensed().is_some() == (a.senses(b) || b.senses(a))
            && (b.is_dynamic() || self.is_sensor() && !a.is_dynamic())
            && axis.bodies == [self.a, self.b]
            && (!axis.may_be_near || NearPairs::admits(pair))
            && self.shape_cache.is_valid(ShapePair::solids(pair).shapes.map(|shape| shape.geometry()));
        require(is_of_pair, "a contact does not suit its bodies")?;

        let (state_is_valid, is_apart) = match self.state {
            ContactState::Stale | ContactState::Fixed => (true, false),
            ContactState::Separated(it) => {
                (self.convex && is_unit(it.normal) && it.distance.is_finite(), true)
            }
            ContactState::Clear(distance) => (!self.convex && distance.is_finite(), true),
            ContactState::Rolling { budget } => (budget.is_finite(), false),
        };
        let has_axis = axis.normal().is_some();
        let is_consistent = self.links.len() == self.manifolds.len()
            && (self.manifolds.is_empty() || !(is_apart || has_axis || self.is_sensor()))
            && !(has_axis && self.touching);
        require(state_is_valid && is_consistent, "a contact contradicts itself")?;

        let extras_are_valid = self.extras.as_ref().is_none_or(|extras| {
            extras.surfaces.iter().all(is_valid_surface) && extras.sensed.iter().flatten().all(is_valid_part)
        });
        let is_valid = (1e-9..=MAX_SIZE).contains(&self.inner_radius)
            && is_valid_material(&Material {
                friction: self.friction,
                restitution: self.restitution,
                ..Material::default()
            })
            && is_pose(&self.cached_pose)
            && self.manifolds.iter().all(|manifold| manifold.is_valid(shapes));
        in_range(is_valid && extras_are_valid && axis.is_sound(), "a contact")
    }
}

impl LastingContact {
    /// The next step generates its manifolds again.
    pub fn insert(mut self, stores: &mut Stores) -> Result<()> {
        let [a, b] = self.bodies;
        let pair = enabled_pair(self.bodies, &stores.bodies)?;
        in_range(self.sensed.iter().all(is_valid_part), "the overlap of a sensor part")?;
        // They only carry a warm start.
        self.manifolds.retain(|(manifold, rolling)| {
            manifold.is_valid(pair.map(|body| &body.shape)) && rolling.is_finite()
        });
        let has_surfaces = pair.iter().any(|body| body.surface.is_some());
        if !stores.bodies.may_collide(a, b) {
            return Ok(());
        }
        require(stores.broad_phase.insert_pair(a, b), LISTED_TWICE)?;

        let index = stores.contacts.add((a, b), &stores.bodies);
        let contact = &mut stores.contacts.all[index];
        if contact.a != a {
            self.touching.iter_mut().for_each(|parts| parts.reverse());
            self.sensed.iter_mut().for_each(SensedPart::reverse);
        }
        (contact.touching, contact.first_parts) =
            (self.touching.is_some(), self.touching.unwrap_or_default());
        contact.sensed_mut().into_iter().for_each(|sensed| sensed.append(&mut self.sensed));
        if contact.a == a && !contact.is_sensor() {
            contact.curved = self.is_curved;
            contact.manifolds.extend(self.manifolds.iter().map(|it| it.0));
            if has_surfaces {
                let surfaces = self.manifolds.iter().map(|&(manifold, rolling)| ManifoldSurface {
                    material: Material::default(),
                    rolling,
                    riding: Riding::default(),
                    normal: manifold.local_normal().into(),
                });
                contact.extras.get_or_insert_default().surfaces.extend(surfaces);
            }
        }
        lifetime::update_links(stores, index);
        Ok(())
    }
}

impl<'a> ContactCache<'a> {
    pub fn of(contacts: &'a Contacts) -> Self {
        Self {
            all: Cow::Borrowed(&contacts.all),
            axes: contacts.all.iter().map(|(index, _)| contacts.cached_axes[index as usize]).collect(),
            awake: Cow::Borrowed(&contacts.awake),
            pending: Cow::Borrowed(&contacts.pending),
            near: Cow::Borrowed(&contacts.near.all),
            near_awake: Cow::Borrowed(&contacts.near.awake),
            near_ends: contacts.near.ends(),
        }
    }

    /// Records their pairs in the broad phase. Their links are left to the caller to check.
    pub fn restore(self, bodies: &Bodies, broad_phase: &mut BroadPhase) -> Result<Contacts> {
        let (all, near) = (self.all.into_owned(), self.near.into_owned());
        all.check()?;
        near.check()?;
        require(self.axes.len() == all.len(), "a contact lacks its axis")?;
        broad_phase.pairs.reserve(all.len() + near.len());
        for (_, axis @ &CachedAxis { bodies: [a, b], .. }) in near.iter() {
            in_range(NearPairs::admits(enabled_pair([a, b], bodies)?) && axis.is_sound(), "a near pair")?;
            require(broad_phase.insert_pair(a, b), LISTED_TWICE)?;
        }

        let mut contacts = Contacts {
            near: NearPairs::from_parts(near, self.near_awake.into_owned(), &self.near_ends)?,
            cached_axes: vec![CachedAxis::invalid([0; 2], false); all.index_bound()],
            awake: self.awake.into_owned(),
            pending: self.pending.into_owned(),
            ..Contacts::default()
        };
        for ((index, contact), axis) in all.iter().zip(self.axes) {
            contact.check(&axis, bodies)?;
            require(broad_phase.insert_pair(contact.a, contact.b), LISTED_TWICE)?;
            contacts.cached_axes[index as usize] = axis;
            contacts.with_manifolds += usize::from(!contact.links.is_empty());
            [contact.a, contact.b].into_iter().for_each(|body| contacts.of_body.entry(body).push(u32::MAX));
        }
        for (index, contact) in all.iter() {
            for (body, position) in [contact.a, contact.b].into_iter().zip(contact.list_positions) {
                let place =
                    contacts.of_body.entry(body).get_mut(position as usize).filter(|it| **it == u32::MAX);
                *place.ok_or_else(|| damaged("the contacts are wrongly listed"))? = index;
            }
        }
        for index in contacts.awake.iter() {
            let may_be_awake = all.get(index).is_some_and(|contact| {
                let [a, b] = [contact.a, contact.b].map(|body| bodies.awake.contains(body));
                let joins_islands = !contact.links.is_empty() && bodies.all[contact.a].is_dynamic();
                if joins_islands { a && b } else { a || b }
            });
            require(may_be_awake, "a contact is awake without its bodies")?;
        }
        Ok(Contacts { all, ..contacts })
    }
}

impl BroadPhaseCache {
    pub fn of(broad_phase: &BroadPhase, bodies: &Bodies) -> Self {
        let enabled = bodies.all.iter().filter(|(_, body)| body.enabled);
        Self {
            fat_aabbs: enabled.map(|(index, _)| broad_phase.fat_aabbs[index as usize]).collect(),
            trees: [&broad_phase.statics, &broad_phase.movers]
                .map(|bvh| (bvh.leaves.topology(), bvh.degradation)),
            moved: broad_phase.moved.clone(),
            dirty: broad_phase.dirty.clone(),
            dt: broad_phase.dt,
        }
    }

    /// It has no pairs yet.
    pub fn restore(self, bodies: &Bodies) -> Result<BroadPhase> {
        let enabled = || bodies.all.iter().filter(|(_, body)| body.enabled);
        let is_valid = |aabb: &Aabb| {
            [aabb.min, aabb.max].iter().all(|it| is_point(it.as_dvec3())) && aabb.min.cmple(aabb.max).all()
        };
        in_range(
            self.fat_aabbs.len() == enabled().count() && self.fat_aabbs.iter().all(is_valid),
            "a fat AABB",
        )?;
        in_range((0.0..=MAX_STEP).contains(&self.dt), "the step")?;
        let (mut fat_aabbs, mut motions) = (Vec::new(), Vec::new());
        for ((index, body), &aabb) in enabled().zip(&self.fat_aabbs) {
            fat_aabbs.resize(index as usize + 1, aabb);
            motions.resize(index as usize + 1, BodyMotion::of(body));
        }

        let [statics, movers] = self.trees.map(|(topology, degradation)| {
            in_range(degradation.is_finite(), "the degradation of a BVH")?;
            Ok(BodyBvh { leaves: DynamicBvh::from_topology(&topology, &fat_aabbs)?, degradation })
        });
        let (statics, movers): (BodyBvh, BodyBvh) = (statics?, movers?);
        let tree_of =
            |body: &Body| if body.mode == BodyMode::Static { &statics.leaves } else { &movers.leaves };
        let is_whole = statics.leaves.len() + movers.leaves.len() == self.fat_aabbs.len()
            && enabled().all(|(index, body)| tree_of(body).contains(index))
            && self.moved.iter().all(|index| statics.leaves.contains(index) || movers.leaves.contains(index))
            && self.dirty.iter().all(|index| movers.leaves.contains(index));
        require(is_whole, "the broad phase does not hold the enabled bodies")?;
        let Self { moved, dirty, dt, .. } = self;
        Ok(BroadPhase { statics, movers, fat_aabbs, motions, moved, dirty, dt, pairs: Default::default() })
    }
}

const LISTED_TWICE: &str = "a pair of bodies is listed twice";

fn enabled_pair([a, b]: [u32; 2], bodies: &Bodies) -> Result<[&Body; 2]> {
    let pair = [bodies.stored(a)?, bodies.stored(b)?];
    require(a != b && pair.iter().all(|body| body.enabled), "a contact is not of two enabled bodies")
        .map(|()| pair)
}

fn is_valid_material(&Material { friction, restitution, rolling_arm, surface_velocity }: &Material) -> bool {
    let numbers = [friction, restitution, rolling_arm];
    are_finite(&numbers) && numbers.iter().all(|&number| number >= 0.0) && surface_velocity.is_finite()
}

fn is_valid_surface(ManifoldSurface { material, rolling, riding, normal }: &ManifoldSurface) -> bool {
    is_valid_material(material)
        && is_unit(*normal)
        && [rolling, &riding.velocity, &riding.acceleration].iter().all(|it| it.is_finite())
}

fn is_valid_part(part: &SensedPart) -> bool {
    part.side < 2 && part.info.is_valid()
}
