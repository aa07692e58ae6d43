//! A world that is loaded from its durable part alone, as a later release loads it, goes on with no jolt.

use super::scene::{GROUPS, world_of};
use super::{load, parts_of, sealed};
use crate::kit::*;
use crate::ragdolls::add_ragdoll;
use crate::vehicles::add_car;

/// Steps a world beside its loaded copy, and compares the points of their bodies. Returns how far their velocities differ after one
/// step (m/s), and the furthest that they part in a time (m).
fn differences(world: &World, seconds: f32) -> [f32; 2] {
    let (mut world, mut loaded) = (world.clone(), load(&world.to_durable_bytes()));
    let mut steps = Vec::new();
    world.watch(seconds, |world| {
        loaded.step(DT).unwrap();
        let moving =
            world.bodies().zip(loaded.bodies()).filter(|(body, _)| body.is_dynamic() || body.is_character());
        let gaps = moving.map(|(body, other)| {
            let corner = body.shape().to_parry().map_or(Vec3::ZERO, |shape| shape.compute_local_aabb().maxs);
            let [here, there] =
                [body, other].map(|body| body.position() + (body.rotation() * corner).as_dvec3());
            [body.velocity_at(here).distance(other.velocity_at(there)), here.distance(there) as f32]
        });
        let step = gaps.fold([0f32; 2], |most, gap| [most[0].max(gap[0]), most[1].max(gap[1])]);
        steps.push(step);
    });
    [steps[0][0], steps.iter().map(|step| step[1]).fold(0.0, f32::max)]
}

#[track_caller]
fn assert_smooth(name: &str, world: &World, seconds: f32, size: f32) {
    let [jolt, drift] = differences(world, seconds);
    println!("{name}, size {size}: {:.3} mm/s, {:.3} mm", 1000.0 * jolt, 1000.0 * drift);
    // One step of free fall adds 160 mm/s.
    assert!(
        jolt < 0.005 * size.sqrt() && drift < 0.0005 * size,
        "{name} of size {size}: {jolt} m/s, {drift} m"
    );
}

#[test]
fn a_stack_does_not_sink_or_sway() {
    for (size, mass) in SCALES {
        let block = |x: f32, y: u8, mass: f32| {
            dynamic(cube(size), mass).position(Vec3::new(x, f32::from(y) + 0.5, 0.0) * size).can_sleep(false)
        };
        let tower = Vec::from_iter((0..20).map(|y| block(0.0, y, mass)));
        let loaded = Vec::from_iter((0..4).map(|y| block(0.0, y, if y == 3 { 1000.0 * mass } else { mass })));
        let rows = (0..20u8)
            .flat_map(|y| (0..20 - y).map(move |x| (1.05 * (f32::from(x) + 0.5 * f32::from(y) - 10.0), y)));
        for (name, blocks) in [
            ("a tower", tower),
            ("a heavy load", loaded),
            ("a pyramid", rows.map(|(x, y)| block(x, y, mass)).collect()),
        ] {
            let mut world = with_floor();
            blocks.into_iter().for_each(|block| _ = world.add(block));
            world.run(2.0);
            assert_smooth(name, &world, 1.0, size);
        }
    }
}

#[test]
fn a_ragdoll_goes_on_as_it_falls_lands_hangs_and_lies() {
    for size in [0.1, 1.0, 10.0] {
        for is_hung in [false, true] {
            let mut world = with_floor();
            let (position, rotation) =
                (Vec3::Y * 1.5 * size, Quat::from_xyzw(0.4, 0.1, 0.2, 1.0).normalize());
            let [_, (hand, _)] = add_ragdoll(&mut world, size, position, rotation, Vec3::X)[5];
            if is_hung {
                world.join(JointDef::pin(None, hand, world.at(hand)));
            }
            // A fall is chaotic, so each comparison is short.
            for _ in 0..30 {
                world.run(0.1 * size.sqrt().max(0.5));
                assert_smooth("a ragdoll", &world, 0.1, size);
            }
        }
    }
}

