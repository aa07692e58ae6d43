//! Explosions: an impulse in proportion to the area that a body shows to the centre.
//!
//! That area is sampled by a grid of parallel rays, along the normal at the body's closest point. So a rocket that bursts on a
//! crate pushes it squarely. Each sample is weakened by its own distance, and may be hidden by a wall.

use glam::{DVec3, Mat3, Quat, Vec3};

use super::{BodyMut, BodyRef, CharacterMut, World};
use crate::base::error::Result;
use crate::base::limits::{MAX_LOAD, MAX_SIZE, MIN_SIZE};
use crate::base::math::add_loads;
use crate::base::portable::{MinMax, Rotation, Square};
use crate::base::validate::{within, world_point};
use crate::bodies::{Body, BodyId};
use crate::geometry::shape::Shape;
use crate::geometry::{PlacedShape, Ray, closest_point};

/// The rays along each side of the grid. They give the area of a disc to 2%.
const SAMPLES: u8 = 10;
/// The centre is kept this far outside a wall, as a fraction of the radius.
const WALL_CLEARANCE: f32 = 1e-4;

/// A sample is seen if the point this far under it is, as a fraction of its body's inner radius.
const SIGHT_DEPTH: f32 = 0.1;

/// A blast for [`World::explode`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explosion {
    /// In the world (m).
    pub center: DVec3,
    /// The distance at which it has fallen to nothing, in a straight line (m).
    pub radius: f32,
    /// The impulse on each square metre that faces it, at the centre (N·s/m²). A negative one pulls.
    pub impulse: f32,
    /// The layers that it pushes; all by default.
    pub mask: u32,
    /// The layers in which static and kinematic bodies shelter what is behind them; all by default.
    pub wall_mask: u32,
}

impl Explosion {
    /// One that pushes all layers, and that all walls block.
    pub fn new(center: impl Into<DVec3>, radius: f32, impulse: f32) -> Self {
        Self { center: center.into(), radius, impulse, mask: u32::MAX, wall_mask: u32::MAX }
    }
}

impl World {
    /// Pushes the solid dynamic bodies and the characters within reach away from a point. Returns each that it has pushed,
    /// with its impulse (N·s), in the order of their ids.
    ///
    /// A centre that is on a solid wall, or in one, is taken to be just outside. A mesh has no outside, so move the centre of a
    /// hit on one a little along the hit's normal.
    ///
    /// ```
    /// use b3d_physics::{BodyDef, Explosion, Shape, World};
    ///
    /// let mut world = World::new();
    /// let block = world.add_body(BodyDef::dynamic(Shape::cuboid([1.0; 3])?, 20.0).position([5.5, 0.0, 0.0]))?;
    /// world.explode(Explosion::new([0.0; 3], 10.0, 400.0))?;
    /// assert!((world.body(block)?.velocity().x - 10.0).abs() < 0.1);
    /// # Ok::<(), b3d_physics::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the centre is beyond [`MAX_COORDINATE`](crate::MAX_COORDINATE), the radius is not from [`MIN_SIZE`] to half of
    /// [`MAX_SIZE`], or the impulse is beyond [`MAX_LOAD`].
    pub fn explode(&mut self, mut explosion: Explosion) -> Result<Vec<(BodyId, Vec3)>> {
        let radius = within("the radius", explosion.radius, MIN_SIZE..=0.5 * MAX_SIZE)?;
        within("the impulse", explosion.impulse, -MAX_LOAD..=MAX_LOAD)?;
        let center = world_point("the centre", explosion.center)?;
        let solids = self.queries().without_sensors();
        let walls = solids.in_layers(explosion.wall_mask);
        let is_pushed = |body: BodyRef| body.is_dynamic() || body.is_character();

        let mut clearance = WALL_CLEARANCE * radius;
        let rounding = |length: f64| 4.0 * f32::EPSILON * length as f32;
        // The program may have rounded the centre to `f32`, and so to the wrong side of a wall.
        if let Some(wall) =
            walls.nearest_body(center, clearance + rounding(center.length()), |body| !is_pushed(body))?
        {
            clearance += rounding(wall.point.distance(self.body(wall.body)?.position()));
            explosion.center = wall.point + (wall.normal * clearance.fmax(wall.distance)).as_dvec3();
        }
        let is_hidden = |point: DVec3| {
            let path = (point - explosion.center).as_vec3();
            let path = path.clamp_length_max((path.length() - clearance).fmax(0.0));
            walls.ray_cast(explosion.center, path, |body| !is_pushed(body)).is_ok_and(|hit| hit.is_some())
        };
        let near = solids.in_layers(explosion.mask).overlap(
            &Shape::sphere(radius)?,
            center,
            Quat::IDENTITY,
            is_pushed,
        )?;
        let bodies = &self.state.stores.bodies;
        let blows = near.into_iter().map(|id| (id, explosion.impulses_on(&bodies.all[id.index], is_hidden)));
        let blows: Vec<_> = blows.filter(|(_, [linear, _])| *linear != DVec3::ZERO).collect();

        let pushed = blows.into_iter().map(|(id, [linear, angular])| {
            let impulse = add_loads(linear.as_vec3(), Vec3::ZERO);
            match self.state.stores.bodies.all[id.index].character {
                Some(index) => CharacterMut { world: self, index }.apply_impulse(impulse),
                None => BodyMut { world: self, index: id.index }.apply_impulses(linear, angular),
            }
            .map(|()| (id, impulse))
        });
        pushed.collect()
    }
}

