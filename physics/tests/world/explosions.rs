//! Explosions.

use std::f32::consts::FRAC_PI_4;

use crate::kit::*;

#[test]
fn the_impulse_goes_with_the_area_that_faces_the_blast_and_falls_with_distance() {
    for (size, mass) in SCALES {
        let (center, radius) = (DVec3::new(300.0, -20.0, 7.0), 100.0 * size);
        let disc = Shape::cylinder(0.5 * size, size).unwrap();
        let shapes =
            [(cuboid([size, size, 2.0 * size]), 2.0), (disc, FRAC_PI_4), (sphere(0.5 * size), FRAC_PI_4)];
        for ((shape, area), fraction) in shapes.into_iter().zip([0.2, 0.5, 0.7]) {
            let (mut world, turn) = (weightless(), Quat::from_scaled_axis(Vec3::new(0.3, 1.0, -2.0)));
            let away = turn * Vec3::Y;
            let mut add = |distance: f32| {
                world.add(
                    dynamic(shape.clone(), mass)
                        .rotation(turn)
                        .position(center + (away * distance).as_dvec3()),
                )
            };
            let (near, far) = (add(fraction * radius + 0.5 * size), add(radius + size));
            let impulse = 5.0 * mass / (size * size);
            let pushed = world.explode(Explosion::new(center, radius, impulse)).unwrap();
            let velocity = away * 5.0 * area * (1.0 - fraction);
            assert!(world.get(near).velocity().distance(velocity) < 0.03 * velocity.length(), "{shape:?}");
            assert!(world.get(near).angular_velocity().length() * size < 0.02 * velocity.length());
            assert!(
                matches!(pushed[..], [(body, impulse)] if body == near && (impulse / mass).distance(velocity) < 0.2)
            );
            assert_eq!(world.get(far).velocity(), Vec3::ZERO);
        }
    }
}

#[test]
fn a_wall_shelters_what_is_behind_it_unless_its_layer_is_left_out() {
    let speeds = |top: f32, wall_mask: u32| {
        let mut world = weightless();
        world.add(fixed(cuboid([0.1, 10.0, 10.0])).position(Vec3::new(4.0, top - 5.0, 0.0)).layers(2, !0));
        let block = world.add(dynamic(cube(1.0), 1.0).position([5.5, 0.0, 0.0]));
        world.edit(block).sleep().unwrap();
        let mut explosion = Explosion::new([0.0; 3], 10.0, 8.0);
        explosion.wall_mask = wall_mask;
        world.explode(explosion).unwrap();
        world.step(1e-3).unwrap();
        (world.get(block).velocity().x, world.get(block).angular_velocity().z)
    };
    assert_eq!(speeds(5.0, !0), (0.0, 0.0));
    assert_relative(speeds(5.0, 1).0, 4.0, 0.01);
    // Half the impulse, a quarter of a metre above the centre.
    assert_relative(speeds(0.0, !0).0, 2.0, 0.01);
    assert_relative(speeds(0.0, !0).1, -2.0 * 0.25 * 6.0, 0.01);
}

#[test]
fn a_blast_on_the_floor_throws_a_character_and_spares_the_room_below() {
    let mut world = World::new();
    world.add(fixed(cuboid([40.0, 0.2, 40.0])).position([0.0, -0.1, 0.0]));
    let below = world.add(dynamic(cube(1.0), 1.0).position([0.0, -2.0, 0.0]).gravity_scale(0.0));
    let hero =
        world.add_character(CharacterShape::Capsule { radius: 0.4, height: 1.8 }, [2.0, 0.0, 0.0]).unwrap();
    world.run(0.5);
    let pushed = world.explode(Explosion::new([0.0; 3], 6.0, 900.0)).unwrap();
    assert!(matches!(pushed[..], [(body, impulse)] if body == hero && impulse.x > 500.0), "{pushed:?}");
    world.run(0.5);
    assert!(world.character(hero).unwrap().position().x > 3.0);
    assert_eq!(world.get(below).velocity(), Vec3::ZERO);
}

#[test]
fn a_mine_under_a_crate_that_has_settled_gives_it_the_whole_impulse() {
    for ((size, mass), x) in SCALES.into_iter().zip([0.0, 0.0, 1e6, -4e3]) {
        let mut world = World::new();
        world.add(floor().position([x, -1.0, 0.0]));
        let load = world.add(dynamic(cube(size), mass).position([x, 0.5 * f64::from(size), 0.0]));
        world.run(2.0);
        world.explode(Explosion::new([x, 0.0, 0.0], 10.0 * size, 5.0 * mass / (size * size))).unwrap();
        // The mean distance of a square's points from its centre is 0.383 of its side.
        assert_relative(world.get(load).velocity().y, 5.0 * (1.0 - 0.0383), 0.01);
    }
}

#[test]
fn a_bad_explosion_is_refused_and_one_inside_a_body_is_finite() {
    let mut world = weightless();
    let block = world.add(dynamic(cube(1.0), 1.0));
    for (x, radius, impulse) in
        [(f64::NAN, 1.0, 1.0), (0.0, 0.0, 1.0), (0.0, 1e9, 1.0), (0.0, 1.0, f32::INFINITY)]
    {
        assert!(world.explode(Explosion::new([x, 0.0, 0.0], radius, impulse)).is_err());
    }
    assert_eq!(world.get(block).velocity(), Vec3::ZERO);
    world.explode(Explosion::new([0.0; 3], 5.0, MAX_LOAD)).unwrap();
    world.run(0.1);
    assert!(world.at(block).is_finite() && world.get(block).is_enabled());
}
