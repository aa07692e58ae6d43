//! Any convex shape of parry's, known by its support map: cones, rounded shapes, and a user's own.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::{Mat3, Mat3A, Quat, Vec3, Vec3A};
use parry3d::shape::{self as parry, SharedShape};

use super::mass::MassProperties;
use super::{Geometry, Shape};
use crate::base::error::{Error, Result};
use crate::base::limits::{MAX_SIZE, MIN_SIZE};
use crate::base::portable::{MinMax, Reduce, Rotation};
use crate::base::validate::{components_within, within};
use crate::geometry::convex::{ConvexPart, Sphere, SupportMapped};
use crate::geometry::{SimplexCache, Tolerance, axis};

/// The surface is sampled in this many directions of latitude, and twice as many of longitude. A sphere's volume
/// then comes out 0.4% short.
const LATITUDES: usize = 32;
/// The first finds the principal axes of a shape that lies askew, and the second refines them.
const MASS_PASSES: usize = 3;

/// A core, inflated by a convex radius.
pub(crate) struct SupportShape {
    /// It has a support map.
    pub parry: SharedShape,
    pub convex_radius: f32,
    pub features: CoreFeatures,
    pub(super) mass: MassProperties,
    /// About the origin (m).
    pub(super) bounding_radius: f32,
    /// About the centre of mass, roughly (m).
    pub size: f32,
    pub(super) inner_radius: f32,
}

/// Where the faces and edges of the core come from. A support map gives only one point at a time.
pub(crate) enum CoreFeatures {
    /// They are those of a convex shape, or of a mesh of one triangle.
    Of(Shape),
    Cone(parry::Cone),
    /// They are found by sampling the support map.
    Sampled,
}

impl SupportShape {
    pub(super) fn geometry(parry: SharedShape, features: CoreFeatures) -> Result<Geometry> {
        let convex_radius = parry.as_polygonal_feature_map().map_or(0.0, |(_, radius)| radius);
        let mut shape = Self {
            convex_radius: within("the border radius", convex_radius, 0.0..=0.5 * MAX_SIZE)?,
            parry,
            features,
            mass: MassProperties::of_ball(1.0),
            bounding_radius: 0.0,
            size: 0.0,
            inner_radius: 0.0,
        };
        let (center, half_extents) = shape.rotated_aabb(&Mat3A::IDENTITY);
        components_within("the centre of the shape", center.into(), MAX_SIZE)?;
        for half_extent in half_extents.to_array() {
            within("a size of the shape", 2.0 * half_extent, 0.0..=MAX_SIZE)?;
        }
        shape.mass = match shape.parry.as_cone() {
            Some(cone) => MassProperties::of_cone(cone),
            // parry's own mass properties leave out the border of a rounded shape.
            None => shape.sampled_mass(center.into()).ok_or(NO_VOLUME)?,
        };
        let sphere = shape.parry.compute_local_bounding_sphere();
        shape.bounding_radius =
            (sphere.center.length() + sphere.radius).fmin((center.abs() + half_extents).length());
        shape.size = half_extents.fmax_element();
        shape.inner_radius = shape.depth_of_center().fmax(0.25 * MIN_SIZE);
        if 2.0 * half_extents.fmin_element() < 0.999 * MIN_SIZE {
            return Err(NO_VOLUME);
        }
        Ok(Geometry::SupportMapped(Arc::new(shape)))
    }

    /// The point of its core that lies furthest along the unit vector `direction`.
    #[inline(never)]
    pub fn core_support(&self, direction: Vec3A) -> Vec3A {
        let core: &dyn parry::SupportMap = match self.parry.as_polygonal_feature_map() {
            Some((core, _)) => core,
            None => self.parry.as_support_map().expect("it has a support map"),
        };
        core.local_support_point(direction.into()).into()
    }

    pub fn center_of_mass(&self) -> Vec3A {
        self.mass.inertia.center.into()
    }

    /// The point of its surface that lies furthest along the unit vector `direction`.
    pub(super) fn support(&self, direction: Vec3) -> Vec3 {
        Vec3::from(self.core_support(direction.into())) + direction * self.convex_radius
    }

    /// The centre and the half-extents of its AABB when it is rotated.
    pub fn rotated_aabb(&self, axes: &Mat3A) -> (Vec3A, Vec3A) {
        let side = |sign: f32| {
            Vec3A::from_array(
                [0, 1, 2].map(|axis| self.core_support(axes.row(axis) * sign).dot(axes.row(axis))),
            )
        };
        let (min, max) = (side(-1.0), side(1.0));
        (0.5 * (min + max), 0.5 * (max - min) + self.convex_radius)
    }

    /// Its mass properties, from its support map alone. Evenly spread directions would find only the rim of a flat shape
    /// or the ends of a long one. So they are spread evenly for the shape as stretched to equal widths along its
    /// principal axes, which each pass takes from the last.
    fn sampled_mass(&self, center: Vec3) -> Option<MassProperties> {
        let pass = |axes: Quat| {
            let width = |axis: Vec3| (self.support(axis) - self.support(-axis)).dot(axis);
            let [x, y, z] =
                Vec3::AXES.map(|axis| axes.rotate(axis) / width(axes.rotate(axis)).fmax(0.5 * MIN_SIZE));
            self.polyhedron_mass(center, Mat3::from_cols(x, y, z))
        };
        (1..MASS_PASSES).try_fold(pass(Quat::IDENTITY)?, |last, _| pass(last.inertia.axes))
    }

    /// The mass properties of the polyhedron through its support points, for a grid of directions that is
    /// transformed by `stretch`.
    fn polyhedron_mass(&self, center: Vec3, stretch: Mat3) -> Option<MassProperties> {
        const LONGITUDES: usize = 2 * LATITUDES;
        // Offset by half a cell, so that no direction is normal to a face of a box, where the support point is a tie.
        let angle = |index: usize, count: usize, range: f32| {
            libm::sincosf((index as f32 + 0.5) * range / count as f32)
        };
        let around: [_; LONGITUDES] = std::array::from_fn(|index| angle(index, LONGITUDES, TAU));
        let ring = |latitude: usize| {
            let (radius, y) = angle(latitude, LATITUDES, PI);
            around.map(|(z, x)| self.support((stretch * Vec3::new(radius * x, y, radius * z)).normalize()))
        };
        let rings: Vec<_> = (0..LATITUDES).map(ring).collect();
        let (top, bottom) = (&rings[0], &rings[LATITUDES - 1]);
        let caps = (2..LONGITUDES)
            .flat_map(|i| [[top[0], top[i], top[i - 1]], [bottom[0], bottom[i - 1], bottom[i]]]);
        let bands = rings.array_windows().flat_map(|[upper, lower]| {
            let sides = (0..LONGITUDES).map(|i| (i, (i + 1) % LONGITUDES));
            sides.flat_map(|(i, j)| [[upper[i], upper[j], lower[j]], [upper[i], lower[j], lower[i]]])
        });
        MassProperties::of_solid(caps.chain(bands), center)
    }

    /// The distance from its centre of mass to the nearest point of its surface (m).
    fn depth_of_center(&self) -> f32 {
        let own = ConvexPart::SupportMapped(SupportMapped {
            origin: Vec3A::ZERO,
            axes: Mat3A::IDENTITY,
            shape: self,
        });
        let probe = ConvexPart::Sphere(Sphere { center: self.center_of_mass(), radius: self.size });
        -axis::search(&own, &probe, Tolerance::EXACT, &mut SimplexCache::default()).separation - self.size
    }
}

const NO_VOLUME: Error = Error::UnsupportedShape { reason: "it is thinner than 0.1 mm, or has no volume" };
