//! Rolling resistance, conveyors, one-way surfaces, combine rules and hooks.

use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use crate::kit::*;

/// A box floor and a mesh floor.
fn floors() -> [BodyDef; 2] {
    [floor(), fixed(flat_mesh(120))]
}

/// Joins a light, weightless sensor to a body, so that the direct solver takes its contacts.
fn put_in_linkage(world: &mut World, body: BodyId) {
    let (mass, at) = (world.get(body).mass(), world.at(body));
    let rider = world.add(dynamic(sphere(0.01), 1e-3 * mass).position(at).layers(0, 0).gravity_scale(0.0));
    world.join(JointDef::pin(body, rider, at));
}

#[test]
fn a_rolling_ball_or_cylinder_stops_in_the_distance_that_its_resistance_gives() {
    for ((size, mass), coefficient) in SCALES.into_iter().zip([0.05, 0.02, 0.2, 0.1]) {
        let (radius, speed) = (0.5 * size, 3.0);
        let on_its_side = Quat::from_rotation_x(FRAC_PI_2);
        let rollers = [(sphere(radius), 0.4), (Shape::cylinder(radius, size).unwrap(), 0.5)];
        for (shape, inertia_ratio) in rollers {
            for (nth, floor) in floors().into_iter().chain([floor()]).enumerate() {
                // Either of the pair may have the coefficient.
                let [own, floors] = if nth == 1 { [0.0, coefficient] } else { [coefficient, 0.01] };
                let mut world = World::new();
                world.add(floor.rolling_resistance(floors));
                let def = dynamic(shape.clone(), mass).rolling_resistance(own).rotation(on_its_side);
                let def = def.position(Vec3::new(0.0, radius, 0.3)).velocity(Vec3::X * speed);
                let roller = world.add(def.angular_velocity(Vec3::NEG_Z * speed / radius));
                if nth == 2 {
                    put_in_linkage(&mut world, roller);
                }
                let deceleration = coefficient * G / (1.0 + inertia_ratio);
                world.run(speed / deceleration + 2.0);
                assert_relative(world.at(roller).x, speed * speed / (2.0 * deceleration), 0.02);
                assert!(world.get(roller).is_sleeping(), "{size} m, {shape:?}, floor {nth}");
            }
        }
    }
}

#[test]
fn a_ball_stays_on_a_slope_below_its_coefficient_and_rolls_down_a_steeper_one() {
    for (size, mass) in SCALES {
        for tangent in [0.08f32, 0.15] {
            let (mut world, angle) = (with_floor(), tangent.atan());
            world.set_gravity(Vec3::new(angle.sin(), -angle.cos(), 0.0) * G).unwrap();
            let ball = world
                .add(dynamic(sphere(size), mass).position(Vec3::new(0.0, size, 0.0)).rolling_resistance(0.1));
            world.run(3.0);
            let acceleration = 5.0 / 7.0 * G * (angle.sin() - 0.1 * angle.cos()).max(0.0);
            assert_near(world.get(ball).velocity().x, 3.0 * acceleration, 0.02);
            assert_near(world.at(ball).x, 4.5 * acceleration, 0.03);
        }
    }
}

#[test]
fn a_belt_brings_a_crate_to_its_speed_in_the_time_that_friction_gives() {
    for ((size, mass), speed) in SCALES.into_iter().zip([2.0, 0.5, 8.0, 3.0]) {
        for (nth, belt) in floors().into_iter().chain([floor()]).enumerate() {
            let mut world = World::new();
            // Its own +X is the world's -Z.
            let turn = Quat::from_rotation_y(FRAC_PI_2);
            let belt = world.add(belt.rotation(turn));
            let shape = cuboid([size, 0.4 * size, size]);
            let load = world.add(dynamic(shape, mass).position(Vec3::new(0.0, 0.2 * size, 0.0)));
            if nth == 2 {
                put_in_linkage(&mut world, load);
            }
            world.run(1.5);
            assert!(world.get(load).is_sleeping());

            world.edit(belt).set_surface_velocity(Vec3::X * speed).unwrap();
            let mut time = 0.0;
            world.watch(3.0, |world| {
                time += DT;
                assert_near(-world.get(load).velocity().z, speed.min(0.5 * G * time), 0.02 * speed);
            });
            assert_relative(-world.at(load).z, 3.0 * speed - speed * speed / G, 0.01);

            world.edit(belt).set_surface_velocity(Vec3::ZERO).unwrap();
            world.run(3.5);
            assert!(world.get(load).is_sleeping());
        }
    }
}

