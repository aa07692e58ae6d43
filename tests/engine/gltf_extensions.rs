//! Instancing, materials and `extras` as exporters write them, and the warning about what is left out.

use b3d_api::*;
use serde_json::json;

use crate::gltf_fixture::*;
use crate::support::*;

fn instanced() -> Fixture {
    let mut file = Fixture::square();
    let half = std::f32::consts::FRAC_1_SQRT_2;
    let attributes = json!({
        "TRANSLATION": file.accessor(&bytes_of(&[10.0, 0.0, 0.0, 0.0, 0.0, 5.0]), FLOAT, "VEC3", 2),
        "ROTATION": file.accessor(&bytes_of(&[0.0, 0.0, 0.0, 1.0, 0.0, half, 0.0, half]), FLOAT, "VEC4", 2),
        "SCALE": file.accessor(&bytes_of(&[1.0, 3.0, 1.0, 0.5, 1.0, 1.0]), FLOAT, "VEC3", 2),
    });
    file.json["nodes"][0] = json!({"mesh": 0, "scale": [2, 2, 2], "extensions": {"EXT_mesh_gpu_instancing": {"attributes": attributes}}});
    file
}

#[test]
fn instances_are_placed_within_their_node() {
    let (flat, tree) = (instanced().load("instanced.glb"), instanced().load_animated("instanced.glb"));
    assert_eq!(b3d_count_triangles(flat), 4);
    assert_eq!(b3d_get_children(b3d_get_children(tree)[0]).len(), 2);
    for model in [flat, tree] {
        let (min, max) = b3d_get_mesh_bounds(model);
        assert_near(min, [0.0, -12.0, -12.0]);
        assert_near(max, [24.0, 12.0, 0.0]);
    }
}

#[test]
fn too_many_instances_are_refused_before_they_are_read() {
    let mut file = instanced();
    file.json["accessors"][4] = json!({"count": 1 << 30, "componentType": FLOAT, "type": "VEC4"});
    assert_eq!(b3d_load_mesh(file.save_glb("many-instances.glb"), 0), Entity::NULL);
    assert_error("limit of 1048576 instances");
}

#[test]
fn extras_of_any_type_are_accepted_anywhere() {
    for extras in [
        json!("text"),
        json!(3.5),
        json!([1, {"a": 2}]),
        json!(null),
        json!(true),
        json!({"extras": 1, "extensions": []}),
    ] {
        let mut file = Fixture::textured_square();
        let places = [
            "",
            "/asset",
            "/scenes/0",
            "/nodes/0",
            "/meshes/0",
            "/meshes/0/primitives/0",
            "/materials/0",
            "/materials/0/pbrMetallicRoughness/baseColorTexture",
            "/accessors/0",
            "/buffers/0",
            "/bufferViews/0",
            "/images/0",
            "/samplers/0",
            "/textures/0",
        ];
        for place in places {
            file.json.pointer_mut(place).unwrap()["extras"] = extras.clone();
        }
        assert_eq!(b3d_count_triangles(file.load("extras.glb")), 2);
        assert_eq!(b3d_get_children(file.load_animated("extras.glb")).len(), 1);
    }
}

#[test]
fn all_that_is_left_out_is_named_in_one_warning() {
    let log = isolated(&[], || {
        let mut file = Fixture::square();
        file.json["extensionsUsed"] =
            json!(["KHR_materials_unlit", "KHR_materials_sheen", "ACME_smell", "KHR_lights_punctual"]);
        file.json["extensionsRequired"] = json!(["KHR_materials_sheen"]);
        file.json["extensions"] = json!({"KHR_lights_punctual": {"lights": [{"type": "point"}]}});
        file.json["nodes"][0]["extensions"] = json!({"KHR_lights_punctual": {"light": 0}});
        file.json["meshes"][0]["primitives"]
            .as_array_mut()
            .unwrap()
            .push(json!({"attributes": {"POSITION": 0}, "mode": 1}));
        file.load("left-out.glb");
    });
    if let Some(log) = log {
        assert_eq!(log.lines().count(), 1, "{log}");
        for words in ["KHR_materials_sheen", "ACME_smell", "lights", "points and lines"] {
            assert_eq!(log.matches(words).count(), 1, "{words}: {log}");
        }
        assert!(!log.contains("unlit"), "{log}");
    }
}

