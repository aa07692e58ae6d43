//! Fast bodies hit what is in their way, and nothing else.

use crate::kit::*;

fn projectiles() -> [Shape; 4] {
    [sphere(0.05), cube(0.1), Shape::cylinder(0.05, 0.1).unwrap(), Shape::capsule(0.025, 0.1).unwrap()]
}

/// Walls whose near face is the plane y = 0.
fn thin_walls() -> [BodyDef; 2] {
    [fixed(cuboid([100.0, 0.02, 100.0])).position([0.0, -0.01, 0.0]), fixed(flat_mesh(100))]
}

/// How far the body reaches below y = 0.
fn penetration(world: &World, body: BodyId) -> f64 {
    let (body, probe) = (world.get(body), cuboid([2.0, 0.1, 2.0]));
    let below = body.position().with_y(-1.05);
    let hit =
        world.shape_cast(&probe, below, Quat::IDENTITY, [0.0, 1.0, 0.0], |other| other.id() == body.id());
    hit.unwrap().map_or(0.0, |hit| f64::from(1.0 - hit.distance))
}

#[test]
fn nothing_tunnels_through_a_thin_wall() {
    for (wall, shape) in thin_walls().iter().flat_map(|wall| projectiles().map(|shape| (wall, shape))) {
        for (speed, degrees) in [(50.0, 0f32), (50.0, 60.0), (300.0, 0.0), (300.0, 60.0)] {
            let mut world = weightless();
            world.add(wall.clone());
            let direction = Quat::from_rotation_z(degrees.to_radians()) * Vec3::NEG_Y;
            let shots: Vec<_> = (0..50u8)
                .map(f32::from)
                .map(|i| {
                    let start =
                        Vec3::new(-40.0, 0.0, 1.7 * i - 42.0) - direction * (1.0 + speed * DT * i / 50.0);
                    let def =
                        dynamic(shape.clone(), 1.0).position(start).velocity(direction * speed).layers(2, 1);
                    world.add(def)
                })
                .collect();
            world.watch(0.2, |world| {
                for &shot in &shots {
                    let (height, depth) = (world.at(shot).y, penetration(world, shot));
                    assert!(
                        height > 0.0 && depth < 0.02,
                        "{shape:?} at {speed} m/s, {degrees}°: {height}, {depth}"
                    );
                }
            });
        }
    }
}

#[test]
fn tumbling_projectiles_stay_on_their_side_of_a_thin_wall() {
    let rod = cuboid([0.02, 0.02, 0.6]);
    for wall in thin_walls() {
        let mut world = weightless();
        world.add(wall);
        for (i, shape) in
            (0..200u8).map(f32::from).zip(projectiles().into_iter().chain([rod.clone()]).cycle())
        {
            let def =
                dynamic(shape, 1.0).rotation(Quat::from_scaled_axis(Vec3::new(i, 0.3 * i, 1.0))).layers(2, 1);
            let def =
                def.angular_velocity([i % 30.0, 5.0, i % 7.0]).velocity([i % 11.0, -40.0 - 2.0 * i, 0.0]);
            world.add(def.restitution(i % 3.0 * 0.4).position(Vec3::new(
                0.1 * i - 10.0,
                1.0 + 0.03 * i,
                0.0,
            )));
        }
        world.watch(0.2, |world| {
            for body in world.bodies().filter(BodyRef::is_dynamic) {
                assert!(body.position().y > 0.0, "{body:?}");
            }
        });
    }
}

