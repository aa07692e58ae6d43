//! Valid glTF files, in each form that the format allows.

use b3d_api::*;
use serde_json::json;

use crate::gltf_fixture::*;
use crate::support::*;

fn load(file: &Fixture, name: &str) -> Entity {
    b3d_load_mesh(file.save_glb(name), 0).checked().unwrap()
}

#[test]
fn binary_embedded_and_external_buffers_load_alike() {
    let file = Fixture::square();
    write("squaré data.bin", &file.buffer);
    let expected = vertices_of(load(&file, "forms.glb"));
    assert_eq!(expected.len(), 4);
    for path in [
        write("embedded.gltf", file.gltf(&file.data_uri())),
        write("external.gltf", file.gltf("squar%C3%A9%20data.bin")),
        write("shouted.gltf", file.gltf("SQUARÉ DATA.BIN")),
        write("misnamed.obj", file.glb()),
        write("windows.gltf", format!("\u{feff}{}", file.gltf(".\\squaré data.bin").replace('\n', "\r\n"))),
    ] {
        let mesh = b3d_load_mesh(path, 0).checked().unwrap();
        assert_eq!((vertices_of(mesh), b3d_count_triangles(mesh)), (expected.clone(), 2));
    }
}

#[test]
fn nodes_are_flattened_and_mirrored_in_z() {
    let mut file = Fixture::square();
    let half = 0.5_f32.sqrt();
    file.json["nodes"] = json!([
        {"translation": [0, 0, 10], "children": [1, 2]},
        {"mesh": 0, "rotation": [0, half, 0, half], "scale": [3, 1, 1]},
        {"mesh": 0, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5, 6, 7, 1]},
        {"mesh": 0, "name": "in no scene"},
    ]);
    let mesh = load(&file, "nodes.glb");
    assert_eq!((b3d_count_triangles(mesh), b3d_get_children(mesh)), (4, vec![]));
    assert_near(b3d_get_vertex_position(mesh, 0), [0.0, -2.0, -16.0]);
    assert_near(b3d_get_vertex_position(mesh, 4), [3.0, 4.0, -17.0]);
}

#[test]
fn interleaved_and_sparse_accessors_are_read() {
    let mut file = Fixture::square();
    let interleaved = [1, 2, 3, 99, 4, 5, 6, 99, 7, 8, 9, 99, 10, 11, 12];
    let positions = file.accessor(&interleaved, UNSIGNED_BYTE, "VEC3", 4);
    file.json["bufferViews"][positions]["byteStride"] = 4.into();
    file.json["accessors"][positions]["sparse"] = json!({
        "count": 1,
        "indices": {"bufferView": file.view(&[2]), "componentType": UNSIGNED_BYTE},
        "values": {"bufferView": file.view(&[20, 30, 40])},
    });
    file.primitive()["attributes"]["POSITION"] = positions.into();
    let expected = [[1.0, 2.0, -3.0], [4.0, 5.0, -6.0], [20.0, 30.0, -40.0], [10.0, 11.0, -12.0]];
    assert_eq!(vertices_of(load(&file, "sparse.glb")), expected.map(Vec3::from));
}

#[test]
fn forms_that_the_format_allows_and_few_parsers_do_are_read() {
    let mut file = Fixture::square();
    file.json["scenes"] = json!([{"name": "empty"}, {"nodes": [0]}]);
    file.json["scene"] = json!(1.0);
    file.json["extensionsRequired"] = json!(["KHR_lights_punctual"]);
    file.json["animations"] =
        json!([{"channels": [{"sampler": 0, "target": {"path": "pointer"}}], "samplers": []}]);
    file.primitive()["attributes"]["_CUSTOM"] = 0.into();
    assert_eq!(b3d_count_triangles(load(&file, "unusual.glb")), 2);
}

#[test]
fn morph_targets_take_the_weights_of_their_node_or_else_of_their_mesh() {
    let mut file = Fixture::square();
    file.primitive()["targets"] = json!([{"POSITION": 0}]);
    file.json["meshes"][0]["weights"] = json!([0.5]);
    file.json["nodes"] = json!([{"mesh": 0, "children": [1]}, {"mesh": 0, "weights": [2]}]);
    let vertices = vertices_of(load(&file, "morphs.glb"));
    assert_eq!([vertices[2].x, vertices[6].x], [3.0, 6.0]);
}

#[test]
fn a_texture_follows_its_own_set_of_coordinates_and_their_rotation() {
    off_screen(|_| {
        let mut file = Fixture::textured_square();
        // A quarter turn anticlockwise takes these to the usual ones.
        let turned = file.accessor(&bytes_of(&[-1.0, 0.0, -1.0, 1.0, 0.0, 1.0, 0.0, 0.0]), FLOAT, "VEC2", 4);
        file.primitive()["attributes"]["TEXCOORD_1"] = turned.into();
        let transform = json!({"KHR_texture_transform": {"rotation": std::f32::consts::FRAC_PI_2}});
        file.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] =
            json!({"index": 0, "texCoord": 1, "extensions": transform});
        load(&file, "turned.glb");
        frame();
        assert_quarters();
    });
}

