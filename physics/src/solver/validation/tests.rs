use glam::Vec3;

use super::ScheduleError::{OutOfBounds, SharedBody, SharedConstraint, WrongBundles};
use super::*;
use crate::base::parallel::Workers;
use crate::base::simd::Width;
use crate::base::step::StepContext;
use crate::base::tuning::GROUP_SIZE;
use crate::constraint_graph::ConstraintKind;
use crate::solver::selection::Selection;
use crate::solver::{Islands, Solver};
use crate::{BodyDef, JointDef, Shape};

const LANES: usize = 4;
const BODIES: u32 = 9;

// The batches of the first group, in the order of their colours. The second group's follow.
const JOINTS: usize = 0;
const STATIC_JOINTS: usize = 1;
const CONTACTS: usize = 2;
const STATIC_CONTACTS: usize = 3;
const SECOND_GROUP: usize = 4;

/// A floor, and two islands of four bodies, one of which is too large to share a group. Each has two joints and
/// two contacts between its bodies, and one of each with the floor.
fn two_islands() -> (Stores, Islands) {
    let mut stores = Stores::default();
    let Stores { bodies, joints, contacts, graph, .. } = &mut stores;
    let ball = Shape::sphere(1.0).unwrap();
    let floor = bodies.insert(BodyDef::fixed(ball.clone()).build().unwrap());
    for _ in 0..2 {
        let [a, b, c, d] = [(); 4].map(|()| {
            let id = bodies.insert(BodyDef::dynamic(ball.clone(), 1.0).build().unwrap());
            bodies.awake.insert(id.index);
            id
        });
        for (first, second) in [(a, b), (c, d), (floor, a)] {
            let joint = JointDef::pin(first, second, Vec3::ZERO).build(bodies, |_, _| unreachable!());
            let index = joints.insert(joint.unwrap());
            joints.refresh(index, bodies, graph);
        }
        for (first, second) in [(a, c), (b, d), (floor, d)] {
            let pair = (first.index, second.index);
            let contact = contacts.add(pair, bodies);
            let link = graph.link(pair, ConstraintKind::Manifold, first == floor, (contact, 0));
            graph.set_awake(link, true);
        }
    }
    let mut islands = Islands::default();
    islands.find(bodies, graph);
    islands.all[1].links = GROUP_SIZE;
    (stores, islands)
}

/// Validates a schedule, and then a corrupted copy of it with the same validator.
fn error_after(corrupt: impl FnOnce(&mut Schedule)) -> Option<ScheduleError> {
    let (stores, islands) = two_islands();
    let mut schedule = Schedule::default();
    schedule.plan(&islands, &Selection::uniform(&islands, false), &stores.graph, &stores.joints, LANES, 1);
    assert_eq!((schedule.groups.len(), schedule.batches.len()), (2, 2 * SECOND_GROUP));
    let mut validator = ScheduleValidator::default();
    validator.validate(&schedule, &stores, LANES).unwrap();
    corrupt(&mut schedule);
    validator.validate(&schedule, &stores, LANES).err()
}

fn constraints(schedule: &mut Schedule, batch: usize) -> &mut [ConstraintRef] {
    &mut schedule.constraints[schedule.batches[batch].constraints.clone()]
}

#[test]
fn a_correct_schedule_is_accepted_again() {
    assert_eq!(error_after(|_| ()), None);
}

#[test]
fn an_index_out_of_bounds_is_refused() {
    let corruptions: [fn(&mut Schedule); 9] = [
        |s| s.bodies[0] = BODIES,
        |s| s.groups[1].bodies.end += 1,
        |s| s.groups[1].batches.end += 1,
        |s| s.batches[SECOND_GROUP + STATIC_CONTACTS].constraints.end += 1,
        |s| constraints(s, JOINTS)[0].item = 6,
        |s| constraints(s, JOINTS)[0].a = 4,
        |s| constraints(s, CONTACTS)[0].item = 6,
        |s| constraints(s, CONTACTS)[0].b = 4,
        |s| constraints(s, STATIC_CONTACTS)[0].a = BODIES,
    ];
    assert_eq!(corruptions.map(error_after), [Some(OutOfBounds); 9]);
}

#[test]
fn a_body_that_two_threads_could_use_is_refused() {
    let corruptions: [fn(&mut Schedule); 5] = [
        |s| s.bodies[4] = s.bodies[0],
        |s| constraints(s, JOINTS)[0].b = constraints(s, JOINTS)[1].a,
        |s| constraints(s, CONTACTS)[0].a = constraints(s, CONTACTS)[0].b,
        |s| constraints(s, STATIC_CONTACTS)[0].a = s.bodies[4],
        |s| constraints(s, STATIC_JOINTS)[0].item = constraints(s, SECOND_GROUP + STATIC_JOINTS)[0].item,
    ];
    assert_eq!(corruptions.map(error_after), [Some(SharedBody); 5]);
}