/// Throws a thin body at a wall, and returns how far it ends through that, over its length.
fn thin_throw(kind: usize, is_mesh: bool, seed: u64) -> f32 {
    let sheet = |half: f32| {
        let corners =
            [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|(y, z)| half * Vec3::new(0.0, y, z));
        Shape::mesh(&corners, &[[0, 1, 2], [0, 2, 3]]).unwrap()
    };
    let mut random = fastrand::Rng::with_seed(seed);
    let mut next = || random.f32();
    let length = 0.05 * 40f32.powf(next());
    let width = length / (20.0 * 10f32.powf(next()));
    let (shape, reach) = match kind {
        0 => (Shape::capsule(0.5 * width, length).unwrap(), Vec3::new(0.0, 0.5, 0.0)),
        1 => (cuboid([width, length, width]), Vec3::new(0.0, 0.5, 0.0)),
        2 => (cuboid([width, length, 0.2 * length]), Vec3::new(0.0, 0.5, 0.1)),
        3 => (Shape::cone(width, length).unwrap(), Vec3::new(0.0, 0.5, 0.0)),
        4 => (Shape::cylinder(0.5 * length, width).unwrap(), Vec3::new(0.35, 0.0, 0.35)),
        _ => (sheet(0.5 * length), Vec3::new(0.0, 0.5, 0.5)),
    };
    let mut world = weightless();
    let wall = if is_mesh { sheet(3000.0 * length.min(0.1)) } else { cuboid([0.5 * width, 500.0, 500.0]) };
    world.add(BodyDef::fixed(wall));
    let speed = 5.0 * 60f32.powf(next());
    let def = BodyDef::dynamic(shape, 1.0)
        .friction(next())
        .restitution(if seed.is_multiple_of(3) { 0.5 } else { 0.0 })
        .position(Vec3::new(-length - speed / 60.0 * next(), 0.3, 0.7))
        .rotation(Quat::from_array([(); 4].map(|()| next() - 0.5)))
        .velocity(speed * Vec3::new(1.0, next() - 0.5, next() - 0.5));
    let spin = Vec3::from([(); 3].map(|()| next() - 0.5));
    let body =
        world.add(def.angular_velocity(spin * if seed.is_multiple_of(2) { 100.0 * next() } else { 0.0 }));
    world.run(40.0 / 60.0);
    world.at(body).x as f32 / length + (world.get(body).rotation().inverse() * Vec3::X).abs().dot(reach)
}

#[test]
fn a_thin_body_neither_lodges_in_a_thin_wall_nor_passes_it() {
    // These pierce the mesh at its diagonal, or pivot on their tips, or land nearly flat.
    let rare = [56, 83, 140, 255, 338, 356, 365, 475, 640, 697, 725, 781, 949, 989];
    for (kind, is_mesh) in (0..6).flat_map(|kind| [(kind, false), (kind, true)]) {
        // A sheet is stopped by its core as it turns, or one of its triangles sinks through.
        let of_sheets = [452, 3023, 3416, 3698, 4972, 5147, 10021, 16876];
        for seed in (0..30).chain(rare).chain(of_sheets) {
            let through = thin_throw(kind, is_mesh, seed);
            assert!(through < 0.03, "kind {kind}, mesh {is_mesh}, seed {seed}: {through}");
        }
    }
}

#[test]
fn a_wildly_spinning_body_stays_in_a_thin_walled_room_and_gains_no_energy() {
    let energy = |body: BodyRef| {
        let spin = body.rotation().conjugate() * body.angular_velocity();
        body.mass() * body.velocity().length_squared() + spin.dot(body.inertia() * spin)
    };
    let shapes =
        [cuboid([0.09, 0.5, 0.5]), Shape::capsule(0.06, 0.3).unwrap(), Shape::cylinder(0.15, 0.05).unwrap()];
    let mut random = fastrand::Rng::with_seed(1);
    let mut vector = |size: f32| size * (2.0 * Vec3::from([(); 3].map(|()| random.f32())) - 1.0);
    for shape in shapes.iter().cycle().take(900) {
        let mut world = weightless();
        for (axis, side) in Vec3::AXES.into_iter().flat_map(|axis| [(axis, -3.01), (axis, 3.01)]) {
            world.add(fixed(cuboid(7.0 * (1.0 - axis) + 0.02 * axis)).position(side * axis));
        }
        let def = dynamic(shape.clone(), 2.0).restitution(0.8).rotation(Quat::from_scaled_axis(vector(3.0)));
        let body = world.add(def.velocity(vector(150.0)).angular_velocity(vector(10.0)));
        let mut last = energy(world.get(body));
        world.watch(0.5, |world| {
            let now = energy(world.get(body));
            assert!(world.at(body).abs().max_element() < 3.0, "{shape:?} is out");
            assert!(now < 1.05 * std::mem::replace(&mut last, now), "{shape:?} gained energy");
        });
    }
}

