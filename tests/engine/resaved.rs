//! A text file loads the same whatever editor last saved it.

use b3d_api::*;

use crate::gltf_fixture::{Fixture, png_of_quarters};
use crate::obj::{CORNERS, FACE, draw};
use crate::support::*;

/// The text itself, and then with other line ends, spacing and encodings.
fn forms(text: &str) -> Vec<Vec<u8>> {
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    vec![
        text.into(),
        text.trim_end().into(),
        text.replace('\n', "\r").into(),
        text.replace(' ', "\t").into(),
        format!("\n\n  {}", text.replace(' ', "   ").replace('\n', " \t\n\n\t")).into(),
        text.chars().map(|letter| u8::try_from(letter).unwrap()).collect(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(text, u16::to_le_bytes),
        marked.into(),
    ]
}

/// Saves each form of `text` as `name`, and checks that `model` has the same vertices and the same picture.
fn assert_all_alike(name: &str, text: &str, model: &str) {
    let mut clean = None;
    for (number, bytes) in forms(text).into_iter().enumerate() {
        write(name, bytes);
        let mesh = b3d_load_mesh(scratch(model), 0).checked().unwrap();
        let shape = (vertices_of(mesh), b3d_count_triangles(mesh));
        assert_eq!(&shape, clean.get_or_insert(shape.clone()), "form {number} of {name}");
        b3d_free_entity(mesh);
        draw(scratch(model));
        assert_quarters();
    }
}

#[test]
fn an_obj_an_mtl_and_a_gltf_load_the_same_in_every_form() {
    off_screen(|_| {
        write("resaved/café.png", png_of_quarters());
        let (obj, mtl) = (
            format!("mtllib décor.mtl\n{CORNERS}usemtl pâle bois\n{FACE}"),
            "newmtl pâle bois\nKd 1 1 1\nmap_Kd -s 1 1 café.png\n",
        );
        write("resaved/décor.mtl", mtl);
        assert_all_alike("resaved/model.obj", &obj, "resaved/model.obj");
        assert_all_alike("resaved/décor.mtl", mtl, "resaved/model.obj");

        let mut file = Fixture::textured_square();
        file.json["images"] = serde_json::json!([{"uri": "café.png"}]);
        assert_all_alike("resaved/model.gltf", &file.gltf(&file.data_uri()), "resaved/model.gltf");
    });
}
