//! Files from the usual encoders, whole and damaged.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use b3d_api::*;

use super::signal::*;
use crate::support::*;

/// Each extension, and the command that makes such a file from a WAV file, with tags.
const ENCODERS: [(&str, &[&str]); 3] = [
    ("ogg", &["oggenc", "--quiet", "--title=Tone", "-o", "OUT", "IN"]),
    ("mp3", &["lame", "--quiet", "-V2", "--add-id3v2", "--tt", "Tone", "IN", "OUT"]),
    ("flac", &["flac", "--silent", "--force", "--tag=TITLE=Tone", "-o", "OUT", "IN"]),
];

/// A second of 440 Hz at the left and 660 Hz at the right, in each format.
pub fn in_every_format(name: &str, rate: u32) -> Vec<PathBuf> {
    lasting(name, rate, 1.0)
}

fn lasting(name: &str, rate: u32, seconds: f32) -> Vec<PathBuf> {
    let sides = sine(440.0, seconds, rate).into_iter().zip(sine(660.0, seconds, rate));
    let source =
        write(&format!("sounds/{name}.wav"), wav(&Vec::from_iter(sides.flat_map(<[f32; 2]>::from)), 2, rate));
    let encode = |(extension, words): (&str, &[&str])| {
        let path = source.with_extension(extension);
        let argument = |&word: &&str| match word {
            "IN" => source.clone(),
            "OUT" => path.clone(),
            _ => word.into(),
        };
        assert!(Command::new(words[0]).args(words[1..].iter().map(argument)).status().unwrap().success());
        path
    };
    ENCODERS.map(encode).into_iter().chain([source.clone()]).collect()
}

#[test]
fn every_format_has_its_exact_length_and_both_sides_as_a_sound_and_as_music() {
    b3d_record_sound(true);
    for path in [in_every_format("Töne 1", 44_100), in_every_format("low", 22_050)].concat() {
        let (sound, music) = (b3d_load_sound(&path), b3d_load_music(&path));
        assert_eq!([sound, music].map(b3d_get_sound_length), [1.0; 2], "{path:?}");
        assert_eq!(b3d_get_sound_group(music), GROUP_MUSIC);
        for sound in [sound, music] {
            let channel = b3d_play_sound(sound);
            for (side, hertz) in listen().iter().zip([440.0, 660.0]) {
                assert_within(pitch(side), hertz, 0.2);
                assert_within(gain(side), 1.0, 0.03);
            }
            b3d_stop_channel(channel);
        }
    }
    assert_no_error();
}

#[test]
fn a_file_loads_whatever_its_name_and_with_the_header_of_a_pipe_or_six_channels() {
    let mut piped = wav(&sine(440.0, 0.5, 8000), 1, 8000);
    [4, 40].into_iter().for_each(|length| piped[length..][..4].fill(0xff));
    let centre =
        Vec::from_iter(sine(440.0, 0.5, 8000).into_iter().flat_map(|it| [0.0, 0.0, it, 0.0, 0.0, 0.0]));
    b3d_record_sound(true);
    for (name, bytes, level) in [("piped.MP3", piped, 1.0), ("six", wav(&centre, 6, 8000), 0.5_f32.sqrt())] {
        let sound = b3d_load_sound(write(&format!("sounds/{name}"), bytes)).checked().unwrap();
        let channel = b3d_play_sound(sound);
        assert_gains([level; 2]);
        assert_eq!(b3d_get_sound_length(sound), 0.5);
        b3d_stop_channel(channel);
    }
}

#[test]
fn a_missing_empty_foreign_or_cut_file_is_an_error_that_names_it() {
    let mut paths = vec![
        scratch("sounds/missing.ogg"),
        write("sounds/empty.wav", ""),
        write("sounds/text.mp3", "a few words"),
    ];
    paths.push(scratch("sounds"));
    for path in lasting("cut", 44_100, 9.0) {
        let bytes = fs::read(&path).unwrap();
        fs::write(&path, &bytes[..bytes.len() * 3 / 4]).unwrap();
        paths.push(path);
    }
    for path in paths {
        for load in [b3d_load_sound, b3d_load_music] {
            assert!(load(path.clone()).is_null(), "{path:?}");
            assert_error(path.to_str().unwrap());
        }
    }
}

#[test]
fn random_damage_is_an_error_or_plays_without_clipping() {
    let mut random = fastrand::Rng::with_seed(1);
    b3d_record_sound(true);
    for path in in_every_format("damaged", 8000) {
        let whole = fs::read(&path).unwrap();
        for round in 0..60 {
            let mut bytes = whole.clone();
            let reach = if round % 2 == 0 { 200 } else { bytes.len() };
            (0..3).for_each(|_| bytes[random.usize(..reach)] = random.u8(..));
            fs::write(&path, bytes).unwrap();
            match b3d_load_sound(&path).checked() {
                Ok(sound) => b3d_fade_out_channel(b3d_play_sound(sound), 0.02),
                Err(error) => assert!(error.to_string().contains("damaged."), "{error}"),
            }
            assert!(record(1).concat().iter().all(|sample| sample.abs() < 1.0));
        }
    }
}

#[test]
fn music_whose_file_has_gone_ends_with_an_error() {
    let path = write("sounds/gone.wav", wav(&sine(440.0, 1.0, 8000), 1, 8000));
    b3d_record_sound(true);
    let channel = b3d_play_sound(b3d_load_music(&path));
    fs::remove_file(path).unwrap();
    b3d_flip();
    assert_error("gone.wav");
    assert!(!b3d_channel_playing(channel));
}

#[test]
fn chained_ogg_and_mp3_with_no_length_or_with_a_picture_at_its_end_load_whole() {
    let [ogg, mp3, _, wave] = &in_every_format("odd", 44_100)[..] else { unreachable!() };
    let second = &in_every_format("link", 44_100)[0];
    let mut random = fastrand::Rng::with_seed(3);
    let picture = Vec::from_iter(b"APETAGEX".iter().copied().chain((0..200_000).map(|_| random.u8(..))));
    // Its first packets are the largest, so an estimate from those is too short.
    let bang =
        Vec::from_iter((0..132_300).map(|index| if index < 22_050 { random.f32() - 0.5 } else { 0.0 }));
    fs::write(wave, wav(&bang, 1, 44_100)).unwrap();
    let bare =
        Command::new("lame").args(["--quiet", "-V2", "-t"]).arg(wave).arg("-").output().unwrap().stdout;
    let read = |path| fs::read(path).unwrap();
    for (bytes, seconds, tolerance) in [
        ([read(ogg), read(second)].concat(), 2.0, 0.0),
        ([read(mp3), picture].concat(), 1.0, 0.0),
        ([read(ogg), format!("{:128}", "TAG").into()].concat(), 1.0, 0.0),
        (bare, 3.03, 0.03),
    ] {
        for load in [b3d_load_sound, b3d_load_music] {
            assert_within(b3d_get_sound_length(load(write("sounds/odd", &bytes))), seconds, tolerance);
        }
    }
}
