//! Converted shapes fall, rest, stack, roll and stop at walls.

use super::*;

#[test]
fn every_kind_falls_on_every_floor_and_rests_at_its_height() {
    for (s, mass) in [(0.03, 0.05), (0.5, 50.0), (3.0, 5e4)] {
        for ((name, parry, height), (floor_name, floor)) in
            every_kind(s).into_iter().flat_map(|kind| floors(s).map(|floor| (kind.clone(), floor)))
        {
            let (mut world, shape) = (World::new(), convert(&parry));
            world.add(floor);
            let body = world.add(dynamic(shape, mass).position(Vec3::new(0.1 * s, height + s, 0.2 * s)));
            world.run(4.0);
            let error = world.at(body).y as f32 - height;
            let case = format!("{name} of {s} m on a {floor_name}");
            assert!(error.abs() < 2e-3 * s + 3e-4, "{case} is {error} m too high");
            assert!(world.get(body).is_sleeping(), "{case} is awake");
        }
    }
}

#[test]
fn every_solid_that_is_thrown_tumbling_comes_to_rest_touching_the_floor() {
    let rng = &mut Rng::with_seed(1);
    for s in [0.05, 0.5, 5.0] {
        for (name, parry, _) in
            every_kind(s).into_iter().filter(|kind| convert(&kind.1).triangle_count() == 0)
        {
            // Wide enough for what glances off at 40 m/s.
            for (floor_name, floor) in floors(s + 3.0) {
                let mut world = World::new();
                world.add(floor);
                let def = dynamic(convert(&parry), 10f32.powf(4.0 * rng.f32() - 1.0)).damping(1.0, 3.0);
                let def = def
                    .rotation(Quat::from_scaled_axis(3.0 * direction(rng)))
                    .angular_velocity(5.0 * direction(rng));
                let body =
                    world.add(def.position(Vec3::Y * 3.0 * s).velocity(Vec3::NEG_Y * 40.0 * rng.f32()));
                world.run(25.0);
                let lowest = -extent(&*parry, &pose_of(world.get(body)), Vec3::NEG_Y);
                let case = format!("{name} of {s} m on a {floor_name}");
                assert!(lowest.abs() < 5e-3 * s + 3e-4, "{case} has its lowest point at {lowest}");
                assert!(world.get(body).is_sleeping(), "{case} is awake");
            }
        }
    }
}

#[test]
fn a_small_sampled_box_that_lands_tilted_does_not_rock_for_ever() {
    let rng = &mut Rng::with_seed(2);
    let (_, parry, _) = every_kind(0.02).into_iter().find(|kind| kind.0 == "custom box").unwrap();
    for throw in 0..40 {
        let mut world = with_floor();
        let def = dynamic(convert(&parry), 1.0).rotation(Quat::from_scaled_axis(3.0 * direction(rng)));
        let body = world.add(def.position(Vec3::Y * 0.06).velocity(Vec3::NEG_Y * 10.0 * rng.f32()));
        world.run(10.0);
        assert!(world.get(body).is_sleeping(), "throw {throw}");
    }
}

#[test]
fn rounded_boxes_cylinders_and_custom_boxes_stack_under_a_cone_as_firmly_as_boxes() {
    for s in [0.1, 1.0, 10.0] {
        let displacements = |layer: &SharedShape| {
            let mut world = with_floor();
            let shapes = [layer, layer, layer, &SharedShape::cone(0.5 * s, 0.7 * s)].map(convert);
            let starts = [0.0, 1.0, 2.0, 3.0].map(|level| Vec3::new(0.05 * level, level + 0.5, 0.0) * s);
            let bodies = [0, 1, 2, 3].map(|i| world.add(dynamic(shapes[i].clone(), 2.0).position(starts[i])));
            world.run(3.0);
            assert_eq!(world.stats().awake_bodies, 0, "{layer:?}");
            [0, 1, 2, 3].map(|i| world.at(bodies[i]).as_vec3().distance(starts[i]))
        };
        let of_boxes = displacements(&SharedShape::cuboid(s, 0.5 * s, s));
        assert!(of_boxes[3] < 5e-3);
        for layer in [
            SharedShape::round_cuboid(0.9 * s, 0.4 * s, 0.9 * s, 0.1 * s),
            SharedShape::round_cylinder(0.4 * s, 0.9 * s, 0.1 * s),
            custom(Vec3::new(1.0, 0.5, 1.0) * s, Vec3::ZERO),
            custom(Vec3::new(0.9, 0.3, 0.9) * s, Vec3::new(0.1, 0.2, 0.1) * s),
        ] {
            for (moved, as_box) in displacements(&layer).into_iter().zip(of_boxes) {
                assert!(moved < as_box + 3e-4, "{layer:?} of {s} m moved by {moved}, and a box by {as_box}");
            }
        }
    }
}

#[test]
fn a_cone_on_its_side_rolls_round_its_tip() {
    for s in [0.05f32, 1.0, 5.0] {
        let (radius, height) = (0.5 * s, 2.0 * s);
        // Its tip points along +X, and its side lies on the floor.
        let rotation = Quat::from_rotation_z(-PI / 2.0 - (radius / height).atan());
        let (tip, center_of_mass) =
            (rotation * Vec3::Y * 0.5 * height, rotation * Vec3::NEG_Y * 0.25 * height);
        // It turns about the line of contact, which is the X axis.
        let spin = Vec3::X * 2.0 / s.sqrt();
        let def = dynamic(Shape::cone(radius, height).unwrap(), 3.0).rotation(rotation).position(-tip);
        let mut world = with_floor();
        let cone = world.add(def.angular_velocity(spin).velocity(spin.cross(center_of_mass - tip)));
        let before = world.get(cone).velocity().length();
        world.watch(3.0 * s.sqrt(), |world| {
            let tip = pose_of(world.get(cone)) * (Vec3::Y * 0.5 * height);
            // The drift is first order in the angle that it turns through in a step.
            assert!(tip.length() < 0.4 * spin.x * DT * s, "the tip of a cone of {s} m is at {tip}");
        });
        assert_near(world.get(cone).velocity().length() / before, 1.0, 0.05);
    }
}

