//! The second part of a saved world: what the solver carries from step to step, and the orders that decide its rounding.
//!
//! It is no format that must be kept. When it changes, or any type that it holds does, raise [`SOLVER_VERSION`].

use std::borrow::Cow;
use std::collections::BTreeMap;

use glam::{Vec3, Vec4};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{State, decode};
use crate::base::arena::{Arena, IndexSet};
use crate::base::error::Result;
use crate::base::math::Pose;
use crate::base::stored::{are_finite, in_range, is_arm, is_point, is_pose, is_unit, require};
use crate::bodies::Bodies;
use crate::characters::{Character, Crushers};
use crate::constraint_graph::{ConstraintKind, Link};
use crate::contacts::{BroadPhaseCache, ContactCache};
use crate::fluids::Immersion;
use crate::geometry::shape::SurfaceCache;
use crate::joints::{Joint, Release, RowState, SLOTS, ServoLoad};
use crate::solver::attachments::ParentCache;
use crate::stores::Stores;
use crate::vehicles::{Vehicle, WheelGround, WheelTorques};

/// It starts the part. Caches that have another are skipped.
pub(super) const SOLVER_VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "+2");

/// By the index of a geometry in the durable part.
pub(super) type Surfaces = BTreeMap<u32, SurfaceCache>;

/// A list that has no indices has an entry for each item of its store, in turn.
#[derive(Serialize, Deserialize)]
pub(super) struct Caches<'a> {
    pub surfaces: Surfaces,
    bodies: BodyCaches,
    broad_phase: BroadPhaseCache,
    contacts: ContactCache<'a>,
    joints: Vec<JointCache>,
    joint_lists: Vec<(u32, Vec<u32>)>,
    releases: Vec<Release>,
    links: Cow<'a, Arena<Link>>,
    characters: Vec<CharacterCache>,
    vehicles: Vec<VehicleCache>,
    vehicle_reach: f32,
    parents: Vec<ParentCache>,
    /// Each body that was in a fluid, with its drag.
    drags: Vec<(u32, [Vec3; 2])>,
}

#[derive(Serialize, Deserialize)]
struct BodyCaches {
    displacements: Vec<Vec3>,
    put_to_sleep: IndexSet,
    changed_fluids: IndexSet,
    direct: IndexSet,
    jitter_time: f32,
    jitter_anchors: BTreeMap<u32, (Pose, u32)>,
}

#[derive(Serialize, Deserialize)]
struct JointCache {
    link: Option<u32>,
    rows: [RowState; SLOTS],
    turns: [i32; 3],

    is_open: bool,
    /// A deformed body keeps those that it had.
    measures: ([Vec4; 2], f32),
    servo_load: Option<Box<ServoLoad>>,
    reflected_inertia: Option<f64>,
    /// Where a target was, and its velocities.
    target: Option<Box<(Pose, [Vec3; 2])>>,
}

#[derive(Serialize, Deserialize)]
struct CharacterCache {
    carrier: Option<u32>,
    pushed: SmallVec<[u32; 2]>,
    escape: Option<Vec3>,
    crushers: Crushers,
}

/// A vehicle that is woken in the middle of a step is solved with these.
#[derive(Serialize, Deserialize)]
struct VehicleCache {
    wheels: Vec<(Option<WheelGround>, WheelTorques)>,
    max_spin: f32,
    max_coupling: f32,
    is_coupled: bool,
    is_ground_edited: bool,
}

