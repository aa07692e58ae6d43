//! A program's own shaders.

use b3d_render::*;
use glam::{Affine3A, Vec2, Vec3, vec3};

use crate::harness::*;

const PAINT: &str = "struct Parameters { gain: f32, tint: vec3f }
fn surface(given: Surface) -> Surface {
    var painted = given;
    painted.color *= parameters.gain * parameters.tint * textureSample(texture_2, sampler_2, given.uv).rgb;
    return painted;
}";
const SLIDE: &str =
    "fn vertex(given: Vertex) -> Vertex { var moved = given; moved.position.x += time(); return moved; }";

fn shaded(instance: Instance, shader: ShaderId) -> Instance {
    with(instance, |it| it.shader = Some(shader))
}

#[test]
fn a_surface_function_has_parameters_and_textures_and_keeps_instancing_and_light() {
    let mut harness = Harness::new();
    let mut shader = Shader::compile(PAINT).unwrap();
    shader.set_parameter("gain", &[0.5]).and(shader.set_parameter("tint", &[2.0, 1.0, 0.0])).unwrap();
    let (id, quad) = (harness.add_shader(&shader).unwrap(), harness.quad(matte_white()));
    for index in 0..16 {
        harness.add(shaded(
            with(Instance::new(quad, covering(index % 4 * 16, index / 4 * 16, 16)), |it| {
                it.color.r = index as f32 / 15.0
            }),
            id,
        ));
    }
    let camera = with(camera(), |it| it.occlusion.strength = 0.0);
    assert_pixel(&harness.render_with(&[camera], &ambient(0.6)), 24, 24, [grey(0.2)[0], grey(0.3)[0], 0]);
    assert_eq!(harness.stats().draw_calls, 1);

    shader.textures[2] = Some(harness.texture(1, &[[255, 0, 0, 255]]));
    harness.set_shader(id, &shader).unwrap();
    assert_pixel(&harness.render_with(&[camera], &ambient(0.6)), 24, 24, [grey(0.2)[0], 0, 0]);
    harness.remove_shader(id).unwrap();
    assert_pixel(
        &harness.render_with(&[camera], &ambient(0.6)),
        24,
        24,
        [grey(0.2)[0], grey(0.6)[0], grey(0.6)[0]],
    );
}

#[test]
fn a_vertex_function_comes_after_the_skin_moves_the_shadow_and_brings_a_thing_into_view() {
    for (reach, is_posed) in [(None, false), (Some(20.0), false), (Some(0.0), true)] {
        let mut harness = Harness::new();
        let id = harness.add_shader(&with(Shader::compile(SLIDE).unwrap(), |it| it.reach = reach)).unwrap();
        let mesh = harness
            .add_skinned_mesh(
                Mesh::new(&quad_vertices(), &QUAD_INDICES, &[Part::new(0..6, matte_white())]),
                &[Influence::rigid(0); 4],
            )
            .unwrap();
        harness.add(Instance::new(mesh, placed(30.0 * Vec3::Z, Vec3::splat(40.0))));
        let moved = harness.add(shaded(
            with(Instance::new(mesh, placed(vec3(-80.0, 0.0, 10.0), Vec3::splat(4.0))), |it| {
                it.color = color(RED)
            }),
            id,
        ));
        if is_posed {
            harness.set_instance_joints(moved, &[Affine3A::from_translation(2.0 * Vec3::Y)]).unwrap();
        }
        harness.set_time(20.0).unwrap();
        let (frame, y) = (
            harness.render_with(&[orthographic(64.0)], &sun(vec3(0.75, 0.0, 1.0))),
            if is_posed { 24 } else { 32 },
        );
        assert!(matches!(frame.pixel(32, y).unwrap(), [150..=255, 0..40, ..]));
        assert_pixel(&frame, 47, y, BLACK);
        assert_pixel(&frame, 20, y, grey(0.4));
    }
}

#[test]
fn what_a_surface_function_discards_casts_no_shadow() {
    let mut harness = Harness::new();
    let source = "fn surface(given: Surface) -> Surface { if given.uv.y < 0.5 { discard; } return given; }";
    let (id, quad) =
        (harness.add_shader(&Shader::compile(source).unwrap()).unwrap(), harness.quad(matte_white()));
    harness.add(Instance::new(quad, placed(30.0 * Vec3::Z, Vec3::splat(40.0))));
    harness.add(shaded(Instance::new(quad, placed(vec3(-45.0, 0.0, -30.0), Vec3::splat(10.0))), id));
    let frame = harness.render_with(&[orthographic(64.0)], &sun(vec3(0.75, 0.0, 1.0)));
    assert_pixel(&frame, 32, 27, grey(0.4));
    assert_pixel(&frame, 32, 37, BLACK);
}

