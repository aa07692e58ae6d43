//! What a car drives on.

use super::*;

#[test]
fn it_climbs_a_kerb_of_any_shape_at_any_speed() {
    let corners = Vec::from_iter(
        (0..8).map(|i: u32| Vec3::new((i % 2) as f32 - 0.5, (i / 2 % 2) as f32 - 0.5, (i / 4) as f32 - 0.5)),
    );
    let size = Vec3::new(40.0, 0.3, 400.0);
    let hull = Shape::hull(&Vec::from_iter(corners.iter().map(|corner| corner * size))).unwrap();
    let ShapeKind::Hull { vertices, triangles } = hull.kind() else { unreachable!() };
    for kerb in [
        cuboid(size),
        Shape::mesh(&vertices, &triangles).unwrap(),
        hull,
        Shape::cylinder(200.0, 0.3).unwrap(),
    ] {
        for (speed, rate) in [(3.0, 30.0), (3.0, 144.0), (25.0, 30.0), (25.0, 144.0)] {
            let mut drive = Drive::sized(SIZES[0], rate);
            drive.world.add(fixed(kerb.clone()).position([0.0, 0.0, 204.0]));
            drive.launch(speed);
            drive.cruise(speed, 0.0, 4.0, |drive| {
                assert!(
                    drive.position().y < HEIGHT + 0.27 && drive.up().y > 0.99,
                    "{kerb:?} at {speed}, {rate}: {:?}",
                    drive.body()
                );
            });
            assert!(drive.position().z > 3.2 * speed, "{kerb:?} at {speed}, {rate}: {:?}", drive.body());
            assert_near(drive.position().y, HEIGHT + 0.15, 0.005);
        }
    }
}

#[test]
fn the_seams_of_flat_ground_cannot_be_felt() {
    let tiles = (0..400).map(|i| {
        (
            cuboid([0.98, 1.0, 0.999]),
            Vec3::new((i % 8) as f32 - 3.7, -0.5, (i / 8) as f32 - 4.0),
            Quat::IDENTITY,
        )
    });
    let field = Shape::height_field(HeightField::new(300, 300).unwrap(), [0.3; 3]).unwrap();
    for ground in
        [Shape::compound(tiles).unwrap(), flat_mesh(90), field.with_offset([-45.0, 0.0, -45.0]).unwrap()]
    {
        let mut world = World::new();
        world.add(fixed(ground));
        let mut drive = Drive::at(world, SIZES[0], (Vec3::ZERO, Quat::from_rotation_y(0.03)));
        drive.launch(10.0);
        drive.run(1.0);
        drive.watch(2.5, |drive| assert_relative(drive.loads().iter().sum::<f32>(), 1200.0 * G, 0.01));
    }
}

#[test]
fn it_rides_on_a_moving_ferry_and_drives_along_it() {
    for rate in [30.0, 144.0] {
        let mut world = World::new();
        let def = BodyDef::kinematic(cuboid([20.0, 1.0, 60.0]).with_offset([0.0, -0.5, 0.0]).unwrap());
        let ferry = world.add(def.velocity([3.0, 0.2, 2.0]).angular_velocity([0.0, 0.1, 0.0]));
        let mut drive = Drive { rate, ..Drive::on(world) };
        let on_deck = |drive: &Drive| {
            drive.world.get(ferry).rotation().conjugate()
                * (drive.position() - drive.world.at(ferry).as_vec3())
        };
        drive.drive(0.0, 1.0, 0.0, 0.0);
        drive.run(3.0);
        let parked = on_deck(&drive);
        drive.run(10.0);
        assert_near(on_deck(&drive).distance(parked), 0.0, 0.01);
        assert_near(drive.get().speed(), 0.0, 0.005);
        drive.cruise(3.0, 0.0, 5.0, |_| ());
        assert_near(on_deck(&drive).z - parked.z, 14.0, 1.0);
        assert_near(on_deck(&drive).y, HEIGHT, 0.005);
    }
}

