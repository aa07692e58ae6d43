//! The car's look: a hatchback with a wing, lamps and spoked wheels.

use b3d_api::*;
use common::props::{Color, GOLD, dress, tint};

use crate::car::{Car, WHEEL_RADIUS, WHEELBASE};

const PAINT: Color = [24.0, 84.0, 214.0];
const WHITE: Color = [240.0, 240.0, 236.0];
const BLACK: Color = [30.0, 30.0, 34.0];
const GLASS: Color = [22.0, 32.0, 44.0];

/// A cross-section: its Z, the heights of its bottom and its top, and its half widths at those (m).
type Section = [f32; 5];

const SHELL: &[Section] = &[
    [-2.02, -0.14, 0.24, 0.78, 0.76],
    [-1.86, -0.28, 0.32, 0.87, 0.83],
    [0.95, -0.28, 0.32, 0.87, 0.83],
    [1.8, -0.28, 0.2, 0.86, 0.79],
    [2.05, -0.2, 0.08, 0.72, 0.68],
];
const CABIN: &[Section] = &[
    [-1.82, 0.28, 0.33, 0.77, 0.77],
    [-1.3, 0.28, 0.77, 0.79, 0.63],
    [0.2, 0.28, 0.79, 0.79, 0.63],
    [0.95, 0.28, 0.33, 0.77, 0.77],
];
const ROOF: &[Section] =
    &[[-1.38, 0.73, 0.79, 0.65, 0.62], [-0.5, 0.73, 0.84, 0.66, 0.62], [0.26, 0.74, 0.81, 0.65, 0.61]];
/// A wheel arch, about its axle.
const ARCH: &[Section] = &[
    [-0.58, -0.26, -0.2, 0.93, 0.9],
    [-0.4, 0.06, 0.22, 1.02, 0.95],
    [0.4, 0.06, 0.21, 1.02, 0.95],
    [0.58, -0.26, -0.2, 0.93, 0.9],
];

pub struct Bodywork {
    brake_lights: [Entity; 2],
}

impl Bodywork {
    pub fn new(car: &Car) -> Self {
        let fit = |part: Entity, roughness: f32| {
            b3d_set_entity_surface(part, 0.0, roughness);
            b3d_attach_entity(part, car.entity);
            part
        };
        let block = |size: [f32; 3], position: [f32; 3], color| {
            fit(dress(b3d_create_cube(), size, position, color), 0.45)
        };
        fit(loft(SHELL, PAINT), 0.3);
        fit(loft(CABIN, GLASS), 0.1);
        fit(loft(ROOF, WHITE), 0.3);
        for end in [-0.5, 0.5] {
            b3d_set_position(fit(loft(ARCH, PAINT), 0.3), 0.0, 0.0, end * WHEELBASE);
        }
        // The wing, the roof scoop, the bumpers, the number plate and the grille.
        b3d_set_rotation(block([1.66, 0.04, 0.36], [0.0, 0.8, -1.82], GOLD), 10.0, 0.0, 0.0);
        block([0.36, 0.08, 0.4], [0.0, 0.86, -0.1], PAINT);
        block([1.66, 0.17, 0.2], [0.0, -0.2, -1.97], BLACK);
        block([1.56, 0.08, 0.3], [0.0, -0.25, 1.95], BLACK);
        block([0.46, 0.13, 0.02], [0.0, 0.05, -2.03], WHITE);
        block([0.7, 0.14, 0.02], [0.0, -0.06, 2.05], BLACK);

        let brake_lights = [-1.0, 1.0].map(|side: f32| {
            // The wing's end plate, a pillar, a mirror, a mud flap, a door's panel and a stripe on the bonnet.
            b3d_set_rotation(block([0.04, 0.58, 0.3], [side * 0.8, 0.58, -1.78], PAINT), -14.0, 0.0, 0.0);
            b3d_set_rotation(
                block([0.04, 0.5, 0.14], [side * 0.715, 0.53, -0.5], PAINT),
                0.0,
                0.0,
                side * 18.0,
            );
            block([0.18, 0.1, 0.07], [side * 0.9, 0.42, 0.6], WHITE);
            block([0.26, 0.2, 0.02], [side * 0.87, -0.33, -1.83], [200.0, 40.0, 36.0]);
            block([0.03, 0.3, 1.2], [side * 0.855, 0.02, 0.0], GOLD);
            b3d_set_rotation(block([0.18, 0.01, 0.85], [side * 0.15, 0.265, 1.375], WHITE), 8.0, 0.0, 0.0);
            let headlight = block([0.28, 0.12, 0.04], [side * 0.52, -0.02, 2.04], WHITE);
            b3d_set_entity_emissive(headlight, 255.0, 240.0, 200.0, 2.0);
            block([0.36, 0.13, 0.04], [side * 0.54, 0.12, -2.02], [130.0, 16.0, 16.0])
        });
        car.wheels().into_iter().for_each(|wheel| dress_wheel(wheel.entity));
        Self { brake_lights }
    }

    pub fn follow(&self, car: &Car) {
        let (_, brake, _, handbrake) = b3d_get_vehicle_controls(car.vehicle);
        for light in self.brake_lights {
            b3d_set_entity_emissive(
                light,
                255.0,
                24.0,
                12.0,
                if brake + handbrake > 0.0 { 3.0 } else { 0.3 },
            );
        }
    }
}

/// The engine poses the `hub`, whose axle is its X.
fn dress_wheel(hub: Entity) {
    let tyre = 2.0 * WHEEL_RADIUS;
    for (diameter, width, color) in [(tyre, 0.26, BLACK), (0.5, 0.27, [70.0; 3]), (0.14, 0.31, GOLD)] {
        let disc = dress(b3d_create_cylinder(18), [diameter, width, diameter], Vec3::ZERO, color);
        b3d_set_rotation(disc, 0.0, 0.0, 90.0);
        b3d_attach_entity(disc, hub);
    }
    for degrees in [0.0, 60.0, 120.0] {
        let spokes = dress(b3d_create_cube(), [0.29, 0.5, 0.07], Vec3::ZERO, WHITE);
        b3d_set_rotation(spokes, degrees, 0.0, 0.0);
        b3d_attach_entity(spokes, hub);
    }
}

/// A closed mesh through sections from back to front, with bevelled upper edges. It has no normals, so it is shaded flat.
fn loft(sections: &[Section], color: Color) -> Entity {
    const CORNERS: i32 = 6;
    let mesh = b3d_create_mesh();
    for &[z, bottom, top, lower, upper] in sections {
        let bevel = (0.3 * (top - bottom)).min(0.06);
        let right = [(lower, bottom), (upper, top - bevel), (upper - bevel, top)];
        for (x, y) in right.into_iter().chain(right.into_iter().rev().map(|(x, y)| (-x, y))) {
            b3d_add_vertex(mesh, x, y, z, 0.0, 0.0);
        }
    }
    let front = b3d_count_vertices(mesh) - CORNERS;
    for corner in 0..front {
        let next = corner - corner % CORNERS + (corner + 1) % CORNERS;
        b3d_add_triangle(mesh, corner, next, next + CORNERS);
        b3d_add_triangle(mesh, corner, next + CORNERS, corner + CORNERS);
    }
    for corner in 1..CORNERS - 1 {
        b3d_add_triangle(mesh, 0, corner + 1, corner);
        b3d_add_triangle(mesh, front, front + corner, front + corner + 1);
    }
    tint(mesh, color);
    mesh
}
