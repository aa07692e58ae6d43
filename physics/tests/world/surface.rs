//! The guarantees of the public types, and settings that read back as they were set.

use std::f32::consts::PI;
use std::fmt::Debug;
use std::hash::Hash;

use crate::kit::*;

const ALL: (f32, f32) = (f32::NEG_INFINITY, f32::INFINITY);

/// Compiles only if each type has the traits.
macro_rules! assert_traits {
    ([$($bounds:tt)+] $($type:ty),+) => {
        const _: () = {
            const fn has<T: Debug + Send + Sync + $($bounds)+>() {}
            $(has::<$type>();)+
        };
    };
}

assert_traits!([Sized] BodyMut, JointMut, CharacterMut);
assert_traits!([Copy] BodyRef, JointRef, CharacterRef);
assert_traits!([Clone + 'static] World, Snapshot, Shape, BodyDef, JointDef);
assert_traits!([Copy + PartialEq] Motor, Servo, Target, CharacterShape, Ground, Hit, ContactEvent);
assert_traits!([Copy + PartialEq + Default] CharacterSettings, Stats);
assert_traits!([Copy + Eq + Hash] BodyMode, JointKind, JointAxis, Locks);
assert_traits!([Copy + Ord + Hash] BodyId, JointId);
assert_traits!([Clone + PartialEq + std::error::Error + 'static] Error);

#[test]
fn a_body_starts_with_the_stated_defaults_and_reads_back_what_is_set() {
    let read = |body: BodyRef| {
        let numbers = [body.friction(), body.linear_damping(), body.angular_damping(), body.gravity_scale()];
        let flags = [body.has_ccd(), body.is_sensor(), body.can_sleep()];
        (numbers, flags, [body.constant_force(), body.constant_torque()], body.locks(), body.user_data())
    };
    let mut world = World::new();
    let id = world.add(BodyDef::dynamic(cube(1.0), 1.0));
    let defaults = ([0.5, 0.05, 0.05, 1.0], [true, false, true], [Vec3::ZERO; 2], Locks::default(), 0);
    assert_eq!(read(world.get(id)), defaults);

    let (mut body, locks) = (world.edit(id), Locks { rotation: BVec3::TRUE, ..Locks::default() });
    body.set_friction(0.7).unwrap();
    body.set_damping(0.1, 0.3).unwrap();
    body.set_gravity_scale(-2.0).unwrap();
    body.set_constant_force(Vec3::X).unwrap();
    body.set_constant_torque(Vec3::Y).unwrap();
    body.set_ccd(false);
    body.set_sensor(true);
    body.set_can_sleep(false);
    body.set_locks(locks);
    body.set_user_data(9);
    assert_eq!(read(body.get()), ([0.7, 0.1, 0.3, -2.0], [false, true, false], [Vec3::X, Vec3::Y], locks, 9));
}

/// A joint between two bodies, of which the first is turned.
fn joined(def: impl Fn(BodyId, BodyId) -> JointDef) -> (World, JointId) {
    let mut world = weightless();
    let a = world.add(fixed(cube(1.0)).rotation(Quat::from_rotation_x(0.7)));
    let b = world.add(dynamic(cube(1.0), 1.0).position([2.0, 0.0, 0.0]));
    let joint = world.join(def(a, b));
    (world, joint)
}

#[test]
fn limits_and_drives_read_back_and_one_drive_replaces_another() {
    let (mut world, hinge) = joined(|a, b| JointDef::hinge(a, b, Vec3::X, Vec3::Y));
    let read = |joint: &JointMut| (joint.get().motor().unwrap(), joint.get().servo().unwrap());
    let (mut joint, motor, servo) = (world.tune(hinge), Motor::new(2.0, 9.0), Servo::new(3.0, 0.5, 7.0));
    assert_eq!((joint.get().limits(), read(&joint)), (Ok(ALL), (None, None)));
    joint.set_limits(-0.5, f32::INFINITY).unwrap();
    joint.set_motor(motor).unwrap();
    assert_eq!((joint.get().limits(), read(&joint)), (Ok((-0.5, f32::INFINITY)), (Some(motor), None)));
    joint.set_servo(0.25, servo).unwrap();
    assert_eq!(read(&joint), (None, Some((0.25, servo))));
    joint.set_motor(Motor::OFF).unwrap();
    assert_eq!(read(&joint), (None, None));
}

#[test]
fn a_rod_reads_its_length_as_its_limits_until_it_is_driven() {
    let (mut world, rod) = joined(|a, b| JointDef::distance(a, b, Vec3::ZERO, 2.0 * Vec3::X));
    assert_eq!(world.read(rod).limits(), Ok((2.0, 2.0)));
    world.tune(rod).set_motor(Motor::new(1.0, 1.0)).unwrap();
    assert_eq!(world.read(rod).limits(), Ok(ALL));
    world.tune(rod).set_limits(0.0, 3.0).unwrap();
    assert_eq!(world.read(rod).limits(), Ok((0.0, 3.0)));
}

#[test]
fn each_axis_of_a_6dof_joint_reads_back_its_own_settings() {
    use JointAxis::*;
    let (mut world, id) = joined(|a, b| JointDef::six_dof(a, b, Vec3::X));
    let (mut joint, motor, servo) = (world.tune(id), Motor::new(2.0, 9.0), Servo::new(3.0, 0.5, 7.0));
    joint.set_axis_limits(Y, -1.0, 2.0).unwrap();
    joint.set_axis_motor(Y, motor).unwrap();
    joint.set_axis_servo(RotationZ, 0.1, servo).unwrap();
    let joint = joint.get();
    for axis in [X, Y, Z, RotationX, RotationY, RotationZ] {
        assert_eq!(joint.axis_limits(axis), Ok(if axis == Y { (-1.0, 2.0) } else { (0.0, 0.0) }));
        assert_eq!(joint.axis_motor(axis), Ok((axis == Y).then_some(motor)));
        assert_eq!(joint.axis_servo(axis), Ok((axis == RotationZ).then_some((0.1, servo))));
    }
}

#[test]
fn a_cone_and_its_target_orientation_read_back() {
    let (mut world, id) = joined(|a, b| JointDef::cone_twist(a, b, Vec3::X, Vec3::ONE, 0.8, 0.3));
    let (mut joint, servo) = (world.tune(id), Servo::new(3.0, 0.5, 7.0));
    assert_eq!((joint.get().cone(), joint.get().target_orientation()), (Ok((0.8, 0.3)), Ok(None)));
    joint.set_cone(0.5, PI).unwrap();
    assert_eq!(joint.get().cone(), Ok((0.5, f32::INFINITY)));

    let target = Quat::from_rotation_z(0.4);
    joint.set_target_orientation(target, servo).unwrap();
    let found = joint.get().target_orientation().unwrap().unwrap();
    assert!(found.0.abs_diff_eq(target, 1e-6) && found.1 == servo, "{found:?}");
    joint.set_target_orientation(target, Servo::OFF).unwrap();
    assert_eq!(joint.get().target_orientation(), Ok(None));
}

#[test]
fn a_joint_cannot_be_asked_for_a_setting_that_its_kind_lacks() {
    let (world, weld) = joined(JointDef::weld);
    let (joint, axis) = (world.read(weld), JointAxis::X);
    let refusals = [
        (joint.limits().err(), "limits"),
        (joint.motor().err(), "motor"),
        (joint.servo().err(), "servo"),
        (joint.cone().err(), "cone"),
        (joint.target_orientation().err(), "target orientation"),
        (joint.axis_limits(axis).err(), "separate axes"),
        (joint.axis_motor(axis).err(), "separate axes"),
        (joint.axis_servo(axis).err(), "separate axes"),
    ];
    for (error, lacks) in refusals {
        assert_eq!(error.unwrap().to_string(), format!("a weld joint has no {lacks}"));
    }
}

#[test]
fn a_character_is_counted_and_keeps_its_heading_as_it_walks() {
    let mut world = with_floor();
    let hero = world.add_character(CharacterShape::Cuboid { radius: 0.3, height: 1.8 }, Vec3::ZERO).unwrap();
    assert_eq!((world.stats().bodies, world.stats().characters), (2, 1));
    world.character_mut(hero).unwrap().walk(Vec3::X).unwrap();
    for (set, read) in [(0.0, 0.0), (-2.0, -2.0), (1.5 * PI, -0.5 * PI)] {
        world.character_mut(hero).unwrap().set_heading(set).unwrap();
        world.run(0.1);
        assert_near(world.character(hero).unwrap().heading(), read, 1e-5);
    }
}

#[test]
fn the_lanes_can_be_capped_and_freed_again() {
    let mut world = World::new();
    let most = world.simd_lanes();
    for (cap, lanes) in [(1, 4), (12, most.min(8)), (0, most), (4, 4), (1000, most)] {
        world.set_simd_lanes(cap);
        assert_eq!(world.simd_lanes(), lanes);
    }
}

#[test]
fn vectors_may_come_from_nalgebra() {
    let mut world = World::new();
    let (position, velocity) = (nalgebra::Vector3::new(1.0f64, 2.0, 3.0), nalgebra::Vector3::<f32>::y());
    let body = world.add(dynamic(cube(1.0), 1.0).position(position).velocity(velocity));
    assert_eq!((world.at(body), world.get(body).velocity()), (DVec3::new(1.0, 2.0, 3.0), Vec3::Y));
}
