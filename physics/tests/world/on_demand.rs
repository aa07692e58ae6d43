//! Inertia that the program sets, forces at a point, and sleep on demand.

use crate::kit::*;

#[test]
fn a_torque_turns_a_body_by_the_inertia_that_it_was_given() {
    for (size, mass) in [(0.01, 0.001), (1.0, 1.0), (100.0, 1e6)] {
        let moments = Vec3::new(0.1, 2.0, 30.0) * mass * size * size;
        for axis in Vec3::AXES {
            let mut world = weightless();
            let turn = Quat::from_scaled_axis(Vec3::new(0.3, 1.0, -2.0));
            let body = world.add(dynamic(cuboid([size, 2.0 * size, size]), mass).rotation(turn));
            let of_shape = world.get(body).inertia();
            world.edit(body).set_inertia(Some(moments)).unwrap();
            world.edit(body).set_constant_torque(turn * axis * moments.dot(axis)).unwrap();
            world.run(0.5);
            assert!(
                world.get(body).angular_velocity().abs_diff_eq(0.5 * (turn * axis), 2e-3),
                "{size}, {axis}: {}",
                turn.inverse() * world.get(body).angular_velocity()
            );

            world.edit(body).set_inertia(None).unwrap();
            assert_eq!(world.get(body).inertia(), of_shape);
        }
    }
}

#[test]
fn a_body_with_the_moments_of_no_real_one_tumbles_with_constant_energy() {
    for moments in [Vec3::new(0.01, 2.0, 300.0), Vec3::new(1.0, 1.0, 10.0)] {
        let mut world = weightless();
        let body = world.add(dynamic(cube(1.0), 1.0).angular_velocity([3.0, 2.0, 1.0]));
        world.edit(body).set_inertia(Some(moments)).unwrap();
        let start = energy(&world);
        world.watch(10.0, |world| assert_near(energy(world) / start, 1.0, 0.01));
    }
}

#[test]
fn a_given_inertia_follows_the_mass_and_not_the_shape_and_a_bad_one_is_refused() {
    let mut world = weightless();
    let (body, wall) = (world.add(dynamic(cube(1.0), 2.0)), world.add(fixed(cube(1.0))));
    world.edit(body).set_inertia(Some(Vec3::new(2.0, 8.0, 18.0))).unwrap();
    world.edit(body).set_shape(sphere(3.0));
    world.edit(body).set_mass(4.0).unwrap();
    for bad in [0.0, -1.0, 1e-9, 1e12, f32::NAN] {
        assert!(world.edit(body).set_inertia(Some(Vec3::new(1.0, bad, 1.0))).is_err());
    }
    assert_eq!(world.get(body).inertia().diagonal(), Vec3::new(4.0, 16.0, 36.0));
    assert!(world.edit(wall).set_inertia(Some(Vec3::ONE)).is_err());
}

#[test]
fn a_rod_pushed_at_its_centre_of_percussion_leaves_its_far_end_still() {
    let mut world = weightless();
    let rod = world.add(dynamic(cuboid([6.0, 0.01, 0.01]), 3.0).position([10.0, 0.0, 0.0]));
    world.edit(rod).apply_force_at([0.0, 18.0, 0.0], [11.0, 0.0, 0.0]).unwrap();
    world.step(DT).unwrap();
    assert_near(world.get(rod).velocity().y, 6.0 * DT, 1e-5);
    assert_near(world.get(rod).velocity_at([7.0, 0.0, 0.0]).y, 0.0, 1e-5);
    assert_near(world.get(rod).velocity_at([13.0, 0.0, 0.0]).y, 12.0 * DT, 1e-5);
}

#[test]
fn a_stack_that_starts_asleep_stays_so_until_it_is_struck_and_then_wakes_whole() {
    for size in [0.05, 1.0, 5.0] {
        let mut world = World::new();
        let at = |x: f32, layer: f32| size * Vec3::new(x, layer + 0.5, 0.0);
        let stack =
            [0.0, 1.0, 2.0, 3.0].map(|layer| world.add(dynamic(cube(size), 1.0).position(at(0.0, layer))));
        stack.iter().for_each(|&body| world.edit(body).sleep().unwrap());
        world.add(floor());
        world.run(1.0);
        assert_eq!((world.stats().awake_bodies, world.at(stack[3])), (0, at(0.0, 3.0).as_dvec3()));

        let ball = dynamic(sphere(0.2 * size), 0.01).gravity_scale(0.0);
        world.add(ball.position(at(1.0, 3.0)).velocity(size * Vec3::NEG_X));
        world.run(0.45);
        assert!(stack.iter().all(|&body| !world.get(body).is_sleeping()), "{size}");
        world.run(2.0);
        assert_near(world.at(stack[3]).y, 3.5 * size, 0.03 * size);
    }
}

#[test]
fn a_falling_chain_sleeps_and_wakes_as_one_and_a_snapshot_keeps_that() {
    let mut world = World::new();
    let links = [0.0, 1.0, 2.0].map(|x| world.add(dynamic(sphere(0.3), 1.0).position([x, 0.0, 0.0])));
    for (nth, &[a, b]) in (0u8..).zip(links.array_windows()) {
        world.join(JointDef::pin(a, b, Vec3::X * (f32::from(nth) + 0.5)));
    }
    world.run(0.5);
    world.edit(links[2]).apply_force([1e4, 0.0, 0.0]).unwrap();
    world.edit(links[0]).sleep().unwrap();
    let (height, saved) = (world.at(links[2]).y, world.save());
    let mut replay = || {
        world.restore(&saved);
        world.run(1.0);
        assert_eq!((world.at(links[2]).y, world.get(links[2]).velocity()), (height, Vec3::ZERO));
        world.edit(links[1]).wake();
        world.run(1.0);
        assert!(world.get(links[2]).velocity().abs_diff_eq(9.81 * Vec3::NEG_Y, 1e-2));
        world.checksum()
    };
    assert_eq!(replay(), replay());
}

#[test]
fn a_body_put_to_sleep_against_one_that_is_awake_wakes_again() {
    let mut world = with_floor();
    let [low, _] = [0.5, 1.5].map(|y| world.add(dynamic(cube(1.0), 1.0).position([0.0, y, 0.0])));
    world.edit(low).sleep().unwrap();
    world.step(DT).unwrap();
    assert_eq!(world.stats().awake_bodies, 2);
}

#[test]
fn a_stack_falls_when_its_lowest_body_is_moved_away_and_put_to_sleep() {
    let mut world = with_floor();
    let [low, high] = [0.5, 1.5].map(|y| world.add(dynamic(cube(1.0), 1.0).position([0.0, y, 0.0])));
    world.run(2.0);
    world.edit(low).set_position([5.0, 3.0, 0.0]).unwrap();
    world.edit(low).sleep().unwrap();
    world.run(2.0);
    assert_near(world.at(high).y, 0.5, 0.01);
    assert_eq!(world.at(low).y, 3.0);
}
