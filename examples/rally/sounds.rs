//! Sounds and rumble, from the car's instruments and the game's events.

use std::f32::consts::TAU;

use b3d_api::*;
use common::sounds::{burst, chime, clang, roar, synthesize};

use crate::game::{Event, Game};

/// The engine's loop is made at this speed, at which four cylinders fire 100 times a second.
const LOOP_RPM: f32 = 3000.0;
/// A tyre is heard from the first speed of sliding, and fully from the second (m/s).
const SKID: (f32, f32) = (1.5, 6.0);

pub struct Sounds {
    engine: Channel,
    road: Channel,
    skid: Channel,
    wash: Channel,
    splash: Sound,
    thud: Sound,
    barrel: Sound,
    gate: Sound,
    lap: Sound,
    best_lap: Sound,
    was_wading: bool,
    air_time: f32,
    /// The strong motor's level, which dies away after a blow.
    jolt: f32,
}

impl Sounds {
    pub fn new() -> Self {
        Self {
            engine: b3d_play_sound(engine()),
            road: b3d_play_sound(roar(180.0)),
            skid: b3d_play_sound(roar(1500.0)),
            wash: b3d_play_sound(roar(4000.0)),
            splash: burst(5000.0, 1.0),
            thud: burst(400.0, 0.3),
            barrel: clang(150.0, 0.6),
            gate: chime(&[7.0, 14.0], 0.07),
            lap: chime(&[3.0, 7.0, 10.0], 0.11),
            best_lap: chime(&[3.0, 7.0, 10.0, 15.0, 19.0], 0.11),
            was_wading: false,
            air_time: 0.0,
            jolt: 0.0,
        }
    }

    pub fn follow(&mut self, game: &Game) {
        let (car, seconds) = (&game.car, b3d_delta_time());
        let (throttle, ..) = b3d_get_vehicle_controls(car.vehicle);
        b3d_set_channel_pitch(self.engine, (b3d_get_vehicle_rpm(car.vehicle) / LOOP_RPM).max(0.2));
        b3d_fade_channel(self.engine, 0.3 + 0.3 * throttle.abs(), 0.08);

        let (is_wading, is_airborne) = (car.wading_depth() > 0.05, car.is_airborne());
        let pace = (car.speed().abs() / 25.0).min(1.0);
        let slip = car.wheels().iter().map(|wheel| wheel.slip.hypot(wheel.side_slip)).sum::<f32>() / 4.0;
        let skid = if is_wading { 0.0 } else { ((slip - SKID.0) / (SKID.1 - SKID.0)).clamp(0.0, 1.0) };
        let wash = if is_wading { pace } else { 0.0 };
        b3d_fade_channel(self.road, if is_airborne { 0.0 } else { 0.4 * pace }, 0.05);
        b3d_fade_channel(self.skid, 0.5 * skid, 0.05);
        b3d_fade_channel(self.wash, 0.6 * wash, 0.15);

        if is_wading && !self.was_wading {
            self.strike(self.splash, 1.5 * pace);
        }
        if !is_airborne && self.air_time > 0.25 {
            self.strike(self.thud, self.air_time);
        }
        self.was_wading = is_wading;
        self.air_time = if is_airborne { self.air_time + seconds } else { 0.0 };
        for &event in &game.events {
            match event {
                Event::Gate => _ = b3d_play_sound(self.gate),
                Event::Lap { is_best } => _ = b3d_play_sound(if is_best { self.best_lap } else { self.lap }),
                Event::Impact { speed, is_barrel } if speed > 1.0 => {
                    self.strike(if is_barrel { self.barrel } else { self.thud }, speed / 20.0);
                }
                Event::Impact { .. } | Event::Reset => {}
            }
        }
        b3d_rumble_pad(PAD_ANY, self.jolt, 0.5 * skid.max(wash), 0.1);
        self.jolt = (self.jolt - 4.0 * seconds).max(0.0);
    }

    /// Plays a blow and jolts the pad, at a strength of up to 1.
    fn strike(&mut self, sound: Sound, strength: f32) {
        b3d_set_channel_volume(b3d_play_sound(sound), strength.min(1.0));
        self.jolt = self.jolt.max(strength.min(1.0));
    }
}

/// Harmonics of the camshaft's 25 Hz. Every fourth is a firing, and those between give it a beat. Each fits the loop exactly.
fn engine() -> Sound {
    let sound = synthesize(0.2, |time| {
        let harmonic = |nth: u8| {
            let (level, nth) = (if nth.is_multiple_of(4) { 2.4 } else { 0.4 }, f32::from(nth));
            level / (nth + 2.0) * (TAU * 25.0 * nth * time + nth * nth).sin()
        };
        0.6 * (2..=28).map(harmonic).sum::<f32>().tanh()
    });
    b3d_set_sound_loop(sound, true);
    b3d_set_sound_volume(sound, 0.0);
    sound
}
