//! Cameras, viewports and fog.

use std::f32::consts::{FRAC_PI_3, PI};

use glam::{DVec2, Mat4, Quat, Vec3, Vec4};

use crate::error::{Result, is_amount, require};
use crate::{Color, Eye, TextureId};

/// A rectangle of the frame, in pixels from its top left corner. It may reach past the frame's edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Viewport {
    /// The left edge.
    pub x: i32,
    /// The top edge.
    pub y: i32,
    /// The width. An empty viewport draws nothing.
    pub width: u32,
    /// The height, which the camera's field of view spans.
    pub height: u32,
}

impl Viewport {
    pub(crate) fn whole(width: u32, height: u32) -> Self {
        Self { x: 0, y: 0, width, height }
    }

    /// The same part of a frame whose sides are `scale` times as long. Neighbours still meet.
    pub(crate) fn scaled(self, scale: DVec2) -> Self {
        let corner = DVec2::new(self.x.into(), self.y.into());
        let [start, end] = [corner, corner + DVec2::new(self.width.into(), self.height.into())]
            .map(|it| (it * scale).round());
        Self {
            x: start.x as i32,
            y: start.y as i32,
            width: (end.x - start.x) as u32,
            height: (end.y - start.y) as u32,
        }
    }

    /// The part that lies inside a frame, if any does.
    pub(crate) fn clipped(self, frame_width: u32, frame_height: u32) -> Option<Self> {
        let clip = |start: i32, length: u32, limit: u32| {
            let end = (i64::from(start) + i64::from(length)).min(i64::from(limit));
            let start = start.max(0);
            (i64::from(start) < end).then(|| (start, (end - i64::from(start)) as u32))
        };
        let (x, width) = clip(self.x, self.width, frame_width)?;
        let (y, height) = clip(self.y, self.height, frame_height)?;
        Some(Self { x, y, width, height })
    }
}

/// Linear fog, by distance from the camera. It does not affect the background.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fog {
    /// The distance at which it starts, in metres.
    pub near: f32,
    /// The distance at which it hides everything, in metres. It is no less than `near`.
    pub far: f32,
    /// Its colour, which is not lit or tone mapped.
    pub color: Color,
}

impl Fog {
    /// Fog of `color` between two distances, in metres.
    pub const fn new(near: f32, far: f32, color: Color) -> Self {
        Self { near, far, color }
    }
}

/// How light of any brightness is brought into the range of the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ToneMap {
    /// Colours are kept as they are up to 0.8, and brighter ones are compressed and keep their hue.
    #[default]
    Neutral,
    /// As on film: mid grey is kept, shadows are deeper, and bright colours go towards white.
    Filmic,
}

/// Darkens the ambient light in corners and under things, as far as they are on the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AmbientOcclusion {
    /// The power to which the share of light that arrives is raised. The default is 1, and 0 turns it off.
    pub strength: f32,
    /// How far away a surface occludes, in metres. The default, `None`, is a third of the view's height at each depth, which suits a
    /// scene of any size.
    pub radius: Option<f32>,
}

impl Default for AmbientOcclusion {
    fn default() -> Self {
        Self { strength: 1.0, radius: None }
    }
}

/// A camera. With no rotation it looks along +Z with +X to the right and +Y up.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// Where it is, in world space. The default is the origin.
    pub position: Vec3,
    /// Its rotation in world space. It need not be normalised, but must not be zero. The default is the
    /// identity.
    pub orientation: Quat,
    /// The vertical field of view in radians, between 0 and π. The default is 60°.
    pub vertical_fov: f32,
    /// The nearest distance drawn, in metres, above 0. The default is 0.1.
    pub near: f32,
    /// The farthest distance drawn, in metres, beyond `near`. The default is 1000.
    pub far: f32,
    /// The part of the frame to fill. The default, `None`, is all of it.
    pub viewport: Option<Viewport>,
    /// The background, whose alpha is ignored. The default is black.
    pub clear_color: Color,
    /// The fog. The default is none.
    pub fog: Option<Fog>,
    /// Makes it orthographic, and see this many metres from top to bottom. The default, `None`, is perspective.
    pub orthographic_height: Option<f32>,
    /// A texture of colours to draw on, in place of the frame. The texture keeps what earlier draws put there.
    pub target: Option<TextureId>,
    /// It sees the instances whose [layers](crate::Instance::layers) share a bit with these. The default is all.
    pub layers: u32,
    /// Whether it first fills its viewport with the sky or the clear colour, as it does by default.
    pub clears_color: bool,
    /// Whether it draws over all that earlier cameras drew, as it does by default. If not, their depths hide what it draws.
    pub clears_depth: bool,
    /// Whether it draws only the edges of triangles.
    pub wireframe: bool,
    /// How many pixels a [level of detail](crate::Level) may depart from its full mesh. The default is 1.
    pub level_tolerance: f32,
    /// Whether it skips the opaque instances that large, near ones hide. That takes one more depth pass, and so is off by default.
    pub occlusion_culling: bool,
    /// Multiplies the light on lit surfaces, before tone mapping. The default is 1.
    pub exposure: f32,
    /// Its tone mapping, which leaves out the clear colour, fog and unlit surfaces.
    pub tone_map: ToneMap,
    /// Its ambient occlusion.
    pub occlusion: AmbientOcclusion,
    /// The left and the right eye, for a [stereo frame](crate::Renderer::set_stereo). They take the place of its field of view. It may then have no
    /// viewport, target or orthographic height, and has no occlusion culling. The default is none.
    pub eyes: Option<[Eye; 2]>,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            position: Vec3::ZERO,
            orientation: Quat::IDENTITY,
            vertical_fov: FRAC_PI_3,
            near: 0.1,
            far: 1000.0,
            viewport: None,
            clear_color: Color::BLACK,
            fog: None,
            orthographic_height: None,
            target: None,
            layers: u32::MAX,
            clears_color: true,
            clears_depth: true,
            wireframe: false,
            level_tolerance: 1.0,
            occlusion_culling: false,
            exposure: 1.0,
            tone_map: ToneMap::Neutral,
            occlusion: AmbientOcclusion::default(),
            eyes: None,
        }
    }
}

