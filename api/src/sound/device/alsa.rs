//! The default sound device on Linux, through ALSA, which also reaches PulseAudio and PipeWire.
//!
//! The library is opened at run time, so that building needs no development package. The signatures are those of `alsa/pcm.h`.

use std::ffi::{CStr, c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::ptr;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use libloading::Library;

use super::SAMPLE_RATE;

const STREAM_PLAYBACK: c_int = 0;
const MODE_NONBLOCK: c_int = 1;
const FORMAT_FLOAT: c_int = if cfg!(target_endian = "little") { 14 } else { 15 };
const ACCESS_RW_INTERLEAVED: c_int = 3;
const EAGAIN: c_long = 11;
const BUFFER_MICROSECONDS: c_uint = 40_000;
/// A device that takes nothing for this long has gone.
const STALL_TIMEOUT: Duration = Duration::from_secs(2);

type Pcm = *mut c_void;
type ErrorHandler = extern "C" fn(*const c_char, c_int, *const c_char, c_int, *const c_char, *mut c_void);

struct Alsa {
    open: unsafe extern "C" fn(*mut Pcm, *const c_char, c_int, c_int) -> c_int,
    set_params: unsafe extern "C" fn(Pcm, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int,
    writei: unsafe extern "C" fn(Pcm, *const c_void, c_ulong) -> c_long,
    wait: unsafe extern "C" fn(Pcm, c_int) -> c_int,
    recover: unsafe extern "C" fn(Pcm, c_int, c_int) -> c_int,
    close: unsafe extern "C" fn(Pcm) -> c_int,
    strerror: unsafe extern "C" fn(c_int) -> *const c_char,
    set_thread_error_handler: unsafe extern "C" fn(ErrorHandler) -> *mut c_void,
    _library: Library,
}

// SAFETY: ALSA's initialisers ask nothing of the caller. Each symbol has the type of its declaration, and the library is never unloaded.
static ALSA: LazyLock<Option<Alsa>> = LazyLock::new(|| unsafe {
    let library = Library::new("libasound.so.2").ok()?;
    Some(Alsa {
        open: *library.get(b"snd_pcm_open").ok()?,
        set_params: *library.get(b"snd_pcm_set_params").ok()?,
        writei: *library.get(b"snd_pcm_writei").ok()?,
        wait: *library.get(b"snd_pcm_wait").ok()?,
        recover: *library.get(b"snd_pcm_recover").ok()?,
        close: *library.get(b"snd_pcm_close").ok()?,
        strerror: *library.get(b"snd_strerror").ok()?,
        set_thread_error_handler: *library.get(b"snd_lib_error_set_local").ok()?,
        _library: library,
    })
});

/// ALSA would print several lines for each attempt to open a device that is not there.
extern "C" fn ignore_error(
    _: *const c_char,
    _: c_int,
    _: *const c_char,
    _: c_int,
    _: *const c_char,
    _: *mut c_void,
) {
}

impl Alsa {
    fn check(&self, status: c_int) -> Result<(), String> {
        if status >= 0 {
            return Ok(());
        }
        // SAFETY: it returns a static string for any code.
        Err(format!("ALSA: {}", unsafe { CStr::from_ptr((self.strerror)(status)) }.to_string_lossy()))
    }
}

pub(super) struct Device {
    alsa: &'static Alsa,
    pcm: Pcm,
}

impl Device {
    pub fn open() -> Result<Self, String> {
        let alsa = ALSA.as_ref().ok_or("the ALSA library is missing: install libasound2")?;
        let mut pcm = ptr::null_mut();
        // SAFETY: the name ends with a NUL, and the handle is used only if it was opened.
        unsafe {
            (alsa.set_thread_error_handler)(ignore_error);
            alsa.check((alsa.open)(&mut pcm, c"default".as_ptr(), STREAM_PLAYBACK, MODE_NONBLOCK))?;
            let device = Self { alsa, pcm };
            alsa.check((alsa.set_params)(
                pcm,
                FORMAT_FLOAT,
                ACCESS_RW_INTERLEAVED,
                2,
                SAMPLE_RATE,
                1,
                BUFFER_MICROSECONDS,
            ))?;
            Ok(device)
        }
    }

    /// Waits until it has taken the samples, which are left and right in turn. It fails once the device has gone.
    pub fn write(&mut self, mut samples: &[f32]) -> Result<(), String> {
        let (Self { alsa, pcm }, deadline) = (&*self, Instant::now() + STALL_TIMEOUT);
        while !samples.is_empty() {
            if Instant::now() > deadline {
                return Err("the device has stalled".into());
            }
            // SAFETY: the handle is open, and the slice has this many frames of the format that it was given.
            unsafe {
                match (alsa.writei)(*pcm, samples.as_ptr().cast(), (samples.len() / 2) as c_ulong) {
                    frames @ 1.. => samples = &samples[2 * frames as usize..],
                    status if status == 0 || status == -EAGAIN => _ = (alsa.wait)(*pcm, 100),
                    // That mends an underrun or a suspension.
                    status => alsa.check((alsa.recover)(*pcm, status as c_int, 1))?,
                }
            }
        }
        Ok(())
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: the handle is open, and is not used again.
        unsafe { (self.alsa.close)(self.pcm) };
    }
}
