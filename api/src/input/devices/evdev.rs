//! Gamepads on Linux, through the kernel's event devices.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, ErrorKind};

use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use evdev::raw_stream::RawDevice;
use evdev::{
    AbsoluteAxisCode as Axis, EventSummary, FFEffect, FFEffectData, FFEffectKind, FFReplay, FFTrigger,
    KeyCode as Key, SynchronizationCode,
};

use super::pad_layout::*;
use super::{Pad, Pads};

const SCAN_INTERVAL: Duration = Duration::from_millis(500);
/// The drivers for Sony's and Nintendo's pads name the left and the upper button by position. The others name them by an Xbox pad's
/// letters, which is the other way round.
const POSITIONAL_VENDORS: [u16; 2] = [0x054c, 0x057e];

#[derive(Default)]
pub(super) struct Devices {
    gamepads: Vec<Gamepad>,
    /// The nodes that are not gamepads or cannot be opened, each with its inode and the time of its last change. A new device or
    /// new permissions change those.
    others: BTreeMap<PathBuf, (u64, i64, i64)>,
    next_scan: Option<Instant>,
}

struct Gamepad {
    path: PathBuf,
    number: usize,
    /// It is removed from the device when it is dropped.
    rumble: Option<FFEffect>,
    /// evdev's `Device` can lose the changes that an overflow of its queue has dropped.
    device: RawDevice,
    mapping: Mapping,
}

/// From a device's codes to the standard layout.
struct Mapping {
    is_positional: bool,
    /// The least and the greatest value of each axis that it has.
    ranges: BTreeMap<u16, (f32, f32)>,
}

impl Devices {
    pub fn poll(&mut self, pads: &mut Pads) {
        self.gamepads.retain_mut(|gamepad| {
            let is_there = gamepad.read(&mut pads.0[gamepad.number]).is_ok();
            if !is_there {
                pads.unplug_device(gamepad.number);
            }
            is_there
        });
        if self.next_scan.is_none_or(|time| time <= Instant::now()) {
            self.scan(pads);
            self.next_scan = Some(Instant::now() + SCAN_INTERVAL);
        }
    }

    pub fn rumble(&mut self, number: usize, motors: [f32; 2], duration: Duration) -> bool {
        let gamepad = self.gamepads.iter_mut().find(|gamepad| gamepad.number == number);
        gamepad.is_some_and(|gamepad| gamepad.rumble(motors, duration).is_ok())
    }

    fn scan(&mut self, pads: &mut Pads) {
        let entries = fs::read_dir("/dev/input").into_iter().flatten().flatten();
        let is_event = |entry: &fs::DirEntry| entry.file_name().as_encoded_bytes().starts_with(b"event");
        let mut paths: Vec<_> = entries.filter(is_event).map(|entry| entry.path()).collect();
        paths.sort_unstable();
        for gone in self.gamepads.extract_if(.., |gamepad| !paths.contains(&gamepad.path)) {
            pads.unplug_device(gone.number);
        }
        for path in paths {
            let Ok(node) = fs::metadata(&path) else { continue };
            let identity = (node.ino(), node.ctime(), node.ctime_nsec());
            if self.others.get(&path) == Some(&identity) || self.gamepads.iter().any(|it| it.path == path) {
                continue;
            }
            match Gamepad::open(&path, pads) {
                Some(gamepad) => self.gamepads.push(gamepad),
                None => _ = self.others.insert(path, identity),
            }
        }
    }
}

impl Gamepad {
    fn open(path: &Path, pads: &mut Pads) -> Option<Self> {
        if lacks_buttons(path) == Some(true) {
            return None;
        }
        // Only rumble needs to write.
        let open =
            |writes| fs::File::options().read(true).write(writes).custom_flags(libc::O_NONBLOCK).open(path);
        let device = RawDevice::try_from(open(true).or_else(|_| open(false)).ok()?).ok()?;
        device.supported_keys().filter(|keys| keys.contains(Key::BTN_SOUTH))?;
        let ranges = device
            .get_absinfo()
            .into_iter()
            .flatten()
            .map(|(axis, info)| (axis.0, (info.minimum() as f32, info.maximum() as f32)));
        let is_positional = POSITIONAL_VENDORS.contains(&device.input_id().vendor());
        let mapping =
            Mapping { is_positional, ranges: ranges.filter(|(_, (low, high))| low < high).collect() };
        let number = pads.plug_device(device.name().unwrap_or("Gamepad"))?;
        let gamepad = Self { path: path.into(), number, rumble: None, device, mapping };
        gamepad.synchronize(&mut pads.0[number]);
        Some(gamepad)
    }

