//! Tests that need a world's private state.

use std::hash::BuildHasher;

use glam::{DVec3, Quat, Vec3};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::World;
use crate::base::simd::Width;
use crate::bodies::Body;
use crate::solver::Solver;
use crate::{BodyDef, BodyId, JointAxis, JointDef, Motor, Servo, Shape, Target};

const DT: f32 = 1.0 / 60.0;

/// A heap big enough to be shared between threads, many small islands, an overflow colour and bounces, on a mesh.
fn busy_world() -> (World, Vec<BodyId>) {
    let mut world = World::new();
    let corner =
        |i: u32| Vec3::new((i / 21) as f32 * 6.0 - 60.0, 0.02 * (i % 4) as f32, (i % 21) as f32 * 6.0 - 60.0);
    let cells = (0..400).map(|i| i / 20 * 21 + i % 20);
    let triangles: Vec<_> = cells.flat_map(|a| [[a, a + 1, a + 21], [a + 21, a + 1, a + 22]]).collect();
    let ground = Shape::mesh(&(0..441).map(corner).collect::<Vec<_>>(), &triangles).unwrap();
    world.add_body(BodyDef::fixed(ground)).unwrap();
    let raft = BodyDef::dynamic(Shape::cuboid([12.0, 0.4, 12.0]).unwrap(), 300.0);
    world.add_body(raft.position([4.5, 0.3, 4.5])).unwrap();

    let shapes = [Shape::cuboid([0.99, 0.9, 0.99]), Shape::sphere(0.45), Shape::cuboid([0.9, 0.7, 1.0])];
    let ids = (0..1400u32).map(|i| {
        let cell = DVec3::new((i % 10).into(), (i / 100).into(), (i / 10 % 10).into());
        let position = if i < 800 {
            cell + DVec3::Y
        } else {
            cell * DVec3::new(4.0, 1.0, 4.0) - DVec3::new(50.0, 7.0, 50.0)
        };
        let def = BodyDef::dynamic(shapes[i as usize % 3].clone().unwrap(), 1.0 + (i % 5) as f32)
            .position(position);
        let def = def.angular_velocity([0.0, (i % 7) as f32 * 0.2, 0.1]).restitution(if i % 31 == 0 {
            0.7
        } else {
            0.0
        });
        world.add_body(def.rotation(Quat::from_xyzw(0.0, (i % 3) as f32 * 0.01, 0.0, 1.0))).unwrap()
    });
    let ids: Vec<_> = ids.collect();
    add_hard_cases(&mut world);
    add_joints(&mut world, &ids);
    add_net(&mut world);
    (world, ids)
}

/// The other shapes, a heavy load, bullets, a sensor and a kinematic body.
fn add_hard_cases(world: &mut World) {
    let cube = Shape::cuboid([1.0; 3]).unwrap();
    let corners = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::splat(-0.4)];
    let shapes = [
        Shape::capsule(0.3, 1.2),
        Shape::cylinder(0.4, 0.8),
        Shape::hull(&corners),
        Shape::compound([Vec3::ZERO, Vec3::splat(0.5)].map(|at| (cube.clone(), at, Quat::IDENTITY))),
        Shape::mesh(&corners, &[[0, 1, 2], [0, 3, 1], [1, 3, 2], [2, 3, 0]]),
    ];
    let mut defs = vec![
        BodyDef::dynamic(cube.clone(), 1.0).position([40.0, 0.6, 40.0]),
        BodyDef::dynamic(cube.clone(), 300.0).position([40.0, 1.7, 40.0]),
        BodyDef::fixed(Shape::sphere(3.0).unwrap()).sensor(true).position([4.0, 6.0, 4.0]),
        BodyDef::kinematic(cube).position([-2.0, 1.0, 4.0]).velocity(Vec3::X).angular_velocity(Vec3::Y),
    ];
    for (i, shape) in (0..30u8).map(f32::from).zip(shapes.into_iter().flatten().cycle()) {
        defs.push(
            BodyDef::dynamic(shape, 2.0)
                .position(Vec3::new(30.0 + 0.1 * i, 1.0 + 1.6 * i, -30.0))
                .angular_velocity([1.0, 2.0, 0.0]),
        );
        let bullet = BodyDef::dynamic(Shape::sphere(0.05).unwrap(), 0.01)
            .restitution(0.5)
            .velocity([0.0, -200.0, 0.0]);
        defs.push(bullet.position(Vec3::new(0.3 * i, 20.0 + 5.0 * i, 4.2)));
    }
    for def in defs {
        world.add_body(def).unwrap();
    }
}

