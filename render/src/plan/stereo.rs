//! One view that encloses both eyes, so that culling, sorting, shadows and light clusters are done once.

use glam::{Mat3, Vec2, Vec3, Vec3Swizzles};

use super::{CameraView, EyeView, View};
use crate::level::LevelSelector;
use crate::{Camera, Eye, Viewport};

/// The cosine of 88°. A frustum cannot hold what an eye sees further than that to the side.
const MIN_COSINE: f32 = 0.035;

impl CameraView {
    /// Each of the `eyes` fills `area`.
    pub(super) fn stereo(head: Camera, eyes: [Eye; 2], area: Viewport) -> Self {
        let edges = || eyes.iter().flat_map(|eye| eye.edges().map(|edge| (eye.position, edge)));
        let tangents = edges()
            .map(|(_, edge)| edge.xy().abs() / edge.z.max(MIN_COSINE * edge.length()))
            .fold(Vec2::ZERO, Vec2::max);
        // The apex is just so far behind the eyes that both are inside.
        let middle = eyes[0].position.midpoint(eyes[1].position).xy();
        let [left, right] =
            eyes.map(|eye| eye.position.z - ((eye.position.xy() - middle).abs() / tangents).max_element());
        let apex = middle.extend(left.min(right));
        let depths =
            |along: f32| edges().map(move |(from, edge): (Vec3, Vec3)| from.z - apex.z + along * edge.z);

        let orientation = head.orientation.normalize();
        let camera = Camera {
            position: head.position + orientation * apex,
            vertical_fov: 2.0 * tangents.y.atan(),
            near: depths(head.near).fold(head.near, f32::min).max(MIN_COSINE * head.near),
            far: depths(head.far).fold(head.far, f32::max),
            ..head
        };
        // Its pixels are as large as the eyes'.
        let height = (2.0 * tangents.y * area.height as f32
            / (eyes[0].max_tangents.y - eyes[0].min_tangents.y))
            .ceil();
        let viewport = Viewport::whole((height * tangents.x / tangents.y).ceil() as u32, height as u32);
        let eyes = eyes.map(|eye| EyeView {
            projection: eye.projection(head.near, head.far),
            axes: Mat3::from_quat(orientation * eye.orientation.normalize()),
            // Far from the origin, the camera's position has been rounded.
            offset: (head.position - camera.position) + orientation * eye.position,
        });
        let view = View { eyes: Some(eyes), ..View::new(&camera, viewport, viewport) };
        Self { camera, viewport, area, view, selector: LevelSelector::new(&camera, height) }
    }
}