impl<'a> Caches<'a> {
    pub fn of(State { stores, characters, kinematics, .. }: &'a State, surfaces: Surfaces) -> Self {
        Self {
            surfaces,
            bodies: BodyCaches::of(&stores.bodies),
            broad_phase: BroadPhaseCache::of(&stores.broad_phase, &stores.bodies),
            contacts: ContactCache::of(&stores.contacts),
            joints: stores.joints.all.iter().map(|(_, joint)| JointCache::of(joint)).collect(),
            joint_lists: stores.joints.reordered_lists(),
            releases: stores.joints.releases.clone(),
            links: Cow::Borrowed(stores.graph.links()),
            characters: characters.all.iter().map(|(_, character)| CharacterCache::of(character)).collect(),
            vehicles: stores.vehicles.all.iter().map(|(_, vehicle)| VehicleCache::of(vehicle)).collect(),
            vehicle_reach: stores.vehicles.max_reach,
            parents: kinematics.attachments.caches(),
            drags: stores.immersions.0.iter().map(|immersion| (immersion.body, immersion.drag)).collect(),
        }
    }

    /// `None` if there are none, or they are another version's.
    pub fn decode(bytes: &[u8]) -> Result<Option<Self>> {
        match postcard::take_from_bytes(bytes) {
            Ok((SOLVER_VERSION, caches)) => decode(caches).map(Some),
            Ok((version, _)) => {
                log::info!(
                    "A world was saved by the solver {version}, and this is {SOLVER_VERSION}, so it will not go on with the same bits."
                );
                Ok(None)
            }
            Err(_) => Ok(None),
        }
    }

    /// The `state` has all of the durable part but its contacts.
    pub fn restore(self, State { stores, characters, kinematics, .. }: &mut State) -> Result<()> {
        self.bodies.restore(&mut stores.bodies)?;
        for &Release { bodies: [a, b], remaining } in &self.releases {
            stores.bodies.stored(a).and(stores.bodies.stored(b))?;
            in_range(a != b && (0.0..=1.0).contains(&remaining), "a body that was let go")?;
            stores.bodies.count_joint(a, b, true);
        }
        stores.joints.releases = self.releases;
        stores.broad_phase = self.broad_phase.restore(&stores.bodies)?;
        stores.contacts = self.contacts.restore(&stores.bodies, &mut stores.broad_phase)?;
        restore_links(self.links.into_owned(), &self.joints, stores)?;
        for_each(&mut stores.joints.all, self.joints, JointCache::restore)?;
        require(self.joint_lists.is_sorted_by(|a, b| a.0 < b.0), "the lists of joints are out of order")?;
        self.joint_lists.iter().try_for_each(|(body, list)| stores.joints.reorder(*body, list))?;

        for_each(&mut characters.all, self.characters, CharacterCache::restore)?;
        for_each(&mut stores.vehicles.all, self.vehicles, VehicleCache::restore)?;
        in_range((0.0..=f32::MAX).contains(&self.vehicle_reach), "the reach of the vehicles")?;
        stores.vehicles.max_reach = self.vehicle_reach;
        kinematics.attachments.restore_caches(self.parents)?;

        let is_valid = |(body, drag): &(u32, [Vec3; 2])| {
            (*body as usize) < stores.bodies.all.index_bound() && (drag[0] + drag[1]).is_finite()
        };
        in_range(
            self.drags.iter().all(is_valid) && self.drags.is_sorted_by(|a, b| a.0 < b.0),
            "the drag on a body",
        )?;
        stores.immersions.0 =
            self.drags.into_iter().map(|(body, drag)| Immersion::with_drag(body, drag)).collect();
        Ok(())
    }
}

