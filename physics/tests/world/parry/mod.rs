//! parry's shapes: converting them both ways, and simulating those that collide through their support maps.

mod conversion;
mod motion;
mod queries;

use std::f32::consts::PI;

use b3d_physics::glam::IVec3;
use b3d_physics::parry3d::bounding_volume::{Aabb, BoundingSphere};
use b3d_physics::parry3d::mass_properties::MassProperties;
use b3d_physics::parry3d::math::Pose;
use b3d_physics::parry3d::query::{PointProjection, PointQuery, Ray, RayCast, RayIntersection};
use b3d_physics::parry3d::shape::{self as parry, FeatureId, ShapeType, SharedShape, SupportMap, TypedShape};
use b3d_physics::parry3d::utils::Array2;
use fastrand::Rng;

use crate::kit::*;

/// A user's own shape: a box swept by an ellipsoid. Either may be a point.
#[derive(Clone)]
struct Custom {
    half_extents: Vec3,
    radii: Vec3,
    has_support_map: bool,
}

fn custom(half_extents: Vec3, radii: Vec3) -> SharedShape {
    SharedShape::new(Custom { half_extents, radii, has_support_map: true })
}

/// As a shape of a program's own.
pub fn ellipsoid(radii: Vec3) -> Shape {
    Shape::from_parry(&*custom(Vec3::ZERO, radii)).unwrap()
}

impl SupportMap for Custom {
    fn local_support_point(&self, direction: Vec3) -> Vec3 {
        self.half_extents.copysign(direction) + self.radii * (self.radii * direction).normalize_or_zero()
    }
}

impl parry::Shape for Custom {
    fn compute_local_aabb(&self) -> Aabb {
        Aabb::from_half_extents(Vec3::ZERO, self.half_extents + self.radii)
    }
    fn compute_local_bounding_sphere(&self) -> BoundingSphere {
        self.compute_local_aabb().bounding_sphere()
    }
    fn clone_dyn(&self) -> Box<dyn parry::Shape> {
        Box::new(self.clone())
    }
    fn as_typed_shape(&self) -> TypedShape<'_> {
        TypedShape::Custom(self)
    }
    fn shape_type(&self) -> ShapeType {
        ShapeType::Custom
    }
    fn as_support_map(&self) -> Option<&dyn SupportMap> {
        if self.has_support_map { Some(self) } else { None }
    }
    fn scale_dyn(&self, _: Vec3, _: u32) -> Option<Box<dyn parry::Shape>> {
        unreachable!("only the support map is used")
    }
    fn mass_properties(&self, _: f32) -> MassProperties {
        unreachable!("only the support map is used")
    }
    fn ccd_thickness(&self) -> f32 {
        unreachable!("only the support map is used")
    }
    fn ccd_angular_thickness(&self) -> f32 {
        unreachable!("only the support map is used")
    }
}

impl RayCast for Custom {
    fn cast_local_ray_and_get_normal(&self, _: &Ray, _: f32, _: bool) -> Option<RayIntersection> {
        unreachable!("only the support map is used")
    }
}

impl PointQuery for Custom {
    fn project_local_point(&self, _: Vec3, _: bool) -> PointProjection {
        unreachable!("only the support map is used")
    }
    fn project_local_point_and_get_feature(&self, _: Vec3) -> (PointProjection, FeatureId) {
        unreachable!("only the support map is used")
    }
}

