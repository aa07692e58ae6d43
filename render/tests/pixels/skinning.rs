use b3d_render::*;
use glam::{Affine3A, Mat4, Quat, Vec3, vec3};

use crate::harness::*;

/// A ball whose vertices each follow four of five joints, with weights that do not add up to 1.
fn blob() -> (TestMesh, Vec<Influence>) {
    let shape = sphere(8);
    let influence = |vertex: &Vertex| {
        let [x, y, z] = (vertex.position + 1.0).to_array();
        Influence::new([4, 0, 3, 1], [x * x, y * y * y, z, 0.25])
    };
    let influences = shape.vertices.iter().map(influence).collect();
    (shape, influences)
}

fn add_skinned(
    harness: &mut Harness,
    shape: &TestMesh,
    influences: &[Influence],
    material: Material,
) -> MeshId {
    let parts = &[Part::new(0..shape.indices.len() as u32, material)];
    let mesh = Mesh::new(&shape.vertices, &shape.indices, parts);
    harness.add_skinned_mesh(mesh, influences).unwrap()
}

fn rigid_cube(harness: &mut Harness) -> MeshId {
    add_skinned(harness, &cube(), &[Influence::rigid(0); 24], matte_white())
}

fn random_joints(seed: u64) -> [Affine3A; 5] {
    let mut random = seeded(seed);
    let mut vector = |size: f32| (vec3(random(), random(), random()) - 0.5) * size;
    [(); 5].map(|()| {
        Affine3A::from_scale_rotation_translation(
            1.0 + vector(1.0),
            Quat::from_scaled_axis(vector(2.0)),
            vector(2.0),
        )
    })
}

fn skinned_on_the_cpu(shape: &TestMesh, influences: &[Influence], joints: &[Affine3A]) -> TestMesh {
    let vertices =
        shape.vertices.iter().zip(influences).map(|(vertex, Influence { joints: used, weights, .. })| {
            let sum: Mat4 =
                (0..4).map(|slot| Mat4::from(joints[usize::from(used[slot])]) * weights[slot]).sum();
            let mean = Affine3A::from_mat4(sum / weights.iter().sum::<f32>());
            let normal = mean.matrix3.inverse().transpose() * vertex.normal;
            Vertex::new(mean.transform_point3(vertex.position), normal, vertex.uv)
        });
    TestMesh { vertices: vertices.collect(), indices: shape.indices.clone() }
}

/// How many pixels differ by more than rounding.
fn differences(one: &Screenshot, other: &Screenshot) -> usize {
    let pairs = one.rgba().chunks(4).zip(other.rgba().chunks(4));
    pairs.filter(|(one, other)| one.iter().zip(*other).any(|(one, other)| one.abs_diff(*other) > 2)).count()
}

#[test]
fn posed_meshes_and_their_shadows_look_as_they_do_when_skinned_on_the_cpu() {
    let (mut harness, (shape, influences)) = (Harness::new(), blob());
    let wall = harness.quad(matte_white());
    harness.add(Instance::new(wall, full_frame()));
    let holes = harness.texture(2, &[[255; 4], [0; 4], [255; 4], [255; 4]]);
    let cutout = with(textured(holes), |it| it.alpha_mode = AlphaMode::Cutout(0.5));
    let place = |x, y, scale| {
        Affine3A::from_scale_rotation_translation(scale, Quat::from_rotation_z(x), vec3(x, y, 22.0))
    };
    let cases = [
        (matte_white(), place(-10.0, 10.0, Vec3::splat(6.0)), 1.0),
        (matte_white(), place(9.0, 10.0, vec3(-7.0, 4.0, 5.0)), 1.0),
        (cutout, place(-10.0, -8.0, Vec3::splat(6.0)), 1.0),
        (matte_white(), place(9.0, -8.0, Vec3::splat(6.0)), 0.5),
    ];
    let mut render = |is_on_gpu: bool, casts_shadow: bool| {
        let mut ids = Vec::new();
        for (seed, (material, transform, alpha)) in (1..).zip(cases) {
            let joints = random_joints(seed);
            let mesh = match is_on_gpu {
                true => add_skinned(&mut harness, &shape, &influences, material),
                false => skinned_on_the_cpu(&shape, &influences, &joints).add_to(&mut harness, material),
            };
            let instance = Instance::new(mesh, transform);
            let id = harness.add(with(instance, |it| (it.color.a, it.casts_shadow) = (alpha, casts_shadow)));
            if is_on_gpu {
                harness.set_instance_joints(id, &joints).unwrap();
            }
            ids.push(id);
        }
        let frame = harness.render_with(&[camera()], &sun(vec3(0.7, -0.7, 1.0)));
        ids.into_iter().for_each(|id| harness.remove_instance(id).unwrap());
        frame
    };
    let (reference, posed, unshadowed) = (render(false, true), render(true, true), render(true, false));
    // Rounding may move a sample on an edge to its other side.
    assert!(differences(&reference, &posed) <= 2, "{} pixels differ", differences(&reference, &posed));
    assert!(differences(&posed, &unshadowed) > 200);
}