/// Gives the graph its indices and colours. Each link must be that of one joint or manifold.
fn restore_links(links: Arena<Link>, caches: &[JointCache], stores: &mut Stores) -> Result<()> {
    const UNMATCHED: &str = "the links do not match the joints and the contacts";
    let Stores { bodies, joints, contacts, graph, .. } = stores;
    links.check()?;
    let mut awake = Vec::with_capacity(links.len());
    for ((index, joint), cache) in joints.all.iter().zip(caches) {
        require(joint.link.is_some() == cache.link.is_some(), UNMATCHED)?;
        if let (Some(made), Some(saved)) = (joint.link, cache.link) {
            let Link { a, b, item, part, colour } = graph.links()[made];
            let is_same =
                |link: &Link| link.is((a, b), ConstraintKind::Joint, colour.has_static_body(), (item, part));
            require(links.get(saved).is_some_and(is_same), UNMATCHED)?;
            awake.push((saved, joints.awake.contains(index)));
        }
    }
    for (index, contact) in contacts.all.iter() {
        let with_static = !bodies.all[contact.a].is_dynamic();
        for (nth, &saved) in (0..).zip(&contact.links) {
            let is_same = |link: &Link| {
                link.is((contact.a, contact.b), ConstraintKind::Manifold, with_static, (index, nth))
            };
            require(links.get(saved).is_some_and(is_same), UNMATCHED)?;
            awake.push((saved, contacts.awake.contains(index)));
        }
    }
    require(awake.len() == links.len(), UNMATCHED)?;
    graph.replace_links(links)?;
    awake.into_iter().for_each(|(link, is_awake)| graph.set_awake(link, is_awake));
    Ok(())
}

fn for_each<T, C>(
    arena: &mut Arena<T>,
    caches: Vec<C>,
    restore: impl Fn(C, &mut T) -> Result<()>,
) -> Result<()> {
    require(caches.len() == arena.len(), "a cache is missing")?;
    caches
        .into_iter()
        .zip(arena.slots_mut().iter_mut().flatten())
        .try_for_each(|(cache, item)| restore(cache, item))
}

impl BodyCaches {
    #[allow(clippy::disallowed_methods, reason = "the anchors are sorted")]
    fn of(bodies: &Bodies) -> Self {
        Self {
            displacements: bodies.all.iter().map(|(_, body)| body.last_displacement).collect(),
            put_to_sleep: bodies.put_to_sleep.clone(),
            changed_fluids: bodies.changed_fluids.clone(),
            direct: bodies.direct.clone(),
            jitter_time: bodies.jitter.time,
            jitter_anchors: bodies.jitter.anchors.iter().map(|(&body, &anchor)| (body, anchor)).collect(),
        }
    }

    fn restore(self, bodies: &mut Bodies) -> Result<()> {
        for_each(&mut bodies.all, self.displacements, |displacement, body| {
            body.last_displacement = displacement;
            in_range(is_point(displacement.as_dvec3()), "the displacement of a body")
        })?;
        self.changed_fluids
            .iter()
            .chain(self.direct.iter())
            .try_for_each(|body| bodies.stored(body).map(drop))?;
        let is_valid = |(pose, samples): &(Pose, u32)| is_pose(pose) && *samples < 1 << 31;
        in_range(
            self.jitter_time.is_finite() && self.jitter_anchors.values().all(is_valid),
            "a sample of a heap",
        )?;
        (bodies.put_to_sleep, bodies.changed_fluids, bodies.direct) =
            (self.put_to_sleep, self.changed_fluids, self.direct);
        (bodies.jitter.time, bodies.jitter.anchors) =
            (self.jitter_time, self.jitter_anchors.into_iter().collect());
        Ok(())
    }
}

impl JointCache {
    fn of(joint: &Joint) -> Self {
        Self {
            link: joint.link,
            rows: joint.rows,
            turns: joint.turns,

            is_open: joint.is_open,
            measures: (joint.local_anchors, joint.size),
            servo_load: (joint.servo_load != ServoLoad::default()).then(|| Box::new(joint.servo_load)),
            reflected_inertia: joint.coupled.as_ref().map(|coupled| coupled.reflected),
            target: joint
                .target_drive
                .as_ref()
                .map(|drive| Box::new((joint.ends[0].frame, drive.velocities))),
        }
    }

