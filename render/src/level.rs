//! Levels of detail, and the choice among them.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec3};

use crate::bounds::MeshBounds;
use crate::{Camera, MeshId};

/// The most [levels](Level) that a mesh has besides itself.
pub const MAX_LEVELS: usize = 15;

/// A simpler mesh that is drawn in place of another. An instance uses the last level whose conditions it meets, with those of all earlier ones.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Level {
    /// What to draw. It may be empty, and its own levels are ignored.
    pub mesh: MeshId,
    /// How far it departs from the full mesh, in the mesh's units. On the screen, that must be within [`Camera::level_tolerance`].
    pub error: f32,
    /// The least distance from the camera to the centre of the instance's bounds, in metres.
    pub distance: f32,
}

impl Level {
    /// A level with both conditions. A 0 for either is always met.
    pub const fn new(mesh: MeshId, error: f32, distance: f32) -> Self {
        Self { mesh, error, distance }
    }
}

/// The conditions of a level and of all those before it.
#[derive(Clone, Copy, Default)]
pub struct LevelThreshold {
    /// In the space of the instance's record.
    pub error: f32,
    pub distance: f32,
}

/// The camera that chooses levels, for its shadow maps too. It is `LevelSelector` in `cull.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct LevelSelector {
    eye: Vec3,
    /// The error that is tolerated for each metre of distance.
    error_per_metre: f32,
    /// The error that is tolerated at any distance, by an orthographic camera (m).
    error: f32,
    padding: [f32; 3],
}

impl LevelSelector {
    /// For a viewport that is `height` pixels tall.
    pub fn new(camera: &Camera, height: f32) -> Self {
        let fraction = camera.level_tolerance / height;
        let (error_per_metre, error) = match camera.orthographic_height {
            Some(metres) => (0.0, fraction * metres),
            None => (fraction * 2.0 * (camera.vertical_fov / 2.0).tan(), 0.0),
        };
        Self { eye: camera.position, error_per_metre, error, padding: [0.0; 3] }
    }

    pub fn eye(&self) -> Vec3 {
        self.eye
    }

    /// The error that is tolerated at a distance from the eye (m).
    pub fn tolerated_error(&self, distance: f32) -> f32 {
        self.error + self.error_per_metre * distance
    }

    /// The same test as in `cull.wgsl`, with the distance and the tolerance multiplied by `bias`.
    pub fn accepts(
        &self,
        threshold: LevelThreshold,
        bounds: &MeshBounds,
        transform: &Affine3A,
        bias: f32,
    ) -> bool {
        let axes = transform.matrix3;
        let scale = axes.x_axis.length().max(axes.y_axis.length()).max(axes.z_axis.length());
        let distance = bias * (Vec3::from(transform.translation) - self.eye + axes * bounds.center).length();
        let nearest = (distance - scale * bounds.half_size.length()).max(0.0);
        distance >= threshold.distance
            && threshold.error * scale <= bias * self.error + self.error_per_metre * nearest
    }
}