#[test]
fn effects_run_in_turn_in_linear_light_under_the_overlay() {
    let mut harness = Harness::new();
    let sources = [
        "fn effect(uv: vec2f) -> vec3f { return 0.5 * frame_color(vec2f(1.0 - uv.x, uv.y)); }",
        "struct Parameters { lift: f32 } fn effect(uv: vec2f) -> vec3f { return frame_color(uv) + parameters.lift * frame_size().x / 64.0 * time() * textureSample(texture_0, sampler_0, uv).rgb; }",
    ];
    let [flip, mut lift] = sources.map(|source| Shader::compile(source).unwrap());
    lift.set_parameter("lift", &[0.1]).unwrap();
    let ([flip, lift], quad) =
        ([flip, lift].map(|it| harness.add_shader(&it).unwrap()), harness.quad(Material::default()));
    harness.add(bright(quad, covering(0, 0, 16), WHITE));
    harness.set_time(2.0).unwrap();
    for (effects, expected) in
        [(&[flip, lift][..], [0.2, 0.7]), (&[lift, flip], [0.1, 0.5]), (&[], [1.0, 0.0])]
    {
        harness.set_effects(effects).unwrap();
        harness.draw_rect(Vec2::new(0.0, 40.0), Vec2::splat(4.0), color(RED)).unwrap();
        let frame = harness.render_with(&[camera()], &darkness());
        [8, 56].into_iter().zip(expected).for_each(|(x, level)| assert_pixel(&frame, x, 8, grey(level)));
        assert_pixel(&frame, 2, 42, RED);
    }
    let surface = harness.add_shader(&Shader::compile(SLIDE).unwrap()).unwrap();
    assert!(
        harness.set_effects(&[surface]).is_err()
            && harness.add_instance(&shaded(Instance::new(quad, full_frame()), flip)).is_err()
    );
}

#[test]
fn a_mistake_names_its_line_and_leaves_the_old_code_and_its_values() {
    let mut shader = Shader::compile(PAINT).unwrap();
    shader.set_parameter("tint", &[1.0, 2.0, 3.0]).unwrap();
    let mistakes = [
        (PAINT.replace("painted.color", "painted.colour"), "line 4,"),
        (PAINT.replace("return painted;", "return 1.0;"), "line 5,"),
        (PAINT.replace("= given;", "= given"), "line 4,"),
        (PAINT.replace("given.uv", "lights.sky.xy").replace('\n', "\r\n"), "line 4,"),
        (PAINT.replace("gain: f32", "gain: f32, count: i32"), "line 1,"),
        ("\n\nfn surface(given: Surface) -> vec3f { return given.color; }".into(), "line 3,"),
        ("\nfn vertex() {}".into(), "line 2,"),
        (format!("{PAINT}\n@group(0) @binding(9) var<uniform> mine: f32;"), "line 7,"),
        (format!("{PAINT}\nfn time() -> f32 {{ return 0.0; }}"), "line 7,"),
        (format!("{PAINT}\nfn open() {{"), "line 7"),
        (format!("{PAINT}\n/* open"), "line 7"),
        ("\nfn vertex(given: Vertex) -> Vertex {\nlet bad = textureSample(texture_0, sampler_0, given.uv);\nreturn given; }".into(), "line 2,"),
        (format!("{PAINT}\nconst deep = {}1{};", "(".repeat(20_000), ")".repeat(20_000)), "line 7"),
        (String::new(), "there is no function"),
        ("fn effect(uv: vec2f) -> vec3f { return vec3f(0.0); }".into(), "cannot replace"),
    ];
    for (source, expected) in mistakes {
        let error = shader.recompile(&source).unwrap_err().to_string();
        assert!(error.contains(expected) && !error.contains("b3d_"), "{error} for {source:.300}");
    }
    // Names that the engine uses itself are free.
    shader
        .recompile(&format!(
            "\u{feff}const lights = 1; fn has() {{}} struct View {{ a: f32 }} {}",
            PAINT.replace("gain: f32,", "first: vec4f, gain: f32,")
        ))
        .unwrap();
    assert_eq!(shader.parameter("tint"), Ok(&[1.0, 2.0, 3.0][..]));
    assert!(
        shader.set_parameter("tint", &[1.0]).is_err()
            && shader.set_parameter("gain", &[f32::NAN]).is_err()
            && shader.parameter("none").is_err()
    );
}