#[test]
fn a_crate_that_a_belt_holds_at_a_gate_goes_on_when_that_opens() {
    let mut world = World::new();
    world.add(floor().surface_velocity(Vec3::X));
    let gate = world.add(fixed(cube(1.0)).position([1.5, 0.5, 0.0]));
    let load = world.add(dynamic(cube(0.5), 3.0).position([0.0, 0.25, 0.0]));
    world.run(4.0);
    assert_near(world.at(load).x, 0.75, 0.01);
    world.edit(gate).set_enabled(false);
    world.run(0.5);
    assert_near(world.get(load).velocity().x, 1.0, 0.01);
}

#[test]
fn a_moving_surface_on_a_dynamic_body_drives_it_as_a_track_does() {
    let mut world = with_floor();
    let def = dynamic(cuboid([3.0, 0.5, 2.0]), 800.0).position([0.0, 0.25, 0.0]);
    let tank = world.add(def.surface_velocity([-2.0, 0.0, 0.0]));
    world.run(1.0);
    assert_near(world.get(tank).velocity().x, 2.0, 0.01);
}

#[test]
fn a_body_goes_up_through_a_one_way_platform_and_lands_on_it() {
    for (size, mass) in SCALES {
        let platforms =
            [cuboid([20.0, 0.2 * size, 20.0]).with_offset([0.0, -0.1 * size, 0.0]).unwrap(), flat_mesh(20)];
        for platform in platforms {
            for shape in [cube(size), sphere(0.5 * size)] {
                // Short of clearing it, just clear, and far above.
                for apex in [0.1 * size - 0.03, 0.8 * size + 0.1, 40.0] {
                    let mut world = World::new();
                    let deck = world.add(fixed(platform.clone()));
                    world.edit(deck).set_one_way(Some(Vec3::Y)).unwrap();
                    let speed = (2.0 * G * (apex + 2.0 * size)).sqrt();
                    let def = dynamic(shape.clone(), mass).position(Vec3::new(0.2, -2.0 * size, 0.3));
                    let body = world.add(def.velocity(Vec3::Y * speed));
                    let mut highest = f64::MIN;
                    world.watch(8.0, |world| highest = highest.max(world.at(body).y));
                    assert_near(highest, apex, 0.03 * speed * DT / H);
                    if apex > 0.5 * size {
                        assert_near(world.at(body).y, 0.5 * size, 0.01 * size);
                    } else {
                        assert!(world.at(body).y < -100.0, "{size} m, {shape:?} at {}", world.at(body));
                    }
                }
            }
        }
    }
}

#[test]
fn a_one_way_wall_stops_a_bullet_from_one_side_only() {
    for side in [-1.0f32, 1.0] {
        let mut world = weightless();
        let wall = world.add(fixed(cuboid([4.0, 0.02, 4.0])).rotation(Quat::from_rotation_z(-FRAC_PI_2)));
        world.edit(wall).set_one_way(Some(Vec3::Y)).unwrap();
        let bullet = world.add(
            dynamic(sphere(0.01), 0.01).position(Vec3::X * 7.0 * side).velocity(Vec3::X * -300.0 * side),
        );
        world.run(0.2);
        assert_near(world.at(bullet).x, if side > 0.0 { 0.02 } else { 53.0 }, 0.01);
    }
}

