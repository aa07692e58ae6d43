//! A wheel as a cylinder that is cast down its strut.
//!
//! Against flat faces this has a closed form. The cylinder comes to rest on a face's plane, if it touches that within the face, or else
//! on an edge. The highest of these over all faces is continuous as the wheel rolls, so internal edges need no care. Faces that are
//! steep to the strut are walls, and are left to the chassis.
//!
//! Wheel space has the axle along X and the strut along Y, from where the hub rests.

use glam::{DVec3, Mat3A, Mat4, Vec3A, Vec4};
use parry3d::shape as parry;

use crate::base::aabb::Aabb;
use crate::base::portable::{Direction, MinMax, Reduce};
use crate::geometry::convex::{Cylinder, Hull};
use crate::geometry::shape::Geometry;
use crate::geometry::{ConvexPart, PlacedShape, Ray, Vec3x4};

/// A face is a wall if the cosine between its normal and the strut is below this (80°).
pub(super) const MIN_COSINE: f32 = 0.17;

/// An edge counts as lower by this fraction of the radius, so that rounding never prefers it to a face.
const EDGE_MARGIN: f32 = 1e-4;

pub(super) struct WheelCast {
    pub radius: f32,
    pub half_width: f32,
    /// What would touch the wheel above this is left out (m).
    pub top: f32,
    /// The height of the hub on the best ground so far. It starts as the lowest that is of interest (m).
    pub height: f32,
    /// Where it is likely to touch. A good first hit rules out most other triangles.
    pub guess: Vec3A,
}

/// In wheel space.
#[derive(Clone, Copy, Debug)]
pub(super) struct WheelHit {
    /// Of the hub.
    pub height: f32,
    pub point: Vec3A,
    pub normal: Vec3A,
}

impl WheelCast {
    /// The hit on a shape and the index of its part, if that is higher than all before and `accepts` it. Wheel space has the `axes` in the shape's space,
    /// and its origin at `base + offset`.
    #[inline]
    pub fn against(
        &mut self,
        geometry: &Geometry,
        axes: &Mat3A,
        (base, offset): (Vec3A, Vec3A),
        mut accepts: impl FnMut(&WheelHit) -> bool,
    ) -> Option<(WheelHit, u32)> {
        let mut best = None;
        let mut keep = |cast: &mut Self, part: u32, found: Option<WheelHit>| {
            let hit =
                found.filter(|hit| hit.height > cast.height && hit.point.y <= cast.top && accepts(hit))?;
            (cast.height, best) = (hit.height, Some((hit, part)));
            Some(hit.normal)
        };
        if geometry.is_surface() {
            let placed = |[a, b, c]: [Vec3A; 3]| [a - base - offset, b - base - offset, c - base - offset];
            let mut support = Vec3A::Y;
            let mut test =
                |cast: &mut Self, support: &mut Vec3A, index: u32, corners @ [a, b, c]: &[Vec3A; 3]| {
                    let normal = (b - a).crossed(c - a);
                    let found = cast.on_face(
                        corners,
                        |corner| corner,
                        normal * 1f32.copysign(normal.dot(axes.y_axis)),
                        axes,
                    );
                    *support = keep(cast, index, found).unwrap_or(*support);
                };
            let region = self.region(axes).translated(base + offset).loosened(EDGE_MARGIN * self.radius);
            if let Geometry::HeightField(surface) = geometry
                && let Some((index, corners)) = surface.triangle_at(base + offset + axes * self.guess)
            {
                test(self, &mut support, index, &placed(corners));
            }

            if let Geometry::HeightField(surface) = geometry {
                let (base, offset) = (Vec3x4::splat(base), Vec3x4::splat(offset));
                let is_done = surface.visit_in_fours(&region, |[a, b, c], first, exists| {
                    let corners @ [a, b, c] = [a - base - offset, b - base - offset, c - base - offset];
                    for lane in set_lanes(self.may_raise(&corners, support, axes) & exists) {
                        test(
                            self,
                            &mut support,
                            first + lane as u32,
                            &[a.lane(lane), b.lane(lane), c.lane(lane)],
                        );
                    }
                });
                if is_done {
                    return best;
                }
            }
            let (mut indices, mut batch, mut count) = ([0; 4], [[Vec3A::ZERO; 3]; 4], 0);
            let mut flush = |indices: &[u32; 4], batch: &[[Vec3A; 3]; 4], count: usize| {
                let corner = |nth: usize| transposed(batch.map(|corners| corners[nth]));
                let may_raise = self.may_raise(&[corner(0), corner(1), corner(2)], support, axes);
                for lane in set_lanes(may_raise & ((1 << count) - 1)) {
                    test(self, &mut support, indices[lane], &batch[lane]);
                }
            };
            geometry.visit_triangles(&region, |index, corners| {
                (indices[count % 4], batch[count % 4]) = (index, placed(corners));
                count += 1;
                if count % 4 == 0 {
                    flush(&indices, &batch, 4);
                }
            });
            if count % 4 != 0 {
                flush(&indices, &batch, count % 4);
            }
            return best;
        }
        let region = self.region(axes);
        PlacedShape::of(geometry, Mat3A::IDENTITY, -base).visit(&region.translated(offset), |index, part| {
            match part.translated(-offset) {
                ConvexPart::Cuboid(cuboid) => {
                    for axis in 0..3 {
                        let sign = 1f32.copysign(cuboid.axes.col(axis).dot(axes.y_axis));
                        let found = self.on_face(
                            &cuboid.face(axis, sign),
                            |corner| corner,
                            cuboid.axes.col(axis) * sign,
                            axes,
                        );
                        keep(self, index, found);
                    }
                }
                ConvexPart::Hull(Hull { origin, axes: own, shape }) => {
                    for face in &shape.faces {
                        let found = self.on_face(
                            shape.corners(face),
                            |corner| origin + own * corner,
                            own * face.normal,
                            axes,
                        );
                        keep(self, index, found);
                    }
                }
                curved => {
                    let found = self.on_curved(&curved.transformed(&axes.transpose(), Vec3A::ZERO));
                    keep(self, index, found);
                }
            }
        });
        best
    }

