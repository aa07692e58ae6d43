//! `scripts/compare accuracy`: runs the accuracy families on the engines, and prints the results.

mod members;
mod options;

use members::Verdict;
use options::{Mode, Options, USAGE};

use crate::Result;
use crate::accuracy::cliffs::{CASES, RATIOS};
use crate::markdown::{Section, machine, table, three_digits};

const MARK: &str = "<!-- accuracy -->";

pub fn main(arguments: impl Iterator<Item = String>) -> Result<()> {
    let options = Options::parse(arguments).map_err(|error| format!("{error}\n{USAGE}"))?;
    match options.mode {
        Mode::Shares => return shares(&options),
        Mode::Show(seed) => show(&options, seed),
        Mode::Cliffs => cliffs(&options),
        Mode::Child => members::print_verdicts(&options),
    }
    Ok(())
}

fn shares(options: &Options) -> Result<()> {
    let section = options.page.as_deref().map(|page| Section { page, mark: MARK });
    // Checked first, so that an unsuitable page fails before the measurements are made.
    section.as_ref().map(Section::surroundings).transpose()?;
    let mut rows = Vec::new();
    for family in &options.families {
        let mut row = vec![format!("`{}`", family.name), family.claim.into()];
        for engine in &options.engines {
            if !engine.has(family.needs) {
                row.push("-".into());
                continue;
            }
            let verdicts = members::verdicts(family, engine, options)?;
            let (share, cost) = (percent_right(&verdicts), three_digits(mean_cost(&verdicts)));
            println!("{:11} {:7} {share:3}% right {cost:>7} µs a step", family.name, engine.name);
            print_failures(&verdicts, options.failures);
            row.push(format!("{share}% ({cost})"));
        }
        rows.push(row);
    }
    let titles = options.engines.iter().map(|engine| engine.title);
    let table =
        table(&["Family", "Right means"].into_iter().chain(titles).collect::<Vec<_>>(), rows.into_iter());
    if options.engines.len() > 1 {
        println!("\n{table}");
    }
    let Some(section) = section else { return Ok(()) };
    section.replace(&format!(
        "Written by `scripts/compare accuracy --members {} --seed {} --write docs/accuracy.md` on {}.\n\
         A cell is the share of members that are right, with the mean µs a step. A dash is a feature that the engine lacks.\n\n{table}",
        options.seeds.len(),
        options.seeds.start,
        machine()
    ))
}

/// Rounded down, so that 100 means all.
fn percent_right(verdicts: &[Verdict]) -> usize {
    100 * verdicts.iter().filter(|verdict| verdict.failure.is_none()).count() / verdicts.len()
}

fn mean_cost(verdicts: &[Verdict]) -> f64 {
    let costs = verdicts.iter().filter_map(|verdict| verdict.cost);
    costs.clone().sum::<f64>() / costs.count() as f64
}

/// Describes the first `described` failures, and lists the seeds of the rest. With 0 it prints nothing.
fn print_failures(verdicts: &[Verdict], described: usize) {
    let mut failed = verdicts.iter().filter_map(|verdict| Some((verdict.seed, verdict.failure.as_ref()?)));
    for (seed, failure) in failed.by_ref().take(described) {
        println!("    seed {seed}: {failure}");
    }
    let others: Vec<_> = failed.map(|(seed, _)| seed.to_string()).collect();
    if described > 0 && !others.is_empty() {
        println!("    also seeds {}", others.join(" "));
    }
}

fn show(options: &Options, seed: u32) {
    for family in &options.families {
        for engine in &options.engines {
            println!("{} {seed} on {}: {}", family.name, engine.name, family.claim);
            if !engine.has(family.needs) {
                println!("    not available");
                continue;
            }
            let trial = family.run(seed, options.setup(engine));
            println!("    {}", trial.parameters.join(", "));
            println!("    {} steps of {:.1?}", trial.steps, trial.elapsed / trial.steps);
            for check in &trial.checks {
                println!("    {} {check}", if check.passed() { "right" } else { "WRONG" });
            }
        }
    }
}

fn cliffs(options: &Options) {
    println!(
        "{:26}{}  largest ratio",
        "µs a step at a mass ratio",
        RATIOS.map(|ratio| format!("{ratio:9}")).concat()
    );
    for case in CASES {
        for engine in options.engines.iter().filter(|engine| engine.has(case.needs)) {
            let times = case.measure(engine.build, options.rounds);
            let spread =
                times.into_iter().fold(0.0, f64::max) / times.into_iter().fold(f64::INFINITY, f64::min);
            let cells = times.map(|time| format!("{:>9}", three_digits(time))).concat();
            println!("{:18} {:7}{cells}  {spread:13.2}", case.name, engine.name);
        }
    }
}
