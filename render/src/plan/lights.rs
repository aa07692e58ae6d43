//! The light that one camera sees, and the views that its shadows are drawn from.

use std::f32::consts::FRAC_PI_4;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3, Vec4};

use super::cascades::{self, CASCADES, SunShadow};
use super::clusters::{Ball, COLUMNS, Clusters, ROWS};
use super::view::looking;
use super::{Shot, View, Viewer};
use crate::features::{self, FOG, LIT, LOCAL_LIGHTS, SPOT_SHADOWS, when};
use crate::{Camera, Color, DirectionalLight, Lighting, LocalLight, MAX_DIRECTIONAL_LIGHTS, Spot, Viewport};

const MAX_SUN_SHADOWS: usize = 4;
const MAX_SPOT_SHADOWS: usize = 8;
const MAX_LOCAL_LIGHTS: usize = 1024;
pub const LOCAL_LIGHT_BYTES: usize = MAX_LOCAL_LIGHTS * size_of::<LocalRecord>();
/// A wider map would spend its texels on its rim. In radians from the axis.
const MAX_SPOT_SHADOW_ANGLE: f32 = 1.35;
/// Nothing nearer to a spot light casts a shadow, in metres.
const SPOT_SHADOW_NEAR: f32 = 0.05;

/// `Lights` in `lights.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LightsUniform {
    sky: [f32; 4],
    ground: [f32; 4],
    fog_color: Vec3,
    padding: f32,
    fog: Vec2,
    slices: Vec2,
    viewport_corner: Vec2,
    clusters_per_pixel: Vec2,
    cascade_ends: [f32; CASCADES],
    sun_map_texels: f32,
    spot_map_texels: f32,
    cascade_overlap: f32,
    more_padding: f32,
    /// The way towards each, and its colour.
    suns: [[Vec4; 2]; MAX_DIRECTIONAL_LIGHTS],
    sun_shadows: [SunShadow; MAX_SUN_SHADOWS],
    spot_shadows: [Mat4; MAX_SPOT_SHADOWS],
}

/// `LocalLight` in `lights.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LocalRecord {
    offset: Vec3,
    inverse_range_squared: f32,
    color: Vec3,
    shadow: i32,
    cone: Vec4,
}

/// The layers of one array of shadow maps.
pub struct ShadowViews {
    pub texels: u32,
    pub lights: Vec<Viewer>,
}

impl ShadowViews {
    pub fn layers(&self) -> usize {
        self.lights.iter().map(|light| light.views.len()).sum()
    }
}

pub struct LightPlan {
    pub uniform: LightsUniform,
    pub local: Vec<LocalRecord>,
    pub clusters: Vec<u32>,
    pub suns: ShadowViews,
    pub spots: ShadowViews,
    light_features: u32,
    has_fog: bool,
}

impl LightPlan {
    /// Without `shadows`, no light casts any.
    pub fn new(shot: &Shot<'_>, lighting: &Lighting, frame_height: u32, shadows: bool) -> Self {
        let suited = (frame_height * 3 / 2).next_power_of_two().clamp(256, 2048);
        let texels = lighting.shadows.resolution.unwrap_or(suited);
        let Viewport { x, y, width, height } = shot.area;
        let mut uniform = LightsUniform {
            sky: lighting.ambient.sky.to_array(),
            ground: lighting.ambient.ground.to_array(),
            viewport_corner: Vec2::new(x as f32, y as f32),
            clusters_per_pixel: Vec2::new(COLUMNS as f32 / width as f32, ROWS as f32 / height as f32),
            cascade_ends: cascades::ends(shot, lighting.shadows.distance),
            sun_map_texels: texels as f32,
            spot_map_texels: (texels / 2) as f32,
            cascade_overlap: cascades::OVERLAP,
            ..Zeroable::zeroed()
        };
        if let Some(fog) = shot.camera.fog {
            let scale = 1.0 / (fog.far - fog.near).max(1e-3);
            (uniform.fog, uniform.fog_color) = (Vec2::new(scale, -fog.near * scale), scaled(fog.color, 1.0));
        }
        let mut plan = Self {
            uniform,
            local: Vec::new(),
            clusters: Vec::new(),
            suns: ShadowViews { texels, lights: Vec::new() },
            spots: ShadowViews { texels: texels / 2, lights: Vec::new() },
            light_features: 0,
            has_fog: shot.camera.fog.is_some(),
        };
        plan.add_suns(shot, &lighting.directional, shadows);
        if !lighting.local.is_empty() {
            plan.add_local_lights(shot, &lighting.local, shadows);
        }
        plan
    }

    /// A draw's features in this light.
    pub fn complete(&self, features: u32) -> u32 {
        (features | when(features & LIT != 0, self.light_features)) & !when(!self.has_fog, FOG)
    }

