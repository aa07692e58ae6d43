//! From WGSL to SPIR-V, for the build script and for a program's own shaders.

use std::error::Error;
use std::fmt::Write;

use naga::back::spv;
use naga::compact::{KeepUnused, compact};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Module, Span};

/// The functions that are made specialisation constants 0 to 2, and what they return until then. No shader has another use
/// for these numbers.
pub const PLACEHOLDERS: [(&str, u32); 3] =
    [("variant", 0xB3D0_5BEC), ("terrain_variant", 0xB3D0_5BED), ("view_count", 0xB3D0_5BEE)];

/// Joins files, because WGSL has no includes.
macro_rules! wgsl {
    ($($name:literal),*) => { concat!($(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/wgsl/", $name, ".wgsl"))),*) };
}
pub(crate) use wgsl;

/// What a program's own shader may name.
pub const SURFACE_INTERFACE: &str = wgsl!("surface_interface");
pub const SURFACES: &str = wgsl!(
    "features", "stereo", "view", "cube", "tone_map", "material", "vertex", "skin", "lights", "shadows",
    "lighting", "ambient", "fragment"
);

/// Either may follow [`SURFACES`], the first with the flag `TERRAIN`.
pub const TERRAIN: &str = wgsl!("terrain");
pub const WATER: &str = wgsl!("water");

/// Why a source does not compile.
#[derive(Debug)]
pub struct Failure {
    pub message: String,
    /// The parts of the source that it concerns, the most telling first.
    pub spans: Vec<Span>,
}

/// A source with the [`PLACEHOLDERS`], and without each line that ends in `// if FLAG` for a flag that is not among `flags`, or in
/// `// unless FLAG` for one that is. A specialisation constant cannot change a stage's inputs and outputs.
pub fn preprocess(source: &str, flags: &[&str]) -> String {
    let is_kept = |line: &&str| {
        let names = |word| line.rsplit_once(word).map(|(_, flag)| flags.contains(&flag));
        names("// if ") != Some(false) && names("// unless ") != Some(true)
    };
    let lines = Vec::from_iter(source.lines().filter(is_kept));
    let functions = PLACEHOLDERS.map(|(name, value)| format!("fn {name}() -> u32 {{ return {value}u; }}\n"));
    format!("{}\n{}", lines.join("\n"), functions.concat())
}

pub fn parse(source: &str) -> Result<Module, Failure> {
    let module = naga::front::wgsl::parse_str(source).map_err(|error| Failure {
        message: error.message().into(),
        spans: error.labels().map(|(span, _)| span).collect(),
    })?;
    validate(&module).map(|_| module)
}

fn validate(module: &Module) -> Result<ModuleInfo, Failure> {
    Validator::new(ValidationFlags::all(), Capabilities::CUBE_ARRAY_TEXTURES | Capabilities::MULTIVIEW)
        .validate(module)
        .map_err(|error| {
            let mut message = error.to_string();
            std::iter::successors(error.source(), |&cause| cause.source())
                .for_each(|cause| _ = write!(message, ": {cause}"));
            let mut spans = Vec::from_iter(error.spans().map(|(span, _)| *span));
            spans.reverse();
            Failure { message, spans }
        })
}

/// One entry point, as a module of its own in which it is `main`. Some drivers have mishandled modules with several. Unless it
/// `is_trusted`, its indices are kept within their arrays.
pub fn spirv(module: &Module, entry: &str, is_trusted: bool) -> Result<Vec<u32>, Failure> {
    let mut module = module.clone();
    module.entry_points.retain(|point| point.name == entry);
    module.entry_points.iter_mut().for_each(|point| point.name = "main".into());
    compact(&mut module, KeepUnused::No);
    let policy = if is_trusted { BoundsCheckPolicy::Unchecked } else { BoundsCheckPolicy::Restrict };
    let options = spv::Options {
        // naga's output for later versions does not pass Vulkan's validation.
        lang_version: (1, 3),
        // The default flags flip Y, and differ between debug and release builds.
        flags: spv::WriterFlags::empty(),
        force_loop_bounding: false,
        // The device checks image loads, for which naga's own checks are not valid SPIR-V.
        bounds_check_policies: BoundsCheckPolicies {
            index: policy,
            buffer: policy,
            image_load: BoundsCheckPolicy::Unchecked,
            ..Default::default()
        },
        ..spv::Options::default()
    };
    let words = spv::write_vec(&module, &validate(&module)?, &options, None)
        .map_err(|error| Failure { message: error.to_string(), spans: Vec::new() })?;
    Ok((0..)
        .zip(PLACEHOLDERS)
        .fold(words, |words, (id, (_, value))| specialise(&words, id, value).unwrap_or(words)))
}

/// Turns a placeholder into specialisation constant `id`, which naga cannot write. The driver then drops
/// the branches that a pipeline does not take, where a software driver would run both sides of each. It is `None` if there is no placeholder.
fn specialise(module: &[u32], id: u32, placeholder: u32) -> Option<Vec<u32>> {
    const HEADER_WORDS: usize = 5;
    // An instruction's first word has its length above its opcode.
    const CONSTANT: u32 = 4 << 16 | 43;
    const SPEC_CONSTANT: u32 = 4 << 16 | 50;
    const DECORATE: u32 = 4 << 16 | 71;
    const SPEC_ID: u32 = 1;

    let starts = || {
        let next =
            |&start: &usize| Some(start + (module[start] >> 16) as usize).filter(|&at| at < module.len());
        std::iter::successors(Some(HEADER_WORDS), next)
    };
    let constant = starts()
        .find(|&start| matches!(module[start..], [CONSTANT, _, _, value, ..] if value == placeholder))?;
    let decorations = starts().find(|&start| module[start] == DECORATE)?;
    let mut words = module.to_vec();
    (words[constant], words[constant + 3]) = (SPEC_CONSTANT, 0);
    words.splice(decorations..decorations, [DECORATE, module[constant + 2], SPEC_ID, id]);
    Some(words)
}
