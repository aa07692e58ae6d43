//! The textures of a terrain, and where each shows.

use b3d_render::{Band, MAX_TERRAIN_LAYERS};

use crate::assets::LayerSettings;
use crate::check;
use crate::engine::{Engine, call};
use crate::error::{Fault, Outcome};
use crate::functions::textures::{handle_of, image};
use crate::handle::{Entity, Texture};
use crate::limits::MAX_COORDINATE;

/// For [`b3d_set_terrain_layer_splat`]: the layer ignores the splat map.
pub const SPLAT_NONE: i32 = 0;
/// For [`b3d_set_terrain_layer_splat`]: the red channel, or the grey of a grey picture.
pub const SPLAT_RED: i32 = 1;
/// For [`b3d_set_terrain_layer_splat`]: the green channel.
pub const SPLAT_GREEN: i32 = 2;
/// For [`b3d_set_terrain_layer_splat`]: the blue channel.
pub const SPLAT_BLUE: i32 = 3;
/// For [`b3d_set_terrain_layer_splat`]: the alpha channel.
pub const SPLAT_ALPHA: i32 = 4;

const CHANNELS: [(i32, Option<u8>); 5] = [
    (SPLAT_NONE, None),
    (SPLAT_RED, Some(0)),
    (SPLAT_GREEN, Some(1)),
    (SPLAT_BLUE, Some(2)),
    (SPLAT_ALPHA, Some(3)),
];

fn layer_index(layer: i32) -> Outcome<usize> {
    Ok(check::within("layer", layer, 0..=MAX_TERRAIN_LAYERS as i32 - 1)? as usize)
}

fn slot(
    Engine { scene, .. }: &mut Engine,
    terrain: Entity,
    layer: i32,
) -> Outcome<&mut Option<LayerSettings>> {
    let (node, index) = (scene.find_terrain(terrain)?.0, layer_index(layer)?);
    Ok(&mut scene.models.edit_terrain(&scene.graph, node).layers[index])
}

fn no_texture(layer: i32) -> Fault {
    Fault::argument("layer", format!("layer {layer} has no texture: call b3d_set_terrain_layer first"))
}

fn edit(
    engine: &mut Engine,
    terrain: Entity,
    layer: i32,
    change: impl FnOnce(&mut LayerSettings),
) -> Outcome {
    slot(engine, terrain, layer)?.as_mut().map(change).ok_or_else(|| no_texture(layer))
}

fn settings(engine: &Engine, terrain: Entity, layer: i32) -> Outcome<&LayerSettings> {
    engine.scene.find_terrain(terrain)?.1.layers[layer_index(layer)?]
        .as_ref()
        .ok_or_else(|| no_texture(layer))
}

/// A band within `low` and `high`.
fn band(min: f32, max: f32, fade: f32, [low, high]: [f32; 2]) -> Outcome<Band> {
    let min = check::within("min", min, low..=high)?;
    Ok(Band::new(min, check::within("max", max, min..=high)?, check::within("fade", fade, 0.0..=high)?))
}

/// Gives a layer, from 0 to 5, a texture that repeats every `size` metres. A layer that had a texture keeps its other settings.
///
/// A layer covers those with lower numbers wherever its [heights](b3d_set_terrain_layer_heights), its [slopes](b3d_set_terrain_layer_slopes) and its
/// [splat channel](b3d_set_terrain_layer_splat) all let it, which at first is everywhere. The lowest shows wherever the others do not. The entity's own colour and
/// texture multiply the result. All the layers wrap and are filtered as the lowest one's texture is.
///
/// The other functions on a layer fail until it has a texture.
///
/// ```
/// use b3d_api::*;
///
/// let [grass, rock, snow] = [[70, 110, 40, 255], [110, 100, 95, 255], [250; 4]].map(|color| b3d_create_texture(1, 1, &color));
/// let hills = b3d_create_terrain(256, 256);
/// b3d_set_terrain_layer(hills, 0, grass, 4.0);
/// b3d_set_terrain_layer(hills, 1, snow, 4.0);
/// b3d_set_terrain_layer_heights(hills, 1, 0.7, 1.0, 0.05);
/// b3d_set_terrain_layer(hills, 2, rock, 10.0);
/// b3d_set_terrain_layer_slopes(hills, 2, 40.0, 90.0, 8.0);
/// assert_eq!(b3d_last_error(), None);
/// ```
#[doc(alias = "b3dSetTerrainLayer")]
#[track_caller]
pub fn b3d_set_terrain_layer(terrain: Entity, layer: i32, texture: Texture, size: f32) {
    call("b3d_set_terrain_layer", |engine| {
        let (image, size) = (image(engine, texture)?, check::within("size", size, 1e-3..=MAX_COORDINATE)?);
        match slot(engine, terrain, layer)? {
            Some(settings) => *settings = LayerSettings { image, size, ..settings.clone() },
            empty => *empty = Some(LayerSettings::new(image, size)),
        }
        Ok(())
    })
}

