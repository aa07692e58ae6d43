//! What reaches the screen. Each test runs under Vulkan validation, and fails on any message.

mod cameras;
mod debug_draw;
mod details;
mod edits;
mod maps;
mod memory;
mod morphs;
mod occlusion;
mod overlay;
mod settings;
mod shaders;
mod shapes;
mod skins;
mod sky;
mod sprites;
mod terrains;
mod water;

use b3d_api::*;

use crate::body_state::adrift;
use crate::gltf_fixture::Fixture;
use crate::support::*;

/// A full-bright cube whose front face is at Z = 0.
fn glowing_cube(x: f32, y: f32, color: [u8; 3]) -> Entity {
    let (cube, [r, g, b]) = (at(b3d_create_cube(), x, y, 1.0), color.map(f32::from));
    b3d_set_entity_fx(cube, FX_FULL_BRIGHT);
    b3d_set_entity_color(cube, r, g, b);
    cube
}

/// The colours of the last frame, row by row.
fn picture() -> Vec<[u8; 3]> {
    let color = |[r, g, b, _]: [u8; 4]| [r, g, b];
    (0..SIDE * SIDE).map(|pixel| color(b3d_read_pixel(pixel % SIDE, pixel / SIDE))).collect()
}

fn pixels_where(test: impl Fn([u8; 3]) -> bool) -> Vec<(i32, i32)> {
    (0..)
        .zip(picture())
        .filter(|&(_, color)| test(color))
        .map(|(pixel, _)| (pixel % SIDE, pixel / SIDE))
        .collect()
}

const ORANGE: [u8; 3] = [230, 120, 40];
const BLUE: [u8; 3] = [0, 60, 200];

#[test]
fn clear_and_full_bright_colours_arrive_as_given_with_x_right_and_y_up() {
    off_screen(|camera| {
        glowing_cube(3.0, 2.0, ORANGE);
        frame();
        assert_color_at(3.0, 2.0, ORANGE);
        assert_color_at(-3.0, 2.0, BACKGROUND);
        assert_color_at(3.0, -2.0, BACKGROUND);
        assert_eq!(b3d_read_pixel(SIDE, 0), [0; 4]);
        assert_error("`x`");

        let (x, y) = b3d_camera_project(camera, 3.0, 2.0, 0.0).unwrap();
        assert_near(Vec3::new(x, y, 0.0), [51.2, 19.2, 0.0]);
        assert_eq!(b3d_camera_project(camera, 0.0, 0.0, -6.0), None);
    });
}

#[test]
fn a_point_is_drawn_where_a_turned_camera_with_a_viewport_projects_it() {
    off_screen(|camera| {
        b3d_set_position(camera, 7.0, 3.0, -2.0);
        b3d_set_rotation(camera, 25.0, 40.0, 15.0);
        b3d_set_camera_fov(camera, 50.0);
        b3d_set_camera_viewport(camera, 4, 20, 56, 40);
        let ball = b3d_create_sphere(8);
        b3d_set_entity_fx(ball, FX_FULL_BRIGHT);
        for (right, up) in [(-6.0, 4.0), (7.0, -3.0), (1.0, 0.5)] {
            let Vec3 { x, y, z } = b3d_transform_point(right, up, 14.0, camera, Entity::WORLD);
            b3d_set_position(ball, x, y, z);
            frame();
            let lit = pixels_where(|[red, ..]| red > 188);
            let middle = lit.iter().map(|&(x, y)| Vec3::new(x as f32, y as f32, 0.0) + 0.5).sum::<Vec3>()
                / lit.len() as f32;
            let projected = b3d_camera_project(camera, x, y, z).unwrap();
            assert_within(middle.x, projected.0, 0.5);
            assert_within(middle.y, projected.1, 0.5);
        }
    });
}

#[test]
fn a_copy_that_is_turned_stretched_and_mirrored_after_it_was_drawn_looks_like_a_new_one() {
    off_screen(|_| {
        b3d_set_rotation(b3d_create_light(LIGHT_DIRECTIONAL), 30.0, 40.0, 0.0);
        let cone = b3d_create_cone(5);
        frame();
        b3d_set_rotation(at(cone, 1.0, -0.5, 1.0), 20.0, 70.0, -35.0);
        b3d_set_scale(cone, -3.0, 2.0, 1.5);
        frame();
        let moved = picture();
        b3d_copy_entity(cone);
        b3d_free_entity(cone);
        frame();
        assert!(moved.concat().iter().zip(picture().concat()).all(|(moved, new)| moved.abs_diff(new) <= 1));
        assert!(pixels_where(|color| color != BACKGROUND).len() > 200);
    });
}

