//! A character's weight on bodies that are far lighter.

use crate::kit::*;

fn add_character(world: &mut World, feet: Vec3) -> BodyId {
    world.add_character(CharacterShape::Capsule { radius: 0.4, height: 1.8 }, feet).unwrap()
}

#[test]
fn a_taut_bridge_rests_under_a_character() {
    for (mass, x) in [(1.0, 5.0), (2.0, 4.25), (4.0, 3.0)] {
        let mut world = World::new();
        let corner = |i: u8| Vec3::X * 0.5 * f32::from(i);
        let mut last = None;
        for i in 0..20 {
            let at = corner(i).midpoint(corner(i + 1));
            let plank = world.add(BodyDef::dynamic(cuboid([0.45, 0.05, 1.5]), mass).position(at));
            world.join(JointDef::hinge(last.replace(plank), plank, corner(i), Vec3::Z));
        }
        world.join(JointDef::hinge(None, last.unwrap(), corner(20), Vec3::Z));
        let character = add_character(&mut world, Vec3::new(x, 0.1, 0.0));
        world.watch(10.0, |world| {
            assert!(world.at(character).y > -0.25, "{mass} kg: {}", world.at(character))
        });
        assert_eq!(world.stats().awake_bodies, 0, "{mass} kg");
    }
}

#[test]
fn a_slack_bridge_rests_under_a_flat_foot_that_spans_its_planks() {
    for shape in &super::kit::SHAPES[1..] {
        for (mass, sag) in [(1.0, 0.3), (1.0, 1.0), (4.0, 1.0)] {
            let mut world = World::new();
            let corner =
                |i: u8| Vec3::new(0.5 * f32::from(i), sag * ((0.1 * f32::from(i) - 1.0).powi(2) - 1.0), 0.0);
            let mut last = None;
            for i in 0..20 {
                let tilt = Quat::from_rotation_z((corner(i + 1) - corner(i)).truncate().to_angle());
                let def = BodyDef::dynamic(cuboid([0.45, 0.05, 1.5]), mass).rotation(tilt);
                let plank = world.add(def.position(corner(i).midpoint(corner(i + 1))));
                world.join(JointDef::hinge(last.replace(plank), plank, corner(i), Vec3::Z));
            }
            world.join(JointDef::hinge(None, last.unwrap(), corner(20), Vec3::Z));
            let character = world.add_character(*shape, corner(10) + Vec3::Y * 0.15).unwrap();
            world.run(60.0);
            assert!(world.character(character).unwrap().is_grounded(), "{shape:?}, {mass} kg, {sag} m");
            assert_eq!(world.stats().awake_bodies, 0, "{shape:?}, {mass} kg, {sag} m");
        }
    }
}

#[test]
fn loose_bricks_sleep_under_a_character() {
    let mut world = with_floor();
    for side in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
        world.add(fixed(cube(8.0)).position(side * 4.9));
    }
    let mut random = fastrand::Rng::with_seed(1);
    for i in 0..200u8 {
        let at = Vec3::from([i % 5, i / 25, i / 5 % 5].map(f32::from)) * 0.35 + Vec3::new(-0.7, 0.2, -0.7);
        let rotation = Quat::from_scaled_axis(Vec3::from([(); 3].map(|()| 3.0 * random.f32())));
        world.add(
            BodyDef::dynamic(cuboid([0.25, 0.1, 0.2]), 2.0).position(at).rotation(rotation).friction(0.5),
        );
    }
    let character = add_character(&mut world, Vec3::Y * 3.2);
    world.run(10.0);
    assert!(world.at(character).y > 0.3, "{}", world.at(character));
    assert_eq!(world.stats().awake_bodies, 0);
}
