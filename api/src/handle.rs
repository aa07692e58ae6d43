//! The handles by which a program refers to the engine's objects.

use std::sync::atomic::{AtomicI32, Ordering};

use crate::error::{self, Error, Fault, Outcome, Site};

macro_rules! handle {
    ($(#[$doc:meta])* $name:ident, $noun:literal) => {
        $(#[$doc])*
        ///
        /// Values count up from 1 across the process and are never reused, so a stale handle, or
        /// another thread's, cannot reach the wrong object.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub i32);

        impl $name {
            /// What a function returns when it fails. Passing it is an error.
            pub const NULL: Self = Self(0);

            /// Whether this is [`NULL`](Self::NULL).
            pub const fn is_null(self) -> bool {
                self.0 == 0
            }

            /// The handle or, if it is null, the latest error, which stays there for
            /// [`b3d_last_error`](crate::b3d_last_error).
            #[track_caller]
            pub fn checked(self) -> Result<Self, Error> {
                if !self.is_null() {
                    return Ok(self);
                }
                let site = Site::here(concat!(stringify!($name), "::checked"));
                Err(error::latest().unwrap_or_else(|| site.error(Fault::new("the handle is null"))))
            }

            fn issued() -> &'static AtomicI32 {
                static ISSUED: AtomicI32 = AtomicI32::new(0);
                &ISSUED
            }

            pub(crate) fn next() -> Outcome<Self> {
                issue(Self::issued(), $noun).map(Self)
            }

            /// The fault of passing this handle when it refers to nothing.
            #[cold]
            pub(crate) fn unknown(self, argument: &'static str) -> Fault {
                unknown(argument, $noun, self.0)
            }
        }
    };
}

handle! {
    /// Something with a place in the world: a pivot, a mesh, a billboard, a camera, a light or a reflection probe.
    Entity, "entity"
}
handle! {
    /// A rigid body, which belongs to one entity.
    Body, "body"
}
handle! {
    /// A character controller: an upright shape that walks, and moves its entity.
    Character, "character"
}
handle! {
    /// A constraint between two bodies, or between a body and the world. It is freed with either body.
    Joint, "joint"
}
handle! {
    /// A body on wheels. It is freed with that body.
    Vehicle, "vehicle"
}

handle! {
    /// An image for meshes, billboards and the overlay.
    Texture, "texture"
}
handle! {
    /// A program's own WGSL code for surfaces or for the whole picture, with its parameters and textures.
    Shader, "shader"
}
handle! {
    /// A typeface for the overlay's text.
    Font, "font"
}
#[cfg(feature = "sound")]
handle! {
    /// A sound effect or a piece of music, which can be played any number of times at once.
    Sound, "sound"
}
#[cfg(feature = "sound")]
handle! {
    /// One playing of a sound. Once that has ended, calls on it do nothing, and are no error.
    Channel, "channel"
}
handle! {
    /// A saved state of the physics, which can be [restored](crate::b3d_restore_physics).
    Snapshot, "snapshot"
}

/// An entity's representation in the physics world. An entity has at most one.
///
/// Their order is the same in every run: bodies, then characters, then wheels, each oldest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Actor {
    Body(Body),
    Character(Character),
    /// By its number. It has no body of its own, and takes its pose from its chassis.
    Wheel(Vehicle, u8),
}

const WORLD: i32 = -1;

impl Entity {
    /// The world itself, as a parent or as a space.
    pub const WORLD: Self = Self(WORLD);

    /// Every entity that is made from now on has a greater handle than this.
    pub(crate) fn latest() -> Self {
        Self(Self::issued().load(Ordering::Relaxed))
    }
}

impl Body {
    /// The world itself, which never moves. It is the body of [`Entity::WORLD`], and may be a joint's first.
    pub const WORLD: Self = Self(WORLD);
}

impl Font {
    /// DejaVu Sans, in which text starts.
    pub const BUILT_IN: Self = Self(-1);
}

#[cfg(feature = "sound")]
impl Channel {
    pub(crate) fn was_issued(self) -> bool {
        (1..=Self::issued().load(Ordering::Relaxed)).contains(&self.0)
    }
}

fn issue(issued: &AtomicI32, noun: &str) -> Outcome<i32> {
    match issued.try_update(Ordering::Relaxed, Ordering::Relaxed, |count| count.checked_add(1)) {
        Ok(count) => Ok(count + 1),
        Err(count) => Err(Fault::new(format!("this process has used all of its {count} {noun} handles"))),
    }
}

fn unknown(argument: &'static str, noun: &str, value: i32) -> Fault {
    let reason = match value {
        0 => format!("the {noun} is null: the call that should have made it failed"),
        WORLD if matches!(noun, "entity" | "body") => format!("WORLD cannot stand for the {noun} here"),
        _ => format!("{noun} {value} does not exist: it was freed, never made, or made on another thread"),
    };
    Fault::argument(argument, reason)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn handles_run_out_and_do_not_wrap() {
        let issued = AtomicI32::new(i32::MAX - 1);
        assert_eq!(issue(&issued, "entity"), Ok(i32::MAX));
        assert!(issue(&issued, "entity").is_err());
        assert!(issue(&issued, "entity").is_err());
    }
}
