//! The shaders of the b3d game engine, written in WGSL and compiled to SPIR-V 1.3 by the build script.
//!
//! They are a part of `b3d-render`, whose buffer layouts they share, and are of no use without it.

use std::ffi::CStr;

/// One entry point of a SPIR-V module.
#[derive(Clone, Copy, Debug)]
pub struct Shader {
    /// The module's words.
    pub spirv: &'static [u32],
    /// The entry point's name.
    pub entry: &'static CStr,
}

static OPAQUE: &[u32] = &include!(concat!(env!("OUT_DIR"), "/opaque.rs"));

/// Places the vertices of an instanced mesh.
pub static MESH_VERTEX: Shader = Shader { spirv: OPAQUE, entry: c"mesh_vertex" };
/// Shades an opaque surface that has no texture.
pub static PLAIN_FRAGMENT: Shader = Shader { spirv: OPAQUE, entry: c"plain_fragment" };
/// Shades an opaque surface that has a colour texture.
pub static TEXTURED_FRAGMENT: Shader = Shader { spirv: OPAQUE, entry: c"textured_fragment" };
