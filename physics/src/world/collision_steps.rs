//! Stepping the [divided islands](crate::ccd::DividedIslands) apart from the rest.
//!
//! A step visits only what is in the awake sets. So the stores and the characters are lent to a second world with only those islands in
//! these sets, which runs the usual stages on them. For the main solve they are left out of the sets.

use std::mem::{swap, take};

use glam::Vec3;

use super::{State, World};
use crate::base::arena::IndexSet;
use crate::ccd::{DividedIslands, Scope};
use crate::contacts::BodyMotion;
use crate::solver::Solver;
use crate::stores::Stores;
use crate::vehicles;

/// Working memory.
#[derive(Default)]
pub(super) struct CollisionSteps {
    pub islands: DividedIslands,
    /// It is made when it is first needed, and has stores only while it runs.
    world: Option<Box<World>>,
    /// The awake bodies, contacts, joints and links of whichever world does not have the stores.
    awake: [IndexSet; 4],
    /// The bodies that move in one run of collision steps, with their motion and applied loads at its start.
    moving: Vec<(u32, BodyMotion, [Vec3; 2])>,
}

impl World {
    /// Takes the divided islands through the whole step, and leaves them out of the awake sets.
    pub(super) fn step_divided_islands(&mut self, dt: f32) {
        let steps = &mut self.scratch.collision_steps;
        let State { stores, characters, gravity, bounce_threshold, .. } = &mut self.state;
        steps.islands.find(self.scratch.narrow_phase.suspect_contacts(), stores, dt);
        if steps.islands.bodies.is_empty() {
            return;
        }
        let CollisionSteps { islands, world, awake, moving } = steps;
        let world = world.get_or_insert_default();
        if world.solver.width() != self.solver.width() {
            world.solver = Solver::new(self.solver.width());
        }
        world.solver.forget_plan();
        world.workers.clone_from(&self.workers);
        world.state.gravity = *gravity;
        world.state.bounce_threshold = *bounce_threshold;

        for &(steps, body) in &islands.bodies {
            let is_inside = |other: u32| islands.bodies.binary_search(&(steps, other)).is_ok();
            stores.contacts.promote_where(body, &stores.bodies, is_inside);
        }
        set_awake(stores, &islands.bodies, false);
        stores.swap_awake(awake);
        swap(stores, &mut world.state.stores);
        swap(characters, &mut world.state.characters);
        let all = take(&mut islands.bodies);
        for bodies in all.chunk_by(|a, b| a.0 == b.0) {
            set_awake(&mut world.state.stores, bodies, true);
            world.run_collision_steps(bodies, islands, moving, dt);
            set_awake(&mut world.state.stores, bodies, false);
        }
        islands.bodies = all;
        swap(stores, &mut world.state.stores);
        swap(characters, &mut world.state.characters);
        stores.swap_awake(awake);
        stores.graph.changed = true;
        while let Some(body) = world.scratch.out_of_range.pop() {
            self.scratch.out_of_range.push(body);
        }
    }

    /// Returns the divided islands to the awake sets.
    pub(super) fn rejoin_divided_islands(&mut self) {
        let islands = &self.scratch.collision_steps.islands;
        set_awake(&mut self.state.stores, &islands.bodies, true);
        islands.bodies.iter().for_each(|&(_, body)| self.state.kinematics.list_moved(body));
    }

    /// `bodies` each have the same number of collision steps, and are the only ones awake.
    fn run_collision_steps(
        &mut self,
        bodies: &[(u32, u32)],
        islands: &mut DividedIslands,
        moving: &mut Vec<(u32, BodyMotion, [Vec3; 2])>,
        step: f32,
    ) {
        let count = bodies[0].0;
        let dt = step / count as f32;
        let Stores { bodies: all, contacts, joints, graph, .. } = &mut self.state.stores;
        for &(_, body) in bodies {
            let touched = contacts.of(body).iter().map(|&index| contacts.all[index].a);
            for other in touched
                .chain(joints.linked(body))
                .chain(graph.wheels.linked(body))
                .filter(|&other| all.kinematic.contains(other))
            {
                all.awake.insert(other);
            }
        }
        moving.clear();
        moving.extend(all.awake.iter().map(|index| {
            let body = &all.all[index];
            (
                index,
                BodyMotion::of(body),
                body.loads.as_ref().map_or([Vec3::ZERO; 2], |loads| [loads.force, loads.torque]),
            )
        }));

        for done in 1..=count {
            let step = self.state.step_context(dt, &self.workers);
            vehicles::find_ground_again(&mut self.state.stores, bodies.iter().map(|&(_, body)| body), &step);
            self.update_contacts(dt);
            self.plan(dt);
            self.solve(dt, dt * (count - done + 1) as f32);
            let bodies = &mut self.state.stores.bodies;
            for &(index, ..) in moving.iter().filter(|it| bodies.kinematic.contains(it.0)) {
                let body = &mut bodies.all[index];
                body.pose = body.pose.advanced(body.velocity * dt, body.angular_velocity * dt);
            }
            self.resweep(dt, Scope::CollisionStep);
            self.finish_joints();
            let stores = &mut self.state.stores;
            self.scratch.reporter.after_solve(stores, self.scratch.resweep.take_contacts());
            self.scratch.reporter.skip_sensor_parts();
            for &(index, _, applied) in &*moving {
                let body = &mut stores.bodies.all[index];
                stores.broad_phase.set_motion(index, BodyMotion::of(body));
                islands.record(index, done, body.pose);
                if let Some(loads) = &mut body.loads {
                    [loads.force, loads.torque] = applied;
                }
            }
        }

        let stores = &mut self.state.stores;
        for &(index, start, _) in &*moving {
            stores.broad_phase.set_motion(index, start);
            let body = &mut stores.bodies.all[index];
            if body.is_dynamic() {
                body.last_displacement = (body.pose.position - start.pose().position).as_vec3();
                if let Some(loads) = &mut body.loads {
                    [loads.force, loads.torque] = [Vec3::ZERO; 2];
                }
                stores.contacts.scale_impulses(index, count as f32);
            } else {
                body.pose = start.pose();
                stores.bodies.awake.remove(index);
            }
        }
    }
}

/// Adds bodies to the awake sets or removes them, with their joints, and their solid contacts with each other and
/// with what is not dynamic.
fn set_awake(stores: &mut Stores, bodies: &[(u32, u32)], awake: bool) {
    let Stores { bodies: all, contacts, joints, graph, .. } = stores;
    bodies.iter().for_each(|&(_, body)| all.awake.set(body, awake));
    for &(steps, body) in bodies {
        let is_inside =
            |other: u32| !all.all[other].is_dynamic() || bodies.binary_search(&(steps, other)).is_ok();
        contacts.set_awake_where(body, awake, graph, |contact| {
            !contact.is_sensor() && is_inside(contact.a) && is_inside(contact.b)
        });
        joints.sync_awake_of(body, all, graph);
        graph.changed = true;
    }
}
