//! What becomes of joints when they, or their bodies, are changed.

use crate::kit::*;

/// Two cubes, one under the other, that hang asleep from the world.
fn hanging() -> (World, [BodyId; 2], [JointId; 2]) {
    let mut world = World::new();
    let [a, b] = [-1.0, -2.0].map(|y| world.add(dynamic(cube(0.5), 1.0).position([0.0, y, 0.0])));
    let joints = [JointDef::pin(None, a, Vec3::ZERO), JointDef::hinge(a, b, [0.0, -1.5, 0.0], Vec3::Z)]
        .map(|def| world.join(def));
    world.run(1.0);
    assert!(world.get(a).is_sleeping() && world.get(b).is_sleeping());
    (world, [a, b], joints)
}

#[test]
fn a_sleeper_falls_when_what_it_hangs_from_goes() {
    let edits: [fn(&mut World, BodyId, JointId); 4] = [
        |world, _, joint| world.remove_joint(joint).unwrap(),
        |world, body, _| world.remove_body(body).unwrap(),
        |world, body, _| world.edit(body).set_enabled(false),
        |world, _, joint| world.tune(joint).set_break_limits(1.0, 1.0).unwrap(),
    ];
    for edit in edits {
        let (mut world, [a, b], [top, _]) = hanging();
        edit(&mut world, a, top);
        world.run(0.5);
        assert_near(world.at(b).y, -3.23, 0.02);
    }
}

#[test]
fn a_removed_body_takes_its_joints_and_its_target_with_it() {
    let (mut world, [a, b], joints) = hanging();
    world.edit(a).set_target(Target::new(Vec3::ZERO, Quat::IDENTITY, 1.0, 1.0)).unwrap();
    assert_eq!((world.stats().joints, world.joints().count(), world.get(a).joints().count()), (2, 2, 2));
    world.remove_body(a).unwrap();
    let new = world.add(dynamic(cube(1.0), 1.0));
    world.join(JointDef::weld(None, new));
    for joint in joints {
        assert_eq!(world.joint(joint).err(), Some(Error::UnknownJoint));
    }
    assert_eq!((world.stats().joints, world.get(b).joints().count(), world.get(new).target()), (1, 0, None));
}

#[test]
fn a_body_that_is_resized_or_reweighed_stays_where_its_joints_held_it() {
    let (mut world, [a, b], [top, _]) = hanging();
    world.edit(a).set_shape(cuboid([2.0, 0.2, 2.0]));
    world.edit(b).set_local_center_of_mass(Some(Vec3::new(0.0, -0.2, 0.0))).unwrap();
    world.edit(b).set_mass(30.0).unwrap();
    world.watch(2.0, |world| assert!(world.at(b).distance(DVec3::new(0.0, -2.0, 0.0)) < 0.01));
    assert_near(world.read(top).force().y, 31.0 * G, 3.0);
}

#[test]
fn joints_follow_the_modes_of_their_bodies() {
    let (mut world, [a, b], [top, hinge]) = hanging();
    for (mode_a, mode_b, loads) in [
        (BodyMode::Static, BodyMode::Dynamic, [0.0, G]),
        (BodyMode::Static, BodyMode::Kinematic, [0.0, 0.0]),
        (BodyMode::Dynamic, BodyMode::Dynamic, [2.0 * G, G]),
    ] {
        world.edit(a).set_mode(mode_a);
        world.edit(b).set_mode(mode_b);
        world.run(1.0);
        assert_near(world.read(top).force().y, loads[0], 0.1);
        assert_near(world.read(hinge).force().y, loads[1], 0.1);
    }
}

#[test]
fn a_teleported_body_is_drawn_back_without_a_blast() {
    let (mut world, [_, b], joints) = hanging();
    world.edit(b).set_pose([30.0, 20.0, -10.0], Quat::from_rotation_x(3.0)).unwrap();
    world.watch(5.0, |world| assert!(world.bodies().all(|body| body.velocity().length() < 100.0)));
    assert!(
        joints.iter().all(|&joint| world.gap(joint) < 0.05),
        "{:?}",
        joints.map(|joint| world.gap(joint))
    );
}

#[test]
fn a_hinge_that_is_put_back_by_hand_does_not_unwind() {
    let mut world = weightless();
    let wheel = world.add(dynamic(cube(1.0), 6.0).angular_velocity([0.0, 0.0, 5.0]));
    let hinge = world.join(JointDef::hinge(None, wheel, Vec3::ZERO, Vec3::Z));
    world.tune(hinge).set_limits(-0.1, 5.0).unwrap();
    world.run(2.0);
    world.edit(wheel).set_rotation(Quat::IDENTITY).unwrap();
    world.watch(0.5, |world| assert_near(world.position(hinge), 0.0, 1e-3));
}

