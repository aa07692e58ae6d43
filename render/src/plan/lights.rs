//! Selects and packs the lights of one camera.

use std::f32::consts::FRAC_PI_4;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec2, Vec3, Vec4};

use super::cascades::{self, CASCADES, SunShadow};
use super::clusters::{Clusters, LightSphere};
use super::local_shadows::{LocalShadow, MAX_OF_EACH_KIND, casts_shadow, shadow_budget};
use super::{CameraView, DrawList, LightViews, LocalShadowPlan};
use crate::features::{self, *};
use crate::sky::sun_transmittance;
use crate::{
    Color, DirectionalLight, Lighting, LocalLight, MAX_DIRECTIONAL_LIGHTS, MAX_PROBES, Probe, SkySource,
    Spot, ToneMap, Viewport,
};

const MAX_SUN_SHADOWS: usize = 4;
const MAX_LOCAL_LIGHTS: usize = 1024;
pub const LOCAL_LIGHT_BYTES: usize = MAX_LOCAL_LIGHTS * size_of::<GpuLocalLight>();

/// `Lights` in `lights.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LightsUniform {
    sky: Vec3,
    horizon_contrast: f32,
    ground: Vec3,
    sky_intensity: f32,
    fog_color: Vec3,
    exposure: f32,
    fog: Vec2,
    slices: Vec2,
    viewport_corner: Vec2,
    viewport_size: Vec2,
    cascade_ends: [f32; CASCADES],
    sun_map_texels: f32,
    local_map_texels: f32,
    cascade_overlap: f32,
    probe_count: u32,
    sun_counts: [u32; 4],
    /// For each directional light, the direction towards it and its colour.
    suns: [[Vec4; 2]; MAX_DIRECTIONAL_LIGHTS],
    sun_shadows: [SunShadow; MAX_SUN_SHADOWS],
    local_shadows: [LocalShadow; 2 * MAX_OF_EACH_KIND],
    probes: [[Vec4; 4]; MAX_PROBES],
}

/// `LocalLight` in `lights.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct GpuLocalLight {
    offset: Vec3,
    /// Negative for a light that follows the inverse-square law.
    inverse_range_squared: f32,
    color: Vec3,
    shadow: i32,
    cone: Vec4,
}

/// What the lights of all the views of a draw have in common.
pub struct SceneLight<'a> {
    lighting: &'a Lighting,
    /// A camera that sees none of these needs no shadow maps.
    shadowed_layers: u32,
    /// The side of a cascade.
    texels: u32,
    pub local_shadows: LocalShadowPlan,
    /// Whether shaders get code for only the lights that there are.
    is_specialised: bool,
}

impl<'a> SceneLight<'a> {
    pub fn new(
        lighting: &'a Lighting,
        list: &DrawList<'_>,
        cameras: &[&CameraView],
        frame_height: u32,
        is_specialised: bool,
    ) -> Self {
        let texels = lighting
            .shadows
            .resolution
            .unwrap_or((frame_height * 3 / 2).next_power_of_two().clamp(256, 2048));
        let shadowed_layers = list.shadowed_layers();
        let shadowed =
            Vec::from_iter(cameras.iter().copied().filter(|view| view.camera.layers & shadowed_layers != 0));
        let local_shadows = LocalShadowPlan::new(&shadowed, &lighting.local, texels / 2);
        Self { lighting, shadowed_layers, texels, local_shadows, is_specialised }
    }
}

pub struct LightPlan {
    pub uniform: LightsUniform,
    pub local: Vec<GpuLocalLight>,
    pub clusters: Vec<u32>,
    /// The directional lights with shadows.
    pub suns: Vec<LightViews>,
    pub cascade_texels: u32,
    pub is_for_probe: bool,
    /// The features that lit draws gain, and those that all draws lose.
    added: u32,
    removed: u32,
}