#[test]
fn it_sinks_a_floating_ferry_by_its_weight_and_pushes_it_back() {
    for (ferry_mass, rate) in [(6000.0, 30.0), (6000.0, 144.0), (60.0, 60.0)] {
        let mut world = World::new();
        let lake = world.add(fixed(cube(200.0)).position([0.0, -100.5, 0.0]).sensor(true));
        world.edit(lake).set_fluid(Some(Fluid::WATER)).unwrap();
        let ferry = world.add(dynamic(cuboid([5.0, 1.0, 16.0]), ferry_mass).position([0.0, -0.5, 0.0]));
        let mut drive = Drive { rate, ..Drive::on(world) };
        drive.drive(0.0, 1.0, 0.0, 0.0);
        drive.run(25.0);
        assert_near(-drive.world.at(ferry).y, (ferry_mass + 1200.0) / 80_000.0, 0.002);
        assert!(drive.body().is_sleeping() && drive.world.get(ferry).is_sleeping());
        drive.drive(1.0, 0.0, 0.0, 0.0);
        drive.run(0.3);
        let momenta = [drive.body(), drive.world.get(ferry)].map(|body| body.mass() * body.velocity().z);
        assert!(momenta[0] > 150.0 && momenta[1] < 0.0, "{momenta:?}");
        if ferry_mass > 1000.0 {
            assert_relative(momenta[1], -momenta[0], 0.1);
        }
    }
}

#[test]
fn it_crosses_a_rope_bridge_which_carries_its_weight() {
    for (plank_mass, rate) in [(20.0, 30.0), (20.0, 144.0), (3.0, 60.0), (300.0, 60.0)] {
        let mut world = World::new();
        let banks = [-25.0, 35.0]
            .map(|z| world.add(fixed(cuboid([20.0, 2.0, 50.0])).position([0.0, -1.0, z]).friction(1.0)));
        let point = |nth: u8| {
            Vec3::new(0.0, -0.05 - 0.4 * (1.0 - (f32::from(nth) / 10.0 - 1.0).powi(2)), 0.5 * f32::from(nth))
        };
        let (mut last, mut joints, mut planks) = (banks[0], Vec::new(), Vec::new());
        for nth in 0..=20 {
            let turn = Quat::from_rotation_arc(Vec3::Z, (point(nth + 1) - point(nth)).normalize());
            let def = dynamic(cuboid([3.0, 0.1, 0.45]), plank_mass)
                .position(point(nth).midpoint(point(nth + 1)))
                .rotation(turn);
            let next = if nth < 20 { *planks.push_mut(world.add(def.friction(1.0))) } else { banks[1] };
            joints.push([-1.4, 1.4].map(|x| world.join(JointDef::pin(last, next, point(nth).with_x(x)))));
            last = next;
        }
        let mut drive = Drive { rate, ..Drive::at(world, SIZES[0], (Vec3::NEG_Z * 5.0, Quat::IDENTITY)) };
        drive.run(2.0);
        for _ in 0..(10.0 * rate) as u32 {
            if drive.position().z < 4.5 {
                drive.cruise(3.0, 0.0, rate.recip(), |_| ());
            }
        }
        drive.drive(0.0, 1.0, 0.0, 0.0);
        drive.run(15.0);
        let case = format!("{plank_mass} kg at {rate}: {:?}", drive.body());
        assert!(drive.get().wheels().all(|wheel| planks.contains(&wheel.contact.unwrap().body)), "{case}");
        assert!(drive.body().velocity().length() < 0.02, "{case}");
        let borne: f32 = [joints[0], joints[20]]
            .concat()
            .iter()
            .map(|&joint| drive.world.read(joint).force().y.abs())
            .sum();
        assert_relative(borne, (1200.0 + 20.0 * plank_mass) * G, 0.02);
        drive.cruise(8.0, 0.0, 4.0, |drive| assert!(drive.up().y > 0.95, "{case}"));
        assert!(drive.position().z > 20.0 && drive.position().x.abs() < 1.0, "{case}");
    }
}

#[test]
fn it_drives_over_litter_and_does_not_fire_it() {
    for (shape, mass) in [
        (Shape::cylinder(0.035, 0.12).unwrap(), 0.015),
        (cuboid([0.2, 0.06, 0.1]), 2.5),
        (cuboid([0.6, 0.04, 2.0]), 12.0),
    ] {
        for speed in [1.5, 15.0] {
            let mut drive = Drive::on(road());
            let litter = drive.world.add(dynamic(shape.clone(), mass).position([0.8, 0.06, 4.0]));
            drive.run(1.5);
            drive.launch(speed);
            drive.cruise(speed, 0.0, 6.0, |drive| {
                let litter = drive.world.get(litter);
                assert!(
                    litter.position().y > 0.0 && litter.velocity().length() < 2.0 + 2.0 * speed,
                    "{litter:?}"
                );
                assert!(drive.up().y > 0.995);
            });
            assert!(drive.position().z > 5.0 * speed);
        }
    }
}

