//! Starting, stopping and advancing clips.

use super::{
    Animation, Animator, AnimatorId, AnimatorState, GroundMove, Motions, PlayRequest, SampleBuffers,
};
use crate::scene::{NodeId, SceneGraph};

/// The animators that an advance applies to.
#[derive(Clone, Copy, PartialEq)]
enum AnimatorFilter {
    All,
    Physical,
    NotPhysical,
}

impl AnimatorFilter {
    fn accepts(self, animator: &Animator) -> bool {
        match self {
            Self::All => true,
            Self::Physical => animator.state.is_physical,
            Self::NotPhysical => !animator.state.is_physical,
        }
    }
}

impl Animation {
    pub fn play(&mut self, graph: &mut SceneGraph, id: AnimatorId, request: PlayRequest) {
        if self[id].player().continues(request) {
            return self.set_speed(id, request.speed);
        }
        let frozen_pose = self[id].player().needs_frozen_pose(request).then(|| {
            // The layers go on playing over it.
            let Animator { rig, state, .. } = &self[id];
            let mut pose = Vec::new();
            AnimatorState { layers: Default::default(), ..state.clone() }.sample(
                rig,
                &mut pose,
                &mut SampleBuffers::default(),
            );
            pose.into()
        });
        let Animator { rig, state, .. } = &mut self.animators[id.slot()];
        if !state.player.is_running() {
            state.overrides.clear();
        }
        state.player.play(Motions { clips: &rig.clips, blends: &state.blends }, request, frozen_pose);
        self.invalidate_pose(graph, id);
    }

    /// Holds the present pose.
    pub fn stop(&mut self, id: AnimatorId) {
        self.animators[id.slot()].state.player.stop();
    }

    pub fn set_speed(&mut self, id: AnimatorId, speed: f32) {
        if let Some(track) = self.animators[id.slot()].state.player.current_mut() {
            track.speed = speed;
        }
    }

    /// A stopped animator also drops its overrides and ends any fade, so that it shows the clip alone.
    pub fn seek(&mut self, graph: &mut SceneGraph, id: AnimatorId, seconds: f32) {
        let state = &mut self.animators[id.slot()].state;
        if let Some(track) = state.player.current_mut() {
            track.seek(seconds.into());
        }
        if !state.player.is_running() {
            state.player.finish_fade();
            state.overrides.clear();
        }
        self.invalidate_pose(graph, id);
    }

    /// Advances clips by a frame. If the program runs the steps itself, those advance the physical animators.
    pub fn advance_frame(&mut self, graph: &mut SceneGraph, seconds: f32, steps_are_manual: bool) {
        if self.has_advanced {
            self.frame += 1;
        }
        self.has_advanced = true;
        let filter = if steps_are_manual { AnimatorFilter::NotPhysical } else { AnimatorFilter::All };
        self.advance(graph, seconds, filter);
    }

    /// Advances the physical animators by a manual step.
    pub fn advance_step(&mut self, graph: &mut SceneGraph, seconds: f32) {
        self.advance(graph, seconds, AnimatorFilter::Physical);
    }

    /// The root motion of the last advance: each model's root, its move, and the seconds that it took.
    pub fn take_root_moves(&mut self) -> Vec<(NodeId, GroundMove, f32)> {
        std::mem::take(&mut self.root_moves)
    }

    pub fn end_frame(&mut self) {
        self.frame += 1;
        self.has_advanced = false;
    }

    fn advance(&mut self, graph: &mut SceneGraph, seconds: f32, filter: AnimatorFilter) {
        for id in (0..self.animators.capacity() as u32).map(AnimatorId) {
            let Some(animator) = self.animators.get(id.slot()) else { continue };
            if !filter.accepts(animator) || graph.is_tombstone(animator.root) {
                continue;
            }
            self.expire_overrides(graph, id);
            let animator = &mut self.animators[id.slot()];
            if filter == AnimatorFilter::Physical {
                // A replay runs many steps in one frame, so overrides must expire with the step.
                animator.overridden_in = None;
            }
            let Animator { rig, root, state, .. } = animator;
            if let Some(root_motion) = state.root_motion.as_ref().filter(|_| seconds > 0.0) {
                self.root_moves.push((
                    *root,
                    root_motion.travel(&state.player, state.motions(rig), &state.base, seconds),
                    seconds,
                ));
            }
            if state.advance(rig, seconds) {
                self.invalidate_pose(graph, id);
            }
        }
    }
}
