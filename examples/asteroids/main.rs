//! A whole small game, on copies and entity collisions, with no physics bodies.
//!
//! `scripts/demo asteroids`
//!
//! Left and Right turn, Up thrusts and Space fires. Until Enter starts a game, the ship flies itself.

mod field;
mod rocks;
mod ship;
mod sparks;

use b3d_api::*;
use fastrand::Rng;

use crate::field::{BULLET, ROCK, SHIP};
use crate::rocks::Rocks;
use crate::ship::{Controls, Ship};
use crate::sparks::Sparks;

const LIVES: u32 = 3;
const POINTS_FOR_A_LIFE: u32 = 10_000;
/// Seconds from a crash to the next ship, and from the last rock to the next wave.
const PAUSE: f32 = 2.0;

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    /// The ship flies itself, and never runs out of lives.
    Title,
    Playing,
    Over,
}

struct Game {
    phase: Phase,
    score: u32,
    best: u32,
    lives: u32,
    wave: u32,
    /// Seconds for which there has been no ship, or no rock.
    waited: f32,
    ship: Ship,
    rocks: Rocks,
    sparks: Sparks,
    random: Rng,
}

fn main() -> Result<(), Error> {
    b3d_set_window_title("Asteroids");
    b3d_graphics_3d(1280, 720, GRAPHICS_WINDOWED)?;
    let mut random = Rng::with_seed(3);
    let camera = field::create(&mut random);
    for (source, target) in [(BULLET, ROCK), (SHIP, ROCK), (ROCK, SHIP)] {
        b3d_collisions(source, target, COLLIDE_SPHERE, RESPONSE_STOP);
    }
    let (ship, rocks, sparks) = (Ship::new(), Rocks::new(&mut random), Sparks::new());
    let mut game = Game {
        phase: Phase::Title,
        score: 0,
        best: 0,
        lives: 0,
        wave: 0,
        waited: 0.0,
        ship,
        rocks,
        sparks,
        random,
    };
    game.start(Phase::Title);
    let mut hud = common::Hud::new(&[
        "Left, Right, stick: turn",
        "Up, trigger: thrust",
        "Space, A: fire",
        "Enter, Start: new game",
    ]);

    while b3d_running() && !b3d_key_hit(KEY_ESCAPE) {
        if game.phase != Phase::Playing && (b3d_key_hit(KEY_ENTER) || b3d_pad_hit(PAD_ANY, PAD_START)) {
            game.start(Phase::Playing);
        }
        field::fit(camera);
        game.update(b3d_delta_time());
        game.write();
        hud.finish_frame();
    }
    println!("{} points in wave {}; the best is {}", game.score, game.wave, game.best);
    b3d_end();
    Ok(())
}

impl Game {
    fn start(&mut self, phase: Phase) {
        let wave = if phase == Phase::Title { 5 } else { 1 };
        (self.phase, self.score, self.lives, self.wave, self.waited) = (phase, 0, LIVES, wave, 0.0);
        self.ship.launch();
        self.rocks.start_wave(wave, self.ship.position(), &mut self.random);
    }

    fn update(&mut self, seconds: f32) {
        let controls = match self.phase {
            Phase::Title => self.ship.autopilot(self.rocks.nearest(self.ship.position())),
            _ => Controls::read(),
        };
        self.ship.update(controls, seconds, &mut self.sparks, &mut self.random);
        self.rocks.update(seconds);
        b3d_update_world();

        let crash = self.ship.crash(&mut self.sparks, &mut self.random);
        for rock in self.ship.take_strikes().into_iter().chain(crash) {
            let points = self.rocks.shatter(rock, &mut self.sparks, &mut self.random);
            self.add_points(points);
        }
        if crash.is_some() && self.phase == Phase::Playing {
            b3d_rumble_pad(PAD_ANY, 1.0, 0.5, 0.5);
            self.lives -= 1;
            if self.lives == 0 {
                self.phase = Phase::Over;
            }
        }
        self.sparks.update(seconds);

        let needs_ship = !self.ship.is_flying() && self.lives > 0;
        self.waited = if needs_ship || self.rocks.is_empty() { self.waited + seconds } else { 0.0 };
        if self.waited > PAUSE && needs_ship {
            self.ship.launch();
        } else if self.waited > PAUSE {
            self.wave += 1;
            self.rocks.start_wave(self.wave, self.ship.position(), &mut self.random);
        }
    }

    fn add_points(&mut self, points: u32) {
        let earlier = self.score;
        self.score += points;
        if self.phase == Phase::Playing {
            self.lives += self.score / POINTS_FOR_A_LIFE - earlier / POINTS_FOR_A_LIFE;
            self.best = self.best.max(self.score);
        }
    }

    fn write(&self) {
        const GOLD: Vec3 = Vec3::new(255.0, 208.0, 96.0);
        const ICE: Vec3 = Vec3::new(190.0, 226.0, 255.0);
        let (width, height) = (b3d_graphics_width() as f32, b3d_graphics_height() as f32);
        let write = |x: f32, align: i32, y: f32, size: f32, color: Vec3, text: &str| {
            b3d_set_text_size(size);
            b3d_set_text_align(align);
            // A drop shadow keeps it legible over a rock.
            for (offset, color) in [(2.0, Vec3::ZERO), (0.0, color)] {
                b3d_set_color(color.x, color.y, color.z, 1.0);
                b3d_text(x + offset, y + offset, text);
            }
            b3d_set_text_align(ALIGN_LEFT);
        };
        write(width - 20.0, ALIGN_RIGHT, 10.0, 44.0, GOLD, &self.score.to_string());
        write(
            width - 20.0,
            ALIGN_RIGHT,
            56.0,
            18.0,
            ICE,
            &format!("Wave {}   Best {}", self.wave, self.best),
        );
        write(width - 20.0, ALIGN_RIGHT, 80.0, 24.0, ICE, &" ▲".repeat(self.lives as usize));
        let banner = match self.phase {
            Phase::Title => "A S T E R O I D S",
            Phase::Over => "G A M E   O V E R",
            Phase::Playing => return,
        };
        write(0.5 * width, ALIGN_CENTER, 0.12 * height, 56.0, GOLD, banner);
        write(0.5 * width, ALIGN_CENTER, 0.12 * height + 62.0, 22.0, ICE, "Press Enter to play");
    }
}