#[test]
fn a_wheel_takes_its_friction_from_the_material_and_is_carried_by_a_belt() {
    let mut field = HeightField::new(8, 8).unwrap();
    (0..8).for_each(|row| field.set_material(4, row, 2).unwrap());
    let mut world = World::new();
    let ground =
        world.add(fixed(Shape::height_field(field, [10.0; 3]).unwrap()).position([-40.0, 0.0, -40.0]));
    let mut ice = PartSettings::default();
    ice.friction = Some(0.01);
    world.edit(ground).set_parts(2..3, ice).unwrap();
    let mut drive = Drive::on(world);
    drive.launch(15.0);
    drive.drive(0.0, 1.0, 0.0, 0.0);
    drive.run(0.3);
    let [left, right] = [0, 1].map(|wheel| drive.get().wheel(wheel).unwrap().contact.unwrap());
    assert_eq!((left.body, left.part, right.part), (ground, 0, 2));
    assert_relative(right.traction.hypot(right.side_force), 0.1 * right.load, 0.08);
    assert_near(left.point.y, 0.0, 1e-3);

    drive.run(8.0);
    drive.world.edit(ground).set_surface_velocity([0.0, 0.0, 0.03]).unwrap();
    drive.run(3.0);
    assert_near(drive.body().velocity().z, 0.03, 1e-3);
}

#[test]
fn a_wheel_that_scrapes_a_wall_of_boxes_does_not_climb_its_seams() {
    for (size, mass) in SIZES {
        for course in [0.12, 0.3, 0.5, 2.0] {
            // The tyres stand out from the chassis, and into the wall.
            let bricks = Vec::from_iter((0..4).map(|layer| {
                (
                    cuboid(Vec3::new(1.0, course, 200.0) * size),
                    Vec3::new(1.401, course * (layer as f32 + 0.5), 0.0) * size,
                    Quat::IDENTITY,
                )
            }));
            for is_one_body in [false, true] {
                let mut drive = Drive::sized((size, mass), 60.0);
                if is_one_body {
                    drive.world.add(fixed(Shape::compound(bricks.clone()).unwrap()));
                } else {
                    bricks
                        .iter()
                        .for_each(|(shape, at, _)| _ = drive.world.add(fixed(shape.clone()).position(*at)));
                }
                drive.cruise(5.0 * size.sqrt(), 0.0, 2.0 * size.sqrt(), |drive| {
                    assert!(drive.up().y > 0.998, "{size}, {course}: {:?}", drive.body());
                    assert!(drive.loads().iter().all(|&load| load > 0.0));
                });
            }
        }
    }
}

#[test]
fn on_its_roof_its_wheels_do_not_find_the_underside_of_the_ground() {
    let field = Shape::height_field(HeightField::new(20, 20).unwrap(), Vec3::ONE).unwrap();
    for ground in
        [flat_mesh(20), field.with_offset([-10.0, 0.0, -10.0]).unwrap(), cuboid([20.0, 0.002, 20.0])]
    {
        let mut world = World::new();
        world.add(fixed(ground));
        let def = dynamic(cuboid([1.5, 0.2, 3.0]), 400.0).position([0.0, 0.11, 0.0]);
        let chassis = world.add(def.rotation(Quat::from_rotation_z(std::f32::consts::PI)));
        let car = world.add_vehicle(chassis).unwrap();
        for (x, z) in [(-1.0, 1.2), (1.0, 1.2), (-1.0, -1.2), (1.0, -1.2)] {
            world.vehicle_mut(car).unwrap().add_wheel(WheelDef::new([x, 0.0, z], 0.5)).unwrap();
        }
        world.watch(2.0, |world| {
            assert!(world.vehicle(car).unwrap().wheels().all(|wheel| wheel.contact.is_none()))
        });
        assert_near(world.at(chassis).y, 0.1, 0.003);
    }
}

