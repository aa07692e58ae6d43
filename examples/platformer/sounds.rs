//! Sounds and rumble for what has changed in the game since the last frame.

use b3d_api::*;
use common::sounds::{burst, chime, roar, sweep};

use crate::game::Game;

/// Between footsteps (m).
const STRIDE: f32 = 1.7;

#[derive(Clone, Copy, Default)]
struct State {
    coins: usize,
    falls: u32,
    is_won: bool,
    is_grounded: bool,
    /// In m/s.
    rise: f32,
}

pub struct Sounds {
    coin: Sound,
    jump: Sound,
    spring: Sound,
    step: Sound,
    splash: Sound,
    finish: Sound,
    wind: Channel,
    before: State,
    walked: f32,
}

impl Sounds {
    pub fn new() -> Self {
        Self {
            coin: chime(&[14.0, 19.0], 0.07),
            jump: sweep(240.0, 720.0, 0.25),
            spring: sweep(120.0, 1400.0, 0.6),
            step: burst(500.0, 0.1),
            splash: burst(5000.0, 0.9),
            finish: chime(&[3.0, 7.0, 10.0, 15.0, 19.0], 0.13),
            wind: b3d_play_sound(roar(350.0)),
            before: State::default(),
            walked: 0.0,
        }
    }

    pub fn follow(&mut self, game: &Game) {
        let character = game.player.character;
        let (velocity, is_grounded) =
            (b3d_get_character_velocity(character), b3d_is_character_grounded(character));
        let now = State {
            coins: game.coins,
            falls: game.falls,
            is_won: game.is_won(),
            is_grounded,
            rise: velocity.y,
        };
        let before = std::mem::replace(&mut self.before, now);
        if now.coins > before.coins {
            b3d_play_sound(self.coin);
        }
        if now.is_won && !before.is_won {
            b3d_play_sound(self.finish);
        }
        if now.falls > before.falls {
            b3d_play_sound(self.splash);
            b3d_rumble_pad(PAD_ANY, 0.7, 0.3, 0.3);
        } else if now.rise > before.rise.max(0.0) + 4.0 && !is_grounded {
            b3d_play_sound(if now.rise > 10.0 { self.spring } else { self.jump });
        }

        if is_grounded {
            self.walked += b3d_get_character_wanted_velocity(character).length() * b3d_delta_time();
        }
        let landing = if is_grounded && !before.is_grounded { -before.rise } else { 0.0 };
        if self.walked > STRIDE || landing > 3.0 {
            self.walked = 0.0;
            b3d_set_channel_volume(b3d_play_sound(self.step), 0.25 + 0.05 * landing.clamp(0.0, 15.0));
        }
        b3d_fade_channel(
            self.wind,
            (b3d_get_character_wind(character).length() / 10.0).clamp(0.05, 1.0),
            0.3,
        );
    }
}
