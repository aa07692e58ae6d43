//! The bridge from a headset to the scene, the input and the clock.

mod rig;
mod timing;

use b3d_render::{Controller, HeadsetState, Mirror, Tracking};
use glam::Vec3;

pub(crate) use self::rig::Part;
use self::rig::Rig;
use self::timing::FrameTiming;
use crate::error::{Fault, Outcome, Site};
use crate::graphics::{Graphics, Settings};
use crate::handle::Entity;
use crate::input::pad_layout::*;
use crate::input::{InputState, Pad};
use crate::motion::VelocityEstimate;
use crate::scene::{NodeId, Scene};

/// Without a headset it has the poses of a player who stands still.
#[derive(Default)]
pub(crate) struct Vr {
    pub mirror: Mirror,
    pub is_focused: bool,
    /// Whether the last frame began with a headset.
    is_active: bool,
    pub tracking: Tracking,
    rig: Rig,
    timing: FrameTiming,
    /// By [`Part`]. The rig's is in the world, and the others are for a runtime that gives no velocities.
    estimates: [VelocityEstimate; 8],
}

impl Vr {
    pub fn node(&mut self, scene: &mut Scene, part: Part) -> Outcome<NodeId> {
        self.rig.node(scene, part, &self.tracking)
    }

    #[cfg(feature = "sound")]
    pub fn listener(&self) -> Option<Entity> {
        self.is_active.then(|| self.rig.entity(Part::Head))
    }

    /// The head, a hand or an aim.
    pub fn tracked_part(&self, scene: &Scene, entity: Entity) -> Outcome<Part> {
        scene.find("entity", entity)?;
        let part = Part::TRACKED.into_iter().find(|&part| self.rig.entity(part) == entity);
        part.ok_or_else(|| {
            Fault::argument("entity", format!("entity {} is not the head, a hand or an aim", entity.0))
        })
    }

    /// Linear and angular, in the world. They include the rig's, as of the last frame.
    pub fn velocities(&mut self, scene: &mut Scene, part: Part) -> Outcome<(Vec3, Vec3)> {
        let (rig, pose) = (self.node(scene, Part::Rig)?, part.pose(&self.tracking).unwrap_or_default());
        let (rig, [carried, own]) =
            (scene.world_transform(rig), [Part::Rig, part].map(|part| self.estimates[part as usize]));
        let (linear, angular) = pose.velocities.unwrap_or((own.linear, own.angular));
        let [arm, linear] = [pose.position, linear].map(|vector| rig.matrix.transform_vector3(vector));
        Ok((carried.linear + carried.angular.cross(arm) + linear, carried.angular + rig.rotation * angular))
    }

    /// Waits for the headset. `None` if there is none, or it has just gone.
    pub fn begin_frame(
        &mut self,
        graphics: &mut Graphics,
        scene: &mut Scene,
        input: &mut InputState,
        settings: &Settings,
        site: Site,
    ) -> Option<FrameTiming> {
        let state = graphics.has_headset().then(|| graphics.renderer.wait_for_headset()).transpose();
        self.is_focused = state == Ok(Some(HeadsetState::Focused));
        if state == Ok(Some(HeadsetState::Exited)) {
            input.close_requested = true;
            graphics.is_over |= settings.auto_close;
        }
        graphics.report(state.map(drop), site);

        let tracking = graphics.renderer.tracking().copied();
        if !std::mem::replace(&mut self.is_active, tracking.is_some()) && !self.is_active {
            return None;
        }
        self.tracking = tracking.unwrap_or_default();
        let last_seconds = self.timing.seconds;
        self.timing = self.timing.next(self.tracking.period, self.tracking.elapsed);
        input
            .controllers
            .iter_mut()
            .zip(&self.tracking.controllers)
            .for_each(|(pad, controller)| read(pad, controller));
        _ = self.pose_entities(scene, last_seconds).map_err(|fault| site.report(fault));
        self.is_active.then_some(self.timing)
    }

    /// The game has moved the rig by the length of the last frame, and the poses are ahead by that of this one.
    fn pose_entities(&mut self, scene: &mut Scene, last_seconds: f32) -> Outcome {
        self.rig.pose(scene, &Part::TRACKED, &self.tracking)?;
        let rig = self.node(scene, Part::Rig)?;
        let rig = scene.world_transform(rig);
        self.estimates[Part::Rig as usize].update(rig.position(), rig.rotation, last_seconds);
        for (part, pose) in
            Part::TRACKED.into_iter().filter_map(|part| Some((part, part.pose(&self.tracking)?)))
        {
            self.estimates[part as usize].update(pose.position, pose.orientation, self.timing.seconds);
        }
        Ok(())
    }

    /// Predicts the head once more for the frame's first draw, and has the screen drawn from it.
    pub fn prepare_draw(&mut self, graphics: &mut Graphics, scene: &mut Scene, blend: f32, site: Site) {
        if graphics.has_headset() && !graphics.has_drawn {
            let tracked = graphics.renderer.track_head();
            graphics.report(tracked, site);
        }
        self.rig.yield_window(scene, graphics.has_headset());
        graphics.screen_cameras = graphics.renderer.tracking().map(|tracking| {
            self.tracking = *tracking;
            let camera = self
                .rig
                .pose(scene, &[Part::Head], tracking)
                .and_then(|()| self.rig.follow_camera(scene, tracking, blend))
                .and_then(|()| self.rig.camera(scene, tracking, blend));
            Vec::from_iter(camera.map_err(|fault| site.report(fault)).ok().flatten())
        });
    }

    /// For the frame that is about to be shown.
    pub fn place_panel(&mut self, graphics: &mut Graphics, scene: &mut Scene, blend: f32, site: Site) {
        if graphics.has_headset() {
            let panel = self.rig.panel(scene, &self.tracking, blend).map_err(|fault| site.report(fault));
            graphics.renderer.set_mirror(self.mirror);
            let placed = graphics.renderer.set_panel(panel.ok().flatten());
            graphics.report(placed, site);
        }
    }
}

fn read(
    pad: &mut Pad,
    &Controller { stick, trigger, squeeze, primary, secondary, stick_click, menu, .. }: &Controller,
) {
    let axes = [
        (PAD_AXIS_LEFT_X, stick.x),
        (PAD_AXIS_LEFT_Y, stick.y),
        (PAD_AXIS_LEFT_TRIGGER, trigger),
        (PAD_AXIS_RIGHT_TRIGGER, squeeze),
    ];
    axes.into_iter().for_each(|(axis, value)| pad.set_axis(axis, value));
    let buttons = [(PAD_A, primary), (PAD_B, secondary), (PAD_LEFT_STICK, stick_click), (PAD_START, menu)];
    buttons.into_iter().for_each(|(button, down)| pad.set_button(button, down));
}
