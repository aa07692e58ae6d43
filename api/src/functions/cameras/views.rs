//! What a camera sees, how it projects it, and what it draws on.

use crate::check;
use crate::engine::call;
use crate::error::Fault;
use crate::functions::textures::{handle_of, image};
use crate::handle::{Entity, Texture};
use crate::limits::MAX_COORDINATE;

/// Makes a camera orthographic, so that it sees `height` metres from top to bottom at any distance. At 0, where it starts, it has
/// perspective. Any other height is at least 10⁻⁶.
#[doc(alias("b3dSetCameraOrthographic", "CameraProjMode"))]
#[track_caller]
pub fn b3d_set_camera_orthographic(camera: Entity, height: f32) {
    call("b3d_set_camera_orthographic", |engine| {
        let height =
            (height != 0.0).then(|| check::within("height", height, 1e-6..=MAX_COORDINATE)).transpose()?;
        engine.scene.find_camera(camera)?.orthographic_height = height;
        Ok(())
    })
}

/// What [`b3d_set_camera_orthographic`] last set.
#[doc(alias = "b3dGetCameraOrthographic")]
#[track_caller]
pub fn b3d_get_camera_orthographic(camera: Entity) -> f32 {
    call("b3d_get_camera_orthographic", |engine| {
        engine.scene.find_camera(camera).map(|camera| camera.orthographic_height.unwrap_or(0.0))
    })
}

/// Makes a camera draw on a [render texture](crate::b3d_create_render_texture), and not on the screen. Its viewport is then in the
/// texture's pixels.
///
/// Such cameras draw first, oldest first. One that sees its own texture sees the last frame's picture there. Hide the camera, and the
/// texture keeps its picture and takes no more time.
///
/// ```
/// use b3d_api::*;
///
/// let (camera, picture, monitor) = (b3d_create_camera(), b3d_create_render_texture(320, 240), b3d_create_cube());
/// b3d_set_camera_target(camera, picture);
/// b3d_set_entity_texture(monitor, picture);
/// b3d_set_entity_fx(monitor, FX_FULL_BRIGHT);
/// ```
#[doc(alias("b3dSetCameraTarget", "SetBuffer", "TextureBuffer"))]
#[track_caller]
pub fn b3d_set_camera_target(camera: Entity, texture: Texture) {
    call("b3d_set_camera_target", |engine| {
        let image = image(engine, texture)?;
        if !image.is_target {
            return Err(Fault::argument(
                "texture",
                format!("texture {} is not from b3d_create_render_texture", texture.0),
            ));
        }
        engine.scene.find_camera_settings(camera).map(|settings| settings.target = Some(image))
    })
}

/// The texture that a camera draws on. It is null for the screen, or once it has been freed.
#[doc(alias = "b3dGetCameraTarget")]
#[track_caller]
pub fn b3d_get_camera_target(camera: Entity) -> Texture {
    call("b3d_get_camera_target", |engine| {
        let target = engine.scene.find_camera_settings(camera)?.target.clone();
        Ok(handle_of(engine, target.as_ref()))
    })
}

/// Makes a camera draw on the screen again.
#[doc(alias = "b3dClearCameraTarget")]
#[track_caller]
pub fn b3d_clear_camera_target(camera: Entity) {
    call("b3d_clear_camera_target", |engine| {
        engine.scene.find_camera_settings(camera).map(|settings| settings.target = None)
    })
}

/// Makes a camera see only the entities whose [view layers](crate::b3d_set_entity_view_layers) share a bit with these. It starts with all.
///
/// [Lines](crate::b3d_line_3d) are in layer 1.
#[doc(alias = "b3dSetCameraViewLayers")]
#[track_caller]
pub fn b3d_set_camera_view_layers(camera: Entity, layers: u32) {
    call("b3d_set_camera_view_layers", |engine| {
        engine.scene.find_camera(camera)?.layers = layers;
        Ok(())
    })
}

/// What [`b3d_set_camera_view_layers`] last set.
#[doc(alias = "b3dGetCameraViewLayers")]
#[track_caller]
pub fn b3d_get_camera_view_layers(camera: Entity) -> u32 {
    call("b3d_get_camera_view_layers", |engine| engine.scene.find_camera(camera).map(|camera| camera.layers))
}