/// Every kind that converts, about `2 * s` across, each with the height of its origin when it rests upright.
fn every_kind(s: f32) -> Vec<(&'static str, SharedShape, f32)> {
    let corners = (0..12).map(|i| {
        Quat::from_rotation_y(PI / 3.0 * i as f32) * Vec3::new(1.0, if i < 6 { -0.5 } else { 0.5 }, 0.0) * s
    });
    let prism: Vec<Vec3> = corners.collect();
    let (vertices, triangles) = parry::Cuboid::new(Vec3::new(1.0, 0.6, 0.8) * s).to_trimesh();
    let [a, b, c] = [Vec3::X, Vec3::Z, Vec3::new(-0.7, 0.0, -0.7)].map(|corner| corner * s);
    let wheel =
        |x: f32| (Pose::translation(x * s, 0.0, 0.0), SharedShape::round_cylinder(0.4 * s, 0.5 * s, 0.1 * s));
    let cells = [[-1, -1, -1], [0, -1, -1], [-1, -1, 0], [0, -1, 0], [0, 0, 0]].map(IVec3::from);
    let ridge = Array2::new(3, 3, vec![0.0, 0.0, 0.0, 0.0, 0.5, 0.0, 0.0, 0.0, 0.0]);
    vec![
        ("ball", SharedShape::ball(s), s),
        ("cuboid", SharedShape::cuboid(s, 0.5 * s, 0.7 * s), 0.5 * s),
        ("capsule along X", SharedShape::capsule_x(s, 0.4 * s), 0.4 * s),
        (
            "capsule off centre",
            SharedShape::capsule(Vec3::new(1.0, 0.2, 0.0) * s, Vec3::new(0.0, 0.2, 1.0) * s, 0.5 * s),
            0.3 * s,
        ),
        ("cylinder", SharedShape::cylinder(0.6 * s, s), 0.6 * s),
        ("cone", SharedShape::cone(s, 0.8 * s), s),
        ("convex polyhedron", SharedShape::convex_hull(&prism).unwrap(), 0.5 * s),
        ("round cuboid", SharedShape::round_cuboid(s, 0.5 * s, 0.7 * s, 0.2 * s), 0.7 * s),
        ("round cuboid with a flat core", SharedShape::round_cuboid(s, 0.0, 0.7 * s, 0.3 * s), 0.3 * s),
        ("round cylinder", SharedShape::round_cylinder(0.5 * s, s, 0.1 * s), 0.6 * s),
        ("round cone", SharedShape::round_cone(0.7 * s, s, 0.15 * s), 0.85 * s),
        ("round triangle", SharedShape::round_triangle(a, b, c, 0.25 * s), 0.25 * s),
        ("round polyhedron", SharedShape::round_convex_hull(&prism, 0.1 * s).unwrap(), 0.6 * s),
        ("compound", SharedShape::compound(vec![wheel(-0.6), wheel(0.6)]), 0.5 * s),
        ("voxels", SharedShape::voxels(Vec3::new(1.0, 0.5, 1.0) * s, &cells), 0.5 * s),
        ("triangle mesh", SharedShape::trimesh(vertices, triangles).unwrap(), 0.6 * s),
        ("height field", SharedShape::heightfield(ridge, Vec3::new(2.0, 1.0, 2.0) * s), 0.0),
        ("triangle", SharedShape::triangle(a, b, c), 0.0),
        ("custom box", custom(Vec3::new(1.0, 0.5, 0.7) * s, Vec3::ZERO), 0.5 * s),
        ("custom ellipsoid", custom(Vec3::ZERO, Vec3::new(1.0, 0.5, 0.8) * s), 0.5 * s),
        ("custom pillow", custom(Vec3::new(0.8, 0.2, 0.6) * s, Vec3::new(0.2, 0.3, 0.2) * s), 0.5 * s),
    ]
}

fn convert(shape: &SharedShape) -> Shape {
    Shape::from_parry(&**shape).unwrap()
}

/// How far a shape of parry's reaches along a unit vector, by parry's account.
fn extent(shape: &dyn parry::Shape, pose: &Pose, direction: Vec3) -> f32 {
    let of_points =
        |points: &[Vec3]| points.iter().map(|&point| (pose * point).dot(direction)).fold(f32::MIN, f32::max);
    match shape.as_typed_shape() {
        TypedShape::TriMesh(mesh) => of_points(mesh.vertices()),
        TypedShape::HeightField(field) => of_points(&field.to_trimesh().0),
        TypedShape::Voxels(voxels) => {
            let filled = voxels.voxels().filter(|voxel| !voxel.state.is_empty());
            of_points(&Vec::from_iter(
                filled.flat_map(|voxel| voxels.voxel_aabb(voxel.grid_coords).vertices()),
            ))
        }
        TypedShape::Compound(compound) => {
            let parts =
                compound.shapes().iter().map(|(local, part)| extent(&**part, &(pose * local), direction));
            parts.fold(f32::MIN, f32::max)
        }
        _ => shape.as_support_map().unwrap().support_point(pose, direction).dot(direction),
    }
}

fn pose_of(body: BodyRef) -> Pose {
    Pose::from_parts(body.position().as_vec3(), body.rotation())
}

fn direction(rng: &mut Rng) -> Vec3 {
    (Vec3::new(rng.f32(), rng.f32(), rng.f32()) - 0.5).normalize()
}

/// A box, a mesh and a compound, each with its top at y = 0.
fn floors(s: f32) -> [(&'static str, BodyDef); 3] {
    let (vertices, triangles) = grid(24, |_, _| 0.0);
    let mesh =
        Shape::mesh(&Vec::from_iter(vertices.iter().map(|vertex| vertex * 1.3 * s)), &triangles).unwrap();
    let tile =
        |x: f32, z: f32| (cuboid(Vec3::new(16.0, 2.0, 16.0) * s), Vec3::new(x, -1.0, z) * s, Quat::IDENTITY);
    let tiles =
        Shape::compound([tile(-8.0, -8.0), tile(-8.0, 8.0), tile(8.0, -8.0), tile(8.0, 8.0)]).unwrap();
    let slab = cuboid(Vec3::new(32.0, 2.0, 32.0) * s).with_offset(Vec3::NEG_Y * s).unwrap();
    [("box", fixed(slab)), ("mesh", fixed(mesh)), ("compound", fixed(tiles))]
}
