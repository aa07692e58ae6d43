//! Emitted light and bloom, the maps besides that of colour, glass, and the shadows of point lights.

use b3d_api::*;

use super::{BLUE, ORANGE, glowing_cube};
use crate::gltf_fixture::{FLOAT, Fixture, bytes_of};
use crate::support::*;

fn texel([r, g, b]: [u8; 3]) -> Texture {
    b3d_create_texture(1, 1, &[r, g, b, 255])
}

/// A white cube in the dark, whose front face is at Z = 0.
fn unlit_cube() -> Entity {
    b3d_set_ambient_light(0.0, 0.0, 0.0);
    at(b3d_create_cube(), 0.0, 0.0, 1.0)
}

#[test]
fn an_emissive_colour_is_multiplied_by_its_map_and_blooms_when_it_is_bright() {
    off_screen(|_| {
        let cube = unlit_cube();
        b3d_set_entity_emissive(cube, 255.0, 0.0, 255.0, 0.5);
        assert_eq!(b3d_get_entity_emissive(cube), (Vec3::new(255.0, 0.0, 255.0), 0.5));
        let map = texel([255, 255, 188]);
        b3d_set_entity_map(cube, MAP_EMISSIVE, map);
        assert_eq!(
            [MAP_EMISSIVE, MAP_LIGHT].map(|kind| b3d_get_entity_map(cube, kind)),
            [map, Texture::NULL]
        );
        b3d_set_bloom(0.5);
        assert_eq!(b3d_get_bloom(), 0.5);
        frame();
        assert_color_at(0.0, 0.0, [188, 0, 137]);
        assert_color_at(1.5, 0.0, BACKGROUND);

        b3d_clear_entity_map(cube, MAP_EMISSIVE);
        b3d_set_entity_emissive(cube, 255.0, 0.0, 0.0, 20.0);
        frame();
        let [near, far] = [1.5, 4.0].map(|x| color_at(x, 0.0)[0]);
        assert!(near > 100 && near > far, "{near} and {far}");
        b3d_clear_entity_emissive(cube);
        frame();
        assert_color_at(0.0, 0.0, [0; 3]);
    });
}

#[test]
fn occlusion_surface_and_normal_maps_are_read_as_numbers() {
    off_screen(|_| {
        let cube = unlit_cube();
        b3d_set_ambient_light(188.0, 188.0, 188.0);
        b3d_set_entity_map(cube, MAP_OCCLUSION, texel([128, 0, 0]));
        frame();
        assert_color_at(0.0, 0.0, [137; 3]);

        // A light from the right at 60°, and a normal that leans 60° to the left, then 30° to the right.
        b3d_set_ambient_light(0.0, 0.0, 0.0);
        let light = b3d_create_light(LIGHT_DIRECTIONAL);
        b3d_set_light_intensity(light, 0.5);
        b3d_point_entity_at(light, -0.866, 0.0, 0.5);
        b3d_set_entity_map(cube, MAP_NORMAL, texel([17, 128, 191]));
        frame();
        assert_color_at(0.0, 0.0, [0; 3]);
        b3d_set_entity_map(cube, MAP_NORMAL, texel([191, 128, 238]));
        frame();
        let matte = color_at(0.6, 0.6)[0];
        assert!((172..190).contains(&matte), "{matte}");

        // Polished metal sends the light elsewhere.
        b3d_clear_entity_map(cube, MAP_NORMAL);
        b3d_set_entity_map(cube, MAP_SURFACE, texel([0, 0, 255]));
        frame();
        assert_color_at(0.0, 0.0, [0; 3]);
        b3d_set_entity_map(cube, 6, texel([0; 3]));
        assert_blames("map");
    });
}

#[test]
fn a_light_map_lies_on_the_second_coordinates_of_a_file_or_of_code() {
    off_screen(|_| {
        let mut file = Fixture::square();
        file.json["materials"][0] = serde_json::json!({"pbrMetallicRoughness": {"metallicFactor": 0}});
        file.primitive()["attributes"]["TEXCOORD_1"] =
            file.accessor(&bytes_of(&[0.75, 0.25].repeat(4)), FLOAT, "VEC2", 4).into();
        let wall = b3d_load_mesh(file.save_glb("light mapped.glb"), 0);
        b3d_set_ambient_light(0.0, 0.0, 0.0);
        b3d_set_entity_map(wall, MAP_LIGHT, b3d_create_texture(16, 16, &quarters()));
        b3d_set_entity_light_map_intensity(wall, 0.5);
        assert_eq!(b3d_get_entity_light_map_intensity(wall), 0.5);
        frame();
        assert_color_at(-1.0, -1.0, [0, 188, 0]);
        assert_eq!(b3d_get_vertex_second_uv(wall, 1), (0.75, 0.25));
        (0..b3d_count_vertices(wall)).for_each(|index| b3d_set_vertex_second_uv(wall, index, 0.25, 0.25));
        frame();
        assert_color_at(-1.0, -1.0, [188, 0, 0]);
    });
}

