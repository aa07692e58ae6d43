//! A small world with every kind of thing that format 1 holds, in groups that also stand alone.
//!
//! `format-1.b3dworld` was saved from it, so add a group for a new kind of thing, and leave these as they are.

use std::sync::Arc;

use b3d_physics::parry3d::shape::SharedShape;

use crate::kit::*;
use crate::parry::ellipsoid;

pub const GROUPS: [fn(&mut World); 10] =
    [solids, rounded, surfaces, settings, kinematic, joints, machines, characters, vehicles, hands];

/// The user data of some of the bodies and joints.
pub const FALLING: u64 = 1;
pub const SLEEPING: u64 = 2;
pub const SPINNING: u64 = 3;
pub const HOOKED: u64 = 4;
pub const CUSTOM: u64 = 5;
pub const FLOATING: u64 = 6;

/// What a game gives back to its loaded worlds.
pub struct Program;

#[derive(Debug)]
struct Slippery;

impl ContactHook for Slippery {
    fn modify(&self, _: &HookBody, _: &HookBody, contact: &mut HookContact) {
        contact.friction = 0.0;
    }
}

impl Resolver for Program {
    fn hook(&mut self, _: BodyId, user_data: u64) -> Option<Arc<dyn ContactHook>> {
        (user_data == HOOKED).then(|| Arc::new(Slippery) as _)
    }

    fn custom_shape(&mut self, _: BodyId, user_data: u64, part: u32) -> Option<Shape> {
        ((user_data, part) == (CUSTOM, 1)).then(|| ellipsoid(Vec3::new(0.3, 0.2, 0.4)))
    }
}

/// The groups after a second, with edits that the next step has yet to see.
pub fn world_of(groups: &[fn(&mut World)]) -> World {
    let mut world = with_floor();
    world.set_gravity([0.0, -10.0, 0.0]).unwrap();
    world.set_bounce_threshold(0.5).unwrap();
    // They leave free slots, for the groups and after them.
    let removed = [0.0, 1.0].map(|x| world.add(dynamic(cube(0.5), 1.0).position([x, 50.0, 90.0])));
    let joint = world.join(JointDef::weld(removed[0], removed[1]));
    world.add_vehicle(removed[0]).unwrap();
    world.remove_joint(joint).unwrap();
    world.remove_body(removed[1]).unwrap();
    groups.iter().for_each(|add| add(&mut world));
    world.run(1.0);
    world.remove_body(removed[0]).unwrap();
    edit(&mut world);
    world.take_events().for_each(drop);
    world.take_joint_breaks().for_each(drop);
    world
}

pub fn find(world: &World, user_data: u64) -> BodyRef<'_> {
    world.bodies().find(|body| body.user_data() == user_data).unwrap()
}

const PUSHED: u64 = 100;
const SENT: u64 = 101;

fn edit(world: &mut World) {
    for (id, user_data, position) in
        Vec::from_iter(world.bodies().map(|it| (it.id(), it.user_data(), it.position())))
    {
        match (user_data, world.character_mut(id)) {
            (PUSHED, Ok(mut character)) => {
                character
                    .jump(3.0)
                    .and(character.apply_impulse([0.0, 0.0, 20.0]))
                    .and(character.set_heading(0.5))
                    .unwrap();
                character.set_shape(CharacterShape::Cuboid { radius: 0.3, height: 1.0 }).unwrap();
            }
            (PUSHED, _) => world.edit(id).apply_force_at([5.0, 0.0, 1.0], position + DVec3::Y).unwrap(),
            (SENT, _) => world.edit(id).move_to(position + 0.01 * DVec3::X, Quat::IDENTITY).unwrap(),
            _ => (),
        }
    }
}

const TILT: Quat = Quat::from_xyzw(0.1, 0.2, 0.05, 1.0);
const PYRAMID: [Vec3; 5] = [
    Vec3::new(0.4, 0.0, 0.4),
    Vec3::new(-0.4, 0.0, 0.4),
    Vec3::new(-0.4, 0.0, -0.4),
    Vec3::new(0.4, 0.0, -0.4),
    Vec3::new(0.0, 0.6, 0.0),
];

fn add_row(world: &mut World, z: f32, shapes: impl IntoIterator<Item = Result<Shape>>) {
    for (shape, x) in shapes.into_iter().zip(0u8..) {
        world
            .add(dynamic(shape.unwrap(), 2.0).position(Vec3::new(1.1 * f32::from(x), 0.8, z)).rotation(TILT));
    }
}

