//! The calls on a program's own shaders.

use super::Renderer;
use crate::error::require;
use crate::{Error, Shader, ShaderId};

/// The most full-screen effects in a frame.
const MAX_EFFECTS: usize = 16;

/// # Shaders
impl Renderer {
    /// Adds a copy of a shader, for instances or for [`set_effects`](Self::set_effects).
    ///
    /// # Errors
    /// [`Error::Invalid`] if its reach is negative or not finite.
    pub fn add_shader(&mut self, shader: &Shader) -> Result<ShaderId, Error> {
        shader.check().map(|()| self.resources.shaders.add(shader))
    }

    /// Changes a shader's parameters, textures or code. Only new code costs anything.
    ///
    /// # Errors
    /// As [`add_shader`](Self::add_shader), and [`Error::Invalid`] if it has been removed, or only one of the two is an effect.
    pub fn set_shader(&mut self, id: ShaderId, shader: &Shader) -> Result<(), Error> {
        shader.check().and_then(|()| self.resources.shaders.set(id, shader))
    }

    /// Frees a shader. Whatever still names it is drawn without it.
    ///
    /// # Errors
    /// [`Error::Invalid`] if it has been removed already.
    pub fn remove_shader(&mut self, id: ShaderId) -> Result<(), Error> {
        self.resources.shaders.remove(id)
    }

    /// Sets the full-screen effects that each [`present`](Self::present) runs in turn, after bloom and before the overlay.
    ///
    /// # Errors
    /// [`Error::Invalid`] if there are more than 16, or one has been removed or is no effect.
    pub fn set_effects(&mut self, effects: &[ShaderId]) -> Result<(), Error> {
        require!(
            effects.len() <= MAX_EFFECTS,
            "{} effects are more than the limit of {MAX_EFFECTS}",
            effects.len()
        );
        effects.iter().try_for_each(|&id| self.resources.shaders.check(id, true))?;
        effects.clone_into(&mut self.resources.effects);
        Ok(())
    }

    /// Sets what `time()` returns in shaders. It starts at 0.
    ///
    /// # Errors
    /// [`Error::Invalid`] if it is not finite.
    pub fn set_time(&mut self, seconds: f32) -> Result<(), Error> {
        require!(seconds.is_finite(), "the time is not finite");
        self.resources.seconds = seconds;
        Ok(())
    }
}
