//! Mass properties: volume, centre of mass and inertia.

use std::f32::consts::PI;

use glam::{DMat3, DQuat, DVec3, Quat, Vec3};
use nalgebra::Matrix3;
use parry3d::shape as parry;

use super::geometry::capsule_rotation;
use super::{CompoundPart, Geometry, Shape};
use crate::base::portable::Rotation;

/// The smallest radius of gyration, as a fraction of the largest, so that no moment of inertia is zero.
const MIN_RADIUS_FRACTION: f64 = 1e-3;

/// The inertia of one kilogram spread evenly through a shape, about its centre of mass.
#[derive(Clone, Copy, Debug)]
pub(crate) struct UnitInertia {
    /// The principal axes, in the body's space.
    pub axes: Quat,
    /// The radius of gyration about each: its moment is the mass times the square of this (m).
    pub radii: Vec3,
    /// The centre of mass, from the geometry's origin.
    pub center: Vec3,
}

impl UnitInertia {
    pub fn of(shape: &Shape) -> Self {
        MassProperties::of(shape.geometry()).inertia
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct MassProperties {
    pub volume: f32,
    pub inertia: UnitInertia,
}

impl MassProperties {
    pub fn of(geometry: &Geometry) -> Self {
        match geometry {
            Geometry::Sphere(ball) => Self::of_ball(ball.radius),
            Geometry::Cuboid(cuboid) => {
                let Vec3 { x, y, z } = cuboid.half_extents * cuboid.half_extents;
                Self::centred(
                    8.0 * cuboid.half_extents.element_product(),
                    Vec3::new(y + z, z + x, x + y) / 3.0,
                )
            }
            &Geometry::Cylinder(parry::Cylinder { radius: r, half_height: h }) => {
                let across = 0.25 * r * r + h * h / 3.0;
                Self::centred(2.0 * PI * r * r * h, Vec3::new(across, 0.5 * r * r, across))
            }
            Geometry::Capsule(capsule) => {
                let (r, h) = (capsule.radius, capsule.half_height());
                // The two ends together are as heavy as a cylinder of this half-length.
                let ends = 2.0 / 3.0 * r;
                let mix = |of_cylinder: f32, of_ends: f32| (h * of_cylinder + ends * of_ends) / (h + ends);
                let across = mix(0.25 * r * r + h * h / 3.0, 0.4 * r * r + h * h + 0.75 * h * r);
                let along = mix(0.5 * r * r, 0.4 * r * r);
                let upright = Self::centred(2.0 * PI * r * r * (h + ends), Vec3::new(across, along, across));
                Self {
                    inertia: UnitInertia {
                        axes: capsule_rotation(capsule),
                        center: capsule.center(),
                        ..upright.inertia
                    },
                    ..upright
                }
            }
            Geometry::SupportMapped(shape) => shape.mass,
            Geometry::Hull(hull) => hull.mass,
            Geometry::Compound(compound) => compound.mass,
            Geometry::Mesh(mesh) => mesh.mass(),
            Geometry::HeightField(surface) => surface.mass,
        }
    }

    pub fn of_ball(radius: f32) -> Self {
        Self::centred(4.0 / 3.0 * PI * radius * radius * radius, Vec3::splat(0.4 * radius * radius))
    }

    pub fn of_cone(&parry::Cone { radius: r, half_height: h }: &parry::Cone) -> Self {
        let across = 0.15 * (r * r + h * h);
        let centred = Self::centred(2.0 / 3.0 * PI * r * r * h, Vec3::new(across, 0.3 * r * r, across));
        Self { inertia: UnitInertia { center: Vec3::NEG_Y * 0.5 * h, ..centred.inertia }, ..centred }
    }

    /// `None` if there are no parts.
    pub fn of_parts(parts: &[CompoundPart]) -> Option<Self> {
        let mut integrals = VolumeIntegrals::about(parts.first()?.position);
        for part in parts {
            let Self { volume, inertia } = Self::of(&part.geometry);
            let squared = inertia.radii.as_dvec3() * inertia.radii.as_dvec3();
            let axes = DMat3::from_quat(part.rotation.compose(inertia.axes).as_dquat().normalize());
            let covariance =
                axes * DMat3::from_diagonal(0.5 * squared.element_sum() - squared) * axes.transpose();
            let center =
                part.position.as_dvec3() - integrals.origin + (part.axes * inertia.center).as_dvec3();
            integrals.add(volume.into(), center, covariance + outer(center));
        }
        Some(integrals.finish())
    }

    /// Of the solid inside a closed surface, whichever way it is wound. `None` if that is not a valid solid.
    pub fn of_solid(triangles: impl Iterator<Item = [Vec3; 3]>, reference: Vec3) -> Option<Self> {
        let (mut integrals, mut unsigned) = (VolumeIntegrals::about(reference), 0.0);
        for corners in triangles {
            let [a, b, c] = corners.map(|corner| corner.as_dvec3() - integrals.origin);
            let volume = a.dot(b.cross(c)) / 6.0;
            integrals.add(
                volume,
                (a + b + c) / 4.0,
                (outer(a) + outer(b) + outer(c) + outer(a + b + c)) / 20.0,
            );
            unsigned += volume.abs();
        }
        // Pieces with opposite windings cancel, and can leave a negative variance.
        let possible = |variances: DVec3| variances.min_element() > -1e-6 * variances.max_element();
        let is_valid = integrals.weight.abs() > 1e-6 * unsigned && possible(integrals.principal().1);
        is_valid.then(|| integrals.finish())
    }

    /// Of a sheet of even thickness.
    pub fn of_shell(triangles: impl Iterator<Item = [Vec3; 3]>, reference: Vec3) -> Self {
        let mut integrals = VolumeIntegrals::about(reference);
        for corners in triangles {
            let [a, b, c] = corners.map(|corner| corner.as_dvec3() - integrals.origin);
            let area = 0.5 * (b - a).cross(c - a).length();
            integrals.add(
                area,
                (a + b + c) / 3.0,
                (outer(a) + outer(b) + outer(c) + outer(a + b + c)) / 12.0,
            );
        }
        Self { volume: 0.0, ..integrals.finish() }
    }

    fn centred(volume: f32, squared_radii: Vec3) -> Self {
        let radii = squared_radii.map(f32::sqrt);
        Self { volume, inertia: UnitInertia { axes: Quat::IDENTITY, radii, center: Vec3::ZERO } }
    }
}

/// The integrals of 1, x and x xᵀ over a shape, with x taken from a point near it.
struct VolumeIntegrals {
    origin: DVec3,
    weight: f64,
    first: DVec3,
    second: DMat3,
}

impl VolumeIntegrals {
    fn about(origin: Vec3) -> Self {
        Self { origin: origin.as_dvec3(), weight: 0.0, first: DVec3::ZERO, second: DMat3::ZERO }
    }

    /// Adds a piece, given the means of x and x xᵀ over it.
    fn add(&mut self, weight: f64, first: DVec3, second: DMat3) {
        self.weight += weight;
        self.first += first * weight;
        self.second += second * weight;
    }

    /// The principal axes, and the variance of the mass along each.
    fn principal(&self) -> (DMat3, DVec3) {
        let covariance = self.second / self.weight - outer(self.first / self.weight);
        // What rounding leaves off the diagonal would give a symmetric shape arbitrary axes.
        let noise = 1e-9 * (covariance.x_axis.x + covariance.y_axis.y + covariance.z_axis.z).abs();
        let cleaned = covariance.to_cols_array().map(|entry| if entry.abs() < noise { 0.0 } else { entry });
        let eigen = Matrix3::from_column_slice(&cleaned).symmetric_eigen();
        let axes = DMat3::from_cols_slice(eigen.eigenvectors.as_slice());
        let right_handed = DMat3 { z_axis: axes.x_axis.cross(axes.y_axis), ..axes };
        (right_handed, DVec3::from_slice(eigen.eigenvalues.as_slice()))
    }

    fn finish(&self) -> MassProperties {
        let (axes, variances) = self.principal();
        let radii = (variances.element_sum() - variances).max(DVec3::ZERO).map(f64::sqrt);
        let inertia = UnitInertia {
            axes: DQuat::from_mat3(&axes).normalize().as_quat(),
            radii: radii.max(DVec3::splat(MIN_RADIUS_FRACTION * radii.max_element())).as_vec3(),
            center: (self.origin + self.first / self.weight).as_vec3(),
        };
        MassProperties { volume: self.weight.abs() as f32, inertia }
    }
}

fn outer(v: DVec3) -> DMat3 {
    DMat3::from_cols(v * v.x, v * v.y, v * v.z)
}
