//! Adding, moving and removing the parts of a compound.

use b3d_physics::MAX_HULLS;
use glam::{DAffine3, Quat, Vec3};

use super::sized_solid;
use crate::engine::{Engine, call};
use crate::error::{Blame, Outcome};
use crate::handle::{Body, Entity};
use crate::simulate::{PartShape, PartSource, decompose};
use crate::{check, units};

fn placed(shape: PartShape, position: Vec3, angles: Vec3) -> Outcome<PartSource> {
    Ok(PartSource {
        shape,
        rotation: check::euler("angles", angles)?,
        position: check::point("position", position)?,
    })
}

fn hull(points: &[Vec3]) -> Result<PartSource, b3d_physics::Error> {
    Ok(PartSource { shape: PartShape::hull(points)?, position: Vec3::ZERO, rotation: Quat::IDENTITY })
}

/// Adds a box, a sphere, a capsule, a cylinder or a cone to a [`BODY_COMPOUND`](crate::BODY_COMPOUND), and returns whether it
/// succeeded. Parts are numbered from 0, in the order of adding.
///
/// `size` is as for [`b3d_create_physics_body`](crate::b3d_create_physics_body). `position` and `angles` (pitch, yaw and roll)
/// are in the entity's space, so the part is scaled as a child of the entity would be. The body keeps its mass, which is spread
/// over all the parts by their volume.
///
/// It fails for a body that is not a compound, and for a size of zero.
///
/// ```
/// use b3d_api::*;
///
/// b3d_init_physics();
/// let hammer = b3d_create_physics_body(b3d_create_pivot(), BODY_COMPOUND, 1.2, 0.0, 0.0, 0.0);
/// b3d_add_physics_body_shape(hammer, BODY_CYLINDER, [0.03, 0.3, 0.0], Vec3::ZERO, Vec3::ZERO);
/// b3d_add_physics_body_shape(hammer, BODY_BOX, [0.14, 0.05, 0.05], [0.0, 0.17, 0.0], Vec3::ZERO);
/// assert!(b3d_get_physics_body_center_of_mass(hammer).y > 0.1);
/// ```
#[doc(alias = "b3dAddPhysicsBodyShape")]
#[track_caller]
pub fn b3d_add_physics_body_shape(
    body: Body,
    shape: i32,
    size: impl Into<Vec3>,
    position: impl Into<Vec3>,
    angles: impl Into<Vec3>,
) -> bool {
    let (size, position, angles) = (size.into(), position.into(), angles.into());
    call("b3d_add_physics_body_shape", |engine| {
        let (solid, size) = sized_solid(shape, size)?;
        let part = placed(PartShape::Solid(solid, size), position, angles)?;
        engine.simulation.add_parts(&mut engine.scene, body, &[part], engine.site).map(|()| true)
    })
}

/// Like [`b3d_add_physics_body_shape`], for the convex hull of some points in the entity's space.
#[doc(alias = "b3dAddPhysicsBodyHull")]
#[track_caller]
pub fn b3d_add_physics_body_hull(body: Body, points: &[Vec3]) -> bool {
    call("b3d_add_physics_body_hull", |engine| {
        let part = hull(points).blame("points")?;
        engine.simulation.add_parts(&mut engine.scene, body, &[part], engine.site).map(|()| true)
    })
}

