//! The pages of the menu.

use b3d_api::glam::{Vec4, vec2};
use b3d_api::*;

use super::bindings::{ACTIONS, Bindings, Device};
use super::canvas::*;
use super::intent::{Intent, IntentReader};
use super::widgets::{LEFT, WIDTH, Widgets};

const SIZES: [(i32, i32); 4] = [(960, 540), (1280, 720), (1600, 900), (1920, 1080)];
const MAX_NAME: usize = 14;
/// The on-screen keyboard, for a mouse or a pad.
const LETTERS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._!";

/// The index of its last key.
const DONE: usize = LETTERS.len() + 2;

/// Those that the title leads to come first, in the order of its rows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Page {
    Playing,
    Name,
    Options,
    Controls,
    Quit,
    Title,
    Gone,
}

pub struct Menu {
    pub page: Page,
    pub name: String,
    pub bindings: Bindings,
    has_played: bool,
    /// The binding that waits for a key or a button.
    rebinding: Option<(Device, usize)>,
    displays: Vec<DisplayInfo>,
    /// Since the page opened (s).
    age: f32,
    reader: IntentReader,
    widgets: Widgets,
    /// It fades from the left, so that the words stand out from the game.
    shade: Texture,
}

impl Menu {
    pub fn new() -> Self {
        let fade = |u: f32| 0.5 + 0.5 * (std::f32::consts::PI * (2.0 * u - 1.0).max(0.0)).cos();
        Self {
            page: Page::Title,
            name: "Player".into(),
            bindings: Bindings::default(),
            has_played: false,
            rebinding: None,
            displays: Vec::new(),
            age: 0.0,
            reader: IntentReader::default(),
            widgets: Widgets::new(),
            shade: common::art::paint(128, |u, _| Vec4::from(faint(NIGHT, 0.9 * fade(u)))),
        }
    }

    pub fn open(&mut self, page: Page) {
        let focus = match page {
            Page::Title if self.page != page => self.page as usize,
            // Enter ends typing, and a pad starts among the letters.
            Page::Name if !self.reader.uses_pad => DONE,
            _ => 0,
        };
        self.widgets.reset(focus);
        (self.page, self.rebinding, self.age) = (page, None, 0.0);
        self.has_played |= page == Page::Playing;
        b3d_set_text_input(page == Page::Name);
        if page == Page::Options {
            self.displays = b3d_displays();
        }
    }

    /// Obeys this frame's input, and draws the page.
    pub fn update(&mut self) {
        let mut intent = self.reader.read();
        let is_paused =
            b3d_key_hit(KEY_ESCAPE) || b3d_pad_hit(PAD_ANY, PAD_START) || b3d_mouse_hit(MOUSE_RIGHT);
        self.age += b3d_unscaled_delta_time();
        if b3d_close_requested() {
            return self.open(if self.page == Page::Quit { Page::Gone } else { Page::Quit });
        }
        if self.page == Page::Playing {
            if is_paused || !b3d_window_focused() || b3d_pad_unplugged(PAD_ANY) {
                self.open(Page::Title);
            }
            return self.hints();
        }
        intent.back |= is_paused && self.has_played && self.page == Page::Title;
        if let Some((device, action)) = self.rebinding {
            let pressed = device.pressed().inspect(|&code| self.bindings.bind(device, action, code));
            self.rebinding.take_if(|_| pressed.is_some() || is_paused || intent.click || intent.back);
            intent = Intent::default();
        }

        b3d_set_color(255.0, 255.0, 255.0, 1.0);
        b3d_draw_image_part(
            self.shade,
            [0.0, 0.0, 128.0, 1.0],
            0.0,
            0.0,
            900.0 * scale(),
            b3d_graphics_height() as f32,
        );
        self.widgets.begin(intent);
        let next = match self.page {
            Page::Options => self.options(),
            Page::Controls => self.controls(),
            Page::Name => self.name(),
            Page::Quit => self.quit(),
            _ => self.title(),
        };
        self.widgets.end();
        self.hints();
        let back = if self.page != Page::Title {
            Page::Title
        } else if self.has_played {
            Page::Playing
        } else {
            Page::Quit
        };
        if let Some(page) = next.or(intent.back.then_some(back)) {
            self.open(page);
        }
    }