#[test]
fn the_clear_black_of_a_sprite_leaves_no_fringe_near_or_far() {
    off_screen(|camera| {
        b3d_set_camera_clear_color(camera, 255.0, 255.0, 255.0);
        let specks = (0..256).flat_map(|texel| if texel % 3 == 0 { [255, 255, 255, 200] } else { [0; 4] });
        let sprite =
            b3d_create_billboard(b3d_create_texture(16, 16, &specks.collect::<Vec<u8>>()), BILLBOARD_FACING);
        b3d_set_entity_fx(sprite, FX_FULL_BRIGHT);
        for size in [4.0, 0.3] {
            b3d_set_scale(sprite, size, size, 1.0);
            frame();
            assert_eq!((b3d_render_stats().instances, pixels_where(|[red, ..]| red < 253)), (1, vec![]));
        }
    });
}

#[test]
fn moving_hiding_and_freeing_a_parent_show_in_the_next_frame() {
    off_screen(|_| {
        let (parent, cube) = (b3d_create_pivot(), glowing_cube(0.0, 0.0, ORANGE));
        b3d_set_parent(cube, parent);
        frame();
        b3d_set_position(parent, 3.0, 0.0, 0.0);
        b3d_render_world();
        assert_color_at(0.0, 0.0, ORANGE);
        b3d_flip();
        assert_color_at(0.0, 0.0, BACKGROUND);
        let steps: [(fn(Entity), _); 3] =
            [(b3d_hide_entity, BACKGROUND), (b3d_show_entity, ORANGE), (b3d_free_entity, BACKGROUND)];
        for (change, expected) in steps {
            change(parent);
            frame();
            assert_color_at(3.0, 0.0, expected);
        }
    });
}

#[test]
fn a_light_shines_along_its_z_and_ambient_light_from_all_around() {
    off_screen(|_| {
        at(b3d_create_cube(), 0.0, 0.0, 1.0);
        b3d_set_ambient_light(0.0, 0.0, 100.0);
        let light = b3d_create_light(LIGHT_DIRECTIONAL);
        b3d_set_light_color(light, 200.0, 0.0, 0.0);
        // At 60°, which is clear of the highlight, half of the light arrives.
        b3d_set_light_intensity(light, 2.0);
        b3d_set_rotation(light, 60.0, 0.0, 0.0);
        frame();
        assert_color_at(0.0, 0.0, [200, 0, 100]);
        // A quarter as much is 106 in sRGB.
        b3d_set_light_intensity(light, 0.5);
        frame();
        assert_color_at(0.0, 0.0, [106, 0, 100]);
        b3d_hide_entity(light);
        frame();
        assert_color_at(0.0, 0.0, [0, 0, 100]);
    });
}

#[test]
fn textures_from_every_source_lie_with_their_top_left_at_uv_zero() {
    off_screen(|_| {
        let cube = at(glowing_cube(0.0, 0.0, [255; 3]), 0.0, 0.0, 2.0);
        b3d_set_scale(cube, 2.0, 2.0, 2.0);
        let loaded = ["quarters.png", "quarters.bmp", "quarters.tga"].map(|name| {
            quarters().save(scratch(name)).unwrap();
            b3d_load_texture(scratch(name), 0)
        });
        for texture in loaded.into_iter().chain([b3d_create_texture(16, 16, &quarters())]) {
            b3d_set_entity_texture(cube, texture);
            b3d_free_texture(texture);
            frame();
            assert_quarters();
        }
        b3d_set_entity_uv(cube, 0.5, 0.5, 0.5, 0.0);
        frame();
        assert_color_at(-1.0, -1.0, [0, 255, 0]);
        b3d_clear_entity_texture(cube);
        frame();
        assert_color_at(-1.0, -1.0, [255; 3]);
    });
}

#[test]
fn a_shared_colour_reaches_every_copy_and_a_tint_only_one() {
    off_screen(|_| {
        let left = at(b3d_load_mesh(Fixture::square().save_glb("shared.glb"), 0), -2.0, 0.0, 0.0);
        let right = at(b3d_copy_entity(left), 2.0, 0.0, 0.0);
        frame();
        b3d_set_entity_color(right, 200.0, 100.0, 50.0);
        b3d_set_entity_tint(right, 255.0, 0.0, 255.0);
        frame();
        assert_color_at(-2.0, 0.0, [200, 100, 50]);
        assert_color_at(2.0, 0.0, [200, 0, 50]);
    });
}

