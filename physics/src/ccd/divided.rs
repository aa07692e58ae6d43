//! Choosing the islands that take a step in several [collision steps](super::collision_steps).
//!
//! A small island takes them for any reason. A large one does only for a mechanism or a top, whose errors would add up
//! from step to step. A chip that spins off a heap must not multiply the cost of that.

use rustc_hash::FxHashMap;

use super::collision_steps::{
    MAX_VEHICLE_TILT, are_concave, interlocks, steps_for, steps_through_fluid, steps_to_follow_ground,
    steps_to_spin,
};
use super::path::Path;
use super::precedence::encloses;
use crate::base::arena::IndexSet;
use crate::base::math::Pose;
use crate::base::tuning::{MAX_DIVIDED_BODIES, MAX_SPIN_ANGLE};
use crate::contacts::Contact;
use crate::stores::Stores;

/// A top's travel is under this fraction of the speed of its rim, and its wobble under this fraction of its spin.
const TOP_FRACTION: f32 = 0.1;

/// The islands of one step that are divided.
#[derive(Debug, Default)]
pub(crate) struct DividedIslands {
    /// Their bodies, in ascending order of the number of collision steps, which comes first.
    pub bodies: Vec<(u32, u32)>,
    /// By body.
    pub(super) paths: FxHashMap<u32, DividedPath>,
    /// Bodies that are known to be in large islands.
    in_large: IndexSet,
    /// The bodies that need collision steps, each with the number if the need is a lasting one, and otherwise 1.
    needs: Vec<(u32, u32)>,
    island: Island,
}

#[derive(Debug)]
pub(super) struct DividedPath {
    /// The number of collision steps. Bodies with the same number take them together.
    pub steps: u32,
    pub path: Path,
}

impl DividedIslands {
    /// Finds them from the contacts that were `swept`, and from the bodies that spin fast, drive through a curve or are fast in a fluid.
    pub fn find(&mut self, swept: &[u32], stores: &Stores, dt: f32) {
        self.bodies.clear();
        self.paths.clear();
        self.in_large.clear();
        self.find_needs(swept, stores, dt);
        for nth in 0..self.needs.len() {
            self.divide_small(self.needs[nth].0, stores, dt);
        }
        // An island takes the steps of its first body, so that must be the one which needs most.
        self.needs.retain(|&(_, lasting)| lasting > 1);
        self.needs.sort_unstable_by_key(|&(body, steps)| (u32::MAX - steps, body));
        for nth in 0..self.needs.len() {
            let (body, steps) = self.needs[nth];
            if !self.paths.contains_key(&body) && self.island.fill(body, usize::MAX, false, |_| false, stores)
            {
                self.add_island(steps, stores);
            }
        }
        self.bodies.sort_unstable();
    }

    fn find_needs(&mut self, swept: &[u32], stores: &Stores, dt: f32) {
        let bodies = &stores.bodies;
        self.needs.clear();
        let contacts = swept.iter().filter_map(|&index| stores.contacts.all.get(index));
        for contact in contacts.filter(|contact| bodies.awake.contains(contact.b)) {
            if let steps @ 2.. = steps_for(contact, stores, dt) {
                let is_lasting = interlocks(contact, bodies) && bodies.direct.contains(contact.b);
                self.needs.push((contact.b, if is_lasting { steps } else { 1 }));
            }
        }
        let (motions, max_spin) = (stores.broad_phase.motions(), 0.5 * MAX_SPIN_ANGLE / dt);
        for index in bodies.awake.iter().filter(|&it| motions[it as usize].spin_squared > max_spin * max_spin)
        {
            if steps_to_spin(&bodies.all[index], dt) > 1 {
                let is_lasting =
                    if bodies.all[index].jointed { is_rotor(index, stores) } else { is_top(index, stores) };
                self.needs.push((index, if is_lasting { steps_of(index, stores, dt) } else { 1 }));
            }
        }
        let shots = stores.graph.immersed.iter().filter(|&index| steps_through_fluid(index, stores, dt) > 1);
        self.needs.extend(shots.map(|index| (index, 1)));
        let may_tilt = |&index: &u32| {
            motions[index as usize].spin_squared * dt * dt > MAX_VEHICLE_TILT * MAX_VEHICLE_TILT
        };
        let tilting = stores
            .graph
            .chassis
            .common(&bodies.awake)
            .filter(may_tilt)
            .filter(|&index| bodies.all[index].is_dynamic());
        self.needs.extend(
            tilting.filter(|&index| steps_to_follow_ground(index, stores, dt) > 1).map(|index| (index, 1)),
        );
    }

