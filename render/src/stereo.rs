//! The two eyes of a stereo camera.

use glam::{Mat4, Quat, Vec2, Vec3, Vec4};

use crate::error::{Result, require};

/// One of the [eyes](crate::Camera::eyes) of a camera.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Eye {
    /// Where it is in the camera's space, in metres.
    pub position: Vec3,
    /// Its rotation in the camera's space. It need not be normalised, but must not be zero.
    pub orientation: Quat,
    /// The bottom left corner of what it sees, at a depth of 1.
    pub min_tangents: Vec2,
    /// The top right corner, likewise.
    pub max_tangents: Vec2,
}

impl Eye {
    /// An eye that looks along the camera's +Z, and sees what lies between two corners at a depth of 1.
    pub const fn new(position: Vec3, min_tangents: Vec2, max_tangents: Vec2) -> Self {
        Self { position, orientation: Quat::IDENTITY, min_tangents, max_tangents }
    }

    pub(crate) fn check(&self) -> Result<()> {
        require!(
            self.position.is_finite() && self.orientation.length_squared().is_normal(),
            "an eye's pose is not finite, or has no rotation"
        );
        let size = self.max_tangents - self.min_tangents;
        require!(
            size.is_finite() && size.min_element() >= 1e-4,
            "an eye's field of view is empty or not finite"
        );
        Ok(())
    }

    /// As [`Camera::projection`](crate::Camera::projection).
    pub(crate) fn projection(&self, near: f32, far: f32) -> Mat4 {
        let scale = Vec2::new(2.0, -2.0) / (self.max_tangents - self.min_tangents);
        let shift = -scale * self.min_tangents.midpoint(self.max_tangents);
        let ratio = near / (far - near);
        Mat4::from_cols(
            Vec4::X * scale.x,
            Vec4::Y * scale.y,
            Vec4::new(shift.x, shift.y, -ratio, 1.0),
            Vec4::Z * ratio * far,
        )
    }

    /// The edges of its frustum for each unit of its own depth, in the camera's space.
    pub(crate) fn edges(&self) -> [Vec3; 4] {
        let (min, max) = (self.min_tangents, self.max_tangents);
        [min, min.with_x(max.x), max, max.with_x(min.x)]
            .map(|corner| self.orientation.normalize() * corner.extend(1.0))
    }
}

/// What a window or a screenshot shows of a stereo frame. An eye's picture is cropped to fill its place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mirror {
    /// The left eye.
    #[default]
    Left,
    /// The right eye.
    Right,
    /// Both, side by side.
    Both,
}
