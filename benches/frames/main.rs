//! Draws the same scenes with b3d and kiss3d, and prints the time of a frame. `scripts/compare render` starts it.
//!
//! Engines take turns, each run in a process of its own, and the best frame of each counts. Without
//! `--peer`, as under `cargo bench --bench frames`, only b3d runs.

mod workload;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use b3d_api::*;
use workload::*;

const USAGE: &str = "usage: scripts/compare render [cubes|forest]... [plain|full|effects]... [nodes|instanced]... [--rounds N]";
const SCENES: &[&str] = &["cubes", "forest"];
/// With neither MSAA nor shadows, with both, and with ambient occlusion and bloom too.
const QUALITIES: &[&str] = &["plain", "full", "effects"];
/// The ways in which kiss3d can draw copies.
const METHODS: &[&str] = &["nodes", "instanced"];

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let outcome = match &arguments[..] {
        [name, quality, engine, picture] if engine == "b3d" => {
            run_here(&Workload::new(name, quality), picture)
        }
        _ => compare(arguments),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("{error}\n{USAGE}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn compare(arguments: Vec<String>) -> Result<()> {
    let (mut words, mut peer, mut rounds) = (Vec::new(), None, 2);
    let mut arguments = arguments.into_iter();
    while let Some(word) = arguments.next() {
        match word.as_str() {
            "--peer" => peer = arguments.next().map(PathBuf::from),
            "--rounds" => {
                let count = arguments.next().and_then(|count| count.parse().ok());
                rounds = count.filter(|&count| count > 0).ok_or("--rounds needs a number above 0")?;
            }
            known if [SCENES, QUALITIES, METHODS].concat().contains(&known) => words.push(word),
            _ => return Err(format!("{word} is not a scene, a quality or a method").into()),
        }
    }
    let chosen = |all: &[&'static str]| {
        let named: Vec<_> =
            all.iter().copied().filter(|name| words.iter().any(|word| word == name)).collect();
        if named.is_empty() { all.to_vec() } else { named }
    };
    let mut runners = vec![("b3d", std::env::current_exe()?)];
    runners.extend(
        peer.iter().flat_map(|peer| chosen(METHODS).into_iter().map(|method| (method, peer.clone()))),
    );

    let pictures = Path::new(env!("CARGO_TARGET_TMPDIR"));
    for (name, quality) in
        chosen(SCENES).into_iter().flat_map(|name| chosen(QUALITIES).into_iter().map(move |it| (name, it)))
    {
        let mut best = vec![(f64::INFINITY, String::new()); runners.len()];
        for index in (0..runners.len()).cycle().take(rounds * runners.len()) {
            let (runner, program) = &runners[index];
            let picture = pictures.join(format!("{name}-{quality}-{runner}.png"));
            let (milliseconds, note) = run(Command::new(program).args([name, quality, runner]).arg(picture))?;
            best[index] = (milliseconds.min(best[index].0), note);
        }
        println!("{name}, {quality}");
        for ((runner, _), (milliseconds, note)) in runners.iter().zip(&best) {
            let label = if *runner == "b3d" { "b3d".into() } else { format!("kiss3d, {runner}") };
            println!("  {label:<18} {milliseconds:9.1} ms  {:6.2} × b3d's  {note}", milliseconds / best[0].0);
        }
    }
    println!("The last frame of each is in {}", pictures.display());
    Ok(())
}

/// The milliseconds that a run prints, and what follows them.
fn run(command: &mut Command) -> Result<(f64, String)> {
    let output = command.stderr(Stdio::inherit()).output()?;
    let text = String::from_utf8(output.stdout)?;
    let (milliseconds, note) =
        text.trim().split_once(' ').ok_or(format!("{command:?}: {}", output.status))?;
    Ok((milliseconds.parse()?, note.into()))
}

fn run_here(workload: &Workload, picture: &str) -> Result<()> {
    b3d_set_multisampling(workload.is_full);
    b3d_set_shadow_resolution(SHADOW_TEXELS as i32);
    b3d_set_shadow_distance(workload.far);
    b3d_graphics_3d(SIZE.0 as i32, SIZE.1 as i32, GRAPHICS_OFFSCREEN)?;

    let (camera, sun) = (b3d_create_camera(), b3d_create_light(LIGHT_DIRECTIONAL));
    b3d_set_camera_fov(camera, FIELD_OF_VIEW);
    b3d_set_camera_ambient_occlusion(camera, f32::from(workload.has_effects), 0.0);
    b3d_set_bloom(0.3 * f32::from(workload.has_effects));
    b3d_set_camera_range(camera, NEAR, workload.far);
    b3d_point_entity(place(camera, workload.eye), place(b3d_create_pivot(), workload.target));
    b3d_point_entity(sun, place(b3d_create_pivot(), SUN_RAYS));
    b3d_set_light_shadows(sun, workload.is_full);
    build(&workload.ground);
    let source = build(&workload.mesh);
    for &(position, [r, g, b]) in &workload.copies {
        b3d_set_entity_color(place(b3d_copy_entity(source), position), 255.0 * r, 255.0 * g, 255.0 * b);
    }
    b3d_free_entity(source);

    let milliseconds = best_time(|| {
        b3d_render_world();
        b3d_flip();
        b3d_read_pixel(0, 0);
    });
    b3d_save_screenshot(picture);
    let in_view = b3d_render_stats().instances - 1;
    println!(
        "{milliseconds} {}; {in_view} of {} in view",
        b3d_adapter_name().unwrap_or_default(),
        workload.copies.len()
    );
    b3d_last_error().map_or(Ok(()), |error| Err(error.into()))
}

fn place(entity: Entity, [x, y, z]: Point) -> Entity {
    b3d_set_position(entity, x, y, z);
    entity
}

fn build(mesh: &IndexedMesh) -> Entity {
    let entity = b3d_create_mesh();
    for &[x, y, z] in &mesh.vertices {
        b3d_add_vertex(entity, x, y, z, 0.0, 0.0);
    }
    for &[a, b, c] in &mesh.triangles {
        b3d_add_triangle(entity, a as i32, b as i32, c as i32);
    }
    b3d_update_normals(entity);
    entity
}
