//! A world with every kind of shape, joint, character and vehicle. It is built with no arithmetic that differs
//! between platforms.

use std::f32::consts::{FRAC_PI_2, TAU};

use b3d_physics::parry3d::shape::SharedShape;
use b3d_physics::*;

use super::random::{Mixer, turn};

/// The user data of the bodies that the script may push or remove.
pub const LOOSE: u64 = 1;
/// The middle of the pit, which holds the heap. The rest of the scene is on the floor and the hills around it.
pub const PIT: Vec3 = Vec3::new(0.0, 0.0, 0.0);
pub const POOL: Vec3 = Vec3::new(0.0, 0.0, -20.0);
pub const WORKSHOP: Vec3 = Vec3::new(-20.0, 0.0, 0.0);
pub const YARD: Vec3 = Vec3::new(0.0, 0.0, 20.0);
const HILLS: Vec3 = Vec3::new(40.0, 0.0, -48.0);

/// What the script acts on. It does not change as the world runs, so it also serves for a copy of that world.
pub struct Cast {
    /// One of every kind that can be dynamic.
    pub shapes: Vec<Shape>,
    pub paddle: BodyId,
    pub lift: BodyId,
    /// They hold one bar, and the second lets go of it by its `grip`.
    pub hands: [BodyId; 2],
    pub grip: JointId,
    pub hills: BodyId,
    pub servo: JointId,
    pub shoulder: JointId,
    pub characters: Vec<BodyId>,
    pub vehicles: Vec<VehicleId>,
}

pub fn build() -> Result<(World, Cast)> {
    let mut world = World::new();
    let (shapes, mut random) = (shapes()?, Mixer(1));
    world.add_body(BodyDef::fixed(Shape::cuboid([70.0, 2.0, 70.0])?).position([0.0, -1.0, 0.0]))?;
    let paddle = add_pit(&mut world, &shapes, &mut random)?;
    add_pool(&mut world, &shapes, &mut random)?;
    add_stacks(&mut world)?;
    add_ragdoll(&mut world, PIT + Vec3::Y * 9.0)?;
    let shoulder = add_ragdoll(&mut world, YARD + Vec3::new(6.0, 3.0, 0.0))?;
    let servo = add_machines(&mut world)?;
    let [left, bar, right] = [(0, -0.5), (3, 0.0), (1, 0.5)].map(|(shape, x)| {
        world.add_body(BodyDef::dynamic(shapes[shape].clone(), 1.0).position(PIT + Vec3::new(x, 5.5, 0.0)))
    });
    let (hands, bar) = ([left?, right?], bar?);
    world.add_joint(JointDef::weld(hands[0], bar))?;
    let grip = world.add_joint(JointDef::weld(hands[1], bar))?;
    let (lift, characters) = add_yard(&mut world)?;
    let hills =
        world.add_body(BodyDef::fixed(Shape::height_field(hills(0.0)?, [2.0, 1.0, 2.0])?).position(HILLS))?;
    let vehicles = add_vehicles(&mut world, &shapes)?;
    Ok((world, Cast { shapes, paddle, lift, hands, grip, hills, servo, shoulder, characters, vehicles }))
}

