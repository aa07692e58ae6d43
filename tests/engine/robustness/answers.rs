//! The checks on a function's return value.

use std::fmt::Debug;

use b3d_api::*;

use super::arguments::Handles;

pub trait Answer: Debug {
    /// Whether it is what a refused call returns: zero, false or nothing.
    fn is_blank(&self) -> bool;

    /// Records the handles in it.
    fn note(&self, _: &mut Handles) {}
}

macro_rules! plain {
    ($($type:ty),*) => {$(
        impl Answer for $type {
            fn is_blank(&self) -> bool {
                *self == <$type>::default()
            }
        }
    )*};
}

plain!((), bool, u32, u64, f32, String, Vec3, Quat, [u8; 4], PhysicsStats, RenderStats, Wheel);
plain!((f32, f32), (i32, i32), (u32, u32), (Vec3, Vec3), (Body, Body), (i32, f32, f32));
plain!(
    (f32, f32, f32),
    (f32, f32, f32, f32),
    (Vec3, f32, f32),
    (Joint, Joint),
    (Vec3, Quat, Vec3, Quat),
    (bool, bool),
    (i32, i32, i32),
    (Entity, i32),
    (Vec3, f32),
    (Texture, f32)
);

macro_rules! handles {
    ($($type:ty => $list:ident),*) => {$(
        impl Answer for $type {
            fn is_blank(&self) -> bool {
                self.is_null()
            }

            fn note(&self, handles: &mut Handles) {
                if self.0 > 0 && let Err(place) = handles.$list.binary_search(self) {
                    handles.$list.insert(place, *self);
                }
            }
        }
    )*};
}

handles!(Entity => entities, Body => bodies, Joint => joints, Character => characters, Shader => shaders, Vehicle => vehicles);
handles!(Texture => textures, Snapshot => snapshots, Font => fonts, Sound => sounds, Channel => channels);

/// An index is -1 on failure.
impl Answer for i32 {
    fn is_blank(&self) -> bool {
        matches!(self, -1 | 0)
    }
}

impl<T: Debug> Answer for Option<T> {
    fn is_blank(&self) -> bool {
        self.is_none()
    }
}

impl<T: Debug> Answer for Vec<T> {
    fn is_blank(&self) -> bool {
        self.is_empty()
    }
}

impl Answer for Result<(), Error> {
    fn is_blank(&self) -> bool {
        self.is_err()
    }
}
