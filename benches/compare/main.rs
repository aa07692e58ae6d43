//! Measures b3d beside its peers, for speed or for accuracy. `scripts/compare` starts it.
//!
//! Without the `peers` feature it has only b3d, and measures only accuracy.

#[path = "../accuracy/mod.rs"]
mod accuracy;
mod engines;
mod markdown;
#[cfg(feature = "peers")]
mod peers;
#[path = "../scenes/mod.rs"]
#[cfg_attr(
    not(feature = "peers"),
    expect(dead_code, reason = "only the speed comparison runs the standard scenes")
)]
mod scenes;
#[cfg(feature = "peers")]
mod speed;
mod survey;

use std::error::Error;
use std::process::ExitCode;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    let mut arguments = std::env::args().skip(1);
    let outcome = match arguments.next().as_deref() {
        Some("accuracy") => survey::main(arguments),
        #[cfg(feature = "peers")]
        Some("solver") => speed::main(arguments),
        _ => Err("the first argument must be accuracy or, with the peers feature, solver".into()),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}