#[test]
fn ellipsoids_and_weighted_shapes_stop_rocking_at_any_size() {
    let rng = &mut Rng::with_seed(5);
    for s in [0.01, 0.015, 0.025, 0.05, 0.2, 1.0] {
        let ellipsoid = convert(&custom(Vec3::ZERO, Vec3::new(1.0, 0.5, 0.7) * s));
        let compound = Shape::compound([(ellipsoid.clone(), Vec3::ZERO, Quat::IDENTITY)]).unwrap();
        let mass = 10f32.powf(6.0 * rng.f32() - 2.0);
        let weighted = |shape: Shape, center: Vec3| dynamic(shape, mass).local_center_of_mass(center * s);
        for (name, def, height) in [
            ("an ellipsoid", dynamic(ellipsoid, mass), 0.5),
            ("an ellipsoid in a compound", dynamic(compound, mass), 0.5),
            ("a weighted ball", weighted(sphere(0.5 * s), Vec3::NEG_Y * 0.25), 0.5),
            (
                "a weighted capsule",
                weighted(Shape::capsule(0.5 * s, 1.2 * s).unwrap(), Vec3::NEG_Y * 0.35),
                0.6,
            ),
            ("a weighted cylinder", weighted(Shape::cylinder(0.5 * s, s).unwrap(), Vec3::X * 0.25), 0.5),
        ] {
            for (floor_name, floor) in floors(5.0 * s) {
                let mut world = World::new();
                world.add(floor);
                let def =
                    def.clone().damping(1.0, 1.0).rotation(Quat::from_scaled_axis(2.0 * direction(rng)));
                let body = world.add(def.position(Vec3::Y * 2.0 * s));
                world.run(30.0);
                let case = format!("{name} of {s} m on a {floor_name}");
                assert!(world.get(body).is_sleeping(), "{case} is awake");
                let error = world.at(body).y as f32 - height * s;
                assert!(error.abs() < 2e-3 * s + 3e-4, "{case} is {error} m too high");
            }
        }
    }
}

#[test]
fn a_needle_whose_mass_is_at_one_end_does_not_spin_through_a_wall() {
    for (wall, s) in [flat_mesh(40), cuboid([40.0, 0.01, 40.0])]
        .into_iter()
        .flat_map(|wall| [(wall.clone(), 0.02), (wall, 0.2)])
    {
        let cone = dynamic(Shape::cone(0.1 * s, 4.0 * s).unwrap(), 1.0);
        let rod =
            dynamic(Shape::cylinder(0.1 * s, 4.0 * s).unwrap(), 1.0).local_center_of_mass(Vec3::NEG_Y * s);
        for (def, speed) in
            [cone, rod].into_iter().flat_map(|def| [10.0, 20.0, 50.0].map(|speed| (def.clone(), speed)))
        {
            for degrees in (0..180u8).step_by(2) {
                let mut world = weightless();
                world.add(fixed(wall.clone()));
                let def = def.clone().rotation(Quat::from_rotation_z(f32::from(degrees).to_radians()));
                let body = world.add(def.position([0.3, 1.0, 0.7]).velocity(Vec3::NEG_Y * speed));
                world.run(0.3);
                let height = world.get(body).center_of_mass().y as f32;
                assert!(height > -0.1 * s, "{s} m at {speed} m/s and {degrees}° is at {height}");
            }
        }
    }
}

#[test]
fn a_custom_ball_rolls_as_far_as_a_sphere() {
    let distance = |shape: Shape| {
        let mut world = with_floor();
        let ball = world.add(dynamic(shape, 1.0).position([0.0, 0.5, 0.0]).velocity([3.0, 0.0, 0.0]));
        world.run(4.0);
        world.at(ball).x
    };
    assert_near(distance(convert(&custom(Vec3::ZERO, Vec3::splat(0.5)))) / distance(sphere(0.5)), 1.0, 0.02);
}

#[test]
fn no_solid_kind_passes_through_a_thin_wall() {
    let rng = &mut Rng::with_seed(4);
    for (name, parry, _) in every_kind(0.05).into_iter().filter(|kind| convert(&kind.1).triangle_count() == 0)
    {
        for (wall, speed) in [cuboid([40.0, 0.01, 40.0]), flat_mesh(40)]
            .into_iter()
            .flat_map(|wall| [30.0, 400.0].map(|speed| (wall.clone(), speed)))
        {
            let mut world = weightless();
            world.add(fixed(wall));
            let def = dynamic(convert(&parry), 1.0).rotation(Quat::from_scaled_axis(3.0 * direction(rng)));
            let body = world.add(def.position([0.0, 2.0, 0.0]).velocity(Vec3::NEG_Y * speed));
            world.watch(0.2, |world| {
                assert!(world.get(body).center_of_mass().y > 0.0, "{name} at {speed} m/s")
            });
        }
    }
}