fn shapes() -> Result<Vec<Shape>> {
    let mut random = Mixer(2);
    let points = Vec::from_iter((0..24).map(|_| 0.4 * random.vector()));
    let (vertices, triangles) = torus();
    let dumbbell = [
        (Shape::cylinder(0.08, 0.6)?, Vec3::ZERO, turn(Vec3::Z, FRAC_PI_2)),
        (Shape::sphere(0.2)?, Vec3::X * 0.3, Quat::IDENTITY),
        (Shape::cuboid([0.3; 3])?, Vec3::X * -0.3, random.rotation()),
    ];
    Ok(vec![
        Shape::cuboid([0.6, 0.4, 0.5])?,
        Shape::sphere(0.3)?,
        Shape::capsule(0.2, 0.8)?,
        Shape::cylinder(0.3, 0.4)?,
        Shape::cone(0.3, 0.6)?,
        Shape::hull(&points)?,
        Shape::compound(dumbbell)?,
        Shape::mesh(&vertices, &triangles)?,
        Shape::decomposed(&vertices, &triangles, 4)?,
        Shape::cuboid([0.7, 0.1, 0.3])?.with_offset([0.1, 0.05, 0.0])?,
        Shape::from_parry(&*SharedShape::round_cuboid(0.2, 0.15, 0.1, 0.06))?,
        Shape::from_parry(&*SharedShape::capsule(Vec3::splat(-0.15), Vec3::splat(0.2), 0.15))?,
    ])
}

/// The triangles between the points of a grid that is `side` points each way, row by row.
fn grid_triangles(side: u32) -> Vec<[u32; 3]> {
    let corners = (0..side - 1).flat_map(|row| (0..side - 1).map(move |column| row * side + column));
    corners.flat_map(|a| [[a, a + 1, a + side], [a + side, a + 1, a + side + 1]]).collect()
}

fn torus() -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let vertex = |index: u32| {
        let [around, across] = [index / 7, index % 7].map(|nth| libm::sincosf((nth % 6) as f32 * TAU / 6.0));
        let radius = 0.3 + 0.1 * across.1;
        Vec3::new(radius * around.1, 0.1 * across.0, radius * around.0)
    };
    ((0..49).map(vertex).collect(), grid_triangles(7))
}

/// Rolling ground with a hole and two materials. `swell` raises the middle (m).
pub fn hills(swell: f32) -> Result<HeightField> {
    let mut field = HeightField::from_fn(48, 48, |column, row| {
        let is_swollen = (20..28).contains(&column) && (20..28).contains(&row);
        0.4 * libm::sinf(0.5 * column as f32) * libm::cosf(0.4 * row as f32)
            + if is_swollen { swell } else { 0.0 }
    })?;
    field.set_hole(2, 2, true)?;
    (0..48).try_for_each(|column| field.set_material(column, 26, 1))?;
    Ok(field)
}

/// A heap of every shape in a bowl of triangles, with a sensor and a paddle. Returns the paddle.
fn add_pit(world: &mut World, shapes: &[Shape], random: &mut Mixer) -> Result<BodyId> {
    let vertex = |index: u32| {
        let [x, z] = [index / 13, index % 13].map(|nth| nth as f32 - 6.0);
        Vec3::new(x, 0.1 + 0.06 * (x * x + z * z), z)
    };
    let bowl = Shape::mesh(&Vec::from_iter((0..169).map(vertex)), &grid_triangles(13))?;
    world.add_body(BodyDef::fixed(bowl).position(PIT))?;
    world.add_body(BodyDef::fixed(Shape::sphere(1.5)?).position(PIT + Vec3::Y * 2.5).sensor(true))?;
    for (place, shape) in (0..144).zip(shapes.iter().cycle()) {
        let cell = [place % 7, place / 49, place / 7 % 7].map(|nth| nth as f32);
        let def = BodyDef::dynamic(shape.clone(), 6.0 + 5.0 * random.number())
            .position(PIT + Vec3::from(cell) + Vec3::new(-3.0, 2.0, -3.0))
            .rotation(random.rotation())
            .angular_velocity(4.0 * random.vector())
            .restitution(if place % 5 == 0 { 0.6 } else { 0.0 })
            .rolling_resistance(if place % 7 == 0 { 0.05 } else { 0.0 });
        world.add_body(def.user_data(LOOSE))?;
    }
    world.add_body(BodyDef::kinematic(Shape::cuboid([3.0, 0.6, 0.2])?).position(PIT + Vec3::Y * 0.6))
}