#[test]
fn a_mesh_built_in_code_has_one_side_and_its_copies_show_its_edits() {
    off_screen(|_| {
        let mesh = b3d_create_mesh();
        b3d_set_entity_fx(mesh, FX_FULL_BRIGHT);
        let copy = at(b3d_copy_entity(mesh), 0.0, -4.0, 0.0);
        frame();
        let [a, b, c] =
            [(-2.0, 0.0), (0.0, 3.0), (2.0, 0.0)].map(|(x, y)| b3d_add_vertex(mesh, x, y, 0.0, 0.0, 0.0));
        b3d_add_triangle(mesh, a, b, c);
        b3d_set_rotation(mesh, 0.0, 180.0, 0.0);
        frame();
        assert_color_at(0.0, -3.0, [255; 3]);
        assert_color_at(0.0, 1.0, BACKGROUND);

        b3d_set_entity_fx(mesh, FX_FULL_BRIGHT | FX_TWO_SIDED);
        b3d_set_vertex_position(copy, c, 5.0, 0.0, 0.0);
        frame();
        assert_color_at(-3.0, 0.5, [255; 3]);
    });
}

#[test]
fn each_camera_fills_its_viewport_within_its_range() {
    off_screen(|camera| {
        glowing_cube(0.0, 0.0, ORANGE);
        let inset = b3d_copy_entity(camera);
        b3d_set_camera_viewport(inset, 0, 0, 20, 20);
        b3d_set_camera_clear_color(inset, 0.0, 60.0, 200.0);
        b3d_set_camera_range(camera, 0.1, 4.0);
        frame();
        let (x, y) = b3d_camera_project(inset, 0.0, 0.0, 0.0).unwrap();
        assert_eq!((x, y), (10.0, 10.0));
        assert_color_at(-3.4, 3.4, ORANGE);
        assert_color_at(-4.8, 4.8, BLUE);
        assert_color_at(0.0, 0.0, BACKGROUND);
    });
}

#[test]
fn a_thousand_copies_are_one_mesh_and_one_draw_and_cost_nothing_while_still() {
    off_screen(|_| {
        let source = glowing_cube(0.0, 0.0, ORANGE);
        frame();
        let one = b3d_render_stats();
        let copies: Vec<Entity> =
            (0..999).map(|n| at(b3d_copy_entity(source), 0.0, 0.0, 2.0 + n as f32 / 10.0)).collect();
        copies.iter().for_each(|&copy| b3d_set_entity_color(copy, 1.0, 2.0, 3.0));
        frames(4);
        let all = b3d_render_stats();
        assert_eq!((all.draw_calls, all.instances, all.triangles), (1, 1000, 12_000));
        assert_eq!((all.mesh_bytes, all.instance_upload_bytes), (one.mesh_bytes, 0));

        copies.into_iter().chain([source]).for_each(b3d_free_entity);
        frame();
        assert_eq!((b3d_render_stats().instances, b3d_render_stats().mesh_bytes), (0, 0));
    });
}

#[test]
fn a_body_is_drawn_between_its_steps() {
    off_screen(|_| {
        let (entity, body) = adrift();
        b3d_set_parent(glowing_cube(0.0, 0.0, ORANGE), entity);
        b3d_set_position(entity, -4.0, 0.0, 0.0);
        b3d_set_physics_rate(10.0);
        b3d_set_physics_body_velocity(body, 80.0, 0.0, 0.0);
        b3d_set_frame_time(0.025);
        frames(4);
        for x in [-2.0, 0.0, 2.0] {
            frame();
            assert_color_at(x, 0.0, ORANGE);
            assert_color_at(x - 2.0, 0.0, BACKGROUND);
        }
    });
}

#[test]
fn new_graphics_draw_the_same_world_and_a_cleared_world_draws_nothing() {
    off_screen(|_| {
        let cube = glowing_cube(0.0, 0.0, [255; 3]);
        b3d_set_entity_texture(cube, b3d_create_texture(1, 1, &[0, 60, 200, 255]));
        frame();
        b3d_graphics_3d(SIDE, SIDE, GRAPHICS_OFFSCREEN).unwrap();
        frame();
        assert_color_at(0.0, 0.0, BLUE);

        b3d_clear_world();
        at(b3d_create_camera(), 0.0, 0.0, -5.0);
        frame();
        assert_color_at(0.0, 0.0, [0; 3]);
        assert_eq!(b3d_render_stats().mesh_bytes, 0);
    });
}

#[test]
fn a_screenshot_holds_the_last_flipped_frame() {
    off_screen(|_| {
        assert!(!b3d_save_screenshot(scratch("too early.png")));
        assert_error("b3d_save_screenshot");
        glowing_cube(3.0, 2.0, ORANGE);
        frame();
        assert!(b3d_save_screenshot(scratch("screenshot.png")));
        let saved = image::open(scratch("screenshot.png")).unwrap().into_rgba8();
        assert!(saved.enumerate_pixels().all(|(x, y, pixel)| pixel.0 == b3d_read_pixel(x as i32, y as i32)));
        assert_eq!(saved.dimensions(), (64, 64));
        assert!(!b3d_save_screenshot(scratch("no such folder/a.png")));
        assert_error("no such folder");
    });
}