#[test]
fn a_body_driven_at_a_wall_in_every_step_stays_out_of_it() {
    for (wall, shape) in thin_walls().iter().flat_map(|wall| projectiles().map(|shape| (wall, shape))) {
        let mut world = weightless();
        world.add(wall.clone());
        let shot = world.add(dynamic(shape.clone(), 1.0).position([0.3, 1.0, 0.2]));
        world.watch(10.0, |world| {
            let (height, depth) = (world.at(shot).y, penetration(world, shot));
            assert!(height > 0.0 && depth < 0.02, "{shape:?}: {height}, {depth}");
            world.edit(shot).set_velocity([0.0, -100.0, 0.0]).unwrap();
        });
    }
}

#[test]
fn with_ccd_off_a_bullet_does_tunnel() {
    let mut world = weightless();
    world.add(thin_walls()[0].clone());
    let shot = world
        .add(dynamic(sphere(0.05), 1.0).position([0.0, 1.0, 0.0]).velocity([0.0, -300.0, 0.0]).ccd(false));
    world.run(0.1);
    assert!(world.at(shot).y < -20.0);
}

#[test]
fn two_fast_bodies_meet_head_on() {
    for restitution in [0.0, 1.0] {
        let mut world = weightless();
        let ball = |side: f32| {
            dynamic(sphere(0.1), 1.0).position(Vec3::X * 5.0 * side).velocity(Vec3::X * -100.0 * side)
        };
        let balls = [-1f32, 1.0].map(|side| (world.add(ball(side).restitution(restitution)), side));
        world.run(0.2);
        for (ball, side) in balls {
            assert_near(world.get(ball).velocity().x, 100.0 * side * restitution, 0.1);
            // They collided at 0.049 s, and the rest of that step was not lost.
            assert_near(world.at(ball).x, side * (0.1 + 100.0 * 0.151 * restitution), 0.02);
        }
    }
}

#[test]
fn an_impact_steals_no_time() {
    for shape in [sphere(0.25), cube(0.5)] {
        let mut world = with_floor();
        let body = world
            .add(dynamic(shape, 1.0).friction(0.0).position([-30.0, 0.35, 0.0]).velocity([30.0, -2.0, 0.0]));
        let mut last = -30.0;
        world.watch(2.0, |world| {
            assert_near(world.at(body).x - std::mem::replace(&mut last, world.at(body).x), 0.5, 0.025)
        });
        assert_near(last, 30.0, 0.1);
    }
}

#[test]
fn a_ball_that_rebounds_twice_in_a_step_keeps_its_speed_and_its_time() {
    let mut world = weightless();
    world.add(floor());
    world.add(fixed(cuboid([0.02, 100.0, 100.0])).position([-0.01, 0.0, 0.0]));
    let def = dynamic(sphere(0.05), 0.01).friction(0.0).restitution(1.0).velocity([-120.0, -120.0, 0.0]);
    let ball = world.add(def.position([1.05, 0.55, 0.0]));
    world.run(DT);
    assert_near(world.get(ball).velocity().distance([120.0, 120.0, 0.0].into()), 0.0, 0.1);
    assert_near(world.at(ball).distance([1.05, 1.55, 0.0].into()), 0.0, 0.02);
    assert_eq!(world.take_events().filter(|event| event.began).count(), 2);
}

#[test]
fn a_body_struck_by_a_heavy_fast_one_is_not_driven_through_the_wall_behind_it() {
    for wall in thin_walls() {
        let mut world = weightless();
        world.add(wall);
        let pebble = world.add(dynamic(sphere(0.05), 0.1).position([0.3, 0.6, 0.2]));
        world.add(dynamic(cube(1.0), 50.0).position([0.3, 4.0, 0.2]).velocity([0.0, -80.0, 0.0]));
        world.watch(0.5, |world| assert!(world.at(pebble).y > 0.0));
    }
}

