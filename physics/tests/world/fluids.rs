//! Buoyancy and drag.

use std::f32::consts::PI;

use crate::kit::*;

fn fill(world: &mut World, shape: Shape, position: impl Into<DVec3>, fluid: Fluid) -> BodyId {
    let id = world.add(fixed(shape).position(position).sensor(true));
    world.edit(id).set_fluid(Some(fluid)).unwrap();
    id
}

/// Its surface is at y = 0.
fn lake(size: f32, fluid: Fluid) -> (World, BodyId) {
    let mut world = World::new();
    let id =
        fill(&mut world, cuboid(Vec3::new(400.0, 100.0, 400.0) * size), Vec3::NEG_Y * 50.0 * size, fluid);
    (world, id)
}

fn floating(shape: Shape, density: f32) -> BodyDef {
    let mass = density * shape.volume();
    dynamic(shape, mass)
}

/// An open box of 2 × 1 × 4 m, wound inwards.
fn tub() -> Shape {
    let corners =
        Vec::from_iter((0..8).map(|i: u32| {
            Vec3::new((i % 2) as f32 * 2.0 - 1.0, (i / 2 % 2) as f32, (i / 4) as f32 * 4.0 - 2.0)
        }));
    let faces = [[0, 4, 5, 1], [0, 1, 3, 2], [1, 5, 7, 3], [5, 4, 6, 7], [4, 0, 2, 6]];
    Shape::mesh(&corners, &faces.map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).concat()).unwrap()
}

#[test]
fn a_raft_settles_at_its_draught_and_sleeps() {
    for size in [0.02f32, 1.0, 20.0] {
        for density in [2.0, 60.0, 500.0, 950.0] {
            for rate in [30.0, 144.0] {
                let (mut world, _) = lake(size, Fluid::WATER);
                let def = floating(cuboid(Vec3::new(2.0, 0.4, 3.0) * size), density);
                let raft = world.add(
                    def.damping(0.05, 0.05).position(Vec3::Y * size).rotation(Quat::from_rotation_x(0.2)),
                );
                (0..(rate * 40.0 * size.sqrt()) as u32).for_each(|_| world.step(1.0 / rate).unwrap());
                let draught = 0.2 * size - world.at(raft).y as f32;
                assert_near(draught, 0.4 * size * density / 1000.0, 2e-3 * size);
                assert!(world.get(raft).is_sleeping(), "{size} m, {density} kg/m³, {rate} Hz");
            }
        }
    }
}

#[test]
fn every_shape_displaces_its_own_weight() {
    let corners = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::splat(-0.4)];
    let rounded = parry3d::shape::SharedShape::round_cuboid(0.5, 0.2, 0.4, 0.1);
    let shapes = [
        Shape::sphere(0.5),
        Shape::capsule(0.3, 1.5),
        Shape::cylinder(0.3, 1.2),
        Shape::cylinder(0.8, 0.2),
        Shape::cone(0.5, 0.7),
        Shape::hull(&corners),
        Shape::mesh(&corners, &[[0, 1, 2], [0, 3, 1], [1, 3, 2], [2, 3, 0]]),
        Shape::compound([-1.0, 1.0].map(|x| (cuboid([0.4, 0.4, 3.0]), Vec3::X * x, Quat::IDENTITY))),
        Shape::from_parry(&*rounded),
    ];
    for shape in shapes.map(Result::unwrap) {
        for density in [20.0, 400.0, 800.0] {
            let (mut world, _) = lake(1.0, Fluid::WATER);
            let body = world.add(
                floating(shape.clone(), density)
                    .position([0.0, -2.0, 0.0])
                    .rotation(Quat::from_rotation_z(0.7)),
            );
            world.run(60.0);
            let body = world.get(body);
            assert_relative(1000.0 * body.submerged_volume(), body.mass(), 0.01);
            assert!(
                body.velocity().length() + body.angular_velocity().length() < 0.02,
                "{shape:?} at {density}: {body:?}"
            );
        }
    }
}

