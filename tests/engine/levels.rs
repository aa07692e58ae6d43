//! A level from a file: its lights, cameras and properties, and what works on its root.

use std::f32::consts::PI;

use b3d_api::*;
use serde_json::{Value, json};

use crate::gltf_fixture::*;
use crate::support::*;

/// Squares that face up: a floor of 20 m, a shelf at 3 m within a scaled group, and a crate's lid at 1 m.
fn level(name: &str) -> Entity {
    let mut file = Fixture::square();
    let up = [-0.5_f32.sqrt(), 0.0, 0.0, 0.5_f32.sqrt()];
    file.json["nodes"] = json!([
        {"name": "Floor", "mesh": 0, "rotation": up, "scale": [5, 5, 5]},
        {"name": "Group", "translation": [6, 0, 0], "scale": [-0.5, 3, 0.5], "children": [2]},
        {"name": "Shelf", "mesh": 0, "rotation": up, "translation": [0, 1, 0]},
        {"name": "Crate", "mesh": 0, "rotation": up, "translation": [-6, 1, 0],
         "extras": {"mass": 12.5, "breakable": true, "loot": "key", "tint": [1, 0.5, 0]}},
    ]);
    file.json["meshes"][0]["extras"] = json!({"surface": "wood", "loot": "none"});
    file.json["scenes"][0] = json!({"nodes": [0, 1, 3], "extras": {"music": "cave.ogg"}});
    file.load_animated(name)
}

#[test]
fn one_body_on_the_root_makes_a_level_solid_at_any_scale() {
    b3d_init_physics();
    for scale in [0.05, 1.0, 5.0] {
        let root = at(level("level-body.glb"), 100.0, 2.0, 0.0);
        b3d_set_scale(root, scale, scale, scale);
        let crate_ = b3d_create_physics_body(b3d_find_child(root, "Crate"), BODY_BOX, 0.0, 0.0, 0.0, 0.0);
        let body = b3d_create_physics_body(root, BODY_MESH, 0.0, 0.0, 0.0, 0.0).checked().unwrap();
        assert_eq!(b3d_count_physics_parts(body), 4);
        b3d_free_physics_body(crate_);
        for (x, height) in [(0.0, 0.0), (6.9, 3.0), (7.1, 0.0), (-6.0, 0.0)] {
            assert_within(top_at(100.0 + x * scale, 0.0).unwrap(), 2.0 + height * scale, 1e-3);
        }
        b3d_create_physics_body(root, BODY_BOX, 0.0, 0.0, 0.0, 0.0).checked().unwrap();
        assert_within(top_at(100.0, 0.0).unwrap(), 2.0 + 3.0 * scale, 1e-3);
        let (min, max) = b3d_get_mesh_bounds(root);
        assert_near(min, [-10.0, 0.0, -10.0]);
        assert_near(max, [10.0, 3.0, 10.0]);
        b3d_free_entity(root);
    }
}

#[test]
fn the_bounds_of_a_figure_follow_its_pose() {
    let model = at(Fixture::skinned_square().load_animated("posed-bounds.glb"), 5.0, 6.0, 7.0);
    b3d_set_position(b3d_find_child(model, "Top"), 1.0, 5.0, 0.0);
    assert_near(b3d_get_mesh_bounds(model).1, [3.0, 5.0, 0.0]);
}

#[test]
fn colour_and_alpha_on_the_root_reach_every_mesh_of_that_load() {
    let (root, other) = (level("level-colour.glb"), level("level-colour.glb"));
    b3d_set_entity_color(root, 10.0, 20.0, 30.0);
    b3d_set_entity_alpha(root, 0.5);
    for entity in [root, b3d_find_child(root, "Shelf"), b3d_find_child(root, "Crate")] {
        assert_eq!(
            (b3d_get_entity_color(entity), b3d_get_entity_alpha(entity)),
            (Vec3::new(10.0, 20.0, 30.0), 0.5)
        );
    }
    assert_eq!(b3d_get_entity_alpha(other), 1.0);
}

