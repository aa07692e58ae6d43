//! Sliding, sticking and rolling.

use crate::kit::*;

#[test]
fn sliding_friction_is_the_same_in_every_direction() {
    for heading in 0..12 {
        let direction = Quat::from_rotation_y((31.0 * heading as f32).to_radians()) * Vec3::X;
        let mut world = with_floor();
        let block = world
            .add(dynamic(cuboid([1.0, 0.2, 1.0]), 1.0).position([0.0, 0.1, 0.0]).velocity(10.0 * direction));
        world.run(1.0);
        assert_near(world.get(block).velocity().distance(5.095 * direction), 0.0, 0.02);
        assert_near(world.at(block).as_vec3().with_y(0.0).distance(7.548 * direction), 0.0, 0.05);
    }
}

/// Releases a body whose centre is `height` above a slope. Returns it, and how far it goes.
pub fn release_on_slope(degrees: f32, def: BodyDef, height: f32, seconds: f32) -> (World, BodyId, f64) {
    let tilt = Quat::from_rotation_z(degrees.to_radians());
    let mut world = World::new();
    world.add(floor().position(tilt * Vec3::NEG_Y).rotation(tilt));
    let start = (tilt * Vec3::Y * height).as_dvec3();
    let body = world.add(def.position(start).rotation(tilt).can_sleep(false));
    world.run(seconds);
    let distance = world.at(body).distance(start);
    (world, body, distance)
}

#[test]
fn a_box_holds_below_the_critical_slope_and_slides_above_it() {
    let block = || dynamic(cuboid([1.0, 0.2, 1.0]), 1.0);
    assert_near(release_on_slope(25.0, block(), 0.1, 10.0).2, 0.0, 1e-3);
    let (world, body, distance) = release_on_slope(35.0, block(), 0.1, 2.0);
    assert_near(distance, 3.218, 0.02 * 3.218);
    assert_near(world.get(body).velocity().length() / 2.0, 1.609, 0.02 * 1.609);
}

#[test]
fn a_sphere_rolls_down_a_slope_without_slipping() {
    let (world, ball, distance) = release_on_slope(20.0, dynamic(sphere(0.5), 1.0), 0.5, 2.0);
    assert_near(distance, 4.793, 0.02 * 4.793);
    assert_near(
        0.5 * world.get(ball).angular_velocity().length() / world.get(ball).velocity().length(),
        1.0,
        0.01,
    );
}

#[test]
fn twist_friction_slows_a_spinning_cube_as_four_corners_would() {
    let mut world = World::new();
    world.add(floor().friction(0.25));
    let def =
        dynamic(cube(2.0), 1.0).friction(0.25).position([0.0, 1.0, 0.0]).angular_velocity([0.0, 10.0, 0.0]);
    let block = world.add(def);
    world.run(1.0);
    assert_near(world.get(block).angular_velocity().y, 4.80, 0.02 * 4.80);
}

#[test]
fn a_pair_uses_the_root_of_the_product_of_its_frictions() {
    let mut world = World::new();
    world.add(floor().friction(0.9));
    let def = dynamic(cuboid([1.0, 0.2, 1.0]), 1.0)
        .friction(0.1)
        .position([0.0, 0.1, 0.0])
        .velocity([5.0, 0.0, 0.0]);
    let block = world.add(def);
    world.run(1.0);
    assert_near(world.get(block).velocity().x, 5.0 - 0.3 * G, 0.02);
}

#[test]
fn a_weighted_ball_left_to_rock_gains_no_height() {
    let mut world = with_floor();
    let def =
        dynamic(sphere(0.2), 1.0).local_center_of_mass([0.0, -0.1, 0.0]).rotation(Quat::from_rotation_z(0.2));
    let ball = world.add(def.position([0.0, 0.2, 0.0]));
    world.watch(20.0, |world| assert!(world.get(ball).rotation().to_scaled_axis().length() < 0.205));
}

/// A step along the tangent would take it outwards by ½ ω² r dt².
#[test]
fn a_crate_does_not_creep_on_a_turntable() {
    for (size, mass) in [(0.05f32, 0.1), (1.0, 100.0), (5.0, 100_000.0)] {
        for (rate, spin, support) in [30.0, 60.0, 144.0]
            .into_iter()
            .zip([0.4, 0.7, 0.4])
            .flat_map(|(rate, spin)| (0..3).map(move |it| (rate, spin, it)))
        {
            let (mut world, spin) = (World::new(), Vec3::Y * spin / size.sqrt());
            let disc = if rate == 60.0 {
                cuboid(Vec3::new(24.0, 1.0, 24.0) * size)
            } else {
                Shape::cylinder(12.0 * size, size).unwrap()
            };
            let table = match support {
                0 => BodyDef::kinematic(disc),
                _ => dynamic(disc, [0.0, 1000.0, 0.5][support] * mass),
            };
            let table = world.add(table.position(Vec3::NEG_Y * 0.5 * size).angular_velocity(spin));
            if support > 0 {
                world.join(JointDef::hinge(None, table, Vec3::ZERO, Vec3::Y));
            }
            let start = Vec3::new(8.0, 0.5, 0.0) * size;
            let rider = world.add(
                dynamic(cube(size), mass)
                    .friction(1.0)
                    .position(start)
                    .velocity(spin.cross(start))
                    .angular_velocity(spin),
            );
            let mut place_after = |seconds: f32| {
                (0..(seconds * rate) as u32).for_each(|_| world.step(1.0 / rate).unwrap());
                world.get(table).rotation().conjugate() * world.at(rider).as_vec3()
            };
            let seconds = 20.0 * size.sqrt();
            let creep = place_after(1.0).distance(place_after(seconds));
            let along_tangents = 0.5 * spin.length_squared() * start.x * seconds / rate;
            assert!(creep < 0.04 * along_tangents, "{creep} m at size {size}, {rate} Hz, support {support}");
        }
    }
}

#[test]
fn a_rider_neither_drives_nor_brakes_a_free_turntable() {
    for (size, mass) in [(0.05f32, 0.01), (1.0, 10.0), (5.0, 10_000.0)] {
        for (ratio, rate) in [(0.2, 30.0), (2.0, 60.0), (20.0, 144.0)] {
            let (mut world, spin) = (World::new(), Vec3::Y / size.sqrt());
            let disc = dynamic(Shape::cylinder(3.0 * size, 0.2 * size).unwrap(), ratio * mass);
            let table = world.add(disc.position(Vec3::NEG_Y * 0.1 * size).angular_velocity(spin));
            world.join(JointDef::hinge(None, table, Vec3::ZERO, Vec3::Y));
            let start = Vec3::new(2.0, 0.2, 0.0) * size;
            let rider = dynamic(cube(0.4 * size), mass).friction(1.0).position(start);
            world.add(rider.velocity(spin.cross(start)).angular_velocity(spin));
            (0..(20.0 * size.sqrt() * rate) as u32).for_each(|_| world.step(1.0 / rate).unwrap());
            // What is left is of third order in the angle of a step, which is up to 0.15 rad.
            let kept = world.get(table).angular_velocity().y / spin.y;
            assert!((0.95..1.005).contains(&kept), "{kept} at size {size} and {rate} Hz");
        }
    }
}
