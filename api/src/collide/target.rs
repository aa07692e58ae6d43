//! An entity as something to hit: its sphere, its box or its triangles, in the world.

use glam::{Affine3, DAffine3, DMat3, DVec3, Mat3A, Vec3, Vec3A};
use parry3d::bounding_volume::Aabb;

use super::skin::PosedSkin;
use super::sweep::{SweepHit, SweptSphere};
use super::swept_aabb::{RELATIVE_MARGIN, SweptAabb};
use super::terrain::{Holes, cast_terrain};
use crate::assets::MeshData;
use crate::scene::{ColliderSettings, CollisionMethod, NodeId, Scene};

/// Bounds are clamped to this, in metres, so that a tree's sums of volumes stay finite.
const MAX_BOUND: f64 = 1e9;

/// A copy of what a sweep needs from an entity, except its triangles, so that a test has one memory fetch.
pub(super) struct CollisionTarget {
    pub node: NodeId,
    pub matrix: Affine3,
    collider: ColliderSettings,
    /// If it is a skinned mesh that is hit by its triangles.
    skin: Option<Box<PosedSkin>>,
}

impl CollisionTarget {
    /// The entity as it is now, if it has a collider. It will be hit by these `methods`.
    pub fn of(scene: &mut Scene, node: NodeId, methods: &[Option<CollisionMethod>]) -> Option<Self> {
        let collider = *scene.graph.get(node)?.collider()?;
        let has_triangles = methods.iter().any(|it| it.or(collider.mode) == Some(CollisionMethod::Polygon));
        let skin = if has_triangles { PosedSkin::of(scene, node).map(Box::new) } else { None };
        Some(Self { node, collider, skin, matrix: scene.world_transform(node).matrix })
    }

    pub fn is_skinned(&self) -> bool {
        self.skin.is_some()
    }

    /// The space of its triangles, and their bounds in that.
    fn mesh_space(&self, geometry: &MeshData) -> (DAffine3, (Vec3, Vec3)) {
        let Some(skin) = &self.skin else { return (self.exact_matrix(), geometry.loose_bounds()) };
        (
            DAffine3::from_mat3_translation(skin.axes.as_dmat3(), self.center() + skin.offset.as_dvec3()),
            skin.bounds,
        )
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
            CollisionMethod::Polygon if let Some(terrain) = scene.models.terrain(&scene[self.node]) => {
                transformed_bounds(&self.exact_matrix(), terrain.bounds())
            }
            CollisionMethod::Polygon => {
                let (matrix, bounds) = self.mesh_space(scene.models.triangles(&scene[self.node])?);
                transformed_bounds(&matrix, bounds)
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
            CollisionMethod::Polygon if let Some(terrain) = scene.models.terrain(&scene[self.node]) => {
                cast_terrain(sweep, &terrain.field, self.exact_matrix(), Holes::Open)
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
        let (matrix, (min, max)) = self.mesh_space(geometry);
        let test = |part: u32, corners: [Vec3; 3]| {
            Some(SweepHit {
                part,
                ..sweep.triangle(corners.map(|it| matrix.transform_point3(it.as_dvec3())))?
            })
        };
        let axes = Mat3A::from(matrix.matrix3.as_mat3());
        let abs_axes = axes.abs();
        let to_world = |min: Vec3A, max: Vec3A| {
            let (middle, half) = (axes * min.midpoint(max), abs_axes * (max - min) * 0.5);
            (middle - half, middle + half)
        };
        let slack = abs_axes * Vec3A::from(min.abs().max(max.abs())) * RELATIVE_MARGIN;
        let swept = SweptAabb::new(sweep, matrix.translation, slack);
        let Some(skin) = &self.skin else {
            let corner = |index: u32| geometry.vertices()[index as usize].position;
            let test = |triangle: u32| {
                Some((test(triangle, geometry.triangles()[triangle as usize].map(corner))?, ()))
            };
            return Some(swept.first_hit(&geometry.bvh(), to_world, test)?.0);
        };
        // A pose seldom lasts for enough sweeps to pay for a BVH.
        swept.entry(to_world(min.into(), max.into()))?;
        let positions = skin.positions(geometry);
        let triangles = geometry.triangles().iter().map(|corners| corners.map(|it| positions[it as usize]));
        let near = (0..)
            .zip(triangles)
            .filter(|&(_, [a, b, c])| swept.entry(to_world(a.min(b).min(c), a.max(b).max(c))).is_some());
        near.filter_map(|(part, corners)| test(part, corners.map(Vec3::from)))
            .min_by(|a, b| a.toi.total_cmp(&b.toi))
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
