//! Kinematic bodies that carry a character or push it.

use super::kit::*;

fn on_deck(shape: CharacterShape, x: f64) -> (Hero, BodyId) {
    let mut world = World::new();
    let deck = world.add(BodyDef::kinematic(cuboid([4.0, 0.2, 4.0])).position([0.0, -0.1, 0.0]));
    (Hero::standing(world, shape, [x, 0.0, 0.0]), deck)
}

#[test]
fn a_character_keeps_its_place_on_a_lift() {
    for (shape, top) in
        SHAPES.iter().flat_map(|&shape| [(shape, Vec3::Y * 2.0), (shape, Vec3::new(2.0, 2.0, 0.0))])
    {
        let (mut hero, deck) = on_deck(shape, 0.5);
        let mut velocity = Vec3::ZERO;
        for goal in [top, -top].repeat(5) {
            hero.watch(3.0, |hero, _| {
                assert!(
                    hero.grounded()
                        && (hero.at() - hero.world.at(deck)).distance(DVec3::new(0.5, 0.1, 0.0)) < 2e-3,
                    "{hero:?}"
                );
                assert!(hero.get().velocity().abs_diff_eq(velocity, 1e-3));
                velocity = velocity.move_towards(goal, 3.0 * DT);
                hero.world.edit(deck).set_velocity(velocity).unwrap();
            });
        }
    }
}

#[test]
fn a_turntable_carries_a_character_along_the_true_arc() {
    for (shape, sent) in SHAPES.iter().flat_map(|&shape| [(shape, false), (shape, true)]) {
        let (mut hero, deck) = on_deck(shape, 1.5);
        hero.world.edit(deck).set_angular_velocity([0.0, 4.0, 0.0]).unwrap();
        hero.watch(20.0, |hero, _| {
            let turned = hero.world.get(deck).rotation();
            assert!(
                hero.grounded() && hero.at().as_vec3().distance(turned * Vec3::X * 1.5) < 5e-3,
                "{hero:?}"
            );
            sent.then(|| {
                hero.world.edit(deck).move_to([0.0, -0.1, 0.0], Quat::from_rotation_y(0.05) * turned).unwrap()
            });
        });
    }
}

#[test]
fn a_jump_on_a_moving_platform_is_the_same_as_on_a_still_one() {
    for (shape, velocity) in SHAPES.iter().flat_map(|&shape| {
        [[0.0, 6.0, 0.0], [0.0, -6.0, 0.0], [5.0, 1.0, -2.0]].map(|velocity| (shape, velocity))
    }) {
        let (mut hero, deck) = on_deck(shape, 0.0);
        hero.world.edit(deck).set_velocity(velocity).unwrap();
        hero.stay_grounded(0.5);
        hero.edit().jump(4.0).unwrap();
        let mut highest = 0f64;
        hero.watch(1.0, |hero, _| {
            let relative = hero.at() - hero.world.at(deck) - DVec3::Y * 0.1;
            assert!(
                relative.y > -1e-3 && relative.with_y(0.0).length() < 0.01,
                "{hero:?} on {velocity:?}: {relative}"
            );
            highest = highest.max(relative.y);
        });
        assert_near(highest, 16.0 / (2.0 * G), 2e-3);
        hero.stay_grounded(0.5);
    }
}

#[test]
fn a_character_is_carried_only_by_what_it_stands_on() {
    for shape in SHAPES {
        let mut world = with_floor();
        world.add(
            BodyDef::kinematic(cuboid([40.0, 3.0, 1.0])).position([0.0, 1.5, 0.92]).velocity([3.0, 0.0, 0.0]),
        );
        let mut hero = Hero::standing(world, shape, DVec3::ZERO);
        hero.walk([0.0, 0.0, 2.0]);
        hero.stay_grounded(2.0);
        assert!(hero.at().length() < 2e-3, "{hero:?}");

        let (mut hero, deck) = on_deck(shape, 0.0);
        hero.world.add(block([1.0, 0.05, -5.0], [2.0, 3.0, 5.0]));
        hero.world.edit(deck).set_velocity([1.0, 0.0, 0.0]).unwrap();
        hero.stay_grounded(2.0);
        assert_near(hero.at().x, 0.58, 1e-3);
        hero.world.remove_body(deck).unwrap();
        hero.run(1.0);
        assert_near(hero.at().y, -0.5 * G, 0.01);
    }
}

