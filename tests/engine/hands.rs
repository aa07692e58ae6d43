//! A VR rig at 90 Hz: hands of 0.4 kg with 90 N, torsos and limbs, by built-in drives and by hand-written ones.

use b3d_api::*;

use crate::support::*;

const RATE: usize = 90;
const TICK: f32 = 1.0 / RATE as f32;
const STRENGTH: f32 = 90.0;

fn floating(mass: f32, size: [f32; 3], x: f32) -> Body {
    b3d_set_physics_rate(RATE as f32);
    let (_, body) = block(mass, size, [x, 0.0, 0.0]);
    b3d_set_physics_body_gravity_scale(body, 0.0);
    body
}

fn hand() -> Body {
    floating(0.4, [0.1; 3], 0.0)
}

fn laden_hand(mass: f32) -> Body {
    let hand = hand();
    b3d_create_weld_joint(hand, block(mass, [0.2; 3], [0.0, -0.15, 0.0]).1);
    hand
}

fn torso(x: f32, target: f32, force: f32) -> Body {
    let torso = floating(30.0, [0.3, 0.6, 0.4], x);
    b3d_set_physics_body_target(torso, Vec3::X * target, Quat::IDENTITY, force, 200.0);
    torso
}

fn place(body: Body) -> Vec3 {
    b3d_get_physics_body_position(body)
}

fn built_in(hand: Body, target: Vec3) {
    b3d_set_physics_body_target(hand, target, Quat::IDENTITY, STRENGTH, 10.0);
}

/// The force that would bring the hand to its target in one step, clamped to its strength.
fn hand_written(hand: Body, target: Vec3) {
    let wanted = (target - place(hand)) / TICK;
    let force = b3d_get_physics_body_mass(hand) * (wanted - b3d_get_physics_body_velocity(hand)) / TICK;
    let Vec3 { x, y, z } = force.clamp_length_max(STRENGTH);
    b3d_apply_physics_force(hand, x, y, z);
}

/// Where the hand is after each step of so many seconds.
fn chase(drive: fn(Body, Vec3), hand: Body, target: Vec3, seconds: usize) -> Vec<Vec3> {
    let step = |_| {
        drive(hand, target);
        b3d_step_physics();
        place(hand)
    };
    (0..seconds * RATE).map(step).collect()
}

#[test]
fn a_hand_presses_a_wall_with_its_strength_and_does_not_shake() {
    for drive in [built_in, hand_written] {
        let (hand, (wall, _)) = (hand(), block(0.0, [0.02, 4.0, 4.0], [0.56, 0.0, 0.0]));
        assert!(chase(drive, hand, Vec3::X * 0.8, 1).iter().all(|at| at.x < 0.51));
        let settled = place(hand);
        assert!(chase(drive, hand, Vec3::X * 0.8, 1).iter().all(|at| at.distance(settled) < 5e-4));
        assert_within(settled.x, 0.5, 0.002);
        assert_within(b3d_get_contacts(wall)[0].impulse / TICK, STRENGTH, 0.03 * STRENGTH);
        b3d_clear_world();
    }
}

#[test]
fn a_hand_holds_up_five_kilograms_and_not_fifteen() {
    // The hand-written force ignores the load, so the hand hangs lower by weight × tick² / 0.4 kg.
    for (drive, sag) in [(built_in as fn(Body, Vec3), 0.003), (hand_written, 0.02)] {
        let hand = laden_hand(5.0);
        chase(drive, hand, Vec3::ZERO, 3);
        assert!(place(hand).length() < sag, "{}", place(hand));
        b3d_clear_world();

        let hand = laden_hand(15.0);
        chase(drive, hand, Vec3::ZERO, 1);
        assert_within(b3d_get_physics_body_velocity(hand).y, (STRENGTH - 15.0 * 9.81) / 15.4, 0.2);
        b3d_clear_world();
    }
}

