//! A skinned or morphed mesh in its present pose, as something to hit.
//!
//! Its bounds follow from those of its joints. Its vertices are skinned only when a sweep enters the bounds.

use std::cell::OnceCell;

use glam::{Affine3A, Mat3, Vec3, Vec3A};

use crate::assets::MeshData;
use crate::scene::{Deformation, NodeId, Scene};

pub(super) struct PosedSkin {
    /// The space that it is posed in is its model's, if it has a skin. These are the axes of that in the world, and its origin from
    /// the mesh's entity.
    pub axes: Mat3,
    pub offset: Vec3,
    pub bounds: (Vec3, Vec3),
    deformation: Deformation,
    positions: OnceCell<Vec<Vec3A>>,
}

impl PosedSkin {
    /// `None` unless the node is a deformed mesh of an animated model.
    pub fn of(scene: &mut Scene, node: NodeId) -> Option<Self> {
        let deformation = scene.deformation(node)?;
        let root = scene.world_transform(scene.posed_space(node)).matrix;
        let offset = root.translation - scene.world_transform(node).position();
        let mesh = scene.models.triangles(&scene[node])?;
        let reach = mesh.morph_reach(&deformation.weights);
        let posed = |(joint, bounds): (&Affine3A, &Option<(Vec3, Vec3)>)| {
            let (min, max) = (*bounds)?;
            let (middle, half) = (
                joint.transform_point3(min.midpoint(max)),
                joint.matrix3.abs() * (0.5 * (max - min) + reach),
            );
            Some((middle - half, middle + half))
        };
        let unskinned = deformation
            .joints
            .is_empty()
            .then(|| posed((&Affine3A::IDENTITY, &Some(mesh.loose_bounds()))))
            .flatten();
        let boxes = deformation.joints.iter().zip(mesh.joint_bounds()).filter_map(posed).chain(unskinned);
        let bounds =
            boxes.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).filter(|it| (it.1 - it.0).is_finite())?;
        Some(Self { axes: root.matrix3, offset, bounds, deformation, positions: OnceCell::new() })
    }

    /// By vertex of its `mesh`.
    pub fn positions(&self, mesh: &MeshData) -> &[Vec3A] {
        self.positions.get_or_init(|| {
            let Deformation { joints, weights } = &self.deformation;
            let mut positions: Vec<Vec3A> =
                mesh.vertices().iter().map(|vertex| vertex.position.into()).collect();
            for delta in mesh.morph_deltas() {
                positions[delta.vertex as usize] +=
                    Vec3A::from(delta.position) * weights[usize::from(delta.target)];
            }
            for (position, influence) in positions.iter_mut().zip(mesh.influences()) {
                let moved =
                    influence.joints.into_iter().zip(influence.weights).filter_map(|(joint, weight)| {
                        Some(joints.get(usize::from(joint))?.transform_point3a(*position) * weight)
                    });
                *position = moved.sum::<Vec3A>() / influence.weights.iter().sum::<f32>();
            }
            positions
        })
    }
}
