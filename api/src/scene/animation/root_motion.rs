//! Root motion: a bone's travel over the ground is taken out of the clips, and moves the model instead.

use std::rc::Rc;

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use libm::atan2f;

use super::motions::Motions;
use super::player::ClipPlayer;
use crate::assets::{BoneTransform, Clip, Rig};
use crate::scene::{Transform, WorldTransform};

#[derive(Clone)]
pub(crate) struct RootMotion {
    /// The bone's ancestors from the top, and then the bone.
    path: Rc<[usize]>,
    pub moves: bool,
    pub turns: bool,
}

/// A turn about Y and then a level move, in the space of the model's root.
#[derive(Clone, Copy, Default)]
pub(crate) struct GroundMove {
    pub offset: Vec3,
    /// In radians, as [`Quat::from_rotation_y`] takes it.
    pub angle: f32,
}

impl GroundMove {
    pub fn rotation(self) -> Quat {
        Quat::from_rotation_y(self.angle)
    }

    /// This, and then `next` from where it leads.
    fn then(self, next: Self) -> Self {
        Self { offset: self.offset + self.rotation() * next.offset, angle: self.angle + next.angle }
    }

    /// What leads from the end of this to the end of `other`, turning the shorter way.
    fn until(self, other: Self) -> Self {
        let (sin, cos) = libm::sincosf(other.angle - self.angle);
        Self { offset: self.rotation().conjugate() * (other.offset - self.offset), angle: atan2f(sin, cos) }
    }
}

impl RootMotion {
    pub fn new(rig: &Rig, bone: usize, moves: bool, turns: bool) -> Self {
        let mut path = Vec::from_iter(std::iter::successors(Some(bone), |&bone| rig.bones[bone].parent));
        path.reverse();
        Self { path: path.into(), moves, turns }
    }

    pub fn bone(&self) -> usize {
        self.path[self.path.len() - 1]
    }

    /// How far a clip has taken the model at a time, from its start.
    fn progress(&self, clip: &Clip, time: f32, base: &[BoneTransform]) -> GroundMove {
        let [start, now] = [0.0, time]
            .map(|time| compose(self.path.iter().map(|&bone| clip.sample_bone(time, bone, base[bone]))));
        // The twist about Y of the bone's rotation since the start.
        let turn = now.rotation * start.rotation.conjugate();
        let mut progress = GroundMove {
            offset: Vec3::ZERO,
            angle: if self.turns { 2.0 * atan2f(turn.y, turn.w) } else { 0.0 },
        };
        if self.moves {
            let Vec2 { x, y: z } = (now.position() - progress.rotation() * start.position()).xz();
            progress.offset = Vec3::new(x, 0.0, z);
        }
        progress
    }

    /// Takes that progress out of a pose that was sampled from the clip at that time.
    pub fn remove(&self, clip: &Clip, time: f32, base: &[BoneTransform], pose: &mut [BoneTransform]) {
        let (bone, progress) = (self.bone(), self.progress(clip, time, base));
        let parent = compose(self.path[..self.path.len() - 1].iter().map(|&bone| pose[bone]));
        let (travelled, back) = (parent.child(pose[bone].into()), progress.rotation().conjugate());
        if let Ok(position) = parent.point_to_local(back * (travelled.position() - progress.offset)) {
            pose[bone].position = position.into();
            pose[bone].rotation = parent.rotation_to_local(back * travelled.rotation);
        }
    }

    /// How far a player is about to take the model in `seconds`. Clips that are mixed count by their weights.
    pub fn travel(
        &self,
        player: &ClipPlayer,
        motions: Motions<'_>,
        base: &[BoneTransform],
        seconds: f32,
    ) -> GroundMove {
        let mut sum = GroundMove::default();
        for (track, track_weight) in player.weighted_tracks() {
            for (clip, weight) in motions.mix(track.motion).weighted() {
                let at = |time| {
                    self.progress(
                        &motions.clips[clip],
                        motions.clip_time(track.motion, clip, time) as f32,
                        base,
                    )
                };
                let own = track
                    .spans(seconds)
                    .fold(GroundMove::default(), |own, span| own.then(at(span.from).until(at(span.to))));
                sum.offset += own.offset * (track_weight * weight);
                sum.angle += own.angle * (track_weight * weight);
            }
        }
        sum
    }
}

fn compose(locals: impl Iterator<Item = BoneTransform>) -> WorldTransform {
    locals.fold(WorldTransform::IDENTITY, |parent, local| parent.child(Transform::from(local)))
}
