//! Gears and pulleys, which tie the positions of two other joints together.

use b3d_physics::{Error, JointId, JointKind, MAX_RATIO, World};

use super::access::{read, write};
use super::axes::Unit;
use crate::check;
use crate::engine::call;
use crate::error::{Blame, Fault, Outcome};
use crate::handle::Joint;
use crate::simulate::joint_of;

/// The solver's ratio over the program's, which differ between a hinge and a slider.
fn ratio_scale(world: &World, [first, second]: [JointId; 2]) -> Outcome<f64> {
    Ok(Unit::of(world.joint(first)?).scale() / Unit::of(world.joint(second)?).scale())
}

fn solver_ratio(world: &World, joints: [JointId; 2], ratio: f32) -> Outcome<f32> {
    let scale = ratio_scale(world, joints)?;
    let limit = (f64::from(MAX_RATIO) / scale) as f32;
    Ok(((f64::from(check::within("ratio", ratio, -limit..=limit)?) * scale) as f32)
        .clamp(-MAX_RATIO, MAX_RATIO))
}

/// Couples two joints with `add`. Each must be one of `kinds`, which `names` lists.
#[track_caller]
fn couple(
    function: &'static str,
    [first, second]: [Joint; 2],
    ratio: f32,
    (kinds, names): (&[JointKind], &str),
    add: fn(&mut World, JointId, JointId, f32) -> Result<JointId, Error>,
) -> Joint {
    call(function, |engine| {
        let side = |argument, joint: Joint| {
            let id = engine.simulation.joints().id(argument, joint)?;
            match kinds.contains(&engine.simulation.world.joint(id)?.kind()) {
                true => Ok(id),
                false => Err(Fault::argument(argument, format!("joint {} is not {names}", joint.0))),
            }
        };
        let sides = [side("first", first)?, side("second", second)?];
        let ratio = solver_ratio(&engine.simulation.world, sides, ratio)?;
        let argument = if first == second { "second" } else { "ratio" };
        engine.physics().create_coupling(|world| add(world, sides[0], sides[1], ratio).blame(argument))
    })
}

/// Makes a gear, which changes the position of the `second` joint by `ratio` times that of the `first`, from where they are now.
///
/// Each is a hinge, in degrees, or a slider or a distance joint, in metres, on any bodies. Either drives the other.
///
/// | Joints | Make | Ratio |
/// |---|---|---|
/// | two hinges | gears, or wheels with a belt | the first radius over the second; negative if they mesh on parallel axes |
/// | a hinge and a slider | a rack and pinion | the circumference over 360 |
/// | a hinge and a distance joint | a winch | the same |
///
/// The two bodies that they move no longer collide. The gear is freed with either joint, and can [break](crate::b3d_set_joint_break_limits).
///
/// ```
/// use b3d_api::*;
///
/// b3d_init_physics();
/// let [small, large] = [(0.0, 0.2), (0.4, 0.6)].map(|(x, width)| {
///     let wheel = b3d_create_pivot();
///     b3d_set_position(wheel, x, 0.0, 0.0);
///     let body = b3d_create_physics_body(wheel, BODY_CYLINDER, 1.0, width, 0.02, 0.0);
///     b3d_create_hinge_joint(Body::WORLD, body, [x, 0.0, 0.0], Vec3::Y)
/// });
/// b3d_create_gear_joint(small, large, -1.0 / 3.0);
/// b3d_set_joint_motor(small, 360.0, 100.0);
/// for _ in 0..10 {
///     b3d_step_physics();
/// }
/// assert!((b3d_get_joint_speed(large) + 120.0).abs() < 0.5);
/// ```
#[doc(alias("b3dCreateGearJoint", "rack"))]
#[track_caller]
pub fn b3d_create_gear_joint(first: Joint, second: Joint, ratio: f32) -> Joint {
    let kinds = [JointKind::Hinge, JointKind::Slider, JointKind::Distance];
    couple(
        "b3d_create_gear_joint",
        [first, second],
        ratio,
        (&kinds, "a hinge, a slider or a distance joint"),
        World::add_gear,
    )
}