/// A layer's texture and the metres in which it repeats. They are null and 0 if it has none, and the texture is null once it has been freed.
#[doc(alias = "b3dGetTerrainLayer")]
#[track_caller]
pub fn b3d_get_terrain_layer(terrain: Entity, layer: i32) -> (Texture, f32) {
    call("b3d_get_terrain_layer", |engine| {
        let settings = engine.scene.find_terrain(terrain)?.1.layers[layer_index(layer)?].as_ref();
        Ok((handle_of(engine, settings.map(|it| &it.image)), settings.map_or(0.0, |it| it.size)))
    })
}

/// Removes a layer, with all its settings. The others keep their numbers.
#[doc(alias = "b3dClearTerrainLayer")]
#[track_caller]
pub fn b3d_clear_terrain_layer(terrain: Entity, layer: i32) {
    call("b3d_clear_terrain_layer", |engine| {
        *slot(engine, terrain, layer)? = None;
        Ok(())
    })
}

/// Shows a layer in full from the height `min` to `max`, and fades it out over `fade` beyond each.
///
/// These are the terrain's own heights, before its scale, so from 0 to 1 for a picture. It starts at every height.
#[doc(alias = "b3dSetTerrainLayerHeights")]
#[track_caller]
pub fn b3d_set_terrain_layer_heights(terrain: Entity, layer: i32, min: f32, max: f32, fade: f32) {
    call("b3d_set_terrain_layer_heights", |engine| {
        let heights = band(min, max, fade, [-MAX_COORDINATE, MAX_COORDINATE])?;
        edit(engine, terrain, layer, |settings| settings.heights = heights)
    })
}

/// The `min`, `max` and `fade` of a layer's heights.
#[doc(alias = "b3dGetTerrainLayerHeights")]
#[track_caller]
pub fn b3d_get_terrain_layer_heights(terrain: Entity, layer: i32) -> (f32, f32, f32) {
    call("b3d_get_terrain_layer_heights", |engine| {
        settings(engine, terrain, layer).map(|it| (it.heights.min, it.heights.max, it.heights.fade))
    })
}

/// Shows a layer in full on slopes from `min` to `max` degrees, and fades it out over `fade` degrees beyond each.
///
/// A slope is measured after the terrain's scale, from 0 for level to 90, which is the range that it starts with. With a `min` above 0 the texture is
/// projected along all three axes, so that a cliff does not stretch it.
#[doc(alias = "b3dSetTerrainLayerSlopes")]
#[track_caller]
pub fn b3d_set_terrain_layer_slopes(terrain: Entity, layer: i32, min: f32, max: f32, fade: f32) {
    call("b3d_set_terrain_layer_slopes", |engine| {
        let slopes = band(min, max, fade, [0.0, 90.0])?;
        edit(engine, terrain, layer, |settings| settings.slopes = slopes)
    })
}

/// The `min`, `max` and `fade` of a layer's slopes, in degrees.
#[doc(alias = "b3dGetTerrainLayerSlopes")]
#[track_caller]
pub fn b3d_get_terrain_layer_slopes(terrain: Entity, layer: i32) -> (f32, f32, f32) {
    call("b3d_get_terrain_layer_slopes", |engine| {
        settings(engine, terrain, layer).map(|it| (it.slopes.min, it.slopes.max, it.slopes.fade))
    })
}

