//! A skinned mesh in its present pose, as something to hit.
//!
//! Its bounds follow from those of its joints. Its vertices are skinned only when a sweep enters the bounds.

use std::cell::OnceCell;

use glam::{Affine3A, Mat3, Vec3, Vec3A};

use crate::assets::MeshData;
use crate::scene::{NodeId, Scene};

pub(super) struct PosedSkin {
    /// The space that it is posed in is its model's. These are the axes of that in the world, and its origin from
    /// the mesh's entity.
    pub axes: Mat3,
    pub offset: Vec3,
    pub bounds: (Vec3, Vec3),
    joints: Vec<Affine3A>,
    positions: OnceCell<Vec<Vec3A>>,
}

impl PosedSkin {
    /// `None` unless the node is a skinned mesh of an animated model.
    pub fn of(scene: &mut Scene, node: NodeId) -> Option<Self> {
        let animator = scene.animation.skinned_by(node)?;
        let mut joints = Vec::new();
        scene.pose_skins(animator, 1.0, &mut joints, |other| (other == node).then_some(()), |_, _, _| ());
        let root = scene.world_transform(scene.animation[animator].root()).matrix;
        let offset = root.translation - scene.world_transform(node).position();
        let posed = |(joint, bounds): (&Affine3A, &Option<(Vec3, Vec3)>)| {
            let (min, max) = (*bounds)?;
            let (middle, half) =
                (joint.transform_point3(min.midpoint(max)), joint.matrix3.abs() * (0.5 * (max - min)));
            Some((middle - half, middle + half))
        };
        let boxes = joints.iter().zip(scene.models.triangles(&scene[node])?.joint_bounds()).filter_map(posed);
        let bounds =
            boxes.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).filter(|it| (it.1 - it.0).is_finite())?;
        Some(Self { axes: root.matrix3, offset, bounds, joints, positions: OnceCell::new() })
    }

    /// By vertex of its `mesh`.
    pub fn positions(&self, mesh: &MeshData) -> &[Vec3A] {
        self.positions.get_or_init(|| {
            let vertices = mesh.vertices().iter().zip(mesh.influences());
            let skinned = vertices.map(|(vertex, influence)| {
                let moved =
                    influence.joints.into_iter().zip(influence.weights).filter_map(|(joint, weight)| {
                        Some(
                            self.joints.get(usize::from(joint))?.transform_point3a(vertex.position.into())
                                * weight,
                        )
                    });
                moved.sum::<Vec3A>() / influence.weights.iter().sum::<f32>()
            });
            skinned.collect()
        })
    }
}
