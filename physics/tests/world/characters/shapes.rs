//! Changing shape, and bad input.

use super::kit::*;

fn changes() -> impl Iterator<Item = (CharacterShape, CharacterShape)> {
    SHAPES.into_iter().flat_map(|from| SHAPES.map(|to| (from, to))).filter(|(from, to)| from != to)
}

#[test]
fn a_change_of_shape_on_the_ground_moves_nothing() {
    for (from, to) in changes() {
        let mut hero = Hero::standing(terrain(20, |_, _| 0.0), from, DVec3::ZERO);
        hero.walk([3.0, 0.0, 0.0]);
        hero.run(0.5);
        assert!(hero.get().shape_fits(to).unwrap());
        hero.edit().set_shape(to).unwrap();
        assert!(hero.grounded() && hero.get().velocity().abs_diff_eq(Vec3::X * 3.0, 1e-4));
        hero.watch(0.5, |hero, moved| {
            assert!(hero.grounded() && moved.abs_diff_eq(Vec3::X * 3.0 * DT, 1e-4), "{hero:?}: {moved}")
        });
    }
}

#[test]
fn a_change_of_shape_in_the_air_leaves_the_flight_as_it_was() {
    for (from, to) in changes() {
        let [kept, changed] = [from, to].map(|shape| {
            let mut hero = Hero::standing(with_floor(), from, DVec3::ZERO);
            hero.set(|settings| {
                (settings.wind, settings.force) = (Vec3::X * 90.0, Vec3::new(0.0, 50.0, 20.0))
            });
            hero.edit().jump(7.0).unwrap();
            hero.run(0.3);
            hero.edit().apply_impulse([20.0, 70.0, -90.0]).unwrap();
            hero.edit().set_shape(shape).unwrap();
            hero.run(1.0);
            (hero.at(), hero.get().velocity())
        });
        assert!(kept.0.distance(changed.0) < 1e-6 && kept.1 == changed.1 && kept.0.y > 1.0);
    }
}

#[test]
fn a_character_that_grows_with_no_room_stays_in_and_walks_on_until_it_can_stand() {
    for (ceiling, low) in [(1.3, 1.2), (0.55, 0.5)] {
        for (from, to) in shapes(0.2, low).into_iter().flat_map(|from| SHAPES.map(|to| (from, to))) {
            let mut world = terrain(20, |_, _| 0.0);
            world.add(fixed(flat_mesh(6)).position([0.0, f64::from(ceiling), 0.0]));
            let mut hero = Hero::standing(world, from, DVec3::ZERO);
            assert_eq!(hero.get().shape_fits(to).unwrap(), to.height() < ceiling);
            hero.edit().set_shape(to).unwrap();
            hero.walk([2.0, 0.0, 0.0]);
            hero.watch(3.0, |hero, _| {
                assert!(hero.grounded() && hero.at().y.abs() < 1e-3, "{hero:?} from {from:?}")
            });
            assert!(hero.at().x > 5.9, "{hero:?} from {from:?}");
            hero.walk([-2.0, 0.0, 0.0]);
            hero.run(3.0);
            assert_eq!(hero.at().x > 3.0, to.height() > ceiling, "{hero:?} from {from:?}");
        }
    }
}

#[test]
fn a_box_that_appears_or_turns_at_a_wall_is_eased_away_from_it() {
    for turns in [false, true] {
        let mut world = terrain(20, |_, _| 0.0);
        world.add(extruded(&[[0.42, 0.0], [0.42, 4.0]]));
        let mut hero = Hero::standing(world, SHAPES[if turns { 3 } else { 0 }], DVec3::ZERO);
        hero.edit().set_heading(45f32.to_radians()).unwrap();
        assert!(!hero.get().shape_fits(SHAPES[3]).unwrap());
        hero.edit().set_shape(SHAPES[3]).unwrap();
        hero.stay_grounded(0.2);
        assert!(hero.at().distance(DVec3::NEG_X * 0.1657) < 2e-3, "{hero:?}");
    }
}

#[test]
fn a_box_that_turns_while_a_taller_shape_waits_for_room_stays_under_its_ceiling() {
    for taller in [SHAPES[0], SHAPES[1]] {
        let mut world = terrain(20, |_, _| 0.0);
        world.add(fixed(flat_mesh(20)).position([0.0, 0.7, 0.0]));
        world.add(extruded(&[[0.42, 0.0], [0.42, 4.0]]));
        let mut hero = Hero::standing(world, shapes(0.4, 0.6)[3], DVec3::ZERO);
        hero.edit().set_shape(taller).unwrap();
        hero.stay_grounded(0.1);
        hero.edit().set_heading(45f32.to_radians()).unwrap();
        hero.watch(1.0, |hero, _| assert!(hero.at().y.abs() < 1e-3 && hero.at().x < 1e-3, "{hero:?}"));
    }
}

#[test]
fn a_flat_foot_has_room_on_a_slope() {
    let mut hero = Hero::standing(terrain(10, |x, _| 0.6 * x), SHAPES[0], [0.0, 0.5, 0.0]);
    assert!(hero.get().shape_fits(SHAPES[3]).unwrap());
    hero.edit().set_shape(SHAPES[3]).unwrap();
    hero.stay_grounded(0.2);
    assert!(hero.at().distance(DVec3::Y * 0.243) < 2e-3, "{hero:?}");
}

#[test]
fn bad_input_is_refused_by_name_and_changes_nothing() {
    let mut world = World::new();
    let ground = world.add(floor());
    let mut hero = Hero::standing(world, SHAPES[0], DVec3::ZERO);
    let before = hero.world.checksum();
    let settings = |change: fn(&mut CharacterSettings)| {
        let mut settings = CharacterSettings::default();
        change(&mut settings);
        settings
    };
    let refusals = [
        (hero.world.add_character(CharacterShape::Sphere { radius: 0.0 }, DVec3::ZERO).map(drop), "radius"),
        (hero.world.add_character(SHAPES[0], DVec3::NAN).map(drop), "position"),
        (hero.world.character(ground).map(drop), "not a character"),
        (hero.world.body_mut(hero.id).map(drop), "is a character"),
        (hero.edit().walk(Vec3::NAN), "speed"),
        (hero.edit().jump(f32::INFINITY), "speed"),
        (hero.edit().set_velocity(Vec3::splat(1e30)), "speed"),
        (hero.edit().apply_impulse(Vec3::INFINITY), "impulse"),
        (hero.edit().set_position(DVec3::splat(1e30)), "position"),
        (hero.edit().set_heading(f32::NAN), "heading"),
        (hero.edit().set_shape(CharacterShape::Cuboid { radius: 0.4, height: -1.0 }), "height"),
        (hero.edit().set_settings(settings(|settings| settings.mass = 0.0)), "mass"),
        (hero.edit().set_settings(settings(|settings| settings.max_slope = 2.0)), "slope"),
        (hero.edit().set_settings(settings(|settings| settings.padding = f32::NAN)), "padding"),
    ];
    for (result, word) in refusals {
        assert!(
            result.as_ref().is_err_and(|error| error.to_string().contains(word)),
            "{result:?} lacks {word}"
        );
    }
    hero.run(0.1);
    assert_eq!(hero.world.checksum(), before);
}