fn add_pool(world: &mut World, shapes: &[Shape], random: &mut Mixer) -> Result<()> {
    let water = BodyDef::fixed(Shape::cuboid([16.0, 3.0, 10.0])?).position(POOL + Vec3::Y * 1.5).sensor(true);
    let (water, mut river) = (world.add_body(water)?, Fluid::WATER);
    river.current = Vec3::new(0.1, 0.0, 0.2);
    world.body_mut(water)?.set_fluid(Some(river))?;
    for (place, shape) in (0..).zip(shapes) {
        let def = BodyDef::dynamic(shape.clone(), shape.volume() * (700.0 + 500.0 * random.number()));
        world.add_body(
            def.position(POOL + Vec3::new(place as f32 - 6.0, 4.0, 0.0)).rotation(random.rotation()),
        )?;
    }
    Ok(())
}

/// A wall that sleeps until it is shot, a light crate under a heavy one, a spinning top, and a belt.
fn add_stacks(world: &mut World) -> Result<()> {
    let (cube, at) = (Shape::cuboid([0.5; 3])?, |x, y, z| Vec3::new(20.0 + x, y, z));
    for place in 0..20 {
        let position = at((place % 4) as f32 * 0.52, 0.25 + (place / 4) as f32 * 0.5, 0.0);
        world.add_body(BodyDef::dynamic(cube.clone(), 5.0).position(position))?;
    }
    world.add_body(BodyDef::dynamic(cube.clone(), 1.0).position(at(0.0, 0.25, 8.0)))?;
    world.add_body(BodyDef::dynamic(cube.clone(), 2000.0).position(at(0.05, 0.8, 8.0)))?;
    let top = BodyDef::dynamic(Shape::cone(0.4, 0.4)?, 2.0).position(at(0.0, 0.3, -8.0));
    world.add_body(top.rotation(turn(Vec3::X, 3.0)).angular_velocity([0.0, 90.0, 8.0]))?;
    let belt = BodyDef::fixed(Shape::cuboid([6.0, 0.2, 1.0])?).position(at(0.0, 1.0, 12.0));
    let belt = world.add_body(belt.surface_velocity([1.0, 0.0, 0.0]))?;
    world.body_mut(belt)?.set_one_way(Some(Vec3::Y))?;
    let upright = Locks { translation: BVec3::FALSE, rotation: BVec3::new(true, false, true) };
    world.add_body(
        BodyDef::dynamic(cube, 3.0).position(at(-2.0, 0.3, 12.0)).velocity([0.0, 6.0, 0.0]).locks(upright),
    )?;
    Ok(())
}

/// Returns a shoulder.
fn add_ragdoll(world: &mut World, hips_at: Vec3) -> Result<JointId> {
    let at = |x: f32, y: f32| hips_at + Vec3::new(x, y, 0.0);
    let part = |world: &mut World, radius: f32, center: Vec3, mass: f32| {
        world.add_body(
            BodyDef::dynamic(Shape::capsule(radius, 0.38)?, mass).position(center).velocity([1.0, 0.0, 0.5]),
        )
    };
    let hips = part(world, 0.14, at(0.0, 0.0), 14.0)?;
    let chest = part(world, 0.14, at(0.0, 0.38), 20.0)?;
    let mut last = world.add_joint(JointDef::cone_twist(hips, chest, at(0.0, 0.19), Vec3::Y, 0.5, 0.4))?;
    world.joint_mut(last)?.set_oval_cone(OvalCone {
        direction: Vec3::Z,
        swing_along: 0.8,
        swing_across: 0.3,
    })?;
    for side in [-1.0, 1.0] {
        for (root, x, top, mass) in [(hips, 0.1 * side, -0.19, 8.0), (chest, 0.24 * side, 0.5, 3.0)] {
            let upper = part(world, 0.06, at(x, top - 0.2), mass)?;
            let lower = part(world, 0.06, at(x, top - 0.6), 0.5 * mass)?;
            let knee = world.add_joint(JointDef::hinge(upper, lower, at(x, top - 0.4), Vec3::X))?;
            world.joint_mut(knee)?.set_limits(0.0, 2.4)?;
            last = world.add_joint(JointDef::cone_twist(root, upper, at(x, top), Vec3::Y, 1.2, 0.4))?;
        }
    }
    Ok(last)
}

