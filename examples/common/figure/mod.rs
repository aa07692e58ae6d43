//! A skinned figure that is made in code, with the clips Idle, Walk, Run, Jump and Rise.
//!
//! It is written out as a glTF file and loaded like any other. All here is in the file's space, where the figure
//! faces +Z and its left is +X. Loaded, it faces -Z.

mod clips;
mod file;
mod skin;

use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};
use std::{env, fs, process};

use b3d_api::*;

/// From its soles to its crown (m).
pub const HEIGHT: f32 = 1.8;

const HIPS: usize = 0;
const SPINE: usize = 1;
const CHEST: usize = 2;
const NECK: usize = 3;
const HEAD: usize = 4;
/// The bones of the left side. Those of the right are [`SIDE`] further on.
const COLLAR: usize = 5;
const ARM: usize = 6;
const FOREARM: usize = 7;
const HAND: usize = 8;
const THIGH: usize = 9;
const SHIN: usize = 10;
const FOOT: usize = 11;
const TOES: usize = 12;
const SIDE: usize = 8;
const BONES: usize = TOES + SIDE + 1;

/// Each bone's name, its parent, and where it is in the model at rest, when none is turned.
const SKELETON: [(&str, Option<usize>, [f32; 3]); TOES + 1] = [
    ("Hips", None, [0.0, 0.95, 0.0]),
    ("Spine", Some(HIPS), [0.0, 1.06, 0.0]),
    ("Chest", Some(SPINE), [0.0, 1.22, 0.0]),
    ("Neck", Some(CHEST), [0.0, 1.46, 0.0]),
    ("Head", Some(NECK), [0.0, 1.53, 0.0]),
    ("Collar", Some(CHEST), [0.06, 1.41, 0.0]),
    ("Arm", Some(COLLAR), [0.22, 1.40, 0.0]),
    ("Forearm", Some(ARM), [0.26, 1.13, 0.0]),
    ("Hand", Some(FOREARM), [0.28, 0.89, 0.0]),
    ("Thigh", Some(HIPS), [0.095, 0.90, 0.0]),
    ("Shin", Some(THIGH), [0.095, 0.50, 0.0]),
    ("Foot", Some(SHIN), [0.095, 0.10, 0.0]),
    ("Toes", Some(FOOT), [0.095, 0.04, 0.12]),
];

struct Bone {
    name: String,
    parent: Option<usize>,
    place: Vec3,
}

fn bone(index: usize) -> Bone {
    let is_right = index > TOES;
    let (name, parent, [x, y, z]) = SKELETON[if is_right { index - SIDE } else { index }];
    match index {
        ..COLLAR => Bone { name: name.into(), parent, place: Vec3::new(x, y, z) },
        _ if !is_right => Bone { name: format!("Left{name}"), parent, place: Vec3::new(x, y, z) },
        _ => Bone {
            name: format!("Right{name}"),
            parent: parent.map(on_the_right),
            place: Vec3::new(-x, y, z),
        },
    }
}

fn on_the_right(bone: usize) -> usize {
    if bone < COLLAR { bone } else { bone + SIDE }
}

/// Makes the figure, with a shirt of an sRGB colour.
pub fn load(shirt: [f32; 3]) -> Entity {
    let path = save(shirt);
    let figure = b3d_load_anim_mesh(&path, 0);
    _ = fs::remove_file(path);
    figure
}

/// Writes the figure to a new temporary file, which the caller removes.
pub fn save(shirt: [f32; 3]) -> PathBuf {
    static FILES: AtomicU32 = AtomicU32::new(0);
    let name = format!("b3d-figure-{}-{}.gltf", process::id(), FILES.fetch_add(1, Ordering::Relaxed));
    let path = env::temp_dir().join(name);
    if let Err(error) = fs::write(&path, file::gltf(&skin::Skin::new(shirt), &clips::CLIPS)) {
        eprintln!("{} cannot be written: {error}", path.display());
    }
    path
}
