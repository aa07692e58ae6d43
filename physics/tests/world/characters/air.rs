//! Jumps, impulses, forces and one-way floors.

use super::kit::*;

fn apex(hero: &mut Hero, seconds: f32) -> f64 {
    let mut highest = f64::MIN;
    hero.watch(seconds, |hero, _| highest = highest.max(hero.at().y));
    highest
}

#[test]
fn a_jump_is_as_high_at_any_rate_and_does_nothing_in_the_air() {
    for (shape, rate) in SHAPES.iter().flat_map(|&shape| [30.0, 144.0f32].map(|rate| (shape, rate))) {
        let mut hero = Hero { dt: rate.recip(), ..Hero::standing(with_floor(), shape, DVec3::ZERO) };
        hero.edit().jump(5.0).unwrap();
        assert!(!hero.grounded() && hero.get().velocity().y == 5.0);
        hero.run(0.2);
        hero.edit().jump(50.0).unwrap();
        assert_near(apex(&mut hero, 1.0), 25.0 / (2.0 * G), 2e-3);
        assert!(hero.grounded() && hero.get().velocity() == Vec3::ZERO, "{hero:?}");
    }
}

#[test]
fn a_ceiling_ends_a_jump_and_a_wall_or_a_slope_does_not() {
    for shape in SHAPES {
        let mut world = with_floor();
        world.add(block([-9.0, shape.height() + 0.3, -9.0], [9.0, 5.0, 9.0]));
        let mut hero = Hero::standing(world, shape, DVec3::ZERO);
        hero.edit().jump(8.0).unwrap();
        assert!(apex(&mut hero, 0.35) < 0.281 && hero.grounded(), "{hero:?}");

        for obstacle in [block([0.42, 0.0, -9.0], [2.0, 9.0, 9.0]), extruded(&[[0.4, 0.0], [20.0, 6.0]])] {
            let mut world = with_floor();
            world.add(obstacle);
            let mut hero = Hero::standing(world, shape, DVec3::ZERO);
            hero.walk([3.0, 0.0, 1.0]);
            hero.edit().jump(6.0).unwrap();
            assert_near(apex(&mut hero, 0.7), 36.0 / (2.0 * G), 2e-3);
        }
    }
}

#[test]
fn a_character_at_top_speed_stops_at_a_thin_wall() {
    for shape in SHAPES {
        let mut world = terrain(40, |_, _| 0.0);
        world.add(extruded(&[[10.0, 0.0], [10.0, 50.0]]));
        let mut hero = Hero::new(world, shape, [-15.0, 30.0, 0.0]);
        hero.edit().set_velocity([350.0, -350.0, 0.0]).unwrap();
        hero.run(0.5);
        assert!(hero.at().distance(DVec3::new(9.58, 0.0, 0.0)) < 2e-3 && hero.grounded(), "{hero:?}");
    }
}

#[test]
fn a_character_can_jump_out_of_a_pit_with_steep_sides() {
    for shape in SHAPES {
        let mut world = World::new();
        world.add(extruded(&[[-2.0, 4.0], [0.0, 0.0], [3.0, 4.0]]));
        let mut hero = Hero::new(world, shape, [1.0, 3.0, 0.0]);
        hero.run(2.0);
        hero.stay_grounded(1.0);
        hero.walk([0.0, 0.0, 2.0]);
        hero.stay_grounded(1.0);
        assert_near(hero.at().z, 2.0, 0.02);
        let bottom = hero.at().y;
        hero.edit().jump(5.0).unwrap();
        assert_near(apex(&mut hero, 0.6) - bottom, 25.0 / (2.0 * G), 0.01);
    }
}

