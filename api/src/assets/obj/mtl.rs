//! Parses an MTL file, without interpreting its materials.

use b3d_render::{Color, Sampler, Wrap};
use glam::{Affine2, Vec2};

use super::lines::{self, Statement, number, srgb};
use super::parse::MAX_MATERIALS;
use crate::assets::Result;
use crate::assets::builder::check_count;
use crate::limits::{MAX_COORDINATE, MAX_INTENSITY};

const UNUSED_MAPS: [&str; 7] = ["map_Ks", "map_Ns", "map_Ps", "map_refl", "refl", "disp", "decal"];

/// A `map_` statement.
pub(super) struct MapFile {
    pub name: String,
    pub transform: Affine2,
    pub sampler: Sampler,
    /// The bump multiplier, `-bm`.
    pub strength: f32,
}

#[derive(Default)]
pub(super) struct MtlMaterial {
    pub name: String,
    pub color: Option<Color>,
    pub emissive: Option<Color>,
    pub opacity: Option<f32>,
    pub transparency: Option<f32>,
    /// Whether Blender wrote it. That keeps its own settings in the statements of the Phong model.
    is_blenders: bool,
    /// The exponent of a Phong highlight.
    shininess: Option<f32>,
    is_matte: bool,
    ambient: Option<f32>,
    /// Whether its illumination model has reflections.
    reflects: bool,
    roughness: Option<f32>,
    metallic: Option<f32>,
    /// The keywords of the maps that the engine has no use for.
    pub unused_maps: Vec<&'static str>,
    pub color_map: Option<MapFile>,
    pub alpha_map: Option<MapFile>,
    pub emissive_map: Option<MapFile>,
    pub normal_map: Option<MapFile>,
    pub roughness_map: Option<MapFile>,
    pub metallic_map: Option<MapFile>,
}

/// Adds a file's materials to `definitions`. A value that cannot be read keeps its default.
pub(super) fn parse(text: &str, definitions: &mut Vec<MtlMaterial>) -> Result<()> {
    // The format does not define a colour space. Blender writes linear colours, and other exporters sRGB.
    let is_blenders = text
        .trim_start()
        .lines()
        .next()
        .is_some_and(|first| first.starts_with('#') && first.contains("Blender"));
    let earlier = definitions.len();
    lines::for_each(text, |statement| {
        if statement.keyword == "newmtl" {
            check_count(definitions.len() as u64 + 1, MAX_MATERIALS, "materials")?;
            definitions.push(MtlMaterial {
                name: statement.name().into(),
                is_blenders,
                ..MtlMaterial::default()
            });
        } else if let Some(definition) = definitions[earlier..].last_mut() {
            definition.read(&statement);
        }
        Ok(())
    })
}

impl MtlMaterial {
    pub fn maps(&self) -> impl Iterator<Item = &MapFile> {
        let Self { emissive_map, normal_map, color_map, alpha_map, roughness_map, metallic_map, .. } = self;
        [emissive_map, normal_map, color_map, alpha_map, roughness_map, metallic_map].into_iter().flatten()
    }

    /// Whether it has an alpha map other than its colour map, which is the usual one.
    pub fn has_separate_alpha(&self) -> bool {
        let color_name = self.color_map.as_ref().map(|map| &map.name);
        self.alpha_map.as_ref().is_some_and(|alpha| Some(&alpha.name) != color_name)
    }

    /// The pairs of maps that the renderer needs in one texture.
    pub fn combined_maps(&self) -> impl Iterator<Item = [Option<&MapFile>; 2]> {
        let color = self.has_separate_alpha().then_some([self.color_map.as_ref(), self.alpha_map.as_ref()]);
        color.into_iter().chain([[self.roughness_map.as_ref(), self.metallic_map.as_ref()]])
    }

    pub fn roughness(&self) -> Option<f32> {
        let exponent = self.shininess.map(|exponent| exponent.max(0.0));
        self.roughness.or(match exponent {
            // Blender writes 1000 × (1 - roughness)².
            Some(exponent) if self.is_blenders => Some(1.0 - (exponent / 1000.0).min(1.0).sqrt()),
            _ if self.is_matte => Some(1.0),
            // The roughness whose highlight is as wide as the exponent's.
            _ => exponent.map(|exponent| (2.0 / (exponent + 2.0)).sqrt().sqrt()),
        })
    }

    /// Blender writes it as `Ka`, and turns on reflections unless it is 0.
    pub fn metallic(&self) -> f32 {
        self.metallic.or(self.ambient.filter(|_| self.is_blenders && self.reflects)).unwrap_or(0.0)
    }

