//! Bodies that are driven to a pose with limited force: a hand of 0.4 kg with 90 N, at 90 Hz.

use crate::kit::*;

const TICK: f32 = 1.0 / 90.0;

fn hand(world: &mut World) -> BodyId {
    world.add(dynamic(cube(0.1), 0.4).gravity_scale(0.0))
}

fn reach(world: &mut World, hand: BodyId, position: impl Into<DVec3>) {
    world.edit(hand).set_target(Target::new(position, Quat::IDENTITY, 90.0, 10.0)).unwrap();
}

fn ticks(world: &mut World, seconds: f32, mut watch: impl FnMut(&mut World)) {
    for _ in 0..(seconds / TICK).round() as u32 {
        world.step(TICK).unwrap();
        watch(world);
    }
}

/// A hand with a weight welded under it.
fn laden(mass: f32) -> (World, BodyId) {
    let mut world = World::new();
    let (hand, weight) = (hand(&mut world), world.add(dynamic(cube(0.2), mass).position([0.0, -0.15, 0.0])));
    world.join(JointDef::weld(hand, weight));
    reach(&mut world, hand, Vec3::ZERO);
    (world, hand)
}

fn torso(world: &mut World, x: f64, target: f64, force: f32) -> BodyId {
    let torso = world.add(dynamic(cuboid([0.3, 0.6, 0.4]), 30.0).position([x, 0.0, 0.0]).gravity_scale(0.0));
    world.edit(torso).set_target(Target::new([target, 0.0, 0.0], Quat::IDENTITY, force, 200.0)).unwrap();
    torso
}

#[test]
fn a_hand_presses_a_wall_steadily_with_its_whole_budget() {
    for (wall, depth) in
        [(cuboid([1.0, 4.0, 4.0]), 0.02), (cuboid([1.0, 4.0, 4.0]), 0.4), (cuboid([0.01, 4.0, 4.0]), 2.0)]
    {
        let mut world = World::new();
        let half = if depth < 1.0 { 0.5 } else { 0.005 };
        world.add(fixed(wall).position([0.55 + half, 0.0, 0.0]));
        let hand = hand(&mut world);
        world.edit(hand).set_can_sleep(false);
        reach(&mut world, hand, [0.5 + depth, 0.0, 0.0]);
        ticks(&mut world, 1.0, |world| assert!(world.at(hand).x < 0.51));
        let settled = world.at(hand);
        assert_near(settled.x, 0.5, 0.002);
        ticks(&mut world, 2.0, |world| {
            assert!(world.at(hand).distance(settled) < 5e-4);
            assert_near(world.get(hand).contacts().map(|touch| touch.impulse).sum::<f32>() / TICK, 90.0, 2.7);
        });
    }
}

#[test]
fn a_hand_holds_up_five_kilograms_and_not_fifteen() {
    let (mut world, hand) = laden(5.0);
    ticks(&mut world, 3.0, |world| assert!(world.at(hand).length() < 0.01, "{}", world.at(hand)));
    assert!(world.at(hand).length() < 0.002 && world.get(hand).is_sleeping(), "{}", world.at(hand));

    let (mut world, hand) = laden(15.0);
    ticks(&mut world, 1.0, |_| ());
    assert_near(world.get(hand).velocity().y, (90.0 - 15.0 * G) / 15.4, 0.1);
}

#[test]
fn a_hand_brakes_in_time_whatever_it_carries_and_whichever_way_it_goes() {
    for (mass, gravity) in [(1e-3, 0.0), (2.0, -G), (5.0, -G), (20.0, 0.0), (100.0, 0.0)] {
        for direction in [Vec3::X, Vec3::Y, Vec3::NEG_Y, Vec3::ONE.normalize()] {
            let (mut world, hand) = laden(mass);
            world.set_gravity([0.0, gravity, 0.0]).unwrap();
            reach(&mut world, hand, direction * 0.5);
            let past = |world: &World| world.at(hand).as_vec3().dot(direction) - 0.5;
            ticks(&mut world, 4.0 + 0.1 * mass, |world| {
                assert!(past(world) < 0.01, "{mass} kg along {direction}: {}", past(world))
            });
            assert!(
                past(&world) > -0.003 && world.get(hand).is_sleeping(),
                "{mass} kg along {direction}: {}",
                past(&world)
            );
        }
    }
}

