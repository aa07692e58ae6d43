//! The rig, the head, the hands and the panel. One that has been freed is made again, with a new handle.

use glam::{Vec2, Vec3};

use super::controllers::side;
use crate::engine::{Engine, call};
use crate::error::Outcome;
use crate::handle::Entity;
use crate::vr::Part;

const HANDS: [Part; 2] = [Part::LeftHand, Part::RightHand];
const AIMS: [Part; 2] = [Part::LeftAim, Part::RightAim];

fn entity_of(Engine { vr, scene, .. }: &mut Engine, part: Part) -> Outcome<Entity> {
    vr.node(scene, part).map(|node| scene[node].handle)
}

fn velocities(Engine { vr, scene, .. }: &mut Engine, entity: Entity) -> Outcome<(Vec3, Vec3)> {
    vr.velocities(scene, vr.tracked_part(scene, entity)?)
}

/// The floor of the player's room, which is the parent of the head and the hands. Move it, turn it, scale it evenly or give it a parent.
///
/// While the game has a camera of its own that is not below the rig, each draw puts the rig so that the player sits at the oldest such camera
/// and faces its way. The headset then has that camera's settings.
#[doc(alias = "b3dVrRig")]
#[track_caller]
pub fn b3d_vr_rig() -> Entity {
    call("b3d_vr_rig", |engine| entity_of(engine, Part::Rig))
}

/// The player's head. It is a camera, whose range, fog, layers, background and exposure the headset has, and it is the listener.
///
/// The engine poses it at each flip, and again just before the frame is drawn. Nothing else moves the view.
#[doc(alias = "b3dVrHead")]
#[track_caller]
pub fn b3d_vr_head() -> Entity {
    call("b3d_vr_head", |engine| entity_of(engine, Part::Head))
}

/// The middle of the fist that holds [`VR_LEFT`](crate::VR_LEFT) or [`VR_RIGHT`](crate::VR_RIGHT), which the engine poses at each flip. A sword in it points along +Z.
#[doc(alias = "b3dVrHand")]
#[track_caller]
pub fn b3d_vr_hand(hand: i32) -> Entity {
    call("b3d_vr_hand", |engine| entity_of(engine, HANDS[side(hand)?]))
}

/// Like [`b3d_vr_hand`], for the ray that a controller points with. That is along +Z.
#[doc(alias = "b3dVrAim")]
#[track_caller]
pub fn b3d_vr_aim(hand: i32) -> Entity {
    call("b3d_vr_aim", |engine| entity_of(engine, AIMS[side(hand)?]))
}

/// Whether the pose of the head, a hand or an aim is being measured. If not, it is a guess, or the last that was known.
#[doc(alias = "b3dVrTracked")]
#[track_caller]
pub fn b3d_vr_tracked(entity: Entity) -> bool {
    call("b3d_vr_tracked", |Engine { vr, scene, .. }| {
        Ok(vr.tracked_part(scene, entity)?.pose(&vr.tracking).is_some_and(|pose| pose.is_tracked))
    })
}

/// The velocity of the head, a hand or an aim in the world, in metres for each real second. It includes the rig's, but not its jumps.
#[doc(alias = "b3dVrVelocity")]
#[track_caller]
pub fn b3d_vr_velocity(entity: Entity) -> Vec3 {
    call("b3d_vr_velocity", |engine| Ok(velocities(engine, entity)?.0))
}

/// Like [`b3d_vr_velocity`], in degrees a second about the world's axes.
#[doc(alias = "b3dVrAngularVelocity")]
#[track_caller]
pub fn b3d_vr_angular_velocity(entity: Entity) -> Vec3 {
    call("b3d_vr_angular_velocity", |engine| Ok(velocities(engine, entity)?.1.map(f32::to_degrees)))
}

/// Where the headset shows the overlay. It spans -1 to 1 along its own X, is seen from -Z, and is drawn in front of everything.
///
/// It starts 1.4 m wide and 1.5 m before the resting head. Move it, scale it, hide it, or attach it to the head or a hand.
#[doc(alias = "b3dVrPanel")]
#[track_caller]
pub fn b3d_vr_panel() -> Entity {
    call("b3d_vr_panel", |engine| entity_of(engine, Part::Panel))
}

/// The pixel of the overlay at which a hand's aim meets the front of the panel, if it does and that is shown. It fails without graphics.
#[doc(alias = "b3dVrPointer")]
#[track_caller]
pub fn b3d_vr_pointer(hand: i32) -> Option<(f32, f32)> {
    call("b3d_vr_pointer", |engine| {
        let (aim, (width, height)) = (AIMS[side(hand)?], engine.require_graphics()?.renderer.size());
        let Engine { vr, scene, .. } = engine;
        let [aim, panel] = [vr.node(scene, aim)?, vr.node(scene, Part::Panel)?];
        let (is_shown, [aim, panel]) =
            (scene.is_visible(panel), [aim, panel].map(|node| scene.world_transform(node)));
        let [from, along] = [aim.position() - panel.position(), aim.rotation * Vec3::Z]
            .map(|vector| panel.rotation.conjugate() * vector);
        let (met, size) = (from - along * (from.z / along.z), Vec2::new(width as f32, height as f32));
        let pixel = 0.5 * (size + Vec2::new(met.x, -met.y) * size.x / panel.matrix.x_axis.length());
        let is_on_panel =
            from.z <= 0.0 && along.z > 0.0 && pixel.cmpge(Vec2::ZERO).all() && pixel.cmplt(size).all();
        Ok((is_shown && is_on_panel).then_some(pixel.into()))
    })
}
