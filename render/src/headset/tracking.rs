//! What a headset reports, in the renderer's left-handed space. The origin is on the player's floor.

use glam::{Quat, Vec2, Vec3};
use openxr as xr;

use crate::Eye;
use crate::error::Result;

/// Where the eyes are taken to be until the runtime tells, and where it knows no floor (m).
pub(super) const EYE_HEIGHT: f32 = 1.6;
/// Half the mean distance between the pupils (m).
const EYE_OFFSET: f32 = 0.0315;

/// A headset and its controllers, as predicted for the time at which the frame will be seen.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tracking {
    /// The point between the eyes, which looks along its +Z.
    pub head: TrackedPose,
    /// Left and right, in the head's space, as of the last [`track_head`](crate::Renderer::track_head).
    pub eyes: [Eye; 2],
    /// Where the head was when the player last recentred the view. It is level.
    pub rest: TrackedPose,
    /// Left and right.
    pub controllers: [Controller; 2],
    /// The time from one of the headset's frames to the next, in seconds.
    pub period: f32,
    /// The time since the last frame's prediction, in seconds. It is longer than the period if frames were missed.
    pub elapsed: f32,
}

impl Default for Tracking {
    fn default() -> Self {
        let head = TrackedPose { position: Vec3::Y * EYE_HEIGHT, ..TrackedPose::default() };
        let eyes = [-EYE_OFFSET, EYE_OFFSET].map(|x| Eye::new(Vec3::X * x, Vec2::NEG_ONE, Vec2::ONE));
        let controllers = [-0.2, 0.2].map(|x| {
            let pose = TrackedPose { position: head.position + Vec3::new(x, -0.5, 0.3), ..head };
            Controller { grip: pose, aim: pose, ..Controller::default() }
        });
        Self { head, eyes, rest: head, controllers, period: 1.0 / 60.0, elapsed: 1.0 / 60.0 }
    }
}

/// The pose of something that is tracked. While that fails it stays as it was.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TrackedPose {
    /// In metres.
    pub position: Vec3,
    /// A unit quaternion.
    pub orientation: Quat,
    /// In metres and in radians a second, if the runtime gives them.
    pub velocities: Option<(Vec3, Vec3)>,
    /// Whether both the position and the orientation are measured.
    pub is_tracked: bool,
}

/// A controller, in one layout for all makes. It reads as untouched while the game does not have the focus.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Controller {
    /// In the middle of the fist, with +Z along a handle that it holds, from the little finger to the thumb.
    pub grip: TrackedPose,
    /// It points along its +Z.
    pub aim: TrackedPose,
    /// The stick or the trackpad, from -1 to 1, with +Y forward.
    pub stick: Vec2,
    /// The first finger's trigger, from 0 to 1.
    pub trigger: f32,
    /// The other fingers' grip, from 0 to 1.
    pub squeeze: f32,
    /// A, or X on the left.
    pub primary: bool,
    /// B, or Y on the left.
    pub secondary: bool,
    /// Whether the stick or the trackpad is pressed in.
    pub stick_click: bool,
    /// The menu button.
    pub menu: bool,
}

/// What the runtime does with the game's frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HeadsetState {
    /// The game has the controllers.
    Focused,
    /// The runtime's own menu is open, or nobody wears the headset.
    Unfocused,
    /// The player has quit from the runtime's menu. The renderer has no headset any more.
    Exited,
}

/// Where the headset shows the overlay, in the space of [`Tracking`]. It is seen from its -Z, in front of everything.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Panel {
    /// Of its middle, in metres.
    pub position: Vec3,
    /// It need not be normalised, but must not be zero.
    pub orientation: Quat,
    /// In metres. Its height follows the frame's proportions.
    pub width: f32,
}

impl Panel {
    /// A panel with this pose and width.
    pub const fn new(position: Vec3, orientation: Quat, width: f32) -> Self {
        Self { position, orientation, width }
    }
}

impl TrackedPose {
    /// Takes those parts of a space's pose that are valid.
    pub(super) fn update(&mut self, space: &xr::Space, base: &xr::Space, time: xr::Time) -> Result<()> {
        use xr::{SpaceLocationFlags as Location, SpaceVelocityFlags as Velocity};
        let (location, velocity) = space.relate(base, time)?;
        let ((position, orientation), flags) = (from_openxr(location.pose), location.location_flags);
        if flags.contains(Location::POSITION_VALID) && position.is_finite() {
            self.position = position;
        }
        if flags.contains(Location::ORIENTATION_VALID) && orientation.is_finite() {
            self.orientation = orientation;
        }
        self.is_tracked = flags.contains(Location::POSITION_TRACKED | Location::ORIENTATION_TRACKED);
        // An axis of rotation changes its sign in a mirror.
        let (linear, angular) = (mirrored(velocity.linear_velocity), -mirrored(velocity.angular_velocity));
        let is_valid = velocity.velocity_flags.contains(Velocity::LINEAR_VALID | Velocity::ANGULAR_VALID);
        self.velocities = (is_valid && (linear + angular).is_finite()).then_some((linear, angular));
        Ok(())
    }
}

/// OpenXR looks along -Z.
fn mirrored(xr::Vector3f { x, y, z }: xr::Vector3f) -> Vec3 {
    Vec3::new(x, y, -z)
}

fn from_openxr(pose: xr::Posef) -> (Vec3, Quat) {
    let xr::Quaternionf { x, y, z, w } = pose.orientation;
    (mirrored(pose.position), Quat::from_xyzw(-x, -y, z, w).normalize())
}

pub(super) fn to_openxr(Vec3 { x, y, z }: Vec3, orientation: Quat) -> xr::Posef {
    let turn = orientation.normalize();
    xr::Posef {
        position: xr::Vector3f { x, y, z: -z },
        orientation: xr::Quaternionf { x: -turn.x, y: -turn.y, z: turn.z, w: turn.w },
    }
}

pub(super) fn eye_of(&xr::View { pose, fov }: &xr::View) -> Eye {
    let (position, orientation) = from_openxr(pose);
    let [min_tangents, max_tangents] = [[fov.angle_left, fov.angle_down], [fov.angle_right, fov.angle_up]]
        .map(|angles| Vec2::from(angles.map(f32::tan)));
    Eye { position, orientation, min_tangents, max_tangents }
}

pub(super) fn fov_of(eye: &Eye) -> xr::Fovf {
    let [[angle_left, angle_down], [angle_right, angle_up]] =
        [eye.min_tangents, eye.max_tangents].map(|corner| corner.to_array().map(f32::atan));
    xr::Fovf { angle_left, angle_right, angle_up, angle_down }
}
