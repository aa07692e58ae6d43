//! Fits the shadow maps of a directional light to a camera.
//!
//! Each cascade holds the ball around one slice of the view. A ball's size does not change as the camera
//! turns, and its centre moves in whole texels, so the edges of shadows keep still.

use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};

use super::view::{depth_planes, looking};
use super::{Shot, View, Viewer};
use crate::bounds::{MAX_PLANES, Volume, normalized};

pub const CASCADES: usize = 4;
/// The share of a cascade's reach over which it gives way to the next.
pub const OVERLAP: f32 = 0.12;
/// Where each ends, as a share of the shadows' distance. An even ratio keeps texels near the size of pixels.
const ENDS: [f32; CASCADES] = [0.05, 0.135, 0.37, 1.0];
/// Room for the snapping, the lift and the filter.
const MARGIN_TEXELS: f32 = 6.0;
/// How far towards the light a caster may be, in metres. Depth is 0 at the far side of a cascade, where
/// floats are finest, so this length costs no precision.
const REACH: f32 = 100_000.0;

/// `SunShadow` in `lights.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct SunShadow {
    across: Vec4,
    down: Vec3,
    depth_scale: f32,
    cascades: [Vec4; CASCADES],
}

/// The depth in view at which each cascade ends.
pub fn ends(shot: &Shot<'_>, distance: f32) -> [f32; CASCADES] {
    let camera = shot.camera;
    let visible = camera.fog.map_or(camera.far, |fog| fog.far.min(camera.far)).max(camera.near);
    // Shadows need not fade before the view ends.
    let distance = distance.min(visible / (1.0 - OVERLAP));
    ENDS.map(|share| share * distance)
}

/// The cascades of a light whose rays travel along `direction`.
pub fn fit(shot: &Shot<'_>, direction: Vec3, ends: [f32; CASCADES], texels: f32) -> (SunShadow, Viewer) {
    let axes = Mat3::from_quat(looking(direction));
    let (across, down, towards_light) = (axes.x_axis, -axes.y_axis, -axes.z_axis);
    let (eye, forward) = (shot.camera.position, shot.view.axes.z_axis);
    let aspect = shot.viewport.width as f32 / shot.viewport.height as f32;
    let spread = (Vec2::new(aspect, 1.0) * (0.5 * shot.camera.vertical_fov).tan()).length();
    let depth_scale = 1.0 / (REACH + 4.0 * ends[CASCADES - 1] * (1.0 + spread));

    let casters = |near, far, texel: f32| {
        let slice = [&shot.view.volume.planes[..4], &depth_planes(forward, near, far)].concat();
        Volume { eye, planes: swept(&slice, towards_light, MARGIN_TEXELS * texel) }
    };

    let (mut near, mut views, mut coarsest) = (0.0, Vec::new(), 0.0);
    let cascades = ends.map(|far| {
        let (center_depth, radius) = ball(near, far, spread);
        let (center, texel) = (forward * center_depth, 2.0 * radius / (texels - 2.0 * MARGIN_TEXELS));
        let scale = 1.0 / (texel * texels);
        // The grid of texels is fixed in the world, which far from the origin takes more digits than `f32`'s.
        let snapped = |axis: Vec3| {
            let (eye, texel) = (axis.as_dvec3().dot(eye.as_dvec3()), f64::from(texel));
            (((eye + f64::from(axis.dot(center))) / texel).round() * texel - eye) as f32
        };
        let shift = -Vec2::new(snapped(across), snapped(down)) * scale;
        let eye_depth = (0.5 / scale - towards_light.dot(center)) * depth_scale;
        let rows = [
            2.0 * (across * scale).extend(shift.x),
            2.0 * (down * scale).extend(shift.y),
            (towards_light * depth_scale).extend(eye_depth),
            Vec4::W,
        ];
        let clip_from_offset = Mat4::from_cols(rows[0], rows[1], rows[2], rows[3]).transpose();
        views.push(View { clip_from_offset, axes, volume: casters(near, far, texel) });
        (near, coarsest) = (far * (1.0 - OVERLAP), texel);
        Vec4::new(shift.x + 0.5, shift.y + 0.5, eye_depth, scale)
    });
    let viewer = Viewer { volume: casters(0.0, ends[CASCADES - 1], coarsest), views };
    (SunShadow { across: across.extend(0.0), down, depth_scale, cascades }, viewer)
}

/// The depth and radius of the least ball around a slice, whose corners are `spread` × depth off its axis.
fn ball(near: f32, far: f32, spread: f32) -> (f32, f32) {
    let depth = (0.5 * (near + far) * (1.0 + spread * spread)).min(far);
    (depth, (far - depth).hypot(far * spread))
}

/// All that can shade a slice: the slice, drawn out for ever towards the light. It is far smaller than the
/// map's own box. The slice's faces come in opposite pairs.
fn swept(faces: &[Vec4], towards_light: Vec3, margin: f32) -> Vec<Vec4> {
    let rise = |face: &Vec4| face.truncate().dot(towards_light);
    let mut planes = Vec::new();
    for (index, kept) in faces.iter().enumerate().filter(|(_, face)| rise(face) >= 0.0) {
        planes.push(*kept);
        // Along an edge with a face that is swept away, this blend of the two lies parallel to the light.
        let lost =
            faces.iter().enumerate().filter(|(other, face)| other / 2 != index / 2 && rise(face) < 0.0);
        planes.extend(lost.map(|(_, lost)| normalized(*lost * rise(kept) - *kept * rise(lost))));
    }
    planes.into_iter().take(MAX_PLANES).map(|plane| plane + margin * Vec4::W).collect()
}
