//! Saving a world, and going back to it.

use crate::kit::*;

fn heap() -> (World, Vec<BodyId>) {
    let mut world = with_floor();
    let place = |count: u32| {
        [count % 4, 1 + count / 16, count / 4 % 4].map(|n| f64::from(n) + 0.01 * f64::from(count))
    };
    let bodies: Vec<_> =
        (0..64).map(|count| world.add(dynamic(cube(0.9), 1.0).position(place(count)))).collect();
    world.join(JointDef::weld(bodies[0], bodies[1]));
    world.add_character(CharacterShape::Capsule { radius: 0.3, height: 1.8 }, [-1.0, 0.0, 0.0]).unwrap();
    world.run(0.7);
    (world, bodies)
}

/// Makes and removes bodies, steps for a second, and returns the results to compare.
fn play(world: &mut World, bodies: &[BodyId]) -> (u64, BodyId, Vec<ContactEvent>) {
    world.remove_body(bodies[1]).unwrap();
    let ball = world.add(dynamic(sphere(0.5), 9.0).position([1.5, 9.0, 1.5]).velocity([0.0, -40.0, 0.0]));
    world.run(1.0);
    (world.checksum(), ball, world.take_events().collect())
}

#[test]
fn a_restored_world_repeats_its_bits_its_ids_and_its_events() {
    let (mut world, bodies) = heap();
    world.edit(bodies[63]).apply_force([500.0, 0.0, 0.0]).unwrap();
    let (snapshot, checksum) = (world.save(), world.checksum());
    assert!(world.take_events().count() > 16, "saving takes no events");
    let first_time = play(&mut world, &bodies);
    world.set_gravity(Vec3::X).unwrap();
    world.run(0.5);

    world.restore(&snapshot);
    assert_eq!((world.checksum(), world.take_events().count(), world.stats().joints), (checksum, 0, 1));
    assert!(world.body(first_time.1).is_err());
    assert_eq!(play(&mut world, &bodies), first_time);
}

#[test]
fn another_world_takes_a_snapshot_and_keeps_its_own_threads_and_lanes() {
    let (mut world, bodies) = heap();
    let (snapshot, mut other) = (world.save(), weightless());
    other.set_threads(3).unwrap();
    other.set_simd_lanes(4);
    other.add(dynamic(cube(1.0), 1.0));
    other.run(0.1);
    other.restore(&snapshot);
    assert_eq!((other.threads(), other.simd_lanes()), (3, 4));
    world.take_events().for_each(drop);
    assert_eq!(play(&mut other, &bodies), play(&mut world, &bodies));
}

/// A heap on a belt, with a part of each kind, a one-way shelf, a spring, a gear and a pulley.
fn machinery() -> (World, Vec<BodyId>) {
    let (mut world, bodies) = heap();
    let belt = world.bodies().find(|body| body.mode() == BodyMode::Static).unwrap().id();
    world.edit(belt).set_surface_velocity(Vec3::X).unwrap();
    let tiles =
        (0..3).map(|x| (cuboid([1.0, 0.2, 4.0]), Vec3::new(4.5 + x as f32, 0.0, 1.5), Quat::IDENTITY));
    let tiles = world.add(fixed(Shape::compound(tiles).unwrap()));
    let [mut sensor, mut ice] = [PartSettings::default(); 2];
    (sensor.sensor, ice.friction) = (true, Some(0.01));
    world.edit(tiles).set_parts(0..1, sensor).unwrap();
    world.edit(tiles).set_parts(1..2, ice).unwrap();
    world.edit(bodies[20]).set_one_way(Some(Vec3::Y)).unwrap();
    bodies.iter().step_by(3).for_each(|&body| world.edit(body).set_rolling_resistance(0.1).unwrap());
    let ropes = [60, 61, 62, 63].map(|nth| {
        let at = world.at(bodies[nth]);
        world.join(JointDef::distance(None, bodies[nth], at + DVec3::Y * 3.0, at))
    });
    world.add_pulley(ropes[0], ropes[1], 2.0).unwrap();
    world.add_gear(ropes[2], ropes[3], -0.5).unwrap();
    world.tune(ropes[2]).set_spring(2.0, Spring::new(30.0, 1.0)).unwrap();
    world.explode(Explosion::new([1.5, 1.0, -1.0], 5.0, 6.0)).unwrap();
    world.run(0.3);
    world.take_events().for_each(drop);
    (world, bodies)
}

#[test]
fn surfaces_parts_and_gears_repeat_their_bits_on_any_threads_and_lanes() {
    let (mut world, bodies) = machinery();
    let (snapshot, first_time) = (world.save(), play(&mut world, &bodies));
    assert!(first_time.2.iter().any(|event| event.sensor));
    for (threads, lanes) in [(1, 4), (3, 8), (2, 16)] {
        world.set_threads(threads).unwrap();
        world.set_simd_lanes(lanes);
        world.restore(&snapshot);
        assert_eq!(play(&mut world, &bodies), first_time);
    }
}
