//! Finding files, mounting them, sharing their loads, and loading in the background.

use b3d_api::*;
use image::{ImageFormat, Rgba, RgbaImage};
use serde_json::json;

use crate::gltf_fixture::*;
use crate::image_files::encoded;
use crate::support::*;

fn png_of(color: [u8; 3]) -> Vec<u8> {
    encoded(RgbaImage::from_pixel(512, 512, Rgba([color[0], color[1], color[2], 255])), ImageFormat::Png)
}

fn square_with_image(uri: &str) -> Fixture {
    let mut file = Fixture::textured_square();
    file.json["images"][0] = json!({"uri": uri});
    file
}

fn triangle(width: u32) -> String {
    format!("v 0 0 0\nv {width} 0 0\nv 0 1 0\nf 1 2 3\n")
}

#[test]
fn a_path_may_have_either_slash_and_any_letter_case() {
    write("spelling/textures/wood.png", png_of_quarters());
    write("spelling/models/Ramp.obj", triangle(1));
    write("spelling/fonts/mono.ttf", dejavu::sans_mono::regular());
    assert_eq!(b3d_get_texture_size(b3d_load_texture(scratch("Spelling\\Textures\\Wood.PNG"), 0)), (16, 16));
    assert_eq!(b3d_count_triangles(b3d_load_mesh(scratch("SPELLING\\fonts\\..\\Models/ramp.OBJ"), 0)), 1);
    assert!(!b3d_load_font(scratch("spelling\\Fonts\\MONO.ttf")).is_null());
    assert_eq!(b3d_load_texture(scratch("Spelling\\Textures\\Stone.png"), 0), Texture::NULL);
    assert_error("Stone.png");
}

#[test]
fn a_mounted_model_finds_its_mounted_buffer_and_picture() {
    off_screen(|_| {
        let file = square_with_image("../Art/quarters.png");
        b3d_mount_file("pack/models/square.gltf", file.gltf("square.bin").as_bytes());
        b3d_mount_file("pack\\models\\square.bin", &file.buffer);
        b3d_mount_file("./pack/art/quarters.png", &png_of_quarters());
        b3d_load_mesh("pack/models/square.gltf", 0).checked().unwrap();
        assert!(b3d_is_file_mounted("PACK/models/square.bin"));
        b3d_unmount_file("pack/models/square.bin");
        assert!(!b3d_is_file_mounted("pack/models/square.bin"));
        frame();
        assert_quarters();
        assert_eq!(b3d_load_mesh("pack/models/square.gltf", 0), Entity::NULL);
        assert_error("is not mounted");
        b3d_unmount_file("pack/models/square.bin");
        assert_blames("path");
    });
}

#[test]
fn every_loader_reads_a_mounted_file_in_place_of_one_on_disk() {
    let path = write("shadowed.obj", triangle(1));
    b3d_mount_file(&path, triangle(2).as_bytes());
    assert_eq!(b3d_get_mesh_bounds(b3d_load_mesh(&path, 0)).1.x, 2.0);
    let wav = [&b"RIFF\x2c\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x80\x3e\0\0\x02\0\x10\0data\x08\0\0\0"[..], &[1; 8]].concat();
    b3d_mount_file("a.wav", &wav);
    b3d_mount_file("a.ttf", dejavu::sans_mono::regular());
    b3d_mount_file("a.wgsl", b"fn effect(uv: vec2f) -> vec3f { return frame_color(uv); }");
    assert!(
        b3d_load_sound("a.wav").0
            * b3d_load_music("a.wav").0
            * b3d_load_font("a.ttf").0
            * b3d_load_shader("a.wgsl").0
            > 0
    );
    assert_no_error();
}

#[test]
fn fifty_loads_cost_what_one_does_and_keep_their_own_colours_and_edits() {
    off_screen(|_| {
        let path = Fixture::textured_square().save_glb("shared.glb");
        let first = b3d_load_mesh(&path, 0);
        frames(3);
        let one = b3d_render_stats();
        let others = Vec::from_iter((0..49).map(|_| at(b3d_load_mesh(&path, 0), 0.0, 0.0, 1.0)));
        frames(3);
        let fifty = b3d_render_stats();
        assert_eq!((fifty.draw_calls, fifty.mesh_bytes), (one.draw_calls, one.mesh_bytes));
        b3d_set_entity_color(others[0], 0.0, 0.0, 0.0);
        b3d_set_vertex_position(others[1], 0, -3.0, -3.0, 0.0);
        frame();
        assert_quarters();
        for untouched in [first, b3d_load_mesh(&path, 0)] {
            assert_near(b3d_get_vertex_position(untouched, 0), [-2.0, -2.0, 0.0]);
        }
    });
}

