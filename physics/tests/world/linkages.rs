//! Joints and drives under heavy loads, at the sizes of real things. The accuracy families draw their relatives at random.

use std::f32::consts::{FRAC_PI_2, TAU};

use crate::kit::*;

fn servo(hertz: f32) -> Servo {
    Servo::new(hertz, 1.0, f32::INFINITY)
}

/// The manual's formula.
fn sag(hertz: f32) -> f32 {
    G / (TAU * hertz * TAU * hertz)
}

fn stretch(world: &World) -> f64 {
    world.joints().map(|joint| world.gap(joint.id())).sum()
}

/// A weightless hand of 0.4 kg at `at`.
fn hand(world: &mut World, at: Vec3) -> BodyId {
    world.add(dynamic(cube(0.1), 0.4).position(at).gravity_scale(0.0))
}

fn reach(world: &mut World, hand: BodyId, to: Vec3, rotation: Quat) {
    world.edit(hand).set_target(Target::new(to, rotation, 90.0, 10.0)).unwrap();
}

#[test]
fn a_beam_of_welded_cubes_does_not_dip() {
    let mut world = World::new();
    let mut last = None;
    for i in 0..10 {
        let next = world.add(dynamic(cube(1.0), 100.0).position([f64::from(i), 0.0, 0.0]));
        world.join(JointDef::weld(last.replace(next), next));
    }
    world.watch(2.0, |world| assert_near(world.at(last.unwrap()).y, 0.0, 1e-3));
}

#[test]
fn a_chain_of_six_hundred_links_keeps_its_length() {
    let mut world = World::new();
    let link = Shape::capsule(0.025, 0.2).unwrap();
    let mut last = None;
    for i in 0..=600 {
        let top = DVec3::NEG_Y * 0.2 * f64::from(i);
        let next = world
            .add(dynamic(link.clone(), if i < 600 { 0.5 } else { 100.0 }).position(top - 0.1 * DVec3::Y));
        world.join(JointDef::pin(last.replace(next), next, top));
    }
    world.watch(2.0, |world| assert!(stretch(world) < 0.001 * 120.0, "{}", stretch(world)));
}

#[test]
fn a_rope_of_distance_joints_swings_a_heavy_load() {
    for (pitch, load) in [(0.02, 10.0), (0.5, 100.0), (0.5, 1000.0)] {
        let mut world = World::new();
        let at = |i: u8| Vec3::new(0.8, -0.6, 0.0) * pitch * f32::from(i);
        let mut last = None;
        for i in 1..=15 {
            let next =
                world.add(dynamic(sphere(0.1 * pitch), if i < 15 { 0.1 } else { load }).position(at(i)));
            world.join(JointDef::distance(last.replace(next), next, at(i - 1), at(i)));
        }
        let start = energy(&world);
        world.watch(8.0, |world| {
            assert!(
                world.joints().all(|joint| (world.position(joint.id()) / pitch - 1.0).abs() < 0.01),
                "{pitch} {load}"
            );
            // The velocity lags the position by half a sub-step, which looks like energy in a rising body.
            let lag = load * G * world.get(last.unwrap()).velocity().y.max(0.0) * 0.5 * H;
            assert!(energy(world) - lag - start < 0.02 * load * G * 6.0 * pitch, "{pitch} {load}");
        });
    }
}

/// It has too many loops to be solved directly.
#[test]
fn a_large_net_with_eight_joints_at_each_knot_stays_calm() {
    let mut world = World::new();
    let at = |i: i32| Vec3::new(0.2 * (i % 30) as f32, 0.0, 0.2 * (i / 30) as f32);
    let knots: Vec<_> =
        (0..900).map(|i| world.add(dynamic(sphere(0.05), 0.1).position(at(i)).layers(0, 0))).collect();
    for i in 0..900 {
        let [x, z] = [i % 30, i / 30];
        let knot = knots[i as usize];
        if z == 0 {
            world.join(JointDef::pin(None, knot, at(i)));
        }
        for (dx, dz) in [(-1, 0), (-1, -1), (0, -1), (1, -1)] {
            let other = i + dx + 30 * dz;
            if (0..30).contains(&(x + dx)) && z + dz >= 0 {
                let (a, middle) = (knots[other as usize], at(i).midpoint(at(other)));
                world.join(if dz == 0 || dx == 0 {
                    JointDef::pin(a, knot, middle)
                } else {
                    JointDef::distance(a, knot, at(other), at(i))
                });
            }
        }
    }
    let start = energy(&world);
    world.watch(5.0, |world| {
        assert!(energy(world) - start < 0.02 * 90.0 * G * 3.0, "{}", energy(world) - start)
    });
}

#[test]
fn a_rotor_keeps_its_speed() {
    let blade = (cuboid([1.0, 0.02, 0.1]), 0.5, 104.7);
    let ball = (sphere(0.1), 1.0, 20.0);
    for (shape, radius, spin) in [blade, ball] {
        for on_heavy_base in [false, true] {
            let mut world = weightless();
            let base = on_heavy_base.then(|| world.add(dynamic(cube(1.0), 1e4).position([0.0, -1.0, 0.0])));
            let def = dynamic(shape.clone(), 1.0).position(Vec3::X * radius).angular_velocity(Vec3::Y * spin);
            let rotor = world.add(def.velocity(Vec3::NEG_Z * radius * spin));
            let hinge = world.join(JointDef::hinge(base, rotor, Vec3::ZERO, Vec3::Y));
            world.run(10.0);
            assert_near(world.speed(hinge) / spin, 1.0, 0.02);
        }
    }
}

