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
                    let normal = (b - a).cross(c - a);
                    let found = cast.on_face(
                        corners,
                        |corner| corner,
                        normal * 1f32.copysign(normal.dot(axes.y_axis)),
                        axes,
                    );
                    *support = keep(cast, index, found).unwrap_or(*support);
                };
            if let Geometry::HeightField(surface) = geometry
                && let Some((index, corners)) = surface.triangle_at(base + offset + axes * self.guess)
            {
                test(self, &mut support, index, &placed(corners));
            }
            let region = self.region(axes).translated(base + offset).loosened(EDGE_MARGIN * self.radius);
            let (mut indices, mut batch, mut count) = ([0; 4], [[Vec3A::ZERO; 3]; 4], 0);
            let mut flush = |indices: &[u32; 4], batch: &[[Vec3A; 3]; 4], count: usize| {
                let mut lanes = self.may_raise(batch, support, axes) & ((1 << count) - 1);
                while lanes != 0 {
                    let lane = lanes.trailing_zeros() as usize % 4;
                    lanes &= lanes - 1;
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
    #[inline]
    fn may_raise(&self, triangles: &[[Vec3A; 3]; 4], support: Vec3A, axes: &Mat3A) -> u32 {
        let corner = |nth: usize| {
            let lane = |lane: usize| triangles[lane][nth].extend(0.0);
            let rows = Mat4::from_cols(lane(0), lane(1), lane(2), lane(3)).transpose();
            Vec3x4::from_fn(|axis| rows.col(axis))
        };
        let [a, b, c] = [corner(0), corner(1), corner(2)];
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
        (meets_plane & a.dot(support).max(b.dot(support)).max(c.dot(support)).cmpgt(Vec4::splat(limit)))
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
        let local = |corner: &Vec3A| axes.mul_transpose_vec3a(place(*corner));
        let edges = || {
            let mut last = local(&corners[corners.len() - 1]);
            corners.iter().map(local).map(move |next| (std::mem::replace(&mut last, next), next))
        };
        let (height, reach) = (raised / normal.y, self.radius / in_wheel_plane);
        let (x, z) = (self.half_width.copysign(-normal.x), -reach * normal.z);
        let sides = edges().map(|(from, to)| (to.x - from.x) * (z - from.z) - (to.z - from.z) * (x - from.x));
        let (least, most) =
            sides.fold((f32::MAX, f32::MIN), |(least, most), side| (least.min(side), most.max(side)));
        if least >= 0.0 || most <= 0.0 {
            return Some(WheelHit {
                height,
                point: Vec3A::new(x, height - reach * normal.y, z),
                normal: normal.normalize(),
            });
        }
        let mut best: Option<(f32, Vec3A, Vec3A)> = None;
        for (from, to) in edges() {
            if let Some((height, point)) = self
                .on_edge(from, to - from)
                .filter(|found| found.0 > best.map_or(self.height, |best| best.0))
            {
                best = Some((height, point, to - from));
            }
        }
        let (height, point, edge) = best?;
        // On the rim the normal is square to the edge, but it leans no further than the face's, or a kerb alongside would steer the wheel.
        let (radial, lean) =
            (Vec3A::new(0.0, height - point.y, -point.z) / self.radius, normal.x / in_wheel_plane);
        let across = if edge.x == 0.0 {
            0.0
        } else {
            (-radial.dot(edge) / edge.x).clamp(lean.min(0.0), lean.max(0.0))
        };
        Some(WheelHit { height, point, normal: radial.with_x(across).normalize_or(Vec3A::Y) })
    }

    /// The height of the hub on a segment, and the point that it touches.
    #[inline(always)]
    fn on_edge(&self, from: Vec3A, along: Vec3A) -> Option<(f32, Vec3A)> {
        // The part that is within the width.
        let rate = along.x.abs().max(1e-20).copysign(along.x).recip();
        let (enter, leave) = ((-self.half_width - from.x) * rate, (self.half_width - from.x) * rate);
        let (start, end) = (enter.min(leave).max(0.0), enter.max(leave).min(1.0));
        if start > end {
            return None;
        }
        // The height y + √(r² − z²) is concave along it, and is greatest where the circle is tangent.
        let tangent_at = self.radius * along.y * along.z.signum()
            / (along.y * along.y + along.z * along.z).sqrt().max(1e-20);
        let fraction = (tangent_at - from.z) / along.z.abs().max(1e-20).copysign(along.z);
        let point = from + along * fraction.max(start).min(end);
        let squared = self.radius * self.radius - point.z * point.z;
        (squared > 0.0).then(|| (point.y + squared.sqrt() - EDGE_MARGIN * self.radius, point))
    }

    /// By conservative advancement. The part is in wheel space.
    fn on_curved(&self, part: &ConvexPart) -> Option<WheelHit> {
        let shape = parry::Cylinder::new(self.half_width.max(0.01 * self.radius), self.radius);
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