    /// Takes the present state of every control.
    fn synchronize(&self, pad: &mut Pad) {
        let keys = self.device.get_key_state().unwrap_or_default();
        for key in self.device.supported_keys().into_iter().flatten() {
            self.mapping.press(key, keys.contains(key), pad);
        }
        let axes = Vec::from_iter(self.device.get_absinfo().into_iter().flatten());
        // Before a device's first report all are 0, which need not be the centre.
        if axes.iter().any(|(_, info)| info.value() != 0) {
            axes.iter().for_each(|(axis, info)| self.mapping.move_axis(*axis, info.value(), pad));
        } else {
            (PAD_AXIS_LEFT_X..=PAD_AXIS_RIGHT_TRIGGER).for_each(|axis| pad.set_axis(axis, 0.0));
        }
    }

    /// It fails once the device has gone.
    fn read(&mut self, pad: &mut Pad) -> io::Result<()> {
        let mut has_overflowed = false;
        loop {
            let events = match self.device.fetch_events() {
                Err(error) if [ErrorKind::WouldBlock, ErrorKind::Interrupted].contains(&error.kind()) => {
                    break;
                }
                events => Vec::from_iter(events?),
            };
            if events.is_empty() {
                break;
            }
            for event in events {
                match event.destructure() {
                    EventSummary::Key(_, key, value) => self.mapping.press(key, value != 0, pad),
                    EventSummary::AbsoluteAxis(_, axis, value) => self.mapping.move_axis(axis, value, pad),
                    EventSummary::Synchronization(_, SynchronizationCode::SYN_DROPPED, _) => {
                        has_overflowed = true
                    }
                    _ => {}
                }
            }
        }
        if has_overflowed {
            self.synchronize(pad);
        }
        Ok(())
    }

    fn rumble(&mut self, motors: [f32; 2], duration: Duration) -> io::Result<()> {
        let [strong_magnitude, weak_magnitude] = motors.map(|motor| (motor * f32::from(u16::MAX)) as u16);
        // A length of 0 would mean for ever.
        let replay = FFReplay { length: duration.as_millis().clamp(1, 0x7fff) as u16, delay: 0 };
        let kind = FFEffectKind::Rumble { strong_magnitude, weak_magnitude };
        let data = FFEffectData { direction: 0, trigger: FFTrigger::default(), replay, kind };
        match &mut self.rumble {
            Some(effect) => effect.update(data).and_then(|()| effect.play(1)),
            none => none.insert(self.device.upload_ff_effect(data)?).play(1),
        }
    }
}

/// Whether sysfs says that a node is no gamepad. That spares opening it, since closing an event device takes milliseconds.
fn lacks_buttons(node: &Path) -> Option<bool> {
    let path = Path::new("/sys/class/input").join(node.file_name()?).join("device/capabilities/key");
    let (words, bit) = (fs::read_to_string(path).ok()?, u32::from(Key::BTN_SOUTH.0));
    let word = words.split_whitespace().rev().nth((bit / usize::BITS) as usize).unwrap_or("0");
    Some(usize::from_str_radix(word, 16).ok()? >> (bit % usize::BITS) & 1 == 0)
}

impl Mapping {
    fn has(&self, axis: Axis) -> bool {
        self.ranges.contains_key(&axis.0)
    }

    /// The axes of the right stick and of the triggers. A pad that speaks plain HID, as many do over Bluetooth, has that stick on Z.
    fn right_stick_and_triggers(&self) -> [Axis; 4] {
        match self.has(Axis::ABS_RX) {
            true => [Axis::ABS_RX, Axis::ABS_RY, Axis::ABS_Z, Axis::ABS_RZ],
            false => [Axis::ABS_Z, Axis::ABS_RZ, Axis::ABS_BRAKE, Axis::ABS_GAS],
        }
    }

