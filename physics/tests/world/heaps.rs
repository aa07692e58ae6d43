//! Islands that are too large to be solved directly keep their shape at any size.

use crate::kit::*;

fn add_all(world: &mut World, def: &BodyDef, places: impl Iterator<Item = Vec3>) -> Vec<(BodyId, Vec3)> {
    places.map(|place| (world.add(def.clone().position(place)), place)).collect()
}

/// A block of cubes, in units of their size. Each layer is offset from the last.
fn block(side: u16, layers: u16) -> impl Iterator<Item = Vec3> {
    (0..side * side * layers).map(move |i| {
        let [x, y, z] = [i % side, i / (side * side), i / side % side].map(f32::from);
        Vec3::new(x, y + 0.5, z) + Vec3::new(0.25, 0.0, 0.25) * (y % 2.0)
    })
}

fn furthest_moved(world: &World, bodies: &[(BodyId, Vec3)]) -> f32 {
    bodies.iter().map(|&(id, start)| world.at(id).as_vec3().distance(start)).fold(0.0, f32::max)
}

#[test]
fn a_deep_block_keeps_its_height_and_sleeps() {
    for (size, mass) in [(0.005, 1e-4), (0.016, 0.004), (0.1, 1.0), (2.0, 1e4)] {
        let mut world = with_floor();
        let cubes = add_all(&mut world, &dynamic(cube(size), mass), block(4, 16).map(|at| at * size));
        world.run(5.0);
        assert!(furthest_moved(&world, &cubes) < 0.01 * 16.0 * size, "{size} m");
        assert_eq!(world.stats().awake_bodies, 0, "{size} m");
    }
}

#[test]
fn a_pyramid_of_small_cubes_stands() {
    for size in [0.005, 0.04, 0.1] {
        let mut world = with_floor();
        let row = |y: u8| {
            (0..24 - y).map(move |x| Vec3::new(f32::from(x) + 0.5 * f32::from(y), f32::from(y) + 0.5, 0.0))
        };
        let cubes = add_all(&mut world, &dynamic(cube(size), 1.0), (0..24).flat_map(row).map(|at| at * size));
        world.run(5.0);
        assert!(furthest_moved(&world, &cubes) < 0.01 * 24.0 * size, "{size} m");
    }
}

#[test]
fn poured_dice_do_not_end_inside_each_other() {
    for (size, mass_ratio) in [(0.016, 1f32), (0.04, 1.0), (0.016, 3.0), (0.016, 30.0)] {
        let mut world = with_floor();
        for side in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
            let wall = cuboid(size * (Vec3::new(12.0, 200.0, 12.0) - 8.0 * side.abs()));
            world.add(fixed(wall).position(5.8 * size * side));
        }
        let mut random = fastrand::Rng::with_seed(1);
        let mut pour = |at: Vec3| {
            let turn = Quat::from_scaled_axis(Vec3::from([(); 3].map(|()| 3.0 * random.f32())));
            let place = 1.9 * size * (at - Vec3::new(1.5, 0.0, 1.5));
            world.add(dynamic(cube(size), mass_ratio.powf(random.f32())).position(place).rotation(turn))
        };
        let lattice = (0..320u16).map(|i| Vec3::from([i % 4, 1 + i / 16, i / 4 % 4].map(f32::from)));
        let dice: Vec<_> = lattice.map(&mut pour).collect();
        world.run(1.5);
        for (i, &die) in dice.iter().enumerate() {
            let nearest =
                dice[..i].iter().map(|&other| world.at(other).distance(world.at(die))).fold(1.0, f64::min);
            assert!(nearest as f32 > 0.9 * size, "{size} m, {mass_ratio} to 1: {nearest} m apart");
        }
    }
}

#[test]
fn towers_stand_on_a_large_island() {
    let coin = Shape::cylinder(0.012, 0.002).unwrap();
    for (shape, height, mass, count) in
        [(cube(0.016), 0.016, 0.004, 20), (coin, 0.002, 0.007, 25), (cube(0.3), 0.3, 5.0, 30)]
    {
        let mut world = with_floor();
        let awake = |def: BodyDef| def.can_sleep(false);
        add_all(&mut world, &awake(dynamic(cube(0.3), 5.0)), block(14, 1).map(|at| at * 0.3));
        let place = |level: u8| {
            let off_axis = 0.005 * height * f32::from(level * 7 % 5);
            Vec3::new(1.8 + off_axis, 0.3 + height * (f32::from(level) + 0.5), 1.8)
        };
        let tower = add_all(&mut world, &awake(dynamic(shape, mass)), (0..count).map(place));
        world.run(6.0);
        assert!(furthest_moved(&world, &tower) < 0.01 * f32::from(count) * height, "{count} of {height} m");
    }
}

