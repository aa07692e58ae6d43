//! Shows a model, or makes a contact sheet of all the models in a folder.
//!
//! ```text
//! scripts/demo viewer ship.glb
//! scripts/demo viewer models/ [sheet.png]
//! ```
//!
//! Dragging turns the model, the wheel zooms, Tab plays its next clip, R loads the file again, and Esc quits.

mod clips;
mod sheet;
mod stage;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use b3d_api::*;

use crate::stage::{FRONT, Stage};

const DEGREES_A_PIXEL: f32 = 0.3;

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let mut arguments = std::env::args_os().skip(1).map(PathBuf::from);
    match arguments.next() {
        Some(folder) if folder.is_dir() => sheet::write(&folder, arguments.next()),
        Some(model) => Ok(show(&model).map(|()| ExitCode::SUCCESS)?),
        None => {
            println!(
                "Name a glTF, GLB or OBJ file to see it, or a folder for a contact sheet. Here is a figure."
            );
            let figure = common::figure::save(common::props::TEAL);
            let shown = show(&figure);
            _ = std::fs::remove_file(figure);
            Ok(shown.map(|()| ExitCode::SUCCESS)?)
        }
    }
}

fn load(path: &Path) -> Result<Entity, Error> {
    let model = b3d_load_mesh(path, 0).checked()?;
    b3d_set_window_title(&path.to_string_lossy());
    println!("{}: {}", path.display(), stage::describe(model));
    Ok(model)
}

fn show(path: &Path) -> Result<(), Error> {
    let mut model = load(path)?;
    b3d_graphics_3d(1280, 720, GRAPHICS_WINDOWED)?;
    let stage = Stage::new();
    stage.frame(model);
    let ((mut pitch, mut yaw), mut zoom) = (FRONT, 1.0_f32);
    let mut hud = common::Hud::new(&["Drag: turn", "Wheel: zoom", "Tab: next clip", "R: load again"]);
    let mut clips = clips::Clips::default();

    while b3d_running() && !b3d_key_hit(KEY_ESCAPE) {
        if b3d_mouse_down(MOUSE_LEFT) {
            pitch = (pitch + DEGREES_A_PIXEL * b3d_mouse_y_speed()).clamp(-90.0, 90.0);
            yaw -= DEGREES_A_PIXEL * b3d_mouse_x_speed();
        }
        zoom = (zoom * 1.1_f32.powf(b3d_mouse_z_speed())).clamp(0.2, 20.0);
        // A file that is still being saved fails, and the old model stays.
        if b3d_key_hit(KEY_R)
            && let Ok(fresh) = load(path)
        {
            b3d_free_entity(std::mem::replace(&mut model, fresh));
            stage.frame(model);
            clips.forget();
        }
        if b3d_key_hit(KEY_TAB) {
            clips.next(path, model);
        }
        stage.look((pitch, yaw), zoom);
        b3d_advance_world();
        hud.finish_frame();
    }
    b3d_end();
    Ok(())
}