#[test]
fn a_hinge_counts_the_turns_of_a_kinematic_body_and_keeps_them_when_it_turns_dynamic() {
    for turns in [0.6, 3.3, -2.7] {
        let (mut world, angle) = (weightless(), turns * std::f32::consts::TAU);
        let wheel = world.add(BodyDef::kinematic(cube(1.0)).angular_velocity(Vec3::Z * angle));
        let hinge = world.join(JointDef::hinge(None, wheel, Vec3::ZERO, Vec3::Z));
        world.tune(hinge).set_limits(angle.min(0.0) - 0.1, angle.max(0.0) + 0.1).unwrap();
        world.run(1.0);
        assert_near(world.position(hinge), angle, 1e-3);

        world.edit(wheel).set_angular_velocity(Vec3::ZERO).unwrap();
        world.edit(wheel).set_mode(BodyMode::Dynamic);
        world.watch(0.5, |world| assert_near(world.position(hinge), angle, 1e-3));
    }
}

#[test]
fn joined_bodies_collide_only_when_asked_or_once_parted() {
    type Edit = fn(&mut World, JointId);
    let edits: [(Edit, bool); 4] = [
        (|_, _| (), false),
        (|world, joint| world.tune(joint).set_collide_connected(true), true),
        (|world, joint| world.remove_joint(joint).unwrap(), true),
        (|world, joint| world.tune(joint).set_break_limits(1.0, 1.0).unwrap(), true),
    ];
    for (edit, collides) in edits {
        let mut world = World::new();
        let (ground, body) =
            (world.add(floor()), world.add(dynamic(cube(1.0), 1.0).position([0.0, 0.5, 0.0])));
        world.run(1.0);
        let slider = world.join(JointDef::slider(ground, body, Vec3::Y));
        world.tune(slider).set_limits(-0.2, 0.0).unwrap();
        world.run(1.0);
        edit(&mut world, slider);
        world.run(1.0);
        assert_near(world.at(body).y, if collides { 0.5 } else { 0.3 }, 0.005);
    }
}

#[test]
fn setting_what_is_set_already_lets_bodies_sleep() {
    let (mut world, [_, b], [_, hinge]) = hanging();
    world.watch(2.0, |world| {
        world.tune(hinge).set_servo(0.0, Servo::new(5.0, 1.0, 100.0)).unwrap();
        world.tune(hinge).set_limits(-1.0, 1.0).unwrap();
    });
    assert!(world.get(b).is_sleeping());
    world.tune(hinge).set_servo(0.5, Servo::new(5.0, 1.0, 100.0)).unwrap();
    assert!(!world.get(b).is_sleeping());
}

#[test]
fn bad_joints_and_settings_are_refused_by_name_and_change_nothing() {
    let (mut world, [a, b], [pin, hinge]) = hanging();
    let (before, nan) = (world.checksum(), f32::NAN);
    let defs = [
        (JointDef::weld(a, a), "same"),
        (JointDef::hinge(a, b, Vec3::ZERO, Vec3::ZERO), "axis"),
        (JointDef::slider(a, b, Vec3::NAN), "axis"),
        (JointDef::pin(a, b, Vec3::INFINITY), "anchor"),
        (JointDef::pin(a, b, Vec3::splat(1e6)), "anchor"),
        (JointDef::cone_twist(a, b, Vec3::ZERO, Vec3::Y, -1.0, 0.0), "swing"),
        (JointDef::cone_twist(a, b, Vec3::ZERO, Vec3::Y, 1.0, nan), "twist"),
    ];
    let mut refusals = Vec::from(defs.map(|(def, word)| (world.add_joint(def).map(drop), word)));
    refusals.extend([
        (world.tune(hinge).set_limits(1.0, -1.0), "low limit is above"),
        (world.tune(hinge).set_limits(nan, 1.0), "low limit"),
        (world.tune(hinge).set_limits(f32::INFINITY, f32::INFINITY), "low limit"),
        (world.tune(hinge).set_motor(Motor::new(1e30, 1.0)), "speed"),
        (world.tune(hinge).set_motor(Motor::new(1.0, -1.0)), "force"),
        (world.tune(hinge).set_servo(nan, Servo::new(1.0, 1.0, 1.0)), "target"),
        (world.tune(hinge).set_servo(0.0, Servo::new(-1.0, 1.0, 1.0)), "frequency"),
        (world.tune(hinge).set_break_limits(1.0, nan), "torque"),
        (world.tune(hinge).set_cone(1.0, 1.0), "a hinge joint has no cone"),
        (world.tune(hinge).set_axis_limits(JointAxis::X, 0.0, 1.0), "no separate axes"),
        (world.tune(pin).set_limits(0.0, 1.0), "a pin joint has no limits"),
        (world.tune(pin).set_target_orientation(Quat::NAN, Servo::new(1.0, 1.0, 1.0)), "rotation"),
        (world.edit(a).set_target(Target::new(Vec3::NAN, Quat::IDENTITY, 1.0, 1.0)), "position"),
        (world.edit(a).set_target(Target::new(Vec3::ZERO, Quat::IDENTITY, nan, 1.0)), "force"),
    ]);
    for (result, word) in refusals {
        assert!(
            result.as_ref().is_err_and(|error| error.to_string().contains(word)),
            "{result:?} lacks {word}"
        );
    }
    world.run(0.1);
    assert_eq!((world.checksum(), world.stats().joints), (before, 2));
}

