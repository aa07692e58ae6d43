//! Convex parts fixed together.

use glam::{Mat3, Quat, Vec3, Vec3A};

use super::mass::MassProperties;
use super::{Geometry, Shape};
use crate::base::aabb::Aabb;
use crate::base::bvh::Bvh;
use crate::base::error::{Error, Result};
use crate::base::limits::MAX_SIZE;
use crate::base::portable::{MinMax, Rotation};
use crate::base::validate::{components_within, unit_rotation};

/// A compound with no parts has the measures and the inertia of a ball of this radius (m).
const EMPTY_RADIUS: f32 = 0.1;

pub(crate) struct Compound {
    pub parts: Vec<CompoundPart>,
    /// For each part that a [subset](Shape::subset) leaves out, how many it keeps before that.
    pub(super) left_out: Vec<u32>,
    pub bvh: Bvh,
    /// The centre and the half-extents of its AABB.
    pub(super) bounds: (Vec3A, Vec3A),
    pub(super) mass: MassProperties,
}

#[derive(Clone)]
pub(crate) struct CompoundPart {
    /// Always convex.
    pub geometry: Geometry,
    pub position: Vec3,
    pub rotation: Quat,
    /// The rotation again, as a matrix.
    pub axes: Mat3,
}

impl Compound {
    pub(super) fn new(shapes: impl IntoIterator<Item = (Shape, Vec3, Quat)>) -> Result<Self> {
        let mut parts = Vec::new();
        for (shape, position, rotation) in shapes {
            let rotation = unit_rotation(rotation)?;
            let origin = components_within(POSITION, position, MAX_SIZE)? + rotation.rotate(shape.offset());
            match shape.geometry() {
                Geometry::Compound(inner) => {
                    for part in &inner.parts {
                        let position = origin + rotation.rotate(part.position);
                        parts.push(CompoundPart::new(
                            &part.geometry,
                            position,
                            rotation.compose(part.rotation),
                        )?);
                    }
                }
                convex if convex.is_convex() => parts.push(CompoundPart::new(convex, origin, rotation)?),
                _ => return Err(Error::MeshInCompound),
            }
        }
        Ok(Self::of_parts(parts, Vec::new()))
    }

    pub(super) fn of_parts(parts: Vec<CompoundPart>, left_out: Vec<u32>) -> Self {
        let leaves: Vec<_> = parts.iter().map(CompoundPart::aabb).collect();
        let whole = leaves.iter().copied().reduce(Aabb::merged);
        Self {
            left_out,
            bvh: Bvh::new(leaves.len() as u32, |index| leaves[index as usize]),
            bounds: whole.map_or((Vec3A::ZERO, Vec3A::ZERO), |whole| (whole.center(), whole.half_extents())),
            mass: MassProperties::of_parts(&parts)
                .unwrap_or(MassProperties { volume: 0.0, ..MassProperties::of_ball(EMPTY_RADIUS) }),
            parts,
        }
    }

    pub(super) fn bounding_radius(&self) -> f32 {
        let radii = self.parts.iter().map(|part| part.position.length() + part.geometry.bounding_radius());
        let to_corner = (self.bounds.0.abs() + self.bounds.1).length();
        radii.reduce(f32::fmax).map_or(EMPTY_RADIUS, |radius| radius.fmin(to_corner))
    }

    pub(super) fn inner_radius(&self) -> f32 {
        self.parts.iter().map(|part| part.geometry.inner_radius()).reduce(f32::fmin).unwrap_or(EMPTY_RADIUS)
    }
}

const POSITION: &str = "the position of a part";

impl CompoundPart {
    pub(super) fn new(geometry: &Geometry, position: Vec3, rotation: Quat) -> Result<Self> {
        let (position, rotation) =
            (components_within(POSITION, position, MAX_SIZE)?, unit_rotation(rotation)?);
        Ok(Self { geometry: geometry.clone(), position, rotation, axes: Mat3::from_quat(rotation) })
    }

    fn aabb(&self) -> Aabb {
        let (middle, half) = self.geometry.rotated_aabb(self.rotation);
        Aabb::from_center(middle, half).translated(self.position)
    }
}
