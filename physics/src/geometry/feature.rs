//! The support feature of a convex part: the vertex, edge, face or disc that faces in a direction.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Mat3A, Vec2, Vec3A, Vec3Swizzles};

use super::PlacedShape;
use super::convex::{Capsule, ConvexPart, Cuboid, Cylinder, Hull, SupportMapped, Triangle};
use super::shape::CoreFeatures;
use crate::base::portable::{Direction, MinMax};

/// A cylinder's cap lies flat while the sine of its tilt is below this (1.7°), and its rim dips less than this (m).
const FLAT_CAP: f32 = 0.03;

/// A support map is sampled this far from the direction, and twice as far, to find the face around it (rad). The second
/// finds a face that is tilted, which a small body can land on within a step.
const SAMPLE_ANGLES: [f32; 2] = [0.05, 0.25];

/// A point, a segment or a flat face. It is reused, so that a face of any size needs no allocation.
#[derive(Debug, Default)]
pub(super) struct Feature {
    /// Those of a face run anticlockwise about its normal. For a disc they are points of its rim.
    pub corners: Vec<Vec3A>,
    /// The outward normal of a face; zero for a point or a line.
    pub normal: Vec3A,
    /// The centre and radius of a round face.
    pub disc: Option<(Vec3A, f32)>,
}

impl Feature {
    /// Becomes the feature of `shape` that faces along the unit vector `direction` and contains its support point.
    #[inline]
    pub fn find(&mut self, shape: &ConvexPart, direction: Vec3A) {
        self.corners.clear();
        self.normal = Vec3A::ZERO;
        self.disc = None;
        match shape {
            ConvexPart::Sphere(_) => self.corners.push(shape.support(direction)),
            ConvexPart::Capsule(Capsule { ends, radius }) => {
                self.corners.extend(ends.map(|end| end + direction * radius))
            }
            ConvexPart::Cylinder(cylinder) => self.of_cylinder(cylinder, direction),
            ConvexPart::SupportMapped(part) => self.of_support_mapped(part, direction),
            ConvexPart::Cuboid(cuboid) => self.of_cuboid(cuboid, direction),
            ConvexPart::Hull(Hull { origin, axes, shape }) => {
                let face = shape.facing(axes.transpose() * direction);
                self.normal = axes * face.normal;
                self.corners.extend(shape.corners(face).iter().map(|corner| origin + axes * corner));
            }
            &ConvexPart::Triangle(Triangle { corners: [a, b, c], normal, .. }) => {
                let front = normal.dot(direction) >= 0.0;
                self.normal = if front { normal } else { -normal };
                self.corners.extend(if front { [a, b, c] } else { [a, c, b] });
            }
        }
    }

    /// The most by which the corners can fall short of its support point (m).
    #[inline]
    pub fn sag(&self) -> f32 {
        // Between two of its eight corners, a circle bulges by 8% of its radius.
        self.disc.map_or(0.0, |(_, radius)| 0.08 * FLAT_CAP * radius.fmin(1.0))
    }

    /// The closest point of its true disc, if it has one.
    pub fn closest_on_disc(&self, point: Vec3A) -> Option<Vec3A> {
        let (center, radius) = self.disc?;
        Some(center + (point - center).reject_from_normalized(self.normal).clamp_length_max(radius))
    }

    /// The sides of a face, or the line itself.
    #[inline]
    pub fn sides(&self) -> impl Iterator<Item = [Vec3A; 2]> {
        let count = self.corners.len();
        let before = move |i: usize| self.corners[if i == 0 { count - 1 } else { i - 1 }];
        (usize::from(count == 2)..count).map(move |i| [before(i), self.corners[i]])
    }

    #[inline]
    fn of_cuboid(&mut self, cuboid: &Cuboid, direction: Vec3A) {
        let local = cuboid.local(direction);
        let axis = local.abs().max_position();
        let (next, last) = ((axis + 1) % 3, (axis + 2) % 3);
        let sign = 1f32.copysign(local[axis]);
        self.normal = cuboid.axes.col(axis) * sign;
        let middle = cuboid.center + self.normal * cuboid.half[axis];
        let u = cuboid.axes.col(next) * (sign * cuboid.half[next]);
        let v = cuboid.axes.col(last) * cuboid.half[last];
        self.corners.extend([middle + u + v, middle - u + v, middle - u - v, middle + u - v]);
    }

    fn of_cylinder(&mut self, &Cylinder { center, axes, shape }: &Cylinder, direction: Vec3A) {
        let (local, spoke) = rim_spoke(&axes, shape.radius, direction);
        let half = axes.y_axis * shape.half_height;
        if local.xz().length() > FRAC_1_SQRT_2 {
            self.corners.extend([center + spoke - half, center + spoke + half]);
        } else {
            let normal = axes.y_axis * 1f32.copysign(local.y);
            self.of_disc(center + normal * shape.half_height, shape.radius, normal, spoke);
        }
    }

    /// `spoke` is from the centre to the first corner.
    fn of_disc(&mut self, center: Vec3A, radius: f32, normal: Vec3A, spoke: Vec3A) {
        let (u, v) = (spoke, normal.crossed(spoke));
        let (between, beyond) = ((u + v) * FRAC_1_SQRT_2, (v - u) * FRAC_1_SQRT_2);
        self.corners.extend([u, between, v, beyond, -u, -between, -v, -beyond].map(|spoke| center + spoke));
        self.normal = normal;
        self.disc = Some((center, radius));
    }

