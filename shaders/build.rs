//! Compiles the WGSL in `wgsl/` to SPIR-V, as arrays of words that `src/lib.rs` includes.

#[path = "src/compile.rs"]
mod compile;

use std::path::PathBuf;
use std::{env, fs};

use compile::{Failure, SURFACE_INTERFACE, SURFACES, TERRAIN, WATER, wgsl};

/// Files, entry points and flags.
type Module = (&'static [&'static str], &'static [&'static str], &'static [&'static str]);

/// Each source and its entry points. Every combination of the flags is compiled, and numbered with the first flag as its lowest bit.
const MODULES: &[Module] = &[
    (&[wgsl!("cull")], &["coarse_cull", "fine_cull", "place_levels"], &[]),
    (&[wgsl!("depth_tiles")], &["reduce_depths"], &[]),
    (&[SURFACE_INTERFACE, SURFACES], &["mesh_vertex"], &["TANGENTS", "SKINNED"]),
    (&[SURFACE_INTERFACE, SURFACES], &["depth_vertex"], &["SKINNED"]),
    (&[SURFACE_INTERFACE, SURFACES], &["surface_fragment"], &["TANGENTS", "EXCESS"]),
    (&[SURFACE_INTERFACE, SURFACES], &["cutout_fragment"], &[]),
    (&[SURFACE_INTERFACE, SURFACES, WATER], &["water_fragment"], &["EXCESS"]),
    (&[wgsl!("stereo", "view", "lines")], &["line_vertex", "line_fragment"], &["EXCESS"]),
    (&[wgsl!("overlay")], &["quad_vertex", "quad_fragment"], &[]),
    (
        &[wgsl!("full_screen", "stereo", "occlusion")],
        &["full_screen_vertex", "occlusion_fragment", "blur_fragment"],
        &[],
    ),
    (&[wgsl!("full_screen", "tone_map", "restore")], &["restore_fragment"], &["EXCESS"]),
    (&[wgsl!("full_screen", "panel")], &["panel_fragment"], &[]),
    (&[wgsl!("full_screen", "bloom")], &["downsample_fragment", "upsample_fragment"], &[]),
    (
        &[wgsl!("full_screen", "stereo", "cube", "tone_map", "atmosphere", "sky")],
        &["background_fragment", "sky_face_fragment"],
        &["EXCESS"],
    ),
    (&[wgsl!("full_screen", "cube", "prefilter")], &["prefilter_fragment", "probe_face_fragment"], &[]),
];

/// These are compiled with the flag `TERRAIN` too, and their names gain a prefix.
const TERRAIN_MODULES: &[Module] = &[
    (&[SURFACE_INTERFACE, SURFACES, TERRAIN], &["mesh_vertex", "depth_vertex", "cutout_fragment"], &[]),
    (&[SURFACE_INTERFACE, SURFACES, TERRAIN], &["surface_fragment"], &["EXCESS"]),
];

fn main() {
    println!("cargo::rerun-if-changed=wgsl");
    MODULES.iter().for_each(|module| build_combinations(module, &[], ""));
    TERRAIN_MODULES.iter().for_each(|module| build_combinations(module, &["TERRAIN"], "terrain_"));
}

fn build_combinations((files, entries, flags): &Module, fixed_flags: &[&str], prefix: &str) {
    for combination in 0..1 << flags.len() {
        let varied =
            flags.iter().zip(0..).filter(|(_, bit)| combination >> bit & 1 == 1).map(|(flag, _)| flag);
        let chosen = Vec::from_iter(fixed_flags.iter().chain(varied).copied());
        let source = compile::preprocess(&files.concat(), &chosen);
        if let Err(Failure { message, spans }) = build(&source, entries, prefix, combination) {
            let places = Vec::from_iter(
                spans.into_iter().filter_map(|span| source.get(span.to_range()?)?.lines().next()),
            );
            println!("cargo::error={entries:?} with {chosen:?}: {message}, at {places:?}");
        }
    }
}

fn build(source: &str, entries: &[&str], prefix: &str, combination: u32) -> Result<(), Failure> {
    let (module, folder) =
        (compile::parse(source)?, PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it")));
    for entry in entries {
        // An array of `u32` in Rust source is aligned, and the result of `include_bytes!` would not be.
        let words = format!("{:?}", compile::spirv(&module, entry, true)?);
        fs::write(folder.join(format!("{prefix}{entry}_{combination}.rs")), words)
            .expect("the folder is writable");
    }
    Ok(())
}
