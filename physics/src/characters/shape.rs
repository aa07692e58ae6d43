//! The four shapes of a character.

use glam::{Mat3, Vec3};

use crate::base::error::Result;
use crate::base::limits::MIN_SIZE;
use crate::base::portable::MinMax;
use crate::geometry::ConvexPart;
use crate::geometry::shape::Shape;

/// The shape of a character. It stands along its [up direction](crate::CharacterMut::set_up), with its origin at its feet.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum CharacterShape {
    /// A capsule. One that is no taller than it is wide is a sphere.
    Capsule {
        /// Half its width (m).
        radius: f32,
        /// From its feet to its top (m).
        height: f32,
    },
    /// A cylinder.
    Cylinder {
        /// Half its width (m).
        radius: f32,
        /// From its feet to its top (m).
        height: f32,
    },
    /// A sphere.
    Sphere {
        /// Half its width (m).
        radius: f32,
    },
    /// A box with a square base. It rotates with the character's [heading](crate::CharacterMut::set_heading).
    Cuboid {
        /// Half its width, and half its depth (m).
        radius: f32,
        /// From its feet to its top (m).
        height: f32,
    },
}

impl CharacterShape {
    /// Half its width (m).
    pub fn radius(self) -> f32 {
        let (Self::Capsule { radius, .. }
        | Self::Cylinder { radius, .. }
        | Self::Sphere { radius }
        | Self::Cuboid { radius, .. }) = self;
        radius
    }

    /// From its feet to its top (m).
    pub fn height(self) -> f32 {
        match self {
            Self::Capsule { radius, height } => height.fmax(2.0 * radius),
            Self::Cylinder { height, .. } | Self::Cuboid { height, .. } => height,
            Self::Sphere { radius } => 2.0 * radius,
        }
    }

    /// The same kind of shape, with its radius and height clamped to these.
    pub(crate) fn clamped(self, radius: f32, height: f32) -> Self {
        let radius = radius.fmin(self.radius()).fmax(MIN_SIZE);
        let height = height.fmin(self.height()).fmax(2.0 * MIN_SIZE);
        match self {
            Self::Capsule { .. } => Self::Capsule { radius: radius.fmin(0.5 * height), height },
            Self::Cylinder { .. } => Self::Cylinder { radius, height },
            Self::Sphere { .. } => Self::Sphere { radius: radius.fmin(0.5 * height) },
            Self::Cuboid { .. } => Self::Cuboid { radius, height },
        }
    }

    /// As the shape of a body whose origin is at the feet.
    pub(crate) fn to_shape(self) -> Result<Shape> {
        match self {
            Self::Capsule { radius, height } => Shape::capsule(radius, height),
            Self::Cylinder { radius, height } => Shape::cylinder(radius, height),
            Self::Sphere { radius } => Shape::sphere(radius),
            Self::Cuboid { radius, height } => Shape::cuboid([2.0 * radius, height, 2.0 * radius]),
        }?
        .with_offset(Vec3::Y * 0.5 * self.height())
    }
}

/// The shape that a character's casts use. Its bottom is raised by the padding, so that the feet touch the floor.
#[derive(Clone, Debug)]
pub(crate) struct SweptShape {
    /// The shape before its bottom was raised.
    pub nominal: CharacterShape,
    shape: Shape,
    /// Above the feet (m).
    center_height: f32,
}

impl SweptShape {
    /// `nominal` must be within the size limits of a shape.
    pub fn new(nominal: CharacterShape, padding: f32) -> Self {
        let is_round = matches!(nominal, CharacterShape::Capsule { .. } | CharacterShape::Sphere { .. });
        let radius = nominal.radius();
        let height = (nominal.height() - padding).fmax(0.5 * nominal.height()).fmax(2.0 * MIN_SIZE);
        let shape = if is_round && height < 2.0 * radius {
            // A ball keeps its width and its top, and so is flattened.
            Shape::flattened_ball(radius, 0.5 * height)
        } else {
            nominal.clamped(radius, height).to_shape().expect("a checked size")
        };
        Self { nominal, shape, center_height: padding + 0.5 * height }
    }

    #[inline]
    pub fn at(&self, feet: Vec3, rotation: Mat3) -> ConvexPart<'_> {
        ConvexPart::of(
            self.shape.geometry(),
            rotation.into(),
            (feet + rotation.y_axis * self.center_height).into(),
        )
    }
}
