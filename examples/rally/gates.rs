//! The gates that a lap passes in turn. The first is the start and the finish.

use b3d_api::*;
use common::art::paint;
use common::props::{GOLD, SLATE, STONE, dress, place, tint};

use super::track::{HALF_WIDTH, Track};

/// Their distances from the start line (m). The second leaves a car that is reset there enough run-up for the jump.
const PLACES: [f32; 6] = [0.0, 100.0, 250.0, 365.0, 478.0, 580.0];
/// Between the posts, and to the middle of the banner (m).
const WIDTH: f32 = 2.0 * HALF_WIDTH + 5.0;
const HEIGHT: f32 = 5.6;

pub struct Gate {
    /// From the start line (m).
    pub along: f32,
    pub sensor: Entity,
    banner: Entity,
}

impl Gate {
    pub fn all(track: &Track) -> Vec<Self> {
        PLACES.map(|along| Self::new(track, along)).into()
    }

    fn new(track: &Track, along: f32) -> Self {
        let (centre, heading) = (track.point(along), track.heading(along));
        for side in [-0.5, 0.5] {
            let position = track.beside(along, side * WIDTH) + Vec3::Y * HEIGHT / 2.0;
            let post = dress(b3d_create_cylinder(10), [0.36, HEIGHT + 1.6, 0.36], position, STONE);
            b3d_create_physics_body(post, BODY_CYLINDER, 0.0, 2.0, 2.0, 2.0);
        }
        let banner = dress(b3d_create_cube(), [WIDTH, 1.2, 0.1], centre + Vec3::Y * HEIGHT, STONE);
        b3d_set_world_orientation(banner, heading);
        let is_finish = along == 0.0;
        let pattern = paint(32, |u, v| {
            let is_light =
                if is_finish { (u < 0.5) == (v < 0.5) } else { (v + (u - 0.5).abs()).fract() < 0.7 };
            Vec3::splat(if is_light { 255.0 } else { 40.0 }).extend(1.0)
        });
        b3d_set_entity_texture(banner, pattern);
        b3d_set_entity_uv(banner, 12.0, 1.0, 0.0, 0.0);

        // It is wider than the posts, so that a near miss counts.
        let sensor = b3d_create_pivot();
        place(sensor, centre);
        b3d_set_world_orientation(sensor, heading);
        let body = b3d_create_physics_body(sensor, BODY_BOX, 0.0, WIDTH + 6.0, 16.0, 0.5);
        b3d_set_physics_body_sensor(body, true);
        let gate = Self { along, sensor, banner };
        gate.highlight(false);
        gate
    }

    /// Marks it as the next to pass. The finish stays black and white.
    pub fn highlight(&self, is_next: bool) {
        if self.along > 0.0 {
            tint(self.banner, if is_next { GOLD } else { SLATE });
            // So that it shows against the sun.
            b3d_set_entity_emissive(self.banner, 255.0, 170.0, 20.0, if is_next { 0.25 } else { 0.0 });
        }
    }
}