/// Gives a layer its share of each point from one channel of the [splat map](b3d_set_terrain_splat_map), which is one of `SPLAT_*`.
///
/// It starts with none. A layer that has a channel does not show while there is no splat map.
#[doc(alias = "b3dSetTerrainLayerSplat")]
#[track_caller]
pub fn b3d_set_terrain_layer_splat(terrain: Entity, layer: i32, channel: i32) {
    call("b3d_set_terrain_layer_splat", |engine| {
        let channel = check::choice("channel", channel, &CHANNELS, "one of SPLAT_*")?;
        edit(engine, terrain, layer, |settings| settings.splat_channel = channel)
    })
}

/// A layer's channel of the splat map.
#[doc(alias = "b3dGetTerrainLayerSplat")]
#[track_caller]
pub fn b3d_get_terrain_layer_splat(terrain: Entity, layer: i32) -> i32 {
    call("b3d_get_terrain_layer_splat", |engine| {
        Ok(check::number_of(settings(engine, terrain, layer)?.splat_channel, &CHANNELS))
    })
}

/// Gives a layer a normal map, which repeats with its texture. Red points right in the picture, green up, and blue out of the ground.
#[doc(alias = "b3dSetTerrainLayerNormalMap")]
#[track_caller]
pub fn b3d_set_terrain_layer_normal_map(terrain: Entity, layer: i32, texture: Texture) {
    call("b3d_set_terrain_layer_normal_map", |engine| {
        let image = image(engine, texture)?;
        edit(engine, terrain, layer, |settings| settings.normal_map = Some(image))
    })
}

/// A layer's normal map. It is null if there is none, or once it has been freed.
#[doc(alias = "b3dGetTerrainLayerNormalMap")]
#[track_caller]
pub fn b3d_get_terrain_layer_normal_map(terrain: Entity, layer: i32) -> Texture {
    call("b3d_get_terrain_layer_normal_map", |engine| {
        Ok(handle_of(engine, settings(engine, terrain, layer)?.normal_map.as_ref()))
    })
}

/// Undoes [`b3d_set_terrain_layer_normal_map`].
#[doc(alias = "b3dClearTerrainLayerNormalMap")]
#[track_caller]
pub fn b3d_clear_terrain_layer_normal_map(terrain: Entity, layer: i32) {
    call("b3d_clear_terrain_layer_normal_map", |engine| {
        edit(engine, terrain, layer, |settings| settings.normal_map = None)
    })
}

/// Gives a terrain a texture whose channels are the [shares of its layers](b3d_set_terrain_layer_splat), where 255 is all.
///
/// It spans the terrain as a picture of its heights does. The shares add up, and the lower layers get what is left.
/// [`b3d_set_texture_pixels`](crate::b3d_set_texture_pixels) paints it.
#[doc(alias = "b3dSetTerrainSplatMap")]
#[track_caller]
pub fn b3d_set_terrain_splat_map(terrain: Entity, texture: Texture) {
    call("b3d_set_terrain_splat_map", |engine| {
        let ((node, _), image) = (engine.scene.find_terrain(terrain)?, image(engine, texture)?);
        engine.scene.models.edit_terrain(&engine.scene.graph, node).splat_map = Some(image);
        Ok(())
    })
}

/// A terrain's splat map. It is null if there is none, or once it has been freed.
#[doc(alias = "b3dGetTerrainSplatMap")]
#[track_caller]
pub fn b3d_get_terrain_splat_map(terrain: Entity) -> Texture {
    call("b3d_get_terrain_splat_map", |engine| {
        Ok(handle_of(engine, engine.scene.find_terrain(terrain)?.1.splat_map.as_ref()))
    })
}

/// Undoes [`b3d_set_terrain_splat_map`].
#[doc(alias = "b3dClearTerrainSplatMap")]
#[track_caller]
pub fn b3d_clear_terrain_splat_map(terrain: Entity) {
    call("b3d_clear_terrain_splat_map", |Engine { scene, .. }| {
        let (node, _) = scene.find_terrain(terrain)?;
        scene.models.edit_terrain(&scene.graph, node).splat_map = None;
        Ok(())
    })
}
