//! Terrains with no graphics: their heights, bodies, collisions, copies and snapshots.

use b3d_api::*;
use image::{GrayImage, ImageBuffer, Luma};

use crate::support::*;

/// A terrain with a `height` for each column and row.
pub fn terrain_of(columns: i32, rows: i32, mut height: impl FnMut(i32, i32) -> f32) -> Entity {
    let terrain = b3d_create_terrain(columns, rows);
    let heights =
        (0..(columns + 1) * (rows + 1)).map(|index| height(index % (columns + 1), index / (columns + 1)));
    b3d_set_terrain_heights(terrain, 0, 0, columns + 1, &Vec::from_iter(heights));
    terrain
}

fn body_of(terrain: Entity, shape: i32) -> Body {
    b3d_init_physics();
    b3d_create_physics_body(terrain, shape, 0.0, 0.0, 0.0, 0.0)
}

/// What a camera picks when it looks straight down at a point.
fn pick_at(x: f32, z: f32) -> Option<Hit> {
    let camera = at(b3d_create_camera(), x, 50.0, z);
    b3d_set_rotation(camera, 90.0, 0.0, 0.0);
    b3d_set_camera_viewport(camera, 0, 0, 2, 2);
    b3d_camera_pick(camera, 1.0, 1.0)
}

#[test]
fn a_picture_gives_heights_in_all_its_precision_with_its_bottom_row_first() {
    let levels = vec![0, 1, 2, 40_000, 40_001, u16::MAX];
    ImageBuffer::<Luma<u16>, _>::from_vec(3, 2, levels.clone())
        .unwrap()
        .save(scratch("heights16.png"))
        .unwrap();
    b3d_mount_file("Maps/hills.png", &std::fs::read(scratch("heights16.png")).unwrap());
    let terrain = b3d_load_terrain("maps\\hills.png");
    assert_eq!(b3d_get_terrain_size(terrain), (2, 1));
    for (pixel, level) in (0..).zip(levels) {
        assert_eq!(b3d_get_terrain_height(terrain, pixel % 3, 1 - pixel / 3), f32::from(level) / 65_535.0);
    }

    GrayImage::from_pixel(2, 2, Luma([51])).save(scratch("heights8.png")).unwrap();
    assert_eq!(b3d_get_terrain_height(b3d_load_terrain(scratch("heights8.png")), 1, 1), 0.2);
    quarters().save(scratch("heights_rgb.png")).unwrap();
    let bounds = b3d_get_mesh_bounds(b3d_load_terrain(scratch("heights_rgb.png")));
    assert_eq!(bounds, (Vec3::new(0.0, 1.0 / 3.0, 0.0), Vec3::new(15.0, 1.0, 15.0)));
    assert_no_error();

    GrayImage::new(1, 9).save(scratch("heights_line.png")).unwrap();
    b3d_mount_file("noise.png", b"noise");
    for (path, words) in [
        (scratch("heights_line.png"), "at least 2"),
        ("noise.png".into(), "noise.png"),
        ("none.png".into(), "none.png"),
    ] {
        assert!(b3d_load_terrain(path).is_null());
        assert_error(words);
    }
}

#[test]
fn terrain_y_the_body_and_the_picks_agree_however_the_terrain_is_placed() {
    let mut random = fastrand::Rng::with_seed(1);
    let (terrain, parent) = (terrain_of(70, 37, |_, _| random.f32()), at(b3d_create_pivot(), 3.0, -2.0, 1.0));
    b3d_attach_entity(terrain, parent);
    b3d_set_entity_collision_mode(terrain, COLLIDE_POLYGON);
    for (angles, scale) in
        [([0.0; 3], [1.0; 3]), ([0.0, 130.0, 0.0], [-2.0, 3.0, 0.5]), ([20.0, 40.0, -15.0], [0.5, -2.0, 0.7])]
    {
        b3d_set_rotation_vec(parent, angles);
        b3d_set_scale_vec(terrain, scale);
        let points = [(); 30].map(|()| {
            b3d_transform_point(
                5.0 + 60.0 * random.f32(),
                0.5,
                5.0 + 27.0 * random.f32(),
                terrain,
                Entity::WORLD,
            )
        });
        points.iter().for_each(|it| {
            assert_within(pick_at(it.x, it.z).unwrap().point.y, b3d_terrain_y(terrain, it.x, it.z), 1e-3)
        });
        let body = body_of(terrain, BODY_TERRAIN);
        points.iter().for_each(|it| {
            assert_within(top_at(it.x, it.z).unwrap(), b3d_terrain_y(terrain, it.x, it.z), 1e-3)
        });
        b3d_free_physics_body(body);
    }

    let ramp = terrain_of(4, 4, |column, _| column as f32);
    assert_eq!([-9.0, 2.5, 9.0].map(|x| b3d_terrain_y(ramp, x, 7.0)), [0.0, 2.5, 4.0]);
    b3d_set_scale(ramp, 0.0, 0.0, 0.0);
    assert_eq!(b3d_terrain_y(ramp, 1.0, 1.0), 0.0);
    assert_no_error();
}

