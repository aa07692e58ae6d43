//! A program's own shaders, in WGSL: for the surfaces and vertices of entities, and as effects on the whole picture.
//!
//! `docs/shaders.md` says what a shader may use. One needs no graphics, and outlasts [`b3d_clear_world`](crate::b3d_clear_world).
//!
//! ```
//! use b3d_api::*;
//!
//! let stripes = b3d_create_shader(
//!     "struct Parameters { glow: vec3f }
//!
//!     fn surface(given: Surface) -> Surface {
//!         var lit = given;
//!         lit.emission = parameters.glow * step(0.8, fract(4.0 * given.position.y - time()));
//!         return lit;
//!     }",
//! );
//! b3d_set_shader_parameter(stripes.checked()?, "glow", &[0.0, 2.0, 4.0]);
//! b3d_set_entity_shader(b3d_create_sphere(24), stripes);
//! # Ok::<(), Error>(())
//! ```

use std::path::Path;
use std::rc::Rc;

use super::materials;
use super::textures::{self, image};
use crate::assets::FileSystem;
use crate::assets::ShaderAsset;
use crate::check;
use crate::engine::{Engine, call};
use crate::error::{Fault, Outcome};
use crate::handle::{Entity, Shader, Texture};

const MAX_EFFECTS: usize = 16;

fn find(engine: &Engine, argument: &'static str, shader: Shader) -> Outcome<Rc<ShaderAsset>> {
    engine.shaders.get(&shader).cloned().ok_or_else(|| shader.unknown(argument))
}

fn find_kind(
    engine: &Engine,
    argument: &'static str,
    shader: Shader,
    is_effect: bool,
) -> Outcome<Rc<ShaderAsset>> {
    let asset = find(engine, argument, shader)?;
    if asset.shader.borrow().is_effect() != is_effect {
        let wanted = if is_effect { "`effect`" } else { "`surface` or `vertex`" };
        return Err(Fault::argument(argument, format!("shader {} has no {wanted} function", shader.0)));
    }
    Ok(asset)
}

/// A null one if the shader has been freed.
fn handle_of(engine: &Engine, asset: &Rc<ShaderAsset>) -> Shader {
    engine
        .shaders
        .iter()
        .find(|(_, other)| Rc::ptr_eq(asset, other))
        .map_or(Shader::NULL, |(&shader, _)| shader)
}

fn register(engine: &mut Engine, asset: ShaderAsset) -> Outcome<Shader> {
    Shader::next().inspect(|&shader| _ = engine.shaders.insert(shader, Rc::new(asset)))
}

fn edit(engine: &mut Engine, shader: Shader, change: impl FnOnce(&ShaderAsset) -> Outcome) -> Outcome {
    let asset = find(engine, "shader", shader)?;
    change(&asset).map(|()| _ = engine.edited_shaders.insert(shader, asset))
}

/// Gives the text of a file to `compile`. Either error names the file.
fn compile_file<T>(
    files: &FileSystem,
    path: &Path,
    compile: impl FnOnce(&str) -> Result<T, b3d_render::Error>,
) -> Outcome<T> {
    let compiled = ShaderAsset::read_source(&files.locate(path))
        .and_then(|source| compile(&source).map_err(|error| error.to_string()));
    compiled.map_err(|cause| Fault::unreadable(path, cause))
}

/// Compiles a shader, whose parameters start at 0 and whose textures start white.
///
/// For a mistake it returns a null shader, and [`checked`](Shader::checked) gives the line and the cause.
#[doc(alias = "b3dCreateShader")]
#[track_caller]
pub fn b3d_create_shader(source: &str) -> Shader {
    call("b3d_create_shader", |engine| {
        let shader = b3d_render::Shader::compile(source)
            .map_err(|error| Fault::argument("source", error.to_string()))?;
        register(engine, ShaderAsset::new(shader, None))
    })
}

/// Like [`b3d_create_shader`], from a file, which can be [reloaded](b3d_reload_shader).
#[doc(alias = "b3dLoadShader")]
#[track_caller]
pub fn b3d_load_shader(path: impl AsRef<Path>) -> Shader {
    let path = path.as_ref();
    call("b3d_load_shader", |engine| {
        let shader = compile_file(&engine.assets.files, path, b3d_render::Shader::compile)?;
        register(engine, ShaderAsset::new(shader, Some(path.into())))
    })
}