#[test]
fn a_rotor_that_is_too_fast_for_the_substeps_gains_no_energy() {
    for spin in [250.0, 500.0, 950.0] {
        let mut world = weightless();
        let def =
            dynamic(cuboid([0.4, 0.02, 0.1]), 1.0).position(Vec3::X * 0.2).angular_velocity(Vec3::Y * spin);
        let rotor = world.add(def.velocity(Vec3::NEG_Z * 0.2 * spin));
        let hinge = world.join(JointDef::hinge(None, rotor, Vec3::ZERO, Vec3::Y));
        let start = energy(&world);
        world.watch(2.0, |world| assert!(energy(world) < 1.05 * start, "{spin}: {}", energy(world) / start));
        assert!(world.gap(hinge) < 0.02, "{spin}: {}", world.gap(hinge));
    }
}

#[test]
fn servos_on_a_hub_sag_alike_however_many() {
    for count in [4, 5, 8, 64] {
        let mut world = with_floor();
        let hub = world.add(dynamic(cuboid([4.0, 0.5, 4.0]), 10.0).position([0.0, 0.25, 0.0]));
        for i in 0..count {
            let load = world.add(dynamic(cube(0.1), 50.0).position([0.0, 1.0 + 0.2 * f64::from(i), 0.0]));
            let slider = world.join(JointDef::slider(hub, load, Vec3::Y));
            world.tune(slider).set_servo(0.0, servo(2.0)).unwrap();
        }
        world.run(3.0);
        world.joints().for_each(|joint| assert_near(-world.position(joint.id()), sag(2.0), 0.002));
    }
}

#[test]
fn a_servo_on_a_light_wheel_sags_by_the_formula() {
    let mut world = with_floor();
    let upright = Locks { rotation: BVec3::TRUE, ..Locks::default() };
    let wheel = world.add(dynamic(cube(0.6), 25.0).position([0.0, 0.3, 0.0]).locks(upright));
    let load = world.add(dynamic(cube(0.6), 250.0).position([0.0, 3.0, 0.0]));
    let slider = world.join(JointDef::slider(wheel, load, Vec3::Y));
    world.tune(slider).set_servo(0.0, servo(3.0)).unwrap();
    world.run(3.0);
    assert_near(-world.position(slider), sag(3.0), 0.001);
}

/// The ground carries the weights, and does not hold the bodies along the spring.
#[test]
fn a_level_spring_between_resting_bodies_keeps_its_frequency() {
    let mut world = World::new();
    world.add(floor().friction(0.0));
    let heavy = world.add(dynamic(cube(1.0), 1000.0).position([0.0, 0.5, 0.0]));
    let light = world.add(dynamic(cube(1.0), 1.0).position([3.0, 0.5, 0.0]).velocity(Vec3::X));
    let slider = world.join(JointDef::slider(heavy, light, Vec3::X));
    world.tune(slider).set_servo(0.0, Servo::new(1.0, 0.0, f32::INFINITY)).unwrap();
    world.run(0.25);
    assert_near(world.position(slider), 1.0 / TAU, 0.005);
}

#[test]
fn servos_steer_the_wheels_of_a_loaded_car() {
    let mut world = World::new();
    world.add(floor().friction(1.0));
    let chassis = world.add(dynamic(cuboid([4.0, 0.4, 1.4]), 1200.0).position([0.0, 0.7, 0.0]));
    let tyre = dynamic(Shape::cylinder(0.35, 0.25).unwrap(), 20.0).rotation(Quat::from_rotation_x(FRAC_PI_2));
    let mut kingpins = Vec::new();
    for [x, z] in [[1.4, 1.1], [1.4, -1.1], [-1.4, 1.1], [-1.4, -1.1]] {
        let at = Vec3::new(x, 0.35, z);
        let mut carrier = chassis;
        if x > 0.0 {
            carrier = world.add(dynamic(cube(0.1), 2.0).position(at));
            let kingpin = *kingpins.push_mut(world.join(JointDef::hinge(chassis, carrier, at, Vec3::Y)));
            world.tune(kingpin).set_servo(16.5f32.to_radians(), Servo::new(5.0, 1.0, 5000.0)).unwrap();
        }
        let wheel = world.add(tyre.clone().position(at).friction(1.0));
        world.join(JointDef::hinge(carrier, wheel, at, Vec3::Z));
    }
    world.run(1.0);
    kingpins.into_iter().for_each(|kingpin| assert_near(world.position(kingpin).to_degrees(), 16.5, 0.2));
}