impl Camera {
    pub(crate) fn check(&self) -> Result<()> {
        let Self { position, orientation, vertical_fov, near, far, .. } = *self;
        require!(position.is_finite(), "the camera's position {position} is not finite");
        require!(
            orientation.length_squared().is_normal(),
            "the camera's orientation {orientation} is not a rotation"
        );
        require!(
            vertical_fov > 0.0 && vertical_fov < PI,
            "the camera's field of view {vertical_fov} is not between 0 and π"
        );
        require!(
            near > 0.0 && near < far && far.is_finite(),
            "the camera's range {near}..{far} is not positive, rising and finite"
        );
        require!(self.clear_color.is_finite(), "the camera's clear colour is not finite");
        let is_length = |length: Option<f32>| length.is_none_or(|length| length > 0.0 && length.is_normal());
        require!(
            is_length(self.orthographic_height),
            "the camera's orthographic height is not positive and finite"
        );
        require!(is_amount(self.level_tolerance), "the camera's level tolerance is negative or not finite");
        require!(is_amount(self.exposure), "the camera's exposure is negative or not finite");
        require!(
            is_amount(self.occlusion.strength) && is_length(self.occlusion.radius),
            "the camera's ambient occlusion has a number out of its range"
        );
        if let Some(eyes) = &self.eyes {
            require!(
                self.viewport.is_none() && self.target.is_none() && self.orthographic_height.is_none(),
                "a camera with eyes has a viewport, a target or an orthographic height"
            );
            eyes.iter().try_for_each(Eye::check)?;
        }
        if let Some(Fog { near, far, color }) = self.fog {
            require!(
                near.is_finite() && near <= far && far.is_finite(),
                "the fog's range {near}..{far} is not rising and finite"
            );
            require!(color.is_finite(), "the fog's colour is not finite");
        }
        Ok(())
    }

    /// The matrix from view space to the clip space of `visible`, the part of `viewport` that
    /// is inside the frame.
    ///
    /// Clip space has +Y down. Depth is reversed, from 1 at `near` to 0 at `far`, so that the precision of
    /// floats near 0 makes up for what perspective loses in the distance.
    pub(crate) fn projection(&self, viewport: Viewport, visible: Viewport) -> Mat4 {
        let half_height =
            self.orthographic_height.map_or((0.5 * self.vertical_fov).tan(), |height| 0.5 * height);
        let focal_pixels = viewport.height as f32 / half_height;
        let (width, height) = (visible.width as f32, visible.height as f32);
        let twice_centre = |start: i32, length: u32| 2 * i64::from(start) + i64::from(length);
        let shift_x = twice_centre(viewport.x, viewport.width) - twice_centre(visible.x, visible.width);
        let shift_y = twice_centre(viewport.y, viewport.height) - twice_centre(visible.y, visible.height);
        let shift = Vec4::new(shift_x as f32 / width, shift_y as f32 / height, 0.0, 1.0);
        let range = self.far - self.near;
        let (z_axis, w_axis) = match self.orthographic_height {
            Some(_) => (Vec4::NEG_Z / range, shift + Vec4::Z * (self.far / range)),
            None => (shift - Vec4::Z * (self.near / range), Vec4::Z * (self.near / range) * self.far),
        };
        Mat4::from_cols(Vec4::X * focal_pixels / width, Vec4::NEG_Y * focal_pixels / height, z_axis, w_axis)
    }
}
