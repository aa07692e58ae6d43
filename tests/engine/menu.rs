//! The menu demo, worked by each device alone, with no graphics.

#[path = "../../examples/menu/bindings.rs"]
mod bindings;
#[path = "../../examples/menu/canvas.rs"]
mod canvas;
#[path = "../../examples/menu/game.rs"]
mod game;
#[path = "../../examples/menu/intent.rs"]
mod intent;
#[path = "../../examples/menu/pages.rs"]
mod pages;
#[path = "../../examples/menu/widgets.rs"]
mod widgets;

use b3d_api::*;

use self::bindings::Device;
use self::game::Game;
use self::pages::{Menu, Page};
use crate::support::*;

/// The last number, which a real pad is least likely to have.
const PAD: i32 = 7;

struct Session {
    game: Game,
    menu: Menu,
}

impl Session {
    fn new() -> Self {
        b3d_record_sound(true);
        let mut session = Self { game: Game::new(), menu: Menu::new() };
        session.run(1);
        session
    }

    fn run(&mut self, frames: usize) {
        for _ in 0..frames {
            b3d_flip();
            self.game
                .update((self.menu.page == Page::Playing).then_some(&self.menu.bindings), &self.menu.name);
            self.menu.update();
        }
        assert_no_error();
    }

    fn tap(&mut self, inject: impl Fn(i32, bool), codes: &[i32]) {
        for (&code, down) in codes.iter().flat_map(|code| [(code, true), (code, false)]) {
            inject(code, down);
            self.run(1);
        }
    }

    fn keys(&mut self, keys: &[i32]) {
        self.tap(b3d_inject_key, keys);
    }

    fn buttons(&mut self, buttons: &[i32]) {
        self.tap(|button, down| b3d_inject_pad_button(PAD, button, down), buttons);
    }

    /// In the menu's own units.
    fn click(&mut self, x: f32, y: f32) {
        b3d_move_mouse(x * canvas::scale(), y * canvas::scale());
        self.tap(b3d_inject_mouse_button, &[MOUSE_LEFT]);
    }

    /// The options that each test sets.
    #[track_caller]
    fn assert_options(&self) {
        assert_within(b3d_get_sound_group_volume(GROUP_MUSIC), 0.64, 1e-3);
        assert!(!b3d_get_multisampling() && self.menu.page == Page::Title);
    }

    #[track_caller]
    fn assert_rolls_forward(&mut self) {
        let start = position(self.game.ball);
        self.run(40);
        assert!(position(self.game.ball).z > start.z + 0.5);
    }
}

#[test]
fn the_keys_work_every_page() {
    let mut session = Session::new();
    session.keys(&[KEY_DOWN, KEY_ENTER]);
    b3d_inject_text(&("\u{8}".repeat(6) + "Zoë"));
    session.keys(&[KEY_ENTER]);
    assert_eq!(session.menu.name, "Zoë");
    session.keys(&[KEY_DOWN, KEY_ENTER, KEY_LEFT, KEY_LEFT, KEY_UP, KEY_UP, KEY_ENTER, KEY_ESCAPE]);
    session.assert_options();
    session.keys(&[KEY_DOWN, KEY_ENTER, KEY_ENTER, KEY_S, KEY_ESCAPE]);
    assert_eq!([0, 1].map(|action| session.menu.bindings.code(Device::Keyboard, action)), [KEY_S, KEY_W]);
    session.keys(&[KEY_DOWN, KEY_DOWN, KEY_ENTER]);
    b3d_inject_key(KEY_S, true);
    session.assert_rolls_forward();
    session.keys(&[KEY_ESCAPE, KEY_UP, KEY_ENTER, KEY_DOWN, KEY_ENTER]);
    assert_eq!(session.menu.page, Page::Gone);
}

#[test]
fn a_pad_works_every_page_and_unplugging_it_pauses() {
    let mut session = Session::new();
    session.buttons(&[PAD_DOWN, PAD_A, PAD_LEFT, PAD_DOWN, PAD_A, PAD_B]);
    assert_eq!(session.menu.name, "Playerp");
    session.buttons(&[PAD_DOWN, PAD_A, PAD_LEFT, PAD_LEFT, PAD_UP, PAD_UP, PAD_A, PAD_B]);
    session.assert_options();
    session.buttons(&[PAD_DOWN, PAD_A, PAD_RIGHT, PAD_A, PAD_B, PAD_B, PAD_DOWN, PAD_DOWN, PAD_A]);
    b3d_inject_pad_button(PAD, PAD_B, true);
    session.assert_rolls_forward();
    b3d_inject_pad_unplug(PAD);
    session.run(1);
    assert_eq!(session.menu.page, Page::Title);
}

#[test]
fn the_mouse_works_every_page() {
    let mut session = Session::new();
    for (x, y) in [(200.0, 400.0), (280.0, 580.0), (150.0, 310.0), (700.0, 310.0), (450.0, 580.0)] {
        session.click(x, y);
    }
    assert_eq!(session.menu.name, "Playeb");
    for (x, y) in [(200.0, 460.0), (444.0, 220.0), (200.0, 540.0), (200.0, 600.0)] {
        session.click(x, y);
    }
    session.assert_options();
    session.click(200.0, 510.0);
    session.click(270.0, 460.0);
    session.keys(&[KEY_J]);
    assert_eq!(session.menu.bindings.code(Device::Keyboard, 4), KEY_J);
    session.click(200.0, 525.0);
    assert_eq!(session.menu.bindings, bindings::Bindings::default());
}