    fn heading(&mut self, title: &str, text: &str) {
        write(vec2(LEFT, 92.0), ALIGN_LEFT, 60.0, PAPER, title);
        b3d_set_text_wrap(WIDTH * scale());
        write(vec2(LEFT + 2.0, 142.0), ALIGN_LEFT, 20.0, faint(PAPER, 0.65), text);
        b3d_set_text_wrap(0.0);
        self.widgets.top = 196.0;
    }

    fn title(&mut self) -> Option<Page> {
        let mut pen = vec2(LEFT, 170.0);
        for (letter, place) in "TOPPLE".split_inclusive(|_| true).zip(0..) {
            let bob = vec2(0.0, 4.0 * (2.0 * self.age - 0.8 * place as f32).sin());
            write(pen + bob + vec2(0.0, 6.0), ALIGN_LEFT, 124.0, [214.0, 84.0, 92.0, 1.0], letter);
            pen.x += 7.0 + write(pen + bob, ALIGN_LEFT, 124.0, PAPER, letter);
        }
        write(vec2(LEFT + 2.0, 256.0), ALIGN_LEFT, 24.0, AMBER, "One ball. Five towers. No excuses.");
        self.widgets.top = 330.0;
        let rows = [
            (if self.has_played { "Resume" } else { "Play" }, "", Page::Playing),
            ("Name", &self.name, Page::Name),
            ("Options", "", Page::Options),
            ("Controls", "", Page::Controls),
            ("Quit", "", Page::Quit),
        ];
        rows.map(|(label, note, page)| self.widgets.button(label, note).then_some(page))
            .into_iter()
            .flatten()
            .next()
    }

    fn options(&mut self) -> Option<Page> {
        self.heading("Options", "Each change takes effect at once.");
        let widgets = &mut self.widgets;
        for (label, group) in [("Music", GROUP_MUSIC), ("Effects", GROUP_EFFECTS)] {
            // Loudness follows the root of a volume more nearly than the volume itself.
            if let Some(loudness) = widgets.slider(label, b3d_get_sound_group_volume(group).sqrt()) {
                b3d_set_sound_group_volume(group, loudness * loudness);
            }
        }
        widgets.toggle("Full screen", b3d_get_fullscreen(), b3d_set_fullscreen);
        let (width, height) = (b3d_graphics_width(), b3d_graphics_height());
        let (display, count) = (b3d_get_display(), self.displays.len().max(1) as i32);
        let screen = self.displays.get(display as usize).map_or(SIZES[1], |it| (it.width, it.height));
        let mut sizes = SIZES.into_iter().filter(|size| size.0 <= screen.0 && size.1 <= screen.1);
        let size = match widgets.choice("Size", &format!("{width} × {height}")) {
            0 => None,
            1 => sizes.find(|size| size.0 > width),
            _ => sizes.rfind(|size| size.0 < width),
        };
        if let Some((width, height)) = size {
            b3d_set_fullscreen(false);
            b3d_set_window_size(width, height);
        }
        let step = widgets.choice("Display", &format!("{} of {count}", display + 1));
        if step != 0 {
            b3d_set_display((display + step).rem_euclid(count));
        }
        widgets.toggle("Vertical sync", b3d_get_vsync(), b3d_set_vsync);
        widgets.toggle("Smooth edges", b3d_get_multisampling(), b3d_set_multisampling);
        widgets.button("Back", "").then_some(Page::Title)
    }

