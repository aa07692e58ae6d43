//! The integrals over a body that its buoyancy and its drag follow from.
//!
//! The body is a sum of signed tetrahedra, one for each triangle of its surface, so it may be concave. Each is clipped by the fluids. For
//! a point r from the centre of mass and a direction n, the Jacobian is J = [n, r × n]:
//!
//! | | Integral | Over |
//! |---|---|---|
//! | buoyancy | ρ g J, with n upwards | the submerged volume |
//! | its stiffness | ρ g JᵀJ, with n upwards | the waterplane |
//! | pressure drag | ρ JᵀJ, with n the normal | the wetted surface |
//! | skin friction | ρ JᵀJ, summed over three axes | the wetted surface |

use glam::{Mat3A, Vec3A, Vec4};
use nalgebra::Matrix6;
use smallvec::SmallVec;

use super::Immersion;
use super::regions::{Region, clip};
use crate::base::math::Pose;
use crate::base::portable::{Direction, MinMax, Reduce, Rotation, Square};
use crate::bodies::Body;
use crate::geometry::PlacedShape;
use crate::geometry::shape::Geometry;

/// All is about the centre of mass, in world axes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Hydrostatics {
    /// Submerged (m³).
    pub volume: f32,
    /// The mass of fluid that it displaces (kg), and the first moment of that (kg·m).
    pub mass: f32,
    pub moment: Vec3A,
    /// Weighted by the density.
    waterplane: Moments,
    /// These two are weighted by the density and the drag.
    wetted: Moments,
    pressure: Blocks,
    /// Likewise: the integral of the fluid's velocity.
    flow: Vec3A,
}

/// The integrals of 1, r and r rᵀ over a surface.
#[derive(Clone, Copy, Debug)]
struct Moments {
    area: f32,
    first: Vec3A,
    second: Mat3A,
}

/// A symmetric 6 × 6 matrix.
#[derive(Clone, Copy, Debug)]
struct Blocks {
    linear: Mat3A,
    /// The upper right one.
    mixed: Mat3A,
    angular: Mat3A,
}

impl Immersion {
    /// Whether the body could cross the edge of a fluid in this step.
    pub fn is_at_surface(&self) -> bool {
        !self.regions[0].planes.is_empty()
    }

    /// Of the densest fluid (kg/m³).
    pub fn density(&self) -> f32 {
        self.regions[0].density
    }

    /// That of the same fluid.
    pub fn drag_coefficient(&self) -> f32 {
        self.regions[0].drag
    }

    /// For its body, with the centre of mass at `pose`. The surface that is within `margin` above a fluid counts as wetted (m).
    pub fn hydrostatics(&self, body: &Body, pose: &Pose, up: Vec3A, margin: f32) -> Hydrostatics {
        let (shape, shift) = (body.solid_shape(), (pose.position - self.origin).as_vec3a());
        let origin = pose.rotation.rotate(Vec3A::from(body.shape_offset));
        let (center, half) = shape.rotated_aabb(pose.rotation);
        // Round parts are widened a little when they are tessellated.
        let (center, half) = (center + origin, 1.1 * half + margin);

        let mut regions = SmallVec::<[&Region; 2]>::new();
        let [mut exact, mut raised] = [(); 2].map(|()| SmallVec::<[SmallVec<[Vec4; 2]>; 2]>::new());
        for region in &self.regions {
            let planes =
                region.planes.iter().map(|plane| plane.with_w(plane.w - Vec3A::from_vec4(*plane).dot(shift)));
            let depth = |plane: &Vec4| plane.w - Vec3A::from_vec4(*plane).dot(center);
            let extent = |plane: &Vec4| Vec3A::from_vec4(*plane).abs().dot(half);
            let planes: SmallVec<[Vec4; 2]> = planes.filter(|plane| depth(plane) < extent(plane)).collect();
            if planes.iter().all(|plane| depth(plane) > -extent(plane)) {
                raised.push(
                    planes
                        .iter()
                        .map(|plane| plane + Vec4::W * margin * Vec3A::from_vec4(*plane).dot(up).fmax(0.0))
                        .collect(),
                );
                exact.push(planes);
                regions.push(region);
            }
        }
        let mut sums = Hydrostatics::default();
        if regions.is_empty() || matches!(shape.geometry(), Geometry::HeightField(_)) {
            return sums;
        }

        let placed = PlacedShape::new(shape, Mat3A::from_quat(pose.rotation), origin);
        let lid = if let Geometry::Mesh(mesh) = shape.geometry() {
            Some(origin + pose.rotation.rotate(Vec3A::from(mesh.rim_center())))
        } else {
            None
        };
        let mut whole = 0.0;
        for part in placed.parts() {
            let apex = lid.unwrap_or_else(|| part.interior_point());
            part.tessellate(up, |triangle @ [a, b, c]| {
                whole += signed_volume([apex, a, b, c]);
                clip([apex, a, b, c], &exact, &mut |piece, nth| sums.add_volume(piece, regions[nth]));
                clip(triangle, &raised, &mut |piece, nth| sums.add_surface(piece, regions[nth], up));
            });
        }
        // This corrects the volume of a curved part, and the sign for a mesh that is wound inwards.
        let scale = match shape.volume() {
            volume if volume > 0.0 && (0.5..2.0).contains(&(whole.abs() / volume)) => volume / whole,
            _ if whole.abs() > 1e-5 * (half.fmax_element().squared() * half.fmax_element()) => whole.signum(),
            _ => 0.0,
        };
        sums.volume *= scale;
        sums.mass *= scale;
        sums.moment *= scale;
        sums.waterplane = sums.waterplane.scaled(scale);
        sums
    }
}