    /// Adds the island of a body if that is small, with the steps that anything in it needs.
    fn divide_small(&mut self, first: u32, stores: &Stores, dt: f32) {
        let Self { island, in_large, paths, .. } = self;
        let is_taken = |body: u32| in_large.contains(body) || paths.contains_key(&body);
        if is_taken(first) {
            return;
        }
        // Concave bodies that are only near come too if there is room, since they may land on the others.
        if ![true, false]
            .into_iter()
            .any(|near| island.fill(first, MAX_DIVIDED_BODIES, near, is_taken, stores))
        {
            return island.bodies.iter().for_each(|&body| _ = in_large.insert(body));
        }
        let steps = island.bodies.iter().map(|&body| steps_of(body, stores, dt)).max().unwrap_or(1);
        self.add_island(steps, stores);
    }

    fn add_island(&mut self, steps: u32, stores: &Stores) {
        for &body in &self.island.bodies {
            self.paths.insert(body, DividedPath { steps, path: Path::new(stores.bodies.all[body].pose) });
            self.bodies.push((steps, body));
        }
    }

    /// Records a body's pose after `done` of its collision steps.
    pub fn record(&mut self, body: u32, done: u32, pose: Pose) {
        if let Some(DividedPath { steps, path }) = self.paths.get_mut(&body) {
            path.move_to(done as f32 / *steps as f32, pose);
        }
    }
}

/// Whether a body is solved directly, and has a joint that lets it turn without end, as a ragdoll's limb has not.
fn is_rotor(index: u32, Stores { bodies, joints, .. }: &Stores) -> bool {
    let mut axes = joints.of(index).iter().flat_map(|&joint| &joints.all[joint].axes[3..]);
    bodies.direct.contains(index) && axes.any(|axis| !axis.is_limited())
}

/// Whether a body spins about a principal axis, and stays in place on what it touches.
fn is_top(index: u32, Stores { bodies, contacts, .. }: &Stores) -> bool {
    let body = &bodies.all[index];
    let limit = TOP_FRACTION * body.angular_velocity.length();
    let stays_on = |contact: &Contact| {
        let other = &bodies.all[contact.a ^ contact.b ^ index];
        !contact.manifolds.is_empty() && other.velocity.distance(body.velocity) < limit * body.bounding_radius
    };
    body.precession_rate() < limit && contacts.of(index).iter().any(|&it| stays_on(&contacts.all[it]))
}

/// The collision steps that a body and its contacts need.
fn steps_of(body: u32, stores: &Stores, dt: f32) -> u32 {
    let of_contacts =
        stores.contacts.of(body).iter().map(|&it| steps_for(&stores.contacts.all[it], stores, dt));
    let own = [steps_to_follow_ground(body, stores, dt), steps_through_fluid(body, stores, dt)];
    of_contacts.chain(own).fold(steps_to_spin(&stores.bodies.all[body], dt), u32::max)
}

/// The bodies of one island, as a list and as a set.
#[derive(Debug, Default)]
struct Island {
    bodies: Vec<u32>,
    members: IndexSet,
}

impl Island {
    /// Makes it the island of `first`, with any container and contents. Fails if that has over `limit` bodies, or one
    /// that `is_taken`.
    fn fill(
        &mut self,
        first: u32,
        limit: usize,
        with_near: bool,
        is_taken: impl Fn(u32) -> bool,
        stores @ Stores { bodies, contacts, joints, .. }: &Stores,
    ) -> bool {
        self.bodies.drain(..).for_each(|body| _ = self.members.remove(body));
        self.bodies.push(first);
        self.members.insert(first);
        let connects = |it: &&Contact| {
            !it.manifolds.is_empty()
                || !it.is_sensor()
                    && (encloses(it.a, it.b, stores)
                        || interlocks(it, bodies)
                        || with_near && are_concave(it, bodies))
        };
        let mut next = 0;
        while let Some(&index) = self.bodies.get(next) {
            let near = contacts.of(index).iter().map(|&contact| &contacts.all[contact]).filter(connects);
            for other in near
                .map(|contact| contact.a ^ contact.b ^ index)
                .chain(joints.linked(index))
                .chain(stores.graph.wheels.linked(index))
            {
                if bodies.all[other].is_dynamic()
                    && bodies.awake.contains(other)
                    && !self.members.contains(other)
                {
                    if self.bodies.len() == limit || is_taken(other) {
                        return false;
                    }
                    self.bodies.push(other);
                    self.members.insert(other);
                }
            }
            next += 1;
        }
        true
    }
}