impl LightPlan {
    /// `probes` each have their layer of the environments. With `None`, for the picture of a probe, the sky gives no light either.
    pub fn new(camera_view: &CameraView, scene: &SceneLight<'_>, probes: Option<&[(usize, Probe)]>) -> Self {
        let (camera, lighting) = (&camera_view.camera, scene.lighting);
        let Viewport { x, y, width, height } = camera_view.area;
        let mut uniform = LightsUniform {
            sky: lighting.ambient.sky.rgb(),
            horizon_contrast: lighting.ambient.horizon_contrast,
            ground: lighting.ambient.ground.rgb(),
            sky_intensity: lighting.sky.map_or(-1.0, |sky| sky.intensity),
            exposure: camera.exposure,
            viewport_corner: Vec2::new(x as f32, y as f32),
            viewport_size: Vec2::new(width as f32, height as f32),
            cascade_ends: cascades::ends(camera_view, lighting.shadows.distance),
            sun_map_texels: scene.texels as f32,
            local_map_texels: scene.local_shadows.texels as f32,
            cascade_overlap: cascades::OVERLAP,
            ..Zeroable::zeroed()
        };
        if let Some(fog) = camera.fog {
            let scale = 1.0 / (fog.far - fog.near).max(1e-3);
            uniform.fog = Vec2::new(scale, -fog.near * scale);
            uniform.fog_color = radiance(fog.color, 1.0);
        }
        let has_environment = probes.is_some_and(|probes| lighting.sky.is_some() || !probes.is_empty());
        let is_occluded = camera.occlusion.strength > 0.0 && !camera.wireframe;
        let mut plan = Self {
            uniform,
            local: Vec::new(),
            clusters: Vec::new(),
            suns: Vec::new(),
            cascade_texels: scene.texels,
            is_for_probe: probes.is_none(),
            added: when(has_environment, ENVIRONMENT) | when(camera.tone_map == ToneMap::Filmic, FILMIC),
            removed: when(camera.fog.is_none(), FOG) | when(!is_occluded, SCREEN_OCCLUSION),
        };
        plan.add_probes(camera.position, probes.unwrap_or_default());
        plan.add_suns(camera_view, scene);
        if !lighting.local.is_empty() || !scene.is_specialised {
            plan.add_local_lights(camera_view, scene);
        }
        // These depend on the scene and not the view, so that turning the camera needs no new pipeline.
        plan.added |= if scene.is_specialised {
            features::suns(lighting.directional.len(), plan.suns.len())
                | when(!camera_view.view.is_orthographic, PERSPECTIVE)
                | when(!lighting.local.is_empty(), LOCAL_LIGHTS)
                | when(scene.shadowed_layers != 0 && lighting.local.iter().any(casts_shadow), LOCAL_SHADOWS)
        } else {
            ANY_LIGHTS
        };
        plan
    }

    /// Adds to a draw's features those that depend on the lights, and removes those that the camera does not have.
    pub fn with_light_features(&self, features: u32) -> u32 {
        (features | when(features & LIT != 0, self.added)) & !self.removed
    }

    pub fn cascade_count(&self) -> usize {
        CASCADES * self.suns.len()
    }

    fn add_probes(&mut self, eye: Vec3, probes: &[(usize, Probe)]) {
        let mut probes = probes.to_vec();
        let volume = |probe: &Probe| probe.transform.matrix3.determinant().abs();
        probes.sort_by(|(_, one), (_, other)| volume(one).total_cmp(&volume(other)));
        self.uniform.probe_count = probes.len() as u32;
        for (packed, (layer, probe)) in self.uniform.probes.iter_mut().zip(probes) {
            let placed = Affine3A::from_translation(-eye) * probe.transform;
            let inverse = glam::Mat4::from(placed.inverse());
            *packed =
                [inverse.row(0), inverse.row(1), inverse.row(2), placed.translation.extend(layer as f32)];
        }
    }

