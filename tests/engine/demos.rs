//! The programs in `examples/`, run as a user runs them.

#[cfg(target_os = "linux")]
mod played;

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use b3d_api::*;
use serde_json::Value;

use crate::support::*;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// As cargo finds them: each `NAME.rs` and `NAME/main.rs`.
fn names() -> Vec<String> {
    let paths = fs::read_dir(Path::new(ROOT).join("examples")).unwrap().map(|entry| entry.unwrap().path());
    let demos =
        paths.filter(|path| path.extension() == Some("rs".as_ref()) || path.join("main.rs").is_file());
    let names: Vec<String> = demos.map(|path| path.file_stem().unwrap().to_str().unwrap().into()).collect();
    assert!(names.iter().any(|name| name == "platformer"), "the demos were not found: {names:?}");
    names
}

/// Each demo's program. `cargo test --test engine` builds no examples, so this does; after a whole
/// `cargo test`, cargo finds them fresh. Under an emulator there is no cargo, so `B3D_TEST_DEMOS` names their folder.
static PROGRAMS: LazyLock<BTreeMap<String, PathBuf>> = LazyLock::new(|| {
    if let Some(folder) = std::env::var_os("B3D_TEST_DEMOS") {
        let program = |name: String| (name.clone(), Path::new(&folder).join(name));
        return names().into_iter().map(program).collect();
    }
    let mut cargo = Command::new(env!("CARGO"));
    // With the whole workspace, dependencies have the features that `scripts/test` built them with.
    cargo.current_dir(ROOT).args(["build", "--workspace", "--message-format=json-render-diagnostics"]);
    cargo.arg("--target-dir").arg(Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap());
    cargo.args((!cfg!(debug_assertions)).then_some("--release"));
    let output = cargo.args(names().iter().flat_map(|name| ["--example", name])).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let program = |line: &str| {
        let message: Value = serde_json::from_str(line).ok()?;
        Some((message["target"]["name"].as_str()?.into(), message["executable"].as_str()?.into()))
    };
    String::from_utf8_lossy(&output.stdout).lines().filter_map(program).collect()
});

/// A demo under validation, and secluded.
fn demo(name: &str) -> Command {
    validated(Command::new(&PROGRAMS[name]))
}

fn validated(mut command: Command) -> Command {
    seclude(&mut command);
    command.env("B3D_VALIDATE", "1");
    command
}

/// The engine's errors and warnings, including the validation layer's. Drivers write to stderr too.
fn complaints(stderr: &str) -> Vec<&str> {
    stderr.lines().filter(|line| line.starts_with("b3d ") || line.contains("alidation")).collect()
}

/// What is wrong with a short off-screen run of a demo, if anything.
fn fault(name: &str, arguments: &[&str]) -> Option<String> {
    let picture = scratch(&format!("demo-{name}{}.png", arguments.len()));
    _ = fs::remove_file(&picture);
    let output =
        demo(name).args(arguments).env("B3D_SCREENSHOT", &picture).env("B3D_FRAMES", "12").output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    if !output.status.success() || !complaints(&stderr).is_empty() {
        return Some(format!("{name} ended with {}:\n{stderr}", output.status));
    }
    match image::open(&picture) {
        Ok(image) => is_blank(&image.into_rgb8()).then(|| format!("{} is blank", picture.display())),
        Err(error) => Some(format!("{name} saved no picture: {error}")),
    }
}

/// Only the middle counts, since the overlay at the top and the bottom could be mistaken for a scene.
fn is_blank(picture: &image::RgbImage) -> bool {
    let rows = picture.rows().skip(picture.height() as usize / 4).take(picture.height() as usize / 2);
    rows.flatten().step_by(7).collect::<HashSet<_>>().len() < 50
}

#[test]
fn every_demo_draws_a_scene_off_screen_with_no_error_or_validation_message() {
    // Unoptimised, the whole forest takes as long to plant as four other demos take to run.
    let arguments = |name: &str| if name == "forest" { &["10000"][..] } else { &[] };
    let faults: Vec<_> = names().iter().filter_map(|name| fault(name, arguments(name))).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn a_demo_that_fails_is_noticed() {
    let stderr = fault("viewer", &["no such model.glb"]).unwrap();
    assert_eq!(complaints(&stderr).len(), 1, "{stderr}");
    assert!(is_blank(&image::RgbImage::from_pixel(1280, 720, image::Rgb(BACKGROUND))));
}

#[test]
fn an_off_screen_demo_draws_its_last_three_frames() {
    let picture = scratch("demo-frames.png");
    isolated(&[("B3D_SCREENSHOT", picture.to_str().unwrap()), ("B3D_FRAMES", "5")], || {
        b3d_graphics_3d(SIDE, SIDE, GRAPHICS_WINDOWED).unwrap();
        at(b3d_create_camera(), 0.0, 0.0, -5.0);
        b3d_create_cube();
        let (mut hud, mut drawn) = (common::Hud::new(&[]), Vec::new());
        while b3d_running() {
            hud.finish_frame();
            drawn.push(b3d_render_stats().instances);
        }
        assert_eq!(drawn, [0, 0, 1, 1, 1]);
        b3d_end();
    });
}

#[test]
fn the_gallery_has_a_picture_and_a_command_for_every_demo_and_no_other() {
    let examples = Path::new(ROOT).join("examples");
    let gallery = fs::read_to_string(examples.join("README.md")).unwrap();
    for name in names() {
        let picture = format!("screenshots/{name}.jpg");
        assert!(gallery.contains(&format!("({picture})")), "examples/README.md does not show {picture}");
        assert!(
            gallery.contains(&format!("`scripts/demo {name}")),
            "examples/README.md lacks {name}'s command"
        );
        let bytes = fs::read(examples.join(&picture)).unwrap_or_default();
        assert!(bytes.starts_with(&[0xff, 0xd8]), "{picture} is missing: run `scripts/screenshots {name}`");
    }
    assert_eq!(fs::read_dir(examples.join("screenshots")).unwrap().count(), names().len());
}
