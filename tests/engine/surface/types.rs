//! The traits, fields and methods of every type, and the re-exports.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{Location, RefUnwindSafe, UnwindSafe};

use b3d_api::*;

pub const TYPES: &[&str] = &[
    "Entity",
    "Body",
    "Character",
    "Joint",
    "Texture",
    "Snapshot",
    "Font",
    "Sound",
    "Channel",
    "Shader",
    "Vehicle",
    "Wheel",
    "DisplayInfo",
    "Hit",
    "ContactEvent",
    "ContactPoint",
    "JointBreak",
    "PhysicsStats",
    "RenderStats",
    "Error",
];

/// The auto traits, which follow from a type's fields, so a new field could remove one unnoticed.
trait Plain: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static {}

impl<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static> Plain for T {}

const fn is_handle<T: Copy + Eq + Ord + Hash + Debug + Default + Plain>() {}
const fn is_record<T: Copy + PartialEq + Debug + Plain>() {}
const fn has_default<T: Default>() {}
const fn is_error<T: std::error::Error + Clone + Eq + Debug + Display + Plain>() {}

macro_rules! handles {
    ($($name:ident),*) => {$(
        const _: () = {
            is_handle::<$name>();
            let (_, value): (fn(i32) -> $name, i32) = ($name, $name::NULL.0);
            assert!(value == 0 && $name::NULL.is_null() && !$name(1).is_null());
            let _: fn($name) -> bool = $name::is_null;
            let _: fn($name) -> Result<$name, Error> = $name::checked;
        };
    )*};
}

handles!(Entity, Body, Character, Joint, Texture, Snapshot, Font, Sound, Channel, Shader, Vehicle);

const _: () =
    assert!(matches!((Entity::WORLD, Body::WORLD, Font::BUILT_IN), (Entity(-1), Body(-1), Font(-1))));

macro_rules! records {
    ($($name:ident { $($field:ident: $type:ty),* $(,)? })*) => {$(
        const _: () = is_record::<$name>();
        $(const _: fn($name) -> $type = |record| record.$field;)*
    )*};
}

records! {
    Hit { entity: Entity, point: Vec3, normal: Vec3, distance: f32, material: i32, part: i32 }
    ContactEvent {
        began: bool, sensor: bool, a: Entity, b: Entity, point: Vec3, normal: Vec3, speed: f32, impulse: f32,
        part_a: i32, part_b: i32,
    }
    ContactPoint {
        other: Entity, part: i32, other_part: i32, point: Vec3, normal: Vec3, separation: f32, impulse: f32,
    }
    Wheel {
        entity: Entity, radius: f32, width: f32, flags: u32, steering: f32, spin: f32, compression: f32, ground: Entity,
        part: i32, material: i32, point: Vec3, normal: Vec3, load: f32, slip: f32, side_slip: f32,
    }
    JointBreak { joint: Joint, point: Vec3, force: Vec3, torque: Vec3 }
    PhysicsStats {
        bodies: u64, awake_bodies: u64, contacts: u64, joints: u64, characters: u64,
        step_ms: f32, characters_ms: f32, broad_phase_ms: f32, narrow_phase_ms: f32, islands_ms: f32,
        solver_ms: f32, ccd_ms: f32, finish_ms: f32, vehicles_ms: f32,
    }
    RenderStats {
        draw_calls: u64, instances: u64, triangles: u64, mesh_bytes: u64, gpu_bytes: u64,
        instance_upload_bytes: u64, cpu_ms: f32, gpu_ms: f32,
    }
}

const _: () = {
    has_default::<PhysicsStats>();
    has_default::<RenderStats>();

    let _: fn(DisplayInfo) -> (String, i32, i32, f32, f32) =
        |it| (it.name, it.width, it.height, it.hertz, it.scale);

    is_error::<Error>();
    let _: fn(&Error) -> &'static str = Error::function;
    let _: fn(&Error) -> Option<&'static str> = Error::argument;
    let _: fn(&Error) -> &str = Error::reason;
    let _: fn(&Error) -> &'static Location<'static> = Error::location;

    // A program that depends on glam itself has the same types.
    let _: fn(Vec3, Quat) -> (::glam::Vec3, ::glam::Quat) = |vector, rotation| (vector, rotation);
    let _: fn(b3d_api::glam::Mat4) -> ::glam::Mat4 = |matrix| matrix;
    let _: fn(Vec3) -> b3d_api::nalgebra::Vector3<f32> = Vec3::into;
};

/// A new version of either crate would change the public types.
#[test]
fn the_re_exported_crates_keep_their_versions() {
    for line in [r#"glam = { version = "0.33""#, r#"nalgebra = { version = "0.35""#] {
        assert!(include_str!("../../../Cargo.toml").contains(line), "{line}");
    }
}
