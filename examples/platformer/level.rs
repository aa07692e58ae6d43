//! What stands still: islands, stairs, the ramp, the pipe, coins and checkpoints.

use std::f32::consts::TAU;

use b3d_api::*;
use common::props::*;

/// Layers. The camera avoids only the scenery.
pub const SCENERY: u32 = 1;
pub const ACTORS: u32 = 2;
pub const HAZARDS: u32 = 4;

pub const SEA: f32 = -4.0;
const GRASS: Color = [124.0, 196.0, 96.0];
const PIPE_RADIUS: f32 = 0.58;

/// Where each island's top is, its width and depth, and what it tells the player. Each is a checkpoint, and
/// the last is the goal.
pub const ISLANDS: [([f32; 3], [f32; 2], &str); 9] = [
    ([0.0, 0.0, 0.0], [8.0, 8.0], "Gather the coins, and reach the flag on the tower"),
    ([0.0, 2.0, 11.0], [6.0, 6.0], "Hold Space to jump further. Mind the sweeper!"),
    ([11.0, 2.8, 27.5], [6.0, 6.0], "Wait for the ferry"),
    ([31.0, 2.8, 27.5], [10.0, 8.0], "Too high to jump? Push the big crate"),
    ([31.0, 5.0, 20.5], [6.0, 6.0], "Lean into the wind"),
    ([31.0, 5.0, 4.5], [6.0, 6.0], "Only a ball fits the pipe: press 3"),
    ([31.0, 5.0, -10.0], [6.0, 6.0], "1, 2 and 4 stand you up again"),
    ([17.5, 2.0, -10.0], [5.0, 6.0], "Try the spring, then take the lift"),
    ([8.5, 9.0, -10.0], [6.0, 6.0], "You made it! R starts again"),
];

/// Rows of coins: the first, the last, and how many.
const COINS: [([f32; 3], [f32; 3], u8); 12] = [
    ([0.0, 1.2, 4.5], [0.0, 2.8, 8.5], 3),
    ([0.0, 3.2, 17.0], [2.5, 3.6, 21.0], 2),
    ([4.3, 3.8, 25.7], [5.0, 3.8, 27.5], 2),
    ([17.5, 3.6, 27.5], [22.5, 3.6, 27.5], 3),
    ([31.0, 5.8, 22.5], [31.0, 5.8, 19.5], 2),
    ([31.0, 5.8, 16.0], [31.0, 5.8, 9.0], 4),
    ([31.0, 5.55, 0.0], [31.0, 5.55, -6.0], 4),
    ([26.5, 5.2, -10.0], [21.5, 3.3, -10.0], 3),
    ([17.5, 5.0, -8.0], [17.5, 8.0, -8.0], 3),
    ([13.25, 5.0, -10.0], [13.25, 8.0, -10.0], 3),
    ([27.5, 3.6, 30.0], [29.0, 3.6, 30.0], 2),
    ([-2.5, 0.8, 1.0], [-2.5, 0.8, 2.5], 2),
];

pub struct Level {
    pub coins: Vec<Entity>,
    /// A sensor over each of the [`ISLANDS`].
    pub checkpoints: [Entity; 9],
}

impl Level {
    pub fn new() -> Self {
        let checkpoints = ISLANDS.map(|(top, size, _)| {
            island(top.into(), size);
            sensor([size[0] - 1.0, 1.0, size[1] - 1.0], Vec3::from(top) + 0.6 * Vec3::Y)
        });
        for top in [[0.0, 2.4, 17.0], [2.5, 2.8, 21.0]] {
            island(top.into(), [2.4; 2]);
        }
        for stair in (1..=8).map(|stair| stair as f32) {
            block([3.0, 0.6, 0.5], [0.0, 0.25 * stair - 0.3, 3.75 + 0.5 * stair], STONE, 0.0);
        }
        walkway(Vec3::new(31.0, 5.0, 17.5), Vec3::new(31.0, 5.0, 7.5), 1.8);
        walkway(Vec3::new(28.0, 5.0, -10.0), Vec3::new(20.0, 2.0, -10.0), 3.0);
        pipe(Vec3::new(31.0, 5.0 + PIPE_RADIUS, 1.5), 8.5);
        for [x, y, z] in
            [[3.0, 0.0, 2.8], [-2.3, 2.0, 8.8], [12.8, 2.8, 29.6], [35.0, 2.8, 30.5], [33.0, 5.0, -12.0]]
        {
            tree(Vec3::new(x, y, z));
        }
        let summit = Vec3::from(ISLANDS[8].0) - Vec3::X;
        block([0.12, 4.0, 0.12], summit + 2.0 * Vec3::Y, STONE, 0.0);
        dress(b3d_create_cube(), [0.04, 0.9, 1.5], summit + Vec3::new(0.0, 3.5, 0.8), CORAL);

        let row = |(first, last, count): ([f32; 3], [f32; 3], u8)| {
            (0..count)
                .map(move |at| Vec3::from(first).lerp(last.into(), f32::from(at) / f32::from(count - 1)))
        };
        Self { coins: COINS.into_iter().flat_map(row).map(coin).collect(), checkpoints }
    }
}

