//! A mesh, a billboard or a terrain, as the renderer takes it.

use b3d_render::{Error, Instance, Renderer};
use glam::Affine3A;

use super::Uploads;
use crate::scene::{DrawGroup, Effects, MapKind, MaterialOverrides, NodeId, Scene};

pub(super) fn build_instance(
    scene: &Scene,
    node: NodeId,
    transform: Affine3A,
    uploads: &Uploads,
    renderer: &mut Renderer,
) -> Result<Instance, Error> {
    let model = scene[node].model();
    let material = model.material();
    let has_normal_map = material.maps[MapKind::Normal as usize].is_some();
    let mesh = match scene.models.terrain(&scene[node]) {
        Some(terrain) => uploads.terrain(terrain, renderer)?,
        None => uploads.mesh(scene.models.geometry(&scene[node]), has_normal_map, renderer)?,
    };
    let mut instance = Instance::new(mesh, transform);
    instance.color = model.color();
    instance.texture = material.image.as_ref().map(|image| uploads.sprite(image, renderer)).transpose()?;
    instance.uv_scale = material.uv_scale;
    instance.uv_offset = material.uv_offset;
    let Effects { full_bright, no_fog, two_sided, no_shadow } = material.effects;
    instance.unlit = full_bright;
    instance.no_fog = no_fog;
    instance.two_sided = two_sided;
    add_maps(&mut instance, &material, uploads, renderer)?;
    instance.shader = material.shader.as_ref().map(|shader| uploads.shader(shader, renderer)).transpose()?;
    DrawGroup { layers: instance.layers, order: instance.order } = scene.models.group(model);
    instance.alpha_mode = material.alpha_mode();
    // A sky dome would shadow the whole scene.
    let is_sky = full_bright && (no_fog || two_sided);
    instance.billboard = model.facing().unwrap_or_default();
    instance.casts_shadow = model.facing().is_none() && !no_shadow && !is_sky;
    Ok(instance)
}

fn add_maps(
    instance: &mut Instance,
    material: &MaterialOverrides,
    uploads: &Uploads,
    renderer: &mut Renderer,
) -> Result<(), Error> {
    let mut map = |kind: MapKind| {
        let upload =
            if matches!(kind, MapKind::Emissive | MapKind::Light) { Uploads::light } else { Uploads::data };
        material.maps[kind as usize].as_ref().map(|image| upload(uploads, image, renderer)).transpose()
    };
    instance.finish_map = map(MapKind::Finish)?;
    instance.normal_map = map(MapKind::Normal)?;
    instance.occlusion_map = map(MapKind::Occlusion)?;
    instance.emissive_map = map(MapKind::Emissive)?;
    instance.light_map = map(MapKind::Light)?;
    instance.light_map_intensity = material.light_map_intensity;
    instance.glass = material.glass;
    instance.finish = material.effective_finish();
    instance.emissive = material.effective_emissive();
    Ok(())
}
