//! A later impact in a step is the same as a first.

use std::f32::consts::{PI, TAU};

use crate::kit::*;

#[test]
fn a_bank_shot_in_a_corner_has_the_friction_and_spin_of_both_walls() {
    let (friction, restitution) = (0.2, 0.8);
    for (radius, speed) in [(0.0285, 7.0), (0.02, 20.0), (0.3, 70.0), (2.0, 200.0)] {
        let mut world = weightless();
        for axis in [Vec3::X, Vec3::Z] {
            world.add(fixed(cuboid(100.0 - 99.0 * axis)).position(0.5 * axis).friction(friction));
        }
        let start = Vec3::new(-1.2, 0.0, -1.5) * speed * DT - Vec3::new(radius, 0.0, radius);
        let def = dynamic(sphere(radius), 1.0).friction(friction).restitution(restitution);
        let ball = world.add(def.position(start).velocity([speed, 0.0, speed]));
        world.run(2.0 * DT);

        // The first wall takes μ times the closing speed from the sliding speed, and the rim gains 5/2 of that.
        let first = friction * speed;
        // At the second wall the ball stops sliding, which takes 2/7 of the slip.
        let second = 2.0 / 7.0 * (restitution * speed - 2.5 * first);
        let expected = Vec3::new(second - restitution * speed, 0.0, -restitution * (speed - first));
        assert_near(world.get(ball).velocity().distance(expected) / speed, 0.0, 0.01);
        assert_near(
            world.get(ball).angular_velocity().y.abs() * radius / (2.5 * (first + second)),
            1.0,
            0.02,
        );
    }
}

#[test]
fn a_ricochet_deals_its_blow_in_the_same_step_and_wakes_what_it_hits() {
    for (radius, mass) in [(0.005, 0.3), (0.05, 1.0), (0.05, 1000.0)] {
        let mut world = weightless();
        world.add(floor());
        let bounce = Vec3::Y * radius;
        let direction = Vec3::new(0.6, 0.8, 0.0);
        let target = world.add(dynamic(sphere(radius), mass).friction(0.0).position(bounce + direction));
        world.run(1.0);
        assert!(world.get(target).is_sleeping());
        let incoming = direction * Vec3::new(1.0, -1.0, 1.0);
        let def = dynamic(sphere(radius), 1.0).friction(0.0).restitution(1.0);
        world.add(def.position(bounce - incoming).velocity(180.0 * incoming));
        world.run(DT);
        assert_near(world.get(target).velocity().dot(direction) / (360.0 / (1.0 + mass)), 1.0, 0.01);
        assert!(!world.get(target).is_sleeping());
        assert_eq!(world.moved_bodies().filter(|body| body.id() == target).count(), 1);
    }
}

#[test]
fn two_bullets_that_have_both_rebounded_in_a_step_meet() {
    let mut world = weightless();
    world.add(floor());
    let bullets = [-1f32, 1.0].map(|side| {
        let def = dynamic(sphere(0.05), 1.0).friction(0.0).restitution(1.0);
        world.add(def.position(Vec3::new(side, 0.25, 0.0)).velocity([-90.0 * side, -90.0, 0.0]))
    });
    world.run(DT);
    assert_near(world.get(bullets[0]).velocity().distance([-90.0, 90.0, 0.0].into()), 0.0, 1.0);
    assert_near(world.get(bullets[1]).velocity().distance([90.0, 90.0, 0.0].into()), 0.0, 1.0);
}

fn gear(radius: f32, teeth: u8) -> Shape {
    let pitch = TAU * radius / f32::from(teeth);
    let tooth = |index: u8| {
        let rotation = Quat::from_rotation_z(TAU * f32::from(index) / f32::from(teeth));
        (
            cuboid([0.6 * pitch, 0.3 * pitch, 0.4 * radius]),
            rotation * Vec3::X * (radius - 0.05 * pitch),
            rotation,
        )
    };
    let hub = Shape::cylinder(radius - 0.35 * pitch, 0.4 * radius).unwrap();
    Shape::compound((0..teeth).map(tooth).chain([(hub, Vec3::ZERO, Quat::from_rotation_x(PI / 2.0))]))
        .unwrap()
}

#[test]
fn toothed_wheels_keep_their_ratio() {
    for (radius, teeth, rpm) in [(0.5, 12, 450.0), (0.5, 12, 600.0), (0.025, 8, 600.0), (0.5, 24, 900.0)] {
        let mut world = weightless();
        let hinges = [0.0, 1.0].map(|second: f32| {
            let position = Vec3::X * 2.0 * radius * second;
            let rotation = Quat::from_rotation_z(second * (PI + PI / f32::from(teeth)));
            let wheel = world
                .add(dynamic(gear(radius, teeth), 5.0).friction(0.2).position(position).rotation(rotation));
            world.join(JointDef::hinge(None, wheel, position, Vec3::Z))
        });
        let speed = rpm * TAU / 60.0;
        world.tune(hinges[0]).set_motor(Motor::new(speed, 4000.0 * radius * radius)).unwrap();
        world.watch(1.0, |world| {
            let slip = (world.position(hinges[0]) + world.position(hinges[1])) / TAU * f32::from(teeth);
            assert_eq!(world.moved_bodies().count(), 2);
            assert!(slip.abs() < 0.3, "{slip} teeth at {rpm} rpm");
        });
        assert!(world.position(hinges[0]) > 0.85 * speed, "{} rad at {rpm} rpm", world.position(hinges[0]));
    }
}