#[test]
fn a_ball_gives_its_momentum_to_a_block_of_small_bricks() {
    for size in [0.016, 0.1] {
        let mut world = World::new();
        world.add(floor().friction(0.0));
        let mut all = add_all(&mut world, &dynamic(cube(size), 1.0), block(6, 10).map(|at| at * size));
        world.run(0.4);
        let speed = 10.0 * (G * size).sqrt();
        let ball = dynamic(sphere(1.5 * size), 100.0).velocity(speed * Vec3::X);
        all.extend(add_all(&mut world, &ball, [size * Vec3::new(-2.1, 1.6, 2.6)].into_iter()));
        world.run(0.2);
        let momentum: f32 =
            all.iter().map(|&(id, _)| world.get(id).mass() * world.get(id).velocity().x).sum();
        assert_near(momentum / (100.0 * speed), 1.0, 0.01);
    }
}

#[test]
fn a_flat_pyramid_of_a_hundred_layers_stands_and_sleeps() {
    let mut world = World::new();
    world.add(fixed(cuboid([200.0, 1.0, 200.0])).position([0.0, -0.5, 0.0]));
    let cells = (0..100u8).flat_map(|layer| (layer..100).map(move |i| [i, layer].map(f32::from)));
    let centers = cells.map(|[i, layer]| Vec3::new(i - 0.5 * layer - 50.0, layer + 0.5, 0.0));
    let all = add_all(&mut world, &dynamic(cube(1.0), 1.0), centers);
    world.run(3.0);
    assert_eq!(world.stats().awake_bodies, 0);
    assert_near(world.at(all[all.len() - 1].0).y as f32, 99.5, 0.1);
}

#[test]
fn poured_coins_do_not_explode() {
    for seed in 0..2 {
        let mut world = with_floor();
        let mut random = fastrand::Rng::with_seed(seed);
        let coin = dynamic(Shape::cylinder(0.012, 0.002).unwrap(), 0.007).friction(0.2);
        for i in 0..640u16 {
            let turn = Quat::from_scaled_axis(Vec3::from([(); 3].map(|()| 6.0 * random.f32())));
            let place = 0.043 * Vec3::from([i % 8, 1 + i / 64, i / 8 % 8].map(f32::from));
            world.add(coin.clone().position(place).rotation(turn));
        }
        // The highest lands at 3 m/s, and one that is hit on its edge can be flicked a few times as fast.
        world.watch(0.35, |world| {
            let fastest = world.bodies().map(|body| body.velocity().length()).fold(0.0, f32::max);
            assert!(fastest < 15.0, "seed {seed}: {fastest} m/s");
        });
    }
}

/// Pours 600 cubes, which have settled when it returns.
fn gravel(size: f32, seed: u64) -> (World, Vec<BodyId>) {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut world = World::new();
    world.add(floor());
    let stones = (0..600u16).map(|i| {
        let cell = Vec3::from([i % 10, i / 100, i / 10 % 10].map(f32::from)) + Vec3::new(-4.5, 1.0, -4.5);
        // Stones that fell in line would stand as columns, which rightly snap sideways at any speed when they buckle.
        let cell = cell + Vec3::new(0.5, 0.0, 0.5) * f32::from(i / 100 % 2);
        let rotation = Quat::from_array([(); 4].map(|()| random.f32() - 0.5));
        world.add(dynamic(cube(size), 1000.0 * size.powi(3)).rotation(rotation).position(1.8 * size * cell))
    });
    let stones = stones.collect();
    world.run(1.2);
    (world, stones)
}

#[test]
fn gravel_does_not_burst_under_a_heavy_block_or_a_character() {
    for (size, seed) in [(0.02, 1), (0.04, 2), (0.04, 3), (0.1, 4)] {
        for is_character in [false, true] {
            let (mut world, stones) = gravel(size, seed);
            let character = if is_character {
                let shape = CharacterShape::Capsule { radius: 0.25, height: 1.7 };
                Some(world.add_character(shape, (6.0 * size + 0.1) * Vec3::Y).unwrap())
            } else {
                world.add(dynamic(cube(6.0 * size), 1e7 * size.powi(3)).position(12.0 * size * Vec3::Y));
                None
            };
            for step in 0..90u8 {
                if let Some(character) = character {
                    let heading = Quat::from_rotation_y(0.2 * f32::from(step));
                    world.character_mut(character).unwrap().walk(heading * (1.5 * Vec3::X)).unwrap();
                }
                world.run(1.0 / 60.0);
                let fastest = stones.iter().map(|&it| world.get(it).velocity().length()).fold(0.0, f32::max);
                // The load moves at up to 4 m/s, and a stone can be squeezed out faster than that.
                assert!(fastest < 8.0, "{size} m, character {is_character}, step {step}: {fastest} m/s");
            }
        }
    }
}
