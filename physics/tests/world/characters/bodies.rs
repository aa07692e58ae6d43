//! Crates, bullets, sensors and other characters.

use super::kit::*;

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