#[test]
fn a_hand_lowers_a_sword_to_level_without_overshoot() {
    for mass in [0.6, 1.2, 1.8] {
        let mut world = World::new();
        let hand = hand(&mut world, Vec3::ZERO);
        let sword = world.add(dynamic(cuboid([0.05, 1.0, 0.01]), mass).position([0.0, 0.45, 0.0]));
        world.join(JointDef::weld(hand, sword));
        reach(&mut world, hand, Vec3::ZERO, Quat::from_rotation_x(FRAC_PI_2));
        let angle = |world: &World| world.get(hand).rotation().to_scaled_axis().x.to_degrees();
        world.watch(4.0, |world| assert!(angle(world) < 91.0, "{mass} kg: {}", angle(world)));
        assert_near(angle(&world), 90.0, 1.0);
    }
}

#[test]
fn a_hand_does_not_press_into_a_small_block() {
    for (mass, height) in [(0.05, 0.02), (0.005, 0.016), (0.008, 0.002)] {
        let mut world = with_floor();
        world.add(dynamic(cuboid([0.06, height, 0.06]), mass).position(Vec3::Y * 0.5 * height));
        let hand = hand(&mut world, Vec3::Y * (height + 0.05));
        reach(&mut world, hand, Vec3::NEG_Y * 0.1, Quat::IDENTITY);
        world.watch(1.0, |world| assert_near(world.at(hand).y, height + 0.05, 0.02 * height + 1e-4));
    }
}

#[test]
fn an_undamped_pendulum_of_light_links_never_swings_higher() {
    for (pitch, load) in [(0.007, 800.0), (0.1, 100.0)] {
        let mut world = World::new();
        let at = |i: u8| Vec3::new(0.8, -0.6, 0.0) * pitch * f32::from(i);
        let mut last = None;
        for i in 1..=4 {
            let link = dynamic(sphere(0.4 * pitch), if i < 4 { 0.1 } else { load });
            let next = world.add(link.position(at(i).midpoint(at(i - 1))).can_sleep(false));
            world.join(JointDef::pin(last.replace(next), next, at(i - 1)));
        }
        let start = world.at(last.unwrap()).y;
        world.watch(60.0, |world| {
            assert!(world.at(last.unwrap()).y < start + 0.01 * f64::from(pitch), "{pitch}")
        });
    }
}

#[test]
fn a_free_chain_that_hangs_over_a_beam_stays_closed() {
    for (pitch, ratio) in [(0.02, 5.0), (0.1, 20.0), (2.0, 20.0), (2.0, 1000.0)] {
        let mut world = World::new();
        world.add(fixed(cuboid([2.5 * pitch, pitch, 4.0 * pitch])).position(Vec3::NEG_Y * 0.65 * pitch));
        let mut last = None;
        for i in -4..=4i8 {
            let link =
                dynamic(cuboid(Vec3::new(0.9, 0.3, 0.3) * pitch), if i.abs() == 4 { ratio } else { 1.0 });
            let next = world.add(link.position(Vec3::X * pitch * f32::from(i)).damping(2.0, 2.0));
            if let Some(last) = last.replace(next) {
                world.join(JointDef::hinge(last, next, Vec3::X * pitch * (f32::from(i) - 0.5), Vec3::Z));
            }
        }
        world.run(8.0);
        assert!(stretch(&world) < 0.005 * 9.0 * f64::from(pitch), "{pitch} {ratio}: {}", stretch(&world));
    }
}

#[test]
fn welds_that_break_together_add_no_energy() {
    for (count, limit, speed) in [(6, 1.6e5, 4.0), (3, 2e4, 4.0), (10, 4e5, 15.0)] {
        let mut world = weightless();
        let mut last = None;
        for i in 0..count {
            let next = world.add(dynamic(cuboid([0.3, 0.1, 0.3]), 10.0).position(Vec3::X * 0.3 * i as f32));
            let weld = world.join(JointDef::weld(last.replace(next), next));
            world.tune(weld).set_break_limits(limit, 0.3 * limit).unwrap();
        }
        let ball = dynamic(sphere(0.15), 300.0).position(Vec3::new(0.25 * count as f32, 0.5, 0.0));
        world.add(ball.velocity(Vec3::NEG_Y * speed));
        let start = energy(&world);
        world.watch(0.5, |world| assert!(energy(world) < 1.01 * start, "{count}: {}", energy(world) / start));
        assert!(world.joints().any(|joint| joint.is_broken()), "{count}");
    }
}

/// On the ground the limb would carry the trunk, and in the air it carries only itself.
#[test]
fn a_limb_whose_servo_barely_lifts_it_comes_to_rest() {
    for hertz in [0.7, 1.0, 1.5] {
        let mut world = with_floor();
        let trunk = world.add(dynamic(cuboid([1.0, 0.2, 0.6]), 50.0).position([0.0, 0.1, 0.0]));
        let limb = world.add(dynamic(cuboid([0.4, 0.05, 0.05]), 1.0).position([0.7, 0.08, 0.0]));
        let hinge = world.join(JointDef::hinge(trunk, limb, [0.5, 0.08, 0.0], Vec3::Z));
        world.tune(hinge).set_servo(0.0, servo(hertz)).unwrap();
        world.run(10.0);
        assert_eq!(world.stats().awake_bodies, 0, "{hertz} Hz");
    }
}
