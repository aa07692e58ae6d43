//! A bridge of light planks on pins, with hand ropes, under a load of two hundred times a plank's mass.

use b3d_api::*;
use common::props::*;

use crate::doll;

const PLANKS: usize = 18;
/// From one plank to the next, and across the bridge (m).
const PITCH: f32 = 0.3;
const WIDTH: f32 = 1.4;
const PLANK_MASS: f32 = 3.0;
/// How steeply the deck starts down from each tower (radians).
const DIP: f32 = 0.32;
const RAIL_HEIGHT: f32 = 0.9;

pub struct Bridge {
    middle: Vec3,
    pins: Vec<Joint>,
    /// What is drawn for each distance joint.
    ropes: Vec<(Entity, Joint)>,
}

impl Bridge {
    /// It runs along +X from `start`.
    pub fn new(start: Vec3) -> Self {
        let mut edges = vec![start];
        for plank in 0..PLANKS {
            let slope = DIP * ((2 * plank + 1) as f32 / PLANKS as f32 - 1.0);
            edges.push(edges[plank] + PITCH * Vec3::new(slope.cos(), slope.sin(), 0.0));
        }
        let end = edges[PLANKS];
        let [near, far] = [start.x - 0.4, end.x + 0.4].map(|x| {
            b3d_get_entity_body(block([0.8, start.y, WIDTH + 0.4], [x, start.y / 2.0, start.z], STONE, 0.0))
        });
        let planks = edges.windows(2).map(|edge| {
            let plank = block([PITCH - 0.04, 0.06, WIDTH], edge[0].midpoint(edge[1]), WOOD, PLANK_MASS);
            b3d_set_world_orientation(plank, Quat::from_rotation_arc(Vec3::X, (edge[1] - edge[0]) / PITCH));
            b3d_get_entity_body(plank)
        });
        let deck: Vec<Body> = [near].into_iter().chain(planks).chain([far]).collect();

        let mut bridge = Self { middle: start.midpoint(end), pins: Vec::new(), ropes: Vec::new() };
        for side in [-0.5, 0.5].map(|side| Vec3::Z * side * WIDTH) {
            let pins = deck
                .windows(2)
                .zip(&edges)
                .map(|(pair, edge)| b3d_create_pin_joint(pair[0], pair[1], edge + side));
            bridge.pins.extend(pins);
            let [first, last] = [start - 0.1 * Vec3::X, end + 0.1 * Vec3::X].map(|foot| {
                block([0.12, RAIL_HEIGHT + 0.1, 0.12], foot + side + Vec3::Y * RAIL_HEIGHT / 2.0, CORAL, 0.0);
                (Body::WORLD, foot + side + Vec3::Y * RAIL_HEIGHT)
            });
            let mut previous = first;
            for plank in (1..PLANKS).step_by(3) {
                let foot = edges[plank].midpoint(edges[plank + 1]) + side;
                let top = foot + Vec3::Y * RAIL_HEIGHT;
                let knot = dress(b3d_create_sphere(8), [0.08; 3], top, CORAL);
                let knot = (b3d_create_physics_body(knot, BODY_SPHERE, 1.0, 2.0, 0.0, 0.0), top);
                bridge.tie(previous, knot);
                bridge.tie((deck[plank + 1], foot), knot);
                previous = knot;
            }
            bridge.tie(last, previous);
        }

        for (x, height, size, mass, color) in
            [(0.0, 0.3, 0.8, 600.0, SLATE), (0.0, 1.1, 0.5, 30.0, GOLD), (-1.0, 0.6, 0.55, 40.0, TEAL)]
        {
            block([size; 3], bridge.middle + Vec3::new(x, height, 0.0), color, mass);
        }
        doll::create(bridge.middle + Vec3::X * 1.5, 90.0, Vec3::X * 0.3, CORAL);
        bridge
    }

    fn tie(&mut self, (a, on_a): (Body, Vec3), (b, on_b): (Body, Vec3)) {
        let rope = b3d_create_distance_joint(a, b, on_a, on_b);
        b3d_set_joint_limits(rope, 0.0, on_a.distance(on_b));
        self.ropes.push((dress(b3d_create_cylinder(6), Vec3::ONE, on_a, [150.0, 104.0, 66.0]), rope));
    }

    pub fn draw_ropes(&self) {
        for &(cylinder, rope) in &self.ropes {
            let (a, b) = b3d_get_joint_anchors(rope);
            place(cylinder, a.midpoint(b));
            b3d_set_scale(cylinder, 0.018, a.distance(b) / 2.0, 0.018);
            b3d_set_world_orientation(
                cylinder,
                Quat::from_rotation_arc(Vec3::Y, (b - a).normalize_or(Vec3::Y)),
            );
        }
    }

    pub fn caption(&self) -> (Vec3, String) {
        let gaps = self.pins.iter().map(|&pin| b3d_get_joint_anchors(pin)).map(|(a, b)| a.distance(b));
        let widest = 1000.0 * gaps.fold(0.0, f32::max);
        (
            self.middle - Vec3::Y * 1.4,
            format!("740 kg on planks of {PLANK_MASS} kg: pins open by {widest:.1} mm"),
        )
    }
}