#[test]
fn a_bare_hand_arrives_nearly_as_soon_as_its_budget_allows() {
    let mut world = World::new();
    let (hand, turned) = (hand(&mut world), Quat::from_scaled_axis(Vec3::new(1.0, 2.0, -1.5)));
    world.edit(hand).set_target(Target::new([0.5, 0.0, 0.0], turned, 90.0, 10.0)).unwrap();
    // Full acceleration and then full braking would take 0.094 s.
    let mut last = 0.0;
    ticks(&mut world, 0.15, |world| {
        let speed = world.get(hand).velocity().x;
        assert!(
            world.at(hand).x < 0.51
                && (speed - std::mem::replace(&mut last, speed)).abs() * 0.4 / TICK < 90.01
        );
    });
    assert_near(world.at(hand).x, 0.5, 0.005);
    assert!(world.get(hand).rotation().angle_between(turned) < 0.01);
}

#[test]
fn a_hand_that_is_welded_to_twenty_kilograms_drags_it_calmly() {
    let (mut world, hand) = laden(20.0);
    world.add(floor().position([0.0, -1.25, 0.0]).friction(0.1));
    let weld = world.joints().next().unwrap().id();
    for target in [[0.0, 0.5, 0.0], [0.6, 0.0, 0.3]] {
        reach(&mut world, hand, target);
        ticks(&mut world, 4.0, |world| {
            assert!(world.gap(weld) < 2e-3 && world.get(hand).velocity().length() < 2.0)
        });
        assert!(world.at(hand).distance(DVec3::from(target).with_y(0.0)) < 0.01, "{}", world.at(hand));
        assert!(world.get(hand).is_sleeping());
    }
}

#[test]
fn two_torsos_meet_half_way_unless_one_is_stronger() {
    for (forces, middle) in [([400.0, 400.0], 0.0), ([500.0, 400.0], 0.35), ([400.0, 440.0], -0.35)] {
        let mut world = World::new();
        let [left, right] =
            [torso(&mut world, -0.6, 0.2, forces[0]), torso(&mut world, 0.6, -0.2, forces[1])];
        ticks(&mut world, 6.0, |_| ());
        assert_near(world.at(left).x, middle - 0.15, 0.01);
        assert_near(world.at(right).x, middle + 0.15, 0.01);
    }
}

#[test]
fn a_tug_through_a_weaker_link_never_drags_a_torso_off_its_target() {
    for by_rope in [false, true] {
        let mut world = World::new();
        let torso = torso(&mut world, 0.0, 0.0, 400.0);
        let other = world.add(BodyDef::kinematic(cube(0.1)).position([1.0, 0.0, 0.0]));
        let link = world.join(if by_rope {
            JointDef::distance(torso, other, Vec3::ZERO, Vec3::X)
        } else {
            JointDef::slider(other, torso, Vec3::X)
        });
        let length = world.position(link);
        world.tune(link).set_servo(length, Servo::new(20.0, 1.0, 350.0)).unwrap();
        for speed in [3.0, -1.0, 20.0, 0.0] {
            world.edit(other).set_velocity([speed, 0.0, 0.0]).unwrap();
            ticks(&mut world, 1.0, |world| assert!(world.at(torso).length() < 1e-3, "{}", world.at(torso)));
            assert_near(world.read(link).force().length(), 350.0, 1.0);
        }
    }
}