    /// The feature of the core, moved out by the convex radius.
    #[inline(never)]
    fn of_support_mapped(
        &mut self,
        part @ &SupportMapped { origin, axes, shape }: &SupportMapped,
        direction: Vec3A,
    ) {
        match &shape.features {
            CoreFeatures::Of(core) => self.find(&PlacedShape::new(core, axes, origin).part(0), direction),
            CoreFeatures::Cone(cone) => {
                let (local, spoke) = rim_spoke(&axes, cone.radius, direction);
                let half = axes.y_axis * cone.half_height;
                if local.y < -FRAC_1_SQRT_2 {
                    self.of_disc(origin - half, cone.radius, -axes.y_axis, spoke);
                } else {
                    self.corners.extend([origin - half + spoke, origin + half]);
                }
            }
            CoreFeatures::Sampled => {
                for angle in SAMPLE_ANGLES {
                    self.sample(part, direction, angle);
                    if self.corners.len() > 2 {
                        break;
                    }
                }
            }
        }
        let offset = direction * shape.convex_radius;
        self.corners.iter_mut().for_each(|corner| *corner += offset);
        self.disc = self.disc.map(|(center, radius)| (center + offset, radius));
    }

    /// Samples the support map around `direction`. A vertex is the support point for a range of directions, so it
    /// stays put when the tilt is doubled. A point of a smooth surface moves on, and is left out, since it would be
    /// a bump to roll over.
    fn sample(
        &mut self,
        &SupportMapped { origin, axes, shape }: &SupportMapped,
        direction: Vec3A,
        angle: f32,
    ) {
        self.corners.clear();
        let local = axes.transpose() * direction;
        let (u, v) = local.any_orthonormal_pair();
        let deepest = shape.core_support(local);
        let same = 1e-3 * shape.size;
        // Not multiples of 45°, which would be ties between the vertices of a box.
        let (p, q) = (u * 0.92 + v * 0.39, v * 0.92 - u * 0.39);
        let (between, beyond) = ((p + q) * FRAC_1_SQRT_2, (q - p) * FRAC_1_SQRT_2);
        self.corners.push(deepest);
        for side in [p, between, q, beyond, -p, -between, -q, -beyond] {
            let [near, far] =
                [angle, 2.0 * angle].map(|tilt| shape.core_support((local + side * tilt).normalized()));
            let is_vertex = near.distance(far) <= same.fmax(0.25 * near.distance(deepest));
            // A rounded vertex recedes with the square of the tilt. This extrapolates that away (Richardson).
            let vertex = near + (near - far) / 3.0;
            if is_vertex && self.corners.iter().all(|corner| corner.distance(vertex) > same) {
                self.corners.push(vertex);
            }
        }
        let centroid = self.corners.iter().sum::<Vec3A>() / self.corners.len() as f32;
        let angle = |corner: &Vec3A| libm::atan2f(v.dot(corner - centroid), u.dot(corner - centroid));
        self.corners.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
        let area: Vec3A = self.sides().map(|[from, to]| (from - deepest).crossed(to - deepest)).sum();
        if self.corners.len() >= 3 && area.dot(local) > same * shape.size {
            self.normal = axes * area.normalized();
        } else {
            // An edge or a point: the two that are furthest apart.
            let furthest = |from: Vec3A| {
                self.corners
                    .iter()
                    .copied()
                    .fold(from, |best, it| if it.distance(from) > best.distance(from) { it } else { best })
            };
            let first = furthest(deepest);
            let second = Some(furthest(first))
                .filter(|it| it.distance(first) > deepest.distance(first))
                .unwrap_or(deepest);
            self.corners.clear();
            self.corners.extend([first, second]);
            self.corners.dedup();
        }
        self.corners.iter_mut().for_each(|corner| *corner = origin + axes * *corner);
    }
}

/// For a circle about the second of `axes`: `direction` in those axes, and the spoke to the first point of its rim.
#[inline]
fn rim_spoke(axes: &Mat3A, radius: f32, direction: Vec3A) -> (Vec3A, Vec3A) {
    let local = axes.transpose() * direction;
    // A tilted rim starts at its deepest point. A flat one keeps a fixed start, since its deepest point races round
    // and following that would feed a wobble.
    let tilt = local.xz().length();
    let Vec2 { x, y: z } = if tilt * radius.fmax(1.0) > FLAT_CAP { local.xz() / tilt } else { Vec2::X };
    (local, axes * Vec3A::new(x, 0.0, z) * radius)
}

impl ConvexPart<'_> {
    /// The normal of the flat face that faces most nearly along `direction`, if it is known to have one.
    pub fn flat_normal(&self, direction: Vec3A) -> Option<Vec3A> {
        let either_way = match self {
            Self::Sphere(_) | Self::Capsule(_) => return None,
            Self::Cylinder(cylinder) => cylinder.axes.y_axis,
            Self::Cuboid(cuboid) => cuboid.axes.col(cuboid.local(direction).abs().max_position()),
            Self::Hull(Hull { axes, shape, .. }) => axes * shape.facing(axes.transpose() * direction).normal,
            Self::Triangle(triangle) => triangle.normal,
            Self::SupportMapped(SupportMapped { origin, axes, shape }) => match &shape.features {
                CoreFeatures::Of(core) => {
                    return PlacedShape::new(core, *axes, *origin).part(0).flat_normal(direction);
                }
                CoreFeatures::Cone(_) => return Some(-axes.y_axis),
                CoreFeatures::Sampled => return None,
            },
        };
        Some(either_way * 1f32.copysign(either_way.dot(direction)))
    }
}