fn random_joint(random: &mut fastrand::Rng, world: &World, a: Option<BodyId>, b: BodyId) -> JointDef {
    let mut vector = || Vec3::from_array([(); 3].map(|()| random.f32() * 2.0 - 1.0));
    let near = a.map_or(world.at(b), |a| world.at(a).midpoint(world.at(b)));
    let (anchor, axis, angles) = (near + 0.3 * vector().as_dvec3(), vector(), vector().abs() * 2.0);
    match random.u8(..7) {
        0 => JointDef::pin(a, b, anchor),
        1 => JointDef::hinge(a, b, anchor, axis),
        2 => JointDef::slider(a, b, axis),
        3 => JointDef::cone_twist(a, b, anchor, axis, angles.x, angles.y),
        4 => JointDef::weld(a, b),
        5 => JointDef::distance(a, b, anchor, world.at(b)),
        _ => JointDef::six_dof(a, b, anchor),
    }
}

#[test]
fn random_trees_of_joints_hold_together_and_gain_no_energy() {
    use JointAxis::*;
    for seed in 0..40 {
        let (mut world, mut random, mut bodies) =
            (World::new(), fastrand::Rng::with_seed(seed), Vec::<BodyId>::new());
        for _ in 0..10 {
            let parent = random.choice(bodies.iter().copied());
            let [offset, size] = [(); 2].map(|()| Vec3::from_array([(); 3].map(|()| random.f32())));
            let position =
                parent.map_or(DVec3::ZERO, |parent| world.at(parent)) + (offset * 2.0 - 1.0).as_dvec3();
            let body = world.add(
                dynamic(cuboid(size * 0.7 + 0.1), 100f32.powf(random.f32())).position(position).layers(0, 0),
            );
            let joint = world.join(random_joint(&mut random, &world, parent, body));
            // Every kind of limit is tried, and those that the joint lacks are rejected.
            let start = world.read(joint).position().unwrap_or(0.0);
            _ = world.tune(joint).set_limits(start - random.f32(), start + random.f32());
            let (axis, mut joint) =
                (random.choice([X, Y, Z, RotationX, RotationY, RotationZ]).unwrap(), world.tune(joint));
            _ = [axis, RotationY].map(|axis| joint.set_axis_limits(axis, -random.f32(), random.f32()));
            bodies.push(body);
        }
        // Correcting a joint's error may lift the load by a few centimetres.
        let (start, mass) = (energy(&world), world.bodies().map(|body| body.mass()).sum::<f32>());
        world.watch(4.0, |world| {
            assert!(
                energy(world) - start < 0.1 * mass * G,
                "seed {seed}: {} m",
                (energy(world) - start) / (mass * G)
            );
            let pinned = |joint: &JointRef| {
                matches!(
                    joint.kind(),
                    JointKind::Pin | JointKind::Hinge | JointKind::ConeTwist | JointKind::Weld
                )
            };
            let widest = world.joints().filter(pinned).map(|joint| world.gap(joint.id())).fold(0.0, f64::max);
            assert!(widest < 0.1, "seed {seed}: {widest}");
        });
    }
}

#[test]
fn locking_a_joint_where_it_stands_does_not_move_it() {
    let mut world = World::new();
    let [light, heavy] = [(1.0, -5.0), (200.0, -6.0)]
        .map(|(mass, y)| world.add(dynamic(cube(0.5), mass).position([0.0, y, 0.0])));
    let rod = world.join(JointDef::distance(None, light, Vec3::ZERO, [0.0, -5.0, 0.0]));
    world.join(JointDef::weld(light, heavy));
    world.tune(rod).set_limits(5.0, 5.0).unwrap();
    world.watch(1.0, |world| assert_near(world.position(rod), 5.0, 0.005));
}