#[test]
fn submerged_volumes_are_those_of_geometry() {
    let volume = |pool: Shape, shape: Shape, position: [f32; 3], rotation: Quat| {
        let mut world = World::new();
        fill(&mut world, pool, [0.0, -5.0, 0.0], Fluid::WATER);
        let body = world.add(dynamic(shape, 1.0).position(Vec3::from(position)).rotation(rotation));
        world.get(body).submerged_volume()
    };
    let upright = Quat::IDENTITY;
    for depth in [0.2f32, 0.7, 1.0, 1.6] {
        let cap = PI * depth * depth * (1.0 - depth / 3.0);
        assert_near(volume(cube(10.0), sphere(1.0), [0.0, 1.0 - depth, 0.0], upright), cap, 0.015);
        let segment = (1.0 - depth).acos() - (1.0 - depth) * (2.0 * depth - depth * depth).sqrt();
        let log = Shape::cylinder(1.0, 1.0).unwrap();
        assert_near(
            volume(cube(10.0), log, [0.0, 1.0 - depth, 0.0], Quat::from_rotation_x(0.5 * PI)),
            segment,
            0.01,
        );
    }
    // At a corner of the pool, through it, and in round ones.
    assert_relative(volume(cube(10.0), cube(2.0), [5.0, 0.0, 5.0], upright), 1.0, 1e-4);
    assert_relative(volume(cube(10.0), cuboid([1.0, 30.0, 1.0]), [0.0; 3], upright), 10.0, 1e-4);
    assert_relative(
        volume(Shape::cylinder(20.0, 10.0).unwrap(), cube(1.0), [12.0, 0.0, 16.0], upright),
        0.25,
        0.01,
    );
    assert_relative(volume(sphere(5.0), cube(0.2), [3.0, -1.0, 0.0], upright), 0.004, 0.01);
    assert_eq!(volume(sphere(5.0), cube(0.2), [4.0, -1.0, 0.0], upright), 0.0);
    assert_relative(volume(cube(10.0), tub(), [0.0, -0.25, 0.0], upright), 2.0, 1e-4);
}

#[test]
fn where_fluids_overlap_the_densest_counts() {
    let (mut world, _) = lake(1.0, Fluid::WATER);
    fill(&mut world, cube(20.0), [10.0, -10.0, 0.0], Fluid::WATER);
    fill(&mut world, cube(20.0), [0.0, -8.0, 0.0], Fluid::new(600.0, 1.0));
    let block = world.add(floating(cuboid([3.0, 1.0, 3.0]), 700.0).position([0.0, 1.0, 0.0]));
    world.run(40.0);
    // A quarter of it is in the water, and the rest in the oil.
    assert_near(world.at(block).y, 0.25, 0.005);
    assert_near(world.fluid_depth([1.0, -3.0, 0.0]).unwrap().unwrap().0, 5.0, 1e-3);
    assert_eq!(world.fluid_depth([1.0, 3.0, 0.0]), Ok(None));
}

#[test]
fn with_no_drag_a_body_bobs_with_its_period_and_keeps_its_energy() {
    for (size, _) in SCALES {
        let (mut world, _) = lake(size, Fluid::new(1000.0, 0.0));
        let raft = world
            .add(floating(cuboid(Vec3::new(4.0, 2.0, 4.0) * size), 500.0).position(Vec3::Y * 0.5 * size));
        let (period, mut time) = (2.0 * PI * (size / G).sqrt(), 0.0);
        world.watch(3.0 * period, |world| {
            time += DT;
            assert_near(
                world.at(raft).y,
                0.5 * size * (2.0 * PI * (time + 0.5 * H) / period).cos(),
                0.01 * size,
            );
        });
    }
}

#[test]
fn a_sinking_cube_reaches_its_terminal_speed_and_a_current_carries_a_raft() {
    for (size, _) in SCALES {
        let (mut world, water) = lake(size, Fluid::WATER);
        let stone = world.add(floating(cube(size), 8000.0).position(Vec3::NEG_Y * 2.0 * size));
        world.run(5.0 * size.sqrt());
        // For a drag coefficient of 1. Skin friction and the linear terms take a little more.
        assert_relative(-world.get(stone).velocity().y, 0.975 * (2.0 * 7.0 * G * size).sqrt(), 0.025);

        world.remove_body(stone).unwrap();
        let raft = world.add(floating(cuboid(Vec3::new(2.0, 0.4, 2.0) * size), 500.0));
        world.run(2.0);
        assert!(world.get(raft).is_sleeping());
        let mut river = Fluid::WATER;
        river.current = Vec3::new(2.0, 0.0, 1.0) * size.sqrt();
        world.edit(water).set_fluid(Some(river)).unwrap();
        world.run(20.0 * size.sqrt());
        assert_near(world.get(raft).velocity().distance(river.current), 0.0, 0.02 * size.sqrt());
    }
}

