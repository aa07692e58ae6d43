//! Log lines, sent to the program's logger or to stderr, with a rate limit for each call site.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::fmt;
use std::io::Write;
use std::panic::Location;
use std::time::{Duration, Instant};

pub(crate) use log::{Level, LevelFilter};

/// How many lines a call site prints in a row before the rest are only counted.
const MAX_BURST_LINES: u64 = 5;
/// A site that has been silent for this long is printed in full again.
const BURST_TIMEOUT: Duration = Duration::from_secs(2);

/// The level is part of the key, so that a burst of notices cannot hide an error.
type LogSource = (&'static Location<'static>, Level);

/// The lines that one source has sent with no pause.
struct Burst {
    lines: u64,
    /// How many of them have been reported, in full or as a count.
    reported: u64,
    latest: Instant,
}

impl Burst {
    fn unreported_total(&self) -> Option<u64> {
        (self.lines > self.reported).then_some(self.lines)
    }
}

#[derive(Debug, PartialEq)]
enum LogAction {
    Print,
    /// Print, after the total of the burst that came before.
    PrintAfter(u64),
    PrintWithCount(u64),
    Drop,
}

#[derive(Default)]
struct RateLimiter {
    bursts: BTreeMap<LogSource, Burst>,
}

impl RateLimiter {
    fn admit(&mut self, source: LogSource, now: Instant) -> LogAction {
        let burst = self.bursts.entry(source).or_insert(Burst { lines: 0, reported: 0, latest: now });
        if now.duration_since(burst.latest) >= BURST_TIMEOUT {
            let ended = std::mem::replace(burst, Burst { lines: 1, reported: 1, latest: now });
            return ended.unreported_total().map_or(LogAction::Print, LogAction::PrintAfter);
        }
        burst.latest = now;
        burst.lines += 1;
        let action = match burst.lines {
            ..=MAX_BURST_LINES => LogAction::Print,
            lines @ 100.. if lines == 10_u64.pow(lines.ilog10()) => LogAction::PrintWithCount(lines),
            _ => return LogAction::Drop,
        };
        burst.reported = burst.lines;
        action
    }
}

impl Drop for RateLimiter {
    fn drop(&mut self) {
        for (&source, burst) in &self.bursts {
            if let Some(lines) = burst.unreported_total() {
                write_total(source, lines);
            }
        }
    }
}

thread_local! {
    static LIMITER: RefCell<RateLimiter> = RefCell::default();
    /// The least severe lines that are logged.
    pub(crate) static LEVEL: Cell<LevelFilter> = const { Cell::new(LevelFilter::Info) };
}

pub(crate) fn line(level: Level, location: &'static Location<'static>, text: fmt::Arguments<'_>) {
    if level > LEVEL.get() {
        return;
    }
    let source = (location, level);
    let action = LIMITER.try_with(|limiter| limiter.borrow_mut().admit(source, Instant::now()));
    match action.unwrap_or(LogAction::Print) {
        LogAction::Print => write(level, text),
        LogAction::PrintAfter(lines) => {
            write_total(source, lines);
            write(level, text);
        }
        LogAction::PrintWithCount(lines) => {
            write(level, format_args!("{text} [{lines} lines from this call so far]"))
        }
        LogAction::Drop => {}
    }
}

/// Logs the total of every burst that has unreported lines.
pub(crate) fn flush() {
    drop(LIMITER.try_with(RefCell::take));
}

fn write_total((location, level): LogSource, lines: u64) {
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
    // `log` cannot be asked whether a logger is installed. Its default logger is switched off and has no
    // size, while a real logger that is switched off holds the filter which says so.
    if log::max_level() != LevelFilter::Off || size_of_val(log::logger()) > 0 {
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
    fn a_flood_that_ends_is_totalled_and_its_source_is_printed_again() {
        let (mut limiter, source, start) =
            (RateLimiter::default(), (Location::caller(), Level::Error), Instant::now());
        let printed = (0..42).filter(|_| limiter.admit(source, start) != LogAction::Drop).count();
        assert_eq!(printed, 5);
        assert_eq!(limiter.admit(source, start + BURST_TIMEOUT), LogAction::PrintAfter(42));
        assert_eq!(limiter.admit(source, start + BURST_TIMEOUT), LogAction::Print);
    }

    #[test]
    fn a_flood_of_notices_does_not_hide_an_error_from_the_same_call() {
        let (mut limiter, location, now) = (RateLimiter::default(), Location::caller(), Instant::now());
        for _ in 0..100 {
            limiter.admit((location, Level::Info), now);
        }
        assert_eq!(limiter.admit((location, Level::Error), now), LogAction::Print);
    }
}