#[test]
fn a_hand_written_chase_settles_on_a_still_target_and_follows_a_moving_one() {
    let hand = hand();
    chase(hand_written, hand, Vec3::X * 0.5, 3);
    assert_near(place(hand), Vec3::X * 0.5);
    for tick in 0..2 * RATE {
        let target = Quat::from_rotation_z(3.0 * tick as f32 * TICK) * Vec3::X * 0.5;
        let before = b3d_get_physics_body_velocity(hand);
        hand_written(hand, target);
        b3d_step_physics();
        assert!(b3d_get_physics_body_velocity(hand).distance(before) * 0.4 / TICK < STRENGTH + 0.1);
        assert!(place(hand).distance(target) < 0.01, "{} at tick {tick}", place(hand));
    }
}

#[test]
fn a_hand_brakes_in_time_after_a_jump_of_its_target_even_with_twenty_kilograms() {
    b3d_set_gravity(0.0, 0.0, 0.0);
    for make in [hand, || laden_hand(20.0)] {
        let hand = make();
        assert!(chase(built_in, hand, Vec3::X * 0.5, 3).iter().all(|at| at.x < 0.51));
        assert!(place(hand).distance(Vec3::X * 0.5) < 0.003 && b3d_is_physics_body_sleeping(hand));
        b3d_clear_world();
    }
}

#[test]
fn two_torsos_meet_half_way_unless_one_is_stronger() {
    for (force, middle) in [(400.0, 0.0), (500.0, 0.35)] {
        let (left, right) = (torso(-0.6, 0.2, force), torso(0.6, -0.2, 400.0));
        steps(5 * RATE);
        assert_within(place(left).midpoint(place(right)).x, middle, 0.01);
        b3d_clear_world();
    }
}

#[test]
fn a_tug_through_a_weaker_link_leaves_a_torso_on_its_target() {
    let (torso, other) = (torso(0.0, 0.0, 400.0), floating(1.0, [0.1; 3], 1.0));
    b3d_set_physics_body_mode(other, MODE_KINEMATIC);
    let link = b3d_create_distance_joint(torso, other, Vec3::ZERO, Vec3::X);
    b3d_set_joint_servo(link, 1.0, 20.0, 1.0, 350.0);
    b3d_set_physics_body_velocity(other, 3.0, 0.0, 0.0);
    for _ in 0..RATE {
        b3d_step_physics();
        assert_near(place(torso), Vec3::ZERO);
    }
    assert_within(b3d_get_joint_force(link).length(), 350.0, 1.0);
}

#[test]
fn a_hand_written_hinge_motor_reaches_its_angle_and_stalls_at_its_cap() {
    // When the limb is horizontal, the torque on its hinge is 2 kg × 9.81 m/s² × 0.2 m = 3.9 N·m.
    b3d_set_physics_rate(RATE as f32);
    let (_, limb) = block(2.0, [0.06, 0.4, 0.06], [0.0, -0.2, 0.0]);
    let hinge = b3d_create_hinge_joint(Body::WORLD, limb, Vec3::ZERO, Vec3::Z);
    let steer = |angle: f32, torque: f32| {
        for _ in 0..2 * RATE {
            let speed = (20.0 * (angle - b3d_get_joint_position(hinge))).clamp(-360.0, 360.0);
            b3d_set_joint_motor(hinge, speed, torque);
            b3d_step_physics();
            assert!(b3d_get_joint_torque(hinge).z.abs() < 1.01 * torque);
        }
    };
    for angle in [90.0, -45.0, 150.0, 0.0] {
        steer(angle, 10.0);
        assert_within(b3d_get_joint_position(hinge), angle, 1.0);
    }

    // Half the torque that it needs holds it at asin(1/2).
    b3d_set_physics_body_damping(limb, 5.0, 5.0);
    let half = 2.0 * 9.81 * 0.2 / 2.0;
    (0..2).for_each(|_| steer(90.0, half));
    assert_within(b3d_get_joint_position(hinge), 30.0, 1.0);
    assert_within(b3d_get_joint_torque(hinge).z, half, 0.03 * half);

    // Against a bar, it presses with its maximum torque.
    block(0.0, [0.1; 3], [0.35, 0.0, 0.0]);
    steer(120.0, 10.0);
    assert!(b3d_get_joint_position(hinge) < 90.0 && b3d_get_joint_speed(hinge).abs() < 0.5);
    assert_within(b3d_get_joint_torque(hinge).z, 10.0, 0.3);
}

