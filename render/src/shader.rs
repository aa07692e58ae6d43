//! A program's own shaders, with the values of their inputs.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use b3d_shaders::{CustomShader, CustomStages, MAX_PARAMETER_FLOATS, TEXTURE_SLOTS};

use crate::error::{Result, is_amount, require};
use crate::{Error, TextureId};

/// A shader in WGSL, with its parameters and textures. Making one needs no renderer, and clones share their compiled code.
///
/// It has a surface function, a vertex function or both, for [instances](crate::Instance::shader), or else it is a full-screen
/// [effect](crate::Renderer::set_effects). `docs/shaders.md` says what these may use.
///
/// ```
/// let mut shader = b3d_render::Shader::compile(
///     "struct Parameters { glow: vec3f }
///
///     fn surface(given: Surface) -> Surface {
///         var lit = given;
///         lit.emission = parameters.glow * fract(given.uv.y + time());
///         return lit;
///     }",
/// )?;
/// shader.set_parameter("glow", &[0.0, 2.0, 4.0])?;
/// # Ok::<(), b3d_render::Error>(())
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub struct Shader {
    /// What it reads as `texture_0` to `texture_3`. One that is absent or has been removed is white.
    pub textures: [Option<TextureId>; TEXTURE_SLOTS],
    /// The farthest that its vertex function moves a vertex, in the mesh's space. With `None`, where it starts, the instances of a
    /// shader that has such a function are never culled. Nor are posed ones.
    pub reach: Option<f32>,
    pub(crate) values: [f32; MAX_PARAMETER_FLOATS],
    source: Arc<str>,
    pub(crate) code: Arc<CustomShader>,
    /// Different for each compilation, so that pipelines can be found by it.
    pub(crate) code_id: u64,
}

impl Shader {
    /// Compiles a shader, whose parameters all start at 0.
    ///
    /// # Errors
    /// [`Error::Invalid`], with the line and the column of the first mistake.
    pub fn compile(source: &str) -> Result<Self, Error> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let code = Arc::new(CustomShader::compile(source).map_err(Error::Invalid)?);
        let code_id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        Ok(Self {
            textures: [None; TEXTURE_SLOTS],
            reach: None,
            values: [0.0; MAX_PARAMETER_FLOATS],
            source: source.into(),
            code,
            code_id,
        })
    }

    /// Gives it new code. A parameter that keeps its name and size keeps its value.
    ///
    /// # Errors
    /// As [`compile`](Self::compile), and [`Error::Invalid`] if an effect would become a surface shader, or the reverse. The old
    /// code then stays.
    pub fn recompile(&mut self, source: &str) -> Result<(), Error> {
        let mut new = Self { textures: self.textures, reach: self.reach, ..Self::compile(source)? };
        require!(
            new.is_effect() == self.is_effect(),
            "an effect and a surface shader cannot replace each other"
        );
        for (name, place) in &new.code.parameters {
            if let Some(old) = self.parameter(name).ok().filter(|old| old.len() == place.len()) {
                new.values[place.clone()].copy_from_slice(old);
            }
        }
        *self = new;
        Ok(())
    }

    /// The text that it was compiled from.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// Whether it is a full-screen effect.
    pub fn is_effect(&self) -> bool {
        matches!(self.code.stages, CustomStages::Effect(_))
    }

    /// The floats of a member of its `struct Parameters`.
    ///
    /// # Errors
    /// [`Error::Invalid`] if there is no such member.
    pub fn parameter(&self, name: &str) -> Result<&[f32], Error> {
        Ok(&self.values[self.place_of(name)?])
    }

    /// Sets a member of its `struct Parameters`.
    ///
    /// # Errors
    /// [`Error::Invalid`] if there is no such member, it has another number of floats, or one is not finite.
    pub fn set_parameter(&mut self, name: &str, values: &[f32]) -> Result<(), Error> {
        let place = self.place_of(name)?;
        require!(
            place.len() == values.len(),
            "the parameter `{name}` takes {} numbers, not {}",
            place.len(),
            values.len()
        );
        require!(
            values.iter().all(|value| value.is_finite()),
            "a number for the parameter `{name}` is not finite"
        );
        self.values[place].copy_from_slice(values);
        Ok(())
    }

    fn place_of(&self, name: &str) -> Result<Range<usize>> {
        let all = &self.code.parameters;
        let missing =
            || Error::Invalid(format!("the shader has no parameter `{name}`, only {:?}", all.keys()));
        all.get(name).cloned().ok_or_else(missing)
    }

    pub(crate) fn check(&self) -> Result<()> {
        require!(self.reach.is_none_or(is_amount), "the shader's reach is negative or not finite");
        Ok(())
    }

    pub(crate) fn moves_vertices(&self) -> bool {
        matches!(self.code.stages, CustomStages::Surface { moves_vertices: true, .. })
    }

    pub(crate) fn discards(&self) -> bool {
        matches!(self.code.stages, CustomStages::Surface { discards: true, .. })
    }
}

impl fmt::Debug for Shader {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Shader")
            .field("parameters", &self.code.parameters.keys())
            .finish_non_exhaustive()
    }
}
