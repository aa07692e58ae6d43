//! Shows a benchmark scene, with the time that each stage of its step takes: `scripts/demo scenes rocks`.
//!
//! The arrow keys go round it, W and S zoom, N and P change the scene, and Space starts it again.

#[path = "../benches/scenes/entities.rs"]
mod entities;
#[expect(dead_code, reason = "the demo shows the scenes, and has no use for what times them")]
#[path = "../benches/scenes/mod.rs"]
mod scenes;

use b3d_api::*;
use common::key_axis;

use crate::scenes::{BodyKind, SceneDef, ShapeDef};

const PALETTE: [[f32; 3]; 5] = [
    [230.0, 126.0, 64.0],
    [240.0, 196.0, 84.0],
    [92.0, 164.0, 200.0],
    [112.0, 184.0, 128.0],
    [208.0, 100.0, 112.0],
];
/// The largest radius that the camera frames (m). In a wider view the bodies are too small to see.
const MOST_RADIUS: f32 = 70.0;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (all, wanted): (Vec<_>, _) =
        (scenes::all().collect(), std::env::args().nth(1).unwrap_or("rocks".into()));
    let unknown = || {
        format!("{wanted} is not one of {}", all.iter().map(|scene| scene.0).collect::<Vec<_>>().join(", "))
    };
    let mut chosen = all.iter().position(|scene| scene.0 == wanted).ok_or_else(unknown)?;

    b3d_set_window_title("Scenes");
    b3d_graphics_3d(1280, 720, GRAPHICS_WINDOWED)?;
    let mut hud =
        common::Hud::new(&["Arrows: turn", "W, S: zoom", "N, P: next, previous", "Space: start again"]);
    let (mut view, mut pitch, mut yaw) = (View::of(&all[chosen].1()), 22.0f32, 25.0);
    while b3d_running() && !b3d_key_hit(KEY_ESCAPE) {
        let keys = [(KEY_N, 1), (KEY_P, all.len() - 1), (KEY_SPACE, 0)];
        if let Some((_, onward)) = keys.into_iter().find(|key| b3d_key_hit(key.0)) {
            chosen = (chosen + onward) % all.len();
            b3d_clear_world();
            view = View::of(&all[chosen].1());
        }
        pitch = (pitch + 60.0 * key_axis(KEY_DOWN, KEY_UP) * b3d_delta_time()).clamp(-89.0, 89.0);
        yaw += 60.0 * key_axis(KEY_LEFT, KEY_RIGHT) * b3d_delta_time();
        view.distance = (view.distance * (key_axis(KEY_W, KEY_S) * b3d_delta_time()).exp()).clamp(2.0, 600.0);
        b3d_set_rotation(view.boom, pitch, yaw, 0.0);
        b3d_set_position(view.camera, 0.0, 0.0, -view.distance);
        b3d_advance_world();
        hud.set_notes(stages(all[chosen].0));
        hud.finish_frame();
    }
    println!("{}", stages(all[chosen].0));
    b3d_end();
    Ok(())
}

fn stages(name: &str) -> String {
    let stats = b3d_physics_stats();
    let stages = [
        ("characters", stats.characters_ms),
        ("vehicles", stats.vehicles_ms),
        ("broad phase", stats.broad_phase_ms),
        ("narrow phase", stats.narrow_phase_ms),
        ("islands", stats.islands_ms),
        ("solver", stats.solver_ms),
        ("CCD", stats.ccd_ms),
        ("finish", stats.finish_ms),
    ];
    format!("{name}{}", stages.map(|(stage, time)| format!("\n{time:.2} ms {stage}")).concat())
}

struct View {
    boom: Entity,
    camera: Entity,
    distance: f32,
}

impl View {
    /// Builds the scene, and frames what moves in it.
    fn of(scene: &SceneDef) -> Self {
        let (mut low, mut high) = (Vec3::MAX, Vec3::MIN);
        for (index, (entity, body)) in entities::build(scene).into_iter().zip(&scene.bodies).enumerate() {
            let moves = matches!(body.kind, BodyKind::Dynamic | BodyKind::Character);
            let [r, g, b] = if moves { PALETTE[index % PALETTE.len()] } else { [150.0, 158.0, 150.0] };
            b3d_set_entity_tint(entity, r, g, b);
            if moves {
                (low, high) = (low.min(body.position), high.max(body.position));
            }
        }
        let (boom, camera, sun) =
            (b3d_create_pivot(), b3d_create_camera(), b3d_create_light(LIGHT_DIRECTIONAL));
        let Vec3 { x, y, z } = low.midpoint(high);
        b3d_set_position(boom, x, y - 0.3 * (y - low.y), z);
        b3d_set_parent(camera, boom);

        b3d_set_rotation(sun, 50.0, -20.0, 0.0);
        // A room's walls would shadow everything inside.
        b3d_set_light_shadows(
            sun,
            !scene.shape_defs.iter().any(|shape_def| matches!(shape_def, ShapeDef::Cuboids(_))),
        );
        b3d_set_sky_gradient([110.0, 156.0, 222.0], [196.0, 214.0, 232.0], [170.0, 196.0, 222.0]);
        b3d_set_sky_intensity(0.55);
        Self { boom, camera, distance: 4.0 + 1.7 * (0.5 * low.distance(high)).min(MOST_RADIUS) }
    }
}
