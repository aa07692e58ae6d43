//! The look of the land: its layers, the river's surface, and the sky.

use b3d_api::*;
use common::art::{noise, paint};
use common::props::place;
use fastrand::Rng;

use crate::land::{Land, RIVER_STRIP, SIDE, smoothstep};
use crate::track::HALF_WIDTH;

/// The sky at the horizon, and the fog.
pub const HAZE: [f32; 3] = [204.0, 220.0, 234.0];
/// Texels along a side of the splat map.
const SPLAT_SIDE: usize = 512;

pub fn light_the_world() {
    let sun = b3d_create_light(LIGHT_DIRECTIONAL);
    b3d_set_rotation(sun, 50.0, -125.0, 0.0);
    b3d_set_light_color(sun, 255.0, 240.0, 214.0);
    b3d_set_light_intensity(sun, 1.3);
    b3d_set_sky_gradient([78.0, 138.0, 224.0], HAZE, [130.0, 132.0, 110.0]);
    b3d_set_sky_intensity(0.85);
    b3d_set_shadow_distance(140.0);
}

pub fn paint_the_land(land: &Land) {
    let terrain = land.terrain;
    let [grass, dry_grass, rock, gravel, dirt, ruts] = [0, 1, 2, 3, 4, 5];
    b3d_set_terrain_layer(terrain, grass, mottled([82.0, 120.0, 50.0], 0.4), 5.0);
    b3d_set_terrain_layer(terrain, dry_grass, mottled([134.0, 144.0, 64.0], 0.4), 6.0);
    b3d_set_terrain_layer(terrain, rock, mottled([124.0, 118.0, 108.0], 0.6), 11.0);
    b3d_set_terrain_layer(terrain, gravel, mottled([150.0, 140.0, 116.0], 0.5), 3.0);
    b3d_set_terrain_layer(terrain, dirt, mottled([172.0, 134.0, 94.0], 0.3), 3.5);
    b3d_set_terrain_layer(terrain, ruts, mottled([132.0, 98.0, 68.0], 0.3), 2.7);
    b3d_set_terrain_layer_slopes(terrain, rock, 47.0, 90.0, 7.0);
    b3d_set_terrain_layer_heights(terrain, gravel, -5.0, 0.2, 0.35);
    b3d_set_terrain_splat_map(terrain, splat_map(land));
    b3d_set_terrain_layer_splat(terrain, dirt, SPLAT_RED);
    b3d_set_terrain_layer_splat(terrain, ruts, SPLAT_GREEN);
    b3d_set_terrain_layer_splat(terrain, dry_grass, SPLAT_BLUE);
    b3d_set_entity_surface(terrain, 0.0, 1.0);

    let water = b3d_create_water(SIDE, RIVER_STRIP);
    place(water, [SIDE / 2.0, 0.0, SIDE / 2.0]);
    b3d_set_entity_color(water, 30.0, 92.0, 104.0);
    b3d_set_water_clarity(water, 1.6);
    b3d_set_water_waves(water, 0.06, 1.8);
    b3d_set_water_flow(water, -0.4, 0.0);
    b3d_set_water_foam(water, 0.07);
}

/// Red is the dirt, green the wheel ruts in it, and blue the dry grass.
fn splat_map(land: &Land) -> Texture {
    /// Texels along a side of a patch of grass that has one shade, which spares most of the noise.
    const PATCH: usize = 4;
    let metres = |texel: usize| (texel as f32 + 0.5) * SIDE / SPLAT_SIDE as f32;
    let (mut random, mut bytes) = (Rng::with_seed(2), vec![0; 4 * SPLAT_SIDE * SPLAT_SIDE]);
    let patches = SPLAT_SIDE / PATCH;
    for (left, bottom) in (0..patches * patches).map(|at| (at % patches * PATCH, at / patches * PATCH)) {
        let dryness = noise(metres(left) / 24.0, metres(bottom) / 24.0);
        let is_near_track = land.track_distance(metres(left), metres(bottom)) < 2.0 * HALF_WIDTH;
        for texel in 0..PATCH * PATCH {
            let (column, row) = (left + texel % PATCH, bottom + texel / PATCH);
            // The picture's top row is the terrain's last.
            let at = 4 * ((SPLAT_SIDE - 1 - row) * SPLAT_SIDE + column);
            let mut dirt = 0.0;
            if is_near_track {
                let distance = land.track_distance(metres(column), metres(row));
                dirt = smoothstep(HALF_WIDTH + 0.9, HALF_WIDTH - 0.1, distance + 0.6 * random.f32());
                let ruts = smoothstep(1.0, 0.0, (distance - 1.3).abs()) * (0.5 + 0.3 * random.f32());
                bytes[at] = (255.0 * (dirt - ruts)) as u8;
                bytes[at + 1] = (255.0 * ruts) as u8;
            }
            bytes[at + 2] = (220.0 * dryness * dryness * (1.0 - dirt)) as u8;
        }
    }
    b3d_create_texture(SPLAT_SIDE as i32, SPLAT_SIDE as i32, &bytes)
}

/// A repeating texture of one colour, whose brightness varies by the fraction `contrast`.
fn mottled(color: [f32; 3], contrast: f32) -> Texture {
    paint(64, |u, v| {
        // Mirrored, so that the edges match.
        let blotches = noise(14.0 * (u - 0.5).abs() + color[0], 14.0 * (v - 0.5).abs());
        let grain = Rng::with_seed((4096.0 * (u + 64.0 * v)) as u64).f32();
        (Vec3::from(color) * (1.0 + contrast * (0.35 * blotches + 0.65 * grain - 0.5))).extend(1.0)
    })
}
