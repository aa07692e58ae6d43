//! The calls on instances.

use glam::{Affine3A, Quat, Vec3};

use super::Renderer;
use crate::error::require;
use crate::frame::RenderResources;
use crate::instance::{check_joints, check_placement, check_transform};
use crate::{Error, Instance, InstanceId};

/// # Instances
///
/// These calls only record the change. The next [`draw`](Self::draw) sends it to the GPU.
impl Renderer {
    /// Adds an instance, which is in every draw until it is removed.
    ///
    /// Adding, changing and removing an instance all take constant time, so hide one by removing it.
    ///
    /// # Errors
    /// [`Error::Invalid`] if a number is not finite or is out of its range, its mesh, shader or a texture has been
    /// removed, the shader is an effect, or the adapter holds no more instances, which is never below a million.
    pub fn add_instance(&mut self, instance: &Instance) -> Result<InstanceId, Error> {
        self.check_instance(instance)?;
        self.resources.instances.add(instance)
    }

    /// Changes everything about an instance. It keeps its joints, unless its mesh changes.
    ///
    /// # Errors
    /// [`Error::Invalid`] if a number is not finite or is out of its range, or the instance, mesh or texture
    /// has been removed.
    pub fn set_instance(&mut self, id: InstanceId, instance: &Instance) -> Result<(), Error> {
        self.check_instance(instance)?;
        self.resources.instances.set(id, instance)
    }

    /// Moves an instance, more cheaply than [`set_instance`](Self::set_instance) does.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the transform is not finite, or the instance has been removed.
    #[inline]
    pub fn set_instance_transform(&mut self, id: InstanceId, transform: Affine3A) -> Result<(), Error> {
        check_transform(&transform)?;
        self.resources.instances.set_transform(id, &transform)
    }

    /// Sets an instance's transform from a scale, a unit quaternion and a translation, applied in that order.
    /// This is the cheapest move.
    ///
    /// # Errors
    /// [`Error::Invalid`] if a number is not finite, the rotation is not of unit length, or the instance has
    /// been removed.
    #[inline(always)]
    pub fn set_instance_placement(
        &mut self,
        id: InstanceId,
        position: Vec3,
        rotation: Quat,
        scale: Vec3,
    ) -> Result<(), Error> {
        let position = position.into();
        let scale = scale.into();
        check_placement(position, rotation, scale)?;
        self.resources.instances.set_placement(id, position, rotation, scale)
    }

    /// Poses an instance of a skinned mesh. Until then it shows the bind pose: the vertices as they were given.
    ///
    /// Each joint is a skinning matrix, from the bind pose to the posed position in the mesh's space. The
    /// instance's transform is applied after it. Shadows and culling follow the pose. Extra joints are ignored.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the instance or its mesh has been removed, the mesh has no skin, a joint is
    /// missing or not finite, or the adapter holds no more joints.
    pub fn set_instance_joints(&mut self, id: InstanceId, joints: &[Affine3A]) -> Result<(), Error> {
        self.set_instance_pose(id, joints, &[])
    }

    /// As [`set_instance_joints`](Self::set_instance_joints), with a weight for each of the mesh's [morph targets](crate::MorphDelta),
    /// which apply before the joints. Missing weights are 0, and a mesh with no skin ignores `joints`.
    ///
    /// # Errors
    /// As that, but a mesh needs only a skin or morph targets. [`Error::Invalid`] if a weight is not finite.
    pub fn set_instance_pose(
        &mut self,
        id: InstanceId,
        joints: &[Affine3A],
        weights: &[f32],
    ) -> Result<(), Error> {
        let RenderResources { meshes, instances, .. } = &mut self.resources;
        let Some(skin) = meshes.get(instances.mesh(id)?).and_then(|mesh| mesh.skin.as_ref()) else {
            return Err(Error::Invalid(
                "the instance's mesh has no skin or morph target, or does not exist".into(),
            ));
        };
        let joints = if skin.has_joints { joints } else { &[Affine3A::IDENTITY] };
        check_joints(joints, skin.joint_count)?;
        require!(weights.iter().all(|weight| weight.is_finite()), "a morph weight is not finite");
        instances.set_pose(id, skin, joints, weights)
    }

    /// Removes an instance.
    ///
    /// # Errors
    /// [`Error::Invalid`] if it has been removed already.
    pub fn remove_instance(&mut self, instance: InstanceId) -> Result<(), Error> {
        self.resources.instances.remove(instance)
    }

    pub(super) fn check_instance(&self, instance: &Instance) -> Result<(), Error> {
        instance.check()?;
        self.resources.meshes.check(instance.mesh)?;
        instance.shader.map(|id| self.resources.shaders.check(id, false)).transpose()?;
        instance.maps().into_iter().try_for_each(|texture| self.resources.textures.check(texture))
    }
}
