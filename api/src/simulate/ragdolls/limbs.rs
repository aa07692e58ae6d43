//! Choosing the bones of a rig that get bodies, and giving each a capsule and a fraction of the mass.

use glam::{Affine3A, Vec3};

use super::capsule::FittedCapsule;
use crate::assets::{Bone, BoneTransform, Rig};
use crate::scene::WorldTransform;

/// A bone whose vertices' bounds are smaller than this fraction of the whole model's is merged into its parent.
const MIN_LIMB_SIZE: f32 = 1.0 / 12.0;
/// The smallest radius of a capsule, as a fraction of the whole model's size.
const MIN_RADIUS: f32 = 1.0 / 150.0;
/// A small bone is still a limb if its rotation in the clips moves the limbs below it by this fraction of the minimum
/// size.
const MIN_DISPLACEMENT: f32 = 0.15;
const MAX_LIMBS: usize = 32;
/// The largest mass ratio between limbs. With a large ratio a limp ragdoll would need the dearer direct solver.
const MAX_MASS_RATIO: f32 = 4.0;
/// A larger model has only a sample of its vertices used.
const MAX_POINTS: usize = 1 << 14;

/// A bone that is to have a body.
pub(super) struct FittedLimb {
    pub bone: usize,
    /// The nearest limb above it, which comes before it.
    pub parent: Option<usize>,
    /// In the rest pose.
    pub capsule: FittedCapsule,
    /// Its fraction of the whole ragdoll's mass.
    pub mass_fraction: f32,
}

/// The world transform of each bone in a pose, for a model whose root is at `root`.
pub(super) fn bone_transforms(
    rig: &Rig,
    root: &WorldTransform,
    pose: &[BoneTransform],
) -> Vec<WorldTransform> {
    let mut transforms: Vec<WorldTransform> = Vec::with_capacity(pose.len());
    for (bone, &local) in rig.bones.iter().zip(pose) {
        transforms.push(bone.parent.map_or(root, |parent| &transforms[parent]).child(local.into()));
    }
    transforms
}

/// `rest` is where the bones are at rest, and `can_move` says which of them may have a body.
pub(super) fn fit_limbs(
    rig: &Rig,
    rest: &[WorldTransform],
    poses: &[Vec<BoneTransform>],
    can_move: &[bool],
) -> Vec<FittedLimb> {
    let points = points(rig, rest);
    let mut boxes = vec![PointBounds::EMPTY; rest.len()];
    points
        .iter()
        .for_each(|&(bone, point)| boxes[bone] = boxes[bone].union(PointBounds { min: point, max: point }));
    let size = boxes.iter().fold(PointBounds::EMPTY, |all, &own| all.union(own)).diagonal();
    // The minimum size is raised until there are few enough limbs. The last is so large that no bone passes by size.
    let min_sizes =
        std::iter::successors(Some(MIN_LIMB_SIZE * size), |min_size| Some(min_size * 1.25)).take(16);
    let metrics =
        BoneMetrics { rig, rest, displacements: displacements(rig, poses, &boxes), boxes, can_move };
    let mut choices = min_sizes.map(|min_size| metrics.choose(min_size));
    let chosen = choices.find(|chosen| chosen.iter().filter(|&&it| it).count() <= MAX_LIMBS);
    let Some(chosen) = chosen.filter(|_| size.is_finite()) else { return Vec::new() };

    // By bone, the limb that it is merged into.
    let mut owners: Vec<Option<usize>> = Vec::new();
    // By limb: its bone, its parent and its points.
    let mut found = Vec::new();
    for (index, bone) in rig.bones.iter().enumerate() {
        let above = bone.parent.and_then(|parent| owners[parent]);
        owners.push(if chosen[index] { Some(found.len()) } else { above });
        if chosen[index] {
            found.push((index, above, Vec::new()));
            // A limb extends to its joints, even if its vertices do not.
            for limb in above.into_iter().chain(owners[index].filter(|_| above.is_some())) {
                found[limb].2.push(rest[index].position());
            }
        }
    }
    for (limb, point) in points.into_iter().filter_map(|(bone, point)| Some((owners[bone]?, point))) {
        found[limb].2.push(point);
    }
    let limb = |(index, &(bone, parent, ref points)): (usize, &(usize, Option<usize>, Vec<Vec3>))| {
        // A foot that protruded from its mesh would catch on the ground.
        let is_tip = found.iter().all(|other| other.1 != Some(index));
        let capsule = FittedCapsule::around(points, MIN_RADIUS * size);
        FittedLimb {
            bone,
            parent,
            capsule: if is_tip { capsule.shrunk_into(points) } else { capsule },
            mass_fraction: 0.0,
        }
    };
    let mut limbs: Vec<FittedLimb> = found.iter().enumerate().map(limb).collect();
    distribute_mass(&mut limbs);
    limbs
}

