//! Rolling resistance, conveyors, one-way surfaces, and how two surfaces combine.

use b3d_physics::Combine;
use glam::Vec3;

use super::access::{read, write};
use crate::check;
use crate::error::Blame;
use crate::functions::VECTOR;
use crate::handle::Body;

/// A rule of [`b3d_set_physics_body_combine`]: no rule of its own. Friction is then √(ab), and restitution the larger.
pub const COMBINE_DEFAULT: i32 = 0;

/// A rule of [`b3d_set_physics_body_combine`]: √(ab).
pub const COMBINE_GEOMETRIC_MEAN: i32 = 1;

/// A rule of [`b3d_set_physics_body_combine`]: (a + b) / 2.
pub const COMBINE_AVERAGE: i32 = 2;

/// A rule of [`b3d_set_physics_body_combine`]: the smaller.
pub const COMBINE_MIN: i32 = 3;

/// A rule of [`b3d_set_physics_body_combine`]: ab.
pub const COMBINE_MULTIPLY: i32 = 4;

/// A rule of [`b3d_set_physics_body_combine`]: the larger.
pub const COMBINE_MAX: i32 = 5;

const RULES: [(i32, Option<Combine>); 6] = [
    (COMBINE_DEFAULT, None),
    (COMBINE_GEOMETRIC_MEAN, Some(Combine::GeometricMean)),
    (COMBINE_AVERAGE, Some(Combine::Average)),
    (COMBINE_MIN, Some(Combine::Min)),
    (COMBINE_MULTIPLY, Some(Combine::Multiply)),
    (COMBINE_MAX, Some(Combine::Max)),
];

/// Sets how a body resists rolling and spinning on another, from 0, the default, to 10,000. A pair uses the larger.
///
/// It is a torque of at most the coefficient times the normal force times the radius. So a solid ball slows by 5/7 of it times
/// g, and stays on a slope whose tangent is less. A ball on a hard floor has about 0.01, on grass 0.1 and on sand 0.3.
#[doc(alias = "b3dSetPhysicsBodyRollingResistance")]
#[track_caller]
pub fn b3d_set_physics_body_rolling_resistance(body: Body, coefficient: f32) {
    write("b3d_set_physics_body_rolling_resistance", body, |body| {
        body.set_rolling_resistance(coefficient).blame("coefficient")
    })
}

/// A body's coefficient of rolling resistance.
#[doc(alias = "b3dGetPhysicsBodyRollingResistance")]
#[track_caller]
pub fn b3d_get_physics_body_rolling_resistance(body: Body) -> f32 {
    read("b3d_get_physics_body_rolling_resistance", body, |body| body.rolling_resistance())
}

/// Makes a body a conveyor: its surface moves at this velocity, in m/s along its own axes, up to 500.
///
/// Friction drags bodies along at the part of it that lies in the surface, and they stay awake. Characters are carried.
///
/// ```
/// use b3d_api::*;
///
/// b3d_init_physics();
/// let belt = b3d_create_physics_body(b3d_create_pivot(), BODY_BOX, 0.0, 20.0, 0.2, 1.0);
/// b3d_set_physics_body_surface_velocity(belt, 2.0, 0.0, 0.0);
/// let parcel = b3d_create_pivot();
/// b3d_set_position(parcel, 0.0, 0.3, 0.0);
/// let body = b3d_create_physics_body(parcel, BODY_BOX, 3.0, 0.4, 0.4, 0.4);
/// for _ in 0..60 {
///     b3d_step_physics();
/// }
/// assert!((b3d_get_physics_body_velocity(body).x - 2.0).abs() < 0.01);
/// ```
#[doc(alias("b3dSetPhysicsBodySurfaceVelocity", "conveyor"))]
#[track_caller]
pub fn b3d_set_physics_body_surface_velocity(body: Body, x: f32, y: f32, z: f32) {
    write("b3d_set_physics_body_surface_velocity", body, |body| {
        body.set_surface_velocity(check::vector(x, y, z)?).blame(VECTOR)
    })
}

/// The velocity of a body's surface, in m/s along its own axes.
#[doc(alias = "b3dGetPhysicsBodySurfaceVelocity")]
#[track_caller]
pub fn b3d_get_physics_body_surface_velocity(body: Body) -> Vec3 {
    read("b3d_get_physics_body_surface_velocity", body, |body| body.surface_velocity())
}

/// Makes a body solid only from a direction in its own axes. (0, 1, 0) is a platform to jump up through, and zeros are solid all round.
///
/// It holds the bodies and characters that arrive where its surface faces within 60° of that. Any other passes, and is not held
/// until it has come out. Queries still hit every side.
#[doc(alias = "b3dSetPhysicsBodyOneWay")]
#[track_caller]
pub fn b3d_set_physics_body_one_way(body: Body, x: f32, y: f32, z: f32) {
    write("b3d_set_physics_body_one_way", body, |body| {
        let direction = Some(check::vector(x, y, z)?).filter(|&it| it != Vec3::ZERO);
        body.set_one_way(direction).blame(VECTOR)
    })
}

/// The unit direction that a body is solid from, in its own axes. It is zero if the body is solid all round.
#[doc(alias = "b3dGetPhysicsBodyOneWay")]
#[track_caller]
pub fn b3d_get_physics_body_one_way(body: Body) -> Vec3 {
    read("b3d_get_physics_body_one_way", body, |body| body.one_way().unwrap_or_default())
}

/// Sets how a body's friction and its restitution combine with another's. Each is one of `COMBINE_*`.
///
/// Where the two bodies differ, the rule with the higher number is used.
#[doc(alias = "b3dSetPhysicsBodyCombine")]
#[track_caller]
pub fn b3d_set_physics_body_combine(body: Body, friction: i32, restitution: i32) {
    write("b3d_set_physics_body_combine", body, |body| {
        let rule = |name, number| check::choice(name, number, &RULES, "one of COMBINE_*");
        body.set_combine_rules(rule("friction", friction)?, rule("restitution", restitution)?);
        Ok(())
    })
}

/// A body's rule for friction, and that for restitution.
#[doc(alias = "b3dGetPhysicsBodyCombine")]
#[track_caller]
pub fn b3d_get_physics_body_combine(body: Body) -> (i32, i32) {
    read("b3d_get_physics_body_combine", body, |body| {
        let (friction, restitution) = body.combine_rules();
        (check::number_of(friction, &RULES), check::number_of(restitution, &RULES))
    })
}
