//! A program's own shaders, and compiling ahead of time.

use b3d_api::*;

use super::{BLUE, ORANGE, glowing_cube};
use crate::support::*;

const PAINT: &str = "struct Parameters { color: vec3f }
fn surface(given: Surface) -> Surface {
    var painted = given;
    painted.color = parameters.color * textureSample(texture_1, sampler_1, given.uv).rgb;
    return painted;
}";

#[test]
fn copies_of_a_shader_have_their_own_inputs_and_outlive_their_handles() {
    off_screen(|_| {
        let (shader, [left, right]) =
            (b3d_create_shader(PAINT), [-2.0, 2.0].map(|x| glowing_cube(x, 0.0, ORANGE)));
        b3d_set_shader_parameter(shader, "color", &[1.0, 0.5, 0.0]);
        let copy = b3d_copy_shader(shader);
        b3d_set_entity_shader(left, shader);
        b3d_set_entity_shader(right, copy);
        frame();
        assert_color_at(2.0, 0.0, [255, 188, 0]);
        b3d_set_shader_texture(copy, 1, b3d_create_texture_with_flags(1, 1, &[128; 4], TEXTURE_DATA));
        b3d_set_shader_parameter(shader, "color", &[0.0, 0.0, 0.25]);
        assert_eq!(b3d_get_shader_parameter(copy, "color"), [1.0, 0.5, 0.0]);
        assert_eq!(
            (b3d_get_entity_shader(right), b3d_get_texture_size(b3d_get_shader_texture(copy, 1))),
            (copy, (1, 1))
        );
        b3d_free_shader(copy);
        assert!(b3d_get_entity_shader(right).is_null());
        frame();
        assert_color_at(-2.0, 0.0, [0, 0, 137]);
        assert_color_at(2.0, 0.0, [188, 137, 0]);
        b3d_clear_entity_shader(right);
        frame();
        assert_color_at(2.0, 0.0, ORANGE);

        b3d_set_shader_parameter(shader, "colour", &[0.0; 3]);
        assert_error("no parameter `colour`");
        b3d_set_shader_parameter(shader, "color", &[0.0; 4]);
        assert_error("takes 3 numbers, not 4");
        b3d_set_entity_shader(left, copy);
        assert_blames("shader");
    });
}

#[test]
fn a_mistake_names_its_file_and_line_and_the_old_code_goes_on_drawing() {
    off_screen(|_| {
        // As Notepad saves it.
        let save = |text: &str| write("paint.wgsl", format!("\u{feff}{}", text.replace('\n', "\r\n")));
        let shader = b3d_load_shader(save(PAINT));
        b3d_set_shader_parameter(shader, "color", &[1.0, 0.5, 0.0]);
        b3d_set_entity_shader(glowing_cube(0.0, 0.0, BLUE), shader);
        frame();
        save(&PAINT.replace("given.uv", "given.vu"));
        assert!(!b3d_reload_shader(shader));
        let error = b3d_last_error().unwrap().to_string();
        assert!(error.contains("paint.wgsl") && error.contains("line 4,"), "{error}");
        assert!(!b3d_set_shader_source(shader, "fn effect(uv: vec2f) -> vec3f { return vec3f(); }"));
        assert_error("cannot replace each other");
        assert!(!b3d_set_shader_source(
            shader,
            &format!("{PAINT}\nfn saturate(x: f32) -> f32 {{ return x; }}")
        ));
        assert_error("line 7, column 4: `saturate` exists already");
        assert!(b3d_get_shader_source(shader).contains("given.uv"));
        frame();
        assert_color_at(0.0, 0.0, [255, 188, 0]);

        save(&PAINT.replace("parameters.color", "parameters.color.bgr"));
        assert!(b3d_reload_shader(shader));
        frame();
        assert_color_at(0.0, 0.0, [0, 188, 255]);
    });
}

#[test]
fn a_vertex_function_brings_copies_into_view_in_one_draw_within_its_reach() {
    off_screen(|_| {
        let shader = b3d_create_shader(
            "fn vertex(v: Vertex) -> Vertex { var w = v; w.position.x -= 50.0; return w; }",
        );
        let cube = glowing_cube(50.0, 2.0, ORANGE);
        b3d_set_entity_shader(cube, shader);
        at(b3d_copy_entity(cube), 50.0, -2.0, 1.0);
        for (reach, expected) in [(None, ORANGE), (Some(1.0), BACKGROUND), (Some(50.0), ORANGE)] {
            reach.inspect(|&reach| b3d_set_shader_reach(shader, reach));
            assert_eq!(b3d_get_shader_reach(shader), reach);
            frame();
            assert_color_at(0.0, 2.0, expected);
            assert_color_at(0.0, -2.0, expected);
        }
        assert_eq!(b3d_render_stats().draw_calls, 1);
    });
}

#[test]
fn effects_apply_in_turn_under_the_overlay() {
    off_screen(|_| {
        glowing_cube(3.0, 0.0, ORANGE);
        let effect = |body| b3d_create_shader(&format!("fn effect(uv: vec2f) -> vec3f {{ return {body}; }}"));
        b3d_set_screen_effects(&[
            effect("frame_color(vec2f(1.0 - uv.x, uv.y)).bgr"),
            effect("frame_color(uv) * vec3f(1.0, 1.0, 0.0)"),
        ]);
        b3d_render_world();
        b3d_rect(0.0, 0.0, 4.0, 4.0);
        b3d_flip();
        assert_color_at(-3.0, 0.0, [40, 120, 0]);
        assert_eq!(b3d_read_pixel(1, 1), [255; 4]);
        b3d_set_screen_effects(&[b3d_create_shader(PAINT)]);
        assert_error("has no `effect` function");
        assert_eq!(b3d_get_screen_effects().len(), 2);
        b3d_set_screen_effects(&[]);
        frame();
        assert_color_at(3.0, 0.0, ORANGE);
    });
}

#[test]
fn warming_up_draws_nothing_and_writes_a_cache_that_may_be_damaged() {
    off_screen(|_| {
        let cache = write("pipelines.cache", "damaged");
        b3d_set_pipeline_cache(&cache);
        assert_eq!(b3d_get_pipeline_cache().as_ref(), Some(&cache));
        b3d_set_bloom(0.2);
        b3d_set_screen_effects(&[b3d_create_shader(
            "fn effect(uv: vec2f) -> vec3f { return frame_color(uv); }",
        )]);
        b3d_set_sky_atmosphere();
        b3d_create_reflection_probe();
        glowing_cube(0.0, 0.0, ORANGE);
        for _ in 0..2 {
            b3d_graphics_3d(SIDE, SIDE, GRAPHICS_OFFSCREEN).unwrap();
            b3d_warm_up();
            // Vulkan's header alone is 32 bytes.
            assert!(std::fs::read(&cache).unwrap().len() >= 32);
            b3d_flip();
            assert_color_at(0.0, 0.0, [0; 3]);
            frame();
            assert_color_at(0.0, 0.0, ORANGE);
        }
    });
}
