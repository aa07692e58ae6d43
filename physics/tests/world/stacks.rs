//! Stacks and loads on contacts, at the sizes of real things. The accuracy families draw their relatives at random.

use crate::kit::*;

/// Stacks `count` of a shape, each up to 1% of `width` off the axis, and returns the top one's error after 10 s.
fn top_error(shape: &Shape, (width, height): (f32, f32), mass: f32, count: u8) -> DVec3 {
    let mut world = with_floor();
    let mut random = fastrand::Rng::with_seed(count.into());
    let places = (0..count).map(|level| {
        let [x, z] = [(); 2].map(|()| width * 0.007 * (2.0 * random.f32() - 1.0));
        Vec3::new(x, height * (f32::from(level) + 0.5), z)
    });
    let add = |place| (world.add(dynamic(shape.clone(), mass).position(place).can_sleep(false)), place);
    let (top, start): (BodyId, Vec3) = places.map(add).collect::<Vec<_>>()[usize::from(count) - 1];
    world.run(10.0);
    world.at(top) - start.as_dvec3()
}

#[test]
fn towers_of_cubes_stand_at_any_size() {
    for (size, mass, count) in
        [(0.016, 0.004, 7), (0.05, 0.08, 12), (0.2, 5.0, 20), (0.005, 1e-4, 40), (5.0, 1e5, 40)]
    {
        let error = top_error(&cube(size), (size, size), mass, count).as_vec3();
        assert!(error.y.abs() < 0.01 * size * f32::from(count), "{count} of {size} m: {error}");
        assert!(error.with_y(0.0).length() < 0.05 * size, "{count} of {size} m: {error}");
    }
}

#[test]
fn coins_and_cards_keep_their_height() {
    let coin = (Shape::cylinder(0.012, 0.002).unwrap(), (0.024, 0.002), 0.007);
    let card = (cuboid([0.063, 0.0003, 0.088]), (0.063, 0.0003), 0.0018);
    for ((shape, size, mass), count) in [(&coin, 10), (&coin, 25), (&card, 52)] {
        let error = top_error(shape, *size, *mass, count).as_vec3();
        assert!(error.length() < 0.01 * size.1 * f32::from(count), "{count} of {shape:?}: {error}");
    }
}

#[test]
fn a_column_of_fifty_boxes_is_fifty_metres_tall() {
    assert_near(top_error(&cube(1.0), (0.0, 1.0), 20.0, 50).length(), 0.0, 0.02);
}

#[test]
fn a_jenga_tower_stands() {
    let mut world = with_floor();
    let mut top = None;
    for (layer, place) in (0..18u8).flat_map(|layer| [-1.0, 0.0, 1.0].map(|place| (layer, place))) {
        let rotation = Quat::from_rotation_y(f32::from(layer % 2) * std::f32::consts::FRAC_PI_2);
        let at = rotation * Vec3::new(0.0, 0.015 * (f32::from(layer) + 0.5), 0.025 * place);
        let block = dynamic(cuboid([0.075, 0.015, 0.025]), 0.02).position(at).rotation(rotation);
        top = Some((world.add(block.can_sleep(false)), at));
    }
    let (top, start) = top.unwrap();
    world.watch(12.0, |world| assert_near(world.at(top).distance(start.into()), 0.0, 5e-4));
}

#[test]
fn a_cube_that_lands_on_a_lighter_one_does_not_hop() {
    for ratio in [1.0, 2.0, 5.0, 15.0, 17.0, 1000.0] {
        let mut world = with_floor();
        world.add(dynamic(cube(0.5), 10.0).position([0.0, 0.25, 0.0]));
        let upper = world.add(dynamic(cube(0.5), 10.0 * ratio).position([0.0, 2.75, 0.0]));
        let mut lowest = f64::MAX;
        world.watch(3.0, |world| {
            let height = world.at(upper).y;
            assert!(height < lowest.max(0.75) + 1e-3 && height > 0.74, "{ratio} to 1: {height}");
            lowest = lowest.min(height);
        });
    }
}

#[test]
fn a_tonne_sinks_a_crate_no_more_among_others_than_alone() {
    for side in [1, 20, 45] {
        let mut world = with_floor();
        for i in 0..side * side {
            let [x, z] = [i % side, i / side].map(|cell| 0.5 * f64::from(cell - side / 2));
            world.add(dynamic(cube(0.5), 1.0).position([x, 0.25, z]));
        }
        let load = world.add(dynamic(cube(0.44), 1000.0).position([0.0, 0.72, 0.0]));
        world.watch(1.5, |world| assert_near(world.at(load).y, 0.72, 0.002));
        assert_eq!(world.stats().awake_bodies, 0, "{side} by {side}");
    }
}

#[test]
fn the_last_ball_of_a_cradle_alone_leaves() {
    for gap in [0.0, 0.001, 0.01] {
        let mut world = weightless();
        let ball = dynamic(sphere(0.25), 1.0).restitution(1.0);
        let mut balls = vec![world.add(ball.clone().position([-1.0, 0.0, 0.0]).velocity([3.0, 0.0, 0.0]))];
        balls
            .extend((0..4).map(|i| world.add(ball.clone().position([f64::from(i) * (0.5 + gap), 0.0, 0.0]))));
        world.run(0.5);
        for (ball, speed) in balls.into_iter().zip([0.0, 0.0, 0.0, 0.0, 3.0]) {
            assert_near(world.get(ball).velocity().x, speed, 0.02);
        }
    }
}

#[test]
fn a_distant_body_changes_nothing() {
    let run = |add_distant: fn(&mut World)| {
        let mut world = with_floor();
        let slab = dynamic(cuboid([0.5, 0.03, 0.5]), 1.0).velocity([0.0, -3.0, 0.0]);
        let at = |i: u8| Vec3::new(0.02, 0.3, 0.0) * f32::from(i) + 0.2 * Vec3::Y;
        let slabs: Vec<_> = (0..12).map(|i| world.add(slab.clone().position(at(i)))).collect();
        add_distant(&mut world);
        world.run(4.0);
        slabs.into_iter().map(|slab| world.at(slab)).collect::<Vec<_>>()
    };
    fn heavy_ball() -> BodyDef {
        dynamic(sphere(1.0), 1000.0).position([5000.0, 0.0, 0.0])
    }
    let alone = run(|_| ());
    assert_eq!(alone, run(|world| _ = world.add(heavy_ball())));
    assert_eq!(
        alone,
        run(|world| {
            let ball = world.add(heavy_ball());
            world.remove_body(ball).unwrap();
        })
    );
}

#[test]
fn unequal_bodies_made_inside_each_other_part_gently() {
    for (size, count) in [(0.02, 4), (0.02, 20), (1.0, 6), (1.0, 20), (1.0, 40)] {
        let mut world = weightless();
        let mut random = fastrand::Rng::with_seed(count);
        let mut offset = || Vec3::from([(); 3].map(|()| random.f32() - 0.5));
        for i in 0..count {
            let def = dynamic(cube(size), 10f32.powi((i % 4) as i32)).position(offset() * size);
            world.add(def.rotation(Quat::from_scaled_axis(offset())));
        }
        world.watch(3.0, |world| {
            let fastest = world.bodies().map(|body| body.velocity().length()).fold(0.0, f32::max);
            // Each contact pushes out at up to 3 m/s, and a body may have three behind it.
            assert!(fastest < 9.0, "{count} of {size} m: {fastest} m/s");
        });
    }
}
