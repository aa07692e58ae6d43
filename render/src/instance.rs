//! An instance: one copy of a mesh in the world.

use glam::{Affine3A, Quat, Vec2, Vec3A};

use crate::error::{Result, is_amount, require};
use crate::material::MAP_COUNT;
use crate::{AlphaMode, Color, Finish, Glass, MeshId, ShaderId, TextureId};

/// An instance: one copy of a mesh in the world.
///
/// Instances of a mesh are drawn together whatever their transforms, colours, UV transforms, finishes and
/// joints. A difference in any other field, or in being mirrored, translucent or posed, needs another draw
/// call.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Instance {
    /// What to draw.
    pub mesh: MeshId,
    /// From the mesh's space to the world's. It may stretch, shear and mirror.
    pub transform: Affine3A,
    /// Multiplies the colour of every part. An alpha below 1 fades even opaque and cut-out parts, by
    /// [`Blend::Alpha`](crate::Blend::Alpha).
    pub color: Color,
    /// Multiplies the texture coordinates.
    pub uv_scale: Vec2,
    /// Added to the texture coordinates, after `uv_scale`.
    pub uv_offset: Vec2,
    /// Overrides every part's colour texture.
    pub texture: Option<TextureId>,
    /// Whether lights are ignored, so that the colour is drawn with no shading or tone mapping.
    pub unlit: bool,
    /// Whether the backs of triangles are drawn, even in one-sided parts.
    pub two_sided: bool,
    /// Whether the camera's fog is ignored.
    pub no_fog: bool,
    /// Overrides every part's finish.
    pub finish: Option<Finish>,
    /// Overrides every part's alpha mode.
    pub alpha_mode: Option<AlphaMode>,
    /// Whether it turns to face each camera. A posed instance never does.
    pub billboard: Billboard,
    /// Whether its opaque and cut-out parts cast shadows, as they do by default.
    pub casts_shadow: bool,
    /// Overrides every part's emitted light.
    pub emissive: Option<Color>,
    /// Overrides every part's [finish map](crate::Material::finish_map).
    pub finish_map: Option<TextureId>,
    /// Overrides every part's [normal map](crate::Material::normal_map).
    pub normal_map: Option<TextureId>,
    /// Overrides every part's [occlusion map](crate::Material::occlusion_map).
    pub occlusion_map: Option<TextureId>,
    /// Overrides every part's [emissive map](crate::Material::emissive_map).
    pub emissive_map: Option<TextureId>,
    /// Overrides every part's [light map](crate::Material::light_map). It follows the second texture coordinates.
    pub light_map: Option<TextureId>,
    /// Multiplies the light map. It starts at 1.
    pub light_map_intensity: f32,
    /// Makes every part glass.
    pub glass: Option<Glass>,
    /// A shader with a surface or a vertex function. Once that is removed, the instance is drawn without it.
    pub shader: Option<ShaderId>,
    /// A camera sees it if [its layers](crate::Camera::layers) share a bit with these. It casts its shadow all the same. They start as 1.
    pub layers: u32,
    /// Instances of a higher order are drawn behind those of a lower, whatever their depths. Only order 0, where it starts, casts
    /// shadows and has ambient occlusion.
    pub order: i32,
}

/// How an instance turns to face the camera. It keeps its position and scale, and shows its -Z side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Billboard {
    /// It does not turn.
    #[default]
    Fixed,
    /// It lies parallel to the screen, and keeps its own roll.
    Facing,
    /// It turns about the world's Y axis only, like a distant tree.
    Upright,
}

impl Instance {
    /// An instance that shows `mesh` with its own materials: white, lit, fogged, not a billboard, and casting a
    /// shadow.
    pub const fn new(mesh: MeshId, transform: Affine3A) -> Self {
        Self {
            mesh,
            transform,
            color: Color::WHITE,
            uv_scale: Vec2::ONE,
            uv_offset: Vec2::ZERO,
            texture: None,
            unlit: false,
            two_sided: false,
            no_fog: false,
            finish: None,
            alpha_mode: None,
            billboard: Billboard::Fixed,
            casts_shadow: true,
            emissive: None,
            finish_map: None,
            normal_map: None,
            occlusion_map: None,
            emissive_map: None,
            light_map: None,
            light_map_intensity: 1.0,
            glass: None,
            shader: None,
            layers: 1,
            order: 0,
        }
    }

    /// In the order of [`Material::maps`](crate::Material::maps).
    pub(crate) fn maps(&self) -> [Option<TextureId>; MAP_COUNT] {
        [
            self.texture,
            self.finish_map,
            self.normal_map,
            self.occlusion_map,
            self.emissive_map,
            self.light_map,
        ]
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_transform(&self.transform)?;
        require!(self.color.is_finite(), "the instance's colour is not finite");
        require!(
            self.uv_scale.is_finite() && self.uv_offset.is_finite(),
            "the instance's UV transform is not finite"
        );
        require!(self.finish.is_none_or(Finish::is_valid), "the instance's finish is not between 0 and 1");
        require!(
            self.alpha_mode.is_none_or(AlphaMode::is_valid),
            "the instance's alpha cut-off is not finite"
        );
        require!(self.emissive.is_none_or(Color::is_finite), "the instance's emissive colour is not finite");
        require!(
            is_amount(self.light_map_intensity),
            "the instance's light map has an intensity that is negative or not finite"
        );
        require!(
            self.glass.is_none_or(Glass::is_valid),
            "the instance's glass has a number out of its range"
        );
        Ok(())
    }
}

#[inline(always)]
pub(crate) fn check_placement(position: Vec3A, rotation: Quat, scale: Vec3A) -> Result<()> {
    // Infinity or NaN times zero is NaN, which fails the single comparison.
    let error = (position * 0.0 + scale * 0.0) + (rotation.length_squared() - 1.0);
    if error.abs().cmple(Vec3A::splat(1e-3)).all() { Ok(()) } else { Err(bad_placement()) }
}

#[cold]
fn bad_placement() -> crate::Error {
    crate::Error::Invalid(
        "the instance's placement is not finite, or its rotation is not of unit length".into(),
    )
}

#[inline]
pub(crate) fn check_transform(transform: &Affine3A) -> Result<()> {
    require!(zero_if_finite(transform) == Vec3A::ZERO, "the instance's transform is not finite");
    Ok(())
}

pub(crate) fn check_joints(joints: &[Affine3A], needed: usize) -> Result<()> {
    require!(joints.len() >= needed, "there are {} joints, and the mesh uses {needed}", joints.len());
    require!(joints.iter().map(zero_if_finite).sum::<Vec3A>() == Vec3A::ZERO, "a joint is not finite");
    Ok(())
}

/// Only a finite number times zero is zero, which checks all twelve with one branch.
#[inline]
fn zero_if_finite(Affine3A { matrix3: axes, translation }: &Affine3A) -> Vec3A {
    axes.x_axis * 0.0 + axes.y_axis * 0.0 + axes.z_axis * 0.0 + *translation * 0.0
}