    fn controls(&mut self) -> Option<Page> {
        self.heading("Controls", "Choose one, and press its new key or button.");
        let columns = [(Device::Keyboard, "KEYBOARD", LEFT + 128.0), (Device::Pad, "GAMEPAD", LEFT + 287.0)];
        for (_, title, x) in columns {
            write(vec2(x + 76.0, 200.0), ALIGN_CENTER, 15.0, AMBER, title);
        }
        self.widgets.top += 22.0;
        for (action, label) in ACTIONS.into_iter().enumerate() {
            let row = self.widgets.next_row();
            write(row.at(0.005, 0.5), ALIGN_LEFT, 25.0, PAPER, label);
            for (device, _, x) in columns {
                let is_waiting = self.rebinding == Some((device, action));
                let name = if is_waiting {
                    "Press…".into()
                } else {
                    device.name_of(self.bindings.code(device, action))
                };
                if self.widgets.key(Area::new(x, row.corner.y, 153.0, row.size.y), &name) {
                    self.rebinding = Some((device, action));
                }
            }
        }
        self.widgets.top += 16.0;
        if self.widgets.button("Restore the defaults", "") {
            self.bindings = Bindings::default();
        }
        self.widgets.button("Back", "").then_some(Page::Title)
    }

    fn name(&mut self) -> Option<Page> {
        self.heading("Your name", "Type it, or pick its letters.");
        let typed = b3d_edit_text(&self.name, MAX_NAME as i32);
        if std::mem::replace(&mut self.name, typed) != self.name {
            self.widgets.set_focus(DONE);
        }
        let field = Area::new(LEFT, 196.0, WIDTH, 68.0);
        plate(field, 12.0, faint(NIGHT, 0.7));
        frame(field, 12.0, faint(PAPER, 0.5));
        // Wide letters stay inside the field.
        b3d_set_clip(LEFT * scale(), 0.0, (WIDTH - 8.0) * scale(), 720.0 * scale());
        let start = field.at(0.045, 0.5);
        let end = start.x + write(start, ALIGN_LEFT, 38.0, PAPER, &self.name);
        plate(
            Area::new(end + 3.0, start.y - 18.0, 3.0, 36.0),
            1.5,
            faint(AMBER, f32::from(self.age % 1.0 < 0.6)),
        );
        b3d_clear_clip();

        let cell = |column: usize, row: usize, span: f32| {
            Area::new(LEFT + 55.75 * column as f32, 286.0 + 54.0 * row as f32, 55.75 * span - 6.0, 48.0)
        };
        let starts_word = self.name.is_empty() || self.name.ends_with(' ');
        let letters = if starts_word { LETTERS.into() } else { LETTERS.to_lowercase() };
        for (place, letter) in letters.split_inclusive(|_| true).enumerate() {
            if self.widgets.key(cell(place % 8, place / 8, 1.0), letter) {
                self.name += letter;
            }
        }
        if self.widgets.key(cell(0, 5, 3.0), "Space") {
            self.name.push(' ');
        }
        if self.widgets.key(cell(3, 5, 2.0), "Erase") {
            self.name.pop();
        }
        self.name = self.name.chars().take(MAX_NAME).collect();
        self.widgets.key(cell(5, 5, 3.0), "Done").then_some(Page::Title)
    }

    fn quit(&mut self) -> Option<Page> {
        self.heading(
            "Leave?",
            &format!("The towers will be standing again when you come back, {}.", self.name),
        );
        self.widgets.top += 16.0;
        let stay = self.widgets.button("Stay", "").then_some(Page::Title);
        self.widgets.button("Leave", "").then_some(Page::Gone).or(stay)
    }

    /// The buttons of whichever device was used last.
    fn hints(&self) {
        let (accept, back, pause) =
            if self.reader.uses_pad { ("A", "B", "Start") } else { ("Enter", "Esc", "Esc") };
        let hints: &[_] = match self.page {
            Page::Playing => &[(LEFT, pause, "Menu")],
            _ if self.rebinding.is_some() => &[(LEFT, pause, "Cancel")],
            _ => &[(LEFT, accept, "Choose"), (LEFT + 170.0, back, "Back")],
        };
        for &(x, button, meaning) in hints {
            let cap = Area::new(x, 642.0, 19.0 + 9.0 * button.len() as f32, 28.0);
            frame(cap, if self.reader.uses_pad { 14.0 } else { 7.0 }, faint(PAPER, 0.4));
            write(cap.at(0.5, 0.5), ALIGN_CENTER, 16.0, PAPER, button);
            write(cap.at(1.0, 0.5) + vec2(10.0, 0.0), ALIGN_LEFT, 18.0, faint(PAPER, 0.65), meaning);
        }
    }
}