fn solids(world: &mut World) {
    let hull = Shape::hull(&[&PYRAMID[..], &[Vec3::Y * 0.1]].concat());
    let parts = [(hull.clone().unwrap(), Vec3::ZERO, TILT), (cube(0.3), Vec3::NEG_Y * 0.2, Quat::IDENTITY)];
    let shapes = [
        Shape::sphere(0.3),
        cube(0.5).with_offset([0.1, 0.0, 0.0]),
        Shape::capsule(0.2, 0.8),
        Shape::cylinder(0.3, 0.5),
        Shape::cone(0.3, 0.6),
        hull,
        Shape::compound(parts),
        Shape::compound([]),
    ];
    add_row(world, 0.0, shapes);
    for y in [0.25, 0.75, 1.25] {
        world.add(dynamic(cube(0.5), 1.0).position([-3.0, y, 0.0]).user_data(if y < 0.5 {
            SLEEPING
        } else {
            0
        }));
        world.add(dynamic(sphere(0.25), 1.0).position([-5.0 + 0.15 * y, 4.0 * y, 0.2 * y]).restitution(0.3));
    }
    // Their AABBs overlap, and they never touch.
    for offset in [0.0, 0.4] {
        world.add(dynamic(sphere(0.25), 1.0).position([-8.0 + offset, 0.25, offset]).can_sleep(false));
    }
    world.add(dynamic(sphere(0.1), 1.0).position([0.0, 100.0, -10.0]).user_data(FALLING));
    world.add(
        dynamic(sphere(0.02), 0.01)
            .position([0.0, 100.5, -12.0])
            .velocity([0.0, -95.0, 0.0])
            .restitution(0.5),
    );
}

fn rounded(world: &mut World) {
    let shapes = [
        SharedShape::round_cuboid(0.2, 0.1, 0.3, 0.05),
        SharedShape::round_cylinder(0.2, 0.3, 0.05),
        SharedShape::round_cone(0.2, 0.3, 0.05),
        SharedShape::round_triangle(PYRAMID[0], PYRAMID[1], PYRAMID[4], 0.1),
        SharedShape::round_convex_hull(&PYRAMID, 0.05).unwrap(),
        SharedShape::capsule(Vec3::X * 0.1, Vec3::splat(0.3), 0.1),
    ];
    add_row(world, 5.0, shapes.map(|shape| Shape::from_parry(&*shape)));
    let parts = [cube(0.2), Program.custom_shape(world.bodies().next().unwrap().id(), CUSTOM, 1).unwrap()];
    let custom = Shape::compound(parts.map(|part| (part, Vec3::ZERO, Quat::IDENTITY))).unwrap();
    world.add(dynamic(custom, 1.0).position([-3.0, 0.5, 5.0]).user_data(CUSTOM));
}

fn surfaces(world: &mut World) {
    let (vertices, mut triangles) = grid(3, |x, z| 0.05 * x * z);
    triangles.insert(1, [0, 0, 1]);
    let mesh = Shape::mesh(&vertices, &triangles).unwrap();
    let [plain, deformed] = [0.0, 4.0].map(|x| world.add(fixed(mesh.clone()).position([x, 1.0, 10.0])));
    let moved = triangles[9].map(|corner| vertices[corner as usize] + Vec3::Y * 0.1);
    assert!(world.edit(deformed).move_triangles(&[(9, moved)]).unwrap());
    let mut ice = PartSettings::default();
    (ice.friction, ice.restitution, ice.tag) = (Some(0.05), Some(0.1), Some(-7));
    world.edit(plain).set_parts(2..6, ice).unwrap();

    let mut field = HeightField::from_fn(66, 3, |x, z| 0.02 * ((x * z) % 5) as f32).unwrap();
    let ground = world
        .add(fixed(Shape::height_field(field.clone(), [0.5, 1.0, 1.0]).unwrap()).position([8.0, 1.0, 8.5]));
    field.set_height(64, 1, 2.0).and(field.set_hole(5, 1, true)).and(field.set_material(1, 1, 3)).unwrap();
    world.edit(ground).set_height_field(field).and(world.edit(ground).set_parts(3..4, ice)).unwrap();

    let tent = Shape::mesh(&PYRAMID, &[[0, 4, 1], [1, 4, 2], [2, 4, 3], [3, 4, 0]]).unwrap();
    for (x, shape) in
        [(0.8, tent), (-0.8, cube(0.4)), (4.0, Shape::cylinder(0.3, 0.4).unwrap()), (8.8, sphere(0.3))]
    {
        world.add(dynamic(shape, 1.0).position([x, 1.5, 10.0]).can_sleep(false));
    }
}

