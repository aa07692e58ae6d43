//! Giving entities rigid bodies, and taking them away.

use std::rc::Rc;

use b3d_physics::{MAX_MASS, MAX_SIZE, MIN_MASS};
use glam::Vec3;

use crate::assets::Geometry;
use crate::check;
use crate::engine::{Engine, call};
use crate::error::{Fault, Outcome};
use crate::handle::{Body, Entity};
use crate::scene::{Kind, NodeId, Scene};
use crate::simulate::Form;

/// A box.
pub const BODY_BOX: i32 = 0;
/// A sphere.
pub const BODY_SPHERE: i32 = 1;
/// The triangles of the entity's mesh, solid from both sides. It must be static.
pub const BODY_MESH: i32 = 2;

/// Gives an entity a rigid body, in place of any that it has. `shape` is one of `BODY_*`.
///
/// - **Mass** 0 is static: the body never moves by itself, and follows its entity, with the entity's
///   parents. Any other mass is dynamic: the body drives its entity, whatever the parent does.
/// - **Sizes** are full sizes, which the entity's world scale multiplies. A sphere's diameter is
///   `width` × scale X, and it ignores the other two. A mesh ignores all three.
/// - **Zeros** for all the sizes take the size and the centre from the bounds of the entity's mesh.
/// - The body starts at the entity's world pose. Setting that pose teleports it, and scaling the
///   entity resizes it.
///
/// It fails, and leaves the entity the body that it had, before
/// [`b3d_init_physics`](crate::b3d_init_physics), for a size or mass that is negative or not finite,
/// and when it needs triangles that the entity lacks.
///
/// ```
/// use b3d_api::*;
///
/// b3d_init_physics();
/// let floor = b3d_create_cube();
/// b3d_set_scale(floor, 50.0, 0.5, 50.0);
/// // The cube is 2 m across, so this is 100 × 1 × 100 m.
/// b3d_create_physics_body(floor, BODY_BOX, 0.0, 0.0, 0.0, 0.0).checked()?;
/// # Ok::<(), Error>(())
/// ```
#[doc(alias = "b3dCreatePhysicsBody")]
#[track_caller]
pub fn b3d_create_physics_body(
    entity: Entity,
    shape: i32,
    mass: f32,
    width: f32,
    height: f32,
    depth: f32,
) -> Body {
    call("b3d_create_physics_body", |Engine { scene, simulation, site, .. }| {
        simulation.require_started()?;
        let node = scene.find("entity", entity)?;
        let given = given_size(shape, [width, height, depth])?;
        check_mass(shape, mass)?;
        let (size, center) =
            if given == Vec3::ZERO { bounds(triangles(scene, node)?) } else { (given, Vec3::ZERO) };
        let scale = scene.placement(node).scale.abs();
        let (form, scaled) = match shape {
            BODY_BOX => (Form::Box { size, center }, size * scale),
            BODY_SPHERE => (Form::Sphere { diameter: size.x, center }, Vec3::splat(size.x * scale.x)),
            _ => (Form::Mesh(Rc::clone(triangles(scene, node)?)), Vec3::ZERO),
        };
        check_scaled_size(scaled)?;

        let body = simulation.create_body(scene, node, form, mass)?;
        if shape == BODY_MESH {
            let count = simulation.body(body)?.shape().triangle_count();
            site.inform(format_args!("[PHYSICS] Body {} is a mesh of {count} triangles", body.0));
        } else if given == Vec3::ZERO {
            let Vec3 { x, y, z } = scaled;
            site.inform(format_args!("[PHYSICS] Body {} sized from its mesh: {x} x {y} x {z}", body.0));
        }
        Ok(body)
    })
}

const SIZE_NAMES: [&str; 3] = ["width", "height", "depth"];

/// The sizes that a shape uses, with zeros for the others.
fn given_size(shape: i32, sizes: [f32; 3]) -> Outcome<Vec3> {
    let used = match shape {
        BODY_BOX => 3,
        BODY_SPHERE => 1,
        BODY_MESH => 0,
        _ => {
            let reason = format!("{shape} is not a supported shape; use BODY_BOX, BODY_SPHERE or BODY_MESH");
            return Err(Fault::argument("shape", reason));
        }
    };
    let mut size = Vec3::ZERO;
    for (axis, name) in SIZE_NAMES.into_iter().enumerate().take(used) {
        size[axis] = check::not_negative(name, sizes[axis])?;
    }
    Ok(size)
}

fn check_scaled_size(size: Vec3) -> Outcome {
    match SIZE_NAMES.into_iter().zip(size.to_array()).find(|&(_, size)| size > MAX_SIZE) {
        Some((name, size)) => {
            Err(Fault::argument(name, format!("is {size} m when scaled, over the limit of {MAX_SIZE} m")))
        }
        None => Ok(()),
    }
}

fn check_mass(shape: i32, mass: f32) -> Outcome {
    if check::not_negative("mass", mass)? == 0.0 {
        return Ok(());
    }
    if shape == BODY_MESH {
        return Err(Fault::argument(
            "mass",
            "a BODY_MESH must be static, with mass 0; use a box or a sphere to move it",
        ));
    }
    check::within("mass", mass, MIN_MASS..=MAX_MASS).map(drop)
}

fn triangles(scene: &Scene, node: NodeId) -> Outcome<&Rc<Geometry>> {
    let geometry = matches!(scene[node].kind, Kind::Model(_)).then(|| scene.geometry(node));
    geometry.filter(|geometry| !geometry.triangles().is_empty()).ok_or_else(|| {
        let entity = scene[node].handle.0;
        Fault::argument(
            "entity",
            format!("entity {entity} has no triangles to take a shape from; give a box or sphere its size"),
        )
    })
}

/// The size and the centre of a geometry.
fn bounds(geometry: &Geometry) -> (Vec3, Vec3) {
    let (min, max) = geometry.bounds();
    (max - min, min.midpoint(max))
}

/// Frees a body. Its entity stays where it is, and follows its parent again.
#[doc(alias = "b3dFreePhysicsBody")]
#[track_caller]
pub fn b3d_free_physics_body(body: Body) {
    call("b3d_free_physics_body", |Engine { scene, simulation, .. }| {
        scene.detach_body(simulation.node(body)?);
        simulation.remove(body)
    })
}

/// An entity's body. It is null, with no error, if the entity has none.
#[doc(alias = "b3dGetEntityBody")]
#[track_caller]
pub fn b3d_get_entity_body(entity: Entity) -> Body {
    call("b3d_get_entity_body", |Engine { scene, .. }| {
        Ok(scene
            .find_space("entity", entity)?
            .map_or(Body::WORLD, |node| scene[node].body().unwrap_or_default()))
    })
}

/// The entity that a body belongs to.
#[doc(alias = "b3dGetPhysicsBodyEntity")]
#[track_caller]
pub fn b3d_get_physics_body_entity(body: Body) -> Entity {
    call("b3d_get_physics_body_entity", |engine| match body {
        Body::WORLD => Ok(Entity::WORLD),
        _ => Ok(engine.scene[engine.simulation.node(body)?].handle),
    })
}