#[test]
fn at_speed_it_keeps_its_wheels_on_a_ramp_and_off_a_sloping_roof() {
    for (size, speed) in [(SIZES[0], 50.0), (SIZES[1], 11.0), (SIZES[1], 25.0)] {
        for offset in [0.0, 0.3, 0.6] {
            let slab = |lift: f32, slope: f32| {
                let shape = cuboid(Vec3::new(20.0, 0.1, 400.0) * size.0)
                    .with_offset(Vec3::new(0.0, -0.05, 200.0) * size.0);
                let foot = Vec3::new(0.0, lift * size.0, 5.0 * size.0 + offset * speed / 30.0);
                fixed(shape.unwrap()).position(foot).rotation(Quat::from_rotation_x(-slope))
            };
            let mut drive = Drive::sized(size, 30.0);
            let ramp = drive.world.add(slab(0.0, 0.4));
            // With no overhang the wheels reach the ramp first.
            drive.world.edit(drive.chassis).set_shape(cuboid(Vec3::new(1.8, 0.2, 2.0) * size.0));
            drive.launch(speed);
            let mut first = None;
            drive.watch(0.3, |drive| {
                let is_past = drive.position().z + 0.5 * WHEELBASE * size.0 > drive.world.at(ramp).z as f32;
                let front = drive.get().wheel(0).unwrap().contact.map(|contact| contact.body);
                first = first.or(is_past.then_some(front));
            });
            assert_eq!(first, Some(Some(ramp)), "{size:?} at {speed}");

            let mut drive = Drive::sized(size, 30.0);
            drive.world.add(slab(1.1, 0.8));
            drive.launch(speed);
            drive.watch(0.3, |drive| assert_near(drive.position().y, HEIGHT * size.0, 0.02 * size.0));
        }
    }
}

#[test]
fn braked_on_a_turntable_it_does_not_creep() {
    for (size @ (length, _), rate) in SIZES.into_iter().zip([30.0, 144.0, 60.0, 60.0]) {
        let (mut world, spin) = (World::new(), 0.4 / length.sqrt());
        let table = BodyDef::kinematic(Shape::cylinder(20.0 * length, length).unwrap()).friction(1.0);
        let table = world.add(table.position(Vec3::NEG_Y * 0.5 * length).angular_velocity(Vec3::Y * spin));
        let mut drive = Drive { rate, ..Drive::at(world, size, (Vec3::X * 8.0 * length, Quat::IDENTITY)) };
        drive.drive(0.0, 1.0, 0.0, 0.0);
        let mut place_after = |seconds: f32| {
            drive.run(seconds * length.sqrt());
            drive.world.get(table).rotation().conjugate() * drive.position()
        };
        let creep = place_after(5.0).distance(place_after(60.0)) / length;
        assert!(creep < 0.02, "{creep} m for {size:?}");
    }
}

#[test]
fn it_keeps_its_speed_round_a_loop_at_any_rate() {
    let speed_at_top = |size @ (length, _): (f32, f32), rate: f32| {
        let (mut world, radius) = (World::new(), 12.0 * length);
        let corner = |nth: u32| {
            let (sine, cosine) = ((nth / 2) as f32 * std::f32::consts::TAU / 128.0).sin_cos();
            Vec3::new(if nth.is_multiple_of(2) { -2.0 } else { 2.0 }, 1.0 - cosine, sine) * radius
        };
        let quad = |first: u32| {
            [[first, (first + 2) % 256, first + 1], [first + 1, (first + 2) % 256, (first + 3) % 256]]
        };
        let triangles = Vec::from_iter((0..256).step_by(2).flat_map(quad));
        world.add(
            fixed(Shape::mesh(&Vec::from_iter((0..256).map(corner)), &triangles).unwrap()).friction(1.0),
        );
        let mut drive = Drive { rate, ..Drive::at(world, size, (Vec3::Y * 0.07 * length, Quat::IDENTITY)) };
        let speed = 28.0 * length.sqrt();
        drive.launch(speed);
        drive.world.edit(drive.chassis).set_angular_velocity(Vec3::NEG_X * speed / (11.3 * length)).unwrap();
        drive.drive(1.0, 0.0, 0.0, 0.0);
        let mut top = (0.0, 0.0);
        drive.watch(2.5 * length.sqrt(), |drive| {
            if drive.position().y > top.0 {
                top = (drive.position().y, drive.body().velocity().length());
            }
        });
        assert!(top.0 > 1.9 * radius, "{size:?} fell off at {rate} Hz");
        top.1 / length.sqrt()
    };
    let expected = speed_at_top(SIZES[0], 480.0);
    for size in SIZES {
        [30.0, 60.0, 144.0]
            .into_iter()
            .for_each(|rate| assert_relative(speed_at_top(size, rate), expected, 0.1));
    }
}