    /// A bit for each of four triangles that may raise it. One cannot if the wheel is clear of its plane, or if it lies behind the plane that
    /// touches the wheel with the normal `support`.
    #[inline(always)]
    fn may_raise(&self, &[a, b, c]: &[Vec3x4; 3], support: Vec3A, axes: &Mat3A) -> u32 {
        let normal = (b - a).cross(&(c - a));
        let [x, y, z] = [normal.dot(axes.x_axis), normal.dot(axes.y_axis), normal.dot(axes.z_axis)];
        let plane = normal.dot_lanes(&a);
        let room = self.height * y.abs()
            - Vec4::select(y.cmplt(Vec4::ZERO), -plane, plane)
            - self.half_width * x.abs();
        let meets_plane = (room * room.abs()).cmplt(self.radius * self.radius * (y * y + z * z));

        let extent =
            self.radius * (support.with_x(0.0).length() - EDGE_MARGIN) + self.half_width * support.x.abs();
        let (limit, support) = (support.y * self.height - extent, axes * support);
        (meets_plane & a.dot(support).fmax(b.dot(support)).fmax(c.dot(support)).cmpgt(Vec4::splat(limit)))
            .bitmask()
    }

    /// The AABB of what could still raise it, from the origin of wheel space.
    #[inline]
    fn region(&self, axes: &Mat3A) -> Aabb {
        let bottom = self.height - self.radius;
        let half = axes.abs() * Vec3A::new(self.half_width, 0.5 * (self.top - bottom), self.radius);
        Aabb::from_center(axes.y_axis * bottom.midpoint(self.top), half)
    }

    /// The hit on a convex polygon, unless that is no higher than the best. `place` takes a corner
    /// to the shape's axes, from the origin of wheel space. The `normal` is in those axes, and has any length.
    #[inline(always)]
    fn on_face(
        &self,
        corners: &[Vec3A],
        place: impl Fn(Vec3A) -> Vec3A,
        normal: Vec3A,
        axes: &Mat3A,
    ) -> Option<WheelHit> {
        let (plane, normal) = (normal.dot(place(corners[0])), axes.mul_transpose_vec3a(normal));
        let in_wheel_plane = (normal.y * normal.y + normal.z * normal.z).sqrt();
        let raised = plane + self.radius * in_wheel_plane + self.half_width * normal.x.abs();
        if raised <= self.height * normal.y
            || normal.y <= 0.0
            || normal.y * normal.y < MIN_COSINE * MIN_COSINE * normal.length_squared()
        {
            return None;
        }
        // Four edges at a time, each as its start and its vector. The spare lanes have no length.
        let edges = |first: usize| {
            let (count, before) = (corners.len(), if first == 0 { corners.len() } else { first } - 1);
            let local = |nth: usize| axes.mul_transpose_vec3a(place(corners[nth.min(count - 1)]));
            let [start, a, b, c, d] =
                [local(before), local(first), local(first + 1), local(first + 2), local(first + 3)];
            let is_real = Vec4::new(0.0, 1.0, 2.0, 3.0).cmplt(Vec4::splat((count - first) as f32));
            let from = transposed([start, a, b, c]);
            (from, transposed([a, b, c, d]) - from, is_real)
        };
        let (height, reach) = (raised / normal.y, self.radius / in_wheel_plane);
        let (x, z) = (self.half_width.copysign(-normal.x), -reach * normal.z);
        let (mut is_left, mut is_right, first_four) = (false, false, edges(0));
        let fours =
            || (0..corners.len()).step_by(4).map(|first| if first == 0 { first_four } else { edges(first) });
        for (Vec3x4([from_x, _, from_z]), Vec3x4([along_x, _, along_z]), _) in fours() {
            let sides = along_x * (z - from_z) - along_z * (x - from_x);
            is_left |= sides.cmpgt(Vec4::ZERO).any();
            is_right |= sides.cmplt(Vec4::ZERO).any();
        }
        if !(is_left & is_right) {
            return Some(WheelHit {
                height,
                point: Vec3A::new(x, height - reach * normal.y, z),
                normal: normal.normalized(),
            });
        }

        let mut best: Option<(f32, Vec3A, Vec3A)> = None;
        for (from, along, is_real) in fours() {
            let (heights, points) = self.on_edges(&from, &along);
            let heights = Vec4::select(is_real, heights, Vec4::MIN);
            let height = heights.fmax_element();
            if height > best.map_or(self.height, |best| best.0) {
                let lane = heights.cmpeq(Vec4::splat(height)).bitmask().trailing_zeros() as usize % 4;
                best = Some((height, points.lane(lane), along.lane(lane)));
            }
        }
        let (height, point, edge) = best?;
        // On the rim the normal is square to the edge, but it leans no further than the face's, or a kerb alongside would steer the wheel.
        let (radial, lean) =
            (Vec3A::new(0.0, height - point.y, -point.z) / self.radius, normal.x / in_wheel_plane);
        let across = if edge.x == 0.0 {
            0.0
        } else {
            (-radial.dot(edge) / edge.x).clamp(lean.fmin(0.0), lean.fmax(0.0))
        };
        Some(WheelHit { height, point, normal: radial.with_x(across).normalize_or(Vec3A::Y) })
    }

