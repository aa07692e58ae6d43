//! The entities that stand for the player, and their poses.

use b3d_render::{Camera, Eye, Panel, TrackedPose, Tracking};
use glam::{Mat3, Quat, Vec3};

use crate::error::Outcome;
use crate::handle::Entity;
use crate::scene::{CameraSettings, EntityKind, NodeId, Scene, Transform};

/// A hand comes nearer to the face than a camera's usual range (m).
const HEAD_NEAR: f32 = 0.03;
/// From the resting head, the panel spans 50°.
const PANEL: Transform =
    Transform { position: Vec3::new(0.0, 0.0, 1.5), rotation: Quat::IDENTITY, scale: Vec3::splat(0.7) };

/// One of the entities. A parent comes before its children.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Part {
    Rig,
    /// Where the head rests.
    Rest,
    Panel,
    Head,
    LeftHand,
    RightHand,
    LeftAim,
    RightAim,
}

impl Part {
    pub const TRACKED: [Self; 6] =
        [Self::Rest, Self::Head, Self::LeftHand, Self::RightHand, Self::LeftAim, Self::RightAim];

    pub fn pose(
        self,
        Tracking { head, rest, controllers: [left, right], .. }: &Tracking,
    ) -> Option<TrackedPose> {
        Some(match self {
            Self::Rig | Self::Panel => return None,
            Self::Rest => *rest,
            Self::Head => *head,
            Self::LeftHand => left.grip,
            Self::RightHand => right.grip,
            Self::LeftAim => left.aim,
            Self::RightAim => right.aim,
        })
    }
}

/// By [`Part`]. One that the program frees is made again.
#[derive(Default)]
pub(crate) struct Rig([Entity; 8]);

impl Rig {
    pub fn entity(&self, part: Part) -> Entity {
        self.0[part as usize]
    }

    pub fn node(&mut self, scene: &mut Scene, part: Part, tracking: &Tracking) -> Outcome<NodeId> {
        if let Some(node) = scene.graph.node_of(self.entity(part)) {
            return Ok(node);
        }
        let parent = match part {
            Part::Rig => None,
            Part::Panel => Some(self.node(scene, Part::Rest, tracking)?),
            _ => Some(self.node(scene, Part::Rig, tracking)?),
        };
        let mut camera = CameraSettings::default();
        camera.camera.near = HEAD_NEAR;
        let kind = if part == Part::Head { EntityKind::Camera(Box::new(camera)) } else { EntityKind::Pivot };
        let local = match part.pose(tracking) {
            Some(pose) => Transform { position: pose.position, rotation: pose.orientation, scale: Vec3::ONE },
            None if part == Part::Panel => PANEL,
            None => Transform::IDENTITY,
        };
        let node = scene.add(kind, local)?;
        scene.attach(node, parent)?;
        self.0[part as usize] = scene[node].handle;
        Ok(node)
    }

    pub fn pose(&mut self, scene: &mut Scene, parts: &[Part], tracking: &Tracking) -> Outcome {
        for (part, pose) in parts.iter().filter_map(|&part| Some((part, part.pose(tracking)?))) {
            let node = self.node(scene, part, tracking)?;
            scene.set_position(node, pose.position)?;
            scene.set_rotation(node, pose.orientation);
        }
        Ok(())
    }

    /// The oldest camera of the game's own that draws on the screen.
    fn own_camera(&self, scene: &mut Scene) -> Option<NodeId> {
        let is_own = |&node: &NodeId| {
            scene[node].handle != self.entity(Part::Head)
                && matches!(&scene[node].kind, EntityKind::Camera(settings) if settings.target.is_none())
        };
        Vec::from_iter(scene.graph.cameras().filter(is_own)).into_iter().find(|&node| scene.is_visible(node))
    }

    /// With no headset the head is a plain camera, unless the game has one of its own.
    pub fn yield_window(&self, scene: &mut Scene, has_headset: bool) {
        if let Some(head) = scene.graph.node_of(self.entity(Part::Head)) {
            let yields = !has_headset && self.own_camera(scene).is_some();
            if let EntityKind::Camera(head) = &mut scene[head].kind {
                head.is_disabled = yields;
            }
        }
    }

    /// Seats the player at the game's own camera, if it has one that the rig does not carry. The horizon stays level.
    pub fn follow_camera(&mut self, scene: &mut Scene, tracking: &Tracking, blend: f32) -> Outcome {
        let rig = self.node(scene, Part::Rig, tracking)?;
        let Some(camera) = self.own_camera(scene).filter(|&camera| !scene.graph.is_within(camera, rig))
        else {
            return Ok(());
        };
        let camera = scene.drawn(camera, blend);
        let forward = (camera.rotation * Vec3::X).cross(Vec3::Y).normalize_or(Vec3::Z);
        let heading = Quat::from_mat3(&Mat3::from_cols(Vec3::Y.cross(forward), Vec3::Y, forward));
        let rotation = (heading * tracking.rest.orientation.conjugate()).normalize();
        let rest = rotation * (scene.world_transform(rig).scale * tracking.rest.position);
        scene.set_world_rotation(rig, rotation);
        scene.set_world_position(rig, Vec3::from(camera.matrix.translation) - rest)
    }

    /// It comes from the rig and the tracking alone, so nothing that moves the head's entity moves the view.
    pub fn camera(&mut self, scene: &mut Scene, tracking: &Tracking, blend: f32) -> Outcome<Option<Camera>> {
        let [rig, head] = [self.node(scene, Part::Rig, tracking)?, self.node(scene, Part::Head, tracking)?];
        let source = self.own_camera(scene).unwrap_or(head);
        let EntityKind::Camera(settings) = &scene[source].kind else { return Ok(None) };
        let (mut camera, scale, rig) =
            (settings.camera, scene.world_transform(rig).scale.y.abs(), scene.drawn(rig, blend));
        camera.position = rig.matrix.transform_point3(tracking.head.position);
        camera.orientation = rig.rotation * tracking.head.orientation;
        let scaled = |mut eye: Eye| {
            eye.position *= scale;
            eye
        };
        (camera.eyes, camera.viewport, camera.orthographic_height) =
            (Some(tracking.eyes.map(scaled)), None, None);
        Ok(scene.is_visible(source).then_some(camera))
    }

    /// In the rig's space. There is none while it is hidden, or the rig has no size.
    pub fn panel(&mut self, scene: &mut Scene, tracking: &Tracking, blend: f32) -> Outcome<Option<Panel>> {
        let [rig, panel] = [self.node(scene, Part::Rig, tracking)?, self.node(scene, Part::Panel, tracking)?]
            .map(|node| scene.drawn(node, blend));
        let to_rig = rig.matrix.matrix3.inverse();
        let position = Vec3::from(to_rig * (panel.matrix.translation - rig.matrix.translation));
        let width = 2.0 * (to_rig * panel.matrix.x_axis).length();
        let is_shown = panel.visible && (position + width).is_finite();
        Ok(is_shown.then(|| Panel::new(position, rig.rotation.conjugate() * panel.rotation, width)))
    }
}
