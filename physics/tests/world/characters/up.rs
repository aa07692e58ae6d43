//! Other up directions, switching off, what a character touches, and the surfaces that it meets.

use std::f32::consts::PI;

use super::kit::*;

#[test]
fn steps_slopes_and_jumps_are_the_same_for_any_up() {
    for shape in SHAPES {
        let path = |turn: Quat| {
            let mut world = World::new();
            let ramp = Quat::from_rotation_z(0.5);
            let scenery = [
                (Vec3::NEG_Y, Quat::IDENTITY, 60.0),
                (Vec3::new(7.0, -0.8, 0.0), Quat::IDENTITY, 10.0),
                (Vec3::new(9.0, 0.0, 0.0), ramp, 12.0),
            ];
            for (at, tilt, length) in scenery {
                world.add(fixed(cuboid([length, 2.0, 9.0])).position(turn * at).rotation(turn * tilt));
            }
            let mut hero = Hero::new(world, shape, turn * Vec3::Y * 0.1);
            hero.edit().set_up(turn * Vec3::Y).unwrap();
            hero.edit().face(turn * Vec3::Z).unwrap();

            hero.run(0.5);
            hero.walk(turn * Vec3::X * 3.0);
            hero.stay_grounded(3.0);
            let on_ramp = hero.at();
            hero.edit().jump(5.0).unwrap();
            hero.run(0.3);
            [on_ramp, hero.at()].map(|at| turn.conjugate() * at.as_vec3())
        };
        let upright = path(Quat::IDENTITY);
        assert!(upright[0].y > 0.8, "{upright:?}");
        for axis in [Vec3::X * PI, Vec3::new(1.0, 0.5, -2.0), Vec3::Z * 0.5 * PI] {
            let turned = path(Quat::from_scaled_axis(axis));
            assert!(
                turned.iter().zip(upright).all(|(a, b)| a.distance(b) < 0.06),
                "{shape:?}: {turned:?}, {upright:?}"
            );
        }
    }
}

#[test]
fn it_walks_around_a_planet_and_jumps_as_high_underneath() {
    for (shape, radius) in SHAPES.into_iter().flat_map(|shape| [(shape, 3.0f32), (shape, 40.0)]) {
        let mut world = World::new();
        world.add(fixed(sphere(radius)));
        let mut hero = Hero::standing(world, shape, Vec3::Y * radius);
        let align = |hero: &mut Hero| {
            let up = hero.at().as_vec3();
            hero.edit().set_up(up).unwrap();
        };
        hero.walk(Vec3::X * 5.0);
        hero.watch(PI * radius / 5.0, |hero, _| {
            align(hero);
            assert!(hero.grounded(), "{hero:?}");
            assert_near(hero.at().length(), radius, 0.02);
        });
        assert!(hero.at().normalize().y < -0.9, "{hero:?}");
        hero.walk(Vec3::ZERO);
        hero.edit().jump(5.0).unwrap();
        let mut highest = 0.0f64;
        hero.watch(1.5, |hero, _| {
            align(hero);
            highest = highest.max(hero.at().length());
        });
        assert_near(highest, radius + 12.5 / G, 0.06);
        assert!(hero.grounded());
    }
}

#[test]
fn one_that_is_switched_off_touches_nothing_and_comes_back_where_it_is_put() {
    for shape in SHAPES {
        let mut hero = Hero::standing(with_floor(), shape, Vec3::ZERO);
        hero.walk(Vec3::X);
        hero.edit().set_enabled(false);
        hero.edit().set_position(Vec3::X * 0.005).unwrap();
        hero.edit().face(Vec3::ONE).unwrap();
        let ball = hero.world.add(dynamic(sphere(0.1), 1.0).position([0.0, 3.0, 0.0]));
        hero.run(1.5);
        assert_near(hero.world.at(ball).y, 0.1, 0.005);
        assert!(
            hero.at().length() < 0.01 && !hero.grounded() && hero.get().body().contact_points().is_empty()
        );
        assert_eq!(hero.world.ray_cast([-2.0, 0.5, 0.0], Vec3::X * 4.0, |_| true), Ok(None));
        let own = hero.world.take_events().filter(|event| [event.a, event.b].contains(&hero.id));
        assert_eq!(own.map(|event| if event.began { 1 } else { -1 }).sum::<i32>(), 0);

        hero.edit().set_position([5.0, 0.5, 0.0]).unwrap();
        hero.edit().set_enabled(true);
        hero.run(1.0);
        assert!(hero.grounded() && hero.at().distance(DVec3::X * 6.0) < 0.03, "{hero:?}");
    }
}