#[test]
fn a_files_tangents_turn_its_normal_map() {
    off_screen(|_| {
        b3d_set_ambient_light(0.0, 0.0, 0.0);
        b3d_point_entity_at(b3d_create_light(LIGHT_DIRECTIONAL), 0.0, -0.866, 0.5);
        // The map leans 60° along the tangent: up towards the light, and then down.
        let [up, down] = [1.0, -1.0].map(|y| {
            let mut file = Fixture::square();
            file.json["materials"][0] = serde_json::json!({"pbrMetallicRoughness": {"metallicFactor": 0}});
            for (name, value, kind) in
                [("NORMAL", &[0.0, 0.0, 1.0][..], "VEC3"), ("TANGENT", &[0.0, y, 0.0, 1.0], "VEC4")]
            {
                file.primitive()["attributes"][name] =
                    file.accessor(&bytes_of(&value.repeat(4)), FLOAT, kind, 4).into();
            }
            let wall = b3d_load_mesh(file.save_glb("tangents.glb"), 0);
            b3d_set_entity_map(wall, MAP_NORMAL, texel([238, 128, 191]));
            frame();
            b3d_free_entity(wall);
            color_at(0.0, 0.0)[0]
        });
        assert!(up > 235 && down == 0, "{up} and {down}");
    });
}

#[test]
fn glass_shifts_what_is_behind_it_by_snells_law() {
    off_screen(|camera| {
        b3d_set_camera_orthographic(camera, 10.0);
        b3d_set_scale(at(glowing_cube(0.0, 0.0, ORANGE), -4.0, 0.0, 9.0), 4.0, 4.0, 1.0);
        b3d_set_scale(at(glowing_cube(0.0, 0.0, BLUE), 4.0, 0.0, 9.0), 4.0, 4.0, 1.0);
        let slab = unlit_cube();
        b3d_set_scale(slab, 4.0, 2.0, 0.01);
        b3d_set_rotation(slab, 0.0, 45.0, 0.0);
        assert_eq!(b3d_get_entity_glass(slab), None);
        b3d_set_entity_glass(slab, 1.0, 1.5, 4.0);
        assert_eq!(b3d_get_entity_glass(slab), Some((1.0, 1.5, 4.0)));
        frame();
        let edge =
            |y| (0..64).filter(|&x| matches!(b3d_read_pixel(x, y), [r, _, b, _] if r > b)).count() as f32;
        // From 45° to 28.1°, over 4 m, at 6.4 pixels a metre.
        assert_within((edge(32) - edge(10)).abs(), 6.4 * 4.0 * 16.9_f32.to_radians().sin(), 1.0);
        b3d_set_entity_glass(slab, 0.0, 0.0, 0.0);
        assert_eq!(b3d_get_entity_glass(slab), None);
    });
}

#[test]
fn a_point_light_with_shadows_stays_in_its_box_and_leaves_its_bulb() {
    off_screen(|_| {
        b3d_set_scale(unlit_cube(), 5.0, 5.0, 1.0);
        let (light, shade) =
            (at(b3d_create_light(LIGHT_POINT), 0.0, 0.0, -2.0), at(b3d_create_cube(), 0.0, 0.0, -2.0));
        b3d_set_scale(shade, 0.3, 0.3, 0.3);
        frame();
        let lit = color_at(2.0, 1.0);
        assert!(lit[0] > 100);
        b3d_set_light_shadows(light, true);
        frame();
        assert_color_at(2.0, 1.0, [0; 3]);
        b3d_set_entity_emissive(shade, 255.0, 255.0, 255.0, 1.0);
        b3d_set_entity_fx(shade, FX_TWO_SIDED);
        frame();
        assert_color_at(2.0, 1.0, lit);
    });
}