pub fn set_layer(entity: Entity, layer: u32) -> Entity {
    b3d_set_physics_body_layers(b3d_get_entity_body(entity), layer, u32::MAX);
    entity
}

pub fn sensor(size: [f32; 3], position: impl Into<Vec3>) -> Entity {
    let (pivot, [width, height, depth]) = (b3d_create_pivot(), size);
    place(pivot, position);
    b3d_set_physics_body_sensor(b3d_create_physics_body(pivot, BODY_BOX, 0.0, width, height, depth), true);
    pivot
}

fn coin(position: Vec3) -> Entity {
    let (coin, disc) =
        (sensor([0.7; 3], position), dress(b3d_create_cylinder(20), [0.6, 0.1, 0.6], position, GOLD));
    b3d_set_rotation(disc, 90.0, 20.0 * (position.x + position.z), 0.0);
    b3d_set_entity_fx(disc, FX_FULL_BRIGHT);
    b3d_set_parent(disc, coin);
    coin
}

fn island(top: Vec3, [width, depth]: [f32; 2]) {
    let rock = top.y - 0.3 - SEA;
    block([width, 0.3, depth], top - 0.15 * Vec3::Y, GRASS, 0.0);
    block([width - 0.1, rock, depth - 0.1], top.with_y(SEA + rock / 2.0), STONE, 0.0);
}

fn tree(foot: Vec3) {
    block([0.3, 1.8, 0.3], foot + 0.9 * Vec3::Y, WOOD, 0.0);
    for (height, size) in [(2.4, 1.9), (3.2, 1.4)] {
        dress(b3d_create_cone(10), [size; 3], foot + height * Vec3::Y, [58.0, 146.0, 92.0]);
    }
}

/// A plank whose top runs between two points.
fn walkway(from: Vec3, to: Vec3, width: f32) {
    let along = (to - from).normalize();
    let turn = Quat::from_rotation_y(along.x.atan2(along.z)) * Quat::from_rotation_x(-along.y.asin());
    let plank = block([width, 0.3, from.distance(to)], from.midpoint(to) - turn * Vec3::Y * 0.15, WOOD, 0.0);
    b3d_set_world_orientation(plank, turn);
}

/// A glass tube that runs along -Z from a hole in a wall.
fn pipe(mouth: Vec3, length: f32) {
    const SIDES: i32 = 16;
    let tube = b3d_create_mesh();
    for side in 0..SIDES {
        let (x, y) = (TAU * side as f32 / SIDES as f32).sin_cos();
        for z in [0.0, -length] {
            b3d_add_vertex(tube, PIPE_RADIUS * x, PIPE_RADIUS * y, z, 0.0, 0.0);
        }
    }
    for side in 0..SIDES {
        let [near, far, next_near, next_far] = [0, 1, 2, 3].map(|corner| (2 * side + corner) % (2 * SIDES));
        b3d_add_triangle(tube, near, next_near, far);
        b3d_add_triangle(tube, far, next_near, next_far);
    }
    b3d_update_normals(tube);
    dress(tube, [2.0; 3], mouth, TEAL);
    b3d_set_entity_alpha(tube, 0.4);
    b3d_set_entity_fx(tube, FX_TWO_SIDED);
    b3d_create_physics_body(tube, BODY_MESH, 0.0, 0.0, 0.0, 0.0);
    set_layer(tube, ACTORS);

    let (wing, lintel) = (3.0 - PIPE_RADIUS, 3.0 - 2.0 * PIPE_RADIUS);
    for side in [-1.0, 1.0] {
        block(
            [wing, 3.0, 0.4],
            mouth + Vec3::new(side * (3.0 - wing / 2.0), 1.5 - PIPE_RADIUS, 0.2),
            STONE,
            0.0,
        );
    }
    block(
        [2.0 * PIPE_RADIUS, lintel, 0.4],
        mouth + Vec3::new(0.0, PIPE_RADIUS + lintel / 2.0, 0.2),
        TEAL,
        0.0,
    );
}
