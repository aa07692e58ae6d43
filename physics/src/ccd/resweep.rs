//! The sweep after the solve: which pairs need one, and the order in which bodies rebound.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use glam::{DVec3, Vec3};

use super::DividedIslands;
use super::pair::moves_too_little;
use super::path::Path;
use super::paths::{Pair, Paths, Scope, stay_apart};
use super::precedence::Precedence;
use super::rebound::spin_after_turn;
use super::sensors;
use super::trace::Trace;
use crate::base::aabb::Aabb;
use crate::base::limits::MAX_COORDINATE;
use crate::base::parallel::PerThread;
use crate::base::portable::MinMax;
use crate::base::step::StepContext;
use crate::base::tuning::{RESWEEP_FRACTION, SPECULATIVE_GAP};
use crate::bodies::{Bodies, Body};
use crate::contacts::{Collider, SweptContact};
use crate::stores::Stores;

/// Sweeping a path costs about this many items, as [`Workers::threads_for`](crate::base::parallel::Workers::threads_for) counts them.
const SWEEP_COST: usize = 16;

/// The bodies to sweep again, which the solver's threads add to as they move them.
#[derive(Debug, Default)]
pub(crate) struct FastBodies {
    any_sensors: bool,
    /// Each with whether it left its predicted path. One that did not is swept only against sensors.
    found: Mutex<Vec<(u32, bool)>>,
}

impl FastBodies {
    /// Lists a body that has just been moved, if it went far and either left its `predicted` path or may have passed a sensor.
    #[inline(always)]
    pub fn add_if_fast(&self, index: u32, body: &Body, predicted: Vec3, dt: f32) {
        let threshold = RESWEEP_FRACTION * body.inner_radius;
        let distance_squared = body.last_displacement.length_squared().fmax(predicted.length_squared());
        if body.ccd && distance_squared > threshold * threshold {
            // Contacts follow a rotation only to first order, so a body that spins fast can slip past them too.
            let deviated = body.last_displacement.distance(predicted) > threshold.fmin(SPECULATIVE_GAP)
                || body.angular_speed_bound * dt > threshold;
            let deflected = deviated && body.is_dynamic() && !body.sensor;
            if deflected || self.any_sensors {
                self.found.lock().unwrap_or_else(PoisonError::into_inner).push((index, deflected));
            }
        }
    }
}

/// What one thread finds on the paths that the solver gave.
#[derive(Debug, Default)]
struct Found {
    colliding: Vec<Pair>,
    /// Its part of [`Resweep::deflected`].
    strays: Vec<(Aabb, u32)>,
}

/// Working memory.
#[derive(Debug, Default)]
pub(crate) struct Resweep {
    fast: FastBodies,
    paths: Paths,
    precedence: Precedence,
    collider: Collider,
    found: PerThread<Found>,
    /// What the paths hit, each with its time.
    contacts: Vec<(f32, SweptContact)>,
    /// The bodies that have left their fat AABBs, each with that of its path.
    deflected: Vec<(Aabb, u32)>,
    struck: Vec<u32>,
    overlaps: PerThread<Vec<(f32, SweptContact)>>,
}

impl Resweep {
    /// The list for the solver to fill in this step.
    pub fn fast_bodies(&mut self, bodies: &Bodies) -> &FastBodies {
        self.fast.any_sensors = bodies.sensors.len() > 0;
        &self.fast
    }

