//! Normal maps, by given tangents and by MikkTSpace.

use b3d_render::*;
use glam::{Affine2, Affine3A, Vec2, Vec3, Vec4, vec3};

use crate::harness::*;

const SHOW_NORMAL: &str = "fn surface(given: Surface) -> Surface { var shown = given; shown.color = vec3f(0.0); shown.metallic = 1.0; shown.roughness = 1.0; shown.emission = 0.4 + 0.4 * given.normal; return shown; }";

fn encode(normal: Vec3) -> [u8; 4] {
    (127.5 + 127.5 * normal).extend(255.0).to_array().map(|channel| channel.round() as u8)
}

/// The normals that a view along +Z shows, where it shows any.
fn normals(harness: &mut Harness, instance: Instance) -> Vec<Option<Vec3>> {
    let shader = harness.add_shader(&Shader::compile(SHOW_NORMAL).unwrap()).unwrap();
    let id = harness.add(with(instance, |it| it.shader = Some(shader)));
    let frame = harness.render_with(&[with(orthographic(4.0), |it| it.position.z = -9.0)], &darkness());
    harness.remove_instance(id).unwrap();
    let decode = |[r, g, b, _]: [u8; 4]| {
        ([r, g, b] != BLACK).then(|| color([r, g, b])).map(|it| vec3(it.r, it.g, it.b) / 0.4 - 1.0)
    };
    pixels().map(|(x, y)| decode(frame.pixel(x, y).unwrap())).collect()
}

fn sharp() -> Harness {
    Harness::with_options(with(Options::default(), |it| it.multisampling = false))
}

#[test]
fn a_map_follows_given_tangents_under_a_mirror_and_else_its_own_coordinates() {
    let mut harness = sharp();
    let texture = harness.smooth_texture(TextureKind::Data, 1, &[encode(vec3(0.48, 0.36, 0.8))]);
    let turned =
        with(Map::new(texture), |it| it.transform = Affine2::from_angle(std::f32::consts::FRAC_PI_2));
    let cases = [
        (Vec4::ZERO, Map::new(texture), 1.0, vec3(0.48, 0.36, -0.8)),
        (Vec4::ZERO, Map::new(texture), -1.0, vec3(-0.48, 0.36, -0.8)),
        (Vec4::ZERO, turned, 1.0, vec3(-0.36, 0.48, -0.8)),
        (Vec4::new(0.0, 1.0, 0.0, 1.0), Map::new(texture), 1.0, vec3(0.36, 0.48, -0.8)),
        (Vec4::new(0.0, 1.0, 0.0, -1.0), Map::new(texture), -1.0, vec3(0.36, 0.48, -0.8)),
    ];
    for (tangent, map, mirror, expected) in cases {
        let quad = harness.quad_of(
            &quad_vertices().map(|vertex| with(vertex, |it| it.tangent = tangent)),
            with(matte_white(), |it| it.normal_map = Some(map)),
        );
        let found = normals(&mut harness, Instance::new(quad, Affine3A::from_scale(vec3(mirror, 1.0, 1.0))))
            [32 * 65]
            .unwrap();
        assert!(found.angle_between(expected) < 0.02, "{found} for {tangent} and {mirror}");
    }
}

/// A cube with smooth normals, whose map has been baked to make its faces flat again: the hardest common case.
#[test]
fn a_baked_cube_has_flat_faces_within_two_degrees() {
    let mut harness = sharp();
    let mut shape = cube();
    shape.vertices.iter_mut().for_each(|vertex| vertex.normal = vertex.position.normalize());
    // The frame of the face at -Z, as MikkTSpace makes it: at each corner, the directions of U and of -V in the normal's plane.
    let face = cube().vertices.into_iter().filter(|vertex| vertex.normal == Vec3::NEG_Z).collect::<Vec<_>>();
    let (right, up) = (face[1].position - face[0].position, face[0].position - face[2].position);
    let frames = Vec::from_iter(
        face.iter()
            .map(|it| it.position.normalize())
            .map(|normal| (normal, right.reject_from(normal).normalize())),
    );
    let bake = |index: u32| {
        let Vec2 { x: u, y: v } = (Vec2::new((index % 128) as f32, (index / 128) as f32) + 0.5) / 128.0;
        let weights = [1.0 - u.max(v), (u - v).max(0.0), (v - u).max(0.0), u.min(v)];
        let (normal, tangent) =
            frames.iter().zip(weights).fold((Vec3::ZERO, Vec3::ZERO), |sum, (frame, weight)| {
                (sum.0 + frame.0 * weight, sum.1 + frame.1 * weight)
            });
        let bitangent = normal.cross(tangent) * normal.cross(tangent).dot(up).signum();
        encode((glam::Mat3::from_cols(tangent, bitangent, normal).inverse() * Vec3::NEG_Z).normalize())
    };
    let texture = harness.smooth_texture(TextureKind::Data, 128, &Vec::from_iter((0..128 * 128).map(bake)));
    let mapped =
        shape.add_to(&mut harness, with(matte_white(), |it| it.normal_map = Some(Map::new(texture))));
    let parts = [Part::new(0..36, matte_white())];
    let plain = harness
        .add_mesh(with(Mesh::new(&shape.vertices, &shape.indices, &parts), |it| it.always_tangents = true))
        .unwrap();
    let flat = harness.cube(matte_white());
    for transform in [
        Affine3A::from_rotation_y(0.6) * Affine3A::from_rotation_x(0.5),
        Affine3A::from_scale(vec3(-1.0, 1.0, 1.0)) * Affine3A::from_rotation_x(2.4),
    ] {
        let expected = normals(&mut harness, Instance::new(flat, transform));
        for instance in [
            Instance::new(mapped, transform),
            with(Instance::new(plain, transform), |it| it.normal_map = Some(texture)),
        ] {
            let found = normals(&mut harness, instance);
            let errors =
                Vec::from_iter(found.iter().zip(&expected).filter_map(|(found, expected)| {
                    Some((*found)?.angle_between((*expected)?).to_degrees())
                }));
            let mean = errors.iter().sum::<f32>() / errors.len() as f32;
            assert!(errors.len() > 1000 && mean < 2.0, "{mean}° over {} pixels", errors.len());
        }
    }
}
