//! Putting islands to sleep and waking them. A sleeping body is in none of the sets that a step visits.

use glam::Vec3;
use smallvec::SmallVec;

use super::Islands;
use crate::base::kinds::BodyMode;
use crate::base::step::StepContext;
use crate::base::tuning::{DRIFT_SPEED_FRACTION, EMERGING_RATE, SLEEP_TIME};
use crate::contacts::{BodyMotion, Contact, lifetime, speculative_gap};
use crate::fluids;
use crate::geometry::are_within;
use crate::stores::Stores;

/// Wakes a dynamic body and its island: all that it touches or is joined to, directly or through other dynamic bodies.
pub(crate) fn wake_island(stores: &mut Stores, index: u32) {
    let mut pending = SmallVec::<[u32; 32]>::from_elem(index, 1);
    while let Some(body) = pending.pop() {
        if stores.bodies.all[body].is_dynamic() && wake_one(stores, body) {
            stores.graph.changed = true;
            let linked = stores
                .contacts
                .linked(body)
                .chain(stores.joints.linked(body))
                .chain(stores.graph.wheels.linked(body));
            pending.extend(linked.filter(|&other| !stores.bodies.awake.contains(other)));
        }
    }
}

/// Wakes a body of any mode that was edited or is moving, and the islands that touch it or are joined to it.
pub(crate) fn wake_with_dependents(stores: &mut Stores, index: u32) {
    stores.bodies.all[index].rest_time = 0.0;
    stores.bodies.jitter.forget(index);
    if stores.bodies.fluids.contains(index) {
        stores.bodies.changed_fluids.insert(index);
        wake_immersed(stores, index);
    }
    match stores.bodies.all[index].mode {
        BodyMode::Dynamic => return wake_island(stores, index),
        BodyMode::Kinematic => _ = wake_one(stores, index),
        BodyMode::Static => (),
    }
    for nth in 0..stores.contacts.of(index).len() {
        let contact = &stores.contacts.all[stores.contacts.of(index)[nth]];
        if !contact.manifolds.is_empty() {
            let other = contact.b;
            stores.bodies.all[other].rest_time = 0.0;
            stores.bodies.jitter.forget(other);
            wake_island(stores, other);
        }
    }
    for joined in
        stores.joints.linked(index).chain(stores.graph.wheels.on(index)).collect::<SmallVec<[u32; 16]>>()
    {
        stores.bodies.all[joined].rest_time = 0.0;
        wake_island(stores, joined);
    }
}

/// Wakes what is in or near a fluid.
pub(crate) fn wake_immersed(stores: &mut Stores, fluid: u32) {
    for body in fluids::held_by(fluid, stores).collect::<SmallVec<[u32; 16]>>() {
        stores.bodies.all[body].rest_time = 0.0;
        wake_island(stores, body);
    }
}

/// Stops a dynamic body and its island, and puts them to sleep whether or not they rest.
pub(crate) fn put_island_to_sleep(stores: &mut Stores, index: u32) {
    let mut pending = SmallVec::<[u32; 32]>::from_elem(index, 1);
    while let Some(index) = pending.pop() {
        let body = &mut stores.bodies.all[index];
        if body.is_dynamic() && stores.bodies.awake.contains(index) {
            body.set_velocities(Vec3::ZERO, Vec3::ZERO);
            body.loads.iter_mut().for_each(|loads| (loads.force, loads.torque) = Default::default());
            stores.broad_phase.set_motion(index, BodyMotion::of(body));
            sleep_one(stores, index);
            remove_left_contacts(stores, index);
            // They were last updated before its last move, or never.
            stores.contacts.invalidate(index);
            stores.bodies.put_to_sleep.insert(index);
            pending.extend(stores.contacts.linked(index).chain(stores.joints.linked(index)));
            pending.extend(stores.graph.wheels.linked(index));
        }
    }
}