    /// Sweeps the bodies that were deflected, and the pairs of the `suspect` contacts. Those that collide rebound.
    pub fn run(
        &mut self,
        stores: &mut Stores,
        step: &StepContext,
        suspect: &[u32],
        scope: Scope,
        divided: &mut DividedIslands,
    ) {
        let mut fast = std::mem::take(self.fast.found.get_mut().unwrap_or_else(PoisonError::into_inner));
        fast.extend(divided.bodies.iter().map(|&(_, body)| (body, true)));
        // A body that bounced may hit something else before the step ends, however large it is.
        let contacts = suspect.iter().filter_map(|&index| stores.contacts.all.get(index));
        let is_slow = |body: &Body| body.last_displacement.length() <= RESWEEP_FRACTION * body.inner_radius;
        let bounced =
            contacts.filter(|contact| contact.has_bounced() && is_slow(&stores.bodies.all[contact.b]));
        fast.extend(bounced.map(|contact| (contact.b, true)));
        self.struck.clear();
        if !fast.is_empty() || !suspect.is_empty() {
            let contacts = suspect.iter().filter_map(|&index| stores.contacts.all.get(index));
            self.paths.begin(contacts, stores, step.dt, scope, divided);
            fast.sort_unstable();
            self.find_collisions(stores, step, &fast, suspect);
            self.trace_collisions(stores, step);
            self.struck.extend(self.contacts.iter().flat_map(|(_, contact)| contact.bodies));
            self.struck.sort_unstable();
            self.struck.dedup();
            if self.fast.any_sensors && scope == Scope::Step {
                self.find_overlaps(stores, step, &mut fast);
            }
            self.move_bodies(&mut stores.bodies);
            self.contacts.sort_by(|(x, first), (y, second)| {
                second
                    .before_impact
                    .cmp(&first.before_impact)
                    .then(x.total_cmp(y))
                    .then(first.bodies.cmp(&second.bodies))
            });
        }
        fast.clear();
        self.fast.found = Mutex::new(fast);
    }

    /// The bodies of this step's rebounds, each once.
    pub fn struck_bodies(&self) -> impl Iterator<Item = u32> {
        self.struck.iter().copied()
    }

    /// All that the paths hit, with those before an impact first.
    pub fn take_contacts(&mut self) -> impl Iterator<Item = SweptContact> {
        self.contacts.drain(..).map(|(_, contact)| contact)
    }

    /// Most paths hit nothing, and all threads share the work of showing that.
    fn find_collisions(
        &mut self,
        stores: &Stores,
        step: &StepContext,
        fast: &[(u32, bool)],
        suspect: &[u32],
    ) {
        let paths = &self.paths;
        let collides_on =
            |pair: Pair, path: &Path| paths.first_collision(pair, path, 0.0..1.0, stores).is_some();
        let collides = |pair: &Pair| collides_on(*pair, &paths.of(pair.bodies[0], stores));
        let lists = self.found.first(step.workers.threads_for(fast.len() * SWEEP_COST));
        step.workers.distribute(lists, fast.chunks(8), |found, chunk| {
            for &(index, _) in chunk.iter().filter(|(_, deflected)| *deflected) {
                let path = paths.of(index, stores);
                let aabb = path.aabb(&stores.bodies.all[index]);
                // A stored pair is found from both its bodies if both are listed.
                let is_own = |pair: &Pair| {
                    let other = pair.bodies[1];
                    other > index || !pair.is_stored() || fast.binary_search(&(other, true)).is_err()
                };
                let pairs = paths.neighbours(index, &aabb, stores).into_iter();
                found.0.colliding.extend(pairs.filter(|pair| is_own(pair) && collides_on(*pair, &path)));
                if !stores.broad_phase.contains(index, &aabb) {
                    found.0.strays.push((aabb, index));
                }
            }
        });
        // Two bodies that were both deflected are not where the broad phase has them, so they are swept and pruned.
        self.deflected.clear();
        self.found.iter_mut().for_each(|found| self.deflected.append(&mut found.strays));
        self.deflected.sort_unstable_by(|a, b| a.0.min.x.total_cmp(&b.0.min.x).then(a.1.cmp(&b.1)));
        let deflected = &self.deflected;
        let lists = self.found.first(step.workers.threads_for(deflected.len() * SWEEP_COST));
        step.workers.distribute(lists, 0..deflected.len(), |found, nth| {
            let (aabb, index) = deflected[nth];
            let near = deflected[nth + 1..].iter().take_while(|other| other.0.min.x <= aabb.max.x);
            let pairs = near
                .filter(|other| other.0.intersects(&aabb) && other.1 != index)
                .map(|other| [index, other.1]);
            found.0.colliding.extend(
                pairs
                    .filter(|&[a, b]| stores.bodies.may_collide(a, b))
                    .map(|pair| Pair::look_up(pair, stores))
                    .filter(collides),
            );
        });
        let lists = self.found.first(step.workers.threads_for(suspect.len() * SWEEP_COST / 4));
        step.workers.distribute(lists, suspect.chunks(32), |found, chunk| {
            let pairs = chunk.iter().filter_map(|&index| {
                let contact = stores.contacts.all.get(index)?;
                let pair = Pair { bodies: [contact.a, contact.b], contact: Some(index), near: None };
                // Most are at rest, which their poses show before any path is made.
                let bodies @ [a, b] = pair.bodies.map(|body| &stores.bodies.all[body]);
                let [start_a, start_b] =
                    pair.bodies.map(|body| stores.broad_phase.motions()[body as usize].pose());
                let ends = [&start_b.relative_to(&start_a), &b.pose.relative_to(&a.pose)];
                (!moves_too_little(contact, bodies, ends)).then_some(pair)
            });
            let unswept = pairs.filter(|pair| fast.binary_search(&(pair.bodies[1], true)).is_err());
            found.0.colliding.extend(unswept.filter(collides));
        });
    }

