//! Scenes like those of games, with 50 to 2,000 bodies. A seed draws the counts, the sizes, the masses and the places.

mod heaps;
mod level;
mod machines;

use std::ops::Range;

use glam::{Quat, Vec3};

use super::random::Random;
use super::{Body, BodyKind, SceneDef, ShapeDef};

/// A scene's name, and the function that fills it.
pub type Game = (&'static str, fn(&mut SceneDef, &mut Random));

pub const GAMES: &[Game] = &[
    ("dolls", heaps::dolls),
    ("furniture", heaps::furniture),
    ("clutter", heaps::clutter),
    ("carts", machines::carts),
    ("wrecker", machines::wrecker),
    ("dominoes", machines::dominoes),
    ("marbles", heaps::marbles),
    ("blast", heaps::blast),
    ("level", level::level),
];

/// Each runs for ten seconds, with sleep on and a little damping.
pub fn draw(&(_, fill): &Game, seed: u32) -> SceneDef {
    let mut scene = SceneDef { sleep: true, damping: 0.05, ..SceneDef::new(600) };
    fill(&mut scene, &mut Random::with_key([seed]));
    scene
}

impl Random {
    fn between(&mut self, Range { start, end }: Range<f32>) -> f32 {
        start + (end - start) * self.uniform() as f32
    }

    fn count(&mut self, Range { start, end }: Range<i32>) -> i32 {
        start + (f64::from(end - start) * self.uniform()) as i32
    }

    fn rotation(&mut self) -> Quat {
        Quat::from_scaled_axis(self.direction(3.0) * self.between(0.0..1.0))
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.count(0..items.len() as i32) as usize]
    }
}

impl SceneDef {
    /// Adds a dynamic body of a shape that has a mass.
    fn thing(&mut self, (shape_def, mass): (usize, f32), position: Vec3, rotation: Quat) -> &mut Body {
        let body = self.body(BodyKind::Dynamic, shape_def, position);
        (body.mass, body.rotation) = (mass, rotation);
        body
    }

    /// Adds a box, by its half-sizes, with a shape of its own.
    fn cuboid(&mut self, kind: BodyKind, half: Vec3, position: Vec3) -> &mut Body {
        let shape_def = self.shape_def(ShapeDef::Cuboid(half));
        self.body(kind, shape_def, position)
    }

    /// Adds four static walls round the origin, which are `half` from it.
    fn pen(&mut self, half: f32, height: f32) {
        for side in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
            let size = (half + 1.0 - (half + 0.5) * side.abs()).with_y(0.5 * height);
            self.cuboid(BodyKind::Static, size, ((half + 0.5) * side).with_y(0.5 * height));
        }
    }
}

/// The `index`th cell of a block that is `side` by `side` about the origin, and grows upwards from 0.
fn in_block(index: i32, side: i32) -> Vec3 {
    let middle = 0.5 * (side - 1) as f32;
    super::catalogue::cell(index % side, index / (side * side), index / side % side)
        - Vec3::new(middle, 0.0, middle)
}
