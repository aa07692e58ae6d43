//! One appearance of a mesh in the world.

use glam::{Affine3A, Vec2};

use crate::error::{Result, require};
use crate::{Color, MeshId, TextureId};

/// One appearance of a mesh in the world.
///
/// Instances of a mesh are drawn together, unless they differ in `texture`, in `two_sided`, or in whether
/// `transform` mirrors them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Instance {
    /// What to draw.
    pub mesh: MeshId,
    /// From the mesh's space to the world's. It may stretch, shear and mirror.
    pub transform: Affine3A,
    /// Multiplies the colour of every part.
    pub color: Color,
    /// Multiplies the texture coordinates.
    pub uv_scale: Vec2,
    /// Added to the texture coordinates, after `uv_scale`.
    pub uv_offset: Vec2,
    /// Takes the place of every part's texture.
    pub texture: Option<TextureId>,
    /// Whether lights are ignored, so that the colour reaches the screen as it is.
    pub full_bright: bool,
    /// Whether the backs of triangles are drawn, even in one-sided parts.
    pub two_sided: bool,
}

impl Instance {
    /// An instance that shows `mesh` with its own materials.
    pub const fn new(mesh: MeshId, transform: Affine3A) -> Self {
        Self {
            mesh,
            transform,
            color: Color::WHITE,
            uv_scale: Vec2::ONE,
            uv_offset: Vec2::ZERO,
            texture: None,
            full_bright: false,
            two_sided: false,
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_transform(&self.transform)?;
        require!(self.color.is_finite(), "the instance's colour is not finite");
        require!(
            self.uv_scale.is_finite() && self.uv_offset.is_finite(),
            "the instance's UV transform is not finite"
        );
        Ok(())
    }
}

pub(crate) fn check_transform(transform: &Affine3A) -> Result<()> {
    require!(transform.is_finite(), "the instance's transform is not finite");
    Ok(())
}
