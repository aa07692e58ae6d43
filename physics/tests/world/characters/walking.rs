//! Walls, floors, slopes, stairs and corners.

use super::kit::*;

#[test]
fn a_character_slides_evenly_along_a_wall() {
    let walls = [
        block([-25.0, 0.0, 0.42], [25.0, 4.0, 1.42]),
        fixed(flat_mesh(50)).rotation(Quat::from_rotation_x(90f32.to_radians())).position([0.0, 0.0, 0.42]),
    ];
    for (shape, wall, angle) in SHAPES.iter().flat_map(|&shape| {
        walls.iter().flat_map(move |wall| [1.0, 30.0, 85.0f32].map(|angle| (shape, wall, angle)))
    }) {
        let mut world = with_floor();
        world.add(wall.clone());
        let mut hero = Hero::standing(world, shape, [-10.0, 0.0, 0.0]);
        let along = 4.0 * angle.to_radians().cos();
        hero.walk(heading(angle, 4.0));
        hero.watch(5.0, |hero, moved| {
            assert!(moved.x > 0.9 * along * DT && hero.at().z < 1e-3, "{hero:?}: {moved}")
        });
        assert_near(hero.at().x + 10.0, 5.0 * along, 0.05 * along);
    }
}

#[test]
fn a_character_on_flat_ground_never_flickers_or_bobs() {
    let floors =
        [(cuboid([30.0, 2.0, 30.0]), -1.0), (cuboid([1000.0, 2.0, 1000.0]), -1.0), (flat_mesh(30), 0.0)];
    let conditions = [
        (G, 60.0, 0.0, 0.0),
        (30.0, 30.0, 1.0, 0.0),
        (G, 240.0, 1.0, 1e4),
        (30.0, 60.0, 0.0, 1e4),
        (G, 30.0, 0.0, 1e4f64),
    ];
    for (shape, (floor, depth)) in
        SHAPES.iter().flat_map(|&shape| floors.iter().map(move |floor| (shape, floor)))
    {
        for (gravity, rate, pressing, far) in conditions {
            let mut world = World::new();
            world.set_gravity([0.0, -gravity, 0.0]).unwrap();
            world.add(fixed(floor.clone()).position([far, *depth, -far]));
            let mut hero =
                Hero { dt: 1.0 / rate, ..Hero::standing(world, shape, [far - 10.0, 0.0, 0.3 - far]) };
            for (speed, seconds) in [(0.0, 5.0)].into_iter().chain([(8.0, 2.5), (-8.0, 2.5)].repeat(4)) {
                hero.walk([speed, -pressing * gravity / rate, 0.0]);
                hero.watch(seconds, |hero, _| {
                    assert!(hero.grounded() && hero.at().y.abs() < 5e-4, "{hero:?}")
                });
            }
            assert_near(hero.at().x, far - 10.0, 0.01);
        }
    }
}

#[test]
fn a_character_stands_still_on_any_slope_that_it_can_walk() {
    for (shape, degrees) in SHAPES.iter().flat_map(|&shape| [(shape, 30f32), (shape, 44.0)]) {
        for [x, z] in [[0.3, 0.2], [0.5, 0.5], [0.0, 0.4], [0.0, 0.0]] {
            let mut hero =
                Hero::standing(terrain(10, |x, _| x * degrees.to_radians().tan()), shape, [x, 1.0, z]);
            let start = hero.at();
            hero.stay_grounded(10.0);
            assert!(
                hero.at().distance(start) < 1e-3 && start.with_y(0.0).distance(DVec3::new(x, 0.0, z)) < 1e-3,
                "{hero:?}"
            );
            assert_near(
                hero.get().ground().unwrap().normal.angle_between(Vec3::Y).to_degrees(),
                degrees,
                0.1,
            );
        }
    }
}

#[test]
fn a_character_keeps_its_pace_and_the_ground_over_hills() {
    for (shape, angle) in SHAPES.iter().flat_map(|&shape| [0.0, 37.0, 135.0].map(|angle| (shape, angle))) {
        let hills = terrain(60, |x, z| 0.8 * (0.8 * x).sin() * (0.7 * z).cos());
        let mut hero = Hero::standing(hills, shape, [0.0, 1.0, 0.0]);
        hero.walk(heading(angle, 7.0));
        hero.watch(4.0, |hero, moved| {
            assert!(
                hero.grounded() && moved.with_y(0.0).distance(heading(angle, 7.0 * DT)) < 2e-3,
                "{hero:?}: {moved}"
            )
        });
    }
}

fn steep_ramp() -> World {
    let mut world = with_floor();
    world.add(extruded(&[[0.0, 0.0], [10.0, 10.0 * 50f32.to_radians().tan()]]));
    world
}