#[test]
fn impulses_and_forces_act_freely_in_the_air_and_die_away_on_the_ground() {
    let blow = |hero: &mut Hero| {
        hero.set(|settings| {
            (settings.wind, settings.wind_resistance, settings.force) =
                (Vec3::Z * 280.0, 0.75, Vec3::Z * 70.0)
        });
        hero.edit().apply_impulse([350.0, 0.0, 0.0]).unwrap();
        assert_eq!(hero.get().velocity().x, 0.0);
        hero.run(2.0);
    };
    let mut hero = Hero::new(World::new(), SHAPES[0], DVec3::ZERO);
    hero.set(|settings| settings.gravity_scale = 0.5);
    blow(&mut hero);
    assert!(hero.at().as_vec3().abs_diff_eq(Vec3::new(10.0, -G, 4.0), 1e-3), "{hero:?}");
    assert!(hero.get().velocity().abs_diff_eq(Vec3::new(5.0, -G, 4.0), 1e-3));

    for dt in [1.0 / 30.0, 1.0 / 240.0] {
        let mut hero = Hero { dt, ..Hero::standing(with_floor(), SHAPES[0], DVec3::ZERO) };
        blow(&mut hero);
        assert!(hero.at().as_vec3().abs_diff_eq(Vec3::new(0.5, 0.0, 0.38), 1e-3), "{hero:?}");
        hero.set(|settings| settings.force = Vec3::Y * 70.0 * (G + 1.0));
        hero.run(1.0);
        assert_near(hero.at().y, 0.5, 1e-3);
    }
}

#[test]
fn setting_the_velocity_that_was_read_changes_nothing() {
    let [plain, meddled] = [false, true].map(|meddles| {
        let mut world = terrain(30, |x, _| 0.3 * x);
        world.add(block([-9.0, -9.0, 1.0], [9.0, 9.0, 2.0]));
        let mut hero = Hero::standing(world, SHAPES[0], [0.0, 0.2, 0.0]);
        hero.walk([2.0, 0.0, 2.0]);
        for _ in 0..2 {
            hero.watch(1.5, |hero, _| {
                let velocity = hero.get().velocity();
                meddles.then(|| hero.edit().set_velocity(velocity).unwrap());
            });
            assert!(
                hero.get().velocity().abs_diff_eq(Vec3::new(2.0, 0.6, 0.0), 0.01),
                "{}",
                hero.get().velocity()
            );
            hero.edit().jump(4.0).unwrap();
        }
        hero.world.checksum()
    });
    assert_eq!(plain, meddled);

    let mut hero = Hero::standing(with_floor(), SHAPES[0], DVec3::ZERO);
    hero.walk([1.0, 0.0, 0.0]);
    hero.edit().set_velocity([3.0, G, 0.0]).unwrap();
    hero.run(1.0);
    assert!(hero.at().as_vec3().abs_diff_eq(Vec3::new(3.0, 0.5 * G, 0.0), 1e-3), "{hero:?}");
}

#[test]
fn a_weightless_character_climbs_and_flies_level() {
    let mut world = with_floor();
    world.add(block([-1.0, 0.0, -1.0], [1.0, 0.3, 1.0]));
    let mut hero = Hero::standing(world, SHAPES[1], [0.0, 0.3, 0.0]);
    hero.set(|settings| settings.gravity_scale = 0.0);
    for (velocity, height) in
        [([3.0, 0.0, 0.0], 0.3), ([0.0, 2.0, 0.0], 2.3), ([0.0; 3], 2.3), ([0.0, -3.0, 0.0], 0.0)]
    {
        hero.walk(velocity);
        hero.run(1.0);
        assert_near(hero.at().y, height, 1e-3);
        assert_eq!(hero.grounded(), height == 0.0);
    }
}

#[test]
fn without_back_faces_a_character_jumps_up_through_a_floor_and_lands_on_it() {
    for (shape, back_faces, speed) in
        SHAPES.iter().flat_map(|&shape| [(shape, true, 8.0), (shape, false, 8.0), (shape, false, 5.0)])
    {
        let mut world = with_floor();
        world.add(fixed(flat_mesh(6)).position([0.0, 2.5, 0.0]));
        let mut hero = Hero::standing(world, shape, DVec3::ZERO);
        hero.set(|settings| settings.back_faces = back_faces);
        hero.edit().jump(speed).unwrap();
        hero.watch(2.5, |hero, moved| assert!(moved.length() <= 8.0 * DT, "{hero:?}"));
        assert_near(hero.at().y, if !back_faces && speed > 7.0 { 2.5 } else { 0.0 }, 1e-3);
    }
}