/// Every kind of joint, with every kind of drive. Returns a hinge with a servo.
fn add_machines(world: &mut World) -> Result<JointId> {
    let at = |x: f32, y: f32, z: f32| WORKSHOP + Vec3::new(x, y, z);
    let block = |world: &mut World, center: Vec3, mass: f32| {
        world.add_body(BodyDef::dynamic(Shape::cuboid([0.4, 0.2, 0.3])?, mass).position(center))
    };

    // A chain with a heavy end, which needs the direct solver.
    let mut previous = None;
    for link in 0..12 {
        let x = 0.5 * link as f32;
        let body = block(world, at(x + 0.25, 7.0, -8.0), if link == 11 { 300.0 } else { 1.0 })?;
        world.add_joint(JointDef::pin(previous.replace(body), body, at(x, 7.0, -8.0)))?;
    }

    // A motor, geared to a rack that has a spring and limits.
    let [wheel, rack] = [block(world, at(0.0, 2.0, -4.0), 4.0)?, block(world, at(2.0, 2.0, -4.0), 8.0)?];
    let axle = world.add_joint(JointDef::hinge(None, wheel, at(0.0, 2.0, -4.0), Vec3::Z))?;
    world.joint_mut(axle)?.set_motor(Motor::new(2.0, 30.0))?;
    let rail = world.add_joint(JointDef::slider(None, rack, [1.0, 0.2, 0.0]))?;
    world.joint_mut(rail)?.set_spring(0.0, Spring::new(40.0, 2.0))?;
    world.joint_mut(rail)?.set_limits(-1.0, 1.0)?;
    world.add_gear(axle, rail, 5.0)?;

    let mut ropes = Vec::new();
    for (x, mass) in [(0.0, 5.0), (2.0, 7.0)] {
        let load = block(world, at(x + 0.3, 2.0, 0.0), mass)?;
        ropes.push(world.add_joint(JointDef::distance(
            None,
            load,
            at(x, 6.0, 0.0),
            at(x + 0.3, 2.1, 0.0),
        ))?);
    }
    world.add_pulley(ropes[0], ropes[1], 1.0)?;

    let floater = block(world, at(0.3, 2.0, 4.0), 3.0)?;
    let mount = world.add_joint(JointDef::six_dof(None, floater, at(0.0, 2.0, 4.0)))?;
    let mut mount = world.joint_mut(mount)?;
    mount.set_axis_limits(JointAxis::Y, -0.3, 0.3)?;
    mount.set_axis_spring(JointAxis::Y, 0.0, Spring::new(150.0, 1.0))?;
    mount.set_axis_limits(JointAxis::RotationY, f32::NEG_INFINITY, f32::INFINITY)?;
    mount.set_axis_motor(JointAxis::RotationY, Motor::new(3.0, 10.0))?;
    mount.set_axis_limits(JointAxis::RotationZ, -0.5, 0.5)?;
    mount.set_axis_servo(JointAxis::RotationZ, 0.3, Servo::new(2.0, 0.5, 50.0))?;

    // An arm, and a welded load that breaks off when it swings.
    let [arm, load] = [block(world, at(0.5, 2.0, 8.0), 4.0)?, block(world, at(1.0, 2.0, 8.0), 6.0)?];
    let weld = world.add_joint(JointDef::weld(arm, load))?;
    world.joint_mut(weld)?.set_break_limits(150.0, f32::INFINITY)?;
    world.add_joint(JointDef::hinge(None, arm, at(0.0, 2.0, 8.0), Vec3::Y))
}