#[test]
fn lines_and_a_missing_texture_are_warnings_and_the_mesh_loads() {
    let stderr = isolated(&[], || {
        let mut file = Fixture::textured_square();
        file.json["images"] = json!([{"uri": "lost.png"}]);
        file.json["meshes"][0]["primitives"] =
            json!([file.primitive().clone(), {"attributes": {"POSITION": 0}, "mode": 1}]);
        assert_eq!(b3d_count_triangles(load(&file, "warnings.glb")), 2);
        assert_no_error();
    });
    let Some(stderr) = stderr else { return };
    assert!(stderr.contains("lost.png") && stderr.contains("left out: points and lines"), "{stderr}");
}

#[test]
fn a_textured_model_looks_as_it_did_in_the_modeller() {
    off_screen(|_| {
        let mut file = Fixture::textured_square();
        load(&file, "textured.glb");
        frame();
        assert_quarters();

        b3d_free_entity(*b3d_get_children(Entity::WORLD).last().unwrap());
        write("beside.png", png_of_quarters());
        file.json["images"] = json!([{"uri": "beside.png"}]);
        file.json["samplers"][0]["wrapT"] = 33071.into();
        let shift = json!({"KHR_texture_transform": {"offset": [0.5, 0.5]}});
        file.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] = shift;
        load(&file, "shifted.glb");
        frame();
        // Across, the image repeats. Down, it is clamped to its bottom edge.
        assert_color_at(-1.0, 1.0, [255, 255, 255]);
        assert_color_at(1.0, -1.0, [0, 0, 255]);
    });
}

#[test]
fn lists_strips_fans_and_mirrored_nodes_all_face_the_front() {
    off_screen(|_| {
        for (mode, indices, scale_x) in
            [(4, &[0, 1, 2, 0, 2, 3][..], -1), (5, &[0, 1, 3, 2], 1), (6, &[0, 1, 2, 3], 1)]
        {
            let mut file = Fixture::square();
            file.primitive()["indices"] =
                file.accessor(indices, UNSIGNED_BYTE, "SCALAR", indices.len()).into();
            file.primitive()["mode"] = mode.into();
            file.json["nodes"][0]["scale"] = json!([scale_x, 1, 1]);
            let mesh = load(&file, "modes.glb");
            for (yaw, expected) in [(0.0, [255; 3]), (180.0, BACKGROUND)] {
                b3d_set_rotation(mesh, 0.0, yaw, 0.0);
                frame();
                for (x, y) in [(-1.5, 0.0), (1.5, 0.0), (0.0, -1.5), (0.0, 1.5)] {
                    assert_color_at(x, y, expected);
                }
            }
            b3d_free_entity(mesh);
        }
    });
}

#[test]
fn material_and_vertex_colours_multiply_and_plain_materials_share_a_draw() {
    off_screen(|_| {
        let mut file = Fixture::square();
        let colors = file.accessor(&[255, 0, 255, 255].repeat(4), UNSIGNED_BYTE, "VEC4", 4);
        file.json["accessors"][colors]["normalized"] = true.into();
        file.primitive()["attributes"]["COLOR_0"] = colors.into();
        let mut other = file.primitive().clone();
        other["material"] = 1.into();
        let material = |color| json!({"extensions": {"KHR_materials_unlit": {}}, "pbrMetallicRoughness": {"baseColorFactor": color}});
        file.json["materials"] = json!([material([0.216, 1.0, 0.0, 1.0]), material([0.0, 1.0, 1.0, 1.0])]);
        file.json["meshes"] = json!([file.json["meshes"][0], {"primitives": [other]}]);
        file.json["nodes"] =
            json!([{"mesh": 0, "translation": [-2, 0, 0]}, {"mesh": 1, "translation": [2, 0, 0]}]);
        file.json["scenes"][0]["nodes"] = json!([0, 1]);
        load(&file, "colours.glb");
        frame();
        assert_color_at(-2.0, 0.0, [128, 0, 0]);
        assert_color_at(2.0, 0.0, [0, 0, 255]);
        assert_eq!(b3d_render_stats().draw_calls, 1);
    });
}

#[test]
fn given_and_missing_normals_both_face_the_light() {
    off_screen(|_| {
        b3d_set_ambient_light(0.0, 0.0, 0.0);
        // At 60°, which is clear of the highlight, half of the light arrives.
        let light = b3d_create_light(LIGHT_DIRECTIONAL);
        b3d_set_light_color(light, 200.0, 200.0, 200.0);
        b3d_set_light_intensity(light, 2.0);
        b3d_set_rotation(light, 60.0, 0.0, 0.0);
        let mut file = Fixture::square();
        file.primitive().as_object_mut().unwrap().remove("material");
        at(load(&file, "flat.glb"), -2.0, 0.0, 0.0);
        let normals = file.accessor(&bytes_of(&[0.0, 0.0, 1.0].repeat(4)), FLOAT, "VEC3", 4);
        file.primitive()["attributes"]["NORMAL"] = normals.into();
        at(load(&file, "normals.glb"), 2.0, 0.0, 0.0);
        frame();
        assert_color_at(-2.0, 0.0, [200; 3]);
        assert_color_at(2.0, 0.0, [200; 3]);
    });
}
