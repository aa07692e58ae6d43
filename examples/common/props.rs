//! Scenery from primitives, in a few colours.

use b3d_api::*;

/// Red, green and blue, from 0 to 255.
pub type Color = [f32; 3];

/// Off white.
pub const STONE: Color = [226.0, 220.0, 208.0];
/// Light brown.
pub const WOOD: Color = [214.0, 158.0, 98.0];
/// Dark grey.
pub const SLATE: Color = [72.0, 84.0, 104.0];
/// Red.
pub const CORAL: Color = [240.0, 104.0, 84.0];
/// Blue-green.
pub const TEAL: Color = [48.0, 176.0, 180.0];
/// Yellow.
pub const GOLD: Color = [255.0, 196.0, 56.0];

/// The sky at the horizon, and the fog.
const HAZE: Color = [200.0, 216.0, 230.0];

/// Lights the world, lays a tiled floor at `floor_height`, and returns a camera. `extent` is the scene's size.
pub fn outdoors(extent: f32, floor_height: f32, floor_color: Color) -> Entity {
    let sun = b3d_create_light(LIGHT_DIRECTIONAL);
    b3d_set_rotation(sun, 42.0, 54.0, 0.0);
    b3d_set_light_intensity(sun, 1.2);
    b3d_set_sky_gradient([96.0, 148.0, 222.0], HAZE, [150.0, 146.0, 140.0]);
    b3d_set_sky_intensity(0.62);
    b3d_set_light_color(sun, 255.0, 246.0, 230.0);
    b3d_set_shadow_distance(2.0 * extent);

    let width = 40.0 * extent;
    let floor = block([width, 2.0, width], [0.0, floor_height - 1.0, 0.0], floor_color, 0.0);
    let tile =
        |pixel: i32| if (pixel % 64 < 32) == (pixel / 64 < 32) { [255; 4] } else { [240, 240, 240, 255] };
    let tiles = b3d_create_texture(64, 64, &(0..64 * 64).flat_map(tile).collect::<Vec<u8>>());
    b3d_set_entity_texture(floor, tiles);
    b3d_set_entity_uv(floor, 200.0, 200.0, 0.0, 0.0);
    b3d_free_texture(tiles);

    let (camera, [r, g, b]) = (b3d_create_camera(), HAZE);
    b3d_set_camera_fog(camera, 2.0 * extent, 8.0 * extent, r, g, b);
    b3d_set_camera_range(camera, 0.1, width);
    camera
}

/// Moves an entity to a point of the world.
pub fn place(entity: Entity, position: impl Into<Vec3>) {
    let Vec3 { x, y, z } = position.into();
    b3d_set_world_position(entity, x, y, z);
}

/// Gives an entity a colour, which its texture multiplies.
pub fn tint(entity: Entity, [r, g, b]: Color) {
    b3d_set_entity_tint(entity, r, g, b);
}

/// Gives a primitive, which is 2 m across, a full size, a place and a colour.
pub fn dress(primitive: Entity, size: impl Into<Vec3>, position: impl Into<Vec3>, color: Color) -> Entity {
    let half = size.into() / 2.0;
    b3d_set_scale(primitive, half.x, half.y, half.z);
    tint(primitive, color);
    place(primitive, position);
    primitive
}

/// A box with a body, which is static if it has no mass.
pub fn block(size: impl Into<Vec3>, position: impl Into<Vec3>, color: Color, mass: f32) -> Entity {
    let cube = dress(b3d_create_cube(), size, position, color);
    b3d_set_physics_body_friction(b3d_create_physics_body(cube, BODY_BOX, mass, 2.0, 2.0, 2.0), 0.6);
    cube
}

/// Writes a line on a dark plate, centred on a pixel.
pub fn label((x, y): (f32, f32), size: f32, text: &str) {
    b3d_set_text_size(size);
    let (width, height) = b3d_measure_text(text);
    let (left, top) = ((x - width / 2.0).round(), (y - height / 2.0).round());
    b3d_set_color(12.0, 16.0, 24.0, 0.8);
    b3d_rect(left - 8.0, top - 4.0, width.ceil() + 16.0, height + 8.0);
    b3d_set_color(255.0, 255.0, 255.0, 1.0);
    b3d_text(left, top, text);
}
