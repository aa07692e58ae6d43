//! Sound effects, music, and sounds that come from a place in the world.
//!
//! A [`Sound`](crate::Sound) is loaded once. Each playing of it is a [`Channel`](crate::Channel), which starts at the next flip,
//! or after 50 ms if that is sooner, with whatever has been set on it by then.
//! Its volume is multiplied by that of its group, and by the master volume.
//!
//! ```
//! use b3d_api::*;
//!
//! # b3d_record_sound(true);
//! let samples: Vec<f32> = (0..4800).map(|n| (n as f32 * 0.06).sin()).collect();
//! let hum = b3d_create_sound(&samples, 1, 48_000).checked()?;
//! let (_camera, engine) = (b3d_create_camera(), b3d_create_pivot());
//! b3d_set_position(engine, 4.0, 0.0, 0.0);
//! let channel = b3d_emit_sound(hum, engine);
//! b3d_set_channel_loop(channel, true);
//! b3d_set_channel_pitch(channel, 1.5);
//! b3d_flip();
//! # Ok::<(), Error>(())
//! ```
//!
//! With no sound device the game goes on in silence, after one warning, and sounds still take their time. A device that comes or
//! goes is followed within about a second. Sound ignores the time scale and snapshots.
//!
//! A volume is from 0 to 100, where 1 is the sound as it was made. A mix that would clip is turned down.

mod channels;
mod loading;
mod mixing;

pub use self::channels::*;
pub use self::loading::*;
pub use self::mixing::*;
use crate::check;
use crate::error::Outcome;
use crate::sound::GROUPS;

fn checked_volume(volume: f32) -> Outcome<f32> {
    check::within("volume", volume, 0.0..=100.0)
}

fn group_index(group: i32) -> Outcome<usize> {
    Ok(check::within("group", group, 0..=GROUPS as i32 - 1)? as usize)
}
