//! Bodies that spin fast: tops, gyroscopes and unbalanced rotors.

use glam::Vec3Swizzles;

use crate::kit::*;

/// The moments of inertia of a disc of 1 kg about its own axes.
fn disc_moments(radius: f32, height: f32) -> Vec3 {
    Vec3::splat((3.0 * radius * radius + height * height) / 12.0).with_y(0.5 * radius * radius)
}

fn local_spin(world: &World, body: BodyId) -> Vec3 {
    world.get(body).rotation().inverse() * world.get(body).angular_velocity()
}

#[test]
fn a_wobbling_disc_keeps_its_angular_momentum_at_any_speed() {
    for spin in [20.0, 110.0, 200.0, 400.0, 900.0] {
        let mut world = weightless();
        let (moments, start) = (disc_moments(0.1, 0.02), Vec3::new(0.2, 1.0, 0.0).normalize() * spin);
        let def = dynamic(Shape::cylinder(0.1, 0.02).unwrap(), 1.0).damping(0.0, 0.0);
        let disc = world.add(def.angular_velocity(start));
        world.watch(2.0, |world| {
            let momentum = world.get(disc).rotation() * (moments * local_spin(world, disc));
            assert!(momentum.distance(moments * start) < 0.005 * momentum.length(), "{spin} rad/s");
        });
    }
}

#[test]
fn a_gyroscope_on_a_pin_stays_up_and_precesses_at_its_weight_over_its_momentum() {
    for (radius, spin, mass) in
        [(0.05, 60.0, 1.0), (0.05, 900.0, 0.01), (0.02, 200.0, 0.05), (2.0, 15.0, 900.0)]
    {
        let (arm, tilt) = (0.2 * radius, Quat::from_rotation_z(0.3));
        let mut axis = tilt * Vec3::Y;
        let mut world = World::new();
        let def = dynamic(Shape::cylinder(radius, arm).unwrap(), mass).damping(0.0, 0.0).rotation(tilt);
        let top = world.add(def.position(axis * arm).angular_velocity(axis * spin));
        world.add_joint(JointDef::pin(None, top, Vec3::ZERO)).unwrap();
        let mut turned = 0.0;
        world.watch(4.0, |world| {
            let now = world.get(top).rotation() * Vec3::Y;
            turned += now.xz().angle_to(std::mem::replace(&mut axis, now).xz());
            assert_near(now.angle_between(Vec3::Y), 0.3, 0.02);
        });
        assert_near(turned / (4.0 * G * arm / (disc_moments(radius, arm).y * spin)), 1.0, 0.04);
    }
}

/// What a top spins on.
#[derive(Clone, Copy, Debug)]
enum Table {
    Static,
    /// A dynamic slab with forty other things on it.
    Crowded,
    /// One that a target holds up.
    Held,
    /// One that a character stands on.
    Ridden,
}

/// Its top is the plane y = 0.
fn add_table(world: &mut World, table: Table) {
    let slab = dynamic(cuboid([8.0, 1.0, 8.0]), 100.0).position([0.0, -0.5, 0.0]).friction(0.6);
    let floor =
        |world: &mut World, y: f64| world.add(fixed(cuboid([9.0, 1.0, 9.0])).position([0.0, y - 0.5, 0.0]));
    match table {
        Table::Static => _ = floor(world, 0.0),
        Table::Held => {
            let slab = world.add(slab.gravity_scale(0.0));
            world.edit(slab).set_target(Target::new([0.0, -0.5, 0.0], Quat::IDENTITY, 1e6, 1e6)).unwrap();
        }
        Table::Crowded => {
            floor(world, -1.0);
            world.add(slab);
            for i in 0..40u8 {
                world.add(dynamic(cube(0.5), 10.0).position(Vec3::new(
                    f32::from(i % 10) * 0.7 - 3.2,
                    0.25,
                    1.4 + f32::from(i / 10) * 0.7,
                )));
            }
        }
        Table::Ridden => {
            floor(world, -1.0);
            world.add(slab);
            world
                .add_character(CharacterShape::Capsule { radius: 0.3, height: 1.8 }, [2.0, 0.0, 2.0])
                .unwrap();
        }
    }
}

#[test]
fn a_top_stays_up_and_precesses_at_its_weight_over_its_momentum_on_any_table() {
    for table in [Table::Static, Table::Crowded, Table::Held, Table::Ridden] {
        for (radius, spin, mass) in [(0.02, 700.0, 0.01), (0.05, 300.0, 0.1), (0.4, 200.0, 5.0)] {
            let mut world = World::new();
            add_table(&mut world, table);
            world.run(0.3);
            let (height, tilt) = (0.6 * radius, Quat::from_rotation_z(0.3));
            let mut axis = tilt * Vec3::Y;
            let def = dynamic(Shape::cone(radius, height).unwrap(), mass).damping(0.0, 0.0).friction(0.6);
            let def = def.rotation(tilt * Quat::from_rotation_x(std::f32::consts::PI));
            let top = world.add(def.position(axis * 0.5 * height).angular_velocity(axis * spin));
            let mut turned = 0.0;
            world.watch(3.0, |world| {
                let now = world.get(top).rotation() * Vec3::NEG_Y;
                turned += now.xz().angle_to(std::mem::replace(&mut axis, now).xz());
            });
            let ratio = turned / (3.0 * G * 0.75 * height / (0.3 * radius * radius * spin));
            let tilt = axis.angle_between(Vec3::Y);
            assert!(
                (ratio - 1.0).abs() < 0.05 && (tilt - 0.3).abs() < 0.03,
                "{table:?}, {radius} m: {ratio}, {tilt}"
            );
        }
    }
}

