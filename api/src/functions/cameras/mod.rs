//! Cameras: what they see, and where in the picture they draw it.
//!
//! Every camera that is shown draws in each frame, and with none the picture is black. Place and turn one like any
//! entity. [`b3d_camera_pick`](crate::b3d_camera_pick) finds what lies under a pixel.
//!
//! It is an error to pass an entity that is not a camera.
//!
//! ```
//! use b3d_api::*;
//!
//! let (camera, ball) = (b3d_create_camera(), b3d_create_sphere(16));
//! // In each frame, between `b3d_advance_world` and `b3d_draw_world`:
//! let at = b3d_get_drawn_position(ball);
//! b3d_set_position(camera, at.x, at.y + 3.0, at.z - 8.0);
//! b3d_point_entity_at(camera, at.x, at.y, at.z);
//! ```

mod light;
mod views;

use b3d_render::{Fog, Viewport};

pub use self::light::*;
pub use self::views::*;
use super::entities::create;
use crate::engine::{Engine, call};
use crate::error::{Fault, Outcome};
use crate::extract::CameraProjection;
use crate::handle::Entity;
use crate::limits::MAX_COORDINATE;
use crate::scene::{CameraSettings, EntityKind};
use crate::{check, extract, units};

/// Makes a camera that looks along its +Z, has a vertical field of view of 60° and a range of 0.1 to 1000 m, and
/// fills the picture over a black background. Its scale has no effect.
#[doc(alias("b3dCreateCamera", "CreateCamera"))]
#[track_caller]
pub fn b3d_create_camera() -> Entity {
    call("b3d_create_camera", |engine| create(engine, EntityKind::Camera(Box::default())))
}

/// Sets a camera's vertical field of view, from 0.01 to 179.99 degrees. It starts at 60.
#[doc(alias("b3dSetCameraFOV", "CameraZoom"))]
#[track_caller]
pub fn b3d_set_camera_fov(camera: Entity, vertical_degrees: f32) {
    call("b3d_set_camera_fov", |engine| {
        let camera = engine.scene.find_camera(camera)?;
        let degrees = check::within("vertical_degrees", vertical_degrees, 0.01..=179.99)?;
        camera.vertical_fov = f64::from(degrees).to_radians() as f32;
        Ok(())
    })
}

/// A camera's vertical field of view, in degrees.
#[doc(alias = "b3dGetCameraFOV")]
#[track_caller]
pub fn b3d_get_camera_fov(camera: Entity) -> f32 {
    call("b3d_get_camera_fov", |engine| {
        Ok(units::rounded_degrees(engine.scene.find_camera(camera)?.vertical_fov))
    })
}

/// Sets the nearest and the farthest distance that a camera draws, in metres. They start at 0.1 and 1000.
///
/// It fails unless `near` is at least 10⁻⁶ and `far` is beyond it.
#[doc(alias("b3dSetCameraRange", "CameraRange"))]
#[track_caller]
pub fn b3d_set_camera_range(camera: Entity, near: f32, far: f32) {
    call("b3d_set_camera_range", |engine| {
        let camera = engine.scene.find_camera(camera)?;
        let near = check::within("near", near, 1e-6..=MAX_COORDINATE)?;
        if check::finite("far", far)? <= near {
            return Err(Fault::argument("far", format!("must be beyond `near`, which is {near}, not {far}")));
        }
        (camera.near, camera.far) = (near, far);
        Ok(())
    })
}

/// The nearest and the farthest distance that a camera draws, in metres.
#[doc(alias = "b3dGetCameraRange")]
#[track_caller]
pub fn b3d_get_camera_range(camera: Entity) -> (f32, f32) {
    call("b3d_get_camera_range", |engine| {
        engine.scene.find_camera(camera).map(|camera| (camera.near, camera.far))
    })
}

/// Fades what a camera sees into a colour, between two distances in metres. 0 for both is no fog, as it starts.
///
/// It fails if `far` is below `near`. The background stays as it is, so give it the
/// [same colour](b3d_set_camera_clear_color).
#[doc(alias("b3dSetCameraFog", "CameraFogRange", "CameraFogColor", "CameraFogMode"))]
#[track_caller]
pub fn b3d_set_camera_fog(camera: Entity, near: f32, far: f32, r: f32, g: f32, b: f32) {
    call("b3d_set_camera_fog", |engine| {
        let near = check::not_negative("near", near)?;
        let far = check::within("far", far, near..=f32::MAX)?;
        let color = units::linear(check::color(r, g, b)?);
        engine.scene.find_camera(camera)?.fog = (far > 0.0).then_some(Fog::new(near, far, color));
        Ok(())
    })
}

/// Confines a camera to a rectangle of the picture, in pixels from the top left.
///
/// The rectangle does not follow the window's size. Newer cameras draw over older ones. A negative size is
/// an error.
#[doc(alias("b3dSetCameraViewport", "CameraViewport"))]
#[track_caller]
pub fn b3d_set_camera_viewport(camera: Entity, x: i32, y: i32, width: i32, height: i32) {
    call("b3d_set_camera_viewport", |engine| {
        let camera = engine.scene.find_camera(camera)?;
        let side = |name, pixels| check::within(name, pixels, 0..=i32::MAX).map(i32::unsigned_abs);
        camera.viewport =
            Some(Viewport { x, y, width: side("width", width)?, height: side("height", height)? });
        Ok(())
    })
}

/// Sets the colour of a camera's background, 0 to 255. It starts black. A [sky](crate::functions::sky) takes its place.
#[doc(alias("b3dSetCameraClearColor", "CameraClsColor"))]
#[track_caller]
pub fn b3d_set_camera_clear_color(camera: Entity, r: f32, g: f32, b: f32) {
    call("b3d_set_camera_clear_color", |engine| {
        engine.scene.find_camera(camera)?.clear_color = units::linear(check::color(r, g, b)?);
        Ok(())
    })
}

/// Where a camera draws a point of the world, in pixels from the top left of the picture.
///
/// The result may lie outside the picture. It is `None` for a point behind the camera, or nearer than
/// its range. Without graphics, the camera needs a viewport or a target.
#[doc(alias("b3dCameraProject", "CameraProject", "ProjectedX", "ProjectedY"))]
#[track_caller]
pub fn b3d_camera_project(camera: Entity, x: f32, y: f32, z: f32) -> Option<(f32, f32)> {
    call("b3d_camera_project", |engine| {
        Ok(view(engine, camera)?.project(check::coordinates(x, y, z)?).map(Into::into))
    })
}

pub(super) fn view(engine: &mut Engine, camera: Entity) -> Outcome<CameraProjection> {
    let CameraSettings { camera: settings, target, .. } = engine.scene.find_camera_settings(camera)?.clone();
    let area = match (settings.viewport, target.map(|image| image.pixels())) {
        (Some(viewport), _) => viewport,
        (None, Some(pixels)) => Viewport { x: 0, y: 0, width: pixels.width, height: pixels.height },
        (None, None) => {
            let (width, height) = engine.require_graphics()?.renderer.size();
            Viewport { x: 0, y: 0, width, height }
        }
    };
    let node = engine.scene.find("camera", camera)?;
    let blend = engine.blend();
    Ok(CameraProjection::new(extract::posed(&mut engine.scene, node, settings, blend), area))
}