/// Makes a pulley: a rope through two distance joints or sliders, each from a wheel to its load.
///
/// The position of the `first`, plus `ratio` times that of the `second`, stays at most what it is now. So with a ratio of 2, the
/// second load hangs in two falls of the rope, and with 1 the loads move alike. The rope can go slack.
///
/// A distance joint gives up its fixed length, and a low [limit](crate::b3d_set_joint_limits) keeps its load from the wheel. The
/// pulley is freed with either joint.
#[doc(alias = "b3dCreatePulleyJoint")]
#[track_caller]
pub fn b3d_create_pulley_joint(first: Joint, second: Joint, ratio: f32) -> Joint {
    let kinds = [JointKind::Slider, JointKind::Distance];
    couple(
        "b3d_create_pulley_joint",
        [first, second],
        ratio,
        (&kinds, "a slider or a distance joint"),
        World::add_pulley,
    )
}

/// Changes the ratio of a gear or a pulley, from where its joints are now. A pulley's rope is then taut.
#[doc(alias = "b3dSetJointRatio")]
#[track_caller]
pub fn b3d_set_joint_ratio(joint: Joint, ratio: f32) {
    call("b3d_set_joint_ratio", |engine| {
        let sides = engine.simulation.joint(joint)?.coupled_joints().blame("joint")?;
        let ratio = solver_ratio(&engine.simulation.world, sides, ratio)?;
        engine.physics().joint_mut(joint)?.set_ratio(ratio).blame("ratio")
    })
}

/// The ratio of a gear or a pulley.
#[doc(alias = "b3dGetJointRatio")]
#[track_caller]
pub fn b3d_get_joint_ratio(joint: Joint) -> f32 {
    call("b3d_get_joint_ratio", |engine| {
        let joint = engine.simulation.joint(joint)?;
        let scale = ratio_scale(&engine.simulation.world, joint.coupled_joints().blame("joint")?)?;
        Ok((f64::from(joint.ratio()?) / scale) as f32)
    })
}

/// Pays out a pulley's rope, or hauls it in, to a length in metres.
#[doc(alias = "b3dSetJointRopeLength")]
#[track_caller]
pub fn b3d_set_joint_rope_length(joint: Joint, length: f32) {
    write("b3d_set_joint_rope_length", joint, |joint| {
        joint.get().rope_length().blame("joint")?;
        joint.set_rope_length(length).blame("length")
    })
}

/// The length of a pulley's rope, in metres.
#[doc(alias = "b3dGetJointRopeLength")]
#[track_caller]
pub fn b3d_get_joint_rope_length(joint: Joint) -> f32 {
    read("b3d_get_joint_rope_length", joint, |joint| joint.rope_length().blame("joint"))
}

/// The first and the second joint of a gear or a pulley.
#[doc(alias = "b3dGetCoupledJoints")]
#[track_caller]
pub fn b3d_get_coupled_joints(joint: Joint) -> (Joint, Joint) {
    call("b3d_get_coupled_joints", |engine| {
        let [first, second] = engine.simulation.joint(joint)?.coupled_joints().blame("joint")?;
        let handle = |id| engine.simulation.world.joint(id).map(|joint| joint_of(joint.user_data()));
        Ok((handle(first)?, handle(second)?))
    })
}

/// The gears and the pulleys that act on a joint, oldest first.
#[doc(alias = "b3dGetJointCouplings")]
#[track_caller]
pub fn b3d_get_joint_couplings(joint: Joint) -> Vec<Joint> {
    read("b3d_get_joint_couplings", joint, |joint| {
        let mut couplings: Vec<_> = joint.couplings().map(|it| joint_of(it.user_data())).collect();
        couplings.sort_unstable();
        Ok(couplings)
    })
}
