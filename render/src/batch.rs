//! The key by which instances are grouped into batches for instanced drawing.

use glam::{Affine3A, Vec3};

use crate::material::MAP_COUNT;
use crate::{AlphaMode, Billboard, Blend, Glass, Instance, MeshId, ShaderId, TextureId};

/// What the instances of one draw must have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BatchKey {
    pub mesh: MeshId,
    pub maps: [Option<TextureId>; MAP_COUNT],
    pub shader: Option<ShaderId>,
    pub layers: u32,
    pub order: i32,
    // Floats are kept as their bits, which can be ordered.
    pub emissive: Option<[u32; 3]>,
    pub glass: Option<[u32; 3]>,
    pub light_map_intensity: u32,
    pub alpha_mode: Option<AlphaKey>,
    pub billboard: Billboard,
    pub unlit: bool,
    pub no_fog: bool,
    pub two_sided: bool,
    pub casts_shadow: bool,
    /// Mirroring reverses the winding of triangles on the screen.
    pub mirrored: bool,
    /// Whether the instances' alphas are below 1, so that every part is blended.
    pub faded: bool,
    /// Whether the instances have joint palettes.
    pub posed: bool,
}

/// An [`AlphaMode`] that can be ordered.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum AlphaKey {
    Opaque,
    Cutout(u32),
    Blend(Blend),
}

impl BatchKey {
    pub fn of(instance: &Instance, posed: bool) -> Self {
        let &Instance {
            mesh, shader, layers, order, billboard, unlit, no_fog, two_sided, casts_shadow, ..
        } = instance;
        let alpha_mode = instance.alpha_mode.map(|mode| match mode {
            AlphaMode::Opaque => AlphaKey::Opaque,
            AlphaMode::Cutout(cutoff) => AlphaKey::Cutout(cutoff.to_bits()),
            AlphaMode::Blend(blend) => AlphaKey::Blend(blend),
        });
        let mirrored = mirrors(&instance.transform);
        let faded = instance.color.a < 1.0;
        Self {
            mesh,
            maps: instance.maps(),
            shader,
            layers,
            order,
            emissive: instance.emissive.map(|color| color.rgb().to_array().map(f32::to_bits)),
            glass: instance
                .glass
                .map(|it| [it.transmission, it.index_of_refraction, it.thickness].map(f32::to_bits)),
            light_map_intensity: instance.light_map_intensity.to_bits(),
            alpha_mode,
            billboard,
            unlit,
            no_fog,
            two_sided,
            casts_shadow,
            mirrored,
            faded,
            posed,
        }
    }

    pub fn emissive(&self) -> Option<Vec3> {
        self.emissive.map(|bits| bits.map(f32::from_bits).into())
    }

    pub fn glass(&self) -> Option<Glass> {
        let [transmission, index_of_refraction, thickness] = self.glass?.map(f32::from_bits);
        Some(Glass { transmission, index_of_refraction, thickness })
    }

    pub fn light_map_intensity(&self) -> f32 {
        f32::from_bits(self.light_map_intensity)
    }

    pub fn alpha_mode(&self) -> Option<AlphaMode> {
        self.alpha_mode.map(|key| match key {
            AlphaKey::Opaque => AlphaMode::Opaque,
            AlphaKey::Cutout(bits) => AlphaMode::Cutout(f32::from_bits(bits)),
            AlphaKey::Blend(blend) => AlphaMode::Blend(blend),
        })
    }
}

#[inline]
pub fn mirrors(transform: &Affine3A) -> bool {
    transform.matrix3.determinant() < 0.0
}
