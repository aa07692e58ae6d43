//! Bodies on triangle meshes.

use crate::kit::*;
use crate::shapes::{box_triangles, capsule, corners, cylinder, every_kind, prism, table};

/// A flat floor of 40 × 40 cells, with hundreds of triangles that are repeated or have no area.
fn littered_floor(scale: f32) -> Shape {
    let (mut vertices, mut triangles) = grid(40, |_, _| 0.0);
    for i in (0..100).map(|i| 41 * (i % 40) + i % 37) {
        vertices.push(vertices[i as usize] + Vec3::new(1e-7, 0.0, 0.5));
        triangles.extend([
            [i, i, i + 1],
            [i, i + 1, i + 2],
            [i, i + 1, vertices.len() as u32 - 1],
            [i + 1, i, i + 41],
        ]);
    }
    let rescaled: Vec<_> = vertices.iter().map(|vertex| vertex / scale * scale).collect();
    Shape::mesh(&rescaled, &triangles).unwrap()
}

#[test]
fn a_ball_rolls_over_the_inner_edges_of_a_mesh_without_a_hop() {
    let floors = [flat_mesh(40), littered_floor(1.0), littered_floor(0.001)];
    for (ground, degrees) in
        floors.iter().flat_map(|ground| [0f32, 17.0, 45.0].map(|degrees| (ground, degrees)))
    {
        assert_eq!(ground.triangle_count(), 3200);
        let direction = Quat::from_rotation_y(degrees.to_radians()) * Vec3::X;
        let mut world = World::new();
        world.add(fixed(ground.clone()));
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
fn every_kind_of_shape_slides_over_a_mesh_without_tripping() {
    for shape in every_kind() {
        let mut world = World::new();
        world.add(fixed(flat_mesh(40)));
        let velocity = Vec3::new(5.0, 0.0, 1.3);
        let def = dynamic(shape.clone(), 1.0).friction(0.0).velocity(velocity);
        let body = world.add(def.position([-15.0, 0.25, 0.0]));
        world.watch(6.0, |world| assert!(world.get(body).velocity().distance(velocity) < 0.05, "{shape:?}"));
    }
}

/// Drops a hundred, and checks that they end at a height in `above` over the ground. All must fall asleep, but for any
/// that are still rolling down a nearly level facet.
fn drop_on_hills(def: BodyDef, seconds: f32, above: std::ops::Range<f32>) {
    let height = |x: f32, z: f32| (0.4 * x).sin() * (0.4 * z).cos();
    let (vertices, triangles) = grid(60, height);
    let mut world = World::new();
    world.add(fixed(Shape::mesh(&vertices, &triangles).unwrap()));
    for i in 0..100 {
        let def = def.clone().rotation(Quat::from_scaled_axis(Vec3::new(i as f32, 1.0, 2.0)));
        world.add(def.position([2.5 * f64::from(i % 10) - 12.0, 3.0, 2.5 * f64::from(i / 10) - 12.0]));
    }
    world.run(seconds);
    let moving = world.bodies().filter(|body| body.velocity() != Vec3::ZERO);
    let moving: Vec<_> = moving.map(|body| (body.id(), body.position())).collect();
    assert_eq!(world.stats().awake_bodies, moving.len());
    world.run(1.0);
    for (id, start) in moving {
        let (body, travel) = (world.get(id), world.get(id).position() - start);
        assert!(travel.y < 0.0 && travel.length() > 0.002, "{:?} moved by {travel}", body.shape());
        assert_near(body.velocity().length() / body.angular_velocity().length(), 0.3, 0.01);
    }
    for Vec3 { x, y, z } in world.bodies().filter(BodyRef::is_dynamic).map(|body| body.position().as_vec3()) {
        assert!(above.contains(&(y - height(x, z))), "{x} {y} {z}");
    }
}

#[test]
fn boxes_dropped_on_hills_come_to_rest_above_them() {
    drop_on_hills(dynamic(cuboid([1.0, 0.6, 1.7]), 1.0), 12.0, 0.25..1.1);
}

#[test]
fn hulls_and_compounds_dropped_on_hills_come_to_rest_above_them() {
    drop_on_hills(dynamic(prism(5, 0.8, 0.5), 1.0), 12.0, 0.2..1.3);
    let bar = |size: [f32; 3]| (cuboid(size), Vec3::ZERO, Quat::IDENTITY);
    let jack = Shape::compound([[1.4, 0.2, 0.2], [0.2, 1.4, 0.2], [0.2, 0.2, 1.4]].map(bar)).unwrap();
    drop_on_hills(dynamic(jack, 1.0), 12.0, 0.2..1.0);
}

#[test]
fn round_shapes_dropped_on_hills_come_to_rest_once_they_have_stopped_rolling() {
    // With no damping they would rock for ever. With it, one cylinder in 40 is still rolling downhill after 30 s.
    for shape in [sphere(0.3), capsule(0.3, 1.5), cylinder(0.3, 1.2)] {
        drop_on_hills(dynamic(shape, 1.0).damping(0.5, 2.0), 60.0, 0.2..1.5);
    }
}

#[test]
fn what_stands_on_the_ends_of_cylinders_comes_to_rest_on_hills() {
    for shape in [table(), cylinder(0.3, 0.5)] {
        drop_on_hills(dynamic(shape, 1.0).damping(0.5, 2.0), 40.0, 0.2..1.5);
    }
}

#[test]
fn meshes_dropped_on_hills_come_to_rest_above_them() {
    let hollow = Shape::mesh(&corners(Vec3::new(1.0, 0.6, 1.7)), &box_triangles()).unwrap();
    // One in several hundred is still rocking after 8 s.
    drop_on_hills(dynamic(hollow, 1.0), 12.0, 0.25..1.1);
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

#[test]
fn vertices_are_welded_wherever_they_lie() {
    for step in 0..200 {
        let mut vertices = corners(Vec3::splat(0.01 + 2e-6 * step as f32));
        let mut triangles = box_triangles();
        vertices.push(vertices[0] + 4e-6);
        triangles[0][0] = 8;
        assert!(Shape::mesh(&vertices, &triangles).unwrap().volume() > 0.0, "it is open at {step}");
    }
}

#[test]
fn a_mesh_with_mass_lands_on_a_mesh_whether_closed_inside_out_open_or_flat() {
    let (vertices, closed) = (corners(Vec3::ONE), box_triangles());
    let inside_out: Vec<_> = closed.iter().map(|&[a, b, c]| [a, c, b]).collect();
    // The moments of inertia about Y: of a solid cube, of five square sheets, and of one.
    let meshes = [(&closed[..], 1.667), (&inside_out, 1.667), (&closed[..10], 3.0), (&closed[8..10], 1.667)];
    for (triangles, moment) in meshes {
        let mut world = World::new();
        world.add(fixed(flat_mesh(10)));
        let body =
            world.add(dynamic(Shape::mesh(&vertices, triangles).unwrap(), 10.0).position([0.2, 2.5, 0.3]));
        assert_near(world.get(body).inertia().y_axis.y, moment, 0.01 * moment);
        world.run(5.0);
        assert_near(world.at(body).y, 0.5, 0.001);
        assert!(world.get(body).is_sleeping());
    }
}

#[test]
fn a_mesh_with_mass_keeps_its_hollow_for_a_ball_and_for_another_mesh() {
    let tub = |size| Shape::mesh(&corners(Vec3::splat(size)), &box_triangles()[..10]).unwrap();
    for (content, height) in [(sphere(0.2), 0.2), (tub(0.6), 0.3)] {
        let mut world = World::new();
        world.add(fixed(flat_mesh(10)));
        let outer = world.add(dynamic(tub(1.0), 10.0).position([0.0, 2.5, 0.0]));
        world.run(2.0);
        let inner = world.add(dynamic(content, 1.0).position([0.1, 2.0, 0.0]).velocity([0.1, 0.0, 0.1]));
        world.run(4.0);
        assert_near(world.at(inner).y, height, 0.001);
        assert!((world.at(inner) - world.at(outer)).abs().max_element() < 0.305);
    }
}

#[test]
fn a_mesh_that_starts_sunk_in_another_comes_out() {
    let mut world = World::new();
    world.add(fixed(flat_mesh(10)));
    let hollow = Shape::mesh(&corners(Vec3::ONE), &box_triangles()).unwrap();
    let places = [[-2.7, 0.495, 0.2], [0.3, 0.48, 0.2], [2.3, 0.3, 0.2]];
    let bodies = places.map(|place| world.add(dynamic(hollow.clone(), 1.0).position(place)));
    world.run(3.0);
    for body in bodies {
        assert_near(world.at(body).y, 0.5, 0.001);
    }
}
