//! The field of play, which is the plane Z = 0 and wraps at its edges, and the sky behind it.

use b3d_api::*;
use common::art::{blend, noise, paint};
use fastrand::Rng;

/// The collision types.
pub const SHIP: i32 = 1;
pub const BULLET: i32 = 2;
pub const ROCK: i32 = 3;

/// Half the width and height of the field, in metres.
pub const HALF: Vec3 = Vec3::new(48.0, 27.0, 0.0);
/// From the camera to the field, and from the field to the sky.
const DISTANCE: f32 = 120.0;
const STARS: usize = 1500;

/// Makes the light and the sky, and returns the camera.
pub fn create(random: &mut Rng) -> Entity {
    for (pitch, yaw, color, intensity) in
        [(38.0, -48.0, [255.0, 236.0, 208.0], 1.5), (-30.0, 105.0, [90.0, 140.0, 255.0], 0.9)]
    {
        let light = b3d_create_light(LIGHT_DIRECTIONAL);
        b3d_set_rotation(light, pitch, yaw, 0.0);
        b3d_set_light_color(light, color[0], color[1], color[2]);
        b3d_set_light_intensity(light, intensity);
        b3d_set_light_shadows(light, false);
    }
    b3d_set_ambient_light(52.0, 48.0, 78.0);

    let nebula = paint(512, |u, v| {
        let cloud = |seed: f32| {
            (1..6)
                .map(|n| noise(seed + u * (3 << n) as f32, v * (3 << n) as f32) / (1 << n) as f32)
                .sum::<f32>()
        };
        let band = (-(6.0 * (v - 0.72 + 0.45 * u)).powi(2)).exp();
        let gas = blend(Vec3::new(22.0, 74.0, 120.0), Vec3::new(112.0, 40.0, 112.0), 3.0 * cloud(40.0) - 1.0);
        blend(Vec3::new(5.0, 6.0, 16.0), gas, (0.2 + band) * (1.9 * cloud(0.0) - 0.35)).extend(1.0)
    });
    let sky = b3d_create_billboard(nebula, BILLBOARD_FIXED);
    b3d_set_entity_fx(sky, FX_FULL_BRIGHT);
    b3d_set_position(sky, 0.0, 0.0, DISTANCE + 1.0);
    b3d_set_scale(sky, 2.1 * HALF.x, 2.1 * HALF.x, 1.0);

    let star = create_glow();
    for _ in 0..STARS {
        let (copy, size) = (b3d_copy_entity(star), 0.16 + 0.6 * random.f32().powi(8));
        let [x, y] = [(); 2].map(|()| 2.1 * HALF.x * (2.0 * random.f32() - 1.0));
        let color = blend(Vec3::new(150.0, 180.0, 255.0), Vec3::new(255.0, 226.0, 190.0), random.f32());
        b3d_show_entity(copy);
        b3d_set_position(copy, x, y, DISTANCE);
        b3d_set_scale(copy, size, size, 1.0);
        b3d_set_entity_tint(copy, color.x, color.y, color.z);
    }
    let camera = b3d_create_camera();
    b3d_set_position(camera, 0.0, 0.0, -DISTANCE);
    camera
}

/// Keeps the whole field in view, whatever the window's shape.
pub fn fit(camera: Entity) {
    let tallness = b3d_graphics_height() as f32 / b3d_graphics_width().max(1) as f32;
    b3d_set_camera_fov(camera, 2.0 * (HALF.y.max(HALF.x * tallness) / DISTANCE).atan().to_degrees());
}

/// A hidden billboard of soft light, to copy.
pub fn create_glow() -> Entity {
    let spot = paint(64, |u, v| {
        Vec3::splat(255.0).extend((1.0 - 2.0 * (u - 0.5).hypot(v - 0.5)).max(0.0).powi(3) * 1.6)
    });
    let glow = b3d_create_billboard(spot, BILLBOARD_FACING);
    b3d_set_entity_fx(glow, FX_FULL_BRIGHT);
    b3d_set_entity_blend(glow, BLEND_ADD);
    b3d_hide_entity(glow);
    glow
}

/// Shows a copy of a hidden entity.
pub fn spawn(source: Entity, at: Vec3) -> Entity {
    let copy = b3d_copy_entity(source);
    b3d_set_position(copy, at.x, at.y, at.z);
    b3d_show_entity(copy);
    copy
}

/// Moves an entity. One that is `margin` past an edge comes in at the other, and hits nothing on the way.
pub fn drift(entity: Entity, step: Vec3, margin: f32) {
    let (moved, half) = ((b3d_get_world_position(entity) + step).truncate(), HALF.truncate() + margin);
    let is_outside = moved.abs().cmpgt(half).any();
    let at = if is_outside { (moved + half).rem_euclid(2.0 * half) - half } else { moved };
    b3d_set_position(entity, at.x, at.y, 0.0);
    if is_outside {
        b3d_reset_entity(entity);
    }
}

/// A unit vector in the field.
pub fn any_direction(random: &mut Rng) -> Vec3 {
    Quat::from_rotation_z(std::f32::consts::TAU * random.f32()) * Vec3::X
}

/// Lets a sound that is emitted anywhere in the field reach the camera at its full volume.
pub fn audible(sound: Sound) -> Sound {
    b3d_set_sound_range(sound, 1000.0);
    sound
}
