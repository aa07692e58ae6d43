//! Every function in random order, with good and bad arguments, among steps and frames.
//!
//! Each round has a seed and a thread of its own. `B3D_TEST_CALLS` sets how many calls there are in all, and
//! `B3D_TEST_SEED` the first round's seed. A round that fails leaves a file of its calls.

use std::collections::{BTreeMap, BTreeSet};

use b3d_api::*;
use fastrand::Rng;

use super::answers::Answer;
use super::arguments::{Arguments, Handles, SHADERS};
use super::audit::{Reading, audit, is_report};
use super::functions::{self, DRASTIC, Function, OTHERS, UNDONE, named};
use crate::gltf_fixture::Fixture;
use crate::sounds::signal::{sine, wav};
use crate::support::*;

const CALLS_A_ROUND: u64 = 500;
const CALLS: u64 = 5000;
/// One round in this many draws its frames, which is slow.
const DRAWN_ROUNDS: u64 = 64;
/// Getters that return a limit or a budget, which may be infinite.
const UNBOUNDED: [&str; 8] = [
    "b3d_get_joint_twist_limits",
    "b3d_get_joint_oval_cone",
    "b3d_get_joint_limits",
    "b3d_get_joint_axis_limits",
    "b3d_get_joint_cone",
    "b3d_get_joint_break_limits",
    "b3d_get_physics_body_target",
    "b3d_get_character_max_strength",
];

struct Round {
    seed: u64,
    arguments: Arguments,
    reading: Reading,
    saved: BTreeMap<Snapshot, Reading>,
    accepted: BTreeSet<&'static str>,
    trace: String,
}

impl Drop for Round {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let path = write(&format!("random_calls/seed_{}.txt", self.seed), &self.trace);
            eprintln!("at{}\nin {}", self.trace.lines().next_back().unwrap_or_default(), path.display());
        }
    }
}

impl Round {
    fn new(seed: u64) -> Self {
        let (mut random, live) = (Rng::with_seed(seed), Handles::default());
        let bad_rate = [0.01, 0.05, 0.15, 0.3][random.usize(..4)];
        let (reading, saved, accepted, trace) = Default::default();
        Self {
            seed,
            arguments: Arguments { random, live, bad_rate, guesses_handles: true, must_be_refused: false },
            reading,
            saved,
            accepted,
            trace,
        }
    }

    /// Makes a call and checks its result, which it returns unless the call was refused.
    fn call(&mut self, Function { name, call }: &Function) -> Option<Box<dyn Answer>> {
        self.trace += &format!("\n {name}");
        self.arguments.must_be_refused = false;
        let answer = call(&mut self.arguments, &mut self.trace);
        let (text, error) = (format!("{answer:?}"), b3d_last_error());
        self.trace += &format!(" -> {text} {}", error.as_ref().map_or(String::new(), Error::to_string));
        let is_finite = !text.contains("NaN") && (!text.contains("inf") || UNBOUNDED.contains(name));
        assert!(is_finite || error.is_some(), "the answer is not finite");

        let Some(error) = error.filter(|error| !is_report(error)) else {
            assert!(!self.arguments.must_be_refused, "a bad argument was taken");
            self.accepted.insert(name);
            return Some(answer);
        };
        assert!(error.function() == *name && error.location().file().ends_with("functions.rs"), "{error}");
        assert!(answer.is_blank(), "a refused call gave an answer");
        let is_excused = ["b3d_init_physics", "memory"].iter().any(|words| error.reason().contains(words));
        assert!(
            is_excused || !["b3d_step_physics", "b3d_render_world", "b3d_flip"].contains(name),
            "{error}"
        );
        None
    }

    fn call_and_audit(&mut self, function: &Function) {
        let answer = self.call(function);
        answer.iter().for_each(|answer| answer.note(&mut self.arguments.live));
        let before = std::mem::replace(&mut self.reading, audit(&mut self.arguments.live));
        let Handles { snapshots, fonts, sounds, shaders, .. } = &mut self.arguments.live;
        // The last handle in the call or its answer.
        let handle = || self.trace.rsplit('(').find_map(|rest| rest.split(')').next()?.parse().ok()).unwrap();
        let passed = || Snapshot(handle());
        match function.name {
            "b3d_render_world" => {}
            _ if answer.is_none() => assert!(self.reading == before, "a refused call changed something"),
            "b3d_save_physics" => _ = self.saved.insert(passed(), self.reading.clone()),
            "b3d_restore_physics" => {
                assert!(self.reading.physics == self.saved[&passed()].physics, "not as saved")
            }
            "b3d_free_snapshot" => snapshots.retain(|&snapshot| snapshot != passed()),
            "b3d_free_font" => fonts.retain(|font| font.0 != handle()),
            "b3d_free_sound" => sounds.retain(|sound| sound.0 != handle()),
            "b3d_free_shader" => shaders.retain(|shader| shader.0 != handle()),
            "b3d_end" => (*snapshots, *fonts, *sounds, *shaders) = Default::default(),
            _ => {}
        }
    }

