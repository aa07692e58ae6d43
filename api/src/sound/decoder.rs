//! Reading sound files with symphonia, whole or as they play.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use kira::Frame;
use symphonia::core::codecs::CodecParameters;
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, SeekMode, SeekTo, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::packet::Packet;
use symphonia::core::units::Timestamp;

use super::{MAX_FRAMES, SAMPLE_RATES};

/// The error is the cause, in words. The caller adds the path.
type Result<T> = std::result::Result<T, String>;

/// The gain of a centre or a surround channel in each of the two that it is mixed into.
const DOWNMIX_GAIN: f32 = std::f32::consts::FRAC_1_SQRT_2;
/// A packet after a seek may need this many frames before it.
const PREROLL_FRAMES: usize = 8192;

pub(super) struct SoundFile {
    reader: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
    track: u32,
    pub sample_rate: u32,
    /// As its header has it, if that can be trusted.
    promised_frames: Option<usize>,
}

impl SoundFile {
    pub fn open(path: &Path) -> Result<Self> {
        // A pipe or a device might never end.
        if !fs::metadata(path).map_err(|error| error.to_string())?.is_file() {
            return Err("it is not a regular file".into());
        }
        let stream = MediaSourceStream::new(
            Box::new(File::open(path).map_err(|error| error.to_string())?),
            Default::default(),
        );
        let probe = || {
            symphonia::default::get_probe().probe(
                &Default::default(),
                stream,
                Default::default(),
                Default::default(),
            )
        };
        let reader = guarded(probe).map_err(|cause| {
            format!("it is not a WAV, Ogg Vorbis, MP3 or FLAC file, or is damaged: {cause}")
        })?;
        let track = reader.default_track(TrackType::Audio).ok_or("it has no sound")?;
        let Some(CodecParameters::Audio(parameters)) = &track.codec_params else {
            return Err("it has no sound".into());
        };
        let sample_rate = parameters.sample_rate.filter(|rate| SAMPLE_RATES.contains(rate));
        let sample_rate =
            sample_rate.ok_or_else(|| format!("its sample rate is not within {SAMPLE_RATES:?} Hz"))?;
        let decoder =
            guarded(|| symphonia::default::get_codecs().make_audio_decoder(parameters, &Default::default()))?;
        // An MP3's length may be an estimate. A WAV that was written to a pipe claims the greatest length.
        let promised_frames = track
            .num_frames
            .filter(|&frames| decoder.codec_info().short_name != "mp3" && frames < MAX_FRAMES as u64);
        Ok(Self {
            track: track.id,
            sample_rate,
            promised_frames: promised_frames.map(|frames| frames as usize),
            reader,
            decoder,
        })
    }

    pub fn decode_all(mut self) -> Result<Vec<Frame>> {
        let mut frames = Vec::new();
        while let Some(packet) = self.next_packet()? {
            frames.extend(self.decode(&packet)?);
            if frames.len() > MAX_FRAMES {
                return Err(format!(
                    "it is over the limit of {MAX_FRAMES} samples a channel: load it as music"
                ));
            }
        }
        self.check_length(frames.len()).map(|_| frames)
    }

    /// Reads the whole file, and decodes only its start.
    pub fn count_frames(mut self) -> Result<usize> {
        let mut frames = 0;
        while let Some(packet) = self.next_packet()? {
            if frames == 0 {
                self.decode(&packet)?;
            }
            frames += packet.dur.get() as usize;
        }
        self.check_length(frames)
    }

    fn check_length(&self, frames: usize) -> Result<usize> {
        match self.promised_frames {
            _ if frames == 0 => Err("it has no samples".into()),
            // Encoders differ by up to a packet in what they count.
            Some(promised) if frames + (promised / 50).min(PREROLL_FRAMES) < promised => {
                Err(format!("it is damaged or cut short: it has {frames} of its {promised} samples"))
            }
            _ => Ok(frames),
        }
    }

