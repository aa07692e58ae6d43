use b3d_render::*;
use glam::{Affine3A, Vec3};

use crate::harness::*;

fn own_colour(cell: u32) -> Rgb {
    [(cell % SIZE * 4) as u8, (cell / SIZE * 4) as u8, 99]
}

/// One instance on every pixel.
fn fill(harness: &mut Harness, quad: MeshId) -> Vec<InstanceId> {
    (0..SIZE * SIZE)
        .map(|i| harness.add(bright(quad, covering(i % SIZE, i / SIZE, 1), own_colour(i))))
        .collect()
}

#[test]
fn thousands_of_copies_with_their_own_colours_are_one_mesh_and_one_draw() {
    let mut harness = Harness::new();
    let quad = harness.quad(Material::default());
    fill(&mut harness, quad);
    let frame = harness.render();
    (0..SIZE * SIZE).for_each(|i| assert_pixel(&frame, i % SIZE, i / SIZE, own_colour(i)));
    let stats = harness.stats();
    assert_eq!((stats.draw_calls, stats.instances, stats.triangles), (1, 4096, 8192));
    // A vertex with no tangent is 14 floats.
    assert_eq!(stats.mesh_bytes as usize, 4 * 56 + size_of_val(&QUAD_INDICES));
}

#[test]
fn only_changed_instances_are_uploaded() {
    let mut harness = Harness::new();
    let quad = harness.quad(Material::default());
    let ids = fill(&mut harness, quad);
    let first = harness.render();
    let everything = harness.stats().instance_upload_bytes;
    assert_eq!(harness.render(), first);
    assert_eq!(harness.stats().instance_upload_bytes, 0);

    harness.set_instance_transform(ids[0], covering(63, 63, 1)).unwrap();
    harness.set_instance_transform(ids[4095], covering(0, 0, 1)).unwrap();
    let frame = harness.render();
    assert_pixel(&frame, 0, 0, own_colour(4095));
    assert_pixel(&frame, 63, 63, own_colour(0));
    assert!((1..everything / 100).contains(&harness.stats().instance_upload_bytes));
}

#[test]
fn each_part_has_its_own_material_and_one_draw() {
    let mut harness = Harness::new();
    let part = |indices, rgb| Part::new(indices, with(Material::default(), |it| it.base_color = color(rgb)));
    let parts = &[part(0..3, RED), part(3..3, GREEN), part(3..6, BLUE)];
    let mesh = harness.add_mesh(Mesh::new(&quad_vertices(), &QUAD_INDICES, parts)).unwrap();
    for x in [0, 20, 40] {
        harness.add(bright(mesh, covering(x, 0, 20), WHITE));
    }
    let frame = harness.render();
    assert_pixel(&frame, 55, 4, RED);
    assert_pixel(&frame, 44, 15, BLUE);
    let stats = harness.stats();
    assert_eq!((stats.draw_calls, stats.instances, stats.triangles), (2, 3, 6));
}

#[test]
fn instances_follow_their_mesh_from_empty_through_edits_to_removal() {
    let mut harness = Harness::new();
    let mesh = harness.add_mesh(Mesh::new(&[], &[], &[])).unwrap();
    let id = harness.add(bright(mesh, full_frame(), WHITE));
    assert_middle(&harness.render(), BLACK);
    for rgb in [RED, GREEN] {
        let vertices = &quad_vertices().map(|it| with(it, |it| it.color = color(rgb)));
        let parts = &[Part::new(0..6, Material::default())];
        harness.replace_mesh(mesh, Mesh::new(vertices, &QUAD_INDICES, parts)).unwrap();
        assert_middle(&harness.render(), rgb);
    }
    harness.remove_mesh(mesh).unwrap();
    assert_middle(&harness.render(), BLACK);
    assert_eq!((harness.stats().draw_calls, harness.stats().mesh_bytes), (0, 0));
    harness.remove_instance(id).unwrap();
}

#[test]
fn random_edits_with_frames_in_flight_match_a_model() {
    let mut harness = Harness::new();
    let meshes = [(); 3].map(|()| harness.quad(Material::default()));
    let mut fraction = seeded(7);
    let mut random = |bound: u32| (fraction() * bound as f32) as u32;
    let mut cells: [Option<(InstanceId, Rgb)>; 256] = [None; 256];

    for frame in 0..60 {
        for _ in 0..random(40) {
            let cell = random(256);
            let mirror = Affine3A::from_scale(Vec3::new(if random(2) == 0 { 1.0 } else { -1.0 }, 1.0, 1.0));
            let transform = covering(cell % 16 * 4, cell / 16 * 4, 4) * mirror;
            let rgb = [random(256) as u8, random(256) as u8, 200];
            let instance = bright(meshes[random(3) as usize], transform, rgb);
            cells[cell as usize] = match (cells[cell as usize], random(3)) {
                (None, _) => Some((harness.add(instance), rgb)),
                (Some((id, _)), 0) => harness.set_instance(id, &instance).map(|()| Some((id, rgb))).unwrap(),
                (Some((id, _)), 1) => harness.remove_instance(id).map(|()| None).unwrap(),
                (Some(old), _) => {
                    harness.set_instance_transform(old.0, transform).map(|()| Some(old)).unwrap()
                }
            };
        }
        harness.draw(&[camera()], &Lighting::default()).unwrap();
        harness.present().unwrap();
        assert_eq!(harness.stats().instances, cells.iter().flatten().count() as u64);
        // Reading back waits for the GPU, so most frames go unread and overlap.
        if frame % 6 == 5 {
            let frame = harness.screenshot().unwrap();
            for (i, cell) in (0..).zip(cells) {
                assert_pixel(frame, i % 16 * 4, i / 16 * 4, cell.map_or(BLACK, |(_, rgb)| rgb));
            }
        }
    }
}