    /// The height of the hub on each of four segments, or the least `f32` for a miss, and the points that it touches.
    #[inline(always)]
    fn on_edges(
        &self,
        Vec3x4([x, y, z]): &Vec3x4,
        Vec3x4([along_x, along_y, along_z]): &Vec3x4,
    ) -> (Vec4, Vec3x4) {
        let tiny = Vec4::splat(1e-20);
        // The part that is within the width.
        let rate = along_x.abs().fmax(tiny).copysign(*along_x).recip();
        let (enter, leave) = ((-self.half_width - x) * rate, (self.half_width - x) * rate);
        let (start, end) = (enter.fmin(leave).fmax(Vec4::ZERO), enter.fmax(leave).fmin(Vec4::ONE));
        // The height y + √(r² − z²) is concave along it, and is greatest where the circle is tangent.
        let tangent_at = Vec4::splat(self.radius).copysign(*along_z) * along_y
            / (along_y * along_y + along_z * along_z).sqrt().fmax(tiny);
        let fraction = ((tangent_at - z) / along_z.abs().fmax(tiny).copysign(*along_z)).fmax(start).fmin(end);
        let points @ Vec3x4([_, y, z]) =
            Vec3x4([x + along_x * fraction, y + along_y * fraction, z + along_z * fraction]);
        let squared = self.radius * self.radius - z * z;
        let heights = y + squared.sqrt() - EDGE_MARGIN * self.radius;
        (Vec4::select(start.cmple(end) & squared.cmpgt(Vec4::ZERO), heights, Vec4::MIN), points)
    }

    /// By conservative advancement. The part is in wheel space.
    fn on_curved(&self, part: &ConvexPart) -> Option<WheelHit> {
        let shape = parry::Cylinder::new(self.half_width.fmax(0.01 * self.radius), self.radius);
        let axes = Mat3A::from_cols(Vec3A::Z, Vec3A::X, Vec3A::Y);
        let wheel = ConvexPart::Cylinder(Cylinder { center: Vec3A::ZERO, axes, shape });
        let top = self.top + self.radius;
        let ray = Ray { origin: DVec3::Y * f64::from(top), delta: DVec3::Y * f64::from(self.height - top) };
        let hit = ray.advance(|hub| part.translated(-hub.as_vec3a()), &wheel, 0.0, 1.0)?;
        let (height, normal) = (ray.at(hit.fraction).y as f32, hit.axis.normal);
        let point = Vec3A::Y * height - normal.with_x(0.0).normalize_or(Vec3A::Y) * self.radius;
        (hit.fraction > 0.0 && normal.y > MIN_COSINE).then_some(WheelHit { height, point, normal })
    }
}

/// Those of four whose bits are set.
#[inline(always)]
fn set_lanes(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize % 4);
        bits &= bits.wrapping_sub(1);
        lane
    })
}

#[inline(always)]
fn transposed(vectors: [Vec3A; 4]) -> Vec3x4 {
    let [a, b, c, d] = vectors.map(|vector| vector.extend(0.0));
    let rows = Mat4::from_cols(a, b, c, d).transpose();
    Vec3x4([rows.x_axis, rows.y_axis, rows.z_axis])
}
