//! Characters that are put inside obstacles.

use fastrand::Rng;

use super::kit::*;

#[test]
fn a_character_in_crossed_slabs_leaves_them_gently_and_goes_no_further_than_their_top() {
    for (scale, rate) in [(0.3, 144.0), (1.0, 60.0), (1.0, 30.0), (4.0, 60.0f32)] {
        for shape in shapes(0.3 * scale, 1.95 * scale) {
            for (degrees, has_box) in
                [(75f32, true), (75.0, false), (60.0, true), (85.0, true), (89.0, false)]
            {
                let mut world = with_floor();
                if has_box {
                    world.add(block(Vec3::new(-1.0, 0.0, -0.5) * scale, Vec3::new(0.0, 1.0, 0.5) * scale));
                }
                for side in [-1.0, 1.0] {
                    let slab = fixed(cuboid(Vec3::new(2.0, 0.2, 2.0) * scale));
                    world.add(slab.rotation(Quat::from_rotation_z(side * degrees.to_radians())));
                }
                let mut hero = Hero { dt: rate.recip(), ..Hero::new(world, shape, DVec3::ZERO) };
                let start = hero.at();
                while !hero.get().shape_fits(shape).unwrap() {
                    hero.watch(hero.dt, |hero, moved| {
                        let is_gentle = moved.length() < 3.0 * hero.dt + 0.021;
                        assert!(is_gentle && moved != Vec3::ZERO, "{hero:?} at {degrees}°: {moved}");
                    });
                    assert!(hero.at().distance(start) < 1.05 * f64::from(scale), "{hero:?} at {degrees}°");
                }
            }
        }
    }
}

#[test]
fn a_character_between_two_high_walls_leaves_by_the_nearer_end() {
    for (shape, yaw) in SHAPES.iter().flat_map(|&shape| [0.0, 0.4, 2.0].map(|yaw| (shape, yaw))) {
        let turn = Quat::from_rotation_y(yaw);
        let mut world = with_floor();
        for side in [-0.3, 0.3] {
            let at = turn * Vec3::new(-2.0, 3.0, side);
            world.add(fixed(cuboid([5.0, 6.0, 0.1])).rotation(turn).position(at));
        }
        let mut hero = Hero::new(world, shape, DVec3::ZERO);
        hero.edit().set_heading(yaw).unwrap();
        hero.watch(1.0, |hero, moved| {
            assert!(moved.length() < 0.051 && hero.at().length() < 0.93, "{hero:?}: {moved}")
        });
        assert!(hero.grounded() && hero.get().shape_fits(shape).unwrap(), "{hero:?}");
        assert!((turn.conjugate() * hero.at().as_vec3()).x > 0.5, "{hero:?}");
    }
}

#[test]
fn a_character_with_no_way_out_stays_between_its_floor_and_ceiling() {
    for (shape, share) in SHAPES.iter().flat_map(|&shape| [0.6, 0.9].map(|share| (shape, share))) {
        let mut world = terrain(30, |_, _| 0.0);
        world.add(fixed(flat_mesh(30)).position(Vec3::Y * share * shape.height()));
        let mut hero = Hero::new(world, shape, [0.3, 0.0, 0.2]);
        hero.watch(1.0, |hero, _| assert!(hero.at().y.abs() < 1e-3, "{hero:?}"));
    }
}

#[test]
fn a_character_in_random_clutter_gets_out_without_a_leap_and_stays_above_the_floor() {
    for seed in 0..std::env::var("B3D_TEST_SEEDS").map_or(200, |seeds| seeds.parse().unwrap()) {
        let mut random = Rng::with_seed(seed);
        let radius = 0.15 + 0.4 * random.f32();
        let shape = shapes(radius, 0.8 + 1.2 * random.f32())[random.usize(..4)];
        let dt = 1.0 / f32::from(random.u8(30..=144));
        let mut world = terrain(20, |_, _| 0.0);
        let mut vector = || Vec3::from([(); 3].map(|()| random.f32()));
        for _ in 0..4 {
            // Each contains a point of the character's axis, or nearly.
            let at = (vector() - 0.5) * radius + Vec3::Y * 0.4 * shape.height();
            let turn = Quat::from_scaled_axis(4.0 * vector());
            world.add(fixed(cuboid(vector() * 1.2 + 0.05)).position(at).rotation(turn));
        }
        let mut hero = Hero { dt, ..Hero::new(world, shape, DVec3::ZERO) };
        for _ in 0..(1.0 / dt) as u32 {
            hero.watch(dt, |hero, moved| {
                assert!(
                    moved.length() < radius + 0.1 && hero.at().y > -1e-3,
                    "seed {seed}: {hero:?}: {moved}"
                )
            });
            if hero.get().shape_fits(shape).unwrap() {
                break;
            }
        }
        assert!(hero.get().shape_fits(shape).unwrap() && hero.at().length() < 2.0, "seed {seed}: {hero:?}");
    }
}
