//! A file's lights and cameras. Both face -Z there, and so +Z once they are mirrored.

use std::f32::consts::{FRAC_PI_4, PI};

use b3d_render::{Camera, Color};
use glam::Vec3;
use serde_json::Value;

use super::document::Document;
use super::json::{factors, number};
use crate::assets::{Light, LightKind, Result};
use crate::limits::{MAX_COORDINATE, MAX_INTENSITY};

/// The factor by which exporters turn a modeller's watts into the format's lux and candelas.
const LUMENS_PER_WATT: f32 = 683.0;
/// Many files hold the modeller's own numbers instead. Those are seldom above 100, and converted ones seldom below 500.
const MIN_CONVERTED_INTENSITY: f32 = 200.0;
/// A light with no range ends where it gives a white surface this much, which is about a step of a dark screen's colours.
const CUTOFF: f32 = 0.002;

/// `None` for a light of an unknown type.
pub(super) fn lights(document: &Document) -> Vec<Option<Light>> {
    let sources = document.untyped["extensions"]["KHR_lights_punctual"]["lights"]
        .as_array()
        .map_or(&[][..], Vec::as_slice);
    let intensity = |source: &Value| number(&source["intensity"], 1.0, 0.0, f32::MAX);
    let is_converted = is_from_recent_blender(document)
        || sources.iter().any(|source| intensity(source) >= MIN_CONVERTED_INTENSITY);
    // An irradiance of π shows a diffuse surface in its own colour, which is the engine's intensity of 1.
    let unit = if is_converted { PI * LUMENS_PER_WATT } else { PI };
    sources.iter().map(|source| light(source, (intensity(source) / unit).min(MAX_INTENSITY))).collect()
}

/// Its exporter converts by default from version 3.4, however dim the lights are.
fn is_from_recent_blender(document: &Document) -> bool {
    let version = document
        .root
        .asset
        .generator
        .as_deref()
        .and_then(|name| name.strip_prefix("Khronos glTF Blender I/O v"));
    version
        .is_some_and(|version| version.split('.').map_while(|number| number.parse::<u32>().ok()).ge([3, 4]))
}

fn light(source: &Value, intensity: f32) -> Option<Light> {
    let kind = match source["type"].as_str()? {
        "directional" => LightKind::Directional,
        "point" => LightKind::Point,
        "spot" => LightKind::Spot,
        _ => return None,
    };
    let [r, g, b] = factors(&source["color"]);
    let [r, g, b, _] = Color::linear(r, g, b).to_srgb().map(f32::from);
    let full_angle =
        |name: &str, default| (2.0 * number(&source["spot"][name], default, 0.0, PI)).to_degrees().min(179.0);
    let outer = full_angle("outerConeAngle", FRAC_PI_4);
    let range = Some(number(&source["range"], 0.0, 0.0, MAX_COORDINATE)).filter(|&range| range > 0.0);
    Some(Light {
        kind,
        color: Vec3::new(r, g, b),
        intensity,
        range: range.unwrap_or((intensity / CUTOFF).sqrt()),
        inverse_square: true,
        cone: (full_angle("innerConeAngle", 0.0).min(outer), outer),
        shadows: true,
    })
}

/// Its aspect ratio is left to the viewport.
pub(super) fn camera(document: &Document, index: usize) -> Result<Camera> {
    let source =
        document.untyped["cameras"].get(index).ok_or_else(|| format!("camera {index} does not exist"))?;
    let mut camera = Camera::default();
    let is_orthographic = source["type"] == "orthographic";
    let lens = &source[if is_orthographic { "orthographic" } else { "perspective" }];
    if is_orthographic {
        camera.orthographic_height =
            Some((2.0 * number(&lens["ymag"], 1.0, f32::MIN, f32::MAX).abs()).clamp(1e-6, MAX_COORDINATE));
    }
    camera.vertical_fov =
        number(&lens["yfov"], camera.vertical_fov, 0.01_f32.to_radians(), 179.99_f32.to_radians());
    camera.near = number(&lens["znear"], camera.near, 1e-6, MAX_COORDINATE);
    camera.far = number(&lens["zfar"], MAX_COORDINATE, 0.0, f32::MAX).max(camera.near * 1.001);
    Ok(camera)
}