/// Adds convex hulls that follow a mesh, hollows and all, to a compound, and returns how many. `max_hulls` is from 1 to 256.
///
/// `mesh` is the body's own entity, or any other, which is taken where it is now. The hulls are solid where the mesh is closed,
/// and collide faster than a dynamic [`BODY_MESH`](crate::BODY_MESH). Finding more than one takes about a second. The result is
/// kept with the mesh, so its copies cost nothing more.
///
/// ```
/// use b3d_api::*;
///
/// b3d_init_physics();
/// let (cart, wedge) = (b3d_create_pivot(), b3d_create_cone(4));
/// b3d_set_position(wedge, 0.0, 3.0, 0.0);
/// let body = b3d_create_physics_body(cart, BODY_COMPOUND, 5.0, 0.0, 0.0, 0.0);
/// assert_eq!(b3d_add_physics_body_hulls(body, wedge, 1), 1);
/// assert!((b3d_get_physics_body_center_of_mass(body).y - 2.5).abs() < 1e-3);
/// ```
#[doc(alias("b3dAddPhysicsBodyHulls", "vhacd"))]
#[track_caller]
pub fn b3d_add_physics_body_hulls(body: Body, mesh: Entity, max_hulls: i32) -> i32 {
    call("b3d_add_physics_body_hulls", |Engine { scene, simulation, site, .. }| {
        simulation.bodies().parts(body)?;
        let nodes = [simulation.bodies().node(body)?, scene.find("mesh", mesh)?];
        let max_hulls = check::within("max_hulls", max_hulls, 1..=MAX_HULLS as i32)?;
        let [own, other] = nodes.map(|node| scene.world_transform(node).matrix.as_daffine3());
        let to_own = if nodes[0] == nodes[1] { DAffine3::IDENTITY } else { own.inverse() * other };
        let geometry = scene.collision_geometry("mesh", nodes[1])?;
        let hulls = decompose(&geometry, max_hulls as usize).blame("mesh")?;
        let moved = |point: &Vec3| to_own.transform_point3(point.as_dvec3()).as_vec3();
        let parts = hulls.iter().map(|points| hull(&points.iter().map(moved).collect::<Vec<_>>()));
        let parts: Vec<_> = parts.collect::<Result<_, _>>().blame("mesh")?;
        simulation.add_parts(scene, body, &parts, *site).map(|()| parts.len() as i32)
    })
}

/// How many parts a body has: those of a compound, the triangles of a mesh, and 1 for any other shape.
#[doc(alias = "b3dCountPhysicsParts")]
#[track_caller]
pub fn b3d_count_physics_parts(body: Body) -> i32 {
    call("b3d_count_physics_parts", |engine| Ok(engine.simulation.bodies().source(body)?.part_count() as i32))
}

/// Puts a part of a compound at a position and at angles in the entity's space. A hull starts at zeros.
///
/// The part is teleported, and gives no speed to what it touches. A call takes time in proportion to the number of parts. For a
/// door or a lift, use a kinematic body on a child entity.
#[doc(alias = "b3dSetPhysicsPartPose")]
#[track_caller]
pub fn b3d_set_physics_part_pose(body: Body, part: i32, position: impl Into<Vec3>, angles: impl Into<Vec3>) {
    let (position, angles) = (position.into(), angles.into());
    call("b3d_set_physics_part_pose", |engine| {
        let (number, old) = compound_part(engine, body, part)?;
        let moved = placed(old.shape.clone(), position, angles)?;
        engine.physics();
        engine.simulation.bodies_mut().replace_part(&mut engine.scene, body, number, moved.clone())?;
        engine.simulation.bodies_mut().check_roundness(&engine.scene, body, Some(&moved), engine.site)
    })
}

/// The position and the angles of a compound's part, in the entity's space.
#[doc(alias = "b3dGetPhysicsPartPose")]
#[track_caller]
pub fn b3d_get_physics_part_pose(body: Body, part: i32) -> (Vec3, Vec3) {
    call("b3d_get_physics_part_pose", |engine| {
        compound_part(engine, body, part).map(|(_, part)| (part.position, units::angles(part.rotation)))
    })
}

/// Takes a part out of a compound, which keeps its mass. The numbers of all later parts go down by one, and they keep their settings.
///
/// A call takes time in proportion to the number of parts.
#[doc(alias = "b3dRemovePhysicsPart")]
#[track_caller]
pub fn b3d_remove_physics_part(body: Body, part: i32) {
    call("b3d_remove_physics_part", |engine| {
        let (number, _) = compound_part(engine, body, part)?;
        engine.simulation.remove_part(&mut engine.scene, body, number, engine.site)
    })
}

fn compound_part(engine: &Engine, body: Body, part: i32) -> Outcome<(u32, &PartSource)> {
    let bodies = engine.simulation.bodies();
    let (parts, number) = (bodies.parts(body)?, bodies.part_number(body, "part", part)?);
    Ok((number, &parts[number as usize]))
}