#[test]
fn models_and_textures_share_a_picture_until_one_is_edited() {
    off_screen(|_| {
        let path = write("atlas/atlas.png", png_of([0, 0, 255]));
        let mut file = square_with_image("atlas.png");
        file.json["samplers"][0] = json!({});
        at(file.load("atlas/one.glb"), -3.0, 3.0, 0.0);
        frames(12);
        let bytes = b3d_render_stats().gpu_bytes;
        at(file.load_animated("atlas/two.glb"), 3.0, 3.0, 0.0);
        let textures = [-3.0, 3.0].map(|x| {
            let (texture, square) =
                (b3d_load_texture(&path, 0), at(Fixture::square().load("atlas/bare.glb"), x, -3.0, 0.0));
            b3d_set_entity_texture(square, texture);
            texture
        });
        frames(12);
        // Another copy of the picture would take more than a megabyte.
        assert!(b3d_render_stats().gpu_bytes < bytes + 500_000);
        b3d_set_texture_pixels(textures[0], 0, 0, 512, 512, &[255, 0, 0, 255].repeat(512 * 512));
        frame();
        assert_color_at(-3.0, -3.0, [255, 0, 0]);
        [(3.0, -3.0), (3.0, 3.0), (-3.0, 3.0)]
            .into_iter()
            .for_each(|(x, y)| assert_color_at(x, y, [0, 0, 255]));
        assert_eq!(b3d_get_texture_pixels(b3d_load_texture(&path, 0), 0, 0, 1, 1), [0, 0, 255, 255]);
    });
}

#[test]
fn a_model_is_read_again_when_it_or_a_file_that_it_names_has_changed() {
    off_screen(|_| {
        for width in 1..4 {
            let mesh = at(b3d_load_mesh(write("changing.obj", triangle(width)), 0), 0.0, 50.0, 0.0);
            assert_eq!(b3d_get_mesh_bounds(mesh).1.x, width as f32);
        }
        let path = square_with_image("skin.png").save_glb("changing/square.glb");
        _ = std::fs::remove_file(scratch("changing/skin.png"));
        for color in [None, Some([255, 0, 0]), Some([0, 255, 0])] {
            color.map(|color| write("changing/skin.png", png_of(color)));
            let model = b3d_load_mesh(&path, 0);
            frame();
            assert_color_at(0.0, 0.0, color.unwrap_or([255; 3]));
            b3d_hide_entity(model);
        }
    });
}

fn wait_for_loading() {
    let mut last = 0.0;
    while last < 1.0 {
        let progress = b3d_loading_progress();
        assert!((last..=1.0).contains(&progress), "{progress} came after {last}");
        last = progress;
        std::thread::yield_now();
    }
}

#[test]
fn preloaded_files_load_as_any_others_do() {
    assert_eq!(b3d_loading_progress(), 1.0);
    let (model, picture) = (
        Fixture::skinned_square().save_glb("ahead/model.glb"),
        write("ahead/picture.png", png_of_quarters()),
    );
    let (changed, damaged) = (write("ahead/changed.obj", triangle(1)), write("ahead/damaged.glb", "glTF"));
    for waits in [true, false] {
        [&model, &changed, &damaged].into_iter().for_each(b3d_preload_mesh);
        b3d_preload_anim_mesh(&model);
        b3d_preload_texture(&picture, 0);
        if waits {
            wait_for_loading();
        }
        assert_no_error();
        write("ahead/changed.obj", triangle(2));
        assert_eq!(b3d_get_texture_size(b3d_load_texture(&picture, 0)), (16, 16));
        assert_eq!(b3d_count_triangles(b3d_load_mesh(&model, 0)), 2);
        assert_near(
            b3d_get_world_position(b3d_find_child(b3d_load_anim_mesh(&model, 0), "Base")),
            [0.0, -2.0, 0.0],
        );
        assert_eq!(b3d_get_mesh_bounds(b3d_load_mesh(&changed, 0)).1.x, 2.0);
        assert_eq!(b3d_load_mesh(&damaged, 0), Entity::NULL);
        assert_error("damaged.glb");
        wait_for_loading();
    }
    b3d_preload_mesh(scratch("ahead/missing.glb"));
    assert_error("missing.glb");
}

#[test]
fn loading_can_be_cancelled_and_begun_again() {
    let paths =
        Vec::from_iter((0..20).map(|n| write(&format!("cancelled/{n}.obj"), triangle(1).repeat(500))));
    paths.iter().for_each(b3d_preload_mesh);
    b3d_cancel_loading();
    assert_eq!(b3d_loading_progress(), 1.0);
    paths.iter().for_each(b3d_preload_mesh);
    assert_eq!(b3d_count_triangles(b3d_load_mesh(&paths[19], 0)), 500);
    b3d_end();
    assert_no_error();
}
