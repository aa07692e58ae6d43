//! What is drawn over the world: the times, a map, the speedometer, and news of a lap.

use b3d_api::glam::{Vec2, vec2};
use b3d_api::*;
use common::props::{CORAL, Color, GOLD, label};

use crate::car::{Car, MAX_RPM};
use crate::game::Game;
use crate::land::SIDE;

const WHITE: Color = [255.0; 3];
const GREY: Color = [120.0, 128.0, 140.0];
const PANEL: Color = [12.0, 16.0, 24.0];
/// Of the dial and of the map (pixels).
const RADIUS: f32 = 78.0;
/// How long the time of a lap stays up (s).
const NEWS_TIME: f32 = 4.0;

pub fn draw(game: &Game) {
    let (width, height) = (b3d_graphics_width() as f32, b3d_graphics_height() as f32);
    let best = game.best_lap.map_or("none".into(), clock);
    let (lap, time) = (game.lap.max(1), clock(game.lap_time));
    label((width / 2.0, 30.0), 22.0, &format!("Lap {lap}   ·   {time}   ·   Best {best}"));
    match game.last_lap {
        Some(last) if game.lap_time < NEWS_TIME => {
            let news = if game.last_lap == game.best_lap { "Best lap" } else { "Lap" };
            label((width / 2.0, 100.0), 38.0, &format!("{news}: {}", clock(last)));
        }
        _ if game.lap == 0 => {
            label((width / 2.0, 80.0), 20.0, "The clock starts at the line. Pass every gate.")
        }
        _ => {}
    }
    let y = height - RADIUS - 56.0;
    draw_map(game, vec2(RADIUS + 16.0, y));
    draw_speedometer(&game.car, vec2(width - RADIUS - 16.0, y));
}

fn clock(seconds: f32) -> String {
    let hundredths = (100.0 * seconds) as u32;
    format!("{}:{:02}.{:02}", hundredths / 6000, hundredths / 100 % 60, hundredths % 100)
}

fn draw_map(game: &Game, centre: Vec2) {
    let on_map = |point: Vec3| centre + vec2(point.x / SIDE - 0.5, 0.5 - point.z / SIDE) * 2.2 * RADIUS;
    disc(centre, RADIUS, PANEL, 0.75);
    let corner = |nth: u8| on_map(game.track.point(game.track.length() * f32::from(nth) / 64.0));
    (0..64).for_each(|nth| line(corner(nth), corner(nth + 1), 2.5, WHITE));
    disc(on_map(game.track.point(game.gates[game.next_gate].along)), 4.5, GOLD, 1.0);
    disc(on_map(game.car.position()).clamp(centre - RADIUS, centre + RADIUS), 5.5, CORAL, 1.0);
}

/// The speed and the gear, inside an arc of the engine's speed.
fn draw_speedometer(car: &Car, centre: Vec2) {
    const TICKS: u8 = 35;
    disc(centre, RADIUS, PANEL, 0.75);
    let revs = b3d_get_vehicle_rpm(car.vehicle) / MAX_RPM;
    for tick in 0..=TICKS {
        let fraction = f32::from(tick) / f32::from(TICKS);
        let outwards = RADIUS * Vec2::from_angle((135.0 + 270.0 * fraction).to_radians());
        let lit = if fraction > 0.8 { CORAL } else { GOLD };
        line(
            centre + 0.78 * outwards,
            centre + 0.92 * outwards,
            4.0,
            if fraction <= revs { lit } else { GREY },
        );
    }
    let gear = match b3d_get_vehicle_gear(car.vehicle) {
        GEAR_REVERSE => "R".into(),
        GEAR_NEUTRAL => "N".into(),
        gear => gear.to_string(),
    };
    let speed = format!("{:.0}", 3.6 * car.speed().abs());
    b3d_set_text_align(ALIGN_CENTER);
    for (y, size, [r, g, b], text) in
        [(-34.0, 44.0, WHITE, &*speed), (12.0, 14.0, WHITE, "km/h"), (36.0, 30.0, GOLD, &gear)]
    {
        b3d_set_text_size(size);
        b3d_set_color(r, g, b, 1.0);
        b3d_text(centre.x, centre.y + y, text);
    }
    b3d_set_text_align(ALIGN_LEFT);
}

fn disc(centre: Vec2, radius: f32, [r, g, b]: Color, alpha: f32) {
    b3d_set_color(r, g, b, alpha);
    b3d_oval(centre.x - radius, centre.y - radius, 2.0 * radius, 2.0 * radius);
}

fn line(from: Vec2, to: Vec2, width: f32, [r, g, b]: Color) {
    b3d_set_color(r, g, b, 1.0);
    b3d_line(from.x, from.y, to.x, to.y, width);
}
