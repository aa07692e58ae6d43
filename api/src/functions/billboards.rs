//! Flat images that face the camera: sparks, smoke, labels and far trees.
//!
//! A mode that is not one of `BILLBOARD_*` is an error, and so is asking for the mode of any other kind of entity.

use b3d_render::Billboard;

use super::textures::image;
use crate::assets::Primitive;
use crate::check;
use crate::engine::{Engine, call};
use crate::error::Outcome;
use crate::handle::{Entity, Texture};
use crate::scene::{MaterialSharing, ModelKind};

/// A billboard lies parallel to the screen, and keeps its own roll.
pub const BILLBOARD_FACING: i32 = 1;
/// A billboard does not turn: it is a square in its own X and Y, seen from both sides.
pub const BILLBOARD_FIXED: i32 = 2;
/// A billboard turns about the world's Y axis only, like a distant tree.
pub const BILLBOARD_UPRIGHT: i32 = 4;

const MODES: [(i32, ModelKind); 3] = [
    (BILLBOARD_FACING, ModelKind::Billboard(Billboard::Facing)),
    (BILLBOARD_FIXED, ModelKind::Billboard(Billboard::Fixed)),
    (BILLBOARD_UPRIGHT, ModelKind::Billboard(Billboard::Upright)),
];

fn model_kind(mode: i32) -> Outcome<ModelKind> {
    check::choice("mode", mode, &MODES, "BILLBOARD_FACING, BILLBOARD_FIXED or BILLBOARD_UPRIGHT")
}

/// Makes a billboard that is 2 × 2 m before scaling. `mode` is one of `BILLBOARD_*`.
///
/// It takes colour, alpha, texture and blend as a mesh does, and each copy has its own. It starts with
/// [`FX_FULL_BRIGHT`](crate::FX_FULL_BRIGHT), and casts no shadow.
#[doc(alias("b3dCreateBillboard", "CreateSprite", "LoadSprite"))]
#[track_caller]
pub fn b3d_create_billboard(texture: Texture, mode: i32) -> Entity {
    call("b3d_create_billboard", |engine| {
        let image = image(engine, texture)?;
        let kind = model_kind(mode)?;
        let Engine { scene, primitives, .. } = engine;
        let node = scene.models.add(
            &mut scene.graph,
            primitives.geometry(Primitive::Square),
            MaterialSharing::Own,
        )?;
        scene.models.edit(&mut scene.graph, node).kind = kind;
        scene.models.edit_material(&mut scene.graph, node, |material| {
            material.image = Some(image);
            material.effects.full_bright = true;
        });
        Ok(scene[node].handle)
    })
}

/// Sets how a billboard turns: one of `BILLBOARD_*`.
#[doc(alias("b3dSetBillboardMode", "SpriteViewMode"))]
#[track_caller]
pub fn b3d_set_billboard_mode(billboard: Entity, mode: i32) {
    call("b3d_set_billboard_mode", |Engine { scene, .. }| {
        let kind = model_kind(mode)?;
        let node = scene.find_billboard(billboard)?;
        scene.models.edit(&mut scene.graph, node).kind = kind;
        Ok(())
    })
}

/// How a billboard turns.
#[doc(alias = "b3dGetBillboardMode")]
#[track_caller]
pub fn b3d_get_billboard_mode(billboard: Entity) -> i32 {
    call("b3d_get_billboard_mode", |Engine { scene, .. }| {
        Ok(check::number_of(scene[scene.find_billboard(billboard)?].model().kind, &MODES))
    })
}
