//! Random arguments: mostly sensible, sometimes extreme, and sometimes invalid for any function.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use b3d_api::*;
use fastrand::Rng;

use crate::support::scratch;

/// Finite, and on both sides of each of the engine's limits.
const EXTREMES: [f32; 17] = [
    0.0,
    1e-44,
    1e-30,
    1e-12,
    1e-6,
    1e-4,
    0.01,
    90.0,
    180.0,
    499.0,
    1e4,
    1e5,
    1e7,
    1e12,
    1e18,
    1e30,
    f32::MAX,
];

pub const SHADERS: [&str; 3] = [
    "struct Parameters { arm: vec3f }
    fn surface(s: Surface) -> Surface { var t = s; t.color = parameters.arm; return t; }",
    "struct Parameters { arm: f32 }
    fn vertex(v: Vertex) -> Vertex { var w = v; w.position.y += parameters.arm; return w; }",
    "fn effect(uv: vec2f) -> vec3f { return frame_color(uv.yx); }",
];

/// The handles that the program has been given and that still name something, oldest first.
#[derive(Clone, Default)]
pub struct Handles {
    pub entities: Vec<Entity>,
    pub bodies: Vec<Body>,
    pub joints: Vec<Joint>,
    pub vehicles: Vec<Vehicle>,
    pub characters: Vec<Character>,
    pub textures: Vec<Texture>,
    pub snapshots: Vec<Snapshot>,
    pub fonts: Vec<Font>,
    pub sounds: Vec<Sound>,
    pub channels: Vec<Channel>,
    pub shaders: Vec<Shader>,
}

/// Each method that gives a value is a kind of argument in the table of functions.
#[derive(Clone)]
pub struct Arguments {
    pub random: Rng,
    pub live: Handles,
    /// How often an argument is extreme or bad, from 0 to 1.
    pub bad_rate: f32,
    /// Whether a bad handle may be any number that is not in `live`, which must then be complete.
    pub guesses_handles: bool,
    /// Whether the call that is being put together must be refused.
    pub must_be_refused: bool,
}

impl Arguments {
    fn is_unusual(&mut self) -> bool {
        self.random.f32() < self.bad_rate
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    /// One of `live` or, as a number, a handle that is null, made up or stale.
    fn handle<T: Copy + PartialEq>(
        &mut self,
        live: fn(&Handles) -> &[T],
        wrap: fn(i32) -> T,
        value: fn(T) -> i32,
    ) -> T {
        let (is_unusual, place, bad) = (self.is_unusual(), self.random.usize(..1 << 16), self.random.u8(..5));
        let live = live(&self.live);
        if !is_unusual && !live.is_empty() {
            return live[place % live.len()];
        }
        self.must_be_refused = true;
        let stale = || {
            (1..live.last().map_or(0, |&last| value(last))).rev().map(wrap).find(|old| !live.contains(old))
        };
        match bad {
            0 => wrap(0),
            1 => wrap(i32::MIN),
            2 => wrap(i32::MAX),
            _ if !self.guesses_handles => wrap(-2),
            _ => stale().unwrap_or(wrap(-2)),
        }
    }

    /// For an argument that a function may ignore, or be asked about, however bad it is.
    fn harmless<T>(&mut self, draw: impl FnOnce(&mut Self) -> T) -> T {
        let (must_be_refused, value) = (self.must_be_refused, draw(self));
        self.must_be_refused = must_be_refused;
        value
    }

    pub fn entity(&mut self) -> Entity {
        self.handle(|live| &live.entities, Entity, |entity| entity.0)
    }

    pub fn body(&mut self) -> Body {
        self.handle(|live| &live.bodies, Body, |body| body.0)
    }

    pub fn joint(&mut self) -> Joint {
        self.handle(|live| &live.joints, Joint, |joint| joint.0)
    }

    pub fn vehicle(&mut self) -> Vehicle {
        self.handle(|live| &live.vehicles, Vehicle, |vehicle| vehicle.0)
    }

    pub fn wheel_flags(&mut self) -> u32 {
        self.int(0..=3).cast_unsigned()
    }

    pub fn character(&mut self) -> Character {
        self.handle(|live| &live.characters, Character, |character| character.0)
    }

    pub fn texture(&mut self) -> Texture {
        self.handle(|live| &live.textures, Texture, |texture| texture.0)
    }

    pub fn snapshot(&mut self) -> Snapshot {
        self.handle(|live| &live.snapshots, Snapshot, |snapshot| snapshot.0)
    }

    pub fn font(&mut self) -> Font {
        self.handle(|live| &live.fonts, Font, |font| font.0)
    }

    pub fn sound(&mut self) -> Sound {
        self.handle(|live| &live.sounds, Sound, |sound| sound.0)
    }

    /// One that has ended is no error.
    pub fn channel(&mut self) -> Channel {
        self.harmless(|it| it.handle(|live| &live.channels, Channel, |channel| channel.0))
    }

    pub fn shader(&mut self) -> Shader {
        self.handle(|live| &live.shaders, Shader, |shader| shader.0)
    }

    pub fn shaders(&mut self) -> &'static [Shader] {
        Vec::from_iter((0..self.random.u8(..3)).map(|_| self.shader())).leak()
    }