#[test]
fn a_hand_that_is_told_its_targets_velocity_does_not_lag() {
    let lag = |told: f32| {
        let (mut world, mut time, mut worst) = (World::new(), 0.0f32, 0f32);
        let hand = hand(&mut world);
        for tick in 0..180 {
            time += TICK;
            let (place, turned) = (
                Vec3::new((4.0 * time).sin(), (4.0 * time).cos(), 0.0) * 0.5,
                Quat::from_rotation_z(-4.0 * time),
            );
            let spin = Vec3::NEG_Z * 4.0 * told;
            world
                .edit(hand)
                .set_target(Target::new(place, turned, 90.0, 10.0).moving(spin.cross(place), spin))
                .unwrap();
            world.step(TICK).unwrap();
            let miss = world.at(hand).as_vec3().distance(place)
                + 0.5 * (world.get(hand).rotation() - turned).length();
            worst = if tick < 45 { 0.0 } else { worst.max(miss) };
        }
        worst
    };
    assert!(lag(1.0) < 0.002 && lag(0.0) > 0.01, "{} and {}", lag(1.0), lag(0.0));
}

#[test]
fn a_moving_target_that_is_left_alone_stops_and_one_that_is_cleared_lets_go() {
    let mut world = World::new();
    let body = world.add(dynamic(cube(0.1), 0.4));
    world
        .edit(body)
        .set_target(Target::new(Vec3::ZERO, Quat::IDENTITY, 90.0, 10.0).moving(Vec3::X, Vec3::ZERO))
        .unwrap();
    world.run(2.0);
    assert!(
        world.at(body).distance(DVec3::X * 0.1) < 1e-3 && world.get(body).is_sleeping(),
        "{}",
        world.at(body)
    );
    world.edit(body).clear_target();
    world.run(0.5);
    assert_near(world.at(body).y, -1.23, 0.02);
}

#[test]
fn a_hand_with_no_limit_to_its_force_is_steady_too() {
    let (mut world, hand) = laden(5.0);
    world
        .edit(hand)
        .set_target(Target::new([1.0, 0.0, 0.0], Quat::IDENTITY, f32::INFINITY, f32::INFINITY))
        .unwrap();
    world.run(5.0);
    assert!(world.at(hand).distance(DVec3::X) < 0.01 && world.get(hand).is_sleeping(), "{}", world.at(hand));
}

/// Two hands on a level bar of `weight` times the force of one, with the grips five of their sizes apart.
fn two_hands(size: f32, mass: f32, weight: f32) -> (World, [BodyId; 2], BodyId, [JointId; 2], f32) {
    let (mut world, force) = (World::new(), 225.0 * mass);
    let bar = world.add(dynamic(cuboid(size * Vec3::new(10.0, 0.4, 0.4)), weight * force / G));
    let hands = [-2.5, 2.5]
        .map(|x| world.add(dynamic(cube(size), mass).position(Vec3::X * x * size).gravity_scale(0.0)));
    let welds = hands.map(|hand| world.join(JointDef::weld(hand, bar)));
    (world, hands, bar, welds, force)
}

/// The sizes (m) and masses (kg) of hands.
const HANDS: [(f32, f32); 4] = [(0.1, 0.4), (0.02, 0.004), (2.0, 400.0), (0.1, 40.0)];

#[test]
fn two_hands_spend_no_strength_on_each_other() {
    for (size, mass) in HANDS {
        // Wide and narrow of the grips, with the wrists straight and bent against each other.
        for (reach, wrist) in [(3.5, 0.0), (1.5, 0.0), (8.0, 0.0), (3.5, 0.6)] {
            let (mut world, hands, bar, _, force) = two_hands(size, mass, 1.635);
            for (hand, side) in hands.into_iter().zip([-1.0, 1.0]) {
                let (position, rotation) =
                    (Vec3::X * side * reach * size, Quat::from_rotation_y(side * wrist));
                world.edit(hand).set_target(Target::new(position, rotation, force, force * size)).unwrap();
            }
            ticks(&mut world, 3.0, |world| {
                assert!(world.at(bar).length() < 0.003, "{size} {reach}: {}", world.at(bar))
            });
            assert!(
                world.get(bar).is_sleeping()
                    && world.get(bar).rotation().angle_between(Quat::IDENTITY) < 0.01
            );
        }
    }
}

