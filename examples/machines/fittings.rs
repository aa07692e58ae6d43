//! Ropes, coils and wheels.

use std::f32::consts::TAU;

use b3d_api::*;
use common::props::*;

pub const STEEL: Color = [200.0, 208.0, 220.0];

/// A cylinder with no body, to be [stretched](stretch).
pub fn rope(width: f32, color: Color) -> Entity {
    dress(b3d_create_cylinder(10), [width; 3], Vec3::ZERO, color)
}

/// A helix with no body, which is 2 m long until it is [stretched](stretch).
pub fn coil(radius: f32) -> Entity {
    let coil = common::art::grid(72, |along, around| {
        let ((sine, cosine), wire) = ((5.0 * TAU * along).sin_cos(), (TAU * around).sin_cos());
        let reach = radius * (1.0 + 0.16 * wire.1);
        Vec3::new(reach * cosine, 2.0 * along - 1.0 + 0.08 * wire.0, reach * sine)
    });
    tint(coil, STEEL);
    b3d_set_entity_fx(coil, FX_TWO_SIDED);
    coil
}

/// Fits an entity that reaches from Y = -1 to 1 between two points.
pub fn stretch(entity: Entity, from: Vec3, to: Vec3) {
    b3d_set_position_vec(entity, from.midpoint(to));
    b3d_set_scale_vec(entity, b3d_get_scale(entity).with_y(0.5 * from.distance(to)));
    b3d_set_world_orientation(entity, Quat::from_rotation_arc(Vec3::Y, (to - from).normalize_or(Vec3::Y)));
}

/// A disc with spokes that turns about Z, on an axle. Returns its entity and its hinge.
pub fn wheel(center: Vec3, radius: f32, color: Color) -> (Entity, Joint) {
    let wheel = b3d_create_pivot();
    place(wheel, center);
    let body = b3d_create_physics_body(wheel, BODY_COMPOUND, 12.0 * radius * radius, 0.0, 0.0, 0.0);
    b3d_add_physics_body_shape(body, BODY_CYLINDER, [2.0 * radius, 0.16, 0.0], Vec3::ZERO, [90.0, 0.0, 0.0]);
    let discs =
        [(2.0 * radius, 0.16, color), (1.5 * radius, 0.18, color.map(|it| 0.75 * it)), (0.18, 0.3, STEEL)];
    for (width, depth, color) in discs {
        let disc = dress(b3d_create_cylinder(40), [width, depth, width], center, color);
        b3d_set_rotation(disc, 90.0, 0.0, 0.0);
        b3d_set_parent(disc, wheel);
    }
    for roll in [0.0, 60.0, 120.0] {
        let spoke = dress(b3d_create_cube(), [1.6 * radius, 0.2 * radius, 0.22], center, color);
        b3d_set_rotation(spoke, 0.0, 0.0, roll);
        b3d_set_parent(spoke, wheel);
    }
    (wheel, b3d_create_hinge_joint(Body::WORLD, body, center, Vec3::Z))
}