    pub fn wgsl(&mut self) -> &'static str {
        if self.is_unusual() { self.text() } else { self.pick(&SHADERS) }
    }

    pub fn faces(&mut self) -> [Texture; 6] {
        let usual = self.texture();
        [usual, usual, usual, usual, usual, self.texture()]
    }

    pub fn pad(&mut self) -> i32 {
        self.int(PAD_ANY..=2)
    }

    pub fn no_size(&mut self) -> i32 {
        self.must_be_refused = true;
        0
    }

    pub fn any_entity(&mut self) -> Entity {
        self.harmless(Self::entity)
    }

    pub fn any_body(&mut self) -> Body {
        self.harmless(Self::body)
    }

    pub fn any_joint(&mut self) -> Joint {
        self.harmless(Self::joint)
    }

    pub fn any_character(&mut self) -> Character {
        self.harmless(Self::character)
    }

    pub fn space(&mut self) -> Entity {
        if self.random.u8(..5) == 0 { Entity::WORLD } else { self.entity() }
    }

    pub fn support(&mut self) -> Body {
        if self.random.u8(..5) == 0 { Body::WORLD } else { self.body() }
    }

    /// Mostly an entity of the kind that `getter` takes.
    pub fn entity_for<T>(&mut self, getter: fn(Entity) -> T) -> Entity {
        let mut suited = self.live.entities.clone();
        suited.retain(|&entity| (getter(entity), b3d_last_error()).1.is_none());
        if suited.is_empty() || self.is_unusual() { self.entity() } else { self.pick(&suited) }
    }

    pub fn mesh(&mut self) -> Entity {
        self.entity_for(b3d_count_vertices)
    }

    pub fn camera(&mut self) -> Entity {
        self.entity_for(b3d_get_camera_fov)
    }

    pub fn light(&mut self) -> Entity {
        self.entity_for(b3d_get_light_kind)
    }

    pub fn billboard(&mut self) -> Entity {
        self.entity_for(b3d_get_billboard_mode)
    }

    pub fn terrain(&mut self) -> Entity {
        self.entity_for(b3d_get_terrain_size)
    }

    pub fn water(&mut self) -> Entity {
        self.entity_for(b3d_get_water_foam)
    }

    pub fn figure(&mut self) -> Entity {
        self.entity_for(b3d_get_animation_time)
    }

    pub fn bone(&mut self) -> Entity {
        self.entity_for(b3d_get_animated_position)
    }

    pub fn any_bone(&mut self) -> Entity {
        self.harmless(Self::bone)
    }

    pub fn blend_points(&mut self) -> &'static [(&'static str, f32)] {
        let point = |_| (if self.is_unusual() { self.text() } else { "arm" }, self.x());
        Vec::from_iter((0..2).map(point)).leak()
    }

    /// A number that is usually in `usual`.
    pub fn real(&mut self, usual: RangeInclusive<f32>) -> f32 {
        if !self.is_unusual() {
            return usual.start() + (usual.end() - usual.start()) * self.random.f32();
        }
        if self.random.u8(..4) == 0 {
            self.must_be_refused = true;
            return self.pick(&[f32::NAN, f32::INFINITY, f32::NEG_INFINITY]);
        }
        self.pick(&EXTREMES) * self.pick(&[1.0, 1.0, -1.0])
    }

    /// Like [`real`](Self::real), where infinity is allowed.
    pub fn bound(&mut self, usual: RangeInclusive<f32>) -> f32 {
        if self.random.u8(..8) == 0 {
            return f32::INFINITY.copysign(*usual.start());
        }
        let value = self.harmless(|arguments| arguments.real(usual));
        self.must_be_refused |= value.is_nan();
        value
    }

    pub fn x(&mut self) -> f32 {
        self.real(-3.0..=3.0)
    }

    pub fn size(&mut self) -> f32 {
        self.real(0.2..=2.0)
    }

    /// A size that some shapes ignore.
    pub fn any_size(&mut self) -> f32 {
        self.harmless(Self::size)
    }

    pub fn fraction(&mut self) -> f32 {
        self.real(0.0..=1.0)
    }

    pub fn angle(&mut self) -> f32 {
        self.real(-180.0..=180.0)
    }

    /// A colour channel, a pixel or a strength.
    pub fn level(&mut self) -> f32 {
        self.real(0.0..=255.0)
    }

    pub fn budget(&mut self) -> f32 {
        self.bound(0.0..=500.0)
    }

    pub fn mass(&mut self) -> f32 {
        if self.random.u8(..5) == 0 { 0.0 } else { self.real(0.5..=50.0) }
    }

    pub fn vector(&mut self) -> Vec3 {
        if self.is_unusual() { Vec3::ZERO } else { Vec3::new(self.x(), self.x(), self.x()) }
    }

    pub fn entities(&mut self) -> &'static [Entity] {
        Vec::from_iter((0..self.random.u8(..3)).map(|_| self.entity())).leak()
    }

    pub fn rays(&mut self) -> &'static [(Vec3, Vec3)] {
        Vec::from_iter((0..self.random.u8(..3)).map(|_| (self.vector(), self.vector()))).leak()
    }

    pub fn points(&mut self) -> &'static [Vec3] {
        Vec::from_iter((0..self.random.u8(..8)).map(|_| self.vector())).leak()
    }

    pub fn scale(&mut self) -> Vec3 {
        Vec3::new(self.size(), self.size(), self.size())
    }

    pub fn part(&mut self) -> i32 {
        self.one_of(&[0, 0, 0, 1, 1, 2, 5])
    }

    pub fn sizes(&mut self) -> Vec3 {
        Vec3::new(self.size(), self.any_size(), self.any_size())
    }

    pub fn orientation(&mut self) -> Quat {
        Quat::from_vec4(self.vector().extend(if self.is_unusual() { 0.0 } else { self.x() }))
    }

    pub fn int(&mut self, usual: RangeInclusive<i32>) -> i32 {
        match self.is_unusual() {
            true => self.pick(&[i32::MIN, -1, 0, usual.end() + 1, 1 << 16, 1 << 30, i32::MAX]),
            false => self.random.i32(usual),
        }
    }

    pub fn one_of(&mut self, usual: &[i32]) -> i32 {
        let chosen = self.pick(usual);
        self.int(chosen..=chosen)
    }

    pub fn bits(&mut self) -> u32 {
        let bits = self.int(0..=63).cast_unsigned();
        self.pick(&[bits, bits, 1, u32::MAX])
    }

    pub fn on(&mut self) -> bool {
        self.random.bool()
    }

    pub fn text(&mut self) -> &'static str {
        self.pick(&["", "arm", "arm", "leg", "\0", "two\nlines\t\r", "é漢🙂\u{202e}\u{10ffff}"])
    }

    /// One of the files that the test has written, or a path that leads to no such file.
    pub fn file(&mut self, usual: &[&str]) -> PathBuf {
        let names = if self.is_unusual() {
            &["", "missing/a.png", "noise.glb", "noise.png", "a\0.obj"]
        } else {
            usual
        };
        scratch("random_calls").join(self.pick(names))
    }

    pub fn samples(&mut self) -> &'static [f32] {
        Vec::from_iter((0..self.random.u8(..7)).map(|_| self.x())).leak()
    }

    /// Mostly within any texture.
    pub fn area(&mut self) -> [f32; 4] {
        [(); 4].map(|()| self.real(0.0..=0.5))
    }

    /// Those of a texture of 2 by 2.
    pub fn texels(&mut self) -> &'static [u8] {
        &[200; 20][..self.int(16..=16).clamp(0, 20) as usize]
    }
}