/// A character of each shape, among stairs, a ramp, crates and a lift. Returns the lift and the characters.
fn add_yard(world: &mut World) -> Result<(BodyId, Vec<BodyId>)> {
    let at = |x: f32, y: f32, z: f32| YARD + Vec3::new(x, y, z);
    for stair in [0.0, 1.0, 2.0, 3.0] {
        let position = at(-3.0, 0.1 + 0.2 * stair, 2.0 + 0.4 * stair);
        world.add_body(BodyDef::fixed(Shape::cuboid([3.0, 0.2, 2.0])?).position(position))?;
        world.add_body(BodyDef::dynamic(Shape::cuboid([0.5; 3])?, 8.0).position(at(
            0.7 * stair - 1.0,
            0.25,
            1.0,
        )))?;
    }
    let ramp = BodyDef::fixed(Shape::cuboid([3.0, 0.2, 5.0])?).position(at(1.0, 0.5, 4.0));
    world.add_body(ramp.rotation(turn(Vec3::X, -0.4)))?;
    let lift = world.add_body(BodyDef::kinematic(Shape::cylinder(2.5, 0.2)?).position(at(5.0, 0.1, 0.0)))?;
    let rail = world.add_body(BodyDef::kinematic(Shape::capsule(0.1, 1.0)?).position(at(7.0, 0.7, 0.0)))?;
    world.body_mut(rail)?.attach_to(lift)?;
    let (radius, height) = (0.3, 1.7);
    let characters = [
        (CharacterShape::Capsule { radius, height }, -3.0),
        (CharacterShape::Cylinder { radius, height }, -0.5),
        (CharacterShape::Sphere { radius }, 1.0),
        (CharacterShape::Cuboid { radius, height }, 4.5),
    ];
    let characters = characters.map(|(shape, x)| world.add_character(shape, at(x, 0.3, -0.5)));
    Ok((lift, characters.into_iter().collect::<Result<_>>()?))
}

/// A car, a tracked vehicle and a motorcycle on the hills, with things to run into.
fn add_vehicles(world: &mut World, shapes: &[Shape]) -> Result<Vec<VehicleId>> {
    let at = |x: f32, y: f32, z: f32| HILLS + Vec3::new(48.0 + x, y, 36.0 + z);
    for (place, shape) in (0..).zip(shapes) {
        world.add_body(BodyDef::dynamic(shape.clone(), 10.0).position(at(place as f32 - 6.0, 1.5, 8.0)))?;
    }
    let layouts: [(VehicleKind, f32, &[f32], &[f32]); 3] = [
        (VehicleKind::Car, 0.0, &[-0.8, 0.8], &[-1.3, 1.3]),
        (VehicleKind::Tracked, -12.0, &[-1.0, 1.0], &[-1.4, 0.0, 1.4]),
        (VehicleKind::Motorcycle, 12.0, &[0.0], &[-0.75, 0.75]),
    ];
    let add = |(kind, x, sides, axles): (VehicleKind, f32, &[f32], &[f32])| {
        let size = Vec3::new(0.3 - 2.0 * sides[0], 0.5, -2.0 * axles[0]);
        let def = BodyDef::dynamic(Shape::cuboid(size)?, 400.0 * size.element_product());
        let chassis = world.add_body(def.position(at(x, 1.3, 0.0)))?;
        let id = world.add_vehicle(chassis)?;
        let (mut vehicle, mut settings) = (world.vehicle_mut(id)?, VehicleSettings::default());
        for (&x, &z) in sides.iter().flat_map(|x| axles.iter().map(move |z| (x, z))) {
            vehicle.add_wheel(WheelDef::new([x, -0.35, z], 0.35).steered(z > 0.0).driven(z <= 0.0))?;
        }
        settings.kind = Some(kind);
        vehicle.set_settings(settings)?;
        Ok(id)
    };
    layouts.into_iter().map(add).collect()
}