fn settings(world: &mut World) {
    let at = |x: f64, y: f64| [x, y, 15.0];
    let crate_at = |world: &mut World, x: f64, y: f64| world.add(dynamic(cube(0.5), 20.0).position(at(x, y)));
    let locks =
        Locks { translation: BVec3::new(false, false, true), rotation: BVec3::new(true, true, false) };
    let def = BodyDef::dynamic(cuboid([0.4, 0.5, 0.6]), 3.0)
        .position(at(0.0, 0.3))
        .user_data(PUSHED)
        .locks(locks)
        .layers(5, 7);
    let def =
        def.friction(0.9).restitution(0.2).damping(0.1, 0.3).gravity_scale(1.5).can_sleep(false).ccd(false);
    let odd = world.add(def.local_center_of_mass([0.0, -0.1, 0.05]));
    let mut body = world.edit(odd);
    body.set_inertia(Some(Vec3::new(0.1, 0.2, 0.15)))
        .and(body.set_constant_force(Vec3::X))
        .and(body.set_constant_torque(Vec3::Z))
        .unwrap();
    let ghost = crate_at(world, 0.3, 0.25);
    world.set_ignored(odd, ghost, true).unwrap();
    let disabled = crate_at(world, 1.5, 3.0);
    world.edit(disabled).set_enabled(false);

    let belt =
        world.add(fixed(cuboid([2.0, 0.2, 1.0])).position(at(3.0, 1.0)).surface_velocity([0.2, 0.0, 0.0]));
    world.edit(belt).set_one_way(Some(Vec3::Y)).unwrap();
    world.edit(belt).set_combine_rules(Some(Combine::Max), Some(Combine::Min));
    crate_at(world, 3.0, 1.35);
    let ball = world.add(
        dynamic(sphere(0.2), 1.0).position(at(5.0, 0.2)).velocity([0.0, 0.0, 1.0]).rolling_resistance(0.02),
    );
    world.edit(ball).set_combine_rules(Some(Combine::Average), Some(Combine::Multiply));
    let hooked = world
        .add(dynamic(cube(0.5), 1.0).position(at(6.0, 0.25)).velocity([0.0, 0.0, 0.5]).user_data(HOOKED));
    world.edit(hooked).set_hook(Program.hook(hooked, HOOKED));
    world.edit(hooked).set_combine_rules(Some(Combine::GeometricMean), None);

    let pool = world.add(fixed(cube(2.0)).position(at(9.0, 1.0)).sensor(true));
    let mut brine = Fluid::new(1200.0, 2.0);
    brine.current = Vec3::Z * 0.1;
    world.edit(pool).set_fluid(Some(brine)).unwrap();
    world.add(dynamic(cuboid([1.0, 0.2, 1.0]), 120.0).position(at(9.0, 2.0)).user_data(FLOATING));

    let parts = [cube(0.5), sphere(1.0)].map(|part| (part, Vec3::ZERO, Quat::IDENTITY));
    let mine = world.add(dynamic(Shape::compound(parts).unwrap(), 1.0).position(at(13.0, 0.25)));
    let mut fuse = PartSettings::default();
    (fuse.sensor, fuse.layers) = (true, Some((1, 3)));
    world.edit(mine).set_parts(1..2, fuse).unwrap();
    crate_at(world, 13.9, 0.25);
}

fn kinematic(world: &mut World) {
    let at = |x: f64, y: f64| [x, y, 20.0];
    let table = world.add(
        BodyDef::kinematic(Shape::cylinder(1.0, 0.2).unwrap())
            .position(at(0.0, 1.0))
            .angular_velocity(Vec3::Y),
    );
    let rider = world.add(dynamic(cube(0.3), 1.0).position(at(0.5, 1.25)));
    let post = world.add(fixed(cube(0.2)).position(at(-0.5, 1.2)));
    let halo = world.add(BodyDef::kinematic(sphere(0.4)).position(at(0.5, 1.5)).sensor(true).user_data(SENT));
    world.edit(post).attach_to(table).and(world.edit(halo).attach_to(rider)).unwrap();
    world.add(BodyDef::kinematic(cuboid([1.0, 0.2, 1.0])).position(at(4.0, 1.0)).user_data(SENT));
    world.add(dynamic(cube(0.3), 1.0).position(at(4.0, 1.25)));
    let hand = world.add(dynamic(cube(0.2), 1.0).position(at(6.0, 1.0)));
    world
        .edit(hand)
        .set_target(Target::new(at(6.0, 2.0), TILT, 200.0, 20.0).moving(Vec3::X * 0.1, Vec3::Y))
        .unwrap();
}

