use std::fmt::Debug;

use b3d_render::*;
use glam::{Affine3A, Quat, Vec3};

use crate::stage::*;

#[track_caller]
fn assert_refused<T: Debug>(result: Result<T, Error>, cause: &str) {
    match result {
        Err(Error::Invalid(reason)) if reason.contains(cause) => {}
        other => panic!("expected a refusal that names '{cause}', not {other:?}"),
    }
}

/// Runs `attempts` on a scene of one instance, and checks that they left no trace.
fn changes_nothing(attempts: impl FnOnce(&mut Stage, MeshId, InstanceId)) {
    let mut stage = Stage::new();
    let quad = stage.quad(Material::default());
    let id = stage.add(bright(quad, covering(8, 8, 40), RED));
    let before = stage.shoot();
    let mesh_bytes = stage.stats().mesh_bytes;
    attempts(&mut stage, quad, id);
    assert_eq!(stage.shoot(), before);
    assert_eq!((stage.stats().instances, stage.stats().mesh_bytes), (1, mesh_bytes));
}

#[test]
fn a_broken_mesh_is_refused() {
    changes_nothing(|stage, quad, _| {
        let part = |indices| [Part { indices, material: Material::default() }];
        let good = Mesh { vertices: &quad_vertices(), indices: &QUAD_INDICES, parts: &part(0..6) };
        let not_finite = with(quad_vertices(), |vertices| vertices[2].position.y = f32::NAN);
        for (mesh, cause) in [
            (Mesh { vertices: &not_finite, ..good }, "vertex 2"),
            (Mesh { indices: &[0, 1, 2, 0, 2, 4], ..good }, "index 4"),
            (Mesh { parts: &part(3..9), ..good }, "6 indices"),
            (Mesh { parts: &part(0..4), ..good }, "whole triangles"),
        ] {
            assert_refused(stage.add_mesh(mesh), cause);
            assert_refused(stage.replace_mesh(quad, mesh), cause);
        }
    });
}

#[test]
fn an_impossible_size_is_refused() {
    changes_nothing(|stage, _, _| {
        let sampler = Sampler::default();
        assert_refused(stage.add_texture(2, 2, &[0; 15], sampler), "needs 16 bytes");
        assert_refused(stage.add_texture(u32::MAX, u32::MAX, &[], sampler), "bytes");
        assert_refused(stage.add_texture(0, 4, &[], sampler), "0×4");
        assert_refused(stage.add_texture(1 << 20, 1, &vec![0; 4 << 20], sampler), "limit");
        assert_refused(stage.resize(u32::MAX, 1), "limit");
        assert_eq!(stage.size(), (SIZE, SIZE));
    });
    assert_refused(Renderer::offscreen(0, 5, &Options::default()).map(drop), "empty");
}

#[test]
fn an_instance_that_is_not_finite_is_refused() {
    changes_nothing(|stage, quad, id| {
        let nowhere = Affine3A::from_translation(Vec3::INFINITY);
        let good = Instance::new(quad, full_frame());
        assert_refused(stage.set_instance_transform(id, nowhere), "transform");
        for (instance, cause) in [
            (Instance::new(quad, nowhere), "transform"),
            (with(good, |it| it.color.g = f32::NAN), "colour"),
            (with(good, |it| it.uv_offset.x = f32::NAN), "UV"),
        ] {
            assert_refused(stage.add_instance(&instance), cause);
            assert_refused(stage.set_instance(id, &instance), cause);
        }
    });
}

#[test]
fn what_has_been_removed_is_refused() {
    changes_nothing(|stage, quad, id| {
        let texture = stage.add_texture(1, 1, &[0; 4], Sampler::default()).unwrap();
        let mesh = stage.quad(Material::default());
        let instance = stage.add(Instance::new(mesh, full_frame()));
        stage.remove_instance(instance).unwrap();
        stage.remove_mesh(mesh).unwrap();
        stage.remove_texture(texture).unwrap();

        assert_refused(stage.remove_instance(instance), "instance");
        assert_refused(stage.set_instance_transform(instance, full_frame()), "instance");
        assert_refused(stage.remove_mesh(mesh), "mesh");
        assert_refused(stage.set_instance(id, &Instance::new(mesh, full_frame())), "mesh");
        assert_refused(stage.remove_texture(texture), "texture");
        let textured = with(Instance::new(quad, full_frame()), |it| it.texture = Some(texture));
        assert_refused(stage.add_instance(&textured), "texture");
    });
}

#[test]
fn a_draw_with_a_bad_camera_or_light_draws_nothing() {
    changes_nothing(|stage, _, _| {
        for (bad, cause) in [
            (with(camera(), |it| it.position.x = f32::NAN), "position"),
            (with(camera(), |it| it.orientation = Quat::from_array([0.0; 4])), "orientation"),
            (with(camera(), |it| it.vertical_fov = 60.0), "field of view"),
            (with(camera(), |it| it.near = 0.0), "range"),
            (with(camera(), |it| it.far = it.near), "range"),
        ] {
            assert_refused(stage.draw(&[backdrop(BLUE, None), bad], &Lighting::default()), cause);
        }
        let sun = DirectionalLight::new(Vec3::Z);
        for (lights, cause) in [
            (vec![DirectionalLight::new(Vec3::ZERO)], "direction"),
            (vec![with(sun, |it| it.intensity = -1.0)], "intensity"),
            (vec![sun; MAX_DIRECTIONAL_LIGHTS + 1], "limit"),
        ] {
            let lighting = with(Lighting::default(), |it| it.directional = lights);
            assert_refused(stage.draw(&[backdrop(BLUE, None)], &lighting), cause);
        }
        assert_middle(&stage.flip(), BLACK);
    });
}
