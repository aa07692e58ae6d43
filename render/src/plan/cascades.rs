//! Cascaded shadow maps: fits the cascades of a directional light to a camera's frustum.
//!
//! Each cascade covers the bounding sphere of one slice of the frustum. The sphere's size does not change as
//! the camera turns, and its centre is snapped to whole texels, so shadow edges do not shimmer.

use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};

use super::view::{depth_planes, look_rotation};
use super::{CameraView, LightViews, View};
use crate::bounds::{Frustum, MAX_PLANES, normalize_plane};

pub const CASCADES: usize = 4;
/// The fraction of a cascade's far distance over which it blends into the next.
pub const OVERLAP: f32 = 0.12;
/// The split distances, as fractions of the shadow distance. A constant ratio keeps texels near the size of
/// pixels.
const SPLITS: [f32; CASCADES] = [0.05, 0.135, 0.37, 1.0];
/// For an orthographic camera, whose pixels are of one size at any depth.
const EVEN_SPLITS: [f32; CASCADES] = [0.25, 0.5, 0.75, 1.0];
/// A border for texel snapping, the bias and the PCF kernel.
const MARGIN_TEXELS: f32 = 6.0;
/// How far towards the light a caster may be, in metres. Depth is 0 at the far side of a cascade, where floats
/// are most precise, so this length costs no precision.
const MAX_CASTER_DISTANCE: f32 = 100_000.0;

/// `SunShadow` in `lights.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct SunShadow {
    u_axis: Vec4,
    v_axis: Vec3,
    depth_scale: f32,
    cascades: [Vec4; CASCADES],
}

/// The view-space depth at which each cascade ends.
pub fn ends(camera_view: &CameraView, distance: f32) -> [f32; CASCADES] {
    let camera = camera_view.camera;
    let visible = camera.fog.map_or(camera.far, |fog| fog.far.min(camera.far)).max(camera.near);
    // Shadows need not fade before the view ends.
    let distance = distance.min(visible / (1.0 - OVERLAP));
    let splits = if camera_view.view.is_orthographic { EVEN_SPLITS } else { SPLITS };
    splits.map(|fraction| fraction * distance)
}

/// The cascades of a light whose rays travel along `direction`.
pub fn fit(
    camera_view: &CameraView,
    direction: Vec3,
    ends: [f32; CASCADES],
    texels: f32,
    first_layer: usize,
) -> (SunShadow, LightViews) {
    let axes = Mat3::from_quat(look_rotation(direction));
    let u_axis = axes.x_axis;
    let v_axis = -axes.y_axis;
    let towards_light = -axes.z_axis;
    let eye = camera_view.camera.position;
    let forward = camera_view.view.axes.z_axis;
    let aspect = camera_view.viewport.width as f32 / camera_view.viewport.height as f32;
    let tan_half_diagonal = (Vec2::new(aspect, 1.0) * (0.5 * camera_view.camera.vertical_fov).tan()).length();
    let bounding_sphere = |near: f32, far: f32| match camera_view.camera.orthographic_height {
        Some(height) => (0.5 * (near + far), 0.5 * Vec3::new(aspect * height, height, far - near).length()),
        None => bounding_sphere(near, far, tan_half_diagonal),
    };
    let depth_scale =
        1.0 / (MAX_CASTER_DISTANCE + 4.0 * (ends[CASCADES - 1] + bounding_sphere(0.0, ends[CASCADES - 1]).1));

    let caster_frustum = |near, far, texel: f32| {
        let slice = [&camera_view.view.frustum.planes[..4], &depth_planes(forward, near, far)].concat();
        Frustum { eye, planes: extrude_towards_light(&slice, towards_light, MARGIN_TEXELS * texel) }
    };

    let mut near = 0.0;
    let mut views = Vec::new();
    let mut coarsest = 0.0;
    let cascades = ends.map(|far| {
        let (center_depth, radius) = bounding_sphere(near, far);
        let center = forward * center_depth;
        let texel = 2.0 * radius / (texels - 2.0 * MARGIN_TEXELS);
        let scale = 1.0 / (texel * texels);
        // The texel grid is fixed in world space, which needs `f64` far from the origin.
        let snapped = |axis: Vec3| {
            let eye = axis.as_dvec3().dot(eye.as_dvec3());
            let texel = f64::from(texel);
            (((eye + f64::from(axis.dot(center))) / texel).round() * texel - eye) as f32
        };
        let shift = -Vec2::new(snapped(u_axis), snapped(v_axis)) * scale;
        let eye_depth = (0.5 / scale - towards_light.dot(center)) * depth_scale;
        let rows = [
            2.0 * (u_axis * scale).extend(shift.x),
            2.0 * (v_axis * scale).extend(shift.y),
            (towards_light * depth_scale).extend(eye_depth),
            Vec4::W,
        ];
        let view_projection = Mat4::from_cols(rows[0], rows[1], rows[2], rows[3]).transpose();
        views.push((
            first_layer + views.len(),
            View {
                view_projection,
                axes,
                frustum: caster_frustum(near, far, texel),
                is_orthographic: true,
                eyes: None,
            },
        ));
        near = far * (1.0 - OVERLAP);
        coarsest = texel;
        Vec4::new(shift.x + 0.5, shift.y + 0.5, eye_depth, scale)
    });
    let light_views =
        LightViews { frustum: caster_frustum(0.0, ends[CASCADES - 1], coarsest), views, is_point: false };
    (SunShadow { u_axis: u_axis.extend(0.0), v_axis, depth_scale, cascades }, light_views)
}

/// The centre's depth and the radius of the smallest sphere around a frustum slice, whose corners are
/// `tan_half_diagonal` × depth off its axis.
fn bounding_sphere(near: f32, far: f32, tan_half_diagonal: f32) -> (f32, f32) {
    let depth = (0.5 * (near + far) * (1.0 + tan_half_diagonal * tan_half_diagonal)).min(far);
    (depth, (far - depth).hypot(far * tan_half_diagonal))
}

/// The volume of the casters that can shadow a frustum slice: the slice, extruded to infinity towards the
/// light. It is far smaller than the shadow map's own box. `faces` come in opposite pairs.
fn extrude_towards_light(faces: &[Vec4], towards_light: Vec3, margin: f32) -> Vec<Vec4> {
    let facing = |face: &Vec4| face.truncate().dot(towards_light);
    let mut planes = Vec::new();
    for (index, kept) in faces.iter().enumerate().filter(|(_, face)| facing(face) >= 0.0) {
        planes.push(*kept);
        // At a silhouette edge, this combination of the two faces is the plane through it that is parallel to
        // the light.
        let dropped =
            faces.iter().enumerate().filter(|(other, face)| other / 2 != index / 2 && facing(face) < 0.0);
        planes.extend(
            dropped.map(|(_, dropped)| normalize_plane(*dropped * facing(kept) - *kept * facing(dropped))),
        );
    }
    planes.into_iter().take(MAX_PLANES).map(|plane| plane + margin * Vec4::W).collect()
}
