//! An explosion, with its fireball and its flash.

use b3d_api::*;
use common::props::*;

const RADIUS: f32 = 3.2;
/// At the centre (N·s/m²).
const IMPULSE: f32 = 190.0;
/// Of the fireball (s).
const DURATION: f32 = 0.45;

pub struct Blast {
    fireball: Entity,
    flash: Entity,
    age: f32,
}

impl Blast {
    pub fn new() -> Self {
        let (fireball, flash) = (b3d_create_sphere(24), b3d_create_light(LIGHT_POINT));
        tint(fireball, [255.0, 150.0, 40.0]);
        b3d_set_entity_fx(fireball, FX_FULL_BRIGHT | FX_NO_SHADOW);
        b3d_set_entity_blend(fireball, BLEND_ADD);
        b3d_set_light_color(flash, 255.0, 180.0, 90.0);
        b3d_set_light_range(flash, 2.0 * RADIUS);
        b3d_set_parent(flash, fireball);
        Self { fireball, flash, age: DURATION }
    }

    /// It pushes the layers of `mask`. Anything static shelters what is behind it.
    pub fn set_off(&mut self, center: Vec3, mask: u32) {
        b3d_explode(center, RADIUS, IMPULSE, mask, u32::MAX);
        place(self.fireball, center);
        b3d_show_entity(self.fireball);
        self.age = 0.0;
        self.update();
    }

    pub fn update(&mut self) {
        self.age += b3d_delta_time();
        let left = 1.0 - self.age / DURATION;
        if left <= 0.0 {
            return b3d_hide_entity(self.fireball);
        }
        b3d_set_scale_vec(self.fireball, Vec3::splat(0.5 * RADIUS * (1.0 - left.powi(4))));
        b3d_set_entity_alpha(self.fireball, left * left);
        b3d_set_light_intensity(self.flash, 4.0 * left);
    }
}