#[test]
fn a_fast_paddle_hits_what_it_sweeps() {
    for start in 0..20u8 {
        let mut world = weightless();
        let blade = cuboid([1.0, 0.05, 0.05]).with_offset([0.5, 0.0, 0.0]).unwrap();
        let paddle = BodyDef::kinematic(blade)
            .local_center_of_mass(Vec3::ZERO)
            .friction(0.0)
            .angular_velocity([0.0, 0.0, 30.0]);
        world.add(paddle.rotation(Quat::from_rotation_z(-0.3 - 0.025 * f32::from(start))));
        let ball = world.add(dynamic(sphere(0.02), 1.0).position([0.8, 0.0, 0.0]));
        world.run(0.15);
        let speed = world.get(ball).velocity().length();
        assert!((22.0..=42.0).contains(&speed), "start {start}: {speed}");
    }
}

#[test]
fn a_spinning_dynamic_bat_hits_what_it_sweeps() {
    for start in 0..20u8 {
        let mut world = weightless();
        let bat = dynamic(cuboid([2.0, 0.05, 0.05]), 10.0).angular_velocity([0.0, 0.0, 40.0]);
        world.add(bat.rotation(Quat::from_rotation_z(-0.3 - 0.033 * f32::from(start))));
        let ball = world.add(dynamic(sphere(0.02), 0.05).position([0.8, 0.0, 0.0]));
        world.run(3.0 * DT);
        assert!(world.get(ball).velocity().y > 25.0, "start {start}: {}", world.get(ball).velocity());
    }
}

#[test]
fn a_near_miss_is_a_miss() {
    for (radius, speed, clearance) in [(0.5, 100.0, 0.05), (0.014, 4.0, 0.003), (0.014, 1.0, 0.003)] {
        for start in 0..20u8 {
            let mut world = weightless();
            world.add(fixed(cube(1.0)).position([0.5, -0.5, 0.0]));
            let from =
                Vec3::new(-radius - speed * DT * (3.0 + f32::from(start) / 20.0), radius + clearance, 0.0);
            let ball = world.add(dynamic(sphere(radius), 1.0).position(from).velocity(Vec3::X * speed));
            world.run(0.5);
            assert_near(world.get(ball).velocity().distance(Vec3::X * speed), 0.0, 1e-3 * speed);
            assert_eq!(world.take_events().count(), 0);
        }
    }
}

#[test]
fn a_wall_that_stopped_as_the_step_changed_still_stops_a_ball() {
    let mut world = weightless();
    let wall = BodyDef::kinematic(cuboid([0.05, 20.0, 20.0])).rotation(Quat::from_rotation_y(0.6));
    let wall = world.add(wall.velocity(Vec3::X * 30.0));
    world.step(DT).unwrap();
    world.edit(wall).set_velocity(Vec3::ZERO).unwrap();
    world.step(1.01 * DT).unwrap();
    let normal = Quat::from_rotation_y(0.6) * Vec3::X;
    for start in (0..20u8).map(|shot| 3.0 + 0.025 * f32::from(shot)) {
        let ball = dynamic(sphere(0.05), 1.0).position(world.at(wall) - (normal * start).as_dvec3());
        let ball = world.add(ball.velocity(normal * 30.0));
        world.run(0.3);
        assert!((world.at(ball) - world.at(wall)).as_vec3().dot(normal) < 0.0, "from {start} m");
        world.remove_body(ball).unwrap();
    }
}

