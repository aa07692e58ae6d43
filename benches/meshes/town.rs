//! A town of 3,600 houses with levels of detail, with occlusion culling and without, from a street and from the air.

use b3d_api::*;

use crate::{finished_frame, median_ms, picture};

const SIZE: (i32, i32) = (1280, 720);
/// Houses along each side of the town.
const SIDE: i32 = 60;
/// From one house to the next (m).
const PITCH: f32 = 18.0;

/// A block with rows of windows, of about 1,200 triangles.
fn house() -> Entity {
    let (house, piece) = (b3d_create_mesh(), b3d_create_cube());
    b3d_set_position(piece, 0.0, 8.0, 0.0);
    b3d_set_scale(piece, 6.0, 8.0, 6.0);
    b3d_merge_mesh(house, piece);
    b3d_set_scale(piece, 0.5, 0.7, 0.5);
    for window in 0..100 {
        let turn = Quat::from_rotation_y((window / 25) as f32 * std::f32::consts::FRAC_PI_2);
        b3d_set_position_vec(
            piece,
            turn * Vec3::new(2.2 * (window % 5 - 2) as f32, 2.0 + 3.0 * (window / 5 % 5) as f32, 5.6),
        );
        b3d_merge_mesh(house, piece);
    }
    b3d_free_entity(piece);
    b3d_make_mesh_levels(house);
    house
}

pub fn run() {
    b3d_graphics_3d(SIZE.0, SIZE.1, GRAPHICS_OFFSCREEN).unwrap();
    let camera = b3d_create_camera();

    b3d_set_rotation(b3d_create_light(LIGHT_DIRECTIONAL), 45.0, 50.0, 0.0);
    b3d_set_scale_vec(b3d_create_plane(1), Vec3::splat(PITCH * SIDE as f32));
    let source = house();
    for number in 0..SIDE * SIDE {
        let house = b3d_copy_entity(source);
        b3d_set_position(
            house,
            PITCH * (number % SIDE - SIDE / 2) as f32,
            0.0,
            PITCH * (number / SIDE - SIDE / 2) as f32,
        );
    }
    b3d_free_entity(source);
    for (name, height, pitch) in [("street", 1.7, 0.0), ("air", 120.0, 40.0)] {
        b3d_set_position(camera, PITCH / 2.0, height, PITCH / 2.0);
        b3d_set_rotation(camera, pitch, 15.0, 0.0);
        let [(slow, all, plain), (fast, fewer, culled)] = [false, true].map(|on| {
            b3d_set_camera_occlusion_culling(camera, on);
            b3d_warm_up();
            (
                median_ms(7, |_| finished_frame()),
                b3d_render_stats().instances,
                picture(&format!("town-{name}")),
            )
        });
        let differing = plain.pixels().zip(culled.pixels()).filter(|(plain, culled)| plain != culled).count();
        println!(
            "town, {name}: {slow:.0} ms for {all} instances, and with occlusion culling {fast:.0} ms for {fewer}; {differing} pixels differ"
        );
    }
}
