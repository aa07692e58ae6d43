//! A valley that is one mesh body, with its trees, its sun and its sky.

use b3d_api::*;
use fastrand::Rng;

use crate::art::*;

pub const HAZE: Vec3 = Vec3::new(190.0, 214.0, 234.0);
/// The ground is level around this point, and its triangles and texels are smallest there.
const MIDDLE: Vec3 = Vec3::new(0.0, 0.0, 14.0);

pub fn create(random: &mut Rng) {
    let sun = b3d_create_light(LIGHT_DIRECTIONAL);
    b3d_set_rotation(sun, 42.0, -48.0, 0.0);
    b3d_set_light_color(sun, 255.0, 242.0, 218.0);
    b3d_set_light_intensity(sun, 1.15);
    b3d_set_shadow_distance(110.0);
    b3d_set_sky_gradient([72.0, 132.0, 216.0], HAZE, [120.0, 136.0, 96.0]);
    b3d_set_sky_intensity(0.6);
    create_trees(random);

    let ground = grid(120, ground_at);
    b3d_set_entity_texture(ground, paint(768, |u, v| ground_color(ground_at(u, v))));
    solid(ground, BODY_MESH, 0.0);
}

fn ground_at(u: f32, v: f32) -> Vec3 {
    let spread = |at: f32| 3.0 * (10.5 * (at - 0.5)).sinh();
    on_ground(spread(u), MIDDLE.z + spread(v))
}

fn on_ground(x: f32, z: f32) -> Vec3 {
    let away = Vec3::new(x, 0.0, z).distance(MIDDLE);
    let knolls = ease(9.0, 40.0, away) * (1.4 + 1.2 * waves(x / 9.0, z / 9.0));
    let hills = ease(50.0, 260.0, away) * (24.0 + 15.0 * waves(x / 38.0 + 2.0, z / 60.0));
    Vec3::new(x, knolls + hills, z)
}

/// From -1 to 1, with no visible pattern.
fn waves(x: f32, z: f32) -> f32 {
    0.6 * (x + (0.7 * z).sin()).sin() * (0.9 * z + 1.0).cos()
        + 0.4 * (2.3 * x + 1.7 * z + (1.3 * x).cos()).sin()
}

fn ground_color(point: Vec3) -> Vec3 {
    let (offset, mottle) = (point - MIDDLE, waves(1.1 * point.x, 0.9 * point.z));
    let grass = Vec3::new(104.0, 160.0, 74.0)
        .lerp(Vec3::new(150.0, 186.0, 86.0), 0.5 + 0.5 * waves(point.x / 5.0, point.z / 4.0));
    let sand = Vec3::new(232.0, 204.0, 152.0) * (1.0 + 0.025 * mottle);
    let from_yard = (offset.x / 6.8).hypot((offset.z + 1.0) / 5.4) + 0.05 * mottle;
    sand.lerp(grass, ease(0.97, 1.03, from_yard))
}

fn create_trees(random: &mut Rng) {
    for _ in 0..150 {
        let z = 30.0 + 75.0 * random.f32();
        let (foot, tall) = (on_ground(z * 1.3 * (random.f32() - 0.5), z), 2.2 + 2.0 * random.f32());
        if foot.x.abs() < 0.12 * z {
            continue;
        }
        let green = Vec3::new(44.0, 104.0 + 36.0 * random.f32(), 76.0);
        dress(b3d_create_cylinder(6), [0.22, 1.2, 0.22], foot, [110.0, 78.0, 56.0]);
        for (width, up) in [(0.56, 0.38), (0.43, 0.6), (0.3, 0.8)] {
            let size = tall * Vec3::new(width, 0.48, width);
            solid(dress(b3d_create_cone(9), size, foot + tall * up * Vec3::Y, green.into()), BODY_HULL, 0.0);
        }
    }
}
