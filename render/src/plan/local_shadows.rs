//! The shadow maps of point and spot lights. They do not depend on a camera, so all the views of a draw share them.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Quat, Vec3, Vec4};

use super::lights::nearest_lights;
use super::view::look_rotation;
use super::{CameraView, LightViews, View};
use crate::bounds::Frustum;
use crate::sky::CUBE_FACES;
use crate::{Camera, LocalLight, Viewport};

/// For one camera: this many spot lights, and as many point lights.
pub const MAX_OF_EACH_KIND: usize = 8;
/// For all cameras together.
const MAX_LAYERS: usize = 128;
const MAX_BYTES: usize = 1 << 30;
/// What one camera may need.
pub const LAYERS_OF_A_CAMERA: usize = MAX_OF_EACH_KIND * (1 + CUBE_FACES.len());
/// The widest half-angle of a spot light's shadow map, in radians. A wider one would waste most of its texels near its edge.
const MAX_SPOT_ANGLE: f32 = 1.35;
/// The faces of a point light overlap by this, for the bias and the PCF kernel.
const MARGIN_TEXELS: f32 = 4.0;
/// The near plane, in metres, unless the light's range is short.
const NEAR: f32 = 0.05;

/// `LocalShadow` in `lights.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LocalShadow {
    rows: [Vec4; 3],
    first_layer: f32,
    is_cube: f32,
    padding: [f32; 2],
}

#[derive(Default)]
pub struct LocalShadowPlan {
    pub texels: u32,
    pub layers: usize,
    pub lights: Vec<LightViews>,
    /// By the index of the light.
    pub shadows: BTreeMap<usize, LocalShadow>,
}

pub fn casts_shadow(light: &LocalLight) -> bool {
    light.spot.map_or(light.casts_shadow, |spot| spot.casts_shadow)
}

/// A filter for a camera's lights, nearest first, that passes those whose shadows it shows.
pub fn shadow_budget() -> impl FnMut(&LocalLight) -> bool {
    let mut counts = [0; 2];
    move |light| {
        let count = &mut counts[usize::from(light.spot.is_some())];
        *count += usize::from(casts_shadow(light));
        casts_shadow(light) && *count <= MAX_OF_EACH_KIND
    }
}

impl LocalShadowPlan {
    pub fn new(cameras: &[&CameraView], lights: &[LocalLight], texels: u32) -> Self {
        let mut plan = Self { texels, ..Self::default() };
        if !lights.iter().any(casts_shadow) {
            return plan;
        }
        for camera_view in cameras {
            let mut has_shadow = shadow_budget();
            for (index, _) in nearest_lights(camera_view, lights) {
                if has_shadow(&lights[index])
                    && !plan.shadows.contains_key(&index)
                    && plan.layers + CUBE_FACES.len()
                        <= MAX_LAYERS.min(MAX_BYTES / (4 * texels as usize * texels as usize))
                {
                    plan.add(cameras, index, &lights[index]);
                }
            }
        }
        plan
    }

    fn add(&mut self, cameras: &[&CameraView], index: usize, light: &LocalLight) {
        let near = NEAR.min(0.01 * light.range);
        let far = light.range + 2.0 * near;
        let (orientation, tan_half_angle) = match light.spot {
            // A little wider than the cone, for the PCF kernel.
            Some(spot) => {
                (look_rotation(spot.direction), (spot.outer_angle + 0.02).min(MAX_SPOT_ANGLE).tan())
            }
            None => (Quat::IDENTITY, 1.0 / (1.0 - 2.0 * MARGIN_TEXELS / self.texels as f32)),
        };
        let view = |orientation| {
            let camera = Camera {
                position: light.position,
                orientation,
                vertical_fov: 2.0 * tan_half_angle.atan(),
                near,
                far,
                ..Camera::default()
            };
            View::new(&camera, Viewport::whole(1, 1), Viewport::whole(1, 1))
        };
        let (first_layer, is_point) = (self.layers, light.spot.is_none());
        let (frustum, views) = if is_point {
            let is_seen = |face: &Mat3| {
                cameras.iter().any(|it| reaches(&it.view.frustum, light.position, face, far, tan_half_angle))
            };
            let faces = (first_layer..).zip(&CUBE_FACES).filter(|(_, face)| is_seen(face));
            let cube = Frustum {
                eye: light.position,
                planes: CUBE_FACES.map(|face| face.z_axis.extend(far)).into(),
            };
            (cube, faces.map(|(layer, face)| (layer, view(Quat::from_mat3(face)))).collect())
        } else {
            (view(orientation).frustum, vec![(first_layer, view(orientation))])
        };
        self.lights.push(LightViews { frustum, views, is_point });
        self.layers += if is_point { CUBE_FACES.len() } else { 1 };

        let (axes, depth_scale) = (Mat3::from_quat(orientation), near / (far - near));
        let rows = [
            axes.x_axis.extend(1.0 / tan_half_angle),
            axes.y_axis.extend(depth_scale * far),
            axes.z_axis.extend(-depth_scale),
        ];
        self.shadows.insert(
            index,
            LocalShadow {
                rows,
                first_layer: first_layer as f32,
                is_cube: is_point.into(),
                padding: [0.0; 2],
            },
        );
    }
}

/// Whether the pyramid of one face of a point light may reach into a frustum.
fn reaches(frustum: &Frustum, apex: Vec3, face: &Mat3, height: f32, tan_half_angle: f32) -> bool {
    frustum.planes.iter().all(|plane| {
        let normal = face.transpose() * plane.truncate();
        let farthest_corner = height * (normal.z + tan_half_angle * (normal.x.abs() + normal.y.abs()));
        plane.dot((apex - frustum.eye).extend(1.0)) + farthest_corner.max(0.0) >= 0.0
    })
}
