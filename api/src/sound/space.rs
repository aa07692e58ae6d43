//! Where sounds come from and where they are heard: distance, direction and Doppler shift.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};

use super::voices::{Placement, Voices};
use crate::handle::{Channel, Entity};
use crate::scene::Scene;

/// In air (m/s).
const SPEED_OF_SOUND: f32 = 343.0;
/// Speeds along the line of hearing are held below this fraction of that, at which the shift would be infinite.
const MAX_MACH: f32 = 0.6;
/// The far ear still hears a little of a sound at the side.
const MAX_PAN: f32 = 0.95;
/// Within this a sound moves to the middle, so that one at the listener does not jump from ear to ear (m).
const HEAD_RADIUS: f32 = 0.25;

/// A point that is followed from frame to frame.
#[derive(Clone, Copy)]
struct Motion {
    position: Vec3,
    /// Those of the last three frames, newest first.
    velocities: [Vec3; 3],
    /// How many more frames it must be followed for before they tell its velocity.
    unknown: u8,
}

impl Motion {
    fn at(position: Vec3) -> Self {
        Self { position, velocities: [Vec3::ZERO; 3], unknown: 3 }
    }

    fn move_to(&mut self, position: Vec3, seconds: f32) {
        self.velocities.rotate_right(1);
        self.velocities[0] = (position - self.position) / seconds.max(1e-6);
        (self.position, self.unknown) = (position, self.unknown.saturating_sub(1));
    }

    /// The median, so that a teleport or a cut of the camera gives no shift.
    fn velocity(&self) -> Vec3 {
        let [a, b, c] = self.velocities;
        a.min(b).max(a.max(b).min(c))
    }
}

struct Emitter {
    /// `None` for a fixed point, and once the entity has been freed.
    entity: Option<Entity>,
    motion: Motion,
}

pub(crate) struct Space {
    /// `None`, or one that has been freed, stands for the oldest camera.
    pub listener: Option<Entity>,
    /// The player's, in a headset. It comes before the cameras.
    pub head: Option<Entity>,
    pub doppler_factor: f32,
    emitters: BTreeMap<Channel, Emitter>,
    /// It is followed only while there are emitters.
    ear: Option<Motion>,
}

impl Default for Space {
    fn default() -> Self {
        Self { listener: None, head: None, doppler_factor: 1.0, emitters: BTreeMap::new(), ear: None }
    }
}

impl Space {
    /// `None` if there is no camera either.
    pub fn listening_entity(&self, scene: &Scene) -> Option<Entity> {
        let chosen =
            self.listener.into_iter().chain(self.head).find(|&entity| scene.graph.node_of(entity).is_some());
        chosen.or_else(|| scene.graph.cameras().next().map(|node| scene[node].handle))
    }

    /// Returns how it is heard until the flip. `range` is the distance within which it is at its full volume.
    pub(super) fn add(
        &mut self,
        channel: Channel,
        (entity, position): (Option<Entity>, Vec3),
        range: f32,
        scene: &mut Scene,
        blend: f32,
    ) -> Placement {
        let motion = Motion { unknown: if entity.is_some() { 3 } else { 0 }, ..Motion::at(position) };
        self.emitters.insert(channel, Emitter { entity, motion });
        let (ear, rotation) = self.listener_pose(scene, blend);
        placement(&motion, (&Motion::at(ear), rotation), range, 0.0)
    }

    /// At the end of a frame of some `seconds`.
    pub(super) fn update(&mut self, voices: &mut Voices, scene: &mut Scene, blend: f32, seconds: f32) {
        if self.emitters.is_empty() {
            self.ear = None;
            return;
        }
        let (position, rotation) = self.listener_pose(scene, blend);
        let ear = self.ear.get_or_insert(Motion::at(position));
        ear.move_to(position, seconds);
        self.emitters.retain(|channel, emitter| {
            let Some(voice) = voices.all.get_mut(channel) else { return false };
            let pose = emitter.entity.and_then(|entity| pose_of(entity, scene, blend));
            // Nothing could stop it later.
            if pose.is_none() && emitter.entity.take().is_some() && voice.settings.looping {
                voices.all.remove(channel);
                return false;
            }
            emitter.motion.move_to(pose.map_or(emitter.motion.position, |pose| pose.0), seconds);
            voice.placement =
                Some(placement(&emitter.motion, (ear, rotation), voice.settings.range, self.doppler_factor));
            true
        });
    }

    /// Stops all that was emitted.
    pub(super) fn clear(&mut self, voices: &mut Voices) {
        std::mem::take(&mut self.emitters).keys().for_each(|channel| _ = voices.all.remove(channel));
    }

    fn listener_pose(&self, scene: &mut Scene, blend: f32) -> (Vec3, Quat) {
        self.listening_entity(scene).and_then(|entity| pose_of(entity, scene, blend)).unwrap_or_default()
    }
}

/// Where an entity is drawn, unless it has been freed.
pub(super) fn pose_of(entity: Entity, scene: &mut Scene, blend: f32) -> Option<(Vec3, Quat)> {
    let drawn = scene.drawn(scene.graph.node_of(entity)?, blend);
    // Nested scales can take an entity further than a distance can be squared.
    Some((Vec3::from(drawn.matrix.translation).clamp(Vec3::splat(-1e12), Vec3::splat(1e12)), drawn.rotation))
}

fn placement(
    source: &Motion,
    (ear, rotation): (&Motion, Quat),
    range: f32,
    doppler_factor: f32,
) -> Placement {
    let offset = source.position - ear.position;
    let (direction, distance) = (offset.normalize_or_zero(), offset.length());
    let mach = |motion: &Motion| {
        (doppler_factor * motion.velocity().dot(direction) / SPEED_OF_SOUND).clamp(-MAX_MACH, MAX_MACH)
    };
    Placement {
        gain: range / distance.max(range),
        pan: MAX_PAN * offset.dot(rotation * Vec3::X) / distance.max(HEAD_RADIUS),
        // One velocity alone would shift a sound that travels with the listener.
        rate: if ear.unknown + source.unknown > 0 { 1.0 } else { (1.0 + mach(ear)) / (1.0 + mach(source)) },
    }
}
