//! What a copy takes, what it shares, and what it leaves behind.

use b3d_api::*;

use crate::gltf_fixture::Fixture;
use crate::support::*;

fn color_after_painting_a_copy(source: Entity, copy: fn(Entity) -> Entity) -> Vec3 {
    b3d_set_entity_color(source, 1.0, 2.0, 3.0);
    let copy = copy(source);
    assert_eq!(b3d_get_entity_color(copy), Vec3::new(1.0, 2.0, 3.0));
    b3d_set_entity_color(copy, 9.0, 9.0, 9.0);
    b3d_get_entity_color(source)
}

#[test]
fn a_copy_of_any_kind_takes_the_local_transform_and_hidden_flag_then_is_independent() {
    for source in
        [b3d_create_pivot(), b3d_create_cube(), b3d_create_camera(), b3d_create_light(LIGHT_DIRECTIONAL)]
    {
        b3d_set_parent(source, at(b3d_create_pivot(), 100.0, 0.0, 0.0));
        b3d_set_position(source, 1.0, 2.0, 3.0);
        b3d_set_rotation(source, 10.0, 20.0, 30.0);
        b3d_set_scale(source, 4.0, 5.0, 6.0);
        b3d_hide_entity(source);
        let copy = b3d_copy_entity(source);
        b3d_set_position(source, 0.0, 0.0, 0.0);
        b3d_show_entity(source);

        assert_near(b3d_get_world_position(copy), [1.0, 2.0, 3.0]);
        assert_near(angles(copy), [10.0, 20.0, 30.0]);
        assert_near(b3d_get_scale(copy), [4.0, 5.0, 6.0]);
        assert_eq!([source, copy].map(b3d_is_entity_hidden), [false, true]);
    }
}

#[test]
fn a_copy_has_no_parent_children_or_body_and_the_source_keeps_its_own() {
    b3d_init_physics();
    let (parent, source) = (b3d_create_pivot(), b3d_create_cube());
    b3d_set_parent(source, parent);
    let (child, body) = (child_of(source), b3d_create_physics_body(source, BODY_BOX, 1.0, 0.0, 0.0, 0.0));
    frames(30);
    let copy = b3d_copy_entity(source);
    let ties = |entity| (b3d_get_parent(entity), b3d_get_children(entity), b3d_get_entity_body(entity));
    assert_eq!(ties(copy), (Entity::WORLD, vec![], Body::NULL));
    assert_eq!(ties(source), (parent, vec![child], body));
    assert_near(position(copy), b3d_get_physics_body_position(body));
}

#[test]
fn shallow_copies_share_vertices_and_outlive_their_source() {
    let (source, stranger) = (b3d_create_cube(), b3d_create_cube());
    let (shallow, deep, clone) = (b3d_copy_entity(source), b3d_copy_mesh(source), b3d_clone_entity(source));
    b3d_set_vertex_position(source, 0, 7.0, 0.0, 0.0);
    b3d_free_entity(source);
    let widths = [shallow, clone, deep, stranger].map(|mesh| b3d_get_mesh_bounds(mesh).1.x);
    assert_eq!(widths, [7.0, 7.0, 1.0, 1.0]);
}

#[test]
fn copies_of_a_loaded_mesh_share_their_material_unless_it_was_loaded_with_the_flag() {
    let file = Fixture::square().save_glb("copies.glb");
    let (kept, changed) = (Vec3::new(1.0, 2.0, 3.0), Vec3::splat(9.0));
    assert_eq!(color_after_painting_a_copy(b3d_load_mesh(&file, 0), b3d_copy_entity), changed);
    assert_eq!(color_after_painting_a_copy(b3d_load_mesh(&file, BBR_TEXTURE_UV), b3d_copy_entity), kept);
    assert_eq!(color_after_painting_a_copy(b3d_load_mesh(&file, 0), b3d_clone_entity), kept);
    assert_eq!(color_after_painting_a_copy(b3d_load_mesh(&file, 0), b3d_copy_mesh), kept);
}

#[test]
fn copies_of_a_mesh_built_in_code_have_their_own_material() {
    for source in [b3d_create_mesh(), b3d_create_cube()] {
        assert_eq!(color_after_painting_a_copy(source, b3d_copy_entity), Vec3::new(1.0, 2.0, 3.0));
    }
}

#[test]
fn a_tint_is_never_shared() {
    let source = b3d_load_mesh(Fixture::square().save_glb("tint.glb"), 0);
    let copy = b3d_copy_entity(source);
    b3d_set_entity_tint(copy, 1.0, 2.0, 3.0);
    assert_eq!([source, copy].map(b3d_get_entity_tint), [Vec3::splat(255.0), Vec3::new(1.0, 2.0, 3.0)]);
    assert_eq!(b3d_get_entity_color(copy), Vec3::splat(255.0));
}

#[test]
fn a_copied_camera_or_light_has_its_own_settings() {
    let (camera, light) = (b3d_create_camera(), b3d_create_light(LIGHT_DIRECTIONAL));
    assert_eq!((b3d_get_camera_fov(camera), b3d_get_light_intensity(light)), (60.0, 1.0));
    b3d_set_camera_fov(camera, 35.0);
    b3d_set_light_intensity(light, 2.0);
    let copies = [camera, light].map(b3d_copy_entity);
    b3d_set_camera_fov(camera, 80.0);
    b3d_set_light_intensity(light, 3.0);
    assert_eq!((b3d_get_camera_fov(copies[0]), b3d_get_light_intensity(copies[1])), (35.0, 2.0));
}

#[test]
fn a_clone_is_the_whole_subtree_and_is_shown() {
    let top = b3d_create_cube();
    let [left, right] = [-1.0, 1.0].map(|x| at(child_of(top), x, 0.0, 0.0));
    b3d_set_entity_name(at(child_of(left), 0.0, 5.0, 0.0), "tip");
    b3d_set_entity_name(right, "right");
    b3d_hide_entity(top);

    let clone = at(b3d_clone_entity(top), 0.0, 0.0, 9.0);
    assert!(!b3d_is_entity_hidden(clone) && b3d_is_entity_hidden(top));
    assert_eq!(
        b3d_get_children(clone).into_iter().map(b3d_get_entity_name).collect::<Vec<_>>(),
        ["", "right"]
    );
    assert_near(b3d_get_world_position(b3d_find_child(clone, "tip")), [-1.0, 5.0, 9.0]);
}