#[test]
fn a_bar_follows_the_wrists_of_hands_that_coincide_or_cross() {
    for (size, mass) in HANDS {
        for reach in [0.0, 0.1, -0.1, -1.0, -3.5] {
            let (mut world, hands, bar, _, force) = two_hands(size, mass, 1.0);
            for tick in 0..270 {
                for (hand, side) in hands.into_iter().zip([-1.0, 1.0]) {
                    let phase = tick as f32 * (2.0 + side * 0.7);
                    let noise = 0.005 * Vec3::new(phase.sin(), (1.3 * phase).cos(), (2.1 * phase).sin());
                    let position = size * (Vec3::X * side * reach + noise);
                    world
                        .edit(hand)
                        .set_target(Target::new(position, Quat::IDENTITY, force, force * size))
                        .unwrap();
                }
                world.step(TICK).unwrap();
                let (offset, angle) = (
                    world.at(bar).as_vec3().length(),
                    world.get(bar).rotation().angle_between(Quat::IDENTITY),
                );
                assert!(offset < 0.05 * size && angle < 0.05, "{size} {reach}: {offset} m, {angle} rad");
            }
        }
    }
}

#[test]
fn a_bar_points_from_one_hand_to_the_other_and_rolls_with_their_wrists() {
    for (size, mass) in HANDS {
        let (mut world, hands, bar, _, force) = two_hands(size, mass, 1.0);
        // A larger arm is slower.
        let rate = (0.1 / size).sqrt();
        let turn =
            |time: f32| Quat::from_rotation_z(0.5 * rate * time) * Quat::from_rotation_y(0.8 * rate * time);
        let place = |side: f32, time: f32| size * (Vec3::Y * rate * time + turn(time) * Vec3::X * 3.5 * side);
        for tick in 1..=180 {
            let time = tick as f32 * TICK;
            let rotation = turn(time) * Quat::from_rotation_x(0.4 * time);
            let spin = (rotation
                * (turn(time - TICK) * Quat::from_rotation_x(0.4 * (time - TICK))).inverse())
            .to_scaled_axis()
                / TICK;
            for (hand, side) in hands.into_iter().zip([-1.0, 1.0]) {
                let velocity = (place(side, time) - place(side, time - TICK)) / TICK;
                world
                    .edit(hand)
                    .set_target(
                        Target::new(place(side, time), rotation, force, force * size).moving(velocity, spin),
                    )
                    .unwrap();
            }
            world.step(TICK).unwrap();
            if tick > 90 {
                assert!(world.get(bar).rotation().angle_between(rotation) < 0.02, "{size} at {time}");
                assert!(
                    world.at(bar).as_vec3().distance(size * Vec3::Y * rate * time) < 0.003,
                    "{size} at {time}"
                );
            }
        }
    }
}

#[test]
fn the_stronger_hand_wins_a_tug_and_a_weak_grip_tears() {
    for grip in [f32::INFINITY, 60.0] {
        let (mut world, hands, _, welds, force) = two_hands(0.1, 0.4, 0.2);
        world.tune(welds[0]).set_break_limits(grip, f32::INFINITY).unwrap();
        for (hand, (x, force)) in hands.into_iter().zip([(-0.6, force), (0.6, 1.25 * force)]) {
            world.edit(hand).set_target(Target::new([x, 0.0, 0.0], Quat::IDENTITY, force, 10.0)).unwrap();
        }
        ticks(&mut world, 3.0, |_| ());
        assert_near(world.at(hands[1]).x, 0.6, 0.003);
        assert_near(world.at(hands[0]).x, if grip.is_finite() { -0.6 } else { 0.1 }, 0.003);
    }
}

