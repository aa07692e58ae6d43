//! Bodies on triangle meshes.

use crate::kit::*;

#[test]
fn a_ball_rolls_over_the_inner_edges_of_a_mesh_without_a_hop() {
    for degrees in [0f32, 17.0, 45.0] {
        let direction = Quat::from_rotation_y(degrees.to_radians()) * Vec3::X;
        let mut world = World::new();
        world.add(fixed(flat_mesh(40)));
        let start = (Vec3::Y * 0.5 - 15.0 * direction).as_dvec3();
        let def = dynamic(sphere(0.5), 1.0)
            .velocity(10.0 * direction)
            .angular_velocity(20.0 * Vec3::Y.cross(direction));
        let ball = world.add(def.position(start));
        world.watch(3.0, |world| assert_near(world.get(ball).velocity().y, 0.0, 0.02));
        let travel = (world.at(ball) - start).as_vec3();
        assert_near(travel.length(), 30.0, 0.3);
        assert_near(travel.normalize().cross(direction).length().to_degrees(), 0.0, 0.2);
    }
}

#[test]
fn a_box_slides_over_the_inner_edges_of_a_mesh_without_tripping() {
    for (degrees, size) in [(0f32, 0.5), (17.0, 1.0), (45.0, 3.0)] {
        let direction = Quat::from_rotation_y(degrees.to_radians()) * Vec3::X;
        let mut world = World::new();
        world.add(fixed(flat_mesh(40)));
        let start = (Vec3::Y * 0.5 * size - 15.0 * direction).as_dvec3();
        let block =
            world.add(dynamic(cube(size), 1.0).friction(0.0).position(start).velocity(5.0 * direction));
        world.watch(6.0, |world| {
            assert_near(world.get(block).velocity().distance(5.0 * direction), 0.0, 0.05)
        });
    }
}

#[test]
fn boxes_dropped_on_hills_come_to_rest_above_them() {
    let height = |x: f32, z: f32| (0.4 * x).sin() * (0.4 * z).cos();
    let (vertices, triangles) = grid(40, height);
    let mut world = World::new();
    world.add(fixed(Shape::mesh(&vertices, &triangles).unwrap()));
    for i in 0..100 {
        let def = dynamic(cuboid([1.0, 0.6, 1.7]), 1.0)
            .rotation(Quat::from_scaled_axis(Vec3::new(i as f32, 1.0, 2.0)));
        world.add(def.position([2.5 * f64::from(i % 10) - 12.0, 3.0, 2.5 * f64::from(i / 10) - 12.0]));
    }
    world.run(8.0);
    assert_eq!(world.stats().awake_bodies, 0);
    for Vec3 { x, y, z } in world.bodies().filter(BodyRef::is_dynamic).map(|body| body.position().as_vec3()) {
        assert!((0.25..1.1).contains(&(y - height(x, z))), "{x} {y} {z}");
    }
}

#[test]
fn a_ball_and_a_box_lie_in_a_groove_touching_both_sides() {
    let (vertices, triangles) = grid(10, |x, _| x.abs());
    let mut world = World::new();
    world.add(fixed(Shape::mesh(&vertices, &triangles).unwrap()));
    let ball = world.add(dynamic(sphere(0.5), 1.0).position([0.1, 1.5, 2.0]));
    let diamond = Quat::from_rotation_z(45f32.to_radians());
    let block = world.add(dynamic(cube(1.0), 1.0).rotation(diamond).position([0.1, 1.5, -2.0]));
    world.run(4.0);
    for body in [ball, block] {
        assert_near(world.at(body).with_z(0.0).distance(DVec3::Y * 0.5f64.sqrt()), 0.0, 0.01);
    }
}

#[test]
fn a_mesh_is_solid_from_both_sides() {
    let mut world = World::new();
    world.add(fixed(flat_mesh(4)).rotation(Quat::from_rotation_x(std::f32::consts::PI)));
    let block = world.add(dynamic(cube(1.0), 1.0).position([0.3, 1.0, 0.3]));
    world.run(2.0);
    assert_near(world.at(block).y, 0.5, 0.005);
}

#[test]
fn repeated_and_degenerate_triangles_are_left_out() {
    let (mut vertices, mut triangles) = grid(4, |_, _| 0.0);
    let (clean, first) = (triangles.len(), vertices.len() as u32);
    vertices.extend([vertices[0], vertices[1], vertices[5], Vec3::ZERO, Vec3::X, Vec3::new(0.5, 0.0, 1e-7)]);
    triangles.extend([
        [0, 0, 1],
        [0, 1, 2],
        [1, 0, 5],
        [first, first + 1, first + 2],
        [first + 3, first + 4, first + 5],
    ]);
    assert_eq!(Shape::mesh(&vertices, &triangles).unwrap().triangle_count(), clean);
}