#[test]
fn a_slope_over_the_limit_is_a_wall() {
    for (shape, angle) in SHAPES.iter().flat_map(|&shape| [(shape, 0.0), (shape, 45.0)]) {
        let mut hero = Hero::standing(steep_ramp(), shape, [-1.0, 0.0, 0.0]);
        hero.walk(heading(angle, 4.0));
        hero.watch(5.0, |hero, _| assert!(hero.grounded() && hero.at().y < 0.002, "{hero:?}"));
        assert_near(hero.at().z, heading(angle, 20.0).z, 0.05);

        // Nor can it be climbed by jumping.
        hero.watch(5.0, |hero, _| {
            hero.edit().jump(4.0).unwrap();
            assert!(hero.at().y < 16.0 / (2.0 * f64::from(G)) + 0.01, "{hero:?}");
        });
    }
}

#[test]
fn a_character_slides_freely_down_a_steep_slope() {
    for shape in SHAPES {
        let mut hero = Hero::new(steep_ramp(), shape, [5.0, 6.5, 0.0]);
        hero.run(0.4);
        let speed = hero.get().velocity().length();
        hero.watch(0.5, |hero, _| {
            assert!(hero.get().ground().is_some_and(|ground| ground.steep) && !hero.grounded(), "{hero:?}")
        });
        assert_near((hero.get().velocity().length() - speed) / 0.5, 7.51, 0.05);
        hero.run(2.0);
        assert!(hero.grounded() && hero.at().y < 1e-3, "{hero:?}");
    }
}

/// Ten steps up from x = 0, as boxes or as a mesh, with a wall along z = -0.42.
fn stairs([rise, tread]: [f32; 2], mesh: bool) -> World {
    let mut world = with_floor();
    let corners = (0..10u8).map(f32::from).map(|i| [i * tread, (i + 1.0) * rise]);
    if mesh {
        let profile: Vec<_> =
            corners.flat_map(|[x, y]| [[x, y - rise], [x, y]]).chain([[40.0, 10.0 * rise]]).collect();
        world.add(extruded(&profile));
    } else {
        corners.for_each(|[x, y]| _ = world.add(block([x, y - rise, -30.0], [40.0, y, 30.0])));
    }
    world.add(block([-10.0, 0.0, -1.42], [40.0, 9.0, -0.42]));
    world
}

fn climb_and_descend(mut hero: Hero, velocity: Vec3, [rise, tread]: [f32; 2]) {
    let (time, mut arrived, mut steps, mut way) = ((10.0 * tread + 1.5) / velocity.x, false, 0.0, 0.0);
    hero.walk(velocity);
    hero.watch(1.2 * time, |hero, moved| {
        assert!(hero.grounded(), "{hero:?}");
        (arrived, steps, way) = (
            arrived || hero.at().y > f64::from(10.0 * rise - 1e-3),
            steps + 1.0,
            way + moved.with_y(0.0).length(),
        );
    });
    assert!(arrived && way / (steps * hero.dt) < 1.001 * velocity.length(), "{hero:?}");
    assert_near(hero.at().y, 10.0 * rise, 1e-3);
    hero.walk(velocity.with_x(-velocity.x));
    hero.stay_grounded(1.3 * time);
    assert_near(hero.at().y, 0.0, 1e-3);
}

#[test]
fn stairs_are_climbed_at_any_rate_speed_and_angle() {
    for (shape, mesh) in SHAPES.iter().flat_map(|&shape| [(shape, false), (shape, true)]) {
        for (speed, rate) in
            [0.5, 6.0].into_iter().flat_map(|speed| [30.0, 60.0, 300.0f32].map(|rate| (speed, rate)))
        {
            for (angle, z) in [(0.0, 1.0), (45.0, 1.0), (-30.0, 0.0)] {
                let hero = Hero {
                    dt: rate.recip(),
                    ..Hero::standing(stairs([0.2, 0.3], mesh), shape, [-1.0, 0.0, z])
                };
                climb_and_descend(hero, heading(angle, speed), [0.2, 0.3]);
            }
        }
    }
}

#[test]
fn other_stairs_suit_other_sizes() {
    for (size, radius) in [([0.39, 0.5], 0.4), ([0.25, 0.25], 0.3), ([0.1, 0.15], 0.4), ([0.3, 0.4], 0.15)] {
        for (shape, speed) in shapes(radius, 1.5).into_iter().flat_map(|shape| [(shape, 1.0), (shape, 9.0)]) {
            climb_and_descend(
                Hero::standing(stairs(size, radius < 0.35), shape, [-1.0, 0.0, 1.0]),
                heading(20.0, speed),
                size,
            );
        }
    }
}