#[test]
fn a_car_goes_on_as_it_speeds_up_turns_brakes_and_stands() {
    for (size, mass) in [(1.0, 1200.0), (0.05, 0.2), (5.0, 200_000.0)] {
        let mut world = World::new();
        let hills = HeightField::from_fn(128, 128, |x, z| 0.02 * ((x * 7 + z * 3) % 5) as f32).unwrap();
        let ground = Shape::height_field(hills, Vec3::new(2.0, 1.0, 2.0) * size).unwrap();
        world.add(fixed(ground).position(Vec3::new(-128.0, -0.1, -128.0) * size).friction(1.0));
        let (car, _) = add_car(&mut world, (size, mass), (Vec3::ZERO, Quat::IDENTITY));
        for [throttle, brake, steering] in
            [[1.0, 0.0, 0.0], [0.5, 0.0, 0.6], [0.0, 1.0, 0.0], [0.0, 1.0, 0.0]]
        {
            world
                .vehicle_mut(car)
                .unwrap()
                .drive(Controls { throttle, brake, steering, handbrake: 0.0 })
                .unwrap();
            for _ in 0..4 {
                world.run(0.6 * size.sqrt());
                assert_smooth("a car", &world, 0.5, size);
            }
        }
    }
}

#[test]
fn a_loaded_net_does_not_sag() {
    let mut world = World::new();
    let place = |nth: usize| DVec3::new((nth % 16) as f64, 0.0, (nth / 16) as f64);
    let knots = Vec::from_iter((0..256).map(|nth| {
        world.add(dynamic(sphere(0.2), 1.0).position(place(nth)).damping(1.0, 1.0).can_sleep(false))
    }));
    for nth in 0..256usize {
        for other in [(nth % 16 > 0).then(|| nth - 1), nth.checked_sub(16)].into_iter().flatten() {
            world.join(JointDef::pin(knots[other], knots[nth], place(nth).midpoint(place(other))));
        }
    }
    [0, 15, 240, 255].into_iter().for_each(|nth| _ = world.join(JointDef::pin(None, knots[nth], place(nth))));
    world.run(3.0);
    assert_smooth("a net", &world, 1.0, 1.0);
}

#[test]
fn every_kind_of_thing_goes_on_with_the_events_that_it_would_have_had() {
    // Only the caches know what a hand has just let go of, which the last group has.
    let mut world = world_of(&GROUPS[..9]);
    assert_smooth("the scene", &world, 0.2, 1.0);
    let mut loaded = load(&world.to_durable_bytes());
    let [events, loaded_events] = [&mut world, &mut loaded].map(|world| {
        world.run(0.1);
        let mut events =
            Vec::from_iter(world.take_events().map(|it| (it.a, it.b, it.began, it.sensor, it.parts)));
        events.sort_unstable();
        events
    });
    assert_eq!(loaded_events, events);
}

fn sleeping_stack() -> (World, [BodyId; 3]) {
    let mut world = with_floor();
    let stack = [0.5, 1.5, 2.5].map(|y| world.add(dynamic(cube(1.0), 1.0).position([0.0, y, 0.0])));
    world.run(2.0);
    assert_eq!(world.stats().awake_bodies, 0);
    (world, stack)
}

#[test]
fn what_was_asleep_sleeps_on_and_wakes_as_one() {
    let (world, [bottom, _, top]) = sleeping_stack();
    for steps in [0.0, 1.0, 30.0] {
        let mut loaded = load(&world.to_durable_bytes());
        loaded.run(steps * DT);
        assert_eq!((loaded.checksum(), loaded.take_events().count()), (world.checksum(), 0));
        loaded.remove_body(bottom).unwrap();
        assert_eq!(loaded.take_events().filter(|event| !event.began).count(), 2);
        loaded.run(1.0);
        assert_near(loaded.at(top).y, 1.5, 0.01);
    }
}

#[test]
fn water_that_was_just_put_around_a_sleeping_stack_lifts_it() {
    let (mut world, [.., top]) = sleeping_stack();
    let lake = world.add(fixed(cube(20.0)).sensor(true));
    world.edit(lake).set_fluid(Some(Fluid::WATER)).unwrap();
    let mut loaded = load(&world.to_durable_bytes());
    loaded.run(1.0);
    assert!(loaded.at(top).y > 4.0);
}

#[test]
fn the_caches_of_another_solver_are_skipped() {
    let world = world_of(&GROUPS);
    let [durable, mut caches] = parts_of(&world.to_bytes());
    let unreadable = caches[..caches.len() / 2].to_vec();
    caches[1] ^= 1;
    for caches in [caches, unreadable] {
        assert!(
            load(&sealed(&[durable.clone(), caches])).to_bytes()
                == load(&world.to_durable_bytes()).to_bytes()
        );
    }
}