    fn add_suns(&mut self, shot: &Shot<'_>, suns: &[DirectionalLight], shadows: bool) {
        let casts = |sun: &DirectionalLight| shadows && sun.casts_shadow && sun.intensity > 0.0;
        let (casting, plain): (Vec<_>, Vec<_>) = suns.iter().copied().partition(casts);
        let uniform = &mut self.uniform;
        for (packed, sun) in uniform.suns.iter_mut().zip(casting.iter().chain(&plain)) {
            *packed = [-sun.direction.normalize(), scaled(sun.color, sun.intensity)].map(|it| it.extend(0.0));
        }
        for (packed, sun) in uniform.sun_shadows.iter_mut().zip(&casting) {
            let (ends, texels) = (uniform.cascade_ends, uniform.sun_map_texels);
            let (shadow, viewer) = cascades::fit(shot, sun.direction, ends, texels);
            *packed = shadow;
            self.suns.lights.push(viewer);
        }
        self.light_features |= features::suns(suns.len(), self.suns.lights.len());
    }

    fn add_local_lights(&mut self, shot: &Shot<'_>, lights: &[LocalLight], shadows: bool) {
        let eye = shot.camera.position;
        let shining = lights.iter().filter(|light| light.intensity > 0.0 && light.range > 0.0);
        let mut seen: Vec<_> = shining.map(|light| (light, reach(light, eye))).collect();
        seen.retain(|(_, ball)| shot.view.volume.touches_ball(ball.offset, ball.radius));
        let gap = |ball: &Ball| ball.offset.length() - ball.radius;
        seen.sort_by(|(_, one), (_, other)| gap(one).total_cmp(&gap(other)));
        seen.truncate(MAX_LOCAL_LIGHTS);

        let casting = |light: &LocalLight| light.spot.filter(|spot| shadows && spot.casts_shadow);
        for &(light, _) in &seen {
            let (layer, mut shadow) = (self.spots.lights.len(), -1);
            if let Some(spot) = casting(light).filter(|_| layer < MAX_SPOT_SHADOWS) {
                let view = spot_view(light, &spot);
                (self.uniform.spot_shadows[layer], shadow) = (view.clip_from_offset, layer as i32);
                self.spots.lights.push(Viewer { volume: view.volume.clone(), views: vec![view] });
            }
            self.local.push(LocalRecord {
                offset: light.position - eye,
                inverse_range_squared: light.range.powi(-2).min(f32::MAX),
                color: scaled(light.color, light.intensity),
                shadow,
                cone: light.spot.map_or(Vec4::W, cone),
            });
        }
        let clusters = Clusters::new(shot, &seen.iter().map(|&(_, ball)| ball).collect::<Vec<_>>());
        (self.clusters, self.uniform.slices) = (clusters.table, clusters.slices);
        // These follow the scene and not the view, so that turning the camera needs no new pipeline.
        self.light_features |=
            LOCAL_LIGHTS | when(lights.iter().any(|it| casting(it).is_some()), SPOT_SHADOWS);
    }
}

/// Held far enough below the largest float that no sum of highlights overflows.
fn scaled(color: Color, intensity: f32) -> Vec3 {
    (Vec3::new(color.r, color.g, color.b) * intensity).clamp(Vec3::splat(-1e18), Vec3::splat(1e18))
}

/// The least ball around all that a light reaches.
fn reach(light: &LocalLight, eye: Vec3) -> Ball {
    let (offset, range) = (light.position - eye, light.range);
    let Some(spot) = light.spot else { return Ball { offset, radius: range } };
    let (sin, cos) = spot.outer_angle.sin_cos();
    let (ahead, radius) = if spot.outer_angle < FRAC_PI_4 { (0.5 / cos, 0.5 / cos) } else { (cos, sin) };
    Ball { offset: offset + spot.direction.normalize() * ahead * range, radius: radius * range }
}

fn cone(spot: Spot) -> Vec4 {
    let edge = spot.outer_angle.cos();
    (-spot.direction.normalize()).extend(-edge) / (spot.inner_angle.cos() - edge).max(1e-4)
}

fn spot_view(light: &LocalLight, spot: &Spot) -> View {
    let camera = Camera {
        position: light.position,
        orientation: looking(spot.direction),
        // A little wider than the cone, for the filter.
        vertical_fov: 2.0 * (spot.outer_angle + 0.02).min(MAX_SPOT_SHADOW_ANGLE),
        near: SPOT_SHADOW_NEAR,
        far: light.range + 2.0 * SPOT_SHADOW_NEAR,
        ..Camera::default()
    };
    View::perspective(&camera, Viewport::whole(1, 1), Viewport::whole(1, 1))
}