    /// Gives the functions something to work on: bodies that touch, joints, a character, a ragdoll and a view.
    fn populate(&mut self) {
        ground();
        let random = &mut self.arguments.random;
        let mut place = |entity| at(entity, 3.0 * random.f32(), 1.0 + 3.0 * random.f32(), 3.0 * random.f32());
        let [a, b, c, d] = [BODY_BOX, BODY_HULL, BODY_MESH, BODY_COMPOUND]
            .map(|shape| b3d_create_physics_body(place(b3d_create_cone(5)), shape, 5.0, 1.0, 1.0, 1.0));
        b3d_create_character_controller(place(b3d_create_cube()), 0.3, 1.8);
        b3d_add_physics_body_shape(d, BODY_CYLINDER, Vec3::ONE, Vec3::ZERO, Vec3::ZERO);
        let car = b3d_create_vehicle(a);
        for flags in [WHEEL_STEERED, WHEEL_DRIVEN] {
            b3d_add_vehicle_wheel(car, place(b3d_create_pivot()), 1.0, flags);
        }
        let pond = b3d_create_physics_body(place(b3d_create_pivot()), BODY_BOX, 0.0, 3.0, 2.0, 3.0);
        b3d_set_physics_body_sensor(pond, true);
        b3d_set_physics_body_fluid(pond, 20.0, 1.0);
        b3d_create_6dof_joint(a, b, Vec3::ONE);
        b3d_add_physics_body_shape(d, BODY_BOX, Vec3::ONE, Vec3::X, Vec3::ZERO);
        let hinge = b3d_create_hinge_joint(b, c, Vec3::ONE, Vec3::X);
        let ropes = [a, d].map(|load| {
            b3d_create_distance_joint(Body::WORLD, load, Vec3::Y * 6.0, b3d_get_physics_body_position(load))
        });
        b3d_create_pulley_joint(ropes[0], ropes[1], 1.0);
        b3d_create_gear_joint(hinge, ropes[0], 0.01);
        b3d_create_cone_twist_joint(c, d, Vec3::ONE, Vec3::Y, 45.0, 45.0);
        let wrist = at(child_of(at(child_of(b3d_create_pivot()), 1.0, 0.0, 0.0)), 1.0, 0.0, 0.0);
        b3d_set_entity_name(wrist, "arm");
        for entity in [wrist, b3d_get_physics_body_entity(a), b3d_get_physics_body_entity(c)] {
            b3d_set_entity_type(entity, 1);
        }
        b3d_collisions(1, 1, COLLIDE_POLYGON, RESPONSE_SLIDE);
        let figure = at(b3d_load_anim_mesh(scratch("random_calls/sheet.glb"), 0), -4.0, 3.0, 0.0);
        b3d_animate(figure, "arm", ANIMATE_LOOP, 1.0, 0.0);
        b3d_create_animation_blend(figure, "\0", &[("arm", 0.0), ("leg", 1.0)]);
        b3d_mount_file(scratch("random_calls/mounted.png"), &[]);
        b3d_create_ragdoll(figure, 20.0);
        b3d_set_ragdoll_strength(figure, 0.5);
        at(b3d_create_camera(), 0.0, 2.0, -6.0);
        b3d_set_shadow_resolution(256);
        b3d_create_light(LIGHT_SPOT);
        let texture = b3d_create_texture(2, 2, &[99; 16]);
        b3d_create_billboard(texture, BILLBOARD_FACING);
        texture.note(&mut self.arguments.live);
        let terrain = at(b3d_create_terrain(4, 4), 0.0, 0.2, 0.0);
        b3d_create_physics_body(terrain, BODY_TERRAIN, 0.0, 0.0, 0.0, 0.0);
        b3d_set_terrain_layer(terrain, 1, texture, 1.0);
        b3d_set_entity_type(terrain, 1);
        b3d_create_water(1.0, 1.0);
        b3d_create_render_texture(2, 2).note(&mut self.arguments.live);
        b3d_create_reflection_probe();
        b3d_load_shader(scratch("random_calls/tint.wgsl")).note(&mut self.arguments.live);
        b3d_create_shader(SHADERS[2]).note(&mut self.arguments.live);
        b3d_record_sound(self.seed % 3 != 2);
        let sound = b3d_load_sound(scratch("random_calls/tone.wav"));
        b3d_set_sound_loop(sound, true);
        sound.note(&mut self.arguments.live);
        b3d_emit_sound(sound, wrist).note(&mut self.arguments.live);
        b3d_load_font(scratch("random_calls/mono.ttf")).note(&mut self.arguments.live);
        assert_no_error();
        self.reading = audit(&mut self.arguments.live);
    }