#[test]
fn the_body_of_every_shallow_copy_follows_heights_holes_materials_and_scale() {
    let terrain = b3d_create_terrain(8, 8);
    let (copy, own) =
        (at(b3d_copy_entity(terrain), 20.0, 0.0, 0.0), at(b3d_copy_mesh(terrain), 40.0, 0.0, 0.0));
    let [body, ..] = [terrain, copy, own].map(|entity| body_of(entity, BODY_TERRAIN));
    let (crate_, crate_body) = block(1.0, [1.0; 3], [6.5, 0.5, 6.5]);
    steps(90);
    assert!(b3d_is_physics_body_sleeping(crate_body));

    b3d_set_terrain_height(copy, 2, 3, 4.0);
    b3d_set_scale(terrain, 1.0, 2.0, 1.0);
    for (x, height) in [(2.0, 8.0), (22.0, 4.0), (42.0, 0.0)] {
        assert_within(top_at(x, 3.0).unwrap(), height, 1e-3);
    }
    b3d_set_terrain_material(terrain, 4, 1, 15);
    b3d_set_physics_part_material(body, 15, 77);
    let hit = b3d_ray_cast([4.5, 9.0, 1.5], [0.0, -20.0, 0.0], u32::MAX).unwrap();
    assert_eq!((hit.part, hit.material, b3d_get_terrain_material(copy, 4, 1)), (15, 77, 15));

    (0..9).for_each(|cell| b3d_set_terrain_hole(terrain, 5 + cell % 3, 5 + cell / 3, true));
    steps(60);
    assert!(b3d_entity_y(crate_) < -3.0);
    b3d_free_entity(terrain);
    assert_eq!([copy, own].map(|entity| b3d_get_terrain_hole(entity, 5, 5)), [true, false]);
    assert_no_error();
}

#[test]
fn a_terrain_takes_every_shape_of_body() {
    let terrain = terrain_of(4, 4, |column, row| if (column, row) == (2, 2) { 2.0 } else { 0.0 });
    for (shape, made, height) in
        [(BODY_MESH, BODY_TERRAIN, 0.0), (BODY_HULL, BODY_HULL, 0.5), (BODY_BOX, BODY_BOX, 2.0)]
    {
        assert_eq!(b3d_get_physics_body_shape(body_of(terrain, shape)), made);
        assert_within(top_at(0.5, 2.0).unwrap(), height, 1e-3);
    }
    assert_no_error();
    assert!(body_of(b3d_create_terrain(600, 600), BODY_HULL).is_null());
    assert_error("too many for any shape but BODY_TERRAIN");
    assert!(body_of(b3d_create_cube(), BODY_TERRAIN).is_null());
    assert_error("is a mesh, not a terrain");
}

#[test]
fn the_classic_collisions_meet_an_edit_at_once_and_pass_through_a_hole() {
    let (terrain, ball) = (b3d_create_terrain(100, 100), b3d_create_pivot());
    b3d_set_entity_type(terrain, 1);
    b3d_set_entity_type(ball, 2);
    b3d_set_entity_radius(ball, 0.25);
    b3d_collisions(2, 1, COLLIDE_POLYGON, RESPONSE_STOP);
    let dropped = || {
        b3d_reset_entity(at(ball, 70.5, 30.0, 20.5));
        at(ball, 70.5, -30.0, 20.5);
        b3d_update_world();
        b3d_entity_y(ball)
    };
    assert_within(dropped(), 0.25, 0.01);
    b3d_set_terrain_heights(terrain, 70, 20, 2, &[9.0; 4]);
    b3d_set_terrain_material(terrain, 70, 20, 3);
    assert_within(dropped(), 9.25, 0.01);
    assert_eq!(b3d_entity_collisions(ball)[0].part, 3);
    b3d_set_terrain_hole(terrain, 70, 20, true);
    assert_eq!((dropped(), b3d_terrain_y(terrain, 70.5, 20.5)), (-30.0, 9.0));
    assert_no_error();
}