#[test]
fn a_joint_or_contact_that_two_threads_could_use_is_refused() {
    let corruptions: [fn(&mut Schedule); 3] = [
        |s| constraints(s, SECOND_GROUP + JOINTS)[0].item = constraints(s, JOINTS)[0].item,
        |s| constraints(s, CONTACTS)[1].item = constraints(s, CONTACTS)[0].item,
        |s| constraints(s, SECOND_GROUP + CONTACTS)[0].item = constraints(s, CONTACTS)[0].item,
    ];
    assert_eq!(corruptions.map(error_after), [Some(SharedConstraint); 3]);
}

#[test]
fn bundles_outside_the_working_memory_are_refused() {
    let corruptions: [fn(&mut Schedule); 5] = [
        |s| s.batches[CONTACTS].bundles = 1..2,
        |s| s.batches[JOINTS].bundles.end += 1,
        |s| s.batches[STATIC_JOINTS].joints.as_mut().unwrap().before = s.groups[0].joints,
        |s| s.groups[0].bundles[1] = 0,
        |s| s.groups[0].joints = JointCounts::default(),
    ];
    assert_eq!(corruptions.map(error_after), [Some(WrongBundles); 5]);
}

/// As [`error_after`], when each island is a group with one cluster. A cluster's three joints come before its contacts.
fn cluster_error_after(corrupt: fn(&mut Schedule)) -> Option<ScheduleError> {
    let (stores, islands) = two_islands();
    let mut schedule = Schedule::default();
    schedule.plan(&islands, &Selection::uniform(&islands, true), &stores.graph, &stores.joints, LANES, 1);
    assert_eq!(
        (schedule.groups.len(), schedule.clusters.len(), schedule.direct.constraints.len()),
        (2, 2, 12)
    );
    let mut validator = ScheduleValidator::default();
    validator.validate(&schedule, &stores, LANES).unwrap();
    corrupt(&mut schedule);
    validator.validate(&schedule, &stores, LANES).err()
}

#[test]
fn a_cluster_that_is_out_of_bounds_or_shares_anything_is_refused() {
    let out_of_bounds: [fn(&mut Schedule); 6] = [
        |s| s.groups[1].clusters.end += 1,
        |s| s.clusters[0].bodies.end += 1,
        |s| s.clusters[1].constraints.end += 1,
        |s| s.clusters[0].joints = 7,
        |s| s.direct.constraints[0].item = 6,
        |s| s.direct.constraints[3].item = 6,
    ];
    assert_eq!(out_of_bounds.map(cluster_error_after), [Some(OutOfBounds); 6]);
    let shared: [fn(&mut Schedule); 2] = [
        |s| s.direct.constraints[6].item = s.direct.constraints[0].item,
        |s| s.direct.constraints[9].item = s.direct.constraints[3].item,
    ];
    assert_eq!(shared.map(cluster_error_after), [Some(SharedConstraint); 2]);
    assert_eq!(cluster_error_after(|s| s.groups[0].clusters.end += 1), Some(SharedBody));
}

/// Plans for [`two_islands`], changes the stores, and solves with the stale schedule.
fn solve_after(change: impl FnOnce(&mut Stores)) {
    let (mut stores, islands) = two_islands();
    stores
        .contacts
        .all
        .slots_mut()
        .iter_mut()
        .flatten()
        .for_each(|contact| contact.manifolds.push(Default::default()));
    let workers = Workers::new(1);
    let mut solver = Solver::new(Width::Four);
    let step = StepContext { dt: 1.0 / 60.0, gravity: Vec3::ZERO, bounce_threshold: 1.0, workers: &workers };
    solver.plan(true, &islands, &mut stores, &step);
    change(&mut stores);
    solver.solve(&mut stores, &step, &Default::default(), &Default::default());
}

#[test]
#[should_panic(expected = "the schedule was not validated for these stores")]
fn a_schedule_for_longer_stores_is_refused() {
    solve_after(|stores| stores.contacts = Default::default());
}

#[test]
#[should_panic(expected = "index 9 is out of bounds")]
fn a_joint_whose_static_body_is_out_of_bounds_is_refused() {
    solve_after(|stores| stores.joints.all[2].ends[0].body = Some(BODIES));
}
