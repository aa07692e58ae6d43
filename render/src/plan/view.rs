//! Views: the matrix and frustum of a camera or of a shadow map.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, Mat3, Mat4, Quat, Vec3, Vec4};

use crate::bounds::{Frustum, normalize_plane};
use crate::gpu::Views;
use crate::level::LevelSelector;
use crate::target::FramebufferDesc;
use crate::{Camera, Viewport};

/// `View` in `view.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct ViewUniform {
    view_projection: Mat4,
    /// The eye, right, up, forward and horizontal right. The first two are followed by whether it is orthographic, and the time.
    vectors: [Vec4; 5],
    /// For each eye of a stereo view: the columns of its matrix, its offset and its forward.
    eyes: [[Vec4; 6]; 2],
}

pub struct View {
    pub view_projection: Mat4,
    /// Right, up and forward.
    pub axes: Mat3,
    pub frustum: Frustum,
    pub is_orthographic: bool,
    /// With these, the rest is of a view that encloses them.
    pub eyes: Option<[EyeView; 2]>,
}

#[derive(Clone, Copy)]
pub struct EyeView {
    pub projection: Mat4,
    /// Right, up and forward.
    pub axes: Mat3,
    /// From the view's own eye.
    pub offset: Vec3,
}

/// The views of one light, and a frustum that contains them all.
pub struct LightViews {
    pub frustum: Frustum,
    /// Each with its layer of shadow maps.
    pub views: Vec<(usize, View)>,
    pub is_point: bool,
}

/// A camera's view, with its viewport clipped to the frame.
pub struct CameraView {
    pub camera: Camera,
    /// In the framebuffer's pixels.
    pub viewport: Viewport,
    /// The part of the viewport that is inside the frame.
    pub area: Viewport,
    pub view: View,
    pub selector: LevelSelector,
}

impl CameraView {
    /// `None` if no part of the camera's viewport is inside `frame`.
    pub fn new(camera: Camera, frame: &FramebufferDesc) -> Option<Self> {
        let (extent, output) = (frame.extent(), frame.output);
        if let Some(eyes) = camera.eyes {
            return Some(Self::stereo(camera, eyes, Viewport::whole(extent.width, extent.height)));
        }
        let scale = DVec2::new(extent.width.into(), extent.height.into())
            / DVec2::new(output.width.into(), output.height.into());
        let viewport = camera.viewport.unwrap_or(Viewport::whole(output.width, output.height)).scaled(scale);
        let area = viewport.clipped(extent.width, extent.height)?;
        Some(Self {
            camera,
            viewport,
            area,
            view: View::new(&camera, viewport, area),
            selector: LevelSelector::new(&camera, viewport.height as f32),
        })
    }

    pub fn views(&self) -> Views {
        self.view.eyes.map_or(Views::Mono, |_| Views::Stereo)
    }

    /// Its two eyes or, if it has none, its one view twice, with the projection of a `camera`.
    pub fn eyes_of(&self, camera: &Camera) -> [EyeView; 2] {
        let projection = camera.projection(self.viewport, self.area);
        self.view.eyes.unwrap_or([EyeView { projection, axes: self.view.axes, offset: Vec3::ZERO }; 2])
    }
}

impl View {
    /// Its planes come in opposite pairs, with near and far last.
    pub fn new(camera: &Camera, viewport: Viewport, area: Viewport) -> Self {
        let view_projection =
            camera.projection(viewport, area) * Mat4::from_quat(camera.orientation.normalize().conjugate());
        let axes = Mat3::from_quat(camera.orientation.normalize());
        let [x, y, w] = [0, 1, 3].map(|row| view_projection.row(row));
        let mut planes = [w + x, w - x, w + y, w - y].map(normalize_plane).to_vec();
        planes.extend(depth_planes(axes.z_axis, camera.near, camera.far));
        Self {
            view_projection,
            axes,
            frustum: Frustum { eye: camera.position, planes },
            is_orthographic: camera.orthographic_height.is_some(),
            eyes: None,
        }
    }

    pub fn uniform(&self, seconds: f32) -> ViewUniform {
        let Mat3 { x_axis: right, y_axis: up, z_axis: forward } = self.axes;
        let vectors = [self.frustum.eye, right, up, forward, horizontal_right(forward, right)];
        let mut vectors = vectors.map(|it| it.extend(0.0));
        (vectors[0].w, vectors[1].w) = (self.is_orthographic.into(), seconds);
        let pack = |EyeView { projection, axes, offset }| {
            let Mat4 { x_axis, y_axis, z_axis, w_axis } =
                projection * Mat4::from_mat3(axes.transpose()) * Mat4::from_translation(-offset);
            [x_axis, y_axis, z_axis, w_axis, offset.extend(0.0), axes.z_axis.extend(0.0)]
        };
        ViewUniform {
            view_projection: self.view_projection,
            vectors,
            eyes: self.eyes.map(|eyes| eyes.map(pack)).unwrap_or_default(),
        }
    }
}

pub fn depth_planes(forward: Vec3, near: f32, far: f32) -> [Vec4; 2] {
    [forward.extend(-near), (-forward).extend(far)]
}

/// The rotation with no roll that looks along `direction`.
pub fn look_rotation(direction: Vec3) -> Quat {
    let forward = direction.normalize();
    let up = forward.cross(horizontal_right(forward, Vec3::X)).normalize();
    Quat::from_mat3(&Mat3::from_cols(up.cross(forward), up, forward)).normalize()
}

/// Returns `if_vertical` when `forward` is so nearly vertical that rounding would decide the result.
fn horizontal_right(forward: Vec3, if_vertical: Vec3) -> Vec3 {
    let right = Vec3::Y.cross(forward);
    if right.length() > 1e-3 { right.normalize() } else { if_vertical }
}