#[test]
fn a_transmissive_material_shows_what_is_behind_it_in_its_tint() {
    off_screen(|camera| {
        b3d_set_camera_clear_color(camera, 200.0, 200.0, 200.0);
        b3d_set_ambient_light(0.0, 0.0, 0.0);
        let mut file = Fixture::square();
        file.json["materials"][0] = json!({
            "pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0},
            "extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}},
        });
        let clear = file.load("glass.glb");
        frame();
        // It reflects 4% away.
        assert!(
            color_at(0.0, 0.0).iter().all(|channel| (190..=200).contains(channel)),
            "{:?}",
            color_at(0.0, 0.0)
        );
        b3d_free_entity(clear);

        // Two attenuation lengths leave a quarter of the red: 0.578 × 0.96 / 4 is 104 in sRGB.
        file.json["materials"][0]["extensions"]["KHR_materials_volume"] =
            json!({"thicknessFactor": 0.4, "attenuationDistance": 0.1, "attenuationColor": [0.5, 1, 1]});
        file.json["nodes"][0]["scale"] = json!([0.5, 0.5, 0.5]);
        file.load("glass.glb");
        frame();
        let [red, green, _] = color_at(0.0, 0.0);
        assert!(red.abs_diff(104) < 6 && green >= 190, "{red} {green}");
    });
}

/// The colour of the middle of a square with a material, under a slanting sun.
fn shade(mut file: Fixture, material: serde_json::Value) -> [[u8; 3]; 2] {
    file.json["materials"][0] = material;
    let model = file.load("glossy.glb");
    frame();
    b3d_free_entity(model);
    [color_at(-1.0, 1.0), color_at(1.0, -1.0)]
}

#[test]
fn specular_glossiness_looks_like_the_same_metal_or_cloth() {
    off_screen(|_| {
        b3d_set_rotation(b3d_create_light(LIGHT_DIRECTIONAL), 20.0, 10.0, 0.0);
        let glossy = |settings| json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": settings}});
        let plain = |settings| json!({"pbrMetallicRoughness": settings});
        let map = json!({"index": 0});
        for (old, new) in [
            (
                json!({"diffuseFactor": [0, 0, 0, 1], "specularFactor": [1, 0.77, 0.34], "glossinessFactor": 0.4}),
                json!({"baseColorFactor": [1, 0.77, 0.34, 1], "roughnessFactor": 0.6}),
            ),
            (
                json!({"diffuseTexture": map, "specularFactor": [0.04, 0.04, 0.04], "glossinessFactor": 0.1}),
                json!({"baseColorTexture": map, "metallicFactor": 0, "roughnessFactor": 0.9}),
            ),
            (
                json!({"diffuseFactor": [0, 0, 0, 1], "specularGlossinessTexture": map, "glossinessFactor": 0.4}),
                json!({"baseColorTexture": map, "roughnessFactor": 0.6}),
            ),
        ] {
            let [found, expected] = [glossy(old.clone()), plain(new)]
                .map(|material| shade(Fixture::textured_square(), material).concat());
            assert!(
                found.iter().zip(&expected).all(|(a, b)| a.abs_diff(*b) <= 3),
                "{old}: {found:?} is not {expected:?}"
            );
        }
    });
}

#[test]
fn blenders_obj_materials_look_like_its_gltf_ones() {
    off_screen(|_| {
        b3d_set_rotation(b3d_create_light(LIGHT_DIRECTIONAL), 20.0, 10.0, 0.0);
        write("finish/grey.png", png_of_grey(153));
        for (statements, metallic, roughness) in [
            ("Ns 250\nKa 1 1 1\nillum 2", 0.0, 0.5),
            ("Ns 490\nKa 1 1 1\nillum 3", 1.0, 0.3),
            ("Ns 40\nKa 0.5 0.5 0.5\nillum 3", 0.5, 0.8),
            ("Ka 1 1 1\nillum 2\nmap_Ns grey.png\nmap_refl grey.png", 0.6, 0.6),
        ] {
            write(
                "finish/a.mtl",
                format!("# Blender 4.2.0 MTL File: 'None'\nnewmtl m\nKd 0.8 0.4 0.1\n{statements}\n"),
            );
            let obj = write(
                "finish/a.obj",
                "mtllib a.mtl\nv -2 -2 0\nv 2 -2 0\nv 2 2 0\nv -2 2 0\nusemtl m\nf 1 2 3 4\n",
            );
            let model = b3d_load_mesh(obj, 0);
            frame();
            let found = [color_at(-1.0, 1.0), color_at(1.0, -1.0)].concat();
            b3d_free_entity(model);
            let mut file = Fixture::square();
            file.json["materials"][0] = json!({"pbrMetallicRoughness": {"baseColorFactor": [0.8, 0.4, 0.1, 1], "metallicFactor": metallic, "roughnessFactor": roughness}});
            let model = file.load("finish/a.glb");
            frame();
            b3d_free_entity(model);
            let expected = [color_at(-1.0, 1.0), color_at(1.0, -1.0)].concat();
            assert!(
                found.iter().zip(&expected).all(|(a, b)| a.abs_diff(*b) <= 2),
                "{statements}: {found:?} is not {expected:?}"
            );
        }
    });
}

fn png_of_grey(level: u8) -> Vec<u8> {
    let mut png = std::io::Cursor::new(Vec::new());
    image::GrayImage::from_pixel(2, 2, image::Luma([level]))
        .write_to(&mut png, image::ImageFormat::Png)
        .unwrap();
    png.into_inner()
}
