//! Sound, as it is recorded and as a device gets it.

mod channels;
#[cfg(target_os = "linux")]
mod device;
mod files;
pub mod signal;
mod space;