#[test]
fn a_targets_velocity_is_kept_in_either_order_and_ends_the_lag() {
    let (linear, angular) = (Vec3::X * 2.0, Vec3::Y * 180.0);
    for velocity_first in [true, false] {
        let hand = hand();
        if !velocity_first {
            built_in(hand, Vec3::ZERO);
        }
        b3d_set_physics_body_target_velocity(hand, linear, angular);
        let mut pose = (Vec3::ZERO, Quat::IDENTITY);
        for tick in 1..=RATE / 2 {
            let time = tick as f32 * TICK;
            pose = (linear * time, Quat::from_rotation_y((angular.y * time).to_radians()));
            b3d_set_physics_body_target(hand, pose.0, pose.1, STRENGTH, f32::INFINITY);
            b3d_step_physics();
        }
        assert_near(place(hand), pose.0);
        assert_within(b3d_get_physics_body_rotation(hand).y, -90.0, 0.2);
        let (position, orientation, force, torque) = b3d_get_physics_body_target(hand).unwrap();
        assert!(orientation.abs_diff_eq(pose.1, 1e-6));
        assert_eq!((position, force, torque), (pose.0, STRENGTH, f32::INFINITY));
        assert_near(b3d_get_physics_body_target_velocity(hand).1, angular);

        b3d_clear_physics_body_target(hand);
        steps(RATE / 2);
        assert!(place(hand).x > 1.9 && b3d_get_physics_body_target(hand).is_none());
        assert_eq!(b3d_get_physics_body_target_velocity(hand), (Vec3::ZERO, Vec3::ZERO));
        b3d_clear_world();
    }
    assert_no_error();
}

#[test]
fn a_bad_target_names_its_argument_and_changes_nothing() {
    let (hand, (_, wall)) = (hand(), block(0.0, [1.0; 3], [5.0, 0.0, 0.0]));
    let calls: [(&dyn Fn(), &str); 8] = [
        (&|| b3d_set_physics_body_target(hand, Vec3::NAN, Quat::IDENTITY, 1.0, 1.0), "position"),
        (&|| b3d_set_physics_body_target(hand, Vec3::X, Quat::from_array([0.0; 4]), 1.0, 1.0), "orientation"),
        (&|| b3d_set_physics_body_target(hand, Vec3::X, Quat::IDENTITY, -1.0, 1.0), "max_force"),
        (&|| b3d_set_physics_body_target(hand, Vec3::X, Quat::IDENTITY, 1.0, f32::NAN), "max_torque"),
        (&|| built_in(wall, Vec3::X), "body"),
        (&|| b3d_set_physics_body_target_velocity(hand, Vec3::X * 600.0, Vec3::ZERO), "linear"),
        (&|| b3d_set_physics_body_target_velocity(hand, Vec3::X, Vec3::NAN), "angular"),
        (&|| b3d_set_physics_body_target_velocity(wall, Vec3::X, Vec3::ZERO), "body"),
    ];
    for (call, argument) in calls {
        call();
        assert_blames(argument);
    }
    assert_eq!(
        (b3d_get_physics_body_target(hand), b3d_get_physics_body_target_velocity(hand).0),
        (None, Vec3::ZERO)
    );
}

/// From 0 to 1 with the least jerk, as an arm moves. It is fastest half way.
fn smooth(time: f32) -> f32 {
    let time = time.clamp(0.0, 1.0);
    time.powi(3) * (10.0 - 15.0 * time + 6.0 * time * time)
}

fn drawn(body: Body) -> Vec3 {
    b3d_get_drawn_position(b3d_get_physics_body_entity(body))
}

#[test]
fn a_hand_is_drawn_on_its_target_at_any_frame_rate_with_what_it_holds_and_carries() {
    for fps in [90.0, 72.0, 120.0, 144.0, 37.0] {
        for gives_velocity in [true, false] {
            let (hand, (_, bystander)) = (hand(), block(1.0, [0.1; 3], [3.0, 5.0, 0.0]));
            let (tray, cup) =
                (block(0.3, [0.4, 0.02, 0.4], [0.0, 0.06, 0.0]).1, block(0.1, [0.1; 3], [0.0, 0.12, 0.0]).1);
            b3d_grab(hand, tray);
            b3d_set_frame_time(1.0 / fps);
            for number in 1..(1.5 * fps) as i32 {
                let time = number as f32 / fps;
                let (height, speed) =
                    if time < 1.0 { (time * time, 2.0 * time) } else { (2.0 * time - 1.0, 2.0) };
                built_in(hand, Vec3::Y * height);
                if gives_velocity {
                    b3d_set_physics_body_target_velocity(hand, Vec3::Y * speed, Vec3::ZERO);
                }
                b3d_render_world();
                if time > 1.2 {
                    for (body, offset) in [(hand, 0.0), (tray, 0.06), (cup, 0.12)] {
                        assert_within(drawn(body).y, height + offset, 0.002);
                    }
                    assert!(drawn(bystander).y >= place(bystander).y);
                }
                b3d_flip();
            }
            b3d_clear_world();
        }
    }
    assert_no_error();
}

