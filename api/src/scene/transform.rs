//! Local and world transforms.

use glam::{Affine3, Mat3, Quat, Vec3};

use crate::assets::BoneTransform;
use crate::error::{Fault, Outcome};

/// A smaller cosine between two axes is rounding error.
const SHEAR_TOLERANCE: f32 = 1e-5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Transform {
    pub position: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Transform {
    pub const IDENTITY: Self = Self { position: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };
}

impl From<BoneTransform> for Transform {
    fn from(BoneTransform { position, rotation, scale }: BoneTransform) -> Self {
        Self { position: position.into(), rotation, scale: scale.into() }
    }
}

impl From<Transform> for BoneTransform {
    fn from(Transform { position, rotation, scale }: Transform) -> Self {
        Self { position: position.into(), rotation, scale: scale.into() }
    }
}

/// A transform in world space.
///
/// A rotated child of a non-uniformly scaled parent is sheared. The matrix includes the shear, while `rotation` and
/// `scale` approximate it for a rigid body, a camera or a light.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct WorldTransform {
    pub matrix: Affine3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl From<Transform> for WorldTransform {
    #[inline]
    fn from(Transform { position, rotation, scale }: Transform) -> Self {
        Self { matrix: Affine3::from_scale_rotation_translation(scale, rotation, position), rotation, scale }
    }
}

impl WorldTransform {
    pub const IDENTITY: Self = Self { matrix: Affine3::IDENTITY, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    pub fn position(&self) -> Vec3 {
        self.matrix.translation
    }

    /// The world transform of a child whose local transform is `local`.
    pub fn child(&self, local: Transform) -> Self {
        let matrix = self.matrix * Self::from(local).matrix;
        let rotation = self.rotation_to_world(local.rotation);
        let scale = self.scale_along_axes(local.rotation) * local.scale;
        if matrix.is_finite() && scale.is_finite() {
            return Self { matrix, rotation, scale };
        }
        // Nested scales have overflowed. Shrinking to a point keeps infinities out of later calculations.
        Transform { position: self.position(), rotation, scale: Vec3::ZERO }.into()
    }

    /// The local transform that a child needs in order to be at `world`.
    pub fn transform_to_local(&self, world: &Self) -> Outcome<Transform> {
        let rotation = self.rotation_to_local(world.rotation);
        let scale = finite(world.scale / self.scale_along_axes(rotation))?;
        Ok(Transform { position: self.point_to_local(world.position())?, rotation, scale })
    }

    pub fn point_to_local(&self, point: Vec3) -> Outcome<Vec3> {
        self.vector_to_local(point - self.position())
    }

    pub fn vector_to_local(&self, vector: Vec3) -> Outcome<Vec3> {
        // The determinant is the cube of the scale, so it leaves the range of an f32 long before the scale does.
        finite((self.matrix.matrix3.as_dmat3().inverse() * vector.as_dvec3()).as_vec3())
    }

    pub fn rotation_to_world(&self, local: Quat) -> Quat {
        (self.rotation * self.mirrored(local)).normalize()
    }

    pub fn rotation_to_local(&self, world: Quat) -> Quat {
        self.mirrored(self.rotation.conjugate() * world).normalize()
    }

    /// A rotation, reflected in each axis that has a negative scale.
    fn mirrored(&self, rotation: Quat) -> Quat {
        let signs = self.scale.signum();
        Quat::from_vec4((rotation.xyz() * signs * signs.element_product()).extend(rotation.w))
    }

    /// How much this transform scales the axes of a child that is rotated by `rotation`.
    fn scale_along_axes(&self, rotation: Quat) -> Vec3 {
        let size = self.scale.abs();
        // Exact in the common cases, so that equal scales compare equal.
        if rotation == Quat::IDENTITY || size.min_element() == size.max_element() && !self.is_sheared() {
            return self.scale;
        }
        let axes = self.matrix.matrix3 * Mat3::from_quat(rotation);
        Vec3::new(axes.x_axis.length(), axes.y_axis.length(), axes.z_axis.length()).copysign(self.scale)
    }

    /// For a transform whose axes are equally long.
    fn is_sheared(&self) -> bool {
        let Mat3 { x_axis: x, y_axis: y, z_axis: z } = self.matrix.matrix3;
        Vec3::new(x.dot(y), y.dot(z), z.dot(x)).abs().max_element() > SHEAR_TOLERANCE * x.length_squared()
    }
}

fn finite(value: Vec3) -> Outcome<Vec3> {
    match value.is_finite() {
        true => Ok(value),
        false => Err(Fault::new("nothing can be placed in the space of an entity that has a scale of zero")),
    }
}
