//! The program's settings for graphics and the window, which outlast any one window.

use std::path::PathBuf;
use std::rc::Rc;

use b3d_render::{Ambient, Color, Shadows, TextStyle};
use glam::{Vec2, Vec3};

use crate::assets::{Image, ShaderAsset};
use crate::handle::Font;

pub(crate) struct Settings {
    pub ambient: Ambient,
    pub sky: Option<SkySettings>,
    pub sky_intensity: f32,
    /// In degrees.
    pub sky_rotation: f32,
    pub bloom: f32,
    pub render_scale: f32,
    pub effects: Vec<Rc<ShaderAsset>>,
    pub pipeline_cache: Option<PathBuf>,
    pub multisampling: bool,
    pub shadows: Shadows,
    /// In bytes.
    pub memory_limit: Option<u64>,
    pub physics_debug_draw: bool,
    pub vsync: bool,
    /// Whether a request to close the window ends the loop.
    pub auto_close: bool,
    /// The index of the display for full screen, if the program has chosen one.
    pub display: Option<usize>,
    pub pad_dead_zone: f32,
    pub overlay_style: OverlayStyle,
}

pub(crate) enum SkySettings {
    Atmosphere,
    /// The zenith, the horizon and the ground, in sRGB from 0 to 255.
    Gradient([Vec3; 3]),
    Panorama(Rc<Image>),
    CubeMap(Rc<Image>),
}

/// How the overlay is drawn.
#[derive(Clone, Copy)]
pub(crate) struct OverlayStyle {
    pub color: Color,
    pub text: TextStyle,
    /// The handle of the text's font.
    pub font: Font,
    /// The width of an outline, or `None` to fill (pixels).
    pub stroke: Option<f32>,
    /// The corner and the size of the area that this frame's overlay is cut to from now on.
    pub clip: Option<[Vec2; 2]>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            ambient: Ambient::default(),
            sky: None,
            sky_intensity: 1.0,
            sky_rotation: 0.0,
            bloom: 0.0,
            render_scale: 1.0,
            effects: Vec::new(),
            pipeline_cache: None,
            multisampling: true,
            shadows: Shadows::default(),
            memory_limit: None,
            physics_debug_draw: false,
            vsync: true,
            auto_close: true,
            display: None,
            pad_dead_zone: 0.2,
            overlay_style: OverlayStyle {
                color: Color::WHITE,
                text: TextStyle::new(18.0),
                font: Font::BUILT_IN,
                stroke: None,
                clip: None,
            },
        }
    }
}
