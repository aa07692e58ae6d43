//! A gamepad that `umockdev` fakes as an event device of the kernel, with the codes and ranges of an Xbox 360 pad.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use crate::support::write;

pub const NAME: &str = "Faked pad";

/// An event's type and code, as in `linux/input-event-codes.h`.
pub type Control = (u16, u16);

pub const SOUTH: Control = (1, 0x130);
pub const LEFT_X: Control = (3, 0);

const KEYS: [u16; 11] = [0x130, 0x131, 0x133, 0x134, 0x136, 0x137, 0x13a, 0x13b, 0x13c, 0x13d, 0x13e];
const AXES: [u16; 8] = [0, 1, 2, 3, 4, 5, 16, 17];

/// A command that runs `program` with the pad plugged in. The `events` come at once. No two tests may use one `name`.
pub fn with_pad(name: &str, events: &[(Control, i32)], program: &Path) -> Command {
    const NODE: &str = "/dev/input/event0";
    let device = format!(
        "P: /devices/virtual/input/input0/event0\nN: input/event0\nE: DEVNAME={NODE}\nE: SUBSYSTEM=input\nA: dev=13:64\n"
    );
    let report = |&((kind, code), value): &(Control, i32)| {
        format!("E: 0.000001 {kind:04x} {code:04x} {value}\nE: 0.000001 0000 0000 0\n")
    };
    let [device, ioctls, events] = [
        ("device", device),
        ("ioctl", format!("@DEV {NODE}\n{}", ioctls())),
        ("events", events.iter().map(report).collect()),
    ]
    .map(|(extension, text)| write(&format!("fake_pad/{name}.{extension}"), text).display().to_string());
    let mut command = Command::new("umockdev-run");
    command
        .args(["-d", &device, "-i", &format!("{NODE}={ioctls}"), "-e", &format!("{NODE}={events}"), "--"])
        .arg(program);
    command
}

/// Each line is a request, its result, and the bytes that it gives.
fn ioctls() -> String {
    let mut text = String::new();
    let mut answer = |request: &str, result: usize, bytes: &[u8]| {
        writeln!(
            text,
            "{request} {result} {}",
            String::from_iter(bytes.iter().map(|byte| format!("{byte:02X}")))
        )
        .unwrap();
    };
    answer("EVIOCGVERSION", 0, &0x10001_u32.to_ne_bytes());
    answer("EVIOCGID", 0, [3_u16, 0x45e, 0x28e, 1].map(u16::to_ne_bytes).as_flattened());
    answer("EVIOCGNAME", NAME.len() + 1, format!("{NAME:\0<256}").as_bytes());
    let sets: [(_, _, &[u16]); 5] = [
        ("EVIOCGPROP", 4, &[]),
        ("EVIOCGKEY", 96, &[]),
        ("EVIOCGBIT(0)", 4, &[0, 1, 3]),
        ("EVIOCGBIT(1)", 96, &KEYS),
        ("EVIOCGBIT(3)", 8, &AXES),
    ];
    for (request, length, members) in sets {
        let mut bits = vec![0; length];
        members.iter().for_each(|member| bits[usize::from(member / 8)] |= 1 << (member % 8));
        answer(request, length, &bits);
    }
    for axis in AXES {
        let (least, most) = match axis {
            2 | 5 => (0, 255),
            16.. => (-1, 1),
            _ => (-32768, 32767),
        };
        answer(
            &format!("EVIOCGABS({axis})"),
            0,
            [0, least, most, 0, 0, 0].map(i32::to_ne_bytes).as_flattened(),
        );
    }
    text
}
