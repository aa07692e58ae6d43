//! Platforms, crates, bullets, sensors and other characters.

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

fn with_crate(shape: CharacterShape, def: BodyDef) -> (Hero, BodyId) {
    let mut hero = Hero::standing(with_floor(), shape, DVec3::ZERO);
    let body = hero.world.add(def);
    (hero, body)
}

#[test]
fn a_heavy_crate_drives_a_character_back_with_their_momentum() {
    for shape in SHAPES {
        let (mut hero, body) = with_crate(
            shape,
            dynamic(cube(1.0), 200.0).friction(0.0).position([3.0, 0.5, 0.0]).velocity([-3.0, 0.0, 0.0]),
        );
        hero.walk([4.0, 0.0, 0.0]);
        let mut fastest_back = 0f32;
        hero.watch(3.0, |hero, moved| {
            assert!(
                hero.world.at(body).x - hero.at().x > 0.87 && hero.grounded(),
                "{hero:?} and {}",
                hero.world.at(body)
            );
            fastest_back = fastest_back.max(-moved.x / DT);
        });
        assert_near(fastest_back, (600.0 - 280.0) / 270.0, 0.3);
        assert!(hero.world.get(body).velocity().x > 1.0);
    }
}

#[test]
fn a_character_pushes_with_no_more_than_its_strength() {
    for (shape, mass) in SHAPES.iter().flat_map(|&shape| [0.5, 50.0, 120.0f32].map(|mass| (shape, mass))) {
        let (mut hero, body) = with_crate(shape, dynamic(cube(1.0), mass).position([0.92, 0.5, 0.0]));
        hero.world.run(1.0);
        hero.walk([2.0, 0.0, 0.0]);
        hero.watch(0.3, |hero, _| assert!(hero.world.get(body).velocity().x < 2.01));
        let speed = (0.3 * (500.0 / mass - 0.5 * G)).clamp(0.0, 1.95);
        assert!(
            (hero.world.get(body).velocity().x - speed).abs() < 0.1,
            "{hero:?}, {mass} kg: {}",
            hero.world.get(body).velocity()
        );
        hero.world.add(block([3.5, 0.0, -5.0], [3.6, 3.0, 5.0]));
        hero.watch(3.0, |hero, moved| {
            assert!(
                moved.x > -1e-3 && hero.grounded() && hero.world.at(body).x < 3.02,
                "{hero:?}, {mass} kg: {moved}"
            )
        });
        assert_near(hero.at().x, if mass < 100.0 { 2.08 } else { 0.0 }, 0.02);
    }
}

#[test]
fn a_ball_is_kicked_along_and_bounces_off_one_that_stands() {
    for shape in SHAPES {
        let (mut hero, ball) =
            with_crate(shape, dynamic(sphere(0.15), 0.4).position([1.5, 0.15, 0.0]).restitution(0.8));
        hero.walk([3.0, 0.0, 0.0]);
        hero.watch(1.5, |hero, _| {
            assert!(hero.at().y < 0.01 && hero.world.get(ball).velocity().length() < 7.0, "{hero:?}")
        });
        assert!(hero.world.at(ball).x > 4.5 && hero.at().x > 4.0, "{hero:?} and {}", hero.world.at(ball));

        let (mut hero, ball) = with_crate(
            shape,
            dynamic(sphere(0.1), 0.4)
                .position([2.0, 0.4, 0.0])
                .velocity([-10.0, 0.0, 0.0])
                .gravity_scale(0.0)
                .restitution(1.0),
        );
        hero.run(0.5);
        assert!(
            hero.at().length() < 1e-3 && hero.world.get(ball).velocity().x > 9.0,
            "{hero:?} and {}",
            hero.world.get(ball).velocity()
        );
    }
}

#[test]
fn a_character_weighs_on_what_it_stands_on_and_lets_it_sleep() {
    for (shape, mass) in SHAPES.iter().flat_map(|&shape| [(shape, 100.0), (shape, 3.0)]) {
        let mut world = with_floor();
        let scales = world.add(dynamic(cuboid([2.0, 0.3, 2.0]), mass).position([0.0, 0.15, 0.0]));
        let mut hero = Hero::standing(world, shape, [0.3, 0.4, 0.0]);
        hero.stay_grounded(2.0);
        let on_floor =
            hero.world.get(scales).contacts().find(|touch| touch.a != hero.id && touch.b != hero.id).unwrap();
        assert_near(on_floor.impulse / DT, (70.0 + mass) * G, 10.0);
        assert!(hero.world.get(scales).is_sleeping() && hero.get().ground().unwrap().body == scales);
    }
}

#[test]
fn a_seesaw_tips_under_a_character_no_faster_than_it_can_fall() {
    for (shape, mass) in SHAPES.iter().flat_map(|&shape| [(shape, 100.0), (shape, 4.0)]) {
        let mut world = with_floor();
        let plank = world.add(dynamic(cuboid([6.0, 0.1, 1.5]), mass).position([0.0, 0.8, 0.0]));
        let hinge = world.join(JointDef::hinge(None, plank, [0.0, 0.8, 0.0], Vec3::NEG_Z));
        let mut hero = Hero::new(world, shape, [2.0, 0.85, 0.0]);
        hero.watch(2.0, |hero, moved| assert!(hero.grounded() && moved.y > -5.5 * DT, "{hero:?}: {moved}"));
        assert_near(hero.world.position(hinge), 0.253, 0.01);
        hero.walk([-2.0, 0.0, 0.0]);
        hero.stay_grounded(2.0);
        assert!(hero.world.position(hinge) < -0.1, "{hero:?}");
    }
}