    fn restore(self, joint: &mut Joint) -> Result<()> {
        let (anchors, size) = self.measures;
        let servo_load = self.servo_load.map_or_else(ServoLoad::default, |load| *load);
        let is_valid =
            self.rows.iter().all(|row| are_finite(&[row.force, row.drive_force, row.position, row.speed]))
                && anchors.iter().all(|anchor| is_point(anchor.truncate().as_dvec3()) && anchor.w >= 0.0)
                && (size > 0.0 && self.reflected_inertia.is_none_or(|it| it >= 0.0))
                && (are_finite(&servo_load.masses) && servo_load.inertia.is_finite())
                && servo_load.carried.is_none_or(|(end, fraction)| end < 2 && fraction.is_finite())
                && self
                    .target
                    .as_deref()
                    .is_none_or(|(pose, [linear, angular])| is_pose(pose) && (linear + angular).is_finite());
        in_range(is_valid, "the cache of a joint")?;

        (joint.link, joint.rows, joint.turns) = (self.link, self.rows, self.turns);
        joint.is_open = self.is_open;
        (joint.local_anchors, joint.size, joint.servo_load) = (anchors, size, servo_load);
        joint
            .coupled
            .iter_mut()
            .zip(self.reflected_inertia)
            .for_each(|(coupled, inertia)| coupled.reflected = inertia);
        if let (Some(drive), Some(target)) = (&mut joint.target_drive, self.target) {
            (joint.ends[0].frame, drive.velocities) = *target;
        }
        Ok(())
    }
}

impl CharacterCache {
    fn of(character: &Character) -> Self {
        Self {
            carrier: character.carrier,
            pushed: character.pushed.clone(),
            escape: character.escape,
            crushers: character.crushers.clone(),
        }
    }

    fn restore(self, character: &mut Character) -> Result<()> {
        let mut directions = self.crushers.iter().map(|crusher| crusher.local_normal).chain(self.escape);
        in_range(directions.all(is_unit), "the cache of a character")?;
        (character.carrier, character.pushed) = (self.carrier, self.pushed);
        (character.escape, character.crushers) = (self.escape, self.crushers);
        Ok(())
    }
}

impl VehicleCache {
    fn of(vehicle: &Vehicle) -> Self {
        Self {
            wheels: vehicle.wheels.iter().map(|wheel| (wheel.ground, wheel.torques)).collect(),
            max_spin: vehicle.drivetrain.max_spin,
            max_coupling: vehicle.drivetrain.max_coupling,
            is_coupled: vehicle.is_coupled,
            is_ground_edited: vehicle.is_ground_edited,
        }
    }

    fn restore(self, vehicle: &mut Vehicle) -> Result<()> {
        let is_valid =
            self.wheels.len() == vehicle.wheels.len() && self.max_spin >= 0.0 && self.max_coupling >= 0.0;
        in_range(is_valid, "the cache of a vehicle")?;
        for (wheel, (ground, torques)) in vehicle.wheels.iter_mut().zip(self.wheels) {
            let identity = |it: WheelGround| (it.body, it.support, it.point, it.normal, it.friction);
            let is_valid = |it: WheelGround| {
                (f32::MIN_POSITIVE..=1.01).contains(&it.cosine)
                    && (are_finite(&[it.lag, it.drift]) && is_arm(it.surface_velocity))
                    && (it.rolling_resistance >= 0.0 && it.max_loose_force >= 0.0)
            };
            let is_finite = are_finite(&[torques.drive, torques.track_speed])
                && torques.brake >= 0.0
                && torques.rolling >= 0.0;
            in_range(
                ground.map(identity) == wheel.ground.map(identity)
                    && ground.is_none_or(is_valid)
                    && is_finite,
                "the cache of a wheel",
            )?;
            (wheel.ground, wheel.torques) = (ground, torques);
        }
        (vehicle.drivetrain.max_spin, vehicle.drivetrain.max_coupling) = (self.max_spin, self.max_coupling);
        (vehicle.is_coupled, vehicle.is_ground_edited) = (self.is_coupled, self.is_ground_edited);
        Ok(())
    }
}