/// Gives a shader new code, and returns whether that worked. After a mistake, the old code goes on drawing.
///
/// It keeps its textures, and each parameter that keeps its name and size. An effect must stay an effect, and the reverse.
#[doc(alias = "b3dSetShaderSource")]
#[track_caller]
pub fn b3d_set_shader_source(shader: Shader, source: &str) -> bool {
    call("b3d_set_shader_source", |engine| {
        let recompile = |asset: &ShaderAsset| {
            asset
                .shader
                .borrow_mut()
                .recompile(source)
                .map_err(|error| Fault::argument("source", error.to_string()))
        };
        edit(engine, shader, recompile).map(|()| true)
    })
}

/// The code that a shader draws with.
#[doc(alias = "b3dGetShaderSource")]
#[track_caller]
pub fn b3d_get_shader_source(shader: Shader) -> String {
    call("b3d_get_shader_source", |engine| {
        Ok(find(engine, "shader", shader)?.shader.borrow().source().into())
    })
}

/// Like [`b3d_set_shader_source`], with the text that the shader's file has now. It fails for a shader that is not from a file.
#[doc(alias = "b3dReloadShader")]
#[track_caller]
pub fn b3d_reload_shader(shader: Shader) -> bool {
    call("b3d_reload_shader", |engine| {
        let files = engine.assets.files.clone();
        let reload = |asset: &ShaderAsset| {
            let path = asset.path.as_ref().ok_or_else(|| {
                Fault::argument("shader", format!("shader {} is not from a file", shader.0))
            })?;
            compile_file(&files, path, |source| asset.shader.borrow_mut().recompile(source))
        };
        edit(engine, shader, reload).map(|()| true)
    })
}

/// Makes a shader with the same code, and with parameters and textures of its own. Nothing is compiled again.
#[doc(alias = "b3dCopyShader")]
#[track_caller]
pub fn b3d_copy_shader(shader: Shader) -> Shader {
    call("b3d_copy_shader", |engine| {
        find(engine, "shader", shader).and_then(|asset| register(engine, ShaderAsset::clone(&asset)))
    })
}

/// Frees a shader's handle. The entities and the screen that use it keep it.
#[doc(alias = "b3dFreeShader")]
#[track_caller]
pub fn b3d_free_shader(shader: Shader) {
    call("b3d_free_shader", |engine| {
        engine.shaders.remove(&shader).map(drop).ok_or_else(|| shader.unknown("shader"))
    })
}

/// Sets a member of a shader's `struct Parameters`. It fails unless `values` has as many numbers as that member.
#[doc(alias = "b3dSetShaderParameter")]
#[track_caller]
pub fn b3d_set_shader_parameter(shader: Shader, name: &str, values: &[f32]) {
    call("b3d_set_shader_parameter", |engine| {
        edit(engine, shader, |asset| {
            let mut shader = asset.shader.borrow_mut();
            shader.parameter(name).map_err(|error| Fault::argument("name", error.to_string()))?;
            shader.set_parameter(name, values).map_err(|error| Fault::argument("values", error.to_string()))
        })
    })
}

/// The numbers of a member of a shader's `struct Parameters`.
#[doc(alias = "b3dGetShaderParameter")]
#[track_caller]
pub fn b3d_get_shader_parameter(shader: Shader, name: &str) -> Vec<f32> {
    call("b3d_get_shader_parameter", |engine| {
        let asset = find(engine, "shader", shader)?;
        asset
            .shader
            .borrow()
            .parameter(name)
            .map(Vec::from)
            .map_err(|error| Fault::argument("name", error.to_string()))
    })
}

/// Sets what a shader reads as `texture_0` to `texture_3`, for a `slot` of 0 to 3.
#[doc(alias = "b3dSetShaderTexture")]
#[track_caller]
pub fn b3d_set_shader_texture(shader: Shader, slot: i32, texture: Texture) {
    call("b3d_set_shader_texture", |engine| {
        let (slot, image) = (check::within("slot", slot, 0..=3)?, image(engine, texture)?);
        textures::unshare(engine, &image);
        edit(engine, shader, |asset| {
            asset.images.borrow_mut()[slot as usize] = Some(image);
            Ok(())
        })
    })
}

