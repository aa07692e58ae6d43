//! Runs the benchmark scenes on b3d, Box3D and Rapier, and prints time beside quality. `scripts/compare` starts it.
//!
//! Engines take turns, each run in a process of its own, so that noise falls on all alike and none
//! inherits another's threads or heap.

mod box3d;
mod rapier;
mod run;
#[path = "../scenes/mod.rs"]
mod scenes;

use std::error::Error;
use std::io::{IsTerminal, Write};
use std::num::NonZero;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use run::{ENGINES, Figures};
use scenes::SCENES;

const USAGE: &str = "usage: scripts/compare [SCENE]... [--threads N]... [--rounds N] [--engine NAME]...";

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Default)]
struct Options {
    scenes: Vec<String>,
    engines: Vec<String>,
    threads: Vec<usize>,
    rounds: usize,
    /// This program, built for this processor. The peers run in both builds, and the faster counts.
    native: Option<PathBuf>,
    /// Makes one run in this process, and prints its figures.
    child: bool,
}

fn main() -> ExitCode {
    match parse_options()
        .and_then(|options| if options.child { run_here(&options) } else { compare(&options) })
    {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}\n{USAGE}");
            ExitCode::FAILURE
        }
    }
}

fn parse_options() -> Result<Options> {
    let mut options = Options { rounds: 3, ..Options::default() };
    let mut arguments = std::env::args().skip(1);
    let scenes: Vec<_> = SCENES.iter().map(|scene| scene.0).collect();
    while let Some(argument) = arguments.next() {
        let mut value = || arguments.next().ok_or(format!("{argument} needs a value"));
        let count = |text: String| {
            text.parse().map(NonZero::get).map_err(|_| format!("{argument} needs a number above 0"))
        };
        match argument.as_str() {
            "--threads" => options.threads.push(count(value()?)?),
            "--rounds" => options.rounds = count(value()?)?,
            "--engine" => options.engines.push(one_of(&ENGINES, value()?)?),
            "--native" => options.native = Some(value()?.into()),
            "--child" => options.child = true,
            _ => options.scenes.push(one_of(&scenes, argument)?),
        }
    }
    if options.scenes.is_empty() {
        options.scenes = scenes.into_iter().map(String::from).collect();
    }
    if options.engines.is_empty() {
        options.engines = ENGINES.map(String::from).into();
    }
    if options.threads.is_empty() {
        options.threads = vec![1, std::thread::available_parallelism()?.get()];
        options.threads.dedup();
    }
    Ok(options)
}

fn one_of(known: &[&str], name: String) -> Result<String> {
    if known.contains(&name.as_str()) {
        Ok(name)
    } else {
        Err(format!("{name} is not one of {}", known.join(", ")).into())
    }
}

fn run_here(options: &Options) -> Result<()> {
    println!("{}", run::run(&options.engines[0], &options.scenes[0], options.threads[0]).to_line());
    Ok(())
}

fn compare(options: &Options) -> Result<()> {
    println!(
        "| scene | threads | engine | ms a step | worst ms | against b3d | lost | height m | drift m | gap m |"
    );
    println!("|---|---|---|---|---|---|---|---|---|---|");
    for scene in &options.scenes {
        let engines: Vec<_> = options.engines.iter().filter(|engine| run::can_run(engine, scene)).collect();
        for &threads in &options.threads {
            let best = best_runs(options, &engines, scene, threads)?;
            let ours = engines
                .iter()
                .copied()
                .position(|engine| engine == ENGINES[0])
                .map(|index| best[index].mean_ms);
            for (engine, Figures { mean_ms, worst_ms, lost, height, drift, gap }) in
                engines.iter().copied().zip(best)
            {
                let ratio = ours.map_or(String::new(), |ours| format!("{:.2}", mean_ms / ours));
                let drift = if scene.starts_with("pyramid") { format!("{drift:.4}") } else { String::new() };
                let gap = if gap > 0.0 { format!("{gap:.4}") } else { String::new() };
                let quality = format!("{lost} | {height:.3} | {drift} | {gap}");
                println!(
                    "| {scene} | {threads} | {engine} | {mean_ms:.2} | {worst_ms:.1} | {ratio} | {quality} |"
                );
            }
        }
    }
    Ok(())
}

/// Each engine's fastest run. Noise only ever adds time.
fn best_runs(options: &Options, engines: &[&String], scene: &str, threads: usize) -> Result<Vec<Figures>> {
    let stock = std::env::current_exe()?;
    let mut runs = vec![Vec::new(); engines.len()];
    for round in 1..=options.rounds {
        for (engine, runs) in engines.iter().copied().zip(&mut runs) {
            show_progress(&format!("{scene} on {threads}, round {round} of {}: {engine}", options.rounds))?;
            for program in [&stock].into_iter().chain(options.native.iter().filter(|_| engine != ENGINES[0]))
            {
                let arguments = ["--child", scene, "--engine", engine, "--threads", &threads.to_string()];
                let output = Command::new(program).args(arguments).output()?;
                let failure =
                    || format!("{engine} failed on {scene}: {}", String::from_utf8_lossy(&output.stderr));
                runs.push(Figures::from_line(&String::from_utf8_lossy(&output.stdout)).ok_or_else(failure)?);
            }
        }
    }
    show_progress("")?;
    Ok(runs
        .into_iter()
        .filter_map(|runs| runs.into_iter().min_by(|a, b| a.mean_ms.total_cmp(&b.mean_ms)))
        .collect())
}

fn show_progress(text: &str) -> std::io::Result<()> {
    let mut terminal = std::io::stderr();
    if terminal.is_terminal() { write!(terminal, "\r\x1b[K{text}") } else { Ok(()) }
}
