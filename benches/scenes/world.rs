//! A scene as a b3d world, on the engine's default settings.

use b3d_physics::{
    BodyDef, BodyId, CharacterShape, HeightField, JointAxis, JointDef, Motor, Quat, Result, Servo, Shape,
    Target, Vec3, VehicleId, VehicleSettings, WheelDef, World,
};

use super::{Body, BodyKind, Car, Joint, JointType, SceneDef, ShapeDef};

/// A world, with the scene's shapes and bodies in their order.
pub struct Built {
    pub world: World,
    pub shapes: Vec<Shape>,
    pub ids: Vec<BodyId>,
    pub cars: Vec<(VehicleId, Car)>,
}

impl SceneDef {
    /// The world lists its bodies in the scene's order.
    pub fn build(&self, threads: usize) -> Result<Built> {
        let mut world = World::new();
        world.set_threads(threads)?;
        if let Some(speed) = self.bounce_threshold {
            world.set_bounce_threshold(speed)?;
        }
        let shapes = self.shape_defs.iter().map(to_shape).collect::<Result<Vec<_>>>()?;
        let ids = self.first_bodies().iter().map(|body| self.add_body(&mut world, body, &shapes));
        let ids = ids.collect::<Result<Vec<_>>>()?;
        for joint in &self.joints {
            add_joint(&mut world, joint, joint.bodies.map(|body| ids[body]))?;
        }
        for &super::Target { body, position, rotation, max_force, max_torque } in &self.targets {
            world.body_mut(ids[body])?.set_target(Target::new(position, rotation, max_force, max_torque))?;
        }
        if let Some(body) = &self.removed {
            let id = self.add_body(&mut world, body, &shapes)?;
            world.remove_body(id)?;
        }
        let cars = self
            .cars
            .iter()
            .map(|&car| Ok((add_car(&mut world, ids[car.body])?, car)))
            .collect::<Result<_>>()?;
        Ok(Built { world, shapes, ids, cars })
    }

    pub(super) fn add_body(&self, world: &mut World, body: &Body, shapes: &[Shape]) -> Result<BodyId> {
        if let (BodyKind::Character, &ShapeDef::Capsule { half_segment, radius }) =
            (body.kind, &self.shape_defs[body.shape_def])
        {
            let shape = CharacterShape::Capsule { radius, height: 2.0 * (half_segment + radius) };
            let id = world.add_character(shape, body.position - Vec3::Y * (half_segment + radius))?;
            world.character_mut(id)?.walk(body.velocity)?;
            return Ok(id);
        }
        let shape = shapes[body.shape_def].clone();
        let def = match body.kind {
            BodyKind::Static => BodyDef::fixed(shape),
            BodyKind::Kinematic | BodyKind::Character => BodyDef::kinematic(shape),
            BodyKind::Dynamic => BodyDef::dynamic(shape, body.mass),
        };
        let def = def.position(body.position).rotation(body.rotation);
        let def = def.velocity(body.velocity).angular_velocity(body.spin);
        let def = def.friction(body.friction).restitution(body.restitution).gravity_scale(body.gravity_scale);
        let def = if body.ghost { def.layers(0, 0) } else { def };
        world.add_body(def.sensor(body.sensor).damping(self.damping, self.damping).can_sleep(self.sleep))
    }
}

fn add_car(world: &mut World, chassis: BodyId) -> Result<VehicleId> {
    let id = world.add_vehicle(chassis)?;
    let (mut car, mut settings) = (world.vehicle_mut(id)?, VehicleSettings::default());
    settings.max_steering = Car::MAX_STEERING;
    car.set_settings(settings)?;
    for hub in Car::WHEELS {
        car.add_wheel(WheelDef::new(hub, Car::WHEEL_RADIUS).steered(hub.z > 0.0).driven(hub.z < 0.0))?;
    }
    Ok(id)
}

fn add_joint(
    world: &mut World,
    &Joint { anchor, joint_type, .. }: &Joint,
    [a, b]: [BodyId; 2],
) -> Result<()> {
    let id = world.add_joint(match joint_type {
        JointType::Pin => JointDef::pin(a, b, anchor),
        JointType::Hinge { .. } | JointType::Motor { .. } => JointDef::hinge(a, b, anchor, Vec3::Z),
        JointType::Cone { swing, twist } => JointDef::cone_twist(a, b, anchor, Vec3::Y, swing, twist),
        JointType::Weld => JointDef::weld(a, b),
        JointType::Axle { axis, .. } => JointDef::hinge(a, b, anchor, axis),
        JointType::Slider { .. } => JointDef::slider(a, b, Vec3::Y),
        JointType::Wheel { .. } => JointDef::six_dof(a, b, anchor),
    })?;
    let mut joint = world.joint_mut(id)?;
    let spring = |hertz| Servo::new(hertz, 1.0, f32::INFINITY);
    match joint_type {
        JointType::Pin | JointType::Cone { .. } | JointType::Weld | JointType::Axle { servo: None, .. } => {
            Ok(())
        }
        JointType::Hinge { low, high } => joint.set_limits(low, high),
        JointType::Axle { servo: Some(super::Servo { target, hertz, max_torque }), .. } => {
            joint.set_servo(target, Servo::new(hertz, 1.0, max_torque))
        }
        JointType::Motor { speed, max_torque } => joint.set_motor(Motor::new(speed, max_torque)),
        JointType::Slider { hertz } => joint.set_servo(0.0, spring(hertz)),
        JointType::Wheel { hertz, travel, speed, max_torque } => {
            joint.set_axis_limits(JointAxis::Y, -travel, travel)?;
            joint.set_axis_servo(JointAxis::Y, 0.0, spring(hertz))?;
            joint.set_axis_limits(JointAxis::RotationZ, f32::NEG_INFINITY, f32::INFINITY)?;
            joint.set_axis_motor(JointAxis::RotationZ, Motor::new(speed, max_torque))
        }
    }
}

fn to_shape(shape_def: &ShapeDef) -> Result<Shape> {
    match shape_def {
        ShapeDef::Cuboid(half) => Shape::cuboid(2.0 * *half),
        ShapeDef::Sphere(radius) => Shape::sphere(*radius),
        ShapeDef::Capsule { half_segment, radius } => Shape::capsule(*radius, 2.0 * (half_segment + radius)),
        ShapeDef::Cylinder { half_height, radius } => Shape::cylinder(*radius, 2.0 * half_height),
        ShapeDef::Hull(points) => Shape::hull(points),
        ShapeDef::Mesh(vertices, triangles) => Shape::mesh(vertices, triangles),
        ShapeDef::HeightField(grid) => {
            let field = HeightField::from_fn(grid.cells, grid.cells, |x, z| {
                grid.heights[(z * (grid.cells + 1) + x) as usize]
            })?;
            Shape::height_field(field, [grid.cell_size, 1.0, grid.cell_size])?.with_offset(grid.origin())
        }
        ShapeDef::Hulls(hulls) => {
            let parts = hulls.iter().map(|points| Ok((Shape::hull(points)?, Vec3::ZERO, Quat::IDENTITY)));
            Shape::compound(parts.collect::<Result<Vec<_>>>()?)
        }
        ShapeDef::Cuboids(boxes) => {
            let parts =
                boxes.iter().map(|&(half, center)| Ok((Shape::cuboid(2.0 * half)?, center, Quat::IDENTITY)));
            Shape::compound(parts.collect::<Result<Vec<_>>>()?)
        }
    }
}