/// Every kind of joint and drive, in the heap and out of it.
fn add_joints(world: &mut World, ids: &[BodyId]) {
    let (servo, motor) = (Servo::new(3.0, 0.5, 40.0), Motor::new(1.0, 9.0));
    for i in (0..400).step_by(4).chain((800..1400).step_by(15)) {
        let (a, b) = ((i % 9 > 0).then_some(ids[i]), ids[i + 1]);
        let anchor = world.body(b).unwrap().position() - 0.5 * DVec3::X;
        let defs = [
            JointDef::pin(a, b, anchor),
            JointDef::hinge(a, b, anchor, Vec3::Z),
            JointDef::slider(a, b, Vec3::Y),
            JointDef::cone_twist(a, b, anchor, Vec3::X, 0.1, 0.1),
            JointDef::weld(a, b),
            JointDef::distance(a, b, anchor + DVec3::Y, anchor),
            JointDef::six_dof(a, b, anchor),
        ];
        let id = world.add_joint(defs[i % 7].clone()).unwrap();
        let mut joint = world.joint_mut(id).unwrap();
        // Each kind takes the settings that it has.
        _ = match i % 11 {
            0 => joint.set_motor(motor).or(joint.set_target_orientation(Quat::from_rotation_x(0.5), servo)),
            1 => joint.set_servo(0.3, servo).or(joint.set_axis_limits(JointAxis::RotationY, -0.1, 0.1)),
            2 => joint.set_limits(0.0, 0.2).or(joint.set_axis_limits(JointAxis::Y, -0.1, 0.1)),
            3 => joint.set_break_limits(200.0, 100.0),
            4 => world.body_mut(b).unwrap().set_target(Target::new(
                anchor + DVec3::Y,
                Quat::IDENTITY,
                60.0,
                5.0,
            )),
            _ => Ok(()),
        };
    }
}

/// Enough joints in one island to be shared between threads, with an overflow colour of them at its first knot.
fn add_net(world: &mut World) {
    let knot_position = |i: usize| DVec3::new((i % 30) as f64, 100.0, (i / 30) as f64);
    let knot = BodyDef::dynamic(Shape::sphere(0.2).unwrap(), 1.0).layers(0, 0);
    let knots: Vec<_> =
        (0..900).map(|i| world.add_body(knot.clone().position(knot_position(i))).unwrap()).collect();
    for i in 1..900usize {
        for other in
            [(i % 30 > 0).then(|| i - 1), i.checked_sub(30), (i < 40).then_some(0)].into_iter().flatten()
        {
            world
                .add_joint(JointDef::pin(
                    knots[other],
                    knots[i],
                    knot_position(i).midpoint(knot_position(other)),
                ))
                .unwrap();
        }
    }
    world.add_joint(JointDef::pin(None, knots[465], knot_position(465))).unwrap();
}

/// Steps through `steps` of a script that also removes and teleports bodies. Returns a hash of the state and the events.
fn run_script(world: &mut World, ids: &[BodyId], steps: std::ops::Range<usize>) -> u64 {
    for step in steps {
        match step % 10 {
            3 => world.remove_body(ids[step * 13]).unwrap(),
            7 => world.body_mut(ids[step * 13]).unwrap().set_position([4.0, 12.0, 4.0]).unwrap(),
            _ => (),
        }
        world.step(DT).unwrap();
    }
    let events: Vec<_> = world.take_events().collect();
    FxBuildHasher.hash_one((world.checksum(), format!("{events:?}")))
}

#[test]
fn every_width_and_thread_count_gives_the_same_bits() {
    let solvers = || Width::ALL.into_iter().filter(|&width| width <= Width::detect()).map(Solver::new);
    let mut checksums = Vec::new();
    for threads in [1, 2, 5] {
        for solver in solvers().chain(Solver::with_emulated_x16()) {
            let (mut world, ids) = busy_world();
            world.solver = solver;
            world.set_threads(threads).unwrap();
            checksums.push(run_script(&mut world, &ids, 0..80));
            let sizes = || world.state.islands.all.iter().map(|island| island.size());
            let shared = sizes().filter(|&size| size > 2 * crate::base::tuning::SHARED_ISLAND_SIZE).count();
            assert!(
                shared == 2 && sizes().count() > 20,
                "{:?}",
                Vec::from_iter(sizes().filter(|&size| size > 100))
            );
        }
    }
    assert!(checksums.iter().all(|&checksum| checksum == checksums[0]), "{checksums:x?}");
}

