use b3d_render::*;
use glam::{Affine3A, Quat, Vec3, vec3};

use crate::harness::*;

/// Whether each plane of [`camera`]'s frustum has a corner of the box inside it, by at least `margin`.
fn is_seen(in_view: Affine3A, min: Vec3, max: Vec3, far: f32, margin: f32) -> bool {
    let corner = |bits: u32| Vec3::select([1, 2, 4].map(|bit| bits & bit == 0).into(), min, max);
    let inside = (0..8).map(|bits| in_view.transform_point3(corner(bits)));
    let inside: Vec<_> =
        inside.map(|p| [p.z - p.x, p.z + p.x, p.z - p.y, p.z + p.y, p.z - 0.1, far - p.z]).collect();
    (0..6).all(|plane| inside.iter().any(|distances| distances[plane] >= margin))
}

#[test]
fn the_gpu_keeps_the_stretched_sheared_and_mirrored_boxes_that_a_cpu_count_does() {
    let mut harness = Harness::new();
    let off_centre = vec3(3.0, 0.0, -1.0);
    let shape = with(cube(), |it| it.vertices.iter_mut().for_each(|vertex| vertex.position += off_centre));
    let parts = &[0..18, 18..36].map(|indices| Part::new(indices, matte_white()));
    let mesh = harness.add_mesh(Mesh::new(&shape.vertices, &shape.indices, parts)).unwrap();
    let mut random = seeded(5);
    let mut vector = |size: f32| (vec3(random(), random(), random()) - 0.5) * size;
    let transforms: Vec<_> = (0..3000)
        .map(|_| {
            Affine3A::from_cols(
                vector(4.0).into(),
                vector(0.5).into(),
                vector(9.0).into(),
                vector(200.0).into(),
            )
        })
        .collect();
    let ids: Vec<_> = transforms.iter().map(|&transform| harness.add(bright(mesh, transform, RED))).collect();
    ids[..500].iter().for_each(|&id| harness.remove_instance(id).unwrap());

    for _ in 0..4 {
        let (position, orientation) = (vector(60.0), Quat::from_scaled_axis(vector(6.0)));
        let camera =
            with(camera(), |it| (it.position, it.orientation, it.far) = (position, orientation, 70.0));
        harness.render_with(&[camera], &darkness());
        let to_view = Affine3A::from_rotation_translation(orientation, position).inverse();
        let count = |margin| {
            let seen =
                |it: &&Affine3A| is_seen(to_view * **it, off_centre - 1.0, off_centre + 1.0, 70.0, margin);
            transforms[500..].iter().filter(seen).count() as u64
        };
        let stats = harness.stats();
        // For a box within a millimetre of a plane, the result depends on rounding.
        assert!(
            (count(1e-3)..=count(-1e-3)).contains(&stats.instances),
            "{} for {}",
            stats.instances,
            count(0.0)
        );
        assert!((50..1000).contains(&stats.instances));
        assert_eq!((stats.triangles, stats.draw_calls), (12 * stats.instances, 4));
    }
}

#[test]
fn cascades_take_only_the_casters_that_can_shade_the_view() {
    let mut harness = Harness::new();
    let cube = harness.cube(matte_white());
    // Under a sun that shines straight down: over the first cascade, under it, and behind the camera.
    for (count, place) in
        [(10, vec3(0.0, 900.0, 4.0)), (100, vec3(0.0, -300.0, 4.0)), (100, vec3(0.0, 0.0, -30.0))]
    {
        (0..count).for_each(|_| _ = harness.add(Instance::new(cube, Affine3A::from_translation(place))));
    }
    harness.render_with(&[camera()], &sun(Vec3::NEG_Y));
    assert_eq!((harness.stats().instances, harness.stats().shadow_casters), (0, 10));
}

#[test]
fn a_lone_instance_out_of_view_costs_no_draw() {
    let mut harness = Harness::new();
    let cube = harness.cube(matte_white());
    harness.add(Instance::new(cube, Affine3A::from_translation(-50.0 * Vec3::Z)));
    harness.render_with(&[camera()], &sun(Vec3::NEG_Y));
    assert_eq!(harness.stats().draw_calls, 0);
}

#[test]
fn a_million_copies_with_shadows_are_one_mesh_and_six_draws_and_send_nothing_while_still() {
    let mut harness = Harness::new();
    let (shape, mut random) = (cube(), seeded(9));
    let mesh = shape.add_to(&mut harness, matte_white());
    let mut copy = Instance::new(mesh, Affine3A::IDENTITY);
    for index in 0..1_000_000 {
        copy.transform.translation =
            [(index % 1000 - 500) as f32 * 8.0, -3.0, (index / 1000 - 500) as f32 * 8.0].into();
        copy.color.r = random();
        harness.add(copy);
    }
    let (cameras, lighting) = ([with(camera(), |it| it.far = 100.0)], sun(vec3(1.0, -2.0, 1.0)));
    harness.render_with(&cameras, &lighting);
    let frame = harness.render_with(&cameras, &lighting);
    let stats = harness.stats();
    // Four cascades, the depth for ambient occlusion, and the picture.
    assert_eq!((stats.draw_calls, stats.instance_upload_bytes), (6, 0));
    assert_eq!(stats.mesh_bytes as usize, 56 * shape.vertices.len() + size_of_val(&*shape.indices));
    // Rows 1 to 12 have 2 × row + 1 in view, and the one under the camera is too low.
    assert_eq!(stats.instances, 168);
    assert!(stats.shadow_casters > 0 && frame.pixel(MIDDLE, 44).unwrap()[1] > 50);
}
