//! A scene on Rapier, at its default settings.

use std::f32::consts::{FRAC_PI_2, TAU};
use std::sync::Once;

use glam::{Quat, Vec3};
use rapier3d::control::{
    CharacterAutostep, CharacterLength, DynamicRayCastVehicleController, KinematicCharacterController,
    WheelTuning,
};
use rapier3d::parry::shape::HeightFieldFlags;
use rapier3d::parry::utils::Array2;
use rapier3d::prelude::*;

use crate::scenes::engine::{Engine, State};
use crate::scenes::{Body, BodyKind, Car, GRAVITY, JointType, SceneDef, Servo, ShapeDef};

/// Its motors close the error in speed at this rate, so a high one makes them rigid up to their force (1/s).
const MOTOR_GAIN: f32 = 1e5;

struct Rapier {
    world: PhysicsWorld,
    bodies: Vec<RigidBodyHandle>,
    shapes: Vec<SharedShape>,
    /// Each with its velocity.
    walkers: Vec<(RigidBodyHandle, Vec3)>,
    cars: Vec<(DynamicRayCastVehicleController, Car)>,
}

/// It has no bounce threshold to set.
pub fn build(scene: &SceneDef, threads: usize) -> Box<dyn Engine> {
    let mut world = PhysicsWorld::new();
    world.gravity = GRAVITY * Vec3::NEG_Y;
    if threads == 1 {
        // Handing each step to a pool's thread would cost more than a small scene does.
        static POOL: Once = Once::new();
        let pool = rapier3d::rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread();
        POOL.call_once(|| pool.build_global().expect("a pool for Rapier"));
    } else {
        world.configure_thread_pool(threads).expect("threads for Rapier");
    }
    let shapes: Vec<_> = scene.shape_defs.iter().map(to_shape).collect();
    let bodies: Vec<_> =
        scene.first_bodies().iter().map(|body| add_body(&mut world, body, &shapes, scene)).collect();
    for joint in &scene.joints {
        let ([a, b], [arm_a, arm_b]) = (joint.bodies.map(|body| bodies[body]), scene.arms(joint));
        let mut made = to_joint(joint.joint_type)
            .local_anchor1(arm_a)
            .local_anchor2(arm_b)
            .contacts_enabled(false)
            .build();
        for (frame, body) in [&mut made.local_frame1, &mut made.local_frame2].into_iter().zip(joint.bodies) {
            frame.rotation = scene.bodies[body].rotation.inverse() * frame.rotation;
        }
        world.insert_impulse_joint(a, b, made);
    }
    if let Some(body) = &scene.removed {
        let handle = add_body(&mut world, body, &shapes, scene);
        world.remove_body(handle);
    }
    let walkers = scene.bodies.iter().zip(&bodies).filter(|(body, _)| body.kind == BodyKind::Character);
    Box::new(Rapier {
        cars: scene.cars.iter().map(|&car| (to_vehicle(bodies[car.body]), car)).collect(),
        walkers: walkers.map(|(body, &handle)| (handle, body.velocity)).collect(),
        bodies,
        shapes,
        world,
    })
}

fn add_body(
    world: &mut PhysicsWorld,
    body: &Body,
    shapes: &[SharedShape],
    scene: &SceneDef,
) -> RigidBodyHandle {
    let builder = match body.kind {
        BodyKind::Static => RigidBodyBuilder::fixed(),
        BodyKind::Kinematic => RigidBodyBuilder::kinematic_velocity_based(),
        BodyKind::Character => RigidBodyBuilder::kinematic_position_based(),
        BodyKind::Dynamic => RigidBodyBuilder::dynamic(),
    };
    let builder =
        builder.pose(Pose::from_parts(body.position, body.rotation)).linvel(body.velocity).angvel(body.spin);
    let builder = builder.gravity_scale(body.gravity_scale).can_sleep(scene.sleep);
    let builder = builder.linear_damping(scene.damping).angular_damping(scene.damping);
    let builder = builder.ccd_enabled(body.bullet).allow_fast_rotation(body.fast_spin);
    let shape = match &scene.shape_defs[body.shape_def] {
        // The fix for internal edges makes a triangle one-sided, and a dynamic box is hit from inside and outside.
        ShapeDef::Mesh(vertices, triangles) if body.kind == BodyKind::Dynamic => {
            let flags = TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED;
            SharedShape::trimesh_with_flags(vertices.clone(), triangles.clone(), flags).expect("a sound mesh")
        }
        _ => shapes[body.shape_def].clone(),
    };
    let collider = ColliderBuilder::new(shape).mass(body.mass).sensor(body.sensor);
    let collider = if body.ghost { collider.collision_groups(InteractionGroups::none()) } else { collider };
    world.insert(builder, collider.friction(body.friction).restitution(body.restitution)).0
}

