//! Layers: clips that play over the model's own, on some of its bones, in place of that pose or added to it.

use std::rc::Rc;

use glam::{Quat, Vec3A};

use super::motions::Motions;
use super::player::{ClipPlayer, PlayRequest, Sampling};
use crate::assets::{BoneTransform, Property, Rig, blend};

#[derive(Clone)]
pub(crate) struct Layer {
    pub player: ClipPlayer,
    pub weight: f32,
    pub is_additive: bool,
    /// By entry of the pose. With none, all count in full.
    mask: Option<Rc<[f32]>>,
    /// How far it has faded in, from 0 to 1.
    presence: f32,
    is_leaving: bool,
    /// The time that a whole fade in or out takes.
    fade_seconds: f32,
}

impl Default for Layer {
    fn default() -> Self {
        Self {
            player: ClipPlayer::default(),
            weight: 1.0,
            is_additive: false,
            mask: None,
            presence: 0.0,
            is_leaving: true,
            fade_seconds: 0.0,
        }
    }
}

/// The poses that a layer is sampled into.
#[derive(Default)]
pub(super) struct LayerBuffers {
    own: Vec<BoneTransform>,
    reference: Vec<BoneTransform>,
}

impl Layer {
    /// Whether it plays, or still fades out.
    pub fn is_active(&self) -> bool {
        !self.is_leaving || self.presence > 0.0
    }

    pub fn is_playing(&self) -> bool {
        !self.is_leaving
    }

    pub fn play(&mut self, motions: Motions<'_>, request: PlayRequest) {
        if !self.is_active() {
            self.player = ClipPlayer::default();
            self.player.play(motions, PlayRequest { fade: 0.0, ..request }, None);
        } else if self.player.continues(request) {
            self.player.current_mut().into_iter().for_each(|track| track.speed = request.speed);
        } else {
            self.player.make_room();
            self.player.play(motions, request, None);
        }
        self.fade(false, request.fade);
    }

    pub fn fade(&mut self, is_leaving: bool, seconds: f32) {
        self.is_leaving = is_leaving;
        self.fade_seconds = seconds;
        if seconds == 0.0 {
            self.presence = if is_leaving { 0.0 } else { 1.0 };
        }
    }

    /// Returns whether the pose has changed.
    pub fn advance(&mut self, seconds: f32) -> bool {
        if !self.is_active() {
            return false;
        }
        let (has_moved, before) = (self.player.advance(seconds), self.presence);
        if self.fade_seconds > 0.0 {
            let step = seconds / self.fade_seconds;
            self.presence = (before + if self.is_leaving { -step } else { step }).clamp(0.0, 1.0);
        }
        if !self.player.is_animating() {
            self.fade(true, self.fade_seconds);
        }
        has_moved || self.presence != before
    }

    pub fn mask_weight(&self, bone: usize) -> f32 {
        self.mask.as_ref().map_or(1.0, |mask| mask[bone])
    }

    /// Sets the weight of a bone, all below it, and their morph targets. The first call leaves all others at 0.
    pub fn set_mask(&mut self, rig: &Rig, top: usize, weight: f32) {
        let mask = Rc::make_mut(self.mask.get_or_insert_with(|| vec![0.0; rig.rest.len()].into()));
        let mut is_within = vec![false; rig.bones.len()];
        for (index, bone) in rig.bones.iter().enumerate().skip(top) {
            is_within[index] = index == top || bone.parent.is_some_and(|parent| is_within[parent]);
            if is_within[index] {
                mask[index] = weight;
                mask[bone.weights.clone()].fill(weight);
            }
        }
    }

    /// Whether it now sets a property of an entry of the pose.
    pub fn drives(&self, motions: Motions<'_>, entry: usize, property: Property) -> bool {
        let mut clips = self.player.weighted_tracks().flat_map(|(track, _)| motions.mix(track.motion).clips);
        self.is_active()
            && self.weight * self.mask_weight(entry) > 0.0
            && clips.any(|clip| motions.clips[clip].has_keys(entry, property))
    }

    pub fn clear_mask(&mut self) {
        self.mask = None;
    }

    /// `below` is how the model's own clips were sampled into `pose`.
    pub(super) fn apply(
        &self,
        below: &Sampling<'_>,
        pose: &mut [BoneTransform],
        LayerBuffers { own, reference }: &mut LayerBuffers,
        scratch: &mut [Vec<BoneTransform>; 2],
    ) {
        let weight = self.weight * self.presence;
        if weight == 0.0 {
            return;
        }
        if self.is_additive {
            self.player.sample(below, own, scratch);
            self.player.sample(&Sampling { is_reference: true, ..*below }, reference, scratch);
            for ((own, reference), under) in own.iter_mut().zip(&*reference).zip(&*pose) {
                *own = add(under, own, reference);
            }
        } else {
            // What its clips have no keys for shows through.
            self.player.sample(&Sampling { base: pose, ..*below }, own, scratch);
        }
        let Some(mask) = &self.mask else { return blend(pose, own, weight) };
        let mut first = 0;
        for run in mask.chunk_by(|one, other| one == other) {
            let entries = first..first + run.len();
            first = entries.end;
            if run[0] > 0.0 {
                blend(&mut pose[entries.clone()], &own[entries], weight * run[0]);
            }
        }
    }
}

/// `under`, changed as `own` differs from `reference`.
fn add(under: &BoneTransform, own: &BoneTransform, reference: &BoneTransform) -> BoneTransform {
    let ratio = own.scale / reference.scale;
    BoneTransform {
        position: under.position + (own.position - reference.position),
        rotation: Quat::normalize(under.rotation * reference.rotation.conjugate() * own.rotation),
        scale: under.scale * Vec3A::select(ratio.is_finite_mask(), ratio, Vec3A::ONE),
    }
}
