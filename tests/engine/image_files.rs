//! Pictures as cameras and tools save them.

use std::io::Cursor;

use b3d_api::*;
use image::{DynamicImage, ImageFormat, Rgb, RgbImage};

use crate::support::*;

pub fn encoded(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// [`quarters`] in UASTC, as blocks of one colour each.
pub fn ktx2_of_quarters() -> Vec<u8> {
    const SOLID_MODE: u128 = 0x17;
    let words = |words: &[u32]| Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
    let header = words(&[0, 1, 16, 16, 0, 0, 1, 1, 0, 104, 44, 0, 0, 0, 0, 0, 0]);
    let level = words(&[160, 0, 256, 0, 256, 0]);
    let descriptor = words(&[
        44,
        0,
        2 | 40 << 16,
        166 | 1 << 8 | 2 << 16,
        3 | 3 << 8,
        16,
        0,
        127 << 16,
        0,
        0,
        u32::MAX,
        0,
        0,
        0,
    ]);
    let block = |index: u32| {
        (SOLID_MODE | u128::from(u32::from_le_bytes(quarters()[(index % 4 * 4, index / 4 * 4)].0)) << 5)
            .to_le_bytes()
    };
    [&b"\xabKTX 20\xbb\r\n\x1a\n"[..], &header, &level, &descriptor, &Vec::from_iter((0..16).flat_map(block))]
        .concat()
}

fn jpeg_of_quarters() -> Vec<u8> {
    encoded(DynamicImage::from(quarters()).into_rgb8(), ImageFormat::Jpeg)
}

fn load(name: &str, bytes: &[u8], flags: i32) -> Texture {
    b3d_load_texture(write(name, bytes), flags)
}

#[test]
fn webp_and_ktx2_load_as_textures() {
    for bytes in [encoded(quarters(), ImageFormat::WebP), ktx2_of_quarters()] {
        let texture = load("modern.picture", &bytes, 0).checked().unwrap();
        assert_eq!(b3d_get_texture_pixels(texture, 0, 0, 16, 16), quarters().into_raw());
    }
}

#[test]
fn a_picture_cut_short_in_its_pixels_is_an_error() {
    let others = [
        ("bmp", ImageFormat::Bmp),
        ("webp", ImageFormat::WebP),
        ("png", ImageFormat::Png),
        ("tga", ImageFormat::Tga),
    ];
    // A thumbnail has an end marker of its own.
    let jpeg = jpeg_of_quarters();
    let with_thumbnail = [&jpeg[..2], b"\xff\xe2\0\x06\xff\xd8\xff\xd9", &jpeg[2..]].concat();
    let files = others.map(|(name, format)| (name, encoded(quarters(), format)));
    for (extension, bytes) in files.into_iter().chain([("jpg", with_thumbnail), ("ktx2", ktx2_of_quarters())])
    {
        // A PNG ends with checksums and an empty chunk, and a WebP may end with padding.
        let end = bytes.len()
            - match extension {
                "png" => 24,
                "webp" => 2,
                _ => 0,
            };
        for length in (0..end).rev().step_by(7) {
            assert_eq!(
                load(&format!("cut.{extension}"), &bytes[..length], 0),
                Texture::NULL,
                "{extension}: {length} of {}",
                bytes.len()
            );
        }
        load(&format!("cut.{extension}"), &[&bytes[..], b"\0\0trailing"].concat(), 0).checked().unwrap();
    }
}

#[test]
fn a_photograph_is_turned_upright_by_each_exif_orientation() {
    let jpeg = jpeg_of_quarters();
    let [red, green, blue, white] =
        [[true, false, false], [false, true, false], [false, false, true], [true; 3]];
    let top_rows = [
        [red, green],
        [green, red],
        [white, blue],
        [blue, white],
        [red, blue],
        [blue, red],
        [white, green],
        [green, white],
    ];
    for (orientation, expected) in (1..).zip(top_rows) {
        let exif = [
            &b"\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"[..],
            &[orientation],
            &[0; 6],
        ]
        .concat();
        let texture = load("turned.jpg", &[&jpeg[..2], &exif, &jpeg[2..]].concat(), 0);
        let color = |x| [0, 1, 2].map(|channel| b3d_get_texture_pixels(texture, x, 3, 1, 1)[channel] > 127);
        assert_eq!([3, 12].map(color), expected, "orientation {orientation}");
    }
}

#[test]
fn the_classic_flags_take_alpha_from_brightness_and_from_black() {
    let picture = RgbImage::from_fn(3, 1, |x, _| Rgb([[0; 3], [30, 60, 90], [255; 3]][x as usize]));
    let alphas =
        |texture| Vec::from_iter(b3d_get_texture_pixels(texture, 0, 0, 3, 1).into_iter().skip(3).step_by(4));
    let plain = encoded(picture.clone(), ImageFormat::Png);
    assert_eq!(alphas(load("flare.png", &plain, 0)), [255; 3]);
    assert_eq!(alphas(load("flare.png", &plain, TEXTURE_ALPHA)), [0, 60, 255]);
    assert_eq!(alphas(load("flare.png", &plain, TEXTURE_MASKED)), [0, 255, 255]);
    let rgba = DynamicImage::from(picture).into_rgba8();
    assert_eq!(alphas(b3d_create_texture_with_flags(3, 1, &rgba, TEXTURE_MASKED)), [0, 255, 255]);
    assert_eq!(alphas(load("flare.png", &encoded(rgba, ImageFormat::Png), TEXTURE_ALPHA)), [255; 3]);
}

#[test]
fn a_ktx2_header_with_any_field_at_its_largest_never_panics() {
    let refused = (12..100).step_by(4).filter(|&offset| {
        let mut bytes = ktx2_of_quarters();
        bytes[offset..offset + 8].fill(u8::MAX);
        load("header.ktx2", &bytes, 0).is_null()
    });
    assert!(refused.count() >= 20);
}
