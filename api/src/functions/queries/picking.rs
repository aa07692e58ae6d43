//! What lies under a pixel.

use glam::{DVec3, Vec2};

use super::casts::{Hit, body_hit, entity_hit};
use crate::check;
use crate::engine::{Engine, call};
use crate::error::Outcome;
use crate::functions::cameras::view;
use crate::handle::Entity;
use crate::limits::MAX_COORDINATE;

/// The longest pick, in metres: ample to cross the world.
const MAX_REACH: f32 = 10.0 * MAX_COORDINATE;

/// The nearest thing within a camera's range at a pixel, counted from the top left of the picture.
///
/// It meets characters, bodies other than sensors, and entities that have a
/// [collision mode](crate::b3d_set_entity_collision_mode). It skips what is hidden, and any solid that the
/// camera is in. The hit's distance is from the camera. Without graphics, the camera needs a viewport.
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
        let pixel = Vec2::new(check::coordinate("x", x)?, check::coordinate("y", y)?);
        let Some((eye, direction, range)) = view(engine, camera)?.ray(pixel) else { return Ok(None) };
        let start = eye + direction * f64::from(range.start);
        let delta = direction * f64::from((range.end - range.start).min(MAX_REACH));

        let entity = engine.collisions.pick(&mut engine.scene, start, delta);
        let hits = [
            entity.map(|meeting| entity_hit(engine, meeting)).transpose()?,
            pick_body(engine, start, delta)?,
        ];
        let nearest = hits.into_iter().flatten().min_by(|a, b| a.distance.total_cmp(&b.distance));
        Ok(nearest.map(|hit| Hit { distance: hit.distance + range.start, ..hit }))
    })
}

fn pick_body(engine: &mut Engine, start: DVec3, delta: DVec3) -> Outcome<Option<Hit>> {
    let hits = engine
        .physics()
        .cast(u32::MAX, |world, filter| world.ray_cast_all(start, delta.as_vec3(), filter))?;
    let scene = &mut engine.scene;
    let shown =
        hits.iter().find(|(entity, _)| scene.node_of(*entity).is_some_and(|node| scene.is_visible(node)));
    shown.map(|found| body_hit(engine, found)).transpose()
}