fn joints(world: &mut World) {
    let (servo, spring) = (Servo::new(2.0, 0.7, 50.0), Spring::new(80.0, 3.0));
    let mut join = |x: f64, def: &dyn Fn(BodyId, BodyId, DVec3) -> JointDef| {
        let anchor = DVec3::new(x, 3.0, 25.0);
        let [a, b] = [0.3, -0.3].map(|y| {
            world.add(dynamic(cuboid([0.2, 0.4, 0.3]), 1.0).position(anchor + DVec3::new(0.1 * y, y, 0.0)))
        });
        world.join(JointDef::pin(None, a, anchor + 0.6 * DVec3::Y));
        world.join(def(a, b, anchor).user_data(x as u64 + 200))
    };
    let pin = join(0.0, &|a, b, at| JointDef::pin(a, b, at));
    let hinge = join(2.0, &|a, b, at| JointDef::hinge(a, b, at, Vec3::Z));
    let slider = join(4.0, &|a, b, _| JointDef::slider(a, b, Vec3::Y));
    let cone = join(6.0, &|a, b, at| JointDef::cone_twist(a, b, at, Vec3::Y, 0.5, 0.3));
    let weld = join(8.0, &|a, b, _| JointDef::weld(a, b));
    let rod = join(10.0, &|a, b, at| JointDef::distance(a, b, at + 0.1 * DVec3::Y, at - 0.1 * DVec3::Y));
    let free = join(12.0, &|a, b, at| JointDef::six_dof(a, b, at));
    let weak = join(14.0, &|a, b, at| JointDef::cone_twist(a, b, at, Vec3::Y, 4.0, 4.0));
    let results = [
        world.tune(pin).set_target_orientation(TILT, servo),
        world.tune(hinge).set_limits(-0.5, 0.2),
        world.tune(hinge).set_limit_spring(spring),
        world.tune(hinge).set_servo(0.4, servo),
        world.tune(slider).set_spring(-0.1, spring),
        world.tune(cone).set_oval_cone(OvalCone { direction: Vec3::X, swing_along: 0.8, swing_across: 0.3 }),
        world.tune(cone).set_twist_limits(-0.1, 0.4),
        world.tune(cone).set_limit_spring(spring),
        world.tune(cone).set_target_orientation(TILT, servo),
        world.tune(weld).set_break_limits(500.0, 300.0),
        world.tune(weak).set_break_limits(1.0, 1.0),
        world.tune(free).set_axis_limits(JointAxis::Y, -0.2, 0.1),
        world.tune(free).set_axis_limit_spring(JointAxis::Y, spring),
        world.tune(free).set_axis_limits(JointAxis::RotationY, f32::NEG_INFINITY, f32::INFINITY),
        world.tune(free).set_axis_motor(JointAxis::RotationY, Motor::new(2.0, 1.0)),
    ];
    results.into_iter().for_each(Result::unwrap);
    world.tune(rod).set_collide_connected(true);
}

fn machines(world: &mut World) {
    let at = |x: f64, y: f64| [x, y, 30.0];
    let [small, large] = [(0.0, 0.1), (0.4, 0.3)].map(|(x, radius)| {
        let wheel = world.add(dynamic(Shape::cylinder(radius, 0.05).unwrap(), 1.0).position(at(x, 1.0)));
        world.join(JointDef::hinge(None, wheel, at(x, 1.0), Vec3::Y))
    });
    world.add_gear(small, large, -1.0 / 3.0).unwrap();
    world.tune(small).set_motor(Motor::new(20.0, 1000.0)).unwrap();
    world.tune(small).set_user_data(SPINNING);
    let [light, heavy] = [(3.0, 1.0), (4.0, 2.1)].map(|(x, mass)| {
        let load = world.add(dynamic(cube(0.3), mass).position(at(x, 2.0)));
        world.join(JointDef::distance(None, load, at(x, 4.0), at(x, 2.0)))
    });
    world.add_pulley(light, heavy, 2.0).unwrap();
}