#[test]
fn a_ledge_is_climbed_only_up_to_the_step_height() {
    for (shape, speed) in SHAPES.iter().flat_map(|&shape| [(shape, 0.5), (shape, 6.0)]) {
        for (height, bevel) in [(0.4, 0.0), (0.42, 0.0), (0.6, 0.0), (0.3, 0.15), (0.6, 0.3), (0.02, 0.0)] {
            let mut world = with_floor();
            world.add(extruded(&[[0.0, 0.0], [bevel, height], [40.0, height]]));
            let mut hero = Hero::standing(world, shape, [-0.6, 0.0, 0.0]);
            hero.walk([speed, 0.0, 0.0]);
            hero.stay_grounded(3.0);
            assert!(
                (hero.at().y as f32 - if height <= 0.4 { height } else { 0.0 }).abs() < 1e-3,
                "{hero:?} at {height}, {bevel}"
            );
        }
    }
}

#[test]
fn a_character_falls_from_a_ledge_and_does_not_hang_by_its_rim() {
    for shape in SHAPES {
        let mut world = with_floor();
        world.add(block([-5.0, 0.0, -5.0], [0.0, 2.0, 5.0]));
        let mut hero = Hero::standing(world, shape, [-0.5, 2.0, 0.0]);
        hero.walk([0.5, 0.0, 0.0]);
        hero.watch(3.5, |hero, moved| {
            assert!(moved.y > -0.12 && (!hero.grounded() || !(0.01..1.85).contains(&hero.at().y)), "{hero:?}")
        });
        assert!(hero.grounded() && hero.at().y < 1e-3, "{hero:?}");
    }
}

#[test]
fn a_character_keeps_to_the_ground_down_any_ledge_within_its_floor_snap() {
    let ledges = [(0.5, 0.45), (0.5, 0.49), (0.8, 0.55), (0.8, 0.79), (2.0, 1.5), (0.8, 1.3)];
    for (shape, (snap, drop)) in
        shapes(0.3, 1.8).into_iter().flat_map(|shape| ledges.map(|ledge| (shape, ledge)))
    {
        for speed in [0.3, 1.0, 3.0, 6.0] {
            let mut world = with_floor();
            world.add(block([-5.0, 0.0, -5.0], [1.0, drop, 5.0]));
            let mut hero = Hero::standing(world, shape, Vec3::Y * drop);
            hero.set(|settings| settings.floor_snap = snap);
            hero.walk([speed, 0.0, 0.0]);
            let mut fell = false;
            hero.watch(2.0 / speed + 0.6, |hero, _| fell |= !hero.grounded());
            assert!(
                fell == (drop > snap) && hero.at().y < 1e-3,
                "{hero:?}, down {drop} with a snap of {snap}"
            );
        }
    }
}

#[test]
fn a_character_leaves_a_slope_that_falls_by_more_than_its_floor_snap_in_a_step() {
    let runs = [(45f32, 10.0, 60.0), (20.0, 6.0, 30.0), (10.0, 14.0, 144.0), (35.0, 3.0, 60.0f32)];
    for shape in SHAPES.into_iter().chain(shapes(0.15, 0.6)) {
        for ((degrees, speed, rate), share) in
            runs.iter().flat_map(|&run| [0.0, 0.8, 1.2].map(|share| (run, share)))
        {
            let slope = degrees.to_radians().tan();
            let mut hero = Hero::standing(terrain(20, |x, _| -slope * x), shape, [0.0, 0.5, 0.3]);
            hero.dt = rate.recip();
            hero.set(|settings| settings.floor_snap = share * slope * speed / rate);
            hero.stay_grounded(0.1);
            let start = hero.at();
            hero.walk([speed, 0.0, 0.0]);
            hero.watch(0.1, |hero, _| {
                assert_eq!(hero.grounded(), share > 1.0, "{hero:?} on {degrees}°, {share}")
            });
            let moved = (hero.at() - start).as_vec3();
            let fall = 0.5 * G * (moved.x / speed - hero.dt).powi(2);
            assert_near(-moved.y, if share > 1.0 { slope * moved.x } else { fall }, 2e-3);

            // Uphill it needs no snap.
            hero.walk(Vec3::ZERO);
            hero.run(1.0);
            hero.walk([-speed, 0.0, 0.0]);
            hero.stay_grounded(0.2);
        }
    }
}

