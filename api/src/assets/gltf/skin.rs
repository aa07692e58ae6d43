//! A file's skins, and the joints and weights of its vertices.

use b3d_render::{Influence, Vertex};
use glam::{Affine3A, Mat4};
use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::{self, Index};

use super::accessor;
use super::document::Document;
use super::nodes::NodeList;
use super::primitive::attribute;
use crate::assets::builder::{MIRROR, check_count, check_position};
use crate::assets::mesh_data::skin_vertex;
use crate::assets::{Result, Skin};

/// A vertex names its joints in 16 bits.
const MAX_JOINTS: usize = 1 << 16;
/// The most sets of four joints that are read for a vertex.
const MAX_SETS: u32 = 8;
/// The sum of weights that are stored as bytes may miss 1 by this much through rounding alone.
const WEIGHT_TOLERANCE: f32 = 0.01;

/// A skin, and the skinning matrix of each joint in the rest pose. Both are mirrored.
pub(super) struct SkinBinding {
    pub skin: Skin,
    pub at_rest: Vec<Affine3A>,
}

impl SkinBinding {
    /// For the skin of a listed node.
    pub fn read(document: &Document, nodes: &NodeList<'_>, index: Index<json::Skin>) -> Result<Self> {
        let skin = document.get(index, "skin")?;
        let joints: Vec<usize> = skin.joints.iter().filter_map(|&joint| nodes.index_of(joint)).collect();
        if joints.is_empty() {
            return Err(format!("skin {index} has no joints"));
        }
        check_count(joints.len() as u64, MAX_JOINTS, "joints in a skin")?;
        let mut inverse_binds = vec![Affine3A::IDENTITY; joints.len()];
        if let Some(matrices) = skin.inverse_bind_matrices {
            let count = document.get(matrices, "accessor")?.count.0;
            if count < joints.len() as u64 {
                return Err(format!(
                    "skin {index} has {} joints and only {count} inverse bind matrices",
                    joints.len()
                ));
            }
            check_count(count, MAX_JOINTS, "joints in a skin")?;
            for (bind, matrix) in
                inverse_binds.iter_mut().zip(accessor::floats(document, matrices, count as usize)?)
            {
                *bind = mirrored(Affine3A::from_mat4(Mat4::from_cols_array(&matrix)));
            }
        }
        let at_rest = joints
            .iter()
            .zip(&inverse_binds)
            .map(|(&joint, &bind)| mirrored(nodes.list[joint].transform) * bind)
            .collect();
        Ok(Self { skin: Skin { joints, inverse_binds }, at_rest })
    }

    /// Whether the joints turn the mesh inside out.
    pub fn is_mirror(&self) -> bool {
        self.at_rest[0].matrix3.as_dmat3().determinant() < 0.0
    }

    /// Skins vertices into the rest pose.
    pub fn bake(&self, vertices: &mut [Vertex], influences: &[Influence]) -> Result<()> {
        for (vertex, influence) in vertices.iter_mut().zip(influences) {
            skin_vertex(vertex, influence, &self.at_rest);
            check_position(vertex.position)?;
        }
        Ok(())
    }

    /// The four strongest joints of each of a primitive's `count` vertices, with weights that add up to 1.
    pub fn influences(
        &self,
        document: &Document,
        primitive: &Primitive,
        count: usize,
        repairs: &mut WeightRepairs,
    ) -> Result<Vec<Influence>> {
        let mut joint_weights = vec![JointWeights::default(); count];
        for set in 0..MAX_SETS {
            let accessors =
                attribute(primitive, Semantic::Joints(set)).zip(attribute(primitive, Semantic::Weights(set)));
            let Some((joints, weights)) = accessors else { break };
            let read = |index| accessor::floats::<4>(document, index, count);
            for (joint_weights, (joints, weights)) in
                joint_weights.iter_mut().zip(read(joints)?.into_iter().zip(read(weights)?))
            {
                for (joint, weight) in joints.into_iter().zip(weights).filter(|&(_, weight)| weight != 0.0) {
                    joint_weights.add(joint, weight, self.at_rest.len());
                }
            }
        }
        Ok(joint_weights.into_iter().map(|joint_weights| joint_weights.finish(repairs)).collect())
    }
}

fn mirrored(transform: Affine3A) -> Affine3A {
    Affine3A::from_scale(MIRROR) * transform * Affine3A::from_scale(MIRROR)
}

/// The joints of one vertex, as they are read.
#[derive(Clone, Default)]
struct JointWeights {
    /// Strongest first.
    strongest: [(u16, f32); 4],
    /// The sum of the weights that are not negative.
    sum: f32,
    count: u8,
    has_invalid_joint: bool,
    has_negative_weight: bool,
}

impl JointWeights {
    fn add(&mut self, joint: f32, weight: f32, joint_count: usize) {
        self.has_negative_weight |= weight < 0.0;
        self.sum += weight.max(0.0);
        if !(0.0..joint_count as f32).contains(&joint) {
            self.has_invalid_joint = true;
        } else if weight > 0.0 {
            self.count += 1;
            if let Some(rank) = self.strongest.iter().position(|&(_, other)| weight > other) {
                self.strongest[rank..].rotate_right(1);
                self.strongest[rank] = (joint as u16, weight);
            }
        }
    }

    fn finish(self, repairs: &mut WeightRepairs) -> Influence {
        repairs.invalid_joint += usize::from(self.has_invalid_joint);
        repairs.over_four_joints += usize::from(self.count > 4);
        if self.count == 0 {
            repairs.unweighted += 1;
            return Influence::rigid(0);
        }
        repairs.unnormalised +=
            usize::from(self.has_negative_weight || (self.sum - 1.0).abs() > WEIGHT_TOLERANCE);
        let kept: f64 = self.strongest.iter().map(|&(_, weight)| f64::from(weight)).sum();
        let weights = self.strongest.map(|(_, weight)| (f64::from(weight) / kept) as f32);
        Influence::new(self.strongest.map(|(joint, _)| joint), weights)
    }
}

/// How many vertices have needed each kind of repair.
#[derive(Default)]
pub(super) struct WeightRepairs {
    invalid_joint: usize,
    unnormalised: usize,
    unweighted: usize,
    over_four_joints: usize,
}

impl WeightRepairs {
    pub fn report(&self, warnings: &mut Vec<String>) {
        let kinds = [
            (self.invalid_joint, "a joint index is past the end of the skin, and is ignored"),
            (self.unnormalised, "weights are negative or do not sum to 1, and are normalised"),
            (self.unweighted, "vertices with no joint follow their skin's first"),
            (self.over_four_joints, "only the strongest four joints of a vertex are kept"),
        ];
        for (count, what) in kinds.into_iter().filter(|&(count, _)| count > 0) {
            warnings.push(format!("{what} ({count} vertices)"));
        }
    }
}