/// Its default springs are for a far lighter car, so they are set to b3d's: 1.6 Hz, with a damping ratio of 0.5. Its wheels are rays.
fn to_vehicle(chassis: RigidBodyHandle) -> DynamicRayCastVehicleController {
    let (mut vehicle, omega) = (DynamicRayCastVehicleController::new(chassis), TAU * 1.6);
    vehicle.index_forward_axis = 2;
    let tuning = WheelTuning {
        suspension_stiffness: omega * omega / 4.0,
        suspension_compression: omega / 4.0,
        suspension_damping: omega / 4.0,
        max_suspension_force: 30_000.0,
        friction_slip: 1.0,
        ..WheelTuning::default()
    };
    for hub in Car::WHEELS {
        vehicle.add_wheel(
            hub + 0.2 * Vec3::Y,
            Vec3::NEG_Y,
            Vec3::NEG_X,
            0.2 + GRAVITY / (omega * omega),
            Car::WHEEL_RADIUS,
            &tuning,
        );
    }
    vehicle
}

impl Rapier {
    /// It has no engine, so the throttle is a force.
    fn drive(&mut self, dt: f32) {
        let PhysicsWorld { broad_phase, narrow_phase, bodies, colliders, .. } = &mut self.world;
        for (vehicle, car) in &mut self.cars {
            let force = 4000.0 * car.throttle(vehicle.current_vehicle_speed.abs());
            let (front, rear) = vehicle.wheels_mut().split_at_mut(2);
            front.iter_mut().for_each(|wheel| wheel.steering = car.steering * Car::MAX_STEERING);
            rear.iter_mut().for_each(|wheel| wheel.engine_force = force);
            let others = QueryFilter::default().exclude_rigid_body(vehicle.chassis);
            vehicle.update_vehicle(
                dt,
                broad_phase.as_query_pipeline_mut(narrow_phase.query_dispatcher(), bodies, colliders, others),
            );
        }
    }

    /// Uses the padding, slope, step and snap of b3d's characters. Rapier's controller leaves gravity to the caller.
    fn walk(&mut self, dt: f32) {
        let metres = CharacterLength::Absolute;
        let controller = KinematicCharacterController {
            offset: metres(0.02),
            autostep: Some(CharacterAutostep { max_height: metres(0.4), ..Default::default() }),
            max_slope_climb_angle: 50f32.to_radians(),
            min_slope_slide_angle: 50f32.to_radians(),
            snap_to_ground: Some(metres(0.5)),
            ..Default::default()
        };
        for (handle, velocity) in &mut self.walkers {
            velocity.y -= GRAVITY * dt;
            let (body, others) = (
                &self.world.bodies[*handle],
                QueryFilter::default().exclude_sensors().exclude_rigid_body(*handle),
            );
            let (shape, queries) = (
                self.world.colliders[body.colliders()[0]].shape(),
                self.world.query_pipeline_with_filter(others),
            );
            let moved = controller.move_shape(dt, &queries, shape, body.position(), *velocity * dt, |_| ());
            velocity.y = if moved.grounded { 0.0 } else { velocity.y };
            let next = body.translation() + moved.translation;
            self.world.bodies[*handle].set_next_kinematic_translation(next);
        }
    }
}