#[test]
fn every_shape_needs_the_same_headroom() {
    for (radius, padding) in [(0.1, 0.02), (0.4, 0.02), (0.4, 0.1), (2.0, 0.02f32)] {
        let stubby = CharacterShape::Capsule { radius, height: 2.0 * radius + 0.5 * padding };
        for shape in shapes(radius, 2.0 * radius).into_iter().chain([stubby]) {
            for (room, speed, rate) in [(0.003, 1.0, 144.0), (0.003, 8.0, 30.0), (-0.003, 4.0, 60.0f32)] {
                let (entrance, top) = (radius + 0.5, shape.height() + padding + room);
                let mut world = with_floor();
                world.add(block([entrance, top, -9.0], [30.0, 9.0, 9.0]));
                let mut hero = Hero::new(world, shape, DVec3::ZERO);
                hero.set(|settings| settings.padding = padding);
                hero.dt = rate.recip();
                hero.walk([speed, 0.0, 0.0]);
                hero.stay_grounded(2.0 * entrance / speed);
                assert_eq!(hero.at().x as f32 > entrance, room > 0.0, "{hero:?}, padded by {padding}");
            }
        }
    }
}

#[test]
fn a_character_comes_to_rest_in_any_corner_and_walks_out_again() {
    for (shape, half_angle) in
        SHAPES.iter().flat_map(|&shape| [5.0, 20.0, 45.0, 70.0f32].map(|angle| (shape, angle)))
    {
        let mut world = with_floor();
        for side in [-1.0, 1.0f32] {
            let turn = Quat::from_rotation_y(side * half_angle.to_radians());
            world.add(fixed(cuboid([30.0, 8.0, 0.2])).rotation(turn).position(turn * Vec3::Z * 0.1 * side));
        }
        let mut hero = Hero::standing(world, shape, [-8.0, 0.0, 0.0]);
        hero.walk(heading(2.0, 6.0));
        hero.stay_grounded(2.5);
        hero.watch(1.0, |hero, moved| {
            assert!(moved.length() < 1e-4 && hero.get().velocity().length() < 0.01, "{hero:?}: {moved}")
        });
        hero.walk([-6.0, 0.0, 0.0]);
        hero.watch(0.2, |hero, moved| assert!(moved.x < -0.099, "{hero:?}: {moved}"));
    }
}

#[test]
fn a_gap_is_passed_only_if_it_leaves_room_for_the_padding() {
    for (shape, room) in SHAPES.iter().flat_map(|&shape| [(shape, 0.005), (shape, -0.03)]) {
        let (half, top) = (0.42 + room, shape.height() + 0.02 + room);
        let narrow =
            vec![block([0.0, 0.0, half], [3.0, 3.0, 9.0]), block([0.0, 0.0, -9.0], [3.0, 3.0, -half])];
        for blocks in [
            narrow,
            vec![block([0.0, top, -9.0], [3.0, 4.0, 9.0])],
            vec![extruded(&[[-2.0, top + 0.5], [1.0, top]])],
        ] {
            let mut world = with_floor();
            blocks.into_iter().for_each(|def| _ = world.add(def));
            let mut hero = Hero::standing(world, shape, [-3.0, 0.0, 0.0]);
            hero.walk([4.0, 0.0, 0.0]);
            hero.watch(2.0, |hero, _| assert!(hero.grounded() && hero.at().y.abs() < 1e-3, "{hero:?}"));
            assert_eq!(hero.at().x > 4.99, room > 0.0, "{hero:?}");
        }
    }
}

#[test]
fn an_overlap_is_left_at_the_recovery_speed() {
    for shape in SHAPES {
        let mut world = with_floor();
        world.add(block([0.22, 0.0, -5.0], [3.0, 4.0, 5.0]));
        let mut hero = Hero::new(world, shape, DVec3::ZERO);
        hero.set(|settings| settings.recovery_speed = 0.5);
        for left in [0.1, 0.05, 0.025] {
            hero.run(DT);
            assert_near(hero.at().x + 0.2, left, 1e-3);
        }
        assert!(hero.get().velocity().length() < 1e-3 && hero.at().y.abs() < 1e-3, "{hero:?}");
    }
}

#[test]
fn a_low_board_or_ridge_is_stepped_over_however_sharp() {
    let obstacles = [
        block([0.0, 0.0, -9.0], [0.01, 0.2, 9.0]),
        extruded(&[[0.0, 0.0], [0.0, 0.15]]),
        extruded(&[[0.0, 0.0], [0.02, 0.05], [0.04, 0.0]]),
        extruded(&[[0.0, 0.0], [0.1, 0.2], [0.2, 0.0]]),
    ];
    for (shape, (index, obstacle)) in
        SHAPES.iter().flat_map(|&shape| obstacles.iter().enumerate().map(move |obstacle| (shape, obstacle)))
    {
        for (speed, rate) in [(1.0, 60.0), (1.0, 300.0), (4.0, 144.0f32)] {
            let mut world = with_floor();
            world.add(obstacle.clone());
            let mut hero = Hero { dt: rate.recip(), ..Hero::standing(world, shape, [-1.0, 0.0, 0.0]) };
            hero.walk([speed, 0.0, 0.0]);
            hero.run(3.0 / speed);
            assert!(hero.at().x > 1.8, "{hero:?} at obstacle {index}");
        }
    }
}
