//! Bounds of a skinned or morphed mesh in any pose.

use std::borrow::Cow;

use glam::{Affine3A, Mat3A, Vec3A};

use crate::error::{Result, require};
use crate::packed::PackedInfluence;
use crate::{Influence, Mesh};

/// The AABB, in the bind pose, of the vertices that one joint influences.
struct JointAabb {
    joint: usize,
    center: Vec3A,
    half_size: Vec3A,
}

pub struct SkinBounds {
    /// One more than the highest joint that the shader reads.
    pub joint_count: usize,
    joint_aabbs: Vec<JointAabb>,
    /// False for a mesh that has only morph targets, and is bound to one joint that never moves.
    pub has_joints: bool,
    /// By morph target: the most that it moves a vertex along each axis.
    morph_reaches: Vec<Vec3A>,
}

impl SkinBounds {
    /// Also returns the influences, packed for the GPU.
    pub fn new(mesh: &Mesh<'_>, influences: Option<&[Influence]>) -> Result<(Self, Vec<PackedInfluence>)> {
        let (vertices, has_joints) = (mesh.vertices, influences.is_some());
        let influences =
            influences.map_or_else(|| Cow::Owned(vec![Influence::rigid(0); vertices.len()]), Cow::Borrowed);
        let count = influences.len();
        let needed = vertices.len();
        require!(count == needed, "there are {count} influences for {needed} vertices");
        let mut extremes = Vec::new();
        let mut normalized = Vec::with_capacity(count);
        for (number, (vertex, influence)) in vertices.iter().zip(&*influences).enumerate() {
            let Some(influence) = PackedInfluence::new(influence) else {
                let reason = format!("the weights of vertex {number} are negative, all 0 or not finite");
                return Err(crate::Error::Invalid(reason));
            };
            for (joint, weight) in influence.joints.map(usize::from).into_iter().zip(influence.weights) {
                extremes.resize(extremes.len().max(joint + 1), (Vec3A::MAX, Vec3A::MIN));
                if weight > 0.0 {
                    let (min, max) = extremes[joint];
                    let point = Vec3A::from(vertex.position);
                    extremes[joint] = (min.min(point), max.max(point));
                }
            }
            normalized.push(influence);
        }
        let joint_aabb = |(joint, &(min, max)): (usize, &(Vec3A, Vec3A))| {
            let (min, max) = (0.5 * min, 0.5 * max);
            (min.x <= max.x).then_some(JointAabb { joint, center: min + max, half_size: max - min })
        };
        let joint_aabbs = extremes.iter().enumerate().filter_map(joint_aabb).collect();
        let mut morph_reaches = Vec::new();
        for delta in mesh.morph_deltas {
            let target = usize::from(delta.target);
            morph_reaches.resize(morph_reaches.len().max(target + 1), Vec3A::ZERO);
            morph_reaches[target] = morph_reaches[target].max(delta.position.abs().into());
        }
        Ok((Self { joint_count: extremes.len(), joint_aabbs, has_joints, morph_reaches }, normalized))
    }

    pub fn target_count(&self) -> usize {
        self.morph_reaches.len()
    }

    /// Whether a palette that was made for `other` has all that this reads.
    pub fn fits_palette_of(&self, other: &Self) -> bool {
        self.has_joints == other.has_joints
            && self.joint_count <= other.joint_count
            && self.target_count() <= other.target_count()
    }

    /// The AABB of the mesh in a pose, as a transform of the cube from -1 to 1.
    ///
    /// A skinned vertex is a convex combination of its positions under each of its joints, so any box that
    /// contains those contains it.
    pub fn posed_aabb(&self, joints: &[Affine3A], weights: &[f32]) -> Affine3A {
        let reach: Vec3A =
            self.morph_reaches.iter().zip(weights).map(|(&reach, weight)| reach * weight.abs()).sum();
        let (mut min, mut max) = (Vec3A::MAX, Vec3A::MIN);
        for &JointAabb { joint, center, half_size } in &self.joint_aabbs {
            let center = joints[joint].transform_point3a(center);
            let half_size = joints[joint].matrix3.abs() * (half_size + reach);
            (min, max) = (min.min(center - half_size), max.max(center + half_size));
        }
        let (min, max) = (0.5 * min, 0.5 * max);
        Affine3A {
            matrix3: Mat3A::from_diagonal((max - min).max(Vec3A::ZERO).into()),
            translation: min + max,
        }
    }
}
