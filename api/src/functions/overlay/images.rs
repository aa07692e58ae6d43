//! Textures, whole or in part.

use b3d_render::{Color, Figure};
use glam::Vec2;

use super::{corner, draw, figure};
use crate::check;
use crate::engine::{Engine, call};
use crate::error::{Fault, Outcome};
use crate::functions::textures::image;
use crate::handle::Texture;

fn size_of(engine: &Engine, texture: Texture) -> Outcome<Vec2> {
    let pixels = image(engine, texture)?.pixels();
    Ok(Vec2::new(pixels.width as f32, pixels.height as f32))
}

fn draw_part(engine: &mut Engine, texture: Texture, part: [f32; 4], mut figure: Figure) -> Outcome {
    let (whole, corner, size) =
        (size_of(engine, texture)?, Vec2::from_slice(&part), Vec2::from_slice(&part[2..]));
    if !(corner.cmpge(Vec2::ZERO) & size.cmpge(Vec2::ZERO) & (corner + size).cmple(whole + 1e-3)).all() {
        return Err(Fault::argument(
            "part",
            format!("{part:?} is not within the texture's {} × {} pixels", whole.x, whole.y),
        ));
    }
    figure.uvs = [corner / whole, (corner + size) / whole];
    draw(engine, figure, Some(image(engine, texture)?))
}

/// Draws a texture over this frame, pixel for pixel, with its own colours and alpha.
#[doc(alias("b3dDrawImage", "DrawImage"))]
#[track_caller]
pub fn b3d_draw_image(texture: Texture, x: f32, y: f32) {
    call("b3d_draw_image", |engine| {
        let figure = Figure::new(corner(x, y)?, size_of(engine, texture)?, Color::WHITE);
        draw(engine, figure, Some(image(engine, texture)?))
    })
}

/// Draws a texture over this frame, stretched to a size and multiplied by the [colour](crate::b3d_set_color).
/// A negative size flips it.
#[doc(alias = "b3dDrawImageTinted")]
#[track_caller]
pub fn b3d_draw_image_tinted(texture: Texture, x: f32, y: f32, width: f32, height: f32) {
    call("b3d_draw_image_tinted", |engine| {
        draw(engine, figure(engine, [x, y, width, height])?, Some(image(engine, texture)?))
    })
}

/// Like [`b3d_draw_image_tinted`], for a `part` of a texture: its left, its top, its width and its height, in the texture's pixels.
///
/// Its neighbours in an atlas do not show at its edges. To draw it at an eighth of its size, say, put it on a grid of 8 pixels, as mipmaps need.
#[doc(alias("b3dDrawImagePart", "DrawImageRect"))]
#[track_caller]
pub fn b3d_draw_image_part(texture: Texture, part: [f32; 4], x: f32, y: f32, width: f32, height: f32) {
    call("b3d_draw_image_part", |engine| {
        draw_part(engine, texture, part, figure(engine, [x, y, width, height])?)
    })
}

/// Like [`b3d_draw_image_part`], but centred on a pixel, and turned clockwise about that by some `degrees`.
///
/// ```
/// use b3d_api::*;
///
/// let atlas = b3d_create_texture(64, 16, &[255; 4096]);
/// // The third of four frames, at twice its size.
/// b3d_draw_sprite(atlas, [32.0, 0.0, 16.0, 16.0], 100.0, 50.0, 32.0, 32.0, 45.0);
/// ```
#[doc(alias("b3dDrawSprite", "RotateImage"))]
#[track_caller]
pub fn b3d_draw_sprite(
    texture: Texture,
    part: [f32; 4],
    x: f32,
    y: f32,
    width: f32,
    height: f32,
    degrees: f32,
) {
    call("b3d_draw_sprite", |engine| {
        let mut figure = figure(engine, [x, y, width, height])?;
        figure.corner -= figure.size / 2.0;
        figure.rotation = (check::finite("degrees", degrees)? % 360.0).to_radians();
        draw_part(engine, texture, part, figure)
    })
}
