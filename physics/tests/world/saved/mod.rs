//! Worlds as bytes.

mod damage;
mod exact;
mod format_1;
mod scene;
mod sharing;
mod without_caches;

use crate::kit::*;
use scene::Program;

/// The magic, the format and the lengths of the two parts.
const HEADER: usize = 28;

fn load(bytes: &[u8]) -> World {
    World::from_bytes_with(bytes, &mut Program).unwrap()
}

/// The durable part and the caches.
fn parts_of(bytes: &[u8]) -> [Vec<u8>; 2] {
    let durable = u64::from_le_bytes(bytes[12..20].try_into().unwrap()) as usize;
    <[&[u8]; 2]>::from(bytes[HEADER..bytes.len() - 4].split_at(durable)).map(Vec::from)
}

/// A saved world of format 1, as the manual describes it.
fn sealed(parts: &[Vec<u8>; 2]) -> Vec<u8> {
    let lengths = parts.each_ref().map(|part| (part.len() as u64).to_le_bytes());
    let content =
        [&b"b3dworld"[..], &1u32.to_le_bytes(), &lengths[0], &lengths[1], &parts[0], &parts[1]].concat();
    [&content[..], &crc32fast::hash(&content).to_le_bytes()].concat()
}

/// All that a program has set, as it reads that back.
fn settings(world: &World) -> Vec<String> {
    let mut lines = vec![format!("{:?}", (world.gravity(), world.bounce_threshold()))];
    let mut add = |values: &[&dyn std::fmt::Debug]| lines.push(format!("{values:?}"));
    for it in world.bodies() {
        add(&[
            &it.id(),
            &it.user_data(),
            &it.mode(),
            &it.mass(),
            &it.friction(),
            &it.restitution(),
            &it.gravity_scale(),
        ]);
        add(&[
            &it.linear_damping(),
            &it.angular_damping(),
            &it.layers(),
            &it.mask(),
            &it.locks(),
            &it.parent(),
            &it.target(),
        ]);
        add(&[
            &it.is_enabled(),
            &it.is_sensor(),
            &it.can_sleep(),
            &it.has_ccd(),
            &it.constant_force(),
            &it.constant_torque(),
        ]);
        add(&[
            &it.rolling_resistance(),
            &it.surface_velocity(),
            &it.one_way(),
            &it.combine_rules(),
            &it.hook(),
            &it.fluid(),
        ]);
        add(&[&it.shape().offset(), &Vec::from_iter((0..it.shape().part_count()).map(|part| it.part(part)))]);
        add(&[&Vec::from_iter(
            world
                .bodies()
                .filter(|other| world.is_ignored(it.id(), other.id()).unwrap())
                .map(|other| other.id()),
        )]);
        match it.shape().kind() {
            ShapeKind::HeightField { field, scale, origin } => {
                let cells = (0..field.rows()).flat_map(|z| (0..field.columns()).map(move |x| (x, z)));
                let cells = cells
                    .map(|(x, z)| (field.height(x + 1, z + 1), field.is_hole(x, z), field.material(x, z)));
                add(&[&scale, &origin, &Vec::from_iter(cells)]);
            }
            ShapeKind::Parry => add(&[
                &it.shape().to_parry().unwrap().compute_local_aabb(),
                &it.shape().to_parry().unwrap().shape_type(),
            ]),
            kind => add(&[&kind]),
        }
    }
    for it in world.joints() {
        add(&[
            &it.id(),
            &it.user_data(),
            &it.kind(),
            &it.bodies(),
            &it.break_limits(),
            &it.is_broken(),
            &it.collide_connected(),
        ]);
        add(&[
            &it.limits(),
            &it.motor(),
            &it.servo(),
            &it.spring(),
            &it.limit_spring(),
            &it.cone(),
            &it.twist_limits(),
        ]);
        add(&[
            &it.target_orientation().map(|target| target.map(|it| it.1)),
            &it.coupled_joints(),
            &it.ratio(),
        ]);
        for axis in [
            JointAxis::X,
            JointAxis::Y,
            JointAxis::Z,
            JointAxis::RotationX,
            JointAxis::RotationY,
            JointAxis::RotationZ,
        ] {
            add(&[
                &it.axis_limits(axis),
                &it.axis_motor(axis),
                &it.axis_servo(axis),
                &it.axis_spring(axis),
                &it.axis_limit_spring(axis),
            ]);
        }
    }
    for it in world.characters() {
        add(&[&it.body().id(), &it.shape(), &it.settings(), &it.up(), &it.wanted_velocity()]);
    }
    for it in world.vehicles() {
        let wheels = Vec::from_iter((0..it.wheel_count()).map(|wheel| it.wheel_def(wheel)));
        add(&[&it.id(), &it.chassis().id(), &it.settings(), &it.controls(), &it.held_gear(), &wheels]);
    }
    lines
}

/// What a program can read of its state, but for the contacts.
fn readings(world: &World) -> Vec<String> {
    let mut lines = vec![world.checksum().to_string()];
    let mut add = |values: &[&dyn std::fmt::Debug]| lines.push(format!("{values:?}"));
    for it in world.bodies() {
        add(&[
            &it.position(),
            &it.center_of_mass(),
            &it.inertia(),
            &it.shape().volume(),
            &it.submerged_volume(),
        ]);
    }
    for it in world.joints() {
        add(&[
            &it.anchors(),
            &it.frames(),
            &it.position(),
            &it.oval_cone(),
            &it.target_orientation(),
            &it.rope_length(),
        ]);
    }
    for it in world.characters() {
        add(&[&it.heading(), &it.ground()]);
    }
    for it in world.vehicles() {
        add(&[&it.speed(), &it.engine_speed(), &it.effective_settings(), &Vec::from_iter(it.wheels())]);
    }
    lines
}

#[track_caller]
fn assert_same_lines(actual: &[String], expected: &[String]) {
    assert_eq!(actual.iter().zip(expected).find(|(actual, expected)| actual != expected), None);
    assert_eq!(actual.len(), expected.len());
}
