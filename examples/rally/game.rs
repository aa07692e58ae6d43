//! The rules: gates in turn, the clock, and resets.

use b3d_api::*;

use super::car::{Car, Controls};
use super::gates::Gate;
use super::land::Land;
use super::obstacles::Obstacles;
use super::scenery;
use super::track::Track;

/// The car starts this far before the line (m).
const RUN_UP: f32 = 12.0;
/// A car that is overturned, afloat or off the terrain is reset after this time (s).
const STRANDED_TIME: f32 = 3.0;

/// What happened in the last frame.
#[derive(Clone, Copy, PartialEq)]
pub enum Event {
    Gate,
    Lap {
        is_best: bool,
    },
    Reset,
    /// The chassis hit something, at a closing speed in m/s.
    Impact {
        speed: f32,
        is_barrel: bool,
    },
}

pub struct Game {
    pub track: Track,
    pub land: Land,
    pub gates: Vec<Gate>,
    pub obstacles: Obstacles,
    pub car: Car,
    pub events: Vec<Event>,
    /// Counted from 1. It is 0 until the car crosses the start line.
    pub lap: u32,
    pub next_gate: usize,
    /// In seconds.
    pub lap_time: f32,
    pub last_lap: Option<f32>,
    pub best_lap: Option<f32>,
    /// Where a reset puts the car, from the start line (m).
    pub checkpoint: f32,
    stranded_for: f32,
}

impl Game {
    pub fn new() -> Self {
        let track = Track::new();
        let land = Land::new(&track);
        scenery::plant(&land);
        let mut game = Self {
            gates: Gate::all(&track),
            obstacles: Obstacles::new(&track, &land),
            car: Car::new(),
            track,
            land,
            events: Vec::new(),
            lap: 0,
            next_gate: 0,
            lap_time: 0.0,
            last_lap: None,
            best_lap: None,
            checkpoint: -RUN_UP,
            stranded_for: 0.0,
        };
        game.reset();
        game
    }

    /// Plays one frame, and advances the world.
    pub fn play(&mut self, controls: Controls) {
        let seconds = b3d_delta_time();
        self.events.clear();
        self.stranded_for = if self.car.is_airborne() { self.stranded_for + seconds } else { 0.0 };
        if controls.reset || self.stranded_for > STRANDED_TIME {
            self.reset();
        }
        self.car.obey(controls);
        b3d_advance_world();
        if self.lap > 0 {
            self.lap_time += seconds;
        }

        let car = self.car.entity;
        for event in b3d_contact_events().iter().filter(|it| it.began && (it.a == car || it.b == car)) {
            let other = if event.a == car { event.b } else { event.a };
            if other == self.gates[self.next_gate].sensor {
                self.pass_gate();
            } else if !event.sensor {
                let is_barrel = self.obstacles.barrels.contains(&other);
                self.events.push(Event::Impact { speed: event.speed, is_barrel });
            }
        }
    }

    fn pass_gate(&mut self) {
        if self.next_gate == 0 && self.lap > 0 {
            let is_best = self.best_lap.is_none_or(|best| self.lap_time < best);
            self.last_lap = Some(self.lap_time);
            if is_best {
                self.best_lap = self.last_lap;
            }
            self.obstacles.put_back(self.car.position());
            self.events.push(Event::Lap { is_best });
        } else {
            self.events.push(Event::Gate);
        }
        if self.next_gate == 0 {
            self.lap += 1;
            self.lap_time = 0.0;
        }
        self.checkpoint = self.gates[self.next_gate].along;
        self.gates[self.next_gate].highlight(false);
        self.next_gate = (self.next_gate + 1) % self.gates.len();
        self.gates[self.next_gate].highlight(true);
    }

    /// The clock runs on, which is the penalty.
    fn reset(&mut self) {
        let [behind, here, ahead] = [-1.0, 0.0, 1.0].map(|step| self.track.point(self.checkpoint + step));
        let pitch = Quat::from_rotation_x(((behind.y - ahead.y) / 2.0).asin());
        self.car.put(self.land.under(here), self.track.heading(self.checkpoint) * pitch);
        self.stranded_for = 0.0;
        self.events.push(Event::Reset);
    }
}
