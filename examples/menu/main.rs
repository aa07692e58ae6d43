//! A title screen, options, rebinding and a name to type, in front of a small game. The mouse, the keys and a gamepad each work all of the menu.
//!
//! `scripts/demo menu [options | controls | name]`

mod bindings;
mod canvas;
mod game;
mod intent;
mod pages;
mod widgets;

use b3d_api::*;

use crate::game::Game;
use crate::pages::{Menu, Page};

fn main() -> Result<(), Error> {
    b3d_set_log_level(LOG_WARNINGS);
    b3d_set_window_title("Topple");
    b3d_graphics_3d(1280, 720, GRAPHICS_WINDOWED)?;
    b3d_set_auto_close(false);
    let (mut game, mut menu) = (Game::new(), Menu::new());
    menu.open(match std::env::args_os().nth(1).unwrap_or_default().to_str() {
        Some("options") => Page::Options,
        Some("controls") => Page::Controls,
        Some("name") => Page::Name,
        _ => Page::Title,
    });
    let chords =
        [[-9.0, -2.0, 3.0, 7.0], [-12.0, -5.0, 0.0, 3.0], [-16.0, -4.0, 0.0, 3.0], [-14.0, -2.0, 2.0, 5.0]];
    b3d_play_sound(common::sounds::tune(&chords));

    while b3d_running() && menu.page != Page::Gone {
        game.update((menu.page == Page::Playing).then_some(&menu.bindings), &menu.name);
        menu.update();
        b3d_draw_world();
        b3d_flip();
    }
    b3d_end();
    Ok(())
}