#[test]
fn a_hand_is_drawn_on_its_target_when_the_program_runs_the_steps_that_are_due() {
    let hand = hand();
    b3d_set_physics_auto_step(false);
    b3d_set_frame_time(1.0 / 72.0);
    let mut ticks = 0.0;
    for number in 1..72 {
        for _ in 0..b3d_physics_steps_due() {
            ticks += 1.0;
            built_in(hand, Vec3::X * 2.0 * ticks * TICK);
            b3d_step_physics();
        }
        assert!(number < 20 || (drawn(hand).x - 2.0 * number as f32 / 72.0).abs() < 0.001, "{number}");
        frame();
    }
}

#[test]
fn a_throw_leaves_at_the_speed_of_the_target_and_is_not_struck() {
    // The size and the mass of the hand, the ball's mass over that, the peak speed in sizes a second, and the frame rate.
    let cases = [
        (0.1, 0.4, 0.4, 40.0, 90.0),
        (0.1, 0.4, 4.0, 30.0, 90.0),
        (0.1, 0.4, 0.1, 90.0, 90.0),
        (0.1, 0.4, 1.0, 40.0, 60.0),
        (0.1, 0.4, 1.0, 40.0, 144.0),
        (0.02, 0.004, 1.0, 40.0, 90.0),
        (2.0, 400.0, 1.0, 40.0, 90.0),
    ];
    for (size, mass, ratio, speed, fps) in cases {
        for (offset, release) in [(0.6, 0.5), (0.9, 0.4), (-0.9, 0.5)] {
            b3d_set_gravity(0.0, 0.0, 0.0);
            b3d_set_frame_time(1.0 / fps);
            let (hand, ball) =
                (floating(mass, [size; 3], 0.0), floating(ratio * mass, [0.7 * size; 3], offset * size));
            let (weld, reach) = (b3d_create_weld_joint(hand, ball), speed * size * 0.5 / 1.875);
            b3d_set_physics_body_damping(ball, 0.0, 0.0);
            let goal = |time: f32| reach * smooth(time / 0.5);
            let mut thrown = None;
            for number in 0..(0.45 * fps) as i32 {
                let time = number as f32 / fps;
                b3d_set_physics_body_target(
                    hand,
                    Vec3::X * goal(time),
                    Quat::IDENTITY,
                    2250.0 * mass * size,
                    250.0 * mass * size,
                );
                frame();
                let velocity = b3d_get_physics_body_velocity(ball).x;
                if thrown.is_none() && time >= 0.5 * release {
                    b3d_free_joint(weld);
                    // The body is at its last step, which may have ended before the frame did.
                    let stepped = ((number + 1) as f32 / fps / TICK + 1e-4).floor() * TICK - 1.0 / fps;
                    let wanted = (goal(stepped) - goal(stepped - TICK)) / TICK;
                    assert_within(velocity / wanted, 1.0, 0.03);
                }
                if time >= 0.5 * release {
                    assert_within(velocity / *thrown.get_or_insert(velocity), 1.0, 1e-3);
                }
            }
            b3d_clear_world();
        }
    }
    assert_no_error();
}

#[test]
fn a_target_that_jumps_or_stops_is_not_overshot() {
    for jump in [0.003, 0.01, 0.03, 0.5] {
        let hand = hand();
        chase(built_in, hand, Vec3::ZERO, 1);
        assert!(chase(built_in, hand, Vec3::X * jump, 1).iter().all(|at| at.x < 1.02 * jump), "{jump}");
        for tick in 1..=30 {
            built_in(hand, Vec3::X * (jump + tick as f32 * TICK));
            b3d_step_physics();
        }
        steps(RATE);
        assert_near(place(hand), Vec3::X * (jump + 30.0 * TICK));
        b3d_clear_world();
    }
}