    fn next_packet(&mut self) -> Result<Option<Packet>> {
        guarded(|| {
            loop {
                match self.reader.next_packet() {
                    Ok(Some(packet)) if packet.track_id != self.track => {}
                    Err(Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => {
                        return Ok(None);
                    }
                    packet => return packet,
                }
            }
        })
    }

    fn decode(&mut self, packet: &Packet) -> Result<Vec<Frame>> {
        let mut samples = Vec::<f32>::new();
        let channels = guarded(|| {
            let decoded = self.decoder.decode(packet)?;
            decoded.copy_to_vec_interleaved(&mut samples);
            Ok(decoded.spec().channels().count())
        })?;
        to_stereo(&samples, channels.max(1))
    }
}

/// symphonia can panic on a damaged file.
fn guarded<T>(task: impl FnOnce() -> symphonia::core::errors::Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(task)).map_err(|_| "it is damaged")?.map_err(|error| error.to_string())
}

/// From interleaved samples in the order of a WAV file. A subwoofer's channel is left out.
pub(super) fn to_stereo(samples: &[f32], channels: usize) -> Result<Vec<Frame>> {
    if !samples.iter().all(|sample| sample.abs() <= 1e6) {
        return Err("a sample is not finite, or is beyond a million".into());
    }
    let mix = |frame: &[f32]| {
        let (center, surround): (f32, &[f32]) = match *frame {
            [mono] => return Frame::from_mono(mono),
            [_, _, center] | [_, _, center, _, _] => (center, &frame[3..]),
            [_, _, center, _, _, _, ..] => (center, &frame[4..]),
            _ => (0.0, &frame[2..]),
        };
        let surround = surround.chunks(2).map(|pair| Frame::new(pair[0], pair[pair.len() - 1]));
        Frame::new(frame[0], frame[1])
            + surround.fold(Frame::from_mono(center), |sum, pair| sum + pair) * DOWNMIX_GAIN
    };
    Ok(samples.chunks_exact(channels).map(mix).collect())
}

/// A file that one of kira's threads decodes as it plays.
pub(super) struct Stream {
    path: PathBuf,
    /// `None` until it is read, and again to start from the beginning.
    file: Option<SoundFile>,
    sample_rate: u32,
    frames: usize,
    is_mono: bool,
}

impl Stream {
    pub fn new(path: PathBuf, sample_rate: u32, frames: usize, is_mono: bool) -> Self {
        Self { path, file: None, sample_rate, frames, is_mono }
    }

    fn file(&mut self) -> Result<&mut SoundFile> {
        match &mut self.file {
            Some(file) => Ok(file),
            none => Ok(none.insert(SoundFile::open(&self.path)?)),
        }
    }
}

impl kira::sound::streaming::Decoder for Stream {
    type Error = String;

    fn sample_rate(&self) -> u32 {
        self.sample_rate
    }

    fn num_frames(&self) -> usize {
        self.frames
    }

    fn decode(&mut self) -> Result<Vec<Frame>> {
        let file = self.file()?;
        // kira asks again until it has its frames, which a file that has shrunk would never give.
        let frames =
            file.next_packet()?.map_or(Ok(vec![Frame::ZERO; 1024]), |packet| file.decode(&packet))?;
        Ok(if self.is_mono { frames.into_iter().map(Frame::as_mono).collect() } else { frames })
    }

    fn seek(&mut self, index: usize) -> Result<usize> {
        if index > PREROLL_FRAMES {
            let file = self.file()?;
            let to = SeekTo::Timestamp {
                ts: Timestamp::new((index - PREROLL_FRAMES) as i64),
                track_id: file.track,
            };
            if let Ok(reached) = guarded(|| file.reader.seek(SeekMode::Accurate, to)) {
                file.decoder.reset();
                return Ok((reached.actual_ts.get().max(0) as usize).min(index));
            }
        }
        // This is exact in any format, as a loop must be.
        self.file = None;
        Ok(0)
    }
}
