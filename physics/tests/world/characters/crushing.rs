//! Kinematic bodies that crush a character against something static.

use super::kit::*;

/// Every shape, with a step rate, the thickness of the crusher, its speed, and the share of the character that it passes.
fn cases() -> impl Iterator<Item = (CharacterShape, f32, f32, f32, f32)> {
    let strokes = [(60.0, 0.05, 1.0), (30.0, 3.0, 2.0), (144.0, 0.3, 6.0), (30.0, 0.05, 12.0)];
    let shapes = SHAPES.into_iter().chain(shapes(0.15, 0.6));
    shapes.flat_map(move |shape| {
        strokes.into_iter().flat_map(move |(rate, thickness, speed)| {
            [0.3, 0.6, 0.9].map(|share| (shape, rate, thickness, speed, share))
        })
    })
}

/// Moves a body by `travel` at about `speed`, holds it there, and takes it back. `check` follows each step.
fn stroke(hero: &mut Hero, body: BodyId, travel: Vec3, speed: f32, check: impl Fn(&Hero)) {
    let time = (travel.length() / speed / hero.dt).ceil() * hero.dt;
    for (velocity, time) in
        [(travel / time, time), (Vec3::ZERO, 0.3), (-travel / time, time), (Vec3::ZERO, 0.5)]
    {
        hero.world.edit(body).set_velocity(velocity).unwrap();
        hero.watch(time, |hero, _| check(hero));
    }
}

#[test]
fn a_press_leaves_a_character_where_it_stands() {
    for (shape, rate, thickness, speed, share) in cases() {
        let mut world = terrain(20, |_, _| 0.0);
        let at = Vec3::Y * (shape.height() + 0.5 + 0.5 * thickness);
        let press = world.add(BodyDef::kinematic(cuboid([3.0, thickness, 3.0])).position(at));
        let mut hero = Hero { dt: rate.recip(), ..Hero::standing(world, shape, [0.2, 0.0, 0.1]) };
        stroke(&mut hero, press, Vec3::NEG_Y * (0.5 + share * shape.height()), speed, |hero| {
            assert!(
                hero.at().distance(DVec3::new(0.2, 0.0, 0.1)) < 2e-3,
                "{hero:?} under {thickness}, {share}"
            )
        });
        assert!(hero.grounded(), "{hero:?}");
    }
}

#[test]
fn a_lift_that_crushes_a_character_against_a_ceiling_takes_it_down_again() {
    for (shape, rate, thickness, speed, share) in cases() {
        let mut world = World::new();
        world.add(fixed(flat_mesh(20)).position(Vec3::Y * (shape.height() + 0.5)));
        let lift = world
            .add(BodyDef::kinematic(cuboid([3.0, thickness, 3.0])).position(Vec3::NEG_Y * 0.5 * thickness));
        let mut hero = Hero { dt: rate.recip(), ..Hero::standing(world, shape, [0.2, 0.0, 0.1]) };
        stroke(&mut hero, lift, Vec3::Y * (0.5 + share * shape.height()), speed, |hero| {
            assert!((-2e-3..0.5).contains(&hero.at().y), "{hero:?} on {thickness}, {share}")
        });
        assert!(hero.grounded() && hero.at().distance(DVec3::new(0.2, 0.0, 0.1)) < 2e-3, "{hero:?}");
    }
}

#[test]
fn a_ram_leaves_a_character_between_itself_and_the_wall() {
    for (shape, rate, thickness, speed, share) in cases() {
        let radius = shape.radius();
        let mut world = terrain(20, |_, _| 0.0);
        world.add(extruded(&[[radius + 0.52, 0.0], [radius + 0.52, 4.0]]));
        let at = Vec3::new(-radius - 0.1 - 0.5 * thickness, 2.0, 0.0);
        let ram = world.add(BodyDef::kinematic(cuboid([thickness, 4.0, 3.0])).position(at));
        let mut hero = Hero { dt: rate.recip(), ..Hero::standing(world, shape, DVec3::ZERO) };
        stroke(&mut hero, ram, Vec3::X * (0.6 + share * 2.0 * radius), speed, |hero| {
            assert!(
                hero.at().x < 0.502 && hero.at().with_x(0.0).length() < 2e-3,
                "{hero:?} at {thickness}, {share}"
            )
        });
        assert_near(hero.at().x, 0.5, 2e-3);
    }
}

#[test]
fn a_crushed_character_can_walk_out_from_under_a_press() {
    for shape in SHAPES {
        let mut world = with_floor();
        let press = world.add(BodyDef::kinematic(cube(3.0)).position(Vec3::Y * (shape.height() + 2.0)));
        let mut hero = Hero::standing(world, shape, DVec3::ZERO);
        hero.world.edit(press).set_velocity(Vec3::NEG_Y * (0.5 + 0.7 * shape.height())).unwrap();
        hero.run(1.0);
        hero.world.edit(press).set_velocity(Vec3::ZERO).unwrap();
        hero.walk([3.0, 0.0, 0.0]);
        hero.stay_grounded(1.0);
        assert!(hero.at().distance(DVec3::X * 3.0) < 0.05, "{hero:?}");
    }
}