#[test]
fn two_hands_that_are_wide_of_their_grips_hold_up_a_heavy_bar() {
    let (hands, (_, bar)) =
        ([-0.25, 0.25].map(|x| floating(0.4, [0.1; 3], x)), block(15.0, [1.0, 0.04, 0.04], [0.0; 3]));
    hands.into_iter().for_each(|hand| _ = b3d_grab(hand, bar));
    for tick in 0..3 * RATE {
        let height = 0.3 * smooth(tick as f32 * TICK - 1.0);
        // A tracker's noise.
        let noise =
            |seed: usize| 5e-4 * Vec3::new(1.1, 2.3, 3.7).map(|rate| (rate * (tick + seed) as f32).sin());
        built_in(hands[0], Vec3::new(-0.35, height, 0.0) + noise(0));
        built_in(hands[1], Vec3::new(0.35, height, 0.0) + noise(7));
        b3d_step_physics();
        assert!(place(bar).distance(Vec3::Y * height) < 0.01, "{} at tick {tick}", place(bar));
    }
    b3d_let_go(hands[1]);
    steps(RATE / 2);
    assert!(place(bar).y < 0.0);
}

#[test]
fn a_thing_comes_to_its_grip_pose_without_jerking_the_hand() {
    for (mass, length, distance) in [(0.005, 0.1, 0.1), (0.2, 1.0, 0.1), (1.2, 1.0, 0.15), (5.0, 0.3, 0.1)] {
        let (hand, (entity, thing)) =
            (hand(), block(mass, [0.04, length, 0.01], [distance, 0.4 * length, 0.0]));
        b3d_set_physics_body_gravity_scale(thing, 0.0);
        let (hilt, turn) = (Vec3::Y * -0.4 * length, Quat::from_rotation_z(1.0));
        b3d_grab_at(hand, thing, hilt, turn);
        let furthest = chase(built_in, hand, Vec3::ZERO, 1).into_iter().map(Vec3::length).fold(0.0, f32::max);
        assert!(furthest < 0.01, "{mass} kg moved the hand by {furthest} m");
        assert!(place(thing).distance(turn.inverse() * -hilt) < 0.005, "{mass} kg is at {}", place(thing));
        b3d_free_entity(entity);
        b3d_free_physics_body(hand);
    }
}

#[test]
fn a_hand_holds_one_thing_at_a_time_by_any_grip() {
    let (hand, (sword_entity, sword), (_, stone)) =
        (hand(), block(1.2, [0.04, 1.0, 0.01], [0.2, 0.3, 0.1]), block(1.0, [0.1; 3], [0.0, -0.1, 0.0]));
    assert_eq!(b3d_get_grabbed(hand), Body::NULL);
    let first = b3d_grab(hand, stone);
    assert_eq!(b3d_get_grabbed(hand), stone);
    let snapshot = b3d_save_physics();

    let grip = b3d_grab_at(hand, sword, [0.0, -0.4, 0.0], Quat::from_rotation_z(0.5));
    chase(built_in, hand, Vec3::ZERO, 2);
    assert!(!b3d_joint_exists(first) && b3d_get_grabbed(hand) == sword && place(stone).y < -10.0);
    assert!(place(sword).distance(Quat::from_rotation_z(-0.5) * Vec3::Y * 0.4) < 0.005, "{}", place(sword));
    b3d_set_joint_break_limits(grip, 1.0, 1.0);
    steps(2);
    assert_eq!(b3d_get_grabbed(hand), Body::NULL);

    b3d_restore_physics(snapshot);
    assert_eq!(b3d_get_grabbed(hand), stone);
    b3d_grab(hand, sword);
    b3d_free_entity(sword_entity);
    assert_eq!(b3d_get_grabbed(hand), Body::NULL);
    b3d_let_go(hand);
    b3d_grab(hand, Body::WORLD);
    assert_no_error();

    for (call, argument) in [
        (&(|| b3d_grab(hand, hand)) as &dyn Fn() -> Joint, "thing"),
        (&|| b3d_grab(Body::WORLD, stone), "hand"),
        (&|| b3d_grab(hand, sword), "thing"),
        (&|| b3d_grab_at(hand, stone, Vec3::NAN, Quat::IDENTITY), "position"),
    ] {
        assert_eq!(call(), Joint::NULL);
        assert_blames(argument);
    }
    assert_eq!((b3d_get_grabbed(hand), b3d_physics_stats().joints), (Body::WORLD, 1));
}