    /// A chain of entities whose scales multiply, up to the limits of an `f32`.
    fn add_absurd_chain(&mut self) {
        let (random, mut parent) = (&mut self.arguments.random, b3d_create_cube());
        let usual = [1e7, 1e7, 1e-7][random.usize(..3)];
        let links = [(); 6].map(|()| {
            let link = b3d_create_cube();
            b3d_set_parent(link, std::mem::replace(&mut parent, link));
            link
        });
        for link in links {
            let [x, y, z] = [(); 3].map(|()| [usual, usual, usual, 1.0, -usual][random.usize(..5)]);
            b3d_set_scale(at(link, x, y, z), x, y, z);
            b3d_set_rotation(link, x, 0.0, z);
            b3d_set_entity_type(link, 1);
            b3d_set_entity_collision_mode(link, random.i32(1..=3));
        }
        self.reading = audit(&mut self.arguments.live);
    }

    fn choose(&mut self, table: &'static [Function]) -> &'static Function {
        &table[self.arguments.random.usize(..table.len())]
    }

    fn play(&mut self) {
        if self.seed.is_multiple_of(DRAWN_ROUNDS) {
            b3d_graphics_3d(32, 32, GRAPHICS_OFFSCREEN).unwrap();
        }
        self.populate();
        if self.seed % 5 == 4 {
            self.add_absurd_chain();
        }
        let [step, render, flip, sweep] =
            ["b3d_step_physics", "b3d_render_world", "b3d_flip", "b3d_update_world"].map(named);
        let rollback = ["b3d_save_physics", "b3d_restore_physics"].map(named);
        // A bug that needs several calls of one function is likelier in a round that uses only a few functions.
        let favourites =
            [UNDONE, UNDONE, UNDONE, OTHERS].repeat(3).into_iter().map(|table| self.choose(table));
        let mut favourites: Vec<_> = favourites.collect();
        favourites.extend(["b3d_create_physics_body", "b3d_set_parent", "b3d_set_scale"].map(named));
        let is_narrow = !self.seed.is_multiple_of(2);
        for count in 1..=CALLS_A_ROUND {
            let function = match self.arguments.random.u32(..1000) {
                0 if self.arguments.random.u8(..4) == 0 => self.choose(DRASTIC),
                0..80 => step,
                80..100 => render,
                100..120 => flip,
                120..130 => sweep,
                130..145 => rollback[count as usize % 2],
                145..850 if is_narrow => favourites[self.arguments.random.usize(..favourites.len())],
                145..550 => self.choose(UNDONE),
                _ => self.choose(OTHERS),
            };
            self.call_and_audit(function);
            if count == CALLS_A_ROUND / 2 {
                self.check_replay();
            }
        }
    }

    /// Makes the same calls twice from one snapshot. No audit flushes edits between them, so those accumulate
    /// as in a game.
    fn check_replay(&mut self) {
        b3d_init_physics();
        let (snapshot, mut start) = (b3d_save_physics(), self.arguments.clone());
        let acts = |&entity: &Entity| b3d_get_entity_body(entity).0 + b3d_get_entity_character(entity).0 > 0;
        start.live.entities.retain(acts);
        let step = named("b3d_step_physics");
        let [first, second] = [(); 2].map(|()| {
            self.trace += "\n from the snapshot:";
            assert!(b3d_restore_physics(snapshot));
            self.arguments = start.clone();
            self.arguments.guesses_handles = false;
            let mut checksums = Vec::new();
            for _ in 0..15 {
                for _ in 0..4 {
                    let function = self.choose(UNDONE);
                    self.call(function).inspect(|answer| answer.note(&mut self.arguments.live));
                }
                self.call(step);
                checksums.push(b3d_physics_checksum());
            }
            checksums
        });
        assert_eq!(
            first.iter().zip(second).position(|(&a, b)| a != b),
            None,
            "the replay differs at this step"
        );
        b3d_free_snapshot(snapshot);
        self.arguments.guesses_handles = true;
        self.reading = audit(&mut self.arguments.live);
    }

    /// Retries, with sensible arguments, the functions that have not yet had a call accepted.
    fn retry_refused(&mut self, functions: Vec<&Function>) {
        b3d_graphics_3d(32, 32, GRAPHICS_OFFSCREEN).unwrap();
        self.arguments.bad_rate = 0.0;
        // The last of them may end the engine.
        for function in functions {
            b3d_clear_world();
            self.populate();
            self.call_and_audit(named("b3d_save_physics"));
            self.arguments.live.entities.push(b3d_vr_hand(VR_RIGHT));
            b3d_flip();
            let is_taken = (0..20_000).any(|_| self.call(function).is_some());
            assert!(is_taken, "{} never took its arguments", function.name);
            self.arguments.live = Handles::default();
        }
    }
}

/// Discards the log lines of millions of refusals.
struct Silence;

impl log::Log for Silence {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        let line = record.args().to_string();
        if line.contains("Vulkan validation") {
            eprintln!("{line}");
        }
    }

