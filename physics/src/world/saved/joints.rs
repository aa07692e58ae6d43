//! Saving and loading the joints, the gears and the targets.

use std::f32::consts::PI;
use std::f64::consts::TAU;

use super::format::{self, Axis, Constraint, Drive, End, Motion, Orientation, RowForce, Slots};
use super::{load_pose, save_pose};
use crate::base::error::Result;
use crate::base::limits::{MAX_BODIES, MAX_COORDINATE, MAX_JOINTS};
use crate::base::portable::MinMax;
use crate::base::stored::{damaged, finite_or_zero, in_range, is_arm, is_rotation, require};
use crate::bodies::Bodies;
use crate::joints::{
    AxisSettings, Joint, JointDrive, JointEnd, JointKind, Joints, OrientationDrive, SWING, Spring, TWIST,
    check,
};
use crate::stores::Stores;

pub(super) fn save(joint: &Joint) -> format::Joint {
    let constraint = if let Some(it) = &joint.coupling {
        let is_pulley = joint.kind == JointKind::Pulley;
        Constraint::Coupling {
            is_pulley,
            joints: it.joints,
            ratio: it.ratio,
            constant: it.constant,
            wheels: it.wheels,
        }
    } else if let (Some(drive), Some(body)) = (&joint.target_drive, joint.ends[1].body) {
        Constraint::Target { body, target: drive.target, age: drive.age }
    } else {
        Constraint::Frames {
            ends: joint.ends.map(|end| End { body: end.body, frame: save_pose(end.frame) }),
            motion: save_motion(joint),
            angles: [3, 4, 5]
                .map(|slot| joint.whole_turns_angle(slot) + f64::from(joint.rows[slot].position)),
        }
    };
    let loaded = (0..).zip(&joint.rows).filter(|(_, row)| (row.force, row.drive_force) != (0.0, 0.0));
    format::Joint {
        serial: joint.serial,
        user_data: joint.user_data,
        constraint,
        collide_connected: joint.collide_connected,
        break_limits: joint.break_limits,
        is_broken: joint.broken,
        load: joint.load,
        previous_force: joint.previous_force,
        forces: loaded
            .map(|(slot, row)| RowForce { slot, force: row.force, drive_force: row.drive_force })
            .collect(),
    }
}

fn save_motion(joint: &Joint) -> Motion {
    let axis = |slot: usize| {
        let AxisSettings { low, high, drive } = joint.axes[slot];
        let drive = drive.map(|drive| match drive {
            JointDrive::Motor(motor) => Drive::Motor(motor),
            JointDrive::Servo { target, servo } => Drive::Servo(target, servo),
            JointDrive::Spring { rest, spring } => Drive::Spring(rest, spring),
        });
        Axis { low, high, limit_spring: joint.limit_spring(slot), drive }
    };
    let orientation =
        joint.orientation_drive.map(|OrientationDrive { target, servo }| Orientation { target, servo });
    match joint.kind {
        JointKind::Pin => Motion::Pin(orientation),
        JointKind::Hinge => Motion::Hinge(axis(TWIST)),
        JointKind::Slider => Motion::Slider(axis(0)),
        JointKind::ConeTwist => Motion::ConeTwist {
            twist: [joint.axes[TWIST].low, joint.axes[TWIST].high],
            swing: [SWING, SWING + 1].map(|slot| joint.axes[slot].high),
            limit_spring: joint.limit_spring(TWIST),
            orientation,
        },
        JointKind::Distance => Motion::Distance(axis(0), joint.length),
        JointKind::SixDof => Motion::SixDof(Box::new(std::array::from_fn(axis))),
        JointKind::Weld | JointKind::Gear | JointKind::Pulley => Motion::Weld,
    }
}