/// Its frames are in world axes.
fn to_joint(joint_type: JointType) -> GenericJointBuilder {
    let about = |locks, axis| GenericJointBuilder::new(locks).local_axis1(axis).local_axis2(axis);
    // By default its gains are accelerations, so they scale with the mass as a frequency does.
    let spring = |joint: GenericJointBuilder, axis, target, hertz: f32| {
        joint.motor_position(axis, target, (TAU * hertz).powi(2), 2.0 * TAU * hertz)
    };
    match joint_type {
        JointType::Pin => GenericJointBuilder::new(JointAxesMask::LOCKED_SPHERICAL_AXES),
        JointType::Hinge { low, high } => {
            about(JointAxesMask::LOCKED_REVOLUTE_AXES, Vec3::Z).limits(JointAxis::AngX, [low, high])
        }
        JointType::Cone { swing, twist } => about(JointAxesMask::LOCKED_SPHERICAL_AXES, Vec3::Y)
            .limits(JointAxis::AngX, [-twist, twist])
            .limits(JointAxis::AngY, [-swing, swing])
            .limits(JointAxis::AngZ, [-swing, swing])
            .coupled_axes(JointAxesMask::ANG_Y | JointAxesMask::ANG_Z),
        JointType::Weld => GenericJointBuilder::new(JointAxesMask::LOCKED_FIXED_AXES),
        JointType::Axle { axis, servo: None } => about(JointAxesMask::LOCKED_REVOLUTE_AXES, axis),
        JointType::Axle { axis, servo: Some(Servo { target, hertz, max_torque }) } => {
            spring(about(JointAxesMask::LOCKED_REVOLUTE_AXES, axis), JointAxis::AngX, target, hertz)
                .motor_max_force(JointAxis::AngX, max_torque)
        }
        JointType::Motor { speed, max_torque } => about(JointAxesMask::LOCKED_REVOLUTE_AXES, Vec3::Z)
            .motor_velocity(JointAxis::AngX, speed, MOTOR_GAIN)
            .motor_max_force(JointAxis::AngX, max_torque),
        JointType::Slider { hertz } => {
            spring(about(JointAxesMask::LOCKED_PRISMATIC_AXES, Vec3::Y), JointAxis::LinX, 0.0, hertz)
        }
        JointType::Wheel { hertz, travel, speed, max_torque } => {
            // The frame's X axis is the axle.
            let frame = Pose::from_rotation(Quat::from_rotation_y(-FRAC_PI_2));
            let joint = GenericJointBuilder::new(JointAxesMask::LOCKED_REVOLUTE_AXES - JointAxesMask::LIN_Y);
            spring(joint.local_frame1(frame).local_frame2(frame), JointAxis::LinY, 0.0, hertz)
                .limits(JointAxis::LinY, [-travel, travel])
                .motor_velocity(JointAxis::AngX, speed, MOTOR_GAIN)
                .motor_max_force(JointAxis::AngX, max_torque)
        }
    }
}

pub fn to_shape(shape_def: &ShapeDef) -> SharedShape {
    match shape_def {
        ShapeDef::Cuboid(half) => SharedShape::cuboid(half.x, half.y, half.z),
        ShapeDef::Sphere(radius) => SharedShape::ball(*radius),
        ShapeDef::Capsule { half_segment, radius } => SharedShape::capsule_y(*half_segment, *radius),
        ShapeDef::Cylinder { half_height, radius } => SharedShape::cylinder(*half_height, *radius),
        ShapeDef::Hull(points) => SharedShape::convex_hull(points).expect("a solid hull"),
        ShapeDef::Mesh(vertices, triangles) => SharedShape::trimesh_with_flags(
            vertices.clone(),
            triangles.clone(),
            TriMeshFlags::FIX_INTERNAL_EDGES,
        )
        .expect("a sound mesh"),
        ShapeDef::HeightField(grid) => {
            let (side, size) = (grid.cells as usize + 1, grid.cells as f32 * grid.cell_size);
            let heights = Array2::from_fn(side, side, |z, x| grid.heights[z * side + x]);
            SharedShape::heightfield_with_flags(
                heights,
                Vec3::new(size, 1.0, size),
                HeightFieldFlags::FIX_INTERNAL_EDGES,
            )
        }
        ShapeDef::Hulls(hulls) => {
            let part = |points: &Vec<Vec3>| (Pose::IDENTITY, to_shape(&ShapeDef::Hull(points.clone())));
            SharedShape::compound(hulls.iter().map(part).collect())
        }
        ShapeDef::Cuboids(boxes) => {
            let part = |&(half, center): &(Vec3, Vec3)| {
                (Pose::from_translation(center), to_shape(&ShapeDef::Cuboid(half)))
            };
            SharedShape::compound(boxes.iter().map(part).collect())
        }
    }
}

impl Engine for Rapier {
    fn advance(&mut self, dt: f32) {
        self.world.integration_parameters.dt = dt;
        self.walk(dt);
        self.drive(dt);
        self.world.step();
    }

    fn set_velocities(&mut self, body: usize, velocity: Vec3, spin: Vec3) {
        let body = &mut self.world.bodies[self.bodies[body]];
        body.set_linvel(velocity, true);
        body.set_angvel(spin, true);
    }

    fn spawn(&mut self, scene: &SceneDef, body: &Body) {
        self.bodies.push(add_body(&mut self.world, body, &self.shapes, scene));
    }

    fn cast(&self, origin: Vec3, delta: Vec3) -> Option<Vec3> {
        let hit =
            self.world.cast_ray_and_get_normal(&Ray::new(origin, delta), 1.0, true, QueryFilter::default());
        hit.map(|(_, hit)| hit.normal)
    }

    fn states(&self) -> Vec<State> {
        let states = self.bodies.iter().map(|&body| &self.world.bodies[body]).map(|body| State {
            position: body.translation(),
            rotation: *body.rotation(),
            velocity: body.linvel(),
            spin: body.angvel(),
            asleep: body.is_sleeping(),
        });
        states.collect()
    }
}
