//! Things to knock over: barrels afloat in the ford, a wall of boxes, cones and bales.

use b3d_api::*;
use common::props::{CORAL, Color, GOLD, STONE, TEAL, WOOD, dress, place};

use super::land::Land;
use super::track::{HALF_WIDTH, Track};

/// Each barrel's distance past the middle of the ford, and to the right of the centre line (m).
const BARRELS: [(f32, f32); 9] = [
    (-4.0, -3.2),
    (-3.0, 0.7),
    (-2.0, 4.0),
    (-1.0, -1.0),
    (0.0, -5.5),
    (1.0, 2.4),
    (2.0, 6.0),
    (3.0, -2.8),
    (4.0, 0.2),
];
/// Where the wall of boxes stands, and where each row of bales starts, with its side (m).
const WALL: f32 = 62.0;
const BALES: [(f32, f32); 3] = [(268.0, 1.0), (440.0, 1.0), (606.0, 1.0)];
const ORANGE: Color = [255.0, 122.0, 30.0];
const STRAW: Color = [222.0, 190.0, 100.0];
/// Beyond this distance from the car, a thing is put back without being noticed (m).
const OUT_OF_SIGHT: f32 = 50.0;

pub struct Obstacles {
    pub barrels: Vec<Entity>,
    /// Everything, with the pose that it starts in.
    starts: Vec<(Entity, Vec3, Quat)>,
}

impl Obstacles {
    pub fn new(track: &Track, land: &Land) -> Self {
        let mut all = Self { barrels: Vec::new(), starts: Vec::new() };
        for (nth, (along, right)) in BARRELS.into_iter().enumerate() {
            let position = track.beside(track.ford + along, right).with_y(0.15);
            let barrel =
                dress(b3d_create_cylinder(14), [0.64, 0.95, 0.64], position, [CORAL, GOLD, TEAL][nth % 3]);
            for y in [-0.4, 0.4] {
                let hoop = dress(b3d_create_cylinder(14), [2.08, 0.2, 2.08], [0.0, y, 0.0], STONE);
                b3d_attach_entity(hoop, barrel);
            }
            b3d_set_rotation(barrel, 0.0, 67.0 * nth as f32, 90.0);
            all.add(barrel, BODY_CYLINDER, 28.0);
            all.barrels.push(barrel);
        }

        let mut stand = |primitive, shape, size: [f32; 3], color, mass, (along, right), lift: f32| {
            let position = land.under(track.beside(along, right)) + Vec3::Y * (size[1] / 2.0 + lift);
            b3d_set_world_orientation(dress(primitive, size, position, color), track.heading(along));
            all.add(primitive, shape, mass);
        };
        for level in 0..4 {
            for nth in 0..4 - level {
                let at = (WALL, 0.6 + 0.8 * (nth as f32 + 0.5 * level as f32));
                let color = if (nth + level) % 2 == 0 { WOOD } else { STONE };
                stand(b3d_create_cube(), BODY_BOX, [0.7; 3], color, 4.0, at, 0.7 * level as f32);
            }
        }
        for nth in 0..5 {
            for side in [-1.0, 1.0] {
                let at = (track.jump - 1.0 - 5.0 * nth as f32, side * (HALF_WIDTH - 0.8));
                stand(b3d_create_cone(12), BODY_CONE, [0.5, 0.8, 0.5], ORANGE, 3.0, at, 0.0);
            }
            for (along, side) in BALES {
                let at = (along + 3.0 * nth as f32, side * (HALF_WIDTH + 0.8));
                stand(b3d_create_cube(), BODY_BOX, [0.8, 0.7, 1.5], STRAW, 25.0, at, 0.0);
            }
        }
        all
    }

    fn add(&mut self, entity: Entity, shape: i32, mass: f32) {
        let body = b3d_create_physics_body(entity, shape, mass, 2.0, 2.0, 2.0);
        // So that a cone comes to rest on a hill.
        b3d_set_physics_body_rolling_resistance(body, if shape == BODY_CONE { 0.2 } else { 0.0 });
        self.starts.push((entity, b3d_get_world_position(entity), b3d_get_world_orientation(entity)));
    }

    /// Puts back what has been moved, unless that would happen near the car.
    pub fn put_back(&self, car: Vec3) {
        for &(entity, position, orientation) in &self.starts {
            if position.distance(car) > OUT_OF_SIGHT {
                place(entity, position);
                b3d_set_world_orientation(entity, orientation);
                b3d_set_physics_body_velocity_vec(b3d_get_entity_body(entity), Vec3::ZERO);
                b3d_set_physics_body_angular_velocity_vec(b3d_get_entity_body(entity), Vec3::ZERO);
            }
        }
    }
}