    fn read(&mut self, statement: &Statement<'_>) {
        let numbers: Vec<f32> = statement.words().filter_map(number).take(3).collect();
        let first = numbers.first().copied();
        let unit = first.map(|value| value.clamp(0.0, 1.0));
        // One number is a grey.
        let channels = <[f32; 3]>::try_from(&numbers[..]).ok().or(first.map(|grey| [grey; 3]));
        let to_color = |channels: [f32; 3]| {
            let [r, g, b] = channels.map(|channel| channel.clamp(0.0, 1.0));
            if self.is_blenders { Color::linear(r, g, b) } else { srgb(channels) }
        };
        let color = channels.map(to_color);
        match statement.keyword {
            "kd" => self.color = color,
            "ke" => {
                // Its strength is multiplied in, and may take it above 1.
                let strength =
                    numbers.iter().fold(1.0, |most: f32, &channel| most.max(channel)).min(MAX_INTENSITY);
                self.emissive = channels.map(|channels| {
                    to_color(channels.map(|channel| channel / strength))
                        * Color::linear(strength, strength, strength)
                });
            }
            "ka" => self.ambient = unit,
            "illum" => self.reflects = matches!(first, Some(3.0 | 6.0)),
            "ks" => self.is_matte = color == Some(Color::BLACK),
            "d" => self.opacity = unit,
            "tr" => self.transparency = unit,
            "ns" => self.shininess = first,
            "pr" => self.roughness = unit,
            "pm" => self.metallic = unit,
            "map_kd" => self.color_map = MapFile::parse(statement.name()),
            "map_d" => self.alpha_map = MapFile::parse(statement.name()),
            "map_ke" => self.emissive_map = MapFile::parse(statement.name()),
            "norm" | "map_kn" | "bump" | "map_bump" => self.normal_map = MapFile::parse(statement.name()),
            "map_pr" => self.roughness_map = MapFile::parse(statement.name()),
            "map_pm" => self.metallic_map = MapFile::parse(statement.name()),
            "map_ns" if self.is_blenders => self.roughness_map = MapFile::parse(statement.name()),
            "map_refl" | "refl" if self.is_blenders => self.metallic_map = MapFile::parse(statement.name()),
            other => {
                let unused = UNUSED_MAPS
                    .into_iter()
                    .find(|name| name.eq_ignore_ascii_case(other) && !self.unused_maps.contains(name));
                self.unused_maps.extend(unused);
            }
        }
    }
}

/// Takes the first word of `text`.
fn next_word<'a>(text: &mut &'a str) -> &'a str {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    *text = rest.trim_start();
    word
}

/// Takes up to three numbers from `text`, and gives the first two.
fn next_numbers(text: &mut &str, default: f32) -> Vec2 {
    let [u, v, _] = [(); 3].map(|()| {
        let mut rest = *text;
        number(next_word(&mut rest)).inspect(|_| *text = rest).unwrap_or(default)
    });
    Vec2::new(u, v).clamp(Vec2::splat(-MAX_COORDINATE), Vec2::splat(MAX_COORDINATE))
}

impl MapFile {
    /// The name may have spaces, and the options may come before or after it.
    fn parse(mut text: &str) -> Option<Self> {
        let mut scale = Vec2::ONE;
        let mut offset = Vec2::ZERO;
        let mut wrap = Wrap::Repeat;
        let mut strength = 1.0;
        // The text from the start of the name, and how much of it comes after the name.
        let mut name = None;
        let mut after_name = 0;
        while !text.is_empty() {
            let from_word = text;
            match next_word(&mut text) {
                "-s" => scale = next_numbers(&mut text, 1.0),
                "-o" => offset = next_numbers(&mut text, 0.0),
                "-bm" => strength = number(next_word(&mut text)).unwrap_or(1.0),
                "-clamp" => wrap = if next_word(&mut text) == "on" { Wrap::Clamp } else { Wrap::Repeat },
                "-t" | "-mm" => _ = next_numbers(&mut text, 0.0),
                "-blendu" | "-blendv" | "-boost" | "-cc" | "-colorspace" | "-imfchan" | "-texres"
                | "-type" => {
                    next_word(&mut text);
                }
                _ => (name, after_name) = (name.or(Some(from_word)), text.len()),
            }
        }
        let name = name?[..name?.len() - after_name].trim().trim_matches('"').into();
        // The file's V runs up.
        let transform =
            Affine2::from_scale_angle_translation(scale, 0.0, Vec2::new(offset.x, 1.0 - scale.y - offset.y));
        Some(Self { name, transform, sampler: Sampler::new(wrap, wrap, Default::default()), strength })
    }
}
