//! The store of a program's own shaders.

use std::collections::HashSet;

use slotmap::{DefaultKey, SlotMap};

use crate::error::{Result, require};
use crate::{Error, Shader, ShaderId};

#[derive(Default)]
pub struct ShaderStore {
    shaders: SlotMap<DefaultKey, Shader>,
    /// Whether some pipelines may be of code that no shader has any more.
    has_retired: bool,
}

impl ShaderStore {
    pub fn get(&self, id: ShaderId) -> Option<&Shader> {
        self.shaders.get(id.0)
    }

    /// Fails for a shader that has been removed, or is of the other kind.
    pub fn check(&self, id: ShaderId, is_effect: bool) -> Result<()> {
        let wanted = if is_effect { "an effect" } else { "a surface shader" };
        require!(self.get(id).ok_or_else(no_shader)?.is_effect() == is_effect, "the shader is not {wanted}");
        Ok(())
    }

    pub fn add(&mut self, shader: &Shader) -> ShaderId {
        ShaderId(self.shaders.insert(shader.clone()))
    }

    pub fn set(&mut self, id: ShaderId, shader: &Shader) -> Result<()> {
        self.check(id, shader.is_effect())?;
        self.has_retired |=
            std::mem::replace(&mut self.shaders[id.0], shader.clone()).code_id != shader.code_id;
        Ok(())
    }

    pub fn remove(&mut self, id: ShaderId) -> Result<()> {
        self.shaders.remove(id.0).ok_or_else(no_shader)?;
        self.has_retired = true;
        Ok(())
    }

    /// The code that is still in use, if any has gone out of use since the last call.
    pub fn take_live_code(&mut self) -> Option<HashSet<u64>> {
        std::mem::take(&mut self.has_retired)
            .then(|| self.shaders.values().map(|shader| shader.code_id).collect())
    }
}

fn no_shader() -> Error {
    Error::Invalid("the shader does not exist".into())
}
