//! Reading sound files with symphonia, whole or as they play.

use std::fs::File;
use std::io::{Cursor, ErrorKind};
use std::panic::{AssertUnwindSafe, catch_unwind};

use kira::Frame;
use symphonia::core::codecs::CodecParameters;
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, SeekMode, SeekTo, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream};
use symphonia::core::packet::Packet;
use symphonia::core::units::{Duration, Timestamp};

use super::{MAX_FRAMES, SAMPLE_RATES};
use crate::assets::FileRef;

/// The error is the cause, in words. The caller adds the path.
type Result<T> = std::result::Result<T, String>;

/// The gain of a centre or a surround channel in each of the two that it is mixed into.
const DOWNMIX_GAIN: f32 = std::f32::consts::FRAC_1_SQRT_2;
/// A packet after a seek may need this many frames before it.
const PREROLL_FRAMES: usize = 8192;

pub(super) struct SoundFile {
    reader: Box<dyn FormatReader>,
    track: Track,
    pub sample_rate: u32,
}

/// The sound of a file or, in a chained Ogg file, of one link.
struct Track {
    id: u32,
    decoder: Box<dyn AudioDecoder>,
    sample_rate: u32,
    is_mp3: bool,
    /// The timestamp of its first frame, which is not 0 in an Ogg file that was cut from a longer one.
    start: i64,
    /// As its header has it, if that can be trusted.
    promised_frames: Option<usize>,
}

impl Track {
    fn of(reader: &dyn FormatReader) -> Result<Self> {
        let track = reader.default_track(TrackType::Audio).ok_or("it has no sound")?;
        let Some(CodecParameters::Audio(parameters)) = &track.codec_params else {
            return Err("it has no sound".into());
        };
        let sample_rate = parameters.sample_rate.filter(|rate| SAMPLE_RATES.contains(rate));
        let sample_rate =
            sample_rate.ok_or_else(|| format!("its sample rate is not within {SAMPLE_RATES:?} Hz"))?;
        let decoder =
            guarded(|| symphonia::default::get_codecs().make_audio_decoder(parameters, &Default::default()))
                .map_err(|cause| {
                    format!("its codec is not PCM, ADPCM, Vorbis, MP3 or FLAC, or it is damaged: {cause}")
                })?;
        // An MP3's length is an estimate unless it has a LAME header. A WAV that was written to a pipe claims the greatest length.
        let is_mp3 = decoder.codec_info().short_name == "mp3";
        let promised = track
            .num_frames
            .filter(|&frames| (!is_mp3 || track.delay.is_some()) && frames < MAX_FRAMES as u64);
        Ok(Self {
            id: track.id,
            start: track.start_ts.get().max(0),
            decoder,
            sample_rate,
            is_mp3,
            promised_frames: promised.map(|frames| frames as usize),
        })
    }

    /// symphonia trims an MP3 to an estimated length too, and leaves no trim out of a packet's duration. It returns `None` past the
    /// end, where a tag's bytes may look like packets.
    fn trim_mp3(&self, mut packet: Packet) -> Option<Packet> {
        match self.promised_frames {
            Some(end) if packet.pts.get() >= end as i64 => return None,
            Some(_) => {}
            None => packet.trim_end = Duration::ZERO,
        }
        let whole = Duration::new(if self.sample_rate >= 32_000 { 1152 } else { 576 });
        packet.dur = whole.saturating_sub(packet.trim_start).saturating_sub(packet.trim_end);
        Some(packet)
    }
}

impl SoundFile {
    pub fn open(file: &FileRef) -> Result<Self> {
        file.size()?;
        let source: Box<dyn MediaSource> = match &file.mounted {
            Some(bytes) => Box::new(Cursor::new(bytes.clone())),
            None => Box::new(File::open(&file.path).map_err(|error| error.to_string())?),
        };
        let stream = MediaSourceStream::new(source, Default::default());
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
        let track = Track::of(&*reader)?;
        Ok(Self { sample_rate: track.sample_rate, track, reader })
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
        match self.track.promised_frames {
            _ if frames == 0 => Err("it has no samples".into()),
            // Encoders differ by up to a packet in what they count.
            Some(promised) if frames + (promised / 50).min(PREROLL_FRAMES) < promised => {
                Err(format!("it is damaged or cut short: it has {frames} of its {promised} samples"))
            }
            _ => Ok(frames),
        }
    }