pub(super) fn load(
    saved: &Slots<format::Joint>,
    Stores { bodies, joints, graph, .. }: &mut Stores,
) -> Result<()> {
    // Each body may have a target besides.
    joints.all = saved
        .load((MAX_JOINTS + MAX_BODIES, "joints"), |joint| load_constraint(&joint.constraint, bodies))?;
    let indices: Vec<u32> = joints.all.iter().map(|(index, _)| index).collect();
    let with_indices = || indices.iter().copied().zip(&saved.items);
    for (index, saved) in with_indices() {
        if let Constraint::Coupling { joints: sides, ratio, wheels, .. } = saved.constraint {
            joints.all[index] =
                load_coupling((joints.all[index].kind, sides, ratio), wheels, joints, bodies)?;
        }
        in_range((1..=joints.created).contains(&saved.serial), "the serial number of a joint")?;
        let joint = &mut joints.all[index];
        (joint.serial, joint.user_data) = (saved.serial, saved.user_data);
        (joint.broken, joint.collide_connected) = (saved.is_broken, saved.collide_connected);
        let [force, torque] = saved.break_limits.map(|limit| check::non_negative("a break limit", limit));
        joint.break_limits = [force?, torque?];
    }
    joints.register_all(bodies, graph);
    // That has reset their forces, and engaged the gears where they are.
    with_indices().try_for_each(|(index, saved)| load_state(saved, &mut joints.all[index]))
}

/// A gear or a pulley has only its kind, until its joints are loaded.
fn load_constraint(saved: &Constraint, bodies: &Bodies) -> Result<Joint> {
    match *saved {
        Constraint::Frames { ends: [ref a, ref b], ref motion, .. } => {
            require(b.body.is_some() && a.body != b.body, "a joint is not between two bodies")?;
            load_motion(motion, [load_end(a, bodies)?, load_end(b, bodies)?])
        }
        Constraint::Coupling { is_pulley, .. } => {
            let kind = if is_pulley { JointKind::Pulley } else { JointKind::Gear };
            let nowhere = JointEnd { body: None, frame: load_pose(Default::default())? };
            Ok(Joint::new(kind, [nowhere; 2], [AxisSettings::LOCKED; 6]))
        }
        Constraint::Target { body, target, age } => {
            in_range(age.is_none_or(f32::is_finite), "the age of a target").and(bodies.stored(body))?;
            let mut joint = Joint::for_target(body, target.checked()?);
            joint.target_drive.iter_mut().for_each(|drive| drive.age = age);
            Ok(joint)
        }
    }
}

fn load_end(&End { body, frame }: &End, bodies: &Bodies) -> Result<JointEnd> {
    body.map(|body| bodies.stored(body)).transpose()?;
    in_range(body.is_none() || is_arm(frame.0.as_vec3()), "an anchor")?;
    Ok(JointEnd { body, frame: load_pose(frame)? })
}

fn load_motion(saved: &Motion, ends: [JointEnd; 2]) -> Result<Joint> {
    let mut joint = Joint::new(JointKind::Weld, ends, [AxisSettings::LOCKED; 6]);
    joint.kind = match saved {
        Motion::Pin(orientation) => {
            joint.axes[TWIST..].fill(AxisSettings::FREE);
            load_orientation(orientation, &mut joint).map(|()| JointKind::Pin)?
        }
        Motion::Hinge(axis) => load_axis(axis, TWIST, &mut joint).map(|()| JointKind::Hinge)?,
        Motion::Slider(axis) => load_axis(axis, 0, &mut joint).map(|()| JointKind::Slider)?,
        &Motion::ConeTwist { twist, swing, limit_spring, ref orientation } => {
            let is_free = |[low, high]: [f32; 2]| [low, high] == [f32::NEG_INFINITY, f32::INFINITY];
            let is_limited = |angles: [f32; 2]| angles.iter().all(|angle| angle.abs() <= PI);
            in_range(
                (is_free(twist) || is_limited(twist)) && (swing == [f32::INFINITY; 2] || is_limited(swing)),
                "a cone",
            )?;
            for (slot, [low, high]) in (TWIST..).zip([twist, [-swing[0], swing[0]], [-swing[1], swing[1]]]) {
                load_axis(&Axis { low, high, limit_spring, drive: None }, slot, &mut joint)?;
            }
            load_orientation(orientation, &mut joint).map(|()| JointKind::ConeTwist)?
        }
        Motion::Weld => JointKind::Weld,
        Motion::Distance(axis, length) => {
            let is_valid = |length: f32| (0.0..=8.0 * MAX_COORDINATE).contains(&length.into());
            in_range(axis.high >= 0.0 && length.is_none_or(is_valid), "the length of a joint")?;
            (joint.axes, joint.length) = ([AxisSettings::FREE; 6], *length);
            load_axis(axis, 0, &mut joint).map(|()| JointKind::Distance)?
        }
        Motion::SixDof(axes) => {
            axes.iter().enumerate().try_for_each(|(slot, axis)| load_axis(axis, slot, &mut joint))?;
            JointKind::SixDof
        }
    };
    Ok(joint)
}