#[test]
fn a_restore_brings_back_the_heights_and_a_replay_of_edits_gives_the_same_bits() {
    let (terrain, scenery) = (b3d_create_terrain(4096, 4096), b3d_create_terrain(2, 2));
    body_of(terrain, BODY_TERRAIN);
    let (crate_, _) = block(1.0, [1.0; 3], [3000.0, 0.5, 64.0]);
    let start = b3d_save_physics();
    let [first, second] = [(); 2].map(|()| {
        for step in 1..=20 {
            b3d_set_terrain_height(terrain, 3000, 64, 0.1 * step as f32);
            b3d_step_physics();
        }
        assert!(b3d_entity_y(crate_) > 1.0);
        let checksum = b3d_physics_checksum();
        b3d_set_terrain_hole(terrain, 9, 9, true);
        b3d_set_terrain_height(scenery, 1, 1, 5.0);
        b3d_free_entity(terrain);

        assert!(b3d_restore_physics(start));
        assert_eq!([b3d_terrain_y(terrain, 3000.0, 64.0), b3d_get_terrain_height(scenery, 1, 1)], [0.0; 2]);
        assert_within(top_at(9.5, 9.5).unwrap(), 0.0, 1e-3);
        checksum
    });
    assert_eq!(first, second);

    // A new terrain in the place of one that is gone is left alone.
    b3d_free_entity(scenery);
    let new = terrain_of(3, 3, |_, _| 1.0);
    assert!(b3d_restore_physics(start));
    assert_eq!(b3d_get_terrain_height(new, 3, 3), 1.0);
    assert_no_error();
}

#[test]
fn settings_are_read_back_and_bad_ones_change_nothing() {
    let (terrain, texture) = (b3d_create_terrain(3, 2), b3d_create_texture(1, 1, &[9; 4]));
    b3d_set_terrain_tolerance(terrain, 5.0);
    b3d_set_terrain_layer(terrain, 5, texture, 1.0);
    b3d_set_terrain_layer_heights(terrain, 5, -1.0, 2.0, 0.5);
    b3d_set_terrain_layer_slopes(terrain, 5, 10.0, 20.0, 3.0);
    b3d_set_terrain_layer_splat(terrain, 5, SPLAT_BLUE);
    b3d_set_terrain_layer_normal_map(terrain, 5, texture);
    b3d_set_terrain_splat_map(terrain, texture);
    b3d_set_terrain_layer(terrain, 5, texture, 7.0);
    b3d_set_scale(terrain, 1.0, 100.0, 1.0);
    body_of(terrain, BODY_TERRAIN);

    let refusals: [(&str, &dyn Fn()); _] = [
        ("`columns`", &|| _ = b3d_create_terrain(0, 1)),
        ("`rows`", &|| _ = b3d_create_terrain(1, 16_384)),
        ("`column`", &|| b3d_set_terrain_height(terrain, 4, 0, 1.0)),
        ("`height`", &|| b3d_set_terrain_height(terrain, 0, 0, f32::NAN)),
        ("200000 m in body", &|| b3d_set_terrain_height(terrain, 0, 0, 2000.0)),
        ("`heights`", &|| b3d_set_terrain_heights(terrain, 0, 0, 2, &[1.0, f32::INFINITY])),
        ("whole rows", &|| b3d_set_terrain_heights(terrain, 0, 0, 2, &[1.0; 3])),
        ("up to 3 whole rows", &|| b3d_set_terrain_heights(terrain, 0, 0, 1, &[1.0; 4])),
        ("`width`", &|| b3d_set_terrain_heights(terrain, 1, 0, 4, &[1.0; 4])),
        ("`row`", &|| b3d_set_terrain_hole(terrain, 0, 2, true)),
        ("`material`", &|| b3d_set_terrain_material(terrain, 0, 0, 16)),
        ("`pixels`", &|| b3d_set_terrain_tolerance(terrain, -1.0)),
        ("`layer`", &|| b3d_set_terrain_layer(terrain, 6, texture, 1.0)),
        ("`size`", &|| b3d_set_terrain_layer(terrain, 5, texture, 0.0)),
        ("`max`", &|| b3d_set_terrain_layer_heights(terrain, 5, 2.0, 1.0, 0.0)),
        ("`min`", &|| b3d_set_terrain_layer_slopes(terrain, 5, -1.0, 1.0, 0.0)),
        ("`channel`", &|| b3d_set_terrain_layer_splat(terrain, 5, 5)),
        ("has no texture", &|| b3d_set_terrain_layer_splat(terrain, 0, SPLAT_RED)),
        ("is a terrain, not a mesh", &|| _ = b3d_count_vertices(terrain)),
    ];
    for (words, refused) in refusals {
        refused();
        assert_error(words);
    }
    assert_eq!(b3d_get_mesh_bounds(terrain), (Vec3::ZERO, Vec3::new(3.0, 0.0, 2.0)));
    assert_eq!(
        (b3d_get_terrain_tolerance(terrain), b3d_get_terrain_layer(terrain, 5)),
        (5.0, (texture, 7.0))
    );
    assert_eq!(b3d_get_terrain_layer_heights(terrain, 5), (-1.0, 2.0, 0.5));
    assert_eq!(b3d_get_terrain_layer_slopes(terrain, 5), (10.0, 20.0, 3.0));
    assert_eq!(b3d_get_terrain_layer_splat(terrain, 5), SPLAT_BLUE);
    assert_eq!(
        [b3d_get_terrain_layer_normal_map(terrain, 5), b3d_get_terrain_splat_map(terrain)],
        [texture; 2]
    );
    assert_no_error();
}