#[test]
fn a_crowd_in_different_poses_is_one_draw_and_each_is_culled_where_its_joints_put_it() {
    let mut harness = Harness::new();
    let mesh = rigid_cube(&mut harness);
    let (ahead, behind) = (30.0 * Vec3::Z, -300.0 * Vec3::Z);
    for (count, origin, posed) in [(20, behind, ahead), (50, ahead, behind)] {
        for number in 0..count {
            let id = harness.add(Instance::new(mesh, Affine3A::from_translation(origin)));
            let joint = Affine3A::from_translation(posed - origin + number as f32 * Vec3::X);
            harness.set_instance_joints(id, &[joint]).unwrap();
        }
    }
    harness.render_with(&[camera()], &darkness());
    // One for the picture, and one for its ambient occlusion.
    assert_eq!((harness.stats().instances, harness.stats().draw_calls), (20, 2));
    harness.render_with(&[camera()], &darkness());
    assert_eq!(harness.stats().instance_upload_bytes, 0);
}

#[test]
fn joints_outlast_moves_and_restyling_but_not_a_change_of_mesh() {
    let mut harness = Harness::new();
    let (mesh, other) = (rigid_cube(&mut harness), rigid_cube(&mut harness));
    let flat = |x, y| covering(x, y, 8) * Affine3A::from_scale(vec3(1.0, 1.0, 0.01));
    let id = harness.add(bright(mesh, flat(0, 0), RED));
    // 16 pixels to the right.
    let joints = [Affine3A::from_translation(4.0 * Vec3::X)];
    harness.set_instance_joints(id, &joints).unwrap();
    assert_pixel(&harness.render(), 20, 4, RED);

    harness.set_instance_transform(id, flat(32, 16) * Affine3A::from_scale(vec3(-1.0, 1.0, 1.0))).unwrap();
    assert_pixel(&harness.render(), 20, 20, RED);
    harness.set_instance(id, &bright(mesh, flat(0, 32), GREEN)).unwrap();
    assert_pixel(&harness.render(), 20, 36, GREEN);

    harness.set_instance(id, &bright(other, flat(0, 32), BLUE)).unwrap();
    assert_pixel(&harness.render(), 4, 36, BLUE);
    harness.set_instance_joints(id, &joints).unwrap();
    let (TestMesh { vertices, indices }, parts) = (&cube(), &[Part::new(0..36, matte_white())]);
    harness.replace_mesh(other, Mesh::new(vertices, indices, parts)).unwrap();
    assert_pixel(&harness.render(), 4, 36, BLUE);
    assert!(harness.set_instance_joints(id, &joints).is_err());
}

#[test]
fn bad_influences_and_joints_are_refused_with_their_cause() {
    let (mut harness, (shape, influences)) = (Harness::new(), blob());
    let parts = &[Part::new(0..6, matte_white())];
    let vertices = quad_vertices();
    let quad = Mesh::new(&vertices, &QUAD_INDICES, parts);
    let mut refusal =
        |influences: &[Influence]| harness.add_skinned_mesh(quad, influences).unwrap_err().to_string();
    assert!(refusal(&[Influence::rigid(0); 3]).contains("3 influences for 4 vertices"));
    for weights in [[0.0; 4], [2.0, -1.0, 0.0, 0.0], [f32::NAN; 4], [f32::MAX; 4]] {
        assert!(refusal(&[Influence::new([0; 4], weights); 4]).contains("weights of vertex 0"));
    }

    let mesh = add_skinned(&mut harness, &shape, &influences, matte_white());
    let id = harness.add(Instance::new(mesh, Affine3A::IDENTITY));
    let mut refusal = |joints: &[Affine3A]| harness.set_instance_joints(id, joints).unwrap_err().to_string();
    assert!(refusal(&[Affine3A::IDENTITY; 4]).contains("4 joints, and the mesh uses 5"));
    assert!(refusal(&[Affine3A::NAN; 5]).contains("not finite"));
}
