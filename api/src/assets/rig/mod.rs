//! A model with its node hierarchy: bones, meshes, skins and animation clips.

mod clip;
mod interpolation;
mod transform;

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use b3d_render::Camera;
use glam::{Affine3A, Vec3A};

pub(crate) use self::clip::Clip;
pub(super) use self::clip::{Channel, Timeline};
pub(super) use self::interpolation::Interpolation;
pub(crate) use self::transform::{BoneTransform, Property, blend};
use super::{Light, MeshData};

/// Custom properties, by name. What is not a string in a file is kept as JSON.
pub(crate) type Properties = Rc<BTreeMap<String, String>>;

/// What a bone is, if it is neither a mesh nor a pivot.
pub(crate) enum Attachment {
    Light(Light),
    Camera(Box<Camera>),
}

/// The weight of one morph target of one node.
///
/// A pose has an entry for each after those of the bones, with the weight as the X of its position. So clips, fades and layers need no
/// case for them.
pub(crate) struct MorphWeight {
    pub name: Rc<str>,
    /// The mesh's vertices have the target applied at this weight already.
    pub default: f32,
    pub is_animated: bool,
}

/// A node of the file, whether or not a skin uses it as a joint.
pub(crate) struct Bone {
    pub name: Rc<str>,
    /// It comes before its children.
    pub parent: Option<usize>,
    pub mesh: Option<Rc<MeshData>>,
    pub attachment: Option<Attachment>,
    pub properties: Option<Properties>,
    /// Where the weights of its morph targets are in a pose.
    pub weights: Range<usize>,
    /// The skin that moves its mesh.
    pub skin: Option<usize>,
    /// Whether any skin uses it as a joint.
    pub is_joint: bool,
    /// By [`Property`]: whether playing a clip sets it, if only to its value at rest.
    pub animated: [bool; 3],
}

impl Bone {
    pub(super) fn new(name: Rc<str>, parent: Option<usize>) -> Self {
        Self {
            name,
            parent,
            mesh: None,
            attachment: None,
            properties: None,
            weights: 0..0,
            skin: None,
            is_joint: false,
            animated: [false; 3],
        }
    }

    /// Whether a pose changes the shape of its mesh.
    pub fn is_deformed(&self) -> bool {
        self.skin.is_some() || self.mesh.as_ref().is_some_and(|mesh| !mesh.morph_deltas().is_empty())
    }

    pub fn is_animated(&self) -> bool {
        self.animated.contains(&true)
    }
}

pub(crate) struct Skin {
    /// The bone index of each joint.
    pub joints: Vec<usize>,
    /// For each joint, from the mesh's space to its own.
    pub inverse_binds: Vec<Affine3A>,
}

impl Skin {
    /// The skinning matrix of each joint, given the bones' model-space transforms.
    pub fn matrices(&self, bones: &[Affine3A]) -> impl Iterator<Item = Affine3A> {
        self.joints.iter().zip(&self.inverse_binds).map(|(&bone, inverse_bind)| bones[bone] * *inverse_bind)
    }
}

pub(crate) struct Rig {
    pub bones: Vec<Bone>,
    /// By bone, and then by morph weight.
    pub rest: Rc<[BoneTransform]>,
    pub skins: Vec<Skin>,
    pub weights: Vec<MorphWeight>,
    pub clips: Vec<Clip>,
    /// Those of the model as a whole.
    pub properties: Option<Properties>,
    /// The animated bones that have no animated ancestor.
    pub topmost_animated: Vec<usize>,
    /// The bones whose meshes have skins or morph targets.
    pub deformed: Vec<usize>,
}

impl Rig {
    pub(super) fn new(
        mut bones: Vec<Bone>,
        mut rest: Vec<BoneTransform>,
        skins: Vec<Skin>,
        mut weights: Vec<MorphWeight>,
        clips: Vec<Clip>,
    ) -> Self {
        // A joint's rotation counts as animated even if no clip has keys for it, so that playback resets IK on
        // every joint alike.
        for &joint in skins.iter().flat_map(|skin| &skin.joints) {
            bones[joint].is_joint = true;
            bones[joint].animated[Property::Rotation as usize] = true;
        }
        for channel in clips.iter().flat_map(Clip::channels) {
            match channel.bone.checked_sub(bones.len()) {
                Some(weight) => weights[weight].is_animated = true,
                None => bones[channel.bone].animated[channel.property as usize] = true,
            }
        }
        rest.extend(
            weights.iter().map(|weight| BoneTransform {
                position: Vec3A::X * weight.default,
                ..BoneTransform::IDENTITY
            }),
        );
        let mut moves = Vec::with_capacity(bones.len());
        let mut topmost_animated = Vec::new();
        for (index, bone) in bones.iter().enumerate() {
            let has_animated_ancestor = bone.parent.is_some_and(|parent| moves[parent]);
            if bone.is_animated() && !has_animated_ancestor {
                topmost_animated.push(index);
            }
            moves.push(has_animated_ancestor || bone.is_animated());
        }
        let deformed = (0..bones.len()).filter(|&bone| bones[bone].is_deformed()).collect();
        Self { bones, rest: rest.into(), skins, weights, clips, properties: None, topmost_animated, deformed }
    }

    /// For a file that has no nodes.
    pub(super) fn of_one_mesh(name: &str, geometry: MeshData) -> Self {
        let bone = Bone { mesh: Some(Rc::new(geometry)), ..Bone::new(name.into(), None) };
        Self::new(vec![bone], vec![BoneTransform::IDENTITY], Vec::new(), Vec::new(), Vec::new())
    }

    /// Fills `transforms` with the model-space transform of each bone in a pose. `fixed` overrides some bones, and
    /// is sorted by bone.
    pub fn model_transforms(
        &self,
        pose: &[BoneTransform],
        transforms: &mut Vec<Affine3A>,
        fixed: &[(usize, Affine3A)],
    ) {
        // A separate pass, because only the second has a dependency on the parent's result.
        transforms.clear();
        transforms.extend(pose[..self.bones.len()].iter().map(BoneTransform::matrix));
        let transforms = &mut transforms[..];
        let mut fixed = fixed.iter().peekable();
        for (index, bone) in self.bones.iter().enumerate() {
            if let Some(&(_, matrix)) = fixed.next_if(|(bone, _)| *bone == index) {
                transforms[index] = matrix;
            } else if let Some(parent) = bone.parent {
                transforms[index] = transforms[parent] * transforms[index];
            }
        }
    }

    /// How far a pose has each morph weight of a bone from its default.
    pub fn weight_changes(&self, bone: usize, pose: &[BoneTransform]) -> impl Iterator<Item = f32> {
        self.bones[bone].weights.clone().map(|entry| pose[entry].position.x - self.rest[entry].position.x)
    }
}