#[test]
fn a_hull_rights_itself() {
    let keel = [
        [-1.0, 0.5, -2.0],
        [1.0, 0.5, -2.0],
        [-1.0, 0.5, 1.0],
        [1.0, 0.5, 1.0],
        [0.0, 0.5, 2.5],
        [0.0, -0.5, -2.0],
        [0.0, -0.5, 1.5],
    ];
    for (shape, center, heel) in
        [(Shape::hull(&keel.map(Vec3::from)).unwrap(), Some(Vec3::NEG_Y * 0.3), 2.0), (tub(), None, 0.6)]
    {
        let (mut world, _) = lake(1.0, Fluid::WATER);
        let boat = world.add(dynamic(shape, 1500.0).rotation(Quat::from_rotation_z(heel)));
        world.edit(boat).set_local_center_of_mass(center).unwrap();
        world.run(40.0);
        assert_near((world.get(boat).rotation() * Vec3::X).y, 0.0, 0.01);
        assert!((world.get(boat).rotation() * Vec3::Y).y > 0.98);
    }
}

#[test]
fn a_light_raft_carries_a_heavy_load_and_a_buoy_pulls_on_its_mooring() {
    for raft_mass in [2.0, 50.0, 800.0] {
        let (mut world, _) = lake(1.0, Fluid::WATER);
        let raft = world.add(dynamic(cuboid([3.0, 0.5, 3.0]), raft_mass).position([0.0, 0.2, 0.0]));
        let cargo = world.add(dynamic(cuboid([1.0, 0.5, 1.0]), 1500.0).position([0.0, 0.8, 0.0]));
        let buoy = world.add(dynamic(cube(1.0), raft_mass).position([20.0, -3.0, 0.0]));
        let anchor = world.add(fixed(cube(0.1)).position([20.0, -6.0, 0.0]));
        let mooring = world.join(JointDef::pin(anchor, buoy, [20.0, -6.0, 0.0]));
        world.run(20.0);
        assert_near(0.25 - world.at(raft).y, (raft_mass + 1500.0) / 9000.0, 0.003);
        assert_near(world.at(cargo).y - world.at(raft).y, 0.5, 0.003);
        assert!(world.get(cargo).is_sleeping());
        assert_relative(world.read(mooring).force().length(), G * (1000.0 - raft_mass), 0.01);
    }
}

#[test]
fn a_sleeping_raft_follows_the_water_and_falls_without_it() {
    let (mut world, water) = lake(1.0, Fluid::WATER);
    let raft = world.add(floating(cuboid([2.0, 0.4, 2.0]), 500.0));
    for level in [0.0, 1.0, -2.0] {
        world.edit(water).set_position([0.0, level - 50.0, 0.0]).unwrap();
        world.run(15.0);
        assert!(world.get(raft).is_sleeping());
        assert_near(world.at(raft).y, level, 0.002);
    }
    world.remove_body(water).unwrap();
    world.run(1.0);
    assert_near(world.get(raft).velocity().y, -G, 1e-3);
}

#[test]
fn a_character_knows_its_depth() {
    let mut world = with_floor();
    fill(&mut world, cuboid([10.0, 1.2, 10.0]), [0.0, 0.6, 0.0], Fluid::WATER);
    let shape = CharacterShape::Capsule { radius: 0.4, height: 1.8 };
    let [wading, dry] = [0.0, 8.0].map(|x| world.add_character(shape, [x, 0.0, 0.0]).unwrap());
    world.run(0.5);
    assert_near(world.character(wading).unwrap().depth(), 1.2, 0.005);
    assert_eq!(world.character(dry).unwrap().depth(), 0.0);
}

#[test]
fn a_bad_fluid_is_refused() {
    let (mut world, water) = lake(1.0, Fluid::WATER);
    for fluid in [Fluid::new(-1.0, 1.0), Fluid::new(1000.0, f32::NAN)] {
        assert!(matches!(world.edit(water).set_fluid(Some(fluid)), Err(Error::OutOfRange { .. })));
    }
    assert_eq!(world.get(water).fluid(), Some(Fluid::WATER));
    for def in [fixed(cube(1.0)), fixed(tub()).sensor(true)] {
        let body = world.add(def);
        assert_eq!(world.edit(body).set_fluid(Some(Fluid::WATER)), Err(Error::CannotHoldFluid));
    }
}