fn characters(world: &mut World) {
    let shapes = [
        CharacterShape::Capsule { radius: 0.3, height: 1.8 },
        CharacterShape::Cylinder { radius: 0.3, height: 1.6 },
        CharacterShape::Sphere { radius: 0.4 },
        CharacterShape::Cuboid { radius: 0.3, height: 1.7 },
    ];
    let [walker, rider, leaning, jumper] = [0, 1, 2, 3].map(|nth: u8| {
        world
            .add_character(
                shapes[usize::from(nth)],
                [3.0 * f64::from(nth), if nth == 1 { 0.3 } else { 0.0 }, 35.0],
            )
            .unwrap()
    });
    world.add(dynamic(cube(0.6), 10.0).position([0.0, 0.3, 36.0]));
    world.add(dynamic(cuboid([1.0, 0.3, 1.0]), 30.0).position([3.0, 0.15, 35.0]).can_sleep(false));
    world.character_mut(walker).unwrap().walk([0.0, 0.0, 1.5]).unwrap();
    world.character_mut(leaning).unwrap().set_up([0.1, 1.0, 0.0]).unwrap();
    world.character_mut(jumper).unwrap().set_user_data(PUSHED);

    let mut it = CharacterSettings::default();
    (it.mass, it.max_strength, it.max_slope, it.step_height, it.floor_snap) = (55.0, 400.0, 0.7, 0.3, 0.45);
    (it.padding, it.recovery_speed, it.predictive_distance, it.back_faces) = (0.01, 0.8, 0.15, false);
    (it.gravity_scale, it.wind, it.wind_resistance, it.force) = (1.1, Vec3::X, 0.25, Vec3::Z * 2.0);
    world.character_mut(rider).unwrap().set_settings(it).unwrap();
}

fn vehicles(world: &mut World) {
    let mut add = |x: f64, track: &[f32]| {
        let chassis = world.add(dynamic(cuboid([1.0, 0.4, 3.0]), 500.0).position([x, 0.6, 45.0]));
        let id = world.add_vehicle(chassis).unwrap();
        for (&x, z) in track.iter().flat_map(|x| [(x, 1.2), (x, -1.2)]) {
            let def = WheelDef::new([x, -0.25, z], 0.35).steered(z > 0.0).driven(z < 0.0);
            world.vehicle_mut(id).unwrap().add_wheel(def).unwrap();
        }
        id
    };
    let [car, tank, bike, parked] =
        [add(0.0, &[-0.8, 0.8]), add(5.0, &[-0.8, 0.8]), add(10.0, &[0.0]), add(15.0, &[-0.8, 0.8])];
    world.add(dynamic(cuboid([0.5, 0.02, 0.5]), 2.0).position([15.8, 0.01, 46.2]));

    let mut it = VehicleSettings::default();
    (it.kind, it.grip, it.max_steering, it.anti_roll, it.max_engine_speed) =
        (Some(VehicleKind::Car), 1.2, 0.5, 0.7, 600.0);
    (it.suspension_frequency, it.suspension_damping, it.suspension_travel) = (Some(2.0), 0.6, Some(0.25));
    (it.power, it.gears, it.differential_lock) = (Some(50_000.0), Some(vec![12.0, 7.0, 4.0]), 0.4);
    (it.brake_force, it.drag_area, it.rolling_resistance, it.traction_control) =
        (Some(9000.0), Some(0.8), 0.02, false);
    world.vehicle_mut(car).unwrap().set_settings(it).unwrap();
    for (id, kind) in [(tank, VehicleKind::Tracked), (bike, VehicleKind::Motorcycle)] {
        let mut it = VehicleSettings::default();
        (it.kind, it.anti_lock) = (Some(kind), id == tank);
        world.vehicle_mut(id).unwrap().set_settings(it).unwrap();
    }
    world.vehicle_mut(tank).unwrap().hold_gear(Some(2)).unwrap();
    for id in [car, tank, bike] {
        world
            .vehicle_mut(id)
            .unwrap()
            .drive(Controls { throttle: 0.6, brake: 0.01, steering: 0.1, handbrake: 0.0 })
            .unwrap();
    }
    world.vehicle_mut(parked).unwrap().drive(Controls { handbrake: 1.0, ..Controls::default() }).unwrap();
}

/// Two hands hold a bar, and one has let go of a ball that floats in it.
fn hands(world: &mut World) {
    let mut add = |shape, x: f64| world.add(dynamic(shape, 0.4).position([x, 3.0, 0.0]).gravity_scale(0.0));
    let [left, right, bar, ball] = [
        add(cube(0.1), -20.3),
        add(cube(0.1), -19.7),
        add(cuboid([0.4, 0.04, 0.04]), -20.0),
        add(sphere(0.03), -20.33),
    ];
    for (hand, x) in [(left, -20.4), (right, -19.6)] {
        world.edit(hand).set_target(Target::new([x, 3.0, 0.0], Quat::IDENTITY, 90.0, 10.0)).unwrap();
        world.join(JointDef::weld(hand, bar));
    }
    let grip = world.join(JointDef::weld(left, ball));
    world.remove_joint(grip).unwrap();
}
