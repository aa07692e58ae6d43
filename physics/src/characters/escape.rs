//! The way out for a character that was put among several obstacles, whose contact planes give no answer nearby.
//!
//! Straight paths are tried against the obstacles themselves. The shortest is followed until the character is clear.

use std::f32::consts::PI;

use glam::{Vec3, Vec3A};

use super::Up;
use super::cast;
use super::controller::Controller;
use super::obstacles::is_immovable;
use crate::base::portable::MinMax;
use crate::base::tuning::CHARACTER_SLOP;
use crate::geometry::ConvexPart;
use crate::geometry::convex::Sphere;

/// The directions that are tried first are up to about twice this apart (rad).
const COARSE_ANGLE: f32 = PI / 8.0;
/// Each refinement of the best direction halves the angle.
const REFINEMENTS: i32 = 4;

/// What a path may cross, of the parts that the character starts in. It crosses no others, and the character's centre
/// crosses none.
#[derive(Clone, Copy)]
enum Crossing {
    /// Those that reach its axis, and so have it on neither side.
    Piercing,
    /// All, for want of a better way.
    Any,
}

/// A character's shape among the static and kinematic parts that are within its reach.
struct Surroundings<'a> {
    up: Up,
    shape: ConvexPart<'a>,
    padding: f32,
    /// The distance from its axis to its surface (m).
    inner_radius: f32,
    /// Each with its distance from the shape (m), those that overlap it first.
    parts: Vec<(ConvexPart<'a>, f32)>,
    /// How many do.
    overlapping: usize,
}

impl Controller<'_, '_> {
    /// The direction and the distance of the way out. It keeps the `last_direction` while that is open. `None` if the
    /// character penetrates no static or kinematic body but a crusher, or has no way out nearby.
    pub fn find_escape(&mut self, last_direction: Option<Vec3>) -> Option<(Vec3, f32)> {
        if !self.character.crushers.is_empty() {
            return None;
        }
        let padding = self.padding();
        let overlaps = self.overlaps();
        let immovable = overlaps.iter().filter(|contact| is_immovable(self.obstacles.body(contact.body)));
        let depth = immovable.map(|contact| -contact.separation).fold(0.0, f32::fmax);
        if depth <= padding {
            return None;
        }
        let nominal = self.shape.nominal;
        let reach = 2.0 * depth + nominal.height() + 2.0 * nominal.radius();
        let shape = self.shape.at(self.position, self.rotation);
        self.obstacles.gather(&shape.aabb().loosened(reach + padding));
        let near =
            self.obstacles.all.iter().filter(|obstacle| is_immovable(self.obstacles.body(obstacle.body)));
        let mut parts: Vec<_> = near
            .filter_map(|obstacle| Some((obstacle.part, obstacle.separation(&shape, reach + padding)?.1)))
            .collect();
        parts.sort_by(|a, b| a.1.total_cmp(&b.1));
        let overlapping = parts.partition_point(|part| part.1 < padding - 2.0 * CHARACTER_SLOP);
        let [bottom, top] = shape.span(self.up.0.into());
        let inner_radius = (0.5 * (top - bottom)).fmin(nominal.radius());
        let surroundings = Surroundings { up: self.up, shape, padding, inner_radius, parts, overlapping };

        let follow = |direction| Some((direction, surroundings.exit(direction, reach, Crossing::Any)?));
        let search = |crossing| surroundings.shortest_exit(reach, crossing, self.cos_max_slope);
        last_direction
            .and_then(follow)
            .or_else(|| search(Crossing::Piercing))
            .or_else(|| search(Crossing::Any))
    }
}

impl Surroundings<'_> {
    /// As from a walkable slope, it goes straight up unless another way is under `cos_max_slope` times as long.
    fn shortest_exit(&self, reach: f32, crossing: Crossing, cos_max_slope: f32) -> Option<(Vec3, f32)> {
        let rise = self.exit(self.up.0, reach, crossing);
        let mut best = None;
        let consider = |best: &mut Option<(Vec3, f32)>, direction: Vec3| {
            let limit = best.map_or(rise.unwrap_or(reach), |best| best.1);
            *best = self.exit(direction, limit, crossing).map(|distance| (direction, distance)).or(*best);
        };
        for direction in self.creases().chain(coarse_directions()) {
            consider(&mut best, direction);
        }
        for refinement in 0..REFINEMENTS {
            let Some((around, _)) = best else { break };
            let angle = COARSE_ANGLE / (1 << refinement) as f32;
            let sideways = around.cross(self.up.0).normalize_or(self.up.side());
            for across in [sideways, -sideways, around.cross(sideways), sideways.cross(around)] {
                consider(&mut best, (around + angle * across).normalize());
            }
        }
        best.filter(|best| rise.is_none_or(|rise| best.1 < cos_max_slope * rise))
            .or(rise.map(|rise| (self.up.0, rise)))
    }

    /// The level directions along the deepest surfaces. Between two walls only these lead out.
    fn creases(&self) -> impl Iterator<Item = Vec3> {
        let deepest = self.parts[..self.overlapping].iter().take(4);
        let normals = deepest.filter_map(|(part, _)| cast::separation(part, &self.shape, self.padding));
        normals
            .filter_map(|(normal, _)| normal.cross(self.up.0).try_normalize())
            .flat_map(|along| [along, -along])
    }

    /// How far the shape must move in a direction to restore its padding, if that is under `limit` and nothing bars the way.
    fn exit(&self, direction: Vec3, limit: f32, crossing: Crossing) -> Option<f32> {
        let (overlapping, others) = self.parts.split_at(self.overlapping);
        // It leaves a convex part where it would hit it on the way back.
        let end = self.shape.translated((direction * limit).into());
        let mut distance = 0f32;
        for (part, _) in overlapping {
            if cast::separation(part, &end, self.padding - CHARACTER_SLOP).is_some() {
                return None;
            }
            let hit = cast::first_hit(part, &end, -direction * limit, self.padding, 1.0)?;
            distance = distance.fmax(limit * (1.0 - hit.fraction));
        }

        let path = direction * distance;
        let bars = |part: &ConvexPart| cast::first_hit(part, &self.shape, path, self.padding, 1.0).is_some();
        let mut in_range = others.iter().take_while(|other| other.1 < distance + self.padding);
        let is_barred = overlapping.iter().any(|(part, separation)| match crossing {
            Crossing::Piercing if -separation < self.inner_radius - CHARACTER_SLOP => bars(part),
            _ => self.center_crosses(part, path),
        });
        (distance < limit && !is_barred && !in_range.any(|(part, _)| bars(part))).then_some(distance)
    }

    /// Whether the shape's centre starts outside a part, and enters it.
    fn center_crosses(&self, part: &ConvexPart, path: Vec3) -> bool {
        let center: Vec3A = self.shape.aabb().center();
        let probe = ConvexPart::Sphere(Sphere { center, radius: 4.0 * CHARACTER_SLOP });
        cast::separation(part, &probe, 0.0).is_none()
            && cast::first_hit(part, &probe, path, 0.0, 1.0).is_some()
    }
}

/// From the centre of a cube to its faces, edges and corners.
fn coarse_directions() -> impl Iterator<Item = Vec3> {
    let cells = (0..27u8).map(|i| Vec3::from([i % 3, i / 9, i / 3 % 3].map(|at| 1.0 - f32::from(at))));
    cells.filter_map(Vec3::try_normalize)
}
