//! Giving entities rigid bodies, and taking them away.

use std::rc::Rc;

use b3d_physics::MAX_SIZE;
use glam::Vec3;

use super::modes::check_mass;
use crate::check;
use crate::engine::{Engine, call};
use crate::error::{Blame, Fault, Outcome};
use crate::handle::{Actor, Body, Entity};
use crate::scene::{NodeId, Scene};

use crate::simulate::{ShapeSource, Solid};

/// A shape of [`b3d_create_physics_body`]: a box.
pub const BODY_BOX: i32 = 0;
/// A shape of [`b3d_create_physics_body`]: a sphere.
pub const BODY_SPHERE: i32 = 1;
/// A shape of [`b3d_create_physics_body`]: the triangles of the entity's mesh, solid from both sides.
///
/// It stays concave, even on a dynamic body.
pub const BODY_MESH: i32 = 2;
/// A shape of [`b3d_create_physics_body`]: a rod along Y with round ends.
pub const BODY_CAPSULE: i32 = 3;
/// A shape of [`b3d_create_physics_body`]: a rod along Y with flat ends. It is truly round.
pub const BODY_CYLINDER: i32 = 4;
/// A shape of [`b3d_create_physics_body`]: the convex hull of the vertices of the entity's mesh.
pub const BODY_HULL: i32 = 5;
/// A shape of [`b3d_create_physics_body`]: parts fixed together, which [`b3d_add_physics_body_shape`](crate::b3d_add_physics_body_shape) adds.
pub const BODY_COMPOUND: i32 = 6;
/// A shape of [`b3d_create_physics_body`]: the cells of a [terrain](crate::b3d_create_terrain), solid from both sides. It follows the terrain's edits.
///
/// Its parts are the [materials](crate::b3d_set_terrain_material) of its cells. [`BODY_MESH`] on a terrain gives this shape too.
pub const BODY_TERRAIN: i32 = 7;
/// A shape of [`b3d_create_physics_body`]: a cone with its tip along +Y, and its origin half-way up. It is truly round.
pub const BODY_CONE: i32 = 8;

/// Gives an entity a rigid body, in place of any character, or any body and its joints. `shape` is one of `BODY_*`.
///
/// - **Mass** is in kilograms, from 10⁻⁶ to 10¹². 0 is static: the body never moves by itself, and follows its
///   entity, with the entity's parents, [within each step](crate::b3d_set_physics_body_mode). Any other mass is dynamic: the body drives its entity, whatever the parent
///   does.
/// - **Sizes** are full sizes in metres, which the entity's world scale multiplies. A sphere's diameter is
///   `width` × scale X, and it ignores the other two. A capsule, a cylinder or a cone is `width` × scale X
///   across and `height` × scale Y tall in all. A mesh, a hull, a compound and a terrain ignore all three.
/// - **Round shapes stay round.** If an uneven scale stretches the entity and not its body, a warning says so. A
///   [`BODY_HULL`] takes any scale.
/// - **Zeros** for all the sizes take the size and the centre from the bounds of the entity's mesh.
/// - **A pivot**, such as a [level's root](crate::b3d_load_anim_mesh), takes its mesh, its hull or its bounds from all the meshes below it,
///   hidden ones too. Those that already have a body or a character are left out, with all below them. So are terrains, which need bodies of their own.
/// - The body starts at the entity's world pose. Setting that pose teleports it, and scaling the
///   entity resizes it.
/// - It starts with a friction of 0.5, no bounce, a damping of 0.05 and CCD on, in layer 1.
///
/// It fails, and leaves the entity the body that it had, before
/// [`b3d_init_physics`](crate::b3d_init_physics), for a size or mass that is negative or not finite,
/// for a scaled size above 100 km, and when it needs triangles that the entity lacks. What is thinner than
/// 0.1 mm is made that thick.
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
        let shape = if shape == BODY_MESH && scene[node].kind.is_terrain() { BODY_TERRAIN } else { shape };
        let solid = match shape {
            BODY_MESH | BODY_HULL | BODY_COMPOUND | BODY_TERRAIN => None,
            _ => Some(solid(shape, "BODY_*")?),
        };
        let given = solid.map(|solid| used_sizes(solid, SIZE_NAMES, [width, height, depth])).transpose()?;
        let mass = check_mass(mass)?;
        let mut scaled = Vec3::ZERO;
        let source = match solid.zip(given) {
            Some((solid, given)) => {
                let (size, center) =
                    if given == Vec3::ZERO { bounds(scene, node)? } else { (given, Vec3::ZERO) };
                scaled = check_scaled(SIZE_NAMES, solid.extent(size * scene.world_transform(node).scale))?;
                ShapeSource::Solid { solid, size, center }
            }
            None if shape == BODY_MESH => ShapeSource::Mesh(scene.collision_geometry("entity", node)?),
            None if shape == BODY_HULL => ShapeSource::Hull(scene.collision_geometry("entity", node)?),
            None if shape == BODY_COMPOUND => ShapeSource::Compound(Rc::default()),
            None if shape == BODY_TERRAIN => {
                ShapeSource::Terrain(scene.find_terrain(entity).blame("entity")?.1.field.clone())
            }
            None => unreachable!("each shape that is not a solid has an arm"),
        };

        let body = simulation.create_body(scene, node, source, mass)?;
        simulation.bodies_mut().check_roundness(scene, body, None, *site)?;
        if shape == BODY_MESH {
            let count = simulation.body(body)?.shape().triangle_count();
            site.inform(format_args!("[PHYSICS] Body {} is a mesh of {count} triangles", body.0));
        } else if given == Some(Vec3::ZERO) {
            let Vec3 { x, y, z } = scaled;
            site.inform(format_args!("[PHYSICS] Body {} sized from its mesh: {x} x {y} x {z}", body.0));
        }
        Ok(body)
    })
}

