//! Log lines, sent to the program's logger or to stderr, with floods collapsed.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt;
use std::io::Write;
use std::panic::Location;
use std::time::{Duration, Instant};

pub(crate) use log::Level;

/// How many lines a call site prints in a row before the rest are only counted.
const LINES_IN_FULL: u64 = 5;
/// A site that has been silent for this long is heard in full again.
const QUIET: Duration = Duration::from_secs(2);

/// The level is part of the key, so that a flood of notices cannot hide an error.
type Source = (&'static Location<'static>, Level);

/// The lines that one source has sent with no pause.
struct Run {
    lines: u64,
    /// How many of them the log knows of, in full or as a count.
    told: u64,
    latest: Instant,
}

impl Run {
    fn untold(&self) -> Option<u64> {
        (self.lines > self.told).then_some(self.lines)
    }
}

#[derive(Debug, PartialEq)]
enum Verdict {
    Print,
    /// Print, after giving the length of the flood that came before.
    PrintAfter(u64),
    PrintWithCount(u64),
    Drop,
}

#[derive(Default)]
struct Floodgate {
    runs: BTreeMap<Source, Run>,
}

impl Floodgate {
    fn admit(&mut self, source: Source, now: Instant) -> Verdict {
        let run = self.runs.entry(source).or_insert(Run { lines: 0, told: 0, latest: now });
        if now.duration_since(run.latest) >= QUIET {
            let ended = std::mem::replace(run, Run { lines: 1, told: 1, latest: now });
            return ended.untold().map_or(Verdict::Print, Verdict::PrintAfter);
        }
        run.latest = now;
        run.lines += 1;
        let verdict = match run.lines {
            ..=LINES_IN_FULL => Verdict::Print,
            lines @ 100.. if lines == 10_u64.pow(lines.ilog10()) => Verdict::PrintWithCount(lines),
            _ => return Verdict::Drop,
        };
        run.told = run.lines;
        verdict
    }
}

impl Drop for Floodgate {
    fn drop(&mut self) {
        for (&source, run) in &self.runs {
            if let Some(lines) = run.untold() {
                write_total(source, lines);
            }
        }
    }
}

thread_local! {
    static GATE: RefCell<Floodgate> = RefCell::default();
}

pub(crate) fn line(level: Level, location: &'static Location<'static>, text: fmt::Arguments<'_>) {
    let source = (location, level);
    let verdict = GATE.try_with(|gate| gate.borrow_mut().admit(source, Instant::now()));
    match verdict.unwrap_or(Verdict::Print) {
        Verdict::Print => write(level, text),
        Verdict::PrintAfter(lines) => {
            write_total(source, lines);
            write(level, text);
        }
        Verdict::PrintWithCount(lines) => {
            write(level, format_args!("{text} [{lines} lines from this call so far]"))
        }
        Verdict::Drop => {}
    }
}

/// Gives the count of every flood that is still open.
pub(crate) fn flush() {
    drop(GATE.try_with(RefCell::take));
}

fn write_total((location, level): Source, lines: u64) {
    write(
        level,
        format_args!(
            "[{lines} lines in all from the b3d call at {}:{}, not all shown]",
            location.file(),
            location.line()
        ),
    );
}

fn write(level: Level, text: fmt::Arguments<'_>) {
    // A path, or a driver's message, may have line breaks in it.
    let text = text.to_string().replace(['\n', '\r'], " ");
    // `log` cannot be asked whether a logger is installed. Its stand-in is switched off and has no
    // size, while a real logger that is switched off holds the filter which says so.
    if log::max_level() != log::LevelFilter::Off || size_of_val(log::logger()) > 0 {
        log::log!(target: "b3d", level, "{text}");
        return;
    }
    let prefix = match level {
        Level::Error => "b3d error: ",
        Level::Warn => "b3d warning: ",
        _ => "",
    };
    // Unlike `eprintln!`, this does not panic when stderr is closed.
    let _ = std::io::stderr().write_all(format!("{prefix}{text}\n").as_bytes());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_that_ends_is_totalled_and_its_source_is_heard_again() {
        let (mut gate, source, start) =
            (Floodgate::default(), (Location::caller(), Level::Error), Instant::now());
        let printed = (0..42).filter(|_| gate.admit(source, start) != Verdict::Drop).count();
        assert_eq!(printed, 5);
        assert_eq!(gate.admit(source, start + QUIET), Verdict::PrintAfter(42));
        assert_eq!(gate.admit(source, start + QUIET), Verdict::Print);
    }

    #[test]
    fn a_flood_of_notices_does_not_hide_an_error_from_the_same_call() {
        let (mut gate, location, now) = (Floodgate::default(), Location::caller(), Instant::now());
        for _ in 0..100 {
            gate.admit((location, Level::Info), now);
        }
        assert_eq!(gate.admit((location, Level::Error), now), Verdict::Print);
    }
}
