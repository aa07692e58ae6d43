//! Primitives, meshes built in code, and texture files.

use b3d_api::*;

use crate::support::*;

#[test]
fn primitives_are_centred_and_span_two_metres() {
    for mesh in [b3d_create_cube(), b3d_create_sphere(8), b3d_create_cylinder(8), b3d_create_cone(8)] {
        assert_eq!(b3d_get_mesh_bounds(mesh), (Vec3::NEG_ONE, Vec3::ONE));
    }
    assert_eq!(b3d_get_mesh_bounds(b3d_create_capsule(0.5, 3.0)).1, Vec3::new(0.5, 1.5, 0.5));
    assert_eq!(b3d_create_sphere(i32::MAX), Entity::NULL);
    assert_error("`segments`");
}

#[test]
fn vertices_and_triangles_count_from_zero_and_a_failure_is_minus_one() {
    let mesh = b3d_create_mesh();
    assert_eq!([0.0, 1.0, 2.0].map(|x| b3d_add_vertex(mesh, x, x * x, 0.0, 0.0, 0.0)), [0, 1, 2]);
    assert_eq!(b3d_add_triangle(mesh, 0, 1, 2), 0);
    assert_eq!(b3d_add_triangle(mesh, 0, 3, 2), -1);
    assert_error("`b`: there is no vertex 3");
    assert_eq!(b3d_add_vertex(mesh, 0.0, 0.0, 0.0, f32::NAN, 0.0), -1);
    assert_error("`u`");
    assert_eq!(b3d_add_vertex(b3d_create_camera(), 0.0, 0.0, 0.0, 0.0, 0.0), -1);
    assert_error("is a camera, not a mesh");
    assert_eq!((b3d_count_vertices(mesh), b3d_count_triangles(mesh)), (3, 1));
    assert_eq!(b3d_get_vertex_position(mesh, 2), Vec3::new(2.0, 4.0, 0.0));
}

#[test]
fn a_texture_needs_four_bytes_a_pixel() {
    assert_eq!(b3d_create_texture(2, 2, &[0; 12]), Texture::NULL);
    assert_error("take 16 bytes, not 12");
    assert_eq!(b3d_create_texture(-1, 2, &[]), Texture::NULL);
    assert_error("`width`");
}

#[test]
fn a_texture_file_that_cannot_be_used_gives_its_path_and_the_cause() {
    let mut boastful_tga = [0; 18];
    boastful_tga[2] = 2;
    boastful_tga[12..17].copy_from_slice(&[0xff, 0x3f, 0xff, 0x3f, 32]);
    for (path, cause) in [
        (scratch("absent.png"), "absent.png\": "),
        (write("words.txt", "not a picture"), "words.txt\": it is not a PNG"),
        (write("boastful.tga", boastful_tga), "boastful.tga\": it is 16383 × 16383"),
        (scratch(""), "not a regular file"),
    ] {
        assert_eq!(b3d_load_texture(path, 0), Texture::NULL);
        assert_error(cause);
    }
}

#[test]
fn a_billboard_needs_a_texture_and_a_mode_and_has_no_vertices_to_edit() {
    let texture = b3d_create_texture(1, 1, &[0; 4]);
    for (texture, mode, argument) in [(Texture::NULL, BILLBOARD_FIXED, "`texture`"), (texture, 3, "`mode`")] {
        assert_eq!(b3d_create_billboard(texture, mode), Entity::NULL);
        assert_error(argument);
    }
    b3d_set_vertex_position(b3d_create_billboard(texture, BILLBOARD_FIXED), 0, 0.0, 0.0, 0.0);
    assert_error("is a billboard, not a mesh");
    b3d_set_billboard_mode(b3d_create_cube(), BILLBOARD_FIXED);
    assert_error("is a mesh, not a billboard");
}

#[test]
fn bounds_are_those_of_the_vertices_whatever_the_entitys_pose() {
    let cone = at(b3d_create_cone(4), 5.0, 6.0, 7.0);
    b3d_set_scale(cone, 2.0, -3.0, 4.0);
    b3d_set_rotation(cone, 10.0, 20.0, 30.0);
    assert_eq!(b3d_get_mesh_bounds(cone), (Vec3::NEG_ONE, Vec3::ONE));
    assert_eq!(b3d_get_mesh_bounds(b3d_create_mesh()), (Vec3::ZERO, Vec3::ZERO));
}

#[test]
fn a_primitive_has_as_many_sides_as_it_was_asked_for() {
    let meshes = [b3d_create_cube(), b3d_create_sphere(5), b3d_create_cylinder(7), b3d_create_cone(7)];
    assert_eq!(meshes.map(b3d_count_triangles), [12, 80, 24, 12]);
    assert!(vertices_of(meshes[1]).iter().all(|vertex| vertex.is_normalized()));
    assert_eq!(b3d_get_mesh_bounds(b3d_create_capsule(1.0, 0.5)), (Vec3::NEG_ONE, Vec3::ONE));
}