    fn next_packet(&mut self) -> Result<Option<Packet>> {
        loop {
            match guarded(|| Ok(self.reader.next_packet()))? {
                Ok(Some(packet)) if packet.track_id != self.track.id => {}
                Ok(Some(packet)) if self.track.is_mp3 => return Ok(self.track.trim_mp3(packet)),
                Ok(packet) => return Ok(packet),
                Err(Error::ResetRequired) => {
                    self.track = Track::of(&*self.reader)?;
                    if self.track.sample_rate != self.sample_rate {
                        return Err("it is a chain of sounds with different sample rates".into());
                    }
                }
                // Only Ogg marks its end.
                Err(Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => {
                    let is_ogg = self.reader.format_info().short_name == "ogg";
                    return if is_ogg { Err("it is cut short".into()) } else { Ok(None) };
                }
                Err(error) => return Err(error.to_string()),
            }
        }
    }

    fn decode(&mut self, packet: &Packet) -> Result<Vec<Frame>> {
        let (Track { decoder, is_mp3, .. }, mut samples) = (&mut self.track, Vec::<f32>::new());
        let channels = guarded(|| match decoder.decode(packet) {
            Ok(decoded) => {
                decoded.copy_to_vec_interleaved(&mut samples);
                Ok(decoded.spec().channels().count())
            }
            // An MP3 has no container, so tags and cuts leave packets that every player passes over.
            Err(_) if *is_mp3 => Ok(1),
            Err(error) => Err(error),
        })?;
        to_stereo(&samples, channels.max(1))
    }

    /// Goes to a little before a frame, and returns the frames that it finds there with the index of the first. It is `None`, and the
    /// file of no more use, if symphonia cannot do that, as for ADPCM.
    fn seek_before(&mut self, index: usize) -> Option<(Vec<Frame>, usize)> {
        let ts = Timestamp::new(index.checked_sub(PREROLL_FRAMES)? as i64 + self.track.start);
        guarded(|| self.reader.seek(SeekMode::Accurate, SeekTo::Timestamp { ts, track_id: self.track.id }))
            .ok()?;
        self.track.decoder.reset();
        loop {
            let packet = self.next_packet().ok()??;
            let start = usize::try_from(packet.pts.get() + packet.trim_start.get() as i64 - self.track.start)
                .ok()
                .filter(|&start| start <= index)?;
            // The first packet only primes a Vorbis decoder.
            let frames = self.decode(&packet).ok()?;
            if !frames.is_empty() {
                return Some((frames, start));
            }
        }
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
    source: FileRef,
    /// `None` until it is read, and again after a seek.
    file: Option<SoundFile>,
    /// How many of its frames are still to be passed over.
    skip: usize,
    sample_rate: u32,
    frames: usize,
    is_mono: bool,
}

impl Stream {
    pub fn new(source: FileRef, sample_rate: u32, frames: usize, is_mono: bool) -> Self {
        Self { source, file: None, skip: 0, sample_rate, frames, is_mono }
    }

    fn read(&mut self) -> Result<Vec<Frame>> {
        if let Some(file) = &mut self.file {
            // kira asks again until it has its frames, which a file that has shrunk would never give.
            return file.next_packet()?.map_or(Ok(vec![Frame::ZERO; 1024]), |packet| file.decode(&packet));
        }
        let (frames, start) = match self.file.insert(SoundFile::open(&self.source)?).seek_before(self.skip) {
            Some(found) => found,
            None => {
                self.file = Some(SoundFile::open(&self.source)?);
                (Vec::new(), 0)
            }
        };
        self.skip -= start;
        Ok(frames)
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
        let mut frames = self.read()?;
        self.skip -= frames.drain(..self.skip.min(frames.len())).len();
        Ok(if self.is_mono { frames.into_iter().map(Frame::as_mono).collect() } else { frames })
    }

    /// kira calls it on the mixer's thread too, so the work waits for `decode`.
    fn seek(&mut self, index: usize) -> Result<usize> {
        (self.file, self.skip) = (None, index);
        Ok(index)
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;
    use std::process::Command;

    use kira::sound::streaming::Decoder;

    use super::*;

    /// A WAV file of noise in IMA ADPCM, whose blocks of 256 bytes have 505 frames.
    fn adpcm() -> Vec<u8> {
        let block = |number: u32| {
            (0..256).map(move |index| if index < 4 { 0 } else { (number * 7 + index * 13) as u8 & 0xbb })
        };
        let data = Vec::from_iter((0..200).flat_map(block));
        let format = [20, 0x11 | 1 << 16, 44_100, 22_356, 256 | 4 << 16, 2 | 505 << 16].map(u32::to_le_bytes);
        let [riff, length] = [40, 0].map(|header| (header + data.len() as u32).to_le_bytes());
        [b"RIFF", &riff[..], b"WAVEfmt ", format.as_flattened(), b"data", &length, &data].concat()
    }

    #[test]
    fn a_stream_gives_the_frames_of_the_whole_file_from_any_place() {
        let raw = std::env::temp_dir().join(format!("b3d-stream-{}.raw", std::process::id()));
        let chirp = (0..100_000).map(|index| (9000.0 * (f64::from(index).powi(2) * 1e-6).sin()) as i16);
        fs::write(&raw, Vec::from_iter(chirp.flat_map(i16::to_le_bytes))).unwrap();
        let encoders = [
            "oggenc --quiet --raw --raw-chan=1 -o",
            "lame --quiet -r -s 44.1 -m m -V2 RAW",
            "flac -s -f --force-raw-format --endian=little --sign=signed --channels=1 --bps=16 --sample-rate=44100 -o",
        ];
        let path = raw.with_extension("encoded");
        let check = |encoder: &str| {
            let whole = SoundFile::open(&FileRef::on_disk(path.clone())).unwrap().decode_all().unwrap();
            let mut stream = Stream::new(FileRef::on_disk(path.clone()), 44_100, whole.len(), false);
            for start in [54_321, 0, 100, 8193, 9000, 97_000] {
                let mut frames = Vec::new();
                assert_eq!(stream.seek(start), Ok(start));
                while frames.len() < 3000 {
                    frames.extend(stream.decode().unwrap());
                }
                let is_same = frames.iter().zip(&whole[start..]).all(|(a, b)| (a.left - b.left).abs() < 1e-4);
                assert!(is_same, "{encoder} from {start}");
            }
        };
        for encoder in encoders {
            let mut words = encoder.split(' ').map(|word| if word == "RAW" { &raw } else { Path::new(word) });
            let mut command = Command::new(words.next().unwrap());
            command.args(words).arg(&path).args((!encoder.contains("RAW")).then_some(&raw));
            assert!(command.status().unwrap().success());
            check(encoder);
        }
        fs::write(&path, adpcm()).unwrap();
        check("ADPCM");
        [raw, path].into_iter().for_each(|file| fs::remove_file(file).unwrap());
    }
}
