//! The solver's half of the web page: it steps a benchmark scene, and gives `main.js` triangles and poses to draw.
//!
//! The module has no imports. A function that gives data leaves it at [`reply_address`], and returns its length
//! in bytes.

// SAFETY: the only unsafe thing is the names of the exports, and no other symbol has any of them.
#![allow(unsafe_code)]

mod mesh;
#[expect(dead_code, reason = "the page shows the scenes, and has no use for what times them")]
#[path = "../../benches/scenes/mod.rs"]
mod scenes;

use std::cell::RefCell;

use scenes::engine::Engine;
use scenes::world::Built;
use scenes::{BodyKind, SceneDef};

/// Those that are small enough for one thread, and are not shut in a room.
const SCENES: [&str; 6] = ["wrecker", "blast", "rocks", "dolls", "carts", "dominoes"];

struct Run {
    scene: SceneDef,
    built: Built,
    steps: u32,
}

thread_local! {
    static RUN: RefCell<Option<Run>> = const { RefCell::new(None) };
    static REPLY: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

fn with_run<T>(action: impl FnOnce(&mut Run) -> T) -> T {
    RUN.with_borrow_mut(|run| action(run.as_mut().expect("a scene has been loaded")))
}

fn reply(bytes: impl IntoIterator<Item = u8>) -> usize {
    REPLY.with_borrow_mut(|reply| {
        reply.clear();
        reply.extend(bytes);
        reply.len()
    })
}

fn reply_numbers(numbers: impl IntoIterator<Item = f32>) -> usize {
    reply(numbers.into_iter().flat_map(f32::to_le_bytes))
}

/// Where the last reply is.
#[unsafe(no_mangle)]
pub extern "C" fn reply_address() -> *const u8 {
    REPLY.with_borrow(|reply| reply.as_ptr())
}

/// Replies with the names of the scenes, with a space between each two.
#[unsafe(no_mangle)]
pub extern "C" fn scene_names() -> usize {
    reply(SCENES.join(" ").into_bytes())
}

/// Starts a scene, by its place among the names. Returns how many shapes it has.
#[unsafe(no_mangle)]
pub extern "C" fn load_scene(index: usize, seed: u32) -> usize {
    let scene = scenes::named(SCENES[index], seed).expect("a benchmark scene");
    let built = scene.build(1).expect("a valid scene");
    let shapes = built.shapes.len();
    RUN.set(Some(Run { scene, built, steps: 0 }));
    shapes
}

/// Takes a step.
#[unsafe(no_mangle)]
pub extern "C" fn step_scene() {
    with_run(|run| {
        run.scene.prepare_step(&mut run.built, run.steps);
        run.built.advance(run.scene.dt);
        run.steps += 1;
    });
}

/// Replies with the state of the run, as JSON.
#[unsafe(no_mangle)]
pub extern "C" fn scene_status() -> usize {
    with_run(|Run { scene, built, steps }| {
        let (dt, stats) = (scene.dt, built.world.stats());
        let (bodies, awake, contacts) = (stats.bodies, stats.awake_bodies, stats.contacts);
        let counts = format!(r#""bodies":{bodies},"awake":{awake},"contacts":{contacts}"#);
        reply(format!(r#"{{"steps":{steps},"dt":{dt},{counts}}}"#).into_bytes())
    })
}

/// Replies with a shape's triangles: a position and a normal for each corner.
#[unsafe(no_mangle)]
pub extern "C" fn shape_triangles(shape: usize) -> usize {
    let corners = with_run(|run| mesh::corners(&run.built.shapes[shape]));
    reply_numbers(corners.into_iter().flatten().flat_map(|vector| vector.to_array()))
}

/// Replies with eight numbers for each body of a shape: its position, its index or −1 if it is not dynamic, and its
/// rotation.
#[unsafe(no_mangle)]
pub extern "C" fn shape_instances(shape: usize) -> usize {
    with_run(|Run { scene, built, .. }| {
        let bodies = scene.bodies.iter().zip(&built.ids).enumerate();
        reply_numbers(bodies.filter(|(_, (def, _))| def.shape_def == shape).flat_map(
            |(index, (def, &id))| {
                let body = built.world.body(id).expect("a live body");
                let tag = if def.kind == BodyKind::Dynamic { index as f32 } else { -1.0 };
                body.position().as_vec3().extend(tag).to_array().into_iter().chain(body.rotation().to_array())
            },
        ))
    })
}