impl Hydrostatics {
    /// The mean velocity of the fluid around it (m/s).
    pub fn current(&self) -> Vec3A {
        if self.wetted.area > 0.0 { self.flow / self.wetted.area } else { Vec3A::ZERO }
    }

    /// Whether a fluid acts on it at all.
    pub fn is_wet(&self) -> bool {
        self.mass > 0.0 || self.wetted.area > 0.0 || self.waterplane.area > 0.0
    }

    /// Its stiffness for each unit of gravity (kg/m). It is positive semi-definite, even for a body that sticks out under a fluid.
    pub fn stiffness(&self, up: Vec3A) -> Matrix6<f64> {
        let Moments { area, first, second } = self.waterplane;
        let mut blocks = Blocks::default();
        if area > 1e-5 * self.pressure.linear.to_cols_array().iter().step_by(4).sum::<f32>() && area > 0.0 {
            // The waterplane acts as its area at its centroid, and as a spring against tilting.
            let (centroid, (u, v)) = (first / area, up.any_orthonormal_pair());
            let spread = second - outer(first, centroid);
            let (along_u, along_v) = (u.dot(spread * u).fmax(0.0), v.dot(spread * v).fmax(0.0));
            let limit = (along_u * along_v).sqrt();
            let shared = u.dot(spread * v).clamp(-limit, limit);
            let (u, v) = (u.crossed(up), v.crossed(up));
            blocks.add(area, up, centroid.crossed(up));
            blocks.angular += outer(u, u * along_u + v * shared) + outer(v, v * along_v + u * shared);
        }
        blocks.to_matrix()
    }

    /// In kg/m.
    pub fn pressure_drag(&self) -> Matrix6<f64> {
        self.pressure.to_matrix()
    }

    /// In kg/m.
    pub fn skin_friction(&self) -> Matrix6<f64> {
        let Moments { area, first, second } = self.wetted;
        let trace = second.x_axis.x + second.y_axis.y + second.z_axis.z;
        let [x, y, z] = Vec3A::AXES.map(|axis| axis.crossed(first));
        let blocks = Blocks {
            linear: Mat3A::IDENTITY * area,
            mixed: Mat3A::from_cols(x, y, z),
            angular: Mat3A::IDENTITY * trace - second,
        };
        blocks.to_matrix()
    }

    #[inline]
    fn add_volume(&mut self, corners @ [a, b, c, d]: [Vec3A; 4], region: &Region) {
        let volume = signed_volume(corners);
        self.volume += volume;
        self.mass += volume * region.density;
        self.moment += (a + b + c + d) * (0.25 * volume * region.density);
    }

    #[inline]
    fn add_surface(&mut self, [a, b, c]: [Vec3A; 3], region: &Region, up: Vec3A) {
        let (normal, twice_area) = (b - a).crossed(c - a).normalize_and_length();
        let (weight, centroid) = (0.5 * twice_area * region.density, (a + b + c) * (1.0 / 3.0));
        // The covariance of a triangle is a twelfth of the sum of its corners' outer products about the centroid.
        let offsets = [a, b, c].map(|corner| corner - centroid);
        let spread = |[a, b, c]: [Vec3A; 3]| (outer(a, a) + outer(b, b) + outer(c, c)) * (1.0 / 12.0);
        let second = spread(offsets) + outer(centroid, centroid);
        // By the divergence theorem, the waterplane is the wetted surface as seen from below.
        self.waterplane.add(-weight * normal.dot(up), centroid, &second);
        let weight = weight * region.drag;
        self.wetted.add(weight, centroid, &second);
        self.pressure.add(weight, normal, centroid.crossed(normal));
        self.pressure.angular += spread(offsets.map(|offset| offset.crossed(normal))) * weight;
        self.flow += Vec3A::from(region.velocity) * weight;
    }
}

impl Default for Moments {
    fn default() -> Self {
        Self { area: 0.0, first: Vec3A::ZERO, second: Mat3A::ZERO }
    }
}

impl Moments {
    /// Adds a piece, given the means of r and r rᵀ over it.
    #[inline]
    fn add(&mut self, weight: f32, first: Vec3A, second: &Mat3A) {
        self.area += weight;
        self.first += first * weight;
        self.second += *second * weight;
    }

    fn scaled(self, factor: f32) -> Self {
        Self { area: self.area * factor, first: self.first * factor, second: self.second * factor }
    }
}

impl Default for Blocks {
    fn default() -> Self {
        Self { linear: Mat3A::ZERO, mixed: Mat3A::ZERO, angular: Mat3A::ZERO }
    }
}

impl Blocks {
    /// Adds `weight` JᵀJ.
    #[inline]
    fn add(&mut self, weight: f32, linear: Vec3A, angular: Vec3A) {
        self.linear += outer(linear * weight, linear);
        self.mixed += outer(linear * weight, angular);
        self.angular += outer(angular * weight, angular);
    }

    fn to_matrix(self) -> Matrix6<f64> {
        let blocks = [[self.linear, self.mixed], [self.mixed.transpose(), self.angular]]
            .map(|row| row.map(|it| it.to_cols_array_2d()));
        Matrix6::from_fn(|row, column| blocks[row / 3][column / 3][column % 3][row % 3].into())
    }
}

#[inline]
fn signed_volume([apex, a, b, c]: [Vec3A; 4]) -> f32 {
    (a - apex).dot((b - a).crossed(c - a)) * (1.0 / 6.0)
}

/// a bᵀ.
#[inline]
fn outer(a: Vec3A, b: Vec3A) -> Mat3A {
    Mat3A::from_cols(a * b.x, a * b.y, a * b.z)
}