/// The vertices in the rest pose, each with the bone that has the largest weight.
fn points(rig: &Rig, rest: &[WorldTransform]) -> Vec<(usize, Vec3)> {
    let matrices: Vec<_> = rest
        .iter()
        .map(|bone| Affine3A::from_mat3_translation(bone.matrix.matrix3, bone.position()))
        .collect();
    let meshes = || {
        rig.bones.iter().enumerate().filter_map(|(index, bone)| Some((index, bone.skin, bone.mesh.as_ref()?)))
    };
    let stride =
        meshes().map(|(_, _, mesh)| mesh.vertices().len()).sum::<usize>().div_ceil(MAX_POINTS).max(1);
    let mut points = Vec::new();
    for (index, skin, mesh) in meshes() {
        for (number, vertex) in mesh.vertices().iter().enumerate().step_by(stride) {
            let (bone, point) = match skin.map(|skin| &rig.skins[skin]) {
                Some(skin) => {
                    // A loaded vertex has its strongest joint first.
                    let joint = usize::from(mesh.influences()[number].joints[0]);
                    (skin.joints[joint], skin.inverse_binds[joint].transform_point3(vertex.position))
                }
                None => (index, vertex.position),
            };
            points.push((bone, matrices[bone].transform_point3(point)));
        }
    }
    points
}

/// By bone, the furthest that its rotations in the poses move a point 1 m away. It is 0 if neither the bone nor an
/// ancestor has vertices, since such a bone moves the whole model and bends nothing.
fn displacements(rig: &Rig, poses: &[Vec<BoneTransform>], boxes: &[PointBounds]) -> Vec<f32> {
    let mut is_inside_mesh = Vec::new();
    let displacement = |(index, bone): (usize, &Bone)| {
        is_inside_mesh
            .push(boxes[index].diagonal() > 0.0 || bone.parent.is_some_and(|parent| is_inside_mesh[parent]));
        let chord = |pose: &Vec<BoneTransform>| {
            2.0 * (rig.rest[index].rotation.conjugate() * pose[index].rotation).xyz().length()
        };
        if is_inside_mesh[index] { poses.iter().map(chord).fold(0.0, f32::max) } else { 0.0 }
    };
    rig.bones.iter().enumerate().map(displacement).collect()
}

/// The measurements of each bone that decide whether it is a limb.
struct BoneMetrics<'a> {
    rig: &'a Rig,
    rest: &'a [WorldTransform],
    /// The bounds of each bone's own vertices.
    boxes: Vec<PointBounds>,
    displacements: Vec<f32>,
    can_move: &'a [bool],
}

impl BoneMetrics<'_> {
    /// By bone, whether it is a limb: one that is large enough together with the small bones below it, one where
    /// several limbs branch off, or one whose rotation moves a limb far enough.
    fn choose(&self, min_size: f32) -> Vec<bool> {
        let mut boxes = self.boxes.clone();
        let mut chosen = vec![false; boxes.len()];
        // By bone: how many of its children lead to limbs, and the longest path to the first limb on such a branch.
        let mut below = vec![(0, 0.0_f32); boxes.len()];
        for (index, bone) in self.rig.bones.iter().enumerate().rev() {
            let (branches, lever) = below[index];
            let size = boxes[index].diagonal();
            let is_branch = branches > 1 && (bone.is_joint || size > 0.0);
            let moves_limb = lever * self.displacements[index] > MIN_DISPLACEMENT * min_size;
            chosen[index] = self.can_move[index] && (size > min_size || is_branch || moves_limb);
            let Some(parent) = bone.parent else { continue };
            if chosen[index] || branches > 0 {
                let step = self.rest[parent].position().distance(self.rest[index].position());
                let lever = if chosen[index] { step } else { step + lever };
                below[parent] = (below[parent].0 + 1, below[parent].1.max(lever));
            }
            if !chosen[index] {
                boxes[parent] = boxes[parent].union(boxes[index]);
            }
        }
        chosen
    }
}

fn distribute_mass(limbs: &mut [FittedLimb]) {
    let min_volume = limbs.iter().map(|limb| limb.capsule.volume()).fold(0.0, f32::max) / MAX_MASS_RATIO;
    let whole: f32 = limbs.iter().map(|limb| limb.capsule.volume().max(min_volume)).sum();
    limbs.iter_mut().for_each(|limb| limb.mass_fraction = limb.capsule.volume().max(min_volume) / whole);
}

/// An axis-aligned box.
#[derive(Clone, Copy)]
struct PointBounds {
    min: Vec3,
    max: Vec3,
}

impl PointBounds {
    const EMPTY: Self = Self { min: Vec3::MAX, max: Vec3::MIN };

    fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    fn diagonal(self) -> f32 {
        (self.max - self.min).max(Vec3::ZERO).length()
    }
}
