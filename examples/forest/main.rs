//! A flight over 100,000 trees in autumn. They are copies of two meshes, and the GPU culls those out of view.
//!
//! `scripts/demo forest [TREES]`
//!
//! The arrow keys steer, and W and S change the speed. Left alone, it circles.

mod land;
mod leaves;
mod trees;

use b3d_api::*;
use fastrand::Rng;

use crate::land::Land;
use crate::leaves::Leaves;

const TREES: usize = 100_000;
const MOST_TREES: usize = 1_000_000;
/// Where the fog hides all, in metres.
const SIGHT: f32 = 700.0;
/// The heights above the ground that the camera keeps between, in metres.
const ALTITUDES: (f32, f32) = (16.0, 150.0);

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let count = std::env::args().nth(1).map_or(Some(TREES), |count| count.replace(',', "").parse().ok());
    let count =
        count.filter(|&count| count <= MOST_TREES).ok_or("the number of trees is from 0 to 1,000,000")?;
    b3d_set_window_title("Forest");
    b3d_graphics_3d(1280, 720, GRAPHICS_WINDOWED)?;

    let camera = b3d_create_camera();
    let [r, g, b] = land::HAZE.to_array();
    b3d_set_camera_fov(camera, 50.0);
    b3d_set_camera_range(camera, 0.3, SIGHT);
    b3d_set_camera_fog(camera, 300.0, SIGHT, r, g, b);
    b3d_set_sky_gradient(land::ZENITH, land::HAZE, land::HAZE);
    b3d_set_sky_intensity(0.55);
    b3d_set_shadow_distance(380.0);
    let sun = b3d_create_light(LIGHT_DIRECTIONAL);
    b3d_set_rotation(sun, 27.0, 70.0, 0.0);
    b3d_set_light_color(sun, 255.0, 232.0, 196.0);
    b3d_set_light_intensity(sun, 1.5);

    let mut random = Rng::with_seed(1);
    let land = Land::new(count);

    trees::plant(&land, count, &mut random);
    let mut flight = Flight {
        position: Vec3::new(-10.0, 60.0, -250.0),
        yaw: -4.0,
        turn: 0.0,
        speed: 12.0,
        altitude: 32.0,
    };
    let mut leaves = Leaves::new(&mut random);
    let mut hud = common::Hud::new(&["Arrows: steer and climb", "W and S: speed"]);

    while b3d_running() && !b3d_key_hit(KEY_ESCAPE) {
        flight.update(&land);
        let Vec3 { x, y, z } = flight.position;
        b3d_set_position(camera, x, y, z);
        b3d_set_rotation(camera, 13.0, flight.yaw, 0.25 * flight.turn);

        leaves.update(flight.position);
        hud.finish_frame();
    }
    b3d_end();
    Ok(())
}

struct Flight {
    position: Vec3,
    yaw: f32,
    /// Degrees a second.
    turn: f32,
    speed: f32,
    /// Above the ground.
    altitude: f32,
}

impl Flight {
    fn update(&mut self, land: &Land) {
        let seconds = b3d_delta_time();
        let ease = |from: f32, to: f32, rate: f32| to + (from - to) * (-rate * seconds).exp();
        let ahead = Quat::from_rotation_y(-self.yaw.to_radians()) * Vec3::Z;
        // It turns back while the edge of the land is still far off.
        let offset = self.position.with_y(0.0);
        let is_straying =
            offset.length() > land.half_side - 0.5 * SIGHT && offset.normalize().dot(ahead) > -0.5;
        let steer = if is_straying { 0.6 } else { common::key_axis(KEY_RIGHT, KEY_LEFT) };
        self.turn = ease(self.turn, 1.5 + 40.0 * steer, 3.0);
        self.yaw += self.turn * seconds;
        self.speed = (self.speed + 30.0 * common::key_axis(KEY_S, KEY_W) * seconds).clamp(0.0, 80.0);
        self.altitude += 30.0 * common::key_axis(KEY_DOWN, KEY_UP) * seconds;
        self.altitude = self.altitude.clamp(ALTITUDES.0, ALTITUDES.1);

        self.position += self.speed * seconds * ahead;
        let [here, soon] = [0.0, 40.0].map(|distance| {
            let Vec3 { x, z, .. } = self.position + distance * ahead;
            land::height(x, z).max(0.0)
        });
        self.position.y =
            ease(self.position.y, here.max(soon) + self.altitude, 0.8).max(here + 0.8 * ALTITUDES.0);
    }
}
