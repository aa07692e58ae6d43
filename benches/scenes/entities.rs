//! A scene as entities with bodies, made through the handle functions.

use b3d_api::*;

use crate::scenes::{self, BodyKind, Car, Joint, JointType, SceneDef, ShapeDef};

/// Returns an entity for each body. It knows only what the speed scenes use.
pub fn build(scene: &SceneDef) -> Vec<Entity> {
    b3d_init_physics();
    let models: Vec<_> = scene.shape_defs.iter().map(model).collect();
    let entities: Vec<_> = scene
        .bodies
        .iter()
        .map(|body| add(body, (&scene.shape_defs[body.shape_def], models[body.shape_def]), scene.sleep))
        .collect();
    models.into_iter().for_each(b3d_free_entity);
    scene.cars.iter().for_each(|car| add_wheels(entities[car.body], car));
    for &Joint { bodies, anchor, joint_type } in &scene.joints {
        let [a, b] = bodies.map(|body| b3d_get_entity_body(entities[body]));
        match joint_type {
            JointType::Pin => _ = b3d_create_pin_joint(a, b, anchor),
            JointType::Hinge { low, high } => {
                b3d_set_joint_limits(
                    b3d_create_hinge_joint(a, b, anchor, Vec3::Z),
                    low.to_degrees(),
                    high.to_degrees(),
                );
            }
            JointType::Cone { swing, twist } => {
                b3d_create_cone_twist_joint(a, b, anchor, Vec3::Y, swing.to_degrees(), twist.to_degrees());
            }
            _ => unreachable!("only the accuracy scenes have other joints"),
        }
    }
    entities
}

/// Its throttle is left at what holds it near its speed.
fn add_wheels(chassis: Entity, car: &Car) {
    let vehicle = b3d_create_vehicle(b3d_get_entity_body(chassis));
    b3d_set_vehicle_max_steering(vehicle, Car::MAX_STEERING.to_degrees());
    for hub in Car::WHEELS {
        let (wheel, turn) = (b3d_create_cylinder(12), b3d_get_world_orientation(chassis));
        b3d_set_scale(wheel, Car::WHEEL_RADIUS, 0.3 * Car::WHEEL_RADIUS, Car::WHEEL_RADIUS);
        b3d_set_position_vec(wheel, b3d_get_world_position(chassis) + turn * hub);
        b3d_set_world_orientation(wheel, turn * Quat::from_rotation_z(std::f32::consts::FRAC_PI_2));
        b3d_add_vehicle_wheel(
            vehicle,
            wheel,
            Car::WHEEL_RADIUS,
            if hub.z > 0.0 { WHEEL_STEERED } else { WHEEL_DRIVEN },
        );
    }
    b3d_drive_vehicle(vehicle, car.throttle(car.speed - 0.5), 0.0, car.steering, 0.0);
}

fn add(body: &scenes::Body, (shape_def, model): (&ShapeDef, Entity), sleep: bool) -> Entity {
    let set = |setter: fn(Body, f32, f32, f32), body: Body, Vec3 { x, y, z }| setter(body, x, y, z);
    let entity = b3d_copy_entity(model);
    let offset = if let ShapeDef::HeightField(grid) = shape_def { grid.origin() } else { Vec3::ZERO };
    b3d_set_position_vec(entity, body.position + offset);
    b3d_set_world_orientation(entity, body.rotation);
    let (shape, [width, height, depth]) = match *shape_def {
        ShapeDef::Capsule { half_segment, radius } if body.kind == BodyKind::Character => {
            let character = b3d_create_character_controller(entity, radius, 2.0 * (half_segment + radius));
            b3d_move_character(character, body.velocity.x, 0.0, body.velocity.z);
            return entity;
        }
        ShapeDef::Capsule { half_segment, radius } => {
            (BODY_CAPSULE, [2.0 * radius, 2.0 * (half_segment + radius), 0.0])
        }
        ShapeDef::Cuboid(_) => (BODY_BOX, [2.0; 3]),
        ShapeDef::Sphere(_) => (BODY_SPHERE, [2.0; 3]),
        ShapeDef::Cylinder { .. } => (BODY_CYLINDER, [2.0; 3]),
        ShapeDef::Hull(_) => (BODY_HULL, [0.0; 3]),
        ShapeDef::Mesh(..) => (BODY_MESH, [0.0; 3]),
        ShapeDef::HeightField(_) => (BODY_TERRAIN, [0.0; 3]),
        ShapeDef::Cuboids(_) => (BODY_COMPOUND, [0.0; 3]),
        ShapeDef::Hulls(_) => unreachable!("only the accuracy scenes have compounds of hulls"),
    };
    let mass = if body.kind == BodyKind::Dynamic { body.mass } else { 0.0 };
    let made = b3d_create_physics_body(entity, shape, mass, width, height, depth);
    if let ShapeDef::Cuboids(boxes) = shape_def {
        for &(half, center) in boxes {
            b3d_add_physics_body_shape(made, BODY_BOX, 2.0 * half, center, Vec3::ZERO);
        }
    }
    if body.kind == BodyKind::Kinematic {
        b3d_set_physics_body_mode(made, MODE_KINEMATIC);
    }
    if body.kind != BodyKind::Static {
        set(b3d_set_physics_body_velocity, made, body.velocity);
        set(b3d_set_physics_body_angular_velocity, made, body.spin.map(f32::to_degrees));
        b3d_set_physics_body_damping(made, 0.0, 0.0);
        b3d_set_physics_body_can_sleep(made, sleep);
    }
    if body.ghost {
        b3d_set_physics_body_layers(made, 0, 0);
    }
    b3d_set_physics_body_friction(made, body.friction);
    b3d_set_physics_body_restitution(made, body.restitution);
    entity
}