    /// Traces the bodies from the highest rank down, so that each meets obstacles whose paths are final.
    fn trace_collisions(&mut self, stores: &mut Stores, step: &StepContext) {
        let Self { paths, precedence, collider, found, contacts, .. } = self;
        precedence.begin(step.gravity);
        let mut queue = BTreeSet::new();
        for Pair { bodies: pair @ [a, b], .. } in found.iter_mut().flat_map(|found| found.colliding.drain(..))
        {
            paths.add_neighbours(pair);
            queue.insert(precedence.rank(a, stores).min(precedence.rank(b, stores)));
        }
        while let Some(rank) = queue.pop_last() {
            if (Trace { stores, step, paths, precedence, collider, contacts }).run(rank.index) {
                let path = paths.of(rank.index, stores).into_owned();
                for pair in paths.neighbours(rank.index, &path.aabb(&stores.bodies.all[rank.index]), stores) {
                    let other = precedence.rank(pair.bodies[1], stores);
                    if other < rank {
                        if !pair.is_stored() {
                            paths.add_neighbours(pair.bodies);
                        }
                        if !stay_apart(pair, [&path, &paths.of(other.index, stores)], stores) {
                            queue.insert(other);
                        }
                    }
                }
            }
        }
    }

    fn find_overlaps(&mut self, stores: &Stores, step: &StepContext, fast: &mut Vec<(u32, bool)>) {
        let paths = &self.paths;
        fast.extend(paths.changed().map(|(index, _)| (index, true)));
        fast.sort_unstable();
        fast.dedup_by_key(|&mut (index, _)| index);
        let lists = self.overlaps.first(step.workers.threads_for(fast.len() * SWEEP_COST));
        step.workers.distribute(lists, fast.chunks(8), |overlaps, chunk| {
            chunk
                .iter()
                .for_each(|&(index, _)| sensors::find_overlaps(index, paths, stores, &mut overlaps.0));
        });
        self.overlaps.iter_mut().for_each(|overlaps| self.contacts.append(overlaps));
    }

    /// Moves the bodies that rebounded to the ends of their new paths.
    fn move_bodies(&self, bodies: &mut Bodies) {
        for (index, path) in self.paths.changed() {
            let body = &mut bodies.all[index];
            let position = DVec3::select(body.locks.translation, body.pose.position, path.end().position);
            let rotation = if body.locks.rotation.any() { body.pose.rotation } else { path.end().rotation };
            if rotation.is_finite() && position.abs().cmple(DVec3::splat(MAX_COORDINATE)).all() {
                let spin = spin_after_turn(body, body.angular_velocity, body.pose.rotation, rotation);
                body.last_displacement += (position - body.pose.position).as_vec3();
                body.pose.position = position;
                body.pose.rotation = rotation;
                body.set_velocities(body.velocity, spin);
            }
        }
    }
}
