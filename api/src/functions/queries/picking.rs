//! What lies under a pixel.

use glam::{DVec3, Vec2, Vec3};

use super::casts::{Hit, body_hit, entity_hit};
use crate::check;
use crate::engine::{Engine, call};
use crate::error::Outcome;
use crate::functions::cameras::view;
use crate::handle::Entity;
use crate::limits::MAX_COORDINATE;

/// The longest pick, in metres: ample to cross the world.
const MAX_PICK_LENGTH: f32 = 10.0 * MAX_COORDINATE;

/// The nearest thing within a camera's range at a pixel, counted from the top left of the picture.
///
/// It hits characters, bodies other than sensors, and entities that have a
/// [collision mode](crate::b3d_set_entity_collision_mode). It skips what is hidden or in none of the camera's view layers, and any solid that the
/// camera is in. It ignores the order of entities. The hit's distance is from the camera. Without graphics, the camera needs a viewport or a target.
/// To pick among some layers only, see [`b3d_camera_pick_layers`].
///
/// ```
/// use b3d_api::*;
///
/// let (camera, cube) = (b3d_create_camera(), b3d_create_cube());
/// b3d_set_camera_viewport(camera, 0, 0, 640, 480);
/// b3d_set_position(cube, 0.0, 0.0, 5.0);
/// b3d_set_entity_collision_mode(cube, COLLIDE_POLYGON);
/// assert_eq!(b3d_camera_pick(camera, 320.0, 240.0).map(|hit| hit.entity), Some(cube));
/// ```
#[doc(alias("b3dCameraPick", "CameraPick", "PickedEntity", "PickedX", "PickedY", "PickedZ"))]
#[track_caller]
pub fn b3d_camera_pick(camera: Entity, x: f32, y: f32) -> Option<Hit> {
    call("b3d_camera_pick", |engine| {
        let Some(PickRay { start, delta, near, view_layers }) = pick_ray(engine, camera, x, y)? else {
            return Ok(None);
        };
        let blends = engine.blends();
        let entity = engine.collisions.pick(&mut engine.scene, start, delta, blends, view_layers);
        let hits = [
            entity.map(|hit| entity_hit(engine, hit)).transpose()?,
            pick_body(engine, start, delta, u32::MAX, view_layers)?,
        ];
        let nearest = hits.into_iter().flatten().min_by(|a, b| a.distance.total_cmp(&b.distance));
        Ok(nearest.map(|hit| Hit { distance: hit.distance + near, ..hit }))
    })
}

/// Like [`b3d_camera_pick`], among only the bodies and characters that are in a layer of `mask`.
#[doc(alias = "b3dCameraPickLayers")]
#[track_caller]
pub fn b3d_camera_pick_layers(camera: Entity, x: f32, y: f32, mask: u32) -> Option<Hit> {
    call("b3d_camera_pick_layers", |engine| {
        let Some(PickRay { start, delta, near, view_layers }) = pick_ray(engine, camera, x, y)? else {
            return Ok(None);
        };
        Ok(pick_body(engine, start, delta, mask, view_layers)?
            .map(|hit| Hit { distance: hit.distance + near, ..hit }))
    })
}

/// The `origin` and the `delta` of the line that a camera sees at a pixel, from one end of its range to the other.
///
/// Give them to any cast, or intersect them with a
/// plane. It is `None` for an empty viewport. Without graphics, the camera needs a viewport or a target.
///
/// ```
/// use b3d_api::*;
///
/// let camera = b3d_create_camera();
/// b3d_set_camera_viewport(camera, 0, 0, 640, 480);
/// b3d_set_position(camera, 0.0, 5.0, 0.0);
/// b3d_set_rotation(camera, 45.0, 0.0, 0.0);
///
/// let (origin, delta) = b3d_camera_ray(camera, 320.0, 240.0).unwrap();
/// let on_the_ground = origin - delta * (origin.y / delta.y);
/// assert!(on_the_ground.abs_diff_eq(Vec3::new(0.0, 0.0, 5.0), 1e-3));
/// ```
#[doc(alias("b3dCameraRay", "unproject"))]
#[track_caller]
pub fn b3d_camera_ray(camera: Entity, x: f32, y: f32) -> Option<(Vec3, Vec3)> {
    call("b3d_camera_ray", |engine| {
        Ok(pick_ray(engine, camera, x, y)?.map(|ray| (ray.start.as_vec3(), ray.delta.as_vec3())))
    })
}

/// The part of the line through a pixel that is within a camera's range.
struct PickRay {
    start: DVec3,
    delta: DVec3,
    /// From the eye to the start, in metres.
    near: f32,
    view_layers: u32,
}

fn pick_ray(engine: &mut Engine, camera: Entity, x: f32, y: f32) -> Outcome<Option<PickRay>> {
    let pixel = Vec2::new(check::coordinate("x", x)?, check::coordinate("y", y)?);
    let view_layers = engine.scene.find_camera(camera)?.layers;
    Ok(view(engine, camera)?.ray(pixel).map(|(eye, direction, range)| PickRay {
        start: eye + direction * f64::from(range.start),
        delta: direction * f64::from((range.end - range.start).min(MAX_PICK_LENGTH)),
        near: range.start,
        view_layers,
    }))
}

fn pick_body(
    engine: &mut Engine,
    start: DVec3,
    delta: DVec3,
    mask: u32,
    view_layers: u32,
) -> Outcome<Option<Hit>> {
    let hits = engine.queries().cast(start, delta.as_vec3(), mask, |world, start, delta, filter| {
        world.ray_cast_all(start, delta, filter)
    })?;
    let scene = &mut engine.scene;
    let shown = hits.iter().find(|(entity, _)| {
        scene.graph.node_of(*entity).is_some_and(|node| {
            scene.is_visible(node) && scene.models.is_in_layers(&scene[node], view_layers)
        })
    });
    shown.map(|found| body_hit(engine, found)).transpose()
}
