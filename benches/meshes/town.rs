//! The most that occlusion culling could save in a town, seen from a street.
//!
//! A frame is timed as it is, and again with every house that shows no pixel hidden from the camera. Those still cast their shadows.

use b3d_api::*;

use crate::{finished_frame, median_ms};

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
    b3d_set_position(camera, PITCH / 2.0, 1.7, PITCH / 2.0);
    b3d_set_rotation(camera, 0.0, 15.0, 0.0);
    b3d_set_camera_view_layers(camera, 1);
    b3d_set_rotation(b3d_create_light(LIGHT_DIRECTIONAL), 45.0, 50.0, 0.0);
    b3d_set_scale_vec(b3d_create_plane(1), Vec3::splat(PITCH * SIDE as f32));
    let source = house();
    let houses = Vec::from_iter((0..SIDE * SIDE).map(|number| {
        let house = b3d_copy_entity(source);
        b3d_set_position(
            house,
            PITCH * (number % SIDE - SIDE / 2) as f32,
            0.0,
            PITCH * (number / SIDE - SIDE / 2) as f32,
        );
        b3d_set_entity_collision_mode(house, COLLIDE_POLYGON);
        house
    }));
    b3d_free_entity(source);
    let pixels = (0..SIZE.0).flat_map(|x| (0..SIZE.1).step_by(4).map(move |y| (x as f32, y as f32)));
    let seen = std::collections::BTreeSet::from_iter(
        pixels.filter_map(|(x, y)| Some(b3d_camera_pick(camera, x, y)?.entity)),
    );
    let time = || {
        b3d_warm_up();
        (median_ms(9, |_| finished_frame()), b3d_render_stats().instances)
    };
    let (all, in_view) = time();
    houses
        .into_iter()
        .filter(|house| !seen.contains(house))
        .for_each(|house| b3d_set_entity_view_layers(house, 2));
    let (least, visible) = time();
    println!(
        "town: {all:.0} ms with {in_view} in view, and {least:.0} ms with only the {visible} that show, {:.0}% less",
        100.0 * (1.0 - least / all)
    );
}