/// Removes the contacts with what a body is no longer near, as after a teleport. Those bodies are not of its island.
fn remove_left_contacts(stores: &mut Stores, index: u32) {
    let is_left = |&contact: &u32| {
        let Contact { a, b, ref manifolds, .. } = stores.contacts.all[contact];
        let [a, b] = [a, b].map(|body| &stores.bodies.all[body]);
        let (pose, gap) = (b.shape_pose().relative_to(&a.shape_pose()), speculative_gap(b, 0.0));
        !manifolds.is_empty() && !are_within(&a.shape, &b.shape, &pose, gap)
    };
    for contact in stores.contacts.of(index).iter().copied().filter(is_left).collect::<SmallVec<[u32; 8]>>() {
        lifetime::remove(stores, contact);
        stores.broad_phase.search_again(index, &stores.bodies);
    }
}

/// Marks one body awake. Returns whether it was asleep.
pub(crate) fn wake_one(Stores { bodies, contacts, joints, graph, .. }: &mut Stores, index: u32) -> bool {
    let was_asleep = bodies.all[index].enabled && bodies.awake.insert(index);
    if was_asleep {
        bodies.all[index].rest_time = 0.0;
        bodies.put_to_sleep.remove(index);
        contacts.wake(index, graph);
        joints.sync_awake_of(index, bodies, graph);
    }
    was_asleep
}

/// Marks one body asleep. The rest of its island must be asleep too, or about to be.
pub(super) fn sleep_one(Stores { bodies, contacts, joints, graph, vehicles, .. }: &mut Stores, index: u32) {
    vehicles.sleep(index, bodies);
    graph.changed |= bodies.awake.remove(index);
    bodies.all[index].last_displacement = Vec3::ZERO;
    bodies.jitter.forget(index);
    contacts.sleep(index, bodies, graph);
    joints.sync_awake_of(index, bodies, graph);
}

/// Puts to sleep the islands whose bodies have all been at rest, or in place, for long enough.
pub(crate) fn sleep_resting_islands(stores: &mut Stores, islands: &Islands, step: &StepContext) {
    let is_sampled = stores.bodies.jitter.is_due(step.dt);
    for island in &islands.all {
        let members = islands.bodies(island);
        // A joint may have a drive that moves very slowly.
        let is_jittering =
            is_sampled && island.links > 0 && island.joints == 0 && stores.bodies.sample_jitter(members);
        let bodies = &stores.bodies.all;
        // Half a step allows for the rounding in the sum of the steps.
        if !is_jittering && members.iter().any(|&body| bodies[body].rest_time + 0.5 * step.dt < SLEEP_TIME) {
            continue;
        }
        // The direct solver undoes an overlap at a rate in proportion to the thickness, which may be below the sleep speed.
        let is_emerging = |&index: &u32| {
            let body = &bodies[index];
            stores.bodies.direct.contains(index)
                && body.last_displacement.length() > EMERGING_RATE * body.inner_radius * step.dt
        };
        if !is_jittering && members.iter().any(is_emerging) {
            continue;
        }
        // Under weak gravity a body can fall for a long time before it is fast enough to count as moving.
        let first = &bodies[members[0]];
        let acceleration =
            Vec3::select(first.locks.translation, Vec3::ZERO, step.gravity * first.gravity_scale);
        // Nothing but damping stops a body that touches nothing, and no noise in the solver moves it.
        let speed = first.velocity.length() + first.angular_velocity.length() * first.bounding_radius;
        if island.links == 0
            && !(island.is_borne && acceleration != Vec3::ZERO)
            && (acceleration != Vec3::ZERO || speed > DRIFT_SPEED_FRACTION * first.sleep_speed())
        {
            continue;
        }
        for &index in members {
            let body = &mut stores.bodies.all[index];
            body.set_velocities(Vec3::ZERO, Vec3::ZERO);
            stores.broad_phase.set_motion(index, BodyMotion::of(body));
            sleep_one(stores, index);
        }
    }
}
