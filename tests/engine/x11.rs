//! An X server of a test's own, real input for it from `xdotool`, and the pixels of its screen.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicU32, Ordering};
use std::{env, fs};

/// The variable that gives a test's process the server's [folder](XServer::folder).
pub const FOLDER_VARIABLE: &str = "XDG_RUNTIME_DIR";

pub struct XServer {
    /// The server, and then its clients.
    processes: Vec<Child>,
    pub display: String,
    /// For its screen and for sockets, whose paths must be short.
    pub folder: PathBuf,
}

impl XServer {
    pub fn start() -> Self {
        Self::with_depth(24)
    }

    /// Its screen is 640 × 480, with this many bits a pixel.
    pub fn with_depth(depth: u32) -> Self {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let name = format!("b3d-test-{}-{}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
        let folder = env::temp_dir().join(name);
        std::os::unix::fs::DirBuilderExt::mode(&mut fs::DirBuilder::new(), 0o700).create(&folder).unwrap();
        let mut command = Command::new("Xvfb");
        command.args(["-displayfd", "1", "-screen", "0", &format!("640x480x{depth}"), "-nolisten", "tcp"]);
        command.args(["-noreset", "-fbdir"]).arg(&folder);
        let mut process = command.stdout(Stdio::piped()).spawn().expect("Xvfb is installed");
        let mut number = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut number).unwrap();
        let server = Self { processes: vec![process], display: format!(":{}", number.trim()), folder };
        assert!(!number.trim().is_empty(), "Xvfb did not start");
        server
    }

    /// Starts a program that lasts as long as the server, and waits for it to make the file `ready` in the folder.
    pub fn start_client(&mut self, command: &mut Command, ready: &str) {
        command.env("DISPLAY", &self.display).env_remove("WAYLAND_DISPLAY").current_dir(&self.folder);
        // The user's own settings are left out.
        command.envs([FOLDER_VARIABLE, "HOME", "XDG_CONFIG_HOME"].map(|name| (name, &self.folder)));
        self.processes.push(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
        crate::support::run_until(|| self.folder.join(ready).exists());
    }

    /// As [`xdotool`], on this server.
    pub fn xdotool(&self, arguments: &str) -> String {
        run(Command::new("xdotool").env("DISPLAY", &self.display), arguments)
    }
}

impl Drop for XServer {
    fn drop(&mut self) {
        for process in self.processes.iter_mut().rev() {
            // SIGTERM and not SIGKILL, so that it removes its socket.
            _ = Command::new("sh").args(["-c", &format!("kill {}", process.id())]).status();
            _ = process.wait();
        }
        _ = fs::remove_dir_all(&self.folder);
    }
}

/// Runs `xdotool` on this process's display, and returns what it prints. Commas separate the arguments.
pub fn xdotool(arguments: &str) -> String {
    run(&mut Command::new("xdotool"), arguments)
}

/// As [`xdotool`], for any program.
pub fn run(program: &mut Command, arguments: &str) -> String {
    let output = program.args(arguments.split(',')).output().unwrap();
    assert!(output.status.success(), "{program:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).trim().into()
}

/// What is on the screen of this process's server, which keeps it in the XWD format.
pub fn screen() -> image::RgbImage {
    let file = fs::read(PathBuf::from(env::var_os(FOLDER_VARIABLE).unwrap()).join("Xvfb_screen0")).unwrap();
    let field = |index: usize| u32::from_be_bytes(file[4 * index..][..4].try_into().unwrap());
    let (pixels, bytes, pitch) = (field(0) + 12 * field(19), field(11) / 8, field(12));
    let masks = [14, 15, 16].map(field);
    image::RgbImage::from_fn(field(4), field(5), |x, y| {
        let pixel = &file[(pixels + y * pitch + x * bytes) as usize..][..bytes as usize];
        let bits = pixel.iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte));
        image::Rgb(masks.map(|mask| (255.0 * (bits & mask) as f32 / mask as f32).round() as u8))
    })
}
