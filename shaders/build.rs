//! Compiles the WGSL in `wgsl/` to SPIR-V, as arrays of words that `src/lib.rs` includes.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use naga::back::spv;
use naga::valid::{Capabilities, ValidationFlags, Validator};

/// Each module, and the files that are joined to make it, because WGSL has no includes.
const MODULES: &[(&str, &[&str])] = &[("opaque", &["scene", "lighting", "opaque"])];

fn main() {
    println!("cargo::rerun-if-changed=wgsl");
    for (name, files) in MODULES {
        if let Err(error) = build(name, files) {
            eprintln!("{error}");
            println!("cargo::error=the {name} shader does not compile");
            std::process::exit(1);
        }
    }
}

fn build(name: &str, files: &[&str]) -> Result<(), Box<dyn Error>> {
    let mut source = String::new();
    for file in files {
        source += &fs::read_to_string(format!("wgsl/{file}.wgsl"))?;
    }
    let words = compile(&source)?;
    // Words written as Rust are aligned, which `include_bytes!` would not be.
    let path = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?).join(format!("{name}.rs"));
    Ok(fs::write(path, format!("{words:?}"))?)
}

fn compile(source: &str) -> Result<Vec<u32>, Box<dyn Error>> {
    let module = naga::front::wgsl::parse_str(source).map_err(|error| error.emit_to_string(source))?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::IMMEDIATES)
        .validate(&module)
        .map_err(|error| error.emit_to_string(source))?;
    let options = spv::Options {
        // naga's output for later versions does not pass Vulkan's validation.
        lang_version: (1, 3),
        // The default flags flip Y, and differ between debug and release builds.
        flags: spv::WriterFlags::empty(),
        // Every loop has a small bound of its own.
        force_loop_bounding: false,
        ..spv::Options::default()
    };
    Ok(spv::write_vec(&module, &info, &options, None)?)
}