#[test]
fn a_clone_simulates_as_the_original_does() {
    let (mut world, ids) = busy_world();
    let halfway = run_script(&mut world, &ids, 0..30);
    let mut clone = world.clone();
    let end = run_script(&mut world, &ids, 30..60);
    assert_ne!(end, halfway);
    assert_eq!(run_script(&mut clone, &ids, 30..60), end);
}

#[test]
fn the_broad_phase_misses_no_pair_that_brute_force_finds() {
    let (mut world, ids) = busy_world();
    for start in (0..100).step_by(10) {
        run_script(&mut world, &ids, start..start + 10);
        // Before the step, in which a joint that keeps its bodies from colliding may break.
        let bodies = &world.state.stores.bodies;
        let aabbs: Vec<_> = bodies.all.iter().map(|(index, body)| (index, body.aabb(0.0))).collect();
        let mut expected = Vec::new();
        for (i, &(b, aabb_b)) in aabbs.iter().enumerate() {
            let near = aabbs[..i]
                .iter()
                .filter(|(a, aabb_a)| aabb_a.intersects(&aabb_b) && bodies.may_collide(*a, b));
            expected.extend(near.map(|&(a, _)| (a, b)));
        }
        // A fast body makes no pair with one whose bounding sphere it misses.
        expected.retain(|&(a, b)| {
            let [a, b] = [a, b].map(|index| &bodies.all[index]);
            [a, b].iter().all(|body| body.velocity.length() * DT <= 2.0 * body.bounding_radius)
                || a.pose.position.distance(b.pose.position)
                    < f64::from(a.bounding_radius + b.bounding_radius)
        });
        world.step(DT).unwrap();
        let stores = &world.state.stores;
        let (contacts, near) = (&stores.contacts.all, &stores.contacts.near.all);
        let pairs = contacts.iter().map(|(_, it)| [it.a, it.b]).chain(near.iter().map(|(_, it)| it.bodies));
        let pairs: FxHashSet<_> = pairs.map(|[a, b]| (a.min(b), a.max(b))).collect();
        assert_eq!(pairs.len(), contacts.len() + near.len(), "a pair is stored twice");
        assert_eq!(expected.iter().find(|pair| !pairs.contains(pair)), None);
    }
}

#[test]
fn falling_dominoes_are_not_solved_directly() {
    let mut world = World::new();
    world
        .add_body(BodyDef::fixed(Shape::cuboid([20.0, 1.0, 20.0]).unwrap()).position([0.0, -0.5, 0.0]))
        .unwrap();
    let domino = BodyDef::dynamic(Shape::cuboid([0.045, 0.3, 0.15]).unwrap(), 2.0).friction(0.6);
    let mut last = None;
    for place in 0..30u8 {
        let def = domino.clone().position(Vec3::new(0.16 * f32::from(place), 0.15, 0.0));
        let def = if place == 0 { def.velocity(0.6 * Vec3::X).angular_velocity(-4.0 * Vec3::Z) } else { def };
        last = world.add_body(def).ok();
    }
    for _ in 0..240 {
        world.step(DT).unwrap();
        assert!(world.solver.cluster_sizes().is_empty());
    }
    assert!(world.body(last.unwrap()).unwrap().position().y < 0.05);
}

/// A wall of 1 m blocks of 100 kg, in running bond, that stays awake. Its lowest course starts at the origin.
fn wall(length: u8, courses: u8) -> World {
    let mut world = World::new();
    world
        .add_body(BodyDef::fixed(Shape::cuboid([200.0, 1.0, 200.0]).unwrap()).position([0.0, -0.5, 0.0]))
        .unwrap();
    let block = BodyDef::dynamic(Shape::cuboid([1.0; 3]).unwrap(), 100.0).can_sleep(false);
    for course in 0..courses {
        for place in 0..length - course % 2 {
            let x = 1.05 * (f32::from(place) + 0.5 * f32::from(course % 2));
            world.add_body(block.clone().position(Vec3::new(x, f32::from(course) + 0.5, 0.0))).unwrap();
        }
    }
    world
}

