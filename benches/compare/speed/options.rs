//! The command line.

use std::num::NonZero;
use std::path::PathBuf;

use super::report::Set;
use crate::engines::{ENGINES, Entry};
use crate::scenes::mixed::MIXED;
use crate::scenes::open_air::OPEN_AIR;
use crate::{Result, scenes};

pub const USAGE: &str = "usage: scripts/compare solver [SCENE|standard|games]... [--seed N] [--threads N]... [--rounds N] [--engine NAME]... [--write PAGE]";

#[derive(Default)]
pub struct Options {
    pub scenes: Vec<String>,
    pub engines: Vec<&'static Entry>,
    pub threads: Vec<usize>,
    pub rounds: usize,
    /// Of the game scenes.
    pub seed: u32,
    /// The Markdown file whose tables are to be replaced. The chart goes beside it.
    pub page: Option<PathBuf>,
    /// This program, built for this processor. The peers are tried in both builds, and the faster counts.
    pub native: Option<PathBuf>,
    /// Makes one run in this process, and prints its figures.
    pub child: bool,
}

impl Options {
    pub fn parse(mut arguments: impl Iterator<Item = String>) -> Result<Self> {
        let mut options = Self { rounds: 3, seed: 1, ..Self::default() };
        let scenes: Vec<_> = scenes::all().map(|scene| scene.0).chain(Set::Games.scenes()).collect();
        while let Some(argument) = arguments.next() {
            let mut value = || arguments.next().ok_or(format!("{argument} needs a value"));
            let count = |text: String| {
                text.parse().map(NonZero::get).map_err(|_| format!("{argument} needs a number above 0"))
            };
            match argument.as_str() {
                "--threads" => options.threads.push(count(value()?)?),
                "--rounds" => options.rounds = count(value()?)?,
                "--seed" => options.seed = value()?.parse().map_err(|_| "--seed needs a whole number")?,
                "standard" => options.scenes.extend(Set::Standard.scenes().into_iter().map(String::from)),
                "games" => options.scenes.extend(Set::Games.scenes().into_iter().map(String::from)),
                "--engine" => options.engines.push(Entry::named(&value()?)?),
                "--write" => options.page = Some(value()?.into()),
                "--native" => options.native = Some(value()?.into()),
                "--child" => options.child = true,
                _ => options.scenes.push(one_of(&scenes, argument)?),
            }
        }
        if options.scenes.is_empty() {
            options.scenes = Set::ALL
                .into_iter()
                .flat_map(Set::scenes)
                .chain(MIXED.iter().chain(OPEN_AIR).map(|scene| scene.0))
                .map(String::from)
                .collect();
        }
        if options.engines.is_empty() {
            options.engines = ENGINES.iter().collect();
        }
        if options.threads.is_empty() {
            options.threads = vec![1, std::thread::available_parallelism()?.get()];
            options.threads.dedup();
        }
        Ok(options)
    }
}

fn one_of(known: &[&str], name: String) -> Result<String> {
    if known.contains(&name.as_str()) {
        Ok(name)
    } else {
        Err(format!("{name} is not one of {}", known.join(", ")).into())
    }
}