#[test]
fn each_rule_combines_friction_and_restitution_and_the_later_rule_wins() {
    use Combine::*;
    let rules = [(GeometricMean, 0.4), (Average, 0.5), (Min, 0.2), (Multiply, 0.16), (Max, 0.8)];
    for (rule, combined) in rules {
        for other in [None, Some(GeometricMean)] {
            let mut world = World::new();
            let ground = world.add(floor().friction(0.8).restitution(0.2));
            let slab = dynamic(cuboid([1.0, 0.2, 1.0]), 5.0).position([0.0, 0.1, 0.0]).friction(0.2);
            let slab = world.add(slab.velocity([4.0, 0.0, 0.0]));
            let ball = dynamic(sphere(0.2), 1.0).position([0.0, 1.0, 5.0]).gravity_scale(0.0);
            let ball = world.add(ball.restitution(0.8).velocity([0.0, -5.0, 0.0]));
            world.edit(ground).set_combine_rules(other, Some(rule));
            world.edit(slab).set_combine_rules(Some(rule), None);
            world.edit(ball).set_combine_rules(None, other);
            world.run(3.0);
            assert_relative(world.at(slab).x, 8.0 / (combined * G), 0.02);
            assert_relative(world.get(ball).velocity().y, 5.0 * combined, 0.02);
        }
    }
}

/// Lets user data 1 through, is ice where x is negative, and is a belt along +Z elsewhere.
#[derive(Debug)]
struct Rules;

impl ContactHook for Rules {
    fn collides(&self, _: &HookBody, other: &HookBody) -> bool {
        other.user_data != 1
    }

    fn modify(&self, _: &HookBody, other: &HookBody, contact: &mut HookContact) {
        assert!(other.user_data == 2 || contact.normal.y > 0.99, "the normal is from its own body");
        contact.enabled = other.user_data != 2;
        contact.restitution = f32::NAN;
        if contact.point.x < 0.0 {
            contact.friction = 0.0;
        } else {
            contact.surface_velocity = Vec3::Z;
        }
    }
}

#[test]
fn a_hook_filters_pairs_and_changes_contacts() {
    for floor in floors() {
        let mut world = World::new();
        let ground = world.add(floor);
        world.edit(ground).set_hook(Some(Arc::new(Rules)));
        let mut add = |x: f32, data, velocity: Vec3| {
            world.add(
                dynamic(cube(1.0), 1.0).position(Vec3::new(x, 0.5, 0.0)).user_data(data).velocity(velocity),
            )
        };
        let ghosts = [add(3.0, 1, Vec3::ZERO), add(6.0, 2, Vec3::ZERO), add(9.0, 1, Vec3::NEG_Y * 200.0)];
        let (skater, carried) = (add(-3.0, 0, Vec3::NEG_X), add(12.0, 0, Vec3::ZERO));
        world.run(2.0);
        assert!(ghosts.iter().all(|&ghost| world.at(ghost).y < -19.0));
        assert!(world.get(skater).velocity().abs_diff_eq(Vec3::NEG_X, 1e-3));
        assert!(world.get(carried).velocity().abs_diff_eq(Vec3::Z, 1e-3));

        world.edit(ground).set_hook(None);
        world.run(1.0);
        assert!(world.get(skater).velocity().length().max(world.get(carried).velocity().length()) < 1e-3);
    }
}

#[test]
fn at_the_default_friction_a_crate_stays_on_a_ramp_of_25_degrees_and_leaves_one_of_28() {
    for (degrees, stays) in [(25f32, true), (28.0, false)] {
        let (mut world, turn) = (World::new(), Quat::from_rotation_z(degrees.to_radians()));
        world.add(BodyDef::fixed(cuboid([50.0, 1.0, 5.0])).rotation(turn));
        let load = world.add(BodyDef::dynamic(cube(1.0), 20.0).rotation(turn).position(turn * Vec3::Y));
        world.run(3.0);
        assert_eq!(world.at(load).distance((turn * Vec3::Y).into()) < 0.01, stays);
    }
}