fn load_axis(saved: &Axis, slot: usize, joint: &mut Joint) -> Result<()> {
    let (low, high) = check::limits(saved.low, saved.high)?;
    let drive = match saved.drive {
        Some(Drive::Motor(motor)) => Some(JointDrive::Motor(check::motor(motor, slot >= TWIST)?)),
        Some(Drive::Servo(target, servo)) => Some(JointDrive::Servo {
            target: check::position("the target", target)?,
            servo: check::servo(servo)?,
        }),
        Some(Drive::Spring(rest, spring)) => Some(JointDrive::Spring {
            rest: check::position("the rest position", rest)?,
            spring: check::spring(spring)?,
        }),
        None => None,
    };
    joint.axes[slot] = AxisSettings { low, high, drive: drive.filter(JointDrive::is_on) };
    if check::spring(saved.limit_spring)? != Spring::OFF {
        joint.limit_springs.get_or_insert_default()[slot] = saved.limit_spring;
    }
    Ok(())
}

fn load_orientation(saved: &Option<Orientation>, joint: &mut Joint) -> Result<()> {
    if let &Some(Orientation { target, servo }) = saved {
        in_range(is_rotation(target), "a target orientation")?;
        joint.orientation_drive = check::servo(servo)?.is_on().then_some(OrientationDrive { target, servo });
    }
    Ok(())
}

fn load_coupling(
    (kind, sides, ratio): (JointKind, [u32; 2], f32),
    wheels: Option<(u32, u32)>,
    joints: &Joints,
    bodies: &Bodies,
) -> Result<Joint> {
    let fits = |side: &Joint| {
        side.main_slot().is_some() && (kind == JointKind::Gear || side.kind != JointKind::Hinge)
    };
    let are_joints = sides[0] != sides[1] && sides.iter().all(|&side| joints.all.get(side).is_some_and(fits));
    require(are_joints, "a gear or a pulley is not on two joints that can have one")?;
    let moves = |nth: usize, wheel: u32| joints.all[sides[nth]].bodies().any(|body| body == wheel);
    require(
        wheels.is_none_or(|(a, b)| a != b && moves(0, a) && moves(1, b)),
        "the wheels of a gear are not on its joints",
    )?;
    let mut joint = Joint::coupling(kind, sides, check::ratio(kind, ratio)?, joints, bodies);
    joint.coupling.iter_mut().for_each(|coupling| coupling.wheels = wheels);
    Ok(joint)
}

fn load_state(saved: &format::Joint, joint: &mut Joint) -> Result<()> {
    joint.load = saved.load.map(|load| load.map(finite_or_zero));
    // The length of a finite force may be infinite.
    joint.previous_force = saved.previous_force.fmax(0.0);
    for &RowForce { slot, force, drive_force } in &saved.forces {
        let row = joint.rows.get_mut(usize::from(slot)).ok_or_else(|| damaged("a joint has no such row"))?;
        [row.force, row.drive_force] = [force, drive_force].map(finite_or_zero);
    }
    match saved.constraint {
        Constraint::Frames { angles, .. } => {
            for (nth, angle) in angles.into_iter().enumerate() {
                joint.turns[nth] = (angle / TAU) as i32;
                joint.rows[TWIST + nth].position = finite_or_zero((angle % TAU) as f32);
            }
        }
        Constraint::Coupling { constant, .. } => {
            in_range(constant.is_finite(), "the constant of a gear or a pulley")?;
            joint.coupling.iter_mut().for_each(|coupling| coupling.constant = constant);
        }
        Constraint::Target { .. } => (),
    }
    Ok(())
}
