//! An entity as something to hit: its sphere, its box or its triangles, in the world.

use glam::{Affine3, DAffine3, DMat3, DVec3, Mat3A, Vec3, Vec3A};
use parry3d::bounding_volume::Aabb;

use super::sweep::{SweepHit, SweptSphere};
use super::swept_aabb::{RELATIVE_MARGIN, SweptAabb};
use crate::assets::MeshData;
use crate::scene::{ColliderSettings, CollisionMethod, NodeId, Scene};

/// Bounds are clamped to this, in metres, so that a tree's sums of volumes stay finite.
const MAX_BOUND: f64 = 1e9;

/// A copy of what a sweep needs from an entity, except its triangles, so that a test has one memory fetch.
pub(super) struct CollisionTarget {
    pub node: NodeId,
    pub matrix: Affine3,
    collider: ColliderSettings,
}

impl CollisionTarget {
    /// The entity as it is now, if it has a collider.
    pub fn of(scene: &mut Scene, node: NodeId) -> Option<Self> {
        Some(Self {
            node,
            collider: *scene.graph.get(node)?.collider()?,
            matrix: scene.world_transform(node).matrix,
        })
    }

    fn exact_matrix(&self) -> DAffine3 {
        DAffine3::from_mat3_translation(self.matrix.matrix3.as_dmat3(), self.center())
    }

    fn center(&self) -> DVec3 {
        self.matrix.translation.as_dvec3()
    }

    /// `None` stands for the entity's own mode.
    pub fn bounds(&self, scene: &Scene, method: Option<CollisionMethod>) -> Option<Aabb> {
        let (middle, half) = match method.or(self.collider.mode)? {
            CollisionMethod::Sphere => (self.center(), DVec3::splat(self.collider.radius.into())),
            CollisionMethod::Box => transformed_bounds(&self.exact_matrix(), self.collider.corners),
            CollisionMethod::Polygon => {
                transformed_bounds(&self.exact_matrix(), scene.models.triangles(&scene[self.node])?.bounds())
            }
        };
        let half = half + middle.abs() * f64::from(f32::EPSILON);
        let corner =
            |corner: DVec3| corner.clamp(DVec3::splat(-MAX_BOUND), DVec3::splat(MAX_BOUND)).as_vec3();
        Some(Aabb::new(corner(middle - half), corner(middle + half)))
    }

    /// `None` stands for the entity's own mode.
    pub fn cast(
        &self,
        scene: &Scene,
        sweep: &SweptSphere,
        method: Option<CollisionMethod>,
    ) -> Option<SweepHit> {
        match method.or(self.collider.mode)? {
            CollisionMethod::Sphere => sweep.sphere(self.center(), self.collider.radius.into()),
            CollisionMethod::Box => {
                let (middle, half) = middle_and_half(self.collider.corners);
                sweep.cuboid(
                    self.exact_matrix() * DAffine3::from_mat3_translation(DMat3::from_diagonal(half), middle),
                )
            }
            CollisionMethod::Polygon => {
                self.cast_triangles(sweep, scene.models.triangles(&scene[self.node])?)
            }
        }
    }

    /// Whether a point is inside the solid of the entity's own mode. Triangles have no inside.
    pub fn contains(&self, point: DVec3) -> bool {
        match self.collider.mode {
            Some(CollisionMethod::Sphere) => point.distance(self.center()) < self.collider.radius.into(),
            Some(CollisionMethod::Box) => {
                let (middle, half) = middle_and_half(self.collider.corners);
                (self.exact_matrix().inverse().transform_point3(point) - middle).abs().cmplt(half).all()
            }
            Some(CollisionMethod::Polygon) | None => false,
        }
    }

    fn cast_triangles(&self, sweep: &SweptSphere, geometry: &MeshData) -> Option<SweepHit> {
        // Copies share one BVH, in the mesh's space. Its boxes are transformed to world space, because the inverse
        // transform does not exist at a scale of zero.
        let matrix = self.exact_matrix();
        let corner =
            |index: u32| matrix.transform_point3(geometry.vertices()[index as usize].position.as_dvec3());
        let test =
            |triangle: u32| Some((sweep.triangle(geometry.triangles()[triangle as usize].map(corner))?, ()));
        let axes = Mat3A::from(self.matrix.matrix3);
        let abs_axes = axes.abs();
        let (min, max) = geometry.bounds();
        let to_world = |min: Vec3A, max: Vec3A| {
            let (middle, half) = (axes * min.midpoint(max), abs_axes * (max - min) * 0.5);
            (middle - half, middle + half)
        };
        let slack = abs_axes * Vec3A::from(min.abs().max(max.abs())) * RELATIVE_MARGIN;
        Some(SweptAabb::new(sweep, self.center(), slack).first_hit(geometry.bvh(), to_world, test)?.0)
    }
}

fn middle_and_half((min, max): (Vec3, Vec3)) -> (DVec3, DVec3) {
    let (min, max) = (min.as_dvec3(), max.as_dvec3());
    ((max + min) / 2.0, (max - min) / 2.0)
}

/// The middle and the half-sizes of the bounds of a box that is transformed by `matrix`.
fn transformed_bounds(matrix: &DAffine3, corners: (Vec3, Vec3)) -> (DVec3, DVec3) {
    let (middle, half) = middle_and_half(corners);
    (matrix.transform_point3(middle), matrix.matrix3.abs() * half)
}