/// A torso, and two hands above it that can each lift `strength` of its weight. Returns that force too.
fn climber(size: f32, mass: f32, strength: f32) -> (Body, [Body; 2], f32) {
    let torso = block(mass, [0.4 * size; 3], [0.0, -size, 0.0]).1;
    let hands = [-0.3, 0.3].map(|x| floating(mass / 175.0, [0.1 * size; 3], x * size));
    hands.into_iter().for_each(|hand| b3d_set_hand_torso(hand, torso));
    (torso, hands, strength * mass * 9.81)
}

#[test]
fn hands_that_hold_the_world_pull_their_torso_up() {
    for (size, mass) in [(1.0, 70.0), (0.1, 0.07), (5.0, 7000.0)] {
        // Whether the torso has a target, and whether the targets move with it.
        for (has_target, follows) in [(true, false), (true, true), (false, true)] {
            let (torso, hands, force) = climber(size, mass, 0.75);
            hands.into_iter().for_each(|hand| _ = b3d_grab(hand, Body::WORLD));
            for tick in 0..4 * RATE {
                let pulled = 0.5 * size * smooth(tick as f32 * TICK / 3.0);
                let base = if follows { place(torso) } else { Vec3::NEG_Y * size };
                if has_target {
                    b3d_set_physics_body_target(torso, base, Quat::IDENTITY, 9.0 * force, force * size);
                }
                for (hand, x) in hands.into_iter().zip([-0.3, 0.3]) {
                    b3d_set_physics_body_target(
                        hand,
                        base + Vec3::new(x * size, size - pulled, 0.0),
                        Quat::IDENTITY,
                        force,
                        0.0,
                    );
                }
                b3d_step_physics();
                assert!(
                    place(torso).distance(Vec3::Y * (pulled - size)) < 0.004,
                    "{size} {has_target} {follows}: {} at {tick}",
                    place(torso)
                );
            }
            assert!(b3d_is_climbing(torso) && b3d_get_physics_body_target(torso).is_some() == has_target);

            // One hand is too weak.
            b3d_let_go(hands[0]);
            steps(RATE / 2);
            assert_within(b3d_get_physics_body_velocity(torso).y, -0.25 * 9.81 / 2.0, 0.05);
            b3d_clear_hand_torso(hands[1]);
            steps(4 * RATE);
            assert!(!b3d_is_climbing(torso) && (place(torso).y > -2.0 * size) == has_target);
            assert_eq!(hands.map(b3d_get_hand_torso), [torso, Body::NULL]);
            b3d_clear_world();
        }
    }
    assert_no_error();
}

#[test]
fn a_climber_goes_with_a_moving_ladder_and_not_with_what_it_lifts() {
    for mode in [MODE_KINEMATIC, MODE_DYNAMIC] {
        let ((torso, [hand, _], force), ladder) = (climber(1.0, 70.0, 1.5), floating(1.0, [0.1; 3], -0.4));
        b3d_set_physics_body_mode(ladder, mode);
        b3d_set_physics_body_velocity(ladder, 0.0, 0.0, 1.0);
        b3d_grab(hand, ladder);
        b3d_set_physics_body_target(torso, Vec3::NEG_Y, Quat::IDENTITY, force, 200.0);
        b3d_set_physics_body_target(hand, Vec3::X * -0.3, Quat::IDENTITY, force, 10.0);
        steps(2 * RATE);
        let expected = Vec3::new(0.0, -1.0, if mode == MODE_KINEMATIC { 2.0 } else { 0.0 });
        assert!(place(torso).distance(expected) < 0.004, "{}", place(torso));
        b3d_set_hand_torso(hand, hand);
        assert_blames("torso");
        b3d_clear_world();
    }
}