fn model(shape_def: &ShapeDef) -> Entity {
    let scaled = |entity: Entity, Vec3 { x, y, z }| {
        b3d_set_scale(entity, x, y, z);
        entity
    };
    match *shape_def {
        ShapeDef::Cuboid(half) => scaled(b3d_create_cube(), half),
        ShapeDef::Sphere(radius) => scaled(b3d_create_sphere(8), Vec3::splat(radius)),
        ShapeDef::Capsule { half_segment, radius } => {
            b3d_create_capsule(radius, 2.0 * (half_segment + radius))
        }
        ShapeDef::Cylinder { half_height, radius } => {
            scaled(b3d_create_cylinder(16), Vec3::new(radius, half_height, radius))
        }
        ShapeDef::Hull(ref points) => faceted(hull_faces(points)),
        ShapeDef::Mesh(ref vertices, ref triangles) => mesh(vertices, triangles),
        ShapeDef::HeightField(ref grid) => {
            let terrain = b3d_create_terrain(grid.cells as i32, grid.cells as i32);
            b3d_set_terrain_heights(terrain, 0, 0, grid.cells as i32 + 1, &grid.heights);
            scaled(terrain, Vec3::new(grid.cell_size, 1.0, grid.cell_size))
        }
        ShapeDef::Hulls(ref hulls) => faceted(hulls.iter().flat_map(|points| hull_faces(points))),
        // Only the inner faces of a room's walls are drawn, so that the camera can see in.
        ShapeDef::Cuboids(ref boxes) => faceted(boxes.iter().flat_map(|&(half, center)| {
            let inward = -center.normalize();
            let (along, across) =
                (Vec3::new(inward.y, inward.z, inward.x), Vec3::new(inward.z, inward.x, inward.y));
            let (u, v) = (along, across * along.cross(across).dot(inward));
            let [a, b, c, d] = [u + v, v - u, -u - v, u - v].map(|corner| center + (inward + corner) * half);
            [[a, b, c], [a, c, d]]
        })),
    }
}

/// The faces of the convex hull, by brute force: the triangles that have all the other points behind them.
fn hull_faces(points: &[Vec3]) -> impl Iterator<Item = [Vec3; 3]> {
    let all = (0..points.len())
        .flat_map(|i| (0..i).flat_map(move |j| (0..j).flat_map(move |k| [[i, j, k], [i, k, j]])));
    let behind =
        |&[a, b, c]: &[Vec3; 3]| points.iter().all(|&point| (b - a).cross(c - a).dot(point - a) < 1e-6);
    all.map(|corners| corners.map(|corner| points[corner])).filter(behind)
}

fn faceted(faces: impl Iterator<Item = [Vec3; 3]>) -> Entity {
    let vertices: Vec<_> = faces.flatten().collect();
    mesh(&vertices, &(0..vertices.len() as u32).step_by(3).map(|i| [i, i + 1, i + 2]).collect::<Vec<_>>())
}

fn mesh(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Entity {
    let mesh = b3d_create_mesh();
    vertices.iter().for_each(|&Vec3 { x, y, z }| _ = b3d_add_vertex(mesh, x, y, z, 0.0, 0.0));
    triangles.iter().for_each(|&[a, b, c]| _ = b3d_add_triangle(mesh, a as i32, b as i32, c as i32));
    b3d_update_normals(mesh);
    mesh
}
