//! The platformer in a real window, played with real keys and with a faked gamepad.
//!
//! The game prints each change of its state, and each key waits for its effect. No line is ever missed, so the
//! speed of the machine does not matter.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use b3d_api::*;

use super::{PROGRAMS, complaints, demo, validated};
use crate::fake_pad::{LEFT_X, with_pad};
use crate::x11::XServer;

/// A timeout, which only keeps a failing test from hanging.
const PATIENCE: Duration = Duration::from_secs(180);

/// A line of `--trace`, such as `x=0.0 y=1.4`.
struct State(String);

impl State {
    fn get(&self, name: &str) -> f32 {
        let value =
            self.0.split(' ').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('=')?.parse().ok());
        value.unwrap_or(f32::NAN)
    }
}

struct Platformer {
    process: Child,
    lines: Receiver<String>,
    log: PathBuf,
}

impl Platformer {
    fn start(mut command: Command, server: &XServer) -> Self {
        let log = server.folder.join("platformer.log");
        command.arg("--trace").env("DISPLAY", &server.display);
        let mut process = command.stdout(Stdio::piped()).stderr(File::create(&log).unwrap()).spawn().unwrap();
        let (stdout, (sender, lines)) = (BufReader::new(process.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            stdout.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { process, lines, log }
    }

    fn stderr(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }

    /// Presses Escape, and expects a clean end.
    fn quit(mut self, server: &XServer) {
        server.xdotool("key,Escape");
        self.until(|state| state.0.contains("Coins"));
        let (status, stderr) = (self.process.wait().unwrap(), self.stderr());
        assert!(status.success() && complaints(&stderr).is_empty(), "{status}\n{stderr}");
    }

    /// The next state for which `is_so` is true.
    #[track_caller]
    fn until(&self, is_so: impl Fn(&State) -> bool) -> State {
        let (deadline, mut state) = (Instant::now() + PATIENCE, State(String::new()));
        loop {
            match self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(line) => state = State(line),
                Err(error) => panic!("{error}, after `{}`\n{}", state.0, self.stderr()),
            }
            if is_so(&state) {
                return state;
            }
        }
    }
}

impl Drop for Platformer {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

/// Gives the game the keyboard, and a small window, which a software driver fills many times faster.
fn focus(server: &XServer) {
    let window = server.xdotool("search,--sync,--onlyvisible,--name,Platformer");
    server.xdotool(&format!("windowsize,{window},320,180,windowfocus,--sync,{window}"));
}

#[test]
fn the_platformer_jumps_changes_shape_runs_restarts_and_quits_by_its_keys() {
    let server = XServer::start();
    let game = Platformer::start(demo("platformer"), &server);
    let stands = |state: &State| state.get("grounded") == 1.0;
    let start = game.until(stands);
    assert_eq!(["x", "y", "z", "coins"].map(|name| start.get(name)), [0.0; 4]);
    focus(&server);

    // A key that is already down when the game gains the focus counts as held but not hit, so the first key
    // is one that the game reads as held.
    server.xdotool("keydown,a");
    game.until(|state| state.get("x") < -1.0);
    server.xdotool("keyup,a,key,r");
    game.until(|state| stands(state) && state.get("x") == 0.0 && state.get("falls") == 0.0);

    // Only a held key jumps this high, and the jump is far longer than the longest frame.
    server.xdotool("keydown,space");
    let leap = game.until(|state| state.get("y") > 1.0);
    assert_eq!([leap.get("x"), leap.get("z")], [0.0; 2]);
    server.xdotool("keyup,space");
    game.until(stands);

    for (key, shape) in
        [(3, CHARACTER_SPHERE), (4, CHARACTER_BOX), (2, CHARACTER_CYLINDER), (1, CHARACTER_CAPSULE)]
    {
        server.xdotool(&format!("key,{key}"));
        game.until(|state| state.get("shape") == shape as f32);
    }

    // Straight ahead are stairs with three coins, an island, and then the sea.
    server.xdotool("keydown,w");
    let respawned = game.until(|state| state.get("falls") == 1.0);
    assert!(respawned.get("coins") >= 3.0 && respawned.get("z") == 11.0, "{}", respawned.0);
    server.xdotool("keyup,w,key,r");
    game.until(|state| state.get("falls") == 0.0 && state.get("coins") == 0.0 && state.get("z") == 0.0);

    game.quit(&server);
}

#[test]
fn a_gamepad_moves_the_platformers_hero() {
    let server = XServer::start();
    let command = with_pad("platformer", &[(LEFT_X, -32768)], &PROGRAMS["platformer"]);
    let game = Platformer::start(validated(command), &server);
    focus(&server);
    game.until(|state| state.get("x") < -2.0);
    // It runs off the edge of the island.
    game.until(|state| state.get("falls") == 1.0);
    game.quit(&server);
}