#[test]
fn what_floats_drifts_with_the_current_despite_its_damping() {
    let mut river = Fluid::WATER;
    river.current = Vec3::X * 3.0;
    for (extents, density) in [([2.0, 0.3, 3.0], 300.0), ([20.0, 2.0, 6.0], 600.0), ([0.2, 0.03, 0.2], 5.0)] {
        let (mut world, _) = lake(3.0, river);
        let body = world.add(floating(cuboid(extents), density));
        world.run(100.0);
        assert_relative(world.get(body).velocity().x, 3.0, 0.02);
    }
}

/// With skin friction, a cube has the drag coefficient C = 1.036. A depth x leaves exp(−C ρ A x / 2 m) of its speed.
#[test]
fn a_fast_body_is_slowed_by_shallow_water_at_any_rate() {
    for (size, speed) in [(0.005f32, 100.0), (0.1, 300.0), (0.5, 300.0)] {
        for (depth, density) in [(0.2, 300.0), (3.0, 8000.0), (12.0, 3000.0)] {
            for (rate, phase) in [(30.0, 0.1), (30.0, 0.55), (60.0, 0.37), (144.0, 0.8)] {
                let (mut world, depth) = (weightless(), depth * size);
                fill(&mut world, cuboid([50.0, depth, 50.0]), Vec3::NEG_Y * 0.5 * depth, Fluid::WATER);
                let start = Vec3::Y * (size + speed / rate * (1.0 + phase));
                let shot =
                    world.add(floating(cube(size), density).position(start).velocity(Vec3::NEG_Y * speed));
                (0..(0.5 * rate) as u32).for_each(|_| world.step(1.0 / rate).unwrap());
                let exponent = (speed / -world.get(shot).velocity().y).ln();
                assert_relative(exponent, 1.036 * 500.0 * depth / (density * size), 0.01);
            }
        }
    }
}

#[test]
fn a_light_body_that_a_joint_holds_in_a_current_has_its_steady_drag() {
    for (size, density, speed) in [(0.02f32, 50.0, 3.0), (0.2, 50.0, 10.0), (0.2, 500.0, 15.0)] {
        for rate in [30.0, 60.0, 144.0] {
            let mut current = Fluid::WATER;
            current.current = Vec3::X * speed;
            let (mut world, _) = lake(1.0, current);
            world.set_gravity(Vec3::ZERO).unwrap();
            let block = world.add(floating(cube(size), density).position(Vec3::NEG_Y * 5.0));
            let weld = world.join(JointDef::weld(None, block));
            (0..rate as u32).for_each(|_| world.step(1.0 / rate).unwrap());
            assert_relative(world.read(weld).force().length(), 1.036 * 500.0 * (size * speed).powi(2), 0.06);
        }
    }
}

#[test]
fn a_shot_feels_the_water_before_a_floor_and_not_that_behind_it() {
    let rebound = |floor_depth: f32, rate: f32, phase: f32| {
        let (mut world, _) = lake(1.0, Fluid::WATER);
        world.add(fixed(cuboid([200.0, 0.02, 200.0])).position(Vec3::NEG_Y * (floor_depth + 0.01)));
        let shot = floating(sphere(0.02), 2000.0).friction(0.0).restitution(0.8);
        let shot = world.add(shot.position(Vec3::Y * (2.0 + phase)).velocity([60.0, -60.0, 0.0]));
        (0..(0.2 * rate) as u32).for_each(|_| world.step(1.0 / rate).unwrap());
        world.get(shot).velocity()
    };
    let expected = rebound(0.1, 2000.0, 0.0).length();
    for (rate, phase) in
        [30.0, 60.0, 144.0].into_iter().flat_map(|rate| [0.0, 0.13, 0.37, 0.81].map(|phase| (rate, phase)))
    {
        assert_relative(rebound(-0.02, rate, phase).x, 60.0, 1e-3);
        assert_relative(rebound(0.1, rate, phase).length(), expected, 0.25);
    }
}