    fn add_suns(&mut self, camera_view: &CameraView, scene: &SceneLight<'_>) {
        let mut suns = scene.lighting.directional.clone();
        if let Some(sun) = suns
            .first_mut()
            .filter(|_| scene.lighting.sky.is_some_and(|sky| sky.source == SkySource::Atmosphere))
        {
            let [r, g, b] = sun_transmittance(-sun.direction.normalize()).into();
            sun.color = sun.color * Color::linear(r, g, b);
        }
        let has_shadows = scene.shadowed_layers & camera_view.camera.layers != 0;
        let casts = |sun: &DirectionalLight| has_shadows && sun.casts_shadow && sun.intensity > 0.0;
        let (casting, plain): (Vec<_>, Vec<_>) = suns.iter().copied().partition(casts);
        let uniform = &mut self.uniform;
        for (packed, sun) in uniform.suns.iter_mut().zip(casting.iter().chain(&plain)) {
            *packed =
                [-sun.direction.normalize(), radiance(sun.color, sun.intensity)].map(|it| it.extend(0.0));
        }
        for (packed, sun) in uniform.sun_shadows.iter_mut().zip(&casting) {
            let first_layer = CASCADES * self.suns.len();
            let (shadow, light_views) = cascades::fit(
                camera_view,
                sun.direction,
                uniform.cascade_ends,
                uniform.sun_map_texels,
                first_layer,
            );
            *packed = shadow;
            self.suns.push(light_views);
        }
        uniform.sun_counts = [suns.len() as u32, self.suns.len() as u32, 0, 0];
    }

    fn add_local_lights(&mut self, camera_view: &CameraView, scene: &SceneLight<'_>) {
        let (indices, spheres): (Vec<_>, Vec<_>) =
            nearest_lights(camera_view, &scene.lighting.local).into_iter().unzip();
        let (mut has_shadow, mut shadow_count) = (shadow_budget(), 0);
        for index in indices {
            let light = &scene.lighting.local[index];
            let mut shadow = -1;
            if has_shadow(light)
                && let Some(&planned) = scene.local_shadows.shadows.get(&index)
            {
                self.uniform.local_shadows[shadow_count] = planned;
                shadow = shadow_count as i32;
                shadow_count += 1;
            }
            self.local.push(GpuLocalLight {
                offset: light.position - camera_view.camera.position,
                inverse_range_squared: light.range.powi(-2).min(f32::MAX)
                    * if light.inverse_square { -1.0 } else { 1.0 },
                color: radiance(light.color, light.intensity),
                shadow,
                cone: light.spot.map_or(Vec4::W, cone),
            });
        }
        Clusters { table: self.clusters, slices: self.uniform.slices } = Clusters::new(camera_view, &spheres);
    }
}

/// The indices of the lights that a camera takes, nearest first, each with its bounding sphere.
pub fn nearest_lights(camera_view: &CameraView, lights: &[LocalLight]) -> Vec<(usize, LightSphere)> {
    let active = lights.iter().enumerate().filter(|(_, light)| light.intensity > 0.0 && light.range > 0.0);
    let mut visible: Vec<_> =
        active.map(|(index, light)| (index, bounding_sphere(light, camera_view.camera.position))).collect();
    visible.retain(|(_, sphere)| camera_view.view.frustum.intersects_sphere(sphere.offset, sphere.radius));
    let distance = |sphere: &LightSphere| sphere.offset.length() - sphere.radius;
    visible.sort_by(|(_, one), (_, other)| distance(one).total_cmp(&distance(other)));
    visible.truncate(MAX_LOCAL_LIGHTS);
    visible
}

/// Colour times intensity, clamped far enough below `f32::MAX` that no sum of specular terms overflows.
fn radiance(color: Color, intensity: f32) -> Vec3 {
    (color.rgb() * intensity).clamp(Vec3::splat(-1e18), Vec3::splat(1e18))
}

/// The smallest sphere around the volume that a light reaches.
fn bounding_sphere(light: &LocalLight, eye: Vec3) -> LightSphere {
    let offset = light.position - eye;
    let range = light.range;
    let Some(spot) = light.spot else { return LightSphere { offset, radius: range } };
    let (sin, cos) = spot.outer_angle.sin_cos();
    let (ahead, radius) = if spot.outer_angle < FRAC_PI_4 { (0.5 / cos, 0.5 / cos) } else { (cos, sin) };
    LightSphere { offset: offset + spot.direction.normalize() * ahead * range, radius: radius * range }
}

fn cone(spot: Spot) -> Vec4 {
    let edge = spot.outer_angle.cos();
    (-spot.direction.normalize()).extend(-edge) / (spot.inner_angle.cos() - edge).max(1e-4)
}
