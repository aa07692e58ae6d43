//! Runs a family's members in a child process, so that an engine that crashes or hangs loses only that member.

use std::io::{BufRead, BufReader};
use std::ops::Range;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::options::Options;
use crate::Result;
use crate::accuracy::Family;
use crate::engines::Entry;

/// The slowest members take a few seconds.
const PATIENCE: Duration = Duration::from_secs(60);
/// Starts a verdict's line, to tell it from whatever an engine prints.
const PREFIX: &str = "verdict\t";

pub struct Verdict {
    pub seed: u32,
    /// The mean time of a step (µs), if the member ran to its end.
    pub cost: Option<f64>,
    /// `None` if the member is right.
    pub failure: Option<String>,
}

/// The child's side.
pub fn print_verdicts(options: &Options) {
    for seed in options.seeds.clone() {
        let trial = options.families[0].run(seed, options.setup(options.engines[0]));
        let cost = 1e6 * trial.elapsed.as_secs_f64() / f64::from(trial.steps);
        println!("{PREFIX}{cost}\t{}", trial.failures().unwrap_or_default());
    }
}

pub fn verdicts(family: &Family, engine: &Entry, options: &Options) -> Result<Vec<Verdict>> {
    let seeds = &options.seeds;
    let mut verdicts = Vec::new();
    while verdicts.len() < seeds.len() {
        let left = seeds.start + verdicts.len() as u32..seeds.end;
        verdicts.extend(until_lost(family, engine, left, options.divisions)?);
    }
    Ok(verdicts)
}

/// The verdicts of one child, up to and including the member that ended it.
fn until_lost(family: &Family, engine: &Entry, seeds: Range<u32>, divisions: u32) -> Result<Vec<Verdict>> {
    let mut child = Command::new(std::env::current_exe()?)
        .args(["accuracy", "--child", family.name, "--engine", engine.name])
        .args(["--seed", &seeds.start.to_string(), "--members", &seeds.len().to_string()])
        .args(["--divide", &divisions.to_string()])
        .stdout(Stdio::piped())
        .spawn()?;
    let output = BufReader::new(child.stdout.take().ok_or("no output from the child")?);
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let lines = output.lines().map_while(|line| line.ok());
        lines.filter_map(|line| parse(&line)).try_for_each(|outcome| sender.send(outcome))
    });
    let mut verdicts = Vec::new();
    for seed in seeds {
        match receiver.recv_timeout(PATIENCE * divisions) {
            Ok((cost, failure)) => verdicts.push(Verdict { seed, cost: Some(cost), failure }),
            Err(error) => {
                child.kill()?;
                let failure = match error {
                    RecvTimeoutError::Timeout => "did not finish".into(),
                    RecvTimeoutError::Disconnected => "crashed".into(),
                };
                verdicts.push(Verdict { seed, cost: None, failure: Some(failure) });
                break;
            }
        }
    }
    child.wait()?;
    Ok(verdicts)
}

fn parse(line: &str) -> Option<(f64, Option<String>)> {
    let (cost, failure) = line.split_once(PREFIX)?.1.split_once('\t')?;
    Some((cost.parse().ok()?, (!failure.is_empty()).then(|| failure.into())))
}