#[test]
fn an_unbalanced_rotor_keeps_its_speed_on_a_crowded_table() {
    for table in [Table::Crowded, Table::Held, Table::Ridden] {
        let mut world = World::new();
        add_table(&mut world, table);
        let slab = world.bodies().find(BodyRef::is_dynamic).unwrap().id();
        let (spin, offset) = (Vec3::Y * 400.0, Vec3::new(0.005, 0.5, 0.0));
        let def =
            dynamic(cuboid([0.1, 0.02, 0.05]), 0.05).damping(0.0, 0.0).rotation(Quat::from_rotation_x(0.2));
        let rotor = world.add(def.position(offset).velocity(spin.cross(offset)).angular_velocity(spin));
        world.add_joint(JointDef::hinge(slab, rotor, 0.5 * Vec3::Y, Vec3::Y)).unwrap();
        world.run(2.0);
        let end = world.get(rotor).angular_velocity();
        assert!(end.distance(spin) < 0.03 * spin.length(), "{table:?}: {end}");
    }
}

#[test]
fn a_rotor_does_not_change_how_a_character_loads_a_sprung_deck() {
    let [still, spinning] = [0.0, 400.0].map(|spin| {
        let mut world = World::new();
        let deck =
            world.add(dynamic(cuboid([8.0, 0.2, 8.0]), 100.0).position([0.0, -0.1, 0.0]).friction(1.0));
        let slider = world.add_joint(JointDef::slider(None, deck, Vec3::Y)).unwrap();
        world.joint_mut(slider).unwrap().set_servo(0.0, Servo::new(1.0, 0.1, f32::INFINITY)).unwrap();
        let hub = Vec3::new(2.0, 0.5, 0.0);
        let def =
            dynamic(Shape::cylinder(0.1, 0.02).unwrap(), 1.0).position(hub).angular_velocity(Vec3::Y * spin);
        let rotor = world.add(def);
        world.add_joint(JointDef::hinge(deck, rotor, hub, Vec3::Y)).unwrap();
        world.add_character(CharacterShape::Capsule { radius: 0.3, height: 1.8 }, Vec3::ZERO).unwrap();
        let mut heights = Vec::new();
        world.watch(2.0, |world| heights.push(world.at(deck).y as f32));
        heights
    });
    still.into_iter().zip(spinning).for_each(|(still, spinning)| assert_near(spinning, still, 0.02));
}

#[test]
fn a_torque_tilts_a_free_gyroscope_towards_itself() {
    let mut world = weightless();
    let def = dynamic(Shape::cylinder(0.1, 0.02).unwrap(), 1.0).damping(0.0, 0.0);
    let disc = world.add(def.angular_velocity(80.0 * Vec3::Y));
    let momentum = 80.0 * disc_moments(0.1, 0.02).y;
    world.body_mut(disc).unwrap().set_constant_torque(0.1 * momentum * Vec3::X).unwrap();
    world.run(2.0);
    let axis = world.get(disc).rotation() * Vec3::Y;
    assert!(axis.distance(Vec3::new(0.2, 1.0, 0.0).normalize()) < 0.01, "{axis}");
}

#[test]
fn an_unbalanced_rotor_keeps_its_speed() {
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let scale = 0.02 * 100f32.powf(random.f32());
        let size = Vec3::from([(); 3].map(|()| scale * 0.1f32.powf(random.f32())));
        let axis = Vec3::new(random.f32(), 1.0, random.f32()).normalize();
        let offset = 0.2 * scale * Vec3::new(random.f32(), random.f32(), random.f32());
        let spin = 5.0 * 100f32.powf(random.f32()) * axis;
        let mut world = weightless();
        let def = dynamic(Shape::cuboid(size).unwrap(), 1000f32.powf(random.f32())).damping(0.0, 0.0);
        let rotor = world.add(def.position(offset).velocity(spin.cross(offset)).angular_velocity(spin));
        world.add_joint(JointDef::hinge(None, rotor, Vec3::ZERO, axis)).unwrap();
        world.run(3.0);
        let end = world.get(rotor).angular_velocity();
        assert!(end.distance(spin) < 0.05 * spin.length(), "seed {seed}: {end} from {spin}");
    }
}

#[test]
fn a_welded_pair_that_tumbles_keeps_its_energy() {
    for spin in [6.0, 30.0, 100.0] {
        let mut world = weightless();
        let (size, spin) = (Vec3::new(0.4, 0.05, 0.15), spin * Vec3::new(0.5, 0.7, 0.5));
        let moments = (size.yzx() * size.yzx() + size.zxy() * size.zxy()) / 12.0;
        let parts = [-1.0, 1.0].map(|side| {
            let at = Vec3::new(0.0, 0.1 * side, 0.05 * side);
            let def = dynamic(Shape::cuboid(size).unwrap(), 1.0).damping(0.0, 0.0).position(at);
            world.add(
                def.rotation(Quat::from_rotation_y(side)).velocity(spin.cross(at)).angular_velocity(spin),
            )
        });
        world.add_joint(JointDef::weld(parts[0], parts[1])).unwrap();
        let energy = |world: &World| -> f32 {
            let of = |part| {
                let spin = local_spin(world, part);
                (moments * spin).dot(spin) + world.get(part).velocity().length_squared()
            };
            parts.into_iter().map(of).sum()
        };
        let start = energy(&world);
        world.run(3.0);
        assert_near(energy(&world) / start, 1.0, 0.04);
    }
}