    fn press(&self, key: Key, down: bool, pad: &mut Pad) {
        let button = match key {
            Key::BTN_SOUTH => PAD_A,
            Key::BTN_EAST => PAD_B,
            Key::BTN_WEST | Key::BTN_NORTH if (key == Key::BTN_WEST) == self.is_positional => PAD_X,
            Key::BTN_WEST | Key::BTN_NORTH => PAD_Y,
            Key::BTN_TL => PAD_LEFT_SHOULDER,
            Key::BTN_TR => PAD_RIGHT_SHOULDER,
            Key::BTN_SELECT | Key::KEY_BACK => PAD_BACK,
            Key::BTN_START => PAD_START,
            Key::BTN_MODE | Key::KEY_HOMEPAGE => PAD_GUIDE,
            Key::BTN_THUMBL => PAD_LEFT_STICK,
            Key::BTN_THUMBR => PAD_RIGHT_STICK,
            // On a pad with a hat, these four are other controls.
            Key::BTN_TRIGGER_HAPPY1
            | Key::BTN_TRIGGER_HAPPY2
            | Key::BTN_TRIGGER_HAPPY3
            | Key::BTN_TRIGGER_HAPPY4
                if self.has(Axis::ABS_HAT0X) =>
            {
                return;
            }
            Key::BTN_DPAD_UP | Key::BTN_TRIGGER_HAPPY3 => PAD_UP,
            Key::BTN_DPAD_DOWN | Key::BTN_TRIGGER_HAPPY4 => PAD_DOWN,
            Key::BTN_DPAD_LEFT | Key::BTN_TRIGGER_HAPPY1 => PAD_LEFT,
            Key::BTN_DPAD_RIGHT | Key::BTN_TRIGGER_HAPPY2 => PAD_RIGHT,
            Key::BTN_TL2 | Key::BTN_TR2 if !self.has(self.right_stick_and_triggers()[2]) => {
                return pad.set_axis(PAD_AXIS_LEFT_TRIGGER + i32::from(key == Key::BTN_TR2), f32::from(down));
            }
            _ => return,
        };
        pad.set_button(button, down);
    }

    fn move_axis(&self, axis: Axis, value: i32, pad: &mut Pad) {
        let Some(&(low, high)) = self.ranges.get(&axis.0) else { return };
        let fraction = ((value as f32 - low) / (high - low)).clamp(0.0, 1.0);
        let signed = 2.0 * fraction - 1.0;
        let mut set_hat = |less, more| {
            pad.set_button(less, signed < -0.5);
            pad.set_button(more, signed > 0.5);
        };
        let [right_x, right_y, left_trigger, right_trigger] = self.right_stick_and_triggers();
        match axis {
            Axis::ABS_HAT0X => set_hat(PAD_LEFT, PAD_RIGHT),
            Axis::ABS_HAT0Y => set_hat(PAD_UP, PAD_DOWN),
            Axis::ABS_X => pad.set_axis(PAD_AXIS_LEFT_X, signed),
            Axis::ABS_Y => pad.set_axis(PAD_AXIS_LEFT_Y, -signed),
            _ if axis == right_x => pad.set_axis(PAD_AXIS_RIGHT_X, signed),
            _ if axis == right_y => pad.set_axis(PAD_AXIS_RIGHT_Y, -signed),
            _ if axis == left_trigger => pad.set_axis(PAD_AXIS_LEFT_TRIGGER, fraction),
            _ if axis == right_trigger => pad.set_axis(PAD_AXIS_RIGHT_TRIGGER, fraction),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mapping(is_positional: bool, axes: &[Axis]) -> Mapping {
        Mapping { is_positional, ranges: axes.iter().map(|axis| (axis.0, (0.0, 254.0))).collect() }
    }

    #[test]
    fn the_left_button_is_x_for_either_kind_of_driver() {
        for (is_positional, key) in [(true, Key::BTN_WEST), (false, Key::BTN_NORTH)] {
            let mut pad = Pad::default();
            mapping(is_positional, &[]).press(key, true, &mut pad);
            assert_eq!(Vec::from_iter(pad.buttons.hit()), [PAD_X]);
        }
    }

    #[test]
    fn z_is_a_trigger_only_if_the_right_stick_is_elsewhere() {
        for (axes, moved) in
            [(&[Axis::ABS_Z, Axis::ABS_RX][..], PAD_AXIS_LEFT_TRIGGER), (&[Axis::ABS_Z], PAD_AXIS_RIGHT_X)]
        {
            let mut pad = Pad::default();
            mapping(false, axes).move_axis(Axis::ABS_Z, 254, &mut pad);
            assert!((0..6).all(|axis| pad.axis(axis, 0.2) == f32::from(axis == moved)));
        }
    }

    #[test]
    fn a_hat_is_four_buttons_and_a_digital_trigger_is_an_axis() {
        let (mut pad, mapping) = (Pad::default(), mapping(true, &[Axis::ABS_HAT0Y]));
        mapping.move_axis(Axis::ABS_HAT0Y, 0, &mut pad);
        mapping.press(Key::BTN_TR2, true, &mut pad);
        assert_eq!(Vec::from_iter(pad.buttons.hit()), [PAD_RIGHT_TRIGGER, PAD_UP]);
        assert_eq!(pad.axis(PAD_AXIS_RIGHT_TRIGGER, 0.2), 1.0);
    }
}