/// What [`b3d_set_shader_texture`] set. It is null if there is none, or once it has been freed.
#[doc(alias = "b3dGetShaderTexture")]
#[track_caller]
pub fn b3d_get_shader_texture(shader: Shader, slot: i32) -> Texture {
    call("b3d_get_shader_texture", |engine| {
        let (asset, slot) = (find(engine, "shader", shader)?, check::within("slot", slot, 0..=3)?);
        Ok(textures::handle_of(engine, asset.images.borrow()[slot as usize].as_ref()))
    })
}

/// Promises that a shader's vertex function moves no vertex farther than this, in the mesh's own units.
///
/// Until then its entities are drawn even when they seem to be out of view, so set it for a field of grass.
#[doc(alias = "b3dSetShaderReach")]
#[track_caller]
pub fn b3d_set_shader_reach(shader: Shader, reach: f32) {
    call("b3d_set_shader_reach", |engine| {
        edit(engine, shader, |asset| {
            check::not_negative("reach", reach).map(|reach| asset.shader.borrow_mut().reach = Some(reach))
        })
    })
}

/// What [`b3d_set_shader_reach`] last set, if anything.
#[doc(alias = "b3dGetShaderReach")]
#[track_caller]
pub fn b3d_get_shader_reach(shader: Shader) -> Option<f32> {
    call("b3d_get_shader_reach", |engine| Ok(find(engine, "shader", shader)?.shader.borrow().reach))
}

/// Draws a mesh or a billboard with a shader that has a `surface` or a `vertex` function. Copies are still drawn together.
#[doc(alias = "b3dSetEntityShader")]
#[track_caller]
pub fn b3d_set_entity_shader(entity: Entity, shader: Shader) {
    call("b3d_set_entity_shader", |engine| {
        let asset = find_kind(engine, "shader", shader, false)?;
        materials::edit(engine, entity, |material| material.shader = Some(asset.clone()))
    })
}

/// An entity's shader. It is null if there is none, or once it has been freed.
#[doc(alias = "b3dGetEntityShader")]
#[track_caller]
pub fn b3d_get_entity_shader(entity: Entity) -> Shader {
    call("b3d_get_entity_shader", |engine| {
        let node = engine.scene.find_model(entity)?;
        Ok(engine.scene[node]
            .model()
            .material()
            .shader
            .as_ref()
            .map_or(Shader::NULL, |asset| handle_of(engine, asset)))
    })
}

/// Undoes [`b3d_set_entity_shader`].
#[doc(alias = "b3dClearEntityShader")]
#[track_caller]
pub fn b3d_clear_entity_shader(entity: Entity) {
    call("b3d_clear_entity_shader", |engine| {
        materials::edit(engine, entity, |material| material.shader = None)
    })
}

/// Sets up to 16 shaders with an `effect` function, which change the picture in turn in each frame, after bloom and before the overlay. There are
/// none at first.
#[doc(alias("b3dSetScreenEffects", "PostProcess"))]
#[track_caller]
pub fn b3d_set_screen_effects(effects: &[Shader]) {
    call("b3d_set_screen_effects", |engine| {
        if effects.len() > MAX_EFFECTS {
            return Err(Fault::argument(
                "effects",
                format!("must be at most {MAX_EFFECTS}, not {}", effects.len()),
            ));
        }
        engine.settings.effects = effects
            .iter()
            .map(|&effect| find_kind(engine, "effects", effect, true))
            .collect::<Outcome<_>>()?;
        Ok(())
    })
}

/// What [`b3d_set_screen_effects`] last set, with a null shader for each that has been freed.
#[doc(alias = "b3dGetScreenEffects")]
#[track_caller]
pub fn b3d_get_screen_effects() -> Vec<Shader> {
    call("b3d_get_screen_effects", |engine| {
        Ok(engine.settings.effects.iter().map(|asset| handle_of(engine, asset)).collect())
    })
}