#[test]
fn characters_block_each_other_and_part_when_they_share_a_spot() {
    for (a, b) in SHAPES.iter().flat_map(|&a| SHAPES.map(|b| (a, b))) {
        for start in [3.0, 0.0] {
            let mut hero = Hero::new(with_floor(), a, DVec3::ZERO);
            let other = hero.world.add_character(b, [start, 0.0, 0.0]).unwrap();
            let apart = |hero: &Hero| hero.world.at(other).distance(hero.at());
            if start > 0.0 {
                hero.walk([6.0, 0.0, 0.0]);
                hero.world.character_mut(other).unwrap().walk([-6.0, 0.0, 0.0]).unwrap();
            }
            hero.watch(1.0, |hero, _| assert!(start == 0.0 || apart(hero) > 0.8, "{hero:?} and {b:?}"));
            assert!(
                (0.8..0.9).contains(&apart(&hero)) && hero.at().y < 1e-3,
                "{hero:?} and {b:?}: {}",
                apart(&hero)
            );
        }
    }
}

#[test]
fn rays_bullets_sensors_and_events_all_meet_a_character() {
    for shape in SHAPES {
        let mut world = World::new();
        let (ground, wall) = (world.add(floor()), world.add(block([5.0, 0.0, -5.0], [6.0, 4.0, 5.0])));
        let sensor = world.add(fixed(cube(1.0)).sensor(true).position([2.0, 0.5, 0.0]));
        let mut hero = Hero::new(world, shape, [0.0, 1.0, 0.0]);
        let hit = hero.world.ray_cast([0.0, 9.0, 0.0], [0.0, -20.0, 0.0], |_| true).unwrap().unwrap();
        assert_eq!(hit.body, hero.id);
        assert_near(hit.point.y, 1.0 + shape.height(), 1e-4);
        hero.run(1.0);
        hero.walk([4.0, 0.0, 0.0]);
        hero.run(2.0);
        let bullet = hero.world.add(
            dynamic(sphere(0.01), 0.01)
                .position([4.58, 0.4, 9.0])
                .velocity([0.0, 0.0, -400.0])
                .restitution(0.5)
                .gravity_scale(0.0),
        );
        hero.run(0.2);
        assert!(hero.world.get(bullet).velocity().z > 100.0 && hero.get().body().contacts().count() == 2);
        hero.world.remove_body(hero.id).unwrap();

        let id = hero.id;
        let events: Vec<_> =
            hero.world.take_events().filter(|event| event.a == id || event.b == id).collect();
        let story: Vec<_> =
            events.iter().map(|event| (if event.a == id { event.b } else { event.a }, event.began)).collect();
        let begun =
            [(ground, true), (sensor, true), (sensor, false), (wall, true), (bullet, true), (bullet, false)];
        assert_eq!(story, [&begun[..], &[(ground, false), (wall, false)]].concat());
        assert!(events[0].normal.y > 0.999 && (events[0].speed - 4.4).abs() < 0.2, "{:?}", events[0]);
    }
}

#[test]
fn layers_and_ignored_pairs_let_a_character_through() {
    for by_layers in [false, true] {
        let mut hero = Hero::standing(with_floor(), SHAPES[0], DVec3::ZERO);
        let wall = hero.world.add(block([1.0, 0.0, -5.0], [2.0, 4.0, 5.0]).layers(2, u32::MAX));
        match by_layers {
            true => hero.edit().set_layers(1, 1),
            false => hero.world.set_ignored(hero.id, wall, true).unwrap(),
        }
        hero.walk([4.0, 0.0, 0.0]);
        hero.stay_grounded(1.0);
        assert_near(hero.at().x, 4.0, 1e-3);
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

#[test]
fn a_character_cannot_drive_its_cart_by_leaning_on_it() {
    for welded in [false, true] {
        let mut world = with_floor();
        let cart = world.add(dynamic(cuboid([4.0, 0.2, 2.0]), 100.0).friction(0.0).position([0.0, 0.1, 0.0]));
        let rail = world.add(dynamic(cuboid([0.2, 1.0, 2.0]), 20.0).position([1.0, 0.7, 0.0]));
        let joint = if welded { JointDef::weld(cart, rail) } else { JointDef::slider(cart, rail, Vec3::Y) };
        let joint = world.join(joint);
        _ = world.tune(joint).set_limits(0.0, 0.1);
        let mut hero = Hero::standing(world, SHAPES[0], [0.0, 0.2, 0.0]);
        hero.walk([2.0, 0.0, 0.0]);
        hero.stay_grounded(3.0);
        assert!(hero.world.get(cart).velocity().length() < 0.05, "{}", hero.world.get(cart).velocity());
    }
}

#[test]
fn a_character_stands_calmly_on_a_small_crate() {
    for (shape, mass) in SHAPES.iter().flat_map(|&shape| [(shape, 15.0), (shape, 40.0)]) {
        let mut world = with_floor();
        let body = world.add(dynamic(cube(0.5), mass).position([0.0, 0.25, 0.0]));
        let mut hero = Hero::standing(world, shape, [0.1, 0.6, 0.05]);
        hero.stay_grounded(2.0);
        assert!(hero.world.get(body).is_sleeping(), "{hero:?}");
        hero.set(|settings| settings.mass = 72.0);
        assert!(!hero.world.get(body).is_sleeping());
    }
}
