//! The command line of `scripts/compare accuracy`.

use std::num::NonZero;
use std::ops::Range;
use std::path::PathBuf;
use std::str::FromStr;

use crate::Result;
use crate::accuracy::{FAMILIES, Family, Setup, family};
use crate::engines::{ENGINES, Entry};

pub const USAGE: &str = "\
usage: scripts/compare accuracy [FAMILY]... [--members N] [--seed FIRST] [--failures N] [--divide N] [--engine NAME]... [--write PAGE]
       scripts/compare accuracy FAMILY... --show SEED [--trace] [--body INDEX] [--divide N] [--engine NAME]...
       scripts/compare accuracy cliffs [--rounds N] [--engine NAME]...";

pub enum Mode {
    /// Prints the share of each family that each engine gets right.
    Shares,
    /// Prints the member of one seed.
    Show(u32),
    Cliffs,
    /// Runs members in this process, and prints a line for each.
    Child,
}

pub struct Options {
    pub mode: Mode,
    pub families: Vec<&'static Family>,
    pub engines: Vec<&'static Entry>,
    pub seeds: Range<u32>,
    /// How many failed members of a family are described. The rest are listed by their seeds.
    pub failures: usize,
    /// The body whose state is printed after each step. An index past the end means the last.
    pub trace: Option<usize>,
    /// Into how many shorter steps each step is divided.
    pub divisions: u32,
    pub rounds: usize,
    /// The Markdown file whose table is to be replaced.
    pub page: Option<PathBuf>,
}

impl Options {
    pub fn parse(mut arguments: impl Iterator<Item = String>) -> Result<Self> {
        let mut options = Self {
            mode: Mode::Shares,
            families: Vec::new(),
            engines: Vec::new(),
            seeds: 0..0,
            failures: 3,
            trace: None,
            divisions: 1,
            rounds: 5,
            page: None,
        };
        let (mut first, mut members) = (0u32, 100);
        while let Some(argument) = arguments.next() {
            let mut value = || arguments.next().ok_or(format!("{argument} needs a value"));
            match argument.as_str() {
                "--members" => members = number::<NonZero<u32>>(&argument, value()?)?.get(),
                "--seed" => first = number(&argument, value()?)?,
                "--failures" => options.failures = number(&argument, value()?)?,
                "--divide" => options.divisions = number::<NonZero<u32>>(&argument, value()?)?.get(),
                "--rounds" => options.rounds = number::<NonZero<usize>>(&argument, value()?)?.get(),
                "--engine" => options.engines.push(Entry::named(&value()?)?),
                "--write" => options.page = Some(value()?.into()),
                "--show" => options.mode = Mode::Show(number(&argument, value()?)?),
                "--trace" => options.trace = options.trace.or(Some(usize::MAX)),
                "--body" => options.trace = Some(number(&argument, value()?)?),
                "--child" => options.mode = Mode::Child,
                "cliffs" => options.mode = Mode::Cliffs,
                name => options.families.push(family(name).ok_or_else(|| unknown(name))?),
            }
        }
        options.seeds = first..first.checked_add(members).ok_or("the seeds must be below 2³² − 1")?;
        if options.trace.is_some() && !matches!(options.mode, Mode::Show(_)) {
            return Err("a trace needs --show".into());
        }
        if options.page.is_some() && (options.divisions > 1 || !matches!(options.mode, Mode::Shares)) {
            return Err("--write takes only the table of shares, with whole steps".into());
        }
        if options.families.is_empty() {
            options.families = FAMILIES.iter().collect();
        }
        if options.engines.is_empty() {
            options.engines = ENGINES.iter().collect();
        }
        Ok(options)
    }

    pub fn setup(&self, engine: &Entry) -> Setup {
        Setup {
            features: engine.features,
            divisions: self.divisions,
            trace: self.trace,
            ..Setup::new(engine.build)
        }
    }
}

fn number<T: FromStr>(option: &str, text: String) -> Result<T> {
    Ok(text.parse().map_err(|_| format!("{text} is not a valid number for {option}"))?)
}

fn unknown(name: &str) -> String {
    let names: Vec<_> = FAMILIES.iter().map(|family| family.name).collect();
    format!("{name} is not one of {}", names.join(", "))
}
