//! A Monado service whose remote driver takes poses and buttons over loopback. `scripts/test-xr` sets up its environment.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use b3d_api::*;

use crate::support::*;

/// Offsets in the driver's packet.
pub const HEAD: usize = 104;
pub const HANDS: [usize; 2] = [136, 256];
/// From the start of a hand: its velocities and other floats, and then its flags.
pub const VELOCITIES: usize = 28;
pub const TRIGGER: usize = 72;
pub const SQUEEZE: usize = 76;
pub const STICK: usize = 84;
pub const TRACKPAD_FORCE: usize = 92;
pub const ACTIVE: usize = 105;
pub const A_CLICK: usize = 108;
pub const B_CLICK: usize = 110;
pub const STICK_CLICK: usize = 114;

fn setting(name: &str) -> PathBuf {
    std::env::var_os(name).expect("scripts/test-xr runs this test").into()
}

/// A program, with Monado's libraries.
pub fn with_libraries(program: &Path) -> Command {
    let mut command = Command::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("scripts/xr/run"));
    command.arg(program);
    command
}

/// It is killed when dropped.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

pub struct Monado {
    _service: Process,
    driver: TcpStream,
    packet: [u8; 376],
}

impl Monado {
    /// With a compositor that shows both eyes on the X display, or else one that shows nothing.
    pub fn start(is_shown: bool) -> Self {
        let socket = setting("XDG_RUNTIME_DIR").join("monado_comp_ipc");
        _ = std::fs::remove_file(&socket);
        let mut service = with_libraries(&setting("B3D_MONADO").join("usr/bin/monado-service"));
        service.env(if is_shown { "XRT_COMPOSITOR_FORCE_XCB" } else { "XRT_COMPOSITOR_NULL" }, "1");
        let log = std::fs::File::create(scratch("monado.log")).unwrap();
        let mut service = Process(service.stdout(Stdio::null()).stderr(log).spawn().unwrap());
        let deadline = Instant::now() + Duration::from_secs(60);
        while !socket.exists() {
            assert!(
                Instant::now() < deadline && service.0.try_wait().unwrap().is_none(),
                "Monado did not start: see {:?}",
                scratch("monado.log")
            );
            std::thread::sleep(Duration::from_millis(50));
        }
        let mut driver = TcpStream::connect("127.0.0.1:4242").unwrap();
        driver.set_nodelay(true).unwrap();
        let mut packet = [0; 376];
        (0..2).for_each(|_| driver.read_exact(&mut packet).unwrap());
        let mut monado = Self { _service: service, driver, packet };
        HANDS.into_iter().for_each(|hand| monado.set_flag(hand + ACTIVE, true));
        monado
    }

    /// Starts VR, and waits for the focus.
    pub fn enter(&mut self, width: i32, height: i32, mode: i32) {
        b3d_graphics_vr(width, height, mode).unwrap();
        run_until(|| {
            self.frame();
            b3d_vr_focused() && b3d_vr_tracked(b3d_vr_hand(VR_RIGHT))
        });
    }

    /// These are OpenXR's own numbers, which are right-handed.
    pub fn set(&mut self, offset: usize, floats: &[f32]) {
        let bytes = Vec::from_iter(floats.iter().flat_map(|float| float.to_ne_bytes()));
        self.packet[offset..][..bytes.len()].copy_from_slice(&bytes);
    }

    pub fn set_pose(&mut self, offset: usize, position: [f32; 3], orientation: Quat) {
        self.set(offset, &[&orientation.to_array()[..], &position].concat());
    }

    pub fn set_flag(&mut self, offset: usize, on: bool) {
        self.packet[offset] = on.into();
    }

    /// Ends a frame. The next has all that has been set.
    pub fn frame(&mut self) {
        self.driver.write_all(&self.packet).unwrap();
        // The driver does not answer.
        std::thread::sleep(Duration::from_millis(10));
        frame();
    }
}

/// What the X display shows.
pub fn capture(name: &str) -> image::RgbImage {
    assert!(Command::new("import").args(["-window", "root"]).arg(scratch(name)).status().unwrap().success());
    image::open(scratch(name)).unwrap().into_rgb8()
}
