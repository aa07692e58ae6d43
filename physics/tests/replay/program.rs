//! Plays the replay on any platform, for `scripts/test-platforms`. `run.mjs` runs its WebAssembly build in the same way.
//!
//! | Arguments | It |
//! |---|---|
//! | `record FILE` | prints the hash, and writes that of each step |
//! | `check FILE` | prints the hash, or fails at the first step that differs from those in the file |
//! | `save FILE` | plays the first half, and writes the hash of each step and then the world |
//! | `resume FILE` | loads that, plays the second half, and prints the hash of the whole |

mod random;
mod scene;
mod script;

use std::error::Error;
use std::ops::Range;

use b3d_physics::World;

const HALF: u32 = script::STEPS / 2;

/// A line to print, and the bytes to write to the file, if any.
type Outcome = Result<(String, Vec<u8>), Box<dyn Error>>;

/// `input` holds the file's bytes, and is empty if there is no such file.
fn run(command: &str, input: &[u8]) -> Outcome {
    match command {
        "record" => {
            let (report, hashes) = play()?;
            Ok((report, hashes.into_iter().flat_map(u64::to_le_bytes).collect()))
        }
        "check" => {
            let (report, hashes) = play()?;
            let recorded = |step: usize| input.as_chunks().0.get(step).copied().map(u64::from_le_bytes);
            match (0..hashes.len()).find(|&step| recorded(step) != Some(hashes[step])) {
                Some(step) => Err(format!("{report}, which differs from the record at step {step}").into()),
                None => Ok((report, Vec::new())),
            }
        }
        "save" => {
            let (mut world, cast) = scene::build()?;
            let hashes = play_steps(&mut world, &cast, 0..HALF)?.into_iter().flat_map(u64::to_le_bytes);
            Ok((format!("saved after {HALF} steps"), hashes.chain(world.to_bytes()).collect()))
        }
        "resume" => {
            let (first_half, bytes) =
                input.split_at_checked(8 * HALF as usize).ok_or("the file is cut short")?;
            let (mut world, (_, cast)) = (World::from_bytes(bytes)?, scene::build()?);
            let mut hashes: Vec<u64> =
                first_half.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect();
            hashes.extend(play_steps(&mut world, &cast, HALF..script::STEPS)?);
            Ok((report(&world, &hashes), Vec::new()))
        }
        _ => Err("the arguments are `record`, `check`, `save` or `resume`, and a file".into()),
    }
}

/// A line about the run, and the hash of each step.
fn play() -> b3d_physics::Result<(String, Vec<u64>)> {
    let (mut world, cast) = scene::build()?;
    let hashes = play_steps(&mut world, &cast, 0..script::STEPS)?;
    Ok((report(&world, &hashes), hashes))
}

fn play_steps(world: &mut World, cast: &scene::Cast, steps: Range<u32>) -> b3d_physics::Result<Vec<u64>> {
    world.set_threads(4)?;
    steps.map(|step| script::drive(world, cast, step)).collect()
}

fn report(world: &World, hashes: &[u64]) -> String {
    let (hash, lanes, threads) = (script::combine(hashes), world.simd_lanes(), world.threads());
    let clock = if world.stats().step_time.is_zero() { ", no clock" } else { "" };
    format!("replay {hash:016x} (lanes {lanes}, threads {threads}{clock})")
}

fn main() -> Result<(), Box<dyn Error>> {
    let [command, file] = [1, 2].map(|nth| std::env::args().nth(nth).unwrap_or_default());
    let (report, output) = run(&command, &std::fs::read(&file).unwrap_or_default())?;
    if !output.is_empty() {
        std::fs::write(file, output)?;
    }
    println!("{report}");
    Ok(())
}

/// WebAssembly has no arguments or files, so the host passes two buffers in and reads two back.
#[cfg(target_family = "wasm")]
#[allow(unsafe_code)]
mod exports {
    use std::cell::RefCell;

    thread_local! {
        /// The command, and then the report; the input, and then the output.
        static BUFFERS: RefCell<[Vec<u8>; 2]> = RefCell::default();
    }

    /// Sets a buffer's length, and returns its address.
    // SAFETY: no other symbol has this name, nor those below.
    #[unsafe(no_mangle)]
    extern "C" fn replay_buffer(index: usize, len: usize) -> *mut u8 {
        BUFFERS.with_borrow_mut(|buffers| {
            buffers[index].resize(len, 0);
            buffers[index].as_mut_ptr()
        })
    }

    #[unsafe(no_mangle)]
    extern "C" fn replay_len(index: usize) -> usize {
        BUFFERS.with_borrow(|buffers| buffers[index].len())
    }

    /// Returns whether it succeeded. If not, the report is the error.
    #[unsafe(no_mangle)]
    extern "C" fn replay_run() -> bool {
        std::panic::set_hook(Box::new(|panic| BUFFERS.set([panic.to_string().into(), Vec::new()])));
        let [command, input] = BUFFERS.take();
        let outcome = super::run(&String::from_utf8_lossy(&command), &input);
        let succeeded = outcome.is_ok();
        let (report, output) = outcome.unwrap_or_else(|error| (error.to_string(), Vec::new()));
        BUFFERS.set([report.into(), output]);
        succeeded
    }
}
