//! `scripts/compare solver`: runs the benchmark scenes on each engine, and prints time beside quality.
//!
//! Engines take turns, each run in a process of its own, so that noise affects all alike and none inherits
//! another's threads or heap.

mod chart;
mod figures;
mod options;
mod quality;
mod report;
mod run;

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use figures::Figures;
use options::{Options, USAGE};
use report::Race;

use crate::accuracy::Feature;
use crate::engines::{ENGINES, Entry};
use crate::markdown::Section;
use crate::{Result, scenes};

const MARK: &str = "<!-- results -->";

pub fn main(arguments: impl Iterator<Item = String>) -> Result<()> {
    let options = Options::parse(arguments).map_err(|error| format!("{error}\n{USAGE}"))?;
    if options.child { run_here(&options) } else { compare(&options) }
}

fn run_here(Options { scenes, engines, threads, seed, .. }: &Options) -> Result<()> {
    let scene = scenes::named(&scenes[0], *seed).ok_or("no such scene")?;
    println!("{}", run::run(engines[0], (&scenes[0], &scene), threads[0]).to_line());
    Ok(())
}

fn compare(options: &Options) -> Result<()> {
    let section = options.page.as_deref().map(|page| Section { page, mark: MARK });
    // Checked first, so that an unsuitable page fails before the measurements are made.
    section.as_ref().map(Section::surroundings).transpose()?;
    println!("{}", report::LIVE_HEADING);
    let mut races = Vec::new();
    for scene in &options.scenes {
        for &threads in &options.threads {
            let place = format!("{} of {}", races.len() + 1, options.scenes.len() * options.threads.len());
            print!("{}", races.push_mut(race(options, scene, threads, &place)?).live_rows());
        }
    }
    let tables = report::tables(&races);
    println!("\n{tables}");
    if let Some(section) = section {
        section.replace(&format!("{}\n\n{tables}", report::provenance(options.rounds, options.seed)))?;
        std::fs::write(section.page.with_file_name("speed.svg"), chart::draw(&races))?;
    }
    Ok(())
}

/// One build of one engine, and its best run so far.
struct Runner {
    engine: usize,
    program: PathBuf,
    best: Option<Figures>,
}

fn race(options: &Options, scene: &str, threads: usize, place: &str) -> Result<Race> {
    let (stock, mut runners) = (std::env::current_exe()?, Vec::new());
    let needs = scenes::named(scene, options.seed)
        .is_some_and(|scene| !scene.cars.is_empty())
        .then_some(Feature::Vehicles);
    for (engine, entry @ Entry { name, .. }) in ENGINES.iter().enumerate() {
        if entry.has(needs) && options.engines.iter().any(|chosen| chosen.name == *name) {
            let programs = [&stock].into_iter().chain(options.native.iter().filter(|_| engine > 0));
            runners.extend(programs.map(|program| Runner { engine, program: program.clone(), best: None }));
        }
    }
    for round in 1..=options.rounds {
        for Runner { engine, program, best } in &mut runners {
            let (name, rounds) = (ENGINES[*engine].name, options.rounds);
            show_progress(&format!("[{place}] {scene} on {threads}, round {round} of {rounds}: {name}"))?;
            let figures = run_apart(program, name, (scene, options.seed), threads)?;
            *best = Some(best.map_or(figures, |best| best.best(figures)));
        }
        // Only the faster build of each peer is kept for later rounds.
        let time = |runner: &Runner| runner.best.map_or(0.0, |best| best.mean_ms);
        runners.sort_by(|a, b| a.engine.cmp(&b.engine).then(time(a).total_cmp(&time(b))));
        runners.dedup_by_key(|runner| runner.engine);
    }
    show_progress("")?;
    let best = |engine| runners.iter().find(|runner| runner.engine == engine)?.best;
    let figures = (0..ENGINES.len()).map(best).collect();
    Ok(Race { scene: scene.into(), threads, figures })
}

fn run_apart(program: &Path, engine: &str, (scene, seed): (&str, u32), threads: usize) -> Result<Figures> {
    let arguments = ["solver", "--child", scene, "--engine", engine, "--threads", &threads.to_string()];
    let output = Command::new(program).args(arguments).args(["--seed", &seed.to_string()]).output()?;
    let failure = || format!("{engine} failed on {scene}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(Figures::from_line(&String::from_utf8_lossy(&output.stdout)).ok_or_else(failure)?)
}

fn show_progress(text: &str) -> std::io::Result<()> {
    let mut terminal = std::io::stderr();
    if terminal.is_terminal() { write!(terminal, "\r\x1b[K{text}") } else { Ok(()) }
}
