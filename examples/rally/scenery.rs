//! Trees and rocks, which are solid where the car is likely to reach them.

use b3d_api::*;
use common::art::{blend, noise};
use common::props::{Color, dress, place, tint};
use fastrand::Rng;

use super::land::{Land, SIDE};
use super::track::HALF_WIDTH;

/// Places that are tried. About a third of them get something.
const ATTEMPTS: usize = 2600;
/// Nothing stands nearer to the track's centre line, so that a slide does not end the lap (m).
const RUN_OFF: f32 = HALF_WIDTH + 5.0;
const BARK: Color = [120.0, 92.0, 110.0];

pub fn plant(land: &Land) {
    let mut random = Rng::with_seed(5);
    let (fir, beech, rock) = (fir(), beech(&mut random), lump(&mut random));
    for _ in 0..ATTEMPTS {
        let [x, z] = [(); 2].map(|()| 1.0 + (SIDE - 2.0) * random.f32());
        let is_rock = random.f32() < 0.08;
        if land.track_distance(x, z) < RUN_OFF
            || !is_rock && noise(x / 30.0, z / 30.0) < 0.25 + 0.6 * random.f32()
        {
            continue;
        }
        let ground = land.under(Vec3::new(x, 0.0, z));
        let (source, colors) = match ground.y {
            _ if is_rock => (rock, [[118.0, 114.0, 108.0], [160.0, 154.0, 142.0]]),
            ..0.6 => continue,
            height if height < 14.0 * random.f32() => (beech, [[96.0, 146.0, 52.0], [206.0, 178.0, 58.0]]),
            _ => (fir, [[38.0, 88.0, 58.0], [78.0, 124.0, 58.0]]),
        };
        let (copy, size) = (b3d_copy_entity(source), 0.7 + 0.7 * random.f32());
        place(copy, ground);
        b3d_set_rotation(copy, 0.0, 360.0 * random.f32(), 0.0);
        b3d_set_scale(copy, size, if is_rock { 0.7 * size } else { size }, size);
        tint(copy, blend(colors[0].into(), colors[1].into(), random.f32()).into());
        if is_rock {
            b3d_create_physics_body(copy, BODY_HULL, 0.0, 0.0, 0.0, 0.0);
        } else {
            b3d_create_physics_body(copy, BODY_CYLINDER, 0.0, 0.5, 8.0, 0.0);
        }
    }
    [fir, beech, rock].into_iter().for_each(b3d_free_entity);
}

fn fir() -> Entity {
    let tiers = [(4.4, 3.4, 190.0), (3.4, 5.2, 225.0), (2.2, 7.0, 255.0)];
    tree(
        tiers.map(|(width, y, shade)| {
            dress(b3d_create_cone(7), [width, 3.8, width], [0.0, y, 0.0], [shade; 3])
        }),
    )
}

fn beech(random: &mut Rng) -> Entity {
    let crowns = [(4.0, [0.0, 4.6, 0.0]), (2.8, [1.3, 3.4, 0.4]), (2.6, [-1.1, 3.5, -0.7])];
    tree(crowns.map(|(width, position)| dress(lump(random), [width; 3], position, [255.0; 3])))
}

/// One mesh of a trunk and the parts of a crown, which are freed.
fn tree(crown: [Entity; 3]) -> Entity {
    let tree = b3d_create_mesh();
    let trunk = dress(b3d_create_cylinder(5), [0.5, 4.0, 0.5], [0.0, 1.4, 0.0], BARK);
    for part in crown.into_iter().chain([trunk]) {
        b3d_set_entity_surface(part, 0.0, 1.0);
        b3d_merge_mesh(tree, part);
        b3d_free_entity(part);
    }
    tree
}

/// An uneven ball of radius 1. It has no normals, so each triangle is shaded flat.
fn lump(random: &mut Rng) -> Entity {
    const SIDES: i32 = 6;
    let mesh = b3d_create_mesh();
    for (ring, (radius, y)) in (0..).zip([(0.0, -0.9), (0.8, -0.55), (1.0, 0.05), (0.7, 0.65), (0.0, 0.95)]) {
        let corner = |down: i32, side: i32| (ring - down) * SIDES + side % SIDES;
        for side in 0..SIDES {
            let (sine, cosine) =
                (std::f32::consts::TAU * (side as f32 + 0.5 * ring as f32) / SIDES as f32).sin_cos();
            let radius = radius * (0.85 + 0.3 * random.f32());
            b3d_add_vertex(mesh, radius * sine, y + 0.2 * radius * random.f32(), radius * cosine, 0.0, 0.0);
        }
        for side in 0..SIDES {
            if ring > 1 {
                b3d_add_triangle(mesh, corner(1, side), corner(1, side + 1), corner(0, side));
            }
            if ring > 0 && radius > 0.0 {
                b3d_add_triangle(mesh, corner(0, side), corner(1, side + 1), corner(0, side + 1));
            }
        }
    }
    b3d_set_entity_surface(mesh, 0.0, 1.0);
    mesh
}