const SOLIDS: [(i32, Solid); 5] = [
    (BODY_BOX, Solid::Box),
    (BODY_SPHERE, Solid::Sphere),
    (BODY_CAPSULE, Solid::Capsule),
    (BODY_CYLINDER, Solid::Cylinder),
    (BODY_CONE, Solid::Cone),
];

const SIZE_NAMES: [&str; 3] = ["width", "height", "depth"];

/// Checks the arguments that describe a solid, and gives it with its sizes.
pub(in crate::functions) fn sized_solid(shape: i32, size: Vec3) -> Outcome<(Solid, Vec3)> {
    let solid = solid(shape, "BODY_BOX, BODY_SPHERE, BODY_CAPSULE, BODY_CYLINDER and BODY_CONE")?;
    let size = check_scaled(["size"; 3], used_sizes(solid, ["size"; 3], size.to_array())?)?;
    if size == Vec3::ZERO {
        return Err(Fault::argument("size", "is zero, and there is no mesh to take one from"));
    }
    Ok((solid, size))
}

fn solid(shape: i32, choices: &str) -> Outcome<Solid> {
    let found = SOLIDS.iter().find(|solid| solid.0 == shape).map(|solid| solid.1);
    found.ok_or_else(|| Fault::argument("shape", format!("{shape} is none of {choices}")))
}

/// The sizes that a solid uses, with zeros for the others.
fn used_sizes(solid: Solid, names: [&'static str; 3], sizes: [f32; 3]) -> Outcome<Vec3> {
    let used = match solid {
        Solid::Box => 3,
        Solid::Capsule | Solid::Cylinder | Solid::Cone => 2,
        Solid::Sphere => 1,
    };
    let mut size = Vec3::ZERO;
    for (axis, name) in names.into_iter().enumerate().take(used) {
        size[axis] = check::not_negative(name, sizes[axis])?;
    }
    Ok(size)
}

fn check_scaled(names: [&'static str; 3], size: Vec3) -> Outcome<Vec3> {
    match names.into_iter().zip(size.to_array()).find(|&(_, size)| size > MAX_SIZE) {
        Some((name, size)) => {
            Err(Fault::argument(name, format!("comes to {size} m, over the limit of {MAX_SIZE} m")))
        }
        None => Ok(size),
    }
}

/// The size and the centre of a terrain, or of the triangles that a node has.
fn bounds(scene: &mut Scene, node: NodeId) -> Outcome<(Vec3, Vec3)> {
    let (min, max) = match scene.models.terrain(&scene[node]) {
        Some(terrain) => terrain.bounds(),
        None => scene.collision_geometry("entity", node)?.bounds(),
    };
    Ok((max - min, min.midpoint(max)))
}

/// Gives a [`BODY_MESH`] or a [`BODY_HULL`] the shape that its entity has now, and wakes what lies where it has changed. A [`BODY_TERRAIN`]
/// has that already, and it fails for any other body.
///
/// If only vertices of a [`BODY_MESH`] on a mesh have moved, the call costs what they touch, and the body keeps its centre of mass and its inertia. Any other change
/// builds the shape again. The surface is teleported, and gives no speed to what it touches.
#[doc(alias = "b3dUpdatePhysicsBodyMesh")]
#[track_caller]
pub fn b3d_update_physics_body_mesh(body: Body) {
    call("b3d_update_physics_body_mesh", |engine| {
        let node = engine.physics().bodies().node(body)?;
        if matches!(engine.simulation.bodies().source(body)?, ShapeSource::Terrain(_)) {
            return Ok(());
        }
        let geometry = engine.scene.collision_geometry("body", node)?;
        engine.simulation.bodies_mut().update_mesh(body, &geometry)
    })
}

/// Frees a body and its joints. Its entity stays where it is, and follows its parent again.
#[doc(alias = "b3dFreePhysicsBody")]
#[track_caller]
pub fn b3d_free_physics_body(body: Body) {
    call("b3d_free_physics_body", |Engine { scene, simulation, .. }| {
        scene.detach_actor(simulation.bodies().node(body)?);
        simulation.remove(scene, Actor::Body(body))
    })
}

/// Whether a handle names a body of this thread's engine. It never fails.
#[doc(alias = "b3dPhysicsBodyExists")]
#[track_caller]
pub fn b3d_physics_body_exists(body: Body) -> bool {
    call("b3d_physics_body_exists", |engine| Ok(engine.simulation.bodies().contains(body)))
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
        _ => Ok(engine.scene[engine.simulation.bodies().node(body)?].handle),
    })
}

/// The one of `BODY_*` that a body was made with.
#[doc(alias = "b3dGetPhysicsBodyShape")]
#[track_caller]
pub fn b3d_get_physics_body_shape(body: Body) -> i32 {
    call("b3d_get_physics_body_shape", |engine| {
        Ok(match *engine.simulation.bodies().source(body)? {
            ShapeSource::Solid { solid, .. } => check::number_of(solid, &SOLIDS),
            ShapeSource::Hull(_) => BODY_HULL,
            ShapeSource::Mesh(_) => BODY_MESH,
            ShapeSource::Compound(_) => BODY_COMPOUND,
            ShapeSource::Terrain(_) => BODY_TERRAIN,
        })
    })
}