#[test]
fn a_graze_on_one_part_of_a_level_does_not_hide_its_wall() {
    let corners = [[-1, 0, -9], [1, 0, -9], [1, 0, 0], [-1, 0, 0], [1, 1, 0], [-1, 1, 0]];
    let vertices = corners.map(|corner| glam::IVec3::from(corner).as_vec3());
    let mesh = Shape::mesh(&vertices, &[[0, 1, 2], [0, 2, 3], [3, 2, 4], [3, 4, 5]]).unwrap();
    let parts = [([2.0, 1.0, 9.0], [0.0, -0.5, -4.5]), ([2.0, 1.0, 0.01], [0.0, 0.5, 0.005])];
    let compound = Shape::compound(parts.map(|(size, at)| (cuboid(size), Vec3::from(at), Quat::IDENTITY)));
    for (level, half) in [(&mesh, 0.02), (&mesh, 0.1), (&compound.unwrap(), 0.02)] {
        for shape in [sphere(half), cube(2.0 * half), Shape::capsule(0.7 * half, 2.0 * half).unwrap()] {
            for (speed, shot) in
                [20.0, 60.0].into_iter().flat_map(|speed| (0..25u8).map(move |it| (speed, it)))
            {
                let mut world = World::new();
                world.add(fixed(level.clone()));
                let (above, down) = (0.075 + 0.03 * f32::from(shot % 5), 7.0 + 6.0 * f32::from(shot / 5));
                let from = Vec3::new(0.1, half * (1.0 + above), -0.8 * speed * DT - half);
                let def = dynamic(shape.clone(), 0.05).friction(0.0).velocity([0.0, -down * half, speed]);
                let body = world.add(def.position(from));
                world.run(3.0 * DT);
                assert!(world.at(body).z < 0.0, "{shape:?} at {speed} m/s, shot {shot}, on {level:?}");
            }
        }
    }
}

#[test]
fn a_ball_that_has_sunk_into_a_slope_stops_at_the_wall_at_its_foot() {
    let (radius, (sin, cos)) = (0.1, 30f32.to_radians().sin_cos());
    let [top, foot, crest] = [Vec3::new(0.0, 9.0 * sin, -9.0 * cos), Vec3::ZERO, Vec3::Y];
    let vertices = [top, foot, crest].map(|edge| [edge - Vec3::X, edge + Vec3::X]);
    let level = Shape::mesh(vertices.as_flattened(), &[[0, 1, 3], [0, 3, 2], [2, 3, 5], [2, 5, 4]]).unwrap();
    for gap in (0..40u8).map(|shot| 0.00025 * f32::from(shot)) {
        let mut world = World::new();
        world.add(fixed(level.clone()));
        let (z, above_slope) = (-radius - gap, radius - 0.004);
        let ball = dynamic(sphere(radius), 1.0).position(Vec3::new(0.3, (above_slope - z * sin) / cos, z));
        let ball = world.add(ball.friction(0.0).velocity(30.0 * Vec3::new(0.0, -sin, cos)));
        world.run(2.0 * DT);
        assert!(world.at(ball).z < 0.0, "from {gap} m");
    }
}

#[test]
fn a_sliding_box_that_ends_a_step_in_the_foot_of_a_rock_is_deflected() {
    let corners = [Vec3::Y, Vec3::X, Vec3::Z, -Vec3::X, -Vec3::Z, Vec3::X - Vec3::Z, Vec3::Z - Vec3::X];
    for (size, mass) in [(0.05f32, 0.1), (1.0, 1200.0), (5.0, 100_000.0)] {
        for (width, gap) in
            [1.0, 8.0].into_iter().flat_map(|width| [-0.004, -0.001, 0.0, 0.003].map(|gap| (width, gap)))
        {
            let (mut world, speed) = (World::new(), 60.0 * size);
            world.add(fixed(cuboid(Vec3::new(100.0, 1.0, 100.0) * size)).position(Vec3::NEG_Y * 0.5 * size));
            world.add(fixed(Shape::hull(&corners.map(|corner| corner * size)).unwrap()));
            let start = Vec3::new(0.08 * width, 0.15, -5.0 - 0.5 * width - gap) * size;
            let def = dynamic(cuboid(Vec3::new(width, 0.3, width) * size), mass).friction(0.0);
            let body = world.add(def.position(start).velocity(Vec3::Z * speed));
            world.run(0.12);
            assert!(
                world.get(body).velocity().z < 0.9 * speed,
                "{size}, {width}, {gap}: {:?}",
                world.get(body)
            );
        }
    }
}