/// Sets what a camera clears before it draws. It starts with both.
///
/// Without `color`, it draws over the picture of the older cameras. Without `depth` too, what they drew can hide what it draws,
/// and the sky too. That needs cameras of one range and projection, and entities of [order](crate::b3d_set_entity_order) 0.
#[doc(alias("b3dSetCameraClearMode", "CameraClsMode"))]
#[track_caller]
pub fn b3d_set_camera_clear_mode(camera: Entity, color: bool, depth: bool) {
    call("b3d_set_camera_clear_mode", |engine| {
        let camera = engine.scene.find_camera(camera)?;
        (camera.clears_color, camera.clears_depth) = (color, depth);
        Ok(())
    })
}

/// Whether a camera clears the colour, and the depth.
#[doc(alias = "b3dGetCameraClearMode")]
#[track_caller]
pub fn b3d_get_camera_clear_mode(camera: Entity) -> (bool, bool) {
    call("b3d_get_camera_clear_mode", |engine| {
        engine.scene.find_camera(camera).map(|camera| (camera.clears_color, camera.clears_depth))
    })
}

/// Makes a camera draw only the edges of triangles.
#[doc(alias("b3dSetCameraWireframe", "WireFrame"))]
#[track_caller]
pub fn b3d_set_camera_wireframe(camera: Entity, on: bool) {
    call("b3d_set_camera_wireframe", |engine| {
        engine.scene.find_camera(camera)?.wireframe = on;
        Ok(())
    })
}

/// What [`b3d_set_camera_wireframe`] last set.
#[doc(alias = "b3dGetCameraWireframe")]
#[track_caller]
pub fn b3d_get_camera_wireframe(camera: Entity) -> bool {
    call("b3d_get_camera_wireframe", |engine| engine.scene.find_camera(camera).map(|camera| camera.wireframe))
}

/// Turns a camera on or off, whether or not it is hidden. One that is off neither draws nor is the default listener.
///
/// The cameras of a [model file](crate::b3d_load_anim_mesh) start off, and all others on.
#[doc(alias = "b3dSetCameraEnabled")]
#[track_caller]
pub fn b3d_set_camera_enabled(camera: Entity, enabled: bool) {
    call("b3d_set_camera_enabled", |engine| {
        engine.scene.find_camera_settings(camera).map(|settings| settings.is_disabled = !enabled)
    })
}

/// Whether a camera is [on](b3d_set_camera_enabled).
#[doc(alias = "b3dIsCameraEnabled")]
#[track_caller]
pub fn b3d_is_camera_enabled(camera: Entity) -> bool {
    call("b3d_is_camera_enabled", |engine| Ok(!engine.scene.find_camera_settings(camera)?.is_disabled))
}

/// Sets how many pixels a [level of detail](crate::b3d_make_mesh_levels) may depart from its full mesh, from 0 to 1,000. It starts at 1.
///
/// More is faster. It does not affect levels that were [given a distance](crate::b3d_add_mesh_level).
#[doc(alias = "b3dSetCameraLevelTolerance")]
#[track_caller]
pub fn b3d_set_camera_level_tolerance(camera: Entity, pixels: f32) {
    call("b3d_set_camera_level_tolerance", |engine| {
        engine.scene.find_camera(camera)?.level_tolerance = check::within("pixels", pixels, 0.0..=1000.0)?;
        Ok(())
    })
}

/// What [`b3d_set_camera_level_tolerance`] last set.
#[doc(alias = "b3dGetCameraLevelTolerance")]
#[track_caller]
pub fn b3d_get_camera_level_tolerance(camera: Entity) -> f32 {
    call("b3d_get_camera_level_tolerance", |engine| Ok(engine.scene.find_camera(camera)?.level_tolerance))
}

/// Sets whether a camera skips the meshes that large, near ones hide, as in a town or a building. It starts without.
///
/// The picture stays the same. It takes one more depth pass of the near meshes, so it only slows a scene that is open. Hidden meshes still cast
/// their shadows, and blended ones are always drawn.
#[doc(alias = "b3dSetCameraOcclusionCulling")]
#[track_caller]
pub fn b3d_set_camera_occlusion_culling(camera: Entity, on: bool) {
    call("b3d_set_camera_occlusion_culling", |engine| {
        engine.scene.find_camera(camera).map(|camera| camera.occlusion_culling = on)
    })
}

/// What [`b3d_set_camera_occlusion_culling`] last set.
#[doc(alias = "b3dIsCameraOcclusionCulling")]
#[track_caller]
pub fn b3d_is_camera_occlusion_culling(camera: Entity) -> bool {
    call("b3d_is_camera_occlusion_culling", |engine| Ok(engine.scene.find_camera(camera)?.occlusion_culling))
}
