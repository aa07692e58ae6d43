//! 100,000 trees of about 2,000 triangles, with levels of detail and without.

use std::time::Instant;

use b3d_api::*;
use fastrand::Rng;

use crate::{finished_frame, median_ms, picture};

const SIZE: (i32, i32) = (1280, 720);
const TREES: usize = 100_000;
/// Half the side of the forest (m).
const REACH: f32 = 950.0;

/// Adds a piece to a mesh, and frees it.
fn add(tree: Entity, piece: Entity, position: Vec3, scale: Vec3, color: Vec3) {
    b3d_set_position_vec(piece, position);
    b3d_set_scale_vec(piece, scale);
    b3d_set_entity_color(piece, color.x, color.y, color.z);
    b3d_merge_mesh(tree, piece);
    b3d_free_entity(piece);
}

/// A trunk under a crown of smooth lumps, or of separate leaves.
fn tree(has_leaves: bool, random: &mut Rng) -> Entity {
    let tree = b3d_create_mesh();
    add(
        tree,
        b3d_create_cylinder(12),
        Vec3::Y * 2.5,
        Vec3::new(0.25, 2.5, 0.25),
        Vec3::new(105.0, 75.0, 50.0),
    );
    while b3d_count_triangles(tree) < 2000 {
        let offset = Vec3::from([(); 3].map(|()| random.f32() - 0.5)).normalize() * random.f32().cbrt();
        let green = Vec3::new(60.0, 125.0, 45.0) * (0.8 + 0.4 * random.f32());
        if has_leaves {
            let leaf = b3d_create_plane(1);
            b3d_set_rotation(leaf, 120.0 * random.f32() - 60.0, 360.0 * random.f32(), 0.0);
            b3d_set_entity_fx(leaf, FX_TWO_SIDED);
            add(tree, leaf, Vec3::Y * 6.0 + offset * 2.4, Vec3::splat(0.16), green + Vec3::X * 70.0);
        } else {
            add(
                tree,
                b3d_create_sphere(10),
                Vec3::Y * 6.0 + offset * 1.5,
                Vec3::splat(1.2 + 0.5 * random.f32()),
                green,
            );
        }
    }
    tree
}

pub fn run() {
    b3d_graphics_3d(SIZE.0, SIZE.1, GRAPHICS_OFFSCREEN).unwrap();
    let camera = b3d_create_camera();
    b3d_set_position(camera, 0.0, 25.0, 0.0);
    b3d_set_rotation(camera, 12.0, 0.0, 0.0);
    b3d_set_camera_clear_color(camera, 170.0, 200.0, 235.0);
    b3d_set_rotation(b3d_create_light(LIGHT_DIRECTIONAL), 45.0, 50.0, 0.0);
    let ground = b3d_create_plane(1);
    b3d_set_scale(ground, REACH, 1.0, REACH);
    b3d_set_entity_color(ground, 110.0, 120.0, 70.0);
    let mut random = Rng::with_seed(1);
    let kinds = [false, true].map(|has_leaves| tree(has_leaves, &mut random));
    for number in 0..TREES {
        let copy = b3d_copy_entity(kinds[number % 2]);
        b3d_set_position(copy, REACH * (2.0 * random.f32() - 1.0), 0.0, REACH * (2.0 * random.f32() - 1.0));
        b3d_set_rotation(copy, 0.0, 360.0 * random.f32(), 0.0);
        b3d_set_scale_vec(copy, Vec3::splat(0.7 + 0.6 * random.f32()));
    }
    kinds.into_iter().for_each(b3d_hide_entity);

    let start = Instant::now();
    let levels = kinds.map(b3d_make_mesh_levels);
    println!("forest: {levels:?} levels were made in {:.0} ms", 1e3 * start.elapsed().as_secs_f64());
    b3d_warm_up();
    // With no tolerance, every tree has its full mesh. The two take turns, so that noise falls on both.
    let draw = |name: &str, pixels, runs| {
        b3d_set_camera_level_tolerance(camera, pixels);
        let time = median_ms(runs, |_| finished_frame());
        let RenderStats { triangles, draw_calls, .. } = b3d_render_stats();
        println!("forest, {name}: {time:.0} ms, {triangles} triangles in view, {draw_calls} draws");
        (time, picture(&format!("forest-{name}")).into_raw())
    };
    let mut rounds = [(); 3].map(|()| (draw("full", 0.0, 1), draw("levels", 1.0, 3)));
    rounds.sort_by(|one, other| (one.0.0 / one.1.0).total_cmp(&(other.0.0 / other.1.0)));
    let [_, ((slow, full), (fast, simple)), _] = rounds;
    let mean = |of: fn(f64) -> f64| {
        full.iter().zip(&simple).map(|(&full, &simple)| of(f64::from(simple) - f64::from(full))).sum::<f64>()
            / full.len() as f64
    };
    println!(
        "forest: {:.1} times as fast; channels differ by {:.1} of 255 on average, and their mean by {:.1}",
        slow / fast,
        mean(f64::abs),
        mean(|difference| difference)
    );
}