#[test]
fn custom_properties_are_read_from_nodes_meshes_and_the_scene() {
    let root = level("level-properties.glb");
    let crate_ = b3d_find_child(root, "Crate");
    let text = |entity, name| b3d_get_entity_property(entity, name).unwrap_or_default();
    assert_eq!(b3d_entity_property_names(crate_), ["breakable", "loot", "mass", "surface", "tint"]);
    assert_eq!(
        [text(crate_, "loot"), text(crate_, "tint"), text(crate_, "surface"), text(root, "music")],
        ["key", "[1,0.5,0]", "wood", "cave.ogg"]
    );
    assert_eq!(
        ["mass", "breakable", "loot", "absent"].map(|name| b3d_get_entity_property_number(crate_, name)),
        [Some(12.5), Some(1.0), None, None]
    );
    assert_eq!(b3d_find_children_with_property(root, "mass"), [crate_]);
    let copy = b3d_copy_entity(crate_);
    b3d_set_entity_property(copy, "loot", "gold");
    assert_eq!([text(crate_, "loot"), text(copy, "loot"), text(copy, "mass")], ["key", "gold", "12.5"]);
}

/// A white matte square, and a light that faces it from 2 m.
fn lit(light: Value, name: &str) -> Entity {
    let mut file = Fixture::square();
    file.json["materials"][0] = json!({"pbrMetallicRoughness": {"metallicFactor": 0}});
    file.json["extensions"] = json!({"KHR_lights_punctual": {"lights": [light]}});
    file.json["nodes"] = json!([{"mesh": 0}, {"name": "Lamp", "translation": [0, 0, 2], "extensions": {"KHR_lights_punctual": {"light": 0}}}]);
    file.json["scenes"][0]["nodes"] = json!([0, 1]);
    file.load_animated(name)
}

#[test]
fn a_files_lights_give_the_irradiance_that_it_states() {
    off_screen(|_| {
        b3d_set_ambient_light(0.0, 0.0, 0.0);
        let middle = |light| {
            let level = lit(light, "lit.glb");
            frame();
            b3d_free_entity(level);
            color_at(0.0, 0.0)
        };
        // Each gives an irradiance of π / 4, in a modeller's watts or converted to lumens.
        let expected = middle(json!({"type": "directional", "intensity": PI / 4.0}));
        assert!((125..145).contains(&expected[0]), "{expected:?}");
        for light in [
            json!({"type": "point", "intensity": PI}),
            json!({"type": "spot", "intensity": 683.0 * PI, "spot": {"innerConeAngle": 0.5}}),
            json!({"type": "directional", "intensity": 683.0 * PI / 4.0}),
        ] {
            let found = middle(light.clone());
            assert!(found[0].abs_diff(expected[0]) <= 2, "{light}: {found:?} is not {expected:?}");
        }
        assert_eq!(middle(json!({"type": "point", "intensity": PI, "range": 1.9})), [0; 3]);

        let lamp = b3d_find_child(
            lit(json!({"type": "point", "color": [1, 0, 0], "intensity": PI, "range": 100}), "lit.glb"),
            "Lamp",
        );
        assert_eq!((b3d_get_light_kind(lamp), b3d_get_light_color(lamp)), (LIGHT_POINT, Vec3::X * 255.0));
        assert!(b3d_is_light_inverse_square(lamp));
        b3d_set_light_inverse_square(lamp, false);
        frame();
        assert!(color_at(0.0, 0.0)[0] > 220);
    });
}

#[test]
fn a_files_camera_draws_only_once_it_is_enabled() {
    off_screen(|_| {
        for lens in [
            json!({"type": "perspective", "perspective": {"yfov": PI / 2.0, "znear": 0.1}}),
            json!({"type": "orthographic", "orthographic": {"xmag": 5, "ymag": 5, "znear": 0, "zfar": 9}}),
        ] {
            let mut file = Fixture::textured_square();
            file.json["cameras"] = json!([lens]);
            file.json["nodes"] = json!([{"mesh": 0}, {"name": "Eye", "camera": 0, "translation": [0, 0, 5]}]);
            file.json["scenes"][0]["nodes"] = json!([0, 1]);
            let level = at(file.load_animated("filmed.glb"), 100.0, 0.0, 0.0);
            let eye = b3d_find_child(level, "Eye");
            frame();
            assert!(!b3d_is_camera_enabled(eye));
            assert_color_at(1.0, 1.0, BACKGROUND);
            b3d_set_camera_enabled(eye, true);
            frame();
            assert_quarters();
            assert_color_at(1.8, 1.8, [0, 255, 0]);
            assert_ne!(color_at(2.3, 1.8), [0, 255, 0]);
            b3d_free_entity(level);
        }
    });
}
