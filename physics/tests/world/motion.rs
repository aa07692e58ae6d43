//! Bodies that touch nothing.

use crate::kit::*;

#[test]
fn free_fall_follows_the_textbook() {
    let mut world = World::new();
    let ball = world.add(dynamic(sphere(0.5), 1.0));
    world.run(2.0);
    assert_near(world.get(ball).velocity().y, -19.62, 19.62e-3);
    let substeps = 2.0 / H;
    assert_near(world.at(ball).y, -G * H * H * substeps * (substeps + 1.0) / 2.0, 1e-3);
}

#[test]
fn a_sphere_and_a_box_have_the_textbook_mass_and_inertia() {
    let mut world = World::new();
    let ball = world.add(dynamic(sphere(0.5), 1000.0 * sphere(0.5).volume()));
    assert_near(world.get(ball).mass(), 523.6, 0.52);
    let brick = world.add(dynamic(cuboid([1.0, 2.0, 3.0]), 12.0));
    for axis in 0..3 {
        assert_near(world.get(ball).inertia().col(axis)[axis], 52.36, 0.052);
        assert_near(world.get(brick).inertia().col(axis)[axis], [13.0, 10.0, 5.0][axis], 1e-4);
    }
}

#[test]
fn damping_decays_both_velocities_exponentially() {
    let mut world = weightless();
    let ball =
        world.add(dynamic(sphere(0.5), 3.0).velocity(Vec3::X).angular_velocity(Vec3::Y).damping(0.5, 1.0));
    world.run(2.0);
    assert_near(world.get(ball).velocity().x, (-1f32).exp(), 2e-3);
    assert_near(world.get(ball).angular_velocity().y, (-2f32).exp(), 2e-3);
}

#[test]
fn a_body_turns_about_its_centre_of_mass_and_not_its_origin() {
    let mut world = weightless();
    let shape = sphere(0.5).with_offset([2.0, 0.0, 0.0]).unwrap();
    let ball = world.add(dynamic(shape, 1.0).angular_velocity([0.0, 0.0, std::f32::consts::PI]));
    world.run(1.0);
    assert!(world.get(ball).center_of_mass().distance([2.0, 0.0, 0.0].into()) < 1e-6);
    assert!(world.at(ball).distance([4.0, 0.0, 0.0].into()) < 1e-4);
}

#[test]
fn an_impulse_off_centre_gives_speed_and_spin() {
    let mut world = weightless();
    let block = world.add(dynamic(cube(1.0), 6.0));
    world.edit(block).apply_impulse_at([0.0, 3.0, 0.0], [0.5, 0.0, 0.0]).unwrap();
    assert!(world.get(block).velocity().abs_diff_eq(Vec3::new(0.0, 0.5, 0.0), 1e-6));
    assert!(world.get(block).angular_velocity().abs_diff_eq(Vec3::new(0.0, 0.0, 1.5), 1e-5));
}

#[test]
fn a_long_fall_is_held_to_the_speed_limit() {
    let mut world = World::new();
    let ball = world.add(dynamic(sphere(0.5), 1.0));
    world.run(60.0);
    assert_near(world.get(ball).velocity().y, -MAX_SPEED, 1e-3);
    let velocity = world.get(ball).velocity();
    world.edit(ball).set_velocity(velocity).unwrap();
}

#[test]
fn far_from_the_origin_a_stack_stands_and_a_slow_body_drifts() {
    let run = |shift: f64| {
        let at = |x: f64, y: f64| DVec3::new(shift + x, y, shift);
        let mut world = World::new();
        world.add(floor().position(at(0.0, -1.0)));
        let stack: Vec<_> = (0..10)
            .map(|i| world.add(dynamic(cube(1.0), 1.0).position(at(0.0, 0.5 + f64::from(i)))))
            .collect();
        let drifting = dynamic(cube(1.0), 1.0).gravity_scale(0.0).can_sleep(false).velocity([0.02, 0.0, 0.0]);
        let drifting = world.add(drifting.position(at(10.0, 5.0)));
        world.run(10.0);
        assert_near(world.at(drifting).x - shift, 10.2, 0.01);
        stack.iter().map(|&body| world.at(body) - at(0.0, 0.0)).collect::<Vec<_>>()
    };
    let at_origin = run(0.0);
    assert_near(at_origin[9].y, 9.5, 0.05);
    for shift in [1e3, 1e4, 1e5, 9e6] {
        assert!(run(shift).iter().zip(&at_origin).all(|(far, near)| far.distance(*near) < 0.01), "{shift}");
    }
}
