//! How the vertices of a mesh follow its joints, and the box that holds them in any pose.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat3A, Vec3A};

use crate::Vertex;
use crate::error::{Result, require};

/// The joints that move a vertex of a skinned mesh.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Influence {
    /// Places in the list that [`Renderer::set_instance_joints`](crate::Renderer::set_instance_joints) is
    /// given. One whose weight is 0 is ignored.
    pub joints: [u16; 4],
    /// The share of each joint: none negative, and not all 0. They are scaled to add up to 1.
    pub weights: [f32; 4],
}

impl Influence {
    /// For a vertex that follows one joint.
    pub const fn rigid(joint: u16) -> Self {
        Self { joints: [joint; 4], weights: [1.0, 0.0, 0.0, 0.0] }
    }

    /// As the shader needs it, which reads all four joints. `None` if the weights cannot be scaled.
    fn normalized(&self) -> Option<Self> {
        let sum: f32 = self.weights.iter().sum();
        let used = |slot: usize| if self.weights[slot] > 0.0 { self.joints[slot] } else { 0 };
        (sum > 0.0 && sum.is_finite() && self.weights.iter().all(|&weight| weight >= 0.0)).then(|| Self {
            joints: [0, 1, 2, 3].map(used),
            weights: self.weights.map(|weight| weight / sum),
        })
    }
}

/// The box around the vertices that one joint has a share in.
struct Reach {
    joint: usize,
    center: Vec3A,
    half_size: Vec3A,
}

pub struct Skin {
    /// One more than the highest joint that the shader reads.
    pub joint_count: usize,
    reaches: Vec<Reach>,
}

impl Skin {
    /// Also gives the influences as the GPU is to have them.
    pub fn new(vertices: &[Vertex], influences: &[Influence]) -> Result<(Self, Vec<Influence>)> {
        let (count, needed) = (influences.len(), vertices.len());
        require!(count == needed, "there are {count} influences for {needed} vertices");
        let (mut corners, mut normalized) = (Vec::new(), Vec::with_capacity(count));
        for (number, (vertex, influence)) in vertices.iter().zip(influences).enumerate() {
            let Some(influence) = influence.normalized() else {
                let reason = format!("the weights of vertex {number} are negative, all 0 or not finite");
                return Err(crate::Error::Invalid(reason));
            };
            for (joint, weight) in influence.joints.map(usize::from).into_iter().zip(influence.weights) {
                corners.resize(corners.len().max(joint + 1), (Vec3A::MAX, Vec3A::MIN));
                if weight > 0.0 {
                    let ((min, max), point) = (corners[joint], Vec3A::from(vertex.position));
                    corners[joint] = (min.min(point), max.max(point));
                }
            }
            normalized.push(influence);
        }
        let reach = |(joint, &(min, max)): (usize, &(Vec3A, Vec3A))| {
            let (min, max) = (0.5 * min, 0.5 * max);
            (min.x <= max.x).then_some(Reach { joint, center: min + max, half_size: max - min })
        };
        let reaches = corners.iter().enumerate().filter_map(reach).collect();
        Ok((Self { joint_count: corners.len(), reaches }, normalized))
    }

    /// What takes the cube from -1 to 1 to a box that holds the mesh in a pose.
    ///
    /// A vertex ends up at a mean of the places that its joints would each take it to, and so within any box
    /// that holds all of those.
    pub fn posed_box(&self, joints: &[Affine3A]) -> Affine3A {
        let (mut min, mut max) = (Vec3A::MAX, Vec3A::MIN);
        for &Reach { joint, center, half_size } in &self.reaches {
            let center = joints[joint].transform_point3a(center);
            let half_size = joints[joint].matrix3.abs() * half_size;
            (min, max) = (min.min(center - half_size), max.max(center + half_size));
        }
        let (min, max) = (0.5 * min, 0.5 * max);
        Affine3A {
            matrix3: Mat3A::from_diagonal((max - min).max(Vec3A::ZERO).into()),
            translation: min + max,
        }
    }
}
