//! Stacks, heaps and sleep.

use crate::kit::*;

#[test]
fn a_resting_cube_sleeps_after_half_a_second_and_then_keeps_its_bits() {
    let mut world = with_floor();
    let block = world.add(dynamic(cube(1.0), 1.0).position([0.0, 0.5, 0.0]));
    let mut steps_awake = 0;
    world.watch(1.0, |world| steps_awake += u32::from(!world.get(block).is_sleeping()));
    assert_near(steps_awake + 1, 30, 2);
    let asleep = world.checksum();
    world.run(5.0);
    assert_eq!(world.checksum(), asleep);
    assert_eq!(world.moved_bodies().count(), 0);
    let Stats { bodies, awake_bodies, contacts, .. } = world.stats();
    assert_eq!((bodies, awake_bodies, contacts), (2, 0, 1));
}

#[test]
fn a_crate_dropped_from_fifty_metres_comes_to_rest_on_a_thin_floor() {
    let mut world = World::new();
    world.add(BodyDef::fixed(cuboid([100.0, 1.0, 100.0])));
    let block = world.add(BodyDef::dynamic(cube(2.0), 50.0).position([0.0, 50.0, 0.0]));
    world.run(6.0);
    assert_near(world.at(block).y, 1.5, 0.01);
    assert!(world.get(block).is_sleeping());
}

#[test]
fn a_tower_stands_at_any_step_rate() {
    for rate in [10, 30, 60, 144, 500] {
        let mut world = with_floor();
        let place = |i: u32| DVec3::new(0.05 * f64::from(i % 2), 0.5 + f64::from(i), 0.0);
        let tower: Vec<_> = (0..10).map(|i| world.add(dynamic(cube(1.0), 1.0).position(place(i)))).collect();
        (0..8 * rate).for_each(|_| world.step(1.0 / rate as f32).unwrap());
        assert_near(world.at(tower[9]).distance(place(9)), 0.0, 0.05);
        assert_eq!(world.stats().awake_bodies, 0, "at {rate} Hz");
    }
}

#[test]
fn hand_sized_bars_stack_without_sinking_in() {
    let mut world = with_floor();
    let bar =
        |i: u32| dynamic(cuboid([0.1, 0.01, 0.05]), 0.05).position([0.0, 0.007 + 0.012 * f64::from(i), 0.0]);
    let bars: Vec<_> = (0..5).map(|i| world.add(bar(i))).collect();
    world.run(3.0);
    assert_eq!(world.stats().awake_bodies, 0);
    assert_near(world.at(bars[4]).y + 0.005, 0.05, 0.003);
    assert!(bars.is_sorted_by_key(|&bar| world.at(bar).y));
}

#[test]
fn bodies_made_overlapping_ease_apart() {
    for (shape, distance) in [(cube(1.0), 0.5), (sphere(0.5), 0.0)] {
        let mut world = weightless();
        let [a, b] = [-0.5, 0.5]
            .map(|side| world.add(dynamic(shape.clone(), 1.0).position([side * distance, 0.0, 0.0])));
        let mut last = distance;
        world.watch(1.0, |world| {
            let apart = world.at(a).distance(world.at(b));
            assert!(apart - std::mem::replace(&mut last, apart) <= f64::from(3.0 * DT));
            assert!(world.get(a).velocity().distance(world.get(b).velocity()) <= 0.03);
        });
        assert_near(last, 1.0, 0.02);
        assert_near(world.at(a).midpoint(world.at(b)).length(), 0.0, 1e-3);
    }
}

#[test]
fn a_raft_carries_more_bodies_than_there_are_colours() {
    let mut world = with_floor();
    world.add(dynamic(cuboid([20.0, 0.5, 20.0]), 200.0).position([0.0, 0.25, 0.0]));
    let place = |i: u32| DVec3::new(1.5 * f64::from(i % 10) - 7.0, 1.0, 1.5 * f64::from(i / 10) - 7.0);
    let cargo: Vec<_> = (0..100).map(|i| world.add(dynamic(cube(1.0), 1.0).position(place(i)))).collect();
    world.run(2.0);
    assert!((0..).zip(cargo).all(|(i, body)| world.at(body).distance(place(i)) < 0.01));
    assert_eq!(world.stats().awake_bodies, 0);
}

#[test]
fn a_blow_wakes_the_whole_island_and_no_other() {
    let mut world = with_floor();
    let mut stack =
        |x: f64| [0.5, 1.5, 2.5].map(|y| world.add(dynamic(cube(1.0), 1.0).position([x, y, 0.0])));
    let (struck, spared) = (stack(0.0), stack(10.0));
    world.run(2.0);
    assert_eq!(world.stats().awake_bodies, 0);
    world.add(dynamic(sphere(0.3), 1.0).position([0.0, 3.4, 0.0]));
    world.run(0.3);
    assert!(struck.iter().all(|&body| !world.get(body).is_sleeping()));
    assert!(spared.iter().all(|&body| world.get(body).is_sleeping()));
    assert_eq!(world.moved_bodies().count(), 4);
}

#[test]
fn a_heap_of_mixed_sizes_settles_with_nothing_inside_anything() {
    let mut world = with_floor();
    let radius = |i: u32| 0.2 + 0.03 * (i * 7 % 10) as f32;
    let bodies: Vec<_> = (0..300)
        .map(|i| {
            let shape = if i % 3 == 0 { sphere(radius(i)) } else { cube(2.0 * radius(i)) };
            let position =
                [1.3 * f64::from(i % 5), 1.0 + 1.3 * f64::from(i / 25), 1.3 * f64::from(i / 5 % 5)];
            let def = dynamic(shape, 1.0).damping(0.5, 1.0).rotation(Quat::from_rotation_x(i as f32));
            (world.add(def.position(position)), f64::from(radius(i)))
        })
        .collect();
    // The balls roll for a long while.
    world.run(40.0);
    assert_eq!(world.stats().awake_bodies, 0);
    for (i, &(a, radius_a)) in bodies.iter().enumerate() {
        assert!(world.at(a).y > radius_a - 0.01);
        assert!(
            bodies[..i]
                .iter()
                .all(|&(b, radius_b)| world.at(a).distance(world.at(b)) > radius_a + radius_b - 0.01)
        );
    }
}

#[test]
fn weak_gravity_leaves_nothing_asleep_in_the_air() {
    let mut world = with_floor();
    let block = world.add(dynamic(cube(1.0), 1.0).gravity_scale(0.005).position([0.0, 1.0, 0.0]));
    world.run(7.0);
    assert_near(world.at(block).y, 0.5, 0.005);
    assert!(world.get(block).is_sleeping());
}
