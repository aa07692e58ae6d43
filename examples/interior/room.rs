//! The walls, the windows and the lamps, with the sky outside.

use b3d_api::*;
use common::props::{Color, dress, place};

use crate::materials::{Pattern, metal, plain};

/// Half of the room's inside, whose floor is at a height of 0.
pub const HALF_SIZE: Vec3 = Vec3::new(4.0, 1.8, 5.0);
const PLASTER: Color = [222.0, 216.0, 204.0];
const IRON: Color = [34.0, 36.0, 40.0];
const WHITE: Color = [255.0; 3];

pub struct Room {
    sun: Entity,
    probe: Entity,
    /// Each light, and its bulb.
    lamps: [(Entity, Entity); 2],
}

impl Room {
    pub fn new() -> Self {
        let sun = b3d_create_light(LIGHT_DIRECTIONAL);
        b3d_set_rotation(sun, 28.0, -72.0, 0.0);
        b3d_set_light_intensity(sun, 3.0);
        b3d_set_shadow_distance(14.0);
        b3d_set_sky_atmosphere();
        // The light that the probe's picture starts from.
        b3d_set_ambient_light(84.0, 90.0, 104.0);
        let probe = b3d_create_reflection_probe();
        place(probe, HALF_SIZE.y * Vec3::Y);
        b3d_set_scale(probe, HALF_SIZE.x, HALF_SIZE.y, HALF_SIZE.z);
        build_walls();
        build_windows();
        Self { sun, probe, lamps: [[0.3, 2.25, -0.7], [1.7, 2.6, 3.0]].map(hang_lamp) }
    }

    pub fn update(&self) {
        if b3d_key_down(KEY_T) {
            b3d_set_rotation(
                self.sun,
                (b3d_get_rotation(self.sun).x + 66.0 - 12.0 * b3d_delta_time()) % 60.0 - 6.0,
                -72.0,
                0.0,
            );
        }
        if b3d_key_hit(KEY_L) {
            for (light, bulb) in self.lamps {
                toggle(light);
                toggle(bulb);
            }
        }
        if b3d_key_hit(KEY_3) {
            toggle(self.probe);
        }
        if b3d_key_down(KEY_T) || b3d_key_hit(KEY_L) {
            b3d_update_reflection_probe(self.probe);
        }
    }
}

fn toggle(entity: Entity) {
    if b3d_is_entity_hidden(entity) { b3d_show_entity(entity) } else { b3d_hide_entity(entity) }
}

fn slab(size: [f32; 3], position: [f32; 3], color: Color) -> Entity {
    plain(b3d_create_cube(), size, position, color, 0.9)
}

fn build_walls() {
    Pattern::boards().cover(slab([8.6, 0.3, 10.6], [0.0, -0.15, 0.0], WHITE));
    Pattern::bricks().cover(slab([8.6, 3.6, 0.3], [0.0, 1.8, 5.15], WHITE));
    slab([8.6, 3.6, 0.3], [0.0, 1.8, -5.15], PLASTER);
    slab([0.3, 3.6, 10.0], [4.15, 1.8, 0.0], [96.0, 132.0, 128.0]);
    slab([8.6, 0.3, 10.6], [0.0, 3.75, 0.0], PLASTER);
    for z in [-3.75, -1.25, 1.25, 3.75] {
        slab([8.0, 0.22, 0.16], [0.0, 3.49, z], [92.0, 62.0, 40.0]);
    }
    slab([8.0, 0.14, 0.04], [0.0, 0.07, 4.98], PLASTER);
    slab([400.0, 1.0, 400.0], [0.0, -0.8, 0.0], [104.0, 124.0, 70.0]);
    for (x, z, height) in
        [(-15.0, 16.0, 7.0), (-22.0, 11.0, 9.0), (-19.0, 27.0, 8.0), (-30.0, 24.0, 11.0), (-13.0, 21.0, 5.0)]
    {
        plain(
            b3d_create_cone(12),
            [0.45 * height, height, 0.45 * height],
            [x, 0.5 * height - 0.3, z],
            [52.0, 92.0, 56.0],
            1.0,
        );
    }
}

/// The left wall is piers, with three windows between them.
fn build_windows() {
    slab([0.3, 0.7, 10.0], [-4.15, 0.35, 0.0], PLASTER);
    slab([0.3, 0.6, 10.0], [-4.15, 3.3, 0.0], PLASTER);
    for z in [-4.5, -1.5, 1.5, 4.5] {
        slab([0.5, 3.6, 1.0], [-4.1, 1.8, z], PLASTER);
    }
    for z in [-3.0, 0.0, 3.0] {
        for offset in [-0.98, -0.33, 0.33, 0.98] {
            slab([0.05, 2.3, 0.045], [-4.2, 1.85, z + offset], IRON);
        }
        for height in [0.72, 1.48, 2.24, 2.98] {
            slab([0.05, 0.045, 2.0], [-4.2, height, z], IRON);
        }
    }
}

fn hang_lamp(position: [f32; 3]) -> (Entity, Entity) {
    let position = Vec3::from(position);
    let drop = 2.0 * HALF_SIZE.y - position.y;
    let cord = plain(
        b3d_create_cylinder(8),
        [0.012, drop - 0.1, 0.012],
        position + (0.5 * drop + 0.05) * Vec3::Y,
        IRON,
        0.6,
    );
    let cap = metal(
        b3d_create_cylinder(16),
        [0.06, 0.09, 0.06],
        position + 0.11 * Vec3::Y,
        [230.0, 186.0, 110.0],
        0.3,
    );
    [cord, cap].into_iter().for_each(|part| b3d_set_entity_fx(part, FX_NO_SHADOW));
    let bulb = dress(b3d_create_sphere(16), [0.17; 3], position, WHITE);
    b3d_set_entity_emissive(bulb, 255.0, 200.0, 136.0, 14.0);

    let light = b3d_create_light(LIGHT_POINT);
    place(light, position);
    b3d_set_light_color(light, 255.0, 208.0, 156.0);
    b3d_set_light_range(light, 4.2);
    b3d_set_light_intensity(light, 0.8);
    b3d_set_light_shadows(light, true);
    (light, bulb)
}