    fn flush(&self) {}
}

/// The functions that accepted their arguments at least once, unless the round failed.
fn in_a_thread(seed: u64, play: impl FnOnce(&mut Round) + Send + 'static) -> Option<BTreeSet<&'static str>> {
    let thread = std::thread::Builder::new().name(format!("seed {seed}")).spawn(move || {
        let mut round = Round::new(seed);
        play(&mut round);
        std::mem::take(&mut round.accepted)
    });
    thread.unwrap().join().ok()
}

#[test]
fn no_order_of_calls_with_any_arguments_breaks_the_engine() {
    isolated(&[("B3D_VALIDATE", "1")], || {
        log::set_logger(&Silence).unwrap();
        log::set_max_level(log::LevelFilter::Warn);
        write(
            "random_calls/wedge.obj",
            "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n",
        );
        for name in ["noise.glb", "noise.png"] {
            write(&format!("random_calls/{name}"), b"glTF\x02\0\0\0\xff\xff");
        }
        let mut sheet = Fixture::skinned_square();
        sheet.clip("arm", (2, "rotation"), "LINEAR", &[0.0, 1.0], &[0.0, 0.0, 0.0, 1.0, 0.6, 0.0, 0.0, 0.8]);
        sheet.clip("leg", (1, "translation"), "LINEAR", &[0.0, 1.0], &[0.0, -2.0, 0.0, 1.0, 0.0, 0.0]);
        sheet.morph_target("arm", [[0.5; 3]; 4]);
        sheet.save_glb("random_calls/sheet.glb");
        write("random_calls/tone.wav", wav(&sine(440.0, 0.1, 8000), 1, 8000));
        write("random_calls/mono.ttf", dejavu::sans_mono::regular());
        write("random_calls/tint.wgsl", SHADERS[0]);
        quarters().save(scratch("random_calls/quarters.png")).unwrap();

        let setting = |name, usual| std::env::var(name).map_or(usual, |value| value.parse().unwrap());
        let (first, calls) = (setting("B3D_TEST_SEED", 0), setting("B3D_TEST_CALLS", CALLS));
        let (mut accepted, mut failed) = (BTreeSet::new(), Vec::new());
        for seed in first..first + calls.div_ceil(CALLS_A_ROUND) {
            match in_a_thread(seed, Round::play) {
                Some(names) => accepted.extend(names),
                None => failed.push(seed),
            }
        }
        assert_eq!(failed, [0; 0], "the seeds that failed");
        // It is given only bad sizes, or it would take over the machine's headset. scripts/test-xr has it accepted.
        accepted.insert("b3d_graphics_vr");
        let unproven = functions::all().filter(|function| !accepted.contains(function.name)).collect();
        assert!(in_a_thread(first, |round| round.retry_refused(unproven)).is_some());
    });
}