#[test]
fn loads_far_apart_on_one_island_are_separate_clusters() {
    let mut world = wall(60, 3);
    let load = BodyDef::dynamic(Shape::cuboid([1.0; 3]).unwrap(), 20_000.0);
    let loads = [10.5, 31.5, 52.5].map(|x| world.add_body(load.clone().position([x, 3.5, 0.0])).unwrap());
    (0..60).for_each(|_| world.step(DT).unwrap());
    assert_eq!((world.state.islands.all.len(), world.solver.cluster_sizes().len()), (1, 3));
    assert!(loads.iter().all(|&load| world.body(load).unwrap().position().y > 3.49));
}

#[test]
fn a_chain_that_touches_a_wall_does_not_have_the_wall_solved_directly() {
    let mut world = wall(12, 4);
    let link = BodyDef::dynamic(Shape::sphere(0.05).unwrap(), 1.0);
    let mut last = world.bodies().next().unwrap().id();
    for nth in 0..30u8 {
        let position = Vec3::new(5.25, 8.0 - 0.15 * f32::from(nth), 0.551);
        let next = world.add_body(link.clone().position(position)).unwrap();
        world
            .add_joint(JointDef::pin(std::mem::replace(&mut last, next), next, position + 0.075 * Vec3::Y))
            .unwrap();
    }
    (0..10).for_each(|_| world.step(DT).unwrap());
    assert_eq!((world.state.islands.all.len(), world.solver.cluster_sizes()), (1, vec![30]));
}

#[test]
fn only_work_that_is_shared_is_not_serial() {
    for threads in [1, 2] {
        let mut world = World::new();
        world.set_threads(threads).unwrap();
        let ball = BodyDef::dynamic(Shape::sphere(0.4).unwrap(), 1.0);
        (0..2000).for_each(|x| _ = world.add_body(ball.clone().position([x.into(), 0.0, 0.0])).unwrap());
        world.step(DT).unwrap();
        let stats = world.stats();
        assert_eq!(stats.serial_time == stats.step_time, threads == 1);
    }
}

/// No public call can cause this, so the test writes the NaN directly.
#[test]
fn a_body_whose_motion_is_no_longer_finite_is_isolated_where_it_was() {
    let corruptions: [fn(&mut Body); 2] = [
        |body| body.loads.get_or_insert_default().force = Vec3::NAN,
        |body| body.loads.get_or_insert_default().torque = Vec3::NAN,
    ];
    for (corrupt, jointed) in corruptions.into_iter().flat_map(|corrupt| [(corrupt, false), (corrupt, true)])
    {
        let run = |corrupt: fn(&mut Body)| {
            let mut world = World::new();
            let cube = Shape::cuboid([1.0; 3]).unwrap();
            world.add_body(BodyDef::fixed(Shape::cuboid([20.0, 1.0, 20.0]).unwrap())).unwrap();
            let def = |x: f64| BodyDef::dynamic(cube.clone(), 1.0).position([x, 1.0, 0.0]).velocity(Vec3::Z);
            let [victim, bystander] = [0.0, 5.0].map(|x| world.add_body(def(x)).unwrap());
            if jointed {
                world.add_joint(JointDef::slider(None, victim, Vec3::Z)).unwrap();
            }
            world.step(DT).unwrap();
            let last_valid = world.body(victim).unwrap().position();
            corrupt(&mut world.state.stores.bodies.all[victim.index]);
            (0..10).for_each(|_| world.step(DT).unwrap());
            let bystander_position = world.body(bystander).unwrap().position();
            (world, victim, last_valid, bystander_position)
        };
        let (mut world, victim, last_valid, bystander_position) = run(corrupt);
        assert_eq!(world.take_isolated().collect::<Vec<_>>(), [victim]);
        let body = world.body(victim).unwrap();
        assert_eq!((body.is_enabled(), body.position(), body.velocity()), (false, last_valid, Vec3::ZERO));
        assert_eq!(bystander_position, run(|_| ()).3, "the NaN reached another island");
        assert!(world.take_events().all(|event| event.point.is_finite() && event.impulse.is_finite()));

        world.body_mut(victim).unwrap().set_enabled(true);
        (0..10).for_each(|_| world.step(DT).unwrap());
        assert!(world.body(victim).unwrap().position().distance(last_valid) < 0.01);
        assert!(
            world.take_isolated().next().is_none() && world.joints().all(|joint| joint.force().is_finite())
        );
    }
}