/// A hand that holds a ball, whose centre is `offset` of its sizes ahead, and moves at `speed` of them a second.
fn throwing(size: f32, mass: f32, offset: f32, speed: f32) -> (World, BodyId, BodyId) {
    let (mut world, velocity) = (weightless(), Vec3::Z * speed * size);
    let hand = world.add(dynamic(cube(size), mass).velocity(velocity));
    let ball =
        world.add(dynamic(sphere(0.35 * size), mass).position(Vec3::Z * offset * size).velocity(velocity));
    let weld = world.join(JointDef::weld(hand, ball));
    world
        .edit(hand)
        .set_target(
            Target::new(velocity * TICK, Quat::IDENTITY, 5000.0 * mass * size, f32::INFINITY)
                .moving(velocity, Vec3::ZERO),
        )
        .unwrap();
    world.step(TICK).unwrap();
    world.remove_joint(weld).unwrap();
    (world, hand, ball)
}

#[test]
fn a_hand_does_not_strike_what_it_throws_and_meets_it_afterwards() {
    for (size, mass) in HANDS {
        // In the palm, before it as it speeds up, and behind it as it stops.
        for (offset, reach) in [(0.6, 0.0), (0.9, 12.0), (-0.9, 0.0)] {
            let (mut world, hand, ball) = throwing(size, mass, offset, 30.0);
            let target =
                |z: f32| Target::new(Vec3::Z * z, Quat::IDENTITY, 5000.0 * mass * size, f32::INFINITY);
            world.edit(hand).set_target(target(reach * size)).unwrap();
            let mut loaded = World::from_bytes(&world.to_bytes()).unwrap();
            for world in [&mut world, &mut loaded] {
                ticks(world, 0.24, |world| assert_relative(world.get(ball).velocity().z, 30.0 * size, 1e-3));
                world.edit(hand).set_target(target(0.0)).unwrap();
                world.edit(ball).set_position(Vec3::X * 50.0 * size).unwrap();
                ticks(world, 1.0, |_| ());
                world.edit(ball).set_position(Vec3::X * 2.0 * size).unwrap();
                world.edit(ball).set_velocity(Vec3::X * -4.0 * size).unwrap();
                ticks(world, 1.0, |world| assert!(world.at(ball).x > 0.8 * f64::from(size)));
            }
            assert_eq!(world.checksum(), loaded.checksum());
        }
    }
}

#[test]
fn what_is_let_go_at_rest_falls_out_of_a_grip_and_stays_on_a_palm() {
    for (offset, stays) in [(0.6, false), (0.85, true)] {
        let (mut world, _, ball) = throwing(0.1, 0.4, offset, 0.0);
        world.set_gravity(Vec3::Z * -G).unwrap();
        ticks(&mut world, 0.5, |_| ());
        assert_near(world.get(ball).velocity().z, if stays { 0.0 } else { -0.5 * G }, 0.02);
    }
}

#[test]
fn a_body_that_takes_the_place_of_a_thrown_one_meets_the_hand() {
    let (mut world, hand, ball) = throwing(0.1, 0.4, 0.6, 30.0);
    world.remove_body(ball).unwrap();
    let wall = world.add(fixed(cuboid([1.0, 1.0, 0.1])).position([0.0, 0.0, 0.2]));
    ticks(&mut world, 0.2, |_| ());
    assert!(world.at(hand).z < 0.11 && world.get(wall).contacts().count() == 1);
}

#[test]
fn a_hand_that_lets_go_of_a_heavy_cart_goes_on_pushing_it() {
    let mut world = World::new();
    let (hand, cart) =
        (hand(&mut world), world.add(dynamic(cube(1.0), 50.0).position([0.55, 0.0, 0.0]).gravity_scale(0.0)));
    let weld = world.join(JointDef::weld(hand, cart));
    reach(&mut world, hand, [9.0, 0.0, 0.0]);
    ticks(&mut world, 0.5, |_| ());
    world.remove_joint(weld).unwrap();
    ticks(&mut world, 0.5, |world| assert_near(world.at(cart).x - world.at(hand).x, 0.55, 0.005));
}