#[test]
fn it_lists_the_floor_and_the_part_of_a_wall_that_it_touches() {
    for shape in SHAPES {
        let mut world = World::new();
        let ground = world.add(floor());
        let walls = [-2.5, 2.5].map(|x| (cuboid([1.0, 4.0, 9.0]), Vec3::X * x, Quat::IDENTITY));
        let walls = world.add(fixed(Shape::compound(walls).unwrap()));
        let mut hero = Hero::standing(world, shape, Vec3::ZERO);
        assert_eq!(hero.get().body().contact_points().len(), 1);
        hero.walk(Vec3::X * 3.0);
        hero.run(1.0);
        let points = hero.get().body().contact_points();
        let on = |body| points.iter().find(|point| point.other == body).unwrap();
        assert_eq!((points.len(), on(walls).parts[1]), (2, 1));
        assert!(
            on(ground).normal.abs_diff_eq(Vec3::Y, 1e-3) && on(walls).normal.abs_diff_eq(Vec3::NEG_X, 1e-3)
        );
        assert_near(on(walls).point.x, 2.0, 0.005);
        assert_near(on(ground).point.y, 0.0, 0.005);
    }
}

#[test]
fn it_rides_a_belt_and_jumps_up_through_a_one_way_platform() {
    for shape in SHAPES {
        let mut world = World::new();
        let belt = world.add(floor());
        let deck = world.add(block([-20.0, 2.4, -5.0], [20.0, 2.5, 5.0]));
        world.edit(deck).set_one_way(Some(Vec3::Y)).unwrap();
        let mut hero = Hero::standing(world, shape, Vec3::ZERO);
        hero.run(2.0);
        hero.world.edit(belt).set_surface_velocity(Vec3::X * 2.0).unwrap();
        hero.stay_grounded(1.0);
        assert_near(hero.at().x, 2.0, 0.05);
        for (speed, height) in [(6.0, 0.0), (8.0, 2.5)] {
            hero.edit().jump(speed).unwrap();
            hero.run(2.0);
            assert_near(hero.at().y, height, 0.01);
        }
    }
}

#[test]
fn crates_on_its_belt_neither_push_it_nor_hold_it_back() {
    for shape in SHAPES {
        let mut world = World::new();
        world.add(floor().surface_velocity(Vec3::X * 3.0));
        let mut hero = Hero::standing(world, shape, Vec3::ZERO);
        let start = hero.at();
        for x in [-0.93, 0.93] {
            hero.world.add(
                dynamic(cube(1.0), 500.0).position(start + DVec3::new(x, 0.5, 0.0)).velocity(Vec3::X * 3.0),
            );
        }
        hero.watch(2.0, |hero, moved| assert!(moved.distance(Vec3::X * 3.0 * DT) < 1e-3, "{moved} {hero:?}"));
    }
}

#[test]
fn it_passes_a_sensor_part_and_a_part_in_other_layers() {
    for shape in SHAPES {
        let mut world = with_floor();
        let walls = [2.0, 4.0, 6.0].map(|x| (cuboid([0.2, 4.0, 9.0]), Vec3::X * x, Quat::IDENTITY));
        let walls = world.add(fixed(Shape::compound(walls).unwrap()));
        let [mut sensor, mut apart] = [PartSettings::default(); 2];
        (sensor.sensor, apart.layers) = (true, Some((2, 2)));
        world.edit(walls).set_parts(0..1, sensor).unwrap();
        world.edit(walls).set_parts(1..2, apart).unwrap();
        let mut hero = Hero::standing(world, shape, Vec3::ZERO);
        hero.walk(Vec3::X * 4.0);
        hero.run(2.0);
        assert_near(hero.at().x, 5.48, 0.01);
        let events = hero.world.take_events().filter(|event| event.a == walls);
        let events: Vec<_> = events.map(|event| (event.began, event.sensor, event.parts[0])).collect();
        assert_eq!(events, [(true, true, 0), (false, true, 0), (true, false, 2)]);
    }
}
