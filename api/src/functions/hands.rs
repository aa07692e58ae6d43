//! Hands: grabbing, throwing and climbing. They need no headset.
//!
//! A hand is a dynamic body that is given a [target](crate::b3d_set_physics_body_target) in each frame. Its force limit is its strength.
//!
//! ```
//! use b3d_api::*;
//!
//! b3d_init_physics();
//! let hand = b3d_create_physics_body(b3d_create_pivot(), BODY_BOX, 0.4, 0.1, 0.1, 0.1);
//! let ball = b3d_create_physics_body(b3d_create_pivot(), BODY_SPHERE, 0.15, 0.07, 0.0, 0.0);
//! b3d_grab(hand, ball);
//! for frame in 0..20 {
//!     b3d_set_physics_body_target(hand, [0.0, 0.0, 0.05 * frame as f32], Quat::IDENTITY, 90.0, 10.0);
//!     b3d_render_world();
//!     b3d_flip();
//! }
//! b3d_let_go(hand);
//! assert!((b3d_get_physics_body_velocity(ball).z - 3.0).abs() < 0.03);
//! ```

use b3d_physics::JointFrame;
use glam::{Quat, Vec3};

use crate::check;
use crate::engine::call;
use crate::handle::{Body, Joint};

/// Has a hand hold a thing just as the two are now, in place of what it held. The thing may be [`Body::WORLD`].
///
/// It returns the weld, which may be given [break limits](crate::b3d_set_joint_break_limits). Several hands on one thing spend no
/// strength on each other.
#[doc(alias = "b3dGrab")]
#[track_caller]
pub fn b3d_grab(hand: Body, thing: Body) -> Joint {
    call("b3d_grab", |engine| {
        engine.physics();
        engine.simulation.grab(&mut engine.scene, hand, thing, None)
    })
}

/// Like [`b3d_grab`], and draws the two together over 0.3 s, until the hand has this pose in the thing's own space.
///
/// The position is in metres from the thing's origin, which its entity's scale does not multiply.
#[doc(alias = "b3dGrabAt")]
#[track_caller]
pub fn b3d_grab_at(
    hand: Body,
    thing: Body,
    position: impl Into<Vec3>,
    orientation: impl Into<Quat>,
) -> Joint {
    let (position, orientation) = (position.into(), orientation.into());
    call("b3d_grab_at", |engine| {
        let grip = JointFrame::new(
            check::point("position", position)?,
            check::orientation("orientation", orientation)?,
        );
        engine.physics();
        engine.simulation.grab(&mut engine.scene, hand, thing, Some(grip))
    })
}

/// Frees what a hand has grabbed, if anything, with the velocity that it has.
///
/// What is thrown passes through the hand for a quarter of a second, and what overlaps the hand does until they have parted.
#[doc(alias = "b3dLetGo")]
#[track_caller]
pub fn b3d_let_go(hand: Body) {
    call("b3d_let_go", |engine| engine.simulation.let_go(hand))
}

/// What a hand has grabbed. It is null, with no error, if that is nothing or the grip has broken.
#[doc(alias = "b3dGetGrabbed")]
#[track_caller]
pub fn b3d_get_grabbed(hand: Body) -> Body {
    call("b3d_get_grabbed", |engine| engine.simulation.grabbed(&engine.scene, hand))
}

/// Lets a hand climb. While it holds the world, or a static or kinematic body, it pulls this dynamic body in place of itself.
///
/// The torso then hangs from its hands: their force takes the place of that of its own target, whose rotation it keeps. If that target
/// has no force, or there is none, the hand's target must move with the torso.
#[doc(alias = "b3dSetHandTorso")]
#[track_caller]
pub fn b3d_set_hand_torso(hand: Body, torso: Body) {
    call("b3d_set_hand_torso", |engine| engine.simulation.bodies_mut().set_torso(hand, Some(torso)))
}

/// Stops a hand from climbing.
#[doc(alias = "b3dClearHandTorso")]
#[track_caller]
pub fn b3d_clear_hand_torso(hand: Body) {
    call("b3d_clear_hand_torso", |engine| engine.simulation.bodies_mut().set_torso(hand, None))
}

/// The torso that a hand pulls. It is null, with no error, if there is none.
#[doc(alias = "b3dGetHandTorso")]
#[track_caller]
pub fn b3d_get_hand_torso(hand: Body) -> Body {
    call("b3d_get_hand_torso", |engine| engine.simulation.bodies().torso(hand))
}

/// Whether a torso hung from any of its hands when the world was last advanced.
#[doc(alias = "b3dIsClimbing")]
#[track_caller]
pub fn b3d_is_climbing(body: Body) -> bool {
    call("b3d_is_climbing", |engine| engine.simulation.bodies().is_climbing(body))
}