#[test]
fn a_moving_wall_pushes_a_character_but_never_through_a_still_one() {
    for (shape, speed, thickness) in
        SHAPES.iter().flat_map(|&shape| [(shape, 1.0, 1.0), (shape, 60.0, 0.02f32)])
    {
        let mut hero = Hero::standing(with_floor(), shape, DVec3::ZERO);
        let wall = BodyDef::kinematic(cuboid([thickness, 4.0, 8.0])).position([
            -1.4 - 0.5 * f64::from(thickness),
            2.0,
            0.0,
        ]);
        hero.world.add(wall.velocity([speed, 0.0, 0.0]));
        hero.set(|settings| settings.recovery_speed = 0.1);
        hero.stay_grounded(3.0 / speed);
        assert_near(hero.at().x, 2.02, 2e-3);
        hero.world.add(extruded(&[[3.0, 0.0], [3.0, 4.0]]));
        hero.watch(4.0, |hero, _| assert!(hero.at().x < 2.6 && hero.at().y > -1e-3, "{hero:?}"));
    }
}

#[test]
fn a_turning_paddle_sweeps_a_character_along() {
    for shape in SHAPES {
        let mut hero = Hero::standing(with_floor(), shape, [2.0, 0.0, -1.0]);
        let paddle = hero.world.add(
            BodyDef::kinematic(cuboid([12.0, 2.0, 0.1]))
                .position([0.0, 1.0, 0.0])
                .angular_velocity([0.0, 2.0, 0.0]),
        );
        hero.watch(2.0, |hero, _| {
            assert!(
                (hero.world.get(paddle).rotation().conjugate() * hero.at().as_vec3()).z < -0.43,
                "{hero:?}"
            )
        });
    }
}

#[test]
fn what_rides_along_does_not_knock_a_character_off_its_place() {
    for (shape, velocity) in
        SHAPES.iter().flat_map(|&shape| [(shape, Vec3::Y * 3.0), (shape, Vec3::X * 20.0)])
    {
        let (mut hero, deck) = on_deck(shape, 0.0);
        hero.world.add_character(shape, [0.9, 0.0, 0.0]).unwrap();
        if velocity.y > 0.0 {
            hero.world.add(dynamic(cuboid([0.5, 0.1, 0.5]), 2.0).position(Vec3::Y * (shape.height() + 0.05)));
        }
        hero.watch(6.0, |hero, _| {
            assert!(
                hero.grounded() && (hero.at() - hero.world.at(deck)).distance(DVec3::Y * 0.1) < 0.03,
                "{hero:?}"
            );
            let faster = hero.world.get(deck).velocity().move_towards(velocity, 4.0 * DT);
            hero.world.edit(deck).set_velocity(faster).unwrap();
        });
    }
}

#[test]
fn a_jump_against_the_front_of_a_moving_cabin_lands_where_it_began() {
    for shape in SHAPES {
        let (mut hero, deck) = on_deck(shape, 0.0);
        let front = hero.world.add(BodyDef::kinematic(cuboid([0.2, 9.0, 4.0])).position([0.52, 4.5, 0.0]));
        [deck, front]
            .into_iter()
            .for_each(|body| hero.world.edit(body).set_velocity([10.0, 0.0, 0.0]).unwrap());
        hero.walk([2.0, 0.0, 0.0]);
        hero.run(0.2);
        hero.edit().jump(4.0).unwrap();
        hero.watch(1.0, |hero, _| assert_near(hero.at().x, hero.world.at(deck).x, 0.01));
    }
}