impl Explosion {
    /// The impulse on a body, and its moment about the centre of mass.
    fn impulses_on(&self, body: &Body, is_hidden: impl Fn(DVec3) -> bool) -> [DVec3; 2] {
        let shape = body.shape_where(|filter| filter.layers & self.mask != 0 && !filter.is_sensor_part);
        let frame = body.shape_pose();
        // All that follows is in the shape's space.
        let center = frame.rotation.conjugate().as_dquat() * (self.center - frame.position);
        let Some(closest) = closest_point(shape, center, f32::INFINITY) else { return [DVec3::ZERO; 2] };
        let along = -Vec3::from(closest.axis.normal);
        let half_axes = Mat3::from_diagonal(shape.rotated_aabb(Quat::IDENTITY).1.into());
        let placed = PlacedShape::relative_to(shape, center);

        // The grid lies along the longest side of the silhouette of the AABB, and is cut to the reach of the blast.
        let sides = [0, 1, 2].map(|axis| half_axes.col(axis).reject_from_normalized(along));
        let longest = sides.into_iter().max_by(|a, b| a.length().total_cmp(&b.length()));
        let across = longest.and_then(Vec3::try_normalize).unwrap_or_else(|| along.any_orthonormal_vector());
        let [columns, rows, depth] = [across, along.cross(across), along].map(|axis| {
            let spans = placed.parts().map(|part| part.span(axis.into()));
            let span =
                spans.fold([f32::MAX, f32::MIN], |all, part| [all[0].fmin(part[0]), all[1].fmax(part[1])]);
            let [low, high] = span.map(|end| f64::from(end.clamp(-self.radius, self.radius)));
            (axis.as_dvec3() * low, axis.as_dvec3() * (high - low))
        });

        let margin = along.as_dvec3() * f64::from(shape.bounding_radius());
        let start = center + depth.0 - 2.0 * margin;
        let offsets = |(low, length): (DVec3, DVec3)| {
            (0..SAMPLES).map(move |nth| low + length * ((f64::from(nth) + 0.5) / f64::from(SAMPLES)))
        };
        let origins = offsets(columns).flat_map(|column| offsets(rows).map(move |row| start + column + row));
        let hits = origins
            .filter_map(|origin| Ray { origin, delta: depth.1 + 3.0 * margin }.cast(shape.geometry(), 1.0));
        let mut points: Vec<_> = hits.map(|hit| hit.point).collect();
        if points.is_empty() {
            points.push(closest.point);
        }

        let area = columns.1.length() * rows.1.length() / f64::from(SAMPLES).squared();
        let push = frame.rotation.rotate(along).as_dvec3() * (f64::from(self.impulse) * area);
        // A face that rests on a wall has sunk into it a little.
        let inwards = (frame.rotation.rotate(along) * SIGHT_DEPTH * body.inner_radius).as_dvec3();
        points.into_iter().fold([DVec3::ZERO; 2], |[linear, angular], point| {
            let strength = 1.0 - point.distance(center) / f64::from(self.radius);
            let point = frame.position + frame.rotation.as_dquat() * point;
            let impulse =
                if strength > 0.0 && !is_hidden(point + inwards) { push * strength } else { DVec3::ZERO };
            [linear + impulse, angular + (point - body.pose.position).cross(impulse)]
        })
    }
}
